//! A headless game with an asset folder of its own.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Handle, UnapprovedPathMode};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::RunSystemOnce};
use bevy_reflect::Reflect;
use bevy_transform::TransformPlugin;
use maquette_runtime::*;
use tempfile::TempDir;

use crate::log;

#[derive(Component, Reflect, Default, Debug, Clone, PartialEq)]
pub struct Enemy {
    pub hp: u32,
    pub mood: String,
    pub friend: Option<Entity>,
}

/// A troll at /Keep/Troll, whose friend is an imp at /Keep/Yard/Imp.
pub const KEEP: &str = r#"{"version": 2, "root": {"id": 0, "name": "Keep", "children": [
  {"id": 1, "type": "Enemy", "name": "Troll", "transform": {"position": [1, 0, 0]},
   "props": {"hp": 250, "mood": "grim", "friend": {"$node": 3}}},
  {"id": 2, "name": "Yard", "children": [{"id": 3, "type": "Enemy", "name": "Imp", "props": {"hp": 5}}]}
]}}"#;

/// A prefab: an enemy with a pet.
pub const ORC: &str = r#"{"id": 0, "type": "Enemy", "name": "Orc", "props": {"hp": 30, "friend": {"$node": 7}},
  "children": [{"id": 7, "type": "Enemy", "name": "Wolf", "transform": {"position": [0, 0, 2]}, "props": {"hp": 8}}]}"#;

/// What scenes have announced.
#[derive(Resource, Default)]
pub struct Heard {
    pub ready: Vec<SceneReady>,
    pub reloaded: Vec<SceneReloaded>,
    pub failed: Vec<SceneFailed>,
    pub diagnostics: Vec<SceneDiagnostics>,
}

pub struct Game {
    pub app: App,
    pub home: TempDir,
}

impl Game {
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::with_paths(UnapprovedPathMode::default(), files)
    }

    pub fn with_paths(unapproved_path_mode: UnapprovedPathMode, files: &[(&str, &str)]) -> Self {
        log::start();
        let home = tempfile::Builder::new().prefix("jeu d'été ").tempdir().unwrap();
        let mut game = Self { app: App::new(), home };
        fs::create_dir(game.path("")).unwrap();
        files.iter().for_each(|(name, text)| game.write(name, text));
        let file_path = game.path("").to_str().unwrap().to_owned();
        let assets = AssetPlugin {
            file_path,
            unapproved_path_mode,
            watch_for_changes_override: Some(false),
            ..Default::default()
        };
        game.app
            .add_plugins((TaskPoolPlugin::default(), assets, TransformPlugin, SceneAssetPlugin))
            .register_node(NodeType::<Enemy>::new("Enemy", "Enemy"))
            .init_resource::<Heard>()
            .add_observer(|it: On<SceneReady>, mut heard: ResMut<Heard>| heard.ready.push(*it))
            .add_observer(|it: On<SceneReloaded>, mut heard: ResMut<Heard>| heard.reloaded.push(*it))
            .add_observer(|it: On<SceneFailed>, mut heard: ResMut<Heard>| heard.failed.push(it.clone()))
            .add_observer(|it: On<SceneDiagnostics>, mut heard: ResMut<Heard>| heard.diagnostics.push(it.clone()));
        game
    }

    /// A game that has loaded the first of `files`, and the entity that holds it.
    pub fn playing(files: &[(&str, &str)]) -> (Self, Entity) {
        let mut game = Self::with(files);
        let holder = game.load(files[0].0);
        (game, holder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("assets").join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    pub fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub fn handle(&self, name: &str) -> Handle<SceneAsset> {
        self.server().load(name.to_owned())
    }

    /// Runs frames until `is_done`. The deadline only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "it never happened");
            self.app.update();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Enough frames for all that needs no file to take effect.
    pub fn settle(&mut self) {
        (0..4).for_each(|_| self.app.update());
    }

    /// Waits for a line of the log that holds `word`.
    #[track_caller]
    pub fn logged(&mut self, word: &str) -> String {
        self.until(|_| !log::lines_with(word).is_empty());
        log::lines_with(word).remove(0)
    }

    pub fn hold(&mut self, name: &str) -> Entity {
        let root = SceneRoot(self.handle(name));
        self.world().spawn(root).id()
    }

    #[track_caller]
    pub fn wait_for(&mut self, holder: Entity) {
        self.until(|game| game.world().get::<SceneInstance>(holder).is_some());
    }

    #[track_caller]
    pub fn load(&mut self, name: &str) -> Entity {
        let holder = self.hold(name);
        self.wait_for(holder);
        holder
    }

    /// Changes a file, and tells the asset server as its watcher would.
    pub fn change(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write(name, bytes);
        self.server().reload(name.to_owned());
    }

    /// Replaces text in a file, and waits until a scene has followed.
    #[track_caller]
    pub fn edit(&mut self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{text}");
        self.reload(name, text.replacen(old, new, 1));
    }

    #[track_caller]
    pub fn reload(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        let before = self.heard().reloaded.len();
        self.change(name, bytes);
        self.until(|game| game.heard().reloaded.len() > before);
    }

    pub fn scene(&mut self, holder: Entity) -> SceneId {
        self.world().get::<SceneInstance>(holder).unwrap().id()
    }

    pub fn try_find(&mut self, within: Entity, node: &str) -> Result<Entity, FindError> {
        let find = |In((within, node)): In<(Entity, String)>, nodes: SceneNodes| nodes.find(within, &node);
        self.world().run_system_once_with(find, (within, node.to_owned())).unwrap()
    }

    #[track_caller]
    pub fn find(&mut self, within: Entity, node: &str) -> Entity {
        self.try_find(within, node).unwrap()
    }

    #[track_caller]
    pub fn enemy(&mut self, within: Entity, node: &str) -> Mut<'_, Enemy> {
        let entity = self.find(within, node);
        self.world().get_mut(entity).unwrap()
    }

    pub fn parent(&mut self, entity: Entity) -> Option<Entity> {
        self.world().get::<ChildOf>(entity).map(ChildOf::parent)
    }

    /// How many entities belong to scenes.
    pub fn nodes(&mut self) -> usize {
        self.world().query_filtered::<(), (With<SceneId>, Allow<Disabled>)>().iter(self.app.world()).count()
    }

    /// The codes of the next report of faults.
    #[track_caller]
    pub fn faults(&mut self) -> Vec<&'static str> {
        self.until(|game| !game.heard().diagnostics.is_empty());
        let report = self.world().resource_mut::<Heard>().diagnostics.remove(0);
        report.diagnostics.iter().map(|diagnostic| diagnostic.problem.code()).collect()
    }
}

/// A level whose root has these children.
pub fn level(children: &str) -> String {
    format!(r#"{{"id": 0, "name": "Level", "children": [{children}]}}"#)
}
