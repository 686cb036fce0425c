//! What the tests share: opening text, naming nodes, and checking an edit text in, text out.

use std::sync::Arc;

use maquette_document::{
    Address, AssetPath, Catalog, Document, Edit, EditError, JsonBuf, Library, NodeId, Origin, Place, Resolved,
};

pub fn open(text: &str) -> Resolved {
    Resolved::standalone(text.parse::<Document>().unwrap())
}

/// A library of these files, each a path from the asset root and its text.
pub fn library_of(catalog: Catalog, files: &[(&str, &str)]) -> Library {
    let library = Library::new(Arc::new(catalog), Origin::default());
    files.iter().for_each(|(path, text)| put(&library, path, text));
    library
}

pub fn put(library: &Library, path: &str, text: &str) {
    library.insert(&AssetPath::rooted(path), Ok(Arc::new(text.parse().unwrap())));
}

/// Opens the first of `files`, with the others as its prefabs.
pub fn open_among(files: &[(&str, &str)]) -> Resolved {
    library_of(Catalog::default(), files).open(&AssetPath::rooted(files[0].0)).unwrap()
}

pub fn text_of(scene: &Resolved) -> String {
    scene.document().to_text()
}

pub fn json(text: &str) -> JsonBuf {
    text.parse().unwrap()
}

pub fn id(number: u32) -> NodeId {
    number.into()
}

pub fn at(address: &str) -> Address {
    address.parse().unwrap()
}

pub fn add(place: Place, number: u32, node: &str) -> Edit {
    Edit::Add { place, id: Some(id(number)), node: json(node) }
}

pub fn before(parent: u32, sibling: u32) -> Place {
    Place { parent: Some(id(parent).into()), before: Some(id(sibling).into()) }
}

/// The value at `field` of the node that `selector` names, on one line.
pub fn value(scene: &Resolved, selector: &str, field: &str) -> Option<String> {
    Some(scene.select(selector).unwrap().value(&field.into())?.as_json().to_inline().to_string())
}

/// The path of the node that the reference at `field` leads to.
pub fn target(scene: &Resolved, selector: &str, field: &str) -> Option<String> {
    let reference = scene.select(selector).unwrap().value(&field.into()).unwrap();
    let address = Address::from_reference(reference.as_json()).or_else(|| Address::from_json(reference.as_json()))?;
    Some(scene.find(&address)?.path())
}

/// The path of every node, in hierarchy order.
pub fn paths(scene: &Resolved) -> Vec<String> {
    scene.nodes().map(|(node, _)| node.path()).collect()
}

/// The code of every diagnostic, in the file's order.
pub fn codes(scene: &Resolved) -> Vec<&'static str> {
    scene.diagnostics().iter().map(|diagnostic| diagnostic.problem.code()).collect()
}

/// Checks that `edit` turns `old` into `new`, and that undo and redo give the bytes back.
///
/// Text of several lines is tried with other line ends, with tabs and with a BOM too.
#[track_caller]
pub fn check_edit(old: &str, edit: Edit, new: &str) {
    let spacings: [fn(&str) -> String; 5] = [
        str::to_owned,
        |text| text.replace('\n', "\r\n"),
        |text| text.replace("  ", "\t"),
        |text| text.replace("  ", "    ").replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
    ];
    for respace in spacings {
        check_edit_in(open(&respace(old)), edit.clone(), &respace(new));
    }
}

#[track_caller]
pub fn check_edit_in(mut scene: Resolved, edit: Edit, new: &str) {
    let old = text_of(&scene);
    let undo = scene.apply(edit).unwrap().undo;
    assert!(text_of(&scene) == new, "expected\n{new}\nfound\n{}", text_of(&scene));
    let redo = scene.undo(undo);
    assert_eq!(text_of(&scene), old, "after undo");
    scene.undo(redo);
    assert_eq!(text_of(&scene), new, "after redo");
}

/// Why `edit` is refused. It must leave the text alone.
#[track_caller]
pub fn refusal(mut scene: Resolved, edit: Edit) -> EditError {
    let old = text_of(&scene);
    let error = scene.apply(edit).unwrap_err();
    assert_eq!(text_of(&scene), old);
    error
}
