//! What a scene's meshes cost: `cargo bench -p eddyline --no-default-features --bench scenes [-- volume | loading | sequence]`.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use eddyline::{Device, Graph, Output, Player};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HEIGHT: f32 = 1.8;
const BONES: usize = 8;

fn main() -> Result<()> {
    let (device, folder) = (Device::new()?, tempfile::TempDir::new()?);
    println!("On {device}");
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [("sequence", sequence as fn(&Device, &Path) -> _), ("loading", loading), ("volume", volume)];
    let mut wanted = parts.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|own| own == name));
    wanted.try_for_each(|(_, part)| part(&device, folder.path()))
}

/// The mesh and the gas take turns, so that a busy machine slows them alike.
fn volume(device: &Device, folder: &Path) -> Result<()> {
    const AIR: &str = "air(size: (128, 128, 128))";
    Limb::new(50_000).write_gltf(folder)?;
    let mesh = format!(r#""it": mesh_volume(scene: "limb.gltf", like: {AIR})"#);
    let mut mesh = play(device, folder, &mesh, "it.distance + length(it.velocity)")?;
    let gas = format!(r#""it": gas(air: {AIR}, detail: 1, source: emitter(position: (0, 0.3, 0)))"#);
    let mut gas = play(device, folder, &gas, "it.smoke")?;
    let rounds = (0..7).map(|_| Ok([timed(|| step(&mut mesh))?, timed(|| step(&mut gas))?]));
    let [mesh, gas] = medians(&rounds.collect::<Result<Vec<_>>>()?[2..]);
    println!(
        "50,000 skinned triangles at 128³: {mesh:.0?}; a step of gas: {gas:.2?}; {:.2}×",
        mesh.div_duration_f64(gas)
    );
    Ok(())
}

/// From the file to the first frame of a graph that does next to nothing with it.
fn loading(device: &Device, folder: &Path) -> Result<()> {
    for name in ["limb.gltf", "limb.obj"] {
        let load = |triangles| {
            let limb = Limb::new(triangles);
            limb.write_gltf(folder)?;
            fs::write(folder.join("limb.obj"), limb.obj(0.0))?;
            timed(|| step(&mut play(device, folder, &probe(name), "it.x")?))
        };
        let rounds = (0..4).map(|_| Ok([load(50)?, load(50_000)?, load(500_000)?]));
        let [empty, small, large] = medians(&rounds.collect::<Result<Vec<_>>>()?[1..]);
        let ratio = large.div_duration_f64(small);
        println!("{name}: 50 triangles {empty:.0?}; 50,000 {small:.0?}; 500,000 {large:.0?}, which is {ratio:.1}×");
    }
    Ok(())
}

fn sequence(device: &Device, folder: &Path) -> Result<()> {
    let limb = Limb::new(50_000);
    (0..=40_u8).try_for_each(|number| fs::write(folder.join(format!("{number}.obj")), limb.obj(number.into())))?;
    let mut player = play(device, folder, &probe("#.obj"), "it.x")?;
    for frame in 1..=40 {
        let spent = timed(|| step(&mut player))?;
        if frame % 10 == 0 {
            let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim();
            println!("file {frame} of a sequence: {spent:.0?}; resident memory {resident}");
        }
    }
    Ok(())
}

fn probe(file: &str) -> String {
    format!(r#""it": grid(field: nearest_on_mesh(scene: "{file}"), size: (2, 2, 2))"#)
}

fn play(device: &Device, folder: &Path, nodes: &str, field: &str) -> Result<Player> {
    let text = format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"sum": (value: Formula("reduce({field})"))}})"#);
    Ok(Player::new(device, &Graph::from_text(&text, folder)?, &[Output::numbers("sum")])?)
}

fn step(player: &mut Player) -> Result<()> {
    Ok(player.step().and_then(|()| player.array("sum")).map(drop)?)
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}

fn medians<const N: usize>(rounds: &[[Duration; N]]) -> [Duration; N] {
    std::array::from_fn(|column| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[column]).collect();
        times.sort();
        times[times.len() / 2]
    })
}

/// A closed, knobbly column, with about the height and the area of a person.
struct Limb {
    points: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Limb {
    fn new(triangles: u32) -> Self {
        let round = (triangles as f32 / 4.0).sqrt() as u32;
        let rings = triangles.div_ceil(2 * round);
        let point = |index: u32| {
            let (along, angle) = ((index / round) as f32 / rings as f32, TAU * (index % round) as f32 / round as f32);
            let radius = (PI * along).sin().abs().sqrt() * (0.2 + 0.03 * (3.0 * angle + 20.0 * along).sin());
            [radius * angle.cos(), HEIGHT * along, radius * angle.sin()]
        };
        let quad = |index: u32| {
            let next = index / round * round + (index + 1) % round;
            [[index, index + round, next], [next, index + round, next + round]]
        };
        Self {
            points: (0..round * (rings + 1)).map(point).collect(),
            triangles: (0..round * rings).flat_map(quad).collect(),
        }
    }

    fn obj(&self, rise: f32) -> String {
        let mut text = String::new();
        self.points.iter().for_each(|[x, y, z]| _ = writeln!(text, "v {x:.6} {:.6} {z:.6}", y + 0.01 * rise));
        self.triangles.iter().for_each(|[a, b, c]| _ = writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1));
        text
    }

    /// On a chain of bones that curls, with four to each vertex.
    fn write_gltf(&self, folder: &Path) -> Result<()> {
        let lowest = |&[_, y, _]: &[f32; 3]| (y / HEIGHT * (BONES - 4) as f32) as u8;
        let joints = self.points.iter().flat_map(|point| [0, 1, 2, 3].map(|above| lowest(point) + above));
        let weights = self.points.iter().flat_map(|point| {
            let share = point[1] / HEIGHT * (BONES - 4) as f32 - f32::from(lowest(point));
            [1.0 - share, 1.0, 1.0, share].map(|weight| weight / 3.0)
        });
        let floats = |numbers: Vec<f32>| Vec::from_iter(numbers.into_iter().flat_map(f32::to_le_bytes));
        let lists = [
            (floats(self.points.concat()), self.points.len(), "VEC3", 5126),
            (joints.collect(), self.points.len(), "VEC4", 5121),
            (floats(weights.collect()), self.points.len(), "VEC4", 5126),
            (
                self.triangles.concat().into_iter().flat_map(u32::to_le_bytes).collect(),
                3 * self.triangles.len(),
                "SCALAR",
                5125,
            ),
            (floats(vec![0.0, 1.0]), 2, "SCALAR", 5126),
            (floats(vec![0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.04, 0.9992]), 2, "VEC4", 5126),
        ];
        let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        for (list, count, shape, number) in lists {
            accessors.push(json!({"bufferView": views.len(), "count": count, "type": shape, "componentType": number}));
            views.push(json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": list.len()}));
            bytes.extend(list);
        }
        (accessors[0]["min"], accessors[0]["max"]) = (json!([-0.23, 0, -0.23]), json!([0.23, HEIGHT, 0.23]));
        let bone = |bone: usize| json!({"children": Vec::from_iter(bone + 1..BONES.min(bone + 2))});
        let channel = |bone: usize| json!({"sampler": 0, "target": {"node": bone, "path": "rotation"}});
        let gltf = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, BONES]}],
            "nodes": Value::from_iter((0..BONES).map(bone).chain([json!({"mesh": 0, "skin": 0})])),
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "indices": 3}]}],
            "skins": [{"joints": Value::from_iter(0..BONES)}],
            "animations": [{"samplers": [{"input": 4, "output": 5}], "channels": Value::from_iter((0..BONES).map(channel))}],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"uri": "limb.bin", "byteLength": bytes.len()}],
        });
        fs::write(folder.join("limb.bin"), bytes)?;
        Ok(fs::write(folder.join("limb.gltf"), gltf.to_string())?)
    }
}
