//! The line at the bottom of the window.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::Tab;
use crate::{
    action::Action,
    graph::{counted, resolved},
    panels::View,
    theme::{THEME, icon},
    widgets,
};

/// Shows what was last done, the size of the scene and the selection, and the numbers of errors and warnings.
pub(crate) fn status_bar(ui: &mut Ui, view: &mut View, status: &str, [errors, warnings]: [usize; 2]) {
    let small = |text: String| RichText::new(text).small().color(THEME.text_weak);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = THEME.indent;
        let count = |symbol, count: usize, color| {
            RichText::new(format!("{symbol} {count}")).small().color(if count > 0 { color } else { THEME.text_faint })
        };
        let counts = (count(icon::X_CIRCLE, errors, THEME.error), count(icon::WARNING, warnings, THEME.warning));
        let label = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        if widgets::named(ui.add(Button::new(counts).frame(false)), &label).on_hover_text(&label).clicked() {
            view.ask(Action::Show(Tab::Problems));
        }
        if let Some(scene) = view.graph.active().and_then(|scene| resolved(view.world, scene).ok()) {
            ui.label(small(counted(scene.node_count(), "node")));
        }
        if !view.graph.selection().is_empty() {
            ui.label(small(format!("{} selected", view.graph.selection().len())));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(small(status.to_owned())).truncate())
        });
    });
}
