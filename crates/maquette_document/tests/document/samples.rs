//! A frozen file of each version of each format. They are never edited: a new version gets a new file.

use std::sync::Arc;

use maquette_document::{AssetPath, Catalog, Document, Layout, Resolved};

use crate::{meaning::picture, support::*};

const LAMP: &str = r#"{"id": 0, "name": "Lamp", "children": [{"id": 3, "name": "Bulb"}]}"#;
const GATE: &str = r#"{"id": 0, "children": [{"id": 7, "name": "Arch"}, {"id": 9, "prefab": "lamp"}, {"id": 12}]}"#;
const TREE_2: &[u8] = include_bytes!("samples/tree-2.scene.json");

fn sample(bytes: &[u8], layout: Layout) -> Resolved {
    let library = library_of(Catalog::default(), &[("gate", GATE), ("lamp", LAMP)]);
    library.insert(&AssetPath::rooted("yard"), Ok(Arc::new(Document::from_bytes(bytes.to_vec()).unwrap())));
    let scene = library.open(&AssetPath::rooted("yard")).unwrap();
    assert_eq!((scene.document().layout(), text_of(&scene).as_bytes()), (layout, bytes));
    assert!(scene.diagnostics().iter().all(|found| !found.is_error()), "{:?}", codes(&scene));
    scene
}

#[test]
fn a_tree_of_version_1_opens_with_the_ids_that_it_always_had() {
    let scene = sample(include_bytes!("samples/tree-1.scene.json"), Layout::Tree);
    let nodes: Vec<_> = scene.nodes().map(|(node, _)| format!("{} {}", node.address(), node.path())).collect();
    assert_eq!(
        nodes,
        [
            "174123196077938 /Yard",
            "206371659001993 /Yard/Sun",
            "66881544941579 /Yard/Mill",
            "278220319037685 /Yard/Mill/",
            "116933354377812 /Yard/Mill/"
        ]
    );
    assert_eq!(scene.select("/Yard/Sun").unwrap().pose().euler.to_array(), [50.0, -30.0, 0.0]);
}

#[test]
fn a_tree_of_version_2_opens() {
    let scene = sample(TREE_2, Layout::Tree);
    let inside = ["/Yard/North/Arch", "/Yard/North/Lamp", "/Yard/North/Lamp/Bulb", "/Yard/North/Lamp/Bulb/Moth"];
    assert_eq!(paths(&scene)[5..], inside);
    assert_eq!(scene.main_camera().unwrap().path(), "/Yard/Main");
    assert_eq!(target(&scene, "83920174455102", "props/watches").unwrap(), inside[2]);
    assert_eq!(target(&scene, "41/9/3", "props/to").unwrap(), "/Yard/Main");
    assert_eq!(value(&scene, "41/7", "components/Flicker/hz").unwrap(), "8");
    let ogre = scene.select("/Yard/Ogre").unwrap();
    assert_eq!((ogre.enabled(), ogre.pose().position.to_array()), (false, [4.0, 0.0, -2.0]));
}

#[test]
fn a_list_of_version_1_opens() {
    let scene = sample(include_bytes!("samples/list-1.scene.json"), Layout::List);
    assert_eq!(paths(&scene), ["/Ogre", "/Ogre/Hat", "/Lamp", "/Lamp/Bulb"]);
    assert_eq!(target(&scene, "1", "components/Wears").unwrap(), "/Ogre/Hat");
    assert!(!scene.select("9/3").unwrap().enabled());
}

#[test]
fn a_bare_node_opens() {
    let scene = sample(include_bytes!("samples/bare.scene.json"), Layout::Bare);
    assert_eq!(value(&scene, "/Crate/Box", "props/path").unwrap(), r#""resource://cube.obj""#);
}

#[test]
fn a_baked_scene_of_version_1_opens_without_its_prefabs() {
    let baked = Resolved::standalone(Document::from_bytes(include_bytes!("samples/baked-1.bin").into()).unwrap());
    assert_eq!(picture(&baked), picture(&sample(TREE_2, Layout::Tree)));
}
