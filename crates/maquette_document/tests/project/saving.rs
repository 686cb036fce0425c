//! A save is all or nothing, for one file and for many.

use std::{
    fs::{self, File},
    io,
    time::{Duration, SystemTime},
};

use maquette_document::{
    Edit, History, Resolved,
    file::{self, Batch, Expect, Fault, Stamp},
};

use crate::{folder_with, names};

#[test]
fn a_write_that_fails_halfway_leaves_the_file_as_it_was_and_the_scene_unsaved() {
    let text = r#"{"id": 0, "type": "Troll", "name": "A"}"#;
    let folder = folder_with(&[("a.scene.json", text)]);
    let path = folder.path().join("a.scene.json");
    let (document, stamp) = file::open(&path).unwrap();
    let (mut scene, mut history) = (Resolved::standalone(document), History::default());
    let rename = Edit::rename(scene.select("0").unwrap(), "B");
    history.apply(&mut scene, "Rename", rename).unwrap();

    let failed = file::save_with(&path, stamp, |out| {
        out.write_all(&scene.document().to_text().as_bytes()[..20])?;
        out.flush()?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(failed.unwrap_err().to_string().ends_with("a.scene.json: no storage space"));
    assert_eq!((fs::read_to_string(&path).unwrap(), names(folder.path()).len()), (text.to_owned(), 1));
    assert!(!history.is_saved());

    file::save(scene.document(), &path, stamp).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), text.replace("\"A\"", "\"B\""));
}

#[test]
fn a_file_that_is_not_as_expected_is_not_replaced() {
    let folder = folder_with(&[("a", "odd")]);
    let save = |name, expect: Expect| file::save_bytes(b"new", &folder.path().join(name), expect).unwrap_err().fault;
    assert!(matches!(save("a", Stamp::of(b"old").into()), Fault::Changed));
    assert!(matches!(save("a", Expect::Absent), Fault::Exists));
    assert!(matches!(save("b", Stamp::of(b"old").into()), Fault::Removed));
    assert!(matches!(save(".", Expect::Anything), Fault::NotAFile));
    assert_eq!((fs::read(folder.path().join("a")).unwrap(), names(folder.path()).len()), (b"odd".into(), 1));
}

#[test]
fn a_change_made_during_the_write_is_not_lost() {
    let folder = folder_with(&[("a", "old")]);
    let path = folder.path().join("a");
    let saved = file::save_with(&path, Stamp::of(b"old"), |out| fs::write(&path, "theirs").and(out.write_all(b"ours")));
    assert!(saved.unwrap_err().is_changed());
    assert_eq!(fs::read(path).unwrap(), b"theirs");
}

#[test]
fn writers_that_race_each_succeed_or_are_told() {
    let folder = folder_with(&[("count", "0")]);
    let path = folder.path().join("count");
    let add_one = |is_batch: bool| {
        let (text, stamp) = file::read_text(&path).unwrap();
        let next = (text.parse::<u32>().unwrap() + 1).to_string();
        let mut batch = Batch::new();
        let saved = match is_batch {
            true => batch.write(next.as_bytes(), &path, stamp).and_then(|_| batch.commit()),
            false => file::save_bytes(next.as_bytes(), &path, stamp).map(drop),
        };
        saved.inspect_err(|error| assert!(error.is_changed(), "{error}")).is_ok()
    };
    std::thread::scope(|scope| {
        for is_batch in [false, false, true, true] {
            scope.spawn(move || (0..25).for_each(|_| while !add_one(is_batch) {}));
        }
    });
    assert_eq!((fs::read_to_string(&path).unwrap(), names(folder.path()).len()), ("100".to_owned(), 1));
}

#[test]
fn a_batch_checks_every_file_before_it_changes_one() {
    let folder = folder_with(&[("a", "old"), ("b", "old"), ("c", "old")]);
    let path = |name: &str| folder.path().join(name);
    let staged = || {
        let mut batch = Batch::new();
        batch.write(b"new", &path("a"), Stamp::of(b"old")).unwrap();
        batch.copy(&path("a"), &path("deep/er/copy"), Expect::Absent).unwrap();
        batch.rename(&path("b"), &path("moved"));
        batch.remove(&path("c"), Stamp::of(b"old"));
        batch
    };
    drop(staged());
    assert_eq!(names(folder.path()), ["a", "b", "c"]);

    let batch = staged();
    fs::write(path("c"), "theirs").unwrap();
    assert!(batch.commit().unwrap_err().is_changed());
    assert_eq!((names(folder.path()).len(), fs::read(path("a")).unwrap()), (3, b"old".into()));

    fs::write(path("c"), "old").unwrap();
    staged().commit().unwrap();
    assert_eq!(names(folder.path()), ["a", "deep", "moved"]);
    assert_eq!(["a", "deep/er/copy"].map(|name| fs::read(path(name)).unwrap()), [b"new", b"old"]);
}

#[test]
fn old_litter_of_any_file_is_cleared_and_nothing_else() {
    let [old, recent, locked] = [0, 1, 2].map(|hash| format!(".maquette-{hash:016x}.tmp"));
    let folder = folder_with(&[(&old, ""), (&recent, ""), (&locked, ""), (".maquette-notes.tmp", "")]);
    let aged = [&old, &locked, ".maquette-notes.tmp"].map(|name| {
        let file = File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(2 * 3600)).unwrap();
        file
    });
    aged[1].lock().unwrap();
    file::save_bytes(b"new", &folder.path().join("a"), Expect::Absent).unwrap();
    assert_eq!(names(folder.path()), [&recent, &locked, ".maquette-notes.tmp", "a"]);
}

#[cfg(unix)]
#[test]
fn a_link_left_where_content_is_staged_is_not_written_through() {
    let folder = folder_with(&[("scenes/a", "old"), ("other", "mine")]);
    let (scenes, mut staged) = (folder.path().join("scenes"), Vec::new());
    let peek = |_: &mut dyn io::Write| {
        staged = names(&scenes);
        Ok(())
    };
    file::save_with(&scenes.join("a"), Expect::Anything, peek).unwrap();
    std::os::unix::fs::symlink("../other", scenes.join(&staged[0])).unwrap();
    file::save_bytes(b"new", &scenes.join("a"), Expect::Anything).unwrap();
    assert_eq!((names(&scenes), fs::read(folder.path().join("other")).unwrap()), (vec!["a".into()], b"mine".into()));
}

#[test]
fn a_name_as_long_as_a_name_can_be_is_saved() {
    let folder = folder_with(&[]);
    file::save_bytes(b"new", &folder.path().join("n".repeat(255)), Expect::Absent).unwrap();
    assert_eq!(names(folder.path()), ["n".repeat(255)]);
}
