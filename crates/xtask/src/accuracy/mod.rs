//! Measures the solvers, prints the tables of `docs/accuracy.md`, and draws its plots.

mod cavity;
mod operators;
mod plot;
mod pressure;
mod rig;
mod rings;
mod vortex;
mod water;

use std::error::Error;
use std::path::Path;

use rig::Rig;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `ghia` is a CSV file of the published flow in the cavity.
pub fn run(ghia: Option<&Path>) -> Result<()> {
    let published = ghia.map(cavity::read_table).transpose()?.unwrap_or_default();
    let rig = Rig::new()?;
    pressure::measure(&rig)?;
    operators::measure(&rig)?;
    vortex::measure(&rig)?;
    rings::measure(&rig)?;
    cavity::measure(&rig, &published)?;
    water::measure(&rig)
}

/// Prints a Markdown table whose rows each have a name and then their entries.
fn print_table(corner: &str, columns: impl IntoIterator<Item = impl ToString>, rows: &[(String, Vec<String>)]) {
    let columns: Vec<_> = columns.into_iter().map(|column| column.to_string()).collect();
    println!("| {corner} | {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len() + 1));
    for (name, entries) in rows {
        println!("| {name} | {} |", entries.join(" | "));
    }
    println!();
}
