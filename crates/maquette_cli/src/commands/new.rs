//! `maquette new`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::{
    Document,
    file::{self, Expect},
    project::scene_name,
};

use crate::{
    Status,
    arguments::{self, LayoutName},
    scene_file::project_of,
};

/// Make an empty scene, or a variant of another
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette new keep.scene.json
  maquette new prefabs/iron-gate.scene.json --prefab prefabs/gate.scene.json")]
pub struct Args {
    /// The file to make, which must not exist
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// The scene to make a variant of: a file, or asset://…
    #[arg(long, value_name = "SCENE", value_parser = arguments::path())]
    prefab: Option<PathBuf>,
    /// How the file arranges its nodes
    #[arg(long, default_value = "tree", conflicts_with = "prefab")]
    layout: LayoutName,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let name = scene_name(&self.file);
        let document = match &self.prefab {
            None => Document::new(&name, self.layout.into())?,
            Some(base) => {
                let project = project_of(&self.file)?;
                let origin = project.origin(&self.file);
                let base = arguments::nameable(arguments::asset(&origin, base))?;
                let variant = project.library().open(&base)?.new_variant(&name, &origin)?;
                arguments::warn_if_absolute(&origin, &base);
                variant
            }
        };
        file::save(&document, &self.file, Expect::Absent)?;
        arguments::warn_if_unlike_a_scene(&self.file);
        Ok(Status::Done)
    }
}
