//! The one way in which an open scene changes: edits and gestures, and all that must follow them.

use std::sync::Arc;

use bevy_ecs::world::World;
use maquette_document::{Applied, Changes, Edit, EditError, History, Node, NodeKey, Resolved};
use maquette_runtime::{NoSuchScene, SceneId, SceneWorld};
use rustc_hash::FxHashMap;

use super::{GraphError, SceneGraph, SceneNode, node_ref, resolved};
use crate::{NodeHandle, SelectMode};

/// Scenes of more nodes than this follow their prefabs when a gesture ends, and not in each of its frames.
const LIVE_NODES: usize = 10_000;

impl SceneGraph {
    /// Applies an edit as one undo step. The nodes that it makes become the selection, and are returned.
    pub fn apply(
        &mut self,
        world: &mut World,
        scene: SceneId,
        label: &str,
        edit: Edit,
    ) -> Result<Vec<NodeHandle>, GraphError> {
        self.end_gesture(world);
        let created = self.apply_in_gesture(world, scene, label, edit);
        self.end_gesture(world);
        created
    }

    /// As [`SceneGraph::apply`], but all the edits to a scene until the gesture ends make one step, named by the first.
    pub fn apply_in_gesture(
        &mut self,
        world: &mut World,
        scene: SceneId,
        label: &str,
        edit: Edit,
    ) -> Result<Vec<NodeHandle>, GraphError> {
        let (has_step, before) = (self.gesture.contains(&scene), self.scene(scene)?.history.state());
        let apply = |history: &mut History, data: &mut Resolved| -> Result<Applied, EditError> {
            if has_step { history.amend(data, label, edit) } else { history.apply(data, label, edit) }
        };
        let applied = self.change(world, scene, apply)?.0?;
        if !has_step && self.scene(scene)?.history.state() != before {
            self.gesture.push(scene);
        }
        self.share_prefabs(world);
        self.notes.extend(applied.notes.iter().map(ToString::to_string));
        Ok(self.select_new(world, scene, applied.created))
    }

    /// Ends the gesture under way, if there is one.
    pub fn end_gesture(&mut self, world: &mut World) {
        let scenes = std::mem::take(&mut self.gesture);
        if !scenes.is_empty() {
            self.tie_steps(&scenes);
            self.share_prefabs(world);
        }
    }

    /// Takes back all that the gesture under way did, and leaves no step.
    pub fn cancel_gesture(&mut self, world: &mut World) {
        for scene in std::mem::take(&mut self.gesture) {
            _ = self.change(world, scene, |history, data| history.cancel(data));
        }
        self.share_prefabs(world);
    }

    /// Makes one step of all that `steps` applies in its gesture; if it fails, none.
    pub(super) fn as_one_step<R>(
        &mut self,
        world: &mut World,
        steps: impl FnOnce(&mut Self, &mut World) -> Result<R, GraphError>,
    ) -> Result<R, GraphError> {
        self.end_gesture(world);
        let result = steps(self, world);
        match result {
            Ok(_) => self.end_gesture(world),
            Err(_) => self.cancel_gesture(world),
        }
        result
    }

    pub(super) fn select_new(&mut self, world: &World, scene: SceneId, keys: Vec<NodeKey>) -> Vec<NodeHandle> {
        let nodes: Vec<_> = keys.into_iter().map(|key| NodeHandle::new(scene, key)).collect();
        if let Some(&last) = nodes.last() {
            self.select(nodes.iter().copied(), SelectMode::Replace);
            self.reveal(world, last);
        }
        nodes
    }

    /// Makes a scene say what code has made of its entities, as one step: new ones, moved ones and changed values.
    pub fn rebuild_from_world(&mut self, world: &mut World, scene: SceneId) -> Result<(), GraphError> {
        self.end_gesture(world);
        self.scene(scene)?;
        let capture = world.capture(scene)?;
        self.notes.extend(capture.report.iter().map(ToString::to_string));
        let applied = world.commit_capture(scene, capture)?;
        self.revision += 1;
        let (revision, node) = (self.revision, self.scene_mut(scene)?);
        node.history.record("Take changes from the world", applied.undo);
        node.outline.forget_all();
        (node.hits, node.revision) = (None, revision);
        self.selection.renew(|node| node_ref(world, node).is_ok().then_some(node));
        self.lay_out(world);
        self.share_prefabs(world);
        Ok(())
    }

    /// Changes a scene, and brings the world, the rows and the selection up to date with it.
    pub(super) fn change<R>(
        &mut self,
        world: &mut World,
        scene: SceneId,
        change: impl FnOnce(&mut History, &mut Resolved) -> R,
    ) -> Result<(R, Changes), NoSuchScene> {
        let node = self.scenes.get_mut(&scene).ok_or(NoSuchScene(scene))?;
        let identity = |history: &History, data: &Resolved| {
            (history.state(), Arc::as_ptr(data.document()), Arc::as_ptr(data.catalog()))
        };
        let before = identity(&node.history, resolved(world, scene)?);
        let (result, changes) = world.edit_scene(scene, |data| change(&mut node.history, data))?;
        let data = resolved(world, scene)?;
        if changes.is_empty() && before == identity(&node.history, data) && node.place.as_ref() == data.origin().file()
        {
            return Ok((result, changes));
        }
        self.revision += 1;
        node.revision = self.revision;
        node.identify(data);
        node.outline.follow(&changes);
        let has_turnover = !changes.removed.is_empty() || !changes.rekeyed.is_empty();
        let is_relabelled = |(key, old): &(NodeKey, Node)| {
            data.node(*key).is_some_and(|new| new.name() != old.name() || new.type_key() != old.type_key())
        };
        if node.hits.is_some()
            && (has_turnover || !changes.reordered.is_empty() || changes.changed.iter().any(is_relabelled))
        {
            node.hits = None;
        }
        node.lay_out(data, &self.search);
        if has_turnover {
            let removed = changes.removed.iter().map(|&(key, _)| (key, None));
            let fates: FxHashMap<_, _> =
                changes.rekeyed.iter().map(|&(old, new)| (old, Some(new))).chain(removed).collect();
            self.selection.renew(|own| match fates.get(&own.key).filter(|_| own.scene == scene) {
                Some(fate) => fate.map(|key| NodeHandle::new(scene, key)),
                None => Some(own),
            });
        }
        Ok((result, changes))
    }

    /// Makes the instances of each open scene show it as it is now, saved or not.
    pub(super) fn share_prefabs(&mut self, world: &mut World) {
        // What a prefab has just gained may be an open scene too. Each round shares at least one more.
        for _ in 0..self.scenes.len() {
            let mut shared = Vec::new();
            for (scene, path) in self.scenes().filter_map(|scene| Some((scene.id, scene.path()?))) {
                let Some(data) = resolved(world, scene).ok().filter(|_| self.library.contains(path)) else { continue };
                if self.library.document(path).is_ok_and(|shared| Arc::ptr_eq(&shared, data.document())) {
                    continue;
                }
                let others = self.scenes.keys().filter(|&&other| other != scene);
                let others: Vec<_> = others.filter_map(|&other| resolved(world, other).ok()).collect();
                if !self.gesture.is_empty() && others.iter().any(|other| other.node_count() > LIVE_NODES) {
                    continue;
                }
                self.library.insert(path, Ok(data.document().clone()));
                shared.push((path.clone(), others.iter().any(|other| other.prefabs().contains(path))));
            }
            if shared.is_empty() {
                return;
            }
            // Also a scene that has lost its last instance, since it would bring the old prefab back with the next.
            self.refresh_scenes(world);
            // A document that the library holds is copied by its next edit, so only those in use stay there.
            shared.iter().filter(|(_, is_used)| !is_used).for_each(|(path, _)| self.library.forget(path));
        }
    }

    /// Makes every scene follow changes to the library: to its prefabs or its catalog.
    pub fn refresh(&mut self, world: &mut World) {
        self.refresh_scenes(world);
        self.share_prefabs(world);
    }

    fn refresh_scenes(&mut self, world: &mut World) {
        for scene in self.scenes.keys().copied().collect::<Vec<_>>() {
            if let Ok((Err(limit), _)) = self.change(world, scene, |_, data| data.refresh()) {
                let name = self.scenes.get(&scene).map(SceneNode::name).unwrap_or_default();
                self.notes.push(format!("{name} cannot follow its prefabs: {limit}"));
            }
        }
    }
}
