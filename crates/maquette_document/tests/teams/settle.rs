//! Listing and settling conflicts, and what becomes of their records in later merges.

use std::collections::BTreeSet;

use maquette_document::{Edit, EditError, History, Resolved, merge::Choice};

use crate::{
    branches::{edited, merged, places, records, scene, settled, shape},
    merge::{under, xyz},
    support::{id, refusal, text_of, value},
};

fn conflicted(ours: &[Edit], theirs: &[Edit]) -> Resolved {
    let base = scene(&xyz());
    merged(&base, &edited(&base, ours), &edited(&base, theirs))
}

fn set_all(number: i32) -> [Edit; 3] {
    [(1, "props/hp"), (1, "props/mp"), (3, "note")].map(|(node, field)| Edit::set(id(node), field, number))
}

#[test]
fn a_conflict_is_settled_by_its_place_or_by_the_start_of_several() {
    let open = conflicted(&set_all(1), &set_all(2));
    assert_eq!(places(&settled(&open, Some("1/props/hp"), Choice::Theirs)), ["1/props/mp", "3/note"]);
    assert_eq!(places(&settled(&open, Some("1"), Choice::Theirs)), ["3/note"]);
    let wrong = Edit::Resolve { at: Some("1/props/h".into()), choice: Choice::Ours };
    assert_eq!(refusal(open, wrong), EditError::NoSuchConflict("1/props/h".into()));
}

#[test]
fn settling_all_for_one_side_leaves_that_side_and_no_record() {
    let open = conflicted(&set_all(1), &set_all(2));
    for (choice, number) in [(Choice::Ours, 1), (Choice::Theirs, 2)] {
        assert_eq!(text_of(&settled(&open, None, choice)), text_of(&edited(&scene(&xyz()), &set_all(number))));
    }
}

#[test]
fn a_third_value_can_be_kept() {
    let typed = edited(&conflicted(&set_all(1), &set_all(2)), &set_all(3));
    assert_eq!(value(&settled(&typed, None, Choice::Keep), "1", "props/hp").unwrap(), "3");
    assert_eq!(value(&settled(&typed, None, Choice::Ours), "1", "props/hp").unwrap(), "1");
}

#[test]
fn settling_is_one_step_of_undo() {
    let (mut scene, mut history) = (conflicted(&[under(1, 2)], &[under(2, 1)]), History::default());
    let before = text_of(&scene);
    history.apply(&mut scene, "Settle", Edit::Resolve { at: None, choice: Choice::Theirs }).unwrap();
    history.undo(&mut scene);
    assert_eq!((text_of(&scene), history.undo_label()), (before, None));
}

#[test]
fn a_conflict_is_told_in_words() {
    let open = conflicted(&[Edit::remove(id(3)), under(4, 1)], &[Edit::rename(id(3), "W"), under(4, 0)]);
    let words =
        |conflict: &maquette_document::merge::Conflict| (conflict.title(&open), conflict.values(&open).join(" | "));
    let words: Vec<_> = open.document().conflicts().iter().map(words).collect();
    assert_eq!(words[0], ("/Keep/W: deleted on one side, needed on the other".into(), "kept | deleted | kept".into()));
    assert_eq!(words[1], ("/Keep/X/Kid: parent".into(), "/Keep/Y | /Keep/X | /Keep".into()));
}

#[test]
fn a_conflict_that_one_side_settled_stays_settled() {
    let base = conflicted(&set_all(1), &set_all(2));
    let (one, other) = (settled(&base, Some("1"), Choice::Theirs), edited(&base, &[Edit::rename(id(2), "W")]));
    for merged in [merged(&base, &one, &other), merged(&base, &other, &one)] {
        assert_eq!((places(&merged), value(&merged, "1", "props/hp")), (vec!["3/note".into()], Some("2".into())));
    }
}

#[test]
fn a_conflict_that_the_sides_settled_differently_is_a_conflict_again() {
    let cases = [
        conflicted(&set_all(1), &set_all(2)),
        conflicted(&[under(1, 2)], &[under(2, 1)]),
        conflicted(&[Edit::rename(id(3), "W")], &[Edit::remove(id(3))]),
    ];
    for base in cases {
        let [ours, theirs] = [Choice::Ours, Choice::Theirs].map(|choice| settled(&base, None, choice));
        let again = merged(&base, &ours, &theirs);
        assert_eq!(BTreeSet::from_iter(records(&again)), BTreeSet::from_iter(records(&base)));
        assert_eq!(shape(&again), shape(&base));
        assert_eq!(places(&merged(&base, &theirs, &ours)), places(&base));

        let agreed = merged(&base, &theirs, &edited(&theirs, &[Edit::rename(id(0), "Fort")]));
        assert_eq!((places(&agreed), shape(&agreed)), (vec![], shape(&theirs)));
    }
}

#[test]
fn a_record_that_makes_no_sense_can_still_be_dropped() {
    let open = scene(
        r#"{"conflicts": [7, {"at": "9/props/x", "theirs": 1}, {"at": "0/id", "theirs": 5}], "root": {"id": 0}}"#,
    );
    refusal(open.clone(), Edit::Resolve { at: None, choice: Choice::Theirs });
    assert_eq!(text_of(&settled(&open, None, Choice::Keep)), r#"{"root": {"id": 0}}"#);
}
