//! The document crate, tested through its public API.

#![expect(clippy::unwrap_used, reason = "a test helper fails its test by panicking")]

mod changes;
mod edit_fields;
mod edit_structure;
mod generate;
mod laws;
mod meaning;
mod scenarios;
mod support;
