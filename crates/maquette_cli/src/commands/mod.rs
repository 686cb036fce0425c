//! One module for each command: its `Args`, whose docs are its help, and its `run`.

mod add;
mod bake;
mod check;
mod completions;
mod convert;
mod diff;
mod duplicate;
mod extract;
mod fmt;
mod get;
mod init;
mod merge;
mod migrate;
mod move_asset;
mod mv;
mod new;
mod resolve;
mod revert;
mod rm;
mod set;
mod tree;
mod unpack;
mod uses;

use anyhow::Result;

use crate::{Status, output::Output};

#[derive(clap::Subcommand)]
pub enum Command {
    Tree(tree::Args),
    Get(get::Args),
    Set(set::Args),
    Add(add::Args),
    Duplicate(duplicate::Args),
    Rm(rm::Args),
    Mv(mv::Args),
    New(new::Args),
    Init(init::Args),
    Convert(convert::Args),
    Fmt(fmt::Args),
    Check(check::Args),
    Diff(diff::Args),
    Merge(merge::Args),
    Resolve(resolve::Args),
    Migrate(migrate::Args),
    MoveAsset(move_asset::Args),
    Uses(uses::Args),
    Extract(extract::Args),
    Unpack(unpack::Args),
    Revert(revert::Args),
    Bake(bake::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        match self {
            Self::Tree(args) => args.run(out),
            Self::Get(args) => args.run(out),
            Self::Set(args) => args.run(),
            Self::Add(args) => args.run(out),
            Self::Duplicate(args) => args.run(out),
            Self::Rm(args) => args.run(),
            Self::Mv(args) => args.run(),
            Self::New(args) => args.run(),
            Self::Init(args) => args.run(out),
            Self::Convert(args) => args.run(),
            Self::Fmt(args) => args.run(out),
            Self::Check(args) => args.run(out),
            Self::Diff(args) => args.run(out),
            Self::Merge(args) => args.run(),
            Self::Resolve(args) => args.run(out),
            Self::Migrate(args) => args.run(out),
            Self::MoveAsset(args) => args.run(out),
            Self::Uses(args) => args.run(out),
            Self::Extract(args) => args.run(out),
            Self::Unpack(args) => args.run(out),
            Self::Revert(args) => args.run(),
            Self::Bake(args) => args.run(),
            Self::Completions(args) => args.run(out),
        }
    }
}
