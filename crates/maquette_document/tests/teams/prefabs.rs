//! Merging instances: overrides, removed nodes, and nodes added beneath inherited ones.

use maquette_document::{Edit, JsonBuf, Place};

use crate::{
    branches::{each_merge, level, merged_text, places, records, settled, shape},
    support::{add, at, id, value},
};

fn instance(rest: &str) -> String {
    level(&format!(r#"{{"id": 41, "prefab": "gate.scene.json"{rest}}}, {{"id": 2, "name": "Lever"}}"#))
}

#[test]
fn overrides_merge_by_key() {
    let first = [Edit::set(at("41/7"), "props/hp", 5), Edit::set(at("41/9"), "components/Lock/a", 2)];
    let second = [Edit::set(at("41"), "props/hp", 6), Edit::set(at("41/9"), "components/Lock/b", 3)];
    each_merge(&instance(""), &first, &second, |merged, _| {
        assert_eq!(places(merged), [""; 0]);
        assert_eq!(["41", "41/7"].map(|node| value(merged, node, "props/hp").unwrap()), ["6", "5"]);
        assert_eq!(value(merged, "41/9", "components/Lock").unwrap(), r#"{ "a": 2, "b": 3 }"#);
    });
}

#[test]
fn a_conflict_in_an_override_is_named_by_address_and_field() {
    let base = instance(r#", "overrides": {"7/props/health": 2}"#);
    let revert = Edit::Revert { node: at("41/7").into(), field: None };
    each_merge(&base, &[Edit::set(at("41/7"), "props/hp", 5)], &[revert], |merged, [first, second]| {
        assert_eq!(places(merged), ["41/7/props/hp"]);
        assert_eq!(merged.document().conflicts()[0].title(merged), "/Keep/Gate/Guard: props/hp");
        assert_eq!(
            [first, second].map(|it| value(&settled(merged, None, it), "41/7", "props/hp").unwrap()),
            ["5", "1"]
        );
    });
}

#[test]
fn an_override_inside_a_wider_one_of_the_other_side_is_a_conflict() {
    let [wide, narrow] =
        [r#"{"7/props": {"hp": 5}}"#, r#"{"7/props/hp": 6}"#].map(|it| instance(&format!(r#", "overrides": {it}"#)));
    assert_eq!(records(&merged_text(&instance(""), &wide, &narrow)), [r#"{"at":"41/7/props/hp","ours":5,"theirs":6}"#]);
}

#[test]
fn an_inherited_node_is_not_removed_while_the_other_side_needs_it() {
    let needs = [
        Edit::set(at("41/7"), "props/hp", 5),
        Edit::rename(at("41/8"), "Cap"),
        Edit::set(id(2), "props/to", at("41/8").to_reference()),
        add(Place::under(at("41/8")), 50, r#"{"name": "Feather"}"#),
    ];
    for need in needs {
        each_merge(&instance(""), &[Edit::remove(at("41/7"))], &[need], |merged, [remover, keeper]| {
            assert_eq!(places(merged), ["41/7"]);
            let has_guard = [merged, &settled(merged, None, keeper), &settled(merged, None, remover)];
            assert_eq!(has_guard.map(|scene| shape(scene).contains("Guard")), [true, true, false]);
        });
    }
}

#[test]
fn a_swap_of_the_prefab_is_a_conflict_if_the_other_side_needs_a_node_that_goes() {
    let swap = [Edit::set(id(41), "prefab", JsonBuf::string("plain.scene.json"))];
    each_merge(&instance(""), &swap, &[Edit::set(id(2), "props/to", at("41/8").to_reference())], |merged, _| {
        assert_eq!(places(merged), ["41/prefab"]);
    });
    each_merge(&instance(""), &swap, &[Edit::rename(id(41), "North")], |merged, _| {
        assert_eq!((shape(merged), places(merged)), ("North Lever".into(), vec![]));
    });
}

#[test]
fn a_variant_merges_like_any_instance() {
    let base = r#"{"root": {"id": 100, "prefab": "gate.scene.json"}}"#;
    let second = [Edit::set(at("7"), "props/hp", 6), add(Place::under(at("9")), 50, r#"{"name": "Knob"}"#)];
    each_merge(base, &[Edit::set(at("7"), "props/hp", 5)], &second, |merged, [_, second]| {
        assert_eq!((shape(merged), places(merged)), ("Guard(Hat) Door(Knob)".into(), vec!["100/7/props/hp".into()]));
        assert_eq!(value(&settled(merged, None, second), "7", "props/hp").unwrap(), "6");
    });
}
