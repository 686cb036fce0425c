//! Loads the files that nodes name: each once, with one message if that fails, and only for as long as it is used.

use std::{hash::Hash, sync::Arc};

use bevy::{
    asset::{LoadBuilder, LoadState, UntypedAssetId},
    ecs::system::SystemParam,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use maquette_document::{AssetPath, Origin};
use maquette_runtime::AssetFolder;

use super::DrawSettings;

/// How many frames a file outlives its last user, so that what comes and goes is not read again each time.
const GRACE_FRAMES: u32 = 1000;

/// The asset server, for paths as scenes mean them.
#[derive(SystemParam)]
pub(super) struct Files<'w> {
    server: Res<'w, AssetServer>,
    folder: Res<'w, AssetFolder>,
    settings: Res<'w, DrawSettings>,
}

/// How far a file has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Loading,
    /// A file that it names may have failed.
    Loaded,
    /// The cause is in the log.
    Failed,
}

impl Files<'_> {
    pub fn origin(&self) -> Origin {
        Origin::unsaved(self.settings.asset_root.as_deref().or(self.folder.path()))
    }

    /// Starts to load a file, whatever its label. A refusal is logged, and gives a handle that counts as failed.
    pub fn load<A: Asset>(&self, path: &AssetPath) -> Handle<A> {
        self.load_with(path, |builder| builder)
    }

    pub fn load_with<A: Asset>(&self, path: &AssetPath, setup: impl FnOnce(LoadBuilder) -> LoadBuilder) -> Handle<A> {
        let builder = setup(self.server.load_builder());
        let builder = if self.settings.asset_root.is_some() { builder.override_unapproved() } else { builder };
        let located = self.folder.locate(&self.server, &path.with_label(None), &self.origin());
        located.map(|path| builder.load(path)).inspect_err(|error| error!("{error}")).unwrap_or_default()
    }

    /// Why a file failed to load, if it did.
    pub fn failure(&self, id: impl Into<UntypedAssetId>) -> Option<String> {
        let LoadState::Failed(error) = self.server.get_load_state(id)? else { return None };
        Some(error.to_string())
    }

    pub fn progress(&self, id: impl Into<UntypedAssetId>) -> Progress {
        match self.server.get_load_states(id) {
            Some((LoadState::Loaded, _, named)) if named.is_loaded() || named.is_failed() => Progress::Loaded,
            Some((LoadState::Failed(_), ..)) | None => Progress::Failed,
            Some(_) => Progress::Loading,
        }
    }
}

/// Whether the asset root is not what it was when this last ran.
pub(super) fn root_changed(settings: Res<DrawSettings>, mut last: Local<Option<std::path::PathBuf>>) -> bool {
    let changed = *last != settings.asset_root;
    last.clone_from(&settings.asset_root);
    changed
}

/// The assets that arrived or changed since this was last asked.
pub(super) fn arrivals<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> HashSet<AssetId<A>> {
    let arrived = |event: &AssetEvent<A>| match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(*id),
        _ => None,
    };
    events.read().filter_map(arrived).collect()
}

/// Keeps an entry of a [`Cache`] alive.
#[derive(Clone, Default)]
pub(super) struct Lease(Arc<()>);

struct Entry<V> {
    value: V,
    lease: Lease,
    idle_frames: u32,
}

/// What was made from each file that is in use.
#[derive(Resource)]
pub(super) struct Cache<K, V>(HashMap<K, Entry<V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Clone + Eq + Hash + Send + Sync + 'static, V: Send + Sync + 'static> Cache<K, V> {
    pub fn lease(&mut self, key: &K, make: impl FnOnce() -> V) -> (&V, Lease) {
        let fresh = || Entry { value: make(), lease: Lease::default(), idle_frames: 0 };
        let entry = self.0.entry(key.clone()).or_insert_with(fresh);
        (&entry.value, entry.lease.clone())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.0.iter_mut().map(|(key, entry)| (key, &mut entry.value))
    }

    pub fn clear(mut cache: ResMut<Self>) {
        cache.0.clear();
    }

    pub fn drop_unused(mut cache: ResMut<Self>) {
        cache.0.retain(|_, entry| {
            entry.idle_frames = if Arc::strong_count(&entry.lease.0) > 1 { 0 } else { entry.idle_frames + 1 };
            entry.idle_frames < GRACE_FRAMES
        });
    }
}
