//! What goes on around the open scenes: other threads, other processes, and the state that outlasts a run.

mod checks;
mod game;
mod memory;
mod recovery;
mod watcher;
mod worker;

pub(crate) use checks::{Checked, Checks};
pub(crate) use game::Game;
pub(crate) use memory::{EditorMemory, Memory, ProjectMemory, project_folder};
pub(crate) use recovery::{Leftover, Recovery};
pub(crate) use watcher::{Sighting, Watcher};
pub(crate) use worker::{Debounce, Waker, Worker, locked};
