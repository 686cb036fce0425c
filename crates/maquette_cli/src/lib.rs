//! The maquette command: inspect, edit, check, diff and merge Bevy scenes.
