//! A node's name, flag, transform, type and components.

use egui::{Key, Pos2, accesskit::Toggled};
use maquette_editor::{Command, Request};

use crate::{
    rig::{Rig, node, scene},
    types::{Health, Route},
};

#[test]
fn an_empty_selection_says_what_to_do() {
    let mut rig = Rig::new(&scene(""));
    assert!(rig.has("Nothing selected"));
    rig.click("Add a node");
    assert!(matches!(rig.desk().others[..], [Request::Command(Command::AddNode)]));
}

#[test]
fn a_name_and_the_flag_each_change_in_one_step() {
    let mut rig = node(r#""name": "Troll", "enabled": true"#);
    let before = rig.text();
    rig.enter("Name", "Тролль \"II\"");
    rig.click("Enabled");
    assert_eq!(rig.text(), before.replace("Troll", r#"Тролль \"II\""#).replace("true", "false"));
    assert_eq!([rig.undo(), rig.undo(), rig.undo()], [Some("Set Enabled".into()), Some("Set Name".into()), None]);
    assert_eq!(rig.text(), before);
}

#[test]
fn angles_stay_as_they_were_typed() {
    for angles in [["90", "30", "0"], ["-30", "180", "0"], ["0", "450", "0"]] {
        let mut rig = node(r#""type": "Spatial""#);
        let axes = ["Rotation X", "Rotation Y", "Rotation Z"];
        axes.into_iter().zip(angles).for_each(|(axis, angle)| rig.enter(axis, angle));
        rig.select(&["0"]);
        rig.select(&["1"]);
        rig.drag("Position X", 60.0);
        assert_ne!(rig.shown("Position X"), "0");

        let mut reopened = Rig::new(&rig.text());
        reopened.select(&["1"]);
        assert_eq!(axes.map(|axis| rig.shown(axis)), angles);
        assert_eq!(axes.map(|axis| reopened.shown(axis)), angles);
    }
}

#[test]
fn one_axis_changes_one_token() {
    let mut rig = node(r#""transform": {"position": [1.50, 0.10000000149011612, 2e0]}"#);
    let before = rig.text();
    assert_eq!(rig.shown("Position Y"), "0.1");
    rig.enter("Position Z", "-7.25");
    assert_eq!(rig.text(), before.replace("2e0", "-7.25"));
    rig.click("Reset Position");
    assert_eq!(rig.written("1", "transform/position"), "absent");
}

#[test]
fn a_vector_is_copied_to_another() {
    let mut rig = node(r#""transform": {"position": [0.1, -2, 1e20]}"#);
    rig.menu("Position Y", "Copy values");
    rig.select(&["0"]);
    rig.menu("Scale X", "Paste values");
    assert_eq!(rig.scene(0).select("0").unwrap().pose().scale.to_array(), [0.1, -2.0, 1e20]);
}

#[test]
fn tab_goes_from_field_to_field_and_writes_only_what_was_typed() {
    let mut rig = node(r#""type": "Spatial""#);
    rig.click("Position X");
    for text in ["1", "", "3", "", "45"] {
        if !text.is_empty() {
            rig.keys(text);
        }
        rig.press(Key::Tab);
    }
    rig.press(Key::Enter);
    assert_eq!(rig.written("1", "transform"), r#"{ "position": [1, 0, 3], "euler": [0, 45, 0] }"#);
}

#[test]
fn escape_drops_what_was_typed_and_a_press_elsewhere_keeps_it() {
    let mut rig = node(r#""name": "Troll""#);
    rig.click("Name");
    rig.keys("Ogre");
    rig.press(Key::Escape);
    assert_eq!((rig.shown("Name"), rig.undo()), ("Troll".into(), None));

    rig.click("Name");
    rig.keys("Giant");
    rig.button(Pos2::new(100.0, 1000.0), true);
    rig.select(&["0"]);
    assert_eq!([rig.written("1", "name"), rig.shown("Name")], [r#""Giant""#, "Root"]);
}

#[test]
fn what_was_typed_never_lands_on_a_later_selection() {
    let mut rig = node(r#""name": "Troll""#);
    rig.click("Name");
    rig.keys("Ogre");
    rig.select(&["0"]);
    rig.press(Key::Enter);
    assert_eq!(rig.written("0", "name"), r#""Root""#);
}

#[test]
fn there_is_one_main_camera() {
    let mut rig = Rig::new(&scene(r#"{"id": 1, "type": "Camera", "main": true}, {"id": 2, "type": "Camera"}"#));
    rig.select(&["2"]);
    assert_eq!(rig.toggled("Main camera"), Toggled::False);
    rig.click("Main camera");
    assert_eq!([rig.written("1", "main"), rig.written("2", "main")], ["absent", "true"]);
    rig.click("Main camera");
    assert_eq!(rig.written("2", "main"), "absent");
}

#[test]
fn changing_the_type_keeps_the_props() {
    let mut rig = node(r#""type": "Chest", "props": {"odds": [1]}"#);
    let before = rig.text();
    rig.enter("Change type", "enem");
    assert_eq!(rig.text(), before.replace("Chest", "EnemyNode"));
    assert_eq!(rig.shown("Selection"), "Enemy");
}

#[test]
fn components_are_added_edited_reset_and_removed() {
    let mut rig = node(r#""name": "A""#);
    rig.choose("Add component", "Health");
    rig.enter("Health Max", "80");
    assert_eq!(rig.loaded::<Health>("1").max, 80);
    rig.choose("More for Health", "Reset to default");
    assert_eq!(rig.written("1", "components/Health"), "{}");

    rig.enter("Add component", "health");
    assert!(rig.has("Nothing matches."));
    rig.press(Key::Escape);
    rig.click("Remove Health");
    assert_eq!(rig.written("1", "components/Health"), "absent");
}

#[test]
fn a_component_that_is_a_list_is_edited_as_one() {
    let mut rig = node(r#""name": "A""#);
    rig.choose("Add component", "Route");
    rig.menu("Route 0", "Move down");
    assert_eq!(rig.loaded::<Route>("1").0, [2, 1]);
    rig.choose("More for Route", "Reset to default");
    rig.click("Add to Route");
    rig.enter("Route 2", "9");
    assert_eq!(rig.loaded::<Route>("1").0, [1, 2, 9]);
    rig.click("Reset Route");
    assert_eq!(rig.loaded::<Route>("1").0, [1, 2]);
}

#[test]
fn a_section_folds() {
    let mut rig = node(r#""name": "A""#);
    rig.click("Transform");
    assert!(!rig.has("Position X"));
}
