//! A project's scenes and materials by path and GUID: what each uses, and what uses it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use uuid::Uuid;

use super::{FileLink, LinkKind, MaterialText, Project, is_material_file, is_scene_file};
use crate::{
    asset_path::{AssetPath, Origin},
    file::FileError,
};

/// What a project's scenes and materials said when it was made.
#[derive(Debug, Default)]
pub struct Index {
    entries: BTreeMap<AssetPath, Entry>,
    unreadable: Vec<FileError>,
}

/// One scene or material of an [`Index`].
#[derive(Clone, Debug)]
pub struct Entry {
    /// The file, as scenes name it.
    pub path: AssetPath,
    /// The file on disk.
    pub file: PathBuf,
    /// A scene's `sceneGuid`.
    pub guid: Option<Uuid>,
    /// The files that it names itself, whether or not they exist.
    pub uses: BTreeSet<AssetPath>,
    /// The files that exist and that a string in its unknown data would name, if that is a path.
    pub may_use: BTreeSet<AssetPath>,
}

impl Project {
    /// Reads every scene and material of the project, in parallel.
    pub fn index(&self) -> Result<Index, FileError> {
        let mut files = self.files()?;
        files.retain(|file| is_scene_file(file) || is_material_file(file));
        let mut index = Index::default();
        for entry in files.par_iter().map(|file| self.index_entry(file)).collect::<Vec<_>>() {
            match entry {
                Ok(entry) => _ = index.entries.insert(entry.path.clone(), entry),
                Err(error) => index.unreadable.push(error),
            }
        }
        Ok(index)
    }

    /// Reads what one scene or material uses.
    fn index_entry(&self, file: &Path) -> Result<Entry, FileError> {
        let origin = self.origin(file);
        let (path, uses, may_use) = (origin.path_of(file), BTreeSet::new(), BTreeSet::new());
        let mut entry = Entry { path, file: file.to_owned(), guid: None, uses, may_use };
        if is_material_file(file) {
            let (material, _) = MaterialText::open(file)?;
            material.walk(|seen| FileLink::of(&seen).into_iter().for_each(|link| entry.add(link, &origin)));
        } else {
            let (scene, _) = self.open(file)?;
            let mut seen = FxHashSet::default();
            scene.file_links(|_, link| {
                if seen.insert((link.token, link.kind)) {
                    entry.add(link, &origin);
                }
            });
            entry.guid = scene.document().guid();
        }
        Ok(entry)
    }
}

impl Entry {
    fn add(&mut self, link: FileLink, origin: &Origin) {
        let target = link.target(origin);
        if link.kind != LinkKind::Maybe {
            self.uses.insert(target);
        } else if origin.to_disk(&target).is_some_and(|file| file.is_file()) {
            self.may_use.insert(target);
        }
    }
}

impl Index {
    /// The scenes and materials, sorted by path.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// The scene or material at `path`.
    pub fn get(&self, path: &AssetPath) -> Option<&Entry> {
        self.entries.get(path)
    }

    /// The scenes with this GUID. There are several if one was copied outside Maquette.
    pub fn with_guid(&self, guid: Uuid) -> impl Iterator<Item = &Entry> {
        self.entries().filter(move |entry| entry.guid == Some(guid))
    }

    /// The scenes and materials that use, or may use, the file at `path` or any in the folder at `path`.
    pub fn users_of<'a>(&'a self, path: &'a AssetPath) -> impl Iterator<Item = &'a Entry> {
        self.entries().filter(|entry| entry.uses.iter().chain(&entry.may_use).any(|used| used.is_within(path)))
    }

    /// The scenes and materials that could not be read. What they use is unknown.
    pub fn unreadable(&self) -> &[FileError] {
        &self.unreadable
    }
}
