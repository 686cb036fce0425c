//! Maquette's level editor without its window: view-model, commands, panels and gizmo.
