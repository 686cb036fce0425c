//! Between a scene's paths and Bevy's asset handles.

use std::{
    any::TypeId,
    pin::pin,
    task::{Context, Poll, Waker},
};

use bevy_asset::{AssetServer, ReflectAsset, UntypedHandle};
use bevy_ecs::{reflect::AppTypeRegistry, world::World};
use maquette_document::{AssetPath, Origin};

use crate::AssetFolder;

/// Loads the assets that `Handle` fields name.
pub(crate) struct Loader {
    server: AssetServer,
    folder: AssetFolder,
    types: Option<AppTypeRegistry>,
}

impl Loader {
    pub fn of(world: &World) -> Option<Self> {
        let server = world.get_resource::<AssetServer>()?.clone();
        Some(Self {
            server,
            folder: world.get_resource().cloned().unwrap_or_default(),
            types: world.get_resource().cloned(),
        })
    }

    pub fn load(&self, asset_type: TypeId, path: &AssetPath, origin: &Origin) -> Option<UntypedHandle> {
        let path =
            self.folder.locate(&self.server, path, origin).inspect_err(|error| tracing::error!("{error}")).ok()?;
        self.can_load(asset_type, &path)
            .then(|| self.server.load_builder().override_unapproved().load_erased(asset_type, path))
    }

    /// Bevy panics on an asset type that was never initialised, and has no way to ask. These are the signs of one
    /// that was: it is a reflected asset, it has a loader, or it is a labelled part of a file that has one.
    fn can_load(&self, asset_type: TypeId, path: &bevy_asset::AssetPath) -> bool {
        let types = self.types.as_ref().map(|types| types.read());
        let has_handle = || {
            let mut handles = types.iter().flat_map(|types| types.iter_with_data::<bevy_asset::ReflectHandle>());
            handles.any(|(_, handle)| handle.asset_type_id() == asset_type)
        };
        types.as_ref().is_some_and(|types| types.get_type_data::<ReflectAsset>(asset_type).is_some())
            || may_succeed(self.server.get_asset_loader_with_asset_type_id(asset_type))
            || (path.label().is_some() && has_handle() && may_succeed(self.server.get_path_asset_loader(path)))
    }
}

/// A loader that is announced but not yet added keeps these queries waiting.
fn may_succeed<T, E>(query: impl Future<Output = Result<T, E>>) -> bool {
    !matches!(pin!(query).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)))
}
