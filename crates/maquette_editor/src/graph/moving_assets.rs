//! Moving a file or folder of the project while scenes that use it are open.

use std::{path::Path, sync::Arc};

use bevy_ecs::world::World;
use maquette_document::{Document, Project, refactor::AssetMove};

use super::{GraphError, SceneGraph, files::read, resolved};

impl SceneGraph {
    /// Moves a file or folder and rewrites every use of it, on disk and in the open scenes. Unsaved edits stay
    /// unsaved. Gives the number of files that were rewritten.
    ///
    /// A scene whose paths change loses its undo steps, which would bring the old paths back.
    pub fn move_asset(
        &mut self,
        world: &mut World,
        project: &Project,
        from: &Path,
        to: &Path,
    ) -> Result<usize, GraphError> {
        let moved = AssetMove::new(project, from, to)?;
        let mut stale = Vec::new();
        let mut open = Vec::new();
        self.end_gesture(world);
        for scene in self.scenes.keys().copied().collect::<Vec<_>>() {
            self.follow_disk(world, scene)?;
            let data = resolved(world, scene)?;
            let rewrite = moved.rewrite(data)?;
            self.notes
                .extend(rewrite.notes.iter().filter(|_| self.scenes[&scene].file.is_none()).map(ToString::to_string));
            stale.extend(data.prefabs());
            open.push((scene, rewrite.text.map(Document::from_string).transpose()?.map(Arc::new)));
        }
        let plan = project.plan_move(&moved, &|_, _| {})?;
        let rewritten = plan.files.iter().filter(|file| file.rewrite.text.is_some()).count();
        self.notes.extend(plan.files.iter().flat_map(|file| &file.rewrite.notes).map(ToString::to_string));
        stale.extend(project.scene_files()?.iter().filter_map(|file| project.origin(file).file().cloned()));
        plan.commit()?;

        for path in stale.iter().flat_map(|path| moved.follow(path).into_iter().chain([path.clone()])) {
            self.library.forget(&path);
        }
        for (scene, text) in open {
            let (node, data) = (self.scene(scene)?, resolved(world, scene)?);
            let (was_saved, origin) = (node.is_saved(), moved.origin_after(data.origin()));
            let on_disk = node.stamp().and(origin.file()).and_then(|file| origin.to_disk(file));
            if text.is_some() || origin != *data.origin() {
                let keeps_steps = text.is_none() && origin.folder() == data.origin().folder();
                let document = text.unwrap_or_else(|| data.document().clone());
                self.relocate(world, scene, document, origin, keeps_steps)?;
                let node = self.scene_mut(scene)?;
                node.history.mark_saved(was_saved.then_some(node.history.state()));
            }
            // The file may have had a use that the unsaved scene no longer has.
            if let Some(file) = on_disk.map(|path| read(&path)).transpose()? {
                let node = self.scene_mut(scene)?;
                match node.stamp() == file.stamp {
                    true => node.file = Some(file),
                    false => node.rebase(file, was_saved),
                }
            }
        }
        self.refresh(world);
        Ok(rewritten)
    }
}
