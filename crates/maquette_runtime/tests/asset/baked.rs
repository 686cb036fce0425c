//! A game that ships baked scenes runs the same code.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use maquette_document::{Project, file::Expect};
use maquette_runtime::*;

use crate::support::*;

const LEVEL: &str = "levels/a.scene.json";
const PREFAB: &str = "prefabs/orc.scene.json";

/// A game whose level and prefab are baked in place, by a build that has none of its types.
fn shipped() -> Game {
    let text = level(
        r#"{"id": 1, "prefab": "../prefabs/orc.scene.json", "name": "Boss", "overrides": {"7/props/hp": 99}},
           {"id": 2, "type": "Enemy", "name": "Imp", "props": {"friend": {"$node": "1/7"}}}"#,
    );
    let game = Game::with(&[(LEVEL, &text), (PREFAB, ORC)]);
    let project = Project::locate(&game.path(LEVEL)).unwrap();
    for name in [LEVEL, PREFAB] {
        game.write(name, project.open(&game.path(name)).unwrap().0.bake().unwrap());
    }
    game
}

#[test]
fn a_baked_level_loads_under_its_own_name_without_its_prefabs() {
    let mut game = shipped();
    std::fs::remove_file(game.path(PREFAB)).unwrap();
    let holder = game.load(LEVEL);
    let wolf = game.find(holder, "/Level/Boss/Wolf");
    assert_eq!((game.enemy(holder, "1/7").hp, game.enemy(holder, "2").friend, game.nodes()), (99, Some(wolf), 4));
    game.settle();
    assert!(game.heard().diagnostics.is_empty());
}

#[test]
fn a_baked_prefab_spawns_from_code_alone_or_into_a_baked_level() {
    let mut game = shipped();
    let (holder, orc) = (game.load(LEVEL), game.handle(PREFAB));
    game.until(|game| game.server().is_loaded(&orc));
    let imp = game.find(holder, "2");
    let prefab = || Prefab::new(orc.clone()).set("7/props/hp", 3);
    for (prefab, path) in
        [(prefab(), "/Orc"), (prefab().under(holder), "/Level/Orc"), (prefab().under(imp), "/Level/Imp/Orc")]
    {
        let spawned = game.world().spawn_prefab(prefab).unwrap();
        let wolf = game.find(spawned, &format!("{path}/Wolf"));
        assert_eq!((game.enemy(spawned, path).friend, game.world().get::<Enemy>(wolf).unwrap().hp), (Some(wolf), 3));
    }
}

#[test]
fn a_baked_level_is_not_saved_over_but_makes_a_saved_game() {
    let mut game = shipped();
    let holder = game.load(LEVEL);
    let (scene, imp, baked) = (game.scene(holder), game.find(holder, "2"), std::fs::read(game.path(LEVEL)).unwrap());
    game.enemy(holder, "1/7").hp = 1;
    game.world().despawn(imp);
    let (root, boss, orc) = (game.find(holder, "0"), game.find(holder, "1"), game.handle(PREFAB));
    game.until(|game| game.server().is_loaded(&orc));
    game.world().spawn_prefab(Prefab::new(orc).under(holder)).unwrap();
    game.world().spawn((Enemy { friend: Some(root), ..Enemy::default() }, ChildOf(boss)));
    game.world().entity_mut(root).insert(Transform::from_xyz(5.0, 0.0, 0.0));
    assert!(game.world().save_scene(scene).unwrap_err().to_string().contains("baked"));
    assert_eq!(std::fs::read(game.path(LEVEL)).unwrap(), baked);

    game.world().save_scene_as(scene, "saves/one.scene.json", Expect::Absent).unwrap();
    game.world().despawn(holder);
    let resumed = game.load("saves/one.scene.json");
    assert_eq!(["/Level/Boss/Wolf", "1/7", "/Level/Orc/Wolf"].map(|wolf| game.enemy(resumed, wolf).hp), [1, 1, 8]);
    let (root, scene) = (game.find(resumed, "/Level"), game.scene(resumed));
    assert_eq!((game.nodes(), game.world().get::<Transform>(root).unwrap().translation.x), (6, 5.0));
    let world = game.world();
    assert_eq!(world.query::<&Enemy>().iter(world).filter(|enemy| enemy.friend == Some(root)).count(), 1);
    assert_eq!(world.scene(scene).unwrap().diagnostics(), []);
}

#[test]
fn a_damaged_bake_fails_with_its_cause() {
    let mut game = shipped();
    let baked = std::fs::read(game.path(LEVEL)).unwrap();
    game.write(LEVEL, &baked[..baked.len() - 1]);
    game.hold(LEVEL);
    game.until(|game| !game.heard().failed.is_empty());
    assert!(game.heard().failed[0].error.to_string().contains("truncated or damaged"));
}
