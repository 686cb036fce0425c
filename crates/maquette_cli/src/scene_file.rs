//! A scene that a command has opened in its project, and may edit and save.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use anyhow::Result;
use maquette_document::{
    Applied, Catalog, Edit, Library, NodeKey, Origin, PrefabChange, Project, Resolved,
    file::{self, Stamp},
};
use maquette_runtime::NodeTypeRegistry;

use crate::{
    arguments::{self, shown},
    output::{self, Output},
};

/// The types that every build has, for a project without a schema.
pub fn built_in_catalog() -> Arc<Catalog> {
    static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| NodeTypeRegistry::default().catalog());
    CATALOG.clone()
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

/// The FILE and NODE that a command starts with.
#[derive(clap::Args)]
pub struct FileAndNode {
    /// The scene
    #[arg(value_parser = arguments::path())]
    pub file: PathBuf,
    /// An id, an address or a path of names
    pub node: String,
}

pub struct SceneFile {
    pub path: PathBuf,
    pub scene: Resolved,
    project: Project,
    /// Of the file as it was read.
    pub stamp: Stamp,
    is_edited: bool,
}

impl SceneFile {
    pub fn open(path: &Path) -> Result<Self> {
        let project = project_of(path)?;
        let (scene, stamp) = project.open(path)?;
        Ok(Self { path: path.to_owned(), scene, project, stamp, is_edited: false })
    }

    /// The node that NODE names.
    pub fn select(&self, typed: &str) -> Result<NodeKey> {
        Ok(arguments::node(&self.scene, typed)?.key())
    }

    /// Edits the scene in memory, and shows the edit's notes.
    pub fn apply(&mut self, edit: Edit) -> Result<Applied> {
        let applied = self.scene.apply(edit)?;
        applied.notes.iter().for_each(output::warn);
        self.is_edited |= !applied.undo.is_empty();
        Ok(applied)
    }

    /// Writes the scene, its prefab and the scenes that must follow, all or none, and prints the node's address.
    pub fn commit(&self, change: &PrefabChange, out: &mut Output) -> Result<()> {
        let followers = self.project.commit_prefab_change(change, &self.path, self.stamp)?;
        change.notes.iter().for_each(output::warn);
        followers.iter().for_each(|file| output::note(format_args!("updated {}", shown(file).display())));
        out.line(&change.node);
        Ok(())
    }

    /// Writes the file in place, if an edit changed it and nobody else has.
    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_edited) {
            self.stamp = file::save(self.scene.document(), &self.path, self.stamp)?;
        }
        Ok(())
    }
}
