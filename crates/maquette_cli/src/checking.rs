//! What `check` and `bake` share: checking files, each in its own project.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use anyhow::Result;
use maquette_document::{
    Project, Resolved,
    project::{Checked, SETTINGS_FILE, is_material_file, is_scene_file},
};

use crate::{arguments::shown, output, scene_file::project_of};

/// Whether a file that is found in a folder is one to check.
pub fn is_checked(file: &Path) -> bool {
    is_scene_file(file) || is_material_file(file)
}

/// Checks `files` and all that they need, and gives each sound scene among them to `then`.
pub fn check<T: Send>(files: &[PathBuf], then: impl Fn(&Resolved) -> T + Sync) -> Result<Checked<T>> {
    let (mut roots, mut projects) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    for file in files {
        let root: &(PathBuf, PathBuf) = match roots.entry(file.parent()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Project::locate(file).map(|it| (it.root().into(), it.asset_root().into()))?)
            }
        };
        projects.entry(root.clone()).or_default().push(file.clone());
    }
    let mut all = Checked { files: Vec::new(), diagnostics: Vec::new(), made: Vec::new() };
    for files in projects.values() {
        let project = project_of(&files[0])?;
        if !project.asset_root().is_dir() {
            let root = shown(project.asset_root()).display();
            output::warn(format_args!("the asset root, {root}, does not exist: set `assets` in {SETTINGS_FILE}"));
        }
        let checked = project.check_and_then(files, &then);
        all.files.extend(checked.files);
        all.diagnostics.extend(checked.diagnostics);
        all.made.extend(checked.made);
    }
    Ok(all)
}
