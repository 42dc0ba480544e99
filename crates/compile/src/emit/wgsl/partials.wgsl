// What each invocation of a workgroup has made of a reduction, and whether it has had anything to make it of.
var<workgroup> partials: array<vec4f, THREADS>;
var<workgroup> has_partial: array<u32, THREADS>;
