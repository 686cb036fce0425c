//! Saving a running scene.

use bevy_asset::UnapprovedPathMode;
use bevy_ecs::prelude::*;
use maquette_document::file::Expect;
use maquette_runtime::*;

use crate::support::*;

const FILE: &str = "levels/keep.scene.json";

#[test]
fn a_save_writes_what_the_game_changed_and_keeps_the_rest_as_written() {
    let text = format!("\u{feff}{}", KEEP.replace(r#""mood""#, r#""age": 1.50, "mood""#).replace('\n', "\r\n"));
    let (mut game, holder) = Game::playing(&[(FILE, &text)]);
    let scene = game.scene(holder);
    for hp in [17, 18] {
        game.enemy(holder, "1").hp = hp;
        assert_eq!(game.world().save_scene(scene).unwrap(), []);
        assert_eq!(game.read(FILE), text.replace("250", &hp.to_string()));
    }
}

#[test]
fn play_goes_on_undisturbed_after_a_save_and_a_new_copy_has_what_was_saved() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let (scene, yard) = (game.scene(holder), game.find(holder, "2"));
    let made = game.world().spawn((Enemy::default(), ChildOf(yard))).id();
    game.enemy(holder, "1").hp = 17;
    game.world().save_scene(scene).unwrap();
    game.enemy(holder, "1").hp = 3;
    game.settle();
    assert!(game.heard().reloaded.is_empty());

    game.edit(FILE, "grim", "merry");
    assert_eq!((game.enemy(holder, "1").hp, game.nodes(), game.parent(made)), (3, 5, Some(yard)));
    let copy = game.load(FILE);
    assert_eq!((game.enemy(copy, "1").hp, game.nodes()), (17, 10));
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let (scene, theirs) = (game.scene(holder), KEEP.replace("grim", "merry"));
    game.enemy(holder, "1").hp = 17;
    game.write(FILE, &theirs);
    assert!(matches!(game.world().save_scene(scene), Err(SaveError::File(error)) if error.is_changed()));
    assert_eq!(game.read(FILE), theirs);

    game.reload(FILE, &theirs);
    game.world().save_scene(scene).unwrap();
    assert_eq!(game.read(FILE), theirs.replace("250", "17"));
}

#[test]
fn a_saved_game_loads_from_another_folder_and_leaves_the_level_alone() {
    let text = level(r#"{"id": 1, "prefab": "orc.scene.json"}, {"id": 2}"#);
    let (mut game, holder) = Game::playing(&[(FILE, &text), ("levels/orc.scene.json", ORC)]);
    let (scene, taken) = (game.scene(holder), game.find(holder, "2"));
    game.enemy(holder, "1/7").hp = 1;
    game.world().despawn(taken);

    game.world().save_scene_as(scene, "saves/one.scene.json", Expect::Absent).unwrap();
    assert!(game.world().save_scene_as(scene, "saves/one.scene.json", Expect::Absent).is_err());
    assert_eq!(game.read(FILE), text);
    game.world().despawn(holder);
    let resumed = game.load("saves/one.scene.json");
    assert_eq!((game.enemy(resumed, "1/7").hp, game.nodes()), (1, 3));
}

#[test]
fn saving_under_the_scenes_own_name_does_not_double_what_the_game_made() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP)]);
    let (scene, yard) = (game.scene(holder), game.find(holder, "2"));
    game.world().spawn((Enemy::default(), ChildOf(yard)));
    game.world().save_scene_as(scene, FILE, Expect::Anything).unwrap();
    game.edit(FILE, "grim", "merry");
    assert_eq!(game.world().get::<Children>(yard).unwrap().len(), 2);
}

#[test]
fn a_saved_game_that_is_loaded_already_gives_its_latest_state() {
    let (mut game, holder) = Game::playing(&[(FILE, KEEP), ("quick.scene.json", KEEP)]);
    let (scene, quick) = (game.scene(holder), game.handle("quick.scene.json"));
    game.until(|game| game.server().is_loaded(&quick));
    game.enemy(holder, "1").hp = 17;
    game.world().save_scene_as(scene, "quick.scene.json", Expect::Anything).unwrap();
    game.world().entity_mut(holder).insert(SceneRoot(quick));
    game.wait_for(holder);
    assert_eq!(game.enemy(holder, "1").hp, 17);
}

#[test]
fn a_game_that_allows_it_saves_and_resumes_outside_its_assets() {
    let text = level(r#"{"id": 1, "prefab": "orc.scene.json"}"#);
    let mut game = Game::with_paths(UnapprovedPathMode::Allow, &[(FILE, &text), ("levels/orc.scene.json", ORC)]);
    let (mut holder, save) = (game.load(FILE), game.home.path().join("mes parties/one.scene.json"));
    // Each round saves over the file that it came from, and loads it again at once.
    for hp in [1, 2, 3] {
        let scene = game.scene(holder);
        game.enemy(holder, "1/7").hp = hp;
        game.world().save_scene_as(scene, &save, Expect::Anything).unwrap();
        game.world().despawn(holder);
        holder = game.load(save.to_str().unwrap());
        assert_eq!(game.enemy(holder, "1/7").hp, hp);
    }
}

#[test]
fn the_schema_is_exported_with_the_games_types() {
    let mut game = Game::with(&[]);
    let path = game.path("../maquette.schema.json");
    game.world().export_schema(&path).unwrap();
    assert!(game.read("../maquette.schema.json").contains("\"mood\""));
    let written = || path.metadata().unwrap().modified().unwrap();
    let first = written();
    game.world().export_schema(&path).unwrap();
    assert_eq!(written(), first);
}
