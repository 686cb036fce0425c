//! What an instance means: nesting, overrides, variants, and references into and out of it.

use maquette_document::{Edit, EditError, Place, Resolved};

use crate::support::*;

const LAMP: &str = r#"{"id": 0, "name": "Lamp", "children": [
    {"id": 3, "type": "Light", "name": "Bulb", "props": {"intensity": 1, "range": 1, "color": [1, 1, 1]},
     "components": [{"type": "Lock", "data": {"key": {"$node": 0}, "icon": {"$asset": "bulb.png"}}}]}]}"#;
const GATE: &str = r#"{"id": 0, "type": "Gate", "name": "Gate", "enabled": false, "props": {"hp": 1, "to": {"$node": "9/3"}},
    "transform": {"position": [1, 1, 1], "scale": [2, 2, 2]}, "children": [
    {"id": 7, "type": "Camera", "name": "Eye", "main": true},
    {"id": 9, "prefab": "props/lamp", "overrides": {"3/props/intensity": 2, "3/props/range": 2}},
    {"id": 12, "name": "Moss", "children": [{"id": 13, "name": "Snail"}]}]}"#;
const NIGHT: &str = r#"{"id": 0, "prefab": "gate", "overrides": {"9/3/props/range": 3},
    "children": [{"id": 20, "name": "Owl", "under": 12, "props": {"to": {"$node": "9/3"}}}]}"#;

/// A level with a lever, and an instance `41` that has these further members.
fn level_of(prefab: &str, members: &str) -> Resolved {
    let level = format!(
        r#"{{"id": 0, "name": "R", "children": [{{"id": 41, "prefab": "{prefab}"{members}}},
        {{"id": 55, "name": "Lever", "props": {{"to": {{"$node": "41/9/3"}}}}}}]}}"#
    );
    open_among(&[("level", &level), ("gate", GATE), ("props/lamp", LAMP), ("night", NIGHT)])
}

fn overriding(overrides: &str) -> Resolved {
    level_of("gate", &format!(r#", "overrides": {{{overrides}}}"#))
}

fn faults(scene: &Resolved) -> Vec<&'static str> {
    codes(scene).into_iter().filter(|code| !code.starts_with("unknown")).collect()
}

#[test]
fn an_instance_is_its_prefabs_root_and_an_address_has_one_id_for_each_instance() {
    let scene = level_of("gate", "");
    let nodes: Vec<_> = scene.nodes().map(|(node, _)| format!("{} {}", node.address(), node.path())).collect();
    let expected = [
        "0 /R",
        "41 /R/Gate",
        "41/7 /R/Gate/Eye",
        "41/9 /R/Gate/Lamp",
        "41/9/3 /R/Gate/Lamp/Bulb",
        "41/12 /R/Gate/Moss",
        "41/13 /R/Gate/Moss/Snail",
        "55 /R/Lever",
    ];
    assert_eq!(nodes, expected);
    assert_eq!(scene.select("41").unwrap().type_key(), "Gate");
    assert!(scene.select("41/12/13").is_err() && faults(&scene).is_empty());
}

#[test]
fn an_instances_name_flag_and_pose_are_its_own_and_default_to_the_roots() {
    let facts = |members| {
        let scene = level_of("gate", members);
        let node = scene.select("41").unwrap();
        (node.name().unwrap().into_owned(), node.enabled(), node.pose().position.x, node.pose().scale.x)
    };
    assert_eq!(facts(""), ("Gate".into(), false, 1.0, 2.0));
    let own = r#", "name": "North", "enabled": true, "transform": {"position": [4, 0, 0]}"#;
    assert_eq!(facts(own), ("North".into(), true, 4.0, 2.0));

    let ignored = level_of("gate", r#", "props": {"hp": 9}"#);
    assert_eq!((value(&ignored, "41", "props/hp").unwrap(), faults(&ignored)), ("1".into(), vec!["ignored-member"]));
}

#[test]
fn an_override_replaces_the_value_at_its_path_and_inner_files_apply_first() {
    let props = |overrides| value(&overriding(overrides), "41/9/3", "props").unwrap();
    assert_eq!(props(r#""9/3/props/intensity": 5"#), r#"{ "intensity": 5, "range": 2, "color": [1, 1, 1] }"#);
    assert_eq!(props(r#""9/3/props": {"range": 6}"#), r#"{ "range": 6 }"#);
    assert_eq!(props(r#""9/3/props/range": 7, "9/3/props": {"range": 6}"#), r#"{ "range": 7 }"#);
    assert_eq!(props(r#""9/3/props/color": {"$removed": true}"#), r#"{ "intensity": 2, "range": 2 }"#);
    assert_eq!(value(&overriding(r#""props/hp": 300"#), "41", "props/hp").unwrap(), "300");
}

#[test]
fn an_override_that_cannot_work_is_kept_and_reported() {
    let idle =
        ["9/3/props/color/0", "7/type", "7/children", "7/id", "9/prefab", "99/name", "7/components/Lock/key", "7"];
    for key in idle {
        let scene = overriding(&format!(r#""{key}": 5"#));
        assert!(faults(&scene).contains(&"orphaned-override"), "{key}");
        assert_eq!(crate::meaning::outline(&scene), crate::meaning::outline(&level_of("gate", "")), "{key}");
        let text = text_of(&scene);
        check_edit_in(scene, Edit::rename(id(55), "Crank"), &text.replace("Lever", "Crank"));
    }
}

#[test]
fn type_parent_and_order_of_inherited_nodes_are_the_prefabs() {
    let edits = [
        Edit::change_type(at("41/7"), "Light"),
        Edit::change_type(id(41), "Light"),
        Edit::move_to(at("41/7"), Place::under(id(55))),
        Edit::move_to(at("41/7"), Place::under(id(41))),
    ];
    for edit in edits {
        assert!(matches!(refusal(level_of("gate", ""), edit), EditError::Inherited(_)));
    }
}

#[test]
fn an_override_stays_even_when_it_equals_the_prefab() {
    let mut scene = level_of("gate", "");
    scene.apply(Edit::set(id(41), "props/hp", 1)).unwrap();
    put(scene.library(), "gate", &GATE.replace(r#""hp": 1"#, r#""hp": 2"#));
    scene.refresh().unwrap();
    assert_eq!(value(&scene, "41", "props/hp").unwrap(), "1");
    scene.apply(Edit::Revert { node: id(41).into(), field: Some("props/hp".into()) }).unwrap();
    assert_eq!(value(&scene, "41", "props/hp").unwrap(), "2");
}

#[test]
fn components_and_nodes_are_added_and_removed() {
    let scene = level_of(
        "gate",
        r#", "overrides": {"7/components/Flicker": {"hz": 8}, "9/3/components/Lock": {"$removed": true},
        "12": {"$removed": true}}, "children": [{"id": 88, "name": "Moth", "under": "9/3"}, {"id": 89, "name": "Sign"}]"#,
    );
    assert_eq!(value(&scene, "41/7", "components/Flicker/hz").unwrap(), "8");
    assert_eq!(value(&scene, "41/9/3", "components/Lock"), None);
    let inside = ["/R/Gate/Eye", "/R/Gate/Lamp", "/R/Gate/Lamp/Bulb", "/R/Gate/Lamp/Bulb/Moth", "/R/Gate/Sign"];
    assert_eq!(paths(&scene)[2..7], inside);
    assert_eq!(scene.node_count(), 8);
}

#[test]
fn references_lead_into_within_and_out_of_instances() {
    let mut scene = overriding(r#""9/3/components/Lock/key": {"$node": 55}"#);
    assert_eq!(target(&scene, "55", "props/to").unwrap(), "/R/Gate/Lamp/Bulb");
    assert_eq!(target(&scene, "41", "props/to").unwrap(), "/R/Gate/Lamp/Bulb");
    assert_eq!(target(&scene, "41/9/3", "components/Lock/key").unwrap(), "/R/Lever");
    assert_eq!(target(&level_of("gate", ""), "41/9/3", "components/Lock/key").unwrap(), "/R/Gate/Lamp");

    let copies = scene.apply(Edit::Duplicate { nodes: vec![id(41).into(), id(55).into()] }).unwrap().created;
    scene.apply(Edit::Batch(vec![Edit::rename(copies[0], "Gate2"), Edit::rename(copies[1], "Lever2")])).unwrap();
    for suffix in ["", "2"] {
        let (bulb, lever) = (format!("/R/Gate{suffix}/Lamp/Bulb"), format!("/R/Lever{suffix}"));
        assert_eq!(target(&scene, &lever, "props/to").unwrap(), bulb);
        assert_eq!(target(&scene, &bulb, "components/Lock/key").unwrap(), lever);
    }
}

#[test]
fn a_reference_to_a_node_that_is_gone_is_kept_and_reported() {
    let mut scene = level_of("gate", "");
    put(scene.library(), "props/lamp", r#"{"id": 0, "children": [{"id": 4}]}"#);
    scene.refresh().unwrap();
    assert!(faults(&scene).contains(&"dangling-reference"));
    assert_eq!(value(&scene, "55", "props/to").unwrap(), r#"{ "$node": "41/9/3" }"#);
    assert!(faults(&overriding(r#""9": {"$removed": true}"#)).contains(&"dangling-reference"));
}

#[test]
fn a_path_means_what_it_means_in_the_file_that_holds_it() {
    let icon = |scene: Resolved| {
        let written = scene.select("41/9/3").unwrap().value(&"components/Lock/icon/$asset".into()).unwrap();
        scene.origin().resolve(&written.as_json().as_str().unwrap()).to_string()
    };
    assert_eq!(icon(level_of("gate", "")), "asset://props/bulb.png");
    assert_eq!(icon(overriding(r#""9/3/components/Lock/icon": {"$asset": "bulb.png"}"#)), "asset://bulb.png");
}

#[test]
fn a_variant_adds_no_step_so_it_can_take_the_place_of_its_base() {
    let members = r#", "overrides": {"9/3/props/intensity": 5}, "children": [{"id": 88, "name": "Moth", "under": 13}]"#;
    let mut scene = level_of("gate", members);
    scene.apply(Edit::set(id(41), "prefab", json("\"night\""))).unwrap();
    assert!(faults(&scene).is_empty());
    assert_eq!(value(&scene, "41/9/3", "props").unwrap(), r#"{ "intensity": 5, "range": 3, "color": [1, 1, 1] }"#);
    assert_eq!(scene.select("88").unwrap().path(), "/R/Gate/Moss/Snail/Moth");
    assert_eq!(scene.select("41/20").unwrap().path(), "/R/Gate/Moss/Owl");
    for from in ["55", "41/20"] {
        assert_eq!(target(&scene, from, "props/to").unwrap(), "/R/Gate/Lamp/Bulb");
    }
}

#[test]
fn a_variant_shares_the_ids_of_its_base() {
    let variant = |text| open_among(&[("night", text), ("gate", GATE), ("props/lamp", LAMP)]);
    assert_eq!(variant(NIGHT).select("9/3").unwrap().path(), "/Gate/Lamp/Bulb");
    assert_eq!(refusal(variant(NIGHT), add(Place::default(), 7, "{}")), EditError::IdTaken(id(7)));
    assert_eq!(faults(&variant(&NIGHT.replace("20", "7"))), ["duplicate-id"]);
}

#[test]
fn a_new_variant_is_its_base_until_it_is_edited() {
    let base = level_of("gate", "");
    let path = maquette_document::AssetPath::rooted("variants/day");
    let document = base.new_variant("R", &base.library().origin(Some(&path))).unwrap();
    base.library().insert(&path, Ok(document.into()));
    let variant = base.library().open(&path).unwrap();
    assert_eq!(crate::meaning::picture(&variant), crate::meaning::picture(&base));
    assert!(codes(&variant).is_empty());
}

#[test]
fn the_main_camera_of_the_outermost_file_wins() {
    let mut scene = level_of("gate", "");
    assert_eq!(scene.main_camera().unwrap().address(), at("41/7"));
    scene.apply(add(before(0, 41), 5, r#"{"type": "Camera"}"#)).unwrap();
    assert_eq!(scene.main_camera().unwrap().address(), at("41/7"));
    for address in ["5", "41/7"] {
        scene.apply(Edit::SetMain { node: at(address).into() }).unwrap();
        assert_eq!(scene.main_camera().unwrap().address(), at(address));
        assert_eq!(text_of(&scene).matches("main\"").count(), 1);
    }
}

#[test]
fn a_list_with_several_top_nodes_is_a_prefab_with_a_root_above_them() {
    let list = r#"{"name": "Pair", "entities": [{"name": "A", "props": {"to": {"$node": 1}}}, {"name": "B"}]}"#;
    let scene = open_among(&[("level", r#"{"id": 0, "children": [{"id": 1, "prefab": "pair"}]}"#), ("pair", list)]);
    assert_eq!(paths(&scene)[1..], ["//Pair", "//Pair/A", "//Pair/B"]);
    assert_eq!(target(&scene, "1/0", "props/to").unwrap(), "//Pair/B");
}

#[test]
fn a_missing_or_looping_prefab_is_a_placeholder_at_any_depth_and_comes_back() {
    for lamp in [r#"{"id": 0, "prefab": "gone"}"#, r#"{"id": 0, "prefab": "asset://gate"}"#] {
        let mut scene = overriding(r#""9/3/props/intensity": 5"#);
        put(scene.library(), "props/lamp", lamp);
        scene.refresh().unwrap();
        assert!(scene.select("41/9").unwrap().missing_prefab().is_some() && scene.select("41/13").is_ok());
        assert_eq!(faults(&scene), ["orphaned-override", "dangling-reference"]);
        put(scene.library(), "props/lamp", LAMP);
        scene.refresh().unwrap();
        assert_eq!(value(&scene, "41/9/3", "props/intensity").unwrap(), "5");
    }
}

#[test]
fn a_reference_that_starts_at_the_root_of_a_variant_holds_in_its_instances() {
    let night = r#"{"id": 100, "prefab": "gate", "children": [{"id": 20, "props": {"to": {"$node": "100/9/3"}}}]}"#;
    let level = r#"{"id": 0, "name": "R", "children": [{"id": 41, "prefab": "night"}]}"#;
    let scene = open_among(&[("level", level), ("night", night), ("gate", GATE), ("props/lamp", LAMP)]);
    assert_eq!(target(&scene, "41/20", "props/to").unwrap(), "/R/Gate/Lamp/Bulb");
}

#[test]
fn a_copy_of_a_nested_instance_is_an_instance_with_the_overrides_and_nodes_of_every_outer_file() {
    let members = r#", "overrides": {"9/name": "Lit", "9/3/props/intensity": 5, "7/name": "Spy"},
        "children": [{"id": 88, "name": "Moth", "under": "9/3", "props": {"to": {"$node": "41/9/3"}}}]"#;
    for (prefab, range) in [("gate", 2), ("night", 3)] {
        let mut scene = level_of(prefab, members);
        let copy = scene.apply(Edit::duplicate(at("41/9"))).unwrap().created[0];
        assert_eq!(scene.node(copy).unwrap().prefab().unwrap().path(), "props/lamp");
        assert_eq!(scene.node(copy).unwrap().name().unwrap(), "Lit");
        scene.apply(Edit::rename(copy, "Copy")).unwrap();
        put(scene.library(), "props/lamp", &LAMP.replace("[1, 1, 1]", "[1, 0, 0]"));
        scene.refresh().unwrap();
        let props = format!(r#"{{ "intensity": 5, "range": {range}, "color": [1, 0, 0] }}"#);
        assert_eq!(value(&scene, "/R/Gate/Copy/Bulb", "props").unwrap(), props);
        assert_eq!(target(&scene, "/R/Gate/Copy/Bulb/Moth", "props/to").unwrap(), "/R/Gate/Copy/Bulb");
        assert!(faults(&scene).is_empty());
    }
}
