//! The editor as a process: in a real window, with real mouse and keys, and where it can have no window.

#![cfg(test)]
#![cfg(target_os = "linux")]

mod desk;

use std::{fs, process::Command};

use desk::Desk;
use maquette::document::{Document, Resolved};

const LEVEL: &str = r#"{
  "id": 0,
  "type": "Node",
  "name": "Level",
  "children": [
    {"id": 1, "type": "Model", "name": "Table", "transform": {"position": [-4, 0, 0]}, "props": {"path": "resource://cube.obj"}}
  ]
}
"#;

/// The path, and the position in the world, of each node of a scene.
fn outline(text: &str) -> Vec<(String, [f64; 3])> {
    let scene = Resolved::standalone(text.parse::<Document>().unwrap());
    scene.nodes().map(|(node, _)| (node.path(), node.world_affine().translation.to_array())).collect()
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_node_is_added_moved_reparented_and_saved() {
    let mut desk = Desk::open(LEVEL);
    desk.keys("shift+a");
    desk.type_text("light\n");
    desk.wait_for("Icon of Light");
    desk.keys("f");

    desk.keys("y");
    let (middle, tip) = (desk.find("Move in the view's plane"), desk.find("Move along Y"));
    desk.drag(tip, tip + (tip - middle));
    let (light, table) = (desk.find("Light"), desk.find("Table"));
    desk.drag(light, table);
    let moved = desk.save();
    let [.., (path, [x, y, z])] = &outline(&moved)[..] else { panic!("{moved}") };
    assert_eq!((path.as_str(), *x, *z), ("/Level/Table/Light", 0.0, 0.0), "{moved}");
    assert!(*y > 0.0 && y % 0.5 == 0.0, "{moved}");

    desk.keys("ctrl+z");
    assert_eq!(outline(&desk.save()).last(), Some(&("/Level/Light".to_owned(), [0.0, *y, 0.0])));
    desk.keys("ctrl+z ctrl+z");
    assert_eq!(desk.save(), LEVEL);
    desk.quit();
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_click_picks_a_mesh_and_the_edit_outlives_a_kill() {
    let mut desk = Desk::open(LEVEL);
    desk.click("3D view");
    desk.wait_for("Move along X");
    desk.keys("F2");
    desk.type_text("Altar\n");
    desk.wait_until_set_aside("Altar");

    desk.kill_and_restart();
    desk.click("Recover");
    assert_eq!(desk.save(), LEVEL.replace("Table", "Altar"));
}

/// What the stock editor says as it gives up.
fn refusal(setup: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut studio = Command::new(env!("CARGO_BIN_EXE_maquette-studio"));
    let output = setup(studio.current_dir(&folder).env("XDG_STATE_HOME", folder.path())).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(!message.contains("panicked") && fs::read_dir(&folder).unwrap().next().is_none(), "{message}");
    message
}

#[test]
fn without_a_display_it_says_so() {
    assert!(refusal(|studio| studio.env_remove("DISPLAY")).contains("there is no display"));
}

#[test]
#[ignore = "needs a display"]
fn without_a_gpu_it_says_so() {
    assert!(
        refusal(|studio| studio.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json"))
            .contains("no GPU")
    );
}

#[test]
fn a_path_that_is_not_there_is_named() {
    assert!(refusal(|studio| studio.arg("castle")).contains("castle cannot be opened"));
}
