//! Comparing and merging versions of a scene by node id, and settling what a merge could not.
//!
//! ```
//! use std::sync::Arc;
//! use maquette_document::{Document, Edit, Resolved, merge::Choice};
//!
//! let version = |props: &str| format!(r#"{{"root": {{"id": 7, "props": {props}}}}}"#).parse::<Document>();
//! let base = version(r#"{"hp": 100, "speed": 1}"#)?;
//! let mut scene = Resolved::standalone(version(r#"{"hp": 250, "speed": 1}"#)?);
//! let theirs = Arc::new(version(r#"{"hp": 300, "speed": 2}"#)?);
//!
//! let merged = scene.merged_with(&base, &theirs)?;
//! scene.apply(Edit::Replace(merged))?;
//! assert_eq!(scene.document().conflicts()[0].at, "7/props/hp");
//!
//! scene.apply(Edit::Resolve { at: None, choice: Choice::Ours })?;
//! assert_eq!(scene.document().to_text(), version(r#"{"hp": 250, "speed": 2}"#)?.to_text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conflict;
mod diff;
mod doubts;
mod files;
mod hierarchy;
mod lines;
mod order;
mod paths;
mod plan;
mod recast;
mod settle;
mod steps;
mod table;
mod values;
mod view;

use std::sync::Arc;

pub use conflict::{Choice, Conflict, Subject};
pub use diff::{Change, Diff, Difference, diff};
pub use files::{Outcome, merge_files};

use crate::{
    asset_path::Origin,
    edit::EditError,
    id::NodeId,
    resolve::{Library, Resolved},
    text::{Document, ReadError},
};

/// Why three versions cannot be merged as scenes without guessing, or without dropping something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// One of the files does not open.
    #[error("{side} cannot be opened: {error}")]
    Unreadable {
        /// Which file, in words.
        side: &'static str,
        /// Why not.
        error: ReadError,
    },
    /// Nothing tells which of the nodes with this id is which.
    #[error("several nodes have the id {0}, and both sides changed them")]
    SharedId(NodeId),
    /// Nothing tells which of the nodes near this path is which.
    #[error("{0} has no id to tell it from the nodes beside it, and both sides changed them")]
    NoId(String),
    /// One side, named here in words, gave its nodes new numbers, so the other's changes would land on the wrong ones.
    #[error("{0} renumbered the nodes, and the other changed them")]
    Renumbered(&'static str),
    /// One side moved a node's data to or from a prefab, where the other's changes to it cannot follow.
    #[error("{side} made {node} an instance or plain nodes, and the other changed it: take one side for all of it")]
    Recast {
        /// Which side, in words.
        side: &'static str,
        /// The node's path.
        node: String,
    },
    /// A side changed text that loading passes over, such as a repeated key.
    #[error("their side changed a damaged part of {0}")]
    Damaged(String),
    /// The merged scene has several top-level nodes, or none, and ours is a tree.
    #[error("the two sides have different roots, and a tree has only one")]
    Roots,
    /// Ours is a bare node, and theirs changed the members of the file.
    #[error("their side changed the file's own members, and ours is a bare node that has none")]
    Bare,
    /// The merged scene cannot be written in our file.
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// Brings the changes from `base` to `theirs` into `ours`, keeping its layout and formatting.
///
/// The result has every clean change, ours where both sides differ, and a [record](Document::conflicts) of each
/// such place. No `base` is an empty scene. `library` and `origin` tell the former names of types and fields.
pub fn merge(
    base: Option<&Document>,
    ours: &Arc<Document>,
    theirs: &Arc<Document>,
    library: &Library,
    origin: &Origin,
) -> Result<Arc<Document>, MergeError> {
    let (empty, reopened);
    let base = match base {
        _ if ours.has_text_of(theirs) => return Ok(ours.clone()),
        Some(base) if base.has_text_of(theirs) => return Ok(ours.clone()),
        Some(base) if base.has_text_of(ours) => return Ok(theirs.clone()),
        Some(base) => {
            reopened = settle::reopened([base, ours, theirs], library, origin);
            reopened.as_deref().unwrap_or(base)
        }
        None => {
            empty = r#"{"entities": []}"#.parse().map_err(|error| MergeError::Unreadable { side: "the base", error })?;
            &empty
        }
    };
    let table = table::Table::new([base, ours, theirs], view::Names::new(library, origin));
    doubts::check(&table)?;
    let plan = plan::Plan::new(&table)?;
    // The steps work on the text alone, so no prefab need be expanded for them.
    let mut scene = Resolved::standalone(ours.clone());
    scene.edit_with(|editing| plan.carry_out(editing))?;
    Ok(scene.document)
}

impl Resolved {
    /// [`merge`] with this scene as ours. Apply the result as an [`Edit::Replace`](crate::Edit::Replace).
    pub fn merged_with(&self, base: &Document, theirs: &Arc<Document>) -> Result<Arc<Document>, MergeError> {
        merge(Some(base), self.document(), theirs, self.library(), self.origin())
    }
}
