//! Two branches of one small scene, made by edits and merged in both layouts and both ways round.

use std::sync::Arc;

use maquette_document::{
    AssetPath, Catalog, Conversion, Document, Edit, Layout, Resolved,
    catalog::{Field, Shape, TypeEntry, Variant},
    merge::Choice,
};

use crate::support::{library_of, text_of};

pub const GATE: &str = r#"{"root": {"id": 0, "type": "Enemy", "name": "Gate", "children": [
    {"id": 7, "type": "Enemy", "name": "Guard", "props": {"hp": 1}, "children": [{"id": 8, "name": "Hat"}]},
    {"id": 9, "type": "Model", "name": "Door", "components": [{"type": "Lock", "data": {"a": 1, "b": 1}}]}
]}}"#;

/// `Enemy` was `Monster`, with `health` for `hp` and the mood `Mad` for `Angry`. `Life` was `Health`, with `maximum`.
pub fn catalog() -> Catalog {
    let field = |name, former: &str, shape| Field { former: vec![former.into()], ..Field::new(name, shape) };
    let record = |fields| Shape::Struct { fields, default: None, open: true };
    let variant = |name: &str, former: &str, shape| Variant {
        name: name.into(),
        former: vec![former.into()],
        docs: String::new(),
        shape,
    };
    let variants = vec![variant("Angry", "Mad", None), variant("Hunting", "Chasing", Some(Shape::Node))];
    let mood = Shape::Enum { variants, tag: None };
    let enemy = record(vec![
        field("hp", "health", Shape::Float { double: false }),
        Field::new("mood", mood.clone()),
        Field::new("moods", Shape::List(Box::new(mood))),
        Field::new("home", Shape::Node),
        Field::new("icon", Shape::Asset { plain: false }),
    ]);
    let life = record(vec![field("max", "maximum", Shape::Float { double: false })]);
    let entry = |key: &str, former: &str, shape| {
        (key.to_owned(), TypeEntry { shape, former: vec![former.into()], ..TypeEntry::opaque(key, key) })
    };
    let mut catalog = Catalog::default();
    catalog.nodes.extend([entry("Enemy", "Monster", enemy)]);
    catalog.components.extend([entry("Life", "Health", life)]);
    catalog
}

/// A scene with the [`catalog`], beside the prefab `gate.scene.json`.
pub fn scene(text: &str) -> Resolved {
    let files = [("level.scene.json", text), ("gate.scene.json", GATE), ("plain.scene.json", r#"{"root": {"id": 0}}"#)];
    library_of(catalog(), &files).open(&AssetPath::rooted(files[0].0)).unwrap()
}

/// A tree whose root, 0, has these children.
pub fn level(children: &str) -> String {
    format!(r#"{{"root": {{"id": 0, "name": "Keep", "children": [{children}]}}}}"#)
}

pub fn edited(base: &Resolved, edits: &[Edit]) -> Resolved {
    let mut scene = base.clone();
    scene.apply(Edit::Batch(edits.to_vec())).unwrap();
    scene
}

pub fn merged(base: &Resolved, ours: &Resolved, theirs: &Resolved) -> Resolved {
    let merged = ours.merged_with(base.document(), theirs.document()).unwrap();
    scene(&merged.to_text())
}

pub fn merged_text(base: &str, ours: &str, theirs: &str) -> Resolved {
    merged(&scene(base), &scene(ours), &scene(theirs))
}

/// Merges two branches of `base`, as a tree and as a list, and gives `check` each result, with the choices that stand
/// for the first branch and for the second: each is ours once.
pub fn each_merge(base: &str, first: &[Edit], second: &[Edit], check: impl Fn(&Resolved, [Choice; 2])) {
    let tree = scene(base);
    let list = tree.convert(tree.origin(), Conversion { layout: Some(Layout::List), renumber: false });
    for base in [Some(tree.clone()), list.ok().map(|list| scene(&list.document.to_text()))].iter().flatten() {
        let (first, second) = (edited(base, first), edited(base, second));
        check(&merged(base, &first, &second), [Choice::Ours, Choice::Theirs]);
        check(&merged(base, &second, &first), [Choice::Theirs, Choice::Ours]);
    }
}

/// The place of each conflict, sorted.
pub fn places(scene: &Resolved) -> Vec<String> {
    let mut places: Vec<_> = scene.document().conflicts().into_iter().map(|conflict| conflict.at).collect();
    places.sort();
    places
}

/// Each record, without spaces.
pub fn records(scene: &Resolved) -> Vec<String> {
    scene.document().conflicts().iter().map(|conflict| conflict.to_json().to_string().replace(' ', "")).collect()
}

/// The scene with its conflicts settled: those at `at`, or all.
pub fn settled(open: &Resolved, at: Option<&str>, choice: Choice) -> Resolved {
    scene(&text_of(&edited(open, &[Edit::Resolve { at: at.map(str::to_owned), choice }])))
}

/// The names of the nodes beneath the root, nested in brackets: `A(B) C`.
pub fn shape(scene: &Resolved) -> String {
    fn of(node: maquette_document::NodeRef) -> String {
        let named = |child: maquette_document::NodeRef| match of(child) {
            inside if inside.is_empty() => child.name().unwrap().into_owned(),
            inside => format!("{}({inside})", child.name().unwrap()),
        };
        node.children().map(named).collect::<Vec<_>>().join(" ")
    }
    scene.roots().map(of).collect()
}

pub fn document(text: &str) -> Arc<Document> {
    Arc::new(text.parse().unwrap())
}
