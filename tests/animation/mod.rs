//! Keys and modulators, against mathematics and against Blender.

mod files;
mod keys;
mod steps;

use eddyline_graph::{
    Animation, Channel, Document, Ease, End, Input, Key, Keyframes, Modulator, Numbers, Signal, Source, Tangent,
    Tangents, Waveform,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{OrShow, graph_of};

fn input(text: &str) -> Input {
    let document = Document::parse(&Source::embedded("test.ron", &graph_of(text))).or_show();
    document.graph.outputs["out"].value.item.clone()
}

#[track_caller]
fn animation(text: &str) -> Animation {
    match input(text) {
        Input::Keys(animation) => animation,
        other => panic!("{other:?}"),
    }
}

const ENDS: [End; 5] = [End::Hold, End::Continue, End::Cycle, End::Offset, End::PingPong];

fn automatic_keys() -> impl Strategy<Value = Vec<Key>> {
    vec((0.01..2.0, prop_oneof![-9.0..9.0, Just(1.0)]), 1..7).prop_map(|steps| {
        let key = |time: &mut f64, (gap, value): (f64, f64)| {
            *time += gap;
            Some(Key::new(*time, value))
        };
        steps.into_iter().scan(-1.0, key).collect()
    })
}

fn any_keyframes() -> impl Strategy<Value = Keyframes> {
    let weight = || prop_oneof![Just(Tangent::EVEN), 0.0..=1.0];
    let tangent = || (-9.0..9.0, weight()).prop_map(|(slope, weight)| Tangent { slope, weight });
    let tangents = prop_oneof![
        Just(Tangents::Auto),
        Just(Tangents::Flat),
        (-9.0..9.0, [weight(), weight()]).prop_map(|(slope, weights)| Tangents::Aligned(slope, weights)),
        [tangent(), tangent()].prop_map(Tangents::Broken),
    ];
    let manners = vec((select(&[Ease::Linear, Ease::Smooth, Ease::Hold, Ease::Bezier, Ease::Bezier][..]), tangents), 6);
    (automatic_keys(), manners, [select(&ENDS[..]), select(&ENDS[..])]).prop_map(|(keys, manners, ends)| {
        let keys = keys.into_iter().zip(manners).map(|(key, (ease, tangents))| Key { ease, tangents, ..key });
        Keyframes::new(keys.collect(), ends).unwrap()
    })
}

fn any_modulator() -> impl Strategy<Value = Modulator> {
    let length = || prop_oneof![Just(0.0), 0.0..3.0];
    let signal = prop_oneof![
        (length(), 1..4_u32, 0..3_u32).prop_map(|(frequency, octaves, seed)| Signal::Noise {
            frequency,
            octaves,
            seed
        }),
        (0..4_usize, length(), length()).prop_map(|(shape, frequency, phase)| Signal::Wave {
            shape: Waveform::NAMES[shape].1,
            frequency,
            phase
        }),
        [length(), length(), length(), length()].prop_map(|[start, attack, hold, decay]| Signal::Burst {
            start,
            attack,
            hold,
            decay
        }),
    ];
    (signal, -2.0..2.0, any::<bool>()).prop_map(|(signal, amount, scales): (_, f64, _)| Modulator {
        signal,
        amount: Numbers::from(amount),
        scales,
    })
}

pub fn any_animation() -> impl Strategy<Value = Animation> {
    let channel =
        prop_oneof![1 => (-9.0..9.0).prop_map(Channel::Constant), 3 => any_keyframes().prop_map(Channel::Keyed)];
    let runs = vec((channel, 1..=2_usize), 1..=2);
    (runs, vec(any_modulator(), 0..3)).prop_map(|(runs, modulators)| {
        let channels = runs.into_iter().flat_map(|(channel, count)| vec![channel; count]);
        Animation::new(channels.collect(), modulators).unwrap()
    })
}
