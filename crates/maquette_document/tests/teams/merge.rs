//! What merges cleanly and what is a conflict, case by case.

use maquette_document::{
    Edit, JsonBuf, KeepPose, Place, Resolved,
    merge::{Choice, merge},
};

use crate::{
    branches::{document, each_merge, edited, level, merged, merged_text, places, records, scene, settled, shape},
    support::{add, at, before, codes, id, json, target, text_of, value},
};

pub fn xyz() -> String {
    level(
        r#"{"id": 1, "name": "X", "type": "Mystery", "props": {"hp": 100, "loot": [1, 2]}},
           {"id": 2, "name": "Y", "children": [{"id": 4, "name": "Kid"}]},
           {"id": 3, "name": "Z"}"#,
    )
}

pub fn under(node: u32, parent: u32) -> Edit {
    Edit::Move { node: id(node).into(), place: Place::under(id(parent)), keep: KeepPose::Local }
}

fn link(from: u32, field: &str, to: &str) -> Edit {
    Edit::set(id(from), field, at(to).to_reference())
}

#[test]
fn two_added_nodes_keep_the_references_to_them() {
    let branch = |name: &str, field: &str| {
        let new = fastrand::u32(100..u32::MAX / 2);
        [add(Place::under(id(2)), new, &format!(r#"{{"name": "{name}"}}"#)), link(1, field, &new.to_string())]
    };
    each_merge(&xyz(), &branch("A", "props/a"), &branch("B", "props/b"), |merged, [first, _]| {
        assert_eq!(codes(merged), ["unknown-type"]);
        assert_eq!(shape(merged), if first == Choice::Ours { "X Y(Kid A B) Z" } else { "X Y(Kid B A) Z" });
        assert_eq!(target(merged, "1", "props/a").unwrap(), "/Keep/Y/A");
        assert_eq!(target(merged, "1", "props/b").unwrap(), "/Keep/Y/B");
    });
}

#[test]
fn moves_that_together_make_a_loop_are_conflicts() {
    each_merge(&xyz(), &[under(1, 2)], &[under(2, 1)], |merged, [first, second]| {
        assert_eq!(places(merged), ["1/parent", "2/parent"]);
        assert_eq!(shape(merged), shape(&settled(merged, None, Choice::Ours)));
        assert!(shape(&settled(merged, None, first)).contains("Y(Kid X)"));
        assert!(shape(&settled(merged, None, second)).contains("X(Y(Kid))"));
        // One of them cannot be settled for the other side alone.
        let at = if first == Choice::Ours { "2/parent" } else { "1/parent" };
        assert_eq!(places(&settled(merged, Some(at), Choice::Theirs)), [""; 0]);
    });
}

#[test]
fn a_loop_through_three_nodes_is_found() {
    each_merge(&xyz(), &[under(1, 4)], &[under(2, 3), under(3, 1)], |merged, [first, second]| {
        assert_eq!(places(merged), ["1/parent", "2/parent", "3/parent"]);
        assert!(shape(&settled(merged, None, first)).contains("Y(Kid(X))"));
        assert_eq!(shape(&settled(merged, None, second)), "X(Z(Y(Kid)))");
    });
}

#[test]
fn a_deletion_is_not_carried_out_while_the_other_side_needs_the_node() {
    let needs = [
        Edit::rename(id(2), "Y2"),
        Edit::set(id(4), "props/hp", 1),
        link(1, "props/friend", "2"),
        Edit::set(id(1), "components/Unknown", json(r#"{"deep": [{"er": {"$node": 4}}]}"#)),
        add(Place::under(id(4)), 50, r#"{"name": "New"}"#),
        add(Place::under(id(3)), 50, r#"{"name": "New", "props": {"to": {"$node": 4}}}"#),
        Edit::SetFileMember { key: "focus".into(), value: Some(at("4").to_reference()) },
        under(2, 3),
    ];
    for need in needs {
        let kept = shape(&edited(&scene(&xyz()), std::slice::from_ref(&need)));
        each_merge(&xyz(), &[Edit::remove(id(2))], &[need], |merged, [deleter, keeper]| {
            let side = if keeper == Choice::Ours { "ours" } else { "theirs" };
            assert_eq!(records(merged), [format!(r#"{{"at":"2","base":true,"{side}":true}}"#)]);
            assert_eq!(shape(merged), kept);
            assert_eq!(shape(&settled(merged, None, keeper)), kept);
            assert!(!shape(&settled(merged, None, deleter)).contains('Y'));
        });
    }
}

#[test]
fn a_bare_integer_in_a_known_field_is_a_reference_too() {
    let base = level(r#"{"id": 1, "name": "A", "type": "Enemy"}, {"id": 2, "name": "B"}"#);
    each_merge(&base, &[Edit::remove(id(2))], &[Edit::set(id(1), "props/home", 2)], |merged, _| {
        assert_eq!(places(merged), ["2"]);
    });
}

#[test]
fn a_node_moved_into_a_deleted_subtree_does_not_go_down_with_it() {
    each_merge(&xyz(), &[Edit::remove(id(2))], &[under(1, 4)], |merged, [deleter, mover]| {
        assert_eq!(places(merged), ["1/parent", "2"]);
        let deleted = settled(merged, Some("2"), deleter);
        assert!(["X Z", "Z X"].contains(&&*shape(&deleted)));
        assert_eq!(shape(&settled(merged, None, mover)), "Y(Kid(X)) Z");
    });
}

#[test]
fn a_deletion_that_nobody_contests_is_carried_out() {
    each_merge(&xyz(), &[under(4, 3), Edit::remove(id(2))], &[Edit::rename(id(4), "Heir")], |merged, _| {
        assert_eq!((shape(merged), places(merged)), ("X Z(Heir)".into(), vec![]));
    });
}

#[test]
fn a_conflict_keeps_ours_and_every_clean_change() {
    let ours = [Edit::set(id(1), "props/hp", 250), Edit::set(id(1), "props/loot/0", 5)];
    let theirs = [Edit::set(id(1), "props/hp", 300), Edit::set(id(1), "props/loot/1", 6), Edit::rename(id(1), "Troll")];
    let base = scene(&xyz());
    let merged = merged(&base, &edited(&base, &ours), &edited(&base, &theirs));
    assert_eq!(
        records(&merged),
        [
            r#"{"at":"1/props/hp","base":100,"ours":250,"theirs":300}"#,
            r#"{"at":"1/props/loot","base":[1,2],"ours":[5,2],"theirs":[1,6]}"#
        ]
    );
    assert_eq!(value(&merged, "/Keep/Troll", "props/hp").unwrap(), "250");
    assert!(codes(&merged).contains(&"conflict"));
}

#[test]
fn components_merge_by_type() {
    let base = level(r#"{"id": 1, "components": [{"type": "A", "data": {"x": 1, "y": 1}}, {"type": "B", "data": 1}]}"#);
    let first = [Edit::set(id(1), "components/A/x", 2), Edit::set(id(1), "components/C", 3)];
    let second = [
        Edit::set(id(1), "components/A/y", 2),
        Edit::unset(id(1), "components/B"),
        Edit::set(id(1), "components/D", 4),
    ];
    each_merge(&base, &first, &second, |merged, _| {
        let data = ["A", "B", "C", "D"].map(|key| value(merged, "1", &format!("components/{key}")).unwrap_or_default());
        assert_eq!((data, places(merged)), ([r#"{ "x": 2, "y": 2 }"#, "", "3", "4"].map(String::from), vec![]));
    });
    each_merge(&base, &first[..1], &[Edit::unset(id(1), "components/A")], |merged, _| {
        assert_eq!(places(merged), ["1/components/A"]);
    });
}

#[test]
fn a_transform_merges_by_part_unless_the_parent_changed() {
    let (shift, turn) =
        (Edit::set(id(1), "transform/position", [1.0; 3]), Edit::set(id(1), "transform/euler", [9.0; 3]));
    let turn = std::slice::from_ref(&turn);
    each_merge(&xyz(), std::slice::from_ref(&shift), turn, |merged, _| {
        assert_eq!(merged.select("1").unwrap().pose().parts().map(|part| part.x), [1.0, 9.0, 1.0]);
    });
    each_merge(&xyz(), &[under(1, 2), shift], turn, |merged, _| assert_eq!(places(merged), ["1/transform"]));
}

#[test]
fn two_variants_of_an_enum_are_not_mixed() {
    let mood = |text| [Edit::set(id(1), "props/mood", json(text))];
    each_merge(&xyz(), &mood(r#"{"Hunting": 1}"#), &mood(r#"{"Fleeing": 2}"#), |merged, _| {
        assert_eq!(places(merged), ["1/props/mood"]);
    });
}

#[test]
fn a_change_of_type_does_not_hide_a_change_of_props() {
    each_merge(&xyz(), &[Edit::replace_with_spatial(id(1))], &[Edit::set(id(1), "props/hp", 5)], |merged, _| {
        assert_eq!(places(merged), ["1/props/hp"]);
    });
}

#[test]
fn both_sides_insertions_and_reorderings_are_kept() {
    let base = level(
        &["a", "b", "c", "d", "e", "f"]
            .iter()
            .zip(1..)
            .map(|(name, id)| format!(r#"{{"id": {id}, "name": "{name}"}}"#))
            .collect::<Vec<_>>()
            .join(","),
    );
    let to = |node: u32, place| Edit::move_to(id(node), place);
    let first = [to(1, Place::under(id(0))), add(before(0, 3), 50, r#"{"name": "N"}"#)];
    let second = [to(5, before(0, 1)), add(before(0, 4), 51, r#"{"name": "M"}"#)];
    each_merge(&base, &first, &second, |merged, _| {
        assert_eq!((shape(merged), places(merged)), ("e b N c M d f a".into(), vec![]));
    });
    each_merge(&base, &[to(3, before(0, 1))], &[to(3, Place::under(id(0)))], |merged, [first, second]| {
        assert_eq!(places(merged), ["0/children"]);
        assert_eq!(shape(&settled(merged, None, first)), "c a b d e f");
        assert_eq!(shape(&settled(merged, None, second)), "a b d e f c");
    });
}

#[test]
fn the_main_camera_is_one_fact() {
    let camera = |id: u32, rest: &str| format!(r#"{{"id": {id}, "name": "C{id}", "type": "Camera"{rest}}}"#);
    let base = level(&[camera(1, r#", "main": true"#), camera(2, ""), camera(3, "")].join(","));
    let main = |number| [Edit::SetMain { node: id(number).into() }];
    each_merge(&base, &main(2), &main(3), |merged, [first, second]| {
        assert_eq!(places(merged), ["main"]);
        for (choice, path) in [(first, "/Keep/C2"), (second, "/Keep/C3")] {
            let scene = settled(merged, None, choice);
            assert_eq!(scene.main_camera().unwrap().path(), path);
            assert_eq!(text_of(&scene).matches("\"main\"").count(), 1);
        }
    });
}

#[test]
fn our_formatting_is_kept_to_the_byte() {
    let ours = "\u{feff}{\r\n\t\"root\": {\r\n\t\t\"props\": {\"b\":1.50,\"a\":2},\r\n\t\t\"id\": 0\r\n\t}\r\n}";
    let merged = merged_text(
        r#"{"root": {"id": 0, "props": {"a": 1, "b": 1.5}}}"#,
        &ours.replace("\"a\":2", "\"a\":1"),
        r#"{ "root": { "id": 0, "props": { "a": 2, "b": 15e-1 } } }"#,
    );
    assert_eq!(text_of(&merged), ours);
}

#[test]
fn former_names_are_resolved_before_merging() {
    let version = |node: &str| level(&format!(r#"{{"id": 1, {node}}}"#));
    let base = version(r#""type": "Monster", "props": {"health": 1, "mood": "Mad"}"#);
    let edit = version(r#""type": "Monster", "props": {"health": 2, "mood": "Mad"}"#);
    let migrated = version(r#""type": "Enemy", "props": {"hp": 1, "mood": "Angry"}"#);
    let expected = migrated.replace("\"hp\": 1", "\"hp\": 2");
    assert_eq!(text_of(&merged_text(&base, &edit, &migrated)), expected);
    assert_eq!(text_of(&merged_text(&base, &migrated, &edit)), expected);

    let merged = merged_text(&base, &edit, &migrated.replace("\"hp\": 1", "\"hp\": 3"));
    assert_eq!(records(&merged), [r#"{"at":"1/props/hp","base":1,"ours":2,"theirs":3}"#]);
}

#[test]
fn a_field_with_a_former_name_survives_a_change_of_type() {
    let base = level(r#"{"id": 1, "type": "Enemy", "props": {"health": 1}, "components": [{"type": "Health"}]}"#);
    each_merge(&base, &[Edit::rename(id(1), "A")], &[Edit::change_type(id(1), "Mystery")], |merged, _| {
        assert_eq!((value(merged, "/Keep/A", "props").unwrap(), places(merged)), (r#"{ "health": 1 }"#.into(), vec![]));
    });
}

#[test]
fn files_without_ids_merge_by_the_ids_that_they_derive() {
    let base = r#"{"root": {"name": "Keep", "children": [{"name": "A", "props": {"x": 1}}, {"name": "A"}]}}"#;
    let second = |scene: &Resolved| scene.nodes().last().unwrap().0.key();
    let open = scene(base);
    let by_tool = edited(&open, &[Edit::rename(second(&open), "B")]);
    let by_hand = scene(&base.replace("\"x\": 1", "\"x\": 2"));
    for merged in [merged(&open, &by_tool, &by_hand), merged(&open, &by_hand, &by_tool)] {
        assert_eq!((shape(&merged), places(&merged)), ("A B".into(), vec![]));
        assert_eq!(value(&merged, "/Keep/A", "props/x").unwrap(), "2");
        assert!(merged.document().has_ids());
    }
}

#[test]
fn one_id_added_differently_on_both_sides_is_never_fused() {
    let branch = |node| [add(Place::under(id(0)), 50, node)];
    each_merge(
        &xyz(),
        &branch(r#"{"name": "A", "props": {"a": 1}}"#),
        &branch(r#"{"name": "B", "note": 2}"#),
        |merged, [first, second]| {
            assert_eq!(places(merged), ["50"]);
            let members =
                |choice| ["name", "props/a", "note"].map(|field| value(&settled(merged, None, choice), "50", field));
            assert_eq!(members(first), [Some("\"A\"".into()), Some("1".into()), None]);
            assert_eq!(members(second), [Some("\"B\"".into()), None, Some("2".into())]);
        },
    );
    each_merge(&xyz(), &branch(r#"{"name": "A"}"#), &branch(r#"{"name": "A"}"#), |merged, _| {
        assert_eq!((shape(merged), places(merged)), ("X Y(Kid) Z A".into(), vec![]));
    });
}

#[test]
fn no_base_is_an_empty_scene() {
    let (ours, theirs) = (scene(&level(r#"{"id": 5, "name": "A"}"#)), document(&level(r#"{"id": 6, "name": "B"}"#)));
    let merged = merge(None, ours.document(), &theirs, ours.library(), ours.origin()).unwrap();
    assert_eq!((shape(&scene(&merged.to_text())), merged.conflicts()), ("A B".into(), vec![]));
}

#[test]
fn the_members_of_the_file_merge_too() {
    let member = |key: &str, value: i32| Edit::SetFileMember { key: key.into(), value: Some(JsonBuf::from(value)) };
    each_merge(
        &xyz(),
        &[member("a", 1), member("main", 1)],
        &[member("b", 2), member("main", 2)],
        |merged, [_, second]| {
            assert_eq!(places(merged), ["$main"]);
            let scene = settled(merged, None, second);
            assert_eq!(["a", "b", "main"].map(|key| scene.document().member(key).unwrap().text()), ["1", "2", "2"]);
        },
    );
}
