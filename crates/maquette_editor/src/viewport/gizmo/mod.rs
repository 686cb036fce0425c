//! The handles that move, rotate and scale the selection.

mod change;
mod drag;
mod handles;
pub(super) mod snap;

use bevy_math::{DMat3, DVec3};
pub(super) use drag::Drag;
use egui::{Pos2, Ui};

use super::{
    View,
    stage::{Poses, Stage, turn_of},
};

/// What the gizmo does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

impl Tool {
    fn verb(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Rotate => "Rotate",
            Self::Scale => "Scale",
        }
    }
}

/// Where the gizmo stands, in world space.
#[derive(Clone, Copy, Debug)]
struct Frame {
    /// The middle of the selected nodes' origins.
    pivot: DVec3,
    /// The origin of the primary node.
    anchor: DVec3,
    /// At right angles, each with a length of one.
    axes: [DVec3; 3],
}

/// The gizmo at rest.
#[derive(Default)]
pub(super) struct Gizmo {
    /// On the primary node's own axes.
    frame: Option<Frame>,
    /// The revisions of the scenes and of the selection that `frame` is for.
    revisions: Option<(u64, u64)>,
}

impl Gizmo {
    fn frame(&mut self, stage: Stage, tool: Tool, is_local: bool) -> Option<Frame> {
        let revisions = Some((stage.cx.revision, stage.cx.selection.revision()));
        if self.revisions != revisions {
            (self.frame, self.revisions) = (local_frame(stage), revisions);
        }
        // A scale is always along a node's own axes.
        self.frame
            .map(|frame| if is_local || tool == Tool::Scale { frame } else { Frame { axes: DVec3::AXES, ..frame } })
    }

    /// Starts a drag, if a handle is at `at`.
    pub fn grab(&mut self, stage: Stage, view: &View, (tool, is_local): (Tool, bool), at: Pos2) -> Option<Drag> {
        let frame = self.frame(stage, tool, is_local)?;
        let part = handles::grip(&handles::layout(tool, &frame, view), at)?;
        Some(Drag::begin(stage, view, tool, part, frame, at))
    }

    pub fn paint(&mut self, ui: &Ui, stage: Stage, view: &View, (tool, is_local): (Tool, bool), pointer: Option<Pos2>) {
        let Some(frame) = self.frame(stage, tool, is_local) else { return };
        let handles = handles::layout(tool, &frame, view);
        let hot = pointer.and_then(|pointer| handles::grip(&handles, pointer));
        handles.iter().for_each(|handle| handle.paint(ui, tool, hot == Some(handle.part)));
    }
}

fn local_frame(stage: Stage) -> Option<Frame> {
    let (mut poses, mut least, mut greatest, mut last) = (Poses::default(), DVec3::MAX, DVec3::MIN, None);
    for (handle, node) in stage.selected_tops() {
        let origin = poses.position(handle.scene, node);
        if origin.is_finite() {
            (least, greatest, last) = (least.min(origin), greatest.max(origin), Some((node, origin)));
        }
    }
    let (primary, anchor) = last?;
    let turn = DMat3::from_quat(turn_of(primary));
    Some(Frame { pivot: least.midpoint(greatest), anchor, axes: [turn.x_axis, turn.y_axis, turn.z_axis] })
}
