//! Which entity is which node.

use std::sync::OnceLock;

use bevy_ecs::entity::{Entity, EntityHashMap};
use maquette_document::{NodeKey, NodeMap};

/// The entity of each node of one loaded scene, and the reverse. An entity that the game despawned stays listed.
#[derive(Default)]
pub struct IdRemapTable {
    entities: NodeMap<Entity>,
    /// Made when it is first needed: many games never ask.
    keys: OnceLock<EntityHashMap<NodeKey>>,
}

impl IdRemapTable {
    /// The entity of a node.
    #[inline]
    pub fn entity(&self, key: NodeKey) -> Option<Entity> {
        self.entities.get(key).copied()
    }

    /// The node of an entity.
    pub fn key(&self, entity: Entity) -> Option<NodeKey> {
        self.keys.get_or_init(|| self.iter().map(|(key, entity)| (entity, key)).collect()).get(&entity).copied()
    }

    /// Every node with its entity, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = (NodeKey, Entity)> {
        self.entities.iter().map(|(key, &entity)| (key, entity))
    }

    #[inline]
    pub(super) fn insert(&mut self, key: NodeKey, entity: Entity) {
        *self.entities.entry(key) = Some(entity);
        self.keys.get_mut().map(|keys| keys.insert(entity, key));
    }

    pub(super) fn remove(&mut self, key: NodeKey) -> Option<Entity> {
        let entity = self.entities.entry(key).take()?;
        self.keys.get_mut().map(|keys| keys.remove(&entity));
        Some(entity)
    }
}
