//! Every change to a scene: what can be asked for, and what comes back.

mod apply;
mod clip;
mod fields;
mod history;
mod paste;
mod placing;
mod prefab;
mod structure;

use std::sync::Arc;

pub(crate) use apply::Editing;
pub use apply::{Applied, Undo};
pub use clip::{Clip, ClipError};
pub use history::History;
pub use prefab::{Follower, PrefabChange, PrefabChangeError, PrefabFile};

use crate::{
    asset_path::AssetPath,
    field::FieldPath,
    id::{Address, NodeId},
    json::JsonBuf,
    limits::Limit,
    merge::Choice,
    pose::{Pose, PoseLoss},
    resolve::{NodeKey, NodeRef, PrefabError},
    text::{Document, FieldError, ReadError},
};

/// The node that an edit is for. Make one from a [`NodeKey`], [`NodeRef`], [`NodeId`] or [`Address`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A node that the scene has now.
    Key(NodeKey),
    /// A node by what the file calls it; also one that an earlier edit of the same batch adds.
    Address(Address),
}

impl From<NodeKey> for Target {
    fn from(key: NodeKey) -> Self {
        Self::Key(key)
    }
}

impl From<NodeRef<'_>> for Target {
    fn from(node: NodeRef) -> Self {
        Self::Key(node.key())
    }
}

impl From<NodeId> for Target {
    fn from(id: NodeId) -> Self {
        Self::Address(id.into())
    }
}

impl From<Address> for Target {
    fn from(address: Address) -> Self {
        Self::Address(address)
    }
}

/// A place in the hierarchy. The default is last at the top level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// `None` is the top level of a list, and the root of a tree.
    pub parent: Option<Target>,
    /// The child to go before; `None` for last. Inherited children always come first.
    pub before: Option<Target>,
}

impl Place {
    /// Last among the children of `parent`.
    pub fn under(parent: impl Into<Target>) -> Self {
        Self { parent: Some(parent.into()), before: None }
    }

    /// Just before `node`.
    pub fn before(node: NodeRef) -> Self {
        Self { parent: node.parent().map(Target::from), before: Some(node.into()) }
    }

    /// Just after `node`.
    pub fn after(node: NodeRef) -> Self {
        Self { before: node.next_written_sibling().map(Target::from), ..Self::before(node) }
    }
}

/// Which pose a node keeps when it moves to another parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeepPose {
    /// It stays where it is in the scene.
    #[default]
    World,
    /// Its `transform` stays as it is.
    Local,
}

/// A change to a scene, for [`Resolved::apply`](crate::Resolved::apply).
///
/// An edit to an inherited node becomes an override. A field may be named by today's names or former ones, and is
/// written with those that the file has.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Edit {
    /// Adds a node with the members of the object `node`. Without an `id` it gets a fresh one.
    Add { place: Place, id: Option<NodeId>, node: JsonBuf },
    /// Removes a node and all beneath it. References to them stay, and are reported by `check`.
    Remove { node: Target },
    /// Writes a value, making the objects or the component on the way to it.
    Set { node: Target, field: FieldPath, value: JsonBuf },
    /// Takes out a field, item or component, if it is there.
    Unset { node: Target, field: FieldPath },
    /// Gives a node a pose, rewriting only the numbers that differ.
    SetPose { node: Target, pose: Pose },
    /// Makes a camera the scene's main one.
    SetMain { node: Target },
    /// Reparents or reorders a node.
    Move { node: Target, place: Place, keep: KeepPose },
    /// Puts a copy of each node after it. References among the copied nodes lead to the copies.
    Duplicate { nodes: Vec<Target> },
    /// Adds copied nodes, with their local poses.
    Paste { place: Place, clip: Clip },
    /// Drops the overrides of one field; with no `field`, those of a node and of all inside its address. A target
    /// given by address need not exist, so this also brings back removed nodes and clears orphaned overrides.
    Revert { node: Target, field: Option<FieldPath> },
    /// Writes a member of the file itself, or with no `value` takes it out.
    SetFileMember { key: String, value: Option<JsonBuf> },
    /// Takes on other text whole, as after a merge. Nodes are paired by id.
    Replace(Arc<Document>),
    /// Settles the [conflict](Document::conflicts) that is `at` a place, or else those inside it; with no `at`, all.
    /// Conflicts that cannot be settled apart from it go the same way: moves that would otherwise make a loop or be
    /// deleted, and a moved node's transform.
    Resolve { at: Option<String>, choice: Choice },
    /// Several edits in order, all or none.
    Batch(Vec<Edit>),
}

impl Edit {
    /// Adds a node of a type.
    pub fn add(place: Place, type_key: &str, name: &str) -> Self {
        Self::add_named(place, "type", type_key, name)
    }

    /// Adds an instance of the prefab that the scene [spells](crate::Origin::spell) as `prefab`.
    pub fn add_instance(place: Place, prefab: &str, name: &str) -> Self {
        Self::add_named(place, "prefab", prefab, name)
    }

    fn add_named(place: Place, key: &str, value: &str, name: &str) -> Self {
        let node = JsonBuf::write(|out| {
            let mut object = out.object();
            object.member(key).string(value);
            if !name.is_empty() {
                object.member("name").string(name);
            }
        });
        Self::Add { place, id: None, node }
    }

    /// See [`Edit::Remove`].
    pub fn remove(node: impl Into<Target>) -> Self {
        Self::Remove { node: node.into() }
    }

    /// See [`Edit::Set`].
    pub fn set(node: impl Into<Target>, field: impl Into<FieldPath>, value: impl Into<JsonBuf>) -> Self {
        Self::Set { node: node.into(), field: field.into(), value: value.into() }
    }

    /// See [`Edit::Unset`].
    pub fn unset(node: impl Into<Target>, field: impl Into<FieldPath>) -> Self {
        Self::Unset { node: node.into(), field: field.into() }
    }

    /// Sets a node's `name`.
    pub fn rename(node: impl Into<Target>, name: &str) -> Self {
        Self::set(node, "name", JsonBuf::string(name))
    }

    /// Sets a node's own `enabled` flag.
    pub fn enable(node: impl Into<Target>, enabled: bool) -> Self {
        Self::set(node, "enabled", enabled)
    }

    /// Changes a node's `type`, and nothing else: its props stay.
    pub fn change_type(node: impl Into<Target>, type_key: &str) -> Self {
        Self::set(node, "type", JsonBuf::string(type_key))
    }

    /// Makes a node a plain `Spatial`, dropping its props, or its prefab and overrides.
    pub fn replace_with_spatial(node: impl Into<Target>) -> Self {
        let node = node.into();
        let dropped = ["prefab", "overrides", "props"].map(|member| Self::unset(node.clone(), member));
        Self::Batch(dropped.into_iter().chain([Self::change_type(node.clone(), "Spatial")]).collect())
    }

    /// Moves a node, keeping its pose in world space.
    pub fn move_to(node: impl Into<Target>, place: Place) -> Self {
        Self::Move { node: node.into(), place, keep: KeepPose::World }
    }

    /// Duplicates one node.
    pub fn duplicate(node: impl Into<Target>) -> Self {
        Self::Duplicate { nodes: vec![node.into()] }
    }
}

/// Why an edit was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The edit names a node that the scene lacks.
    #[error("there is no node {0}")]
    NoSuchNode(Address),
    /// The edit names a node that was removed.
    #[error("that node is no longer in the scene")]
    Gone,
    /// The new parent is the node itself, or lies beneath it.
    #[error("{0} cannot go under itself, nor under anything beneath it")]
    Loop(String),
    /// A tree has exactly one root.
    #[error("the root of a tree cannot be removed, moved or duplicated")]
    Root,
    /// An inherited node's type, parent and order are its prefab's.
    #[error("{0} comes from a prefab: change its type, parent or order there, or unpack the instance")]
    Inherited(String),
    /// The node to go before is not a child of the parent.
    #[error("the node to go before is not a child of that parent")]
    NotASibling,
    /// Only the edits that add, move and remove nodes change ids and hierarchy.
    #[error("`{0}` is part of the scene's structure: add, move or remove nodes instead")]
    Structure(FieldPath),
    /// The id that was asked for is taken.
    #[error("another node has the id {0}")]
    IdTaken(NodeId),
    /// In a list, a child names its parent by id.
    #[error("{0} cannot have children until it has an id of its own")]
    UnusableId(String),
    /// An override or `under` names its node by address.
    #[error("{0} shares its id with another node of its prefab: give it one of its own there")]
    SharedAddress(String),
    /// An id that is only derived would pass to another node when the prefab is edited by hand.
    #[error("{node} has no written id to name it by: run `maquette fmt` on the prefab {}", .prefab.path())]
    UnwrittenId {
        /// The node that an override, `under` or reference would name.
        node: String,
        /// The file that lacks the id.
        prefab: AssetPath,
    },
    /// Only a camera can be the main camera.
    #[error("{0} is not a camera")]
    NotACamera(String),
    /// The edit needs an instance, or a node inside one.
    #[error("{0} is not part of a prefab instance")]
    NotAnInstance(String),
    /// Only an instance that the file itself holds can be unpacked.
    #[error("{0} is not an instance of this file: name the node that has the `prefab`")]
    NotUnpackable(String),
    /// Unpacking has no place for an orphaned override, or for a member that an instance ignores.
    #[error("{node} has `{what}`, which has no effect and would be lost: revert or remove it first")]
    WouldBeLost {
        /// The instance.
        node: String,
        /// The key of the override or member.
        what: String,
    },
    /// The node cannot be moved between files as it is.
    #[error("{0} has a damaged id, place or member, which would be lost: see `maquette check`")]
    Damaged(String),
    /// Records of conflicts name nodes by addresses that would change.
    #[error("the scene has merge conflicts: settle them first")]
    Conflicts,
    /// A new prefab needs a file of its own.
    #[error("{0} is this scene or one of its prefabs: give the new prefab another file")]
    PathInUse(AssetPath),
    /// The scene could not write the new prefab's path.
    #[error("a scene cannot name {0}: `#` starts a label, and `\\` reads as `/`")]
    Unnameable(AssetPath),
    /// There is no override with an effect there.
    #[error("{0} has no such override to apply")]
    NothingToApply(String),
    /// A prefab cannot refer to a node of the scene that holds it.
    #[error("{node}: `{field}` refers to a node outside the instance, which the prefab cannot name")]
    LeavesPrefab {
        /// The node that has the override.
        node: String,
        /// Its field.
        field: FieldPath,
    },
    /// The instance's root stands for no node of the prefab's file.
    #[error("the prefab of {0} is a list without a single root, so it has no place for this value")]
    NoRoot(String),
    /// The scene has no such conflict to settle.
    #[error("there is no conflict at `{0}`")]
    NoSuchConflict(String),
    /// A new node must be an object.
    #[error("a node must be a JSON object")]
    NotAnObject,
    /// The field cannot be written.
    #[error(transparent)]
    Field(#[from] FieldError),
    /// The prefab cannot be used here.
    #[error(transparent)]
    Prefab(#[from] PrefabError),
    /// The scene would pass a limit.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl From<ReadError> for EditError {
    fn from(error: ReadError) -> Self {
        Self::Field(error.refusal.into())
    }
}

/// Something that an edit could not keep, or could not be sure of. Each names its node by path.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Note {
    /// A moved node does not look as it did.
    #[error("{node}: {loss}")]
    Pose { node: String, loss: PoseLoss },
    /// A pasted reference led out of the pasted nodes.
    #[error("{node}: {} referred to node {target} of another scene, and is now null", .field.quoted())]
    ReferenceCleared { node: String, field: FieldPath, target: Address },
    /// A number in unknown data equals an id that changed.
    #[error("{node}: {} is {id}, which was a node's id; if it is a reference, it must be set again", .field.quoted())]
    MaybeReference { node: String, field: FieldPath, id: NodeId },
    /// A reference without a target has another id, because a renumbered node took its own.
    #[error(
        "{node}: {} referred to node {old}, which the scene lacks; it now refers to {new}, which it lacks too", .field.quoted()
    )]
    DanglingRenumbered { node: String, field: FieldPath, old: NodeId, new: NodeId },
    /// An override could not be applied to the prefab.
    #[error("{node}: {} refers to a node outside the instance, so it stays an override", .field.quoted())]
    OverrideKept { node: String, field: FieldPath },
    /// A string in unknown data names a file that it no longer leads to.
    #[error("{node}: {} may be a path; if so, it must now read \"{now}\"", .field.quoted())]
    MaybePath { node: String, field: FieldPath, now: String },
}
