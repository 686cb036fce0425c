//! Lists, sets, tuples and maps.

use egui_kittest::kittest::NodeT;

use crate::{
    rig::{Rig, node},
    types::{Chest, Element, Loot},
};

fn chest(props: &str) -> Rig {
    node(&format!(r#""type": "Chest", "props": {props}"#))
}

#[test]
fn items_are_added_edited_moved_and_removed() {
    let mut rig = chest(r#"{"loot": [{"item": "axe"}]}"#);
    rig.click("Add to Loot");
    rig.enter("Loot 1 Count", "3");
    rig.menu("Loot 1", "Move up");
    let loot = |item: &str, count| Loot { item: item.into(), count };
    assert_eq!(rig.loaded::<Chest>("1").loot, [loot("", 3), loot("axe", 0)]);
    rig.click("Remove Loot 0");
    assert_eq!(rig.written("1", "props/loot"), r#"[{ "item": "axe" }]"#);
    assert_eq!(rig.shown("Loot"), "1 item");
}

#[test]
fn a_closed_item_shows_its_first_values() {
    let mut rig = chest(r#"{"loot": [{"item": "axe", "count": 2}, {}, {}, {}]}"#);
    assert_eq!(rig.shown("Loot 0"), "axe, 2");
    rig.click("Expand Loot 0");
    assert_eq!(rig.shown("Loot 0 Item"), "axe");
}

#[test]
fn a_list_that_the_file_leaves_out_starts_from_the_factorys() {
    for (change, odds) in [
        ((|rig| rig.enter("Odds 1", "9")) as fn(&mut Rig), &[5, 9][..]),
        (|rig| rig.click("Add to Odds"), &[5, 7, 0]),
        (|rig| rig.click("Remove Odds 0"), &[7]),
        (|rig| rig.menu("Odds 0", "Move down"), &[7, 5]),
    ] {
        let mut rig = chest("{}");
        change(&mut rig);
        assert_eq!(rig.loaded::<Chest>("1").odds, odds);
        rig.click("Reset Odds");
        assert_eq!(rig.written("1", "props/odds"), "absent");
    }
}

#[test]
fn a_place_of_a_tuple_is_reset_without_being_taken_out() {
    let mut rig = chest("{}");
    rig.enter("Lock 0", "8");
    rig.enter("Lock 1", "brass");
    rig.click("Reset Lock 0");
    assert_eq!(rig.written("1", "props/lock"), r#"[3, "brass"]"#);
}

#[test]
fn a_key_is_renamed_in_place_and_never_over_another() {
    let mut rig = chest(r#"{"prices": {"axe": 4, "key": 1}}"#);
    rig.click("Add to Prices");
    rig.enter("Key of Prices key 2", "$node");
    rig.enter("Prices $node", "6");
    rig.enter("Key of Prices axe", "a/b");
    rig.enter("Key of Prices a/b", "key");
    assert_eq!(rig.written("1", "props/prices"), r#"{ "a/b": 4, "key": 1, "$$node": 6 }"#);
    assert_eq!(rig.loaded::<Chest>("1").prices["$node"], 6);
    assert_eq!(rig.desk().warnings, ["Chest already has a key “key”."]);
    rig.click("Remove Prices a/b");
    assert_eq!(rig.shown("Prices"), "2 entries");
}

#[test]
fn keys_keep_to_their_type() {
    let mut rig = chest("{}");
    rig.click("Add to Floors");
    rig.click("Add to Floors");
    rig.enter("Key of Floors 0", "-3");
    rig.enter("Key of Floors 1", "attic");
    assert_eq!(rig.written("1", "props/floors"), r#"{ "-3": false, "1": false }"#);

    rig.click("Add to Wards");
    rig.choose("Key of Wards Fire", "Frost");
    rig.click("Add to Wards");
    assert_eq!(rig.written("1", "props/wards"), r#"{ "Frost": 0, "Fire": 0 }"#);
    assert_eq!(rig.loaded::<Chest>("1").wards, [(Element::Fire, 0.0), (Element::Frost, 0.0)].into());
    assert!(!rig.has("Add to Wards"));
}

#[test]
fn a_set_says_when_items_are_equal() {
    let mut rig = chest(r#"{"tags": ["old"]}"#);
    rig.click("Add to Tags");
    assert!(!rig.says("Some items are equal"));
    rig.enter("Tags 1", "old");
    assert!(rig.says("Some items are equal"));
}

#[test]
fn a_long_list_shows_a_page() {
    let list = |len: u32| chest(&format!(r#"{{"odds": {:?}}}"#, (0..len).collect::<Vec<_>>()));
    let widgets = |rig: &Rig| rig.harness.root().children_recursive().count();
    let mut rig = list(100_000);
    assert_eq!(widgets(&rig), widgets(&list(100)));
    rig.click("Leap ahead of Odds");
    rig.click("Next page of Odds");
    assert_eq!(rig.shown("Odds 1600"), "1600");
    rig.click("Add to Odds");
    assert_eq!(rig.shown("Odds 100000"), "0");
    rig.click("Remove Odds 100000");
    assert_eq!(rig.shown("Odds 99999"), "99999");
}
