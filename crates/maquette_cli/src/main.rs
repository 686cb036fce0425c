//! The `maquette` command: inspect, edit, check, diff and merge scenes without building the game.

mod arguments;
mod checking;
mod commands;
mod git;
mod output;
mod refactoring;
mod scene_file;

use std::process::ExitCode;

use clap::Parser;

use crate::output::Output;

/// Inspect, edit, check, diff and merge Maquette scenes, without building the game.
#[derive(Parser)]
#[command(name = "maquette", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
NODE is an id (41), an address inside a prefab instance (41/9), or a path of names (/Keep/Gate).
FIELD is a path such as name, transform/position, props/loot/0/count or components/Health/max.
In both, ~1 stands for a slash and ~0 for a tilde.

Exit status: 0 done, 1 problems found (check, fmt --check, merge), 2 could not do it.

Examples:
  maquette new keep.scene.json
  maquette add keep.scene.json /keep Light --name Lamp
  maquette set keep.scene.json /keep/Lamp props/intensity 2.5
  maquette tree keep.scene.json";

/// How a command that did its job ends. One that could not returns an error, and ends with status 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Problems = 1,
}

impl Status {
    fn problems_if(found: bool) -> Self {
        if found { Self::Problems } else { Self::Done }
    }
}

fn main() -> ExitCode {
    let mut out = Output::new();
    let result = Cli::parse().command.run(&mut out);
    let written = out.finish();
    match result.and_then(|status| written.map(|()| status)) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}
