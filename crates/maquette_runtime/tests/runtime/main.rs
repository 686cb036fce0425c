//! The registry, spawning, sync and capture, tested through the public API on a bare world.

#![expect(clippy::unwrap_used, reason = "a test helper fails its test by panicking")]

mod capture;
mod capture_new;
mod game;
#[path = "../../../maquette_document/tests/document/generate/mod.rs"]
mod generate;
mod hooks;
mod laws;
mod prefabs;
mod registry;
mod relationships;
mod spawn;
mod support;
mod sync;
mod values;
