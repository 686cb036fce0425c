//! An editor over a project of its own, and the moves that a person makes in it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, Node, kittest::Queryable};
use maquette_document::{AssetPath, Edit, JsonBuf, NodeRef, Resolved};
use maquette_editor::{Command, Editor, NodeHandle, Request, SceneId, SceneNode, SelectMode};
use maquette_runtime::{NodeType, NodeTypeRegistry, SceneWorld};
use tempfile::TempDir;

/// The scene that a project opens with.
pub const LEVEL: &str = "levels/keep.scene.json";

/// Guards something.
#[derive(Component, Reflect, Default)]
pub struct Guard {
    #[reflect(@0..=100)]
    pub hp: u32,
    pub post: Option<Entity>,
    pub route: Vec<Entity>,
    pub keys: std::collections::BTreeMap<String, Entity>,
    pub rank: char,
}

/// A world that knows [`Guard`].
pub fn world() -> World {
    let mut world = World::new();
    let guard = NodeType::<Guard>::new("GuardNode", "Castle Guard");
    world.get_resource_or_init::<NodeTypeRegistry>().register_node(guard).unwrap();
    world
}

/// The text of a scene whose root, `Keep`, has these children.
pub fn scene(children: &str) -> String {
    format!(r#"{{"version": 2, "root": {{"id": 0, "name": "Keep", "children": [{children}]}}}}"#)
}

/// A scene with the nodes `a`, `b` and `c`, whose ids are 1, 2 and 3.
pub fn abc() -> String {
    scene(r#"{"id": 1, "name": "a"}, {"id": 2, "name": "b"}, {"id": 3, "name": "c"}"#)
}

/// A folder with a project, `game`, that has these assets.
pub fn project(files: &[(&str, &str)]) -> Arc<TempDir> {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("game/maquette.toml"), "");
    files.iter().for_each(|(path, text)| write(&folder.path().join("game/assets").join(path), text));
    Arc::new(folder)
}

/// Writes a file whole, so that no editor sees half of it.
pub fn write(path: &Path, text: &str) {
    maquette_document::file::save_bytes(text.as_bytes(), path, maquette_document::file::Expect::Anything).unwrap();
}

/// A hierarchy in one line: `Keep(a b(c))`.
pub fn outline(scene: &Resolved) -> String {
    fn of(node: NodeRef) -> String {
        let (name, children) = (node.name().unwrap_or_default(), node.children().map(of).collect::<Vec<_>>());
        if children.is_empty() { name.into_owned() } else { format!("{name}({})", children.join(" ")) }
    }
    scene.roots().map(of).collect::<Vec<_>>().join(" ")
}

pub struct Rig {
    pub harness: Harness<'static, (Editor, World)>,
    pub folder: Arc<TempDir>,
}

impl Rig {
    /// An editor with one scene open.
    pub fn new(level: &str) -> Self {
        Self::with(&[(LEVEL, level)])
    }

    /// An editor over a project with these assets, and with its first scene open.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::start(project(files), Some("game"))
    }

    /// An editor that is started on a path inside `folder`, and keeps its state there too.
    pub fn start(folder: Arc<TempDir>, path: Option<&str>) -> Self {
        let (mut world, path) = (world(), path.map(|path| folder.path().join(path)));
        let editor = Editor::new(&mut world, path.as_deref(), folder.path().join("state"));
        let builder = Harness::builder().with_size(vec2(1400.0, 900.0)).with_step_dt(0.04).with_max_steps(200);
        let harness =
            builder.build_ui_state(|ui, (editor, world): &mut (Editor, World)| editor.ui(ui, world), (editor, world));
        let mut rig = Self { harness, folder };
        rig.settle();
        rig
    }

    /// Ends this editor without a word, and starts another on the same project.
    pub fn restart(self) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::start(folder, Some("game"))
    }

    pub fn editor(&self) -> &Editor {
        &self.harness.state().0
    }

    pub fn world(&self) -> &World {
        &self.harness.state().1
    }

    /// Lets time pass for the editor, in no time at all.
    pub fn pass(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + seconds);
        self.harness.step();
        // From here the harness's own clock goes on.
        self.harness.input_mut().time = None;
        self.harness.run();
    }

    /// Draws frames until the editor's other threads have made something so.
    #[track_caller]
    pub fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never came about: {:#?}", self.harness.root());
            std::thread::sleep(Duration::from_millis(5) + start.elapsed() / 4);
            self.harness.run();
        }
    }

    /// Waits for all work in the background.
    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.pass(1.1);
            if !self.editor().is_busy() {
                return;
            }
        }
        let start = Instant::now();
        while self.editor().is_busy() {
            assert!(start.elapsed() < Duration::from_secs(60), "the editor never came to rest");
            std::thread::sleep(Duration::from_millis(5) + start.elapsed() / 4);
            self.pass(0.4);
        }
    }

    pub fn path(&self, asset: &str) -> PathBuf {
        self.folder.path().join("game/assets").join(asset)
    }

    pub fn on_disk(&self, asset: &str) -> String {
        fs::read_to_string(self.path(asset)).unwrap()
    }

    /// Changes a file as another program would.
    pub fn write(&self, asset: &str, text: &str) {
        write(&self.path(asset), text);
    }

    pub fn active(&self) -> SceneId {
        self.editor().graph().active().unwrap()
    }

    pub fn scene_node(&self) -> &SceneNode {
        self.editor().graph().scene_node(self.active()).unwrap()
    }

    /// The current scene.
    pub fn scene(&self) -> &Resolved {
        self.world().scene(self.active()).unwrap().resolved()
    }

    /// The open scene whose file is `asset`.
    pub fn scene_at(&self, asset: &str) -> &Resolved {
        self.world().scene(self.editor().graph().scene_at(&AssetPath::rooted(asset)).unwrap()).unwrap().resolved()
    }

    pub fn open_scenes(&self) -> Vec<String> {
        self.editor().graph().scenes().map(|scene| scene.name() + if scene.is_saved() { "" } else { "*" }).collect()
    }

    pub fn text(&self) -> String {
        self.scene().document().to_text()
    }

    pub fn outline(&self) -> String {
        outline(self.scene())
    }

    pub fn last_step(&self) -> Option<&str> {
        self.scene_node().history().undo_label()
    }

    /// What the current scene has at a field of a node, on one line.
    pub fn value(&self, node: &str, field: &str) -> String {
        let value = self.scene().select(node).unwrap().value(&field.into());
        value.map_or("absent".to_owned(), |value| value.as_json().to_inline().to_string())
    }

    pub fn handle(&self, node: &str) -> NodeHandle {
        NodeHandle::new(self.active(), self.scene().select(node).unwrap().key())
    }

    /// The names of the selected nodes.
    pub fn selected(&self) -> Vec<String> {
        let graph = self.editor().graph();
        graph.selection().nodes().iter().map(|&node| graph.entity_node(self.world(), node).unwrap().name()).collect()
    }

    pub fn request(&mut self, request: impl Into<Request>) {
        self.harness.state_mut().0.request(request);
        self.harness.run();
    }

    pub fn open(&mut self, asset: &str) {
        self.request(Request::Open(AssetPath::rooted(asset)));
    }

    pub fn select(&mut self, nodes: &[&str]) {
        self.request(Request::Select {
            nodes: nodes.iter().map(|node| self.handle(node)).collect(),
            mode: SelectMode::Replace,
        });
    }

    /// Writes a field as the Inspector would.
    pub fn set(&mut self, node: &str, field: &str, json: &str) {
        let edit = Edit::set(self.handle(node).key, field, json.parse::<JsonBuf>().unwrap());
        self.request(Request::edit(self.active(), format!("Set {field}"), edit));
    }

    /// The leftmost widget with this label: a row of a tree, before any namesake in the Inspector.
    #[track_caller]
    pub fn get<'a>(&'a self, label: &'a str) -> Node<'a> {
        let leftmost = self.harness.query_all_by_label(label).min_by_key(|node| node.rect().left() as i32);
        leftmost.unwrap_or_else(|| panic!("nothing is labelled {label:?}: {:#?}", self.harness.root()))
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_with(Modifiers::NONE, label);
    }

    #[track_caller]
    pub fn click_with(&mut self, modifiers: Modifiers, label: &str) {
        self.get(label).click_modifiers(modifiers);
        self.harness.run();
        self.pass(0.7);
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) {
        self.get(label).click();
        self.get(label).click();
        self.harness.run();
        self.pass(0.7);
    }

    /// Picks from a row's context menu.
    #[track_caller]
    pub fn menu(&mut self, row: &str, item: &str) {
        self.get(row).click_secondary();
        self.harness.run();
        self.click(item);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run();
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Presses a command's shortcut.
    pub fn keys_of(&mut self, command: Command) {
        let keys = command.shortcuts()[0];
        self.press(keys.modifiers, keys.logical_key);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run();
    }

    /// Replaces all that the field with the focus holds, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// Presses the keys that save, and waits for the file.
    pub fn save(&mut self) {
        self.keys_of(Command::Save);
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.hover_at(pos);
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.run();
    }

    /// Picks a row up and holds it over another, at a share of that one's height. Gives where the pointer is.
    #[track_caller]
    pub fn hold_over(&mut self, row: &str, target: &str, height: f32) -> Pos2 {
        let (start, end) = (self.get(row).rect().center(), self.get(target).rect().lerp_inside(vec2(0.6, height)));
        self.button(start, true);
        for at in [start + vec2(12.0, 0.0), end] {
            self.harness.hover_at(at);
            self.harness.run();
        }
        end
    }

    #[track_caller]
    pub fn drag(&mut self, row: &str, target: &str, height: f32) {
        let end = self.hold_over(row, target, height);
        self.button(end, false);
    }
}
