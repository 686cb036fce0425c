//! From a world back to a scene: what the game changed in a loaded one, or entities that were made in code.

mod arrange;
mod compare;
mod first;
mod loaded;
mod patch;
mod survey;
mod writer;

use bevy_ecs::entity::Entity;
use maquette_document::{Edit, EditError, Limit, NodeId};

pub(crate) use first::first;
pub(crate) use loaded::loaded;

use crate::NoSuchScene;

/// How a scene's entities differ from what loading it would give.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Makes the scene as its entities are. It leaves alone all that this build does not understand.
    pub edit: Edit,
    /// What could not be saved as it is.
    pub report: Vec<CaptureNote>,
    /// The entities that were made in code, with the ids that the edit gives them.
    pub(crate) newcomers: Vec<(NodeId, Entity)>,
}

impl Capture {
    /// Whether the entities are as the scene says.
    pub fn is_empty(&self) -> bool {
        matches!(&self.edit, Edit::Batch(edits) if edits.is_empty())
    }
}

/// A scene written from a world for the first time.
#[derive(Clone, Debug)]
pub struct NewScene {
    /// The file's text, with nodes numbered from 0 in hierarchy order.
    pub text: String,
    /// What could not be saved as it is.
    pub report: Vec<CaptureNote>,
}

/// Something that a capture left out. An entity is named by its path, or by its name and id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum CaptureNote {
    /// A reference leads to an entity that is despawned or not saved.
    #[error("`{component}` of {holder} refers to {target}, which is gone or not saved; it is saved as null")]
    ReferenceCleared { holder: String, component: String, target: String },
    /// Entities have a reflected component of the game's that is not registered.
    #[error("{type_path} is not saved: register it as a scene component")]
    TypeLeftOut { type_path: &'static str },
    /// A field is of a type that can be neither reflected nor serialized, or is a handle that has no path.
    #[error("a value of type {type_path} is not saved, since it cannot be written")]
    ValueLeftOut { type_path: &'static str },
    /// A node has a parent that the file cannot give it.
    #[error("{node} keeps its place and pose in the file: it is inherited, or its parent is not part of the scene")]
    PlaceKept { node: String },
    /// The children of an instance are in an order that the file cannot give them.
    #[error("the children of {node} keep their order in the file: inherited ones come first, as their prefab has them")]
    OrderKept { node: String },
    /// An entity has the components of two node types.
    #[error("`{key}` of {node} is not saved, since a node has only one type")]
    SecondType { node: String, key: String },
    /// The scene refused a change: to an inherited node's type, or where its file is damaged.
    #[error("a change to {node} is not saved: {cause}")]
    ChangeRefused { node: String, cause: String },
}

/// Why a capture was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    /// A reference cannot leave its scene.
    #[error("`{component}` of {holder} refers to {target}, which is in another scene")]
    LeavesScene {
        /// The entity that holds the reference.
        holder: String,
        /// The key of the node type or component that it is in.
        component: String,
        /// The entity that it leads to.
        target: String,
    },
    /// A node of a loaded scene has data that only its document holds.
    #[error("{0} belongs to a loaded scene: capture that scene, and copy the node from it")]
    AlreadyInScene(String),
    /// An entity that the capture starts from does not exist.
    #[error("{0} is despawned, so there is nothing to capture")]
    Despawned(String),
    /// The scene is not loaded.
    #[error(transparent)]
    NoSuchScene(#[from] NoSuchScene),
    /// The scene changed after the capture was made, or cannot take it.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// No file could hold the entities.
    #[error(transparent)]
    Limit(#[from] Limit),
}
