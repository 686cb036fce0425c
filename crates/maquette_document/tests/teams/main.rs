//! What a team does to scenes: diffing, merging and settling them, and refactoring a whole project.

#![expect(clippy::unwrap_used, reason = "a test helper fails its test by panicking")]

mod branches;
mod diff;
mod fallback;
#[path = "../document/generate/mod.rs"]
mod generate;
mod laws;
mod merge;
mod migrate;
mod model;
mod move_asset;
mod on_disk;
mod prefabs;
mod recast;
mod settle;
#[expect(dead_code, reason = "the document's own tests use the rest")]
#[path = "../document/support.rs"]
mod support;
