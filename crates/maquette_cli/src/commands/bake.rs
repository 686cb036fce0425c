//! `maquette bake`.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use maquette_document::{
    Diagnostic, Document, Resolved,
    file::{self, Batch, Expect, Fault, FileError, Stamp},
    project::{Checked, files_through_links, files_under, is_scene_file, tidy},
};
use rayon::prelude::*;

use crate::{
    Status, arguments, checking,
    output::{self, Detail, count},
};

/// Write scenes in binary, for shipping
///
/// A baked scene keeps its name, so the game's code does not change. Of a folder, all other files are copied along. If
/// `check` finds an error, nothing is written.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette bake assets dist/assets
  maquette bake keep.scene.json dist/keep.scene.json")]
pub struct Args {
    /// A scene, or a folder
    #[arg(value_name = "IN", value_parser = arguments::path())]
    input: PathBuf,
    /// The file or folder to write; a scene in text is never replaced
    #[arg(value_name = "OUT", value_parser = arguments::path())]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let pairs = self.pairs()?;
        let is_source = |file: &&PathBuf| **file == self.input || checking::is_checked(file);
        let sources: Vec<_> = pairs.iter().map(|(from, _)| from).filter(is_source).cloned().collect();
        let Checked { mut diagnostics, made, .. } = checking::check(&sources, Resolved::bake)?;
        let all = diagnostics.len();
        diagnostics.retain(Diagnostic::is_error);
        let (errors, warnings) = (diagnostics.len(), all - diagnostics.len());
        if errors > 0 {
            output::diagnostics(diagnostics, Detail::Source);
            bail!("nothing was baked, because of {}", count(errors, "error"));
        }

        let baked: HashMap<_, _> = made.into_iter().collect();
        let staged = pairs.par_iter().map(|(from, to)| match baked.get(from) {
            Some(Ok(bytes)) => stage_scene(bytes, to),
            Some(Err(limit)) => Err(Fault::from(*limit).at(from).into()),
            None => Ok(stage_copy(from, to)?),
        });
        let mut batch = Batch::new();
        staged.collect::<Result<Vec<_>>>()?.into_iter().for_each(|staged| batch.append(staged));
        batch.commit()?;

        let copies = Some(pairs.len() - baked.len()).filter(|&copies| copies > 0);
        let copies = copies.map(|copies| format!(" and copied {}", count(copies, "file"))).unwrap_or_default();
        output::note(format_args!("baked {}{copies}", count(baked.len(), "scene")));
        if warnings > 0 {
            output::note(format_args!("`maquette check` shows {}", count(warnings, "warning")));
        }
        self.warn_of_strays(&pairs)
    }

    /// Each file to read, and the one to write for it.
    fn pairs(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (input, output) = (&self.input, &self.output);
        ensure!(input.exists(), "{}: there is no such file or folder", input.display());
        if !input.is_dir() {
            let is_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
            let to = if is_folder { output.join(input.file_name().unwrap_or_default()) } else { output.clone() };
            return Ok(vec![(input.clone(), to)]);
        }
        let [from, to] = [input, output].map(|folder| real(folder));
        ensure!(!from.starts_with(&to) && !to.starts_with(&from), "IN and OUT must not lie one inside the other");
        let mut pairs = Vec::new();
        for file in files_through_links(input)? {
            let to = output.join(file.strip_prefix(input)?);
            pairs.push((file, to));
        }
        Ok(pairs)
    }

    /// What an earlier bake wrote for a file that has gone since would ship unseen.
    fn warn_of_strays(&self, pairs: &[(PathBuf, PathBuf)]) -> Result<Status> {
        if self.input.is_dir() && self.output.is_dir() {
            let written: HashSet<_> = pairs.iter().map(|(_, to)| to).collect();
            let mut strays = files_under(&self.output)?;
            strays.retain(|file| !written.contains(file));
            if let Some(first) = strays.iter().find(|file| is_scene_file(file)).or(strays.first()) {
                let (strays, first) = (count(strays.len(), "file"), first.display());
                output::warn(format_args!("OUT also holds {strays} that IN does not, such as {first}"));
            }
        }
        Ok(Status::Done)
    }
}

/// `path` without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = tidy(path);
    let resolved = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.clone())
}

fn stage_scene(bytes: &[u8], to: &Path) -> Result<Batch> {
    let old = match file::read_bytes(to) {
        Err(error) if error.is_not_found() => None,
        read => Some(read?),
    };
    let mut batch = Batch::new();
    if old.as_deref() != Some(bytes) {
        let is_replaceable = |old: &Vec<u8>| old.is_empty() || Document::is_baked_bytes(old);
        ensure!(
            old.as_ref().is_none_or(is_replaceable),
            "{} is not a baked scene, so it is not replaced",
            to.display()
        );
        batch.write(bytes, to, old.as_deref().map(Stamp::of))?;
    }
    Ok(batch)
}

fn stage_copy(from: &Path, to: &Path) -> Result<Batch, FileError> {
    let (mut batch, old) = (Batch::new(), Stamp::on_disk(to)?);
    if old.is_none() || old != Stamp::on_disk(from)? {
        batch.copy(from, to, Expect::from(old))?;
    }
    Ok(batch)
}
