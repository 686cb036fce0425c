//! Maquette's level editor without its window: view-model, commands, panels and gizmo.

mod command;
mod context;
mod handle;
mod request;
mod selection;

pub use command::Command;
pub use context::PanelContext;
pub use handle::{DraggedAsset, DraggedNodes, NodeHandle, SceneId};
pub use request::Request;
pub use selection::{SelectMode, Selection};

pub mod theme;
pub mod widgets;
