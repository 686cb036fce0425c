//! What `diff` says, in words and as JSON.

use maquette_document::{
    Conversion, Edit, Layout, Library, Origin, Place, Resolved,
    merge::{Diff, diff},
};

use crate::{
    branches::{edited, level, scene},
    merge::{under, xyz},
    support::{add, at, before, id},
};

fn between(old: &Resolved, new: &Resolved) -> Diff {
    diff(Some(old.document()), Some(new.document()), new.library(), new.origin())
}

fn of_edits(base: &str, edits: &[Edit]) -> Diff {
    between(&scene(base), &edited(&scene(base), edits))
}

#[test]
fn each_kind_of_change_has_its_words() {
    let edits = [
        Edit::set(id(1), "props/hp", 250),
        Edit::unset(id(1), "props/loot"),
        Edit::set(id(1), "components/Life/max", 3),
        under(4, 1),
        Edit::remove(id(2)),
        Edit::rename(id(3), "W"),
        add(Place::under(id(3)), 50, r#"{"name": "New"}"#),
        Edit::SetFileMember { key: "fog".into(), value: Some(true.into()) },
    ];
    let expected = r#"changed   the file: fog (none) -> true
changed   /Keep/X (1): props/hp 100 -> 250
changed   /Keep/X (1): props/loot [1, 2] -> (none)
changed   /Keep/X (1): components/Life (none) -> { "max": 3 }
moved     /Keep/X/Kid (4): from /Keep/Y (2) to /Keep/X (1)
renamed   /Keep/W (3): "Z" -> "W"
added     /Keep/W/New (50): { "name": "New" }
removed   /Keep/Y (2): { "name": "Y" }
"#;
    assert_eq!(of_edits(&xyz(), &edits).to_string(), expected);
}

#[test]
fn a_reordering_names_the_fewest_nodes() {
    let found = of_edits(&xyz(), &[Edit::move_to(id(3), before(0, 1))]);
    assert_eq!(found.to_string(), "reordered /Keep/Z (3): now first\n");
}

#[test]
fn an_override_is_told_as_one() {
    let found = of_edits(
        &level(r#"{"id": 41, "name": "G", "prefab": "gate.scene.json"}"#),
        &[Edit::set(at("41/7"), "props/hp", 5)],
    );
    assert_eq!(found.to_string(), "changed   /Keep/G (41): override 7/props/hp (none) -> 5\n");
}

#[test]
fn a_path_leads_through_inherited_parents() {
    let base = level(r#"{"id": 41, "name": "G", "prefab": "gate.scene.json"}, {"id": 2, "name": "Gull"}"#);
    let perch = Edit::move_to(id(2), Place::under(at("41/8")));
    let moved = |parent| format!("moved     {parent}/Gull (2): from /Keep (0) to {parent} (41/8)\n");
    let (old, new) = (scene(&base), edited(&scene(&base), &[perch]));
    assert_eq!(between(&old, &new).to_string(), moved("/Keep/G/Guard/Hat"));

    let alone = diff(Some(old.document()), Some(new.document()), &Library::default(), &Origin::default());
    assert_eq!(alone.to_string(), moved("/Keep/G/…"));

    let renamed = between(&old, &edited(&new, &[Edit::rename(at("41/7"), "A/B")])).to_string();
    assert!(renamed.ends_with(&moved("/Keep/G/A~1B/Hat")), "{renamed}");
}

#[test]
fn json_has_the_values_as_they_are_written() {
    let found = of_edits(&xyz(), &[Edit::set(id(1), "props/hp", u64::MAX), under(4, 3)]).to_json().to_string();
    let expected = serde_json::json!([
        {"change": "changed", "id": 1, "path": "/Keep/X", "field": "props/hp", "old": 100, "new": u64::MAX},
        {"change": "moved", "id": 4, "path": "/Keep/Z/Kid", "old": {"$node": 2}, "new": {"$node": 3}},
    ]);
    assert_eq!(found.parse::<serde_json::Value>().unwrap(), expected);
}

#[test]
fn formatting_ids_layout_and_former_names_are_no_change() {
    let old =
        scene(r#"{"root": {"name": "A", "type": "Monster", "props": {"health": 1.50, "s": "é"}, "children": []}}"#);
    let respelled =
        scene("\u{feff}{\r\n\"root\":{\"props\":{\"s\":\"\\u00e9\",\"hp\":15e-1},\"type\":\"Enemy\",\"name\":\"A\"}}");
    let list = old.convert(old.origin(), Conversion { layout: Some(Layout::List), renumber: false }).unwrap().document;
    let list = edited(&scene(&list.to_text()), &[Edit::SetFileMember { key: "sceneGuid".into(), value: None }]);
    for new in [respelled, list] {
        assert_eq!(between(&old, &new).to_string(), "");
    }
}

#[test]
fn space_inside_a_string_is_a_change() {
    for (old, new) in [("a b", "ab"), (r#"\" b"#, r#"\"b"#), (r"\\", r"\\ ")] {
        let [old, new] = [old, new].map(|note| scene(&format!(r#"{{"type": "Node", "note": "{note}"}}"#)));
        assert_eq!(between(&old, &new).differences.len(), 1);
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let text = of_edits(&xyz(), &[Edit::rename(id(3), "a\n\u{1b}[2J")]).to_string();
    assert!(!text.trim_end().contains(char::is_control), "{text}");
}
