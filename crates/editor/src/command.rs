//! All that the menus and the keys can ask for.

use eddyline_graph::Brush;
use egui::{Key, KeyboardShortcut, Modifiers};
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    File(FileCommand),
    Graph(GraphCommand),
    Paint(PaintCommand),
    Time(TimeCommand),
    View(ViewCommand),
    Undo,
    Redo,
    Enlarge,
    ResetPanels,
    ShowKeys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileCommand {
    New,
    Gallery,
    Open,
    Save,
    SaveAs,
    Export,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphCommand {
    Add,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    View,
    Plot,
    Bypass,
    Unfold,
    Annotate,
    Group,
    Ungroup,
    Enter,
    Leave,
    Fit,
    Arrange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaintCommand {
    Take(Option<Brush>),
    Larger,
    Smaller,
    Stronger,
    Weaker,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeCommand {
    Play,
    Back,
    Forward,
    PreviousKey,
    NextKey,
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewCommand {
    Face(Side),
    Opposite,
    Projection,
    Frame,
    Fly,
    Camera,
    SetCamera,
    Lines,
}

/// Where the world is seen from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Right,
    Top,
    Front,
    Left,
    Bottom,
    Back,
}

impl Side {
    pub const ALL: [Self; 6] = [Self::Right, Self::Top, Self::Front, Self::Left, Self::Bottom, Self::Back];

    /// From the world to the eye.
    pub fn direction(self) -> DVec3 {
        [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }
}

/// A command, its label and its keys, of which menus show the first. `None` in a menu is a rule.
pub type Entry = (Command, &'static str, &'static [KeyboardShortcut]);

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn ctrl_alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::ALT), key)
}

use Command::{File, Graph, Paint, Time, View};

/// Their keys count while the pointer is over the viewport.
pub const VIEW_MENU: &[Option<Entry>] = &[
    Some((View(ViewCommand::Camera), "Through the camera, or not", &[plain(Key::Num0)])),
    Some((View(ViewCommand::SetCamera), "Camera from the view", &[ctrl_alt(Key::Num0)])),
    None,
    Some((View(ViewCommand::Face(Side::Front)), "Front", &[plain(Key::Num1)])),
    Some((View(ViewCommand::Face(Side::Right)), "Right", &[plain(Key::Num3)])),
    Some((View(ViewCommand::Face(Side::Top)), "Top", &[plain(Key::Num7)])),
    Some((View(ViewCommand::Face(Side::Back)), "Back", &[ctrl(Key::Num1)])),
    Some((View(ViewCommand::Face(Side::Left)), "Left", &[ctrl(Key::Num3)])),
    Some((View(ViewCommand::Face(Side::Bottom)), "Bottom", &[ctrl(Key::Num7)])),
    Some((View(ViewCommand::Opposite), "The opposite side", &[plain(Key::Num9)])),
    Some((View(ViewCommand::Projection), "Perspective or orthographic", &[plain(Key::Num5)])),
    None,
    Some((View(ViewCommand::Frame), "Frame the selection", &[plain(Key::F), plain(Key::Period)])),
    Some((View(ViewCommand::Fly), "Fly", &[shift(Key::F)])),
    Some((View(ViewCommand::Lines), "Grid and outlines", &[shift(Key::Z)])),
];

pub const NODE_MENU: &[Option<Entry>] = &[
    Some((Graph(GraphCommand::View), "View", &[plain(Key::V)])),
    Some((Graph(GraphCommand::Plot), "Plot", &[plain(Key::P)])),
    Some((Graph(GraphCommand::Bypass), "Bypass", &[plain(Key::B), plain(Key::M)])),
    Some((Graph(GraphCommand::Unfold), "Show or hide all pins", &[plain(Key::H)])),
    None,
    Some((Graph(GraphCommand::Group), "Group", &[ctrl(Key::G)])),
    Some((Graph(GraphCommand::Ungroup), "Ungroup", &[ctrl_shift(Key::G)])),
    Some((Graph(GraphCommand::Enter), "Enter group", &[plain(Key::I)])),
    Some((Graph(GraphCommand::Annotate), "Frame with a note", &[ctrl(Key::J)])),
    None,
    Some((Graph(GraphCommand::Duplicate), "Duplicate", &[ctrl(Key::D), shift(Key::D)])),
    Some((Graph(GraphCommand::Delete), "Delete", &[plain(Key::Delete), plain(Key::Backspace), plain(Key::X)])),
];

pub const MENUS: &[(&str, &[Option<Entry>])] = &[
    (
        "File",
        &[
            Some((File(FileCommand::New), "New", &[ctrl(Key::N)])),
            Some((File(FileCommand::Gallery), "Gallery", &[ctrl(Key::W)])),
            Some((File(FileCommand::Open), "Open…", &[ctrl(Key::O)])),
            None,
            Some((File(FileCommand::Save), "Save", &[ctrl(Key::S)])),
            Some((File(FileCommand::SaveAs), "Save as…", &[ctrl_shift(Key::S)])),
            Some((File(FileCommand::Export), "Export…", &[ctrl(Key::E)])),
            None,
            Some((File(FileCommand::Quit), "Quit", &[ctrl(Key::Q)])),
        ],
    ),
    (
        "Edit",
        &[
            Some((Command::Undo, "Undo", &[ctrl(Key::Z)])),
            Some((Command::Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)])),
            None,
            Some((Graph(GraphCommand::Cut), "Cut", &[ctrl(Key::X)])),
            Some((Graph(GraphCommand::Copy), "Copy", &[ctrl(Key::C)])),
            Some((Graph(GraphCommand::Paste), "Paste", &[ctrl(Key::V)])),
            Some((Graph(GraphCommand::SelectAll), "Select all", &[ctrl(Key::A)])),
        ],
    ),
    (
        "Graph",
        &[
            Some((Graph(GraphCommand::Add), "Add a node…", &[plain(Key::Tab), shift(Key::A)])),
            Some((Graph(GraphCommand::Fit), "Fit", &[plain(Key::F)])),
            Some((Graph(GraphCommand::Arrange), "Arrange", &[plain(Key::L)])),
            Some((Graph(GraphCommand::Leave), "Leave group", &[plain(Key::U)])),
        ],
    ),
    ("Node", NODE_MENU),
    ("View", VIEW_MENU),
    (
        "Paint",
        &[
            Some((Paint(PaintCommand::Take(Some(Brush::Comb))), "Comb", &[plain(Key::Num1)])),
            Some((Paint(PaintCommand::Take(Some(Brush::Swirl))), "Swirl", &[plain(Key::Num2)])),
            Some((Paint(PaintCommand::Take(Some(Brush::Attract))), "Attract", &[plain(Key::Num3)])),
            Some((Paint(PaintCommand::Take(Some(Brush::Smooth))), "Smooth", &[plain(Key::Num4)])),
            Some((Paint(PaintCommand::Take(Some(Brush::Erase))), "Erase", &[plain(Key::Num5)])),
            Some((Paint(PaintCommand::Take(None)), "No brush", &[plain(Key::Num0)])),
            None,
            Some((Paint(PaintCommand::Larger), "Larger brush", &[plain(Key::CloseBracket)])),
            Some((Paint(PaintCommand::Smaller), "Smaller brush", &[plain(Key::OpenBracket)])),
            Some((Paint(PaintCommand::Stronger), "Stronger brush", &[plain(Key::Equals), plain(Key::Plus)])),
            Some((Paint(PaintCommand::Weaker), "Weaker brush", &[plain(Key::Minus)])),
            None,
            Some((Paint(PaintCommand::Clear), "Clear the strokes", &[])),
        ],
    ),
    (
        "Time",
        &[
            Some((Time(TimeCommand::Play), "Play or pause", &[plain(Key::Space)])),
            Some((Time(TimeCommand::Back), "Previous frame", &[plain(Key::ArrowLeft)])),
            Some((Time(TimeCommand::Forward), "Next frame", &[plain(Key::ArrowRight)])),
            Some((Time(TimeCommand::PreviousKey), "Previous key", &[plain(Key::ArrowDown)])),
            Some((Time(TimeCommand::NextKey), "Next key", &[plain(Key::ArrowUp)])),
            Some((Time(TimeCommand::First), "First frame", &[plain(Key::Home)])),
            Some((Time(TimeCommand::Last), "Last frame", &[plain(Key::End)])),
        ],
    ),
    (
        "Window",
        &[
            Some((Command::Enlarge, "One panel, or all", &[shift(Key::Space)])),
            Some((Command::ResetPanels, "Reset the panels", &[])),
        ],
    ),
    ("Help", &[Some((Command::ShowKeys, "Keys", &[plain(Key::F1)]))]),
];

/// What the pointer does, for the table of keys.
pub const GESTURES: &[(&str, &str)] = &[
    ("Pan", "Middle or right drag"),
    ("Zoom", "Wheel"),
    ("Select several", "Drag, or Shift+click"),
    ("Enter a group, or view a node", "Double click"),
    ("Add a node", "Right click, or drop a wire"),
    ("Choose any input", "Drop a wire on a node"),
    ("Insert a node", "Drop it on a wire"),
    ("Move, turn or scale an object", "G, R or S in the viewer"),
    ("Cut wires", "Ctrl+right drag"),
    ("Reroute", "Double click a wire"),
    ("Orbit in 3D", "Left or middle drag, or two fingers"),
    ("Pan or zoom in 3D", "The same, with Shift or Ctrl"),
    ("Look round, and fly", "Right drag, with WASD, Q and E"),
    ("Stir a fluid, or paint", "Drag in the viewer"),
    ("Turn the selected camera", "Drag in the viewer"),
    ("Swirl back, or repel", "Ctrl+drag"),
    ("Add a point to a curve", "Click it, or Ctrl+click"),
    ("Remove a point", "Right click"),
    ("Move or scale keys", "Drag, G or S"),
    ("Add a key", "Double click its row or curve"),
    ("Tangents and ends", "Right click a key"),
    ("Break a tangent", "Alt+drag its handle"),
];

/// The commands whose keys were pressed. While text is being typed, only those of files count.
pub fn pressed(context: &egui::Context, is_in_viewport: bool) -> Vec<Command> {
    let is_typing = context.text_edit_focused();
    let entries = MENUS.iter().flat_map(|(_, entries)| entries.iter().flatten());
    let entries = entries.filter(|(command, ..)| !is_typing || matches!(command, File(_)));
    let mut keys: Vec<_> = entries.flat_map(|(command, _, keys)| keys.iter().map(move |key| (*command, key))).collect();
    keys.retain(|(command, key)| match is_in_viewport {
        true => key.modifiers.any() || !crate::viewport::KEYS.contains(&key.logical_key),
        false => !matches!(command, View(_)),
    });
    // egui lets Shift go unnoticed, so the keys that need it are tried first.
    keys.sort_by_key(|(command, key)| (!key.modifiers.shift, !matches!(command, View(_))));
    context.input_mut(|input| {
        let commands: Vec<_> =
            keys.into_iter().filter(|(_, key)| input.consume_shortcut(key)).map(|(command, _)| command).collect();
        // A key that was a command is not also a letter for whatever it opens.
        if !commands.is_empty() && !is_typing {
            input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
        }
        commands
    })
}

/// Shows a menu's entries, and gives the one that was chosen.
pub fn menu(ui: &mut egui::Ui, entries: &[Option<Entry>], is_enabled: impl Fn(Command) -> bool) -> Option<Command> {
    ui.set_min_width(210.0);
    let mut chosen = None;
    for entry in entries {
        let Some((command, label, keys)) = entry else {
            ui.separator();
            continue;
        };
        let keys = keys.first().map(|key| ui.ctx().format_shortcut(key)).unwrap_or_default();
        if ui.add_enabled(is_enabled(*command), egui::Button::new(*label).shortcut_text(keys)).clicked() {
            chosen = Some(*command);
        }
    }
    chosen
}
