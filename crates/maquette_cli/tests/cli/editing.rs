//! `get`, `set`, `add`, `duplicate`, `rm` and `mv`.

use serde_json::json;

use crate::support::{Folder, KEEP, assert_near, column, row};

/// Asserts that a command changes `old` in [`KEEP`] to `new`, and nothing else, with and without the game's types.
#[track_caller]
fn changes(line: &str, old: &str, new: &str) {
    for folder in [Folder::keep(), Folder::keep().with_schema()] {
        assert_eq!(folder.ok(line), "");
        assert_eq!(folder.read("keep.scene.json"), KEEP.replacen(old, new, 1), "{line}");
    }
}

#[test]
fn get_prints_values_as_written() {
    let folder = Folder::keep();
    assert_eq!(folder.ok("get keep.scene.json /Keep/Troll props/speed"), "1.50");
    assert_eq!(folder.ok("get keep.scene.json 8 name"), "\"Troll\"");
    assert_eq!(folder.ok("get keep.scene.json 8 components/Health/max"), "5");
    assert_eq!(folder.ok("get keep.scene.json /Keep/Troll id"), "8");
    assert_eq!(folder.json("get keep.scene.json 0"), json!({"id": 0, "type": "Node", "name": "Keep"}));
    assert_eq!(folder.json("get keep.scene.json 41/9")["id"], "41/9");
    assert_eq!(folder.json("get keep.scene.json 41/9 id"), "41/9");
    folder.refuses("get keep.scene.json 41/7 props/range", "has no `props/range`, so it loads as 10");
}

#[test]
fn a_node_is_named_exactly_or_not_at_all() {
    let folder = Folder::keep();
    folder.refuses("get keep.scene.json /Keep/Trol", "did you mean `Troll`?");
    folder.refuses("get keep.scene.json Troll", "a path such as /Keep/Gate");
    folder.refuses("get keep.scene.json 99", "there is no node 99");
    folder.ok(r#"set keep.scene.json 7 name '"Troll"'"#);
    folder.refuses("rm keep.scene.json /Keep/Troll", "could mean any of these: 7, 8");
}

#[test]
fn set_rewrites_only_what_it_names() {
    changes("set keep.scene.json /Keep/Troll props/hp 250", "100", "250");
    changes("set keep.scene.json 8 transform/position/0 -2.5", "[4,", "[-2.5,");
    changes("set keep.scene.json 8 components/Health/max 6", "\"max\": 5", "\"max\": 6");
    changes(r#"set keep.scene.json 8 name '"Старый 鬼"'"#, "Troll", "Старый 鬼");
    changes("set keep.scene.json 8 props/mood true", "7 } }", "7 }, \"mood\": true }");
    changes(r#"set keep.scene.json 8 type '"Light"'"#, "EnemyNode", "Light");
}

#[test]
fn set_refuses_what_is_known_to_be_wrong() {
    let folder = Folder::keep();
    folder.refuses("set keep.scene.json 8 name Ogre", r#"'"Ogre"'"#);
    folder.refuses("set keep.scene.json 8 props '{\"hp\": }'", "not JSON");
    folder.refuses("set keep.scene.json 8 enabled 1", "must be true or false");
    folder.refuses("set keep.scene.json 8 transform/position [1,2]", "must be an array of 3");
    folder.refuses("set keep.scene.json 8 id 9", "structure");
    folder.refuses("set keep.scene.json 41/7 props/intensity '\"bright\"'", "must be a number");
    folder
        .refuses("set prefabs/gate.scene.json 7 props/lightType '\"Sun\"'", "one of Ambient, Directional, Point, Spot");
}

#[test]
fn set_knows_the_types_of_the_schema() {
    Folder::keep().ok("set keep.scene.json 8 props/hp -1");
    let folder = Folder::keep().with_schema();
    folder.refuses("set keep.scene.json 8 props/hp -1", "must be an integer from 0 to 4294967295");
    let ran = folder.run("set keep.scene.json 8 props/sped 2");
    assert!(ran.status == Some(0) && ran.err.contains("did you mean `speed`?"), "{ran:?}");
}

#[test]
fn set_reports_a_path_that_will_not_be_found() {
    let folder = Folder::with(&[("a.scene.json", r#"{"name": "A", "type": "Model"}"#), ("props/crate.glb", "")]);
    for path in [r"props\\crate.glb", "Props/crate.glb", "props/crat.glb"] {
        let ran = folder.run(&format!("set a.scene.json / props/path '\"{path}\"'"));
        assert!(ran.status == Some(0) && ran.err.contains("did you mean `props/crate.glb`?"), "{ran:?}");
    }
    assert_eq!(folder.run("set a.scene.json / props/path '\"props/crate.glb\"'").err, "");
}

#[test]
fn a_wrong_value_is_not_replaced_by_another() {
    let folder =
        Folder::with(&[("a.scene.json", r#"{"id": 0, "type": "Camera", "props": {"fov": "wide", "far": []}}"#)]);
    folder.refuses("set a.scene.json 0 props/fov true", "must be a number");
    folder.ok("set a.scene.json 0 props/fov 60");
}

#[test]
fn add_prints_the_new_id() {
    let folder = Folder::keep();
    let id = folder.ok("add keep.scene.json /Keep/Gate Light --name Torch");
    let rows = folder.json("tree keep.scene.json --json");
    let torch = row(&rows, "/Keep/Gate/Torch");
    assert_eq!((torch["id"].to_string(), &torch["type"]), (id.clone(), &json!("Light")));
    folder.ok(&format!("rm keep.scene.json {id}"));
    assert_eq!(column(&folder.json("tree keep.scene.json --json"), "id"), json!([0, 7, 8, 41, "41/7", "41/9"]));
    folder.refuses("add keep.scene.json /Nowhere Light", "cannot find the parent");
}

#[test]
fn add_knows_the_types_of_the_schema() {
    let folder = Folder::keep().with_schema();
    let ran = folder.run("add keep.scene.json / Monster");
    assert_eq!(ran.err, "");
    assert_eq!(folder.ok(&format!("get keep.scene.json {} type", ran.out.trim())), "\"EnemyNode\"");
    let ran = folder.run("add keep.scene.json / EnemyNod");
    assert!(ran.status == Some(0) && ran.err.contains("did you mean `EnemyNode`?"), "{ran:?}");
}

#[test]
fn references_in_a_duplicate_lead_to_the_copies() {
    let folder = Folder::keep();
    folder.ok("mv keep.scene.json 8 7");
    let gate = folder.ok("duplicate keep.scene.json 7");
    let rows = folder.json("tree keep.scene.json --json");
    let troll = rows.as_array().unwrap().iter().find(|row| row["parent"].as_u64() == gate.parse().ok()).unwrap();
    assert_eq!(folder.json(&format!("get keep.scene.json {} props/home", troll["id"]))["$node"].to_string(), gate);
    assert_eq!(folder.json("get keep.scene.json 8 props/home"), json!({"$node": 7}));
    folder.refuses("duplicate keep.scene.json 0", "root");
}

#[test]
fn rm_takes_out_a_field_or_a_node() {
    changes("rm keep.scene.json 8 props/speed", "\"speed\": 1.50, ", "");
    let folder = Folder::keep();
    folder.refuses("rm keep.scene.json 8 props/mana", "has no `props/mana`");
    let ran = folder.run("rm keep.scene.json /Keep/Gate");
    assert!(ran.status == Some(0) && ran.err.contains("`props/home` of /Keep/Troll: refers to node 7"), "{ran:?}");
    assert_eq!(folder.json("get keep.scene.json 8 props/home"), json!({"$node": 7}));
}

#[test]
fn mv_keeps_the_pose_in_world_space_unless_told_otherwise() {
    for (option, position) in [("", [4.0, 0.0, -2.0]), ("--keep-local", [8.0, 0.0, -4.0])] {
        let folder = Folder::keep();
        folder.ok(&format!("mv keep.scene.json /Keep/Troll /Keep/Gate {option}"));
        assert_near(&row(&folder.json("tree keep.scene.json --json"), "/Keep/Gate/Troll")["position"], &position);
    }
}

#[test]
fn mv_reorders_and_refuses_loops() {
    let folder = Folder::keep();
    folder.ok("mv keep.scene.json 7 / --index 1");
    assert_eq!(column(&folder.json("tree keep.scene.json --json"), "id"), json!([0, 8, 7, 41, "41/7", "41/9"]));
    folder.ok("mv keep.scene.json 7 0 --index 0");
    assert_eq!(folder.read("keep.scene.json"), KEEP);
    folder.refuses("mv keep.scene.json 7 0 --index 3", "at most 2");
    folder.refuses("mv keep.scene.json 7 41 --index 0", "at least 2");
    folder.refuses("mv keep.scene.json 41 41/7", "cannot go under itself");
}

#[test]
fn a_list_is_edited_as_a_tree_is() {
    let folder = Folder::empty();
    folder.ok("new a.scene.json --layout list");
    let [first, second] = ["A", "B"].map(|name| folder.ok(&format!("add a.scene.json / Spatial --name {name}")));
    folder.ok(&format!("mv a.scene.json {first} {second}"));
    assert_eq!(folder.ok(&format!("get a.scene.json {first} parentFileLocalId")), second);
    folder.ok("mv a.scene.json /B/A / --index 0");
    assert_eq!(column(&folder.json("tree a.scene.json --json"), "path"), json!(["/A", "/B"]));
}

#[test]
fn appending_to_what_is_absent_makes_an_array() {
    let folder = Folder::keep();
    for node in ["8", "41/9"] {
        for field in ["props/l", "props/deep/l", "components/New/l"] {
            folder.ok(&format!("set keep.scene.json {node} {field}/- 1"));
            folder.ok(&format!("set keep.scene.json {node} {field}/- 2"));
            assert_eq!(folder.json(&format!("get keep.scene.json {node} {field}")).to_string(), "[1,2]");
        }
    }
}

#[test]
fn an_empty_name_is_never_suggested() {
    let folder = Folder::with(&[("a.scene.json", r#"{"name": "R", "children": [{"name": ""}, {}]}"#)]);
    assert_eq!(folder.run("get a.scene.json /R/x").err, "error: there is no node /R/x\n");
}

#[test]
fn a_prefab_without_ids_can_be_overridden_once_it_is_formatted() {
    let folder = Folder::with(&[
        ("p.scene.json", r#"{"name": "P", "children": [{"name": "c", "type": "Light"}]}"#),
        ("u.scene.json", r#"{"name": "u", "children": [{"prefab": "p.scene.json"}]}"#),
    ]);
    let set = "set u.scene.json /u/P/c props/intensity 3";
    folder.refuses(set, "run `maquette fmt` on the prefab p.scene.json");
    folder.ok("fmt p.scene.json");
    folder.ok(set);
    folder.ok("check --strict");
}
