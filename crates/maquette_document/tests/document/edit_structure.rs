//! Edits of the hierarchy, text in and text out.

use maquette_document::{Edit, EditError, KeepPose, Place, Resolved};

use crate::support::*;

const TREE: &str = r#"{
  "version": 2,
  "root": {
    "id": 0,
    "children": [
      {
        "id": 1,
        "name": "A",
        "children": [
          {
            "id": 2
          }
        ]
      },
      {
        "id": 3
      }
    ]
  }
}
"#;

const LIST: &str = r#"{
  "version": 1,
  "entities": [
    { "fileLocalId": 1, "parentFileLocalId": -1 },
    { "fileLocalId": 2, "parentFileLocalId": 1 },
    { "fileLocalId": 3, "parentFileLocalId": -1 }
  ]
}
"#;

const LINE: &str = r#"{"id": 0, "children": [{"id": 1, "children": [{"id": 2}]}, {"id": 3}]}"#;

fn list(entities: &[(u32, i32)]) -> String {
    let line =
        |(id, parent): &(u32, i32)| format!("\n    {{ \"fileLocalId\": {id}, \"parentFileLocalId\": {parent} }}");
    let lines: Vec<_> = entities.iter().map(line).collect();
    format!("{{\n  \"version\": 1,\n  \"entities\": [{}\n  ]\n}}\n", lines.join(","))
}

#[test]
fn a_node_is_added_to_a_tree_spaced_like_its_neighbours() {
    let new = "{\n        \"id\": 9,\n        \"name\": \"N\"\n      }";
    let edit = |place| add(place, 9, r#"{"name": "N"}"#);
    check_edit(TREE, edit(Place::default()), &TREE.replace("3\n      }", &format!("3\n      }},\n      {new}")));
    let first = TREE.replacen("[\n      ", &format!("[\n      {new},\n      "), 1);
    check_edit(TREE, edit(before(0, 1)), &first);
    let only = "3,\n        \"children\": [\n          {\n            \"id\": 9\n          }\n        ]";
    check_edit(TREE, add(Place::under(id(3)), 9, "{}"), &TREE.replace('3', only));
}

#[test]
fn a_node_is_added_to_one_line() {
    check_edit(LINE, add(Place::default(), 9, "{}"), &LINE.replace("3}", r#"3}, { "id": 9 }"#));
    check_edit(LINE, add(before(1, 2), 9, "{}"), &LINE.replace(r#"{"id": 2"#, r#"{ "id": 9 }, {"id": 2"#));
    check_edit(LINE, add(Place::under(id(3)), 9, "{}"), &LINE.replace('3', r#"3, "children": [{ "id": 9 }]"#));
    let tight = LINE.replace(' ', "");
    check_edit(&tight, add(before(0, 3), 9, "{}"), &tight.replace(r#"{"id":3"#, r#"{"id":9},{"id":3"#));
}

#[test]
fn a_node_is_added_to_a_list() {
    check_edit(LIST, add(Place::default(), 9, "{}"), &list(&[(1, -1), (2, 1), (3, -1), (9, -1)]));
    check_edit(LIST, add(before(1, 2), 9, "{}"), &list(&[(1, -1), (9, 1), (2, 1), (3, -1)]));
    let one = "{\n  \"entities\": [\n    {\n      \"fileLocalId\": 9,\n      \"parentFileLocalId\": -1\n    }\n  ]\n}";
    check_edit("{\n  \"entities\": []\n}", add(Place::default(), 9, "{}"), one);
}

#[test]
fn a_wrong_addition_is_refused() {
    assert_eq!(refusal(open(TREE), add(Place::default(), 2, "{}")), EditError::IdTaken(id(2)));
    assert_eq!(refusal(open(TREE), add(Place::default(), 9, "[]")), EditError::NotAnObject);
    assert_eq!(refusal(open(TREE), add(before(0, 2), 9, "{}")), EditError::NotASibling);
    let nested = add(Place::default(), 9, r#"{"children": [{}]}"#);
    assert_eq!(refusal(open(TREE), nested), EditError::Structure("children".into()));
}

#[test]
fn removing_closes_the_gap() {
    check_edit(TREE, Edit::remove(id(3)), &TREE.replace(",\n      {\n        \"id\": 3\n      }", ""));
    let inner = "\n          {\n            \"id\": 2\n          }\n        ";
    check_edit(TREE, Edit::remove(id(2)), &TREE.replace(inner, ""));
    check_edit(LINE, Edit::remove(id(1)), r#"{"id": 0, "children": [{"id": 3}]}"#);
    check_edit(LIST, Edit::remove(id(1)), &list(&[(3, -1)]));
    let all = Edit::Batch(vec![Edit::remove(id(3)), Edit::remove(id(1))]);
    check_edit(LIST, all, "{\n  \"version\": 1,\n  \"entities\": []\n}\n");
}

#[test]
fn the_root_of_a_tree_stays() {
    for edit in [Edit::remove(id(0)), Edit::duplicate(id(0))] {
        assert_eq!(refusal(open(TREE), edit), EditError::Root);
    }
}

#[test]
fn a_moved_subtree_is_reindented() {
    let new = r#"{
  "version": 2,
  "root": {
    "id": 0,
    "children": [
      {
        "id": 3,
        "children": [
          {
            "id": 1,
            "name": "A",
            "children": [
              {
                "id": 2
              }
            ]
          }
        ]
      }
    ]
  }
}
"#;
    check_edit(TREE, Edit::move_to(id(1), Place::under(id(3))), new);
    let reordered = r#"{"id": 0, "children": [{"id": 3}, {"id": 1, "children": [{"id": 2}]}]}"#;
    check_edit(LINE, Edit::move_to(id(3), before(0, 1)), reordered);
    check_edit(LINE, Edit::move_to(id(1), Place::default()), reordered);
}

#[test]
fn an_entity_moves_in_its_list_only_when_its_order_needs_it() {
    check_edit(LIST, Edit::move_to(id(1), Place::under(id(3))), &list(&[(1, 3), (2, 1), (3, -1)]));
    check_edit(LIST, Edit::move_to(id(3), before(1, 2)), &list(&[(1, -1), (3, 1), (2, 1)]));
    check_edit(LIST, Edit::move_to(id(1), Place::default()), &list(&[(2, 1), (3, -1), (1, -1)]));
}

#[test]
fn a_move_keeps_the_world_pose_or_the_local_one() {
    let text = |first: &str, rest: &str| {
        format!(r#"{{"id": 0, "children": [{{"id": 1, "transform": {{"position": [10, 0, 0]}}{first}}}{rest}]}}"#)
    };
    let old = text("", r#", {"id": 2, "transform": {"position": [1, 2.0, 0]}}"#);
    let moved = |x| text(&format!(r#", "children": [{{"id": 2, "transform": {{"position": [{x}, 2.0, 0]}}}}]"#), "");
    check_edit(&old, Edit::move_to(id(2), Place::under(id(1))), &moved(-9));
    check_edit(&old, Edit::Move { node: id(2).into(), place: Place::under(id(1)), keep: KeepPose::Local }, &moved(1));
}

/// The scene's text after `edit`, with the random ids of the subtrees that it made replaced by 100, 101…
fn with_plain_ids(mut scene: Resolved, edit: Edit) -> String {
    let created = scene.apply(edit).unwrap().created;
    let nodes = created.into_iter().flat_map(|key| scene.node(key).unwrap().subtree());
    let ids = nodes.filter_map(|(node, _)| Some(node.written()?.id().to_string()));
    ids.zip(100..).fold(text_of(&scene), |text, (id, plain)| text.replace(&id, &plain.to_string()))
}

#[test]
fn a_duplicate_follows_its_original() {
    let new = LINE.replace(r#"{"id": 3"#, r#"{ "id": 100, "children": [{ "id": 101 }] }, {"id": 3"#);
    assert_eq!(with_plain_ids(open(LINE), Edit::duplicate(id(1))), new);
    let new = list(&[(1, -1), (2, 1), (100, -1), (3, -1), (101, 100)]);
    assert_eq!(with_plain_ids(open(LIST), Edit::duplicate(id(1))), new);
}

#[test]
fn pasting_into_another_file_rebases_paths_and_clears_references_that_leave() {
    let from = r#"{"id": 0, "children": [{"id": 1, "type": "T",
        "props": {"me": {"$node": 1}, "up": {"$node": 0}, "icon": {"$asset": "a.png"}}}]}"#;
    let from = open_among(&[("one/from", from)]);
    let clip = from.copy([from.select("1").unwrap().key()]);
    for clip in [clip.to_string().parse().unwrap(), clip] {
        let to = open_among(&[("two/to", r#"{"entities": []}"#)]);
        let props = r#"{ "me": { "$node": 100 }, "up": null, "icon": { "$asset": "asset://one/a.png" } }"#;
        let entity = format!(r#"{{ "fileLocalId": 100, "type": "T", "parentFileLocalId": -1, "props": {props} }}"#);
        let pasted = with_plain_ids(to, Edit::Paste { place: Place::default(), clip });
        assert_eq!(pasted, format!(r#"{{"entities": [{entity}]}}"#));
    }
}

#[test]
fn cut_and_paste_keeps_ids() {
    let mut scene = open_among(&[("level", LINE)]);
    let clip = scene.copy([scene.select("1").unwrap().key()]);
    scene.apply(Edit::remove(id(1))).unwrap();
    let new = r#"{"id": 0, "children": [{"id": 3}, { "id": 1, "children": [{ "id": 2 }] }]}"#;
    check_edit_in(scene, Edit::Paste { place: Place::default(), clip }, new);
}

#[test]
fn a_node_under_an_inherited_one_is_written_with_under() {
    let level = r#"{"id": 0, "children": [{"id": 1, "prefab": "p"}, {"id": 5}]}"#;
    let scene = || open_among(&[("level", level), ("p", LINE)]);
    let added = level.replace("\"p\"", r#""p", "children": [{ "id": 9, "under": 2 }]"#);
    check_edit_in(scene(), add(Place::under(at("1/2")), 9, "{}"), &added);
    let moved = r#"{"id": 0, "children": [{"id": 1, "prefab": "p", "children": [{"id": 5, "under": 2}]}]}"#;
    check_edit_in(scene(), Edit::move_to(id(5), Place::under(at("1/2"))), moved);
    assert!(matches!(refusal(scene(), Edit::move_to(at("1/2"), Place::default())), EditError::Inherited(_)));
}

#[test]
fn replacing_the_document_is_undone_too() {
    check_edit_in(open(TREE), Edit::Replace(open(LIST).document().clone()), LIST);
}
