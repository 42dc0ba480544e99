//! The editor and the player. They know nothing of file formats or of scheduling.
//!
//! Internal to eddyline: its interface changes without notice.

mod animation;
mod cache;
mod canvas;
mod command;
mod editor;
mod export;
mod inspector;
mod live;
mod objects;
mod offscreen;
mod outline;
mod picture;
mod player;
mod points;
mod probes;
mod replay;
mod session;
mod start;
mod table;
mod take;
mod textures;
mod theme;
mod timeline;
mod viewer;
mod viewport;
mod window;
mod workspace;

use std::path::PathBuf;

use eddyline_gpu::Gpu;
use eddyline_graph::{Diagnostics, Library};

pub use editor::Editor;
pub use offscreen::Offscreen;
pub use picture::draw_with;
pub use player::Player;
pub use window::{edit, has_display, play};

/// What a window runs among.
#[derive(Clone)]
pub struct Setting {
    /// The device.
    pub gpu: Gpu,
    /// The user's folders of nodes.
    pub folders: Vec<PathBuf>,
    /// Where the recent files are listed and unsaved work is kept.
    pub home: PathBuf,
    /// Where browsing starts for a graph that has no file.
    pub working_folder: PathBuf,
}

impl Setting {
    /// With the system's folder for a program's state, unless `EDDYLINE_HOME` names another.
    pub fn new(gpu: Gpu, folders: Vec<PathBuf>) -> Self {
        let usual =
            || dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("eddyline");
        let home = std::env::var_os("EDDYLINE_HOME").map_or_else(usual, PathBuf::from);
        Self { gpu, folders, home, working_folder: std::env::current_dir().unwrap_or_default() }
    }

    fn library(&self) -> Result<Library, Diagnostics> {
        let mut library = eddyline_render::built_in::library()?;
        self.folders.iter().try_for_each(|folder| library.add_folder(folder, &eddyline_render::Disk))?;
        Ok(library)
    }
}

fn file_dialog(folder: PathBuf) -> egui_file_dialog::FileDialog {
    let folder = std::path::absolute(folder.join(".")).unwrap_or(folder);
    egui_file_dialog::FileDialog::new()
        .initial_directory(folder)
        .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
        .default_size([720.0, 420.0])
}
