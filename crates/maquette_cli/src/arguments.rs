//! Reading what a person types, and showing paths as they would type them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use maquette_document::{AssetPath, Layout, NodeRef, Origin, Project, Resolved, SelectError, project};

use crate::output;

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

/// Warns if the scene at `origin` can name `prefab` only in a way that will not work on another machine.
pub fn warn_if_absolute(origin: &Origin, prefab: &AssetPath) {
    let spelled = origin.spell(prefab);
    if Path::new(&spelled).is_absolute() {
        output::warn(format_args!("{spelled} lies outside the asset root, so the scene names it by an absolute path"));
    }
}

/// Warns if a new scene's name would hide it from the commands that take folders.
pub fn warn_if_unlike_a_scene(file: &Path) {
    if !project::is_scene_file(file) {
        output::warn(format_args!("{} is not named *.scene.json, so it is not found in folders", file.display()));
    }
}

/// The node that NODE names. Unless a node has that path, `/` is the root.
pub fn node<'a>(scene: &'a Resolved, typed: &str) -> Result<NodeRef<'a>, SelectError> {
    let root = || scene.roots().next().filter(|_| typed == "/" && scene.roots().nth(1).is_none());
    scene.select(typed).or_else(|error| root().ok_or(error))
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
        let found = sources_under(path)?;
        files.extend(found.iter().filter(|file| is_wanted(file)).map(|file| shown(file).to_owned()));
    }
    // Two names of one file would be checked twice, and its two saves would undo each other.
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(project::identity(file)));
    Ok(files)
}

/// The files in a folder. Where it has a project's settings, the project says which are its own.
fn sources_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = project::files_under(&project::tidy(folder))?;
    let settings = files.iter().filter(|file| file.ends_with(project::SETTINGS_FILE));
    let roots: Vec<_> = settings.filter_map(|file| file.parent().map(Path::to_owned)).collect();
    files.retain(|file| !roots.iter().any(|root| file.starts_with(root)) && !project::is_baked_file(file));
    for root in roots {
        files.extend(Project::locate(&root)?.files()?);
    }
    files.sort();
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
