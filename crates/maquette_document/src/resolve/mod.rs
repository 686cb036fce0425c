//! A scene as a world needs it: prefabs expanded, damage repaired, references and paths given their meaning.

mod baked;
mod changes;
mod derived;
mod flat;
mod home;
mod instance;
mod key;
mod library;
mod links;
mod node_ref;
mod scene;
mod select;

pub(crate) use baked::{is_baked, read_baked};
pub use changes::Changes;
pub(crate) use changes::Step;
pub(crate) use flat::Flat;
pub use instance::{Orphan, Override};
pub(crate) use instance::{is_own_member, is_removal};
pub use key::{NodeKey, NodeMap};
pub use library::{Library, PrefabError};
pub use node_ref::{Children, NodeRef};
pub use scene::Resolved;
pub use select::SelectError;
