//! `maquette unpack`.

use anyhow::Result;

use crate::{
    Status,
    output::Output,
    scene_file::{FileAndNode, SceneFile},
};

/// Replace a prefab instance with its nodes, and print the id of the topmost
///
/// Instances inside it stay instances. Every reference keeps its meaning, in the project's other scenes too.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette unpack keep.scene.json /Keep/North")]
#[command(mut_arg("node", |node| node.help("The instance: an id or a path of names")))]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let file = SceneFile::open(&self.at.file)?;
        let change = file.scene.unpack(file.select(&self.at.node)?)?;
        file.commit(&change, out)?;
        Ok(Status::Done)
    }
}
