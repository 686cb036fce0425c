//! `bake`.

use crate::support::{Folder, GATE, KEEP};

fn game() -> Folder {
    Folder::with(&[
        ("assets/keep.scene.json", KEEP),
        ("assets/prefabs/gate.scene.json", GATE),
        ("assets/props/crate.glb", "glTF"),
        ("assets/props/crate.glb.meta", "()"),
        ("assets/materials/Stone.mat.json", "{}"),
    ])
}

#[test]
fn a_baked_scene_shows_as_its_source_does_without_its_prefabs() {
    let folder = game();
    folder.ok("bake assets/keep.scene.json dist/");
    assert_ne!(folder.files()["dist/keep.scene.json"].first(), Some(&b'{'));
    assert_eq!(folder.json("tree dist/keep.scene.json --json"), folder.json("tree assets/keep.scene.json --json"));
    folder.refuses("set dist/keep.scene.json 8 props/hp 1", "baked");
    folder.refuses("fmt dist/keep.scene.json", "baked");
}

#[test]
fn a_folder_is_baked_with_its_other_files_and_can_be_baked_again() {
    let folder = game();
    assert!(folder.run("bake assets dist").err.starts_with("baked 2 scenes and copied 3 files\n"));
    let files = folder.files();
    for (name, source) in files.iter().filter_map(|(name, bytes)| Some((name.strip_prefix("assets/")?, bytes))) {
        assert_eq!(files[&format!("dist/{name}")] == *source, !name.ends_with(".scene.json"), "{name}");
    }
    folder.ok("bake assets dist");
    assert_eq!(folder.files(), files);

    folder.ok(r#"set assets/prefabs/gate.scene.json 7 name '"Torch"'"#);
    folder.write("assets/props/crate.glb", "glTF2");
    std::fs::remove_file(folder.path("assets/props/crate.glb.meta")).unwrap();
    assert!(folder.run("bake assets dist").err.contains("OUT also holds 1 file that IN does not"));
    assert!(folder.ok("tree dist/keep.scene.json").contains("Torch"));
    assert_eq!(folder.read("dist/props/crate.glb"), "glTF2");
}

#[test]
fn what_was_baked_inside_a_project_is_no_part_of_it() {
    let folder = game();
    folder.write("maquette.toml", "");
    folder.write("assets/materials/Stone.mat.json", r#"{"textures": {"diffuse": {"path": "asset://stone.png"}}}"#);
    folder.write("assets/stone.png", "");
    folder.ok("bake assets dist");
    let shipped = || folder.files().into_iter().filter(|(name, _)| name.starts_with("dist/")).collect::<Vec<_>>();
    let before = shipped();
    assert_eq!(folder.json("uses assets/stone.png --json").as_array().unwrap().len(), 1);
    for line in ["check", "fmt .", "migrate", "move-asset assets/stone.png assets/rock.png", "check"] {
        folder.ok(line);
    }
    assert_eq!(shipped(), before);
}

#[test]
fn an_error_in_anything_that_is_needed_stops_it() {
    let faults = [
        ("assets/keep.scene.json", KEEP.replace("\"$node\": 7", "\"$node\": 70"), "dangling-reference"),
        ("assets/keep.scene.json", KEEP.replacen('{', r#"{"conflicts": [{"at": "8/name"}],"#, 1), "conflict"),
        ("assets/prefabs/gate.scene.json", GATE.replace("\"Point\"", "5"), "wrong-value"),
        ("assets/prefabs/gate.scene.json", GATE.replace("\"type\": \"Light\"", "\"prefab\": \"x\""), "missing-prefab"),
    ];
    for (file, text, code) in faults {
        let folder = game();
        folder.write(file, text);
        folder.refuses("bake assets dist", &format!("error[{code}]"));
        folder.refuses("bake assets/keep.scene.json dist/keep.scene.json", "nothing was baked");
        assert!(!folder.path("dist").exists());
    }
}

#[test]
fn a_source_is_never_replaced() {
    let folder = game();
    folder.refuses("bake assets/keep.scene.json assets/keep.scene.json", "is not a baked scene");
    folder.refuses("bake assets/keep.scene.json assets/prefabs/gate.scene.json", "is not a baked scene");
    for line in ["bake assets assets", "bake assets assets/dist", "bake assets/prefabs assets", "bake . dist"] {
        folder.refuses(line, "one inside the other");
    }
    folder.write("dist/keep.scene.json", KEEP);
    folder.refuses("bake assets dist", "is not a baked scene");
    assert!(!folder.path("dist/props").exists());
}

#[test]
fn a_damaged_baked_scene_is_refused_and_can_be_baked_over() {
    let folder = game();
    folder.ok("bake assets/keep.scene.json a.bin");
    let whole = folder.files().remove("a.bin").unwrap();
    folder.write("a.bin", &whole[..whole.len() - 1]);
    folder.refuses("tree a.bin", "baked");
    folder.ok("bake assets/keep.scene.json a.bin");
    assert_eq!(folder.files()["a.bin"], whole);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_ships_too() {
    let folder = game();
    folder.write("shared/step.ogg", "OggS");
    std::os::unix::fs::symlink("../shared", folder.path("assets/sounds")).unwrap();
    folder.ok("bake assets dist");
    assert_eq!(folder.files()["dist/sounds/step.ogg"], b"OggS");
}
