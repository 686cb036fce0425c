//! A scene spawns under its holder, says how that went, and goes with it.

use bevy_asset::{Assets, Handle};
use bevy_ecs::{prelude::*, system::RunSystemOnce};
use bevy_transform::prelude::*;
use maquette_document::Document;
use maquette_runtime::*;

use crate::{log, support::*};

#[test]
fn a_scene_spawns_under_its_holder_and_announces_it_once() {
    let mut game = Game::with(&[("keep.scene.json", KEEP)]);
    let holder = game.hold("keep.scene.json");
    game.world().entity_mut(holder).insert(Transform::from_xyz(10.0, 0.0, 0.0));
    game.wait_for(holder);
    game.settle();

    let [root, troll, imp] = ["/Keep", "/Keep/Troll", "3"].map(|node| game.find(holder, node));
    assert_eq!(game.parent(root), Some(holder));
    assert_eq!(game.world().get::<Enemy>(troll), Some(&Enemy { hp: 250, mood: "grim".into(), friend: Some(imp) }));
    assert_eq!(game.world().get::<GlobalTransform>(troll).unwrap().translation().x, 11.0);
    let scene = game.scene(holder);
    assert!(matches!(game.heard().ready[..], [ready] if (ready.entity, ready.scene) == (holder, scene)));
    assert!(game.heard().failed.is_empty() && game.heard().reloaded.is_empty() && game.heard().diagnostics.is_empty());
}

#[test]
fn two_holders_of_one_file_each_have_their_own_copy() {
    let (mut game, first) = Game::playing(&[("keep.scene.json", KEEP)]);
    let second = game.load("keep.scene.json");
    assert_ne!(game.scene(first), game.scene(second));
    for holder in [first, second] {
        let imp = game.find(holder, "3");
        assert_eq!(game.enemy(holder, "1").friend, Some(imp));
    }
    game.world().despawn(first);
    assert_eq!((game.nodes(), game.enemy(second, "1").hp), (4, 250));
}

#[test]
fn files_load_whatever_their_name_layout_or_encoding() {
    let list = r#"{"version": 1, "entities": [{"fileLocalId": 1, "type": "Enemy", "props": {"hp": 250}}]}"#;
    let windows = format!("\u{feff}{}", KEEP.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("scene.json", KEEP.as_bytes()),
        ("a.b.VSCENE", KEEP.as_bytes()),
        ("list.scene.json", list.as_bytes()),
        ("château fort/城.scene.json", windows.as_bytes()),
        ("wide.scene.json", &utf16),
    ];
    let mut game = Game::with(&[]);
    for (name, bytes) in files {
        game.write(name, bytes);
        let holder = game.load(name);
        assert_eq!(game.enemy(holder, "1").hp, 250, "{name}");
    }
}

#[test]
fn a_scene_made_in_code_spawns_and_follows_its_asset() {
    let asset = |text: &str| SceneAsset::new(text.parse::<Document>().unwrap());
    let mut game = Game::with(&[]);
    let handle = game.world().resource_mut::<Assets<SceneAsset>>().add(asset(KEEP));
    let holder = game.world().spawn(SceneRoot(handle.clone())).id();
    game.wait_for(holder);
    game.world().resource_mut::<Assets<SceneAsset>>().insert(&handle, asset(&KEEP.replace("250", "9"))).unwrap();
    game.settle();
    assert_eq!(game.enemy(holder, "1").hp, 9);
}

#[test]
fn a_scene_goes_with_its_holder_and_its_files_are_let_go() {
    let text = level(r#"{"id": 1, "prefab": "orc.scene.json"}, {"id": 2, "enabled": false}"#);
    let (mut game, holder) = Game::playing(&[("level.scene.json", &text), ("orc.scene.json", ORC)]);
    let stray = game.find(holder, "1/7");
    game.world().entity_mut(stray).remove::<ChildOf>();

    game.world().despawn(holder);
    assert_eq!((game.nodes(), game.world().resource::<Scenes>().iter().count()), (0, 0));
    game.until(|game| game.world().resource::<Assets<SceneAsset>>().is_empty());
}

#[test]
fn a_holder_with_the_deepest_scene_despawns_on_a_small_stack() {
    let text = format!("{}{{}}{}", r#"{"children": ["#.repeat(999), "]}".repeat(999));
    let run = move || {
        let (mut game, holder) = Game::playing(&[("deep.scene.json", &text)]);
        assert_eq!(game.nodes(), 1000);
        game.world().despawn(holder);
        assert_eq!(game.nodes(), 0);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_holder_that_goes_while_loading_leaves_nothing() {
    let mut game = Game::with(&[("keep.scene.json", KEEP)]);
    let early = game.hold("keep.scene.json");
    game.world().despawn(early);
    game.load("keep.scene.json");
    assert_eq!((game.nodes(), game.heard().ready.len()), (4, 1));
}

#[test]
fn inserting_the_component_again_restarts_and_removing_it_unloads() {
    let (mut game, holder) = Game::playing(&[("keep.scene.json", KEEP)]);
    game.enemy(holder, "1").hp = 1;
    let again = SceneRoot(game.handle("keep.scene.json"));
    game.world().entity_mut(holder).insert(again);
    game.wait_for(holder);
    assert_eq!((game.nodes(), game.enemy(holder, "1").hp), (4, 250));

    game.world().entity_mut(holder).remove::<SceneRoot>();
    game.settle();
    assert_eq!(game.nodes(), 0);
    assert!(game.world().get::<SceneInstance>(holder).is_none());
}

#[test]
fn a_file_that_gives_no_scene_fails_once_with_its_cause() {
    let cases = [
        ("absent.scene.json", None, "not found"),
        ("torn.scene.json", Some("{\n  \"root\": {,"), "torn.scene.json:2:12"),
        ("other.scene.json", Some(r#"{"hello": 1}"#), "scene"),
        ("newer.scene.json", Some(r#"{"version": 99, "root": {}}"#), "99"),
        ("blank.scene.json", Some(""), "blank.scene.json"),
    ];
    for (name, text, cause) in cases {
        let mut game = Game::with(text.map(|text| (name, text)).as_slice());
        let holder = game.hold(name);
        let again = game.world().get::<SceneRoot>(holder).unwrap().clone();
        game.world().entity_mut(holder).insert(again);
        game.until(|game| !game.heard().failed.is_empty());
        game.settle();

        let [SceneFailed { entity, error }] = &game.heard().failed[..] else { panic!("{:?}", game.heard().failed) };
        assert!(*entity == holder && error.to_string().contains(cause), "{error}");
        assert!(game.logged(name).contains(cause));
        assert_eq!((log::lines_with(name).len(), game.nodes()), (1, 0));

        game.change(name, KEEP);
        game.wait_for(holder);
    }
}

#[test]
fn a_handle_to_nothing_fails() {
    let mut game = Game::with(&[("../outside.scene.json", KEEP)]);
    game.world().spawn(SceneRoot(Handle::default()));
    game.hold("../outside.scene.json");
    game.settle();
    assert_eq!(game.heard().failed.iter().filter(|failed| matches!(failed.error, SceneError::NoAsset)).count(), 2);
}

#[test]
fn faults_reach_the_log_once_with_file_and_line() {
    let text = KEEP.replace("250", "\"lots\"").replace(r#""name": "Yard""#, r#""type": "Moat", "name": "Yard""#);
    let (mut game, holder) = Game::playing(&[("faulty.scene.json", &text)]);
    assert_eq!(game.faults(), ["wrong-value", "unknown-type"]);
    game.load("faulty.scene.json");
    game.settle();

    let [error, warning] = &log::lines_with("faulty.scene.json")[..] else { panic!() };
    assert!(
        error.starts_with("ERROR") && error.contains("faulty.scene.json:3:20: `props/hp` of /Keep/Troll"),
        "{error}"
    );
    assert!(warning.starts_with("WARN") && warning.contains("faulty.scene.json:4:"), "{warning}");
    assert_eq!(game.enemy(holder, "1").mood, "grim");
}

#[test]
fn an_unsettled_conflict_is_logged_as_an_error() {
    let conflicts = r#""conflicts": [{"at": "1/props/hp", "base": 1, "ours": 250, "theirs": 3}], "root""#;
    let (mut game, _) = Game::playing(&[("contested.scene.json", &KEEP.replace(r#""root""#, conflicts))]);
    assert_eq!(game.faults(), ["conflict"]);
    assert!(game.logged("contested.scene.json").starts_with("ERROR"));
}

#[test]
fn a_heap_of_warnings_neither_floods_the_log_nor_hides_an_error() {
    let text = level(&(r#"{"type": "Moat"},"#.repeat(200) + r#"{"type": "Enemy", "props": {"hp": -1}}"#));
    let (mut game, _) = Game::playing(&[("heap.scene.json", &text)]);
    assert_eq!(game.faults().len(), 201);
    let lines = log::lines_with("heap.scene.json");
    assert!(lines.len() == 50 && lines[0].starts_with("ERROR"), "{lines:?}");
}

#[test]
fn nodes_are_found_from_the_holder_or_any_node_and_tell_what_they_are() {
    let twins = r#"{"id": 2, "name": "Twin", "enabled": false}, {"id": 3, "name": "Twin"}"#;
    let text = level(&format!(r#"{{"id": 1, "name": "Boss", "prefab": "orc.scene.json"}}, {twins}"#));
    let (mut game, holder) = Game::playing(&[("level.scene.json", &text), ("orc.scene.json", ORC)]);
    let (wolf, disabled) = (game.find(holder, "/Level/Boss/Wolf"), game.find(holder, "2"));
    assert_eq!(game.find(disabled, "1/7"), wolf);

    let tell = move |nodes: SceneNodes| [wolf, holder].map(|it| nodes.node(it).map(|it| (it.path(), it.address())));
    let told = game.world().run_system_once(tell).unwrap();
    assert_eq!(told, [Some(("/Level/Boss/Wolf".into(), "1/7".parse().unwrap())), None]);

    assert!(game.try_find(holder, "/Level/Twin").unwrap_err().to_string().ends_with("2, 3"));
    let stranger = game.world().spawn_empty().id();
    assert!(matches!(game.try_find(stranger, "1"), Err(FindError::NoScene(_))));
    game.world().despawn(wolf);
    assert!(matches!(game.try_find(holder, "1/7"), Err(FindError::Despawned(_))));
}

#[test]
fn names_are_given_only_on_request() {
    let (mut game, plain) = Game::playing(&[("keep.scene.json", KEEP)]);
    game.world().resource_mut::<SceneSettings>().names = true;
    let named = game.load("keep.scene.json");
    let trolls = [plain, named].map(|holder| game.find(holder, "1"));
    assert_eq!(trolls.map(|troll| game.app.world().get::<Name>(troll).map(Name::as_str)), [None, Some("Troll")]);
}

#[test]
fn a_file_named_by_a_person_is_found_in_the_asset_folder() {
    let game = Game::with(&[("levels/keep.scene.json", KEEP)]);
    let folder = game.app.world().resource::<AssetFolder>();
    for named in [game.path("levels/../levels/keep.scene.json"), "levels/keep.scene.json".into()] {
        assert_eq!(folder.asset_path(named), "levels/keep.scene.json".into());
    }
}
