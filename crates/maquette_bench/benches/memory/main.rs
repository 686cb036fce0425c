//! Benchmarks: memory.

fn main() {}
