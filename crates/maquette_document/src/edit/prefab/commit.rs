//! Carrying a [`PrefabChange`] out in the files of a project.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{PrefabChange, PrefabFile};
use crate::{
    edit::EditError,
    file::{self, Batch, Expect, Fault, FileError, Stamp},
    project::{Project, identity, tidy},
    text::{Document, Refusal},
};

/// A scene on disk that must change along with a [`PrefabChange`].
#[derive(Clone, Debug)]
pub struct Follower {
    /// Its file.
    pub path: PathBuf,
    /// What it must hold.
    pub document: Arc<Document>,
    /// The file as it was read.
    pub stamp: Stamp,
}

/// Why a [`PrefabChange`] cannot be carried out in a project.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrefabChangeError {
    /// A file cannot be read or written. Of a scene that cannot be read, nothing tells whether it must follow.
    #[error(transparent)]
    File(#[from] FileError),
    /// A scene that holds the changed one cannot follow it.
    #[error("{}: {cause}", .path.display())]
    Follower {
        /// Its file.
        path: PathBuf,
        /// What is in the way.
        cause: EditError,
    },
}

impl Project {
    /// The other scenes of the project that name a node whose address `change` changes, sorted. Writes nothing.
    pub fn followers(&self, change: &PrefabChange) -> Result<Vec<Follower>, PrefabChangeError> {
        let (mut followers, mut seen) = (Vec::new(), FxHashSet::default());
        let base = self.library().origin(None);
        let Some(home) = change.file.as_ref().filter(|_| !change.moves.is_empty()) else { return Ok(followers) };
        seen.extend(base.to_disk(home).map(|file| identity(&file)));
        let mut files = self.scene_files()?;
        while !files.is_empty() {
            files.sort_by_key(|file| file.is_symlink());
            files.retain(|file| seen.insert(identity(file)));
            let visit = |path: &PathBuf| {
                let (scene, stamp) = match self.open(path) {
                    // A baked scene has its prefabs in it.
                    Err(FileError { fault: Fault::Refused(error), .. }) if error.refusal == Refusal::Baked => {
                        return Ok((None, Vec::new()));
                    }
                    opened => opened?,
                };
                let failed = |cause| PrefabChangeError::Follower { path: path.clone(), cause };
                let document = change.follow(&scene).map_err(failed)?;
                Ok((document.map(|document| Follower { path: path.clone(), document, stamp }), scene.prefabs()))
            };
            // A prefab may have any name, so some are found only through the scenes that hold them.
            let mut prefabs = BTreeSet::new();
            for visited in files.par_iter().map(visit).collect::<Vec<Result<_, PrefabChangeError>>>() {
                let (follower, held) = visited?;
                followers.extend(follower);
                prefabs.extend(held);
            }
            let readable = prefabs.iter().filter(|path| self.library().document(path).is_ok());
            let is_ours = |file: &PathBuf| {
                file.is_file() && (file.starts_with(self.asset_root()) || file.starts_with(self.root()))
            };
            files = readable.filter_map(|path| base.to_disk(path)).filter(is_ours).collect();
        }
        followers.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(followers)
    }

    /// Writes the prefab, the [followers](Project::followers), and last the scene at `file`. Gives the followers.
    ///
    /// All are staged first. If the system fails midway, making and committing the change again finishes the work.
    pub fn commit_prefab_change(
        &self,
        change: &PrefabChange,
        file: &Path,
        expect: impl Into<Expect>,
    ) -> Result<Vec<PathBuf>, PrefabChangeError> {
        let (followers, mut batch) = (self.followers(change)?, Batch::new());
        if let Some(prefab) = &change.prefab {
            self.stage_prefab(prefab, &mut batch)?;
        }
        for Follower { path, document, stamp } in &followers {
            batch.save(document, path, *stamp)?;
        }
        batch.save(&change.document, file, expect)?;
        batch.commit()?;

        let paths: Vec<_> = followers.into_iter().map(|follower| follower.path).collect();
        let written = paths.iter().cloned().chain([tidy(file)]).map(|path| self.origin(&path).path_of(&path));
        written.chain(change.prefab.iter().map(|it| it.path.clone())).for_each(|path| self.library().forget(&path));
        Ok(paths)
    }

    fn stage_prefab(&self, prefab: &PrefabFile, batch: &mut Batch) -> Result<(), FileError> {
        let on_disk = self.library().origin(None).to_disk(&prefab.path);
        let path = on_disk.ok_or_else(|| Fault::NotAFile.at(Path::new(&prefab.path.to_string())))?;
        let expect = match (&prefab.before, file::open(&path)) {
            (Some(before), Ok((found, stamp))) if found.to_text() == before.to_text() => stamp.into(),
            (Some(_), found) => return Err(found.err().unwrap_or_else(|| Fault::Changed.at(&path))),
            (None, Ok((found, _))) if without_guid(&found) == without_guid(&prefab.document) => return Ok(()),
            (None, _) => Expect::Absent,
        };
        batch.save(&prefab.document, &path, expect).map(drop)
    }
}

/// What an earlier try at the same change has in common with this one.
fn without_guid(document: &Document) -> String {
    document.to_text().replace(document.member("sceneGuid").map_or("", |guid| guid.text()), "")
}
