//! A broken scene for each code of `check`, and the code's line in the manual.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Folder, GATE};

/// Each code, its severity, and a scene that has this one fault at the `^`.
const FIXTURES: &[(&str, &str, &str)] = &[
    ("invalid-json", "error", r#"{"type": "Node"^,}"#),
    ("invalid-json", "error", r#"{"type": "Node" ^// note"#),
    ("conflict-markers", "error", "^<<<<<<< ours\n{}"),
    ("encoding", "error", "{^\0\"\0"),
    ("not-a-scene", "error", r#"{"name": "package"}"#),
    ("newer-version", "error", r#"{"version": 3, "root": {}}"#),
    ("limit", "error", r#"{"type": "Node", "props": DEEP}"#),
    ("baked", "error", "BAKED"),
    ("damaged-bake", "error", "CUT BAKED"),
    ("unreadable", "error", r#"{"type": "Model", "props": {"path": ^"pipe.glb"}}"#),
    ("unknown-type", "warning", r#"{"type": ^"Troll"}"#),
    ("unknown-component", "warning", r#"{"type": "Node", "components": [{"type": ^"Burning", "data": {}}]}"#),
    ("unknown-field", "warning", r#"{"type": "Camera", "props": {^"zoom": 2}}"#),
    ("wrong-value", "error", r#"{"type": "Camera", "props": {"fov": ^"wide"}}"#),
    ("dangling-reference", "error", r#"{"type": "Node", "next": ^{"$node": 5}}"#),
    ("duplicate-id", "error", r#"{"id": ^1, "children": [{"id": 1}]}"#),
    ("duplicate-key", "error", r#"{"type": "Node", ^"name": "A", "name": "B"}"#),
    ("missing-parent", "error", r#"{"entities": [{"parentFileLocalId": ^5}]}"#),
    ("parent-loop", "error", r#"{"entities": [{"parentFileLocalId": ^1}, {"parentFileLocalId": 0}]}"#),
    ("missing-prefab", "error", r#"{"children": [{"prefab": ^"none.scene.json"}]}"#),
    ("prefab-loop", "error", r#"{"children": [{"prefab": ^"a.scene.json"}]}"#),
    ("orphaned-override", "warning", r#"{"prefab": "lamp.scene.json", "overrides": {^"5/name": "B"}}"#),
    ("unwritten-id", "warning", r#"{"prefab": "bare.scene.json", "overrides": {^"DERIVED/name": "B"}}"#),
    ("ignored-member", "warning", r#"{"prefab": "lamp.scene.json", ^"props": {"range": 1}}"#),
    ("missing-file", "error", r#"{"type": "Model", "props": {"path": ^"none.glb"}}"#),
    ("path-case", "error", r#"{"type": "Model", "props": {"path": ^"Props/crate.glb"}}"#),
    ("path-backslash", "error", r#"{"type": "Model", "props": {"path": ^"props\\crate.glb"}}"#),
    ("absolute-path", "warning", r#"{"type": "Model", "props": {"path": ^"HERE/assets/props/crate.glb"}}"#),
    ("outside-assets", "warning", r#"{"type": "Model", "props": {"path": ^"../art/crate.glb"}}"#),
    ("copied-guid", "warning", r#"{"sceneGuid": ^"09b73dc7-4211-432d-90e4-11d41996c54a", "root": {}}"#),
    ("conflict", "error", r#"{"root": {"id": 0}, "conflicts": [^{"at": "0/name", "ours": "A", "theirs": "B"}]}"#),
];

#[cfg(unix)]
#[test]
fn each_fault_has_its_code_severity_and_place() {
    let lamp = GATE.replace("EnemyNode", "Node").replace(r#""home": { "$node": 7 }"#, "");
    let folder =
        Folder::with(&[("assets/lamp.scene.json", &lamp), ("assets/props/crate.glb", ""), ("art/crate.glb", "")]);
    assert!(folder.program("mkfifo").arg("assets/pipe.glb").status().unwrap().success());
    folder.write("assets/bare.scene.json", r#"{"children": [{"name": "A"}]}"#);
    let derived = folder.json("get assets/bare.scene.json //A id").to_string();
    folder.ok("check assets --strict");
    for (code, severity, marked) in FIXTURES {
        let deep = "[".repeat(200) + &"]".repeat(200);
        let text = marked
            .replace('^', "")
            .replace("DERIVED", &derived)
            .replace("DEEP", &deep)
            .replace("HERE", &folder.path(".").to_string_lossy());
        folder.write("assets/a.scene.json", if text.ends_with("BAKED") { "" } else { &text });
        if text.ends_with("BAKED") {
            folder.ok("bake assets/lamp.scene.json assets/a.scene.json");
        }
        if text == "CUT BAKED" {
            folder.write("assets/a.scene.json", &folder.files()["assets/a.scene.json"][..30]);
        }
        let ran = folder.run("check assets/a.scene.json assets --json");
        let found: Vec<serde_json::Value> = serde_json::from_str(&ran.out).unwrap();
        assert!(found.iter().all(|it| it["code"] == *code && it["severity"] == *severity), "{code}: {}", ran.out);
        assert_eq!(found.first().map(|it| &it["file"]), Some(&json!("assets/a.scene.json")), "{code}");
        if let Some(offset) = marked.find('^') {
            assert_eq!((&found[0]["line"], &found[0]["column"]), (&json!(1), &json!(offset + 1)), "{code}");
        }
        assert_eq!(ran.status, Some(i32::from(*severity == "error")), "{code}");
    }
}

#[test]
fn the_manual_lists_each_code_with_its_severity() {
    let rows =
        include_str!("../../../../docs/check.md").split("## Codes").nth(1).unwrap().split("\n## ").next().unwrap();
    let listed: BTreeSet<_> = (rows.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | ")))
        .map(|(code, rest)| (code, rest.split([' ', ';', ',']).next().unwrap()))
        .collect();
    assert_eq!(listed, FIXTURES.iter().map(|&(code, severity, _)| (code, severity)).collect());
}
