//! The animated inputs of the graph on the canvas, and the rows that list them.

use std::collections::BTreeSet;

use eddyline_graph::edit::{Part, Socket, is_unnamed};
use eddyline_graph::{Animation, Input, Key, Port, PortType, Signal};
use egui::Color32;

use crate::session::{Keeper, Session};
use crate::theme;

const SCALARS: [Color32; 5] = [
    Color32::from_rgb(90, 205, 210),
    Color32::from_rgb(235, 205, 100),
    Color32::from_rgb(240, 135, 190),
    Color32::from_rgb(175, 145, 245),
    Color32::from_rgb(190, 220, 130),
];

/// One animated input.
#[derive(Clone)]
pub struct Track {
    pub keeper: Keeper,
    pub owner: Part,
    /// What its owner is listed as.
    heading: String,
    name: String,
    is_colour: bool,
    /// Its place among the tracks of one number, which tells their curves apart.
    hue: usize,
    pub limit: Option<(f64, f64)>,
    pub animation: Animation,
}

/// Something in a track that has moments to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lane {
    Component(usize),
    /// The modulator at this index. Its keys are its start and the ends of its three stages.
    Burst(usize),
}

/// One key, by its place in the list of tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick {
    pub track: usize,
    pub lane: Lane,
    pub index: usize,
}

pub type Picks = BTreeSet<Pick>;

impl Track {
    pub fn all(session: &Session) -> Vec<Self> {
        let level = session.level();
        let track = |keeper, owner, heading, name: &str, port: &Port, animation: &Animation| Self {
            keeper,
            owner,
            heading,
            name: theme::title(name),
            is_colour: port.ty == PortType::Colour,
            hue: 0,
            limit: port.limit,
            animation: animation.clone(),
        };
        let parameters = level.graph.parameters.iter().filter_map(|(name, port)| {
            let Input::Keys(animation) = port.default.as_deref()? else { return None };
            let (keeper, owner) = (Keeper::Default(name.clone()), Part::Parameter(name.clone()));
            Some(track(keeper, owner, "Parameters".into(), name, port, animation))
        });
        let inputs = level.graph.sockets().into_iter().filter_map(|(socket, input)| {
            let Input::Keys(animation) = input else { return None };
            let (owner, heading) = match (&socket, socket.node()) {
                (Socket::Output(name), _) => (Part::Output(name.clone()), "Outputs".into()),
                (_, name) => {
                    let (name, node) = (name?, level.graph.node(name?)?);
                    let heading = if is_unnamed(name) {
                        format!("{} in {}", node.kind, name.split("__").next()?)
                    } else {
                        name.into()
                    };
                    (Part::all_of(name, node).swap_remove(0), theme::title(&heading))
                }
            };
            Some(track(Keeper::Input(socket.clone()), owner, heading, socket.name(), &level.port(&socket), animation))
        });
        let mut tracks = Vec::from_iter(parameters.chain(inputs));
        let scalars = tracks.iter_mut().filter(|track| track.animation.channels().len() == 1);
        scalars.enumerate().for_each(|(hue, track)| track.hue = hue);
        tracks
    }

    pub fn is_selected(&self, session: &Session) -> bool {
        let is_owner = |part: &Part| *part == self.owner || part.node().is_some() && part.node() == self.owner.node();
        session.selection.iter().any(is_owner)
    }

    pub fn lanes(&self) -> impl Iterator<Item = Lane> + '_ {
        let modulators = self.animation.modulators().iter().enumerate();
        let bursts =
            modulators.filter(|(_, it)| matches!(it.signal, Signal::Burst { .. })).map(|(index, _)| Lane::Burst(index));
        (0..self.animation.channels().len()).map(Lane::Component).chain(bursts)
    }

    /// Those of all its lanes.
    pub fn all_keys(&self) -> impl Iterator<Item = Key> + '_ {
        self.lanes().flat_map(|lane| self.keys(lane))
    }

    pub fn keys(&self, lane: Lane) -> Vec<Key> {
        match lane {
            Lane::Component(part) => self.animation.channels().get(part).map(|channel| channel.keys().into()),
            Lane::Burst(index) => match self.animation.modulators().get(index).map(|modulator| modulator.signal) {
                Some(Signal::Burst { start, attack, hold, decay }) => {
                    let stages = [(0.0, 0.0), (attack, 1.0), (attack + hold, 1.0), (attack + hold + decay, 0.0)];
                    Some(stages.map(|(since, level)| Key::new(start + since, level)).into())
                }
                _ => None,
            },
        }
        .unwrap_or_default()
    }

    pub fn colour(&self, lane: Lane) -> Color32 {
        match lane {
            _ if self.animation.channels().len() == 1 => SCALARS[self.hue % SCALARS.len()],
            Lane::Component(part) => component_colour(part, self.animation.channels().len()),
            Lane::Burst(_) => theme::ZONE,
        }
    }

    fn name_of(&self, lane: Lane) -> &'static str {
        match lane {
            Lane::Component(_) if self.animation.channels().len() == 1 => "Value",
            Lane::Component(part) if self.is_colour => ["Red", "Green", "Blue", "Alpha"][part],
            Lane::Component(part) => ["X", "Y", "Z", "W"][part],
            Lane::Burst(_) => "Burst",
        }
    }
}

pub fn component_colour(component: usize, width: usize) -> Color32 {
    let [red, green, blue] =
        [[240, 120, 110], [126, 200, 130], [110, 160, 255]].map(|[r, g, b]| Color32::from_rgb(r, g, b));
    if width == 1 { SCALARS[0] } else { [red, green, blue, theme::TEXT][component] }
}

/// One line of the list: all the tracks, a node's, one of them, or one of its lanes.
pub struct Row {
    pub title: String,
    /// Its title after those of the rows that it is under.
    pub path: String,
    pub depth: u8,
    pub lanes: Vec<(usize, Lane)>,
    pub has_children: bool,
}

impl Row {
    /// Those under a row whose path is `folded` are left out.
    pub fn all(tracks: &[Track], folded: &BTreeSet<String>) -> Vec<Self> {
        let lanes_of = |indices: &[usize]| {
            Vec::from_iter(indices.iter().flat_map(|&index| tracks[index].lanes().map(move |lane| (index, lane))))
        };
        let row = |depth, under: &str, title: &str, lanes, has_children| Self {
            title: title.into(),
            path: format!("{under} {title}").trim().into(),
            depth,
            lanes,
            has_children,
        };
        let indices = Vec::from_iter(0..tracks.len());
        let mut rows = vec![row(0, "", "All keys", lanes_of(&indices), false)];
        let are_together = |a: &Track, b: &Track| a.heading == b.heading && a.owner.node() == b.owner.node();
        for group in indices.chunk_by(|&a, &b| are_together(&tracks[a], &tracks[b])) {
            let heading = &tracks[group[0]].heading;
            rows.push(row(0, "", heading, lanes_of(group), true));
            for (index, track) in
                group.iter().map(|&index| (index, &tracks[index])).filter(|_| !folded.contains(heading))
            {
                let is_listed = |lane: &Lane| track.animation.has_keys() || matches!(lane, Lane::Burst(_));
                let listed = Vec::from_iter(track.lanes().filter(is_listed));
                let input = row(1, heading, &track.name, lanes_of(&[index]), listed.len() > 1);
                let inner = listed.iter().filter(|_| input.has_children && !folded.contains(&input.path));
                let inner = Vec::from_iter(
                    inner.map(|&lane| row(2, &input.path, track.name_of(lane), vec![(index, lane)], false)),
                );
                rows.extend([input].into_iter().chain(inner));
            }
        }
        rows
    }

    pub fn keys<'a>(&'a self, tracks: &'a [Track]) -> impl Iterator<Item = (Pick, Key)> + 'a {
        self.lanes.iter().flat_map(|&(track, lane)| keys_of(tracks, track, lane))
    }
}

pub fn keys_of(tracks: &[Track], track: usize, lane: Lane) -> impl Iterator<Item = (Pick, Key)> + use<> {
    let keys = tracks[track].keys(lane).into_iter().enumerate();
    keys.map(move |(index, key)| (Pick { track, lane, index }, key))
}

pub fn all_keys(tracks: &[Track]) -> impl Iterator<Item = (Pick, Key)> + '_ {
    tracks
        .iter()
        .enumerate()
        .flat_map(move |(index, track)| track.lanes().flat_map(move |lane| keys_of(tracks, index, lane)))
}
