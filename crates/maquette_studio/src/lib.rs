//! Maquette's level editor: its window and 3D viewport.
