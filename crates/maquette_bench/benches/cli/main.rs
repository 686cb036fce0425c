//! Every command as a whole process: its time, its peak memory, and how both grow with the level.
//!
//! `cargo bench --bench cli -- [--full] [--cpu] [NAME…]`. With `--cpu`, times are CPU time, which other work on the
//! machine disturbs less. `MAQUETTE_BIN` names a binary to measure in place of this checkout's.

mod cases;
mod process;

use std::{error::Error, path::Path};

use cases::{CASES, Case, Kind, Project};
use maquette_bench::{Shape, is_wanted, show, sizes};
use process::Cost;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The most that ten times the nodes may cost.
const MAX_GROWTH: f64 = 12.0;

fn main() -> Result<()> {
    if process::is_meter() {
        return process::meter();
    }
    let (binary, sizes) = (process::build()?, sizes());
    println!("Time and peak memory, and their growth for ten times the nodes; `!` marks more than {MAX_GROWTH}x.");
    for kind in Shape::ALL.map(Kind::Level).into_iter().chain([Kind::ManyFiles]) {
        let is_run = |case: &&Case| case.suits(kind) && is_wanted(&format!("{} {kind}", case.name));
        let cases: Vec<_> = CASES.iter().filter(is_run).collect();
        if cases.is_empty() {
            continue;
        }
        let projects: Vec<_> = sizes.iter().map(|&nodes| Project::new(kind, nodes)).collect();
        let heads: String = sizes.iter().map(|nodes| format!("{:>20}", format!("{nodes} nodes"))).collect();
        println!("\n{:<16}{heads}{:>8}{:>8}", kind.to_string(), "time", "memory");
        for case in cases {
            row(case, &projects, &binary)?;
        }
    }
    Ok(())
}

fn row(case: &Case, projects: &[Project], binary: &Path) -> Result<()> {
    let mut costs = Vec::new();
    for project in projects {
        let rounds = if project.nodes < 10_000 { 5 } else { 2 };
        let runs = (0..rounds).map(|_| project.run(case, binary)).collect::<Result<Vec<_>>>()?;
        costs.extend(runs.into_iter().min_by_key(|cost| cost.time).map(|cost| (project.nodes, cost)));
    }
    let cell = |(_, cost): &(usize, Cost)| format!("{:>11}{:>6} MB", show(cost.time), cost.peak_bytes / 1_000_000);
    let [.., (few, small), (many, large)] = &costs[..] else { return Ok(()) };
    let growth = |ratio: f64| {
        let tenfold = ratio.powf(1.0 / (*many as f64 / *few as f64).log10());
        format!("{tenfold:>6.1}x{}", if tenfold > MAX_GROWTH { '!' } else { ' ' })
    };
    println!(
        "{:<16}{} {}{}{}",
        case.name,
        costs.iter().map(cell).collect::<String>(),
        growth(large.time.div_duration_f64(small.time)),
        growth(large.peak_bytes as f64 / small.peak_bytes as f64),
        if large.is_past_limit { "refused: past a limit" } else { "" },
    );
    Ok(())
}
