//! What is wrong with a scene, found and then put into words.

mod diagnostic;
mod disk;
mod problem;
mod project;
mod scene;

pub use diagnostic::{Diagnostic, Finding, printable};
pub use problem::{Problem, Severity};
pub use project::Checked;
