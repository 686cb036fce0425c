//! Loading and saving with Maquette.

use anyhow::{Result, ensure};
use bevy_ecs::prelude::*;
use maquette_document::{Document, Layout, Origin};
use maquette_runtime::{ComponentType, NodeType, NodeTypeRegistry, SceneId, SceneWorld, SpawnOptions};

use super::game::{Actor, Content, Enemy, Health, Lamp, Loot, Prop, Tags, for_actors};

/// A world that has the types of `content`, with or without [`Prop`].
pub fn world(content: Content, has_props: bool) -> Result<World> {
    let mut registry = NodeTypeRegistry::default();
    registry.register_node(NodeType::<Enemy>::new("Enemy", "Enemy"))?;
    registry.register_node(NodeType::<Lamp>::new("Lamp", "Lamp"))?;
    if has_props {
        registry.register_node(NodeType::<Prop>::new("Prop", "Prop"))?;
    }
    if content == Content::Rich {
        let done =
            for_actors!(N => registry.register_node(NodeType::<Actor<N>>::new(&format!("Actor{N}"), "Actor")).is_ok());
        ensure!(!done.contains(&false));
        registry.register_component(ComponentType::<Health>::new("Health"))?;
        registry.register_component(ComponentType::<Loot>::new("Loot"))?;
        registry.register_component(ComponentType::<Tags>::new("Tags"))?;
    }
    let mut world = World::new();
    world.insert_resource(registry);
    // A game does this once, as it does Bevy's registration.
    world.scene_catalog();
    Ok(world)
}

/// Loads a file's bytes, text or baked, with names.
pub fn load(world: &mut World, bytes: Vec<u8>) -> Result<SceneId> {
    let scene = world.resolve_scene(Document::from_bytes(bytes)?, Origin::default())?;
    Ok(world.load_scene(scene, SpawnOptions { names: true, parent: None }))
}

/// Saves entities that were made in code.
pub fn save(world: &mut World, root: Entity, layout: Layout) -> Result<String> {
    Ok(world.capture_new(&[root], "Level", layout, &Origin::default())?.text)
}
