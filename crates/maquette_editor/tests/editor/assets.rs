//! The Assets panel, and moving files under open scenes.

use egui::Key;
use maquette_editor::Command;

use crate::rig::{LEVEL, Rig, abc, scene};

fn level() -> String {
    scene(
        r#"{"id": 1, "type": "Model", "name": "Box", "props": {"path": "asset://models/box.glb"}}, {"id": 2, "name": "b"}"#,
    )
}

#[test]
fn files_are_listed_searched_opened_and_placed() {
    let mut rig = Rig::with(&[
        (LEVEL, &abc()),
        ("levels/yard.scene.json", &abc()),
        ("models/old_crate.glb", ""),
        ("notes.txt", ""),
    ]);
    rig.click("models");
    assert!(!rig.has("old_crate.glb") && rig.has("notes.txt"));
    rig.click("Search files");
    rig.type_text("CRATE");
    assert!(!rig.has("notes.txt"));
    rig.drag("old_crate.glb models", "b", 0.5);
    assert_eq!(rig.value("/Keep/b/Old crate", "props/path"), "\"asset://models/old_crate.glb\"");
    rig.click("Search files");
    rig.enter("yard");
    rig.double_click("yard.scene.json levels");
    assert_eq!(rig.open_scenes(), ["keep*", "yard"]);
}

#[test]
fn a_scene_that_cannot_be_read_says_why() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), ("levels/torn.scene.json", "{\"root\": ")]);
    rig.double_click("torn.scene.json");
    assert!(rig.says("torn.scene.json: ") && rig.open_scenes() == ["keep"]);
}

#[test]
fn renaming_rewrites_closed_saved_and_unsaved_scenes() {
    let [saved, closed] = ["levels/saved.scene.json", "levels/shut.scene.json"];
    let mut rig = Rig::with(&[(LEVEL, &level()), (saved, &level()), (closed, &level()), ("models/box.glb", "")]);
    rig.set("2", "name", "\"ours\"");
    rig.open(saved);
    rig.click("box.glb");
    rig.key(Key::F2);
    rig.type_text("crate");
    rig.key(Key::Enter);

    let moved = level().replace("box.glb", "crate.glb");
    assert!(rig.path("models/crate.glb").exists() && !rig.path("models/box.glb").exists());
    assert_eq!([LEVEL, saved, closed].map(|file| rig.on_disk(file)), [&*moved; 3]);
    assert_eq!((rig.text(), rig.open_scenes()), (moved.clone(), vec!["keep*".to_owned(), "saved".to_owned()]));
    rig.keys_of(Command::SaveAll);
    rig.settle();
    assert_eq!(rig.on_disk(LEVEL), moved.replace("\"b\"", "\"ours\""));
}

#[test]
fn an_open_prefab_is_moved_with_its_unsaved_edits_and_its_instances_follow() {
    let lamp = r#"{"root": {"id": 0, "name": "Lamp", "children": [{"id": 1, "type": "Model", "name": "Shade", "props": {"path": "shade.glb"}}]}}"#;
    let level = scene(r#"{"id": 1, "prefab": "asset://prefabs/lamp.scene.json"}"#);
    let mut rig = Rig::with(&[
        (LEVEL, &level),
        ("prefabs/lamp.scene.json", lamp),
        ("prefabs/shade.glb", ""),
        ("props/rock.glb", ""),
    ]);
    rig.open("prefabs/lamp.scene.json");
    rig.set("1", "name", "\"Hood\"");
    rig.drag("lamp.scene.json", "props", 0.5);
    rig.click("Move");
    assert_eq!(rig.scene_node().file(), Some(&*rig.path("props/lamp.scene.json")));
    assert_eq!(rig.value("1", "props/path"), "\"asset://prefabs/shade.glb\"");
    assert_eq!(
        (&*crate::rig::outline(rig.scene_at(LEVEL)), rig.open_scenes()),
        ("Keep(Lamp(Hood))", vec!["keep".to_owned(), "lamp*".to_owned()])
    );
    rig.save();
    assert!(rig.on_disk("props/lamp.scene.json").contains("Hood") && !rig.path("prefabs/lamp.scene.json").exists());
}

#[test]
fn a_folder_is_renamed_with_the_open_scene_in_it_and_a_taken_name_is_refused() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), ("models/box.glb", "")]);
    rig.set("2", "name", "\"ours\"");
    rig.menu("levels", "Rename or move…");
    rig.enter("models");
    assert!(rig.says("already exists"));
    rig.enter("maps");
    rig.save();
    assert!(rig.on_disk("maps/keep.scene.json").contains("ours") && !rig.path("levels").exists());
}

#[cfg(unix)]
#[test]
fn linked_folders_are_listed_and_a_loop_of_links_is_named() {
    let mut rig = Rig::new(&abc());
    crate::rig::write(&rig.folder.path().join("art/rock.glb"), "");
    for (target, words) in [(rig.folder.path().join("art"), "art"), (rig.path(""), "leads to a folder above it")] {
        std::os::unix::fs::symlink(target, rig.path(&words[..3])).unwrap();
        rig.request(Command::RefreshAssets);
        rig.until(|rig| rig.has(words) || rig.says(&format!("link {words}")));
    }
    assert!(rig.has("art"));
}
