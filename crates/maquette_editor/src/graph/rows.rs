//! The Hierarchy's rows across all open scenes: expanding, searching, and finding a row without walking to it.

use std::ops::Range;

use bevy_ecs::world::World;
use maquette_document::{NodeKey, Resolved};
use maquette_runtime::SceneId;

use super::{SceneGraph, SceneNode, node_ref, resolved, search::hits};
use crate::NodeHandle;

/// One line of the Hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its scene.
    pub scene: SceneId,
    /// Its node; `None` on the scene's own line.
    pub key: Option<NodeKey>,
    /// The number of the node's ancestors.
    pub depth: usize,
    /// Whether a search shows it only for what lies beneath it.
    pub is_context: bool,
}

impl Row {
    /// Its node, unless it is a scene's own line.
    pub fn node(&self) -> Option<NodeHandle> {
        Some(NodeHandle::new(self.scene, self.key?))
    }
}

impl SceneNode {
    pub(super) fn lay_out(&mut self, scene: &Resolved, search: &str) {
        self.outline.lay_out(scene);
        if !search.is_empty() && self.hits.is_none() {
            self.hits = Some(hits(scene, search));
        }
    }

    /// The number of its nodes that show.
    fn shown(&self) -> usize {
        match &self.hits {
            Some(hits) => hits.len(),
            None if self.is_folded => 0,
            None => self.outline.row_count(),
        }
    }
}

impl SceneGraph {
    /// The number of lines in the Hierarchy: one for each scene, and one for each node that shows.
    pub fn row_count(&self) -> usize {
        self.scenes().map(|scene| 1 + scene.shown()).sum()
    }

    /// Some lines of the Hierarchy, at a cost that does not depend on how many there are.
    pub fn rows(&self, range: Range<usize>) -> Vec<Row> {
        let (mut rows, mut top) = (Vec::new(), 0);
        for scene in self.scenes() {
            let row = |key, depth, is_context| Row { scene: scene.id, key, depth, is_context };
            rows.extend(range.contains(&top).then(|| row(None, 0, false)));
            top += 1;
            let [start, end] = [range.start, range.end].map(|at| at.saturating_sub(top).min(scene.shown()));
            match &scene.hits {
                Some(hits) => rows.extend(
                    hits.get(start..end)
                        .into_iter()
                        .flatten()
                        .map(|hit| row(Some(hit.key), hit.depth.into(), !hit.is_match)),
                ),
                None => rows.extend(scene.outline.rows(start..end).map(|(key, depth)| row(Some(key), depth, false))),
            }
            top += scene.shown();
        }
        rows
    }

    /// The line of a node, if it shows.
    pub fn row_of(&self, node: NodeHandle) -> Option<usize> {
        let scene = self.scene_node(node.scene).filter(|scene| scene.is_expanded())?;
        let within = match &scene.hits {
            Some(hits) => hits.iter().position(|hit| hit.key == node.key),
            None => scene.outline.row_of(node.key),
        };
        Some(self.row_of_scene(node.scene) + 1 + within?)
    }

    /// The line of an open scene itself.
    pub fn row_of_scene(&self, scene: SceneId) -> usize {
        self.scenes.range(..scene).map(|(_, above)| 1 + above.shown()).sum()
    }

    /// What the rows are searched for.
    pub fn search(&self) -> &str {
        &self.search
    }

    /// Leaves only the nodes with each word of `search` in their name or type, and their ancestors. No words shows all.
    pub fn set_search(&mut self, world: &World, search: &str) {
        if self.search != search.trim() {
            self.search = search.trim().to_owned();
            self.scenes.values_mut().for_each(|scene| scene.hits = None);
            self.lay_out(world);
        }
    }

    /// Every node of a scene; during a search, those that it finds.
    pub fn found(&self, world: &World, scene: SceneId) -> Vec<NodeHandle> {
        let handle = |key| NodeHandle::new(scene, key);
        match self.scene_node(scene).and_then(|scene| scene.hits.as_ref()) {
            Some(hits) => hits.iter().filter(|hit| hit.is_match).map(|hit| handle(hit.key)).collect(),
            None => resolved(world, scene).into_iter().flat_map(Resolved::keys).map(handle).collect(),
        }
    }

    /// Shows or hides the children of nodes.
    pub fn set_expanded(&mut self, world: &World, nodes: impl IntoIterator<Item = NodeHandle>, expanded: bool) {
        for node in nodes {
            if let Ok(scene) = self.scene_mut(node.scene) {
                scene.outline.set_expanded(node.key, expanded);
            }
        }
        self.lay_out(world);
    }

    /// Shows or hides all that lies beneath a node, or with no `top` beneath the top level of the scene.
    pub fn set_all_expanded(&mut self, world: &World, scene: SceneId, top: Option<NodeKey>, expanded: bool) {
        let (Ok(data), Ok(node)) = (resolved(world, scene), self.scene_mut(scene)) else { return };
        node.outline.forget_all();
        node.is_folded = false;
        let is_branch =
            |&key: &NodeKey| !expanded || data.node(key).and_then(|own| own.children().next_key()).is_some();
        match top.and_then(|top| data.node(top)) {
            Some(top) => (top.subtree().map(|(own, _)| own.key()).filter(is_branch))
                .for_each(|key| node.outline.set_expanded(key, expanded)),
            None => data.keys().filter(is_branch).for_each(|key| node.outline.set_expanded(key, expanded)),
        }
        self.lay_out(world);
    }

    /// Shows or hides all the nodes of a scene, keeping which of them are expanded.
    pub fn set_scene_expanded(&mut self, scene: SceneId, expanded: bool) {
        self.scene_mut(scene).into_iter().for_each(|scene| scene.is_folded = !expanded);
    }

    /// Expands a node's ancestors, so that it has a row unless a search hides it.
    pub fn reveal(&mut self, world: &World, node: NodeHandle) {
        self.set_scene_expanded(node.scene, true);
        let ancestors = node_ref(world, node).into_iter().flat_map(|own| own.lineage().skip(1));
        self.set_expanded(world, ancestors.map(|above| NodeHandle::new(node.scene, above.key())), true);
    }

    pub(super) fn lay_out(&mut self, world: &World) {
        for scene in self.scenes.values_mut() {
            if let Ok(data) = resolved(world, scene.id) {
                scene.lay_out(data, &self.search);
            }
        }
    }
}
