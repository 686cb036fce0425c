//! `maquette resolve`.

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;
use maquette_document::{
    Edit, Finding, Problem, Resolved,
    merge::{Choice, Conflict},
};

use crate::{
    Status, arguments,
    output::{self, Output, count},
    scene_file::SceneFile,
};

/// Settle the conflicts that a merge left in a scene
///
/// During a rebase git swaps the sides: ours is the branch that you rebase onto, and theirs is your own commit.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").required(true), after_help = "Examples:
  maquette resolve keep.scene.json --list
  maquette resolve keep.scene.json --theirs 41/props/hp
  maquette resolve keep.scene.json --ours")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// One conflict's `at`, or the start of several, such as a node's id [default: all]
    #[arg(conflicts_with = "list")]
    at: Option<String>,
    /// Apply our side
    #[arg(long, group = "action")]
    ours: bool,
    /// Apply their side
    #[arg(long, group = "action")]
    theirs: bool,
    /// Leave the scene as it is now, as after setting a third value
    #[arg(long, group = "action")]
    keep: bool,
    /// Print the conflicts, and change nothing
    #[arg(long, group = "action")]
    list: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let mut file = SceneFile::open(&self.file)?;
        let before = file.scene.document().conflicts();
        let choice = match (self.ours, self.theirs, self.keep) {
            (true, ..) => Choice::Ours,
            (_, true, _) => Choice::Theirs,
            (.., true) => Choice::Keep,
            _ => {
                before.iter().flat_map(|conflict| describe(conflict, &file.scene)).for_each(|line| out.line(line));
                return Ok(Status::Done);
            }
        };
        let broken = dangling(&file.scene);
        file.apply(Edit::Resolve { at: self.at, choice })?;
        file.save()?;
        // The side that deleted a node has won, and the other's references to it are still there.
        let known: HashSet<_> = broken.iter().map(|finding| (finding.node, &finding.field)).collect();
        let mut new = dangling(&file.scene);
        new.retain(|finding| !known.contains(&(finding.node, &finding.field)));
        output::findings(&file.scene, new);
        let left = file.scene.document().conflicts().len();
        output::note(format_args!("settled {}, {left} left", count(before.len() - left, "conflict")));
        Ok(Status::Done)
    }
}

fn dangling(scene: &Resolved) -> Vec<Finding> {
    scene
        .findings()
        .into_iter()
        .filter(|finding| matches!(finding.problem, Problem::DanglingReference { .. }))
        .collect()
}

/// A conflict in four lines: its place, and each side's value.
pub fn describe(conflict: &Conflict, scene: &Resolved) -> [String; 4] {
    let [base, ours, theirs] = conflict.values(scene);
    [
        format!("{}  {}", conflict.at, conflict.title(scene)),
        format!("    base:   {base}"),
        format!("    ours:   {ours}"),
        format!("    theirs: {theirs}"),
    ]
}
