//! The editor's view-model: several open scenes over one world. It knows nothing of egui.

mod editing;
mod files;
mod moving_assets;
mod naming;
mod nodes;
mod outline;
mod prefabs;
mod rows;
mod search;
mod structure;
mod undo;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use maquette_document::{
    AssetPath, ClipError, ConvertError, EditError, Library, Limit, NodeRef, PrefabChangeError, ReadError, Resolved,
    file::FileError, merge::MergeError, refactor::RefactorError,
};
use maquette_runtime::{CaptureError, NoSuchScene, SceneId, SceneWorld, SpawnOptions};

pub(crate) use files::SceneFile;
pub use files::{DiskChange, Saved, Snapshot};
pub(crate) use naming::{counted, name_for, stem_of, subject};
pub(crate) use nodes::is_missing;
pub use nodes::{EntityNode, SceneNode, node_label, type_label};
pub use rows::Row;
pub(crate) use structure::{is_model, is_placeable};

use crate::{NodeHandle, SelectMode, Selection};

/// Why the [`SceneGraph`] refused something. Its scenes are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what the variant is")]
pub enum GraphError {
    #[error(transparent)]
    NoSuchScene(#[from] NoSuchScene),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Convert(#[from] ConvertError),
    #[error(transparent)]
    Merge(#[from] MergeError),
    #[error(transparent)]
    Refactor(#[from] RefactorError),
    #[error(transparent)]
    Capture(#[from] CaptureError),
    #[error(transparent)]
    Prefab(#[from] PrefabChangeError),
    #[error(transparent)]
    Clip(#[from] ClipError),
    #[error("the clipboard holds no nodes")]
    NothingCopied,
    #[error("the scene has no file yet")]
    Untitled,
    #[error("{0} is open as another scene: close that one first")]
    OpenElsewhere(AssetPath),
    #[error("{0} is neither a scene nor a model")]
    NotPlaceable(AssetPath),
}

/// The open scenes with their histories, and what the user has selected and expanded.
///
/// The scenes themselves live in a [`World`], and each method must be given the same one.
///
/// ```
/// use bevy_ecs::world::World;
/// use maquette_document::Place;
/// use maquette_editor::SceneGraph;
///
/// let (mut world, mut graph) = (World::new(), SceneGraph::default());
/// let scene = graph.new_scene(&mut world)?;
/// let lamp = graph.add_entity(&mut world, scene, Place::default(), "Light", "Lamp")?;
/// assert_eq!(graph.entity_node(&world, lamp).map(|node| node.depth()), Some(1));
///
/// graph.undo(&mut world, scene)?;
/// assert!(graph.entity_node(&world, lamp).is_none());
/// # Ok::<(), maquette_editor::GraphError>(())
/// ```
#[derive(Default)]
pub struct SceneGraph {
    library: Library,
    scenes: BTreeMap<SceneId, SceneNode>,
    active: Option<SceneId>,
    selection: Selection,
    revision: u64,
    /// The scenes whose latest step belongs to the gesture under way.
    gesture: Vec<SceneId>,
    ties: Vec<undo::Tie>,
    search: String,
    notes: Vec<String>,
}

impl SceneGraph {
    /// A graph with no scenes, for the project that `library` belongs to.
    pub fn new(library: Library) -> Self {
        Self { library, ..Self::default() }
    }

    /// Closes every scene, saved or not, and turns to the project that `library` belongs to.
    pub(crate) fn reset(&mut self, world: &mut World, library: Library) {
        self.scenes.keys().for_each(|&scene| drop(world.unload_scene(scene)));
        self.selection.select([], SelectMode::Replace);
        // Panels key their caches by the revisions, so those must not start again.
        let (selection, revision) = (std::mem::take(&mut self.selection), self.revision + 1);
        *self = Self { selection, revision, ..Self::new(library) };
    }

    /// Spawns a scene into the world and makes it the active one. It has no file until it is saved as one.
    pub fn add_scene(&mut self, world: &mut World, scene: Resolved) -> SceneId {
        let mut node = SceneNode::new(&scene, world.load_scene(scene.clone(), SpawnOptions::default()));
        let id = node.id;
        self.revision += 1;
        node.revision = self.revision;
        scene.roots().take(2).for_each(|root| node.outline.set_expanded(root.key(), true));
        node.lay_out(&scene, &self.search);
        self.scenes.insert(id, node);
        self.active = Some(id);
        id
    }

    /// Closes a scene, saved or not, and despawns its entities.
    pub fn remove_scene(&mut self, world: &mut World, scene: SceneId) {
        let Some(closed) = self.scenes.remove(&scene) else { return };
        world.unload_scene(scene);
        self.revision += 1;
        self.untie(scene);
        self.gesture.retain(|&own| own != scene);
        self.selection.renew(|node| (node.scene != scene).then_some(node));
        self.active = self.active.filter(|&active| active != scene).or(self.scenes.keys().next_back().copied());
        // Its instances go back to what its file says.
        if let Some(path) = closed.path().filter(|path| self.library.contains(path)) {
            self.library.forget(path);
            self.refresh(world);
        }
    }

    /// An open scene.
    pub fn scene_node(&self, scene: SceneId) -> Option<&SceneNode> {
        self.scenes.get(&scene)
    }

    /// The open scenes, oldest first.
    pub fn scenes(&self) -> impl Iterator<Item = &SceneNode> {
        self.scenes.values()
    }

    /// The open scene whose file is `path`.
    pub fn scene_at(&self, path: &AssetPath) -> Option<SceneId> {
        self.scenes().find(|scene| scene.path() == Some(path)).map(SceneNode::id)
    }

    /// The scene that commands act on.
    pub fn active(&self) -> Option<SceneId> {
        self.active
    }

    /// Makes an open scene the one that commands act on, and deselects the nodes of all others.
    pub fn activate(&mut self, scene: SceneId) {
        if self.scenes.contains_key(&scene) {
            self.active = Some(scene);
            self.selection.renew(|node| (node.scene == scene).then_some(node));
        }
    }

    /// A number that changes whenever any open scene does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A node of an open scene, in constant time.
    pub fn entity_node<'a>(&'a self, world: &'a World, node: NodeHandle) -> Option<EntityNode<'a>> {
        let loaded = world.scene(node.scene)?;
        Some(EntityNode::new(self, self.scene_node(node.scene)?, loaded, loaded.resolved().node(node.key)?))
    }

    /// The node that an entity of the world is, in constant time.
    pub fn node_of<'a>(&'a self, world: &'a World, entity: Entity) -> Option<EntityNode<'a>> {
        let scene = *world.get::<SceneId>(entity)?;
        self.entity_node(world, NodeHandle::new(scene, world.scene(scene)?.table().key(entity)?))
    }

    /// The node of a scene with an id (`41`), an address (`41/9`) or a path of names (`/Keep/Gate`).
    pub fn find<'a>(&'a self, world: &'a World, scene: SceneId, node: &str) -> Option<EntityNode<'a>> {
        self.entity_node(world, NodeHandle::new(scene, resolved(world, scene).ok()?.select(node).ok()?.key()))
    }

    /// Every node of a scene, in hierarchy order.
    pub fn entities_in_scene<'a>(&'a self, world: &'a World, scene: SceneId) -> impl Iterator<Item = EntityNode<'a>> {
        self.scene_node(scene).zip(world.scene(scene)).into_iter().flat_map(move |(scene, loaded)| {
            loaded.resolved().nodes().map(move |(node, _)| EntityNode::new(self, scene, loaded, node))
        })
    }

    /// The selected nodes.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Changes the selection. The scene of its primary node becomes the active one.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = NodeHandle>, mode: SelectMode) {
        let scenes = &self.scenes;
        self.selection.select(nodes.into_iter().filter(|node| scenes.contains_key(&node.scene)), mode);
        self.active = self.selection.primary().map(|node| node.scene).or(self.active);
    }

    /// What the user should be told of the edits since this was last called.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    fn scene(&self, scene: SceneId) -> Result<&SceneNode, NoSuchScene> {
        self.scenes.get(&scene).ok_or(NoSuchScene(scene))
    }

    fn scene_mut(&mut self, scene: SceneId) -> Result<&mut SceneNode, NoSuchScene> {
        self.scenes.get_mut(&scene).ok_or(NoSuchScene(scene))
    }
}

/// A scene of the world.
pub(crate) fn resolved(world: &World, scene: SceneId) -> Result<&Resolved, NoSuchScene> {
    Ok(world.scene(scene).ok_or(NoSuchScene(scene))?.resolved())
}

/// A node of a scene of the world.
pub(crate) fn node_ref(world: &World, node: NodeHandle) -> Result<NodeRef<'_>, GraphError> {
    Ok(resolved(world, node.scene)?.node(node.key).ok_or(EditError::Gone)?)
}
