//! `maquette duplicate`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::Edit;

use crate::{Status, arguments, output::Output, scene_file::SceneFile};

/// Copy a node with all beneath it, and print the copy's id
///
/// References among the copied nodes lead to the copies, and all others stay.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette duplicate keep.scene.json /Keep/Troll")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// An id, an address or a path of names
    node: String,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let mut file = SceneFile::open(&self.file)?;
        let created = file.apply(Edit::duplicate(file.select(&self.node)?))?.created;
        file.save()?;
        created.into_iter().filter_map(|key| file.scene.node(key)).for_each(|copy| out.line(copy.address()));
        Ok(Status::Done)
    }
}
