//! The Inspector: shows and edits the selected nodes, from the catalog alone.
//!
//! The selection is read into a form only when it or a scene changes, so a frame costs the same however much is
//! selected. Drawing the form gives changes, which become one edit for each scene.

mod change;
mod draw;
mod form;
mod number;
mod syntax;

use egui::ScrollArea;

use self::{
    draw::{Input, Panel},
    form::{Folds, Form},
};
use crate::PanelContext;

/// The Inspector panel.
#[derive(Default)]
pub struct Inspector {
    /// `None` while nothing is selected.
    form: Option<Form>,
    /// The revisions of the selection, the scenes and the folds that `form` was read from.
    read_at: Option<[u64; 3]>,
    folds: Folds,
    input: Input,
}

impl Inspector {
    /// Draws the panel, which scrolls and pads itself. Changes are asked for through `cx`.
    pub fn ui(&mut self, ui: &mut egui::Ui, cx: &mut PanelContext) {
        let now = [cx.selection.revision(), cx.revision, self.folds.revision()];
        if self.read_at != Some(now) {
            if self.read_at.is_some_and(|[selection, ..]| selection != now[0]) {
                self.input.let_go(ui.ctx(), cx);
            }
            (self.form, self.read_at) = (Form::read(cx, &self.folds), Some(now));
        }
        let Some(form) = &self.form else { return draw::nothing_selected(ui, cx) };

        let requests = cx.requests.len();
        let mut panel = Panel::begin(ui.ctx(), cx, &mut self.folds, &mut self.input);
        panel.header(ui, &form.header);
        ScrollArea::vertical().id_salt("inspector").auto_shrink(false).show(ui, |ui| panel.body(ui, form));
        panel.end(ui.ctx());
        if cx.requests.len() != requests || self.folds.revision() != now[2] {
            ui.ctx().request_repaint();
        }
    }
}
