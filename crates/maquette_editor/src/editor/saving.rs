//! Saving, and the steps that must not lose unsaved work: closing, quitting and playing.

use bevy_ecs::world::World;
use maquette_document::file::FileError;

use super::{Editor, actions::sentence};
use crate::{
    DiskChange, GraphError, Saved, SceneId, SceneNode,
    action::{PathUse, Step},
    session::Game,
    shell::{Dialog, Tab},
};

/// What the thread that writes files has done.
pub(super) enum Written {
    Scene(SceneId, Result<Saved, GraphError>),
    /// Unsaved work, or what the editor remembers.
    State(Result<(), FileError>),
}

impl Editor {
    pub(super) fn name_of(&self, scene: SceneId) -> String {
        self.graph.scene_node(scene).map(SceneNode::name).unwrap_or_default()
    }

    /// Takes down the notices of a scene's failed saves and unreadable file.
    pub(super) fn withdraw_failures(&mut self, scene: SceneId) {
        let name = self.name_of(scene);
        ["was not saved", "has changed on disk"]
            .iter()
            .for_each(|words| self.notices.withdraw(&format!("{name} {words}")));
    }

    /// Starts to save a scene, or asks for its first file.
    pub(super) fn save(&mut self, world: &mut World, scene: SceneId) {
        match self.graph.scene_node(scene).and_then(SceneNode::file) {
            Some(_) => self.start_save(world, scene, false),
            None => self.ask_path(world, PathUse::SaveAs(scene, None)),
        }
    }

    pub(super) fn start_save(&mut self, world: &mut World, scene: SceneId, overwrite: bool) {
        // A save must know what the one before it wrote.
        if self.saves > 0 {
            self.finish_writes(world);
        }
        if let Ok(snapshot) = self.graph.snapshot(world, scene) {
            self.saves += 1;
            self.writer.start(move || Written::Scene(scene, snapshot.save(overwrite)));
        }
    }

    /// Waits until every file is written, and tells whether all went well.
    pub(super) fn finish_writes(&mut self, world: &mut World) -> bool {
        self.take_written(world, true)
    }

    pub(super) fn take_written(&mut self, world: &mut World, wait: bool) -> bool {
        let mut is_well = true;
        for written in self.writer.results(wait) {
            is_well &= matches!(written, Written::Scene(_, Ok(_)) | Written::State(Ok(())));
            match written {
                Written::Scene(scene, result) => self.after_save(world, scene, result),
                Written::State(Err(error)) => {
                    self.notices.withdraw("The editor cannot keep");
                    self.notices
                        .fail(format!("The editor cannot keep its state, so a crash would lose unsaved work. {error}"));
                }
                Written::State(Ok(())) => {}
            }
        }
        is_well
    }

    fn after_save(&mut self, world: &mut World, scene: SceneId, result: Result<Saved, GraphError>) {
        self.saves -= 1;
        self.withdraw_failures(scene);
        let name = self.name_of(scene);
        match result {
            Ok(saved) => {
                self.graph.mark_saved(saved);
                self.notices.status = format!("Saved {name}");
            }
            Err(GraphError::File(error)) if error.is_changed() => match self.graph.follow_disk(world, scene) {
                Ok(DiskChange::Removed) => self.notices.fail(format!("{name} was not saved: its file is gone. Save again to make it anew.")),
                Ok(DiskChange::Reloaded) => self.notices.inform(format!("{name} has changed on disk, and was reloaded.")),
                Ok(_) => self.notices.fail(format!(
                    "{name} was not saved: its file had changed. Those changes are now merged in, so look it over and save again."
                )),
                Err(cause) => self.dialogs.push_back(Dialog::diverged(scene, &name, &cause.to_string())),
            },
            Err(error) => self.notices.fail(format!("{name} was not saved. {error}")),
        }
    }

    /// The scenes that must be saved for a step to lose nothing.
    fn at_stake(&self, step: &Step) -> Vec<&SceneNode> {
        let is_at_stake = |scene: &&SceneNode| match *step {
            Step::Close(own) => scene.id() == own && !scene.is_saved(),
            // The game reads files: the scene's own, and those of any prefab.
            Step::Play(own) if scene.file().is_none() => scene.id() == own,
            _ => !scene.is_saved(),
        };
        self.graph.scenes().filter(is_at_stake).collect()
    }

    /// Takes a step, or asks first if it would lose unsaved work.
    pub(super) fn leave(&mut self, world: &mut World, step: Step) {
        if self.saves > 0 {
            self.finish_writes(world);
        }
        let describe =
            |scene: &SceneNode| (scene.name(), scene.path().map_or("never saved", |path| path.path()).to_owned());
        match self.at_stake(&step).into_iter().map(describe).collect::<Vec<_>>() {
            unsaved if unsaved.is_empty() => self.take(world, step),
            unsaved => self.dialogs.push_back(Dialog::unsaved(unsaved, step)),
        }
    }

    /// Saves what a step concerns, and takes it unless a save fails or is cancelled.
    pub(super) fn save_and_take(&mut self, world: &mut World, step: Step) {
        self.finish_writes(world);
        let scenes: Vec<_> =
            self.at_stake(&step).into_iter().map(|scene| (scene.id(), scene.file().is_some())).collect();
        for &(scene, _) in scenes.iter().filter(|(_, has_file)| *has_file) {
            self.start_save(world, scene, false);
        }
        if step != Step::SaveAll {
            self.finish_writes(world);
        }
        match scenes.iter().find(|(_, has_file)| !has_file) {
            Some(&(untitled, _)) => self.ask_path(world, PathUse::SaveAs(untitled, Some(step))),
            None if self.at_stake(&step).is_empty() => self.take(world, step),
            None => {}
        }
    }

    /// Takes a step, whatever it loses.
    pub(super) fn take(&mut self, world: &mut World, step: Step) {
        match step {
            Step::Close(scene) => {
                self.withdraw_failures(scene);
                self.graph.remove_scene(world, scene);
            }
            Step::Quit => {
                self.close_project(world);
                self.has_quit = true;
            }
            Step::OpenProject(path) => self.open_project(world, &path),
            Step::NewProject(folder) => self.new_project(world, &folder),
            Step::Play(scene) => self.play(scene),
            Step::SaveAll => {}
        }
    }

    fn play(&mut self, scene: SceneId) {
        self.game.stop();
        let path = self.graph.scene_node(scene).and_then(SceneNode::path);
        match self.project().zip(path).map(|(project, path)| Game::start(project, path, &self.waker)) {
            Some(Ok(game)) => {
                self.game = game;
                self.dock.show(Tab::Output);
                self.notices.status = format!("Playing {}", self.name_of(scene));
            }
            Some(Err(error)) => self.notices.warn(sentence(&error)),
            None => {}
        }
    }
}
