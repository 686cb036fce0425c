//! Instances and variants: editing inside them, `revert`, `extract` and `unpack`.

use serde_json::{Value, json};

use crate::support::{Folder, GATE, KEEP, column, row};

#[test]
fn an_edit_inside_an_instance_is_an_override_until_it_is_reverted() {
    let folder = Folder::keep();
    assert_eq!(folder.ok("get keep.scene.json /Keep/North/Lamp props/intensity"), "2");
    assert_eq!(folder.json("get keep.scene.json 41/9 props/home"), json!({"$node": "41/7"}));
    folder.ok("set keep.scene.json 41/9 props/hp 3");
    folder.ok("rm keep.scene.json 41/7");
    assert_eq!(column(&folder.json("tree keep.scene.json --json"), "id"), json!([0, 7, 8, 41, "41/9"]));
    assert_eq!(folder.read("prefabs/gate.scene.json"), GATE);

    folder.ok("revert keep.scene.json 41/9 props/hp");
    folder.ok("revert keep.scene.json 41/7");
    assert_eq!(folder.ok("get keep.scene.json 41/7 props/intensity"), "1");
    assert!(!folder.read("keep.scene.json").contains("overrides"));
    assert!(folder.run("revert keep.scene.json 41").err.contains("no such override"));
    folder.refuses("revert keep.scene.json 8", "not part of a prefab instance");
    folder.refuses("mv keep.scene.json 41/7 0", "comes from a prefab");
}

#[test]
fn a_prefab_is_named_from_the_working_folder_or_the_asset_root() {
    let folder = Folder::keep();
    folder.ok("new levels/cave.scene.json");
    for prefab in ["prefabs/gate.scene.json", "asset://prefabs/gate.scene.json", "../prefabs/gate.scene.json"] {
        let id = folder.ok(&format!("add levels/cave.scene.json / --prefab {prefab}"));
        assert_eq!(folder.json(&format!("get levels/cave.scene.json {id} prefab")), "asset://prefabs/gate.scene.json");
    }
    folder.write("a#b.scene.json", GATE);
    folder.refuses("add keep.scene.json / --prefab 'a#b.scene.json'", "`#` starts a label");
    folder.refuses("add keep.scene.json / --prefab none.scene.json", "does not exist");
    let chain = "keep.scene.json > gate.scene.json > keep.scene.json";
    folder.refuses("add prefabs/gate.scene.json / --prefab keep.scene.json", chain);
}

#[test]
fn a_variant_stands_in_for_its_base() {
    let folder = Folder::keep();
    folder.ok("new prefabs/iron.scene.json --prefab prefabs/gate.scene.json");
    folder.ok("set prefabs/iron.scene.json 9 props/hp 70");
    folder.ok(r#"set keep.scene.json 41 prefab '"prefabs/iron.scene.json"'"#);
    assert_eq!(folder.ok("get keep.scene.json 41/9 props/hp"), "70");
    assert_eq!(folder.ok("get keep.scene.json 41/7 props/intensity"), "2");
}

/// All that `tree` says of a scene, but for its ids.
fn looks(folder: &Folder, scene: &str) -> [Value; 4] {
    let rows = folder.json(&format!("tree {scene} --json"));
    ["path", "type", "position", "rotation"].map(|key| column(&rows, key))
}

/// The path of the node that the node at `path` has for its `home`.
fn home(folder: &Folder, scene: &str, path: &str) -> Value {
    let target = &folder.json(&format!("get {scene} {path} props/home"))["$node"];
    let rows = folder.json(&format!("tree {scene} --json"));
    rows.as_array().unwrap().iter().find(|row| row["id"] == *target).unwrap()["path"].clone()
}

#[test]
fn extract_and_unpack_keep_every_reference_in_the_project() {
    let folder = Folder::keep().with_schema();
    folder.ok("mv prefabs/gate.scene.json 9 7");
    folder.ok("set keep.scene.json 41/9 props/hp 33");
    folder.ok(r#"set keep.scene.json 8 props/home '{"$node": "41/9"}'"#);
    let before = looks(&folder, "keep.scene.json");
    let is_as_before = || {
        assert_eq!(looks(&folder, "keep.scene.json"), before);
        assert_eq!(home(&folder, "keep.scene.json", "/Keep/Troll"), "/Keep/North/Lamp/Guard");
        assert_eq!(home(&folder, "keep.scene.json", "/Keep/North/Lamp/Guard"), "/Keep/North/Lamp");
        assert_eq!(folder.ok("get keep.scene.json /Keep/North/Lamp/Guard props/hp"), "33");
        folder.ok("check . --strict");
    };

    let ran = folder.run("extract prefabs/gate.scene.json /Gate/Lamp prefabs/lamp.scene.json");
    assert_eq!((&*ran.out, &*ran.err), ("7\n", "updated keep.scene.json\n"));
    assert_eq!(folder.json("get prefabs/gate.scene.json 7 prefab"), "lamp.scene.json");
    is_as_before();

    assert_eq!(folder.ok("unpack keep.scene.json /Keep/North"), "41");
    assert_eq!(folder.json("get keep.scene.json /Keep/North/Lamp prefab"), "prefabs/lamp.scene.json");
    is_as_before();

    folder.ok("unpack keep.scene.json /Keep/North/Lamp");
    assert!(row(&folder.json("tree keep.scene.json --json"), "/Keep/North/Lamp/Guard")["id"].is_number());
    is_as_before();
}

#[test]
fn a_prefab_in_a_doubtful_place_gets_a_warning() {
    let folder = Folder::with(&[("assets/a.scene.json", GATE)]);
    assert!(folder.run("extract assets/a.scene.json 7 lamp.scene.json").err.contains("outside the asset root"));
    assert!(folder.run("new assets/b.scene.json --prefab lamp.scene.json").err.contains("outside the asset root"));
    assert!(folder.run("extract assets/a.scene.json 9 assets/guard").err.contains("not named *.scene.json"));
}

#[test]
fn extract_and_unpack_refuse_what_would_lose_data() {
    let folder = Folder::keep();
    folder.write("taken.scene.json", GATE);
    folder.refuses("extract keep.scene.json 8 taken.scene.json", "exists");
    folder.refuses("extract keep.scene.json 8 keep.scene.json", "keep.scene.json");
    folder.refuses("extract keep.scene.json 8 'a#b.scene.json'", "`#` starts a label");
    folder.refuses("unpack keep.scene.json 8", "instance");
    folder.write("keep.scene.json", KEEP.replace("gate.scene", "gone.scene"));
    folder.refuses("unpack keep.scene.json 41", "does not exist");
}
