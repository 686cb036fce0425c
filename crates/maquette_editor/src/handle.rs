//! Naming a node among several open scenes, and what can be dragged between panels.

use std::sync::Arc;

use maquette_document::{AssetPath, NodeKey};
use maquette_runtime::SceneId;

/// A node of an open scene. It lasts through edits and undo; after a reload the editor renews those that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeHandle {
    /// The scene.
    pub scene: SceneId,
    /// The node in that scene.
    pub key: NodeKey,
}

impl NodeHandle {
    /// The node `key` of `scene`.
    pub fn new(scene: SceneId, key: NodeKey) -> Self {
        Self { scene, key }
    }
}

/// The drag-and-drop payload of rows of the Hierarchy.
#[derive(Clone, Debug)]
pub struct DraggedNodes {
    /// The node whose row was grabbed.
    pub grabbed: NodeHandle,
    /// All the nodes that come along, `grabbed` among them.
    pub nodes: Arc<[NodeHandle]>,
}

/// The drag-and-drop payload of a file in Assets.
#[derive(Clone, Debug)]
pub struct DraggedAsset(pub AssetPath);
