//! `check`: what it looks at, what it suggests, and how it ends.

use serde_json::json;

use crate::support::{Folder, GATE, KEEP, column};

#[test]
fn a_sound_project_passes() {
    let ran = Folder::keep().with_schema().run("check --strict");
    assert_eq!((ran.status, &*ran.out, &*ran.err), (Some(0), "", "checked 2 files: 0 errors, 0 warnings\n"));
}

#[test]
fn an_unknown_type_warns_without_a_schema_and_fails_with_one() {
    let folder = Folder::keep();
    assert_eq!(folder.run("check .").status, Some(0));
    assert_eq!(folder.run("check . --strict").status, Some(1));
    let folder = folder.with_schema();
    folder.write("keep.scene.json", KEEP.replace("EnemyNode", "EnemyNod"));
    let ran = folder.run("check keep.scene.json");
    let expected = r#"error[unknown-type]: `type` of /Keep/Troll: unknown node type `EnemyNod`: it loads as a placeholder, and its data is kept (did you mean `EnemyNode`?)
  --> keep.scene.json:18:17
   |
18 |         "type": "EnemyNod",
   |                 ^^^^^^^^^^

checked 2 files: 1 error, 0 warnings
"#;
    assert_eq!((ran.status, &*ran.out, &*ran.err), (Some(1), "", expected));
}

#[test]
fn json_and_short_give_the_whole_place() {
    let folder = Folder::keep().with_schema();
    folder.write("keep.scene.json", KEEP.replace("100", "\"lots\""));
    let message = "must be an integer from 0 to 4294967295, found \"lots\"";
    let expected = json!([{
        "severity": "error", "code": "wrong-value", "file": "keep.scene.json", "line": 21, "column": 26,
        "id": 8, "node": "/Keep/Troll", "field": "props/hp", "message": message, "suggestion": null,
    }]);
    assert_eq!(folder.json("check --json"), expected);
    let line = format!("error: keep.scene.json:21:26: `props/hp` of /Keep/Troll: {message} [wrong-value]");
    assert_eq!(folder.run("check --short").err.lines().next(), Some(&*line));
}

#[test]
fn near_names_are_suggested() {
    let slips = [
        ("\"speed\"", "\"sped\"", "speed"),
        ("Health", "health", "Health"),
        ("\"components\"", "\"component\"", "components"),
        ("7/props/intensity", "7/props/intensty", "intensity"),
        ("prefabs/gate", "prefabs/gaet", "prefabs/gate.scene.json"),
        ("prefabs/gate", "moved/from/gate", "prefabs/gate.scene.json"),
    ];
    let folder = Folder::keep().with_schema();
    for (right, wrong, near) in slips {
        folder.write("keep.scene.json", KEEP.replace(right, wrong));
        assert_eq!(column(&folder.json("check --json"), "suggestion"), json!([near]), "{wrong}");
    }
}

#[test]
fn letter_case_and_backslashes_are_flagged_with_the_real_path() {
    let scene = r#"{"children": [
        {"type": "Model", "props": {"path": "Props/crate.glb#Scene0"}},
        {"type": "Model", "props": {"path": "props\\crate.glb"}},
        {"type": "Model", "props": {"path": "resource://cub.obj", "material": "stone"}},
        {"type": "Node", "icon": {"$asset": "asset://PROPS\\Crate.GLB"}}]}"#;
    let material = r#"{"textures": {"diffuse": {"path": "Stone.PNG"}}, "properties": {"metallic": "yes"}}"#;
    let folder = Folder::with(&[
        ("assets/a.scene.json", scene),
        ("assets/props/crate.glb", ""),
        ("assets/materials/Stone.mat.json", material),
        ("assets/materials/stone.png", ""),
    ]);
    let found = folder.json("check . --json");
    let codes = ["path-case", "path-backslash", "missing-file", "path-case", "path-case", "path-case", "wrong-value"];
    assert_eq!(column(&found, "code"), json!(codes));
    let real = "props/crate.glb";
    let near = json!(["props/crate.glb#Scene0", real, "resource://cube.obj", "Stone", real, "stone.png", null]);
    assert_eq!(column(&found, "suggestion"), near);
}

#[test]
fn what_a_change_to_a_prefab_breaks_is_reported() {
    let folder = Folder::keep().with_schema();
    folder.ok(r#"set keep.scene.json 8 props/home '{"$node": "41/7"}'"#);
    folder.ok("rm prefabs/gate.scene.json 7");
    let found = folder.json("check keep.scene.json --json");
    assert_eq!(column(&found, "code"), json!(["dangling-reference", "orphaned-override", "dangling-reference"]));
    assert_eq!(column(&found, "file"), json!(["keep.scene.json", "keep.scene.json", "prefabs/gate.scene.json"]));
}

#[test]
fn an_inherited_reference_to_a_removed_node_is_reported_until_it_is_overridden() {
    for overridden in ["props/hp 1", "name '\"Guard\"'", "props/home '{\"$node\": \"41/7\"}'", ""] {
        let folder = Folder::keep().with_schema();
        if !overridden.is_empty() {
            folder.ok(&format!("set keep.scene.json 41/9 {overridden}"));
        }
        assert!(folder.run("rm keep.scene.json 41/7").err.contains("error[dangling-reference]"), "{overridden}");
        assert_eq!(column(&folder.json("check --json"), "code"), json!(["dangling-reference"]), "{overridden}");
        folder.ok("set keep.scene.json 41/9 props/home null");
        folder.ok("check --strict");
    }
}

#[test]
fn a_very_deep_node_is_named_by_the_end_of_its_path() {
    for (above, path) in [(31, "/A".repeat(31) + "/B"), (32, "…/A/A/B".to_owned())] {
        let (open, close) = (r#"{"name": "A", "children": ["#.repeat(above), "]}".repeat(above));
        let folder = Folder::with(&[("a.scene.json", &format!(r#"{open}{{"name": "B", "enabled": 1}}{close}"#))]);
        assert_eq!(column(&folder.json("check --json"), "node"), json!([path]));
    }
}

#[test]
fn the_column_is_right_far_along_a_line() {
    let scene = format!(r#"{{"name": "{}", "type": "Troll"}}"#, "é".repeat(500));
    let ran = Folder::with(&[("a.scene.json", &scene)]).run("check");
    assert_eq!(ran.err.lines().nth(1), Some(" --> a.scene.json:1:522"));
}

#[test]
fn a_loop_is_reported_in_each_of_its_files() {
    let folder = Folder::keep().with_schema();
    let gate = GATE.replace(r#""children": ["#, r#""children": [{"id": 1, "prefab": "asset://keep.scene.json"},"#);
    folder.write("prefabs/gate.scene.json", gate);
    let found = folder.json("check keep.scene.json --json");
    assert_eq!(column(&found, "code"), json!(["prefab-loop", "prefab-loop"]));
}

#[test]
fn a_copied_guid_is_mended_as_the_message_says() {
    let folder = Folder::keep().with_schema();
    folder.write("copy.scene.json", KEEP);
    let found = folder.json("check --json");
    assert_eq!(column(&found, "file"), json!(["copy.scene.json", "keep.scene.json"]));
    let advice = found[0]["message"].as_str().unwrap().split('`').nth(1).unwrap();
    folder.ok(&advice.replace("maquette ", "").replace("FILE", "copy.scene.json"));
    folder.ok("check --strict");
    assert_eq!(folder.read("copy.scene.json").lines().zip(KEEP.lines()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn each_file_is_checked_once_in_its_own_project() {
    let folder = Folder::keep().with_schema();
    folder.write("other/maquette.toml", "");
    folder.write("other/assets/b.vscene", r#"{"type": "EnemyNode"}"#);
    folder.write("target/CACHEDIR.TAG", "");
    folder.write("target/broken.scene.json", "{");
    folder.write(".backup/broken.scene.json", "{");
    let found = folder.json("check . other ./other/assets/b.vscene --json");
    assert_eq!(
        (column(&found, "file"), column(&found, "severity")),
        (json!(["other/assets/b.vscene"]), json!(["warning"]))
    );
}

#[test]
fn an_asset_root_outside_the_project_is_checked_too() {
    let folder = Folder::with(&[("game/maquette.toml", "assets = '../art'"), ("art/a.scene.json", "{")]);
    assert_eq!(column(&folder.json("check game --json"), "file"), json!(["art/a.scene.json"]));
}

#[test]
fn what_cannot_be_checked_is_not_a_pass() {
    let folder = Folder::keep();
    folder.refuses("check levels", "levels: there is no such file or folder");
    folder.write("maquette.toml", "assets = 'asets'");
    assert!(folder.run("check").err.contains("the asset root, asets, does not exist"));
    folder.write("maquette.schema.json", "{}");
    folder.refuses("check", "export it from the game again");
    assert!(Folder::empty().run("check").err.contains("warning: no text file here is named *.scene.json"));
}

#[test]
fn an_overridden_enum_tag_is_checked_and_its_key_is_shown_as_written() {
    let folder = Folder::keep().with_schema();
    let level = r#"{"name": "G", "prefab": "prefabs/gate.scene.json", "overrides": {"7/props/lightType": "Sun"}}"#;
    folder.write("keep.scene.json", level);
    let ran = folder.run("check --short");
    assert_eq!(ran.status, Some(1));
    assert!(ran.err.contains(": override `7/props/lightType` of /G: must be "), "{}", ran.err);
    assert_eq!(column(&folder.json("check --json"), "code"), json!(["wrong-value"]));
    folder.write("keep.scene.json", level.replace("Sun", "Spot"));
    folder.ok("check --strict");
}

#[test]
fn only_an_ignored_member_that_can_be_overridden_is_sent_to_the_overrides() {
    let folder = Folder::keep().with_schema();
    for (member, can_be) in [(r#""type": "Light""#, false), (r#""main": true"#, true)] {
        folder.write("keep.scene.json", format!(r#"{{"prefab": "prefabs/gate.scene.json", {member}}}"#));
        let said = folder.run("check --short").err;
        assert!(said.contains("[ignored-member]") && said.contains("`overrides`") == can_be, "{said}");
    }
}
