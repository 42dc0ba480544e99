//! Meshes, vertex animation textures and level sets from a signed distance.

use std::f32::consts::PI;
use std::fs;
use std::process::Command;

use eddyline_io::{Source, read_attribute};
use serde_json::Value;

use crate::farms::run_farm;
use crate::resuming::assert_same;
use crate::shell::{Shell, assert_mentions};

/// A ball that moves along x and shrinks, and is gone at frame 4. Its velocity and its tint tell where they are.
pub const BALL: &str = r#"(
    format: 2,
    fps: 10,
    nodes: {"place": grid(field: position(), size: (32, 24, 24), width: 4, origin: (0, 1, -2))},
    outputs: {
        "surface": (value: Formula("length(place - (1.5 + 2 * time, 2.5, -0.5)) - (1 - 2.5 * time)"), role: Distance),
        "flow": (value: grid(field: Formula("2 * position"), size: (16, 12, 12), width: 4, origin: (0, 1, -2), location: "faces")),
        "tint": (value: Formula("(place.x / 4, 0.25, 0, 1)")),
        "height": (value: Formula("place.y")),
        "pool": (value: Formula("place.y - 3.5"), role: Distance),
        "flat": (value: grid(field: 1, size: (4, 4))),
    },
)"#;

type Vector = [f32; 3];

fn ball() -> Shell {
    let shell = Shell::new();
    shell.write("ball.ron", BALL);
    shell
}

#[track_caller]
fn assert_is_ball(triangles: impl Iterator<Item = [Vector; 3]>, radius: f32) {
    let volume = |[a, b, c]: [Vector; 3]| {
        (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum::<f32>() / 6.0
    };
    let share = triangles.map(volume).sum::<f32>() / (4.0 / 3.0 * PI * radius.powi(3));
    // Flat triangles lie within a sphere, by about an eighth of a cell's side squared over its radius.
    assert!((1.0 - 0.7 * (0.125 / radius).powi(2)..1.0).contains(&share), "it has {share} of the volume");
}

#[track_caller]
fn assert_near(found: &[f32], expected: impl IntoIterator<Item = f32>, tolerance: f32) {
    let expected = Vec::from_iter(expected);
    let error = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(found.len() == expected.len() && !found.is_empty() && error <= tolerance, "it is out by {error}");
}

/// The document of a `.glb`, and its buffer.
struct Glb(Value, Vec<u8>);

impl Glb {
    fn read(shell: &Shell, name: &str) -> Self {
        let bytes = fs::read(shell.path(name)).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self(serde_json::from_slice(&bytes[20..end]).unwrap(), bytes.get(end + 8..).unwrap_or_default().into())
    }

    fn words(&self, pointer: &str) -> &[[u8; 4]] {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let accessor = &self.0["accessors"][index(self.0["meshes"][0]["primitives"][0].pointer(pointer).unwrap())];
        let view = &self.0["bufferViews"][index(&accessor["bufferView"])];
        self.1[index(&view["byteOffset"])..][..index(&view["byteLength"])].as_chunks().0
    }

    fn attribute(&self, name: &str) -> Vec<f32> {
        self.words(&format!("/attributes/{name}")).iter().copied().map(f32::from_le_bytes).collect()
    }

    fn triangles(&self, positions: &[Vector]) -> impl Iterator<Item = [Vector; 3]> {
        let triangles = self.words("/indices").as_chunks::<3>().0.iter();
        triangles.map(|triangle| triangle.map(|index| positions[u32::from_le_bytes(index) as usize]))
    }
}

#[test]
fn a_gltf_has_the_ball_with_each_field_at_its_vertices() {
    let shell = ball();
    shell.run("render ball.ron --frames 0-4 -o surface,flow,tint,height=a.#.glb -o b.#.gltf");
    for frame in 0..3 {
        let glb = Glb::read(&shell, &format!("a.{frame}.glb"));
        let positions = glb.attribute("POSITION");
        let vertices = positions.as_chunks().0;
        assert_is_ball(glb.triangles(vertices), 1.0 - 0.25 * frame as f32);
        assert_near(&glb.attribute("_VELOCITY"), positions.iter().map(|at| 2.0 * at), 1e-5);
        assert_near(&glb.attribute("_HEIGHT"), vertices.iter().map(|at| at[1]), 1e-5);
        assert_near(&glb.attribute("COLOR_0"), vertices.iter().flat_map(|at| [at[0] / 4.0, 0.25, 0.0]), 1e-5);
    }
    let text: Value = serde_json::from_slice(&fs::read(shell.path("b.4.gltf")).unwrap()).unwrap();
    for empty in [Glb::read(&shell, "a.4.glb").0, text] {
        assert!(empty["nodes"][0]["mesh"].is_null() && empty["meshes"].is_null() && empty["buffers"].is_null());
    }
}

#[test]
fn a_ply_is_turned_for_its_target_and_stays_wound_outwards() {
    let shell = ball();
    for (target, centre) in [("unity", [1.5, 2.5, -0.5]), ("blender", [1.5, 0.5, 2.5]), ("unreal", [1.5, -0.5, 2.5])] {
        shell.run(&format!("render ball.ron --target {target} -o surface,flow=a.ply"));
        let [positions, normals, velocities] = ["position", "normal", "velocity"]
            .map(|name| read_attribute(Source::File(&shell.path("a.ply")), name).unwrap().array.values);
        assert_near(&normals, positions.iter().zip(centre.iter().cycle()).map(|(at, centre)| at - centre), 0.01);
        assert_near(&velocities, positions.iter().map(|at| 2.0 * at), 1e-5);

        let (bytes, vertices) = (fs::read(shell.path("a.ply")).unwrap(), positions.as_chunks::<3>().0);
        let faces = 2 * vertices.len() - 4;
        assert_mentions(&String::from_utf8_lossy(&bytes[..400]), &[&format!("element face {faces}\n")]);
        let corner =
            |face: &[u8], at: usize| vertices[u32::from_le_bytes(face[at..][..4].try_into().unwrap()) as usize];
        assert_is_ball(
            bytes[bytes.len() - 13 * faces..].chunks(13).map(|face| [1, 5, 9].map(|at| corner(face, at))),
            1.0,
        );
    }
}

#[test]
fn an_obj_has_the_ball_and_its_colour() {
    let shell = ball();
    shell.run("render ball.ron -o surface,tint=a.OBJ");
    let text = fs::read_to_string(shell.path("a.OBJ")).unwrap();
    let rows = |keyword| {
        let numbers =
            |rest: &str| Vec::from_iter(rest.split(' ').map(|word| word.split('/').next().unwrap().parse().unwrap()));
        Vec::<Vec<f32>>::from_iter(text.lines().filter_map(|line| line.strip_prefix(keyword)).map(numbers))
    };
    let vertices = rows("v ");
    let corner = |number: f32| <Vector>::try_from(&vertices[number as usize - 1][..3]).unwrap();
    assert_is_ball(rows("f ").iter().map(|face| [face[0], face[1], face[2]].map(corner)), 1.0);
    let reds: Vec<_> = vertices.iter().map(|vertex| eddyline_io::from_srgb(vertex[3])).collect();
    assert_near(&reds, vertices.iter().map(|vertex| vertex[0] / 4.0), 1e-3);
}

#[test]
fn a_sparse_distance_is_outside_where_it_has_no_tile() {
    let shell = Shell::new();
    shell.write(
        "sparse.ron",
        r#"(format: 2, parameters: {"radius": (type: Scalar, default: 1)}, nodes: {
            "box": Formula("blank(grid(0, (64, 64, 64), 8))"),
            "spot": Formula("sphere((4, 4, 4), 2.2, 0)"),
            "tiles": Formula("sparse(box, spot, sparse(blank(coarsen(box, 8)), search_cells(spot)))"),
        }, outputs: {"surface": (value: Formula("resample(length(position - (4, 4, 4)) - radius, tiles)"), role: Distance)})"#,
    );
    shell.run("render sparse.ron -o a.glb -o a.vdb");
    let glb = Glb::read(&shell, "a.glb");
    assert_is_ball(glb.triangles(glb.attribute("POSITION").as_chunks().0), 1.0);
    let values = level_set(&shell, "a.vdb", "[(4, 4, 4), (0.1, 0.1, 0.1)]");
    assert_near(&values, [-0.375, 0.375], 0.0);
    shell.run("render sparse.ron --vary radius=0.5,0.8 -o varied/a.ply");
    assert!(shell.list("varied").iter().any(|name| name.ends_with("contact_sheet.png")));
}

#[test]
fn the_textures_give_each_frames_ball_when_they_are_read_as_the_shader_reads_them() {
    let shell = ball();
    shell.run("render ball.ron --frames 0-4x2 -o surface,flow,tint=fx.glb");
    let manifest: Value = serde_json::from_slice(&fs::read(shell.path("fx.json")).unwrap()).unwrap();
    let number = |pointer: &str| manifest.pointer(pointer).unwrap().as_f64().unwrap() as f32;
    assert_near(&["/fps", "/interval", "/duration"].map(number), [5.0, 0.2, 0.6], 1e-6);
    assert_near(&["/bounds/0/0", "/bounds/1/1"].map(number), [0.5, 3.5], 0.01);
    let [width, height, rows] = ["/size/0", "/size/1", "/rows_per_frame"].map(|name| number(name) as usize);
    let glb = Glb::read(&shell, "fx.glb");
    let slots: Vec<_> = glb.attribute("TEXCOORD_1").chunks(2).map(|uv| (uv[0] + 1024.0 * uv[1]) as usize).collect();
    assert_eq!(slots.len(), 3 * number("/triangles") as usize);
    let textures = ["position", "normal", "flow", "tint"].map(|name| shell.read(&format!("fx_{name}.exr")).values);
    for (frame, radius) in [1.0, 0.5, 0.0].into_iter().enumerate() {
        let [positions, normals, velocities, colours] = textures.each_ref().map(|texture| {
            let texel = |slot: usize| (height - 1 - (frame * rows + slot / width)) * width + slot % width;
            Vec::from_iter(slots.iter().flat_map(|&slot| &texture[4 * texel(slot)..][..3]).copied())
        });
        let used = 3 * positions.chunks(3).take_while(|corner| corner != &[0.0; 3]).count();
        assert!(positions[used..].iter().chain(&velocities[used..]).all(|&number| number == 0.0));
        if radius == 0.0 {
            assert_eq!(used, 0);
            continue;
        }
        assert_is_ball(glb.triangles(positions.as_chunks().0), radius);
        let (places, centre) = (&positions[..used], [1.5 + 0.4 * frame as f32, 2.5, -0.5]);
        assert_near(
            &normals[..used],
            places.iter().zip(centre.iter().cycle()).map(|(at, mid)| (at - mid) / radius),
            0.02,
        );
        assert_near(&velocities[..used], places.iter().map(|at| 2.0 * at), 0.004);
        assert_near(&colours[..used], places.chunks(3).flat_map(|at| [at[0] / 4.0, 0.25, 0.0]), 0.001);
    }
}

#[test]
fn a_farm_gives_the_same_meshes_and_textures() {
    let (shell, call) =
        (Shell::new(), "-o surface,flow=TO/a.#.ply -o TO/a.#.glb -o surface,flow=TO/fx.glb --frames 0-3");
    shell.write("dye.ron", BALL);
    shell.run(&format!("render dye.ron {}", call.replace("TO", "local")));
    assert_mentions(&run_farm(&shell, &format!("{call} --chunk 2")), &["finished already: 4"]);
    assert_same(&shell, "farmed", "local");
}

/// The values at some places, as OpenVDB reads them, once its first grid is seen to be a level set with a band of three voxels.
fn level_set(shell: &Shell, file: &str, places: &str) -> Vec<f32> {
    let script = format!(
        "import sys, pyopenvdb
grid = pyopenvdb.readAll(sys.argv[1])[0][0]
assert grid.gridClass == 'level set' and grid.background == 3 * grid.transform.voxelSize()[0]
assert all(abs(voxel.value) <= grid.background and voxel.depth == 3 for voxel in grid.citerOnValues())
assert all(abs(voxel.value) == grid.background for voxel in grid.citerOffValues())
print([grid.getConstAccessor().getValue(grid.transform.worldToIndexCellCentered(place)) for place in {places}])"
    );
    let output = Command::new("/usr/bin/python3").args(["-c", &script]).arg(shell.path(file)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_distance_is_a_level_set_that_the_sides_of_its_box_close() {
    let shell = ball();
    // Deep inside, on both sides of the surface, above it, on both sides of a wall, and off a corner.
    let places = "[(2, 2.2, -0.5), (2, 3.44, -0.5), (2, 3.69, -0.5), (2, 3.95, -0.5), (0.06, 2, -0.5), (-0.19, 2, -0.5), (-0.06, 0.94, -0.5)]";
    let expected = [-0.375, -0.0625, 0.1875, 0.375, -0.0625, 0.1875, 0.0625 * 2_f32.sqrt()];
    for (flags, turned) in [
        ("", "(x, y, z)"),
        ("--bits 16", "(x, y, z)"),
        ("--target blender", "(x, -z, y)"),
        ("--target unreal", "(x, z, y)"),
    ] {
        shell.run(&format!("render ball.ron {flags} -o pool=a.vdb"));
        let count = if flags.ends_with("unreal") { 5 } else { 7 };
        let found = level_set(&shell, "a.vdb", &format!("[{turned} for x, y, z in {places}]"));
        assert_near(&found[..count], expected.into_iter().take(count), 1e-4);
    }
    shell.run("render ball.ron --frames 9 -o none.vdb");
    assert_near(&level_set(&shell, "none.vdb", "[(2, 2, 0)]"), [0.375], 0.0);
}

#[test]
fn what_a_surface_cannot_hold_is_refused_and_an_empty_one_is_warned_of() {
    let shell = ball();
    shell.write("broken.ron", &BALL.replace("length(place -", "length(plaice -"));
    for (call, words) in [
        ("ball.ron -o surface,flow=a.obj", "write a .ply or a .glb"),
        ("ball.ron -o flow,surface=a.ply", "`flow` is no scalar"),
        ("ball.ron -o surface,flat=a.glb", "`flat` is not one"),
        ("ball.ron -o flat=a.obj", "`flat` is not one"),
        ("ball.ron -o surface,height,height=a.ply", "two of its attributes"),
        ("ball.ron -o a.ply --frames 0-1", "####"),
        ("ball.ron -o a.glb --bake uv", "2D outputs"),
        ("ball.ron -o a.glb --frames 0-20000", "don't fit in 16384 texels"),
        ("broken.ron -o a.glb --frames 0-1", "plaice"),
    ] {
        assert_mentions(&shell.exits(1, &format!("render {call}")).stderr, &[words]);
    }
    assert_eq!(shell.list("."), ["ball.ron", "broken.ron", "counter.ron"]);
    assert_mentions(&shell.exits(0, "render ball.ron -o height=a.ply").stderr, &["`height` is nowhere below zero"]);
}
