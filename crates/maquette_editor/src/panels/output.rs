//! Output: what the game prints while it is played from the editor.

use egui::{Align, Label, Layout, RichText, ScrollArea, TextStyle, Ui, UiBuilder, vec2};

use super::View;
use crate::{
    Command,
    session::Game,
    theme::{THEME, icon},
    widgets,
};

/// Draws the panel, which follows the newest line unless it is scrolled up.
pub(crate) fn output(ui: &mut Ui, view: &mut View, game: &Game) {
    let mut lines = game.lines();
    if lines.is_empty() {
        let keys = Command::Play.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
        let hint = if view.is_playing {
            "The game is running.".to_owned()
        } else {
            format!("Press {keys} to play the current scene.")
        };
        return widgets::empty_state(ui, icon::TERMINAL_WINDOW, "No output", &hint, |_| {});
    }
    let corner = ui.max_rect().shrink2(vec2(THEME.indent, THEME.gap));
    widgets::padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let area =
            ScrollArea::both().id_salt("output").auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true);
        area.show_rows(ui, ui.text_style_height(&TextStyle::Monospace), lines.len(), |ui, range| {
            for line in lines.range(range) {
                ui.add(Label::new(RichText::new(line).monospace().color(color_of(line))).extend().selectable(true));
            }
        });
    });
    let mut buttons = ui.new_child(UiBuilder::new().max_rect(corner).layout(Layout::right_to_left(Align::Min)));
    if widgets::icon_button(&mut buttons, icon::BROOM, "Clear the output").clicked() {
        lines.clear();
    }
    if widgets::icon_button(&mut buttons, icon::COPY, "Copy the output").clicked() {
        ui.ctx().copy_text(lines.make_contiguous().join("\n"));
    }
}

fn color_of(line: &str) -> egui::Color32 {
    match line {
        _ if line.starts_with("error") || line.contains(" ERROR ") || line.contains("panicked at") => THEME.error,
        _ if line.starts_with("warning") || line.contains(" WARN ") => THEME.warning,
        _ if line.starts_with("$ ") => THEME.text_weak,
        _ => THEME.text,
    }
}
