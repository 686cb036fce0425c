//! References to nodes, and paths.

use egui::Key;
use maquette_document::AssetPath;
use maquette_editor::{DraggedAsset, DraggedNodes, NodeHandle, Request};

use crate::rig::{Rig, enemy, node, scene};

fn dragged(nodes: &[NodeHandle]) -> DraggedNodes {
    DraggedNodes { grabbed: nodes[0], nodes: nodes.into() }
}

fn camp() -> Rig {
    let mut rig = Rig::new(&scene(
        r#"{"id": 1, "type": "EnemyNode"}, {"id": 2, "name": "Cave"}, {"id": 3, "name": "Cave mouth"},
           {"id": 4, "type": "Chest"}, {"id": 5, "name": "Twin"}, {"id": 5, "name": "Double"}"#,
    ));
    rig.select(&["1"]);
    rig
}

#[test]
fn a_node_is_picked_by_search_gone_to_and_cleared() {
    let mut rig = camp();
    rig.click("Home");
    rig.keys("cave");
    rig.press(Key::ArrowDown);
    rig.press(Key::Enter);
    assert_eq!([rig.written("1", "props/home"), rig.shown("Home")], [r#"{ "$node": 3 }"#, "Cave mouth"]);

    rig.click("Go to Home");
    assert_eq!(rig.selected(), [rig.handle("3")]);
    assert!(matches!(rig.desk().others[..], [Request::Reveal(node)] if node == rig.handle("3")));

    rig.select(&["1"]);
    rig.choose("Home", "None");
    assert_eq!(rig.written("1", "props/home"), "null");
}

#[test]
fn the_node_with_the_very_name_comes_first_however_many_match() {
    let others: String = (10..500).map(|id| format!(r#"{{"id": {id}, "name": "Door {id}"}},"#)).collect();
    let mut rig =
        Rig::new(&scene(&format!(r#"{others} {{"id": 2, "name": "Door"}}, {{"id": 1, "type": "EnemyNode"}}"#)));
    rig.select(&["1"]);
    rig.enter("Home", "door");
    assert_eq!(rig.written("1", "props/home"), r#"{ "$node": 2 }"#);
}

#[test]
fn nodes_are_dropped_on_a_reference_and_on_a_list() {
    let mut rig = camp();
    rig.drop_on("Home", dragged(&[rig.handle("2")]));
    assert_eq!(rig.shown("Home"), "Cave");
    rig.select(&["4"]);
    rig.drop_on("Guards", dragged(&[rig.handle("1"), rig.handle("3")]));
    assert_eq!(rig.written("4", "props/guards"), r#"[{ "$node": 1 }, { "$node": 3 }]"#);
}

#[test]
fn a_reference_that_would_mean_another_node_is_refused() {
    let mut rig = camp();
    rig.open("levels/b.scene.json", &scene(r#"{"id": 2}"#));
    rig.drop_on("Home", dragged(&[rig.handle_in(1, "2")]));
    rig.choose("Home", "Twin");
    assert_eq!(rig.undo(), None);
    let expected = [
        "Enemy cannot refer to a node of another scene.",
        "Twin shares its id with another node, so nothing can refer to it.",
    ];
    assert_eq!(rig.desk().warnings, expected);
}

#[test]
fn each_spelling_of_a_reference_is_read() {
    for (written, shown) in
        [("0", "Root"), ("-1", "None"), ("null", "None"), (r#"{"$node": "41/9"}"#, "Missing node 41/9")]
    {
        assert_eq!(enemy(&format!(r#"{{"home": {written}}}"#)).shown("Home"), shown);
    }
}

#[test]
fn a_path_is_picked_dropped_or_typed_and_spelled_for_its_scene() {
    let mut rig = enemy(r#"{"icon": {"$asset": "troll.png"}}"#);
    assert_eq!(rig.shown("Icon"), "(Missing) troll.png");
    rig.choose("Icon", "troll.png");
    assert_eq!(
        [rig.written("1", "props/icon"), rig.shown("Icon")],
        [r#"{ "$asset": "asset://icons/troll.png" }"#, "troll.png"]
    );
    rig.drop_on("Icon", DraggedAsset(AssetPath::rooted("levels/local.png")));
    assert_eq!(rig.written("1", "props/icon"), r#"{ "$asset": "local.png" }"#);
    rig.enter("Icon", "../models/crate.glb#Mesh0");
    assert_eq!(rig.written("1", "props/icon"), r#"{ "$asset": "asset://models/crate.glb#Mesh0" }"#);
    assert_eq!(rig.shown("Icon"), "crate.glb#Mesh0");
}

#[test]
fn a_model_is_offered_models_shapes_and_materials() {
    let mut rig = node(r#""type": "Model""#);
    rig.click("Path");
    assert!(rig.has("crate.glb") && !rig.has("troll.png"));
    rig.click("sphere.obj");
    rig.choose("Material", "Stone");
    rig.drop_on("Path", DraggedAsset(AssetPath::rooted("icons/troll.png")));
    assert_eq!(rig.written("1", "props"), r#"{ "path": "resource://sphere.obj", "material": "Stone" }"#);
    assert_eq!(rig.desk().warnings, ["Path needs a model, not troll.png."]);
}
