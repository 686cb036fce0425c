//! A game's folder: its asset root, its types and its scenes.

mod index;
mod links;
mod material;
mod settings;
mod vscode;
mod walk;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use index::{Entry, Index};
pub use links::{FileLink, LinkKind};
pub use material::{MaterialText, material_name, material_path};
use settings::Settings;
pub use walk::{
    files_through_links, files_under, identity, is_baked_file, is_material_file, is_scene_file, scene_files, scene_name,
};

pub use crate::check::Checked;

use crate::{
    asset_path::{Origin, absolute},
    catalog::Catalog,
    file::{self, Expect, Fault, FileError, Stamp},
    resolve::{Library, Resolved},
    text::Document,
};

/// The file that makes its folder a project.
pub const SETTINGS_FILE: &str = "maquette.toml";
/// The schema's file, unless the settings name another.
pub const SCHEMA_FILE: &str = "maquette.schema.json";

/// Why a project cannot be opened or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what the variant and its fields are")]
pub enum ProjectError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {cause}", .path.display())]
    Settings { path: PathBuf, cause: String },
    #[error("{}: this is not a schema that Maquette can read, so export it from the game again: {cause}", .path.display())]
    Schema { path: PathBuf, cause: String },
}

/// The surroundings of a scene on disk. Clones share one [`Library`], so each prefab is read once.
#[derive(Clone)]
pub struct Project {
    root: PathBuf,
    asset_root: PathBuf,
    settings: Option<Settings>,
    library: Library,
}

impl Project {
    /// The project that a file or folder lies in, with the types of its schema, or else those of `fallback`.
    pub fn discover(start: &Path, fallback: Arc<Catalog>) -> Result<Self, ProjectError> {
        let project = Self::locate(start)?;
        project.library.set_catalog(project.read_schema()?.map_or(fallback, Arc::new));
        Ok(project)
    }

    /// As [`Project::discover`], without reading the schema. `start` need not exist.
    ///
    /// The project is the nearest folder with a `maquette.toml`. Without one, the asset root is the nearest folder
    /// named `assets` in any letter case, and without that, the scene's own folder.
    pub fn locate(start: &Path) -> Result<Self, ProjectError> {
        let start = tidy(start);
        let folder = if start.is_dir() { &start } else { start.parent().unwrap_or(&start) };
        if let Some(root) = folder.ancestors().find(|folder| folder.join(SETTINGS_FILE).exists()) {
            let path = root.join(SETTINGS_FILE);
            let settings = Settings::parse(&file::read_text(&path)?.0, &path)?;
            let named = settings.assets.as_deref().map(|assets| written_path(root, assets));
            let asset_root = named.or_else(|| assets_in(root)).unwrap_or_else(|| root.join("assets"));
            return Ok(Self::new(root, &asset_root, Some(settings)));
        }
        let above = folder.ancestors().find(|folder| is_named_assets(folder)).map(Path::to_owned);
        Ok(match above.or_else(|| assets_in(&start)) {
            Some(assets) => Self::new(assets.parent().unwrap_or(&assets), &assets, None),
            None => Self::new(folder, folder, None),
        })
    }

    /// Makes `folder` a project, with a `maquette.toml` and an asset root. What it has of those already is kept.
    pub fn create(folder: &Path, fallback: Arc<Catalog>) -> Result<Self, ProjectError> {
        let path = folder.join(SETTINGS_FILE);
        if !path.exists() {
            let assets = assets_in(folder).unwrap_or_else(|| "assets".into());
            let text = Settings::template(&assets.file_name().unwrap_or_default().to_string_lossy());
            file::save_bytes(text.as_bytes(), &path, Expect::Absent)?;
        }
        let project = Self::discover(folder, fallback)?;
        fs::create_dir_all(&project.asset_root).map_err(|error| Fault::from(error).at(&project.asset_root))?;
        Ok(project)
    }

    fn new(root: &Path, asset_root: &Path, settings: Option<Settings>) -> Self {
        let library = Library::on_disk(Arc::default(), Origin::unsaved(Some(asset_root)));
        Self { root: root.to_owned(), asset_root: asset_root.to_owned(), settings, library }
    }

    /// The project's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that `asset://` stands for, as an absolute path.
    pub fn asset_root(&self) -> &Path {
        &self.asset_root
    }

    /// Whether the project has a `maquette.toml`, and is not merely inferred.
    pub fn has_settings(&self) -> bool {
        self.settings.is_some()
    }

    /// Where the schema is, or would be.
    pub fn schema_path(&self) -> PathBuf {
        let named = self.settings.as_ref().and_then(|settings| settings.schema.as_deref());
        written_path(&self.root, named.unwrap_or(SCHEMA_FILE))
    }

    /// The command line that runs the game, to be run in [`Project::root`], and only when a person asks.
    pub fn play_command(&self) -> Option<&str> {
        self.settings.as_ref()?.play.as_deref()
    }

    /// The types in the schema's file as it is now; `None` if there is no such file.
    pub fn read_schema(&self) -> Result<Option<Catalog>, ProjectError> {
        let path = self.schema_path();
        let Some((text, _)) = file::read_text_if_any(&path)? else { return Ok(None) };
        Catalog::from_schema(&text).map(Some).map_err(|error| ProjectError::Schema { path, cause: error.to_string() })
    }

    /// The game's types. [`Library::set_catalog`] changes them.
    pub fn catalog(&self) -> Arc<Catalog> {
        self.library.catalog()
    }

    /// The project's prefabs, read from disk when they are first needed.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The origin of a scene at `file`.
    pub fn origin(&self, file: &Path) -> Origin {
        Origin::on_disk(file, Some(&self.asset_root))
    }

    /// Reads a scene, and the prefabs that it needs. [`file::save`] takes the stamp back.
    pub fn open(&self, file: &Path) -> Result<(Resolved, Stamp), FileError> {
        let (document, stamp) = file::open(file)?;
        Ok((self.resolve(document, file)?, stamp))
    }

    /// Gives a document the meaning that it has at `file`. Fails only if its prefabs take it past a limit.
    pub fn resolve(&self, document: impl Into<Arc<Document>>, file: &Path) -> Result<Resolved, FileError> {
        Resolved::new(document, self.origin(file), &self.library).map_err(|limit| Fault::from(limit).at(file))
    }

    /// Every file of the project, sorted: those under its asset root, and the other scenes under its folder.
    ///
    /// What `bake` wrote is left out: baked scenes, and the copies that lie beside them.
    pub fn files(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut files = Vec::new();
        // The asset root may be a link, or lie elsewhere. A folder that is merely above `assets` may hold anything.
        for folder in [&self.asset_root].into_iter().chain(self.has_settings().then_some(&self.root)) {
            files.extend(if folder.is_dir() { files_under(folder)? } else { Vec::new() });
        }
        let is_settings = |file: &&PathBuf| file.ends_with(SETTINGS_FILE) && file.parent() != Some(&self.root);
        let nested: Vec<_> = files.iter().filter(is_settings).filter_map(|file| file.parent()).map(tidy).collect();
        files.retain(|file| !nested.iter().any(|project| file.starts_with(project)));
        files.sort();
        files.dedup();
        files.retain(|file| (file.starts_with(&self.asset_root) || is_scene_file(file)) && !is_baked_file(file));
        Ok(files)
    }

    /// Every scene of the project, sorted.
    pub fn scene_files(&self) -> Result<Vec<PathBuf>, FileError> {
        Ok(self.files()?.into_iter().filter(|file| is_scene_file(file)).collect())
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("root", &self.root).field("asset_root", &self.asset_root).finish()
    }
}

/// `path` made absolute, without `.` and `..`, as a project's own paths are.
pub fn tidy(path: &Path) -> PathBuf {
    absolute(&Path::new(".").join(path)).into()
}

fn written_path(root: &Path, written: &str) -> PathBuf {
    tidy(&root.join(written.replace('\\', "/")))
}

fn is_named_assets(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets"))
}

fn assets_in(folder: &Path) -> Option<PathBuf> {
    let children = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    children.filter(|child| is_named_assets(child) && child.is_dir()).max()
}
