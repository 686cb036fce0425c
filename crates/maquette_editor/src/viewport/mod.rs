//! The 3D view's controls: its camera, picking, icons and gizmo. A window supplies the picture behind them.

use crate::PanelContext;

/// The panel that shows the open scenes in 3D.
#[derive(Default)]
pub struct Viewport {}

impl Viewport {
    /// Draws the panel, and turns its input into requests.
    pub fn ui(&mut self, ui: &mut egui::Ui, cx: &mut PanelContext) {
        ui.label(format!("{} selected", cx.selection.len()));
    }
}
