//! Reading what a person types, and showing paths as they would type them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use maquette_document::{AssetPath, Layout, NodeRef, Origin, Project, Resolved, project};

/// Parses a path. Backslashes read as slashes, unless there is a file of that very name.
pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| match path.to_str() {
        Some(text) if cfg!(unix) && text.contains('\\') && !path.exists() => text.replace('\\', "/").into(),
        _ => path,
    })
}

/// `path` from the working folder, if it lies inside.
pub fn shown(path: &Path) -> &Path {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| project::tidy(Path::new(".")));
    path.strip_prefix(&*HERE).ok().filter(|inside| !inside.as_os_str().is_empty()).unwrap_or(path)
}

/// The file that `typed` names: `asset://…`, a path from the working folder, or else as the scene would write it.
pub fn asset(origin: &Origin, typed: &Path) -> AssetPath {
    let text = typed.to_string_lossy();
    let as_written = origin.resolve(&text);
    let is_written =
        text.contains("://") || (!typed.exists() && origin.to_disk(&as_written).is_some_and(|it| it.exists()));
    if is_written { as_written } else { origin.path_of(typed) }
}

/// The file to make that `typed` names: `asset://…`, or a path from the working folder.
pub fn new_asset(origin: &Origin, typed: &Path) -> Result<AssetPath> {
    let text = typed.to_string_lossy();
    nameable(if text.contains("://") { origin.resolve(&text) } else { origin.path_of(typed) })
}

/// `path`, unless a scene would read it as another file.
pub fn nameable(path: AssetPath) -> Result<AssetPath> {
    let is_plain = path.label().is_none() && !path.path().contains(['#', '\\']);
    anyhow::ensure!(is_plain, "a scene cannot name {path}: `#` starts a label, and `\\` reads as `/`");
    Ok(path)
}

/// The node that PARENT names; `None` for `/`, the top level.
pub fn parent<'a>(scene: &'a Resolved, typed: &str) -> Result<Option<NodeRef<'a>>> {
    (typed != "/").then(|| scene.select(typed)).transpose().context("cannot find the parent")
}

/// The files that `paths` name, and the wanted ones in the folders that they name, each once.
pub fn files(paths: &[PathBuf], is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        anyhow::ensure!(path.exists(), "{}: there is no such file or folder", path.display());
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut found = project::files_under(path)?;
        // A project's asset root may be a link, or lie outside its folder.
        if path.join(project::SETTINGS_FILE).exists() {
            found.extend(Project::locate(path)?.files()?);
        }
        files.extend(found.iter().filter(|file| is_wanted(file)).map(|file| shown(&project::tidy(file)).to_owned()));
    }
    // Two names of one file would be checked twice, and its two saves would undo each other.
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(project::identity(file)));
    Ok(files)
}

/// The layouts that a person can ask for.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LayoutName {
    /// One root, with children nested inside their parents
    Tree,
    /// A flat array of entities, each naming its parent
    List,
}

impl From<LayoutName> for Layout {
    fn from(name: LayoutName) -> Self {
        match name {
            LayoutName::Tree => Self::Tree,
            LayoutName::List => Self::List,
        }
    }
}
