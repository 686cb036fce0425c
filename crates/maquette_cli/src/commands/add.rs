//! `maquette add`.

use std::path::PathBuf;

use anyhow::Result;
use maquette_document::{Edit, Place};

use crate::{
    Status, arguments,
    output::{self, Output},
    scene_file::SceneFile,
};

/// Add a node or a prefab instance, and print its id
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("what").required(true).args(["type_key", "prefab"])),
    override_usage = "maquette add <FILE> <PARENT> (<TYPE> | --prefab <SCENE>) [--name <NAME>]",
    after_help = "Examples:
  maquette add keep.scene.json /Keep Light --name Lamp
  maquette add keep.scene.json / --prefab prefabs/gate.scene.json --name North"
)]
pub struct Args {
    /// The scene
    #[arg(value_parser = arguments::path())]
    file: PathBuf,
    /// The node to go under; `/` is the top level of a list, and the root of a tree
    parent: String,
    /// The node's type, which this build need not know
    #[arg(value_name = "TYPE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    type_key: Option<String>,
    /// The scene to add an instance of: a file, or asset://…
    #[arg(long, value_name = "SCENE", value_parser = arguments::path())]
    prefab: Option<PathBuf>,
    /// The node's name [default: its type, or the name of the prefab's root]
    #[arg(long)]
    name: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let mut file = SceneFile::open(&self.file)?;
        let scene = &file.scene;
        let place = arguments::parent(scene, &self.parent)?.map(Place::under).unwrap_or_default();
        let edit = match (&self.prefab, self.type_key.as_deref().unwrap_or_default()) {
            (Some(prefab), _) => {
                let prefab = arguments::nameable(arguments::asset(scene.origin(), prefab))?;
                scene.library().document(&prefab)?;
                Edit::add_instance(place, &scene.origin().spell(&prefab), &self.name.unwrap_or_default())
            }
            (None, typed) => {
                let key = scene.catalog().node(typed).map_or(typed, |entry| &entry.key);
                Edit::add(place, key, self.name.as_deref().unwrap_or(key))
            }
        };
        let created = file.apply(edit)?.created;
        file.save()?;
        for node in created.into_iter().filter_map(|key| file.scene.node(key)) {
            output::findings(&file.scene, node.findings_on_disk());
            out.line(node.address());
        }
        Ok(Status::Done)
    }
}
