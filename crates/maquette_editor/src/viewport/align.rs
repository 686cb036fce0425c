//! Putting a node where the view is: the quick way to aim a camera or a light.

use std::f64::consts::PI;

use bevy_math::{DAffine3, DQuat};
use maquette_document::Edit;

use super::{View, gizmo::snap, stage::turn_of};
use crate::{PanelContext, Request, widgets::node_label};

/// The edit that puts the primary node at the eye, facing the way that the view does.
pub(super) fn to_view(cx: &PanelContext, view: &View) -> Option<Request> {
    let handle = cx.selection.primary()?;
    let node = cx.node(handle)?;
    // A light shines along its +Z, and all else faces its -Z.
    let facing = if node.type_key() == "Light" { view.rotation * DQuat::from_rotation_y(PI) } else { view.rotation };
    let from = DAffine3::from_rotation_translation(turn_of(node), node.world_affine().translation);
    let to = DAffine3::from_rotation_translation(facing, view.eye.map(|value| snap::to(value, 1e-3)));
    let (pose, _) = node.pose().changed_in_world(node.parent_affine(), to * from.inverse());
    let label = format!("Move {} to the view", node_label(node));
    Some(Request::edit(handle.scene, label, Edit::SetPose { node: node.into(), pose }))
}
