//! What must hold of any bytes that are given as a graph, an expression, a volume or a scene. `run` fuzzes it.

use std::path::Path;
use std::sync::LazyLock;

use eddyline_compile::Target;
use eddyline_graph::{Clock, Diagnostic, Document, Expr, Library, Names, Numbers, Source};
use eddyline_io::scene::{Surface, read_mesh, read_scene};
use eddyline_io::{Placement, Vdb};
use eddyline_render::{Effect, built_in};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| built_in::library().expect("the built-in kinds load"));

/// Tries a VDB file as one, and anything else as both kinds of text and each kind of scene.
pub fn exercise(input: impl AsRef<[u8]>) {
    let bytes = input.as_ref();
    if bytes.starts_with(b" BDV") {
        return volume(bytes);
    }
    let text = String::from_utf8_lossy(bytes);
    expression(&text);
    graph(&text);
    ["fuzzed.glb", "fuzzed.fbx", "fuzzed.obj"].into_iter().for_each(|name| scene(name, bytes));
}

/// A scene is refused by its name, or can be posed into no more rows than were planned for it.
pub fn scene(name: &str, bytes: &[u8]) {
    let source = eddyline_io::Source::Embedded { name, bytes };
    assert!(read_mesh(source).err().is_none_or(|error| error.to_string().contains(name)));
    let scene = match read_scene(source) {
        Ok(scene) => scene,
        Err(error) => return assert!(error.to_string().contains(name)),
    };
    let (objects, animation) =
        (Vec::from_iter(0..scene.objects.len()), scene.joined(0..scene.animation_names().count()));
    let triangles = scene.objects.iter().map(|object| object.mesh.triangles().count()).sum();
    let shape = scene.shape(&objects, &animation, 0.3);
    let rows = Surface::new(&scene, &objects, &shape).rows(&shape);
    assert!(rows.len() <= Surface::most_rows(triangles, shape.positions.len()));
    for camera in &scene.cameras {
        std::hint::black_box((scene.matrix_of(camera.node, &animation, 0.3), camera.half_height(&animation, 0.3)));
    }
}

/// Each grid is refused, or fills its lattice with finite numbers.
fn volume(bytes: &[u8]) {
    /// A few bytes can rightly stand for gigabytes, which would only slow the search.
    const MOST_NUMBERS: usize = 1 << 18;
    let (source, placement) = (eddyline_io::Source::Embedded { name: "fuzzed.vdb", bytes }, Placement::default());
    let Ok(vdb) = Vdb::open(source) else { return };
    for grid in vdb.names().filter_map(|name| vdb.grid(name).ok().flatten()) {
        let Ok(lattice) = placement.lattice(Path::new("fuzzed.vdb"), &[grid]) else { continue };
        let count = lattice.size.iter().product::<usize>() * grid.channels();
        if count <= MOST_NUMBERS
            && let Ok(loaded) = placement.read(source, grid, lattice)
        {
            assert!(loaded.array.is_finite() && loaded.array.values.len() == count);
        }
    }
}

/// A graph is refused with errors that can be shown. Or it opens, survives saving, and is compiled or refused.
fn graph(text: &str) {
    let source = Source::embedded("fuzzed.ron", text);
    let outcome = Document::parse(&source).and_then(|document| {
        let saved = document.to_ron();
        let again = Document::parse(&Source::embedded("saved.ron", &saved));
        assert!(again.as_ref().is_ok_and(|again| *again == document), "saving changed it:\n{saved}\n{again:?}");
        // An import would read whichever of this machine's folders it happened to name.
        if !document.imports.is_empty() {
            return Ok(());
        }
        let (effect, target) = (Effect::new(source, &LIBRARY)?, Target::default());
        effect.check(&target)?;
        effect.check_export(&target)
    });
    assert!(outcome.err().is_none_or(|errors| errors.to_string().starts_with("error")));
}

/// An expression is refused, or has the width that it claims at any time.
fn expression(text: &str) {
    let Ok(expression) = Expr::parse(text, &Wind) else { return };
    for time in [0.0, -1.5, 1e300] {
        assert_eq!(expression.evaluate(&Clock { time, dt: 0.1, ..Clock::default() }).len(), expression.width());
    }
}

/// One name, for a vector.
struct Wind;

impl Names for Wind {
    fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
        Numbers::new(&[3.0, 4.0]).filter(|_| name == "wind").map(|wind| Ok(wind.into()))
    }

    fn all(&self) -> Vec<&str> {
        vec!["wind"]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_once_broke_it_no_longer_does() {
        let found: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/found")).unwrap().collect();
        assert!(!found.is_empty());
        found.into_iter().for_each(|file| super::exercise(std::fs::read(file.unwrap().path()).unwrap()));
    }
}
