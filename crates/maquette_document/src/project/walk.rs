//! Finding the files of a folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{
    file::{self, Fault, FileError},
    text::Document,
};

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a walk takes this file for a scene: `*.scene.json`, `scene.json` or `*.vscene`, in any letter case.
pub fn is_scene_file(path: &Path) -> bool {
    let name = lower_name(path);
    name.ends_with(".scene.json") || name.ends_with(".vscene") || name == "scene.json"
}

/// Whether this file is named as a scene but is baked. Those are output, and no part of a project's sources.
pub fn is_baked_file(path: &Path) -> bool {
    is_scene_file(path) && file::read_start(path).is_ok_and(|start| Document::is_baked_bytes(&start))
}

/// Whether this file is a material: `*.mat.json`, in any letter case.
pub fn is_material_file(path: &Path) -> bool {
    lower_name(path).ends_with(".mat.json")
}

/// The name for a new scene at `path`: `keep` for `keep.scene.json`, and for `keep/scene.json`.
pub fn scene_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = [".scene.json", ".vscene", ".json"].iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    });
    let folder = || Some(super::tidy(path).parent()?.file_name()?.to_string_lossy().into_owned());
    let stem = stem.unwrap_or(&name);
    stem.eq_ignore_ascii_case("scene").then(folder).flatten().unwrap_or_else(|| stem.to_owned())
}

/// The files beneath `folder`, sorted. Hidden ones, build caches such as `target`, and links to folders are left out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    walk(folder, false)
}

/// As [`files_under`], with the files in linked folders too: all that a game can load from `folder`.
pub fn files_through_links(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    walk(folder, true)
}

fn walk(folder: &Path, follow_links: bool) -> Result<Vec<PathBuf>, FileError> {
    let is_skipped = |entry: &DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(b".")
            || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(follow_links).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Fault::from(
                error.into_io_error().unwrap_or_else(|| io::Error::other("this link leads to a folder above it")),
            )
            .at(&path)
        })?;
        if entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The scenes in text beneath a folder, sorted.
pub fn scene_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    Ok(files_under(folder)?.into_iter().filter(|file| is_scene_file(file) && !is_baked_file(file)).collect())
}

/// The one name that a file has, by whichever links it is reached.
pub fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| super::tidy(file))
}
