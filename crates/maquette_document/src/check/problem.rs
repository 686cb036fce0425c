//! Each kind of fault, with its stable code and its severity.

use std::fmt;

use crate::{
    asset_path::AssetPath,
    id::{Address, NodeId},
    resolve::{Orphan, PrefabError},
    text::Refusal,
};

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth a look. `check --strict` fails.
    Warning,
    /// Something does not load as it is written. `check` fails.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A fault in a scene. Unless its file cannot be read, the scene opens in spite of it and its text is kept.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what the variant and its fields are")]
pub enum Problem {
    #[error(transparent)]
    Unreadable(#[from] Refusal),
    #[error("{cause}")]
    Inaccessible { cause: String },
    #[error("unknown node type `{key}`: it loads as a placeholder, and its data is kept")]
    UnknownType { key: String, near: Option<String>, has_schema: bool },
    #[error("unknown component `{key}`: it is kept, but not loaded")]
    UnknownComponent { key: String, near: Option<String>, has_schema: bool },
    #[error("unknown field `{name}`: it is kept, but not loaded")]
    UnknownField { name: String, near: Option<String> },
    #[error("must be {expected}, found {found}")]
    WrongValue { expected: String, found: String },
    #[error("this value could not be loaded: {cause}")]
    NotLoaded { cause: String },
    #[error("refers to node {target}, which the scene does not have")]
    DanglingReference { target: Address },
    #[error("refers to {target}, an id that several nodes share")]
    AmbiguousReference { target: Address },
    #[error("this removes node {target}, to which {holder} still refers")]
    RemovedTarget { target: Address, holder: String },
    #[error("another node has the id {id} too, so references to it have no target")]
    DuplicateId { id: NodeId },
    #[error("`{key}` is given twice, and this one is not read")]
    DuplicateKey { key: String },
    #[error("its parent, {id}, is not one node of the file, so it goes to the top level")]
    MissingParent { id: NodeId },
    #[error("its parent, {id}, lies beneath it, so it goes to the top level")]
    ParentLoop { id: NodeId },
    #[error(transparent)]
    Prefab(#[from] PrefabError),
    #[error("this override is kept, but has no effect: {0}")]
    OrphanedOverride(Orphan),
    #[error("its parent has no inherited node {under}, so it goes directly under that parent")]
    OrphanedUnder { under: String },
    #[error("this names node {target} by an id that is not written: run `maquette fmt` on the prefab {}", .prefab.path())]
    UnwrittenId { target: Address, prefab: AssetPath },
    #[error("`{member}` of an instance is kept, but not read: {}", match .member.as_str() {
        "type" => "an instance has the type of its prefab's root",
        _ => "give it in `overrides`",
    })]
    IgnoredMember { member: String },
    #[error("`{path}` is an absolute path, which will not be found on another machine")]
    AbsolutePath { path: String },
    #[error("`{path}` leads out of the asset root, so the file will not ship with the game")]
    OutsideAssets { path: String },
    #[error("the file {path} does not exist")]
    MissingFile { path: AssetPath, near: Option<String> },
    #[error("the prefab {path} does not exist")]
    MissingPrefab { path: AssetPath, near: Option<String> },
    #[error("the file on disk has other letter case, so it is not found on every system")]
    LetterCase { real: String },
    #[error("a path with backslashes is not found on every system")]
    Backslash { real: String },
    #[error("{other} has this GUID too: give the copy its own with `maquette convert FILE FILE --new-guid`")]
    CopiedGuid { other: AssetPath },
    #[error("a merge left a conflict at `{at}`: settle it with `maquette resolve`, or in the editor")]
    Conflict { at: String },
}

impl Problem {
    /// The stable name of this kind of fault.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unreadable(refusal) => refusal.code(),
            Self::Inaccessible { .. } => "unreadable",
            Self::UnknownType { .. } => "unknown-type",
            Self::UnknownComponent { .. } => "unknown-component",
            Self::UnknownField { .. } => "unknown-field",
            Self::WrongValue { .. } | Self::NotLoaded { .. } => "wrong-value",
            Self::DanglingReference { .. } | Self::AmbiguousReference { .. } | Self::RemovedTarget { .. } => {
                "dangling-reference"
            }
            Self::DuplicateId { .. } => "duplicate-id",
            Self::DuplicateKey { .. } => "duplicate-key",
            Self::MissingParent { .. } => "missing-parent",
            Self::ParentLoop { .. } => "parent-loop",
            Self::Prefab(PrefabError::Loop(_)) => "prefab-loop",
            Self::Prefab(PrefabError::Limit(_)) => "limit",
            Self::Prefab(_) | Self::MissingPrefab { .. } => "missing-prefab",
            Self::MissingFile { .. } => "missing-file",
            Self::LetterCase { .. } => "path-case",
            Self::Backslash { .. } => "path-backslash",
            Self::CopiedGuid { .. } => "copied-guid",
            Self::OrphanedOverride(_) | Self::OrphanedUnder { .. } => "orphaned-override",
            Self::UnwrittenId { .. } => "unwritten-id",
            Self::IgnoredMember { .. } => "ignored-member",
            Self::AbsolutePath { .. } => "absolute-path",
            Self::OutsideAssets { .. } => "outside-assets",
            Self::Conflict { .. } => "conflict",
        }
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        match self {
            Self::UnknownType { has_schema: false, .. }
            | Self::UnknownComponent { has_schema: false, .. }
            | Self::UnknownField { .. }
            | Self::OrphanedOverride(_)
            | Self::OrphanedUnder { .. }
            | Self::UnwrittenId { .. }
            | Self::IgnoredMember { .. }
            | Self::CopiedGuid { .. }
            | Self::OutsideAssets { .. }
            | Self::AbsolutePath { .. } => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// The name that may have been meant.
    pub fn suggestion(&self) -> Option<&str> {
        match self {
            Self::UnknownType { near, .. } | Self::UnknownComponent { near, .. } | Self::UnknownField { near, .. } => {
                near.as_deref()
            }
            Self::MissingFile { near, .. } | Self::MissingPrefab { near, .. } => near.as_deref(),
            Self::LetterCase { real } | Self::Backslash { real } => Some(real),
            _ => None,
        }
    }
}
