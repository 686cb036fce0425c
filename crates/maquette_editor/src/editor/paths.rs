//! The commands that need a path: Save As, making a prefab or variant, and moving an asset.

use std::path::Path;

use bevy_ecs::world::World;
use maquette_document::{
    Anchor, Project,
    file::{self, Expect},
    project::scene_name,
};

use super::{Editor, actions::sentence};
use crate::{
    GraphError,
    action::PathUse,
    graph::{counted, node_label, node_ref, stem_of},
    shell::{Dialog, PathPrompt},
};

impl Editor {
    /// Asks for a path, suggesting one.
    pub(super) fn ask_path(&mut self, world: &World, purpose: PathUse) {
        let suggested = match &purpose {
            PathUse::SaveAs(scene, _) => {
                let Some(scene) = self.graph.scene_node(*scene) else { return };
                let own = scene.path().filter(|path| path.anchor() == Anchor::Root).map(|path| path.path().to_owned());
                own.unwrap_or_else(|| format!("levels/{}.scene.json", file_name_for(&scene.name())))
            }
            PathUse::MakePrefab => {
                let name = self.graph.selection().primary().and_then(|node| node_ref(world, node).ok()).map(node_label);
                format!("prefabs/{}.scene.json", file_name_for(&name.unwrap_or_default()))
            }
            PathUse::NewVariant(base) => {
                format!("{}{}_variant.scene.json", base.path().trim_end_matches(base.file_name()), stem_of(base))
            }
            PathUse::MoveAsset(path) => path.path().to_owned(),
        };
        self.offer_path(purpose, suggested, None);
    }

    pub(super) fn offer_path(&mut self, purpose: PathUse, path: String, error: Option<String>) {
        if let Some(root) = self.project().map(|project| project.asset_root().to_owned()) {
            self.dialogs.push_front(Dialog::Path(PathPrompt::new(purpose, path, root, self.assets.files(), error)));
        }
    }

    /// Acts on a path. If that fails, the question is asked again, with the cause.
    pub(super) fn use_path(&mut self, world: &mut World, purpose: PathUse, path: String, replaces: bool) {
        let Some(project) = self.project().cloned() else { return };
        self.finish_writes(world);
        match self.try_path(world, &project, &purpose, &project.asset_root().join(&path), replaces) {
            Ok(()) => {
                self.workspace.iter().for_each(|workspace| workspace.watcher.list());
                if let PathUse::SaveAs(_, Some(step)) = purpose {
                    self.save_and_take(world, step);
                }
            }
            Err(GraphError::File(error)) if error.path.ends_with(&path) => {
                self.offer_path(purpose, path, Some(sentence(&error.fault)));
            }
            Err(error) => self.offer_path(purpose, path, Some(sentence(&error))),
        }
    }

    fn try_path(
        &mut self,
        world: &mut World,
        project: &Project,
        purpose: &PathUse,
        file: &Path,
        replaces: bool,
    ) -> Result<(), GraphError> {
        match purpose {
            PathUse::SaveAs(scene, _) => {
                self.withdraw_failures(*scene);
                self.graph.save_as(world, *scene, file, if replaces { Expect::Anything } else { Expect::Absent })?;
                self.note_recent(file);
                self.notices.status = format!("Saved {}", scene_name(file));
            }
            PathUse::MakePrefab => {
                let nodes = self.graph.selection().nodes().to_vec();
                nodes
                    .last()
                    .map_or(Ok(()), |primary| self.graph.make_prefab(world, project, primary.scene, &nodes, file))?;
            }
            PathUse::NewVariant(base) => {
                let (base, _) = project.open(&project.asset_root().join(base.path()))?;
                file::save(&base.new_variant(&scene_name(file), &project.origin(file))?, file, Expect::Absent)?;
                self.open_scene(world, file);
            }
            PathUse::MoveAsset(from) => {
                let rewritten = self.graph.move_asset(world, project, &project.asset_root().join(from.path()), file)?;
                self.notices.inform(format!("Moved {}, and rewrote {}.", from.file_name(), counted(rewritten, "file")));
            }
        }
        Ok(())
    }
}

/// `Iron Gate` as `iron_gate`.
fn file_name_for(name: &str) -> String {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "prefab".to_owned() } else { words.join("_").to_lowercase() }
}
