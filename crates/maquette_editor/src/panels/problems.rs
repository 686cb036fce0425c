//! Problems: the faults of the open scenes, as `maquette check` would find them.

use egui::{Id, ScrollArea, Ui};

use super::{
    View,
    tree_row::{self, TreeRow},
};
use crate::{
    NodeHandle, Request,
    action::Action,
    graph::resolved,
    session::Checks,
    theme::{Badge, THEME, icon},
    widgets,
};

/// Draws the panel. A click on a fault selects its node.
pub(crate) fn problems(ui: &mut Ui, view: &mut View, checks: &Checks) {
    let count = checks.counts().iter().sum();
    if count == 0 {
        return widgets::empty_state(
            ui,
            icon::CHECK_CIRCLE,
            "No problems",
            "The open scenes are checked as you edit.",
            |_| {},
        );
    }
    ui.add_space(THEME.gap);
    tree_row::rows(ui, ScrollArea::vertical().id_salt("problems"), count, |ui, range| {
        for (index, (scene, diagnostic)) in range.clone().zip(checks.from(range.start)) {
            let badge = match diagnostic.is_error() {
                true => Badge { icon: icon::X_CIRCLE, color: THEME.error },
                false => Badge { icon: icon::WARNING, color: THEME.warning },
            };
            let (message, name) =
                (diagnostic.message(), view.graph.scene_node(scene).map(|scene| scene.name()).unwrap_or_default());
            let place = diagnostic.line.as_ref().map_or(name.clone(), |at| format!("{name}, line {}", at.line));
            let line = TreeRow {
                detail: (&place, THEME.text_faint),
                ..TreeRow::new(Id::new(("problem", index)), badge, &message)
            };
            let response = line.show(ui).response.on_hover_ui(|ui| {
                ui.label(&message);
                ui.weak(format!("{place} [{}]", diagnostic.problem.code()));
            });
            if response.clicked() {
                let data = resolved(view.world, scene).ok();
                // Nodes that share an id have no address, but a path may tell them apart.
                let node = diagnostic
                    .node
                    .as_ref()
                    .and_then(|(address, path)| data?.find(address).or_else(|| data?.select(path).ok()));
                view.ask(node.map_or(Action::Activate(scene), |node| {
                    Request::select(NodeHandle::new(scene, node.key())).into()
                }));
            }
        }
    });
}
