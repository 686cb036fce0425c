//! `maquette check`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::{Diagnostic, project::Checked};

use crate::{
    Status,
    arguments::{self, shown},
    checking,
    output::{self, Detail, Output, count},
};

/// Report every fault in scenes and materials, and exit with 1 if one is an error
///
/// The prefabs and materials that they use are checked with them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette check keep.scene.json
  maquette check . --strict
  maquette check assets --json")]
pub struct Args {
    /// Scenes and materials, or folders of them
    #[arg(value_name = "PATH", default_value = ".", value_parser = arguments::path())]
    paths: Vec<PathBuf>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Print an array with an object for each fault
    #[arg(long)]
    json: bool,
    /// Show each fault on one line
    #[arg(long, conflicts_with = "json")]
    short: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let files = arguments::files(&self.paths, checking::is_checked)?;
        if files.is_empty() {
            output::warn("no text file here is named *.scene.json, scene.json, *.vscene or *.mat.json");
        }
        let Checked { files, diagnostics, .. } = checking::check(&files, |_| ())?;
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let warnings = diagnostics.len() - errors;
        if self.json {
            out.json_array(diagnostics.into_iter().map(|it| Diagnostic { file: shown(&it.file).to_owned(), ..it }))?;
        } else {
            output::diagnostics(diagnostics, if self.short { Detail::OneLine } else { Detail::Source });
            let (files, errors, warnings) =
                (count(files.len(), "file"), count(errors, "error"), count(warnings, "warning"));
            output::note(format_args!("checked {files}: {errors}, {warnings}"));
        }
        Ok(Status::problems_if(errors > 0 || (self.strict && warnings > 0)))
    }
}
