//! Starting, projects, what is remembered, and resting.

use std::{fs, sync::Arc, time::Duration};

use egui::{Key, ViewportId, vec2};
use maquette_editor::Command;
use maquette_runtime::SceneWorld;

use crate::rig::{self, LEVEL, Rig, abc, project, scene, write};

/// Types a folder into the file dialog, and chooses it.
fn choose_folder(rig: &mut Rig, folder: &str) {
    let path = rig.folder.path().join(folder);
    rig.until(|rig| rig.has("Choose folder"));
    rig.click(maquette_editor::theme::icon::PENCIL_SIMPLE);
    rig.enter(&path.to_string_lossy());
    rig.until(|rig| rig.says(folder));
    rig.click("Choose folder");
}

#[test]
fn an_empty_start_offers_to_make_a_project() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("my game")).unwrap();
    let mut rig = Rig::start(folder.clone(), None);
    rig.click("New project…");
    choose_folder(&mut rig, "my game");
    assert!(folder.path().join("my game/maquette.toml").is_file() && folder.path().join("my game/assets").is_dir());
    assert_eq!(rig.editor().title(), "Untitled - my game - Maquette");

    drop(rig);
    let mut rig = Rig::start(folder, None);
    rig.click("my game");
    assert_eq!(rig.editor().title(), "my game - Maquette");
}

#[test]
fn a_path_that_cannot_be_opened_says_why() {
    let folder = project(&[]);
    assert!(Rig::start(folder.clone(), Some("nowhere")).says("there is no such file"));
    write(&folder.path().join("game/maquette.toml"), "assets = ");
    let rig = Rig::start(folder, Some("game"));
    assert!(rig.says("maquette.toml: ") && rig.has("New project…"));
}

#[test]
fn a_scene_given_at_the_start_is_opened_in_its_project() {
    let rig = Rig::start(
        project(&[(LEVEL, &abc()), ("levels/yard.scene.json", &abc())]),
        Some("game/assets/levels/yard.scene.json"),
    );
    assert_eq!((rig.open_scenes(), &*rig.editor().title()), (vec!["yard".to_owned()], "yard - game - Maquette"));
}

#[test]
fn open_scenes_and_the_layout_are_remembered_outside_the_project() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), ("levels/moat.scene.json", &abc()), ("levels/yard.scene.json", &abc())]);
    rig.open("levels/yard.scene.json");
    rig.open("levels/moat.scene.json");
    rig.open("levels/yard.scene.json");
    rig.click("Close keep.scene.json");
    let edge = rig.get("Keep").rect().right_center() + vec2(1.5, 0.0);
    rig.button(edge, true);
    rig.harness.hover_at(edge + vec2(60.0, 0.0));
    rig.harness.hover_at(edge + vec2(120.0, 0.0));
    rig.button(edge + vec2(120.0, 0.0), false);
    let width = rig.get("Keep").rect().width();
    assert!(width > edge.x + 50.0);

    let mut rig = rig.restart();
    assert_eq!(
        (rig.open_scenes(), rig.scene_node().name()),
        (vec!["yard".to_owned(), "moat".to_owned()], "yard".to_owned())
    );
    assert_eq!(rig.get("Keep").rect().width(), width);
    assert_eq!(maquette_document::project::files_under(&rig.folder.path().join("game")).unwrap().len(), 4);
    rig.request(Command::ResetLayout);
    assert!(rig.get("Keep").rect().width() < edge.x);

    rig.click("File");
    rig.click("Open recent ⏵");
    rig.click("levels/keep.scene.json");
    assert_eq!(rig.scene_node().name(), "keep");
}

#[test]
fn damaged_state_gives_the_defaults() {
    for state in ["\u{0}not json", r#"{"layout": {"beside": [9, [{"tabs": []}, {"tabs": ["Assets"]}]]}}"#] {
        let folder = project(&[(LEVEL, &abc())]);
        write(&folder.path().join("state/editor.json"), state);
        let rig = Rig::start(folder, Some("game"));
        assert!(rig.has("Hierarchy panel") && rig.has("Inspector panel"));
    }
}

#[test]
fn another_project_is_opened_only_once_the_work_is_safe() {
    let mut rig = Rig::new(&abc());
    write(&rig.folder.path().join("second/assets/cave.scene.json"), &scene(""));
    rig.set("1", "name", "\"ours\"");
    rig.keys_of(Command::OpenProject);
    choose_folder(&mut rig, "second");
    rig.key(Key::Enter);
    assert!(rig.on_disk(LEVEL).contains("ours"));
    assert_eq!(rig.editor().title(), "cave - second - Maquette");
}

#[test]
fn types_come_from_the_schema_as_soon_as_it_is_written() {
    let mut rig = Rig::new(&scene(r#"{"id": 1, "type": "Archer", "name": "Ulf"}"#));
    assert!(rig.has("Ulf (Missing) Archer"));
    let mut catalog = (*rig::world().scene_catalog()).clone();
    catalog.nodes.insert("Archer".to_owned(), maquette_document::catalog::TypeEntry::opaque("Archer", "Bowman"));
    write(&rig.folder.path().join("game/maquette.schema.json"), &catalog.to_schema());
    rig.until(|rig| rig.has("Ulf"));
    rig.keys_of(Command::AddNode);
    assert!(rig.has("Bowman"));
}

#[test]
fn an_idle_editor_asks_for_no_frame() {
    let mut rig = Rig::new(&abc());
    rig.click("b");
    rig.keys_of(Command::Duplicate);
    rig.harness.remove_cursor();
    rig.settle();
    let mut is_idle_a_minute_later = || {
        rig.pass(60.0);
        rig.harness.run_steps(2);
        rig.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay == Duration::MAX
    };
    // The watcher's first news may come at any time, and is worth a frame. After that, none is asked for.
    assert!((0..5).any(|_| (0..10).all(|_| is_idle_a_minute_later())));
}

#[test]
fn a_folder_without_scenes_is_made_a_project_only_when_told() {
    for (answer, title) in [("Not now", "empty - Maquette"), ("Make a project", "Untitled - empty - Maquette")] {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path().join("empty")).unwrap();
        let mut rig = Rig::start(folder.clone(), Some("empty"));
        rig.click(answer);
        assert_eq!(rig.editor().title(), title);
        assert_eq!(folder.path().join("empty/maquette.toml").exists(), answer != "Not now");
    }
}
