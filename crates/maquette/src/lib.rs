//! Scenes and levels for Bevy games that never lose data.
