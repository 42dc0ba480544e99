fn take(place: vec3i) {
    if all(place < extent()) {
        work(place);
    }
}

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y, WORKGROUP.z)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    copy_uniforms();
    let workgroup = vec3i(uniforms.first_workgroup_0.xyz) + vec3i(id);
    take_run(workgroup, vec3i(local));
    finish(entry_of(vec3i(local), WORKGROUP), number_of(workgroup));
}
