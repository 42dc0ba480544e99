//! What `--target` writes for a game engine. glslang compiles the shaders, in place of the engines.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::point_files::MARCH;
use crate::shell::{Shell, assert_mentions};
use crate::surfaces::BALL;

const ASSETS: &str = r#"(
    format: 1,
    fps: 10,
    nodes: {
        "disc": grid(field: sphere(centre: Expr("(0.3 + 0.3 * time, 0.5)"), radius: 0.2), size: (16, 16)),
        "white": multiply(a: From("disc"), b: (1, 1, 1, 1)),
    },
    outputs: {
        "image": (value: From("white")),
        "emission": (value: From("white")),
        "glow": (value: From("disc")),
        "mask": (value: From("disc")),
        "a": (value: From("white"), role: SixWayA),
        "b": (value: From("white"), role: SixWayB),
        "flow": (value: grid(field: (0.03, -0.04), size: (8, 4), width: 2)),
        "foam": (value: grid(field: 0.2, size: (8, 4))),
        "phase": (value: grid(field: 0.6, size: (8, 4))),
        "normal": (value: grid(field: (0.6, 0.6), size: (64, 64)), role: Normal),
    },
)"#;

/// Between them, these take each branch of the shaders' templates.
const KINDS: [&str; 8] = [
    "--frames 0-3 --sheet 2x2 -o image=x.png",
    "--frames 0-7 --sheet 2x2 --loop --fit --tight -o image=x.exr -o motion=y.png",
    "--frames 0-15 --sheet 2x2 --fit early -o motion,mask=x.png",
    "--frames 0-3 --sheet 2x2 --tight -o a=x.png -o b=y.png -o motion=z.png",
    "--frames 0-3 --sheet 2x2 -o a=x.png -o b=y.png -o emission=z.png",
    "--frames 0-3 --sheet 2x2 -o image=x.png -o motion,glow=y.png",
    "-o flow,foam,phase=x.png",
    "-o flow=x.exr",
];

/// As much of `UnityCG.cginc` as the shaders use.
const UNITY: &str = "\
float4 _Time;
float4x4 UNITY_MATRIX_V, UNITY_MATRIX_P, UNITY_MATRIX_MV, UNITY_MATRIX_IT_MV, UNITY_MATRIX_MVP, unity_ObjectToWorld;
float3 UnityObjectToViewPos(float3 position) { return mul(UNITY_MATRIX_MV, float4(position, 1.0)).xyz; }
float4 UnityObjectToClipPos(float3 position) { return mul(UNITY_MATRIX_MVP, float4(position, 1.0)); }";

/// The same for the Universal Render Pipeline's library.
const URP: &str = "\
#define _ADDITIONAL_LIGHTS
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
float4 _Time, unity_FogColor;
struct Light { half3 direction, color; float distanceAttenuation; };
struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
float3 TransformObjectToWorld(float3 position) { return position; }
float4 TransformWorldToHClip(float3 position) { return position.xyzz; }
half3 TransformWorldToViewDir(half3 direction) { return direction; }
half ComputeFogFactor(float z) { return z; }
half3 MixFogColor(half3 colour, half3 fog, half factor) { return lerp(fog, colour, factor); }
half3 SampleSH(half3 normal) { return normal; }
float2 GetNormalizedScreenSpaceUV(float4 position) { return position.xy; }
int GetAdditionalLightsCount() { return 1; }
Light GetMainLight() { return (Light)0; }
Light GetAdditionalLight(uint index, float3 position) { return (Light)0; }";

/// What Godot's language has beyond GLSL for embedded systems, which is as strict about types.
const GODOT: &str = "\
#version 310 es
#define CURRENT_RENDERER 2
#define RENDERER_COMPATIBILITY 0
precision highp float;
const float PI = 3.14;
float TIME, ALPHA, PREMUL_ALPHA_FACTOR, SPECULAR, AO, ATTENUATION, ROUGHNESS;
vec2 UV, UV2;
vec3 VERTEX, NORMAL, ALBEDO, EMISSION, LIGHT, LIGHT_COLOR, DIFFUSE_LIGHT;
vec4 COLOR, INSTANCE_CUSTOM;
mat3 MODELVIEW_NORMAL_MATRIX;
mat4 MODELVIEW_MATRIX;
void main() {}";

const UNREAL: &str = "\
#define Texture2DSample(picture, filter, uv) picture.Sample(filter, uv)
#define Texture2DSampleGrad(picture, filter, uv, dx, dy) picture.SampleGrad(filter, uv, dx, dy)
#define Texture2DSampleLevel(picture, filter, uv, level) picture.SampleLevel(filter, uv, level)";

fn assets() -> Shell {
    let shell = Shell::new();
    shell.write("assets.ron", ASSETS);
    shell.write("march.ron", MARCH);
    shell.write("ball.ron", BALL);
    shell
}

/// A render for each kind of shader.
fn calls() -> impl Iterator<Item = String> {
    KINDS
        .map(|kind| format!("render assets.ron {kind}"))
        .into_iter()
        .chain(["render march.ron --frames 0-3 -o x.glb".into()])
        .chain(
            ["surface", "surface,flow,tint"].map(|outputs| format!("render ball.ron --frames 0-1 -o {outputs}=x.glb")),
        )
}

fn text(shell: &Shell, name: &str) -> String {
    fs::read_to_string(shell.path(name)).unwrap()
}

fn manifest(shell: &Shell, name: &str) -> Value {
    serde_json::from_str(&text(shell, name)).unwrap()
}

#[track_caller]
fn assert_compiles(shell: &Shell, hlsl: &str, stage: &str, entry: &str) {
    assert_valid(shell, hlsl, &["-D", "-V", "--auto-map-bindings", "-S", stage, "-e", entry]);
}

#[track_caller]
fn assert_valid(shell: &Shell, code: &str, flags: &[&str]) {
    shell.write("whole", code);
    let output = Command::new("glslangValidator").args(flags).arg("whole").current_dir(shell.path(".")).output();
    let output = output.expect("this needs glslang-tools, which `cargo xtask test` installs");
    assert!(output.status.success(), "{}\n{code}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn each_unity_shader_compiles() {
    let shell = assets();
    for call in calls() {
        shell.run(&format!("{call} --target unity"));
        let shader = text(&shell, "x.shader");
        let shader = shader.replace("CGPROGRAM", "HLSLPROGRAM").replace("ENDCG", "ENDHLSL");
        let blocks = |start| shader.split(start).skip(1).map(|rest| rest.split_once("ENDHLSL").unwrap().0);
        assert!(blocks("HLSLPROGRAM").count() > 0);
        for program in blocks("HLSLPROGRAM") {
            let lines = blocks("HLSLINCLUDE").chain([program]).flat_map(str::lines).map(|line| match line.trim() {
                "#include \"UnityCG.cginc\"" => UNITY,
                line if line.ends_with("/Core.hlsl\"") => URP,
                line if line.ends_with("/Lighting.hlsl\"") => "",
                line => line,
            });
            let program = lines.collect::<Vec<_>>().join("\n");
            assert_compiles(&shell, &program, "vert", "Vertex");
            assert_compiles(&shell, &program, "frag", "Fragment");
        }
    }
}

#[test]
fn each_godot_shader_compiles_as_glsl() {
    let shell = assets();
    for call in calls() {
        shell.run(&format!("{call} --target godot"));
        let as_glsl = |line: &str| match line.split_once(' ') {
            Some(("shader_type" | "render_mode", _)) => String::new(),
            Some(("uniform", rest)) => format!("uniform {};", rest.split([':', '=', ';']).next().unwrap()),
            Some(("varying", rest)) => rest.replace("flat ", ""),
            Some((element, _)) if line.ends_with("] = {") => line.replace('{', &format!("{element}[](")),
            _ => line.replace("};", ");"),
        };
        let lines: Vec<_> = text(&shell, "x.gdshader").lines().map(as_glsl).collect();
        assert_valid(&shell, &format!("{GODOT}\n{}\n", lines.join("\n")), &["-S", "frag"]);
    }
}

#[test]
fn each_engine_finds_a_tight_cell_in_its_own_uvs() {
    let shell = assets();
    // The disc has a radius of 0.2 and is 0.15 above the middle, which is where v falls in all but Unity.
    shell.write("assets.ron", &ASSETS.replace("time, 0.5)", "time, 0.65)").replace("size: (16, 16)", "size: (64, 64)"));
    for (target, shader, v) in [("unity", "x.shader", 0.65), ("unreal", "x.hlsl", 0.35), ("godot", "x.gdshader", 0.35)]
    {
        shell.run(&format!(
            "render assets.ron --frames 0-3 --sheet 2x2 --tight --crop=false --padding 0 -o x.png --target {target}"
        ));
        let shader = text(&shell, shader).to_lowercase();
        let first = shader.split_once("windows[4] = {").unwrap().1.split(['(', ')']).nth(1).unwrap();
        let window: Vec<f32> = first.split(", ").map(|number| number.parse().unwrap()).collect();
        let middle = [window[0] + window[2] / 2.0, window[1] + window[3] / 2.0];
        assert!((middle[0] - 0.3).abs() + (middle[1] - v).abs() < 0.02 && window[3] < 0.55, "{target}: {window:?}");
    }
}

#[test]
fn the_unreal_script_wires_each_input_that_its_shader_lists() {
    let shell = assets();
    shell.write("unreal.py", include_str!("unreal.py"));
    for kind in &KINDS[..6] {
        shell.run(&format!("render assets.ron --target unreal {kind}"));
        let output = Command::new("python3").args(["-B", "x_import.py"]).current_dir(shell.path(".")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let (printed, code) = (String::from_utf8(output.stdout).unwrap(), text(&shell, "x.hlsl"));
        let listed = code.lines().filter_map(|line| line.strip_prefix("//   ")?.split([' ', ':']).nth(1));
        let wired = printed.lines().filter_map(|line| line.strip_prefix("Flipbook "));
        assert_eq!(BTreeSet::from_iter(wired), BTreeSet::from_iter(listed));
    }
}

#[test]
fn each_custom_node_compiles_with_the_inputs_that_it_lists() {
    let shell = assets();
    for call in calls() {
        shell.run(&format!("{call} --target unreal"));
        let code = text(&shell, "x.hlsl");
        let listed = code.lines().filter_map(|line| Some(line.strip_prefix("//   ")?.split_once(':')?.0));
        let declared = listed.map(|input| match input.strip_prefix("Texture2D ") {
            Some(name) => format!("{input}; SamplerState {name}Sampler;\n"),
            None if input.ends_with("Offset") || input.ends_with("Paint") => format!("static {input};\n"),
            None => format!("{input};\n"),
        });
        let inputs: String = declared.collect();
        assert_compiles(&shell, &format!("{UNREAL}\n{inputs}float4 Node() : SV_Target {{\n{code}}}"), "frag", "Node");
    }
}

#[test]
fn godot_decodes_only_the_sheets_that_have_the_srgb_curve() {
    let shell = assets();
    for (kind, is_srgb) in KINDS.into_iter().zip([true, false, false, false]) {
        shell.run(&format!("render assets.ron --target godot {kind}"));
        let shader = text(&shell, "x.gdshader");
        assert_eq!(shader.contains("sheet : source_color"), is_srgb, "{shader}");
        assert_eq!(manifest(&shell, "x.json")["import"].as_object().unwrap().len(), kind.matches("-o").count());
    }
}

#[test]
fn colour_is_imported_as_srgb_and_vectors_exactly() {
    let shell = assets();
    for (target, shader, setting, colour, vectors) in [
        ("unity", "fire.shader", "sRGBTexture", json!(true), json!(false)),
        ("unreal", "fire.hlsl", "compression_settings", json!("TC_BC7"), json!("TC_VECTOR_DISPLACEMENTMAP")),
        ("godot", "fire.gdshader", "mipmaps/generate", json!(true), json!(false)),
    ] {
        let call = "render assets.ron --frames 0-3 --sheet 2x2 -o image=fire.png -o motion=maps/motion.png --target";
        assert_mentions(&shell.run(&format!("{call} {target}")), &["fire.json", shader]);
        let manifest = manifest(&shell, "fire.json");
        assert_eq!([&manifest["target"], &manifest["shader"]], [target, shader]);
        assert_eq!(manifest["import"]["fire.png"][setting], colour);
        assert_eq!(manifest["import"]["maps/motion.png"][setting], vectors);
        assert_mentions(&text(&shell, shader), &[&manifest["motion_scale"].to_string(), "maps/motion.png"]);
        assert_eq!(eddyline_render::load_flipbook(&shell.path("fire.json")).unwrap().manifest.frames, [0, 1, 2, 3]);
    }
}

#[test]
fn sixteen_bits_are_not_compressed_away() {
    let shell = assets();
    for (bits, compression) in [(8, "CompressedHQ"), (16, "Uncompressed")] {
        shell.run(&format!("render assets.ron --target unity --frames 0-3 --sheet 2x2 --bits {bits} -o a=x.png"));
        assert_eq!(manifest(&shell, "x.json")["import"]["x.png"]["textureCompression"], compression);
    }
}

#[test]
fn every_engines_shader_reads_an_emission_sheet() {
    let shell = assets();
    for (target, shader, read) in [
        ("unity", "e.shader", "_EmissionSheet.SampleGrad("),
        ("unreal", "e.hlsl", "SampleGrad(EmissionSheet,"),
        ("godot", "e.gdshader", "read(emission_sheet,"),
    ] {
        let call = format!("render assets.ron --target {target} --frames 0-3 --sheet 2x2 -o emission=e.png");
        for (others, is_added) in [("-o a=x.png -o b=y.png", true), ("-o image=x.png", true), ("", false)] {
            shell.run(&format!("{call} {others}"));
            let shader = text(&shell, shader);
            assert_eq!([shader.contains(read), shader.contains("x.png")], [is_added; 2], "{shader}");
            assert!(!shader.to_lowercase().contains("b.a"), "the glow is counted twice:\n{shader}");
        }
    }
}

#[test]
fn unreal_is_told_of_the_curve_in_sixteen_bits_and_unity_of_premultiplied_light_maps() {
    let (shell, call) = (assets(), "render assets.ron --frames 0-3 --sheet 2x2 --bits 16 -o image=x.png -o a=y.png");
    shell.run(&format!("{call} --target unreal"));
    let curves =
        ["x.png", "y.png"].map(|name| manifest(&shell, "x.json")["import"][name]["source_color_settings"].take());
    assert_eq!(curves, [json!({"encoding_override": "TSE_S_RGB"}), Value::Null]);
    shell.run(&format!("{call} --target unity"));
    assert_eq!(manifest(&shell, "x.json")["vfx_graph"]["blendMode"], "AlphaPremultiplied");
    shell.run(&format!("{call} --target unity --tight"));
    assert_eq!(manifest(&shell, "x.json")["vfx_graph"], Value::Null);
}

#[test]
fn godot_gets_more_than_eight_bits_only_in_an_exr() {
    let shell = Shell::new();
    let export = r#"fps: 10, export: (bits: 16, files: {"flow,foam,phase": "x.png"}),"#;
    shell.write("assets.ron", &ASSETS.replace("fps: 10,", export));
    let printed = shell.exits(0, "render assets.ron --target godot");
    assert!(printed.stdout.contains("x.exr") && !printed.stderr.contains("warning"), "{}", printed.stderr);
    assert_mentions(&text(&shell, "x.gdshader"), &["vec2 flow = map.rg;", "map.b", "map.a"]);
    let refusal = shell.exits(1, "render assets.ron --target godot -o flow=y.png").stderr;
    assert_mentions(&refusal, &["only 8 bits of y.png", ".exr"]);
}

#[test]
fn a_flow_map_plays_at_its_true_speed_and_direction_whichever_way_green_points() {
    let shell = assets();
    for (target, shader, v_points_up) in [("unity", "x.shader", 1.0), ("unreal", "x.hlsl", -1.0)] {
        for green in ["", "--green up", "--green down"] {
            shell.run(&format!("render assets.ron --target {target} {green} --flow-scale auto -o flow=x.png"));
            let (manifest, shader) = (manifest(&shell, "x.json"), text(&shell, shader));
            let to_uv = shader.split_once("low * float2(").unwrap().1.split_once(')').unwrap().0.split(", ");
            let widths_a_second = 2.0 * manifest["strength"].as_f64().unwrap() / manifest["period"].as_f64().unwrap();
            // The map is 2 units wide and 1 high.
            let expected = [0.03 / 2.0, -0.04 * v_points_up];
            for ((stored, to_uv), expected) in shell.read("x.png").values.into_iter().zip(to_uv).zip(expected) {
                let speed = (2.0 * f64::from(stored) - 1.0) * to_uv.parse::<f64>().unwrap() * widths_a_second;
                assert!((speed / expected - 1.0).abs() < 0.02, "{target} {green}: {speed} for {expected}");
            }
        }
    }
}

#[test]
fn a_flow_maps_manifest_covers_the_pictures_written_with_it() {
    let shell = assets();
    let listed = shell.run("render assets.ron --target unity -o normal=bumps.png -o flow,foam=river.png");
    assert!(listed.lines().eq(["bumps.png", "river.png", "river.json", "river.shader"]), "{listed}");
    let bumps = &manifest(&shell, "river.json")["import"]["bumps.png"];
    assert_eq!([&bumps["textureType"], &bumps["maxTextureSize"]], [&json!("NormalMap"), &json!(64)]);
    assert_mentions(&text(&shell, "river.shader"), &["_FoamColour", "map.b"]);
}

#[test]
fn other_files_and_other_targets_get_no_shader() {
    let shell = assets();
    shell.run("render assets.ron --target godot -o image=a.png -o flow=#.png");
    shell.run("render assets.ron --target blender -o flow=b.png");
    shell.run("render assets.ron --target blender --frames 0-3 --sheet 2x2 -o c.png");
    assert_eq!(
        shell.list("."),
        ["0.png", "a.png", "assets.ron", "b.png", "ball.ron", "c.json", "c.png", "counter.ron", "march.ron"]
    );
}

#[test]
fn layers_that_an_engine_cannot_read_are_left_out_with_a_warning() {
    let shell = assets();
    let printed = shell.exits(0, "render assets.ron --target godot --frames 0-3 --sheet 2x2 -o image,motion=x.exr");
    assert_mentions(&printed.stderr, &["first layer of x.exr", "`motion`"]);
    assert!(!text(&shell, "x.gdshader").contains("motion_sheet"));
}

#[test]
#[cfg(unix)]
fn a_files_name_stays_text_in_a_shader_and_a_script() {
    let shell = assets();
    shell.run(r#"render assets.ron --target unity --frames 0-3 --sheet 2x2 -o ./a"{{grid}}*.png\.png"#);
    let shader = text(&shell, r#"a"{{grid}}*.png\.shader"#);
    assert_mentions(&shader, &["Sheet: a___grid___.png_.png\n", "Shader \"eddyline/a___grid___.png_\"\n"]);
    let name = r#"Name = "a\u0022\u007b\u007bgrid\u007d\u007d\u002a.png\u005c";"#;
    assert_mentions(&text(&shell, r#"a"{{grid}}*.png\_import.cs"#), &[name]);
}
