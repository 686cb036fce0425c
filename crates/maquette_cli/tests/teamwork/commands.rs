//! `diff`, `merge` and `resolve`, run by hand.

use crate::folder::{Folder, KEEP, troll};

fn versions(ours: &str, theirs: &str) -> Folder {
    let folder = Folder::new();
    [("base", KEEP), ("ours", ours), ("theirs", theirs)].iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

const MERGE: [&str; 4] = ["merge", "base", "ours", "theirs"];

#[test]
fn diff_prints_words_or_json() {
    let folder = versions(&troll(250, 1), "{");
    assert_eq!(folder.maquette(&["diff", "base", "base"]).ends(0).out, "");
    assert_eq!(folder.maquette(&["diff", "base", "base", "--json"]).ends(0).out, "[]\n");
    let json: serde_json::Value = folder.maquette(&["diff", "base", "ours", "--json"]).ends(0).out.parse().unwrap();
    assert_eq!((&json[0]["field"], &json[0]["new"]), (&"props/hp".into(), &250.into()));
    folder.maquette(&["diff", "base", "theirs"]).ends(2);
    folder.maquette(&["diff", "base"]).ends(2);
}

#[test]
fn merge_writes_ours_alone_and_its_status_tells_how_it_went() {
    let folder = versions(&troll(250, 1), &troll(100, 2));
    folder.maquette(&["merge", "base", "ours", "missing"]).ends(2);
    assert_eq!(folder.read("ours"), troll(250, 1));
    folder.maquette(&MERGE).ends(0);
    assert_eq!(["base", "ours", "theirs"].map(|name| folder.read(name)), [KEEP.into(), troll(250, 2), troll(100, 2)]);
    versions(&troll(250, 1), &troll(300, 1)).maquette(&MERGE).ends(1);
}

#[test]
fn resolve_settles_one_conflict_at_a_time() {
    let folder = versions(&troll(250, 2), &troll(300, 3));
    folder.maquette(&MERGE).ends(1);
    folder.maquette(&["resolve", "ours"]).ends(2);
    folder.maquette(&["resolve", "ours", "--theirs", "1/props/none"]).ends(2);
    assert_eq!(
        folder.maquette(&["resolve", "ours", "--theirs", "1/props/hp"]).ends(0).err,
        "settled 1 conflict, 1 left\n"
    );
    folder.maquette(&["resolve", "ours", "--ours"]).ends(0);
    assert_eq!(folder.read("ours"), troll(300, 2));
}

#[test]
fn settling_for_a_deletion_names_the_references_that_it_breaks() {
    let without_gate = KEEP.replace(",\n      { \"id\": 2, \"name\": \"Gate\" }", "");
    let folder = versions(&without_gate, &KEEP.replace("\"speed\": 1", "\"home\": {\"$node\": 2}"));
    folder.maquette(&MERGE).ends(1);
    assert!(folder.maquette(&["resolve", "ours", "--ours"]).ends(0).err.contains("dangling-reference"));
}

#[test]
fn a_project_whose_own_files_are_in_conflict_still_merges() {
    let folder = versions(&troll(250, 1), &troll(100, 2));
    folder.write("maquette.toml", "<<<<<<< HEAD\n");
    assert!(folder.maquette(&MERGE).ends(0).err.contains("former names are not known"));
    assert_eq!(folder.read("ours"), troll(250, 2));
}
