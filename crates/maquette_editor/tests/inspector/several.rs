//! Several nodes at once.

use egui::{Key, accesskit::Toggled};
use egui_kittest::kittest::NodeT;

use crate::{
    rig::{Rig, scene},
    types::{Enemy, Mood},
};

fn pair(first: &str, second: &str) -> Rig {
    let mut rig = Rig::new(&scene(&format!(r#"{{"id": 1, {first}}}, {{"id": 2, {second}}}"#)));
    rig.select(&["1", "2"]);
    rig
}

#[test]
fn setting_z_leaves_x_and_y_alone_and_undoes_at_once() {
    let mut rig = pair(r#""transform": {"position": [7, 2.50, 1]}"#, r#""transform": {"position": [8, 2.5, 5]}"#);
    let before = rig.text();
    assert_eq!(["Position X", "Position Y", "Position Z"].map(|axis| rig.shown(axis)), ["Mixed", "2.5", "Mixed"]);
    rig.enter("Position Z", "3");
    assert_eq!(rig.text(), before.replace(", 1]", ", 3]").replace(", 5]", ", 3]"));
    assert_eq!(rig.undo().as_deref(), Some("Set Position Z"));
    assert_eq!(rig.text(), before);
}

#[test]
fn visiting_a_mixed_field_changes_nothing() {
    let mut rig = pair(r#""name": "A", "enabled": false"#, r#""name": "B""#);
    rig.click("Name");
    rig.press(Key::Enter);
    assert_eq!((rig.shown("Name"), rig.toggled("Enabled"), rig.undo()), ("Mixed".into(), Toggled::Mixed, None));
    rig.click("Enabled");
    assert_eq!(rig.toggled("Enabled"), Toggled::True);
}

#[test]
fn nodes_that_already_have_a_variant_or_a_value_keep_theirs() {
    let mut rig = pair(r#""type": "EnemyNode", "props": {"mood": {"Wary": 4}, "patience": 2}"#, r#""type": "Monster""#);
    rig.choose("Mood", "Wary");
    rig.click("Has Patience");
    let state = |node| (rig.loaded::<Enemy>(node).mood.clone(), rig.loaded::<Enemy>(node).patience);
    assert_eq!([state("1"), state("2")], [(Mood::Wary(4), Some(2.0)), (Mood::Wary(0), Some(0.0))]);
}

#[test]
fn lights_of_two_kinds_show_what_they_share_each_with_its_own_default() {
    let light = |kind| format!(r#""type": "Light", "props": {{"lightType": "{kind}"}}"#);
    let rig = pair(&light("Directional"), &light("Spot"));
    assert_eq!(["Light type", "Intensity", "Range"].map(|field| rig.shown(field)), ["Mixed", "1", "Mixed"]);
    assert!(!rig.has("Spot angle") && !rig.has("Cascade count"));
}

#[test]
fn lists_show_the_items_that_all_have() {
    let mut rig = pair(r#""type": "Chest", "props": {"odds": [5, 1, 2]}"#, r#""type": "Chest""#);
    assert_eq!(["Odds", "Odds 0", "Odds 1"].map(|field| rig.shown(field)), ["2 to 3 items", "5", "Mixed"]);
    rig.menu("Odds 1", "Move up");
    assert_eq!([rig.written("1", "props/odds"), rig.written("2", "props/odds")], ["[1, 5, 2]", "[7, 5]"]);
}

#[test]
fn a_component_is_added_where_it_lacks() {
    let mut rig =
        pair(r#""type": "Chest", "components": [{"type": "Health", "data": {"max": 9}}]"#, r#""type": "Light""#);
    assert!(rig.has("Several types") && rig.has("1 component is on only some of these nodes."));
    rig.choose("Add component", "Health");
    assert_eq!([rig.written("1", "components/Health/max"), rig.shown("Health Max")], ["9", "Mixed"]);
}

#[test]
fn each_scene_spells_a_path_its_own_way() {
    let text = scene(r#"{"id": 1, "type": "EnemyNode", "props": {"icon": {"$asset": "local.png"}}}"#);
    let mut rig = Rig::new(&text);
    rig.open("b.scene.json", &text);
    rig.select_handles(vec![rig.handle("1"), rig.handle_in(1, "1")]);
    assert_eq!(rig.shown("Icon"), "Mixed");
    rig.choose("Icon", "local.png");
    assert_eq!([rig.text(), rig.scene(1).document().to_text()], [text.clone(), text.replace("local", "levels/local")]);
}

#[test]
fn one_node_that_differs_among_thousands_is_seen() {
    let node = |id: u32| {
        let (y, hp) = (u32::from(id == 2_345), u32::from(id == 1_234));
        format!(
            r#"{{"id": {id}, "type": "EnemyNode", "transform": {{"position": [{id}, {y}, 4]}}, "props": {{"hp": {hp}}}}}"#
        )
    };
    let mut rig = Rig::new(&scene(&(1..=5_000).map(node).collect::<Vec<_>>().join(",")));
    rig.select(&["1", "2", "1234"]);
    let widgets = rig.harness.root().children_recursive().count();
    rig.select_handles(rig.all_nodes().split_off(1));
    assert_eq!(["Position Y", "Position Z", "Hp", "Speed"].map(|field| rig.shown(field)), ["Mixed", "4", "Mixed", "0"]);
    assert_eq!(rig.harness.root().children_recursive().count(), widgets);
}
