//! A small game built with Maquette. Its node types are plain components, and its level is in `assets/`.

use bevy::prelude::*;
use maquette::prelude::*;

/// The level that the game starts in.
pub const LEVEL: &str = "levels/courtyard.scene.json";

/// Registers the game's types, and runs none of its rules. The game's editor adds this alone.
pub struct DemoTypes;

impl Plugin for DemoTypes {
    fn build(&self, app: &mut App) {
        app.register_node(NodeType::<Player>::new("Player", "Player"))
            .register_node(NodeType::<Enemy>::new("Enemy", "Enemy"))
            .register_node(NodeType::<Switch>::new("Switch", "Switch"))
            .register_node(NodeType::<Door>::new("Door", "Door"))
            .register_node(NodeType::<Rotator>::new("Rotator", "Rotator").camel_case())
            .register_scene_component(ComponentType::<Solid>::new("Solid"));
    }
}

/// The game: its types and its rules.
pub struct DemoPlugin;

impl Plugin for DemoPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(DemoTypes).add_systems(Update, (walk, patrol, catch, press, slide, rotate).chain());
    }
}

/// Walks with WASD or the arrow keys.
#[derive(Component, Reflect)]
pub struct Player {
    /// Metres a second.
    #[reflect(@0.0..=20.0_f32)]
    pub speed: f32,
    /// Where the player goes back to when caught.
    pub start: Option<Entity>,
}

impl Default for Player {
    fn default() -> Self {
        Self { speed: 5.0, start: None }
    }
}

/// A box that the player cannot enter. It spans ±1 in the node's own space, as the built-in shapes do.
#[derive(Component, Reflect, Default)]
pub struct Solid {}

fn walk(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut players: Query<(&Player, &mut Transform, &GlobalTransform)>,
    solids: Query<&GlobalTransform, With<Solid>>,
) {
    use KeyCode::*;
    let held = |either| f32::from(keys.any_pressed(either));
    let (east, south) = (held([KeyD, ArrowRight]), held([KeyS, ArrowDown]));
    let heading = vec3(east - held([KeyA, ArrowLeft]), 0.0, south - held([KeyW, ArrowUp])).normalize_or_zero();
    let is_free = |feet: Vec3| solids.iter().all(|solid| distance_to_box(solid, feet + Vec3::Y * 0.4) > 0.35);
    for (player, mut transform, global) in &mut players {
        // A long frame must not carry the player through a wall.
        let step = (heading * player.speed * time.delta_secs()).clamp_length_max(0.5);
        let slides = [step, step * Vec3::X, step * Vec3::Z];
        if let Some(step) = slides.into_iter().find(|&step| is_free(global.translation() + step)) {
            transform.translation += step;
        }
    }
}

fn distance_to_box(solid: &GlobalTransform, point: Vec3) -> f32 {
    let nearest = solid.affine().inverse().transform_point3(point).clamp(Vec3::NEG_ONE, Vec3::ONE);
    solid.transform_point(nearest).distance(point)
}

/// Walks a round of waypoints, and sends a player that it touches back to the start.
#[derive(Component, Reflect)]
pub struct Enemy {
    /// Metres a second.
    #[reflect(@0.0..=20.0_f32)]
    pub speed: f32,
    /// Any nodes, in the order that it visits them.
    pub waypoints: Vec<Entity>,
    /// Which of them it is heading for, from 0.
    pub next: usize,
}

impl Default for Enemy {
    fn default() -> Self {
        Self { speed: 2.5, waypoints: Vec::new(), next: 0 }
    }
}

fn patrol(
    time: Res<Time>,
    mut enemies: Query<(&mut Enemy, &mut Transform, &GlobalTransform)>,
    places: Query<&GlobalTransform>,
) {
    for (mut enemy, mut transform, global) in &mut enemies {
        let waypoint = enemy.waypoints.get(enemy.next).and_then(|&waypoint| places.get(waypoint).ok());
        // The way there, in the space of the enemy's parent.
        let way = waypoint.map(|goal| *transform * goal.reparented_to(global).translation - transform.translation);
        match way.filter(|way| way.length() > 0.05) {
            Some(way) => {
                transform.translation += way.clamp_length_max(enemy.speed.max(0.0) * time.delta_secs());
                transform.look_to(way, Vec3::Y);
            }
            None => enemy.next = enemy.next.wrapping_add(1) % enemy.waypoints.len().max(1),
        }
    }
}

fn catch(
    mut players: Query<(&Player, &mut Transform, &GlobalTransform)>,
    enemies: Query<&GlobalTransform, With<Enemy>>,
    places: Query<&GlobalTransform>,
) {
    for (player, mut transform, global) in &mut players {
        let is_caught = enemies.iter().any(|enemy| enemy.translation().distance(global.translation()) < 0.9);
        if is_caught && let Some(start) = player.start.and_then(|start| places.get(start).ok()) {
            transform.translation = *transform * start.reparented_to(global).translation;
        }
    }
}

/// Opens a door when the player steps on it.
#[derive(Component, Reflect, Default)]
pub struct Switch {
    /// The door that it opens.
    pub door: Option<Entity>,
}

fn press(
    switches: Query<(&Switch, &GlobalTransform)>,
    players: Query<&GlobalTransform, With<Player>>,
    mut doors: Query<&mut Door>,
) {
    for (switch, place) in &switches {
        let is_pressed = players.iter().any(|player| player.translation().distance(place.translation()) < 0.8);
        if is_pressed && let Some(mut door) = switch.door.and_then(|door| doors.get_mut(door).ok()) {
            door.open = true;
        }
    }
}

/// Stands at its parent's level while it is shut, and sinks into the ground to open.
#[derive(Component, Reflect)]
pub struct Door {
    /// Whether it is open, or opening.
    pub open: bool,
    /// How many metres it sinks.
    #[reflect(@0.0..=10.0_f32)]
    pub travel: f32,
}

impl Default for Door {
    fn default() -> Self {
        Self { open: false, travel: 2.2 }
    }
}

fn slide(time: Res<Time>, mut doors: Query<(&Door, &mut Transform)>) {
    for (door, mut transform) in &mut doors {
        let goal = if door.open { -door.travel } else { 0.0 };
        transform.translation.y.smooth_nudge(&goal, 4.0, time.delta_secs());
    }
}

/// Spins, with all that is beneath it.
#[derive(Component, Reflect)]
pub struct Rotator {
    /// What it spins about, in its own space.
    pub axis: Vec3,
    /// Positive is anticlockwise, seen from the tip of the axis.
    pub degrees_per_second: f32,
}

impl Default for Rotator {
    fn default() -> Self {
        Self { axis: Vec3::Y, degrees_per_second: 45.0 }
    }
}

fn rotate(time: Res<Time>, mut rotators: Query<(&Rotator, &mut Transform)>) {
    for (rotator, mut transform) in &mut rotators {
        if let Ok(axis) = Dir3::new(rotator.axis) {
            transform.rotate_local_axis(axis, rotator.degrees_per_second.to_radians() * time.delta_secs());
        }
    }
}
