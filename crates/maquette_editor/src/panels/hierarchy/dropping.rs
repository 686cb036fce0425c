//! Dropping nodes and assets on the Hierarchy: where they would go, and the line that shows it.

use std::time::Duration;

use egui::{DragAndDrop, Response, Stroke, StrokeKind, Ui, pos2};
use maquette_document::{Layout, Place};

use super::Hierarchy;
use crate::{
    DraggedAsset, DraggedNodes, EntityNode, Request, SceneId,
    action::Action,
    graph::is_placeable,
    panels::{
        View,
        tree_row::{TreeRow, is_pointed_at},
    },
    theme::THEME,
};

/// How long a drag rests on a folded node before it opens.
const SECONDS_TO_OPEN: f64 = 0.8;

/// What shows where a drop would go.
enum Mark {
    /// A frame around the line.
    Into,
    /// A rule at this height, set in to this depth.
    Between(f32, usize),
}

fn is_offered(response: &Response) -> bool {
    let is_wanted = response.dnd_hover_payload::<DraggedNodes>().is_some()
        || response.dnd_hover_payload::<DraggedAsset>().is_some_and(|asset| is_placeable(&asset.0));
    is_wanted && is_pointed_at(response)
}

/// Shows the mark, and asks for the drop once the button is let go.
fn offer(
    ui: &Ui,
    view: &mut View,
    response: &Response,
    (scene, place): (SceneId, Place),
    mark: Mark,
    is_allowed: bool,
) {
    let stroke = Stroke::new(1.5, if is_allowed { THEME.accent } else { THEME.error });
    // Lines that are drawn later must not cover it.
    let painter = ui.painter().clone().with_layer_id(egui::LayerId::new(egui::Order::Foreground, response.id));
    match mark {
        Mark::Into => _ = painter.rect_stroke(response.rect.shrink(1.0), THEME.radius, stroke, StrokeKind::Inside),
        Mark::Between(y, depth) => {
            let left = TreeRow::left_of(response.rect, depth) + THEME.indent;
            painter.hline(left..=response.rect.right() - THEME.gap, y, stroke);
            painter.circle_filled(pos2(left, y), 3.0, stroke.color);
        }
    }
    if !ui.input(|input| input.pointer.any_released()) {
        return;
    }
    if let Some(dragged) = DragAndDrop::payload::<DraggedNodes>(ui.ctx()) {
        view.ask(Action::Move { nodes: dragged.nodes.clone(), scene, place });
    } else if let Some(dragged) = DragAndDrop::payload::<DraggedAsset>(ui.ctx()) {
        view.ask(Request::PlaceAsset { scene, place, asset: dragged.0.clone(), position: None });
    }
    DragAndDrop::clear_payload(ui.ctx());
}

/// Takes drops that go last into a scene: on its own line, or with `is_below` on the room under its nodes.
pub(super) fn into_scene(ui: &Ui, view: &mut View, response: &Response, scene: SceneId, is_below: bool) {
    if is_offered(response) {
        let mark = if is_below { Mark::Between(response.rect.top(), 1) } else { Mark::Into };
        offer(ui, view, response, (scene, Place::default()), mark, true);
    }
}

impl Hierarchy {
    /// Takes drops on a node's line: before it near its top, after it near its bottom, and else under it.
    pub(super) fn take_drops(
        &mut self,
        ui: &Ui,
        view: &mut View,
        response: &Response,
        entity: EntityNode,
        (depth, expanded): (usize, Option<bool>),
    ) {
        let (node, handle, rect) = (entity.node(), entity.handle(), response.rect);
        let dragged = DragAndDrop::payload::<DraggedNodes>(ui.ctx());
        let is_grabbed = dragged.as_ref().is_some_and(|dragged| dragged.grabbed == handle);
        let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| is_offered(response) && !is_grabbed) else {
            self.resting.take_if(|(resting, _)| *resting == handle);
            return;
        };
        let has_siblings = node.parent().is_some() || node.scene().document().layout() == Layout::List;
        let first_child = node.children().next().filter(|_| expanded == Some(true));
        let (place, parent, mark) = match ((pointer.y - rect.top()) / rect.height(), first_child) {
            (..0.25, _) if has_siblings => (Place::before(node), entity.parent(), Mark::Between(rect.top(), depth)),
            (0.75.., Some(first)) => (Place::before(first), Some(entity), Mark::Between(rect.bottom(), depth + 1)),
            (0.75.., None) if has_siblings => {
                (Place::after(node), entity.parent(), Mark::Between(rect.bottom(), depth))
            }
            _ => (Place::under(node), Some(entity), Mark::Into),
        };
        if matches!(mark, Mark::Into) && expanded == Some(false) {
            let now = ui.input(|input| input.time);
            let left = self.resting.get_or_insert((handle, now)).1 + SECONDS_TO_OPEN - now;
            match left > 0.0 {
                true => ui.ctx().request_repaint_after(Duration::from_secs_f64(left)),
                false => view.ask(Action::Expand { node: handle, expanded: true, is_deep: false }),
            }
        }
        let is_dragged = |above: EntityNode| match dragged.as_deref() {
            Some(DraggedNodes { nodes, .. }) if nodes.len() > 1 => above.is_selected() && above.parent().is_some(),
            other => other.is_some_and(|dragged| dragged.grabbed == above.handle()),
        };
        let is_loop = std::iter::successors(parent, |above| above.parent()).any(is_dragged);
        offer(ui, view, response, (handle.scene, place), mark, !is_loop);
    }
}
