//! Benchmarks: cli.

fn main() {}
