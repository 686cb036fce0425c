//! The component that spawns a scene under its entity, and what it announces.

use std::sync::Arc;

use bevy_asset::{AssetLoadError, Handle};
use bevy_ecs::{entity::EntityIndexMap, entity_disabling::Disabled, prelude::*};
use bevy_transform::components::Transform;
use maquette_document::{Limit, Resolved};

use super::{
    SceneAsset, SceneSettings,
    live::{self, Live, LiveScenes},
    report,
    shelf::{Shelf, Version},
};
use crate::{SceneId, SceneWorld, SpawnOptions};

/// Spawns a scene under this entity, once the file and its prefabs are loaded, and keeps it in step with them.
///
/// The scene goes when this component or its entity does. To insert it again starts the scene afresh.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform)]
pub struct SceneRoot(pub Handle<SceneAsset>);

/// Beside a [`SceneRoot`], from the moment that its scene is ready.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct SceneInstance(SceneId);

impl SceneInstance {
    /// The scene that was spawned.
    pub fn id(&self) -> SceneId {
        self.0
    }
}

/// A [`SceneRoot`] has spawned its scene. Models and textures may still be loading.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct SceneReady {
    /// The entity with the [`SceneRoot`].
    pub entity: Entity,
    /// The scene beneath it.
    pub scene: SceneId,
}

/// A scene has followed a change to its file, or to one of its prefabs.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct SceneReloaded {
    /// The entity with the [`SceneRoot`], or the root of a prefab that is a scene of its own.
    pub entity: Entity,
    /// The scene, whose id stays.
    pub scene: SceneId,
}

/// A [`SceneRoot`] cannot spawn its scene. It still does so if the file is mended and reloaded.
#[derive(EntityEvent, Clone, Debug)]
pub struct SceneFailed {
    /// The entity with the [`SceneRoot`].
    pub entity: Entity,
    /// The cause, which is in the log too.
    pub error: SceneError,
}

/// Why a file gives no scene at all. Lesser faults are [`SceneDiagnostics`](crate::SceneDiagnostics).
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The file is missing or unreadable, or is no scene.
    #[error(transparent)]
    Load(Arc<AssetLoadError>),
    /// The handle is the default one, which is what the asset server gives for a path that it refuses.
    #[error("the handle names no scene: its path may be empty, or lie outside the asset folder")]
    NoAsset,
    /// Its prefabs make the scene too large or too deep.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// The entities whose scene is not spawned yet, each with the version that it failed at.
#[derive(Resource, Default)]
pub(super) struct Waiting(EntityIndexMap<Option<Version>>);

pub(super) fn start(inserted: On<Insert, SceneRoot>, mut waiting: ResMut<Waiting>) {
    waiting.0.insert(inserted.entity, None);
}

/// Observers of `Despawn` run before Bevy despawns the children, which it would do with a stack frame for each level.
pub(super) fn unload<E: EntityEvent>(
    event: On<E, SceneRoot>,
    mut commands: Commands,
    instances: Query<&SceneInstance, Allow<Disabled>>,
) {
    let entity = event.event_target();
    if let Ok(&SceneInstance(scene)) = instances.get(entity) {
        commands.entity(entity).try_remove::<SceneInstance>();
        commands.queue(move |world: &mut World| live::unload(world, scene));
    }
}

pub(super) fn spawn(world: &mut World) {
    let mut waiting = std::mem::take(&mut world.resource_mut::<Waiting>().0);
    waiting.retain(|entity, failed_at| {
        let root = world.get::<SceneRoot>(*entity).filter(|_| world.get::<SceneInstance>(*entity).is_none());
        let Some(SceneRoot(file)) = root.cloned() else { return false };
        let Some((_, version)) = Shelf::poll(world, file.id()).filter(|(_, now)| Some(*now) != *failed_at) else {
            return true;
        };
        let Some(Err(error)) = spawn_under(world, *entity, &file) else { return false };
        if !matches!(error, SceneError::Load(_)) {
            tracing::error!("{} is not spawned: {error}", report::name_of(&file));
        }
        *failed_at = Some(version);
        world.trigger(SceneFailed { entity: *entity, error });
        true
    });
    // Observers may have inserted more meanwhile, or the same again.
    let mut later = world.resource_mut::<Waiting>();
    waiting.extend(later.0.drain(..));
    later.0 = waiting;
}

fn spawn_under(world: &mut World, entity: Entity, handle: &Handle<SceneAsset>) -> Option<Result<(), SceneError>> {
    let library = Shelf::library(world);
    let (file, version) = Shelf::poll(world, handle.id())?;
    let origin = library.origin(file.path.as_ref());
    let resolved =
        file.content.clone().and_then(|asset| Ok((Resolved::new(asset.document.clone(), origin, &library)?, asset)));
    Some(resolved.map(|(resolved, asset)| {
        let live = Live::new(entity, Some(asset), handle.clone(), version);
        let names = world.resource::<SceneSettings>().names;
        let scene = world.load_scene(resolved, SpawnOptions { parent: Some(entity), names });
        // One of the game's hooks may have despawned it.
        let Ok(mut root) = world.get_entity_mut(entity) else { return live::unload(world, scene) };
        root.insert(SceneInstance(scene));
        world.resource_mut::<LiveScenes>().0.insert(scene, live);
        report::request(world, scene, [version].as_slice());
        world.trigger(SceneReady { entity, scene });
    }))
}
