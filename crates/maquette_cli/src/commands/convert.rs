//! `maquette convert`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use maquette_document::{
    Conversion, Edit, JsonBuf, Project,
    file::{self, Expect, Fault, FileError},
    project::identity,
};
use uuid::Uuid;

use crate::{
    Status,
    arguments::{self, LayoutName, shown},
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
    /// Give the scene a new sceneGuid in place too, as a copied file needs
    #[arg(long)]
    new_guid: bool,
    /// Replace OUT if it exists, and renumber even a prefab that other scenes hold
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut source = SceneFile::open(&self.input)?;
        let is_in_place = identity(&self.input) == identity(&self.output);
        let path = if is_in_place { &self.input } else { &self.output };
        let project = project_of(path)?;
        let origin = project.origin(path);
        if is_in_place && self.renumber && !self.force {
            refuse_if_held(&project, path)?;
        }
        if is_in_place && self.new_guid {
            let value = Some(JsonBuf::string(&Uuid::new_v4().to_string()));
            source.apply(Edit::SetFileMember { key: "sceneGuid".to_owned(), value })?;
        }
        let conversion = Conversion { layout: self.layout.map(Into::into), renumber: self.renumber };
        let converted = source.scene.convert(&origin, conversion)?;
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

/// Overrides and references in other scenes name a prefab's nodes by id, and would come to mean other nodes.
fn refuse_if_held(project: &Project, file: &Path) -> Result<()> {
    let (index, path) = (project.index()?, project.origin(file).path_of(file));
    if let Some(user) = index.users_of(&path).find(|user| user.path != path) {
        let (user, file) = (shown(&user.file).display(), file.display());
        bail!("{user} uses {file} and may name its nodes by id: add --force to renumber them all the same");
    }
    Ok(())
}
