//! `maquette uses`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use maquette_document::{AssetPath, Origin, project::Index};
use serde::Serialize;
use uuid::Uuid;

use crate::{
    Status,
    arguments::{self, shown},
    output::{self, Output},
    scene_file::project_of,
};

/// List the scenes and materials that use a file or folder, and what it uses itself
///
/// "may" marks a string in unknown data that names the file, if it is a path.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette uses assets/props/barrel.glb
  maquette uses asset://prefabs/gate.scene.json --json")]
pub struct Args {
    /// The file or folder: a path, asset://…, or a scene's sceneGuid
    #[arg(value_parser = arguments::path())]
    path: PathBuf,
    /// Print an array of {user, used, certain}, with paths as scenes name them
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Use {
    user: String,
    used: String,
    certain: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let typed = self.path.to_string_lossy();
        let guid = typed.parse::<Uuid>().ok().filter(|_| !self.path.exists());
        let is_on_disk = self.path.exists() || self.path.parent().is_some_and(Path::is_dir);
        let project = project_of(if is_on_disk { &self.path } else { Path::new(".") })?;
        let (index, origin) = (project.index()?, project.library().origin(None));
        let path = match guid {
            Some(guid) => with_guid(&index, guid)?,
            None => arguments::asset(&origin, &self.path).with_label(None),
        };
        index.unreadable().iter().for_each(|error| output::warn(format_args!("its uses are unknown: {error}")));

        let (mut users, mut used) = (Vec::new(), Vec::new());
        for entry in index.entries() {
            let all = entry.uses.iter().map(|it| (it, true)).chain(entry.may_use.iter().map(|it| (it, false)));
            for (target, certain) in all {
                if target.is_within(&path) {
                    users.push((&entry.path, target, certain));
                } else if entry.path.is_within(&path) {
                    used.push((&entry.path, target, certain));
                }
            }
        }
        if users.is_empty() && origin.to_disk(&path).is_some_and(|file| !file.exists()) {
            bail!("{typed}: there is no such file or folder, and nothing names it");
        }
        if self.json {
            let all = users.into_iter().chain(used);
            out.json_array(all.map(|(user, used, certain)| Use {
                user: user.to_string(),
                used: used.to_string(),
                certain,
            }))?;
            return Ok(Status::Done);
        }
        if users.is_empty() {
            output::note("no scene or material uses it");
        }
        list(out, &origin, ["used by", "may be used by"], users.iter().map(|&(user, _, certain)| (user, certain)));
        list(out, &origin, ["uses", "may use"], used.iter().map(|&(_, used, certain)| (used, certain)));
        Ok(Status::Done)
    }
}

fn with_guid(index: &Index, guid: Uuid) -> Result<AssetPath> {
    let mut scenes = index.with_guid(guid);
    let first = scenes.next().with_context(|| format!("no scene of the project has the GUID {guid}"))?;
    match scenes.next() {
        Some(copy) => bail!("{} and {} both have this GUID: name one by its path", first.path, copy.path),
        None => Ok(first.path.clone()),
    }
}

/// Prints each path once, after the first label if any of its uses is certain, and else the second.
fn list<'a>(out: &mut Output, origin: &Origin, labels: [&str; 2], paths: impl Iterator<Item = (&'a AssetPath, bool)>) {
    let mut paths: Vec<_> = paths.map(|(path, certain)| (path, usize::from(!certain))).collect();
    paths.sort();
    paths.dedup_by_key(|(path, _)| *path);
    for (path, label) in paths {
        let name = origin.to_disk(path).map_or_else(|| path.to_string(), |file| shown(&file).display().to_string());
        out.line(format_args!("{} {name}", labels[label]));
    }
}
