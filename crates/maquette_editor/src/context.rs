//! What a panel is given to draw from.

use bevy_ecs::world::World;
use maquette_document::{AssetPath, NodeRef, Resolved};

use crate::{Command, NodeHandle, Request, SceneId, Selection};

/// The editor's state as a panel sees it: all read-only, with a queue for its [`Request`]s.
pub struct PanelContext<'a> {
    /// The world that the open scenes are loaded into.
    pub world: &'a World,
    /// The open scenes, in the Hierarchy's order.
    pub scenes: &'a [(SceneId, &'a Resolved)],
    /// The scene that commands act on, and that dropped assets go to.
    pub active: Option<SceneId>,
    /// The selected nodes.
    pub selection: &'a Selection,
    /// A number that changes whenever any open scene does, for caches.
    pub revision: u64,
    /// Every file under the asset root, sorted.
    pub assets: &'a [AssetPath],
    /// The commands that ran since the last frame. A panel acts on those that are its own.
    pub commands: &'a [Command],
    /// What the panels have asked for in this frame.
    pub requests: &'a mut Vec<Request>,
}

impl<'a> PanelContext<'a> {
    /// An open scene.
    pub fn scene(&self, id: SceneId) -> Option<&'a Resolved> {
        self.scenes.iter().find(|(own, _)| *own == id).map(|&(_, scene)| scene)
    }

    /// A node, unless it was removed or its scene closed.
    pub fn node(&self, node: NodeHandle) -> Option<NodeRef<'a>> {
        self.scene(node.scene)?.node(node.key)
    }

    /// Asks for a change, which is made after all panels are drawn.
    pub fn request(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }
}
