//! The scene files that are loaded, in one [`Library`], each holding the prefabs that it needs.

use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, AssetLoadError, AssetServer, Assets, Handle, LoadState, io::AssetReaderError};
use bevy_ecs::prelude::*;
use maquette_document::{AssetPath, Library, Origin, PrefabError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{AssetFolder, SceneAsset, SceneError, scene_path};
use crate::SceneWorld;

type FileId = AssetId<SceneAsset>;

/// Tells one state of a file and all its prefabs from every other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Version(u64);

#[derive(Resource)]
pub(super) struct Shelf {
    pub library: Library,
    server: AssetServer,
    folder: AssetFolder,
    files: FxHashMap<FileId, File>,
    latest: Version,
    /// Whether a file was replaced, and some scene may not have followed yet.
    pub has_news: bool,
}

/// A file that has arrived, or failed to.
pub(super) struct File {
    /// `None` for an asset that was made in code.
    pub path: Option<AssetPath>,
    pub content: Result<SceneAsset, SceneError>,
    prefabs: Vec<Handle<SceneAsset>>,
    arrived: Version,
    /// The version of the whole, once it is known that no prefab is still on its way.
    complete: Option<Version>,
}

impl Shelf {
    pub fn new(server: AssetServer, folder: AssetFolder) -> Self {
        let library = Library::new(Arc::default(), Origin::unsaved(folder.path()));
        Self { library, server, folder, files: FxHashMap::default(), latest: Version::default(), has_news: false }
    }

    /// The library, with the types that the world has now.
    pub fn library(world: &mut World) -> Library {
        let catalog = world.scene_catalog();
        let library = world.resource::<Self>().library.clone();
        library.set_catalog(catalog);
        library
    }

    /// A file and its version, once it and every prefab that it needs have arrived or failed.
    pub fn poll(world: &mut World, id: FileId) -> Option<(&File, Version)> {
        if world.resource::<Self>().files.get(&id).is_none_or(|file| file.complete.is_none()) {
            world.resource_scope(|world, mut shelf: Mut<Self>| shelf.complete(id, world.resource()));
        }
        let file = world.resource::<Self>().files.get(&id)?;
        Some((file, file.complete?))
    }

    /// Takes in what was just saved at `origin`, if that file is loaded. A watcher would tell of it late, or never,
    /// and a game that loads it meanwhile must not get what it held before.
    pub fn replace(world: &mut World, origin: &Origin, saved: SceneAsset) {
        world.try_resource_scope(|world, mut shelf: Mut<Self>| {
            let path = shelf.folder.locate(&shelf.server, origin.file()?, origin).ok()?;
            let id = shelf.server.get_handle::<SceneAsset>(path)?.id();
            world.resource_mut::<Assets<SceneAsset>>().insert(id, saved.clone()).ok()?;
            shelf.put(id, Ok(saved));
            Some(())
        });
    }

    fn complete(&mut self, id: FileId, assets: &Assets<SceneAsset>) {
        let (mut open, mut seen) = (vec![id], FxHashSet::from_iter([id]));
        let mut version = Some(Version::default());
        while let Some(id) = open.pop() {
            if !self.files.contains_key(&id)
                && let Some(content) = self.content(id, assets)
            {
                self.put(id, content);
            }
            let file = self.files.get(&id);
            version = version.zip(file).map(|(version, file)| version.max(file.arrived));
            open.extend(file.iter().flat_map(|file| &file.prefabs).map(Handle::id).filter(|&id| seen.insert(id)));
        }
        if let Some(file) = self.files.get_mut(&id) {
            file.complete = version;
        }
    }

    /// `None` while the file is on its way.
    fn content(&self, id: FileId, assets: &Assets<SceneAsset>) -> Option<Result<SceneAsset, SceneError>> {
        match (assets.get(id), self.server.get_load_state(id)) {
            (Some(asset), _) => Some(Ok(asset.clone())),
            (None, Some(LoadState::Failed(error))) => Some(Err(SceneError::Load(error))),
            _ => (id == FileId::default()).then_some(Err(SceneError::NoAsset)),
        }
    }

    fn put(&mut self, id: FileId, content: Result<SceneAsset, SceneError>) {
        let path = self.server.get_path(id).map(|path| scene_path(&path, &self.library.origin(None)));
        if let Some(path) = &path {
            self.library.insert(
                path,
                content.as_ref().map(|asset| asset.document.clone()).map_err(|error| prefab_error(path, error)),
            );
        }
        let origin = self.library.origin(path.as_ref());
        let needed = content.iter().flat_map(|asset| self.library.prefabs_of(&asset.document, &origin));
        let others = needed.filter(|prefab| Some(prefab) != path.as_ref());
        let prefabs = others.filter_map(|prefab| self.request(&prefab, &origin)).collect();
        self.latest.0 += 1;
        if self.files.insert(id, File { path, content, prefabs, arrived: self.latest, complete: None }).is_some() {
            self.files.values_mut().for_each(|file| file.complete = None);
            self.has_news = true;
        }
    }

    /// Starts to load a prefab, or tells the library why it cannot be loaded.
    fn request(&self, prefab: &AssetPath, origin: &Origin) -> Option<Handle<SceneAsset>> {
        // To load a file that has failed would try it, and report it, again.
        let load = |path| self.server.get_handle(&path).unwrap_or_else(|| self.server.load(path));
        let cause = match self.folder.locate(&self.server, prefab, origin).map(load) {
            Ok(handle) if handle.is_strong() => return Some(handle),
            Ok(_) => "it lies outside the asset folder",
            Err(error) => error.cause,
        };
        self.library.insert(prefab, Err(PrefabError::Unreadable(prefab.clone(), cause.into())));
        None
    }

    fn remove(&mut self, id: FileId) {
        let path = self.files.remove(&id).and_then(|file| file.path);
        if let Some(path) = path.filter(|path| self.files.values().all(|file| file.path.as_ref() != Some(path))) {
            self.library.forget(&path);
        }
    }
}

fn prefab_error(path: &AssetPath, error: &SceneError) -> PrefabError {
    let cause = match error {
        SceneError::Load(error) => match &**error {
            AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                return PrefabError::Missing(path.clone());
            }
            AssetLoadError::AssetLoaderError(error) => error.error().to_string(),
            error => error.to_string(),
        },
        error => error.to_string(),
    };
    PrefabError::Unreadable(path.clone(), cause.trim_end().into())
}

/// Takes in each file that arrives, which starts its prefabs loading. A reload that fails leaves the asset, and so
/// every scene, as it was.
pub(super) fn follow_files(
    mut shelf: ResMut<Shelf>,
    assets: Res<Assets<SceneAsset>>,
    mut events: MessageReader<AssetEvent<SceneAsset>>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::LoadedWithDependencies { id } => {
                let known = shelf.files.get(&id).and_then(|file| file.content.as_ref().ok());
                if let Some(asset) = assets.get(id).filter(|asset| known.is_none_or(|known| !known.is_same(asset))) {
                    shelf.put(id, Ok(asset.clone()));
                }
            }
            AssetEvent::Unused { id } => shelf.remove(id),
            AssetEvent::Removed { .. } => {}
        }
    }
}
