//! Scenes, materials, settings and schemas as other programs save them, and paths as people type them.

use serde_json::{Value, json};

use crate::support::{Folder, KEEP, column, registry};

type Saver = fn(&str) -> Vec<u8>;

const SAVERS: [(&str, Saver); 6] = [
    ("a BOM", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("tabs", |text| text.replace("  ", "\t").into()),
    ("no last line break", |text| text.trim_end().into()),
    ("UTF-16 LE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("UTF-16 BE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
];

/// A project in several scripts, with one fault in its scene and one in its material.
fn project(save: Saver) -> Folder {
    let scene = KEEP.replace("Troll", "トロル 👹").replace("100", "\"много\"").replace("prefabs/", "pièces détachées/");
    let folder = Folder::empty();
    folder.write("maquette.toml", save("# é\nassets = \"données\"\nschema = 'types\\jeu.json'\n"));
    folder.write("types/jeu.json", save(&registry().catalog().to_schema()));
    folder.write("données/keep.scene.json", save(&scene));
    folder.write("données/pièces détachées/gate.scene.json", save(crate::support::GATE));
    folder.write(
        "données/materials/石.mat.json",
        save("{\n  \"textures\": {\n    \"diffuse\": { \"path\": \"Камень.png\" }\n  }\n}\n"),
    );
    folder.write("données/materials/камень.png", "");
    folder
}

fn results(folder: &Folder) -> [Value; 5] {
    let found = folder.json("check --json");
    folder.ok("set données/keep.scene.json '/Keep/トロル 👹' props/hp 1");
    let tree = folder.json("tree données/keep.scene.json --json");
    [column(&found, "code"), column(&found, "line"), column(&found, "node"), tree, folder.json("uses données --json")]
}

#[test]
fn every_way_of_saving_gives_the_same_results() {
    let clean = results(&project(|text| text.into()));
    assert_eq!(clean[..3], [json!(["wrong-value", "path-case"]), json!([21, 3]), json!(["/Keep/トロル 👹", null])]);
    for (name, save) in SAVERS {
        assert_eq!(results(&project(save)), clean, "{name}");
    }
}

#[test]
fn an_edit_keeps_the_way_of_saving() {
    let one_line: Saver = |text| text.replace('\n', "").into();
    for (name, save) in SAVERS.into_iter().take(4).chain([("one line", one_line)]) {
        let folder = Folder::keep();
        folder.write("keep.scene.json", save(KEEP));
        folder.ok("set keep.scene.json 8 props/hp 250");
        assert_eq!(folder.files()["keep.scene.json"], save(&KEEP.replace("100", "250")), "{name}");
    }
}

#[test]
fn settings_that_cannot_be_read_name_the_cause() {
    let causes: [(&[u8], &str); 7] = [
        (br#"assets = "game\art""#, "forward slashes"),
        (br#"assets = "game\new""#, "forward slashes"),
        ("assets = “art”".as_bytes(), "straight quotes"),
        (b"<<<<<<< ours\nassets = 'art'", "conflict markers"),
        (b"asset = 'art'", "unknown field `asset`"),
        (b"\n\nassets = art", "line 3"),
        (b"assets = 'donn\xe9es'", "save it as UTF-8"),
    ];
    let folder = Folder::keep();
    for (text, cause) in causes {
        folder.write("maquette.toml", text);
        folder.refuses("tree keep.scene.json", cause);
        folder.refuses("check", "maquette.toml");
    }
}

#[test]
fn paths_typed_with_backslashes_are_found_and_written_with_slashes() {
    let folder = Folder::keep();
    folder.ok(r"new '.\levels\cave.scene.json'");
    let id = folder.ok(r"add 'levels\cave.scene.json' / --prefab '.\prefabs\gate.scene.json'");
    assert_eq!(folder.json(&format!("get levels/cave.scene.json {id} prefab")), "asset://prefabs/gate.scene.json");
    folder.ok(r"extract keep.scene.json 7 'asset://prefabs\arch.scene.json'");
    assert_eq!(folder.json("get keep.scene.json 7 prefab"), "prefabs/arch.scene.json");
    folder.ok(r"check '.\levels\'");
    folder.ok(r"bake 'levels\cave.scene.json' 'dist\'");
    assert!(folder.path("dist/cave.scene.json").is_file());
}

#[test]
fn a_path_from_another_windows_machine_is_flagged_with_the_file_here() {
    let scene = r#"{"type": "Model", "props": {"path": "Q:\\Users\\Ana\\game\\assets\\props\\crate.glb"}}"#;
    let folder = Folder::with(&[("assets/a.scene.json", scene), ("assets/props/crate.glb", "")]);
    let found = folder.json("check --json");
    assert_eq!(column(&found, "code"), json!(["absolute-path", "missing-file"]));
    assert_eq!(found[1]["suggestion"], "props/crate.glb");
    folder.write("assets/a.scene.json", scene.replace(r"\\", r"\"));
    folder.refuses("tree assets/a.scene.json", "write paths with forward slashes");
}
