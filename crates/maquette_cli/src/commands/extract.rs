//! `maquette extract`.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Status, arguments, output::Output, scene_file::SceneFile};

/// Make a prefab of a node with all beneath it, and print the id of the instance that takes its place
///
/// Every reference keeps its meaning, in the project's other scenes too.
#[derive(clap::Args)]
#[command(after_help = "Example:
  maquette extract keep.scene.json /Keep/Troll prefabs/troll.scene.json")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// An id or a path of names
    node: String,
    /// The prefab to make, which must not exist: a file, or asset://…
    #[arg(value_parser = arguments::path())]
    scene: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let file = SceneFile::open(&self.file)?;
        let prefab = arguments::new_asset(file.scene.origin(), &self.scene)?;
        let change = file.scene.extract([file.select(&self.node)?], &prefab)?;
        file.commit(&change, out)?;
        arguments::warn_if_absolute(file.scene.origin(), &prefab);
        arguments::warn_if_unlike_a_scene(&self.scene);
        Ok(Status::Done)
    }
}
