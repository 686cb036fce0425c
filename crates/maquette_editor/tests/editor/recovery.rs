//! Unsaved work that outlives its editor.

use std::{
    io::{BufRead, BufReader, Read},
    path::PathBuf,
    process::{self, Stdio},
};

use maquette_document::{Edit, project::files_under};
use maquette_editor::{Command, Editor, Request};

use crate::rig::{self, LEVEL, Rig, abc, project};

const QUESTION: &str = "Recover unsaved work?";

/// An editor that ended with `b` renamed to `ours`, and the one that was started after it.
fn crashed(meanwhile: impl FnOnce(&Rig)) -> Rig {
    let mut rig = Rig::new(&abc());
    rig.set("2", "name", "\"ours\"");
    rig.settle();
    meanwhile(&rig);
    rig.restart()
}

fn work_files(rig: &Rig) -> usize {
    let files = files_under(&rig.folder.path().join("state")).unwrap();
    files
        .iter()
        .filter(|file| file.components().any(|part| part.as_os_str() == "unsaved") && !file.ends_with("lock"))
        .count()
}

#[test]
fn work_comes_back_after_the_process_is_killed() {
    // This test's own binary is the editor that is killed.
    if let Some(folder) = std::env::var_os("MAQUETTE_EDIT_UNTIL_KILLED").map(PathBuf::from) {
        let (mut world, ctx) = (rig::world(), egui::Context::default());
        let mut editor = Editor::new(&mut world, Some(&folder.join("game")), folder.join("state"));
        let scene = editor.graph().active().unwrap();
        editor.request(Request::edit(scene, "Rename", Edit::rename(maquette_document::NodeId::from(2), "ours")));
        for time in (0..).map(|frame| Some(f64::from(frame))) {
            ctx.run_ui(egui::RawInput { time, ..Default::default() }, |ui| editor.ui(ui, &mut world))
                .drop_without_applying_deltas();
            if !editor.is_busy() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        println!("\nedited");
        return drop(std::io::stdin().read_to_end(&mut Vec::new()));
    }
    let folder = project(&[(LEVEL, &abc())]);
    let mut child = process::Command::new(std::env::current_exe().unwrap())
        .args(["work_comes_back_after_the_process_is_killed", "--nocapture"])
        .env("MAQUETTE_EDIT_UNTIL_KILLED", folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let has_edited = BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "edited");
    let is_offered_too_early = Rig::start(folder.clone(), Some("game")).has(QUESTION);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(has_edited && !is_offered_too_early);

    let mut rig = Rig::start(folder, Some("game"));
    rig.click("Recover");
    assert_eq!(
        (&*rig.outline(), rig.open_scenes(), rig.on_disk(LEVEL)),
        ("Keep(a ours c)", vec!["keep*".to_owned()], abc())
    );
    rig.save();
    assert_eq!(work_files(&rig), 0);
}

#[test]
fn work_is_merged_with_what_the_file_has_become() {
    let mut rig = crashed(|rig| rig.write(LEVEL, &abc().replace("\"c\"", "\"theirs\"")));
    rig.click("Recover");
    assert_eq!(rig.outline(), "Keep(a ours theirs)");
}

#[test]
fn work_comes_back_without_its_file() {
    let mut rig = crashed(|rig| std::fs::remove_file(rig.path(LEVEL)).unwrap());
    rig.click("Recover");
    rig.save();
    assert_eq!(rig.on_disk(LEVEL), abc().replace("\"b\"", "\"ours\""));
}

#[test]
fn work_is_kept_until_it_is_saved_or_discarded() {
    let mut rig = crashed(|_| {});
    rig.click("Ask next time");
    let mut rig = rig.restart();
    rig.click("Recover");
    let mut rig = rig.restart();
    rig.click("Discard");
    let rig = rig.restart();
    assert!(!rig.has(QUESTION) && rig.text() == abc() && work_files(&rig) == 0);
}

#[test]
fn two_crashes_of_one_scene_lose_neither() {
    let mut rig = crashed(|_| {});
    rig.click("Ask next time");
    rig.set("2", "name", "\"again\"");
    rig.settle();
    let mut rig = rig.restart();
    rig.click("Recover");
    assert_eq!(rig.open_scenes(), ["keep*", "Untitled*"]);
    let mut outlines = [rig::outline(rig.scene_at(LEVEL)), rig.outline()];
    outlines.sort();
    assert_eq!(outlines, ["Keep(a again c)", "Keep(a ours c)"]);
}

#[test]
fn an_untitled_scene_comes_back() {
    let mut rig = Rig::with(&[]);
    rig.keys_of(Command::NewScene);
    rig.set("0", "name", "\"Sketch\"");
    rig.settle();
    let mut rig = rig.restart();
    rig.click("Recover");
    assert_eq!((&*rig.outline(), rig.open_scenes()), ("Sketch", vec!["Untitled*".to_owned()]));
}

#[test]
fn work_that_never_rests_is_written_aside_all_the_same() {
    let mut rig = Rig::new(&abc());
    for turn in 0..16 {
        rig.set("2", "name", &format!("\"turn {turn}\""));
        rig.pass(0.3);
    }
    assert!(rig.restart().has(QUESTION));
}

#[test]
fn nothing_is_offered_after_an_undo_or_a_quit_without_saving() {
    for is_undone in [true, false] {
        let mut rig = Rig::new(&abc());
        rig.set("2", "name", "\"ours\"");
        rig.settle();
        rig.keys_of(if is_undone { Command::Undo } else { Command::Quit });
        if !is_undone {
            rig.click("Don't save");
        }
        assert!(!rig.restart().has(QUESTION));
    }
}
