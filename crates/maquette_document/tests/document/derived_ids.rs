//! One file may name a node of another only by ids that are written there.

use maquette_document::{AssetPath, Document, Edit, EditError, Place, Resolved};

use crate::support::*;

const BARE: &str = r#"{"name": "P", "children": [{"name": "c", "type": "Camera"}]}"#;

/// A level with an instance `1` of `outer`, which may use `inner`. Either way it has a node `/R/P/c` or `/R/P/Q/c`.
fn level(outer: &str, inner: &str) -> Resolved {
    let level = r#"{"id": 0, "name": "R", "children": [{"id": 1, "prefab": "outer"}, {"id": 2}]}"#;
    open_among(&[("level", level), ("outer", outer), ("inner", inner)])
}

/// Every way to name the node `c`.
fn edits(scene: &Resolved) -> Vec<Edit> {
    let (node, _) = scene.nodes().find(|(node, _)| node.is_camera()).unwrap();
    let reference = node.address().to_reference();
    vec![
        Edit::set(node, "props/fov", 3),
        Edit::remove(node),
        Edit::SetMain { node: node.into() },
        Edit::add(Place::under(node), "Node", "Guest"),
        Edit::move_to(id(2), Place::under(node)),
        Edit::set(id(2), "props/to", reference.clone()),
        Edit::set(id(1), "props/to", reference.clone()),
        add(Place::default(), 3, &format!(r#"{{"props": {{"to": {reference}}}}}"#)),
    ]
}

#[test]
fn an_edit_that_names_a_derived_id_is_refused_and_one_that_was_made_is_reported() {
    let written = r#"{"id": 0, "name": "Q", "children": [{"id": 5, "name": "c", "type": "Camera"}]}"#;
    let cases = [
        (BARE, BARE, "outer"),
        (r#"{"id": 0, "prefab": "inner"}"#, BARE, "inner"),
        (r#"{"id": 0, "children": [{"id": 4, "prefab": "inner"}]}"#, BARE, "inner"),
        (r#"{"id": 0, "children": [{"prefab": "inner"}]}"#, written, "outer"),
    ];
    for (outer, inner, file) in cases {
        for edit in edits(&level(outer, inner)) {
            let error = refusal(level(outer, inner), edit.clone());
            assert!(matches!(&error, EditError::UnwrittenId { prefab, .. } if prefab.path() == file), "{error}");

            let [formatted, formatted_inner] = [outer, inner].map(|it| it.parse::<Document>().unwrap().to_house_text());
            let mut scene = level(&formatted, &formatted_inner);
            scene.apply(edit).unwrap();
            assert!(!codes(&scene).contains(&"unwritten-id"));
            let mut scene = open_among(&[("level", &text_of(&scene)), ("outer", outer), ("inner", inner)]);
            assert!(codes(&scene).contains(&"unwritten-id"), "{}", text_of(&scene));
            scene.apply(Edit::Batch(vec![Edit::rename(id(1), "A"), Edit::rename(id(2), "B")])).unwrap();
        }
    }
}

#[test]
fn a_root_a_list_and_a_baked_prefab_need_no_ids() {
    level(BARE, BARE).apply(Edit::set(id(1), "props/hp", 3)).unwrap();
    let list = level(r#"{"entities": [{"name": "a"}, {"name": "c", "type": "Camera"}]}"#, BARE);
    let variant = level(r#"{"prefab": "inner"}"#, r#"{"children": [{"id": 5, "type": "Camera"}]}"#);
    let mut baked = level(BARE, BARE);
    let document = Document::from_bytes(open(BARE).bake().unwrap()).unwrap();
    baked.library().insert(&AssetPath::rooted("outer"), Ok(document.into()));
    baked.refresh().unwrap();
    for scene in [list, variant, baked] {
        edits(&scene).into_iter().for_each(|edit| _ = scene.clone().apply(edit).unwrap());
    }
}
