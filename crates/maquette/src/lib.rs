//! Scenes and levels for Bevy games that never lose data. A game depends on this crate and on `bevy`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use maquette::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! struct Enemy {
//!     hp: u32,
//!     home: Option<Entity>,
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, MaquettePlugin))
//!     .register_node(NodeType::<Enemy>::new("Enemy", "Enemy"))
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.spawn(SceneRoot(assets.load("keep.scene.json")));
//!     })
//!     .run();
//! ```
//!
//! This crate draws the built-in node types. All the rest is `maquette_runtime`, which it re-exports and which a
//! headless server uses alone, and [`document`], which holds scenes as data.

mod draw;

use bevy::app::{App, Plugin};
pub use draw::{DrawPlugin, DrawSettings, DrawSystems, Drawing, Drawn, projection};
pub use maquette_document as document;
pub use maquette_runtime::*;

/// What most games use.
pub mod prelude {
    pub use crate::{
        AssetFolder, AssetRef, CameraNode, ComponentType, DrawSettings, LightNode, MainCamera, MaquettePlugin,
        ModelNode, NodeDisabled, NodeType, NotSaved, Prefab, PrefabCommands, PrefabWorld, SaveWorld, SceneApp,
        SceneAsset, SceneFailed, SceneId, SceneInstance, SceneNodes, SceneReady, SceneReloaded, SceneRoot, SceneWorld,
    };
}

/// Loads, draws and hot-reloads scenes. Add it after Bevy's `DefaultPlugins`.
///
/// It is [`SceneAssetPlugin`] and [`DrawPlugin`] together.
#[derive(Default)]
pub struct MaquettePlugin;

impl Plugin for MaquettePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((SceneAssetPlugin, DrawPlugin));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/getting-started.md")]
struct GettingStarted;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/game.md")]
struct ScenesInAGame;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
