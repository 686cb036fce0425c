//! `maquette duplicate`.

use anyhow::Result;
use maquette_document::Edit;

use crate::{
    Status,
    output::Output,
    scene_file::{FileAndNode, SceneFile},
};

/// Copy a node with all beneath it, and print the copy's id
///
/// References among the copied nodes lead to the copies, and all others stay.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette duplicate keep.scene.json /Keep/Troll")]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let mut file = SceneFile::open(&self.at.file)?;
        let created = file.apply(Edit::duplicate(file.select(&self.at.node)?))?.created;
        file.save()?;
        created.into_iter().filter_map(|key| file.scene.node(key)).for_each(|copy| out.line(copy.address()));
        Ok(Status::Done)
    }
}
