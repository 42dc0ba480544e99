//! Reads and writes `Keys(…)` and `Modulated(…)`.
//!
//! Each holds the value's components in order, as constants or as lists of keys with their ends, and then its
//! modulators. Neighbouring components that are in step share one list.

use serde::Deserialize;

use super::input::{Literal, numbers};
use super::write::{Tree, number, quoted};
use crate::{Animation, Channel, Ease, End, Key, Keyframes, Modulator, Numbers, Signal, Tangent, Tangents, Waveform};

pub(super) const TAGS: [&str; 2] = ["Keys", "Modulated"];

const EASES: [(&str, Ease); 3] = [("linear", Ease::Linear), ("smooth", Ease::Smooth), ("hold", Ease::Hold)];
const TANGENTS: [(&str, Tangents); 2] = [("auto", Tangents::Auto), ("flat", Tangents::Flat)];
const ENDS: [(&str, End); 5] = [
    ("hold", End::Hold),
    ("continue", End::Continue),
    ("cycle", End::Cycle),
    ("offset", End::Offset),
    ("ping_pong", End::PingPong),
];

const KEY_FORM: &str =
    r#"a key is (time, value), then "linear", "smooth", "hold", "auto", "flat" or (slope: …) if wanted"#;
const SLOPE_FORM: &str = "a key's tangents are (slope: …, weight: …), each with one number or two";

#[derive(Deserialize)]
#[serde(rename = "Modulator", deny_unknown_fields)]
enum ModulatorEntry {
    Noise {
        amount: Literal,
        frequency: f64,
        #[serde(default = "one")]
        octaves: u32,
        #[serde(default)]
        seed: u32,
        #[serde(default)]
        scales: bool,
    },
    Wave {
        amount: Literal,
        frequency: f64,
        #[serde(default = "sine")]
        shape: String,
        #[serde(default)]
        phase: f64,
        #[serde(default)]
        scales: bool,
    },
    Burst {
        amount: Literal,
        #[serde(default)]
        start: f64,
        #[serde(default)]
        attack: f64,
        #[serde(default)]
        hold: f64,
        #[serde(default)]
        decay: f64,
        #[serde(default)]
        scales: bool,
    },
}

fn one() -> u32 {
    1
}

fn sine() -> String {
    Waveform::NAMES[0].0.into()
}

/// `parts` are the texts between the commas.
pub(super) fn read(parts: &[&str]) -> Result<Animation, String> {
    let is_modulator = |part: &&&str| part.starts_with(char::is_uppercase) && part.ends_with(')');
    let (base, modulators) = parts.split_at(parts.iter().take_while(|part| !is_modulator(part)).count());
    let literals = base.iter().map(|part| parse::<Literal>(part)).collect::<Result<Vec<_>, _>>()?;
    let groups =
        literals.chunk_by(|_, next| matches!(next, Literal::Text(_))).map(|group| channels(&group[0], &group[1..]));
    let channels = groups.collect::<Result<Vec<_>, _>>()?.concat();
    if modulators.is_empty() && channels.iter().all(|channel| channel.keys().is_empty()) {
        return Err("there must be at least one key or one modulator".into());
    }
    let modulators = modulators.iter().map(|part| modulator(parse(part)?)).collect::<Result<_, _>>()?;
    Ok(Animation::new(channels, modulators)?)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    ron::from_str(text).map_err(|error| error.code.to_string())
}

fn named<T: Copy>(names: &[(&str, T)], literal: &Literal) -> Option<T> {
    let Literal::Text(text) = literal else { return None };
    names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, item)| *item)
}

fn chosen<T: Copy>(what: &str, names: &[(&str, T)], literal: &Literal) -> Result<T, String> {
    let all = || Vec::from_iter(names.iter().map(|(name, _)| *name)).join("`, `");
    named(names, literal).ok_or_else(|| format!("{what} is one of `{}`", all()))
}

fn channels(values: &Literal, ends: &[Literal]) -> Result<Vec<Channel>, String> {
    if let (Ok(constants), []) = (numbers(values), ends) {
        return Ok(constants.iter().copied().map(Channel::Constant).collect());
    }
    let Literal::List(keys) = values else { return Err("expected a list of keys, or numbers".into()) };
    let keys = keys.iter().map(key).collect::<Result<Vec<_>, _>>()?;
    let width = keys.first().map_or(1, |(_, value)| value.len());
    if keys.iter().any(|(_, value)| value.len() != width) {
        return Err("all keys must have the same number of components".into());
    }
    let ends = match ends.iter().map(|end| chosen("an end of the keys", &ENDS, end)).collect::<Result<Vec<_>, _>>()?[..]
    {
        [] => [End::Hold; 2],
        [both] => [both; 2],
        [before, after] => [before, after],
        _ => return Err("keys have two ends".into()),
    };
    let of_component =
        |component| keys.iter().map(|(key, value)| Key { value: value.component(component), ..*key }).collect();
    (0..width).map(|component| Ok(Channel::Keyed(Keyframes::new(of_component(component), ends)?))).collect()
}

/// A key, and its value in each component.
fn key(literal: &Literal) -> Result<(Key, Numbers), &'static str> {
    let Literal::List(parts) = literal else { return Err(KEY_FORM) };
    let [Literal::Number(time), value, manner @ ..] = parts.as_slice() else { return Err(KEY_FORM) };
    let (ease, tangents) = match manner {
        [] => (Ease::Linear, Tangents::Auto),
        [word] if let Some(ease) = named(&EASES, word) => (ease, Tangents::Auto),
        [through] => (Ease::Bezier, tangents(through)?),
        [arriving, ease] => {
            let arriving = Some(tangents(arriving)?).filter(|arriving| *arriving != Tangents::Auto);
            named(&EASES, ease).zip(arriving).ok_or(KEY_FORM)?
        }
        _ => return Err(KEY_FORM),
    };
    Ok((Key { time: *time, value: 0.0, ease, tangents }, numbers(value)?))
}

fn tangents(literal: &Literal) -> Result<Tangents, &'static str> {
    let Literal::Fields(fields) = literal else { return named(&TANGENTS, literal).ok_or(KEY_FORM) };
    let field = |name| fields.get(name).and_then(|field| numbers(field).ok()).filter(|pair| pair.len() <= 2);
    let (slope, weight) = (field("slope").ok_or(SLOPE_FORM)?, field("weight"));
    if fields.len() != 1 + usize::from(weight.is_some()) {
        return Err(SLOPE_FORM);
    }
    let weights = [0, 1].map(|side| weight.map_or(Tangent::EVEN, |weight| weight.component(side)));
    Ok(match *slope {
        [both] => Tangents::Aligned(both, weights),
        _ => Tangents::Broken([0, 1].map(|side| Tangent { slope: slope[side], weight: weights[side] })),
    })
}

fn modulator(entry: ModulatorEntry) -> Result<Modulator, String> {
    let (signal, amount, scales) = match entry {
        ModulatorEntry::Noise { amount, frequency, octaves, seed, scales } => {
            (Signal::Noise { frequency, octaves, seed }, amount, scales)
        }
        ModulatorEntry::Wave { amount, frequency, shape, phase, scales } => {
            let shape = chosen("a wave's `shape`", &Waveform::NAMES, &Literal::Text(shape))?;
            (Signal::Wave { shape, frequency, phase }, amount, scales)
        }
        ModulatorEntry::Burst { amount, start, attack, hold, decay, scales } => {
            (Signal::Burst { start, attack, hold, decay }, amount, scales)
        }
    };
    Ok(Modulator { signal, amount: numbers(&amount)?, scales })
}

pub(super) fn write(animation: &Animation) -> Tree {
    let mut parts = Vec::new();
    for group in animation.channels().chunk_by(Channel::is_in_step_with) {
        let Some(keyframes) = group[0].keyframes() else {
            parts.push(Numbers::from_fn(group.len(), |component| group[component].at(0.0)).to_string().into());
            continue;
        };
        let keys = keyframes.keys().iter().enumerate().map(|(index, key)| {
            write_key(key, Numbers::from_fn(group.len(), |component| group[component].keys()[index].value))
        });
        let ends = match keyframes.ends {
            [End::Hold, End::Hold] => &[][..],
            [before, after] if before == after => &keyframes.ends[..1],
            _ => &keyframes.ends,
        };
        if group.len() == animation.channels().len() && ends.is_empty() && animation.modulators().is_empty() {
            return Tree::list("Keys([", "])").of(keys);
        }
        parts.push(Tree::list("[", "]").of(keys));
        parts.extend(ends.iter().filter_map(|end| name_of(&ENDS, end)));
    }
    let tag = TAGS[usize::from(!animation.has_keys())];
    Tree::list(format!("{tag}("), ")").of(parts).of(animation.modulators().iter().map(write_modulator))
}

fn name_of<T: PartialEq>(names: &[(&str, T)], wanted: &T) -> Option<Tree> {
    names.iter().find(|(_, item)| item == wanted).map(|(name, _)| quoted(name))
}

fn write_key(key: &Key, value: Numbers) -> Tree {
    let handles = |slopes: &[f64], weights: [f64; 2]| {
        let text = |numbers: &[f64]| Tree::from(Numbers::from_fn(numbers.len(), |side| numbers[side]).to_string());
        let weights = (weights != [Tangent::EVEN; 2]).then(|| text(&weights));
        Tree::list("(", ")").with("slope", text(slopes)).with_any("weight", weights)
    };
    let tangents = match key.tangents {
        Tangents::Auto if key.ease != Ease::Bezier => None,
        Tangents::Auto | Tangents::Flat => name_of(&TANGENTS, &key.tangents),
        Tangents::Aligned(slope, weights) => Some(handles(&[slope], weights)),
        Tangents::Broken(both) => Some(handles(&both.map(|handle| handle.slope), both.map(|handle| handle.weight))),
    };
    let ease = name_of(&EASES, &key.ease).filter(|_| key.ease != Ease::Linear || tangents.is_some());
    Tree::list("(", ")").of([number(key.time), value.to_string().into()]).of(tangents).of(ease)
}

fn write_modulator(Modulator { signal, amount, scales }: &Modulator) -> Tree {
    let named = |tag: &str| Tree::list(format!("{tag}("), ")").with("amount", amount.to_string().into());
    let unless = |usual: f64, value: f64| (value != usual).then(|| number(value));
    let tree = match *signal {
        Signal::Noise { frequency, octaves, seed } => named("Noise")
            .with("frequency", number(frequency))
            .with_any("octaves", unless(1.0, octaves.into()))
            .with_any("seed", unless(0.0, seed.into())),
        Signal::Wave { shape, frequency, phase } => named("Wave")
            .with("frequency", number(frequency))
            .with_any("shape", name_of(&Waveform::NAMES[1..], &shape))
            .with_any("phase", unless(0.0, phase)),
        Signal::Burst { start, attack, hold, decay } => named("Burst")
            .with_any("start", unless(0.0, start))
            .with_any("attack", unless(0.0, attack))
            .with_any("hold", unless(0.0, hold))
            .with_any("decay", unless(0.0, decay)),
    };
    tree.with_any("scales", scales.then(|| true.to_string().into()))
}
