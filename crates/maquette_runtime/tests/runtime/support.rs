//! What the tests share: a world with one scene, and checking a capture text in, text out.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use maquette_document::{AssetPath, Document, Edit, JsonBuf, Layout, Library, Origin, Resolved};
use maquette_runtime::{
    CaptureNote, ComponentType, LoadedScene, NodeType, NodeTypeRegistry, SceneId, SceneWorld, SpawnOptions,
};

pub fn json(text: &str) -> JsonBuf {
    text.parse().unwrap()
}

/// Where the tests' levels live.
fn origin() -> Origin {
    Origin::default().moved_to(AssetPath::rooted("levels/keep.scene.json"))
}

/// Registration in a chain, for a world that a test sets up.
pub trait Build {
    fn node<T: Component>(self, node_type: NodeType<T>) -> Self;
    fn part<T: Component>(self, component: ComponentType<T>) -> Self;
}

impl Build for World {
    fn node<T: Component>(mut self, node_type: NodeType<T>) -> Self {
        self.get_resource_or_init::<NodeTypeRegistry>().register_node(node_type).unwrap();
        self
    }

    fn part<T: Component>(mut self, component: ComponentType<T>) -> Self {
        self.get_resource_or_init::<NodeTypeRegistry>().register_component(component).unwrap();
        self
    }
}

/// A world, and the scene that was loaded into it last.
pub struct Stage {
    pub world: World,
    pub id: SceneId,
}

impl Stage {
    pub fn new(world: World, text: &str) -> Self {
        Self::among(world, text, &[])
    }

    /// Loads `text` as a level. Each prefab is a path from the asset root, and its text.
    pub fn among(mut world: World, text: &str, prefabs: &[(&str, &str)]) -> Self {
        let library = Library::new(world.scene_catalog(), Origin::default());
        prefabs.iter().for_each(|(path, text)| put(&library, path, text));
        Self::of(world, Resolved::new(text.parse::<Document>().unwrap(), origin(), &library).unwrap())
    }

    /// Loads a scene with names, under an entity of its own.
    pub fn of(mut world: World, scene: Resolved) -> Self {
        let parent = Some(world.spawn_empty().id());
        let id = world.load_scene(scene, SpawnOptions { parent, names: true });
        Self { world, id }
    }

    pub fn scene(&self) -> &LoadedScene {
        self.world.scene(self.id).unwrap()
    }

    pub fn text(&self) -> String {
        self.scene().resolved().document().to_text()
    }

    #[track_caller]
    pub fn find(&self, node: &str) -> Entity {
        self.scene().find(node).unwrap()
    }

    #[track_caller]
    pub fn get<T: Component>(&self, node: &str) -> &T {
        self.world.get(self.find(node)).unwrap()
    }

    #[track_caller]
    pub fn has<T: Component>(&self, node: &str) -> bool {
        self.world.entity(self.find(node)).contains::<T>()
    }

    #[track_caller]
    pub fn entity(&mut self, node: &str) -> EntityWorldMut<'_> {
        self.world.entity_mut(self.find(node))
    }

    #[track_caller]
    pub fn change<T: Component>(&mut self, node: &str, change: impl FnOnce(&mut T)) {
        self.entity(node).modify_component(change).unwrap();
    }

    /// The names of an entity's children in the world.
    pub fn children(&self, node: &str) -> Vec<&str> {
        let children = self.world.get::<Children>(self.find(node)).into_iter().flatten();
        children.map(|&child| self.world.get::<Name>(child).unwrap().as_str()).collect()
    }

    /// The value at `field` in the file, on one line; empty if there is none.
    #[track_caller]
    pub fn value(&self, node: &str, field: &str) -> String {
        let value = self.scene().resolved().select(node).unwrap().value(&field.into());
        value.map(|value| value.as_json().to_inline().to_string()).unwrap_or_default()
    }

    /// The code of every diagnostic. A scene that has any must not pass for clean.
    #[track_caller]
    pub fn codes(&self) -> Vec<&'static str> {
        let codes: Vec<_> = self.scene().diagnostics().iter().map(|found| found.problem.code()).collect();
        assert_eq!(self.scene().is_clean(), codes.is_empty(), "{codes:?}");
        codes
    }

    /// Edits the document, and makes the world follow.
    #[track_caller]
    pub fn edit(&mut self, node: &str, edit: impl FnOnce(maquette_document::NodeKey) -> Edit) {
        let apply = |scene: &mut Resolved| scene.apply(edit(scene.select(node).unwrap().key()));
        self.world.edit_scene(self.id, apply).unwrap().0.unwrap();
    }

    /// Takes on other text, as on a hot reload.
    pub fn reload(&mut self, text: &str) {
        let reload = |scene: &mut Resolved| scene.reload(text.parse::<Document>().unwrap(), scene.origin().clone());
        self.world.edit_scene(self.id, reload).unwrap().0.unwrap();
    }

    /// Gives a prefab other text, as on a hot reload.
    pub fn reload_prefab(&mut self, path: &str, text: &str) {
        put(self.scene().resolved().library(), path, text);
        self.world.edit_scene(self.id, Resolved::refresh).unwrap().0.unwrap();
    }

    /// Captures the world into the document, after which there must be nothing left to capture.
    #[track_caller]
    pub fn save(&mut self) -> Vec<CaptureNote> {
        let capture = self.world.capture(self.id).unwrap();
        let report = capture.report.clone();
        self.world.commit_capture(self.id, capture).unwrap();
        self.assert_unchanged();
        report
    }

    #[track_caller]
    pub fn assert_unchanged(&mut self) {
        let capture = self.world.capture(self.id).unwrap();
        assert!(capture.is_empty(), "{:?}\n{}", capture.edit, self.text());
    }

    /// Checks that a capture reports nothing, and changes in the file only the first of each pair into the second.
    #[track_caller]
    pub fn check_save(&mut self, changes: &[(&str, &str)]) {
        let expected = changes.iter().fold(self.text(), |text, (old, new)| {
            assert_eq!(text.matches(old).count(), 1, "{old} in {text}");
            text.replace(old, new)
        });
        assert_eq!(self.save(), []);
        assert!(self.text() == expected, "expected\n{expected}\nfound\n{}", self.text());
    }
}

pub fn put(library: &Library, path: &str, text: &str) {
    library.insert(&AssetPath::rooted(path), Ok(Arc::new(text.parse().unwrap())));
}

/// Writes entities that were made in code as a tree.
pub fn capture_tree(world: &mut World, roots: &[Entity]) -> maquette_runtime::NewScene {
    world.capture_new(roots, "New", Layout::Tree, &origin()).unwrap()
}
