//! Scenes that hold prefabs: when they are ready, and how they follow them.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use maquette_document::AssetPath;
use maquette_runtime::*;

use crate::{log, support::*};

const CAMP: &str = r#"{"id": 0, "name": "Camp", "children": [{"id": 5, "prefab": "orc.scene.json"}]}"#;

/// A camp, which holds an orc, and an orc whose wolf is stronger.
fn camp_and_orc() -> (Game, Entity) {
    let text = level(
        r#"{"id": 1, "prefab": "asset://prefabs/camp.scene.json"},
           {"id": 2, "prefab": "../prefabs/orc.scene.json", "overrides": {"7/props/hp": 99}}"#,
    );
    Game::playing(&[("levels/a.scene.json", &text), ("prefabs/camp.scene.json", CAMP), ("prefabs/orc.scene.json", ORC)])
}

#[test]
fn a_scene_is_ready_when_its_prefabs_are() {
    let (mut game, holder) = camp_and_orc();
    assert_eq!(["1/5/7", "2/7"].map(|wolf| game.enemy(holder, wolf).hp), [8, 99]);
    game.settle();
    assert_eq!((game.nodes(), game.heard().ready.len(), game.heard().reloaded.len()), (6, 1, 0));
}

#[test]
fn a_prefab_is_parsed_once_for_all_its_instances() {
    let (mut game, first) = camp_and_orc();
    let second = game.load("prefabs/camp.scene.json");
    let (orc, scenes) = (game.handle("prefabs/orc.scene.json"), [first, second].map(|holder| game.scene(holder)));
    let world = game.app.world();
    let assets = world.resource::<Assets<SceneAsset>>();
    assert_eq!(assets.len(), 3);
    for scene in scenes {
        let used =
            world.scene(scene).unwrap().resolved().library().document(&AssetPath::rooted("prefabs/orc.scene.json"));
        assert!(Arc::ptr_eq(&used.unwrap(), assets.get(&orc).unwrap().document()));
    }
}

#[test]
fn saving_a_prefab_updates_every_instance_in_place() {
    let (mut game, holder) = camp_and_orc();
    let wolves = ["1/5/7", "2/7"].map(|wolf| game.find(holder, wolf));
    game.enemy(holder, "1/5/7").mood = "hurt".into();
    game.edit("prefabs/orc.scene.json", r#"{"hp": 8}}"#, r#"{"hp": 9}}, {"id": 8, "name": "Crow"}"#);

    assert_eq!(["1/5/7", "2/7"].map(|wolf| game.find(holder, wolf)), wolves);
    assert_eq!(["1/5/7", "2/7"].map(|wolf| game.enemy(holder, wolf).hp), [9, 99]);
    assert_eq!((game.nodes(), game.enemy(holder, "1/5/7").mood.as_str()), (8, "hurt"));
}

#[test]
fn a_reload_waits_for_a_prefab_that_it_brings() {
    let (mut game, holder) =
        Game::playing(&[("a.scene.json", &level("")), ("camp.scene.json", CAMP), ("orc.scene.json", ORC)]);
    game.reload("a.scene.json", level(r#"{"id": 1, "prefab": "camp.scene.json"}"#));
    assert_eq!(game.enemy(holder, "1/5/7").hp, 8);
}

#[test]
fn a_missing_prefab_is_a_placeholder_until_its_file_comes() {
    let text = level(r#"{"id": 1, "prefab": "late.scene.json", "overrides": {"7/props/hp": 99}}"#);
    let (mut game, holder) = Game::playing(&[("a.scene.json", &text)]);
    let instance = game.find(holder, "1");
    assert_eq!(game.world().get::<Placeholder>(instance).unwrap().key, "late.scene.json");
    assert_eq!(game.faults(), ["missing-prefab"]);

    game.reload("late.scene.json", ORC);
    assert!(game.world().get::<Placeholder>(instance).is_none());
    assert_eq!((game.find(holder, "1"), game.enemy(holder, "1/7").hp), (instance, 99));
}

#[test]
fn a_prefab_that_breaks_leaves_its_instances_as_they_are() {
    let text = level(r#"{"id": 1, "prefab": "brittle.scene.json"}"#);
    let (mut game, holder) = Game::playing(&[("a.scene.json", &text), ("brittle.scene.json", ORC)]);
    game.change("brittle.scene.json", "{");
    game.logged("brittle.scene.json");
    game.edit("a.scene.json", "Level", "Renamed");
    assert_eq!(game.enemy(holder, "/Renamed/Orc/Wolf").hp, 8);
}

#[test]
fn a_fault_in_a_prefab_is_logged_with_the_prefabs_line() {
    let text = level(r#"{"id": 1, "prefab": "sickly.scene.json"}, {"id": 2, "prefab": "sickly.scene.json"}"#);
    let (mut game, _) = Game::playing(&[("a.scene.json", &text), ("sickly.scene.json", &ORC.replace("8", "true"))]);
    assert_eq!(game.faults(), ["wrong-value"]);
    assert!(game.logged("sickly.scene.json").contains("sickly.scene.json:2:"));
}

#[test]
fn a_loop_of_prefabs_loads_and_is_reported() {
    let holds = |name: &str| level(&format!(r#"{{"id": 1, "prefab": "{name}.scene.json"}}"#));
    let (mut game, holder) = Game::playing(&[("hen.scene.json", &holds("egg")), ("egg.scene.json", &holds("hen"))]);
    assert!(game.faults().contains(&"prefab-loop"));
    game.logged("hen.scene.json > egg.scene.json > hen.scene.json");

    game.reload("egg.scene.json", ORC);
    assert_eq!(game.enemy(holder, "1/7").hp, 8);
}

#[test]
fn prefabs_that_would_pass_the_node_limit_are_refused() {
    let mut game = Game::with(&[("bomb0.scene.json", ORC), ("fuse.scene.json", KEEP)]);
    let holds = |size: u32| level(&vec![format!(r#"{{"prefab": "bomb{size}.scene.json"}}"#); 100].join(","));
    (1..6).for_each(|size| game.write(&format!("bomb{size}.scene.json"), holds(size - 1)));
    game.hold("bomb5.scene.json");
    game.until(|game| !game.heard().failed.is_empty());
    assert!(matches!(game.heard().failed[0].error, SceneError::Limit(_)));

    game.load("fuse.scene.json");
    game.change("fuse.scene.json", holds(5));
    game.logged("fuse.scene.json is not reloaded");
    assert_eq!(game.nodes(), 4);
}

#[test]
fn a_prefab_outside_the_asset_folder_is_not_read() {
    let mut game = Game::with(&[("../secret.scene.json", ORC)]);
    let absolute = serde_json::json!(game.home.path().join("secret.scene.json"));
    let instances = format!(r#"{{"prefab": "../secret.scene.json"}}, {{"prefab": {absolute}}}"#);
    game.write("nosy.scene.json", level(&instances));
    game.load("nosy.scene.json");
    assert_eq!(game.faults().into_iter().filter(|&code| code == "missing-prefab").count(), 2);
    assert!(log::lines_with("nosy.scene.json").iter().any(|line| line.contains("outside the asset folder")));
    assert_eq!(game.nodes(), 3);
}

#[cfg(unix)]
#[test]
fn a_prefab_that_is_a_pipe_a_device_or_a_folder_cannot_hang_a_load() {
    let mut game = Game::with(&[("folder/orc.scene.json", ORC), ("../void", "")]);
    assert!(std::process::Command::new("mkfifo").arg(game.path("pipe")).status().unwrap().success());
    std::os::unix::fs::symlink("/dev/zero", game.path("device")).unwrap();
    std::os::unix::fs::symlink(game.path("../void"), game.path("void")).unwrap();
    let odd = ["pipe", "device", "folder", "void", "/dev/zero"];
    game.write("odd.scene.json", level(&odd.map(|path| format!(r#"{{"prefab": "{path}"}}"#)).join(",")));
    game.load("odd.scene.json");
    game.faults();
    let lines = log::lines_with("odd.scene.json");
    assert_eq!(lines.iter().filter(|line| line.contains("a device, a pipe")).count(), odd.len(), "{lines:?}");
}
