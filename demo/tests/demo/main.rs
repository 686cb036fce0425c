//! The demo's project is in order, and its level can be played. None of this draws.

#![cfg(test)]

use std::{
    path::Path,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use maquette::{SceneAssetPlugin, document::Project, prelude::*};
use maquette_demo::{DemoPlugin, DemoTypes, Door, LEVEL};

#[test]
fn the_schema_is_current_and_the_project_checks_clean_against_it() {
    let project = Project::discover(Path::new(env!("CARGO_MANIFEST_DIR")), default()).unwrap();
    let exported = std::fs::read_to_string(project.schema_path()).unwrap();
    let current = App::new().add_plugins(DemoTypes).world_mut().schema();
    assert!(exported.lines().eq(current.lines()), "run `cargo demo --export-schema`");
    assert_eq!(project.check().unwrap(), []);
}

struct Game(App, SceneId);

impl Game {
    fn start() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, SceneAssetPlugin, DemoPlugin))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        let root = SceneRoot(app.world().load_asset(LEVEL));
        let (holder, deadline) = (app.world_mut().spawn(root).id(), Instant::now() + Duration::from_secs(60));
        loop {
            assert!(Instant::now() < deadline, "the level did not load");
            app.update();
            if let Some(scene) = app.world().get::<SceneInstance>(holder).map(SceneInstance::id) {
                return Self(app, scene);
            }
        }
    }

    fn node(&mut self, path: &str) -> EntityWorldMut<'_> {
        let entity = self.0.world().scene(self.1).unwrap().find(&format!("/Courtyard/{path}")).unwrap();
        self.0.world_mut().entity_mut(entity)
    }

    fn place(&mut self, path: &str) -> Vec3 {
        self.node(path).get::<GlobalTransform>().unwrap().translation()
    }

    fn put_player(&mut self, place: Vec3) {
        self.node("Player").insert((Transform::from_translation(place), GlobalTransform::from_translation(place)));
    }

    fn play(&mut self, seconds: u32, keys: &[KeyCode]) {
        let mut input = self.0.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        input.release_all();
        keys.iter().for_each(|&key| input.press(key));
        (0..seconds * 50).for_each(|_| self.0.update());
    }

    fn open_doors(&mut self) -> [bool; 2] {
        ["West gateway/Gate/Door", "East gate/Door"].map(|door| self.node(door).get::<Door>().unwrap().open)
    }
}

#[test]
fn a_door_bars_the_way_until_its_own_switch_is_pressed() {
    let mut game = Game::start();
    let (switch, gate) = (game.place("West gateway/Switch"), game.place("West gateway"));
    game.put_player(gate + Vec3::Z);
    game.play(1, &[KeyCode::KeyW]);
    assert!(game.place("Player").z > gate.z);
    assert_eq!(game.open_doors(), [false, false]);

    game.put_player(switch);
    game.play(2, &[KeyCode::KeyW]);
    assert!(game.place("Player").z < gate.z);
    assert_eq!(game.open_doors(), [true, false]);

    let switch = game.place("East switch");
    game.put_player(switch);
    game.play(1, &[]);
    assert_eq!(game.open_doors(), [true, true]);
}

#[test]
fn the_guard_walks_its_round_and_sends_the_player_back() {
    let mut game = Game::start();
    let last_corner = game.place("Patrol/D");
    let in_the_way = last_corner.midpoint(game.place("Patrol/C"));
    game.put_player(in_the_way);
    game.play(5, &[]);
    assert_ne!(game.place("Player"), game.place("Start"));
    game.play(5, &[]);
    assert_eq!(game.place("Player"), game.place("Start"));
}
