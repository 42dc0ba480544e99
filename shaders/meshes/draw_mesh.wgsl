// The near plane is no closer than this share of the way to the far one.
const NEAREST = 0.0005;

// Depth runs from 0 to w across a ball that is a little larger than the mesh's box.
fn depth_of(seen: vec4f) -> f32 {
    let middle = position_in(mesh_grid(), vec3f(0.5));
    let radius = 0.55 * length(mesh_grid().extent);
    let centre = camera_at(middle);
    let along_x = camera_at(middle + radius * vec3f(X)) - centre;
    let along_y = camera_at(middle + radius * vec3f(Y)) - centre;
    let along_z = camera_at(middle + radius * vec3f(Z)) - centre;
    let reach = sqrt(along_x * along_x + along_y * along_y + along_z * along_z);
    if reach.w == 0.0 {
        return 0.5 - 0.5 * (seen.z - centre.z) / reach.z;
    }
    let far = max(centre.w, 0.0) + reach.w;
    let near = max(centre.w - reach.w, NEAREST * far);
    return (seen.w - near) * far / (far - near);
}

fn value(cell: Cell, in: Inputs) -> vec4f {
    let seen = camera_at(mesh_vertex(cell.index.x, cell.index.y).position);
    return vec4f(2.0 * seen.xy / output_grid().extent.xy, depth_of(seen), seen.w);
}
