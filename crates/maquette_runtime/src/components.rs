//! What an entity of a scene carries besides its own data, and the attributes that a game's fields can have.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, std_traits::ReflectDefault};
use maquette_document::{AssetPath, JsonBuf};

/// One loaded scene of a world. Every entity of the scene has it; loading a file twice gives two.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SceneId(pub(crate) u32);

impl fmt::Display for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scene {}", self.0)
    }
}

/// Stands for a node type that this build lacks, or for a prefab that is missing. The scene keeps all its data.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
pub struct Placeholder {
    /// The node's `type`, or the path of its prefab.
    pub key: String,
    /// The node's `props` as written.
    pub props: JsonBuf,
}

/// On the camera that a scene looks through. Move it to another camera, and a capture saves that.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct MainCamera;

/// Makes a capture skip an entity and all beneath it. A node that came from the file stays there as it is written.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NotSaved;

/// On a node whose own `enabled` is false. It and all nodes beneath it have Bevy's `Disabled`.
///
/// Change it with [`SceneWorld::set_node_enabled`](crate::SceneWorld::set_node_enabled).
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NodeDisabled;

/// A field that names a file without loading it. Unlike a string, it keeps its meaning when the scene moves.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash)]
pub struct AssetRef(Option<AssetPath>);

impl AssetRef {
    /// A path from the asset root, or one with a scheme such as `resource://cube.obj`.
    pub fn new(path: &str) -> Self {
        Self((!path.is_empty()).then(|| maquette_document::Origin::default().resolve(path)))
    }

    /// The file, if one is named.
    pub fn path(&self) -> Option<&AssetPath> {
        self.0.as_ref()
    }
}

impl From<Option<AssetPath>> for AssetRef {
    fn from(path: Option<AssetPath>) -> Self {
        Self(path)
    }
}

/// `#[reflect(@LinearColor)]` makes the editor show a field of three or four numbers as a colour.
#[derive(Reflect, Clone, Copy, Debug)]
pub struct LinearColor;

/// `#[reflect(@Spelled("shadowPCFKernel"))]` gives a field another name in files than its own.
#[derive(Reflect, Clone, Copy, Debug)]
pub struct Spelled(pub &'static str);
