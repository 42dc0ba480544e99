// The points that this pass goes over. Whatever is worked out for one has its number, wherever that is read.
var<private> own_point: vec3i;
// A point has no cell, so it takes the size that a node asks for.
var<private> own_size: f32;

fn cell_of(index: vec3i, face: i32) -> Cell {
    own_point = index;
    own_size = output_grid().cell_size;
    return cell_around(vec3f());
}

fn cell_around(position: vec3f) -> Cell {
    return Cell(own_point, position, own_size, CENTRE);
}
