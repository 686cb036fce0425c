//! `maquette mv`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use maquette_document::{Edit, KeepPose, Layout, Place};

use crate::{Status, arguments, scene_file::SceneFile};

/// Reparent or reorder a node, keeping its pose in world space
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette mv keep.scene.json /Keep/Troll /Keep/Gate
  maquette mv keep.scene.json 41 / --index 0")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// An id, an address or a path of names
    node: String,
    /// The node to go under; `/` is the top level of a list, and the root of a tree
    parent: String,
    /// Its place among its new siblings, from 0 [default: last]
    #[arg(long, value_name = "N")]
    index: Option<usize>,
    /// Keep its `transform` as it is, so that it moves with the new parent
    #[arg(long)]
    keep_local: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut file = SceneFile::open(&self.file)?;
        let (scene, key) = (&file.scene, file.select(&self.node)?);
        let root = || scene.roots().next().filter(|_| scene.document().layout() != Layout::List);
        let parent = arguments::parent(scene, &self.parent)?.or_else(root);
        let siblings = parent.map_or(scene.roots(), |parent| parent.children()).filter(|node| node.key() != key);

        let (last, inherited) = (siblings.clone().count(), siblings.clone().filter(|it| it.is_inherited()).count());
        let index = self.index.unwrap_or(last);
        ensure!(index <= last, "the index can be at most {last} here");
        ensure!(index >= inherited, "a prefab's own children come first, so the index must be at least {inherited}");

        let place = Place { parent: parent.map(Into::into), before: siblings.clone().nth(index).map(Into::into) };
        let keep = if self.keep_local { KeepPose::Local } else { KeepPose::World };
        file.apply(Edit::Move { node: key.into(), place, keep })?;
        file.save()?;
        Ok(Status::Done)
    }
}
