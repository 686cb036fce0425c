//! `maquette init`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::{Project, project::SETTINGS_FILE};

use crate::{
    Status,
    arguments::{self, shown},
    git,
    output::{self, Output},
    scene_file::built_in_catalog,
};

/// Make a folder a project, and set up git and VS Code for its scenes
///
/// It keeps all that the folder has already, and can be run again.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette init")]
pub struct Args {
    /// The game's folder
    #[arg(default_value = ".", value_parser = arguments::path())]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let is_new = !self.folder.join(SETTINGS_FILE).exists();
        let project = Project::create(&self.folder, built_in_catalog())?;
        if is_new {
            out.line(format_args!("wrote {}", shown(&project.root().join(SETTINGS_FILE)).display()));
        }
        if let Some(attributes) = git::set_attributes(project.root())? {
            out.line(format_args!("wrote {}", shown(&attributes).display()));
        }
        match git::set_drivers(project.root()) {
            Ok(()) => {
                out.line("git now diffs and merges scenes with `maquette` from your PATH; run this in each clone")
            }
            Err(error) => output::warn(format_args!("git is not set up, so run this again in a repository: {error:#}")),
        }
        match project.set_up_vscode() {
            Ok(Some(settings)) => out.line(format_args!("wrote {}", shown(&settings).display())),
            Ok(None) => {}
            Err(error) => output::warn(format_args!("VS Code was not told about the schema: {error}")),
        }
        Ok(Status::Done)
    }
}
