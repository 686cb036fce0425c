//! Scenes as Bevy assets: loading, hot reload, prefabs from code, and saving. None of it needs a renderer.

mod folder;
mod live;
mod loader;
mod nodes;
mod prefab;
mod report;
mod root;
mod save;
mod shelf;

use bevy_app::{App, Plugin, SpawnScene};
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
pub(crate) use folder::scene_path;
pub use folder::{AssetFolder, PathError};
pub use loader::SceneAsset;
pub use nodes::{FindError, SceneNodes};
pub use prefab::{Prefab, PrefabCommands, PrefabWorld, SpawnError};
pub use report::SceneDiagnostics;
pub use root::{SceneError, SceneFailed, SceneInstance, SceneReady, SceneReloaded, SceneRoot};
pub use save::{SaveError, SaveWorld};

/// Loads scenes as assets, and keeps them in step with their files. Add it after Bevy's `AssetPlugin`.
///
/// This is all that a headless server needs. A game that draws adds `MaquettePlugin`, which includes it.
#[derive(Default)]
pub struct SceneAssetPlugin;

/// How scenes are spawned from assets.
#[derive(Resource, Clone, Debug, Default)]
pub struct SceneSettings {
    /// Whether nodes get Bevy's `Name`, as for an inspector. Finding a node by its path does not need it.
    pub names: bool,
}

/// The systems that spawn and reload scenes. They run in `SpawnScene`, after `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SceneSystems;

impl Plugin for SceneAssetPlugin {
    fn build(&self, app: &mut App) {
        let folder = AssetFolder::of(app);
        let shelf = shelf::Shelf::new(app.world().resource::<AssetServer>().clone(), folder.clone());
        let systems = (
            shelf::follow_files,
            prefab::drop_despawned,
            live::reload,
            root::spawn,
            prefab::spawn_waiting,
            report::log,
        );
        app.init_asset::<SceneAsset>()
            .register_asset_loader(loader::SceneLoader)
            .insert_resource(folder)
            .insert_resource(shelf)
            .init_resource::<crate::NodeTypeRegistry>()
            .init_resource::<crate::Scenes>()
            .init_resource::<SceneSettings>()
            .init_resource::<live::LiveScenes>()
            .init_resource::<root::Waiting>()
            .init_resource::<prefab::Backlog>()
            .init_resource::<report::Reports>()
            .add_observer(root::start)
            .add_observer(root::unload::<Despawn>)
            .add_observer(root::unload::<Discard>)
            .add_observer(prefab::note_despawn)
            .add_systems(SpawnScene, systems.chain().in_set(SceneSystems));
    }
}
