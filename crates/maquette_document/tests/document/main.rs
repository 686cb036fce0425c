//! The document crate, tested through its public API.

#![expect(clippy::unwrap_used, reason = "a test helper fails its test by panicking")]

mod changes;
mod converting;
mod damage;
mod derived_ids;
mod edit_fields;
mod edit_structure;
mod generate;
mod laws;
mod limits;
mod meaning;
mod paths;
mod prefab_changes;
mod prefab_laws;
mod prefabs;
mod reading;
mod samples;
mod scenarios;
mod support;
