//! Maquette's level editor without its window: view-model, commands, panels and gizmo.
//!
//! [`SceneGraph`] holds the open scenes over one Bevy world, and knows nothing of egui. [`Editor`] draws it, one frame
//! a call. Drawing changes nothing: panels make [`Request`]s and name [`Command`]s, which are carried out at the end of
//! the frame as named undo steps. Files are saved, checked and watched on other threads.

mod action;
mod command;
mod context;
mod editor;
mod graph;
mod handle;
mod panels;
mod request;
mod selection;
mod session;
mod shell;

pub use command::Command;
pub use context::PanelContext;
pub use editor::Editor;
pub use graph::{DiskChange, EntityNode, GraphError, Row, Saved, SceneGraph, SceneNode, Snapshot};
pub use handle::{DraggedAsset, DraggedNodes, NodeHandle};
pub use maquette_runtime::SceneId;
pub use request::Request;
pub use selection::{SelectMode, Selection};

pub mod inspector;
pub mod theme;
pub mod viewport;
pub mod widgets;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/editor.md")]
struct Manual;
