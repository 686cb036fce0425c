//! The commands that a team uses, run by hand and by real git.

#![expect(clippy::unwrap_used, reason = "a test helper fails its test by panicking")]

mod commands;
mod folder;
mod git;
mod init;
mod refactor;
