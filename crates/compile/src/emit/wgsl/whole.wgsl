
@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y, WORKGROUP.z)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let workgroup = workgroup_of(vec3i(uniforms.first_workgroup_0.xyz) + vec3i(id));
    let cell = cell_of(workgroup * BLOCK + vec3i(local), CENTRE);
    work(cell, workgroup, vec3i(local), entry_of(vec3i(local), WORKGROUP));
}
