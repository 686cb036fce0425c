//! A scene that a command has opened in its project, and may edit and save.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use maquette_document::{
    Applied, Catalog, Edit, Library, NodeKey, Origin, Project, Resolved,
    file::{self, Stamp},
};

use crate::output;

/// The types that every build has, for a project without a schema.
pub fn built_in_catalog() -> Arc<Catalog> {
    Arc::default()
}

/// The project that a file or folder lies in.
pub fn project_of(path: &Path) -> Result<Project> {
    Ok(Project::discover(path, built_in_catalog())?)
}

/// The types and prefabs for versions of the scene at `path`. In the middle of a merge the project's own files may be
/// unreadable, and that must not stop it.
pub fn library_for(path: &Path) -> (Library, Origin) {
    let project =
        project_of(path).inspect_err(|error| output::warn(format_args!("former names are not known: {error}")));
    project.map(|project| (project.library().clone(), project.origin(path))).unwrap_or_default()
}

pub struct SceneFile {
    pub path: PathBuf,
    pub scene: Resolved,
    /// Of the file as it was read.
    pub stamp: Stamp,
    is_edited: bool,
}

impl SceneFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (scene, stamp) = project_of(path)?.open(path)?;
        Ok(Self { path: path.to_owned(), scene, stamp, is_edited: false })
    }

    /// The node that NODE names.
    pub fn select(&self, typed: &str) -> Result<NodeKey> {
        Ok(self.scene.select(typed)?.key())
    }

    /// Edits the scene in memory, and shows the edit's notes.
    pub fn apply(&mut self, edit: Edit) -> Result<Applied> {
        let applied = self.scene.apply(edit)?;
        applied.notes.iter().for_each(output::warn);
        self.is_edited |= !applied.undo.is_empty();
        Ok(applied)
    }

    /// Writes the file in place, if an edit changed it and nobody else has.
    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_edited) {
            self.stamp = file::save(self.scene.document(), &self.path, self.stamp)?;
        }
        Ok(())
    }
}
