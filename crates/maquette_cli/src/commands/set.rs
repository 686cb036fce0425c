//! `maquette set`.

use anyhow::{Result, anyhow, bail};
use maquette_document::{Edit, FieldPath, Finding, JsonBuf, NodeKey, Problem, Resolved};

use crate::{
    Status, output,
    scene_file::{FileAndNode, SceneFile},
};

/// Change or create a value
///
/// Inside a prefab instance, this writes an override. A value that is known to be wrong for its field is refused.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  maquette set keep.scene.json /Keep/Troll props/hp 250
  maquette set keep.scene.json /Keep/Troll name '"Old Troll"'
  maquette set keep.scene.json 41 transform/position/0 -2.5
  maquette set keep.scene.json 41/9 props/home '{"$node": 7}'"#)]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
    /// The value's path; `-` as the last part appends to an array
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    field: String,
    /// The new value
    #[arg(allow_hyphen_values = true)]
    json: String,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let value = parse(&self.json)?;
        let mut file = SceneFile::open(&self.at.file)?;
        let (key, field) = (file.select(&self.at.node)?, FieldPath::from(&*self.field));

        let before = findings(&file.scene, key);
        file.apply(Edit::set(key, field.clone(), value))?;
        let mut new = findings(&file.scene, key);
        new.retain(|new| !before.iter().any(|old| (&old.problem, &old.field) == (&new.problem, &new.field)));

        // A node's props may not suit its new type, which is no reason to keep the old one.
        let node = file.scene.node(key).map_or(self.at.node, |node| node.path());
        let is_refused = |finding: &&Finding| match finding.problem {
            Problem::WrongValue { .. } => field.member() != "type" || finding.field.as_ref() == Some(&field),
            _ => false,
        };
        if let Some(Finding { problem, field: place, .. }) = new.iter().find(is_refused) {
            let place = place.as_ref().filter(|place| place.member() == field.member()).unwrap_or(&field);
            bail!("`{place}` of {node} {problem}");
        }
        file.save()?;
        output::findings(&file.scene, new);
        Ok(Status::Done)
    }
}

fn parse(json: &str) -> Result<JsonBuf> {
    json.parse().map_err(|error| match json.trim_start().starts_with(['{', '[', '"']) {
        true => anyhow!("the value is not JSON: {error}"),
        false => {
            anyhow!("the value is not JSON; a string needs quotes that the shell keeps: '{}'", JsonBuf::string(json))
        }
    })
}

/// The faults in the text that holds the node: its own, or its instance's.
fn findings(scene: &Resolved, key: NodeKey) -> Vec<Finding> {
    scene.node(key).map(|node| node.instance().unwrap_or(node).findings_on_disk()).unwrap_or_default()
}
