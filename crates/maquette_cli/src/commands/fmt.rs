//! `maquette fmt`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use maquette_document::{
    file::{self, Batch, Fault, FileError, Stamp},
    limits::{Limit, MAX_FILE_BYTES},
    project::is_scene_file,
};
use rayon::prelude::*;

use crate::{
    Status, arguments,
    output::{self, Output, count},
};

/// Rewrite scenes in the house layout, with ids, and print those that changed
///
/// Line ends and the spelling of values are kept. If one scene cannot be read or written, none is changed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette fmt keep.scene.json
  maquette fmt --check assets")]
pub struct Args {
    /// Scenes, or folders of them
    #[arg(value_name = "PATH", required = true, value_parser = arguments::path())]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a scene is not in the house layout
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let files = arguments::files(&self.paths, is_scene_file)?;
        let results: Vec<_> = files.par_iter().map(|file| self.stage(file)).collect();
        let (mut batch, mut changed, mut failures) = (Batch::new(), Vec::new(), 0);
        for (file, result) in files.iter().zip(results) {
            match result {
                Ok(None) => {}
                Ok(Some(staged)) => {
                    batch.append(staged);
                    changed.push(file);
                }
                Err(error) => {
                    output::error(&error.into());
                    failures += 1;
                }
            }
        }
        if failures > 0 {
            bail!("{} cannot be formatted, so nothing was changed", count(failures, "scene"));
        }
        batch.commit()?;
        changed.iter().for_each(|file| out.line(file.display()));
        Ok(Status::problems_if(self.check && !changed.is_empty()))
    }

    /// What would put a scene in the house layout; `None` if it is in it.
    fn stage(&self, path: &Path) -> Result<Option<Batch>, FileError> {
        let (document, stamp) = file::open(path)?;
        let text = document.to_house_text();
        if Stamp::of(text.as_bytes()) == stamp {
            return Ok(None);
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(Fault::from(Limit::FileSize).at(path));
        }
        let mut batch = Batch::new();
        if !self.check {
            batch.write(text.as_bytes(), path, stamp)?;
        }
        Ok(Some(batch))
    }
}
