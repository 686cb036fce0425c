//! The whole editor, driven by its labels and keys over projects in temporary folders.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod assets;
mod commands;
mod editing;
mod graph;
mod hierarchy;
mod manual;
mod monkey;
mod prefabs;
mod recovery;
mod rig;
mod saving;
mod session;
