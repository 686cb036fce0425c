//! What the fuzz targets share. `README.md` tells how to run them.

#[path = "../../crates/maquette_document/tests/document/generate/mod.rs"]
pub mod generate;

use std::sync::Arc;

use generate::Rng;
use maquette_document::{AssetPath, Document, Library, Origin, Resolved};
use xxhash_rust::xxh3::xxh3_64;

const LAMP: &str = r#"{"id": 0, "children": [{"id": 3, "type": "Light", "props": {"to": {"$node": 0}}}]}"#;
const GATE: &str = r#"{"id": 0, "children": [{"id": 7, "type": "Camera"}, {"id": 9, "prefab": "lamp"}, {"id": 12}]}"#;

/// Where the scene under test lives.
pub fn home() -> AssetPath {
    AssetPath::rooted("level")
}

/// A library with some types, and the prefabs `lamp` and `gate`. It never reads the disk.
pub fn library() -> Library {
    let library = Library::new(Arc::new(generate::catalog(|| true)), Origin::default());
    for (path, text) in [("lamp", LAMP), ("gate", GATE)] {
        library.insert(&AssetPath::rooted(path), Ok(Arc::new(text.parse().unwrap())));
    }
    library
}

/// Random choices that are the same for the same input, new ids included.
pub fn rng_for(input: &[u8]) -> Rng {
    fastrand::seed(!xxh3_64(input));
    Rng::with_seed(xxh3_64(input))
}

/// Reads all that a world or a person could ask of a scene.
pub fn read_all(scene: &Resolved) {
    assert_eq!(scene.nodes().count(), scene.node_count());
    for (node, _) in scene.nodes() {
        let _ = (node.to_node(), node.path(), node.world_affine(), scene.find(&node.address()));
    }
    let _ = (scene.main_camera(), scene.is_damaged());
    scene.diagnostics().iter().for_each(|diagnostic| _ = diagnostic.render(false));
}

/// Checks that a document's text opens again, with as many nodes.
pub fn check_readable(document: &Document) {
    let again: Document = document.to_text().parse().unwrap();
    assert_eq!(again.node_count(), document.node_count());
}
