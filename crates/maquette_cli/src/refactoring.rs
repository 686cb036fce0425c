//! What `migrate` and `move-asset` share: showing progress, and showing and committing a plan.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use maquette_document::refactor::{Plan, Progress, RefactorError};

use crate::{
    Status,
    arguments::shown,
    output::{self, Output, count},
};

/// Shows a bar while `work` runs, if standard error is a terminal.
fn with_progress<T>(verb: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} files");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.set_message(verb);
    let result = work(&|done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    result
}

/// Makes a plan, commits it unless this is a dry run, and prints what it holds.
pub fn run(
    out: &mut Output,
    dry_run: bool,
    plan: impl FnOnce(Progress) -> Result<Plan, RefactorError>,
) -> Result<Status> {
    let plan = with_progress("reading", plan).map_err(|error| match error {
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
        with_progress("writing", |progress| plan.commit_with(progress))?;
    }
    lines.iter().for_each(|line| out.line(line));
    output::note(if dry_run {
        format!("would make {summary}; nothing was written")
    } else {
        format!("made {summary}")
    });
    Ok(Status::Done)
}
