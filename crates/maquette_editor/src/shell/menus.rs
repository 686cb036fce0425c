//! The menu bar, and the rows that any menu shows for commands.

use std::path::PathBuf;

use egui::{Align, Button, Layout, MenuBar, RichText, Ui};

use crate::{
    Command::{self, *},
    Request,
    action::{Action, Step},
    panels::View,
    theme::{THEME, icon},
    widgets,
};

const FILE: [&[Command]; 4] =
    [&[Save, SaveAs, SaveAll, ReloadScene, CloseScene], &[NewProject, OpenProject], &[RefreshAssets], &[Quit]];
const MENUS: [(&str, &[&[Command]]); 4] = [
    ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste, PasteAsChild, Duplicate, Delete], &[SelectAll, SelectNone, Find]]),
    (
        "Node",
        &[
            &[AddNode, Rename, Group, ToggleEnabled, ReplaceWithSpatial],
            &[MakePrefab, OpenPrefab, ApplyOverrides, RevertOverrides, Unpack],
        ],
    ),
    (
        "View",
        &[
            &[MoveTool, RotateTool, ScaleTool, ToggleLocal, ToggleSnap],
            &[FrameSelection, ViewFront, ViewRight, ViewTop, LookThroughCamera],
            &[ExpandAll, CollapseAll],
            &[Palette, ResetLayout],
        ],
    ),
    ("Game", &[&[Play, Stop]]),
];

/// A menu's row for a command, with its shortcut.
fn command_item(ui: &mut Ui, view: &mut View, command: Command) {
    let shortcut = command.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
    let label = view.label_of(command);
    let item = Button::new(&label).shortcut_text(RichText::new(shortcut).color(THEME.text_faint)).truncate();
    let response = ui.add_enabled(view.can_run(command), item);
    if widgets::named(response, &label).on_hover_text(command.help()).clicked() {
        view.ask(command);
    }
}

/// A menu's rows for groups of commands, with a line between the groups.
pub(crate) fn command_items(ui: &mut Ui, view: &mut View, groups: &[&[Command]]) {
    ui.set_width(240.0);
    ui.visuals_mut().widgets.noninteractive.bg_stroke.color = THEME.hover;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| command_item(ui, view, command));
    }
}

/// The bar at the top of the window.
pub(crate) fn menu_bar(ui: &mut Ui, view: &mut View, recent_scenes: &[PathBuf], recent_projects: &[PathBuf]) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.menu_button("File", |ui| {
            command_items(ui, view, &[&[NewScene, OpenScene]]);
            ui.add_enabled_ui(recent_scenes.len() + recent_projects.len() > 0, |ui| {
                ui.menu_button("Open recent", |ui| recent_items(ui, view, recent_scenes, recent_projects));
            });
            ui.separator();
            command_items(ui, view, &FILE);
        });
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| command_items(ui, view, groups));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (command, symbol, text, color) = match view.is_playing {
                true => (Stop, icon::STOP, "Stop", THEME.error),
                false => (Play, icon::PLAY, "Play", THEME.success),
            };
            let play = Button::new((RichText::new(symbol).color(color), text)).fill(THEME.raised);
            let response = widgets::named(ui.add_enabled(view.can_run(command), play), text);
            if response.on_hover_text(command.help()).clicked() {
                view.ask(command);
            }
            ui.add_space(THEME.gap * 2.0);
            for (command, symbol) in
                [(Palette, icon::MAGNIFYING_GLASS), (Redo, icon::ARROW_U_UP_RIGHT), (Undo, icon::ARROW_U_UP_LEFT)]
            {
                let button = |ui: &mut Ui| widgets::icon_toggle(ui, symbol, &format!("{command:?} button"), false);
                let response = ui.add_enabled_ui(view.can_run(command), button).inner;
                if response.on_hover_ui(|ui| _ = ui.label(view.label_of(command))).clicked() {
                    view.ask(command);
                }
            }
        });
    });
}

fn recent_items(ui: &mut Ui, view: &mut View, scenes: &[PathBuf], projects: &[PathBuf]) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for path in
        scenes.iter().filter_map(|file| Some(view.project?.library().origin(None).path_of(file))).collect::<Vec<_>>()
    {
        if widgets::button(ui, icon::FILE, path.path()).clicked() {
            view.ask(Request::Open(path));
        }
    }
    if !scenes.is_empty() {
        ui.separator();
    }
    for folder in projects {
        if widgets::button(ui, icon::FOLDER_SIMPLE, &folder.to_string_lossy()).clicked() {
            view.ask(Action::Leave(Step::OpenProject(folder.clone())));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_menu() {
        let groups = MENUS.iter().flat_map(|(_, groups)| groups.iter()).chain(&FILE);
        let listed: Vec<_> = groups.flat_map(|group| group.iter()).chain(&[NewScene, OpenScene]).collect();
        for command in Command::ALL {
            assert_eq!(listed.iter().filter(|&&own| own == command).count(), 1, "{command:?}");
        }
    }
}
