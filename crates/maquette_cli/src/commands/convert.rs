//! `maquette convert`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use maquette_document::{
    Conversion,
    file::{self, Expect, Fault, FileError},
};

use crate::{
    Status,
    arguments::{self, LayoutName},
    output,
    scene_file::{SceneFile, project_of},
};

/// Save a scene as another file
///
/// The copy gets a new sceneGuid, and its paths lead where they led. Whatever would lose data is refused.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette convert keep.scene.json levels/keep-at-night.scene.json
  maquette convert keep.scene.json flat.scene.json --layout list --renumber")]
pub struct Args {
    /// The scene
    #[arg(value_name = "IN", value_parser = arguments::path())]
    input: PathBuf,
    /// The file to write; IN itself converts in place
    #[arg(value_name = "OUT", value_parser = arguments::path())]
    output: PathBuf,
    /// How OUT arranges its nodes [default: as IN does]
    #[arg(long)]
    layout: Option<LayoutName>,
    /// Number the nodes 0, 1, 2… in hierarchy order
    #[arg(long)]
    renumber: bool,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let source = SceneFile::open(&self.input)?;
        let origin = project_of(&self.output)?.origin(&self.output);
        let conversion = Conversion { layout: self.layout.map(Into::into), renumber: self.renumber };
        let converted = source.scene.convert(&origin, conversion)?;
        let is_in_place = origin == *source.scene.origin();
        let expect = match self.force {
            _ if is_in_place => source.stamp.into(),
            true => Expect::Anything,
            false => Expect::Absent,
        };
        match file::save(&converted.document, &self.output, expect) {
            Err(error @ FileError { fault: Fault::Exists, .. }) => bail!("{error}: add --force to replace it"),
            result => result?,
        };
        converted.notes.iter().for_each(output::warn);
        Ok(Status::Done)
    }
}
