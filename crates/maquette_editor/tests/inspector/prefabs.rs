//! Instances and their overrides.

use maquette_editor::{Command, Request};

use crate::rig::{Rig, scene};

const GATE: &str = r#"{"version": 2, "root": {"id": 0, "name": "Gate", "transform": {"scale": [2, 2, 2]}, "children": [
    {"id": 7, "type": "EnemyNode", "name": "Warden", "props": {"hp": 50, "home": {"$node": 8}}},
    {"id": 8, "name": "Hinge"}]}}"#;

/// Two gates, the first with these overrides, and an enemy outside them.
fn level(overrides: &str) -> Rig {
    let text = scene(&format!(
        r#"{{"id": 41, "prefab": "asset://prefabs/gate.scene.json", "name": "North"{overrides}}},
        {{"id": 42, "prefab": "asset://prefabs/gate.scene.json", "name": "South"}}, {{"id": 1, "type": "EnemyNode"}}"#
    ));
    Rig::with_prefabs(&text, &[("prefabs/gate.scene.json", GATE)])
}

#[test]
fn an_edit_inside_an_instance_is_a_marked_override_that_can_be_reverted() {
    let mut rig = level("");
    let before = rig.text();
    rig.select(&["41/7"]);
    assert!(rig.has("Inherited from gate.scene.json") && !rig.has("Revert Hp") && !rig.has("Reset Hp"));
    rig.enter("Hp", "60");
    assert_eq!(rig.written("41", "overrides"), r#"{ "7/props/hp": 60 }"#);
    assert!(!rig.has("Revert Speed"));
    rig.click("Revert Hp");
    assert_eq!((rig.shown("Hp"), rig.text()), ("50".into(), before));
}

#[test]
fn a_field_or_a_whole_instance_is_handed_to_the_editor() {
    let mut rig = level(r#", "overrides": {"7/props/hp": 60}"#);
    rig.select(&["41/7"]);
    rig.menu("Hp", "Apply to prefab");
    let [Request::ApplyToPrefab { node, field }] = &rig.desk().others[..] else { panic!("{:?}", rig.desk().others) };
    assert_eq!((*node, field), (rig.handle("41/7"), &Some("props/hp".into())));

    rig.click("Instance");
    assert!(rig.has("Instance of gate.scene.json"));
    for command in [Command::OpenPrefab, Command::ApplyOverrides, Command::RevertOverrides, Command::Unpack] {
        rig.click(command.label());
        assert!(matches!(rig.desk().others.last(), Some(&Request::Command(asked)) if asked == command));
    }
}

#[test]
fn an_instances_transform_is_its_own_and_resets_to_the_prefabs() {
    let mut rig = level("");
    rig.select(&["41"]);
    assert!(!rig.has("Reset Scale"));
    rig.enter("Scale Y", "1");
    assert_eq!([rig.written("41", "transform/scale"), rig.written("41", "overrides")], ["[2, 1, 2]", "absent"]);
    rig.click("Reset Scale");
    assert_eq!(rig.shown("Scale Y"), "2");
}

#[test]
fn references_lead_into_and_out_of_instances() {
    let mut rig = level("");
    rig.select(&["1"]);
    rig.enter("Home", "south hinge");
    assert_eq!(rig.written("1", "props/home"), r#"{ "$node": "42/8" }"#);
    assert_eq!(rig.shown("Home"), "South › Hinge");

    rig.select(&["41/7", "42/7"]);
    assert_eq!([rig.shown("Home"), rig.shown("Hp")], ["Mixed", "50"]);
    rig.select(&["42/7"]);
    rig.click("Go to Home");
    assert_eq!(rig.selected(), [rig.handle("42/8")]);

    rig.select(&["41/7"]);
    rig.enter("Home", "enemy root");
    assert_eq!(rig.written("41", "overrides"), r#"{ "7/props/home": { "$node": 1 } }"#);
    assert_eq!(rig.shown("Override of Home"), "Enemy");
}

#[test]
fn an_instance_lists_removed_nodes_and_orphans() {
    let mut rig = level(r#", "overrides": {"8": {"$removed": true}, "9/props/hp": 1, "7/props/hp": 2}"#);
    rig.select(&["41"]);
    assert_eq!([rig.shown("Override of Hinge"), rig.shown("Override of Warden › Hp")], ["Removed", "2"]);
    rig.click("Drop override of Hinge");
    rig.click("Drop override of Node 9 › Hp");
    assert_eq!([rig.written("41/8", "name"), rig.written("41", "overrides")], [r#""Hinge""#, r#"{ "7/props/hp": 2 }"#]);
    rig.click("Drop override of Warden › Hp");
    assert_eq!(rig.written("41", "overrides"), "absent");
}

#[test]
fn a_missing_prefab_says_that_its_overrides_are_safe() {
    let mut rig = Rig::new(&scene(r#"{"id": 41, "prefab": "gone.scene.json", "overrides": {"7/props/hp": 60}}"#));
    rig.select(&["41"]);
    assert!(
        rig.has("(Missing) gone.scene.json") && rig.says("overrides are safe") && rig.has("Replace with Spatial Node")
    );
    assert_eq!(rig.shown("Override of Node 7 › Hp"), "60");
}
