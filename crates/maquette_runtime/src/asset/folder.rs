//! Between the paths in scenes and those of Bevy's asset server.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_app::App;
use bevy_asset::{AssetPath as ServerPath, AssetServer};
use bevy_ecs::resource::Resource;
use maquette_document::{Anchor, AssetPath, Origin, printable};

/// The folder on disk that the asset server reads, where that is known.
#[derive(Resource, Clone, Debug, Default)]
pub struct AssetFolder(Option<Arc<Path>>);

/// Why a path is not given to the asset server.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{} cannot be loaded: {cause}", printable(&.path.to_string()))]
pub struct PathError {
    path: AssetPath,
    pub(super) cause: &'static str,
}

impl AssetFolder {
    /// The folder that the app's `AssetPlugin` was given.
    pub fn of(app: &App) -> Self {
        Self(app.get_added_plugins().first().and_then(|plugin| folder_of(plugin)).map(Arc::from))
    }

    /// The folder, as an absolute path.
    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// What the asset server calls a file that a person named, as on a command line. `file` may be absolute, or
    /// start at the working directory or at this folder.
    pub fn asset_path(&self, file: impl AsRef<Path>) -> ServerPath<'static> {
        let real = |path: &Path| path.canonicalize().ok();
        let found = real(file.as_ref()).zip(self.path().and_then(real));
        let inside = found.as_ref().and_then(|(file, folder)| file.strip_prefix(folder).ok());
        ServerPath::from_path_buf(inside.unwrap_or(file.as_ref()).to_owned())
    }

    /// What `server` calls `path`, in the project of `origin`.
    ///
    /// Refuses what is no ordinary file, since reading a device or a pipe may never end. A missing file passes.
    pub fn locate(
        &self,
        server: &AssetServer,
        path: &AssetPath,
        origin: &Origin,
    ) -> Result<ServerPath<'static>, PathError> {
        let refuse = |cause| PathError { path: path.clone(), cause };
        let labelled = |file: ServerPath<'static>| match path.label() {
            Some(label) => file.with_label(label.to_owned()),
            None => file,
        };
        if matches!(path.anchor(), Anchor::BuiltIn | Anchor::Foreign) {
            let written = path.with_label(None).to_string();
            let parsed = ServerPath::try_parse(&written).or(Err(refuse("it is no valid asset path")))?;
            return Ok(labelled(parsed.into_owned()));
        }
        let plain = Path::new(path.path());
        let on_disk = origin.to_disk(path).or_else(|| Some(self.path()?.join(plain)));
        let served =
            self.path().zip(on_disk.as_deref()).map(|(folder, file)| file.strip_prefix(folder).unwrap_or(file));
        let located = labelled(ServerPath::from_path_buf(served.unwrap_or(plain).to_owned()));
        if server.get_path_id(&located).is_none() && on_disk.is_some_and(|file| self.is_odd(&file)) {
            return Err(refuse("it is a folder, a device, a pipe or an empty file"));
        }
        Ok(located)
    }

    /// The endless files of `/proc` pass for ordinary ones, but claim to be empty. An empty file that really lies in
    /// this folder is loaded all the same, so that it is watched until someone fills it.
    fn is_odd(&self, file: &Path) -> bool {
        let is_ours = || !self.asset_path(file).is_unapproved();
        file.metadata().is_ok_and(|facts| !facts.is_file() || (facts.len() == 0 && !is_ours()))
    }
}

/// The reverse of [`AssetFolder::locate`].
pub(crate) fn scene_path(path: &ServerPath, origin: &Origin) -> AssetPath {
    let is_rooted = path.source().as_str().is_none() && !path.path().is_absolute();
    origin.resolve(&format!("{}{path}", if is_rooted { "asset://" } else { "" }))
}

#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
fn folder_of(plugin: &bevy_asset::AssetPlugin) -> Option<PathBuf> {
    let folder = bevy_asset::io::file::FileAssetReader::get_base_path().join(&plugin.file_path);
    Origin::unsaved(Some(&folder)).asset_root().map(Path::to_owned)
}

#[cfg(any(target_arch = "wasm32", target_os = "android"))]
fn folder_of(_: &bevy_asset::AssetPlugin) -> Option<PathBuf> {
    None
}
