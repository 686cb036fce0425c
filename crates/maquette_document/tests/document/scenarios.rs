//! Faults that users of other engines have reported, each with its right result.

use glam::Vec3;
use maquette_document::{
    AssetPath, Catalog, Edit, EditError, History, Note, Place, Pose, PoseLoss, Resolved,
    catalog::{Field, Shape, TypeEntry},
};

use crate::support::*;

fn catalog_with(key: &str, fields: Vec<Field>) -> Catalog {
    let shape = Shape::Struct { fields, default: None, open: false };
    let mut catalog = Catalog::default();
    catalog.nodes.insert(key.to_owned(), TypeEntry { shape, ..TypeEntry::opaque(key, key) });
    catalog
}

fn open_with(catalog: Catalog, text: &str) -> Resolved {
    library_of(catalog, &[("level", text)]).open(&AssetPath::rooted("level")).unwrap()
}

/// The scene as a tree, and as a list. Each node is its id, its parent's id (0 for the root) and its other members.
fn in_both_layouts(nodes: &[(u32, u32, &str)]) -> [Resolved; 2] {
    [r#"{"root": {"id": 0, "name": "R"}}"#, r#"{"entities": [{"fileLocalId": 0, "name": "R"}]}"#].map(|empty| {
        let mut scene = open(empty);
        for (own, parent, members) in nodes {
            scene.apply(add(Place::under(id(*parent)), *own, &format!("{{{members}}}"))).unwrap();
        }
        open(&text_of(&scene))
    })
}

#[test]
fn a_renamed_field_is_kept_and_is_read_once_its_former_name_is_declared() {
    let text = r#"{"id": 0, "type": "Door", "name": "A", "props": {"locked": true}}"#;
    let field = Field::new("is_locked", Shape::Bool);
    let scene = open_with(catalog_with("Door", vec![field.clone()]), text);
    assert_eq!(codes(&scene), ["unknown-field"]);
    assert!(!scene.diagnostics()[0].is_error());
    check_edit_in(scene, Edit::rename(id(0), "B"), &text.replace('A', "B"));

    let scene = open_with(catalog_with("Door", vec![Field { former: vec!["locked".into()], ..field }]), text);
    assert!(codes(&scene).is_empty());
    assert_eq!(value(&scene, "0", "props/is_locked").unwrap(), "true");
    check_edit_in(scene, Edit::set(id(0), "props/is_locked", false), &text.replace("true", "false"));
}

#[test]
fn angles_stay_as_typed_through_moves_and_saves() {
    for angles in ["[90, 30, 0]", "[-30, 180, 0]", "[0, 450, 0]"] {
        for mut scene in in_both_layouts(&[(1, 0, ""), (2, 0, r#""transform": {"position": [5, 0, 0]}"#)]) {
            scene.apply(Edit::set(id(1), "transform/euler", json(angles))).unwrap();
            let pose = scene.select("1").unwrap().pose();
            let pose = Pose { position: Vec3::Y, ..pose.with_rotation(pose.rotation()) };
            scene.apply(Edit::SetPose { node: id(1).into(), pose }).unwrap();
            scene.apply(Edit::move_to(id(1), Place::under(id(2)))).unwrap();
            assert_eq!(value(&open(&text_of(&scene)), "1", "transform/euler").unwrap(), angles);
        }
    }
}

#[test]
fn a_plain_node_passes_its_parents_pose_on() {
    let nodes = [
        (1, 0, r#""transform": {"position": [10, 0, 0]}"#),
        (2, 1, ""),
        (3, 2, r#""transform": {"position": [1, 0, 0]}"#),
    ];
    for scene in in_both_layouts(&nodes) {
        assert_eq!(scene.select("3").unwrap().world_affine().translation.x, 11.0);
    }
}

#[test]
fn references_in_a_duplicate_lead_to_its_own_nodes_or_stay_outside() {
    let both = r#"[{"$node": 2}, {"$node": 3}]"#;
    let door = format!(
        r#""type": "Door", "name": "Door", "components": [{{"type": "Unknown", "data": {both}}}],
        "props": {{"0": {{"$node": 2}}, "1": {{"$node": 3}}, "list": {both}, "map": {{"0": {{"$node": 2}}, "1": {{"$node": 3}}}}}}"#
    );
    for mut scene in in_both_layouts(&[(1, 0, &door), (2, 1, r#""name": "Hinge""#), (3, 0, r#""name": "Player""#)]) {
        let copy = scene.apply(Edit::duplicate(id(1))).unwrap().created[0];
        scene.apply(Edit::rename(copy, "Copy")).unwrap();
        for place in ["props", "props/list", "props/map", "components/Unknown"] {
            for door in ["/R/Door", "/R/Copy"] {
                assert_eq!(target(&scene, door, &format!("{place}/0")).unwrap(), format!("{door}/Hinge"));
                assert_eq!(target(&scene, door, &format!("{place}/1")).unwrap(), "/R/Player");
            }
        }
    }
}

#[test]
fn a_node_cannot_go_under_itself() {
    for mut scene in in_both_layouts(&[(1, 0, r#""name": "A""#), (2, 1, r#""name": "B""#), (3, 2, r#""name": "C""#)]) {
        let mut history = History::default();
        for parent in [3, 1] {
            let result = history.apply(&mut scene, "Move", Edit::move_to(id(1), Place::under(id(parent))));
            assert_eq!(result.unwrap_err(), EditError::Loop("/R/A".into()));
        }
        history.apply(&mut scene, "Move", Edit::move_to(id(2), Place::under(id(1)))).unwrap();
        assert_eq!(history.undo_label(), None);
        assert_eq!(paths(&scene), ["/R", "/R/A", "/R/A/B", "/R/A/B/C"]);
    }
}

#[test]
fn reparenting_under_odd_scales_keeps_what_it_can_and_says_so() {
    let moved = |parent: &str, own: &str| {
        let [parent, own] = [parent, own].map(|transform| format!(r#""transform": {{{transform}}}"#));
        let [mut scene, _] = in_both_layouts(&[(1, 0, &parent), (2, 0, &own)]);
        let notes = scene.apply(Edit::move_to(id(2), Place::under(id(1)))).unwrap().notes;
        let loss = notes.iter().find_map(|note| if let Note::Pose { loss, .. } = note { Some(*loss) } else { None });
        let node = scene.select("2").unwrap();
        (node.pose(), node.world_affine().translation.as_vec3(), loss)
    };
    let (pose, _, loss) = moved(r#""scale": [0, 1, 1]"#, r#""position": [1, 2, 3]"#);
    assert!(pose.parts().iter().all(|part| part.is_finite()));
    assert_eq!(loss, Some(PoseLoss::Flattened));

    for parent in [r#""position": [1, 0, 0]"#, r#""euler": [0, 170, 20]"#] {
        let (pose, _, loss) = moved(parent, r#""scale": [-1, 1, 1]"#);
        assert_eq!((pose.scale, loss), (Vec3::new(-1.0, 1.0, 1.0), None));
    }

    let (_, position, loss) = moved(r#""scale": [2, 1, 1]"#, r#""position": [1, 2, 3], "euler": [0, 45, 0]"#);
    assert_eq!((position, loss), (Vec3::new(1.0, 2.0, 3.0), Some(PoseLoss::Shear)));
}

#[test]
fn undoing_a_deletion_brings_references_back() {
    let nodes =
        [(1, 0, ""), (2, 0, ""), (3, 0, ""), (4, 2, r#""name": "X""#), (5, 0, r#""props": {"to": {"$node": 4}}"#)];
    for mut scene in in_both_layouts(&nodes) {
        let (mut history, original) = (History::default(), text_of(&scene));
        history.apply(&mut scene, "Delete", Edit::remove(id(2))).unwrap();
        assert_eq!(codes(&scene), ["dangling-reference"]);
        history.undo(&mut scene);
        history.redo(&mut scene);
        history.undo(&mut scene);
        assert_eq!(text_of(&scene), original);
        assert_eq!(target(&scene, "5", "props/to").unwrap(), "/R//X");
    }
}

#[test]
fn only_the_saved_state_shows_as_saved() {
    let (mut scene, mut history) = (open(r#"{"id": 0, "type": "Node"}"#), History::default());
    history.apply(&mut scene, "Rename", Edit::rename(id(0), "A")).unwrap();
    history.mark_saved(Some(history.state()));
    history.apply(&mut scene, "Rename", Edit::rename(id(0), "B")).unwrap();
    assert!(!history.is_saved());
    history.undo(&mut scene);
    assert!(history.is_saved());
    history.undo(&mut scene);
    history.apply(&mut scene, "Rename", Edit::rename(id(0), "C")).unwrap();
    assert!(!history.is_saved());
}

#[test]
fn one_undo_takes_back_an_edit_to_several_nodes() {
    let nodes =
        [(1, 0, r#""transform": {"position": [7, 8, 1]}"#), (2, 0, r#""transform": {"position": [0.5, 9, 5]}"#)];
    for scene in in_both_layouts(&nodes) {
        let new = text_of(&scene).replace("8, 1]", "8, 3]").replace("9, 5]", "9, 3]");
        check_edit_in(scene, Edit::Batch([1, 2].map(|n| Edit::set(id(n), "transform/position/2", 3)).into()), &new);
    }
}

#[test]
fn a_prefab_cannot_come_to_hold_itself() {
    let (a, b) = (r#"{"id": 0, "children": [{"id": 1, "prefab": "B"}]}"#, r#"{"id": 0, "children": [{"id": 1}]}"#);
    let error = refusal(open_among(&[("B", b), ("A", a)]), Edit::add_instance(Place::default(), "A", ""));
    assert_eq!(error.to_string(), "a prefab cannot hold itself: A > B > A");
    let error = refusal(open_among(&[("B", b), ("A", a)]), Edit::set(id(1), "prefab", json("\"B\"")));
    assert_eq!(error.to_string(), "a prefab cannot hold itself: B > B");

    let merged = open_among(&[("A", a), ("B", &a.replace('B', "A"))]);
    assert_eq!(codes(&merged), ["prefab-loop"]);
    assert!(merged.diagnostics()[0].message().contains("B > A > B"));

    let mut twice = open_among(&[("A", a), ("B", b)]);
    twice.apply(Edit::add_instance(Place::default(), "B", "")).unwrap();
    assert_eq!((twice.node_count(), codes(&twice).len()), (5, 0));
}

const LEVEL: &str = r#"{"id": 0, "children": [{"id": 41, "prefab": "gate", "overrides": {"7/props/intensity": 2},
    "children": [{"id": 88, "name": "Moth", "under": 7}]}]}"#;
const GATE: &str = r#"{"id": 0, "children": [{"id": 6}, {"id": 7, "type": "Light", "props": {"intensity": 1}}]}"#;

fn with_gate(scene: &mut Resolved, gate: &str) {
    put(scene.library(), "gate", gate);
    scene.refresh().unwrap();
    assert_eq!(text_of(scene), LEVEL);
}

#[test]
fn an_override_follows_its_node_and_waits_for_it() {
    let mut scene = open_among(&[("level", LEVEL), ("gate", GATE)]);
    with_gate(&mut scene, r#"{"id": 0, "children": [{"id": 6, "children": [{"id": 7, "name": "Torch"}]}]}"#);
    assert_eq!(value(&scene, "////Torch", "props/intensity").unwrap(), "2");
    assert_eq!(scene.select("88").unwrap().path(), "////Torch/Moth");
    with_gate(&mut scene, r#"{"id": 0, "children": [{"id": 6}]}"#);
    assert_eq!(codes(&scene), ["orphaned-override"; 2]);
    with_gate(&mut scene, GATE);
    assert_eq!(value(&scene, "41/7", "props/intensity").unwrap(), "2");
    assert!(codes(&scene).is_empty());
}

#[test]
fn a_missing_prefab_is_a_placeholder_that_keeps_its_overrides() {
    let scene = open_among(&[("level", LEVEL)]);
    assert_eq!(codes(&scene), ["missing-prefab"]);
    assert_eq!(scene.select("41").unwrap().missing_prefab().unwrap(), "gate");
    check_edit_in(scene, Edit::rename(id(88), "Bat"), &LEVEL.replace("Moth", "Bat"));
}

#[test]
fn instances_follow_a_field_that_their_type_gained() {
    let mut scene = open_among(&[("level", LEVEL), ("gate", GATE)]);
    let fields = ["intensity", "range"].map(|name| Field::new(name, Shape::Float { double: false }));
    scene.library().set_catalog(catalog_with("Light", fields.into()).into());
    with_gate(&mut scene, &GATE.replace("1}", "1, \"range\": 9}"));
    assert_eq!(value(&scene, "41/7", "props").unwrap(), r#"{ "intensity": 2, "range": 9 }"#);
}
