//! Problems: the faults of the open scenes, as `maquette check` would find them.

use egui::{Id, ScrollArea, Ui};
use maquette_document::Problem;

use super::{
    View,
    tree_row::{self, TreeRow},
};
use crate::{
    Request, SceneNode,
    action::Action,
    graph::stem_of,
    session::{Checked, Checks},
    shell::Tab,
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
        for (index, (checked, diagnostic)) in range.clone().zip(checks.faults_from(range.start)) {
            let badge = match diagnostic.is_error() {
                true => Badge { icon: icon::X_CIRCLE, color: THEME.error },
                false => Badge { icon: icon::WARNING, color: THEME.warning },
            };
            let message = diagnostic.message();
            let name = match checked {
                Checked::Scene(scene) => view.graph.scene_node(*scene).map(SceneNode::name).unwrap_or_default(),
                Checked::Prefab(path) => stem_of(path),
            };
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
                view.ask(match checked {
                    Checked::Scene(scene) => Action::Activate(*scene),
                    Checked::Prefab(path) => Request::Open(path.clone()).into(),
                });
                view.actions.extend(diagnostic.node.clone().map(|(address, path)| Action::SelectAt(address, path)));
                view.actions.extend(
                    matches!(diagnostic.problem, Problem::Conflict { .. }).then_some(Action::Show(Tab::Conflicts)),
                );
            }
        }
    });
}
