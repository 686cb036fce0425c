//! Git with the drivers that `init` gives it.

use crate::folder::{Folder, KEEP, LEVEL, troll};

#[test]
fn merge_rebase_and_cherry_pick_join_two_edits_of_one_line() {
    for verb in ["merge", "rebase", "cherry-pick"] {
        let repository = Folder::forked(&troll(250, 1), &troll(100, 2));
        repository.git(&[verb, "other"]).ends(0);
        assert_eq!(repository.read(LEVEL), troll(250, 2));
        assert_eq!(repository.git(&["status", "--porcelain"]).out, "");
    }
}

#[test]
fn a_conflict_stops_git_until_it_is_settled() {
    // A rebase swaps the sides.
    for (verb, theirs) in [("merge", 300), ("cherry-pick", 300), ("rebase", 250)] {
        let repository = Folder::forked(&troll(250, 1), &troll(300, 2));
        let stopped = repository.git(&[verb, "other"]).ends(1);
        assert!(stopped.err.contains("1/props/hp  /Keep/Troll: props/hp"), "{stopped:?}");
        assert!(repository.git(&["status", "--porcelain"]).out.starts_with("UU"));
        repository.git(&["diff", "--cached"]).ends(0);
        repository.maquette(&["check", LEVEL]).ends(1);

        repository.maquette(&["resolve", LEVEL, "--theirs"]).ends(0);
        repository.git(&["add", "--all"]).ends(0);
        repository.git(&[verb, "--continue"]).ends(0);
        assert_eq!(repository.read(LEVEL), troll(theirs, 2));
    }
}

#[test]
fn nodes_that_two_branches_add_in_one_place_keep_the_references_to_them() {
    let repository = Folder::repository();
    let added = [("other", "props/a"), ("main", "props/b")].map(|(branch, field)| {
        repository.git(&["switch", branch]).ends(0);
        let id = repository.maquette(&["add", LEVEL, "/Keep/Gate", "Light", "--name", branch]).ends(0).out;
        repository.maquette(&["set", LEVEL, "1", field, &format!(r#"{{"$node": {id}}}"#)]).ends(0);
        repository.git(&["commit", "--all", "-m", "Add"]).ends(0);
        (branch, field)
    });
    repository.git(&["merge", "other"]).ends(0);
    for (name, field) in added {
        let id = repository.maquette(&["get", LEVEL, "1", &format!("{field}/$node")]).ends(0).out;
        assert_eq!(repository.maquette(&["get", LEVEL, id.trim(), "name"]).out, format!("\"{name}\"\n"));
    }
}

#[test]
fn a_file_that_both_branches_add_holds_both_sides() {
    let repository = Folder::repository();
    for branch in ["other", "main"] {
        repository.git(&["switch", branch]).ends(0);
        repository.maquette(&["new", "assets/new.scene.json"]).ends(0);
        repository.maquette(&["add", "assets/new.scene.json", "0", "Spatial", "--name", branch]).ends(0);
        repository.commit(KEEP);
    }
    // Each has made a GUID of its own.
    repository.git(&["merge", "other"]).ends(1);
    let listed = repository.maquette(&["resolve", "assets/new.scene.json", "--list"]).ends(0).out;
    assert!(listed.starts_with("sceneGuid") && listed.lines().count() == 4, "{listed}");
    for path in ["/new/main", "/new/other"] {
        repository.maquette(&["get", "assets/new.scene.json", path]).ends(0);
    }
}

#[test]
fn autocrlf_keeps_line_ends_as_git_wants_them() {
    let repository = Folder::forked(&troll(250, 1), &troll(300, 2));
    repository.git(&["config", "core.autocrlf", "true"]).ends(0);
    std::fs::remove_file(repository.path(LEVEL)).unwrap();
    repository.git(&["restore", "."]).ends(0);
    repository.git(&["merge", "other"]).ends(1);
    assert!(!repository.read(LEVEL).replace("\r\n", "").contains('\n'));

    repository.maquette(&["resolve", LEVEL, "--ours"]).ends(0);
    assert_eq!(repository.read(LEVEL), troll(250, 2).replace('\n', "\r\n"));
    repository.git(&["commit", "--all", "-m", "Merge"]).ends(0);
    assert_eq!(repository.git(&["cat-file", "blob", &format!("HEAD:{LEVEL}")]).out, troll(250, 2));
}

#[test]
fn without_the_binary_git_merges_and_diffs_the_text() {
    let mut repository = Folder::forked(&troll(250, 1), &troll(100, 2));
    repository.has_binary = false;
    let shown = repository.git(&["diff", "other"]).ends(0).out;
    assert!(shown.lines().any(|line| line.starts_with('+') && line.contains("250")), "{shown}");
    repository.git(&["merge", "other"]).ends(1);
    let text = repository.read(LEVEL);
    assert!(["<<<<<<< ours", "\"hp\": 250", "\"speed\": 2"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_clone_merges_the_text_until_init_is_run_in_it() {
    let (origin, clone) = (Folder::forked(&troll(250, 1), &troll(100, 2)), Folder::new());
    clone.git(&["clone", origin.path("").to_str().unwrap(), "."]).ends(0);
    clone.git(&["merge", "origin/other"]).ends(1);
    assert!(clone.read(LEVEL).contains("<<<<<<<"));

    clone.maquette(&["init"]).ends(0);
    clone.git(&["checkout", "--merge", "--", LEVEL]).ends(0);
    assert_eq!(clone.read(LEVEL), troll(250, 2));
}

#[test]
fn a_side_that_is_not_json_gets_markers() {
    let repository = Folder::forked(&troll(250, 1), &KEEP.replace("\"version\": 2,", "\"version\": 2"));
    let stopped = repository.git(&["merge", "other"]).ends(1);
    assert!(stopped.err.contains("their side cannot be opened"), "{stopped:?}");
    let text = repository.read(LEVEL);
    assert!(text.contains("<<<<<<< ours") && text.contains("\"hp\": 250"), "{text}");
}

#[test]
fn branches_that_merged_each_other_and_chose_differently_conflict_again() {
    let repository = Folder::forked(&troll(250, 1), &troll(300, 1));
    repository.git(&["branch", "first"]).ends(0);
    for (branch, merged) in [("main", "other"), ("other", "first")] {
        repository.git(&["switch", branch]).ends(0);
        repository.git(&["merge", merged]).ends(1);
        repository.maquette(&["resolve", LEVEL, "--ours"]).ends(0);
        repository.git(&["commit", "--all", "-m", "Merge"]).ends(0);
    }
    repository.git(&["merge", "main"]).ends(1);
    let listed = repository.maquette(&["resolve", LEVEL, "--list"]).out;
    assert!(listed.ends_with("    base:   100\n    ours:   300\n    theirs: 250\n"), "{listed}");
}

#[test]
fn git_diff_tells_what_changed_in_words() {
    let repository = Folder::repository();
    let diff = || {
        repository.git(&["add", "--all"]).ends(0);
        repository.git(&["diff", "--cached"]).ends(0).out
    };
    repository.write(LEVEL, &troll(250, 1));
    assert_eq!(diff(), format!("scene {LEVEL}\nchanged   /Keep/Troll (1): props/hp 100 -> 250\n"));

    repository.git(&["mv", "--", LEVEL, "-new.scene.json"]).ends(0);
    assert!(diff().starts_with(&format!("scene {LEVEL} -> -new.scene.json\nchanged ")));

    repository.write("-new.scene.json", r#"{"type": "Light", "id": 5}"#);
    assert!(diff().contains("added     / (5)") && diff().contains("removed   /Keep/Gate (2)"));

    repository.write(LEVEL, &KEEP.replace("  ", "\t"));
    assert!(diff().ends_with(&format!("scene {LEVEL}: no change in meaning\n")));

    repository.write(LEVEL, "not JSON\n");
    assert!(diff().contains("\n+not JSON\n"));
}
