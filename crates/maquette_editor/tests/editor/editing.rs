//! Adding, copying, deleting and grouping, and undoing them.

use egui::{Event, Key, OutputCommand};
use maquette_editor::{Command, Request};

use crate::rig::{LEVEL, Rig, abc, scene};

#[test]
fn the_add_menu_lists_every_type_by_its_label_and_adds_under_the_selection() {
    let mut rig = Rig::new(&abc());
    rig.click("b");
    rig.click("Add node");
    assert!(
        ["Empty Node", "Spatial Node", "Camera", "Light", "Model", "Castle Guard"].iter().all(|label| rig.has(label))
    );
    rig.click("Castle Guard");
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep(a b(Castle Guard) c)", Some("Add Castle Guard")));
    assert_eq!(
        (rig.selected(), &*rig.value("/Keep/b/Castle Guard", "type")),
        (vec!["Castle Guard".to_owned()], "\"GuardNode\"")
    );
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), abc());
}

#[test]
fn the_add_menu_is_searched_and_walked_by_keys() {
    let mut rig = Rig::new(&abc());
    for (search, downs) in [("light", 0), ("light", 0), ("light", 1), ("cube", 0), ("no such thing", 0)] {
        rig.keys_of(Command::SelectNone);
        rig.keys_of(Command::AddNode);
        rig.type_text(search);
        (0..downs).for_each(|_| rig.key(Key::ArrowDown));
        rig.key(Key::Enter);
    }
    rig.key(Key::Escape);
    assert!(!rig.says("Nothing matches"));
    assert_eq!(rig.outline(), "Keep(a b c Light Light 2 Point Light Cube)");
    assert_eq!(["/Keep/Light", "/Keep/Point Light"].map(|light| rig.value(light, "props/lightType")), ["\"Point\""; 2]);
    assert_eq!(rig.value("/Keep/Cube", "props/path"), "\"resource://cube.obj\"");
}

#[test]
fn a_duplicate_refers_to_its_own_children_and_to_the_same_outsiders() {
    let door = r#"{"id": 1, "type": "GuardNode", "name": "Door",
        "props": {"post": {"$node": 2}, "route": [{"$node": 2}, {"$node": 3}], "keys": {"in": {"$node": 2}, "out": {"$node": 3}}},
        "components": [{"type": "game::Unknown", "data": {"pair": [{"$node": 2}, {"$node": 3}]}}],
        "children": [{"id": 2, "name": "Hinge"}]}, {"id": 3, "name": "Player"}"#;
    let mut rig = Rig::new(&scene(door));
    rig.click("Door");
    rig.keys_of(Command::Duplicate);
    assert_eq!(
        (&*rig.outline(), rig.selected()),
        ("Keep(Door(Hinge) Door 2(Hinge) Player)", vec!["Door 2".to_owned()])
    );
    let hinge = rig.scene().select("/Keep/Door 2/Hinge").unwrap().address();
    for field in ["props", "components"] {
        assert_eq!(rig.value("/Keep/Door 2", field), rig.value("1", field).replace(": 2 ", &format!(": {hinge} ")));
        assert!(rig.value("/Keep/Door 2", field).contains(&hinge.to_string()));
    }
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), scene(door));
}

#[test]
fn a_deletion_is_undone_to_the_byte_with_its_references() {
    let text = scene(
        r#"{"id": 1, "name": "a"}, {"id": 2, "name": "b", "children": [{"id": 5, "name": "e"}]}, {"id": 3, "name": "c"},
        {"id": 4, "type": "GuardNode", "name": "d", "props": {"post": {"$node": 5}}}"#,
    );
    let mut rig = Rig::new(&text);
    rig.click("b");
    for command in [Command::Delete, Command::Undo, Command::Redo] {
        rig.keys_of(command);
    }
    assert_eq!(rig.outline(), "Keep(a c d)");
    rig.click("Edit");
    rig.click("Undo Delete b");
    assert_eq!((rig.text(), rig.selected()), (text, vec!["b".to_owned()]));
    let [guard, post] = ["4", "5"]
        .map(|node| rig.editor().graph().entity_node(rig.world(), rig.handle(node)).unwrap().entity().unwrap());
    assert_eq!(rig.world().get::<crate::rig::Guard>(guard).unwrap().post, Some(post));
}

#[test]
fn selecting_all_and_deleting_leaves_the_root() {
    let mut rig = Rig::new(&abc());
    rig.keys_of(Command::SelectAll);
    rig.keys_of(Command::Delete);
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep", Some("Delete 3 nodes")));
    rig.keys_of(Command::Delete);
    assert!(rig.says("root of a tree"));
}

#[test]
fn copied_nodes_go_through_the_clipboard_to_another_editor() {
    let mut rig = Rig::new(&abc());
    rig.select(&["1", "3"]);
    rig.harness.event(Event::Copy);
    rig.harness.step();
    let copied = rig.harness.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });

    let mut other = Rig::new(&scene(r#"{"id": 1, "name": "x"}, {"id": 2, "name": "y"}"#));
    other.click("x");
    for text in [copied.unwrap(), "{ half a thought".to_owned()] {
        other.harness.event(Event::Paste(text));
        other.harness.run();
    }
    assert_eq!(other.outline(), "Keep(x a c y)");
    assert!(other.says("neither copied nodes nor a scene"));
}

#[test]
fn a_node_that_is_cut_and_pasted_keeps_its_id() {
    let mut rig = Rig::new(&abc());
    rig.click("a");
    rig.keys_of(Command::Cut);
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep(b c)", Some("Cut a")));
    rig.menu("c", "Paste as child");
    assert_eq!(rig.scene().select("1").unwrap().path(), "/Keep/c/a");
}

#[test]
fn a_group_is_made_at_the_centre_and_nothing_moves() {
    let text = scene(
        r#"{"id": 1, "name": "a", "transform": {"position": [2, 0, 0]}}, {"id": 2, "name": "b"}, {"id": 3, "name": "c", "transform": {"position": [4, 2, 0]}}"#,
    );
    let mut rig = Rig::new(&text);
    rig.select(&["3", "1"]);
    rig.keys_of(Command::Group);
    assert_eq!((&*rig.outline(), rig.selected()), ("Keep(Group(a c) b)", vec!["Group".to_owned()]));
    assert_eq!(
        [rig.value("/Keep/Group", "transform/position"), rig.value("1", "transform/position")],
        ["[3, 1, 0]", "[-1, -1, 0]"]
    );
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), text);
}

#[test]
fn each_scene_has_its_own_steps() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), ("levels/yard.scene.json", &abc())]);
    rig.set("1", "name", "\"first\"");
    rig.open("levels/yard.scene.json");
    rig.set("1", "name", "\"second\"");
    rig.click("keep.scene.json (unsaved)");
    rig.keys_of(Command::Undo);
    rig.keys_of(Command::Undo);
    assert_eq!(rig.open_scenes(), ["keep", "yard*"]);
}

#[test]
fn angles_stay_as_typed_through_a_move_a_save_and_a_restart() {
    let angles = [["90", "30", "0"], ["-30", "180", "0"], ["0", "450", "0"]];
    let axes = ["Rotation X", "Rotation Y", "Rotation Z"];
    let mut rig = Rig::new(&scene(
        r#"{"id": 1, "name": "a"}, {"id": 2, "name": "b"}, {"id": 3, "name": "c"}, {"id": 4, "name": "d", "transform": {"position": [1, 2, 3]}}"#,
    ));
    for (node, typed) in ["1", "2", "3"].into_iter().zip(angles) {
        rig.select(&[node]);
        for (axis, angle) in axes.into_iter().zip(typed) {
            rig.click(axis);
            rig.enter(angle);
        }
    }
    rig.select(&["1", "2", "3"]);
    rig.drag("a", "d", 0.5);
    rig.save();
    let mut rig = rig.restart();
    assert_eq!(rig.outline(), "Keep(d(a b c))");
    for (node, typed) in ["1", "2", "3"].into_iter().zip(angles) {
        rig.select(&[node]);
        assert_eq!(axes.map(|axis| rig.get(axis).value().unwrap().replace('°', "")), typed);
    }
}

#[test]
fn one_undo_gives_each_node_its_own_value_back() {
    let text = scene(
        r#"{"id": 1, "name": "a", "transform": {"position": [7, 8, 1]}}, {"id": 2, "name": "b", "transform": {"position": [2, 4, 5]}}"#,
    );
    let mut rig = Rig::new(&text);
    rig.select(&["1", "2"]);
    rig.click("Position Z");
    rig.enter("3");
    assert_eq!(rig.text(), text.replace("8, 1]", "8, 3]").replace("4, 5]", "4, 3]"));
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), text);
}

#[test]
fn drawing_every_panel_for_every_node_changes_no_byte() {
    let text = scene(
        r#"{"id": 1, "type": "GuardNode", "props": {"hp": 5000, "post": {"$node": 99}}}, {"id": 2, "type": "Camera", "props": {"fov": 720, "near": -1}},
        {"id": 3, "type": "Light", "props": {"lightType": "Spot", "intensity": -4, "color": [9, -1, "x"]}}, {"id": 3, "name": 7, "transform": {"scale": [0, "NaN", 1e39]}},
        {"id": 5, "type": "Ghost", "props": {"a": 1.50}}, {"id": 6, "prefab": "gone.scene.json", "overrides": {"1/name": "x"}}"#,
    );
    let mut rig = Rig::new(&text);
    for panel in ["Problems panel", "Conflicts panel", "Output panel"] {
        rig.click(panel);
        for node in rig.editor().graph().found(rig.world(), rig.active()) {
            rig.request(Request::select(node));
        }
    }
    rig.keys_of(Command::SelectAll);
    assert_eq!((rig.text(), rig.last_step()), (text, None));
}
