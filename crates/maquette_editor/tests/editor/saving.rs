//! Saving, closing, and files that change under an open scene.

use std::fs;

use egui::Key;
use maquette_editor::Command;

use crate::rig::{LEVEL, Rig, abc, scene};

fn with_b(name: &str) -> String {
    abc().replace("\"b\"", &format!("\"{name}\""))
}

/// An editor in which `b` is renamed to `ours`, and not saved.
fn edited() -> Rig {
    let mut rig = Rig::new(&abc());
    rig.set("2", "name", "\"ours\"");
    rig
}

#[test]
fn the_mark_follows_the_file_through_undo() {
    let mut rig = edited();
    assert!(rig.has("keep.scene.json (unsaved)") && rig.editor().title() == "keep* - game - Maquette");
    rig.save();
    assert_eq!((rig.on_disk(LEVEL), &*rig.editor().title()), (with_b("ours"), "keep - game - Maquette"));
    rig.set("1", "name", "\"later\"");
    rig.keys_of(Command::Undo);
    assert_eq!(rig.open_scenes(), ["keep"]);
    rig.keys_of(Command::Undo);
    rig.set("2", "name", "\"other\"");
    assert_eq!(rig.open_scenes(), ["keep*"]);
}

#[test]
fn a_failed_save_says_why_stays_unsaved_and_keeps_the_scene_open() {
    let mut rig = edited();
    let writable = fs::metadata(rig.path(LEVEL)).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(rig.path(LEVEL), read_only).unwrap();
    rig.save();
    rig.pass(600.0);
    assert!(rig.says("keep was not saved") && rig.says("read-only"));
    rig.keys_of(Command::Quit);
    rig.click("Save");
    assert_eq!(
        (rig.on_disk(LEVEL), rig.open_scenes(), rig.editor().has_quit()),
        (abc(), vec!["keep*".to_owned()], false)
    );

    fs::set_permissions(rig.path(LEVEL), writable).unwrap();
    rig.save();
    assert!(rig.on_disk(LEVEL) == with_b("ours") && !rig.says("was not saved"));
}

#[test]
fn closing_asks_and_does_as_it_is_told() {
    for (answer, open, file) in [("Cancel", 1, abc()), ("Don't save", 0, abc()), ("Save", 0, with_b("ours"))] {
        let mut rig = edited();
        rig.keys_of(Command::CloseScene);
        assert!(rig.has("Save changes to keep?"));
        rig.click(answer);
        assert_eq!((rig.open_scenes().len(), rig.on_disk(LEVEL)), (open, file));
    }
}

#[test]
fn quitting_saves_every_scene_and_asks_for_a_new_one_s_file() {
    let mut rig = edited();
    rig.keys_of(Command::NewScene);
    rig.set("0", "enabled", "false");
    rig.harness.state_mut().0.request_quit();
    rig.harness.run();
    assert!(rig.has("Save changes to 2 scenes?"));
    rig.key(Key::Enter);
    assert!(!rig.editor().has_quit());
    rig.type_text("cave");
    rig.key(Key::Enter);
    assert!(rig.editor().has_quit());
    assert!(
        rig.on_disk(LEVEL) == with_b("ours") && rig.on_disk("levels/cave.scene.json").contains(r#""name": "cave""#)
    );
}

#[test]
fn a_new_scene_keeps_its_steps_and_its_paths_when_it_gets_a_file() {
    let mut rig = Rig::with(&[("models/crate.glb", "")]);
    rig.keys_of(Command::NewScene);
    rig.double_click("crate.glb");
    rig.keys_of(Command::Delete);
    rig.keys_of(Command::Save);
    rig.enter(r"deep\down\cave");
    rig.keys_of(Command::Undo);
    rig.keys_of(Command::Undo);
    assert_eq!(rig.scene_node().file(), Some(&*rig.path("deep/down/cave.scene.json")));
    assert_eq!(rig.value("/Untitled/Crate", "props/path"), "\"asset://models/crate.glb\"");
}

#[test]
fn save_as_rebases_paths_and_replaces_a_file_only_when_told() {
    let text = scene(r#"{"id": 1, "type": "Model", "props": {"path": "crate.glb"}}"#);
    let mut rig = Rig::with(&[(LEVEL, &text), ("other/old.scene.json", &abc())]);
    rig.keys_of(Command::SaveAs);
    for (path, cause) in [("../outside", "must lie inside"), ("a#b", "cannot hold"), ("other/old", "already exists")] {
        rig.enter(path);
        assert!(rig.says(cause), "{cause}");
    }
    assert_eq!(rig.on_disk("other/old.scene.json"), abc());
    rig.click("Replace it");
    assert!(rig.on_disk("other/old.scene.json").contains("asset://levels/crate.glb"));
    assert_eq!((rig.open_scenes(), rig.on_disk(LEVEL)), (vec!["old".to_owned()], text));
}

#[test]
fn a_saved_scene_reloads_and_keeps_its_selection() {
    let mut rig = Rig::new(&abc());
    rig.click("c");
    let theirs = scene(r#"{"id": 9, "name": "new"}, {"id": 3, "name": "c"}, {"id": 1, "name": "a"}"#);
    rig.write(LEVEL, &theirs);
    rig.until(|rig| rig.says("was reloaded"));
    assert_eq!(
        (rig.text(), rig.selected(), rig.open_scenes()),
        (theirs, vec!["c".to_owned()], vec!["keep".to_owned()])
    );
}

#[test]
fn an_unsaved_scene_merges_as_one_step() {
    let mut rig = edited();
    rig.write(LEVEL, &abc().replace("\"c\"", "\"theirs\""));
    rig.until(|rig| rig.says("was merged"));
    assert_eq!((&*rig.outline(), rig.open_scenes()), ("Keep(a ours theirs)", vec!["keep*".to_owned()]));
    rig.keys_of(Command::Undo);
    assert_eq!(rig.text(), with_b("ours"));
    rig.keys_of(Command::Redo);
    rig.save();
    assert_eq!(rig.on_disk(LEVEL), with_b("ours").replace("\"c\"", "\"theirs\""));
}

#[test]
fn a_save_never_overwrites_what_it_has_not_seen() {
    let mut rig = edited();
    // No frame passes between the two, so the save is first to learn of the change.
    rig.harness.state_mut().0.request(Command::Save);
    rig.write(LEVEL, &abc().replace("\"c\"", "\"theirs\""));
    rig.settle();
    assert!(rig.on_disk(LEVEL).contains("theirs"));
    assert_eq!(rig.outline(), "Keep(a ours theirs)");
}

#[test]
fn a_conflict_shows_both_values_and_a_click_settles_it() {
    let mut rig = edited();
    rig.write(LEVEL, &with_b("theirs"));
    rig.until(|rig| rig.has("Ours: \"ours\""));
    rig.click("/Keep/ours: name");
    assert_eq!(rig.selected(), ["ours"]);
    rig.click("Theirs: \"theirs\"");
    assert_eq!(rig.text(), with_b("theirs"));
    assert!(rig.has("No conflicts"));
    rig.keys_of(Command::Undo);
    rig.click("Keep all ours");
    assert_eq!(rig.text(), with_b("ours"));
}

#[test]
fn a_file_that_cannot_be_merged_is_overwritten_only_when_told() {
    let (mut rig, marked) = (edited(), format!("<<<<<<< HEAD\n{}\n=======\n>>>>>>> other\n", abc()));
    rig.write(LEVEL, &marked);
    rig.until(|rig| rig.says("will not overwrite"));
    rig.save();
    rig.key(Key::Escape);
    assert_eq!((rig.text(), rig.on_disk(LEVEL)), (with_b("ours"), marked));
    rig.save();
    rig.click("Overwrite the file");
    rig.settle();
    assert_eq!((rig.on_disk(LEVEL), rig.open_scenes()), (with_b("ours"), vec!["keep".to_owned()]));
}

#[test]
fn a_scene_whose_file_goes_stays_unsaved_until_it_is_back() {
    let mut rig = Rig::new(&abc());
    fs::remove_file(rig.path(LEVEL)).unwrap();
    rig.until(|rig| rig.open_scenes() == ["keep*"]);
    rig.write(LEVEL, &with_b("back"));
    rig.until(|rig| rig.open_scenes() == ["keep"]);
    assert_eq!(rig.text(), with_b("back"));

    fs::remove_file(rig.path(LEVEL)).unwrap();
    rig.until(|rig| rig.open_scenes() == ["keep*"]);
    rig.save();
    assert_eq!(rig.on_disk(LEVEL), with_b("back"));
}

#[test]
fn reloading_by_hand_can_be_undone() {
    let mut rig = edited();
    rig.menu("keep.scene.json (unsaved)", "Reload from disk");
    assert_eq!((rig.text(), rig.open_scenes()), (abc(), vec!["keep".to_owned()]));
    rig.keys_of(Command::Undo);
    assert_eq!((rig.text(), rig.open_scenes()), (with_b("ours"), vec!["keep*".to_owned()]));
}

#[test]
fn closing_the_window_counts_what_is_being_typed() {
    let mut rig = Rig::new(&abc());
    rig.menu("b", "Rename");
    rig.type_text("typed");
    rig.harness.state_mut().0.request_quit();
    rig.harness.run();
    rig.click("Save");
    assert_eq!((rig.on_disk(LEVEL), rig.editor().has_quit()), (with_b("typed"), true));
}
