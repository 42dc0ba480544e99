//! Expressions: values that are worked out on the CPU, in f64, from the clock alone.
//!
//! Names are replaced as an expression is parsed, and whatever is constant is folded at once. So an
//! [`Expr`] is always well formed, and evaluating it can't fail.

mod animated;
mod breaks;
mod clock;
mod functions;
mod parse;
mod track;

use std::fmt;
use std::sync::Arc;

use crate::{Diagnostic, Numbers};
use animated::Animated;
use clock::Moment;
pub use clock::{Clock, Live, Pointer, Stride};
use functions::Function;
pub use track::Track;

/// Which parts of the clock something depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ClockUse {
    /// The time, the step, the frame, the pointer or a live value.
    pub time: bool,
    /// A bit for the depth of each repeat whose iteration it uses.
    pub iterations: u8,
    /// A bit for each live slot that it reads.
    pub live: u32,
}

/// Checkpoints hold a digest of this for every number, so it must not change. The terms name their own live slots.
impl fmt::Debug for ClockUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClockUse").field("time", &self.time).field("iterations", &self.iterations).finish()
    }
}

impl std::ops::BitOr for ClockUse {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            time: self.time || other.time,
            iterations: self.iterations | other.iterations,
            live: self.live | other.live,
        }
    }
}

/// One to four numbers as a function of the clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    term: Arc<Term>,
    width: usize,
    size: usize,
    uses: ClockUse,
}

#[derive(Debug, PartialEq)]
enum Term {
    Constant(Numbers),
    Time,
    Dt,
    Frame,
    Pointer,
    Pressed,
    /// The live value in this slot.
    Live(usize),
    Iteration(usize),
    Keys(Animated),
    /// As it was one step before.
    Earlier(Expr),
    /// The same, but for any jump since.
    Previous(Expr),
    /// The largest that it has been in the last step.
    Peak(Expr),
    /// As it will be once the step that is being taken ends.
    Ahead(Expr),
    /// Its mean over the step that is being taken.
    Mean(Expr),
    Call(Function, Vec<Expr>),
    Track(Track, Vec<Expr>),
}

impl Expr {
    /// The most terms that an expression may have, once its names are replaced.
    pub const MOST_TERMS: usize = 1000;

    /// The iteration of the repeat that has `depth` simulations and repeats around it.
    pub fn iteration(depth: usize) -> Self {
        Self::leaf(Term::Iteration(depth), 1, ClockUse { iterations: 1 << depth, ..ClockUse::default() })
    }

    /// The value in one of the clock's [`Live`] slots.
    pub fn live(slot: usize, width: usize) -> Self {
        Self::leaf(Term::Live(slot), width, ClockUse { time: true, iterations: 0, live: 1 << slot })
    }

    /// Its components, side by side.
    pub fn join(parts: Vec<Self>) -> Result<Self, Diagnostic> {
        Self::call(Function::Join, parts)
    }

    /// What a simulation should meet in a step, so as to be in time with it once the step has ended.
    pub fn ahead(self) -> Self {
        if self.is_ahead() { self } else { self.across_time(Term::Ahead) }
    }

    /// The largest that it has been in the last step.
    pub fn peak(self) -> Self {
        self.across_time(Term::Peak)
    }

    /// Its mean over the step that is being taken, so that a rate gives the same total however time is cut.
    pub fn mean(self) -> Self {
        self.across_time(Term::Mean)
    }

    /// As `previous` gives it: one step before the moment that it stands for, but for any jump since.
    pub fn rewound(&self) -> Result<Self, Diagnostic> {
        match &*self.term {
            Term::Ahead(inner) => Ok(inner.rewound()?.ahead()),
            _ if self.size >= Self::MOST_TERMS => Err(Self::too_long()),
            _ => Ok(self.clone().across_time(Term::Previous)),
        }
    }

    /// Whether it comes from [`Expr::ahead`], and changes with time.
    pub fn is_ahead(&self) -> bool {
        matches!(*self.term, Term::Ahead(_))
    }

    fn across_time(self, term: fn(Self) -> Term) -> Self {
        let Self { width, size, uses, .. } = self;
        if uses.time { Self { term: Arc::new(term(self)), width, size: size + 1, uses } } else { self }
    }

    /// Whether it would be constant but for its live values.
    pub fn is_live(&self) -> bool {
        match &*self.term {
            Term::Live(_) => true,
            Term::Call(_, arguments) | Term::Track(_, arguments) => {
                self.uses.time && arguments.iter().all(|part| part.uses == ClockUse::default() || part.is_live())
            }
            _ => false,
        }
    }

    /// Whether it calls `previous`.
    pub fn has_previous(&self) -> bool {
        self.has(&|term| matches!(term, Term::Previous(_)))
    }

    /// Whether it reads what a live value was a step before, as a velocity does.
    pub fn recalls(&self, slot: usize) -> bool {
        self.has(&|term| match term {
            Term::Earlier(inner) | Term::Previous(inner) => inner.has(&|term| *term == Term::Live(slot)),
            _ => false,
        })
    }

    fn has(&self, is_wanted: &dyn Fn(&Term) -> bool) -> bool {
        is_wanted(&self.term)
            || match &*self.term {
                Term::Earlier(inner)
                | Term::Previous(inner)
                | Term::Peak(inner)
                | Term::Ahead(inner)
                | Term::Mean(inner) => inner.has(is_wanted),
                Term::Call(_, arguments) | Term::Track(_, arguments) => {
                    arguments.iter().any(|argument| argument.has(is_wanted))
                }
                _ => false,
            }
    }

    /// 0 if it is zero for all time, and otherwise 1. A live value counts as the constant that it is set to.
    fn ever(&self) -> Result<Self, Diagnostic> {
        if self.is_live() {
            let differs = Function::named("!=").expect("it is an operator");
            return Self::call(differs, vec![Self::call(Function::Length, vec![self.clone()])?, 0.0.into()]);
        }
        Ok(f64::from(self.constant().is_none_or(|numbers| numbers.iter().any(|&number| number != 0.0))).into())
    }

    fn too_long() -> Diagnostic {
        Diagnostic::new(format!("the expression is over the limit of {} terms", Self::MOST_TERMS))
    }

    fn leaf(term: Term, width: usize, uses: ClockUse) -> Self {
        Self { term: Arc::new(term), width, size: 1, uses }
    }

    fn call(function: Function, arguments: Vec<Self>) -> Result<Self, Diagnostic> {
        let widths: Vec<_> = arguments.iter().map(Self::width).collect();
        let width = function.width(&widths).map_err(Diagnostic::new)?;
        Self::of_arguments(arguments, width, |arguments| Term::Call(function, arguments))
    }

    /// What a track gives for some arguments.
    pub fn track(track: Track, arguments: Vec<Self>) -> Result<Self, Diagnostic> {
        Self::of_arguments(arguments, track.width, |arguments| Term::Track(track, arguments))
    }

    fn of_arguments(
        arguments: Vec<Self>,
        width: usize,
        term: impl FnOnce(Vec<Self>) -> Term,
    ) -> Result<Self, Diagnostic> {
        let size = 1 + arguments.iter().map(|argument| argument.size).sum::<usize>();
        if size > Self::MOST_TERMS {
            return Err(Self::too_long());
        }
        let uses = arguments.iter().fold(ClockUse::default(), |uses, argument| uses | argument.uses);
        let call = Self { term: Arc::new(term(arguments)), width, size, uses };
        Ok(call.constant().map_or(call, Self::from))
    }

    /// How many components it has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The parts of the clock that it depends on.
    pub fn uses(&self) -> ClockUse {
        self.uses
    }

    /// Its value, if that never changes.
    pub fn constant(&self) -> Option<Numbers> {
        (self.uses == ClockUse::default()).then(|| self.evaluate(&Clock::default()))
    }

    /// Its value at one moment.
    pub fn evaluate(&self, clock: &Clock) -> Numbers {
        self.at(Moment::of(clock))
    }

    fn at(&self, moment: Moment<'_>) -> Numbers {
        self.walk(moment, &mut |_| {})
    }

    /// Its value. `on_piece` hears which smooth piece each of its terms is on.
    fn walk(&self, moment: Moment<'_>, on_piece: &mut dyn FnMut(f64)) -> Numbers {
        match &*self.term {
            Term::Constant(numbers) => *numbers,
            Term::Time => moment.time().into(),
            Term::Dt => moment.clock.dt.into(),
            Term::Frame => moment.frame().into(),
            Term::Pointer | Term::Pressed => {
                let Pointer { position, is_pressed } = moment.pointer();
                on_piece(is_pressed.into());
                match *self.term {
                    Term::Pointer => Numbers::from_fn(2, |axis| position[axis]),
                    _ => f64::from(is_pressed).into(),
                }
            }
            Term::Live(slot) => moment.live(*slot, self.width),
            Term::Iteration(depth) => f64::from(moment.clock.iterations[*depth]).into(),
            Term::Keys(animated) => animated.walk(moment.time(), on_piece),
            Term::Earlier(inner) => inner.walk(moment.a_step_back(), on_piece),
            Term::Previous(inner) => match moment.searching() {
                Some(moment) => inner.previous(moment),
                None => inner.walk(moment.a_step_back(), on_piece),
            },
            Term::Peak(inner) => match moment.searching().filter(|moment| !moment.is_instant) {
                Some(moment) => inner.largest(moment),
                None => inner.walk(moment, on_piece),
            },
            Term::Ahead(inner) => inner.at_end_of_step(moment.clock),
            Term::Mean(inner) => inner.over_step(moment.clock),
            Term::Track(track, arguments) => {
                (track.sample)(&Vec::from_iter(arguments.iter().map(|argument| argument.walk(moment, on_piece))))
            }
            Term::Call(function, arguments) => {
                let mut values = [Numbers::from(0.0); Function::MOST_ARGUMENTS];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = argument.walk(moment, on_piece);
                }
                function.apply(&values[..arguments.len()], self.width, on_piece)
            }
        }
    }
}

impl From<Numbers> for Expr {
    fn from(numbers: Numbers) -> Self {
        Self::leaf(Term::Constant(numbers), numbers.len(), ClockUse::default())
    }
}

impl From<f64> for Expr {
    fn from(number: f64) -> Self {
        Numbers::from(number).into()
    }
}

/// The names that an expression may use beside the clock's.
pub trait Names {
    /// What `name` stands for, or why it can't be used here. `None` if there is no such name.
    fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>>;
    /// All the names, for suggestions.
    fn all(&self) -> Vec<&str>;
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    struct Wind;

    impl Names for Wind {
        fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
            (name == "wind").then(|| Ok(Numbers::new(&[3.0, 4.0]).unwrap().into()))
        }

        fn all(&self) -> Vec<&str> {
            vec!["wind"]
        }
    }

    fn at_two_seconds(text: &str) -> Vec<f64> {
        Expr::parse(text, &Wind).unwrap().evaluate(&Clock { time: 2.0, ..Clock::default() }).to_vec()
    }

    #[test]
    fn operators_bind_as_in_mathematics() {
        for (text, expected) in [
            ("1 + 2 * 3", 7.0),
            ("8 - 3 - 2", 3.0),
            ("-2^2", -4.0),
            ("2^3^2", 512.0),
            ("2^-1", 0.5),
            ("-1 % 4", 3.0),
            ("1 + 1 == 2 && !(3 <= 2)", 1.0),
            ("if(time > 1, 1e2, .5)", 100.0),
        ] {
            assert_eq!(at_two_seconds(text), [expected], "{text}");
        }
    }

    #[test]
    fn vectors_work_by_component() {
        assert_eq!(at_two_seconds("wind * time + 1"), [7.0, 9.0]);
        assert_eq!(at_two_seconds("(wind.y, length(wind), wind)"), [4.0, 5.0, 3.0, 4.0]);
        assert_eq!(at_two_seconds("wind + (1, 1, 1)"), [4.0, 5.0, 1.0]);
    }

    #[test]
    fn vectors_have_products_directions_and_swizzles() {
        assert_eq!(at_two_seconds("dot(wind, (2, -1))"), [2.0]);
        assert_eq!(at_two_seconds("cross((1, 2, 3), (4, 5, 6))"), [-3.0, 6.0, -3.0]);
        assert_eq!(at_two_seconds("(normalize(wind), normalize((0, 0)))"), [0.6, 0.8, 0.0, 0.0]);
        assert_eq!(at_two_seconds("wind.yxy.rg"), [4.0, 3.0]);
    }

    #[test]
    fn only_what_uses_the_clock_varies() {
        assert_eq!(Expr::parse("cos(pi) * wind.x", &Wind).unwrap().constant(), Some((-3.0).into()));
        assert_eq!(Expr::parse("0 * time", &Wind).unwrap().constant(), None);
        assert_eq!(Expr::parse("if(wind.x > 3, time, 2)", &Wind).unwrap().constant(), Some(2.0.into()));
    }

    #[test]
    fn ever_is_known_before_the_first_frame() {
        for (text, expected) in [("ever(0)", 0.0), ("ever((0, 2))", 1.0), ("ever(time > 9)", 1.0)] {
            assert_eq!(Expr::parse(text, &Wind).unwrap().constant(), Some(expected.into()), "{text}");
        }
    }

    /// `place` is live, in the second slot.
    struct Place;

    impl Names for Place {
        fn get(&self, name: &str) -> Option<Result<Expr, Diagnostic>> {
            (name == "place").then(|| Ok(Expr::live(1, 2)))
        }

        fn all(&self) -> Vec<&str> {
            vec!["place"]
        }
    }

    fn moved(from: f64, to: f64) -> Clock {
        let mut clock = Clock { dt: 0.25, ..Clock::default() };
        clock.live[1].set(1, from.into());
        clock.live[0].set(1, to.into());
        clock
    }

    #[test]
    fn a_live_value_moves_at_one_speed_through_a_steps_parts() {
        let motion = Expr::parse("(place.x, (place.x - previous(place.x)) / dt)", &Place).unwrap();
        let steps = moved(1.0, 3.0).stepping(false).substeps(4, &[]);
        let found: Vec<_> = steps.iter().map(|step| motion.evaluate(step).to_vec()).collect();
        assert_eq!(found, [[1.5, 8.0], [2.0, 8.0], [2.5, 8.0], [3.0, 8.0]]);
        assert!(motion.recalls(1) && !motion.recalls(0) && !motion.is_live());
    }

    #[test]
    fn ever_follows_a_live_value() {
        let ever = Expr::parse("ever(2 * place)", &Place).unwrap();
        assert_eq!([0.0, 3.0].map(|place| ever.evaluate(&moved(1.0, place))[0]), [0.0, 1.0]);
        assert!(ever.is_live() && !ever.recalls(1));
    }

    #[test]
    fn a_misspelling_gets_the_nearest_name() {
        assert_eq!(Expr::parse("wnid * 2", &Wind).unwrap_err().help.unwrap(), "did you mean `wind`?");
        assert_eq!(Expr::parse("sqr(2)", &Wind).unwrap_err().help.unwrap(), "did you mean `sqrt`?");
    }

    #[test]
    fn endless_nesting_is_refused() {
        for text in ["(".repeat(100_000), "-".repeat(100_000), "time+".repeat(100_000) + "1"] {
            assert!(Expr::parse(&text, &Wind).unwrap_err().message.contains("limit"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn whatever_parses_has_the_width_it_claims(text in r"(wind|time|min\(|[0-9]|\.[xz]|[-+*^(),.e<!é ]){0,9}") {
            if let Ok(expression) = Expr::parse(&text, &Wind) {
                prop_assert_eq!(expression.evaluate(&Clock::default()).len(), expression.width());
            }
        }
    }
}
