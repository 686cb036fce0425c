//! `maquette revert`.

use anyhow::Result;
use maquette_document::{Address, Edit, FieldPath, SelectError, Target};

use crate::{
    Status, arguments, output,
    scene_file::{FileAndNode, SceneFile},
};

/// Drop overrides, so that an instance follows its prefab again
///
/// By its address, this also brings back a removed node, and clears the overrides of one that the prefab has lost.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette revert keep.scene.json 41/7 props/intensity
  maquette revert keep.scene.json /Keep/North")]
#[command(mut_arg("node", |node| node.help("An instance, or a node inside one")))]
// `mut_arg` moves an argument to the end, and FIELD must stay last.
#[command(mut_arg("field", |field| field))]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
    /// The one field to revert; without it, all of the node's, and of an instance all inside it
    field: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut file = SceneFile::open(&self.at.file)?;
        let node: Target = match (arguments::node(&file.scene, &self.at.node), self.at.node.parse::<Address>()) {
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
