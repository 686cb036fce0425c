//! `maquette diff`.

use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use maquette_document::{
    Document, file,
    merge::{Change, Diff, diff},
};

use crate::{Status, arguments, output::Output, scene_file::library_for};

/// Tell what changed between two versions of a scene, node by node
///
/// Spacing, key order, the spelling of numbers, layout and former names are no change.
#[derive(clap::Args)]
#[command(
    override_usage = "maquette diff <OLD> <NEW> [--json]",
    after_help = "Examples:
  maquette diff old.scene.json keep.scene.json
  git diff                        (after `maquette init`)"
)]
pub struct Args {
    /// The old version, then the new one
    #[arg(value_name = "FILE", required = true, value_parser = arguments::path())]
    files: Vec<PathBuf>,
    /// Print an array with an object for each change
    #[arg(long)]
    json: bool,
    /// Take the arguments that git gives a diff driver
    #[arg(long, conflicts_with = "json")]
    git: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let bold = Style::new().bold();
        match (self.git, &self.files[..]) {
            (false, [old, new]) if self.json => out.lines(compare(old, new, new)?.to_json().as_json().text()),
            (false, [old, new]) => show(&compare(old, new, new)?, out),
            (false, _) => bail!("give two files: the old version, then the new one"),
            (true, [path]) => out.line(format_args!("{}: not merged yet", path.display())),
            (true, [path, old, _, _, new, _, _, renamed @ ..]) => {
                let diff = compare(old, new, renamed.first().unwrap_or(path))?;
                out.styled(bold, format_args!("scene {}", path.display()));
                renamed.first().inspect(|name| out.styled(bold, format_args!(" -> {}", name.display())));
                out.line(if diff.is_empty() { ": no change in meaning" } else { "" });
                show(&diff, out);
            }
            (true, _) => bail!("--git takes the 1, 7 or 9 arguments that git gives a diff driver"),
        }
        Ok(Status::Done)
    }
}

/// Compares two versions of the scene that lives at `place`.
fn compare(old: &Path, new: &Path, place: &Path) -> Result<Diff> {
    // What git names for the version before a file was added, or after it was deleted.
    let open = |path: &Path| (path != "/dev/null").then(|| file::open(path)).transpose();
    let (old, new) = rayon::join(|| open(old), || open(new));
    let [old, new]: [Option<Document>; 2] = [old?, new?].map(|opened| opened.map(|(document, _)| document));
    let (library, origin) = library_for(place);
    Ok(diff(old.as_ref(), new.as_ref(), &library, &origin))
}

fn show(diff: &Diff, out: &mut Output) {
    for difference in &diff.differences {
        let style = match difference.change {
            Change::Added(_) => AnsiColor::Green.on_default(),
            Change::Removed(_) => AnsiColor::Red.on_default(),
            _ => Style::new(),
        };
        out.styled(style, difference);
        out.line("");
    }
}
