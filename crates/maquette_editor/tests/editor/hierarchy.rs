//! The Hierarchy, with the mouse and the keys.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use maquette_editor::Command;

use crate::rig::{LEVEL, Rig, abc, outline, scene};

fn nested() -> Rig {
    Rig::new(&scene(
        r#"{"id": 1, "name": "A", "children": [{"id": 2, "name": "B", "children": [{"id": 3, "name": "C"}]}]}, {"id": 4, "name": "D"}"#,
    ))
}

#[test]
fn clicks_select_one_several_or_a_range() {
    let mut rig = Rig::new(&abc());
    rig.click("c");
    assert_eq!(rig.selected(), ["c"]);
    rig.click_with(Modifiers::SHIFT, "a");
    assert_eq!(rig.selected(), ["c", "b", "a"]);
    rig.click_with(Modifiers::COMMAND, "b");
    assert_eq!(rig.selected(), ["c", "a"]);
    rig.keys_of(Command::SelectNone);
    assert!(rig.selected().is_empty());
}

#[test]
fn arrow_keys_walk_open_and_close() {
    let mut rig = nested();
    let mut visited = Vec::new();
    for key in [
        Key::ArrowDown,
        Key::ArrowDown,
        Key::ArrowRight,
        Key::ArrowRight,
        Key::ArrowDown,
        Key::ArrowUp,
        Key::ArrowLeft,
        Key::ArrowLeft,
        Key::ArrowDown,
        Key::Home,
    ] {
        rig.key(key);
        visited.extend(rig.selected());
    }
    assert_eq!(visited, ["Keep", "A", "A", "B", "D", "B", "A", "A", "D", "Keep"]);
    rig.press(Modifiers::SHIFT, Key::ArrowDown);
    rig.press(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(rig.selected(), ["Keep", "A", "D"]);
}

#[test]
fn carets_and_commands_expand_and_collapse() {
    let mut rig = nested();
    rig.click("Expand A");
    assert!(rig.has("B") && !rig.has("C"));
    rig.menu("keep.scene.json", "Expand all");
    assert!(rig.has("C"));
    rig.request(Command::CollapseAll);
    assert!(rig.has("A") && !rig.has("B"));
    rig.click_with(Modifiers::ALT, "Expand A");
    assert!(rig.has("C"));
}

#[test]
fn f2_renames_and_escape_does_not() {
    let mut rig = Rig::new(&abc());
    rig.click("b");
    rig.key(Key::F2);
    rig.type_text("never");
    rig.key(Key::Escape);
    assert_eq!(rig.text(), abc());
    rig.key(Key::F2);
    rig.type_text("Tür \"1\"");
    rig.key(Key::Enter);
    assert_eq!(rig.text(), abc().replace("\"b\"", r#""Tür \"1\"""#));
    assert_eq!(rig.last_step(), Some("Rename b"));
}

#[test]
fn a_drag_reorders_and_reparents() {
    let mut rig = Rig::new(&abc());
    rig.drag("c", "a", 0.1);
    assert_eq!(rig.outline(), "Keep(c a b)");
    rig.drag("c", "a", 0.9);
    assert_eq!(rig.outline(), "Keep(a c b)");
    rig.select(&["2", "1"]);
    rig.drag("b", "c", 0.5);
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep(c(a b))", Some("Move 2 nodes")));
    rig.drag("b", "a", 0.1);
    assert_eq!(rig.outline(), "Keep(c(a b))");
}

#[test]
fn a_drag_opens_the_node_that_it_rests_on_and_escape_drops_nothing() {
    let mut rig = nested();
    let pointer = rig.hold_over("D", "A", 0.5);
    rig.pass(1.0);
    assert!(rig.has("B") && rig.selected().is_empty());
    rig.key(Key::Escape);
    rig.button(pointer, false);
    assert_eq!(rig.last_step(), None);
}

#[test]
fn a_move_into_itself_is_refused_and_one_onto_its_parent_lists_it_once() {
    let mut rig = nested();
    rig.request(Command::ExpandAll);
    rig.drag("A", "C", 0.5);
    assert!(rig.says("cannot go under itself"));
    rig.drag("A", "A", 0.5);
    rig.drag("B", "A", 0.5);
    assert_eq!((&*rig.outline(), rig.last_step()), ("Keep(A(B(C)) D)", None));
}

#[test]
fn a_move_keeps_the_pose_or_says_why_not() {
    let mut rig = Rig::new(&scene(
        r#"{"id": 1, "name": "Flat", "transform": {"scale": [0, 1, 1]}}, {"id": 2, "name": "Plain", "transform": {"position": [1, 0, 0]}},
        {"id": 3, "name": "Uneven", "transform": {"scale": [1, 3, 1]}}, {"id": 4, "name": "Box"},
        {"id": 5, "name": "Mirror", "transform": {"scale": [-1, 1, 1]}}, {"id": 6, "name": "Tilted", "transform": {"position": [0, 6, 0], "euler": [0, 0, 45]}}"#,
    ));
    rig.drag("Box", "Flat", 0.5);
    assert!(rig.says("scaled to zero") && !rig.text().contains("NaN"));
    rig.drag("Mirror", "Plain", 0.5);
    assert_eq!([rig.value("5", "transform/scale"), rig.value("5", "transform/position")], ["[-1, 1, 1]", "[-1, 0, 0]"]);
    rig.drag("Tilted", "Uneven", 0.5);
    assert!(rig.says("shear"));
    assert_eq!(rig.value("6", "transform/position"), "[0, 2, 0]");
}

#[test]
fn a_drag_into_another_scene_keeps_the_pose_and_clears_references_that_stay_behind() {
    let guard = r#"{"id": 1, "type": "GuardNode", "name": "Guard", "props": {"post": {"$node": 2}}}, {"id": 2, "name": "Post"}"#;
    let yard = r#"{"root": {"id": 0, "name": "Yard", "transform": {"position": [5, 0, 0]}, "children": [{"id": 2, "name": "Well"}]}}"#;
    let mut rig = Rig::with(&[(LEVEL, &scene(guard)), ("levels/yard.scene.json", yard)]);
    rig.open("levels/yard.scene.json");
    rig.drag("Guard", "Well", 0.1);
    assert_eq!([outline(rig.scene_at(LEVEL)), rig.outline()], ["Keep(Post)", "Yard(Guard Well)"]);
    assert_eq!(
        [rig.value("/Yard/Guard", "transform/position"), rig.value("/Yard/Guard", "props/post")],
        ["[-5, 0, 0]", "null"]
    );
    assert!(rig.says("is now null"));

    rig.drag("Keep", "Well", 0.5);
    assert!(rig.says("root of a tree"));
    assert_eq!(
        [outline(rig.scene_at(LEVEL)), outline(rig.scene_at("levels/yard.scene.json"))],
        ["Keep(Post)", "Yard(Guard Well)"]
    );
}

#[test]
fn the_eye_disables_and_enables() {
    let mut rig = Rig::new(&abc());
    rig.click("Disable b");
    assert_eq!(rig.value("2", "enabled"), "false");
    assert!(rig.selected().is_empty());
    rig.click("Enable b");
    assert!(rig.scene().select("2").unwrap().enabled());
}

#[test]
fn a_search_finds_names_types_and_labels_under_their_ancestors() {
    let inner = r#"{"id": 2, "name": "Ölfass"}, {"id": 3, "type": "GuardNode", "name": "Ulf"}"#;
    let mut rig = Rig::new(&scene(&format!(
        r#"{{"id": 1, "name": "Tower", "children": [{inner}]}}, {{"id": 4, "name": "Well"}}"#
    )));
    for (search, found) in [("ölF", "Ölfass"), ("guardnode", "Ulf"), ("castle ul", "Ulf")] {
        rig.keys_of(Command::Find);
        rig.enter(search);
        assert!(rig.has("Tower") && !rig.has("Well"));
        rig.keys_of(Command::SelectAll);
        assert_eq!(rig.selected(), [found]);
    }
    rig.set("3", "name", "\"Bert\"");
    assert!(rig.says("No node matches"));
    rig.click("Clear the search");
    assert!(rig.has("Well") && rig.has("Disable Bert"));
}

#[test]
fn a_missing_type_is_marked_kept_and_replaced_only_when_asked() {
    let text = scene(
        r#"{"id": 1, "type": "EnemyNode", "name": "Troll", "props": {"hp": 1.50}, "children": [{"id": 2, "name": "Club"}]}"#,
    );
    let mut rig = Rig::new(&text);
    rig.menu("Troll (Missing) EnemyNode", "Replace with Spatial Node");
    assert_eq!(
        [rig.value("1", "type"), rig.value("1", "props"), rig.outline()],
        ["\"Spatial\"", "absent", "Keep(Troll(Club))"]
    );
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), text);
    rig.menu("Troll (Missing) EnemyNode", "Delete");
    assert_eq!(rig.outline(), "Keep");
}

#[test]
fn only_the_rows_that_show_are_drawn_and_a_selection_scrolls_to_its_row() {
    let nodes: Vec<_> = (1..3000).map(|id| format!(r#"{{"id": {id}, "name": "n{id}"}}"#)).collect();
    let mut rig = Rig::new(&scene(&nodes.join(",")));
    assert!(rig.harness.query_all_by_label_contains("Disable n").count() < 30);
    rig.select(&["2500"]);
    assert!(rig.has("Disable n2500") && !rig.has("Disable n1"));
    rig.keys_of(Command::NewScene);
    assert!(rig.has("Disable Untitled"));
}

#[test]
fn a_drop_at_the_very_edge_of_a_row_is_that_row_s() {
    let mut rig = Rig::new(r#"{"entities": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}"#);
    rig.drag("b", "a", 0.05);
    assert_eq!(rig.outline(), "b a c");
}

#[test]
fn a_move_between_scenes_is_undone_and_redone_in_both() {
    let yard = "levels/yard.scene.json";
    let mut rig = Rig::with(&[(LEVEL, &abc()), (yard, r#"{"root": {"id": 0, "name": "Yard"}}"#)]);
    let both = |rig: &Rig| [LEVEL, yard].map(|file| outline(rig.scene_at(file)));
    rig.open(yard);
    rig.drag("b", "Yard", 0.5);
    rig.keys_of(Command::Undo);
    assert_eq!(both(&rig), ["Keep(a b c)", "Yard"]);
    rig.keys_of(Command::Redo);
    assert_eq!(both(&rig), ["Keep(a c)", "Yard(b)"]);

    rig.menu("a", "Delete");
    rig.open(yard);
    rig.keys_of(Command::Undo);
    assert_eq!(both(&rig), ["Keep(c)", "Yard"]);
    assert!(rig.says("keep has later steps"));
}

#[test]
fn replacing_missing_types_spares_the_sound_nodes_among_them() {
    let mut rig = Rig::new(&scene(r#"{"id": 1, "type": "Ghost"}, {"id": 2, "type": "GuardNode", "props": {"hp": 5}}"#));
    rig.select(&["1", "2"]);
    rig.menu("(Missing) Ghost", "Replace with Spatial Node");
    assert_eq!([rig.value("1", "type"), rig.value("2", "props/hp")], ["\"Spatial\"", "5"]);
}

#[test]
fn expanded_rows_are_remembered() {
    let mut rig = nested();
    rig.click("Expand A");
    rig.keys_of(Command::Quit);
    let rig = rig.restart();
    assert!(rig.has("B") && !rig.has("C"));
}

#[test]
fn resting_the_pointer_on_a_row_or_its_button_shows_its_tooltip() {
    let mut rig = Rig::new(&scene(r#"{"id": 1, "type": "Ghost"}"#));
    let fault = rig.harness.get_by_label_contains("unknown node type").accesskit_node().label().unwrap();
    for (label, words) in [
        ("keep.scene.json", "game/assets/levels"),
        ("(Missing) Ghost", "Its data is safe"),
        (&fault, "keep, line 1 ["),
        ("Play", "play command"),
    ] {
        rig.get(label).hover();
        for _ in 0..3 {
            rig.pass(1.0);
        }
        assert!(rig.says(&words.replace('/', std::path::MAIN_SEPARATOR_STR)), "{label}");
    }
    for label in ["Close keep.scene.json", "Disable Keep"] {
        rig.get(label).hover();
        for _ in 0..3 {
            rig.pass(1.0);
        }
        assert_eq!(rig.harness.query_all_by_label(label).count(), 2, "{label}");
    }
}
