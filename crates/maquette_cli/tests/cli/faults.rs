//! Saving while things go wrong: a full disk, a killed process, and another writer.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Stdio,
};

use crate::support::{Folder, KEEP, Ran};

/// Runs a command that cannot make any file longer than a few blocks. Unless `survives`, trying kills it.
fn with_little_space(folder: &Folder, line: &str, survives: bool) -> Ran {
    let trap = if survives { "trap '' XFSZ;" } else { "" };
    let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec maquette {line}");
    folder.program("sh").args(["-c", &script]).output().unwrap().into()
}

/// Two scenes that `fmt` would change, of which only the prefab fits in little space.
fn untidy() -> Folder {
    let folder = Folder::keep();
    folder.write("keep.scene.json", KEEP.replace("\"hp\": 100", &format!("\"lore\":\"{}\"", "x".repeat(20_000))));
    folder.write("prefabs/gate.scene.json", folder.read("prefabs/gate.scene.json").replace("  ", " "));
    folder
}

const WRITERS: [&str; 6] = [
    "set keep.scene.json 8 props/speed 2",
    "fmt .",
    "convert keep.scene.json levels/copy.scene.json",
    "extract keep.scene.json 7 prefabs/new/arch.scene.json",
    "bake keep.scene.json dist/keep.scene.json",
    "move-asset prefabs/gate.scene.json prefabs/door.scene.json",
];

#[test]
fn a_full_disk_changes_nothing_and_is_reported() {
    for line in WRITERS {
        let folder = untidy();
        let before = folder.files();
        let ran = with_little_space(&folder, line, true);
        assert!(ran.status == Some(2) && ran.err.contains(".scene.json: "), "{line}: {ran:?}");
        assert!(folder.files() == before, "{line}");
        assert!(["levels", "prefabs/new", "dist"].iter().all(|made| !folder.path(made).exists()), "{line}");
    }
}

#[test]
fn a_command_killed_halfway_through_a_write_changes_nothing_and_can_be_run_again() {
    for line in WRITERS {
        let folder = untidy();
        let before = folder.files();
        assert_eq!(with_little_space(&folder, line, false).status, None, "{line}");
        let (litter, kept): (Vec<_>, Vec<_>) = folder.files().into_iter().partition(|(name, _)| name.ends_with(".tmp"));
        assert!(!litter.is_empty() && kept == Vec::from_iter(before), "{line}");
        folder.ok(line);
        assert!(folder.files().keys().all(|name| !name.ends_with(".tmp")), "{line}");
    }
}

#[test]
fn processes_that_edit_one_file_lose_no_edit_silently() {
    let folder = Folder::keep();
    let start = |index| {
        let mut command = folder.command(&format!("set keep.scene.json 8 props/writer{index} true"));
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    let writers: Vec<_> = (10..34).map(|index| (index, start(index))).collect();
    let ended: Vec<_> =
        writers.into_iter().map(|(index, it)| (index, Ran::from(it.wait_with_output().unwrap()))).collect();
    let text = folder.read("keep.scene.json");
    for (index, ran) in &ended {
        assert_eq!(text.contains(&format!("writer{index}")), ran.status == Some(0), "{ran:?}");
        assert!(ran.status == Some(0) || ran.err.contains("changed on disk"), "{ran:?}");
    }
    assert!(text.contains("writer"));
    assert_eq!(folder.files().len(), 3);
}

#[test]
fn a_save_keeps_permissions_and_links_and_spares_a_read_only_file() {
    let folder = Folder::keep();
    let set_mode =
        |mode| fs::set_permissions(folder.path("keep.scene.json"), fs::Permissions::from_mode(mode)).unwrap();
    symlink("keep.scene.json", folder.path("link.scene.json")).unwrap();
    set_mode(0o640);
    folder.ok("set link.scene.json 8 props/hp 250");
    assert!(folder.path("link.scene.json").is_symlink());
    assert_eq!(folder.read("keep.scene.json"), KEEP.replace("100", "250"));
    assert_eq!(fs::metadata(folder.path("keep.scene.json")).unwrap().permissions().mode() & 0o777, 0o640);
    set_mode(0o444);
    folder.refuses("set keep.scene.json 8 props/hp 1", "read-only");
    folder.refuses("extract keep.scene.json 8 troll.scene.json", "read-only");
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_written_is_a_failure() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ran = Ran::from(Folder::keep().command("get keep.scene.json 8").stdout(full).output().unwrap());
    assert!(ran.status == Some(2) && ran.err.contains("cannot write the result"), "{ran:?}");
}
