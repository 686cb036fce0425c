//! `maquette unpack`.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Status, arguments, output::Output, scene_file::SceneFile};

/// Replace a prefab instance with its nodes, and print the id of the topmost
///
/// Instances inside it stay instances. Every reference keeps its meaning, in the project's other scenes too.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette unpack keep.scene.json /Keep/North")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// The instance: an id or a path of names
    node: String,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let file = SceneFile::open(&self.file)?;
        let change = file.scene.unpack(file.select(&self.node)?)?;
        file.commit(&change, out)?;
        Ok(Status::Done)
    }
}
