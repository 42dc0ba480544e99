struct Place {
    // In a shape that runs from −1 to 1.
    position: vec3f,
    normal: vec3f,
}

// A ball of two or three axes. A disc in 3D lies along x and z.
fn in_ball(in: Inputs, axes: i32) -> Place {
    let height = select(0.0, 2.0 * in.shares.y - 1.0, axes == 3);
    let turn = TAU * in.shares.x - PI;
    let around = sqrt(1.0 - height * height) * vec2f(cos(turn), sin(turn));
    let outward = select(vec3f(around.x, height, around.y), vec3f(around, 0.0), AXES == 2);
    let radius = select(pow(max(in.shares.z, 1e-9), 1.0 / f32(axes)), 1.0, in.part == PART_SURFACE);
    return Place(radius * outward, direction_of(outward / max(in.extent, vec3f(1e-9))));
}

// One number picks a side by its area, and what is left of that number is as random as it was.
fn on_box(in: Inputs) -> Place {
    let extent = select(in.extent, vec3f(in.extent.xy, 1.0), AXES == 2) + 1e-9;
    let areas = extent.yzx * extent.zxy * vec3f(1.0, 1.0, f32(AXES - 2));
    var left = in.shares.z * (areas.x + areas.y + areas.z);
    var axis = 0;
    while axis < AXES - 1 && left >= areas[axis] {
        left -= areas[axis];
        axis++;
    }
    let normal = vec3f(unit(axis)) * select(-1.0, 1.0, left < 0.5 * areas[axis]);
    let along = 2.0 * in.shares.xy - 1.0;
    return Place(normal + along.x * vec3f(unit((axis + 1) % 3)) + along.y * vec3f(unit((axis + 2) % 3)), normal);
}

fn place(in: Inputs) -> Place {
    let anywhere = 2.0 * in.shares.xyz - 1.0;
    switch in.shape {
        case SHAPE_SPHERE: { return in_ball(in, AXES); }
        case SHAPE_DISC: { return in_ball(in, 2); }
        case SHAPE_LINE: { return Place(vec3f(anywhere.x, 0.0, 0.0), vec3f(Y)); }
        case SHAPE_POINT: { return Place(vec3f(), vec3f()); }
        default: {
            if in.part == PART_SURFACE {
                return on_box(in);
            }
            return Place(anywhere, direction_of(anywhere * in.extent));
        }
    }
}

fn value(cell: Cell, in: Inputs) -> vec3f {
    let found = place(in);
    let wanted = select(found.normal, 0.5 * in.extent * found.position, in.measure == MEASURE_POSITION);
    return select(wanted, flatten(wanted), AXES == 2);
}
