//! Loading and saving with `bevy_world_serialization`. It is given only the components that a level needs.

use std::any::TypeId;

use anyhow::Result;
use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_reflect::TypeRegistry;
use bevy_transform::prelude::*;
use bevy_world_serialization::{DynamicWorld, serde::WorldDeserializer};
use serde::de::DeserializeSeed;

use super::game::{Actor, Enemy, Health, Lamp, Loot, Prop, Tags, for_actors};

/// The types that Bevy reads and writes.
pub fn registry() -> TypeRegistry {
    let mut registry = TypeRegistry::default();
    registry.register::<(Name, Transform, ChildOf, Children, Prop, Enemy, Lamp, Health, Loot, Tags)>();
    for_actors!(N => registry.register::<Actor<N>>());
    registry
}

/// No level here names an asset.
struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, type_id: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        UntypedHandle::default_for_type(type_id)
    }
}

/// Loads RON as Bevy's asset loader and spawner do, and gives what they would keep.
pub fn load_ron(world: &mut World, registry: &TypeRegistry, text: &str) -> Result<DynamicWorld> {
    load(world, registry, &mut ron::Deserializer::from_str(text)?)
}

/// Loads from any of serde's formats.
pub fn load<'de, D>(world: &mut World, registry: &TypeRegistry, from: D) -> Result<DynamicWorld>
where
    D: serde::Deserializer<'de, Error: Send + Sync + 'static>,
{
    let scene = WorldDeserializer { type_registry: registry, load_from_path: &mut NoAssets }.deserialize(from)?;
    scene.write_to_world_with(world, &mut EntityHashMap::default(), registry)?;
    Ok(scene)
}

/// Saves a whole world as RON.
pub fn save_ron(world: &World, registry: &TypeRegistry) -> Result<(String, DynamicWorld)> {
    let scene = DynamicWorld::from_world_with(world, registry);
    Ok((scene.serialize(registry)?, scene))
}
