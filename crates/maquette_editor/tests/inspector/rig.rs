//! The Inspector over a world, with just enough of an editor around it to carry its requests out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{any::Any, sync::Arc};

use bevy_ecs::prelude::*;
use egui::{DragAndDrop, Event, Key, PointerButton, Pos2, accesskit::Toggled, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use maquette_document::{AssetPath, Document, Edit, History, Library, Origin, Resolved};
use maquette_editor::{NodeHandle, PanelContext, Request, SceneId, SelectMode, Selection, inspector::Inspector, theme};
use maquette_runtime::{NodeTypeRegistry, SceneWorld, SpawnOptions};

const ASSETS: [&str; 5] =
    ["icons/troll.png", "levels/local.png", "materials/Stone.mat.json", "models/crate.glb", "prefabs/gate.scene.json"];

#[derive(Default)]
pub struct Desk {
    world: World,
    scenes: Vec<(SceneId, History)>,
    selection: Selection,
    revision: u64,
    /// The scenes that the gesture under way has changed.
    gesture: Vec<SceneId>,
    inspector: Inspector,
    /// Warnings, and the reasons of refused edits.
    pub warnings: Vec<String>,
    /// The requests that only the real editor can carry out.
    pub others: Vec<Request>,
}

impl Desk {
    fn frame(&mut self, ui: &mut egui::Ui) {
        theme::install(ui.ctx());
        let scenes = self.scenes.iter().map(|&(id, _)| (id, self.world.scene(id).unwrap().resolved()));
        let (scenes, mut requests): (Vec<_>, _) = (scenes.collect(), Vec::new());
        let mut cx = PanelContext {
            world: &self.world,
            scenes: &scenes,
            active: scenes.first().map(|&(id, _)| id),
            selection: &self.selection,
            revision: self.revision,
            assets: &ASSETS.map(AssetPath::rooted),
            commands: &[],
            requests: &mut requests,
        };
        self.inspector.ui(ui, &mut cx);
        requests.into_iter().for_each(|request| self.carry_out(request));
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Edit { scene, label, edit } => {
                self.gesture.clear();
                self.apply(scene, &label, edit);
            }
            Request::Gesture { scene, label, edit } => {
                self.apply(scene, &label, edit);
                self.gesture.extend((!self.gesture.contains(&scene)).then_some(scene));
            }
            Request::EndGesture => self.gesture.clear(),
            Request::CancelGesture => {
                std::mem::take(&mut self.gesture).into_iter().for_each(|scene| self.edit(scene, History::cancel));
            }
            Request::Select { nodes, mode } => self.selection.select(nodes, mode),
            Request::Warn(why) => self.warnings.push(why),
            other => self.others.push(other),
        }
    }

    fn apply(&mut self, scene: SceneId, label: &str, edit: Edit) {
        let apply = if self.gesture.contains(&scene) { History::amend } else { History::apply };
        let refusal = self.edit(scene, |history, scene| apply(history, scene, label, edit).err());
        self.warnings.extend(refusal.map(|refusal| refusal.to_string()));
    }

    fn edit<R>(&mut self, scene: SceneId, edit: impl FnOnce(&mut History, &mut Resolved) -> R) -> R {
        let (_, history) = self.scenes.iter_mut().find(|(id, _)| *id == scene).unwrap();
        self.revision += 1;
        self.world.edit_scene(scene, |scene| edit(history, scene)).unwrap().0
    }
}

pub struct Rig {
    pub harness: Harness<'static, Desk>,
    library: Library,
}

/// The text of a scene whose root has these children.
pub fn scene(children: &str) -> String {
    format!(r#"{{"version": 2, "root": {{"id": 0, "name": "Root", "children": [{children}]}}}}"#)
}

/// A scene with one selected node, whose id is 1 and whose other members are these.
pub fn node(members: &str) -> Rig {
    let mut rig = Rig::new(&scene(&format!(r#"{{"id": 1, {members}}}"#)));
    rig.select(&["1"]);
    rig
}

/// As [`node`], for an `Enemy` with these props.
pub fn enemy(props: &str) -> Rig {
    node(&format!(r#""type": "EnemyNode", "props": {props}"#))
}

impl Rig {
    pub fn new(text: &str) -> Self {
        Self::with_prefabs(text, &[])
    }

    /// The scene is in the folder `levels`.
    pub fn with_prefabs(text: &str, prefabs: &[(&str, &str)]) -> Self {
        let mut desk = Desk::default();
        crate::types::register(&mut desk.world.get_resource_or_init::<NodeTypeRegistry>()).unwrap();
        let library = Library::new(desk.world.scene_catalog(), Origin::default());
        for (path, text) in prefabs {
            library.insert(&AssetPath::rooted(path), Ok(Arc::new(text.parse().unwrap())));
        }
        let builder = Harness::builder().with_size(vec2(340.0, 1100.0)).with_step_dt(0.05).with_max_steps(60);
        let mut rig = Self { harness: builder.build_ui_state(|ui, desk: &mut Desk| desk.frame(ui), desk), library };
        rig.open("levels/a.scene.json", text);
        rig
    }

    pub fn open(&mut self, path: &str, text: &str) {
        let origin = self.library.origin(Some(&AssetPath::rooted(path)));
        let scene = Resolved::new(text.parse::<Document>().unwrap(), origin, &self.library).unwrap();
        let desk = self.harness.state_mut();
        desk.scenes.push((desk.world.load_scene(scene, SpawnOptions::default()), History::default()));
        self.harness.run();
    }

    pub fn desk(&self) -> &Desk {
        self.harness.state()
    }

    pub fn scene(&self, index: usize) -> &Resolved {
        self.desk().world.scene(self.desk().scenes[index].0).unwrap().resolved()
    }

    /// A node of the first scene, by its address or path.
    pub fn handle(&self, node: &str) -> NodeHandle {
        self.handle_in(0, node)
    }

    pub fn handle_in(&self, scene: usize, node: &str) -> NodeHandle {
        NodeHandle::new(self.desk().scenes[scene].0, self.scene(scene).select(node).unwrap().key())
    }

    pub fn all_nodes(&self) -> Vec<NodeHandle> {
        self.scene(0).nodes().map(|(node, _)| NodeHandle::new(self.desk().scenes[0].0, node.key())).collect()
    }

    pub fn select(&mut self, nodes: &[&str]) {
        self.select_handles(nodes.iter().map(|node| self.handle(node)).collect());
    }

    pub fn select_handles(&mut self, nodes: Vec<NodeHandle>) {
        self.harness.state_mut().selection.select(nodes, SelectMode::Replace);
        self.harness.run();
    }

    pub fn selected(&self) -> &[NodeHandle] {
        self.desk().selection.nodes()
    }

    /// The first scene's file.
    pub fn text(&self) -> String {
        self.scene(0).document().to_text()
    }

    /// What the first scene's file has at a field of a node, on one line.
    pub fn written(&self, node: &str, field: &str) -> String {
        let value = self.scene(0).select(node).unwrap().value(&field.into());
        value.map_or("absent".to_owned(), |value| value.as_json().to_inline().to_string())
    }

    /// What the game gets for a node of the first scene.
    pub fn loaded<T: Component>(&self, node: &str) -> &T {
        let world = &self.desk().world;
        world.get(world.scene(self.desk().scenes[0].0).unwrap().find(node).unwrap()).unwrap()
    }

    /// Undoes the first scene's last step, and gives its name.
    pub fn undo(&mut self) -> Option<String> {
        let desk = self.harness.state_mut();
        let label = desk.edit(desk.scenes[0].0, |history, scene| history.undo(scene).map(String::from));
        self.harness.run();
        label
    }

    pub fn get<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_by_label(label)
    }

    pub fn has(&self, label: &str) -> bool {
        self.harness.query_by_label(label).is_some()
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// The value that a control shows.
    pub fn shown(&self, label: &str) -> String {
        self.get(label).value().unwrap()
    }

    pub fn toggled(&self, label: &str) -> Toggled {
        self.get(label).accesskit_node().toggled().unwrap()
    }

    pub fn click(&mut self, label: &str) {
        self.get(label).click();
        self.harness.run();
    }

    /// Opens a control's list, and picks from it.
    pub fn choose(&mut self, label: &str, item: &str) {
        self.click(label);
        self.click(item);
    }

    /// Opens a control's context menu, and picks from it.
    pub fn menu(&mut self, label: &str, item: &str) {
        self.get(label).click_secondary();
        self.harness.run();
        self.click(item);
    }

    pub fn keys(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.run();
    }

    pub fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run();
    }

    /// Clicks a control, types, and presses Enter.
    pub fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.keys(text);
        self.press(Key::Enter);
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.hover_at(pos);
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: <_>::default(),
        });
        self.harness.run();
    }

    /// Presses at `start` and moves sideways over several frames. Gives where the pointer is, with its button down.
    pub fn hold_and_move(&mut self, start: Pos2, points: f32) -> Pos2 {
        self.button(start, true);
        for step in 1..=4 {
            self.harness.hover_at(start + vec2(points * step as f32 / 4.0, 0.0));
            self.harness.run();
        }
        start + vec2(points, 0.0)
    }

    pub fn drag(&mut self, label: &str, points: f32) {
        let end = self.hold_and_move(self.get(label).rect().center(), points);
        self.button(end, false);
    }

    /// Drops on a control what another panel began to drag.
    pub fn drop_on(&mut self, label: &str, payload: impl Any + Send + Sync) {
        let target = self.get(label).rect().center();
        self.button(Pos2::new(2.0, 1090.0), true);
        DragAndDrop::set_payload(&self.harness.ctx, payload);
        self.button(target, false);
    }
}
