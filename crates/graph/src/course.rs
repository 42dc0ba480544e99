//! A spline measured along its length, for whatever follows it.

use glam::{DMat3, DQuat, DVec3};

use crate::Spline;
use crate::spline::Span;

const STATIONS_PER_SPAN: usize = 32;

/// Gives the place at any share of a spline's length, with axes that twist as little as they can on the way
/// (Bishop 1975). They never flip, as Frenet's do where a line straightens.
#[derive(Debug)]
pub struct Course {
    spans: Vec<Span>,
    stations: Vec<Station>,
    is_closed: bool,
    /// The roll that is shared out along a closed one, so that its axes come back to where they began. In radians.
    twist: f64,
}

#[derive(Clone, Copy, Debug)]
struct Station {
    distance: f64,
    /// Takes x to the way that it runs.
    frame: DQuat,
    turn: Turn,
}

/// Where a follower is, and how it is turned: its x runs along the spline, its y is up and its z is to the right.
#[derive(Clone, Copy, Debug)]
pub struct Bearing {
    /// The place on the spline.
    pub position: DVec3,
    /// The spline's weight there.
    pub weight: f64,
    /// Its own x.
    pub forward: DVec3,
    /// Its own y.
    pub up: DVec3,
    /// What it is turned about.
    pub axis: DVec3,
    /// How far, in degrees. Like `heading`, it runs on past a whole turn.
    pub angle: f64,
    /// The turn about y that makes z face along the spline, in degrees.
    pub heading: f64,
}

/// A rotation as inputs take it.
#[derive(Clone, Copy, Debug)]
struct Turn {
    axis: DVec3,
    angle: f64,
    heading: f64,
}

impl Turn {
    /// Of all the ways to write a rotation, the nearest to this one.
    fn towards(self, frame: DQuat) -> Self {
        let nearest = |angle: f64, old: f64| angle + 360.0 * ((old - angle) / 360.0).round();
        let (part, forward) = (frame.xyz(), frame * DVec3::X);
        let axis = if part.length() > 1e-9 { part.normalize() * part.dot(self.axis).signum() } else { self.axis };
        let is_upright = forward.x.hypot(forward.z) < 1e-9;
        Self {
            axis,
            angle: nearest(2.0 * part.dot(axis).atan2(frame.w).to_degrees(), self.angle),
            heading: if is_upright {
                self.heading
            } else {
                nearest(forward.x.atan2(forward.z).to_degrees(), self.heading)
            },
        }
    }
}

impl Course {
    /// `None` if the spline has no length, or no finite one.
    pub fn of(spline: &Spline) -> Option<Self> {
        let spans = spline.spans();
        let is_flat = spline.points.iter().all(|point| point[2] == spline.points[0][2]);
        let frame = first_frame(spans.first()?.derivative(0.0).normalize_or(DVec3::X), is_flat);
        let mut last = Station { distance: 0.0, frame, turn: Turn { axis: DVec3::Z, angle: 0.0, heading: 0.0 } };
        let mut stations = vec![last];
        for index in 0..spans.len() * STATIONS_PER_SPAN {
            let (span, [from, to]) = stretch(&spans, index);
            last.distance += span.length(from, to);
            last.frame = carried(last.frame, span.derivative(to));
            stations.push(last);
        }
        if !last.distance.is_normal() {
            return None;
        }
        let wanted = last.frame.inverse() * frame * DVec3::Y;
        let twist = if spline.is_closed { wanted.z.atan2(wanted.y) } else { 0.0 };
        let mut turn = last.turn;
        for station in &mut stations {
            turn = turn.towards(station.frame * DQuat::from_rotation_x(twist * station.distance / last.distance));
            station.turn = turn;
        }
        Some(Self { spans, stations, is_closed: spline.is_closed, twist })
    }

    /// From end to end, or once round.
    pub fn length(&self) -> f64 {
        self.stations[self.stations.len() - 1].distance
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// At a share of its length, with a further roll to the right in degrees. Past its ends, an open one holds and a
    /// closed one goes round again.
    pub fn at(&self, share: f64, roll: f64) -> Bearing {
        let is_lapped = self.is_closed && !(0.0..=1.0).contains(&share);
        let share = if is_lapped { share.rem_euclid(1.0) } else { share.clamp(0.0, 1.0) };
        let distance = share * self.length();
        let index = self.stations[1..self.stations.len() - 1].partition_point(|station| station.distance <= distance);
        let (station, next, (span, [from, to])) =
            (self.stations[index], self.stations[index + 1], stretch(&self.spans, index));
        // Newton's method, from where a steady pace would put it.
        let rest = distance - station.distance;
        let within = |t: f64| t.max(from).min(to);
        let guess = within(from + (to - from) * rest / (next.distance - station.distance));
        let t = (0..3)
            .fold(guess, |t, _| within(t + (rest - span.length(from, t)) / span.derivative(t).length().max(1e-300)));

        let frame =
            carried(station.frame, span.derivative(t)) * DQuat::from_rotation_x(self.twist * share + roll.to_radians());
        let (point, Turn { axis, angle, heading }) = (span.at(t), station.turn.towards(frame));
        Bearing {
            position: point.truncate(),
            weight: point.w,
            forward: frame * DVec3::X,
            up: frame * DVec3::Y,
            axis,
            angle,
            heading,
        }
    }
}

/// The span that leaves a station, and its parameter there and at the next.
fn stretch(spans: &[Span], station: usize) -> (&Span, [f64; 2]) {
    let step = station % STATIONS_PER_SPAN;
    (&spans[station / STATIONS_PER_SPAN], [step, step + 1].map(|step| step as f64 / STATIONS_PER_SPAN as f64))
}

/// As upright as it can be. A spline that lies across z turns only about z, as all must in 2D.
fn first_frame(forward: DVec3, is_flat: bool) -> DQuat {
    let right = if is_flat { DVec3::Z } else { forward.cross(DVec3::Y).normalize_or(DVec3::Z) };
    DQuat::from_mat3(&DMat3::from_cols(forward, right.cross(forward), right))
}

/// Turned by the shortest way to a new direction. Where a spline doubles back on itself, that is about its own z.
fn carried(frame: DQuat, direction: DVec3) -> DQuat {
    let own = frame.inverse() * direction;
    let across = DVec3::X.cross(own);
    (frame * DQuat::from_axis_angle(across.normalize_or(DVec3::Z), across.length().atan2(own.x))).normalize()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn through(count: u32, is_closed: bool, place: impl Fn(f64) -> [f64; 3]) -> Course {
        let shares = (0..count).map(|index| f64::from(index) / f64::from(count - u32::from(!is_closed)));
        Course::of(&Spline { points: shares.map(place).map(|[x, y, z]| [x, y, z, 1.0]).collect(), is_closed }).unwrap()
    }

    fn shares(count: u32) -> impl Iterator<Item = f64> {
        (0..count).map(move |index| f64::from(index) / f64::from(count))
    }

    #[test]
    fn a_circle_is_gone_round_evenly_however_its_points_lie() {
        let circle = through(48, true, |share| {
            let (sine, cosine) = (TAU * share + 0.4 * (TAU * share).sin()).sin_cos();
            [2.0 * cosine, 2.0 * sine, 0.5]
        });
        assert!((circle.length() - 2.0 * TAU).abs() < 1e-3, "{}", circle.length());
        for share in shares(97) {
            let (found, (sine, cosine)) = (circle.at(share + 3.0, 0.0), (TAU * share).sin_cos());
            assert!(found.position.distance(DVec3::new(2.0 * cosine, 2.0 * sine, 0.5)) < 1e-3, "{found:?}");
            assert!(
                found.axis.distance(DVec3::Z) < 1e-9 && (found.angle - 90.0 - 360.0 * share).abs() < 0.2,
                "{found:?}"
            );
        }
    }

    #[test]
    fn along_a_helix_the_axes_fall_behind_frenets_by_its_torsion() {
        let (radius, rise) = (1.0, 0.5);
        let helix = through(200, false, |share| {
            let angle = 2.0 * TAU * share;
            [radius * angle.cos(), rise * angle, -radius * angle.sin()]
        });
        let roll = |share| {
            let Bearing { position, forward, up, .. } = helix.at(share, 0.0);
            let inward = -position.with_y(0.0);
            inward.cross(up).dot(forward).atan2(inward.dot(up))
        };
        let torsion = rise / (radius * radius + rise * rise);
        assert!((helix.length() - 2.0 * TAU * radius.hypot(rise)).abs() < 1e-3);
        let missed = (roll(0.9) - roll(0.1) + torsion * 0.8 * helix.length() + 1.0).rem_euclid(TAU) - 1.0;
        assert!(missed.abs() < 1e-3, "{missed}");
    }

    #[test]
    fn round_a_knot_nothing_jumps_and_the_axes_come_back() {
        let knot = through(30, true, |share| {
            let t = TAU * share;
            [t.sin() + 2.0 * (2.0 * t).sin(), -(3.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos()]
        });
        assert!(knot.twist.abs() > 0.1 && knot.at(1.0, 0.0).up.distance(knot.at(0.0, 0.0).up) < 1e-9);
        for share in shares(4000) {
            let [here, next] = [share, share + 1.0 / 4000.0].map(|share| knot.at(share.min(1.0), 20.0));
            let speed = here.position.distance(next.position) * 4000.0 / knot.length();
            assert!((speed - 1.0).abs() < 1e-5, "{speed}");
            assert!(here.up.distance(next.up) < 0.02 && (here.heading - next.heading).abs() < 2.0, "{here:?}");
            assert!((DQuat::from_axis_angle(here.axis, here.angle.to_radians()) * DVec3::Y).distance(here.up) < 1e-9);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_points_give_axes_at_right_angles(
            given in prop::collection::vec([-1..2_i32, -1..2, 0..2], 0..6),
            is_closed: bool,
            share in prop_oneof![Just(0.5), Just(1.0), -1.0..2.0],
        ) {
            let points = given.iter().map(|&[x, y, z]| [x, y, z, 1].map(f64::from)).collect();
            let course = Course::of(&Spline { points, is_closed });
            prop_assert_eq!(course.is_some(), given.iter().any(|point| *point != given[0]));
            if let Some(Bearing { position, forward, up, angle, .. }) = course.map(|course| course.at(share, 0.0)) {
                prop_assert!(position.is_finite() && angle.is_finite() && (forward.cross(up).length() - 1.0).abs() < 1e-9);
            }
        }
    }
}
