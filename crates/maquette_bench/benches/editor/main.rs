//! Benchmarks: editor.

fn main() {}
