//! Merging with a side that extracted or unpacked a node: nothing is dropped, and nothing is doubled.

use maquette_document::{
    AssetPath, Conversion, Edit, JsonBuf, Layout, Library, Place, Resolved,
    merge::{Choice, MergeError, Outcome, merge_files},
};

use crate::{
    branches::{edited, level, merged, places, scene, settled, shape},
    support::{add, at, before, id, text_of},
};

const NODES: &str = r#"
    {"id": 20, "name": "Walls", "props": {"hp": 1}, "transform": {"scale": [2, 2, 2]}, "children": [
        {"id": 21, "name": "North", "props": {"hp": 1}, "children": [{"id": 23, "name": "Flag"}]},
        {"id": 22, "name": "South"}]},
    {"id": 41, "name": "Gate", "prefab": "gate.scene.json", "overrides": {"7/props/hp": 2},
        "children": [{"id": 42, "name": "Gull"}]},
    {"id": 2, "name": "Lever"},
    {"id": 3, "name": "Well"}"#;

/// The level as a tree and as a list.
fn bases() -> [Resolved; 2] {
    let tree = scene(&scene(&level(NODES)).document().to_house_text());
    let list = tree.convert(tree.origin(), Conversion { layout: Some(Layout::List), renumber: false }).unwrap();
    [tree, scene(&list.document.to_text())]
}

/// The scene after an extract. Only its own library has the new prefab.
fn extracted(base: &Resolved, nodes: &[u32]) -> Resolved {
    let own = scene(&text_of(base));
    let keys = nodes.iter().map(|node| own.select(&node.to_string()).unwrap().key());
    let change = own.extract(keys, &AssetPath::rooted("new.scene.json")).unwrap();
    change.prefab.iter().for_each(|prefab| own.library().insert(&prefab.path, Ok(prefab.document.clone())));
    edited(&own, &[change.edit()])
}

fn unpacked(base: &Resolved) -> Resolved {
    edited(base, &[base.unpack(base.select("41").unwrap().key()).unwrap().edit()])
}

/// What is left of a marked file when one side is taken at every marker.
fn taking(text: &str, side: Choice) -> String {
    let (mut owner, mut taken) = (None, String::new());
    for line in text.lines() {
        match line {
            "<<<<<<< ours" => owner = Some(Choice::Ours),
            "=======" => owner = Some(Choice::Theirs),
            ">>>>>>> theirs" => owner = None,
            _ if owner.is_none_or(|owner| owner == side) => taken.extend([line, "\n"]),
            _ => {}
        }
    }
    taken
}

#[track_caller]
fn assert_is_marked_with(library: &Library, base: &Resolved, recast: &Resolved, other: &Resolved) {
    for files in [[base, recast, other], [base, other, recast]] {
        let texts = files.map(text_of);
        let outcome = merge_files(|index| Ok::<_, ()>(texts[index].clone().into_bytes()), library, base.origin());
        let Ok(Outcome::Markers(MergeError::Recast { .. }, bytes)) = outcome else {
            unreachable!("no markers for {} and {}", texts[1], texts[2])
        };
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(taking(&text, Choice::Ours).trim_end(), texts[1].trim_end());
        assert_eq!(taking(&text, Choice::Theirs).trim_end(), texts[2].trim_end());
    }
}

/// Each edit clashes with `recast`, whichever side is ours, and whether or not a new prefab is at hand.
#[track_caller]
fn assert_each_is_marked(recast: impl Fn(&Resolved) -> Resolved, edits: &[Edit]) {
    for base in bases() {
        let recast = recast(&base);
        for edit in edits {
            let other = edited(&base, std::slice::from_ref(edit));
            assert_is_marked_with(base.library(), &base, &recast, &other);
            assert_is_marked_with(recast.library(), &base, &recast, &other);
        }
    }
}

fn revert(node: &str) -> Edit {
    Edit::Revert { node: at(node).into(), field: None }
}

#[test]
fn an_extract_clashes_with_any_change_to_what_went_into_the_prefab() {
    let edits = [
        Edit::remove(id(21)),
        Edit::remove(id(23)),
        Edit::set(id(21), "props/hp", 5),
        Edit::set(id(20), "props/hp", 5),
        Edit::unset(id(20), "props/hp"),
        Edit::unset(id(20), "transform/scale"),
        Edit::move_to(id(22), before(20, 21)),
        Edit::move_to(id(23), Place::under(id(2))),
        add(Place::under(id(23)), 50, r#"{"name": "Crow"}"#),
        Edit::set(id(2), "props/to", at("23").to_reference()),
        Edit::Batch(vec![Edit::move_to(id(21), Place::under(id(2))), Edit::remove(id(20))]),
    ];
    assert_each_is_marked(|base| extracted(base, &[20]), &edits);
}

#[test]
fn so_does_an_extract_of_several_nodes_or_of_an_instance() {
    assert_each_is_marked(|base| extracted(base, &[20, 2]), &[Edit::remove(id(2)), Edit::rename(id(23), "Rag")]);
    let edits =
        [revert("41/7"), Edit::set(at("41/7"), "props/hp", 5), Edit::remove(id(42)), Edit::rename(id(42), "Crow")];
    assert_each_is_marked(|base| extracted(base, &[41]), &edits);
}

#[test]
fn a_prefab_at_hand_tells_what_was_gathered_from_elsewhere() {
    for base in bases() {
        let recast = extracted(&base, &[2, 23]);
        assert_is_marked_with(recast.library(), &base, &recast, &edited(&base, &[Edit::remove(id(23))]));
    }
}

#[test]
fn an_unpack_clashes_with_any_change_to_what_was_inherited() {
    let edits = [
        revert("41/7"),
        Edit::set(at("41/7"), "props/hp", 5),
        Edit::set(at("41/9"), "props/hp", 5),
        Edit::remove(at("41/9")),
        Edit::set(id(41), "prefab", JsonBuf::string("plain.scene.json")),
        add(Place::under(at("41/8")), 50, r#"{"name": "Feather"}"#),
        Edit::set(id(2), "props/to", at("41/8").to_reference()),
    ];
    assert_each_is_marked(unpacked, &edits);
}

#[test]
fn two_unpacks_clash_only_if_they_differ() {
    for base in bases() {
        let first = unpacked(&base);
        let second = edited(&first, &[Edit::rename(id(2), "Crank"), Edit::rename(id(41), "Door")]);
        assert_eq!(text_of(&merged(&base, &first, &second)), text_of(&second));
        let hat = first.select("/Keep/Gate/Guard/Hat").unwrap();
        assert_is_marked_with(base.library(), &base, &first, &edited(&first, &[Edit::remove(hat)]));
    }
}

#[test]
fn changes_that_mean_the_same_in_both_forms_are_clean() {
    for base in bases() {
        for (recast, top) in [(extracted(&base, &[20]), 20), (extracted(&base, &[41]), 41), (unpacked(&base), 41)] {
            let edits = [
                Edit::rename(id(top), "Other"),
                Edit::set(id(top), "transform/position", [1.0, 2.0, 3.0]),
                Edit::move_to(id(top), Place::under(id(2))),
                Edit::remove(id(3)),
            ];
            let other = edited(&base, &edits);
            let both = recast.merged_with(base.document(), other.document()).unwrap();
            assert_eq!(both.conflicts(), []);
            assert_eq!(shape(&edited(&recast, &[Edit::Replace(both)])), shape(&edited(&recast, &edits)));
        }
        let crow = edited(&base, &[add(Place::under(id(20)), 50, r#"{"name": "Crow"}"#)]);
        let both = merged(&base, &crow, &extracted(&base, &[20]));
        assert!(places(&both).is_empty() && shape(&both).starts_with("Walls(Crow) "), "{}", text_of(&both));
    }
}

#[test]
fn deleting_the_whole_node_is_a_conflict_with_a_record() {
    for base in bases() {
        for (recast, top) in [(extracted(&base, &[20]), 20), (unpacked(&base), 41)] {
            let deleted = edited(&base, &[Edit::remove(id(top))]);
            let open = merged(&base, &deleted, &recast);
            assert_eq!(places(&open), [top.to_string()]);
            assert_eq!(shape(&settled(&open, None, Choice::Ours)), shape(&deleted));
            assert_eq!(shape(&settled(&open, None, Choice::Theirs)), shape(&scene(&text_of(&recast))));
        }
    }
}
