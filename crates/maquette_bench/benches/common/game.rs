//! The game's types, and its levels as typed values.

use std::collections::BTreeMap;

use bevy_ecs::{prelude::*, relationship::RelationshipHookMode};
use bevy_math::{Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use maquette_bench::Shape;

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Prop {
    path: String,
    layer: u32,
}

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Enemy {
    hp: u32,
    speed: f32,
    #[entities]
    target: Option<Entity>,
}

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Lamp {
    color: [f32; 3],
    intensity: f32,
}

/// Fifty node types of one shape.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Actor<const N: usize> {
    mood: Mood,
    route: Vec<Vec3>,
    #[entities]
    friend: Option<Entity>,
}

#[derive(Reflect, Clone, Default)]
enum Mood {
    #[default]
    Calm,
    Alert(f32),
    Hunting {
        range: f32,
        gives_up: bool,
    },
}

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Health {
    now: u32,
    most: u32,
}

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Loot {
    items: BTreeMap<String, u32>,
}

#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component)]
pub struct Tags(Vec<String>);

/// Gives an array with `$body` for each of the fifty [`Actor`]s.
macro_rules! for_actors {
    ($n:ident => $body:expr) => {
        $crate::common::game::for_actors!($n => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24
            25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49)
    };
    ($n:ident => $body:expr; $($number:literal)*) => {
        [$({ const $n: usize = $number; $body }),*]
    };
}
pub(crate) use for_actors;

/// What a level's nodes hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Half props, a quarter enemies, a tenth lamps, the rest plain.
    Standard,
    /// Fifty types and two or three components a node, with enums, lists and maps.
    Rich,
}

/// Spawns a bushy level from typed code, in the quickest way known, and gives its root.
pub fn spawn(world: &mut World, nodes: usize, content: Content) -> Entity {
    let entities: Vec<_> = world.spawn_batch(std::iter::repeat_n((), nodes)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for (index, &entity) in entities.iter().enumerate() {
        let [x, y, z, turn] = [100.0, 10.0, 100.0, 6.0].map(|size| (random.f32() - 0.5) * size);
        let children = entities.get(index * 8 + 1..).unwrap_or_default();
        let node = Node {
            entity: world.entity_mut(entity),
            own: (
                Name::new(format!("Node {index}")),
                Transform::from_xyz(x, y, z).with_rotation(Quat::from_rotation_y(turn)),
            ),
            parent: (index > 0).then(|| ChildOf(entities[Shape::Bushy.parent(index)])),
            children: &children[..children.len().min(8)],
        };
        let other = Some(entities[random.usize(..nodes)]);
        match (content, random.u32(..20)) {
            (Content::Rich, _) => {
                let spawners: [fn(Node, &mut fastrand::Rng, Option<Entity>); 50] = for_actors!(N => actor::<N>);
                spawners[random.usize(..50)](node, &mut random, other);
            }
            (_, 0..10) => {
                node.with(Prop { path: format!("models/prop_{}.glb", random.u32(..200)), layer: random.u32(..4) })
            }
            (_, 10..15) => node.with(Enemy { hp: random.u32(1..500), speed: random.f32() * 5.0, target: other }),
            (_, 15..17) => node.with(Lamp { color: [1.0, random.f32(), random.f32()], intensity: random.f32() * 3.0 }),
            _ => node.with(()),
        }
    }
    entities[0]
}

fn actor<const N: usize>(mut node: Node, random: &mut fastrand::Rng, friend: Option<Entity>) {
    let mood = match random.u32(..3) {
        0 => Mood::Calm,
        1 => Mood::Alert(random.f32()),
        _ => Mood::Hunting { range: random.f32() * 30.0, gives_up: random.bool() },
    };
    let route = (0..random.u32(..4)).map(|_| Vec3::new(random.f32() * 50.0, 0.0, random.f32() * 50.0)).collect();
    let items = ["arrow", "coin", "key"][random.usize(..3)..].iter().map(|&item| (item.to_owned(), random.u32(1..20)));
    let (loot, health) = (Loot { items: items.collect() }, Health { now: random.u32(1..100), most: 100 });
    if random.bool() {
        node.entity.insert(Tags(vec!["guard".to_owned(), format!("squad {}", random.u32(..30))]));
    }
    node.with((Actor::<N> { mood, route, friend }, health, loot));
}

struct Node<'a> {
    entity: EntityWorldMut<'a>,
    own: (Name, Transform),
    parent: Option<ChildOf>,
    children: &'a [Entity],
}

impl Node<'_> {
    fn with(mut self, data: impl Bundle) {
        let skip = RelationshipHookMode::Skip;
        if !self.children.is_empty() {
            self.entity
                .insert_with_relationship_hook_mode(Children::from_collection_risky(self.children.to_vec()), skip);
        }
        match self.parent {
            Some(parent) => self.entity.insert_with_relationship_hook_mode((self.own, data, parent), skip),
            None => self.entity.insert_with_relationship_hook_mode((self.own, data), skip),
        };
    }
}
