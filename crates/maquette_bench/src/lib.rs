//! Maquette's benchmarks.
