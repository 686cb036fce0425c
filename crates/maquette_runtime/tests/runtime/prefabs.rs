//! Instances in a world, and their capture as overrides.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use maquette_runtime::*;

use crate::{game::*, support::*};

const PATH: &str = "props/gate.scene.json";
const GATE: &str = r#"{"id": 0, "name": "Gate", "type": "Spatial", "children": [
    {"id": 1, "name": "Guard", "type": "Enemy", "props": {"hp": 7, "home": {"$node": 2}, "icon": "guard.png"}},
    {"id": 2, "name": "Post", "components": [{"type": "Health", "data": {"max": 5}}]}]}"#;
const LEVEL: &str = r#"{"id": 0, "name": "Keep", "children": [
    {"id": 41, "name": "North", "prefab": "asset://props/gate.scene.json"},
    {"id": 42, "name": "South", "prefab": "asset://props/gate.scene.json", "overrides": {"1/props/hp": 9}}]}"#;

fn open(level: &str) -> Stage {
    Stage::among(game(), level, &[(PATH, GATE)])
}

#[test]
fn each_instance_has_its_own_entities_and_its_prefabs_paths() {
    let mut stage = open(LEVEL);
    for (instance, hp) in [("North", 7), ("South", 9)] {
        let (home, icon) = (Some(stage.find(&format!("/Keep/{instance}/Post"))), AssetRef::new("props/guard.png"));
        assert_eq!(
            *stage.get::<Enemy>(&format!("/Keep/{instance}/Guard")),
            Enemy { hp, home, icon, ..Enemy::default() }
        );
    }
    stage.check_save(&[]);
}

#[test]
fn a_capture_writes_an_instance_as_an_instance_with_what_differs_as_overrides() {
    let mut stage = open(LEVEL);
    let [post, far] = ["41/2", "42/2"].map(|node| stage.find(node));
    stage.change("41", |transform: &mut Transform| transform.translation.x = 4.0);
    stage.change("41/1", |enemy: &mut Enemy| enemy.home = Some(far));
    stage.entity("41/2").remove::<Health>().insert(Follow(post));
    stage.world.spawn((Name::new("Lamp"), SpatialNode, ChildOf(post)));
    stage.entity("42/1").despawn();
    assert_eq!(stage.save(), []);

    let north = r#"{"1/props/home": {"$node": "42/2"}, "2/components/Health": {"$removed": true},
                    "2/components/Follow": {"$node": "41/2"}}"#;
    assert_eq!(stage.value("41", "overrides"), json(north).as_json().to_inline().to_string());
    assert_eq!(stage.value("41", "transform/position"), "[4, 0, 0]");
    assert_eq!(stage.value("42", "overrides/1"), r#"{ "$removed": true }"#);
    assert_eq!(stage.value("/Keep/North/Post/Lamp", "under"), "2");
    let loaded = open(&stage.text());
    assert_eq!(snapshot(&loaded.world, loaded.id), snapshot(&stage.world, stage.id));
}

#[test]
fn a_field_that_a_type_gains_leaves_the_level_alone_and_instances_follow_their_prefab() {
    let mut stage = open(LEVEL);
    stage.check_save(&[]);
    let guard = stage.find("41/1");
    stage.reload_prefab(PATH, &GATE.replace(r#""hp": 7"#, r#""hp": 8, "mood": {"Hunting": {"$node": 0}}"#));
    for (instance, hp) in [("41", 8), ("42", 9)] {
        let enemy = stage.get::<Enemy>(&format!("{instance}/1"));
        assert_eq!((enemy.hp, &enemy.mood), (hp, &Mood::Hunting(stage.find(instance))));
    }
    assert_eq!(stage.find("41/1"), guard);
    stage.check_save(&[]);
}

#[test]
fn a_missing_prefab_is_a_placeholder_that_keeps_its_overrides_until_it_returns() {
    let mut stage = Stage::new(game(), LEVEL);
    assert_eq!(stage.get::<Placeholder>("42").key, "asset://props/gate.scene.json");
    stage.entity("42").insert(Name::new("West"));
    stage.check_save(&[("South", "West")]);
    stage.reload_prefab(PATH, GATE);
    assert_eq!((stage.get::<Enemy>("42/1").hp, stage.has::<Placeholder>("42")), (9, false));
}

#[test]
fn what_no_override_can_change_is_reported() {
    let changes: [(fn(&mut Stage), &str); 4] = [
        (|stage| _ = stage.entity("41/1").remove::<ChildOf>(), "keeps its place"),
        (|stage| stage.entity("41").get_mut::<Children>().unwrap().swap(0, 1), "keep their order"),
        (|stage| _ = stage.entity("41/1").remove::<Enemy>(), "comes from a prefab"),
        (|stage| _ = stage.entity("41/1").insert(CameraNode::default()), "only one type"),
    ];
    for (change, cause) in changes {
        let mut stage = open(LEVEL);
        change(&mut stage);
        let report = stage.save();
        assert!(matches!(&report[..], [note] if note.to_string().contains(cause)), "{report:?}");
        assert_eq!(stage.text(), LEVEL);
    }
}

#[test]
fn a_node_whose_id_clashes_is_never_taken_for_the_other() {
    let variant = r#"{"id": 0, "prefab": "asset://props/gate.scene.json", "children": [{"id": 2, "name": "Twin"}]}"#;
    let mut stage = open(variant);
    let post = stage.find("/Gate/Post");
    stage.entity("/Gate/Twin").insert(Follow(post));
    assert!(stage.save().iter().any(|note| matches!(note, CaptureNote::ReferenceCleared { .. })));
    assert_eq!(stage.value("/Gate/Twin", "components/Follow"), "null");

    let level = r#"{"id": 0, "name": "Keep", "children": [{"id": 7, "prefab": "v.scene.json"}]}"#;
    let mut stage = Stage::among(game(), level, &[(PATH, GATE), ("levels/v.scene.json", variant)]);
    for node in ["Guard", "Post", "Twin"] {
        stage.change(&format!("/Keep/Gate/{node}"), |transform: &mut Transform| transform.translation.x = 1.0);
    }
    assert!(stage.save().iter().any(|note| matches!(note, CaptureNote::ChangeRefused { .. })));
    assert_eq!(stage.value("/Keep/Gate/Guard", "transform/position"), "[1, 0, 0]");
}

#[test]
fn a_change_inside_a_prefab_without_ids_is_reported_with_its_remedy() {
    let level = r#"{"id": 0, "name": "Keep", "children": [{"id": 7, "prefab": "asset://props/gate.scene.json"}]}"#;
    let mut stage = Stage::among(game(), level, &[(PATH, &GATE.replace(r#""id": 1, "#, ""))]);
    for node in ["/Keep/Gate/Guard", "/Keep/Gate/Post"] {
        stage.change(node, |transform: &mut Transform| transform.translation.x = 1.0);
    }
    let report = stage.save();
    assert!(matches!(&report[..], [CaptureNote::ChangeRefused { cause, .. }] if cause.contains("maquette fmt")));
    assert_eq!(stage.value("/Keep/Gate/Post", "transform/position"), "[1, 0, 0]");
}
