//! A small game: the types that generated scenes use, and its worlds as text to compare.

use std::collections::BTreeMap;

use bevy_ecs::{entity::EntityHashMap, entity_disabling::Disabled, prelude::*};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_runtime::{
    AssetRef, CameraNode, ComponentType, LightNode, MainCamera, NodeDisabled, NodeType, NodeTypeRegistry, Placeholder,
    SceneId, SceneWorld,
};

use crate::support::Build;

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
pub struct Enemy {
    pub hp: u32,
    pub home: Option<Entity>,
    pub icon: AssetRef,
    pub loot: Vec<Loot>,
    pub mood: Mood,
    pub foes: BTreeMap<String, Entity>,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
pub struct Loot {
    pub owner: Entity,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Calm,
    Hunting(Entity),
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
pub struct Health {
    pub max: f32,
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
pub struct Follow(pub Entity);

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
pub struct Lock {
    pub key: Entity,
}

/// A build with all the game's types.
pub fn game() -> World {
    build(|_| true)
}

/// A build with the types whose keys `has` picks.
pub fn build(has: impl Fn(&str) -> bool) -> World {
    let mut world = World::new();
    if has("Enemy") {
        world = world.node(NodeType::<Enemy>::new("Enemy", "Enemy").formerly("Monster").field_formerly("hp", "health"));
    }
    if has("Health") {
        world = world.part(ComponentType::<Health>::new("Health").field_formerly("max", "maximum"));
    }
    if has("Follow") {
        world = world.part(ComponentType::<Follow>::from_fields("Follow"));
    }
    if has("Lock") { world.part(ComponentType::<Lock>::from_fields("Lock")) } else { world }
}

/// The entities beneath a scene's parent, in the order of Bevy's hierarchy, each with its depth.
pub fn entities(world: &World, id: SceneId) -> Vec<(Entity, usize)> {
    let (mut found, mut open) = (Vec::new(), vec![(world.scene(id).unwrap().options().parent.unwrap(), 0)]);
    while let Some((entity, depth)) = open.pop() {
        found.extend((depth > 0).then_some((entity, depth)));
        for &child in world.get::<Children>(entity).into_iter().flatten().rev() {
            assert_eq!(world.get(child), Some(&ChildOf(entity)));
            open.push((child, depth + 1));
        }
    }
    found
}

/// A line for each entity of a scene, with all that it holds. A reference is the number of its target's line.
pub fn snapshot(world: &World, id: SceneId) -> Vec<String> {
    let found = entities(world, id);
    let places: EntityHashMap<usize> = found.iter().map(|&(entity, _)| entity).zip(0..).collect();
    let place = |entity: &Entity| {
        assert!(places.contains_key(entity) || world.get_entity(*entity).is_err(), "a reference leaves its scene");
        places.get(entity)
    };
    let enemy = |Enemy { hp, home, icon, loot, mood, foes }: &Enemy| {
        let loot: Vec<_> = loot.iter().map(|loot| place(&loot.owner)).collect();
        let foes: Vec<_> = foes.iter().map(|(name, foe)| (name, place(foe))).collect();
        let prey = if let Mood::Hunting(prey) = mood { Some(place(prey)) } else { None };
        format!("{:?}", (hp, home.as_ref().and_then(place), icon, loot, prey, foes))
    };
    let line = |&(entity, depth): &(Entity, usize)| {
        let entity = world.entity(entity);
        assert_eq!(entity.get(), Some(&id));
        let key = world.resource::<NodeTypeRegistry>().type_of(entity).map(|info| info.key());
        let flags = [entity.contains::<Disabled>(), entity.contains::<NodeDisabled>(), entity.contains::<MainCamera>()];
        let common = (entity.get::<Name>().map(Name::as_str), flags, entity.get::<Transform>());
        let types = (key, entity.get::<Placeholder>().map(|it| &it.key), entity.get().map(enemy));
        let built_in = (entity.get::<CameraNode>(), entity.get::<LightNode>());
        let links = (entity.get().map(|Follow(to)| place(to)), entity.get().map(|Lock { key }| place(key)));
        format!("{depth} {common:?} {types:?} {built_in:?} {links:?} {:?}", entity.get::<Health>())
    };
    found.iter().map(line).collect()
}
