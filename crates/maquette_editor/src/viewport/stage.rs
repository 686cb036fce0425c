//! The shown scenes as one frame sees them: where nodes are, and what is drawn for them.

use bevy_ecs::entity::Entity;
use bevy_math::{DAffine3, DMat3, DQuat, DVec3};
use maquette_document::NodeRef;
use maquette_runtime::SceneWorld;
use rustc_hash::FxHashMap;

use super::{Hit, Ray, Renderer};
use crate::{NodeHandle, PanelContext, SceneId};

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub cx: &'a PanelContext<'a>,
    pub renderer: Option<&'a dyn Renderer>,
    pub scenes: &'a [SceneId],
}

impl<'a> Stage<'a> {
    /// The node that an entity is, if its scene is shown.
    pub fn handle(&self, entity: Entity) -> Option<NodeHandle> {
        let scene = *self.cx.world.get::<SceneId>(entity).filter(|scene| self.scenes.contains(scene))?;
        Some(NodeHandle::new(scene, self.cx.world.scene(scene)?.table().key(entity)?))
    }

    pub fn entity(&self, node: NodeHandle) -> Option<Entity> {
        self.cx.world.scene(node.scene)?.table().entity(node.key)
    }

    pub fn cast(&self, ray: Ray) -> Option<Hit> {
        self.renderer?.cast(self.cx.world, ray)
    }

    pub fn bounds(&self, node: NodeHandle) -> Option<[DVec3; 2]> {
        self.renderer?.bounds(self.cx.world, self.entity(node)?)
    }

    /// Every node of the shown scenes, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeHandle, NodeRef<'a>)> + use<'a> {
        let cx = self.cx;
        let scenes = self.scenes.iter().filter_map(|&id| Some((id, cx.scene(id)?)));
        scenes.flat_map(|(id, scene)| scene.nodes().map(move |(node, _)| (NodeHandle::new(id, node.key()), node)))
    }

    /// The selected nodes that have no selected ancestor, the primary one last.
    pub fn selected_tops(&self) -> impl Iterator<Item = (NodeHandle, NodeRef<'a>)> + use<'a> {
        let (cx, mut covered) = (self.cx, Inherited::default());
        cx.selection.nodes().iter().filter_map(move |&handle| {
            let node = cx.node(handle)?;
            let is_selected = |node: NodeRef| cx.selection.contains(NodeHandle::new(handle.scene, node.key()));
            (!covered.above(handle.scene, node, |above, node| above || is_selected(node))).then_some((handle, node))
        })
    }
}

/// Something that nodes take from their ancestors. Each ancestor is visited once, however many nodes lie beneath it.
#[derive(Default)]
struct Inherited<T>(FxHashMap<NodeHandle, T>);

impl<T: Copy + Default> Inherited<T> {
    /// The value of the node's parent. `step` gives a node's value from its parent's.
    fn above(&mut self, scene: SceneId, node: NodeRef, step: impl Fn(T, NodeRef) -> T) -> T {
        let (mut value, mut unknown) = (T::default(), Vec::new());
        for ancestor in node.lineage().skip(1) {
            if let Some(&known) = self.0.get(&NodeHandle::new(scene, ancestor.key())) {
                value = known;
                break;
            }
            unknown.push(ancestor);
        }
        for ancestor in unknown.into_iter().rev() {
            value = step(value, ancestor);
            self.0.insert(NodeHandle::new(scene, ancestor.key()), value);
        }
        value
    }
}

/// The places of many nodes in world space, for as long as no scene changes.
#[derive(Default)]
pub(super) struct Poses(Inherited<DAffine3>);

impl Poses {
    /// The map from the space of a node's parent to the world's.
    pub fn parent(&mut self, scene: SceneId, node: NodeRef) -> DAffine3 {
        self.0.above(scene, node, |above, node| above * node.pose().to_affine())
    }

    pub fn ancestors_known(&self) -> usize {
        self.0.0.len()
    }

    pub fn position(&mut self, scene: SceneId, node: NodeRef) -> DVec3 {
        self.parent(scene, node).transform_point3(node.pose().position.as_dvec3())
    }
}

/// The turn of a node in the world, whatever scale, shear or mirror it has. Its -Z stays true.
pub(super) fn turn_of(node: NodeRef) -> DQuat {
    let axes = node.parent_affine().matrix3 * DMat3::from_quat(node.pose().rotation().as_dquat());
    let z = axes.z_axis.normalize_or(DVec3::Z);
    let x = axes.y_axis.cross(z).normalize_or(z.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()
}
