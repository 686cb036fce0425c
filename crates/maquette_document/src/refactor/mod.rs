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
    json::InvalidJson,
    text::ReadError,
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
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: {cause}", .path.display())]
    Material { path: PathBuf, cause: InvalidJson },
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
}

impl Plan {
    /// Looks at each of `files` once, in parallel.
    fn of(
        mut files: Vec<PathBuf>,
        progress: Progress,
        plan: impl Fn(&Path) -> Result<FilePlan, RefactorError> + Sync,
    ) -> Result<Self, RefactorError> {
        let mut seen = FxHashSet::default();
        files.sort_by_key(|file| file.is_symlink());
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        files.sort();
        let done = AtomicUsize::new(0);
        let plan = |file: &PathBuf| {
            let planned = plan(file);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
            planned
        };
        let plans: Vec<_> = files.par_iter().map(plan).collect();
        let mut files = plans.into_iter().collect::<Result<Vec<_>, _>>()?;
        files.retain(|file| !file.rewrite.replacements.is_empty() || !file.rewrite.notes.is_empty());
        Ok(Self { files, moves: Vec::new() })
    }

    /// Stages every file, checks that none has changed since it was read, and then writes and moves them.
    ///
    /// If the system fails midway, every file is whole, and planning and committing again finishes the work.
    pub fn commit(self) -> Result<(), FileError> {
        let (mut batch, mut arrivals) = (Batch::new(), Vec::new());
        for FilePlan { path, rewrite, stamp, in_transit } in &self.files {
            match (&rewrite.text, in_transit) {
                (Some(text), Some((to, first))) => {
                    arrivals.push((text, to, batch.write(first.as_bytes(), path, *stamp)?))
                }
                (Some(text), None) => _ = batch.write(text.as_bytes(), path, *stamp)?,
                (None, _) => {}
            }
        }
        self.moves.iter().for_each(|(from, to)| batch.rename(from, to));
        batch.commit()?;
        arrivals
            .into_iter()
            .try_for_each(|(text, path, stamp)| file::save_bytes(text.as_bytes(), path, stamp).map(drop))
    }
}
