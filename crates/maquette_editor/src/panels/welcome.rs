//! What fills the window while no project is open.

use std::path::PathBuf;

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::View;
use crate::{
    Command,
    action::{Action, Step},
    theme::{Badge, THEME, icon},
    widgets,
};

/// Offers to make a project, or to open one.
pub(crate) fn welcome(ui: &mut Ui, view: &mut View, recent: &[PathBuf]) {
    let room = ui.max_rect();
    ui.painter().rect_filled(room, 0, THEME.panel);
    let column =
        Rect::from_center_size(room.center(), vec2(440.0, (room.height() * 0.6).max(room.height().min(440.0))));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Min)));
    ui.horizontal(|ui| {
        ui.label(RichText::new(icon::CUBE_TRANSPARENT).size(40.0).color(THEME.accent));
        ui.label(RichText::new("Maquette").size(28.0).color(THEME.text_strong));
    });
    let about = "A project is a folder that holds a maquette.toml and your assets. For a Bevy game, choose the folder \
                 that has its Cargo.toml.";
    ui.add(Label::new(RichText::new(about).color(THEME.text_weak)).wrap());
    ui.add_space(THEME.indent);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(14.0, 7.0);
        for command in [Command::NewProject, Command::OpenProject, Command::OpenScene] {
            let button = match command {
                Command::NewProject => widgets::primary_button(ui, command.label()),
                _ => ui.button(command.label()),
            };
            if button.on_hover_text(command.help()).clicked() {
                view.ask(command);
            }
        }
    });
    if !recent.is_empty() {
        ui.add_space(THEME.indent * 2.0);
        ui.label(RichText::new("Recent projects").color(THEME.text_weak));
    }
    for folder in recent {
        let (name, above) =
            (folder.file_name().unwrap_or_default().to_string_lossy(), folder.parent().unwrap_or(folder));
        let badge = Badge { icon: icon::FOLDER_SIMPLE, color: THEME.text_weak };
        if widgets::detailed_item(ui, badge, &name, &above.to_string_lossy(), false).clicked() {
            view.ask(Action::Leave(Step::OpenProject(folder.clone())));
        }
    }
}
