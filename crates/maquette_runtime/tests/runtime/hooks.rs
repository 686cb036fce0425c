//! Types that are read and written by hooks, and the context that those are given.

use std::{fs, path::PathBuf};

use bevy_ecs::prelude::*;
use maquette_document::{AssetPath, Edit, Json, Origin, file, json::ObjectWriter};
use maquette_runtime::{HookError, NodeSerializeContext, NodeType, SceneWorld};

use crate::support::*;

/// It derives no `Reflect`, and has no `Default`.
#[derive(Component, Debug, PartialEq)]
struct Spawner {
    rate: u32,
    limit: u32,
    at: Option<Entity>,
    sound: Option<AssetPath>,
    folder: Option<PathBuf>,
}

fn save(spawner: &Spawner, out: &mut ObjectWriter, context: &mut NodeSerializeContext) {
    out.member("rate").integer(spawner.rate);
    out.member("limit").integer(spawner.limit);
    context.write_entity(spawner.at, out.member("at"));
    context.write_path(spawner.sound.as_ref(), out.member("sound"));
}

fn load(spawner: &mut Spawner, data: Json, context: &mut NodeSerializeContext) -> Result<(), HookError> {
    spawner.folder = context.scene_folder();
    spawner.at = data.get("at").and_then(|at| context.read_entity(at));
    spawner.sound = data.get("sound").and_then(|sound| context.read_path(sound));
    for (key, number) in [("limit", &mut spawner.limit), ("rate", &mut spawner.rate)] {
        *number = data.get(key).map_or(Some(*number), Json::as_integer).ok_or("it takes whole numbers")?;
    }
    Ok(())
}

fn world() -> World {
    let factory = || Spawner { rate: 3, limit: 10, at: None, sound: None, folder: None };
    World::new().node(NodeType::unreflected("Spawner", "Spawner", factory).hooks(save, load))
}

const TEXT: &str = r#"{"id": 0, "children": [
    {"id": 1, "name": "S", "type": "Spawner", "props": {"rate": 5.0, "at": {"$node": 2}, "sound": "a.ogg", "fx": [1.50]},
     "children": [{"id": 2, "name": "At"}]}]}"#;

#[test]
fn hooks_read_references_and_paths_and_a_capture_changes_only_what_differs() {
    let mut stage = Stage::new(world(), TEXT);
    let (at, sound) = (Some(stage.find("2")), Some(AssetPath::rooted("levels/a.ogg")));
    assert_eq!(*stage.get::<Spawner>("1"), Spawner { rate: 5, limit: 10, at, sound, folder: None });
    assert_eq!(stage.codes(), [""; 0]);
    stage.check_save(&[]);

    let root = stage.find("0");
    stage.change("1", |spawner: &mut Spawner| spawner.at = Some(root));
    stage.check_save(&[(r#"{"$node": 2}"#, r#"{"$node": 0}"#)]);
    stage.change("1", |spawner: &mut Spawner| spawner.limit = 11);
    stage.save();
    assert_eq!([stage.value("1", "props/limit"), stage.value("1", "props/fx")], ["11", "[1.50]"]);
}

#[test]
fn a_hooks_error_is_a_diagnostic_and_the_data_stays() {
    let mut stage = Stage::new(world(), &TEXT.replace("5.0", "\"fast\""));
    assert_eq!((stage.get::<Spawner>("1").rate, stage.codes()), (3, vec!["wrong-value"]));
    assert!(stage.scene().diagnostics()[0].message().ends_with("it takes whole numbers"));
    stage.check_save(&[]);
    stage.edit("1", |node| Edit::set(node, "props/rate", 4));
    assert_eq!((stage.get::<Spawner>("1").rate, stage.scene().diagnostics()), (4, vec![]));
}

#[test]
fn an_edit_leaves_the_play_state_of_other_members() {
    let mut stage = Stage::new(world(), TEXT);
    stage.change("1", |spawner: &mut Spawner| spawner.limit = 1);
    stage.edit("1", |node| Edit::set(node, "props/rate", 8));
    let (spawner, at) = (stage.get::<Spawner>("1"), stage.find("2"));
    assert_eq!((spawner.rate, spawner.limit, spawner.at), (8, 1, Some(at)));
    stage.edit("1", |node| Edit::unset(node, "props/rate"));
    stage.edit("2", Edit::remove);
    assert_eq!((stage.get::<Spawner>("1").rate, stage.get::<Spawner>("1").at), (3, None));
}

#[test]
fn a_reference_in_a_hooks_data_follows_into_each_instance() {
    let level = r#"{"id": 0, "children": [{"id": 1, "prefab": "p.scene.json"}, {"id": 2, "prefab": "p.scene.json"}]}"#;
    let mut stage = Stage::among(world(), level, &[("levels/p.scene.json", TEXT)]);
    stage.reload_prefab("levels/p.scene.json", &TEXT.replace("5.0", "6"));
    for instance in ["1", "2"] {
        let spawner = stage.get::<Spawner>(&format!("{instance}/1"));
        assert_eq!((spawner.rate, spawner.at), (6, Some(stage.find(&format!("{instance}/2")))));
    }
    stage.check_save(&[]);
}

#[test]
fn hooks_are_told_the_scenes_folder() {
    let (mut world, assets) = (world(), tempfile::tempdir().unwrap());
    let path = assets.path().join("levels/keep.scene.json");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, TEXT).unwrap();
    let scene = world.resolve_scene(file::open(&path).unwrap().0, Origin::on_disk(&path, Some(assets.path())));
    let stage = Stage::of(world, scene.unwrap());
    assert_eq!(stage.get::<Spawner>("1").folder.as_deref(), path.parent());
}

#[derive(Component)]
struct Checkpoint;

#[test]
fn a_type_with_no_data_needs_neither_hooks_nor_reflection() {
    let mut world = World::new().node(NodeType::unreflected("Checkpoint", "Checkpoint", || Checkpoint));
    let entity = world.spawn(Checkpoint).id();
    let text = capture_tree(&mut world, &[entity]).text;
    assert!(!text.contains("props"));
    assert!(Stage::new(world, &text).has::<Checkpoint>("0"));
}
