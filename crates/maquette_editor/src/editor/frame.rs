//! One frame: catching up, drawing, and then carrying out what was asked.

use bevy_ecs::world::World;
use egui::{CentralPanel, Event, Frame, Margin, Panel, Ui};
use maquette_document::{AssetPath, Resolved, project::is_scene_file};

use super::Editor;
use crate::{
    Command, PanelContext, Request, SceneGraph, SceneId,
    action::Action,
    graph::resolved,
    panels::{self, View},
    shell::{Dialog, Tab, menu_bar, status_bar, take_shortcuts},
    theme::{self, THEME},
};

pub(super) fn scenes_of<'a>(graph: &SceneGraph, world: &'a World) -> Vec<(SceneId, &'a Resolved)> {
    graph.scenes().filter_map(|scene| Some((scene.id(), resolved(world, scene.id()).ok()?))).collect()
}

pub(super) fn context<'a>(
    graph: &'a SceneGraph,
    world: &'a World,
    scenes: &'a [(SceneId, &'a Resolved)],
    assets: &'a [AssetPath],
    commands: &'a [Command],
    requests: &'a mut Vec<Request>,
) -> PanelContext<'a> {
    let (active, selection, revision) = (graph.active(), graph.selection(), graph.revision());
    PanelContext { world, scenes, active, selection, revision, assets, commands, requests }
}

impl Editor {
    /// Draws one frame over all of `ui`, and then carries out what was asked in it.
    ///
    /// It asks for another frame only when there is something to show, also from other threads.
    pub fn ui(&mut self, ui: &mut Ui, world: &mut World) {
        let ctx = ui.ctx().clone();
        theme::install(&ctx);
        self.waker.attach(&ctx);
        let (now, is_pressed, is_down) =
            ctx.input(|input| (input.time, input.pointer.any_pressed(), input.pointer.any_down()));
        self.catch_up(world, is_down);
        if is_pressed {
            self.assets.deselect();
        }

        // What is being typed counts as unsaved work when the window is closed.
        if self.actions.iter().any(|action| matches!(action, Action::Leave(_))) {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        let mut keyed = Vec::new();
        let is_free = self.dialogs.is_empty() && !self.viewport.holds_keys() && ctx.dragged_id().is_none();
        if is_free {
            self.assets.take_keys(&ctx, &mut keyed);
            keyed.extend(take_shortcuts(&ctx).into_iter().map(Action::from));
            let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
            if let Some(text) =
                ctx.input(|input| input.events.iter().find_map(pasted)).filter(|_| !ctx.text_edit_focused())
            {
                self.take_paste(text, &mut keyed);
            }
        }
        if !keyed.is_empty() {
            egui::Popup::close_all(&ctx);
        }
        // Dialogs come first, so that their keys reach no panel.
        let mut answers = Vec::new();
        let is_answered = self.dialogs.front_mut().is_some_and(|dialog| !dialog.ui(&ctx, &mut answers));
        let mut later = Vec::new();
        if is_answered {
            // No field can take the focus in the frame after a dialog, and a picked command may want one to.
            if let Some(Dialog::Picker(_)) = self.dialogs.pop_front() {
                later.append(&mut answers);
            }
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        let scenes = dropped.iter().map(|file| file.path()).filter(|path| is_scene_file(path));
        answers.extend(scenes.map(|path| Action::OpenFile(path.to_owned())));
        let has_keys = is_free && !ctx.egui_wants_keyboard_input() && !ctx.any_popup_open();
        let drawn = self.draw(ui, world, has_keys);
        self.notices.ui(&ctx);

        // What a field hands in as it loses the focus comes before the key that took the focus away.
        let actions: Vec<_> =
            drawn.into_iter().chain(std::mem::replace(&mut self.actions, later)).chain(keyed).chain(answers).collect();
        if is_answered || !actions.is_empty() {
            ctx.request_repaint();
        }
        actions.into_iter().for_each(|action| self.act(&ctx, world, action));
        self.keep_up(world, now, is_down);
    }

    /// Some hosts send pasted text in place of the key that pastes.
    fn take_paste(&mut self, text: String, keyed: &mut Vec<Action>) {
        self.copied = Some(text);
        if !keyed
            .iter()
            .any(|action| matches!(action, Action::Request(Request::Command(Command::Paste | Command::PasteAsChild))))
        {
            keyed.push(Command::Paste.into());
        }
    }

    /// The editor's state, for a question about it between frames.
    pub(super) fn with_view<R>(&self, world: &World, visit: impl FnOnce(&View) -> R) -> R {
        let (graph, project, is_playing) = (&self.graph, self.project(), self.game.is_running());
        visit(&View { graph, world, project, is_playing, has_keys: false, commands: &[], actions: &mut Vec::new() })
    }

    /// Draws all but dialogs and notices, and gives what was asked: first by the Inspector and the Viewport.
    fn draw(&mut self, ui: &mut Ui, world: &World, has_keys: bool) -> Vec<Action> {
        let (commands, mut actions, mut requests) = (std::mem::take(&mut self.commands), Vec::new(), Vec::new());
        let (graph, workspace, is_playing) = (&self.graph, self.workspace.as_ref(), self.game.is_running());
        let project = workspace.map(|workspace| &workspace.project);
        let view =
            &mut View { graph, world, project, is_playing, has_keys, commands: &commands, actions: &mut actions };
        let recent_projects = self.memory.value.recent_projects.paths();
        let recent_scenes = workspace.map(|workspace| workspace.memory.value.recent_scenes.paths()).unwrap_or_default();

        let bar = |height| Frame::new().fill(THEME.chrome).inner_margin(Margin::symmetric(THEME.padding, height));
        Panel::top("menus")
            .frame(bar(4))
            .show_separator_line(false)
            .show(ui, |ui| menu_bar(ui, view, recent_scenes, recent_projects));
        if project.is_some() {
            let status =
                Panel::bottom("status").frame(bar(0)).exact_size(THEME.row_height + 2.0).show_separator_line(false);
            status.show(ui, |ui| status_bar(ui, view, &self.notices.status, self.checks.counts()));
        }
        CentralPanel::no_frame().frame(Frame::new().fill(THEME.chrome)).show(ui, |ui| {
            if project.is_none() {
                return panels::welcome(ui, view, recent_projects);
            }
            let scenes = scenes_of(graph, world);
            let count = |tab| match tab {
                Tab::Problems => self.checks.counts().iter().sum(),
                Tab::Conflicts => self.conflicts.count(),
                _ => 0,
            };
            self.dock.ui(ui, &count, &mut |ui, tab| match tab {
                Tab::Hierarchy => self.hierarchy.ui(ui, view),
                Tab::Assets => self.assets.ui(ui, view),
                Tab::Problems => panels::problems(ui, view, &self.checks),
                Tab::Conflicts => self.conflicts.ui(ui, view),
                Tab::Output => panels::output(ui, view, &self.game),
                Tab::Inspector | Tab::Viewport => {
                    let cx = &mut context(graph, world, &scenes, self.assets.files(), &commands, &mut requests);
                    if tab == Tab::Inspector { self.inspector.ui(ui, cx) } else { self.viewport.ui(ui, cx) }
                }
            });
        });
        requests.into_iter().map(Action::from).chain(actions).collect()
    }
}
