//! What the editor knows of one open scene, and of one of its nodes. None of it is in the world or in the file.

use std::path::Path;

use bevy_ecs::entity::Entity;
use maquette_document::{Address, AssetPath, History, NodeKey, NodeRef, Resolved};
use maquette_runtime::{LoadedScene, SceneId};

use super::{SceneGraph, files::SceneFile, outline::Outline, search::Hit, stem_of};
use crate::NodeHandle;

/// An open scene: its name, its file and its history.
pub struct SceneNode {
    pub(super) id: SceneId,
    /// Where its paths start from. An untitled scene has a place too, but no file there.
    pub(super) place: Option<AssetPath>,
    guid: Option<String>,
    pub(super) file: Option<SceneFile>,
    pub(super) history: History,
    pub(super) revision: u64,
    pub(super) outline: Outline,
    /// The rows that the search leaves, once they are known.
    pub(super) hits: Option<Vec<Hit>>,
    pub(super) is_folded: bool,
}

impl SceneNode {
    pub(super) fn new(scene: &Resolved, id: SceneId) -> Self {
        let (history, outline) = Default::default();
        let mut node = Self {
            id,
            place: None,
            guid: None,
            file: None,
            history,
            revision: 0,
            outline,
            hits: None,
            is_folded: false,
        };
        node.identify(scene);
        node
    }

    pub(super) fn identify(&mut self, scene: &Resolved) {
        self.place = scene.origin().file().cloned();
        self.guid = scene.document().guid().map(|guid| guid.to_string());
    }

    /// What the scene's entities carry.
    pub fn id(&self) -> SceneId {
        self.id
    }

    /// The name of its file, without the ending.
    pub fn name(&self) -> String {
        self.place.as_ref().map_or_else(|| "Untitled".to_owned(), stem_of)
    }

    /// The file's `sceneGuid`.
    pub fn guid(&self) -> Option<&str> {
        self.guid.as_deref()
    }

    /// Its file as scenes name it, unless it is untitled.
    pub fn path(&self) -> Option<&AssetPath> {
        self.file.as_ref().and(self.place.as_ref())
    }

    /// Its file on disk, unless it is untitled.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// Its steps, for their labels.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether closing it would lose nothing.
    pub fn is_saved(&self) -> bool {
        self.history.is_saved()
    }

    /// A number that changes whenever the scene does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Its expanded nodes. Some may have been removed.
    pub(crate) fn expanded(&self) -> impl Iterator<Item = NodeKey> {
        self.outline.expanded()
    }

    /// Whether the Hierarchy shows its nodes.
    pub fn is_expanded(&self) -> bool {
        !self.is_folded || self.hits.is_some()
    }
}

/// A node of an open scene, with its entity and how the Hierarchy shows it.
#[derive(Clone, Copy)]
pub struct EntityNode<'a> {
    graph: &'a SceneGraph,
    scene: &'a SceneNode,
    loaded: &'a LoadedScene,
    node: NodeRef<'a>,
}

impl<'a> EntityNode<'a> {
    pub(super) fn new(graph: &'a SceneGraph, scene: &'a SceneNode, loaded: &'a LoadedScene, node: NodeRef<'a>) -> Self {
        Self { graph, scene, loaded, node }
    }

    /// What requests and the selection call it.
    pub fn handle(self) -> NodeHandle {
        NodeHandle::new(self.scene.id, self.node.key())
    }

    /// Its data.
    pub fn node(self) -> NodeRef<'a> {
        self.node
    }

    /// Its name; without one, its type's label.
    pub fn name(self) -> String {
        node_label(self.node)
    }

    /// Its entity in the editor's world.
    pub fn entity(self) -> Option<Entity> {
        self.loaded.table().entity(self.node.key())
    }

    /// What its scene's file calls it.
    pub fn file_local_id(self) -> Address {
        self.node.address()
    }

    /// Its parent; none at the top level.
    pub fn parent(self) -> Option<Self> {
        Some(Self { node: self.node.parent()?, ..self })
    }

    /// Its children, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().map(move |node| Self { node, ..self })
    }

    /// All the nodes beneath it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.subtree().skip(1).map(move |(node, _)| Self { node, ..self })
    }

    /// The node that is `entity`, if it is this one or lies beneath it.
    pub fn find_recursive(self, entity: Entity) -> Option<Self> {
        let node = self.loaded.node_of(entity)?;
        node.lineage().any(|above| above.key() == self.node.key()).then_some(Self { node, ..self })
    }

    /// The number of its ancestors.
    pub fn depth(self) -> usize {
        self.node.lineage().count() - 1
    }

    /// Whether the Hierarchy shows its children.
    pub fn is_expanded(self) -> bool {
        self.scene.outline.is_expanded(self.node.key())
    }

    /// Whether it is selected.
    pub fn is_selected(self) -> bool {
        self.graph.selection.contains(self.handle())
    }
}

/// What a node's type is called: its label, or `(Missing)` and the type or prefab that is.
pub fn type_label(node: NodeRef) -> String {
    match (node.missing_prefab(), node.scene().catalog().node(&node.type_key())) {
        (Some(prefab), _) => format!("(Missing) {}", prefab.rsplit('/').next().unwrap_or_default()),
        (None, Some(entry)) => entry.label.clone(),
        (None, None) => format!("(Missing) {}", node.type_key()),
    }
}

/// What a node is called: its name, or without one its [`type_label`].
pub fn node_label(node: NodeRef) -> String {
    node.name().filter(|name| !name.is_empty()).map_or_else(|| type_label(node), String::from)
}

/// Whether the project lacks a node's type, or its prefab.
pub(crate) fn is_missing(node: NodeRef) -> bool {
    node.missing_prefab().is_some() || node.scene().catalog().node(&node.type_key()).is_none()
}
