//! Moving files and folders, with every use following.

use std::fs;

use maquette_document::{
    Edit, Resolved,
    refactor::{AssetMove, Plan, RefactorError},
};

use crate::{on_disk::Game, support::text_of};

const LEVEL: &str = r#"{"sky": {"$asset": "asset://props/wood.png"}, "root": {"id": 0, "children": [
    {"id": 1, "type": "Model", "props": {"path": "asset://props/box.glb#Scene0", "material": "Wood"}},
    {"id": 2, "type": "Missing", "props": {"a": [{"$asset": "..\\props\\box.glb"}], "b": {"$asset": "near.png"}}},
    {"id": 3, "type": "Enemy", "props": {"icon": "asset://props/wood.png", "other": {"$asset": "asset://props2/x"}}},
    {"id": 4, "prefab": "asset://props/crate.scene.json",
     "overrides": {"5/props/path": "asset://props/box.glb", "5/props/material": "Wood"}}
]}}"#;

const CRATE: &str = r#"{"root": {"id": 0, "children": [
    {"id": 5, "type": "Model", "props": {"path": "box.glb", "sign": {"$asset": "../levels/near.png"}}},
    {"id": 6, "type": "Model", "props": {"path": "resource://cube.obj", "skin": {"$asset": "asset://props/wood.png"}}}
]}}"#;

const WOOD: &str = "\u{feff}{\"textures\": {\"diffuse\": {\"path\": \"asset://props/wood.png\"}}}\r\n";

fn game() -> Game {
    Game::new(&[
        ("levels/keep.scene.json", LEVEL),
        ("levels/near.png", "near"),
        ("materials/Wood.mat.json", WOOD),
        ("props/box.glb", "box"),
        ("props/box.glb.meta", "meta"),
        ("props/crate.scene.json", CRATE),
        ("props/crate.scene.json.meta", "scene meta"),
        ("props/wood.png", "wood"),
        ("props2/x", "x"),
    ])
}

fn plan(game: &Game, from: &str, to: &str) -> Result<Plan, RefactorError> {
    let project = game.project();
    project.plan_move(&AssetMove::new(&project, &game.path(from), &game.path(to))?, &|_, _| {})
}

fn moved(from: &str, to: &str) -> Game {
    let game = game();
    plan(&game, from, to).unwrap().commit().unwrap();
    game
}

/// The content of each file that the level and the materials name, directly or through prefabs.
fn reached(game: &Game) -> Vec<String> {
    let (project, mut found) = (game.project(), Vec::new());
    for path in project.scene_files().unwrap() {
        let (scene, _) = project.open(&path).unwrap();
        scene.file_links(|_, link| {
            let Some(file) = scene.origin().to_disk(&link.target(scene.origin())) else { return };
            let content = fs::read_to_string(&file).unwrap_or_else(|_| format!("no {}", file.display()));
            found.push(if content.contains('{') { "a scene or material".to_owned() } else { content });
        });
    }
    found.sort();
    found
}

const MOVES: [(&str, &str); 7] = [
    ("props/box.glb", "models/big crate.glb"),
    ("props/wood.png", "levels/wood.png"),
    ("props", "art/Höhle"),
    ("props/crate.scene.json", "levels/crate.scene.json"),
    ("levels/keep.scene.json", "props/keep.scene.json"),
    ("levels", "props/levels"),
    ("materials/Wood.mat.json", "materials/trees/Oak.mat.json"),
];

#[test]
fn a_moved_file_takes_its_meta_along_and_every_use_follows() {
    let game = moved("props/box.glb", "levels/crate.glb");
    assert_eq!([game.read("levels/crate.glb"), game.read("levels/crate.glb.meta")], ["box", "meta"]);
    assert!(!game.files().keys().any(|name| name.contains("box")));
    let level = LEVEL.replace("asset://props/box.glb", "crate.glb").replace(r"..\\props\\box.glb", "crate.glb");
    assert_eq!(game.read("levels/keep.scene.json"), level);
    assert_eq!(game.read("props/crate.scene.json"), CRATE.replace("box.glb", "asset://levels/crate.glb"));
}

#[test]
fn a_material_follows_its_texture_and_a_model_its_material() {
    assert_eq!(moved("props/wood.png", "oak.png").read("materials/Wood.mat.json"), WOOD.replace("props/wood", "oak"));
    let game = moved("materials/Wood.mat.json", "materials/Oak.mat.json");
    assert_eq!(game.read("levels/keep.scene.json"), LEVEL.replace("Wood", "Oak"));
}

#[test]
fn a_moved_scene_keeps_what_its_own_paths_mean() {
    let game = moved("props/crate.scene.json", "levels/crate.scene.json");
    assert_eq!(game.read("levels/crate.scene.json"), CRATE.replace("box.glb", "asset://props/box.glb"));
    assert_eq!(game.read("levels/crate.scene.json.meta"), "scene meta");
}

#[test]
fn after_any_move_every_path_leads_to_the_same_content() {
    let before = reached(&game());
    assert!(!before.iter().any(|content| content.starts_with("no ")), "{before:?}");
    for (from, to) in MOVES {
        assert_eq!(reached(&moved(from, to)), before, "{from} -> {to}");
    }
}

#[test]
fn a_move_that_was_made_by_other_means_is_followed() {
    for (from, to) in MOVES {
        let game = game();
        fs::create_dir_all(game.path(to).parent().unwrap()).unwrap();
        fs::rename(game.path(from), game.path(to)).unwrap();
        plan(&game, from, to).unwrap().commit().unwrap();
        assert_eq!(game.files(), moved(from, to).files(), "{from} -> {to}");
    }
}

#[test]
fn a_move_that_stopped_after_any_file_is_finished_by_running_it_again() {
    for (from, to) in MOVES {
        let (finished, whole) = (moved(from, to), plan(&game(), from, to).unwrap());
        for done in 0..whole.files.len() + whole.moves.len() {
            let game = game();
            let mut begun = plan(&game, from, to).unwrap();
            begun.moves.truncate(done.saturating_sub(begun.files.len()));
            begun.files.truncate(done);
            // A scene that is yet to move cannot be written at its new place.
            let _ = begun.commit();
            plan(&game, from, to).unwrap().commit().unwrap();
            assert_eq!(reached(&game), reached(&finished), "{from} -> {to} after {done}");
            assert!(game.files().keys().eq(finished.files().keys()), "{from} -> {to} after {done}");
        }
        let again = plan(&finished, from, to).unwrap_err();
        assert!(matches!(again, RefactorError::NothingToMove { .. }), "{again}");
    }
}

#[test]
fn a_gltf_model_keeps_its_buffers_and_images() {
    let model = |buffer: &str, image: &str| {
        format!(r#"{{"buffers": [{{"uri": "{buffer}"}}], "images": [{{"uri": "{image}"}}, {{"uri": "data:,a"}}]}}"#)
    };
    let old = model("hut.bin", "../old%20wood.png");
    for (from, to, place, new) in [
        ("old wood.png", "a/Tür 1.png", "a/hut.gltf", model("hut.bin", "T%C3%BCr%201.png")),
        ("a/hut.gltf", "hut.gltf", "hut.gltf", model("a/hut.bin", "old%20wood.png")),
        ("a", "b/c", "b/c/hut.gltf", model("hut.bin", "../../old%20wood.png")),
    ] {
        let game = Game::new(&[("a/hut.gltf", &old), ("a/hut.bin", ""), ("old wood.png", ""), ("lfs.gltf", "version")]);
        let mut stopped = plan(&game, from, to).unwrap();
        stopped.moves.clear();
        stopped.commit().unwrap();
        plan(&game, from, to).unwrap().commit().unwrap();
        assert_eq!(game.read(place), new);
    }
}

#[test]
fn a_string_that_may_be_a_path_is_reported_and_left_alone() {
    let level = r#"{"type": "Missing", "props": {"maybe": "box.glb", "words": "a box.glb"}}"#;
    let game = Game::new(&[("a.scene.json", level), ("box.glb", "")]);
    let plan = plan(&game, "box.glb", "crate.glb").unwrap();
    let notes: Vec<_> = plan.files[0].rewrite.notes.iter().map(ToString::to_string).collect();
    assert_eq!(notes, [r#"/: `props/maybe` may be a path; if so, it must now read "crate.glb""#]);
    plan.commit().unwrap();
    assert_eq!(game.read("a.scene.json"), level);
}

#[test]
fn conflicts_and_prefabs_of_any_name_follow_too() {
    let level = r#"{"conflicts": [{"at": "0/props/path", "theirs": "box.glb"}],
        "root": {"id": 0, "type": "Model", "children": [{"id": 1, "prefab": "part.json"}]}}"#;
    let part = r#"{"type": "Model", "props": {"path": "box.glb"}}"#;
    let game = Game::new(&[("level.json", level), ("part.json", part), ("data.json", part), ("box.glb", "")]);
    plan(&game, "box.glb", "crate.glb").unwrap().commit().unwrap();
    let expected = [level.replace("box", "crate"), part.replace("box", "crate"), part.to_owned()];
    assert_eq!(["level.json", "part.json", "data.json"].map(|name| game.read(name)), expected);
}

#[test]
fn a_move_that_would_lose_or_break_something_is_refused() {
    let game = game();
    game.write("taken.glb.meta", "");
    let before = game.files();
    for (from, to, cause) in [
        ("props/box.glb", "props/wood.png", "exists"),
        ("props/box.glb", "taken.glb", "taken.glb.meta"),
        ("props/none.glb", "x.glb", "none.glb"),
        ("props", "props/inner", "into itself"),
        ("props/box.glb", "../box.glb", "inside the project's assets"),
        ("props/box.glb", "a#b.glb", "starts a label"),
        ("materials/Wood.mat.json", "Wood.mat.json", "must stay in `materials`"),
        ("", "../other", "inside the project's assets"),
    ] {
        let error = plan(&game, from, to).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(game.files(), before);
    for broken in ["broken.scene.json", "materials/broken.mat.json"] {
        game.write(broken, "<<<<<<< ours");
        assert!(plan(&game, "props2", "props3").unwrap_err().to_string().contains("broken"));
        fs::remove_file(game.path(broken)).unwrap();
    }
}

#[test]
fn an_open_scene_follows_with_its_unsaved_edits() {
    for (from, to) in MOVES {
        let game = game();
        let project = game.project();
        let rename =
            |scene: &mut Resolved| _ = scene.apply(Edit::rename(scene.select("1").unwrap(), "Unsaved")).unwrap();
        let (mut open, _) = project.open(&game.path("levels/keep.scene.json")).unwrap();
        rename(&mut open);

        let moved = AssetMove::new(&project, &game.path(from), &game.path(to)).unwrap();
        let (rewrite, origin) = (moved.rewrite(&open).unwrap(), moved.origin_after(open.origin()));
        project.plan_move(&moved, &|_, _| {}).unwrap().commit().unwrap();

        let (mut on_disk, _) = game.project().open(&origin.to_disk(origin.file().unwrap()).unwrap()).unwrap();
        rename(&mut on_disk);
        assert_eq!(rewrite.text.unwrap_or_else(|| text_of(&open)), text_of(&on_disk), "{from} -> {to}");
    }
}
