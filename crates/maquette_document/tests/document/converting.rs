//! Save As, the other layout, and renumbering keep what a scene means.

use maquette_document::{AssetPath, Conversion, ConvertError, Converted, Layout, Note, Project as OnDisk, Resolved};

use crate::{generate::*, meaning::*, support::*};

fn convert(scene: &Resolved, to: &str, layout: Option<Layout>, renumber: bool) -> Result<Converted, ConvertError> {
    scene.convert(&scene.library().origin(Some(&AssetPath::rooted(to))), Conversion { layout, renumber })
}

#[test]
fn every_conversion_keeps_the_meaning() {
    for_each_seed(50, |rng| {
        let (scene, to) = (Project::random(rng, Faults::None).open(), pick(rng, &["a", "props/a", "levels/b/a"]));
        let (layout, renumber) = (pick(rng, &[None, Some(Layout::Tree), Some(Layout::List)]), rng.bool());
        let document = match convert(&scene, to, layout, renumber) {
            Err(ConvertError::Variant) => return,
            converted => converted.unwrap().document,
        };
        assert_eq!(document.layout(), layout.unwrap_or(scene.document().layout()));
        put(scene.library(), to, &document.to_text());
        let new = scene.library().open(&AssetPath::rooted(to)).unwrap();
        // An instance of a list has such a root above its top nodes too.
        put(scene.library(), "holder", r#"{"id": 0, "prefab": "levels/keep.scene.json"}"#);
        let gains_root = new.node_count() > scene.node_count();
        if gains_root && scene.roots().count() == 1 {
            return assert_eq!(paths(&new).len(), paths(&scene).len() + 1);
        }
        let old = if gains_root { scene.library().open(&AssetPath::rooted("holder")).unwrap() } else { scene.clone() };
        assert_same_lines(&picture(&old), &picture(&new), || format!("{}\n{}", text_of(&scene), text_of(&new)));
    });
}

#[test]
fn save_as_changes_the_guid_and_the_paths_and_no_other_byte() {
    let guid = "0b1e7c52-93d4-4f6a-8c15-7a2d9e40f3b8";
    let text = format!(
        "{{\"sceneGuid\":\"{guid}\",\r\n\t\"root\": {{\"id\": 4, \"type\": \"Model\", \"props\": {{\"path\": \"a.glb\", \"x\": 1.50}},
        \"components\": [{{\"type\": \"Odd\", \"data\": [{{\"$asset\": \"a.png#b\"}}, \"a.txt\"]}}]}}}}"
    );
    let document = convert(&open_among(&[("levels/keep", &text)]), "copy", None, false).unwrap().document;
    let expected = text.replace("a.glb", "levels/a.glb").replace("a.png", "levels/a.png");
    assert_ne!(document.guid().unwrap().to_string(), guid);
    assert_eq!(document.to_text(), expected.replace(guid, &document.guid().unwrap().to_string()));
}

#[test]
fn save_as_reports_a_string_in_unknown_data_that_names_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let project = OnDisk::create(folder.path(), Default::default()).unwrap();
    std::fs::write(project.asset_root().join("hum.ogg"), "").unwrap();
    let document =
        open(r#"{"type": "Odd", "name": "A", "props": {"sound": "hum.ogg", "word": "Dr. No"}}"#).document().clone();
    let scene = project.resolve(document, &project.asset_root().join("a.scene.json")).unwrap();
    let expected = Note::MaybePath { node: "/A".into(), field: "props/sound".into(), now: "asset://hum.ogg".into() };
    assert_eq!(convert(&scene, "b/a.scene.json", None, false).unwrap().notes, [expected]);
}

#[test]
fn several_top_nodes_go_under_a_new_root_and_unknown_members_stay() {
    let list = r#"{"name": "Yard", "sceneId": 3, "entities": [{"name": "A", "tag": 1}, {"name": "B"}]}"#;
    let tree = Resolved::standalone(convert(&open(list), "a", Some(Layout::Tree), false).unwrap().document);
    assert_eq!(paths(&tree), ["/Yard", "/Yard/A", "/Yard/B"]);
    assert_eq!(value(&tree, "0", "tag").unwrap(), "1");
    assert_eq!(tree.document().member("sceneId").unwrap().text(), "3");
}

#[test]
fn renumbering_follows_references_and_gives_no_target_to_one_that_had_none() {
    let list = r#"{"entities": [{"fileLocalId": 9, "name": "B", "parentFileLocalId": 7},
        {"fileLocalId": 7, "name": "A", "props": {"to": {"$node": 9}, "gone": {"$node": 1}, "bare": 9}}]}"#;
    let Converted { document, notes } = convert(&open(list), "a", None, true).unwrap();
    let scene = Resolved::standalone(document);
    assert_eq!([0, 1].map(|n| scene.find(&id(n).into()).unwrap().path()), ["/A", "/A/B"]);
    assert_eq!((target(&scene, "0", "props/to").unwrap(), target(&scene, "0", "props/gone")), ("/A/B".into(), None));
    assert!(matches!(notes[..], [Note::DanglingRenumbered { .. }, Note::MaybeReference { .. }]), "{notes:?}");
}

#[test]
fn a_conversion_that_would_lose_something_is_refused() {
    let cases = [
        (r#"{"entities": [{"children": 2}]}"#, Layout::Tree, "needs for its structure"),
        (r#"{"entities": [{"parentFileLocalId": 5}]}"#, Layout::Tree, "damaged"),
        (r#"{"root": {"children": [7]}}"#, Layout::List, "damaged"),
        (r#"{"root": {"prefab": "b"}}"#, Layout::List, "variant"),
        (r#"{"conflicts": [{"at": "0"}], "root": {}}"#, Layout::List, "conflicts"),
        (r#"{"root": {"children": [{"prefab": "a"}]}}"#, Layout::Tree, "as a prefab"),
    ];
    for (text, layout, cause) in cases {
        let error = convert(&open(text), "a", Some(layout), false).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
