//! The gizmo's handles on the screen: their shapes, which one the pointer is on, and their painting.

use bevy_math::DVec3;
use egui::{Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType};

use super::{Frame, Tool};
use crate::{
    theme::THEME,
    viewport::{View, guides::circle, orbit::sign},
};

/// The length of an arm, in points.
pub(super) const SIZE: f64 = 84.0;
/// How near the pointer must be, in points.
const GRIP: f32 = 7.0;
pub(super) const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// A part of the gizmo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// Along, or about, one axis.
    Axis(usize),
    /// Along the two other axes.
    Plane(usize),
    /// Across the screen, about the line of sight, or on all axes.
    Free,
}

enum Figure {
    Arm([Pos2; 2]),
    Tile([Pos2; 4]),
    Arcs(Vec<Vec<Pos2>>),
    Knob(Pos2),
}

pub(super) struct Handle {
    pub part: Part,
    figure: Figure,
}

/// The handles that can be used from a view. One that is seen end-on or edge-on is left out.
pub(super) fn layout(tool: Tool, frame: &Frame, view: &View) -> Vec<Handle> {
    let Some(center) = view.project(frame.pivot) else { return Vec::new() };
    let (toward, reach) = (view.toward_eye(frame.pivot), view.unit_at(frame.pivot) * SIZE);
    let at = |offset: DVec3| view.project(frame.pivot + offset * reach).unwrap_or(center);
    let facing = frame.axes.map(|axis| axis.dot(toward));
    let handle = |part, figure| Handle { part, figure };
    if tool == Tool::Rotate {
        let ring = |axis: usize| {
            let points: Vec<_> = circle(frame.axes[axis]).collect();
            let is_near = |point: &DVec3| point.dot(toward) > -0.15;
            let arcs = points.split(|point| !is_near(point)).filter(|arc| arc.len() > 1);
            handle(Part::Axis(axis), Figure::Arcs(arcs.map(|arc| arc.iter().copied().map(at).collect()).collect()))
        };
        let rim = Figure::Arcs(vec![circle(toward).map(|point| at(point * 1.2)).collect()]);
        return [handle(Part::Free, rim)].into_iter().chain((0..3).map(ring)).collect();
    }
    let tiles = (0..3).filter(|&axis| facing[axis].abs() > 0.2).map(|axis| {
        let [u, v] = [1, 2].map(|next| (axis + next) % 3).map(|side| frame.axes[side] * sign(facing[side] > -1e-6));
        let corners = [(0.26, 0.26), (0.46, 0.26), (0.46, 0.46), (0.26, 0.46)];
        handle(Part::Plane(axis), Figure::Tile(corners.map(|(a, b)| at(u * a + v * b))))
    });
    let arms = (0..3).filter(|&axis| facing[axis].abs() < 0.98);
    let arms =
        arms.map(|axis| handle(Part::Axis(axis), Figure::Arm([0.16, 1.0].map(|end| at(frame.axes[axis] * end)))));
    tiles.chain(arms).chain([handle(Part::Free, Figure::Knob(center))]).collect()
}

/// The part that the pointer is on.
pub(super) fn grip(handles: &[Handle], pointer: Pos2) -> Option<Part> {
    let near = handles.iter().rev().map(|handle| (handle.part, handle.distance(pointer))).filter(|(_, by)| *by <= GRIP);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, _)| part)
}

fn distance_to_line(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let part = (point - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    point.distance(from.lerp(to, part.clamp(0.0, 1.0)))
}

impl Part {
    pub fn color(self) -> Color32 {
        match self {
            Self::Axis(axis) | Self::Plane(axis) => THEME.axes[axis],
            Self::Free => THEME.text,
        }
    }

    fn label(self, tool: Tool) -> String {
        let (verb, other) = (tool.verb(), |axis: usize| AXIS_NAMES[axis]);
        match (self, tool) {
            (Self::Axis(axis), Tool::Rotate) => format!("{verb} about {}", AXIS_NAMES[axis]),
            (Self::Axis(axis), _) => format!("{verb} along {}", AXIS_NAMES[axis]),
            (Self::Plane(axis), _) => {
                format!("{verb} along {} and {}", other(usize::from(axis == 0)), other(2 - usize::from(axis == 2)))
            }
            (Self::Free, Tool::Scale) => "Scale evenly".to_owned(),
            (Self::Free, _) => format!("{verb} in the view's plane"),
        }
    }
}

impl Handle {
    fn distance(&self, pointer: Pos2) -> f32 {
        let to_path = |path: &[Pos2]| {
            path.windows(2).map(|pair| distance_to_line(pointer, pair[0], pair[1])).fold(f32::MAX, f32::min)
        };
        match &self.figure {
            Figure::Arm([from, to]) => to_path(&[*from, *to + (*to - *from).normalized() * GRIP]),
            Figure::Arcs(arcs) => arcs.iter().map(|arc| to_path(arc)).fold(f32::MAX, f32::min),
            Figure::Knob(center) => (center.distance(pointer) - GRIP).max(0.0),
            &Figure::Tile([a, b, c, d]) => {
                let sides =
                    [(a, b), (b, c), (c, d), (d, a)].map(|(from, to)| (to - from).rot90().dot(pointer - from) > 0.0);
                // Its edge counts as a little way off, so that an arm which crosses it can still be had.
                if sides == [sides[0]; 4] { 2.0 } else { to_path(&[a, b, c, d, a]) + 4.0 }
            }
        }
    }

    /// A place where the handle can be grabbed.
    fn anchor(&self) -> Option<Pos2> {
        match &self.figure {
            Figure::Arm([_, at]) | Figure::Knob(at) => Some(*at),
            Figure::Tile([a, _, c, _]) => Some(a.lerp(*c, 0.5)),
            Figure::Arcs(arcs) => {
                arcs.iter().max_by_key(|arc| arc.len()).and_then(|arc| arc.get(arc.len() * 2 / 5).copied())
            }
        }
    }

    pub fn paint(&self, ui: &Ui, tool: Tool, is_hot: bool) {
        let color = if is_hot { self.part.color().lerp_to_gamma(Color32::WHITE, 0.55) } else { self.part.color() };
        let (painter, width) = (ui.painter(), if is_hot { 3.5 } else { 2.5 });
        // A dark edge keeps a handle readable over a surface of its own colour.
        let shade = Stroke::new(1.0, Color32::from_black_alpha(190));
        let line = |points: &[Pos2], width: f32| {
            painter.line(points.to_vec(), (width + 2.0, shade.color));
            painter.line(points.to_vec(), (width, color));
        };
        let block = |at| {
            painter.rect(Rect::from_center_size(at, Vec2::splat(11.0)), 2, color, shade, egui::StrokeKind::Outside);
        };
        match &self.figure {
            &Figure::Arm([from, to]) => {
                line(&[from, to], width);
                let along = (to - from).normalized();
                let head = [along * 11.0, along.rot90() * -5.5 - along * 4.0, along.rot90() * 5.5 - along * 4.0];
                match tool {
                    Tool::Scale => block(to),
                    _ => _ = painter.add(Shape::convex_polygon(head.map(|corner| to + corner).to_vec(), color, shade)),
                }
            }
            Figure::Tile(corners) => {
                let fill = color.gamma_multiply(if is_hot { 0.8 } else { 0.45 });
                painter.add(Shape::convex_polygon(corners.to_vec(), fill, (3.0, shade.color)));
                painter.add(Shape::closed_line(corners.to_vec(), (1.5, color)));
            }
            Figure::Arcs(arcs) => arcs.iter().for_each(|arc| line(arc, width - f32::from(self.part == Part::Free))),
            Figure::Knob(center) if tool == Tool::Scale => block(*center),
            Figure::Knob(center) => _ = painter.circle_stroke(*center, 12.5, (width - 1.25, color)),
        }
        if let Some(anchor) = self.anchor() {
            let spot =
                ui.interact(Rect::from_center_size(anchor, Vec2::splat(GRIP)), ui.id().with(self.part), Sense::hover());
            spot.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, self.part.label(tool)));
        }
    }
}
