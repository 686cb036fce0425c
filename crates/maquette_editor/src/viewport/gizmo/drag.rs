//! One drag of the gizmo: from the pointer's way to edits.

use std::{collections::BTreeMap, f64::consts::TAU};

use bevy_math::{DAffine3, DVec3};
use egui::{Align2, Pos2, Shape, Stroke, Ui, vec2};
use maquette_document::{Edit, Pose, PoseLoss};

use super::{
    Frame, Tool,
    change::Change,
    handles::{self, Part, SIZE},
    snap::{self, Steps},
};
use crate::{
    NodeHandle, Request, SceneId,
    theme::THEME,
    viewport::{
        View, caption,
        guides::Pen,
        stage::{Poses, Stage},
    },
    widgets::node_label,
};

pub struct Drag {
    tool: Tool,
    part: Part,
    /// The gizmo and the view as they were at the start. The view rests while a drag lasts.
    frame: Frame,
    view: View,
    grabbed_at: Pos2,
    /// Each node, with its parent's place in the world and its own pose at the start.
    nodes: Vec<(NodeHandle, DAffine3, Pose)>,
    label: String,
    /// The turn so far in radians, unsnapped, which can pass a full circle.
    wound: f64,
    change: Change,
    loss: Option<PoseLoss>,
}

impl Drag {
    pub(super) fn begin(stage: Stage, view: &View, tool: Tool, part: Part, frame: Frame, grabbed_at: Pos2) -> Self {
        let mut poses = Poses::default();
        let nodes: Vec<_> = stage
            .selected_tops()
            .map(|(handle, node)| (handle, poses.parent(handle.scene, node), node.pose()))
            .collect();
        let only = nodes.first().filter(|_| nodes.len() == 1).and_then(|(node, ..)| stage.cx.node(*node));
        let what = only.map_or_else(|| format!("{} nodes", nodes.len()), |node| node_label(node).to_string());
        let (label, view) = (format!("{} {what}", tool.verb()), view.clone());
        Self { tool, part, frame, view, grabbed_at, nodes, label, wound: 0.0, change: Change::None, loss: None }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// The edits that bring the nodes to where the pointer says. There are none if that is where they are.
    pub fn follow(&mut self, pointer: Pos2, steps: Option<Steps>) -> Vec<Request> {
        let fine = Steps::fine(&self.view, self.frame.pivot);
        let change = match self.tool {
            Tool::Move => self.slide(pointer, steps.unwrap_or(fine).length, steps.is_some()),
            Tool::Rotate => self.turn(pointer, steps.unwrap_or(fine).degrees),
            Tool::Scale => self.stretch(pointer, steps.unwrap_or(fine).scale),
        };
        let Some(change) = change.map(Change::simplified).filter(|&change| change != self.change) else {
            return Vec::new();
        };
        (self.change, self.loss) = (change, None);
        let mut edits: BTreeMap<SceneId, Vec<Edit>> = BTreeMap::new();
        for &(node, parent, start) in &self.nodes {
            let (pose, loss) = change.apply(&self.frame, parent, start);
            self.loss = self.loss.or(loss);
            edits.entry(node.scene).or_default().push(Edit::SetPose { node: node.key.into(), pose });
        }
        edits.into_iter().map(|(scene, edits)| Request::gesture(scene, &self.label, Edit::Batch(edits))).collect()
    }

    /// Ends the gesture. One that came back to its start leaves no step.
    pub fn finish(self) -> Vec<Request> {
        let end = if self.change == Change::None { Request::CancelGesture } else { Request::EndGesture };
        let cause = self.loss.map(|loss| match loss {
            PoseLoss::Flattened => "A parent is scaled to zero, so what is under it cannot follow the gizmo.",
            PoseLoss::Shear => "A parent is scaled unevenly, so what turns under it changes its shape.",
        });
        [end].into_iter().chain(cause.map(|cause| Request::Warn(cause.to_owned()))).collect()
    }

    /// One for each of the gizmo's axes that the grabbed part acts on, and zero for the others.
    fn mask(&self) -> DVec3 {
        match self.part {
            Part::Axis(axis) => DVec3::AXES[axis],
            Part::Plane(axis) => DVec3::ONE - DVec3::AXES[axis],
            Part::Free => DVec3::ONE,
        }
    }

    /// From the pivot to the pointer, at the start and now, in the plane through the pivot with this normal.
    fn arms(&self, pointer: Pos2, normal: DVec3) -> Option<[DVec3; 2]> {
        let arm = |at| Some(self.view.ray(at).meet(self.frame.pivot, normal)? - self.frame.pivot);
        Some([arm(self.grabbed_at)?, arm(pointer)?])
    }

    /// The normal of the plane that a move or a scale reads the pointer in.
    fn plane(&self) -> DVec3 {
        match self.part {
            Part::Axis(axis) => self.view.toward_eye(self.frame.pivot).reject_from(self.frame.axes[axis]).normalize(),
            Part::Plane(axis) => self.frame.axes[axis],
            Part::Free => self.view.forward(),
        }
    }

    fn slide(&self, pointer: Pos2, step: f64, is_snapping: bool) -> Option<Change> {
        let [from, to] = self.arms(pointer, self.plane())?;
        let by = DVec3::from_array(self.frame.axes.map(|axis| axis.dot(to - from))) * self.mask();
        // On the world's axes the primary node snaps to the grid, and the others keep their places beside it.
        let start = if is_snapping && self.frame.axes == DVec3::AXES { self.frame.anchor } else { DVec3::ZERO };
        let snapped = (start + by).map(|value| snap::to(value, step)) - start;
        Some(Change::Move(DVec3::select(by.abs().cmpgt(DVec3::splat(step * 1e-6)), snapped, DVec3::ZERO)))
    }

    fn turn_axis(&self) -> DVec3 {
        if let Part::Axis(axis) = self.part { self.frame.axes[axis] } else { self.view.toward_eye(self.frame.pivot) }
    }

    fn turn(&mut self, pointer: Pos2, step: f64) -> Option<Change> {
        let (axis, toward) = (self.turn_axis(), self.view.toward_eye(self.frame.pivot));
        if axis.dot(toward).abs() > 0.25 {
            let [from, to] = self.arms(pointer, axis)?;
            let angle = from.cross(to).dot(axis).atan2(from.dot(to));
            self.wound = angle + snap::to(self.wound - angle, TAU);
        } else {
            // A ring that is seen from its edge rolls under the pointer like a wheel.
            let [from, to] = self.arms(pointer, toward)?;
            self.wound = (to - from).dot(axis.cross(toward)) / (self.view.unit_at(self.frame.pivot) * SIZE);
        }
        Some(Change::Turn(axis, snap::to(self.wound.to_degrees(), step)))
    }

    fn stretch(&self, pointer: Pos2, step: f64) -> Option<Change> {
        let factor = if self.part == Part::Free {
            (f64::from((pointer - self.grabbed_at).dot(vec2(1.0, -1.0))) / SIZE / 1.5).exp2()
        } else {
            let [from, to] = self.arms(pointer, self.plane())?;
            let along = if let Part::Axis(axis) = self.part { self.frame.axes[axis] } else { from };
            to.dot(along) / from.dot(along)
        };
        // Nothing brings a node back from a scale of zero.
        let factor = (1.0 + snap::to(factor - 1.0, step)).max(step.min(1.0));
        factor.is_finite().then(|| Change::Stretch(self.mask().map(|on| if on > 0.0 { factor } else { 1.0 })))
    }

    pub fn paint(&self, ui: &Ui, pointer: Pos2) {
        let (view, mut frame) = (&self.view, self.frame);
        let pen = |color| Pen { painter: ui.painter(), view, stroke: Stroke::new(1.0, color) };
        if let Change::Move(by) = self.change {
            frame.pivot += (0..3).map(|axis| frame.axes[axis] * by[axis]).sum::<DVec3>();
        }
        let reach = view.unit_at(frame.pivot) * SIZE;
        for axis in (0..3).filter(|&axis| self.part != Part::Free && self.mask()[axis] > 0.0) {
            let rail = frame.axes[axis] * reach * 100.0;
            pen(THEME.axes[axis].gamma_multiply(0.7)).line(frame.pivot - rail, frame.pivot + rail);
        }
        if let Change::Turn(axis, degrees) = self.change {
            self.paint_sweep(ui, axis, degrees.to_radians(), reach);
        }
        let handles = handles::layout(self.tool, &frame, view);
        handles.iter().filter(|handle| handle.part == self.part).for_each(|handle| handle.paint(ui, self.tool, true));
        caption(ui, pointer + vec2(18.0, 18.0), Align2::LEFT_TOP, &self.change.caption());
    }

    /// Shades the slice of the ring that a turn has swept.
    fn paint_sweep(&self, ui: &Ui, axis: DVec3, angle: f64, reach: f64) -> Option<()> {
        const SLICES: u32 = 48;
        let (pivot, start) = (self.frame.pivot, self.arms(self.grabbed_at, axis)?[0].try_normalize()? * reach);
        let (mut fan, color) = (egui::Mesh::default(), self.part.color().gamma_multiply(0.3));
        fan.colored_vertex(self.view.project(pivot)?, color);
        for slice in 0..=SLICES {
            let turned = start.rotate_axis(axis, angle % TAU * f64::from(slice) / f64::from(SLICES));
            fan.colored_vertex(self.view.project(pivot + turned)?, color);
        }
        (1..=SLICES).for_each(|slice| fan.add_triangle(0, slice, slice + 1));
        ui.painter().add(Shape::mesh(fan));
        Some(())
    }
}
