//! A game's types, with a field of every shape.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use maquette_runtime::{AssetRef, ComponentType, LinearColor, NodeType, NodeTypeRegistry, RegistryError};

/// Guards a place.
#[derive(Component, Reflect, Default)]
pub struct Enemy {
    /// How much it can take.
    pub hp: u8,
    #[reflect(@0.0..=20.0)]
    pub speed: f32,
    pub weight: f64,
    pub seed: u64,
    pub debt: i64,
    pub is_boss: bool,
    pub taunt: String,
    pub aim: Vec3,
    #[reflect(@LinearColor)]
    pub tint: [f32; 4],
    pub mood: Mood,
    pub patience: Option<f32>,
    pub armor: Option<Loot>,
    pub home: Option<Entity>,
    pub icon: AssetRef,
}

#[derive(Reflect, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Mood {
    #[default]
    Calm,
    Wary(u32),
    Hunting {
        range: u32,
        howls: bool,
    },
}

#[derive(Reflect, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Element {
    #[default]
    Fire,
    Frost,
}

#[derive(Reflect, Default, PartialEq, Debug)]
pub struct Loot {
    pub item: String,
    pub count: u32,
}

#[derive(Component, Reflect)]
pub struct Chest {
    pub loot: Vec<Loot>,
    pub odds: Vec<u32>,
    pub guards: Vec<Entity>,
    pub prices: BTreeMap<String, u32>,
    pub floors: BTreeMap<i8, bool>,
    pub wards: BTreeMap<Element, f32>,
    pub tags: BTreeSet<String>,
    pub lock: (u8, String),
}

impl Default for Chest {
    fn default() -> Self {
        let (prices, floors, wards, tags) = Default::default();
        Self { loot: vec![], odds: vec![5, 7], guards: vec![], prices, floors, wards, tags, lock: (3, "iron".into()) }
    }
}

#[derive(Component, Reflect, Default)]
pub struct Health {
    pub max: u32,
}

#[derive(Component, Reflect, Default)]
pub struct Route(pub Vec<u32>);

pub fn register(registry: &mut NodeTypeRegistry) -> Result<(), RegistryError> {
    registry
        .register_node(NodeType::<Enemy>::new("EnemyNode", "Enemy").formerly("Monster").field_formerly("hp", "life"))?
        .register_node(NodeType::<Chest>::new("Chest", "Chest"))?
        .register_component(ComponentType::<Health>::new("Health"))?
        .register_component(ComponentType::with_factory("Route", || Route(vec![1, 2])))?;
    Ok(())
}
