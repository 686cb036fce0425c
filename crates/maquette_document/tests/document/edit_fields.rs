//! Edits of values, text in and text out.

use glam::Vec3;
use maquette_document::{Edit, EditError, FieldError, Pose};

use crate::support::*;

/// Checks an edit of the node with id 1, whose other members are `old`, in each layout.
#[track_caller]
fn check_node(old: &str, edit: Edit, new: &str) {
    let files = [
        r#"{"id": 1, @}"#,
        r#"{"version": 2, "root": {"id": 0, "children": [{"id": 1, @}, {"id": 2}]}}"#,
        r#"{"version": 2, "root": {"id": 1, @, "children": [{"id": 2}]}, "after": 1.0}"#,
        r#"{"entities": [{"fileLocalId": 0}, {"fileLocalId": 1, @}]}"#,
    ];
    for file in files {
        let file = file.replace('@', r#""type": "T", @"#);
        check_edit(&file.replace('@', old), edit.clone(), &file.replace('@', new));
    }
}

#[test]
fn renaming_a_placeholder_keeps_its_props() {
    check_node(
        r#""name": "A", "props": {"hp": 1.50}"#,
        Edit::rename(id(1), "Bé \"2\""),
        r#""name": "Bé \"2\"", "props": {"hp": 1.50}"#,
    );
}

#[test]
fn a_new_member_goes_to_its_place_in_the_house_order() {
    check_node(r#""props": {}"#, Edit::rename(id(1), "A"), r#""name": "A", "props": {}"#);
    check_node(r#""name": "A""#, Edit::enable(id(1), false), r#""name": "A", "enabled": false"#);
}

#[test]
fn setting_a_field_makes_the_objects_on_its_way() {
    let edit = Edit::set(id(1), "props/a/b", 3);
    check_node(r#""name": "A""#, edit.clone(), r#""name": "A", "props": { "a": { "b": 3 } }"#);
    check_node(r#""props": {"z": 1e0}"#, edit.clone(), r#""props": {"z": 1e0, "a": { "b": 3 }}"#);
    check_node(r#""props": {"a": null}"#, edit, r#""props": {"a": { "b": 3 }}"#);
}

#[test]
fn setting_a_whole_value_changes_only_the_tokens_that_differ() {
    check_node(
        r#""props": {"v": [1.0,2.00 , 3]}"#,
        Edit::set(id(1), "props/v", json("[1, 2, 4]")),
        r#""props": {"v": [1.0,2.00 , 4]}"#,
    );
}

#[test]
fn items_of_an_array_are_set_appended_and_removed() {
    let old = r#""props": {"v": [1, 2, 3]}"#;
    check_node(old, Edit::set(id(1), "props/v/1", 9), r#""props": {"v": [1, 9, 3]}"#);
    check_node(old, Edit::set(id(1), "props/v/-", 9), r#""props": {"v": [1, 2, 3, 9]}"#);
    check_node(old, Edit::set(id(1), "props/v/3", 9), r#""props": {"v": [1, 2, 3, 9]}"#);
    check_node(old, Edit::unset(id(1), "props/v/0"), r#""props": {"v": [2, 3]}"#);
    check_node(old, Edit::unset(id(1), "props/v/2"), r#""props": {"v": [1, 2]}"#);
}

#[test]
fn a_path_through_a_scalar_or_past_an_array_is_refused() {
    let scene = || open(r#"{"id": 1, "type": "T", "props": {"n": 1, "v": [1]}}"#);
    let inside = refusal(scene(), Edit::set(id(1), "props/n/x", 1));
    assert_eq!(inside, EditError::Field(FieldError::InsideScalar("props/n/x".into())));
    let past = refusal(scene(), Edit::set(id(1), "props/v/2", 1));
    assert_eq!(past, EditError::Field(FieldError::NoSuchItem("props/v/2".into())));
}

#[test]
fn ids_and_hierarchy_are_not_fields() {
    let (tree, list) = (r#"{"id": 1, "type": "T"}"#, r#"{"entities": [{"fileLocalId": 1}]}"#);
    for (text, field) in [(tree, "id"), (tree, "children"), (list, "fileLocalId"), (list, "parentFileLocalId")] {
        assert_eq!(refusal(open(text), Edit::set(id(1), field, 2)), EditError::Structure(field.into()));
        assert_eq!(refusal(open(text), Edit::unset(id(1), field)), EditError::Structure(field.into()));
    }
}

#[test]
fn components_are_named_by_type() {
    let old = r#""components": [{"type": "a/B", "data": {"x": 1}}, {"type": "C"}]"#;
    check_node(
        old,
        Edit::set(id(1), "components/a~1B/x", 2),
        r#""components": [{"type": "a/B", "data": {"x": 2}}, {"type": "C"}]"#,
    );
    check_node(
        old,
        Edit::set(id(1), "components/C/y", 2),
        r#""components": [{"type": "a/B", "data": {"x": 1}}, {"type": "C", "data": { "y": 2 }}]"#,
    );
    check_node(old, Edit::unset(id(1), "components/a~1B"), r#""components": [{"type": "C"}]"#);
    check_node(
        r#""name": "A""#,
        Edit::set(id(1), "components/D", json("{}")),
        r#""name": "A", "components": [{ "type": "D", "data": {} }]"#,
    );
}

#[test]
fn of_equal_keys_the_last_is_edited_and_all_are_removed() {
    let old = r#""props": {"a": 1, "b": 0, "a": 2}"#;
    check_node(old, Edit::set(id(1), "props/a", 3), r#""props": {"a": 1, "b": 0, "a": 3}"#);
    check_node(old, Edit::unset(id(1), "props/a"), r#""props": {"b": 0}"#);
    let old = r#""components": [{"type": "C", "data": 1}, {"type": "C", "data": 2}]"#;
    let new = r#""components": [{"type": "C", "data": 1}, {"type": "C", "data": 3}]"#;
    check_node(old, Edit::set(id(1), "components/C", 3), new);
    check_node(old, Edit::unset(id(1), "components/C"), r#""components": []"#);
}

#[test]
fn changing_a_type_keeps_props_and_replacing_with_spatial_drops_them() {
    let old = r#"{"id": 1, "type": "T", "props": {"a": 1}, "components": [{"type": "C"}]}"#;
    check_edit(old, Edit::change_type(id(1), "U"), &old.replace("\"T\"", "\"U\""));
    let new = r#"{"id": 1, "type": "Spatial", "components": [{"type": "C"}]}"#;
    check_edit(old, Edit::replace_with_spatial(id(1)), new);
}

#[test]
fn a_pose_rewrites_only_the_numbers_that_differ() {
    let pose = Pose { position: Vec3::new(1.0, 0.1, 5.0), scale: Vec3::splat(2.0), ..Pose::IDENTITY };
    check_node(
        r#""transform": {"position": [1.00, 0.10000000149011612, 3]}"#,
        Edit::SetPose { node: id(1).into(), pose },
        r#""transform": {"position": [1.00, 0.10000000149011612, 5], "scale": [2, 2, 2]}"#,
    );
}

#[test]
fn one_number_of_an_absent_transform_starts_from_its_default() {
    let new = r#""name": "A", "transform": { "scale": [1, 3, 1] }"#;
    check_node(r#""name": "A""#, Edit::set(id(1), "transform/scale/1", 3), new);
}

#[test]
fn setting_the_main_camera_clears_it_elsewhere() {
    let old = r#"{"id": 0, "children": [{"id": 1, "type": "Camera", "main": true}, {"id": 2, "type": "Camera"}]}"#;
    let new = r#"{"id": 0, "children": [{"id": 1, "type": "Camera"}, {"id": 2, "type": "Camera", "main": true}]}"#;
    check_edit(old, Edit::SetMain { node: id(2).into() }, new);
    check_edit(old, Edit::set(id(2), "main", true), new);
    assert!(matches!(refusal(open(old), Edit::SetMain { node: id(0).into() }), EditError::NotACamera(_)));
}

#[test]
fn new_members_follow_the_files_lines() {
    let old = "{\n  \"id\": 1,\n  \"type\": \"T\",\n  \"props\": {\n    \"a\": 1\n  }\n}\n";
    check_edit(old, Edit::set(id(1), "props/b", 2), &old.replace("\"a\": 1", "\"a\": 1,\n    \"b\": 2"));
    check_edit(old, Edit::rename(id(1), "A"), &old.replace("\"T\",", "\"T\",\n  \"name\": \"A\","));
    check_edit(old, Edit::unset(id(1), "props"), "{\n  \"id\": 1,\n  \"type\": \"T\"\n}\n");
}

#[test]
fn a_minified_file_stays_minified() {
    let edit = Edit::set(id(1), "props/a", json(r#"{"b": [1, 2]}"#));
    check_edit(r#"{"id":1,"type":"T"}"#, edit, r#"{"id":1,"type":"T","props":{"a":{"b":[1,2]}}}"#);
}

#[test]
fn members_of_the_file_are_set_and_removed() {
    let set = |key: &str, value: Option<&str>| Edit::SetFileMember { key: key.to_owned(), value: value.map(json) };
    let tree = "{\n  \"version\": 2,\n  \"root\": { \"id\": 0 },\n  \"x\": 1\n}";
    check_edit(tree, set("scene", Some("\"A\"")), &tree.replace("2,", "2,\n  \"scene\": \"A\","));
    check_edit(tree, set("x", None), &tree.replace(",\n  \"x\": 1", ""));
    let list = r#"{"name": "A", "entities": [ {"fileLocalId": 0} ]}"#;
    check_edit(list, set("name", Some("\"B\"")), &list.replace('A', "B"));
    assert_eq!(refusal(open(list), set("entities", None)), EditError::Structure("entities".into()));
}

#[test]
fn the_first_edit_writes_the_ids() {
    check_edit(
        r#"{"entities": [{"name": "A"}, {"name": "B", "parentFileLocalId": 0}]}"#,
        Edit::rename(id(1), "C"),
        r#"{"entities": [{"fileLocalId": 0, "name": "A"}, {"fileLocalId": 1, "name": "C", "parentFileLocalId": 0}]}"#,
    );
    let scene = open(r#"{"name": "A", "children": [{"name": "B"}]}"#);
    let [a, b] = ["/A", "/A/B"].map(|path| scene.select(path).unwrap().address());
    let new = format!(r#"{{"id": {a}, "name": "A", "children": [{{"id": {b}, "name": "C"}}]}}"#);
    check_edit_in(scene, Edit::rename(b, "C"), &new);
}

#[test]
fn an_edit_that_changes_nothing_leaves_nothing_to_undo() {
    let text = r#"{"type": "T", "name": "A"}"#;
    let mut scene = open(text);
    let key = scene.select("/A").unwrap().key();
    assert!(scene.apply(Edit::rename(key, "A")).unwrap().undo.is_empty());
    assert!(scene.apply(Edit::unset(key, "props/a")).unwrap().undo.is_empty());
    assert_eq!(text_of(&scene), text);
}

#[test]
fn a_batch_applies_whole_or_not_at_all() {
    let batch = Edit::Batch(vec![Edit::rename(id(1), "B"), Edit::remove(id(7))]);
    assert_eq!(refusal(open(r#"{"id": 1, "type": "T"}"#), batch), EditError::NoSuchNode(at("7")));
}

#[test]
fn a_bare_node_stays_a_scene() {
    let text = r#"{"id": 1, "type": "T"}"#;
    check_edit(text, Edit::unset(id(1), "type"), r#"{"id": 1, "type": "Node"}"#);
    for key in ["root", "entities", "version"] {
        assert_eq!(refusal(open(text), Edit::set(id(1), key, 9)), EditError::Structure(key.into()));
    }
}

const LAMP: &str = r#"{"id": 0, "name": "Lamp", "children": [
    {"id": 7, "type": "Light", "name": "Bulb", "props": {"intensity": 1, "color": [1, 1, 1]},
     "components": [{"type": "Flicker", "data": {"hz": 2}}]}]}"#;

/// Checks an edit of an instance of a lamp, whose further members are `old`, in each layout.
#[track_caller]
fn check_instance(old: &str, edit: Edit, new: &str) {
    let files = [
        r#"{"id": 0, "children": [{"id": 1, "prefab": "lamp"@}]}"#,
        r#"{"entities": [{"fileLocalId": 1, "prefab": "lamp"@}]}"#,
    ];
    for file in files {
        let scene = open_among(&[("level", &file.replace('@', old)), ("lamp", LAMP)]);
        check_edit_in(scene, edit.clone(), &file.replace('@', new));
    }
}

#[test]
fn an_edit_to_an_inherited_node_becomes_an_override() {
    let cases = [
        (Edit::set(at("1/7"), "props/intensity", 2), r#""7/props/intensity": 2"#),
        (Edit::set(at("1/7"), "props/color/1", 0), r#""7/props/color": [1, 0, 1]"#),
        (Edit::set(at("1/7"), "components/Flicker/hz", 8), r#""7/components/Flicker/hz": 8"#),
        (Edit::set(at("1/7"), "components/Lock/key", 8), r#""7/components/Lock": { "key": 8 }"#),
        (Edit::unset(at("1/7"), "components/Flicker"), r#""7/components/Flicker": { "$removed": true }"#),
        (Edit::rename(at("1/7"), "B"), r#""7/name": "B""#),
        (Edit::remove(at("1/7")), r#""7": { "$removed": true }"#),
        (Edit::set(id(1), "props/hp", 3), r#""props/hp": 3"#),
    ];
    for (edit, entry) in cases {
        check_instance("", edit, &format!(r#", "overrides": {{ {entry} }}"#));
    }
    check_instance("", Edit::rename(id(1), "North"), r#", "name": "North""#);
}

#[test]
fn reverting_drops_overrides() {
    let revert = |node, field: Option<&str>| Edit::Revert { node: at(node).into(), field: field.map(Into::into) };
    let old = r#", "overrides": {"7/name": "B", "7/props/intensity": 2, "9/name": "Gone"}"#;
    check_instance(old, revert("1/7", Some("props")), r#", "overrides": {"7/name": "B", "9/name": "Gone"}"#);
    check_instance(old, revert("1/7", None), r#", "overrides": {"9/name": "Gone"}"#);
    check_instance(old, revert("1/9", None), r#", "overrides": {"7/name": "B", "7/props/intensity": 2}"#);
    check_instance(old, revert("1", None), "");
    check_instance(r#", "overrides": {"7": {"$removed": true}}"#, revert("1/7", None), "");
}

#[test]
fn an_item_of_data_that_is_left_to_the_factory_starts_from_the_factorys() {
    use maquette_document::{
        AssetPath, Catalog,
        catalog::{Shape, TypeEntry},
    };

    let shape = Shape::List(Box::new(Shape::Bool));
    let mut catalog = Catalog::default();
    let entry = TypeEntry { shape, default: json("[true, true]"), ..TypeEntry::opaque("Bits", "Bits") };
    catalog.components.insert("Bits".into(), entry);
    let text = r#"{"id": 0, "type": "Node", "components": [{"type": "Bits", "data": {}}]}"#;
    let scene = library_of(catalog, &[("a", text)]).open(&AssetPath::rooted("a")).unwrap();
    check_edit_in(scene, Edit::set(id(0), "components/Bits/1", false), &text.replace("{}", "[true, false]"));
}
