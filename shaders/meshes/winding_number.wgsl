// The generalised winding number of Jacobson, Kavan and Sorkine-Hornung 2013. A cluster of triangles that is this many
// of its radii away counts as one dipole, as in Barill et al. 2018.
const FAR = 1.6;

// Van Oosterom and Strackee 1983, for corners as seen from the origin.
fn solid_angle(a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let lengths = vec3f(length(a), length(b), length(c));
    let volume = dot(a, cross(b, c));
    let spread = lengths.x * lengths.y * lengths.z + dot(vec3f(dot(b, c), dot(c, a), dot(a, b)), lengths);
    return select(2.0 * atan2(volume, spread), 0.0, volume == 0.0);
}

fn value(cell: Cell, in: Inputs) -> f32 {
    let sections = sections_of(scene_row(0));
    var angle = 0.0;
    var node = 0;
    while node < sections.nodes {
        let ball = scene_row(4 * node + MIDDLE_AND_RADIUS);
        let dipole = scene_row(4 * node + NORMAL_AND_SKIP);
        let way = ball.xyz - in.position;
        let distance = length(way);
        if distance > FAR * ball.w {
            angle += dot(way, dipole.xyz) / (distance * distance * distance);
            node = i32(dipole.w);
            continue;
        }
        let triangles = triangles_in(scene_row(4 * node + HIGH_AND_LEAF).w);
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let row = sections.first_triangle + 3 * triangle;
            angle += solid_angle(scene_row(row).xyz - in.position, scene_row(row + 1).xyz - in.position, scene_row(row + 2).xyz - in.position);
        }
        node++;
    }
    return angle / (4.0 * PI);
}
