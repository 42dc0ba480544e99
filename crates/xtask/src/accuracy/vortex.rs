//! The energy that a Taylor–Green vortex keeps.

use std::f64::consts::PI;

use super::plot::{Axis, Plot, Series, Style};
use super::rig::Rig;
use super::{Result, print_table};

const SECONDS: [f64; 5] = [0.0, 1.0, 2.0, 3.0, 4.0];
const VISCOSITY: f64 = 0.01;

pub fn measure(rig: &Rig) -> Result<()> {
    let cases = [
        ("Verlet", "verlet", 0.0),
        ("leapfrog", "leapfrog", 0.0),
        ("reflection", "reflection", 0.0),
        ("MacCormack", "maccormack", 0.0),
        ("semi-Lagrangian", "semi_lagrangian", 0.0),
        ("reflection, ν = 0.01", "reflection", VISCOSITY),
    ];
    let mut series = Vec::new();
    for (colour, (name, scheme, viscosity)) in cases.into_iter().enumerate() {
        let settings = [format!("scheme={scheme}"), format!("viscosity={viscosity}")];
        let rows = rig.log("reference/taylor_green".as_ref(), &settings, "0-240x15", "energy")?;
        let points = rows.iter().map(|row| [row[0], 100.0 * row[1] / rows[0][1]]).collect();
        series.push(Series { name: name.into(), colour, style: Style::Solid, points });
    }
    let points = SECONDS.map(|time| [time, 100.0 * (-4.0 * PI * PI * VISCOSITY * time).exp()]).to_vec();
    series.push(Series { name: "exact, ν = 0.01".into(), colour: cases.len() - 1, style: Style::Dots, points });

    let row = |one: &Series| {
        let whole_seconds = one.points.iter().filter(|[time, _]| SECONDS[1..].contains(time));
        (one.name.clone(), whole_seconds.map(|[_, kept]| format!("{kept:.2}%")).collect())
    };
    let columns = SECONDS[1..].iter().map(|time| format!("{time} s"));
    print_table("Energy left after", columns, &series.iter().map(row).collect::<Vec<_>>());
    let y = Axis::linear("energy left, %", &[0.0, 25.0, 50.0, 75.0, 100.0]);
    rig.draw("taylor-green", &Plot { x: Axis::linear("seconds", &SECONDS), y, series })
}
