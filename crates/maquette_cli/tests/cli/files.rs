//! `new`, `convert` and `fmt`.

use serde_json::{Value, json};

use crate::support::{Folder, GATE, KEEP, column};

fn parsed(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn new_makes_a_clean_scene_and_replaces_nothing() {
    let folder = Folder::keep();
    folder.ok("new levels/cave.scene.json");
    folder.ok("new levels/lake/scene.json");
    assert_eq!(folder.ok("tree levels/cave.scene.json"), "cave  Node  0");
    assert_eq!(folder.ok("tree levels/lake/scene.json"), "lake  Node  0");
    folder.ok("check levels --strict");
    folder.ok("fmt levels --check");
    folder.refuses("new keep.scene.json", "already exists");
}

#[test]
fn convert_gives_a_new_guid_and_rebases_paths() {
    let folder = Folder::keep();
    folder.ok("convert keep.scene.json levels/night.scene.json");
    let guid = |name| parsed(&folder, name)["sceneGuid"].as_str().unwrap().to_owned();
    let (old, new) = (guid("keep.scene.json"), guid("levels/night.scene.json"));
    assert_ne!(old, new);
    assert_eq!(
        folder.read("levels/night.scene.json"),
        KEEP.replace(&old, &new).replace("prefabs/", "asset://prefabs/")
    );
    folder.refuses("convert keep.scene.json levels/night.scene.json", "--force");
    folder.ok("convert keep.scene.json levels/night.scene.json --force");
    folder.refuses("convert keep.scene.json prefabs/gate.scene.json --force", "holds that file as a prefab");
}

#[test]
fn convert_there_and_back_gives_the_same_scene() {
    let folder = Folder::keep();
    let before = folder.json("tree keep.scene.json --json");
    folder.ok("convert keep.scene.json keep.scene.json --layout list");
    assert!(parsed(&folder, "keep.scene.json")["entities"].is_array());
    assert_eq!(folder.json("tree keep.scene.json --json"), before);
    folder.ok("convert keep.scene.json ./keep.scene.json --layout tree");
    assert_eq!(folder.read("keep.scene.json"), KEEP);
}

#[test]
fn renumbering_keeps_references_and_spares_a_prefab_in_use() {
    let folder = Folder::keep();
    folder.ok("convert keep.scene.json keep.scene.json --renumber");
    assert_eq!(column(&folder.json("tree keep.scene.json --json"), "id"), json!([0, 1, 2, 3, "3/7", "3/9"]));
    assert_eq!(folder.json("get keep.scene.json 2 props/home"), json!({"$node": 1}));
    let line = "convert prefabs/gate.scene.json prefabs/gate.scene.json --renumber";
    folder.refuses(line, "keep.scene.json uses prefabs/gate.scene.json");
    folder.ok(&format!("{line} --force"));
}

#[test]
fn fmt_writes_the_house_layout_with_the_files_line_ends() {
    let folder = Folder::keep();
    folder.write("keep.scene.json", KEEP.replace("\n  ", "\n").replace('\n', "\r\n"));
    folder.write("package.json", "{ }");
    let before = folder.files();
    let ran = folder.run("fmt --check .");
    assert_eq!((ran.status, &*ran.out), (Some(1), "keep.scene.json\n"));
    assert_eq!(folder.files(), before);

    assert_eq!(folder.ok("fmt . keep.scene.json"), "keep.scene.json");
    assert_eq!(folder.read("keep.scene.json"), KEEP.replace('\n', "\r\n"));
    assert_eq!((folder.read("prefabs/gate.scene.json"), folder.read("package.json")), (GATE.into(), "{ }".into()));
    assert_eq!(folder.ok("fmt --check ."), "");
}

#[test]
fn fmt_writes_the_ids_that_the_nodes_had() {
    let folder = Folder::with(&[("a.scene.json", r#"{"name": "A", "children": [{"name": "B"}]}"#)]);
    let before = folder.json("tree a.scene.json --json");
    folder.ok("fmt a.scene.json");
    assert_eq!(parsed(&folder, "a.scene.json")["children"][0]["id"], before[1]["id"]);
}

#[test]
fn fmt_changes_all_or_none() {
    let folder = Folder::with(&[("a.scene.json", r#"{"type":"Node"}"#), ("b.scene.json", "{")]);
    folder.refuses("fmt .", "1 scene cannot be formatted, so nothing was changed");
    folder.refuses("fmt a.scene.json none", "none: there is no such file or folder");
}
