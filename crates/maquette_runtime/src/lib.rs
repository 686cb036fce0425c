//! Spawns Maquette scenes into a Bevy world and captures them back, without a renderer.
