//! Scenes in a world: loading them, making them follow edits, and unloading them.

mod hierarchy;
mod loaded;
mod spawn;
mod sync;
mod table;

use std::{collections::BTreeMap, sync::Arc};

use bevy_ecs::prelude::*;
use maquette_document::{Applied, Catalog, Changes, Document, Layout, Library, Limit, Origin, Resolved};

pub use hierarchy::despawn_subtrees;
pub use loaded::LoadedScene;
pub(crate) use spawn::transform_of;
pub use table::IdRemapTable;

use crate::{Capture, CaptureError, NewScene, NodeDisabled, SceneId, capture, registry::Types};

/// How a scene enters a world.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpawnOptions {
    /// The entity that its top-level nodes go under.
    pub parent: Option<Entity>,
    /// Whether named nodes get Bevy's `Name`.
    pub names: bool,
}

/// The scenes that a world has loaded. One is absent while it is being spawned or edited.
#[derive(Resource, Default)]
pub struct Scenes {
    loaded: BTreeMap<SceneId, Box<LoadedScene>>,
    next: u32,
}

impl Scenes {
    /// One loaded scene.
    pub fn get(&self, id: SceneId) -> Option<&LoadedScene> {
        self.loaded.get(&id).map(|scene| &**scene)
    }

    /// All loaded scenes, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &LoadedScene> {
        self.loaded.values().map(|scene| &**scene)
    }
}

/// A [`SceneId`] that the world does not have, or no longer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not loaded")]
pub struct NoSuchScene(pub SceneId);

/// Loads, edits and captures scenes in a [`World`], with the types of its [`NodeTypeRegistry`](crate::NodeTypeRegistry).
pub trait SceneWorld {
    /// The world's types as plain data: the registered ones, and the game's other reflected components.
    fn scene_catalog(&mut self) -> Arc<Catalog>;

    /// Gives a document its meaning with the world's types, reading its prefabs from disk.
    fn resolve_scene(&mut self, document: impl Into<Arc<Document>>, origin: Origin) -> Result<Resolved, Limit>;

    /// Spawns an entity for each node. Every entity exists before any gets its data, so hooks and observers see
    /// live references. Unless the scene has a project's schema, its library takes on the world's types.
    fn load_scene(&mut self, scene: Resolved, options: SpawnOptions) -> SceneId;

    /// A loaded scene.
    fn scene(&self, id: SceneId) -> Option<&LoadedScene>;

    /// Changes a loaded scene, by edits, undo or a reload, and then changes in the world only what changed in it.
    ///
    /// Entities keep their identity and the rest of their state. Those that the game despawned stay gone.
    fn edit_scene<R>(
        &mut self,
        id: SceneId,
        edit: impl FnOnce(&mut Resolved) -> R,
    ) -> Result<(R, Changes), NoSuchScene>;

    /// Despawns a scene's entities, wherever they are now, and all beneath them.
    fn unload_scene(&mut self, id: SceneId) -> Option<Resolved>;

    /// Sets a node's own flag in the world, and disables or enables the nodes beneath it to match.
    fn set_node_enabled(&mut self, entity: Entity, enabled: bool);

    /// Compares a scene's entities with what loading it would give, and tells the difference as an edit.
    fn capture(&mut self, id: SceneId) -> Result<Capture, CaptureError>;

    /// Applies a capture to its scene, leaving the world as it is. Entities that were made in code join the scene.
    fn commit_capture(&mut self, id: SceneId, capture: Capture) -> Result<Applied, CaptureError>;

    /// Writes entities that were made in code, and all beneath them, as a new scene that will live at `origin`.
    fn capture_new(
        &mut self,
        roots: &[Entity],
        name: &str,
        layout: Layout,
        origin: &Origin,
    ) -> Result<NewScene, CaptureError>;
}

impl SceneWorld for World {
    fn scene_catalog(&mut self) -> Arc<Catalog> {
        Types::of(self).catalog.clone()
    }

    fn resolve_scene(&mut self, document: impl Into<Arc<Document>>, origin: Origin) -> Result<Resolved, Limit> {
        Resolved::new(document, origin.clone(), &Library::on_disk(self.scene_catalog(), origin))
    }

    fn load_scene(&mut self, mut scene: Resolved, options: SpawnOptions) -> SceneId {
        let types = Types::of(self);
        if !scene.catalog().complete && !Arc::ptr_eq(scene.catalog(), &types.catalog) {
            scene.library().set_catalog(types.catalog.clone());
            // Past a limit the scene stays as it was resolved, which is still a good one.
            _ = scene.refresh();
        }
        scene.take_changes();
        let mut scenes = self.get_resource_or_init::<Scenes>();
        let id = SceneId(scenes.next);
        scenes.next = scenes.next.wrapping_add(1);
        let mut loaded = Box::new(LoadedScene::new(id, scene, types, options));
        loaded.spawn_all(self);
        self.get_resource_or_init::<Scenes>().loaded.insert(id, loaded);
        id
    }

    fn scene(&self, id: SceneId) -> Option<&LoadedScene> {
        self.get_resource::<Scenes>()?.get(id)
    }

    fn edit_scene<R>(
        &mut self,
        id: SceneId,
        edit: impl FnOnce(&mut Resolved) -> R,
    ) -> Result<(R, Changes), NoSuchScene> {
        with_scene(self, id, |world, scene| {
            let result = edit(&mut scene.resolved);
            let changes = scene.resolved.take_changes();
            scene.sync(world, &changes);
            (result, changes)
        })
    }

    fn unload_scene(&mut self, id: SceneId) -> Option<Resolved> {
        let scene = self.get_resource_mut::<Scenes>()?.loaded.remove(&id)?;
        despawn_subtrees(self, scene.resolved.roots().filter_map(|root| scene.table.entity(root.key())).collect());
        let strays = scene.table.iter().map(|(_, entity)| entity).filter(|&entity| self.get_entity(entity).is_ok());
        despawn_subtrees(self, strays.collect());
        Some(scene.resolved)
    }

    fn set_node_enabled(&mut self, entity: Entity, enabled: bool) {
        if let Ok(mut node) = self.get_entity_mut(entity) {
            _ = if enabled { node.remove::<NodeDisabled>() } else { node.insert(NodeDisabled) };
            hierarchy::propagate_disabled(self, entity);
        }
    }

    fn capture(&mut self, id: SceneId) -> Result<Capture, CaptureError> {
        let members = self
            .query_filtered::<(Entity, &SceneId), Allow<bevy_ecs::entity_disabling::Disabled>>()
            .iter(self)
            .filter(|&(_, own)| *own == id)
            .map(|(entity, _)| entity)
            .collect();
        capture::loaded(self, self.scene(id).ok_or(NoSuchScene(id))?, members)
    }

    fn commit_capture(&mut self, id: SceneId, capture: Capture) -> Result<Applied, CaptureError> {
        with_scene(self, id, |world, scene| {
            let applied = scene.resolved.apply(capture.edit)?;
            scene.adopt(world, &capture.newcomers);
            Ok(applied)
        })?
    }

    fn capture_new(
        &mut self,
        roots: &[Entity],
        name: &str,
        layout: Layout,
        origin: &Origin,
    ) -> Result<NewScene, CaptureError> {
        let types = Types::of(self);
        capture::first(self, &types, roots, name, layout, origin)
    }
}

/// Takes a scene out of the world while both change. Hooks that run meanwhile can still use other scenes.
fn with_scene<R>(
    world: &mut World,
    id: SceneId,
    change: impl FnOnce(&mut World, &mut LoadedScene) -> R,
) -> Result<R, NoSuchScene> {
    let mut scene = world.get_resource_or_init::<Scenes>().loaded.remove(&id).ok_or(NoSuchScene(id))?;
    let result = change(world, &mut scene);
    world.get_resource_or_init::<Scenes>().loaded.insert(id, scene);
    Ok(result)
}
