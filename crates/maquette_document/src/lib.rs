//! Maquette's scenes as data. This crate knows nothing of Bevy.
//!
//! A [`Document`] is a scene file, held so that it can be written back byte for byte. [`Resolved`] gives it meaning,
//! with the prefabs and the [`Catalog`] of types that a [`Library`] holds. An [`Edit`] rewrites only what it names,
//! whether or not the types around it are known, and can be taken back.
//!
//! ```
//! use maquette_document::{Document, Edit, Resolved};
//!
//! let text = r#"{"id": 0, "type": "Troll", "name": "A", "props": {"hp": 1.50}}"#;
//! let mut scene = Resolved::standalone(text.parse::<Document>()?);
//!
//! let troll = scene.select("/A")?.key();
//! let applied = scene.apply(Edit::rename(troll, "B"))?;
//! assert_eq!(scene.document().to_text(), text.replace("\"A\"", "\"B\""));
//!
//! scene.undo(applied.undo);
//! assert_eq!(scene.document().to_text(), text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset_path;
pub mod catalog;
mod check;
mod convert;
mod edit;
mod field;
pub mod file;
mod id;
pub mod json;
pub mod limits;
pub mod merge;
mod order;
mod pose;
pub mod project;
pub mod refactor;
mod resolve;
mod source;
mod text;

pub use asset_path::{Anchor, AssetPath, BUILT_IN_SHAPES, Origin};
pub use catalog::Catalog;
pub use check::{Diagnostic, Finding, Problem, Severity, printable};
pub use convert::{Conversion, ConvertError, Converted};
pub use edit::{
    Applied, Clip, ClipError, Edit, EditError, Follower, History, KeepPose, Note, Place, PrefabChange,
    PrefabChangeError, PrefabFile, Target, Undo,
};
pub use field::FieldPath;
pub use id::{Address, InvalidAddress, NodeId};
pub use json::{Json, JsonBuf};
pub use limits::Limit;
pub use order::longest_run;
pub use pose::{Pose, PoseLoss};
pub use project::{Project, ProjectError};
pub use resolve::{
    Changes, Children, Library, NodeKey, NodeMap, NodeRef, Orphan, Override, PrefabError, Resolved, SelectError,
};
pub use source::SourceLine;
pub use text::{Document, FieldError, Layout, Node, ReadError, Refusal, SceneWriter};
