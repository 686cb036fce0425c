//! Valid JSON opens as far as it can. Each fault is reported, and its text stays.

use glam::Vec3;
use maquette_document::{Edit, Place, Resolved, SelectError};

use crate::support::*;

/// Opens text that has exactly these faults, all errors, and checks that another edit leaves them as written.
#[track_caller]
fn damaged(text: &str, expected: &[&str]) -> Resolved {
    let scene = open(text);
    assert_eq!(codes(&scene), expected, "{text}");
    assert!(scene.diagnostics().iter().all(|found| found.is_error() && found.line.is_some()));
    let mut edited = scene.clone();
    edited.apply(Edit::rename(scene.select("/R").unwrap().key(), "Q")).unwrap();
    assert_eq!(text_of(&edited), text.replace("\"R\"", "\"Q\""));
    scene
}

fn tree(children: &str) -> String {
    format!(r#"{{"root": {{"id": 0, "name": "R", "children": [{children}]}}}}"#)
}

/// A list of a node `R`, and entities that are each a name, an id and a parent's id.
fn list(entities: &[(&str, u32, i32)]) -> String {
    let entity = |(name, id, parent): &(&str, u32, i32)| {
        format!(r#", {{"fileLocalId": {id}, "name": "{name}", "parentFileLocalId": {parent}}}"#)
    };
    format!(r#"{{"entities": [{{"fileLocalId": 0, "name": "R"}}{}]}}"#, entities.iter().map(entity).collect::<String>())
}

#[test]
fn of_equal_keys_and_components_the_last_is_read() {
    let scene = damaged(&tree(r#"{"id": 1, "name": "A", "n\u0061me": "B"}"#), &["duplicate-key"]);
    assert_eq!(paths(&scene), ["/R", "/R/B"]);
    let scene = damaged(&tree(r#"{"id": 1, "type": "Camera", "props": {"fov": 1, "fov": 2}}"#), &["duplicate-key"]);
    assert_eq!(value(&scene, "1", "props/fov").unwrap(), "2");
    let scene = damaged(&tree(r#"{"id": 1, "children": [{"id": 2}], "children": [{"id": 3}]}"#), &["duplicate-key"]);
    assert!(scene.select("2").is_err() && scene.select("3").is_ok());

    let mut scene = open(&tree(r#"{"id": 1, "components": [{"type": "A", "data": 1}, {"type": "A", "data": 2}]}"#));
    assert!(codes(&scene).contains(&"duplicate-key"));
    assert_eq!(value(&scene, "1", "components/A").unwrap(), "2");
    scene.apply(Edit::unset(id(1), "components/A")).unwrap();
    assert_eq!(value(&scene, "1", "components").unwrap(), "[]");
}

#[test]
fn nodes_that_share_an_id_all_load_and_a_reference_to_it_has_no_target() {
    let text = tree(r#"{"id": 1, "name": "A"}, {"id": 1, "name": "B"}, {"id": 2, "note": {"$node": 1}}"#);
    let scene = damaged(&text, &["duplicate-id", "duplicate-id", "dangling-reference"]);
    assert_eq!((scene.node_count(), target(&scene, "2", "note")), (4, None));
    assert_eq!(scene.select("1").unwrap_err(), SelectError::SharedId(at("1")));
}

#[test]
fn a_node_with_a_missing_parent_and_the_first_of_a_loop_go_to_the_top() {
    assert_eq!(paths(&damaged(&list(&[("A", 1, 9), ("B", 2, 1)]), &["missing-parent"])), ["/R", "/A", "/A/B"]);
    assert_eq!(paths(&damaged(&list(&[("A", 1, 1)]), &["parent-loop"])), ["/R", "/A"]);
    let mut scene = damaged(&list(&[("C", 3, 2), ("A", 1, 2), ("B", 2, 1)]), &["parent-loop"]);
    assert_eq!(paths(&scene), ["/R", "/A", "/A/B", "/A/B/C"]);
    scene.apply(Edit::move_to(id(1), Place::default())).unwrap();
    assert!(codes(&scene).is_empty());
}

#[test]
fn a_member_of_the_wrong_type_takes_its_default() {
    let members = [
        r#""type": 5"#,
        r#""name": ["A"]"#,
        r#""enabled": "no""#,
        r#""main": 1"#,
        r#""transform": 3"#,
        r#""transform": {"position": [1, 2]}"#,
        r#""transform": {"position": [1, "two", 3]}"#,
        r#""components": {}"#,
        r#""components": [7]"#,
        r#""children": {}"#,
        r#""children": [null]"#,
        r#""prefab": 7"#,
        r#""overrides": []"#,
        r#""note": {"$node": "one"}"#,
        r#""note": {"$asset": 1}"#,
    ];
    for member in members {
        let scene = damaged(&tree(&format!(r#"{{"id": 1, {member}}}"#)), &["wrong-value"]);
        let node = scene.select("1").unwrap();
        let facts = (node.type_key(), node.name(), node.enabled(), node.pose().position, scene.node_count());
        assert_eq!(facts, ("Node".into(), None, true, Vec3::ZERO, 2), "{member}");
    }
}

#[test]
fn an_id_must_be_an_integer_below_two_to_the_53() {
    for wrong in ["-1", "1.5", "\"1\"", "9007199254740992", "null"] {
        assert_eq!(damaged(&tree(&format!(r#"{{"id": {wrong}}}"#)), &["wrong-value"]).node_count(), 2);
    }
    assert!(damaged(&tree(r#"{"id": 9007199254740991}"#), &[]).select("9007199254740991").is_ok());
}

#[test]
fn a_diagnostic_has_its_line_column_node_and_field() {
    let text = "\u{feff}{\"name\": \"門\", \"children\": [\r\n\t{\"type\": \"Camera\", \"name\": \"Tür\", \"transform\": {\"scale\": \"wide\"}}]}";
    let [found] = &open(text).diagnostics()[..] else { unreachable!() };
    let line = found.line.as_ref().unwrap();
    assert_eq!((line.line, line.column, &line.text[line.highlight.clone()]), (2, 59, "\"wide\""));
    assert_eq!(found.field, Some("transform/scale".into()));
    assert!(found.message().contains("/門/Tür"), "{found}");
}
