//! The questions that the editor asks, one at a time, over everything else.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use egui::{Align, Align2, Context, Id, Key, Label, Layout, Modal, Modifiers, RichText, Ui, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{PathPrompt, Picker};
use crate::{
    Command, SceneId,
    action::{Action, PathUse, Step},
    graph::counted,
    session::Leftover,
    theme::{THEME, icon},
    widgets,
};

/// An open dialog.
pub(crate) enum Dialog {
    Question(Question),
    Path(PathPrompt),
    Picker(Picker),
    /// The system's folders, and what to do with the file or folder that is picked.
    Files(Box<FileDialog>, fn(PathBuf) -> Action),
}

/// A few words, and buttons.
pub(crate) struct Question {
    title: String,
    text: String,
    /// Scenes that it concerns, each with a few words.
    items: Vec<(String, String)>,
    /// The first is what Enter does, and must lose nothing.
    answers: Vec<(&'static str, Vec<Action>)>,
}

impl Dialog {
    /// Asks what to do with the unsaved scenes that a step would close.
    pub fn unsaved(scenes: Vec<(String, String)>, step: Step) -> Self {
        let subject = match &scenes[..] {
            [(name, _)] => name.clone(),
            _ => counted(scenes.len(), "scene"),
        };
        Self::Question(Question {
            title: format!("Save changes to {subject}?"),
            text: "Changes that you do not save will be lost.".to_owned(),
            items: scenes,
            answers: vec![
                ("Save", vec![Action::SaveAndTake(step.clone())]),
                ("Don't save", vec![Action::Take(step)]),
                ("Cancel", Vec::new()),
            ],
        })
    }

    /// Asks what to do with a scene whose file has changed in a way that cannot be merged.
    pub fn diverged(scene: SceneId, name: &str, cause: &str) -> Self {
        Self::Question(Question {
            title: format!("{name} has changed on disk"),
            text: format!("The scene was not saved, since the file's changes cannot be merged into it: {cause}"),
            items: Vec::new(),
            answers: vec![
                ("Save as…", vec![Action::AskPath(PathUse::SaveAs(scene, None))]),
                ("Overwrite the file", vec![Action::Overwrite(scene)]),
                ("Take the file", vec![Action::Activate(scene), Command::ReloadScene.into()]),
                ("Cancel", Vec::new()),
            ],
        })
    }

    /// Offers to make a folder a project.
    pub fn not_a_project(folder: &Path) -> Self {
        Self::Question(Question {
            title: "Make this folder a project?".to_owned(),
            text: format!(
                "{} has no scenes yet. It would get a maquette.toml, and a folder for assets.",
                folder.display()
            ),
            items: Vec::new(),
            answers: vec![
                ("Make a project", vec![Action::Leave(Step::NewProject(folder.to_owned()))]),
                ("Not now", Vec::new()),
            ],
        })
    }

    /// Offers back the work that an editor left when it crashed.
    pub fn recover(leftovers: &[Leftover]) -> Self {
        Self::Question(Question {
            title: "Recover unsaved work?".to_owned(),
            text: "The editor ended before these scenes were saved. Recovering opens them, and writes no file."
                .to_owned(),
            items: leftovers.iter().map(|leftover| (leftover.name.clone(), age(leftover.written))).collect(),
            answers: vec![
                ("Recover", vec![Action::Recover]),
                ("Discard", vec![Action::DiscardRecovered]),
                ("Ask next time", Vec::new()),
            ],
        })
    }

    /// Browses from `start` for a scene, or with `is_folder` for a folder.
    pub fn files(title: &str, start: Option<PathBuf>, is_folder: bool, then: fn(PathBuf) -> Action) -> Self {
        let mut dialog = FileDialog::new()
            .title(title)
            .anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
            .default_size(vec2(760.0, 460.0))
            .canonicalize_paths(false)
            .default_file_icon(icon::FILE)
            .default_folder_icon(icon::FOLDER_SIMPLE)
            .device_icon(icon::HARD_DRIVE)
            .removable_device_icon(icon::USB)
            .parent_directory_icon(icon::ARROW_UP)
            .back_icon(icon::ARROW_LEFT)
            .forward_icon(icon::ARROW_RIGHT)
            .new_folder_icon(icon::FOLDER_SIMPLE_PLUS)
            .menu_icon(icon::DOTS_THREE)
            .search_icon(icon::MAGNIFYING_GLASS)
            .path_edit_icon(icon::PENCIL_SIMPLE)
            .show_pinned_folders(false);
        if let Some(start) = start {
            dialog = dialog.initial_directory(start);
        }
        let labels = dialog.labels_mut();
        labels.open_button = if is_folder { "Choose folder" } else { "Open" }.to_owned();
        labels.cancel_button = "Cancel".to_owned();
        if is_folder {
            dialog.pick_directory();
        } else {
            dialog = dialog.add_file_filter_extensions("Scenes", vec!["json", "vscene"]).default_file_filter("Scenes");
            dialog.pick_file();
        }
        Self::Files(Box::new(dialog), then)
    }

    /// Returns whether it stays open.
    pub fn ui(&mut self, ctx: &Context, actions: &mut Vec<Action>) -> bool {
        match self {
            Self::Question(question) => question.ui(ctx, actions),
            Self::Path(prompt) => prompt.ui(ctx, actions),
            Self::Picker(picker) => picker.ui(ctx, actions),
            Self::Files(dialog, then) => {
                // It writes the chosen name in the colour of selections, which is too dark to read.
                let select_with = |color| ctx.global_style_mut(|style| style.visuals.selection.bg_fill = color);
                select_with(THEME.selection.lerp_to_gamma(THEME.accent, 0.6));
                dialog.update(ctx);
                select_with(THEME.selection);
                actions.extend(dialog.take_picked().map(*then));
                *dialog.state() == DialogState::Open
            }
        }
    }
}

impl Question {
    fn ui(&mut self, ctx: &Context, actions: &mut Vec<Action>) -> bool {
        let labels: Vec<_> = self.answers.iter().map(|(label, _)| *label).collect();
        let answer = modal(ctx, &self.title, &labels, |ui| {
            ui.add(Label::new(RichText::new(&self.text).color(THEME.text_weak)).wrap());
            for (name, detail) in self.items.iter().take(12) {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(icon::FILE).color(THEME.text_weak));
                    ui.add(Label::new(name).truncate());
                    ui.add(Label::new(RichText::new(detail).color(THEME.text_faint)).truncate());
                });
            }
        });
        actions.extend(answer.into_iter().flat_map(|index| self.answers[index].1.clone()));
        answer.is_none()
    }
}

/// Draws a dialog, and gives the answer that was picked. Enter picks the first, and Escape the last.
pub(super) fn modal(ctx: &Context, title: &str, answers: &[&str], contents: impl FnOnce(&mut Ui)) -> Option<usize> {
    let frame = egui::Frame::window(&ctx.global_style());
    let shown = Modal::new(Id::new(("dialog", title))).frame(frame).show(ctx, |ui| {
        ui.set_width(440.0);
        // Enter on a button that has the focus is that button's.
        let is_free = ctx.text_edit_focused() || !ctx.egui_wants_keyboard_input();
        let mut picked = (is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))).then_some(0);
        ui.add(Label::new(RichText::new(title).heading().color(THEME.text_strong)).wrap());
        ui.add_space(THEME.gap);
        contents(ui);
        ui.add_space(THEME.gap * 3.0);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), THEME.row_height),
            Layout::right_to_left(Align::Center),
            |ui| {
                ui.spacing_mut().button_padding = vec2(12.0, 5.0);
                for (index, &label) in answers.iter().enumerate() {
                    let button = if index == 0 { widgets::primary_button(ui, label) } else { ui.button(label) };
                    picked = picked.or(button.clicked().then_some(index));
                }
            },
        );
        picked
    });
    let is_escaped = ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    shown.inner.or(answers.len().checked_sub(1).filter(|_| is_escaped))
}

fn age(written: SystemTime) -> String {
    match written.elapsed().unwrap_or_default().as_secs() as usize / 60 {
        0 => "a moment ago".to_owned(),
        minutes @ ..120 => format!("{} ago", counted(minutes, "minute")),
        minutes @ ..2880 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
