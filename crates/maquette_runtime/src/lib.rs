//! Maquette's scenes in a Bevy world. This crate knows nothing of rendering, so a headless server can use it alone.
//!
//! A game registers its types with a [`NodeTypeRegistry`]. [`SceneWorld`] then loads scenes into a world, makes it
//! follow edits, and captures what the game changed. A type that the build lacks is a [`Placeholder`], and loses nothing.
//!
//! ```
//! use bevy_ecs::prelude::*;
//! use bevy_reflect::Reflect;
//! use maquette_document::{Document, Resolved};
//! use maquette_runtime::{NodeType, NodeTypeRegistry, SceneWorld, SpawnOptions};
//!
//! #[derive(Component, Reflect, Default)]
//! struct Enemy {
//!     hp: u32,
//! }
//!
//! let mut world = World::new();
//! world.get_resource_or_init::<NodeTypeRegistry>().register_node(NodeType::<Enemy>::new("EnemyNode", "Enemy"))?;
//!
//! let text = r#"{"id": 0, "type": "EnemyNode", "name": "Troll", "props": {"hp": 250, "mood": "grim"}}"#;
//! let scene = world.load_scene(Resolved::standalone(text.parse::<Document>()?), SpawnOptions::default());
//!
//! let troll = world.scene(scene).unwrap().find("/Troll")?;
//! world.get_mut::<Enemy>(troll).unwrap().hp = 10;
//!
//! let capture = world.capture(scene)?;
//! world.commit_capture(scene, capture)?;
//! assert_eq!(world.scene(scene).unwrap().resolved().document().to_text(), text.replace("250", "10"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset;
mod built_in;
mod capture;
mod codec;
mod components;
mod registry;
mod world;

pub use asset::{
    AssetFolder, FindError, PathError, Prefab, PrefabCommands, PrefabWorld, SaveError, SaveWorld, SceneAsset,
    SceneAssetPlugin, SceneDiagnostics, SceneError, SceneFailed, SceneInstance, SceneNodes, SceneReady, SceneReloaded,
    SceneRoot, SceneSettings, SceneSystems, SpawnError,
};
pub use built_in::{
    AmbientProps, CameraNode, DirectionalProps, EmptyNode, LightNode, ModelNode, PointProps, SpatialNode, SpotProps,
};
pub use capture::{Capture, CaptureError, CaptureNote, NewScene};
pub use codec::NodeSerializeContext;
pub use components::{AssetRef, LinearColor, MainCamera, NodeDisabled, NotSaved, Placeholder, SceneId, Spelled};
pub use registry::{
    ComponentType, HookError, NodeType, NodeTypeInfo, NodeTypeRegistry, Reflected, Registration, RegistryError,
    SceneApp,
};
pub use world::{IdRemapTable, LoadedScene, NoSuchScene, SceneWorld, Scenes, SpawnOptions, despawn_subtrees};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/types.md")]
struct TypesGuide;
