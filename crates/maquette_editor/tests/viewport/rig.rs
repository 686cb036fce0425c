//! An editor with one scene open, and the means to point at things in its Viewport.

use std::fs;

use bevy_ecs::prelude::*;
use bevy_math::{DAffine3, DVec3};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, TextureId};
use egui_kittest::{Harness, kittest::Queryable};
use maquette_document::{NodeRef, Pose, Resolved};
use maquette_editor::{
    Editor, NodeHandle, PanelContext, Request, SelectMode,
    viewport::{Hit, Ray, Renderer, Shot, View},
};
use maquette_runtime::{ModelNode, SceneId, SceneWorld};
use tempfile::TempDir;

/// Draws each model as the cube that spans ±1 in its node's space.
struct Cubes;

impl Cubes {
    fn place(world: &World, entity: Entity) -> Option<DAffine3> {
        world.get::<ModelNode>(entity)?;
        Some(world.scene(*world.get::<SceneId>(entity)?)?.node_of(entity)?.world_affine())
    }
}

impl Renderer for Cubes {
    fn pictures(&self, _: &World) -> Vec<TextureId> {
        Vec::new()
    }

    fn cast(&self, world: &World, ray: Ray) -> Option<Hit> {
        let meet = |node| {
            let inverse = Self::place(world, node)?.inverse();
            let (origin, way) = (inverse.transform_point3(ray.origin), inverse.transform_vector3(ray.direction));
            let (low, high) = ((-1.0 - origin) / way, (1.0 - origin) / way);
            let (entries, exit) = (low.min(high), low.max(high).min_element());
            let normal = (inverse.matrix3.transpose() * DVec3::AXES[entries.max_position()]).normalize();
            let entry = entries.max_element();
            (0.0..=exit).contains(&entry).then(|| (entry, Hit { node, point: ray.at(entry), normal }))
        };
        let mut models = world.try_query_filtered::<Entity, With<ModelNode>>()?;
        models.iter(world).filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
    }

    fn bounds(&self, world: &World, node: Entity) -> Option<[DVec3; 2]> {
        let place = Self::place(world, node)?;
        let half = place.matrix3.abs() * DVec3::ONE;
        Some([place.translation - half, place.translation + half])
    }
}

pub struct Rig {
    pub harness: Harness<'static, (Editor, World)>,
    _folder: TempDir,
}

/// A scene whose root has these children.
pub fn scene(children: &[String]) -> String {
    format!(r#"{{"id": 0, "type": "Node", "name": "Root", "children": [{}]}}"#, children.join(", "))
}

/// A node, with `more` members after its name.
pub fn node(id: u32, kind: &str, name: &str, more: &str) -> String {
    format!(r#"{{"id": {id}, "type": "{kind}", "name": "{name}"{}{more}}}"#, if more.is_empty() { "" } else { ", " })
}

pub fn at(position: [i32; 3]) -> String {
    format!(r#""transform": {{"position": {position:?}}}"#)
}

impl Rig {
    pub fn new(children: &[String]) -> Self {
        Self::with_files(&scene(children), &[])
    }

    pub fn with_files(level: &str, others: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let assets = folder.path().join("assets");
        fs::create_dir(&assets).unwrap();
        fs::write(folder.path().join("maquette.toml"), "").unwrap();
        for (name, text) in [("level.scene.json", level)].iter().chain(others) {
            fs::write(assets.join(name), text).unwrap();
        }
        let mut world = World::new();
        let mut editor = Editor::new(&mut world, Some(&assets.join("level.scene.json")), folder.path().join("state"));
        editor.viewport_mut().set_renderer(Cubes);
        let builder = Harness::builder().with_size([1400.0, 900.0]).with_step_dt(1.0 / 30.0);
        let harness = builder.build_ui_state(|ui, (editor, world)| editor.ui(ui, world), (editor, world));
        let mut rig = Self { harness, _folder: folder };
        rig.settle();
        rig
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    pub fn with<R>(&mut self, visit: impl FnOnce(&mut PanelContext) -> R) -> R {
        let (editor, world) = self.harness.state_mut();
        editor.with_viewport(world, |_, cx| visit(cx))
    }

    pub fn scene<R>(&mut self, visit: impl FnOnce(&Resolved) -> R) -> R {
        self.with(|cx| visit(cx.scene(cx.active.unwrap()).unwrap()))
    }

    pub fn node<R>(&mut self, path: &str, visit: impl FnOnce(NodeRef) -> R) -> R {
        self.scene(|scene| visit(scene.select(&format!("/Root/{path}")).unwrap()))
    }

    pub fn text(&mut self) -> String {
        self.scene(|scene| scene.document().to_text())
    }

    pub fn pose(&mut self, path: &str) -> Pose {
        self.node(path, |node| node.pose())
    }

    pub fn place(&mut self, path: &str) -> DAffine3 {
        self.node(path, |node| node.world_affine())
    }

    pub fn request(&mut self, request: impl Into<Request>) {
        self.with(|cx| cx.request(request));
        self.settle();
    }

    pub fn select(&mut self, paths: &[&str]) {
        let scene = self.with(|cx| cx.active.unwrap());
        let nodes = paths.iter().map(|path| NodeHandle::new(scene, self.node(path, |node| node.key()))).collect();
        self.request(Request::Select { nodes, mode: SelectMode::Replace });
    }

    /// The names of the selected nodes.
    pub fn selected(&mut self) -> Vec<String> {
        self.with(|cx| cx.selection.nodes().iter().map(|&node| cx.node(node).unwrap().name().unwrap().into()).collect())
    }

    pub fn shot(&mut self) -> Shot {
        self.harness.step();
        self.harness.state_mut().0.viewport_mut().take_shot().unwrap()
    }

    pub fn view(&mut self) -> View {
        self.shot().view
    }

    /// Where a point of the world shows.
    pub fn screen(&mut self, point: impl Into<DVec3>) -> Pos2 {
        self.view().project(point.into()).unwrap()
    }

    /// The middle of the widget with this label.
    pub fn spot(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    pub fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    pub fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.run_steps(2);
    }

    pub fn hold(&mut self, keys: Modifiers) {
        self.send(Event::ModifiersChanged(keys));
    }

    pub fn key(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    pub fn undo(&mut self) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    pub fn click(&mut self, at: Pos2) {
        self.drag_with(PointerButton::Primary, at, at);
    }

    /// Presses the left button and moves, without letting go.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        [0.5, 1.0].into_iter().for_each(|part| self.send(Event::PointerMoved(from.lerp(to, part))));
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, PointerButton::Primary, false);
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.button(from, button, true);
        self.button(to, button, false);
    }
}

#[track_caller]
pub fn assert_near(found: DVec3, wanted: impl Into<DVec3>, within: f64) {
    let wanted = wanted.into();
    assert!(found.abs_diff_eq(wanted, within), "{found} is not within {within} of {wanted}");
}
