//! Making a prefab, unpacking an instance and applying overrides: text in, text out.

use std::{fs, path::Path};

use maquette_document::{
    AssetPath, Edit, EditError, Note, PrefabChange, PrefabChangeError, Project, Resolved, file::Fault,
};

use crate::{
    meaning::{outline, picture},
    support::*,
};

const LEVEL: &str = r#"{
  "id": 0,
  "name": "Keep",
  "children": [
    {
      "id": 1,
      "type": "Spatial",
      "name": "Gate",
      "transform": { "position": [4, 0, 0], "scale": [2, 2, 2] },
      "children": [
        { "id": 2, "type": "Door", "name": "Door", "props": { "guards": [{ "$node": 1 }, { "$node": 3 }], "hp": 1.50 } },
        { "id": 4, "type": "Model", "name": "Arch", "props": { "path": "arch.glb" } }
      ]
    },
    { "id": 3, "type": "Lever", "name": "Lever", "props": { "opens": { "$node": 2 } } }
  ]
}"#;

fn extract(scene: &Resolved, nodes: &[&str], to: &str) -> Result<PrefabChange, EditError> {
    scene.extract(nodes.iter().map(|node| scene.select(node).unwrap().key()), &AssetPath::rooted(to))
}

fn unpack(scene: &Resolved, node: &str) -> Result<PrefabChange, EditError> {
    scene.unpack(scene.select(node).unwrap().key())
}

fn carried_out(mut scene: Resolved, change: &PrefabChange) -> Resolved {
    change.prefab.iter().for_each(|prefab| scene.library().insert(&prefab.path, Ok(prefab.document.clone())));
    scene.apply(change.edit()).unwrap();
    scene
}

fn prefab_of(change: &PrefabChange) -> Resolved {
    open(&change.prefab.as_ref().unwrap().document.to_text())
}

#[test]
fn an_extracted_node_becomes_an_instance_with_the_same_id() {
    let scene = open_among(&[("levels/keep", LEVEL)]);
    let change = extract(&scene, &["1"], "prefabs/gate.scene.json").unwrap();
    let expected = r#"{
  "id": 0,
  "name": "Keep",
  "children": [
    {
      "id": 1,
      "prefab": "asset://prefabs/gate.scene.json",
      "name": "Gate",
      "transform": { "position": [4, 0, 0], "scale": [2, 2, 2] },
      "overrides": {
        "2/props/guards": [{ "$node": 1 }, { "$node": 3 }]
      }
    },
    { "id": 3, "type": "Lever", "name": "Lever", "props": { "opens": { "$node": "1/2" } } }
  ]
}"#;
    assert_eq!(change.document.to_text(), expected);
    let prefab = prefab_of(&change);
    assert_eq!(prefab.document().name().unwrap(), "gate");
    assert_eq!(value(&prefab, "1", "transform").unwrap(), r#"{ "scale": [2, 2, 2] }"#);
    assert_eq!(value(&prefab, "2", "props").unwrap(), r#"{ "guards": [{ "$node": 1 }, null], "hp": 1.50 }"#);
    assert_eq!(value(&prefab, "4", "props/path").unwrap(), r#""asset://levels/arch.glb""#);
    assert_eq!(picture(&scene), picture(&carried_out(scene.clone(), &change)));
}

#[test]
fn a_selection_goes_under_a_new_root_and_stays_where_it_was() {
    let scene = open_among(&[("keep", LEVEL)]);
    let change = extract(&scene, &["3", "1", "2"], "pair.scene.json").unwrap();
    assert_eq!(
        paths(&prefab_of(&change)),
        ["/pair", "/pair/Gate", "/pair/Gate/Door", "/pair/Gate/Arch", "/pair/Lever"]
    );
    let after = carried_out(scene.clone(), &change);
    assert_eq!(after.find(&change.node).unwrap().overrides().count(), 0);
    assert_eq!(target(&after, "/Keep/pair/Lever", "props/opens").unwrap(), "/Keep/pair/Gate/Door");
    for (old, new) in [("2", "/Keep/pair/Gate/Door"), ("3", "/Keep/pair/Lever")] {
        assert_eq!(scene.select(old).unwrap().world_affine(), after.select(new).unwrap().world_affine());
    }
}

#[test]
fn what_cannot_be_extracted_is_refused() {
    let user = r#"{"id": 0, "children": [{"id": 1, "prefab": "keep"}, {"id": 2, "name": "A"}, {"id": 2}]}"#;
    let scene = open_among(&[("user", user), ("keep", LEVEL)]);
    assert!(matches!(extract(&scene, &["1/2"], "new"), Err(EditError::Inherited(_))));
    assert!(matches!(extract(&scene, &["//A"], "new"), Err(EditError::Damaged(_))));
    for taken in ["user", "keep"] {
        assert!(matches!(extract(&scene, &["1"], taken), Err(EditError::PathInUse(_))));
    }
    let (key, odd) = (scene.select("1").unwrap().key(), scene.origin().path_of(Path::new("gate#2.scene.json")));
    assert_eq!(scene.extract([key], &odd).unwrap_err(), EditError::Unnameable(odd));
    let conflicted = open(r#"{"conflicts": [{"at": "1/name", "ours": "A"}], "root": {"id": 1}}"#);
    assert_eq!(extract(&conflicted, &["1"], "new").unwrap_err(), EditError::Conflicts);
}

const LAMP: &str = r#"{"id": 0, "name": "Lamp", "children": [{"id": 3, "type": "Light", "name": "Bulb"}]}"#;
const GATE: &str = r#"{"id": 0, "type": "Gate", "name": "Gate", "props": {"hp": 1, "lamp": {"$node": "9/3"}}, "children": [
    {"id": 7, "type": "Model", "name": "Arch", "props": {"path": "arch.glb"}},
    {"id": 9, "prefab": "lamp", "overrides": {"3/props/intensity": 1, "3/props/range": 5}},
    {"id": 12, "name": "Moss"}]}"#;
const USER: &str = r#"{"id": 0, "name": "R", "props": {"to": {"$node": "41/9/3"}}, "children": [
    {"id": 41, "prefab": "props/gate", "name": "North", "overrides": {
        "props/hp": 300, "7/props/path": "asset://props/new.glb", "9/3/props/intensity": 2, "12": {"$removed": true},
        "7/components/Lock": {"key": {"$node": 0}, "lamp": {"$node": "41/9"}}},
     "children": [{"id": 88, "name": "Moth", "under": "9/3"}]}]}"#;

fn user() -> Resolved {
    open_among(&[("user", USER), ("props/gate", GATE), ("props/lamp", LAMP)])
}

#[test]
fn unpacking_writes_out_one_prefab_and_leaves_those_inside_it() {
    let after = carried_out(user(), &unpack(&user(), "41").unwrap());
    assert_eq!(picture(&user()), picture(&after));
    assert!(after.select("41").unwrap().prefab().is_none());
    assert_eq!(value(&after, "/R/North/Arch", "props/path").unwrap(), r#""props/new.glb""#);
    assert_eq!(value(&after, "/R/North/Lamp", "prefab").unwrap(), r#""props/lamp""#);
    let overrides = value(&after, "/R/North/Lamp", "overrides").unwrap();
    assert_eq!(overrides, r#"{ "3/props/range": 5, "3/props/intensity": 2 }"#);
    assert_eq!(value(&after, "88", "under").unwrap(), "3");
}

#[test]
fn unpacking_loses_nothing_that_is_merely_idle() {
    let with = |members: &str| {
        let text = format!(r#"{{"id": 0, "children": [{{"id": 1, {members}}}]}}"#);
        unpack(&open_among(&[("user", &text), ("lamp", LAMP)]), "1").unwrap_err().to_string()
    };
    assert!(with(r#""prefab": "lamp", "overrides": {"5/props/x": 1}"#).contains("`5/props/x`, which has no effect"));
    assert!(with(r#""prefab": "lamp", "props": {"x": 1}"#).contains("`props`, which has no effect"));
    assert!(with(r#""prefab": "gone""#).contains("does not exist"));
    assert!(with(r#""type": "Node""#).contains("not an instance"));
}

#[test]
fn a_field_is_applied_to_the_prefab_that_the_instance_names() {
    let apply = |node: &str, field: &str| user().apply_to_prefab(&at(node).into(), Some(&field.into()));
    let text = |change: &PrefabChange| change.prefab.as_ref().unwrap().document.to_text();

    let change = apply("41/7", "props/path").unwrap();
    assert_eq!(text(&change), GATE.replace("arch.glb", "asset://props/new.glb"));
    assert_eq!(change.document.to_text(), USER.replace(r#" "7/props/path": "asset://props/new.glb","#, ""));
    assert_eq!(text(&apply("41/9/3", "props/intensity").unwrap()), GATE.replace("intensity\": 1", "intensity\": 2"));

    let change = apply("41", "name").unwrap();
    assert_eq!(text(&change), GATE.replace(r#""name": "Gate""#, r#""name": "North""#));
    assert_eq!(change.document.to_text(), USER.replace(r#" "name": "North","#, ""));

    assert!(matches!(apply("41/7", "components/Lock/key"), Err(EditError::LeavesPrefab { .. })));
    assert!(matches!(apply("41/7", "name"), Err(EditError::NothingToApply(_))));
    assert!(matches!(apply("88", "name"), Err(EditError::NotAnInstance(_))));
}

#[test]
fn applying_all_keeps_the_overrides_that_refer_outside() {
    let change = user().apply_to_prefab(&id(41).into(), None).unwrap();
    assert!(matches!(&change.notes[..], [Note::OverrideKept { node, .. }] if node == "/R/North/Arch"));
    let (prefab, after) = (prefab_of(&change), carried_out(user(), &change));
    assert_eq!(value(&prefab, "0", "props/hp").unwrap(), "300");
    assert!(prefab.select("12").is_err());
    assert_eq!(after.select("41").unwrap().written().unwrap().overrides().count(), 1);
    assert_eq!(picture(&user()), picture(&after));
}

/// A project whose `world` holds `keep` through a variant with another ending, and names its nodes in every way.
fn project_in(folder: &Path) -> Project {
    let project = Project::create(folder, Default::default()).unwrap();
    let world = r#"{"id": 0, "props": {"to": {"$node": "5/2"}}, "children": [{"id": 5, "prefab": "night.json",
        "overrides": {"2/props/hp": 9, "3/name": "L"}, "children": [{"id": 6, "under": 4}]}]}"#;
    let night = r#"{"id": 0, "prefab": "keep.scene.json", "overrides": {"4/enabled": false}}"#;
    let files =
        [("keep.scene.json", LEVEL), ("night.json", night), ("world.scene.json", world), ("z.scene.json", LAMP)];
    files.iter().for_each(|(name, text)| fs::write(project.asset_root().join(name), text).unwrap());
    fs::write(project.asset_root().join("baked.scene.json"), open(LAMP).bake().unwrap()).unwrap();
    project
}

#[test]
fn other_files_of_the_project_follow_and_a_change_cut_short_can_be_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let project = project_in(folder.path());
    let [keep, night, world] =
        ["keep.scene.json", "night.json", "world.scene.json"].map(|it| project.asset_root().join(it));
    let seen = || picture(&Project::locate(&world).unwrap().open(&world).unwrap().0);
    let expected = seen();
    let changes: [fn(&Resolved) -> _; 2] =
        [|scene| extract(scene, &["1"], "a/gate.scene.json"), |scene| unpack(scene, "1")];
    for make in changes {
        let commit = || {
            let (scene, stamp) = project.open(&keep).unwrap();
            project.commit_prefab_change(&make(&scene).unwrap(), &keep, stamp).unwrap()
        };
        let old = fs::read(&keep).unwrap();
        assert_eq!(commit(), [night.clone(), world.clone()]);
        assert_eq!(seen(), expected);
        fs::write(&keep, old).unwrap();
        assert!(commit().is_empty());
        assert_eq!(seen(), expected);
    }
}

#[test]
fn nothing_is_written_if_the_new_file_exists_or_a_scene_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let project = project_in(folder.path());
    let keep = project.asset_root().join("keep.scene.json");
    let (scene, stamp) = project.open(&keep).unwrap();
    let commit = |to| match project.commit_prefab_change(&extract(&scene, &["1"], to).unwrap(), &keep, stamp) {
        Err(PrefabChangeError::File(error)) => error.fault,
        other => unreachable!("{other:?}"),
    };
    assert!(matches!(commit("z.scene.json"), Fault::Exists));
    fs::write(project.asset_root().join("broken.scene.json"), "{").unwrap();
    assert!(matches!(commit("new.scene.json"), Fault::Refused(_)));
    assert_eq!(fs::read_to_string(&keep).unwrap(), LEVEL);
    assert_eq!(fs::read_dir(project.asset_root()).unwrap().count(), 6);
}

#[test]
fn a_variant_is_unpacked_down_to_its_base_and_keeps_the_ids_that_it_shares() {
    let night =
        r#"{"id": 0, "prefab": "lamp", "overrides": {"3/props/range": 2}, "children": [{"id": 5, "under": 3}]}"#;
    let open = |text| open_among(&[("user", text), ("night", night), ("lamp", LAMP)]);
    let scene = open(r#"{"id": 0, "prefab": "night", "overrides": {"props/to": {"$node": 5}}}"#);
    let after = carried_out(scene.clone(), &unpack(&scene, "0").unwrap());
    assert_eq!((outline(&after), after.instances().count()), (outline(&scene), 0));

    let clash = open(r#"{"id": 0, "prefab": "night", "children": [{"id": 3}]}"#);
    assert_eq!(unpack(&clash, "0").unwrap_err(), EditError::IdTaken(id(3)));
}

#[test]
fn a_reference_without_a_target_gains_none() {
    let scene = open_among(&[("keep", &LEVEL.replace(r#""opens": { "$node": 2 }"#, r#""opens": { "$node": "1/2" }"#))]);
    let after = carried_out(scene.clone(), &extract(&scene, &["1"], "gate").unwrap());
    assert_eq!(target(&after, "3", "props/opens"), None);
}

#[test]
fn bare_integers_in_a_list_are_reported_where_an_id_changes() {
    let list = r#"{"entities": [{"name": "A", "props": {"out": 2, "own": 1}}, {"parentFileLocalId": 0},
        {"name": "C", "props": {"in": 1, "top": 0}}]}"#;
    let field =
        |note: &Note| if let Note::MaybeReference { field, .. } = note { field.to_string() } else { note.to_string() };
    let mut scene = open(list);
    assert_eq!(
        extract(&scene, &["0"], "a").unwrap().notes.iter().map(field).collect::<Vec<_>>(),
        ["props/out", "props/in"]
    );
    assert_eq!(scene.apply(Edit::duplicate(id(0))).unwrap().notes.iter().map(field).collect::<Vec<_>>(), ["props/own"]);
}

#[test]
fn the_main_camera_stays_the_main_one() {
    let rig = r#"{"id": 0, "children": [{"id": 1, "type": "Camera", "name": "Rig", "main": true}]}"#;
    let level = r#"{"id": 0, "children": [{"id": 1, "type": "Camera", "name": "Own", "main": true}, {"id": 2, "prefab": "rig"}]}"#;
    let scene = open_among(&[("level", level), ("rig", rig)]);
    for change in [extract(&scene, &["1"], "own"), unpack(&scene, "2")] {
        let after = carried_out(scene.clone(), &change.unwrap());
        assert_eq!(after.main_camera().unwrap().name().unwrap(), "Own");
        assert_eq!(text_of(&after).matches("main").count(), 1);
    }
}

#[test]
fn a_flag_that_unpacking_brings_to_light_does_not_take_over() {
    let rig = r#"{"id": 0, "type": "Camera", "main": true}"#;
    let rigs = r#"{"id": 0, "children": [{"id": 1, "prefab": "rig"}, {"id": 2, "prefab": "rig"}]}"#;
    let level =
        r#"{"id": 0, "type": "Camera", "children": [{"id": 1, "prefab": "rigs", "overrides": {"2/main": false}}]}"#;
    let scene = open_among(&[("level", level), ("rigs", rigs), ("rig", rig)]);
    assert_eq!(picture(&scene), picture(&carried_out(scene.clone(), &unpack(&scene, "1").unwrap())));
}
