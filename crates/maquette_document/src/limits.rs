//! The sizes past which input and edits are refused.

/// The largest scene file, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// The most nodes in a scene, counted after prefabs are expanded.
pub const MAX_NODES: usize = 5_000_000;
/// The most levels of hierarchy.
pub const MAX_DEPTH: usize = 1_000;
/// The most levels of arrays and objects inside one member of a node.
pub const MAX_VALUE_DEPTH: usize = 128;

/// A limit that input or an edit would pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// See [`MAX_FILE_BYTES`].
    #[error("a scene file may hold at most 1 GiB")]
    FileSize,
    /// See [`MAX_NODES`].
    #[error("a scene may hold at most 5 million nodes, counting those inside prefabs")]
    Nodes,
    /// See [`MAX_DEPTH`].
    #[error("a hierarchy may be at most 1,000 levels deep")]
    Depth,
    /// See [`MAX_VALUE_DEPTH`].
    #[error("a value may be at most 128 levels deep")]
    ValueDepth,
}
