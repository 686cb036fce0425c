//! `maquette completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Status, output::Output};

/// Print the script that makes a shell complete these commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette completions bash > ~/.local/share/bash-completion/completions/maquette
  maquette completions fish > ~/.config/fish/completions/maquette.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "maquette", &mut script);
        out.lines(&String::from_utf8(script)?);
        Ok(Status::Done)
    }
}
