//! A scene from a stranger is safe to open, and a terminal or a pipe gets only what it should.

use std::{os::unix::fs::symlink, process::Stdio};

use serde_json::json;

use crate::support::{Folder, KEEP, Ran, column};

#[test]
fn no_name_sends_an_escape_code() {
    let (odd, file) = (r"\u001b[2J\u009b\u202e\r", "a\u{1b}[2J.scene.json");
    let text = format!(
        r#"{{"id": 0, "type": "{odd}", "name": "{odd}", "props": {{"raw": "{}", "icon": {{"$asset": "{odd}"}}}},
            "children": [{{"id": 1, "prefab": "{odd}", "enabled": "{odd}"}}, {{"id": 2, "type": "Camera", "props": {{"{odd}": 1}}}}]}}"#,
        "\u{9b}2J\u{7f}"
    );
    let folder = Folder::with(&[(file, &text), ("b.scene.json", "{\u{1b}[2J")]);
    let lines = [
        "tree F",
        "tree F --json",
        "get F 0",
        "get F 0 none",
        "check",
        "check --short",
        "check --json",
        "uses F",
        "uses F --json",
        "fmt --check F",
        "bake F out",
        "mv F 0 2",
        "unpack F 1",
        "rm F 2 none",
        "tree b.scene.json",
    ];
    for line in lines {
        let Ran { out, err, .. } = folder.run(&line.replace('F', file));
        let printed = out + &err;
        assert!(printed.contains("\\u001b"), "{line}: {printed}");
        assert!(!printed.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{line}: {printed:?}");

        let Ran { out, err, .. } =
            folder.command(&line.replace('F', file)).env("CLICOLOR_FORCE", "1").output().unwrap().into();
        assert!(!(out + &err).contains("\u{1b}[2J"), "{line}");
    }
    assert_eq!(folder.json(&format!("tree {file} --json"))[0]["type"], "\u{1b}[2J\u{9b}\u{202e}\r");
}

#[test]
fn colour_can_be_forced_but_never_enters_json() {
    let folder = Folder::keep();
    let forced = |line| Ran::from(folder.command(line).env("CLICOLOR_FORCE", "1").output().unwrap());
    let ran = forced("tree keep.scene.json");
    assert!(ran.out.contains('\u{1b}') && ran.err.contains('\u{1b}'));
    for line in ["tree keep.scene.json --json", "get keep.scene.json 8", "check --json", "duplicate keep.scene.json 8"]
    {
        assert!(!forced(line).out.contains('\u{1b}'), "{line}");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_work_nor_the_status() {
    let folder = Folder::keep();
    let lines = [("tree keep.scene.json", 0), ("check --strict", 1), ("check --strict --json", 1), ("--help", 0)];
    for (line, status) in lines.into_iter().chain([("add keep.scene.json / Camera", 0), ("tree none", 2)]) {
        let (_, closed) = std::io::pipe().unwrap();
        let ended = folder.command(line).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{line}");
    }
    assert!(folder.read("keep.scene.json").contains("Camera"));
}

#[test]
fn a_pipe_or_a_device_hangs_nothing() {
    let scene = r#"{"id": 0, "children": [
        {"id": 1, "prefab": "pipe.scene.json"},
        {"id": 2, "prefab": "zero.scene.json"},
        {"id": 3, "type": "Model", "props": {"path": "pipe.scene.json", "material": "Pipe"}}]}"#;
    let folder = Folder::with(&[("a.scene.json", scene), ("materials/Stone.mat.json", "{}")]);
    assert!(folder.program("mkfifo").args(["pipe.scene.json", "materials/Pipe.mat.json"]).status().unwrap().success());
    symlink("/dev/zero", folder.path("zero.scene.json")).unwrap();

    assert_eq!(column(&folder.json("tree a.scene.json --json"), "missing"), json!([false, true, true, false]));
    let codes = column(&folder.json("check --json"), "code");
    assert_eq!(codes, json!(["missing-prefab", "missing-prefab", "unreadable", "unreadable"]));
    folder.ok("uses a.scene.json");
    for line in ["tree pipe.scene.json", "fmt zero.scene.json", "convert a.scene.json materials/Pipe.mat.json --force"]
    {
        folder.refuses(line, "not a regular file");
    }
    folder.write("maquette.toml", "schema = 'pipe.scene.json'");
    folder.refuses("tree a.scene.json", "not a regular file");
}

#[test]
fn nothing_is_run_and_only_the_files_named_are_written() {
    let folder = Folder::with(&[
        ("game/maquette.toml", "play = 'touch ran'"),
        (
            "game/assets/a.scene.json",
            &KEEP.replace("prefabs/", "../../other/").replace("\"Keep\"", "\"../$(touch ran)\""),
        ),
        ("other/gate.scene.json", crate::support::GATE),
    ]);
    let before = folder.files();
    for line in
        ["tree F", "set F 41/7 props/intensity 5", "rm F 41/9", "fmt game", "check game", "bake game/assets dist"]
    {
        folder.ok(&line.replace('F', "game/assets/a.scene.json"));
    }
    let mut changed = folder.files();
    changed.retain(|name, bytes| before.get(name) != Some(bytes));
    assert_eq!(changed.into_keys().collect::<Vec<_>>(), ["dist/a.scene.json", "game/assets/a.scene.json"]);
}

#[test]
fn a_file_that_is_no_scene_is_not_quoted_for_naming_it_as_a_prefab() {
    let folder = Folder::with(&[("a.scene.json", r#"{"prefab": "notes.txt"}"#), ("notes.txt", "private words")]);
    let ran = folder.run("check");
    assert!(ran.status == Some(1) && !ran.err.contains("private"), "{ran:?}");
}

#[test]
fn prefabs_that_would_expand_past_the_limit_are_refused_in_little_memory() {
    let folder = Folder::with(&[("0.scene.json", r#"{"type": "Node"}"#)]);
    for level in 1..=9 {
        let instance = format!(r#"{{"prefab": "{}.scene.json"}}"#, level - 1);
        folder.write(&format!("{level}.scene.json"), format!(r#"{{"children": [{}]}}"#, vec![instance; 10].join(",")));
    }
    std::fs::File::create(folder.path("large.scene.json")).unwrap().set_len((1 << 30) + 1).unwrap();
    for (file, limit) in [("9.scene.json", "5 million nodes"), ("large.scene.json", "1 GiB")] {
        let mut capped = folder.program("sh");
        capped.args(["-c", "ulimit -t 5; ulimit -d 300000; exec maquette tree \"$0\"", file]).stdin(Stdio::null());
        let ran = Ran::from(capped.output().unwrap());
        assert!(ran.status == Some(2) && ran.err.contains(limit), "{ran:?}");
    }
}
