//! What `diff` and `merge` cost beside opening a scene, and how often merges conflict or break one.
//!
//! `cost` or `study` runs that part alone. `--full` adds a million nodes.

mod branch;
mod cost;
mod study;

use maquette_bench::is_wanted;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    cost::run()?;
    if is_wanted("study") { study::run() } else { Ok(()) }
}
