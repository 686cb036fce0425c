//! From paths and ids to entities, and back, inside systems.

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use maquette_document::{NodeRef, SelectError};

use super::SceneInstance;
use crate::{LoadedScene, SceneId, Scenes};

/// Finds the nodes of the scenes in a world.
#[derive(SystemParam)]
pub struct SceneNodes<'w, 's> {
    scenes: Res<'w, Scenes>,
    entities: Query<'w, 's, (Option<&'static SceneInstance>, Option<&'static SceneId>), Allow<Disabled>>,
}

/// Why no entity was found.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FindError {
    /// The entity to search from belongs to no scene.
    #[error("entity {0} is no node, and holds no scene that is ready")]
    NoScene(Entity),
    /// The scene has the node, but the game despawned its entity.
    #[error("node {0} is despawned")]
    Despawned(String),
    /// The scene has no such node, or several.
    #[error(transparent)]
    Select(#[from] SelectError),
}

impl SceneNodes<'_, '_> {
    /// The scene that `entity` holds with a [`SceneRoot`](crate::SceneRoot), or else is a node of.
    pub fn scene(&self, entity: Entity) -> Option<&LoadedScene> {
        let (held, own) = self.entities.get(entity).ok()?;
        self.scenes.get(held.map(SceneInstance::id).or(own.copied())?)
    }

    /// The node with a path of names (`/Keep/Gate`), an id (`41`) or an address (`41/9`), in the
    /// [scene](Self::scene) of `within`.
    pub fn find(&self, within: Entity, node: &str) -> Result<Entity, FindError> {
        let entity = self.scene(within).ok_or(FindError::NoScene(within))?.find(node)?;
        self.entities.contains(entity).then_some(entity).ok_or_else(|| FindError::Despawned(node.to_owned()))
    }

    /// The node that `entity` was spawned for, which knows its name, path and address.
    pub fn node(&self, entity: Entity) -> Option<NodeRef<'_>> {
        self.scenes.get(*self.entities.get(entity).ok()?.1?)?.node_of(entity)
    }
}
