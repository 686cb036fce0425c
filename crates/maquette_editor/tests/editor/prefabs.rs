//! Placing, making, changing and dissolving prefabs.

use egui::Key;
use maquette_editor::Command;

use crate::rig::{LEVEL, Rig, abc, outline, scene};

const GATE: &str = "prefabs/gate.scene.json";
const GATE_TEXT: &str = r#"{"root": {"id": 0, "name": "Gate", "children": [{"id": 7, "type": "GuardNode", "name": "Ulf", "props": {"hp": 10}}]}}"#;

/// A level with the gates `North`, whose guard has 50 hp, and `South`.
fn gates() -> Rig {
    let level = scene(
        r#"{"id": 1, "prefab": "asset://prefabs/gate.scene.json", "name": "North", "overrides": {"7/props/hp": 50}},
        {"id": 2, "prefab": "asset://prefabs/gate.scene.json", "name": "South"}"#,
    );
    Rig::with(&[(LEVEL, &level), (GATE, GATE_TEXT)])
}

#[test]
fn a_scene_dragged_from_assets_becomes_an_instance() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), (GATE, GATE_TEXT)]);
    rig.drag("gate.scene.json", "b", 0.1);
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep(a Gate(Ulf) b c)", Some("Add Gate")));
    assert_eq!(rig.value("/Keep/Gate", "prefab"), "\"asset://prefabs/gate.scene.json\"");
}

#[test]
fn a_loop_is_refused_even_through_unsaved_edits() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), (GATE, GATE_TEXT)]);
    rig.menu("gate.scene.json", "Place in the scene");
    rig.open(GATE);
    rig.menu("keep.scene.json", "Place in the scene");
    assert!(rig.says("keep.scene.json > gate.scene.json > keep.scene.json"));
    assert_eq!((rig.text(), rig.last_step()), (GATE_TEXT.to_owned(), None));
}

#[test]
fn instances_follow_an_open_prefab_at_once_and_go_back_when_it_is_dropped() {
    let mut rig = gates();
    rig.select(&["2/7"]);
    rig.request(Command::OpenPrefab);
    assert_eq!(
        (rig.open_scenes(), rig.selected()),
        (vec!["keep".to_owned(), "gate".to_owned()], vec!["Ulf".to_owned()])
    );
    rig.keys_of(Command::Duplicate);
    assert_eq!(outline(rig.scene_at(LEVEL)), "Keep(North(Ulf Ulf 2) South(Ulf Ulf 2))");
    rig.keys_of(Command::Undo);
    assert_eq!(outline(rig.scene_at(LEVEL)), "Keep(North(Ulf) South(Ulf))");
    rig.keys_of(Command::Redo);
    rig.keys_of(Command::CloseScene);
    rig.click("Don't save");
    assert_eq!((&*rig.outline(), rig.open_scenes()), ("Keep(North(Ulf) South(Ulf))", vec!["keep".to_owned()]));
}

#[test]
fn instances_follow_a_prefab_s_file_and_the_selection_stays() {
    let mut rig = gates();
    rig.select(&["2/7"]);
    rig.write(GATE, &GATE_TEXT.replace("[{", r#"[{"id": 3, "name": "Arch"}, {"#));
    rig.until(|rig| rig.outline() == "Keep(North(Arch Ulf) South(Arch Ulf))");
    assert_eq!(rig.editor().graph().selection().nodes(), [rig.handle("2/7")]);
}

#[test]
fn overrides_are_reverted_or_applied() {
    let mut rig = gates();
    rig.menu("North", "Revert overrides");
    assert_eq!(rig.value("1/7", "props/hp"), "10");
    rig.keys_of(Command::Undo);
    rig.menu("North", "Apply overrides to prefab");
    assert_eq!([rig.value("1", "overrides"), rig.value("2/7", "props/hp")], ["absent", "50"]);
    assert_eq!(
        (rig.on_disk(GATE), rig.open_scenes()),
        (GATE_TEXT.replace("10", "50"), vec!["keep*".to_owned(), "gate".to_owned()])
    );
    rig.keys_of(Command::Undo);
    assert_eq!([rig.value("1/7", "props/hp"), rig.value("2/7", "props/hp")], ["50", "10"]);
    assert_eq!(rig.open_scenes(), ["keep", "gate*"]);
}

#[test]
fn a_prefab_is_made_and_unpacked_and_references_follow() {
    let text = scene(
        r#"{"id": 1, "name": "Iron Door", "children": [{"id": 2, "name": "Hinge"}]},
        {"id": 3, "type": "GuardNode", "name": "Ulf", "props": {"post": {"$node": 2}}}"#,
    );
    let mut rig = Rig::new(&text);
    rig.menu("Iron Door", "Make prefab…");
    rig.key(Key::Enter);
    assert!(rig.on_disk("prefabs/iron_door.scene.json").contains("Hinge"));
    assert_eq!(
        (&*rig.value("3", "props/post"), rig.selected()),
        (r#"{ "$node": "1/2" }"#, vec!["Iron Door".to_owned()])
    );

    rig.menu("Iron Door", "Unpack instance");
    let hinge = rig.scene().select("/Keep/Iron Door/Hinge").unwrap();
    assert!(!hinge.is_inherited());
    assert_eq!(rig.value("3", "props/post"), format!(r#"{{ "$node": {} }}"#, hinge.address()));
    rig.keys_of(Command::Undo);
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), text);
}

#[test]
fn scenes_that_name_the_moved_nodes_are_opened_and_follow() {
    let inner = scene(r#"{"id": 1, "name": "Door", "children": [{"id": 2, "name": "Hinge"}]}"#);
    let outer = scene(r#"{"id": 5, "prefab": "keep.scene.json", "name": "Far", "overrides": {"2/name": "Rusty"}}"#);
    let mut rig = Rig::with(&[(LEVEL, &inner), ("levels/world.scene.json", &outer)]);
    rig.menu("Door", "Make prefab…");
    rig.key(Key::Enter);
    assert_eq!(rig.open_scenes(), ["keep*", "world*"]);
    assert_eq!(outline(rig.scene_at("levels/world.scene.json")), "Keep(Far(Door(Rusty)))");
    assert_eq!(rig.on_disk("levels/world.scene.json"), outer);
    rig.keys_of(Command::Undo);
    assert_eq!(rig.open_scenes(), ["keep", "world"]);
    assert_eq!(outline(rig.scene_at("levels/world.scene.json")), "Keep(Far(Door(Rusty)))");
}

#[test]
fn a_variant_is_made_from_assets() {
    let mut rig = gates();
    rig.menu("gate.scene.json", "New variant…");
    rig.key(Key::Enter);
    assert_eq!(rig.outline(), "gate_variant(Ulf)");
    assert!(rig.on_disk("prefabs/gate_variant.scene.json").contains(r#""prefab": "gate.scene.json""#));
}

#[test]
fn a_prefab_s_fault_is_listed_once_and_a_click_opens_it_there() {
    let mut rig = gates();
    rig.write(GATE, &GATE_TEXT.replace(r#""hp": 10"#, r#""post": {"$node": 9}"#));
    rig.until(|rig| rig.value("2/7", "props/hp") == "absent");
    rig.settle();
    assert!(rig.has("1 error, 0 warnings"));
    rig.click("`props/post` of /Gate/Ulf: refers to node 9, which the scene does not have gate, line 1");
    rig.settle();
    assert_eq!((rig.scene_node().name(), rig.selected()), ("gate".to_owned(), vec!["Ulf".to_owned()]));
    assert!(rig.has("1 error, 0 warnings"));
}

#[test]
fn an_instance_that_comes_back_shows_its_prefab_as_it_is_now() {
    let mut rig = gates();
    rig.select(&["1", "2"]);
    rig.keys_of(Command::Delete);
    rig.open(GATE);
    rig.set("7", "name", "\"Bert\"");
    rig.open(LEVEL);
    rig.keys_of(Command::Undo);
    assert_eq!(rig.outline(), "Keep(North(Bert) South(Bert))");
}
