//! `maquette move-asset`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use maquette_document::{project::tidy, refactor::AssetMove};

use crate::{Status, arguments, output::Output, refactoring, scene_file::project_of};

/// Move a file or folder, and rewrite every scene, material and .gltf file that uses it
///
/// A .meta file goes along. If the file was moved already, as by `git mv`, this rewrites its uses.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette move-asset assets/box.glb assets/props/crate.glb
  maquette move-asset asset://props asset://models/props --dry-run")]
pub struct Args {
    /// The file or folder: a path, or asset://…
    #[arg(value_parser = arguments::path())]
    from: PathBuf,
    /// Its new name, or a folder to move it into
    #[arg(value_parser = arguments::path())]
    to: PathBuf,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn from_root(typed: &Path) -> Option<&str> {
    Some(typed.to_str()?.strip_prefix("asset://")?.trim_start_matches('/'))
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        // The folder above, since a project that a moved folder holds is not the one that uses it.
        let start = tidy(&self.from).parent().filter(|_| from_root(&self.from).is_none()).map(Path::to_owned);
        let project = project_of(start.as_deref().unwrap_or(Path::new(".")))?;
        let [from, mut to] = [&self.from, &self.to]
            .map(|typed| from_root(typed).map_or_else(|| tidy(typed), |rest| tidy(&project.asset_root().join(rest))));
        let inside = to.join(from.file_name().unwrap_or_default());
        let is_respelling = from.as_os_str().eq_ignore_ascii_case(&to);
        let is_folder = to.is_dir() && !is_respelling && (from.exists() || inside.exists());
        if is_folder || (from.is_file() && self.to.to_string_lossy().ends_with(std::path::is_separator)) {
            to = inside;
        }
        refactoring::run(out, self.dry_run, |progress| {
            project.plan_move(&AssetMove::new(&project, &from, &to)?, progress)
        })
    }
}
