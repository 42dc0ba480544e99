// A frame's side in the finest level of `sprite_mips`.
const FINEST = 128.0;
// A sprite is read where a texel is this many pixels wide.
const TEXEL = 1.3;
// The rays that measure a mesh too small to resolve.
const SURVEY = 64;
const GOLDEN_ANGLE = 2.39996323;
// Light as bright as this shows as much as an opaque surface does.
const MID_GREY = 0.18;

// What is the same for all the pixels of a mark.
struct Point {
    mark: Mark,
    pose: vec4f,
    // At the head and at the tail.
    colours: mat2x4f,
    emissions: mat2x4f,
    velocities: mat2x4f,
    // A ribbon's directions at its two ends. For a small mesh, its mean normal and the share of a disc that it fills.
    outline: vec4f,
    // The camera's, and the last cell of `lens`.
    axes: mat3x3f,
    scales: vec4f,
}

// A mark in one pixel.
struct Fragment {
    cover: f32,
    // From 0 at the head to 1 at the tail.
    along: f32,
    texel: vec4f,
    // In the camera's axes.
    normal: vec3f,
    // How far it stands out towards the camera, and how far it sinks into a solid before it is gone, in radii.
    relief: vec2f,
}

fn camera_axes() -> mat3x3f {
    let back = lens_load(X).xyz;
    let up = direction_of(cross(back, lens_load(vec3i(0)).xyz));
    return mat3x3f(cross(up, back), up, back);
}

fn capsule(in: Inputs, mark: Mark, pixel: vec2f) -> Fragment {
    let along = nearest_along(mark, pixel);
    let radius = mix(mark.head.w, mark.tail.w, along);
    let stretch = 1.0 + 2.0 * distance(mark.head.xy, mark.tail.xy) / (PI * max(radius, 1e-20));
    // A mark too short to show its tail doesn't fade.
    let fading = 1.0 - in.fade * along * (1.0 - 1.0 / stretch);
    let cover = capsule_cover(mark, pixel, radius, in.softness) * fading * mix(1.0, 1.0 / stretch, in.blur);
    return Fragment(cover, along, vec4f(1.0), in.roundness * ball_normal(offset_from(mark, pixel), radius), vec2f(1.0));
}

fn ribbon_direction(number: f32) -> vec2f {
    let links = pose_load(i32(number) * X);
    let here = head_load(i32(number) * X);
    let before = head_load(i32(links.x) * X);
    let after = head_load(i32(links.y) * X);
    let arriving = direction_of(vec3f(here.xy - before.xy, 0.0)) * f32(before.w >= 0.0);
    return (arriving + direction_of(vec3f(after.xy - here.xy, 0.0)) * f32(after.w >= 0.0)).xy;
}

// Each piece has the pixels between the lines that bisect its two bends, so that none is drawn twice.
fn ribbon(in: Inputs, point: Point, pixel: vec2f) -> Fragment {
    let mark = point.mark;
    let past = vec2f(dot(pixel - mark.head.xy, point.outline.xy), dot(pixel - mark.tail.xy, point.outline.zw));
    if past.x < 0.0 || past.y >= 0.0 {
        return Fragment();
    }
    let along = past.x / (past.x - past.y);
    let radius = mix(mark.head.w, mark.tail.w, along);
    let offset = offset_from(mark, pixel);
    let across = length(offset) * select(-1.0, 1.0, turned_into(offset, mark.tail.xy - mark.head.xy).y > 0.0);
    let blur = max(in.softness * radius / FILTER_REACH, 1.0);
    let uv = vec3f(mix(point.pose.z, pose_load(i32(point.pose.y) * X).z, along), 0.5 + 0.5 * across / max(radius, FILTER_REACH), 0.0);
    let texel = texture_at(position_in(texture_grid(), saturate(uv)));
    return Fragment(band_cover(across / blur, radius / blur), along, texel, in.roundness * ball_normal(offset, radius), vec2f(1.0));
}

// Level −1 is the texture itself. Frames are counted from the top left.
fn frame_texel(in: Inputs, frame: f32, uv: vec2f, level: f32) -> vec4f {
    let frames = in.frames.xy;
    let number = frame - frames.x * frames.y * floor((frame + 0.5) / (frames.x * frames.y));
    let row = floor((number + 0.5) / frames.x);
    let corner = vec2f(number - row * frames.x, frames.y - 1.0 - row);
    if level < 0.0 {
        let inset = 0.5 * frames / vec2f(texture_grid().resolution.xy);
        return texture_at(position_in(texture_grid(), vec3f((corner + clamp(uv, inset, 1.0 - inset)) / frames, 0.0)));
    }
    let side = FINEST / exp2(level);
    let texel = corner * side + clamp(uv * side, vec2f(0.5), vec2f(side - 0.5)) + vec2f(2.0 * frames.x * (FINEST - side), 0.0);
    return mips_at(vec3f(texel * mips_grid().cell_size, 0.0));
}

fn sprite(in: Inputs, point: Point, pixel: vec2f) -> Fragment {
    let shape = texture_grid().extent.xy / in.frames.xy;
    let half_size = point.mark.head.w * shape / shape.x;
    let offset = pixel - point.mark.head.xy;
    let cover = box_cover(offset, point.outline.xy, half_size);
    let level = clamp(log2(FINEST * TEXEL / (2.0 * max(half_size.x, half_size.y))), -1.0, log2(FINEST));
    let uv = 0.5 + 0.5 * turned_into(offset, point.outline.xy) / half_size;
    let between = vec2f(point.pose.y, level);
    var texel = vec4f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2f(f32(corner & 1), f32(corner >> 1u));
        let shares = 1.0 - abs(step - fract(between));
        if cover * shares.x * shares.y > 0.0 {
            texel += shares.x * shares.y * frame_texel(in, floor(between.x) + step.x, uv, floor(level) + step.y);
        }
    }
    return Fragment(cover, 0.0, texel, vec3f(0.0), vec2f(1.0));
}

fn turned_by(turn: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

// Looks at a mesh from far off, `offset` radii from its middle. It gives the normal in the camera's axes, which is zero for a miss,
// and how far the surface stands out.
fn look_at_mesh(in: Inputs, point: Point, offset: vec2f) -> vec4f {
    let axes = mat3x3f(turned_by(point.pose, point.axes[0]), turned_by(point.pose, point.axes[1]), turned_by(point.pose, point.axes[2]));
    let box = mat2x3f(mesh_row(LOW_AND_SKIP).xyz, mesh_row(HIGH_AND_LEAF).xyz);
    let radius = 0.5 * largest(box[1] - box[0]);
    let probe = probe_along(0.5 * (box[0] + box[1]) + axes * vec3f(offset, in.reach) * radius, -axes[2] * radius);
    let sections = sections_of(mesh_row(0));
    var hit = vec4f(0.0, 0.0, 0.0, 2.0 * in.reach);
    var node = 0;
    while node < sections.nodes {
        let low = mesh_row(4 * node + LOW_AND_SKIP);
        let high = mesh_row(4 * node + HIGH_AND_LEAF);
        let is_crossed = crosses_box(probe, low.xyz, high.xyz, hit.w);
        let triangles = triangles_in(select(0.0, high.w, is_crossed));
        for (var triangle = triangles.x; triangle < triangles.y; triangle++) {
            let row = sections.first_triangle + 3 * triangle;
            let corners = mat3x3f(mesh_row(row).xyz, mesh_row(row + 1).xyz, mesh_row(row + 2).xyz);
            let found = meet_triangle(probe, corners[0], corners[1], corners[2]).x;
            hit = select(hit, vec4f(cross(corners[1] - corners[0], corners[2] - corners[0]), found), found > 0.0 && found < hit.w);
        }
        node = select(i32(low.w), node + 1, is_crossed);
    }
    let normal = direction_of(hit.xyz * axes);
    return vec4f(select(normal, -normal, normal.z < 0.0), in.reach - hit.w);
}

fn survey_mesh(in: Inputs, point: Point) -> vec4f {
    var sum = vec4f(0.0);
    for (var ray = 0.5; ray < f32(SURVEY); ray += 1.0) {
        let spot = sqrt(ray / f32(SURVEY)) * vec2f(wrapped_sin(GOLDEN_ANGLE * ray), wrapped_sin(GOLDEN_ANGLE * ray + 0.5 * PI));
        let normal = look_at_mesh(in, point, in.reach * spot).xyz;
        sum += vec4f(normal, length(normal));
    }
    return vec4f(sum.xyz / max(sum.w, 1.0), sum.w * in.reach * in.reach / f32(SURVEY));
}

// A small mesh is a disc of the same area. A large one takes four rays a pixel, on a rotated grid.
fn mesh(in: Inputs, point: Point, pixel: vec2f) -> Fragment {
    let radius = point.mark.head.w;
    let resolved = smoothstep(RESOLVED.x, RESOLVED.y, radius);
    var cover = (1.0 - resolved) * capsule_cover(point.mark, pixel, radius * sqrt(point.outline.w), 0.0);
    var sum = cover * vec4f(point.outline.xyz, 1.0);
    var spot = vec2f(0.125, 0.375);
    for (var ray = 0; ray < select(0, 4, resolved > 0.0); ray++) {
        let hit = look_at_mesh(in, point, (pixel + spot - point.mark.head.xy) / radius);
        let share = 0.25 * resolved * length(hit.xyz);
        cover += share;
        sum += share * hit;
        spot = vec2f(-spot.y, spot.x);
    }
    let mean = sum / max(cover, 1e-20);
    return Fragment(cover, 0.0, vec4f(1.0), mean.xyz, vec2f(mean.w, 1.0 / max(radius, 1.0)));
}

fn point_of(in: Inputs, number: vec3i, mark: Mark) -> Point {
    let pose = pose_load(number);
    let other = select(number, i32(pose.y) * X, in.shape == SHAPE_RIBBON);
    let colours = mat2x4f(colour_load(number), colour_load(other));
    let emissions = mat2x4f(emission_load(number), emission_load(other));
    let velocities = mat2x4f(velocity_load(number), velocity_load(other));
    var point = Point(mark, pose, colours, emissions, velocities, vec4f(0.0), camera_axes(), lens_load(2 * X));
    if in.shape == SHAPE_RIBBON {
        point.outline = vec4f(ribbon_direction(in.owner), ribbon_direction(pose.y));
    } else if in.shape == SHAPE_SPRITE {
        point.outline = vec4f(wrapped_sin(pose.x + 0.5 * PI), wrapped_sin(pose.x), 0.0, 0.0);
    } else if in.shape == SHAPE_MESH && mark.head.w < RESOLVED.y {
        point.outline = survey_mesh(in, point);
    }
    return point;
}

fn fragment_of(in: Inputs, point: Point, pixel: vec2f) -> Fragment {
    switch in.shape {
        case SHAPE_RIBBON: { return ribbon(in, point, pixel); }
        case SHAPE_SPRITE: { return sprite(in, point, pixel); }
        case SHAPE_MESH: { return mesh(in, point, pixel); }
        default: { return capsule(in, point.mark, pixel); }
    }
}

// What a fragment adds to its pixel.
fn share_of(in: Inputs, point: Point, fragment: Fragment, index: vec3i) -> vec4f {
    let ends = vec2f(1.0 - fragment.along, fragment.along);
    let place = mat2x4f(point.mark.head, point.mark.tail) * ends;
    let radius = max(place.w, 0.5) * (point.scales.x + point.scales.y * place.z);
    var cover = fragment.cover;
    if in.is_limited == 1 {
        cover *= saturate((min(limit_load(index) - place.z, 4.0 * radius) / radius + fragment.relief.x) / fragment.relief.y);
    }
    let colour = max(point.colours * ends * fragment.texel, vec4f(0.0));
    let solidity = min(colour.a, 1.0);
    let opacity = cover * solidity;
    let depth = saturate((place.z - point.scales.z) / max(point.scales.w, 1e-30));
    if in.gives == GIVES_MOMENTS {
        return vec4f(moments_of(opacity, depth), 0.0);
    }
    var moments = vec4f(0.0);
    var through = vec2f(1.0);
    if in.is_layered == 1 {
        moments = moments_load(index);
        through = transmittances(moments.xyz, opacity, depth);
    }
    let veil = veil_at(vec3f(vec2f(index.xy) + 0.5, place.z));
    let albedo = min(colour.rgb, vec3f(solidity));
    if in.gives == GIVES_ALBEDO {
        return cover * through.x * vec4f(veil * albedo, solidity);
    }
    // The share of the pixel in which its surface is seen, and that in which the rest of its light is.
    let surface = select(0.0, opacity * through.x * moments.w * veil, in.is_layered == 1);
    let clear = (cover - opacity) * through.y * veil;
    let light = (colour.rgb - albedo + (point.emissions * ends * fragment.texel).rgb) * (surface + clear);
    let showing = surface + dot(light, vec3f(0.2126, 0.7152, 0.0722)) / MID_GREY;
    switch in.gives {
        case GIVES_RELIEF: { return surface * vec4f(point.axes * fragment.normal, depth); }
        case GIVES_VELOCITY: { return showing * vec4f((point.velocities * ends).xyz, 1.0); }
        case GIVES_DEPTH: { return showing * vec4f(depth, 0.0, 0.0, 1.0); }
        default: { return vec4f(light, surface); }
    }
}

fn run(thread: Thread, in: Inputs) {
    if f32(thread.cell.index.x) >= in.tile_count {
        return;
    }
    let number = i32(in.owner) * X;
    let mark = Mark(head_load(number), tail_load(number));
    let footprint = footprint_of(mark, in.reach, in.tile, vec2f(output_grid().resolution.xy));
    let tile = i32(totals_load(number)) - 1 - thread.cell.index.x;
    let first = footprint.first + in.tile * vec2i(tile % footprint.tiles.x, tile / footprint.tiles.x);
    let last = min(first + in.tile - 1, footprint.last);
    if length(offset_from(mark, 0.5 * vec2f(first + last + 1))) > footprint.margin + 0.5 * length(vec2f(last - first)) {
        return;
    }
    let point = point_of(in, number, mark);
    for (var pixel = first; pixel.y <= last.y; pixel = select(pixel + X.xy, vec2i(first.x, pixel.y + 1), pixel.x == last.x)) {
        let fragment = fragment_of(in, point, vec2f(pixel) + 0.5);
        if fragment.cover > 0.0 {
            add(vec3i(pixel, 0), share_of(in, point, fragment, vec3i(pixel, 0)));
        }
    }
}
