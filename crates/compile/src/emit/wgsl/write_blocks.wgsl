// Each texel is what a reduction makes of one block of cells.

var<private> so_far: vec4f;
var<private> is_first: bool;

fn take(index: vec3i, end: i32) {
    so_far = select(so_far, result(cell_of(index, CENTRE)), index.x < end);
    is_first = false;
}

fn output_texels() -> vec3i {
    return (output_grid().resolution + BLOCK - 1) / BLOCK;
}

// One loop goes through the block, since a CPU driver pays for entering each.
fn output_texel(place: vec3i) -> vec4f {
    let low = place * BLOCK;
    let high = min(low + BLOCK, output_grid().resolution);
    var index = low;
    is_first = true;
    loop {
        strip_start = index;
        take(index, high.x);
        if STRIDE == 4 {
            take(index + X, high.x);
            take(index + 2 * X, high.x);
            take(index + 3 * X, high.x);
        }
        continuing {
            index.x += STRIDE;
            index = select(index, vec3i(low.x, index.y + 1, index.z), index.x >= high.x);
            index = select(index, vec3i(low.xy, index.z + 1), index.y >= high.y);
            break if index.z >= high.z;
        }
    }
    return so_far;
}
