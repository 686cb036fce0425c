//! Benchmarks: scale.

fn main() {}
