//! Spawning a prefab from code: into the scene of its parent, or as a small scene of its own.

use bevy_asset::Handle;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_transform::components::Transform;
use maquette_document::{
    AssetPath, Document, Edit, EditError, JsonBuf, Library, NodeId, Place, Pose, ReadError, Resolved,
};
use serde::Serialize;

use super::{
    SceneAsset, SceneError, SceneInstance, SceneRoot, SceneSettings,
    live::{self, Live, LiveScenes},
    report,
    shelf::{Shelf, Version},
};
use crate::{SceneId, SceneWorld, SpawnOptions};

/// An instance of a prefab, for [`PrefabCommands::spawn_prefab`] or [`PrefabWorld::spawn_prefab`].
///
/// Without a parent it is a small scene of its own, which goes when its root entity does. Either way it follows
/// changes to the prefab's file.
#[must_use]
pub struct Prefab {
    file: Handle<SceneAsset>,
    transform: Option<Transform>,
    name: Option<String>,
    parent: Option<Entity>,
    overrides: Vec<(String, Result<JsonBuf, SpawnError>)>,
    finishers: Vec<Box<dyn FnOnce(&mut EntityWorldMut) + Send + Sync>>,
}

/// Why a prefab was not spawned.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// The prefab, one that it holds, or the scene that it should join has not arrived yet.
    #[error("it is still loading")]
    Loading,
    /// The prefab's file gives no scene.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// An instance names its prefab by path.
    #[error("a prefab must come from a file")]
    NoFile,
    /// The parent, or the instance itself, was despawned.
    #[error("its entity or its parent is despawned")]
    Despawned,
    /// The parent's scene cannot take the instance.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The value of an override cannot be written as JSON.
    #[error("the value for `{field}` is no JSON: {cause}")]
    Value {
        /// The override's field.
        field: String,
        /// What the serializer said.
        cause: String,
    },
    /// An override passes a limit.
    #[error(transparent)]
    Overrides(#[from] ReadError),
}

impl Prefab {
    /// An instance that is just as the file has it.
    pub fn new(file: Handle<SceneAsset>) -> Self {
        Self { file, transform: None, name: None, parent: None, overrides: Vec::new(), finishers: Vec::new() }
    }

    /// Places it, relative to its parent.
    pub fn at(self, transform: Transform) -> Self {
        Self { transform: Some(transform), ..self }
    }

    /// Names it. The default is the name of the prefab's root.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Gives it a parent. Under a node, or a [`SceneRoot`], it joins that scene: it is found, saved and unloaded with
    /// it. Under the [`SceneRoot`] of a tree, its parent is the tree's root. [`NotSaved`](crate::NotSaved) keeps it
    /// out of the file.
    pub fn under(self, parent: Entity) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Overrides a field, named as in a file: `props/hp` of the root, or `7/props/intensity` of node 7.
    ///
    /// The value is as a file would have it too: a number, a string, an array, or any other JSON.
    pub fn set(mut self, field: impl Into<String>, value: impl Serialize) -> Self {
        let field = field.into();
        let json = serde_json::to_string(&value).map_err(|error| error.to_string());
        let json = json.and_then(|text| text.parse::<JsonBuf>().map_err(|error| error.to_string()));
        let json = json.map_err(|cause| SpawnError::Value { field: field.clone(), cause });
        self.overrides.push((field, json));
        self
    }

    /// Runs `finish` on the instance's root once it is spawned, to insert components or to learn its entity.
    pub fn then(mut self, finish: impl FnOnce(&mut EntityWorldMut) + Send + Sync + 'static) -> Self {
        self.finishers.push(Box::new(finish));
        self
    }

    /// The instance as a file would have it.
    fn node(&self, prefab: &str) -> JsonBuf {
        JsonBuf::write(|out| {
            let mut node = out.object();
            node.member("prefab").string(prefab);
            self.name.as_ref().inspect(|name| node.member("name").string(name));
            if let Some(Transform { translation, rotation, scale }) = self.transform {
                let pose = Pose { position: translation, scale, ..Pose::IDENTITY }.with_rotation(rotation);
                // Each part is written, since one that is left out would be the prefab's.
                let mut parts = node.member("transform").object();
                Pose::PARTS.iter().zip(pose.parts()).for_each(|(key, part)| parts.member(key).floats(&part.to_array()));
            }
            if !self.overrides.is_empty() {
                let mut overrides = node.member("overrides").object();
                for (field, value) in &self.overrides {
                    value.iter().for_each(|value| overrides.member(field).verbatim(value));
                }
            }
        })
    }

    fn spawn(&mut self, world: &mut World) -> Result<Entity, SpawnError> {
        self.overrides.iter().try_for_each(|(_, value)| value.as_ref().map(drop).map_err(SpawnError::clone))?;
        let host = self.parent.map(|parent| host_at(world, parent)).transpose()?.flatten();
        let library = Shelf::library(world);
        let (file, version) = Shelf::poll(world, self.file.id()).ok_or(SpawnError::Loading)?;
        file.content.as_ref().map_err(SceneError::clone)?;
        let path = file.path.clone().ok_or(SpawnError::NoFile)?;
        let (scene, entity) = match host {
            Some((scene, place)) => self.join(world, scene, place, &path, version)?,
            None => self.stand_alone(world, &library, &path, version)?,
        };
        // Instances that override the same fields mostly have the same faults, and a game may spawn thousands.
        let fields: Vec<_> = self.overrides.iter().map(|(field, _)| field).collect();
        report::request(world, scene, (version, fields));
        for finish in self.finishers.drain(..) {
            finish(&mut world.get_entity_mut(entity).or(Err(SpawnError::Despawned))?);
        }
        world.flush();
        Ok(entity)
    }

    fn stand_alone(
        &self,
        world: &mut World,
        library: &Library,
        path: &AssetPath,
        version: Version,
    ) -> Result<(SceneId, Entity), SpawnError> {
        // With the instance at its root this is a variant, so its nodes have the ids that they have in the prefab.
        let document = Document::from_string(self.node(&path.to_string()).to_string())?;
        let resolved = Resolved::new(document, library.origin(None), library).map_err(SceneError::from)?;
        let key = resolved.roots().next_key();
        let names = world.resource::<SceneSettings>().names;
        let scene = world.load_scene(resolved, SpawnOptions { parent: self.parent, names });
        let entity = world.scene(scene).zip(key).and_then(|(loaded, key)| loaded.table().entity(key));
        let Some(mut root) = entity.and_then(|entity| world.get_entity_mut(entity).ok()) else {
            live::unload(world, scene);
            return Err(SpawnError::Despawned);
        };
        let entity = root.insert(FromCode::Scene(scene)).id();
        world.resource_mut::<LiveScenes>().0.insert(scene, Live::new(entity, None, self.file.clone(), version));
        Ok((scene, entity))
    }

    fn join(
        &self,
        world: &mut World,
        scene: SceneId,
        place: Place,
        path: &AssetPath,
        version: Version,
    ) -> Result<(SceneId, Entity), SpawnError> {
        let add = |resolved: &mut Resolved| {
            let id = resolved.fresh_id();
            let add = Edit::Add { place, id: Some(id), node: self.node(&resolved.origin().spell(path)) };
            resolved.apply(add.clone()).map(|applied| (id, add, applied.created.first().copied()))
        };
        let (id, add, key) = world.edit_scene(scene, add).or(Err(SpawnError::Despawned))?.0?;
        let rank = world.resource_mut::<Backlog>().next_rank();
        if let Some(live) = world.resource_mut::<LiveScenes>().0.get_mut(&scene) {
            live.joined.insert(id, (rank, add));
            if live.files.iter().all(|(file, _)| *file != self.file) {
                live.files.push((self.file.clone(), version));
            }
        }
        let entity = world.scene(scene).zip(key).and_then(|(loaded, key)| loaded.table().entity(key));
        let mut root = entity.and_then(|entity| world.get_entity_mut(entity).ok()).ok_or(SpawnError::Despawned)?;
        Ok((scene, root.insert(FromCode::Node(scene, id)).id()))
    }
}

/// The scene that a child of `parent` joins, and its place there.
fn host_at(world: &World, parent: Entity) -> Result<Option<(SceneId, Place)>, SpawnError> {
    let entity = world.get_entity(parent).or(Err(SpawnError::Despawned))?;
    if entity.contains::<SceneRoot>() {
        return Ok(Some((entity.get::<SceneInstance>().ok_or(SpawnError::Loading)?.id(), Place::default())));
    }
    let Some(&id) = entity.get::<SceneId>() else { return Ok(None) };
    // A scene is absent while it is spawned or reloaded, which is just when a node's own observers ask for this.
    let node = world.scene(id).ok_or(SpawnError::Loading)?.node_of(parent);
    let is_live = world.resource::<LiveScenes>().0.contains_key(&id);
    Ok(node.filter(|_| is_live).map(|node| (id, Place::under(node.address()))))
}

/// Spawns prefabs at once.
pub trait PrefabWorld {
    /// Spawns an instance, and gives its root. Fails with [`SpawnError::Loading`] if its files are not all there.
    fn spawn_prefab(&mut self, prefab: Prefab) -> Result<Entity, SpawnError>;
}

impl PrefabWorld for World {
    fn spawn_prefab(&mut self, mut prefab: Prefab) -> Result<Entity, SpawnError> {
        prefab.spawn(self)
    }
}

/// Spawns prefabs from systems.
pub trait PrefabCommands {
    /// Spawns an instance with the other commands, or else as soon as its files have loaded. A failure is logged.
    fn spawn_prefab(&mut self, prefab: Prefab);
}

impl PrefabCommands for Commands<'_, '_> {
    fn spawn_prefab(&mut self, prefab: Prefab) {
        self.queue(|world: &mut World| spawn_or_wait(world, prefab));
    }
}

/// On the root of an instance that code spawned: what goes when that entity does.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(super) enum FromCode {
    Scene(SceneId),
    Node(SceneId, NodeId),
}

#[derive(Resource, Default)]
pub(super) struct Backlog {
    waiting: Vec<Prefab>,
    despawned: Vec<(SceneId, NodeId)>,
    joined: u64,
}

impl Backlog {
    fn next_rank(&mut self) -> u64 {
        self.joined += 1;
        self.joined
    }
}

fn spawn_or_wait(world: &mut World, mut prefab: Prefab) {
    match prefab.spawn(world) {
        Ok(_) | Err(SpawnError::Despawned) => {}
        Err(SpawnError::Loading) => world.resource_mut::<Backlog>().waiting.push(prefab),
        Err(error) => tracing::error!("{} is not spawned: {error}", report::name_of(&prefab.file)),
    }
}

pub(super) fn spawn_waiting(world: &mut World) {
    std::mem::take(&mut world.resource_mut::<Backlog>().waiting).into_iter().for_each(|it| spawn_or_wait(world, it));
}

pub(super) fn note_despawn(
    despawn: On<Despawn, FromCode>,
    mut commands: Commands,
    roots: Query<&FromCode, Allow<Disabled>>,
    mut backlog: ResMut<Backlog>,
) {
    match roots.get(despawn.entity) {
        Ok(&FromCode::Scene(scene)) => commands.queue(move |world: &mut World| live::unload(world, scene)),
        Ok(&FromCode::Node(scene, id)) => backlog.despawned.push((scene, id)),
        Err(_) => {}
    }
}

/// Takes despawned instances out of the scenes that they joined, which would otherwise fill up with them.
pub(super) fn drop_despawned(world: &mut World) {
    for (scene, id) in std::mem::take(&mut world.resource_mut::<Backlog>().despawned) {
        if world.resource_mut::<LiveScenes>().0.get_mut(&scene).and_then(|live| live.joined.remove(&id)).is_some() {
            // It fails only if the node went with its parent.
            _ = world.edit_scene(scene, |resolved| resolved.apply(Edit::remove(id)));
        }
    }
}
