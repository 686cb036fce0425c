//! What the editor does unasked: following the disk, checking, writing work aside, and remembering.

use std::path::Path;

use bevy_ecs::world::World;
use maquette_document::file::Stamp;

use super::{Editor, saving::Written};
use crate::{
    DiskChange, SceneId, SceneNode,
    graph::{counted, resolved},
    session::Sighting,
    shell::Tab,
};

impl Editor {
    /// Takes in the news from other threads, before a frame is drawn. No scene changes under a drag.
    pub(super) fn catch_up(&mut self, world: &mut World, is_dragging: bool) {
        self.take_written(world, false);
        if self.game.has_just_failed(&self.waker) {
            self.notices.warn("The game has ended with an error: see Output.");
        }
        let Some(workspace) = &mut self.workspace else { return };
        for sighting in workspace.watcher.take_sightings() {
            match sighting {
                Sighting::File(path, stamp) => workspace.changed.push((path, stamp)),
                Sighting::Assets(files) => {
                    self.assets.set_files(files);
                    self.checks.start_over();
                }
                Sighting::Unlisted(cause) => {
                    self.assets.set_files(self.assets.files().to_vec());
                    self.notices.warn(format!("The project's files cannot be listed. {cause}"));
                }
            }
        }
        if !is_dragging && self.saves == 0 {
            for (path, stamp) in std::mem::take(&mut workspace.changed) {
                self.follow_file(world, &path, stamp);
            }
        }
        self.notices.warn_of_all(&self.graph.take_notes());
        if self.conflicts.update(&self.graph, world) {
            self.dock.show(Tab::Conflicts);
        }
    }

    fn follow_file(&mut self, world: &mut World, file: &Path, stamp: Option<Stamp>) {
        let Some(project) = self.project() else { return };
        if file == project.schema_path() {
            return self.follow_schema(world);
        }
        let path = project.origin(file).path_of(file);
        match self.graph.scene_at(&path).and_then(|scene| self.graph.scene_node(scene)) {
            Some(scene) if scene.stamp() == stamp => {
                self.notices.withdraw(&format!("{} has changed on disk, but", scene.name()))
            }
            Some(scene) => self.follow_scene(world, scene.id()),
            None => {
                self.graph.follow_prefab(world, &path, stamp);
                self.checks.start_over();
            }
        }
    }

    /// Reloads or merges a scene if its file has changed, and says so.
    pub(super) fn follow_scene(&mut self, world: &mut World, scene: SceneId) {
        let (name, change) = (self.name_of(scene), self.graph.follow_disk(world, scene));
        let changed = format!("{name} has changed on disk");
        if !matches!(change, Ok(DiskChange::None)) {
            self.notices.withdraw(&changed);
        }
        let conflicts = resolved(world, scene).map_or(0, |data| data.document().conflicts().len());
        match change {
            Ok(DiskChange::None) => {}
            Ok(DiskChange::Reloaded) => self.notices.inform(format!("{changed}, and was reloaded.")),
            Ok(DiskChange::Merged) if conflicts > 0 => {
                self.notices.warn(format!(
                    "{changed}, and was merged with your edits, leaving {}.",
                    counted(conflicts, "conflict")
                ));
            }
            Ok(DiskChange::Merged) => self.notices.inform(format!("{changed}, and was merged with your edits.")),
            Ok(DiskChange::Removed) => self.notices.warn(format!("{changed}: its file is gone. Saving makes it anew.")),
            Err(error) => self
                .notices
                .fail(format!("{changed}, but stays as it is here, and will not overwrite the file. {error}")),
        }
    }

    /// Starts the background work that this frame's changes call for.
    pub(super) fn keep_up(&mut self, world: &World, now: f64, is_dragging: bool) {
        let prefabs = self.checks.update(&self.graph, world, now, &self.waker);
        self.write_aside(world, Some(now));
        if !is_dragging {
            self.remember();
        }
        if let Some(workspace) = &mut self.workspace {
            let origin = workspace.project.library().origin(None);
            self.graph.scenes().filter_map(SceneNode::file).for_each(|file| workspace.watcher.watch(file));
            let prefabs = prefabs.into_iter().filter_map(|prefab| origin.to_disk(&prefab));
            prefabs.for_each(|file| workspace.watcher.watch(&file));
        }
    }

    /// Writes the unsaved work aside that is due at `now`; with no time, all of it.
    pub(super) fn write_aside(&mut self, world: &World, now: Option<f64>) {
        for job in self
            .workspace
            .iter_mut()
            .flat_map(|workspace| workspace.recovery.jobs(&self.graph, world, now, &self.waker))
        {
            self.writer.start(|| Written::State(job()));
        }
    }

    /// Writes down the layout and the open scenes, if they have changed.
    pub(super) fn remember(&mut self) {
        self.memory.value.layout = self.dock.layout();
        self.memory.value.viewport = self.viewport.settings.clone();
        if let Some(job) = self.memory.take_write() {
            self.writer.start(|| Written::State(job()));
        }
        let Some(memory) = self.workspace.as_mut().map(|workspace| &mut workspace.memory) else { return };
        let file_of = |scene: &SceneNode| scene.file().map(Path::to_owned);
        memory.value.open_scenes = Some(self.graph.scenes().filter_map(file_of).collect());
        memory.value.active = self.graph.active().and_then(|scene| file_of(self.graph.scene_node(scene)?));
        if let Some(job) = memory.take_write() {
            self.writer.start(|| Written::State(job()));
        }
    }
}
