//! What `migrate` and `move-asset` share: showing progress, and showing and committing a plan.

use anyhow::Result;
use indicatif::ProgressBar;
use maquette_document::refactor::{Plan, Progress, RefactorError};

use crate::{
    Status,
    arguments::shown,
    output::{self, Output, count},
};

/// Makes a plan, commits it unless this is a dry run, and prints what it holds.
pub fn run(
    out: &mut Output,
    dry_run: bool,
    plan: impl FnOnce(Progress) -> Result<Plan, RefactorError>,
) -> Result<Status> {
    let bar = ProgressBar::no_length();
    let planned = plan(&|_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    let plan = planned.map_err(|error| match error {
        RefactorError::File(error) => anyhow::Error::from(error),
        other => other.into(),
    })?;

    let (mut lines, mut changed) = (Vec::new(), 0);
    for file in &plan.files {
        let path = shown(&file.path).display();
        lines.extend(file.rewrite.replacements.iter().map(|replacement| format!("{path}: {replacement}")));
        file.rewrite.notes.iter().for_each(|note| output::warn(format_args!("{path}: {note}")));
        changed += usize::from(file.rewrite.text.is_some());
    }
    let summary = format!("{} in {}", count(lines.len(), "change"), count(changed, "file"));
    lines.extend(plan.moves.iter().map(|(from, to)| format!("{} -> {}", shown(from).display(), shown(to).display())));
    if !dry_run {
        plan.commit()?;
    }
    lines.iter().for_each(|line| out.line(line));
    output::note(if dry_run {
        format!("would make {summary}; nothing was written")
    } else {
        format!("made {summary}")
    });
    Ok(Status::Done)
}
