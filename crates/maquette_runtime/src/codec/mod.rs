//! Between Rust values and JSON, by reflection. Each type is looked at once, and becomes a plan.

mod compile;
mod context;
mod handles;
mod leaves;
mod plan;
mod read;
mod shapes;
mod update;
mod write;
mod zero;

pub(crate) use compile::{Compiler, Spelling};
pub use context::NodeSerializeContext;
pub(crate) use handles::Loader;
pub(crate) use plan::{PlanId, Plans};
pub(crate) use shapes::tidy_docs;
pub(crate) use update::Revision;
