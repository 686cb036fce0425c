//! Which nodes are selected.

use rustc_hash::FxHashSet;

use crate::{NodeHandle, SceneId};

/// How nodes join the [`Selection`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelectMode {
    /// They alone are selected.
    #[default]
    Replace,
    /// They are selected too.
    Add,
    /// Those that were selected no longer are, and the others now are.
    Toggle,
}

/// The selected nodes, in the order in which they were selected. They may be in several scenes.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    order: Vec<NodeHandle>,
    members: FxHashSet<NodeHandle>,
    revision: u64,
}

impl Selection {
    /// The node that was selected last.
    pub fn primary(&self) -> Option<NodeHandle> {
        self.order.last().copied()
    }

    /// All the nodes, the primary one last.
    pub fn nodes(&self) -> &[NodeHandle] {
        &self.order
    }

    /// The nodes that are in one scene.
    pub fn in_scene(&self, scene: SceneId) -> impl Iterator<Item = NodeHandle> + '_ {
        self.order.iter().copied().filter(move |node| node.scene == scene)
    }

    /// Whether `node` is selected, in constant time.
    pub fn contains(&self, node: NodeHandle) -> bool {
        self.members.contains(&node)
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// A number that changes whenever the selection does, for caches.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces each node by what has become of it.
    pub(crate) fn renew(&mut self, fate: impl Fn(NodeHandle) -> Option<NodeHandle>) {
        if self.order.iter().any(|&node| fate(node) != Some(node)) {
            let nodes = std::mem::take(&mut self.order);
            self.select(nodes.into_iter().filter_map(fate), SelectMode::Replace);
        }
    }

    /// Changes the selection.
    pub fn select(&mut self, nodes: impl IntoIterator<Item = NodeHandle>, mode: SelectMode) {
        if mode == SelectMode::Replace {
            // New tables, since clearing one that once held a whole level costs as much every time.
            (self.order, self.members) = Default::default();
        }
        for node in nodes {
            if self.members.insert(node) {
                self.order.push(node);
            } else if mode == SelectMode::Toggle {
                self.members.remove(&node);
            }
        }
        if self.order.len() != self.members.len() {
            let mut unseen = self.members.clone();
            self.order.retain(|node| unseen.remove(node));
        }
        self.revision += 1;
    }
}
