//! One game, with its levels, as both Maquette and Bevy's own scenes hold it.

pub mod game;
pub mod ours;
pub mod theirs;
