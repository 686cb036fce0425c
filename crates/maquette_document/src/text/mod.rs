//! A scene file as text: split into one piece for each node, and put together again byte for byte.

mod document;
mod forest;
mod hierarchy;
mod house;
mod node;
mod node_fields;
mod ops;
mod read;
mod refusal;

pub(crate) use document::decode;
pub use document::{Document, Layout};
pub(crate) use forest::{Position, Slot};
pub use house::SceneWriter;
pub(crate) use house::{member_rank, sorted_members};
pub use node::Node;
pub(crate) use node::{Flags, Index, Span, component_parts};
pub use node_fields::FieldError;
pub(crate) use node_fields::{set_field, unset_field};
pub(crate) use ops::Op;
pub use refusal::{ReadError, Refusal};
