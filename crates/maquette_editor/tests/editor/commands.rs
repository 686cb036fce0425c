//! Shortcuts, the palette, Problems, and playing the game.

use egui::Key;
use maquette_editor::Command;

use crate::rig::{LEVEL, Rig, abc, scene, write};

#[test]
fn no_two_commands_share_a_shortcut() {
    let all: Vec<_> = Command::ALL.iter().flat_map(|command| command.shortcuts()).collect();
    assert!(all.iter().all(|keys| all.iter().filter(|other| *other == keys).count() == 1));
}

#[test]
fn shortcuts_rest_while_typing_but_saving_takes_what_was_typed() {
    let mut rig = Rig::new(&abc());
    rig.click("b");
    rig.key(Key::F2);
    for command in [Command::Delete, Command::ToggleEnabled, Command::Duplicate, Command::AddNode] {
        rig.keys_of(command);
    }
    rig.type_text("typed");
    assert_eq!(rig.text(), abc());
    rig.save();
    assert_eq!(rig.on_disk(LEVEL), abc().replace("\"b\"", "\"typed\""));
}

#[test]
fn the_palette_runs_commands_and_opens_scenes() {
    let mut rig = Rig::with(&[(LEVEL, &abc()), ("levels/yard.scene.json", &abc())]);
    rig.keys_of(Command::Palette);
    rig.type_text("dupl");
    assert!(rig.says("Nothing matches"), "nothing is selected");
    rig.key(Key::Escape);
    rig.click("c");
    for search in ["dupl", "yard"] {
        rig.keys_of(Command::Palette);
        rig.type_text(search);
        rig.key(Key::Enter);
    }
    assert_eq!(rig.open_scenes(), ["keep*", "yard"]);
}

#[test]
fn a_command_from_the_palette_can_take_the_keyboard() {
    let mut rig = Rig::new(&abc());
    rig.click("c");
    rig.keys_of(Command::Palette);
    for text in ["rename", "typed"] {
        rig.type_text(text);
        rig.key(Key::Enter);
    }
    assert_eq!(rig.outline(), "Keep(a b typed)");
}

#[test]
fn problems_follow_the_edits_and_a_click_selects_the_node() {
    let mut rig = Rig::new(&scene(
        r#"{"id": 1, "name": "Post"}, {"id": 2, "name": "Tower", "children": [{"id": 3, "type": "GuardNode", "name": "Ulf", "props": {"post": {"$node": 1}}}]}"#,
    ));
    assert!(rig.has("No problems"));
    rig.menu("Post", "Delete");
    rig.settle();
    assert!(rig.has("1 error, 0 warnings"));
    rig.click("`props/post` of /Keep/Tower/Ulf: refers to node 1, which the scene does not have keep, line 1");
    assert!(rig.selected() == ["Ulf"] && rig.has("Disable Ulf"));
    rig.keys_of(Command::Undo);
    rig.settle();
    assert!(rig.has("No problems"));
}

#[test]
fn a_value_that_only_loading_can_judge_is_a_problem() {
    let node = r#"{"id": 1, "type": "GuardNode", "props": {"rank": "AB"}, "components": [{"type": "bevy_ui::Node"}]}"#;
    let rig = Rig::new(&scene(node));
    assert!(rig.says("no char can be made of") && rig.has("1 error, 0 warnings"));
}

#[test]
fn a_file_that_arrives_mends_its_problem() {
    let mut rig = Rig::new(&scene(r#"{"id": 1, "type": "Model", "props": {"path": "crate.glb"}}"#));
    assert!(rig.says("crate.glb does not exist"));
    rig.write("levels/crate.glb", "");
    rig.request(Command::RefreshAssets);
    rig.until(|rig| rig.has("crate.glb"));
    rig.settle();
    assert!(rig.has("No problems"));
}

#[test]
fn playing_without_a_command_says_what_to_write() {
    let mut rig = Rig::new(&abc());
    rig.keys_of(Command::Play);
    assert!(rig.says("has no play command"));
    write(&rig.folder.path().join("game/maquette.toml"), r#"play = "./no-such-game --fast""#);
    rig.keys_of(Command::Play);
    assert!(rig.says("`./no-such-game` could not be run"));
}

#[cfg(unix)]
#[test]
fn playing_saves_passes_the_scene_as_one_argument_and_shows_the_output() {
    let level = "-a $(b); 'c'.scene.json";
    let mut rig = Rig::with(&[(level, &abc())]);
    let game = rig.folder.path().join("game");
    write(
        &game.join("play.sh"),
        "echo \"got $# <$1>\"\ngrep -o Edited \"assets/$1\"\nprintf '\\033[31mred\\033[0m\\n' >&2\nexit 3\n",
    );
    write(&game.join("maquette.toml"), r#"play = "sh play.sh""#);
    rig.set("1", "name", "\"Edited one\"");
    rig.keys_of(Command::Play);
    rig.until(|rig| rig.says("ended with an error"));
    assert!(rig.has(&format!("got 1 <./{level}>")) && rig.has("Edited") && rig.has("red") && rig.says("status: 3"));
}

#[cfg(unix)]
#[test]
fn a_running_game_is_stopped() {
    let mut rig = Rig::new(&abc());
    write(&rig.folder.path().join("game/maquette.toml"), r#"play = "sh -c 'echo up; exec sleep 60'""#);
    rig.click("Play");
    rig.until(|rig| rig.has("up"));
    rig.click("Stop");
    assert!(rig.has("The game was stopped.") && rig.has("Play"));
}
