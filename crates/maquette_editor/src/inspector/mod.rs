//! The Inspector: shows and edits the selected nodes, from the catalog alone.

use crate::{PanelContext, theme::icon, widgets};

/// The Inspector panel.
#[derive(Default)]
pub struct Inspector {}

impl Inspector {
    /// Draws the panel. Changes are asked for through `cx`.
    pub fn ui(&mut self, ui: &mut egui::Ui, cx: &mut PanelContext) {
        if cx.selection.is_empty() {
            widgets::empty_state(ui, icon::CURSOR_CLICK, "Nothing selected", "Select a node to edit it.", |_| {});
        }
    }
}
