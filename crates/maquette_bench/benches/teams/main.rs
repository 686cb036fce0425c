//! Benchmarks: teams.

fn main() {}
