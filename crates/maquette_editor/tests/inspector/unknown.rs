//! What this build does not understand: it shows, and it stays.

use egui::Key;
use maquette_editor::{Command, Request};

use crate::rig::{Rig, enemy, node, scene};

#[test]
fn a_missing_type_shows_its_data_and_offers_a_way_out() {
    let mut rig = node(
        r#""type": "Turret", "props": {"range": 7.50, "target": {"$node": 0}, "ammo": {"kind": "bolt"}, "arc": [0, 90]}"#,
    );
    let before = rig.text();
    assert!(rig.has("(Missing) Turret") && rig.says("data is safe"));
    assert_eq!(
        ["range", "target", "ammo kind", "arc"].map(|field| rig.shown(field)),
        ["7.50", "Root", "bolt", "[0, 90]"]
    );
    rig.enter("range", "8");
    assert_eq!(rig.text(), before.replace("7.50", "8"));

    rig.click("Replace with Spatial Node");
    rig.click("Delete");
    let asked = &rig.desk().others[..];
    assert!(matches!(asked, [Request::Command(Command::ReplaceWithSpatial), Request::Command(Command::Delete)]));
}

#[test]
fn a_missing_component_shows_its_data_and_one_of_the_engine_is_not_missing() {
    let rig = node(
        r#""components": [{"type": "game::Burning", "data": {"seconds": 3}}, {"type": "bevy_light::NotShadowCaster"}]"#,
    );
    assert_eq!(rig.shown("(Missing) game::Burning seconds"), "3");
    assert!(rig.says("no component game::Burning. Its data is safe") && rig.has("NotShadowCaster"));
}

#[test]
fn an_unknown_field_is_shown_and_can_take_the_name_that_was_meant() {
    let mut rig = enemy(r#"{"speeed": 4, "colour": "red"}"#);
    assert!(rig.says("no such field. It is safe") && rig.says("a slip for “speed”"));
    rig.menu("speeed", "Rename to speed");
    rig.click("Remove colour");
    assert_eq!(rig.written("1", "props"), r#"{ "speed": 4 }"#);
}

#[test]
fn a_wrong_value_is_shown_until_it_is_replaced() {
    let mut rig = enemy(r#"{"hp": "lots", "aim": [1, 2], "mood": "Sulky"}"#);
    assert!(rig.says(r#"The file has "lots", which must be an integer from 0 to 255. It is safe"#));
    assert_eq!(["Hp", "Aim", "Mood"].map(|field| rig.shown(field)), ["0", "[1, 2]", "Calm"]);
    rig.enter("Hp", "0");
    rig.enter("Aim", "[1, 2,");
    assert!(rig.desk().warnings[0].starts_with("Aim must be JSON"));
    rig.enter("Aim", "[1, 2, 3]");
    rig.click("Reset Mood");
    assert_eq!(rig.written("1", "props"), r#"{ "hp": 0, "aim": [1, 2, 3] }"#);
    assert!(!rig.says("The file has"));
}

#[test]
fn a_nodes_other_members_are_shown() {
    let rig = node(r#""scripts": [], "note": "ask Ana""#);
    assert!(rig.has("Other data"));
    assert_eq!([rig.shown("scripts"), rig.shown("note")], ["[]", "ask Ana"]);
}

/// Nodes with values outside their ranges, and with each kind of damage.
fn odd_nodes() -> String {
    let deep = format!("{}1{}", r#"{"a": ["#.repeat(50), "]}".repeat(50));
    scene(&format!(
        r#"{{"type": "Camera", "main": 1, "props": {{"fov": 720, "near": -1, "background": [9, -1, "NaN", 7], "environment": 3}}}},
        {{"type": "Light", "props": {{"lightType": "Spot", "spotAngle": 99, "shadowMapSize": 1, "intensity": "-Infinity"}}}},
        {{"type": "Light", "props": {{"lightType": 5, "color": [1, 1]}}, "transform": 7, "name": 3, "enabled": "no"}},
        {{"type": "Model", "props": [], "transform": {{"position": [1, "x", 3], "euler": [0, 1e30, 0], "skew": 1}}}},
        {{"type": "EnemyNode", "props": {{"hp": 999, "hp": -1, "speed": 1e38, "mood": {{"Hunting": 4}}, "armor": [], "home": "x"}}}},
        {{"type": "EnemyNode", "props": {{"mood": "Hunting", "tint": null, "seed": 1e400, "taunt": "\u0000\n", "": {deep}}}}},
        {{"type": "Chest", "props": {{"loot": [1, {{"count": []}}], "floors": {{"x": 1}}, "wards": {{"Mud": 1}}, "lock": [1]}}}},
        {{"type": "Gone", "props": 4, "components": [7, {{"type": "Health", "data": null}}, {{"type": "Health"}}, {{"type": ""}}]}},
        {{"prefab": "nowhere.scene.json", "overrides": {{"7/props/hp": 1, "": 2}}, "components": {{}}}}"#
    ))
}

#[test]
fn drawing_every_node_and_visiting_every_field_changes_no_byte() {
    let text = odd_nodes();
    let mut rig = Rig::new(&text);
    let nodes = rig.all_nodes();
    for selection in nodes.windows(2).chain([&nodes[..]]) {
        rig.select_handles(selection.to_vec());
        assert!(rig.has("Position X"));
    }
    for node in nodes {
        rig.select_handles(vec![node]);
        rig.click("Name");
        (0..32).for_each(|_| rig.harness.key_press(Key::Tab));
        rig.press(Key::Escape);
    }
    assert_eq!(rig.text(), text);
    assert!(rig.desk().warnings.is_empty() && rig.desk().others.is_empty());
}

#[test]
fn a_panel_of_any_width_can_be_drawn() {
    let mut rig = Rig::new(&odd_nodes());
    for width in [1.0, 60.0, 220.0] {
        rig.harness.set_size(egui::vec2(width, 600.0));
        for node in rig.all_nodes() {
            rig.select_handles(vec![node]);
            assert!(width < 200.0 || rig.get("Add component").rect().right() <= width);
        }
    }
}
