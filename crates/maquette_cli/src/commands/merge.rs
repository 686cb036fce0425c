//! `maquette merge`.

use std::{path::PathBuf, sync::OnceLock};

use anyhow::Result;
use maquette_document::{
    Resolved,
    file::{self, Stamp},
    merge::{Outcome, merge_files},
};

use super::resolve::describe;
use crate::{
    Status, arguments,
    output::{self, count},
    scene_file::library_for,
};

/// How many conflicts a merge shows.
const FEW: usize = 20;

/// Merge two versions of a scene into OURS, as git's merge driver
///
/// Where both sides differ, the scene keeps ours and a record of both, and the exit status is 1. Files that cannot be
/// merged as scenes are merged line by line, with git's markers.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette merge base.scene.json keep.scene.json theirs.scene.json
  git merge feature               (after `maquette init`)")]
pub struct Args {
    /// The version that both sides started from; an empty file if there is none
    #[arg(value_parser = arguments::path())]
    base: PathBuf,
    /// Our version, which is replaced
    #[arg(value_parser = arguments::path())]
    ours: PathBuf,
    /// Their version
    #[arg(value_parser = arguments::path())]
    theirs: PathBuf,
    /// Where the scene lives, if OURS is a copy: this finds its project and prefabs
    #[arg(long, value_parser = arguments::path())]
    path: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let place = self.path.as_ref().unwrap_or(&self.ours);
        let ((library, origin), stamp) = (library_for(place), OnceLock::new());
        let read = |index: usize| match index {
            0 if self.base == *"/dev/null" => Ok(Vec::new()),
            0 => file::read_bytes(&self.base),
            1 => file::read_bytes(&self.ours).inspect(|bytes| _ = stamp.get_or_init(|| Stamp::of(bytes))),
            _ => file::read_bytes(&self.theirs),
        };
        let (outcome, name) = (merge_files(read, &library, &origin)?, place.display());
        let document = match outcome {
            Outcome::Scene(document) => document,
            Outcome::Lines(cause, document) => {
                output::warn(format_args!("{name} is merged line by line, so check it: {cause}"));
                document
            }
            Outcome::Markers(cause, bytes) => {
                file::save_bytes(&bytes, &self.ours, stamp.into_inner())?;
                output::warn(format_args!(
                    "{name} has git's conflict markers, since it cannot be merged as a scene: {cause}"
                ));
                return Ok(Status::Problems);
            }
        };
        file::save(&document, &self.ours, stamp.into_inner())?;

        let conflicts = document.conflicts();
        if !conflicts.is_empty() {
            let scene =
                Resolved::new(document.clone(), origin, &library).unwrap_or_else(|_| Resolved::standalone(document));
            output::note(format_args!("{name}: {}", count(conflicts.len(), "conflict")));
            conflicts.iter().take(FEW).flat_map(|conflict| describe(conflict, &scene)).for_each(output::note);
            if conflicts.len() > FEW {
                output::note(format_args!(
                    "and {} more: `maquette resolve FILE --list` shows them all",
                    conflicts.len() - FEW
                ));
            }
            output::note("Settle them in the editor, or with `maquette resolve FILE (--ours | --theirs) [AT]`.");
        }
        Ok(Status::problems_if(!conflicts.is_empty()))
    }
}
