//! `maquette migrate`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{
    Status,
    arguments::{self, shown},
    output::{self, Output},
    refactoring,
    scene_file::project_of,
};

/// Give types, fields and variants today's names in every scene of the project
///
/// Former names come from the game's schema. If one scene cannot be read or written, none is changed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette migrate --dry-run
  maquette migrate")]
pub struct Args {
    /// A folder of the project
    #[arg(default_value = ".", value_parser = arguments::path())]
    folder: PathBuf,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        ensure!(self.folder.is_dir(), "{}: there is no such folder", self.folder.display());
        let project = project_of(&self.folder)?;
        if !project.catalog().complete {
            let schema = project.schema_path();
            output::warn(format_args!(
                "there is no {}, so none of the game's former names is known",
                shown(&schema).display()
            ));
        }
        refactoring::run(out, self.dry_run, |progress| project.plan_migration(progress))
    }
}
