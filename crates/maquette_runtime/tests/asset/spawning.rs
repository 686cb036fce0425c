//! Prefabs that a game spawns from code.

use std::collections::HashMap;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use maquette_runtime::*;
use serde_json::json;

use crate::support::*;

const LEVEL: &str = "levels/keep.scene.json";
const PREFAB: &str = "prefabs/orc.scene.json";

#[derive(Component)]
struct Spawned;

/// The keep, and an orc that is ready to spawn.
fn keep_and_orc() -> (Game, Entity, Handle<SceneAsset>) {
    let (mut game, holder) = Game::playing(&[(LEVEL, KEEP), (PREFAB, ORC)]);
    let orc = game.handle(PREFAB);
    game.until(|game| game.server().is_loaded(&orc));
    (game, holder, orc)
}

fn spawn(game: &mut Game, prefab: Prefab) -> Entity {
    game.world().spawn_prefab(prefab).unwrap()
}

fn save(game: &mut Game, holder: Entity) -> serde_json::Value {
    let scene = game.scene(holder);
    game.world().save_scene(scene).unwrap();
    serde_json::from_str(&game.read(LEVEL)).unwrap()
}

#[test]
fn an_instance_has_its_transform_name_and_overrides() {
    let (mut game, _, orc) = keep_and_orc();
    let at = Transform::from_xyz(1.0, 2.0, 3.0);
    let boss = Prefab::new(orc.clone()).at(at).named("Boss").set("props/mood", "\"wild\"").set("7/props/hp", 80);
    let [boss, plain] = [boss, Prefab::new(orc)].map(|prefab| spawn(&mut game, prefab));

    let wolf = game.find(boss, "/Boss/Wolf");
    assert_eq!(game.world().get::<Enemy>(boss), Some(&Enemy { hp: 30, mood: "\"wild\"".into(), friend: Some(wolf) }));
    assert_eq!(game.world().get::<Transform>(boss), Some(&at));
    assert_eq!(game.world().get::<GlobalTransform>(wolf).unwrap().translation().to_array(), [1.0, 2.0, 5.0]);
    assert_eq!([boss, plain].map(|orc| game.enemy(orc, "7").hp), [80, 8]);
}

#[test]
fn an_instance_of_its_own_follows_its_file_and_goes_with_its_root() {
    let (mut game, _, orc) = keep_and_orc();
    let boss = spawn(&mut game, Prefab::new(orc).set("props/hp", 300));
    game.reload(PREFAB, ORC.replace("30", "31").replace('8', "9"));
    assert_eq!((game.world().get::<Enemy>(boss).unwrap().hp, game.enemy(boss, "7").hp), (300, 9));

    game.world().despawn(boss);
    assert_eq!((game.nodes(), game.world().resource::<Scenes>().iter().count()), (4, 1));
}

#[test]
fn a_command_waits_for_the_prefab_and_for_the_scene_that_it_joins() {
    let mut game = Game::with(&[(LEVEL, KEEP), (PREFAB, ORC)]);
    let (holder, orc) = (game.hold(LEVEL), game.handle(PREFAB));
    assert!(matches!(game.world().spawn_prefab(Prefab::new(orc.clone())), Err(SpawnError::Loading)));
    game.world().commands().spawn_prefab(Prefab::new(orc).under(holder).then(|orc| _ = orc.insert(Spawned)));
    game.until(|game| game.nodes() == 6);
    let orc = game.find(holder, "/Keep/Orc");
    assert!(game.world().entity(orc).contains::<Spawned>());
}

#[test]
fn under_a_node_it_joins_that_scene_and_is_saved_as_an_instance() {
    let (mut game, holder, orc) = keep_and_orc();
    let yard = game.find(holder, "2");
    let boss = spawn(&mut game, Prefab::new(orc).under(yard).set("props/friend", json!({"$node": 1})));
    assert_eq!((game.find(holder, "/Keep/Yard/Orc"), game.parent(boss)), (boss, Some(yard)));
    let troll = game.find(holder, "1");
    assert_eq!(game.world().get::<Enemy>(boss).unwrap().friend, Some(troll));

    game.enemy(holder, "/Keep/Yard/Orc/Wolf").hp = 1;
    let saved = &save(&mut game, holder)["root"]["children"][1]["children"][1];
    assert_eq!(saved["prefab"], "asset://prefabs/orc.scene.json");
    assert_eq!(saved["overrides"], json!({"props/friend": {"$node": 1}, "7/props/hp": 1}));

    game.edit(LEVEL, "grim", "merry");
    assert_eq!((game.find(holder, "/Keep/Yard/Orc"), game.nodes()), (boss, 6));
    game.world().despawn(holder);
    assert_eq!(game.nodes(), 0);
}

#[test]
fn one_that_joined_outlasts_a_reload_of_the_level_and_follows_its_own_file() {
    let (mut game, holder, orc) = keep_and_orc();
    let boss = spawn(&mut game, Prefab::new(orc.clone()).under(holder).named("Boss"));
    let minion = spawn(&mut game, Prefab::new(orc).under(boss));
    game.enemy(holder, "/Keep/Boss").hp = 2;
    game.edit(LEVEL, "grim", "merry");
    game.edit(PREFAB, r#""hp": 8"#, r#""hp": 9"#);
    assert_eq!(game.find(holder, "/Keep/Boss/Orc"), minion);
    assert_eq!(["/Keep/Boss", "/Keep/Boss/Orc/Wolf"].map(|node| game.enemy(holder, node).hp), [2, 9]);
}

#[test]
fn a_nodes_own_observer_can_make_one_join_while_the_scene_spawns() {
    let (mut game, _, orc) = keep_and_orc();
    game.app.add_observer(move |added: On<Add, Enemy>, mut commands: Commands, enemies: Query<&Enemy>| {
        if enemies.get(added.entity).unwrap().hp == 250 {
            commands.spawn_prefab(Prefab::new(orc.clone()).under(added.entity));
        }
    });
    let holder = game.load(LEVEL);
    assert_eq!(game.enemy(holder, "/Keep/Troll/Orc").hp, 30);
}

#[test]
fn despawned_instances_do_not_pile_up_in_the_scene() {
    let (mut game, holder, orc) = keep_and_orc();
    for _ in 0..20 {
        let arrow = spawn(&mut game, Prefab::new(orc.clone()).under(holder));
        game.world().despawn(arrow);
    }
    game.settle();
    let scene = game.scene(holder);
    assert_eq!(game.world().scene(scene).unwrap().resolved().document().to_text(), KEEP);
}

#[test]
fn one_that_is_not_saved_stays_in_the_world_and_out_of_the_file() {
    let (mut game, holder, orc) = keep_and_orc();
    let ghost = spawn(&mut game, Prefab::new(orc.clone()).under(holder).then(|orc| _ = orc.insert(NotSaved)));
    spawn(&mut game, Prefab::new(orc).under(ghost));
    save(&mut game, holder);
    assert_eq!(game.read(LEVEL), KEEP);
    game.edit(LEVEL, "grim", "merry");
    assert_eq!((game.find(holder, "/Keep/Orc"), game.nodes()), (ghost, 8));
}

#[test]
fn what_cannot_be_spawned_says_why() {
    let (mut game, holder, orc) = keep_and_orc();
    let gone = game.world().spawn_empty().id();
    game.world().despawn(gone);
    let keep = game.handle(LEVEL);
    let mut refusal = |prefab| game.world().spawn_prefab(prefab).unwrap_err();
    assert!(matches!(refusal(Prefab::new(orc.clone()).under(gone)), SpawnError::Despawned));
    assert!(matches!(refusal(Prefab::new(orc).set("props", HashMap::from([((), 1)]))), SpawnError::Value { .. }));
    assert!(refusal(Prefab::new(keep).under(holder)).to_string().contains("cannot hold itself"));

    let missing = Prefab::new(game.handle("unicorn.scene.json"));
    game.world().commands().spawn_prefab(missing);
    game.logged("unicorn.scene.json is not spawned");
    assert_eq!(game.nodes(), 4);
}

#[test]
fn a_wrong_override_is_reported_once_however_often_it_is_spawned() {
    let (mut game, _, orc) = keep_and_orc();
    (0..3).for_each(|_| _ = spawn(&mut game, Prefab::new(orc.clone()).set("70/props/hp", 1)));
    assert_eq!(game.faults(), ["orphaned-override"]);
    game.settle();
    assert!(game.heard().diagnostics.is_empty());
}
