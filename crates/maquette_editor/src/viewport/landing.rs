//! Dropping a file from Assets onto the surface under the pointer.

use bevy_math::DVec3;
use egui::{DragAndDrop, Pos2, Response, Stroke, Ui};
use maquette_document::{Anchor, Place};

use super::{View, gizmo::snap, guides::Pen, orbit::Orbit, stage::Stage};
use crate::{DraggedAsset, Request, theme::THEME};

/// Marks where a dragged file would land, and places it when it is let go. `step` is the grid to snap to.
pub(super) fn receive(
    ui: &Ui,
    response: &Response,
    stage: Stage,
    (view, orbit): (&View, &Orbit),
    step: Option<f64>,
) -> Option<Request> {
    let DraggedAsset(asset) = &*response.dnd_hover_payload::<DraggedAsset>()?;
    let (point, normal) = spot(stage, view, orbit, ui.input(|input| input.pointer.latest_pos())?, step);
    let (pen, unit) =
        (Pen { painter: ui.painter(), view, stroke: Stroke::new(2.0, THEME.accent) }, view.unit_at(point));
    pen.circle(point, normal, unit * 18.0);
    pen.line(point, point + normal * unit * 24.0);
    if !ui.input(|input| input.pointer.any_released()) {
        return None;
    }
    DragAndDrop::clear_payload(ui.ctx());
    // A file's origin is taken for its foot. The built-in solids reach one unit from their middle.
    let is_solid = asset.anchor() == Anchor::BuiltIn && asset.path() != "plane.obj";
    let position = Some((point + normal * f64::from(is_solid)).as_vec3());
    Some(Request::PlaceAsset { scene: stage.cx.active?, place: Place::default(), asset: asset.clone(), position })
}

/// The place and normal of the surface at `at`; or else of the grid, or of the air as deep as the focus.
fn spot(stage: Stage, view: &View, orbit: &Orbit, at: Pos2, step: Option<f64>) -> (DVec3, DVec3) {
    let (ray, grid) = (view.ray(at), DVec3::AXES[orbit.axis().map_or(1, |(axis, _)| axis)]);
    let on_grid = || ray.meet(DVec3::ZERO, grid).filter(|&point| view.depth(point) < orbit.distance.max(10.0) * 20.0);
    let (point, normal) = match stage.cast(ray) {
        Some(hit) => (hit.point, hit.normal * -hit.normal.dot(ray.direction).signum()),
        None => (on_grid().or_else(|| ray.meet(orbit.focus, view.forward())).unwrap_or(orbit.focus), grid),
    };
    // Snap along the surface, and then come back to it.
    let (step, outward) = (step.unwrap_or_else(|| snap::fine_step(view, point)), normal.abs().max_position());
    let mut snapped = point.map(|value| snap::to(value, step));
    snapped[outward] = snap::to(snapped[outward] - (snapped - point).dot(normal) / normal[outward], 1e-4);
    (snapped, normal)
}
