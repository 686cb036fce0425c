//! What the editor remembers between runs. None of it lies in the project.

use std::path::{Path, PathBuf};

use maquette_document::{
    Project,
    file::{self, Expect, FileError, Stamp},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{shell::Layout, viewport};

/// How many recent scenes or projects are kept.
const RECENT: usize = 10;

/// What is remembered whatever the project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EditorMemory {
    pub layout: Layout,
    pub viewport: viewport::Settings,
    pub recent_projects: Recent,
}

/// What is remembered of one project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ProjectMemory {
    /// `None` until the project has been open once.
    pub open_scenes: Option<Vec<PathBuf>>,
    pub active: Option<PathBuf>,
    pub recent_scenes: Recent,
    /// For each scene that was open at the end, the addresses of its expanded nodes.
    pub expanded: Vec<(PathBuf, Vec<String>)>,
}

/// Paths, the latest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recent(Vec<PathBuf>);

impl Recent {
    pub fn note(&mut self, path: &Path) {
        self.0.retain(|own| own != path && own.exists());
        self.0.insert(0, path.to_owned());
        self.0.truncate(RECENT);
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }
}

/// A value with a file of its own.
pub(crate) struct Memory<T> {
    pub value: T,
    written: T,
    file: PathBuf,
}

impl<T: Clone + Default + PartialEq + Serialize + DeserializeOwned> Memory<T> {
    /// A file that is absent or damaged gives the default: nothing in it is the user's work.
    pub fn read(file: PathBuf) -> Self {
        let value: T =
            file::read_bytes(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { written: value.clone(), value, file }
    }

    /// The job that writes the value, if it has changed.
    pub fn take_write(&mut self) -> Option<impl FnOnce() -> Result<(), FileError> + Send + use<T>> {
        if self.value == self.written {
            return None;
        }
        self.written = self.value.clone();
        let (bytes, path) = (serde_json::to_vec_pretty(&self.value).ok()?, self.file.clone());
        Some(move || file::save_bytes(&bytes, &path, Expect::Anything).map(drop))
    }
}

/// The folder, inside the editor's own, for the state of one project.
pub(crate) fn project_folder(state_folder: &Path, project: &Project) -> PathBuf {
    let root = project.asset_root();
    let stamp = Stamp::of(root.canonicalize().as_deref().unwrap_or(root).as_os_str().as_encoded_bytes());
    let name = project.root().file_name().unwrap_or_default().to_string_lossy();
    state_folder.join("projects").join(format!("{name:.40}-{:.12}", serde_json::to_string(&stamp).unwrap_or_default()))
}
