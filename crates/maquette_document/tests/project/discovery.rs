//! Which project a scene lies in, which files a project has, and what they use.

use std::path::Path;

use maquette_document::{AssetPath, Project, project::scene_name};

use crate::folder_with;

#[track_caller]
fn assert_asset_root(files: &[(&str, &str)], start: &str, expected: &str) {
    let folder = folder_with(files);
    assert_eq!(Project::locate(&folder.path().join(start)).unwrap().asset_root(), folder.path().join(expected));
}

#[test]
fn the_nearest_settings_name_the_asset_root() {
    let files = [("maquette.toml", "assets = 'art'"), ("tools/maquette.toml", ""), ("tools/Assets/x", "")];
    assert_asset_root(&files, "art/assets/a.scene.json", "art");
    assert_asset_root(&files, "tools/../a.scene.json", "art");
    assert_asset_root(&files, "tools/a.scene.json", "tools/Assets");
}

#[test]
fn without_settings_it_is_the_nearest_assets_folder_or_the_scenes_own() {
    assert_asset_root(&[], "assets/mod/ASSETS/levels/a.scene.json", "assets/mod/ASSETS");
    assert_asset_root(&[("game/assets/x", "")], "game", "game/assets");
    assert_asset_root(&[], "levels/a.scene.json", "levels");
}

#[test]
fn a_project_has_neither_hidden_files_nor_caches_nor_other_projects() {
    let ours = ["assets/a.SCENE.JSON", "assets/b/scene.json", "drafts/c.vscene"];
    let others = [".git/x.scene.json", "target/x.scene.json", "mod/x.scene.json", "assets/myscene.json"];
    let markers = ["maquette.toml", "target/CACHEDIR.TAG", "mod/maquette.toml"];
    let folder =
        folder_with(&[&ours[..], &others, &markers].concat().into_iter().map(|name| (name, "")).collect::<Vec<_>>());
    let found = Project::locate(folder.path()).unwrap().scene_files().unwrap();
    assert_eq!(found, ours.map(|name| folder.path().join(name)));
}

#[test]
fn the_index_follows_paths_in_overrides_and_in_missing_types() {
    let level = r#"{"sceneGuid": "6f1c2a0e-5b7d-4c39-9a51-0d8e7f3b2c14", "sky": {"$asset": "sky.hdr"}, "root": {"children": [
        {"type": "Troll", "props": {"icon": [{"$asset": "asset://troll.png#face"}], "note": "Mind the gap."}},
        {"prefab": "../crate.scene.json", "overrides": {"props/material": "Oak", "props/path": "oak.glb"}}]}}"#;
    let folder = folder_with(&[
        ("assets/levels/a.scene.json", level),
        ("assets/crate.scene.json", r#"{"id": 0, "type": "Model"}"#),
        ("assets/broken.scene.json", "{"),
    ]);
    let index = Project::locate(folder.path()).unwrap().index().unwrap();
    let entry = index.get(&AssetPath::rooted("levels/a.scene.json")).unwrap();
    let uses: Vec<_> = entry.uses.iter().map(AssetPath::path).collect();
    assert_eq!(uses, ["crate.scene.json", "levels/oak.glb", "levels/sky.hdr", "materials/Oak.mat.json", "troll.png"]);
    assert!(entry.may_use.is_empty());
    assert_eq!(index.with_guid(entry.guid.unwrap()).count(), 1);
    assert_eq!(index.users_of(&AssetPath::rooted("materials")).count(), 1);
    assert_eq!(index.users_of(&AssetPath::rooted("material")).count(), 0);
    assert_eq!(index.unreadable().len(), 1);
}

#[test]
fn a_new_scene_is_named_after_its_file_or_folder() {
    for path in ["Keep.scene.json", "a/Keep.VSCENE", "Keep/scene.json", "Keep/scene.vscene", "Keep.json", "Keep"] {
        assert_eq!(scene_name(Path::new(path)), "Keep", "{path}");
    }
}
