//! The examples in `--help` and in the manual do what they say.

use crate::support::{Folder, GATE, KEEP, Ran};

#[test]
fn every_command_has_examples_that_run() {
    let help = Folder::empty().ok("--help");
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty());
    for name in names.filter(|&name| name != "help") {
        assert!(include_str!("../../../../docs/cli.md").contains(&format!("`{name}")), "{name} is not in the manual");
        let help = Folder::empty().ok(&format!("{name} --help"));
        let examples: Vec<_> =
            help.split("\nExample").nth(1).unwrap().lines().filter_map(|it| it.strip_prefix("  maquette ")).collect();
        assert!(!examples.is_empty(), "{name}");
        // These need a merge under way.
        for line in examples.into_iter().filter(|_| !["merge", "resolve"].contains(&name)) {
            let folder = Folder::with(&[
                ("assets/box.glb", ""),
                ("assets/props/barrel.glb", ""),
                ("assets/prefabs/gate.scene.json", GATE),
                ("prefabs/gate.scene.json", &GATE.replace("09b7", "19b7")),
                ("old.scene.json", &KEEP.replace("6f1c", "7f1c")),
            ]);
            if name != "new" {
                folder.write("keep.scene.json", KEEP);
            }
            let ran = folder.run(line.split(" > ").next().unwrap());
            assert!(ran.status == Some(0) || line.contains("--strict") && ran.status == Some(1), "{line}: {ran:?}");
        }
    }
}

/// `text` with each long number, as a new id is, made the same.
fn without_ids(text: &str) -> String {
    let bytes = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let parts = bytes.map(|part| if part.len() > 10 && part[0].is_ascii_digit() { b"ID" } else { part });
    String::from_utf8(parts.flatten().copied().collect()).unwrap()
}

/// Runs the `console` blocks of a page one after another in a new repository, and compares what they print.
fn follow(page: &str) {
    let folder = Folder::empty();
    assert!(folder.program("git").args(["init", "-q"]).status().unwrap().success());
    let blocks = page.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!steps.is_empty());
    for step in steps {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let ran = Ran::from(folder.program("sh").args(["-c", &format!("exec 2>&1; {line}")]).output().unwrap());
        assert_eq!(without_ids(ran.out.trim_end()), without_ids(expected.trim_end()), "{line}");
    }
}

#[test]
fn the_page_on_the_command_line_is_true() {
    follow(include_str!("../../../../docs/cli.md"));
}

#[test]
fn the_page_on_check_is_true() {
    follow(include_str!("../../../../docs/check.md"));
}
