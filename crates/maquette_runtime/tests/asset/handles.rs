//! `Handle` fields load their assets and are written back as paths.

use bevy_asset::{Asset, AssetApp, AssetLoader, Assets, Handle, LoadContext, io::Reader};
use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, TypePath};
use maquette_runtime::*;

use crate::{log, support::*};

const FILE: &str = "levels/inn.scene.json";
const INN: &str = r#"{"id": 0, "type": "Bard", "props": {
  "tips": 1, "song": {"$asset": "first.song"}, "encores": ["asset://songs/second.song"]}}"#;

#[derive(Asset, Reflect)]
struct Song(Vec<u8>);

#[derive(TypePath)]
struct SongLoader;

impl AssetLoader for SongLoader {
    type Asset = Song;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> std::io::Result<Song> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Song(bytes))
    }
}

#[derive(Component, Reflect, Default, Clone)]
struct Bard {
    tips: u32,
    song: Handle<Song>,
    encores: Vec<Handle<Song>>,
}

/// A build that has bards, and that has never heard of songs.
fn server(inn: &str) -> Game {
    let mut game = Game::with(&[(FILE, inn), ("levels/first.song", "la"), ("songs/second.song", "di")]);
    game.app.register_node(NodeType::<Bard>::new("Bard", "Bard"));
    game
}

fn client(inn: &str) -> Game {
    let mut game = server(inn);
    game.app.init_asset::<Song>().register_asset_loader(SongLoader);
    game
}

fn bard(game: &mut Game, holder: Entity) -> Mut<'_, Bard> {
    let bard = game.find(holder, "0");
    game.world().get_mut(bard).unwrap()
}

fn words(game: &mut Game, song: &Handle<Song>) -> Vec<u8> {
    game.until(|game| game.server().is_loaded(song));
    game.world().resource::<Assets<Song>>().get(song).unwrap().0.clone()
}

/// Saves with other tips, which must be all that changes.
fn check_paths_are_kept(game: &mut Game, holder: Entity) {
    let (scene, text) = (game.scene(holder), game.read(FILE));
    bard(game, holder).tips = 2;
    game.world().save_scene(scene).unwrap();
    assert_eq!(game.read(FILE), text.replace(r#""tips": 1"#, r#""tips": 2"#));
}

#[test]
fn handles_load_their_assets_and_are_saved_as_paths() {
    let mut game = client(INN);
    let holder = game.load(FILE);
    let Bard { song, encores, .. } = bard(&mut game, holder).clone();
    assert_eq!([words(&mut game, &song), words(&mut game, &encores[0])], [b"la", b"di"]);
    check_paths_are_kept(&mut game, holder);

    bard(&mut game, holder).song = encores[0].clone();
    let scene = game.scene(holder);
    game.world().save_scene(scene).unwrap();
    assert!(game.read(FILE).contains(r#""song": {"$asset": "asset://songs/second.song"}"#), "{}", game.read(FILE));
}

#[test]
fn a_reload_gives_a_changed_path_its_asset() {
    let mut game = client(INN);
    let holder = game.load(FILE);
    game.edit(FILE, "first.song", "../songs/second.song");
    let song = bard(&mut game, holder).song.clone();
    assert_eq!(words(&mut game, &song), b"di");
}

#[test]
fn a_headless_server_keeps_the_paths_that_it_cannot_load() {
    let mut game = server(INN);
    let holder = game.load(FILE);
    assert_eq!(bard(&mut game, holder).song, Handle::default());
    check_paths_are_kept(&mut game, holder);
    game.settle();
    assert!(game.heard().diagnostics.is_empty());
}

#[test]
fn a_path_that_is_missing_or_outside_is_logged_and_kept() {
    let mut game = client(&INN.replace("first", "lost").replace("asset://songs/second", "../../banned"));
    game.write("../banned.song", "no");
    let holder = game.load(FILE);
    game.logged("lost.song");
    game.logged("banned.song");
    assert_eq!(bard(&mut game, holder).encores, [Handle::default()]);
    check_paths_are_kept(&mut game, holder);
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_device_is_never_opened() {
    let mut game = client(&INN.replace("first", "piped").replace("songs/second", "endless"));
    assert!(std::process::Command::new("mkfifo").arg(game.path("levels/piped.song")).status().unwrap().success());
    std::os::unix::fs::symlink("/dev/zero", game.path("endless.song")).unwrap();
    let holder = game.load(FILE);
    for name in ["piped.song", "endless.song"] {
        assert!(log::lines_with(name)[0].contains("a device, a pipe"));
    }
    assert_eq!(bard(&mut game, holder).song, Handle::default());
    check_paths_are_kept(&mut game, holder);
}
