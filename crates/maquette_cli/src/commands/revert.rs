//! `maquette revert`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::{Address, Edit, FieldPath, SelectError, Target};

use crate::{Status, arguments, output, scene_file::SceneFile};

/// Drop overrides, so that an instance follows its prefab again
///
/// By its address, this also brings back a removed node, and clears the overrides of one that the prefab has lost.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette revert keep.scene.json 41/7 props/intensity
  maquette revert keep.scene.json /Keep/North")]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// An instance, or a node inside one
    node: String,
    /// The one field to revert; without it, all of the node's, and of an instance all inside it
    field: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut file = SceneFile::open(&self.file)?;
        let node: Target = match (arguments::node(&file.scene, &self.node), self.node.parse::<Address>()) {
            (Err(SelectError::NotFound { .. }), Ok(address)) => address.into(),
            (found, _) => found?.into(),
        };
        let field = self.field.as_deref().map(FieldPath::from);
        if file.apply(Edit::Revert { node, field })?.undo.is_empty() {
            output::warn("there is no such override, so nothing changed");
        }
        file.save()?;
        Ok(Status::Done)
    }
}
