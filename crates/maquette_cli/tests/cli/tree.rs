//! `tree`.

use serde_json::json;

use crate::support::{Folder, assert_near, column, row};

#[test]
fn it_shows_instances_expanded_and_marks_missing_types() {
    let ran = Folder::keep().run("tree keep.scene.json");
    let expected = "\
Keep  Node  0
  Gate  Spatial  7
  Troll  (Missing) EnemyNode  8
  North  Spatial  41  asset://prefabs/gate.scene.json
    Lamp  Light  41/7
    Guard  (Missing) EnemyNode  41/9
";
    assert_eq!((ran.status, &*ran.out), (Some(0), expected));
    assert!(ran.err.contains("keep.scene.json:18:17") && ran.err.contains("gate.scene.json:19:17"), "{}", ran.err);
}

#[test]
fn a_type_of_the_schema_is_not_missing() {
    let folder = Folder::keep().with_schema();
    folder.write("keep.scene.json", folder.read("keep.scene.json").replace("EnemyNode", "Monster"));
    let ran = folder.run("tree keep.scene.json");
    assert!(ran.out.contains("  Troll  EnemyNode  8\n") && !ran.out.contains("Missing"), "{}", ran.out);
    assert_eq!(ran.err, "");
}

#[test]
fn json_has_addresses_paths_and_what_is_inherited() {
    let folder = Folder::keep();
    folder.ok("set keep.scene.json 41 enabled false");
    folder.ok("mv keep.scene.json 41 7 --keep-local");
    folder.ok("set keep.scene.json 41/7 transform/position/2 1");
    folder.ok(r#"set keep.scene.json 8 name '"a/b"'"#);
    let rows = folder.json("tree keep.scene.json --json");
    assert_eq!(column(&rows, "id"), json!([0, 7, 41, "41/7", "41/9", 8]));
    assert_eq!(column(&rows, "parent"), json!([null, 0, 7, 41, 41, 0]));
    assert_eq!(column(&rows, "enabled"), json!([true, true, false, false, false, true]));
    let troll = json!({
        "id": 8, "parent": 0, "path": "/Keep/a~1b", "type": "EnemyNode", "missing": true, "enabled": true,
        "position": [4, 0, -2], "rotation": [0, 0, 0, 1],
    });
    assert_eq!(rows[5], troll);
    let lamp = row(&rows, "/Keep/Gate/North/Lamp");
    assert_near(&lamp["position"], &[11.0, 3.0, 0.0]);
    assert_near(&lamp["rotation"], &[0.0, 0.5f64.sqrt(), 0.0, 0.5f64.sqrt()]);
}

#[test]
fn a_flattened_or_mirrored_node_has_the_rotation_that_was_typed() {
    for scale in ["[0, 1, 1]", "[0, 0, 0]", "[1, -1, 1]", "[-1, 1, 1]", "[-1, -1, 1]", "[1e-30, 1e-30, 1e-30]"] {
        let text = format!(r#"{{"type": "Node", "transform": {{"euler": [10, 20, 30], "scale": {scale}}}}}"#);
        let rows = Folder::with(&[("a.scene.json", &text)]).json("tree a.scene.json --json");
        assert_near(&rows[0]["rotation"], &[0.0381346, 0.1893079, 0.2392983, 0.9515485]);
    }
}

#[test]
fn beneath_a_mirror_a_node_turns_the_other_way() {
    let text = r#"{"transform": {"scale": [-1, 1, 1]}, "children": [{"transform": {"euler": [0, 90, 0]}}]}"#;
    let rows = Folder::with(&[("a.scene.json", text)]).json("tree a.scene.json --json");
    assert_near(&rows[1]["rotation"], &[0.0, -(0.5f64.sqrt()), 0.0, 0.5f64.sqrt()]);
}

#[test]
fn damage_is_repaired_and_reported_and_is_no_failure() {
    let list = r#"{"entities": [
        {"fileLocalId": 1, "name": "Child", "parentFileLocalId": 2},
        {"fileLocalId": 2, "name": "Stray", "parentFileLocalId": 99},
        {"fileLocalId": 3, "prefab": "gone.scene.json"},
        {"fileLocalId": 4, "name": "Eye", "type": "Camera", "enabled": false}]}"#;
    let ran = Folder::with(&[("a.scene.json", list)]).run("tree a.scene.json");
    let expected =
        "Stray  Node  2\n  Child  Node  1\n(unnamed)  (Missing) gone.scene.json  3\nEye  Camera  4  main  disabled\n";
    assert_eq!((ran.status, &*ran.out), (Some(0), expected));
    assert!(ran.err.contains("error[missing-parent]") && ran.err.contains("error[missing-prefab]"), "{}", ran.err);
}

#[test]
fn only_the_first_few_diagnostics_are_shown_and_errors_are_among_them() {
    let children = r#"{"type": "Troll"}, "#.repeat(30);
    let text = format!(r#"{{"children": [{children}{{"enabled": 1}}]}}"#);
    let ran = Folder::with(&[("a.scene.json", &text)]).run("tree a.scene.json");
    assert!(
        ran.err.contains("error[wrong-value]") && ran.err.ends_with("and 21 more: `maquette check` shows them all\n")
    );
}

#[test]
fn what_is_no_scene_is_refused_with_the_cause() {
    let folder = Folder::with(&[
        ("comma.scene.json", "{\n  \"type\": \"Node\",\n}"),
        ("empty.scene.json", r#"{"entities": []}"#),
    ]);
    folder.refuses("tree comma.scene.json", "comma.scene.json:2:17");
    folder.refuses("tree none.scene.json", "none.scene.json: there is no such file");
    folder.refuses("tree .", "not a regular file");
    assert_eq!(folder.ok("tree empty.scene.json --json"), "[]");
}
