const CELLS_PER_TRACE = 2.0;
// A sample with less weight than this isn't counted, so that rounding favours no side.
const SLIGHT = 0.002;
// In cells. Halfway along so short a path is too near its start for a sampler to tell the two apart.
const SHORT = 1.0 / 128.0;

fn cells_crossed(in: Inputs) -> f32 {
    return length(in.velocity) * abs(in.step) * velocity_grid().cells_per_unit;
}

fn pieces(in: Inputs) -> i32 {
    return clamp(i32(ceil(cells_crossed(in) / CELLS_PER_TRACE)), 1, in.most_traces);
}

// Where the flow takes this cell in `duration`, by the midpoint rule.
fn trace(cell: Cell, in: Inputs, duration: f32) -> vec3f {
    if cells_crossed(in) < SHORT && velocity_grid().resolution.x > 1 {
        return cell.position + duration * in.velocity;
    }
    if in.most_traces == 1 {
        return cell.position + duration * velocity_at(cell.position + 0.5 * duration * in.velocity);
    }
    let count = pieces(in);
    let dt = duration / f32(count);
    var position = cell.position;
    var probe = position + 0.5 * dt * in.velocity;
    // The flow is read halfway along each piece, and where one meets the next.
    for (var reads = 2 * count - 1; reads > 0; reads--) {
        let travel = dt * velocity_at(probe);
        let is_halfway = (reads & 1) == 1;
        position = select(position, position + travel, is_halfway);
        probe = select(position + 0.5 * travel, position, is_halfway);
        if reads == 1 {
            break;
        }
    }
    return position;
}

struct Path {
    departure: vec3f,
    arrival: vec3f,
}

// Where this cell was a step ago, and where it will be in a step. A path in one piece bends ahead as it does behind,
// to the order of the midpoint rule, so only a longer one is traced both ways.
fn path_through(cell: Cell, in: Inputs) -> Path {
    var path = Path();
    var is_ahead = false;
    loop {
        let end = trace(cell, in, select(-in.step, in.step, is_ahead));
        path.departure = select(end, path.departure, is_ahead);
        path.arrival = select(end + 2.0 * in.step * in.velocity, end, is_ahead);
        is_ahead = !is_ahead;
        if !is_ahead || pieces(in) == 1 {
            break;
        }
    }
    return path;
}

struct Span {
    low: T,
    high: T,
}

fn span_of_square(low: vec2i, high: vec2i, z: i32) -> Span {
    let a = field_load(vec3i(low, z));
    let b = field_load(vec3i(high.x, low.y, z));
    let c = field_load(vec3i(low.x, high.y, z));
    let d = field_load(vec3i(high, z));
    return Span(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}

// The least and the most of the samples that `position` lies between.
fn span_around(position: vec3f, face: i32) -> Span {
    let grid = field_grid();
    let place = (position - grid.origin) * grid.cells_per_unit - 0.5 * vec3f(1 - unit(face));
    let low = vec3i(floor(place + SLIGHT));
    let high = vec3i(ceil(place - SLIGHT));
    let back = span_of_square(low.xy, high.xy, low.z);
    if AXES == 2 {
        return back;
    }
    let front = span_of_square(low.xy, high.xy, high.z);
    return Span(min(back.low, front.low), max(back.high, front.high));
}

fn carried(cell: Cell, in: Inputs) -> T {
    if in.scheme == SCHEME_SEMI_LAGRANGIAN {
        return field_at(trace(cell, in, -in.step));
    }
    let path = path_through(cell, in);
    // There and back again makes the error twice (Selle et al. 2008). The clamp allows no new extremes.
    let error = 0.5 * (predicted_at(path.arrival) - in.field);
    let span = span_around(path.departure, cell.face);
    return clamp(in.predicted - error, span.low, span.high);
}

// Where nothing moves, nothing has been traced, and the field stays exactly as it is.
fn value(cell: Cell, in: Inputs) -> T {
    return select(carried(cell, in), in.field, all(in.velocity == vec3f(0.0)));
}
