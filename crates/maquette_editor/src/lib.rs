//! Maquette's level editor without its window: view-model, commands, panels and gizmo.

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
