// The operator of Batty and Bridson 2008. It is symmetric, since each stress has one weight for all the faces that share it.

// At the centre of the cell that is `offset` away.
fn stretching(cell: Cell, offset: vec3i) -> f32 {
    let axis = cell.face;
    return 2.0 * viscosity_near(cell, offset) * (velocity_near(cell, offset + unit(axis))[axis] - velocity_near(cell, offset)[axis]);
}

// At the low edge, along `other`, of the face that is `offset` away. An edge is as weak as the emptiest cell round it.
fn shearing(cell: Cell, offset: vec3i, other: i32) -> f32 {
    let back = unit(cell.face);
    let aside = unit(other);
    let above = min(viscosity_near(cell, offset), viscosity_near(cell, offset - back));
    let below = min(viscosity_near(cell, offset - aside), viscosity_near(cell, offset - aside - back));
    let own = velocity_near(cell, offset);
    let strain = own[cell.face] - velocity_near(cell, offset - aside)[cell.face] + own[other] - velocity_near(cell, offset - back)[other];
    return min(above, below) * strain;
}

fn shear_across(cell: Cell, other: i32) -> f32 {
    return shearing(cell, unit(other), other) - shearing(cell, vec3i(0), other);
}

fn value(cell: Cell, in: Inputs) -> vec3f {
    var force = stretching(cell, vec3i(0)) - stretching(cell, -unit(cell.face)) + shear_across(cell, (cell.face + 1) % AXES);
    if AXES == 3 {
        force += shear_across(cell, (cell.face + 2) % AXES);
    }
    return vec3f(force / (cell.size * cell.size));
}
