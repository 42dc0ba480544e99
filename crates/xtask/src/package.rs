//! Installs eddyline in the two ways that users do, and renders the gallery with each, away from the checkout.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::gallery::{self, Effect};
use crate::{demo, process};

/// The crates that are only for working on eddyline.
const UNPUBLISHED: [&str; 3] = ["xtask", "eddyline-tests", "eddyline-fuzz"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<(), Box<dyn Error>> {
    let (target, scratch) = (demo::target_folder()?, env::temp_dir().join(format!("eddyline-{}", std::process::id())));
    fs::create_dir(&scratch)?;
    let outcome = from_git(&scratch, &target).and_then(|()| from_packages(&scratch, &target));
    fs::remove_dir_all(scratch)?;
    outcome
}

/// What was last committed.
fn from_git(scratch: &Path, target: &Path) -> Result<(), Box<dyn Error>> {
    let checkout = process::output(Command::new("git").args(["rev-parse", "--show-toplevel"]))?;
    let url = format!("file:///{}", checkout.trim().trim_start_matches('/'));
    let root = scratch.join("from git");
    process::run(install(&root, target).args(["--locked", "--git", &url, "eddyline"]))?;
    render_gallery(&root)
}

/// What `cargo publish` would upload. The crates aren't in a registry, so each is pointed to the others.
fn from_packages(scratch: &Path, target: &Path) -> Result<(), Box<dyn Error>> {
    let (packed, root) = (scratch.join("packed"), scratch.join("from packages"));
    let mut package = process::cargo();
    package.args(["package", "--workspace", "--no-verify", "--allow-dirty", "--target-dir"]).arg(&packed);
    process::run(package.args(UNPUBLISHED.iter().flat_map(|name| ["--exclude", name])))?;

    let mut install = install(&root, target);
    let ending = format!("-{VERSION}.crate");
    for archive in fs::read_dir(packed.join("package"))? {
        let archive = archive?;
        let file_name = archive.file_name();
        let Some(name) = file_name.to_str().and_then(|name| name.strip_suffix(&ending)) else { continue };
        process::run(Command::new("tar").arg("-xzf").arg(archive.path()).current_dir(scratch))?;
        let folder = scratch.join(format!("{name}-{VERSION}"));
        match name {
            "eddyline" => install.arg("--path").arg(folder),
            _ => install.arg("--config").arg(format!("patch.crates-io.{name}.path={folder:?}")),
        };
    }
    process::run(&mut install)?;
    render_gallery(&root)
}

/// Shares the checkout's target folder, so that the dependencies are built once.
fn install(root: &Path, target: &Path) -> Command {
    let mut install = process::cargo();
    install.args(["install", "--root"]).arg(root).arg("--target-dir").arg(target);
    install
}

/// One small frame of each, which takes every file that is built in.
fn render_gallery(root: &Path) -> Result<(), Box<dyn Error>> {
    let eddyline = root.join("bin/eddyline").with_extension(env::consts::EXE_EXTENSION);
    let gallery = gallery::effects(&eddyline)?;
    for Effect { name, has_quality, size, .. } in &gallery {
        let draft = [has_quality.then_some("--set=quality=0.3"), size.map(|_| "--set=size=72,72")];
        let mut render = Command::new(&eddyline);
        render.args(["render", name, "--frames", "1", "--set", "pre_roll=0", "-o", &format!("{name}.png")]);
        process::output(render.args(draft.into_iter().flatten()).current_dir(root))?;
    }
    println!("{}: rendered all {} graphs of the gallery", eddyline.display(), gallery.len());
    Ok(())
}
