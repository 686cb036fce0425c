//! Maquette's level editor without its window: view-model, commands, panels and gizmo.

mod command;
mod context;
mod editor;
mod handle;
mod request;
mod selection;

pub use command::Command;
pub use context::PanelContext;
pub use editor::Editor;
pub use handle::{DraggedAsset, DraggedNodes, NodeHandle};
pub use maquette_runtime::SceneId;
pub use request::Request;
pub use selection::{SelectMode, Selection};

pub mod inspector;
pub mod theme;
pub mod viewport;
pub mod widgets;
