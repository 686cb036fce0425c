//! `init`, `uses` and `completions`.

use serde_json::{Value, json};

use crate::support::{Folder, GATE, KEEP};

#[test]
fn init_makes_a_project_and_a_second_run_changes_nothing() {
    let folder = Folder::empty();
    let ran = folder.run("init");
    assert_eq!(
        ran.out,
        "wrote maquette.toml\nwrote .gitattributes\nwrote .vscode/settings.json\n"
            .replace('/', std::path::MAIN_SEPARATOR_STR)
    );
    assert!(ran.status == Some(0) && ran.err.contains("git is not set up"), "{ran:?}");
    assert!(folder.path("assets").is_dir());
    let settings: Value = serde_json::from_str(&folder.read(".vscode/settings.json")).unwrap();
    assert_eq!(settings["json.schemas"][0]["url"], "./maquette.schema.json");

    let before = folder.files();
    assert_eq!(folder.ok("init"), "");
    assert_eq!(folder.files(), before);
}

#[test]
fn init_keeps_the_settings_that_there_are() {
    let old = "\u{feff}{\r\n\t// mine\r\n\t\"editor.tabSize\": 4,\r\n\t\"json.schemas\": [\r\n\t\t{ \"url\": \"./other.json\" },\r\n\t],\r\n}\r\n";
    let toml = "assets = 'art' # mine\nschema = 'types/game.json'\n";
    let folder = Folder::with(&[(".vscode/settings.json", old), ("maquette.toml", toml)]);
    folder.ok("init");
    let new = folder.read(".vscode/settings.json");
    let mut lines = new.split_inclusive('\n');
    assert!(old.split_inclusive('\n').all(|old| lines.any(|line| line == old)), "{new}");
    assert!(new.contains("\"./types/game.json\"") && !new.replace("\r\n", "").contains('\n'), "{new}");
    assert_eq!(folder.read("maquette.toml"), toml);
    assert!(folder.path("art").is_dir());
}

#[test]
fn init_leaves_settings_that_it_cannot_read() {
    for old in ["{ \"a\": ", "[]", r#"{"json.schemas": 1}"#] {
        let folder = Folder::with(&[(".vscode/settings.json", old)]);
        assert!(folder.run("init").err.contains("VS Code was not told"));
        assert_eq!(folder.read(".vscode/settings.json"), old);
    }
}

fn game() -> Folder {
    let cave = r#"{"children": [
        {"type": "Model", "props": {"path": "asset://props/crate.glb#Scene0", "material": "Stone"}},
        {"type": "Troll", "props": {"roar": "asset://sounds/roar.ogg", "icon": {"$asset": "gone.png"}}}]}"#;
    Folder::with(&[
        ("assets/keep.scene.json", KEEP),
        ("assets/prefabs/gate.scene.json", GATE),
        ("assets/levels/cave.scene.json", cave),
        ("assets/materials/Stone.mat.json", r#"{"textures": {"diffuse": {"path": "asset://props/stone.png"}}}"#),
        ("assets/props/crate.glb", ""),
        ("assets/props/stone.png", ""),
        ("assets/props/unused.glb", ""),
        ("assets/sounds/roar.ogg", ""),
    ])
}

#[test]
fn uses_lists_both_directions() {
    let folder = game();
    let uses = |path| folder.ok(&format!("uses {path}")).replace('\\', "/");
    for gate in ["assets/prefabs/gate.scene.json", "asset://prefabs", "09b73dc7-4211-432d-90e4-11d41996c54a"] {
        assert_eq!(uses(gate), "used by assets/keep.scene.json");
    }
    assert_eq!(uses("assets/props"), "used by assets/levels/cave.scene.json\nused by assets/materials/Stone.mat.json");
    assert_eq!(
        uses("assets/materials/Stone.mat.json"),
        "used by assets/levels/cave.scene.json\nuses assets/props/stone.png"
    );
    assert_eq!(uses("assets/sounds/roar.ogg"), "may be used by assets/levels/cave.scene.json");
    assert_eq!(uses("assets/levels/gone.png"), "used by assets/levels/cave.scene.json");
    assert_eq!(uses("props/crate.glb"), "used by assets/levels/cave.scene.json");
    assert_eq!(uses("assets/props/unused.glb"), "");
    let expected =
        json!([{"user": "asset://keep.scene.json", "used": "asset://prefabs/gate.scene.json", "certain": true}]);
    assert_eq!(folder.json("uses assets/keep.scene.json --json"), expected);
}

#[test]
fn uses_does_not_call_a_file_unused_when_it_cannot_know() {
    let folder = game();
    folder.refuses("uses assets/props/crat.glb", "there is no such file or folder");
    folder.write("assets/broken.scene.json", "{");
    assert!(folder.run("uses assets/props/unused.glb").err.contains("broken.scene.json"));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::empty().ok(&format!("completions {shell}"));
        assert!(script.contains("move-asset") && script.contains("keep-local") && !script.contains("\\u00"), "{shell}");
    }
}
