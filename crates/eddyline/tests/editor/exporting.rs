//! The export dialog, and the panel that plays what it wrote.

use egui::{ColorImage, Key, vec2};

use crate::user::{User, open};

/// A soft disc that crosses its own width from each eighth frame to the next.
const DISC: &str = r#"(format: 1, fps: 32, parameters: {"size": (type: Size, default: (64, 64))}, nodes: {
    "mask": grid(field: sphere(centre: Expr("(0.2 + 0.6 * time, 0.5)"), radius: 0.12), size: Param("size")),
}, outputs: {
    "image": (value: multiply(a: From("mask"), b: (1, 1, 1, 1))),
    "motion": (value: resample(field: (0.6, 0), like: From("mask")), role: Motion),
    "mask": (value: From("mask")),
})"#;

fn export(text: &str) -> User {
    let mut user = User::editing(text);
    user.picture();
    user.control(Key::E);
    user
}

fn render(user: &mut User) {
    user.click("Render");
    user.wait_until(|user| user.sees("Written to"));
    user.screen.run_steps(2);
}

/// How many pixels are neither clear nor opaque.
fn ghostly(picture: &ColorImage) -> usize {
    picture.pixels.iter().filter(|pixel| (64..192).contains(&pixel.a())).count()
}

#[test]
fn a_sheet_is_checked_played_and_remembered_for_the_command_line() {
    let mut user = export(DISC);
    user.fill("Frames", "0-31x8");
    user.click("Make a sheet");
    user.fill("Cells", "2x2");
    user.choose("Add a file", "motion");
    user.click("Motion vectors");
    assert!(!user.has("File 2"));
    user.click("Motion vectors");
    user.choose("Target", "Godot");
    user.choose("Bits", "16");
    render(&mut user);
    assert!(user.sees("Edge"));
    assert_eq!(user.array("graph/graph.exr").shape, [128, 128, 4]);

    // Half way between two cells, a fade shows two faint discs, and vectors one solid one between them.
    user.click("Play the sheet");
    user.set("cell", "1.5");
    let [fade, vectors] = ["Fade", "Vectors"].map(|blend| {
        user.click(blend);
        user.editor().sheet_picture().unwrap()
    });
    assert!(ghostly(&fade) > 4 * ghostly(&vectors), "{} and {}", ghostly(&fade), ghostly(&vectors));
    user.click("Fade");
    user.click("Both");
    assert!(user.editor().sheet_picture().unwrap() == vectors);
    let total = |weight: fn(usize) -> f32| -> f32 {
        vectors.pixels.iter().enumerate().map(|(index, pixel)| weight(index % 64) * f32::from(pixel.a())).sum()
    };
    let middle = total(|x| (x as f32 + 0.5) / 64.0) / total(|_| 1.0);
    assert!((middle - (0.2 + 0.6 * 12.0 / 32.0)).abs() < 0.005, "the disc is at {middle}");

    // Each of the tests' frames is a tenth of a second, and a cell lasts a quarter.
    user.choose("Speed", "¼×");
    user.click("Play on");
    let before = user.number("cell");
    user.screen.run_steps(5);
    assert!((user.number("cell") - before - 0.5).abs() < 1e-3);

    user.control(Key::S);
    let names = ["graph/graph.exr", "graph/graph_motion.exr", "graph/graph.json"];
    let files = |user: &User| names.map(|name| std::fs::read(user.path(name)).unwrap());
    let from_editor = files(&user);
    std::fs::remove_dir_all(user.path("graph")).unwrap();
    user.render(&["graph.ron"]);
    assert!(files(&user) == from_editor);

    let mut later = User::with(user.folder.clone(), Some(open(&user.path("graph.ron"))));
    later.drag(later.place_of("Sheet"), later.place_of("Sheet"));
    later.wait_until(|user| user.editor().sheet_picture().is_some());
}

#[test]
fn six_way_maps_are_relit_from_where_the_light_is() {
    // Red is lit from the right in one, and from the left in the other.
    let text = r#"(format: 1, nodes: {"x": grid(field: component(field: position()), size: (16, 16))}, outputs: {
        "a": (value: pack(x: From("x"), w: 1), role: SixWayA),
        "b": (value: pack(x: subtract(a: 1, b: From("x"))), role: SixWayB),
    }, export: (frames: "0-3", sheet: "2x2", files: {"a": "a.png", "b": "b.png"}))"#;
    let mut user = export(text);
    render(&mut user);
    user.click("Play the sheet");
    user.wait_until(|user| user.editor().sheet_picture().is_some());
    let lean = |user: &User| {
        let picture = user.editor().sheet_picture().unwrap();
        (i32::from(picture[(14, 8)].g()) - i32::from(picture[(1, 8)].g())) / 100
    };
    let mut leans = Vec::new();
    for _ in 0..60 {
        user.screen.step();
        leans.push(lean(&user));
    }
    assert!(leans.contains(&1) && leans.contains(&-1), "in one turn the light is on both sides: {leans:?}");

    for side in [1, -1] {
        let at = user.place_of("The sheet's picture") + vec2(280.0 * side as f32, 0.0);
        user.drag(at, at);
        user.screen.run_steps(30);
        assert_eq!(lean(&user), side);
    }
}

#[test]
fn only_the_options_that_apply_are_shown() {
    let mut user = export(DISC);
    let shown = |user: &User| {
        let labels = "Make a sheet,Crop,Seamless loop,Bits,Colour space,Premultiplied,Mute,Flow scale,Mesh";
        labels.split(',').filter(|label| user.has(label)).collect::<Vec<_>>()
    };
    assert_eq!(shown(&user), ["Make a sheet", "Seamless loop", "Bits", "Colour space", "Premultiplied"]);
    user.choose("Format 1", "MP4");
    assert_eq!(shown(&user), ["Seamless loop", "Colour space", "Mute"]);
    user.choose("Format 1", "glTF");
    user.choose("Outputs 1", "motion");
    user.fill("Frames", "0");
    assert_eq!(shown(&user), ["Flow scale", "Mesh"]);
    user.choose("Format 1", "EXR");
    user.click("Make a sheet");
    assert_eq!(shown(&user), ["Make a sheet", "Crop", "Bits"]);
}

#[test]
fn a_bad_option_is_refused_in_place_and_nothing_is_written() {
    let mut user = export(DISC);
    user.click("Make a sheet");
    user.fill("Padding", "lots");
    let (field, fault) = (user.place_of("Padding"), user.place_of_text("must be a whole number"));
    assert!((0.0..50.0).contains(&(fault.y - field.y)));
    user.click("Render");
    user.fill("Padding", "2");
    user.choose("Fit the time", "A frame a cell");
    assert!(!user.sees("must be a whole number") && user.sees("128 frames"));
    user.click("Render");
    user.click("Keep settings");
    assert!(user.has("Render") && !user.path("graph").exists());
    assert_eq!(user.document().export, Default::default());
}

#[test]
fn outputs_are_packed_into_one_still_and_no_file_is_replaced_unasked() {
    let mut user = export(DISC);
    user.fill("Frames", "16");
    user.fill("File 1", "packed.png");
    user.choose("Outputs 1", "motion");
    user.choose("Outputs 1", "Pack mask");
    user.press(Key::Escape);
    std::fs::create_dir(user.path("graph")).unwrap();
    std::fs::write(user.path("graph/packed.png"), "precious").unwrap();
    user.click("Render");
    assert!(user.sees("packed.png exists") && user.read("graph/packed.png") == "precious");
    user.click("Replace");
    user.wait_until(|user| user.sees("Written to"));

    let packed = user.array("graph/packed.png");
    assert_eq!([packed.values[4 * (32 * 64 + 32) + 2], packed.values[2]], [1.0, 0.0]);
    let export = &user.document().export;
    assert_eq!(export.files["motion,mask"].item, "graph/packed.png");
    assert_eq!(export.frames.unwrap().to_string(), "16");
}

#[test]
fn variations_survive_one_that_fails_and_end_in_a_contact_sheet() {
    let mut user = export(DISC);
    user.fill("Frames", "0");
    user.fill("File 1", "disc.png");
    user.fill("Vary", "size");
    assert!(user.sees("needs a name"));
    user.fill("Vary", "size=(8,8),(0,0),(12,12)");
    render(&mut user);
    assert!(user.sees("size=(0,0)") && user.sees("2 of 3"));
    assert_eq!(user.array("graph/disc_size_12_12.png").shape, [12, 12, 4]);
    assert!(user.path("graph/disc_contact_sheet.png").exists());
}

#[test]
fn every_format_holds_what_the_command_line_writes() {
    let text = r#"(format: 1, nodes: {
        "ball": grid(field: sphere(centre: (0.5, 0.5, 0.5), radius: 0.3), size: (8, 8, 8)),
        "height": grid(field: noise(), size: (8, 8)),
    }, outputs: {
        "image": (value: multiply(a: From("height"), b: (1, 1, 1, 1))),
        "density": (value: From("ball")),
        "height": (value: From("height")),
        "peak": (value: reduce(field: From("ball"), operation: "maximum")),
    })"#;
    let mut user = export(text);
    user.fill("Frames", "0");
    user.fill("File 1", "one.png");
    for (output, format, extension) in [
        ("image", "TGA", "tga"),
        ("image", "JPEG", "jpg"),
        ("image", "EXR", "exr"),
        ("image", "GIF", "gif"),
        ("image", "MP4", "mp4"),
        ("image", "ProRes 4444", "mov"),
        ("image", "NumPy", "npy"),
        ("density", "OpenVDB", "vdb"),
        ("density", "OBJ", "obj"),
        ("height", "glTF", "glb"),
        ("peak", "CSV", "csv"),
    ] {
        user.choose("Outputs 1", output);
        user.choose("Format 1", format);
        let (ours, theirs) = (format!("graph/one.{extension}"), format!("theirs/one.{extension}"));
        user.click("Render");
        user.wait_until(|user| user.sees(&format!(": one.{extension}")));
        user.render(&["graph.ron", "--frames", "0", "-o", &format!("{output}={theirs}")]);
        let bytes = |name: &str| std::fs::read(user.path(name)).unwrap();
        assert!(bytes(&ours) == bytes(&theirs), "{format}");
    }
}

#[test]
fn a_surface_is_a_mesh_a_frame_or_one_that_plays_and_the_graphs_warning_is_shown() {
    let text = r#"(format: 2, outputs: {
        "surface": (value: Formula("grid(length(position - (0.5, 0.5, 0.5)) - 0.3, (8, 8, 8))")),
        "leak": (value: 2, role: Warning, help: "It lost {value}."),
    })"#;
    let mut user = User::editing(text);
    user.wait_until(|user| user.sees("It lost 2."));
    user.control(Key::E);
    user.fill("Frames", "0-1");
    user.choose("Format 1", "glTF");
    for (name, written) in [("a.#.glb", "graph/a.1.glb"), ("b.glb", "graph/b_position.exr")] {
        user.fill("File 1", name);
        user.click("Render");
        user.wait_until(|user| user.path(written).exists() && user.sees("Written to"));
    }
}

#[test]
fn a_named_export_is_offered_rendered_with_its_values_and_remembered_under_its_name() {
    let exports = r#"format: 2, exports: {
        "icon": (description: "For the menu.", set: {"size": (8, 8)}, frames: "3", files: {"mask": "icon.png"}),
    },"#;
    let mut user = export(&DISC.replace("format: 1,", exports));
    user.choose("Which export", "Icon");
    assert!(user.sees("For the menu.") && user.sees("size = (8, 8)"));
    user.fill("File 1", "small.png");
    render(&mut user);
    assert_eq!(user.array("small.png").shape, [8, 8, 4]);
    let (document, icon) = (user.document(), &user.document().exports["icon"]);
    assert_eq!((icon.export.files["mask"].as_str(), icon.set.len()), ("small.png", 1));
    assert_eq!(document.export, Default::default());
    assert_eq!(document.graph.parameters["size"].default.as_ref().unwrap().to_string(), "(64, 64)");
}
