//! Draws `Camera`, `Light` and `Model` nodes with Bevy's renderer.

mod camera;
mod child;
mod environment;
mod files;
mod light;
mod material;
mod mirror;
mod model;
mod rigid;
mod shapes;
mod still;
mod textures;

use std::path::PathBuf;

use bevy::{app::SceneSpawnerSystems, ecs::entity_disabling::Disabled, prelude::*};
pub use camera::projection;
pub use child::{Drawing, Drawn};
use maquette_runtime::{AssetFolder, CameraNode, LightNode, ModelNode, SceneId, SceneRoot, SceneSystems};

/// Draws every entity that has a [`CameraNode`], [`LightNode`] or [`ModelNode`], however it was spawned.
///
/// [`MaquettePlugin`](crate::MaquettePlugin) adds this. Add it after Bevy's `DefaultPlugins`, and before any scene
/// is spawned.
#[derive(Default)]
pub struct DrawPlugin;

/// How nodes are drawn. It may be changed at any time.
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
pub struct DrawSettings {
    /// The folder that `asset://` means, where it is not the asset server's own.
    ///
    /// Files outside the server's folder are loaded by absolute path and are not watched. For those, and for the
    /// textures that they name, `AssetPlugin` needs `UnapprovedPathMode::Allow`.
    pub asset_root: Option<PathBuf>,
    /// Whether a scene's main camera draws. Turn it off to look through a camera of your own.
    pub activate_cameras: bool,
}

impl Default for DrawSettings {
    fn default() -> Self {
        Self { asset_root: None, activate_cameras: true }
    }
}

/// The systems that make drawings follow their nodes. They run in `SpawnScene`, after `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DrawSystems;

/// Lux or candela in one unit of a node's intensity. Bevy's default exposure is about its inverse.
const LIGHT_UNIT: f32 = 1000.0;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        // Bevy spawns a glTF's entities by reflection, and leaves this to a feature that a game may lack.
        app.world().resource::<AppTypeRegistry>().write().register_derived_types();
        let folder = AssetFolder::of(app);
        app.insert_resource(folder)
            .init_resource::<DrawSettings>()
            .register_required_components::<SceneId, Visibility>()
            .register_required_components::<SceneRoot, Visibility>()
            .register_required_components::<CameraNode, Visibility>()
            .register_required_components::<LightNode, Visibility>()
            .register_required_components::<ModelNode, Visibility>()
            .add_observer(show_again)
            .configure_sets(SpawnScene, DrawSystems.after(SceneSystems).before(SceneSpawnerSystems::WorldInstanceSpawn))
            .add_plugins((camera::plugin, light::plugin, model::plugin, rigid::plugin));
    }
}

/// Visibility spreads on change, and passed this entity by while it was disabled.
fn show_again(enabled: On<Remove, Disabled>, mut nodes: Query<&mut Visibility, Allow<Disabled>>) {
    if let Ok(mut visibility) = nodes.get_mut(enabled.entity) {
        visibility.set_changed();
    }
}

/// The nearest value in a range, and `least` for NaN: a file may hold numbers that the renderer cannot take.
fn within(value: f32, least: f32, most: f32) -> f32 {
    value.max(least).min(most)
}
