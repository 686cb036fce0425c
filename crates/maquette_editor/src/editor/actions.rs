//! Carrying out what panels, menus and dialogs ask for.

use bevy_ecs::world::World;
use egui::Context;
use maquette_document::{Edit, JsonBuf, Place, Pose};

use super::Editor;
use crate::{
    GraphError, NodeHandle, Request, SceneId, SelectMode,
    action::{Action, Recipe},
    graph::{node_ref, resolved},
};

/// How many selected nodes are still few enough for the Hierarchy to open its way to the primary one.
const FEW: usize = 100;

impl Editor {
    /// Does one thing, and tells the user what came of it.
    pub(super) fn act(&mut self, ctx: &Context, world: &mut World, action: Action) {
        let step = |editor: &Self| {
            editor.graph.scene_node(editor.graph.active()?).map(|scene| (scene.id(), scene.history().state()))
        };
        let (before, status) = (step(self), std::mem::take(&mut self.notices.status));
        if let Err(error) = self.try_act(ctx, world, action) {
            self.notices.warn(sentence(&error));
        }
        self.notices.warn_of_all(&self.graph.take_notes());
        if self.notices.status.is_empty() {
            let is_new =
                before.zip(step(self)).is_some_and(|(before, after)| before.0 == after.0 && before.1 != after.1);
            let label = self.graph.active().and_then(|scene| self.graph.scene_node(scene)?.history().undo_label());
            self.notices.status = label.filter(|_| is_new).map_or(status, String::from);
        }
    }

    fn try_act(&mut self, ctx: &Context, world: &mut World, action: Action) -> Result<(), GraphError> {
        match action {
            Action::Request(request) => self.carry_out(ctx, world, request)?,
            Action::Activate(scene) => self.graph.activate(scene),
            Action::SelectAt(address, path) => {
                let Some(scene) = self.graph.active() else { return Ok(()) };
                let data = resolved(world, scene)?;
                let node = data
                    .find(&address)
                    .or_else(|| data.select(&path).ok())
                    .map(|node| NodeHandle::new(scene, node.key()));
                node.map_or(Ok(()), |node| self.carry_out(ctx, world, Request::select(node)))?;
            }
            Action::Search(search) => {
                self.graph.set_search(world, &search);
                self.graph.selection().primary().into_iter().for_each(|node| self.reveal(world, node));
            }
            Action::Expand { node, expanded, is_deep: false } => self.graph.set_expanded(world, [node], expanded),
            Action::Expand { node, expanded, .. } => {
                self.graph.set_all_expanded(world, node.scene, Some(node.key), expanded)
            }
            Action::ExpandScene(scene, expanded) => self.graph.set_scene_expanded(scene, expanded),
            Action::Move { nodes, scene, place } => self.graph.move_entities(world, &nodes, scene, place)?,
            Action::Add(recipe) => self.graph.active().map_or(Ok(()), |scene| self.add(world, scene, recipe))?,
            Action::AskPath(purpose) => self.ask_path(world, purpose),
            Action::OfferPath(purpose, path) => self.offer_path(purpose, path, None),
            Action::UsePath { purpose, path, replaces } => self.use_path(world, purpose, path, replaces),
            Action::Leave(step) => self.leave(world, step),
            Action::SaveAndTake(step) => self.save_and_take(world, step),
            Action::Take(step) => self.take(world, step),
            Action::Overwrite(scene) => self.start_save(world, scene, true),
            Action::OpenFile(path) => self.open_file(world, &path),
            Action::Recover => self.recover(world),
            Action::DiscardRecovered => self.discard_recovered(),
            Action::Show(tab) => self.dock.show(tab),
        }
        Ok(())
    }

    fn carry_out(&mut self, ctx: &Context, world: &mut World, request: Request) -> Result<(), GraphError> {
        match request {
            Request::Edit { scene, label, edit } => _ = self.graph.apply(world, scene, &label, edit)?,
            Request::Gesture { scene, label, edit } => _ = self.graph.apply_in_gesture(world, scene, &label, edit)?,
            Request::EndGesture => self.graph.end_gesture(world),
            Request::CancelGesture => self.graph.cancel_gesture(world),
            Request::Select { mut nodes, mode } => {
                nodes.retain(|&node| node_ref(world, node).is_ok());
                let shown = nodes.last().copied().filter(|_| mode != SelectMode::Toggle && nodes.len() <= FEW);
                self.graph.select(nodes, mode);
                shown.into_iter().for_each(|node| self.reveal(world, node));
            }
            Request::Reveal(node) => self.reveal(world, node),
            Request::Command(command) => self.run(ctx, world, command)?,
            Request::Open(path) => {
                let file = self.project().and_then(|project| project.library().origin(None).to_disk(&path));
                file.into_iter().for_each(|file| self.open_scene(world, &file));
            }
            Request::PlaceAsset { scene, place, asset, position } => {
                self.graph.place_asset(world, scene, place, &asset, position)?;
            }
            Request::ApplyToPrefab { node, field } => self.apply_to_prefab(world, node, field.as_ref())?,
            Request::Warn(text) => self.notices.warn(text),
        }
        Ok(())
    }

    pub(super) fn reveal(&mut self, world: &World, node: NodeHandle) {
        self.graph.reveal(world, node);
        self.hierarchy.scroll_to(node);
    }

    /// Adds a node under the selected one.
    fn add(&mut self, world: &mut World, scene: SceneId, recipe: Recipe) -> Result<(), GraphError> {
        let place =
            self.graph.selection().in_scene(scene).last().map(|parent| Place::under(parent.key)).unwrap_or_default();
        let added = match recipe {
            Recipe::Type { key, name } => {
                // With their defaults, these two would show nothing where they are put.
                let start = match &*key {
                    "Model" => Some(("props/path", "resource://cube.obj")),
                    "Light" => Some(("props/lightType", "Point")),
                    _ => None,
                };
                self.graph.add_node(world, scene, &name, Edit::add(place, &key, &name), |node| {
                    start.map(|(field, value)| Edit::set(node, field, JsonBuf::string(value))).into_iter().collect()
                })
            }
            Recipe::Asset(asset) => self.graph.place_asset(world, scene, place, &asset, None),
            Recipe::Light(kind) => {
                let name = format!("{kind} Light");
                self.graph.add_node(world, scene, &name, Edit::add(place, "Light", &name), |light| {
                    // Lights shine along +Z, so a turn about X points them down.
                    let euler = match kind {
                        "Directional" => [50.0, -30.0, 0.0],
                        "Spot" => [90.0, 0.0, 0.0],
                        _ => [0.0; 3],
                    };
                    let pose =
                        Edit::SetPose { node: light.into(), pose: Pose { euler: euler.into(), ..Pose::IDENTITY } };
                    vec![pose, Edit::set(light, "props/lightType", JsonBuf::string(kind))]
                })
            }
        };
        added.map(drop)
    }
}

/// An error as a sentence. One that starts with a name or a path keeps its first letter.
pub(super) fn sentence(error: &dyn std::fmt::Display) -> String {
    let text = error.to_string();
    let first_word = text.split(' ').next().unwrap_or_default();
    match first_word.bytes().all(|letter| letter.is_ascii_lowercase()) {
        true => text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect(),
        false => text,
    }
}
