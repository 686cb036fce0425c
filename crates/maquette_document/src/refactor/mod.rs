//! Rewriting a whole project: former names to today's, and every use of an asset that moves.
//!
//! Each is planned first, which writes nothing, and then committed.
//!
//! ```
//! use maquette_document::{Project, refactor::AssetMove};
//!
//! # let folder = tempfile::tempdir()?;
//! let project = Project::create(folder.path(), Default::default())?;
//! let assets = project.asset_root();
//! std::fs::write(assets.join("box.glb"), "")?;
//! std::fs::write(assets.join("a.scene.json"), r#"{"type": "Model", "props": {"path": "box.glb"}}"#)?;
//!
//! let moved = AssetMove::new(&project, &assets.join("box.glb"), &assets.join("props/crate.glb"))?;
//! project.plan_move(&moved, &|_, _| {})?.commit()?;
//! assert!(std::fs::read_to_string(assets.join("a.scene.json"))?.contains("props/crate.glb"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod gltf;
mod migrate;
mod move_asset;
mod rewrite;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

pub use move_asset::AssetMove;
use rayon::prelude::*;
pub use rewrite::{Replacement, Rewrite};
use rustc_hash::FxHashSet;

use crate::{
    asset_path::AssetPath,
    file::{self, Batch, FileError, Stamp},
    project::{Project, identity},
    resolve::Resolved,
};

/// Is told how many files are done and how many there are, from several threads.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Why a project cannot be rewritten. Nothing was changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what the variant and its fields are")]
pub enum RefactorError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{from} does not exist and nothing uses it, so if it was moved to {to}, that move is complete")]
    NothingToMove { from: AssetPath, to: AssetPath },
    #[error("{} does not lie inside the project's assets", .0.display())]
    Outside(PathBuf),
    #[error("{0} cannot be moved onto or into itself")]
    IntoItself(AssetPath),
    #[error("a scene cannot name {}: `#` starts a label, and `\\` reads as `/`", .0.display())]
    Unnameable(PathBuf),
    #[error("{node} uses the material `{name}`, so its file must stay in `materials` and end in `.mat.json`")]
    MaterialInUse { node: String, name: String },
}

/// What is to change in a project. Dropped before [`Plan::commit`], it changes nothing.
#[derive(Debug, Default)]
#[must_use = "nothing changes until the plan is committed"]
pub struct Plan {
    /// The files that have something to replace or to report, sorted.
    pub files: Vec<FilePlan>,
    /// The files and folders to move, and where to.
    pub moves: Vec<(PathBuf, PathBuf)>,
}

/// What is to change in one file.
#[derive(Debug)]
pub struct FilePlan {
    /// Where the file is now.
    pub path: PathBuf,
    /// Its new text, and what differs.
    pub rewrite: Rewrite,
    stamp: Stamp,
    /// For a file that moves to where its new text would mean something else before: its next place, and text that
    /// is right in both.
    in_transit: Option<(PathBuf, String)>,
    /// The prefabs that the file names.
    prefabs: Vec<PathBuf>,
}

impl FilePlan {
    fn new(path: &Path, stamp: Stamp, rewrite: Rewrite) -> Self {
        Self { path: path.to_owned(), rewrite, stamp, in_transit: None, prefabs: Vec::new() }
    }

    fn of_scene(path: &Path, stamp: Stamp, scene: &Resolved, rewrite: Rewrite) -> Self {
        let prefabs = scene.prefabs().iter().filter_map(|prefab| scene.origin().to_disk(prefab)).collect();
        Self { prefabs, ..Self::new(path, stamp, rewrite) }
    }

    /// Stages the new text, if there is one, and gives the stamp that the file will have.
    fn stage(&self) -> Result<(Batch, Stamp), FileError> {
        let (mut batch, in_transit) = (Batch::new(), self.in_transit.as_ref().map(|(_, text)| text));
        let stamp = match in_transit.or(self.rewrite.text.as_ref()) {
            Some(text) => batch.write(text.as_bytes(), &self.path, self.stamp)?,
            None => self.stamp,
        };
        Ok((batch, stamp))
    }
}

/// Does `work` on each of `items` in parallel. Of several errors, gives the first item's.
fn each<T: Sync, R: Send, E: Send>(
    items: &[T],
    progress: Progress,
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let done = AtomicUsize::new(0);
    let work = |item| {
        let result = work(item);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
        result
    };
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

impl Plan {
    /// Looks once at each of the project's `files` that `is_wanted`, and at those that they use as prefabs, since a
    /// prefab may have any name.
    fn of(
        project: &Project,
        progress: Progress,
        is_wanted: impl Fn(&Path) -> bool + Sync,
        plan: impl Fn(&Path) -> Result<FilePlan, RefactorError> + Sync,
    ) -> Result<Self, RefactorError> {
        let (mut wanted, others): (Vec<_>, FxHashSet<_>) =
            project.files()?.into_par_iter().partition(|file| is_wanted(file));
        let (mut seen, mut files) = (FxHashSet::default(), Vec::new());
        while !wanted.is_empty() {
            wanted.sort_by_cached_key(|file| (file.is_symlink(), file.clone()));
            wanted.retain(|file| seen.insert(identity(file)));
            let mut planned = each(&wanted, progress, |file| plan(file))?;
            wanted =
                planned.iter_mut().flat_map(|file| file.prefabs.drain(..)).filter(|it| others.contains(it)).collect();
            files.append(&mut planned);
        }
        files.retain(|file| !file.rewrite.replacements.is_empty() || !file.rewrite.notes.is_empty());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { files, moves: Vec::new() })
    }

    /// Stages every file, checks that none has changed since it was read, and then writes and moves them.
    ///
    /// If the system fails midway, every file is whole, and planning and committing again finishes the work.
    pub fn commit(self) -> Result<(), FileError> {
        self.commit_with(&|_, _| {})
    }

    /// As [`Plan::commit`], telling how many files are staged.
    pub fn commit_with(self, progress: Progress) -> Result<(), FileError> {
        let (staged, stamps): (Vec<_>, Vec<_>) = each(&self.files, progress, FilePlan::stage)?.into_iter().unzip();
        let mut batch = Batch::new();
        staged.into_iter().for_each(|staged| batch.append(staged));
        self.moves.iter().for_each(|(from, to)| batch.rename(from, to));
        batch.commit()?;
        for (file, stamp) in self.files.iter().zip(stamps) {
            if let Some(((path, _), text)) = file.in_transit.as_ref().zip(file.rewrite.text.as_ref()) {
                file::save_bytes(text.as_bytes(), path, stamp)?;
            }
        }
        Ok(())
    }
}
