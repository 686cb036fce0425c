//! `maquette rm`.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use maquette_document::{Edit, FieldPath, Finding, NodeKey, Problem, Resolved, catalog::Seen};

use crate::{
    Status, arguments, output,
    scene_file::{FileAndNode, SceneFile},
};

/// Remove a node with all beneath it, or one of its fields
///
/// References to removed nodes stay in the file, and are reported. Inside a prefab instance, this writes an override.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette rm keep.scene.json /Keep/Troll
  maquette rm keep.scene.json /Keep/Troll components/Health")]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
    /// The field, item or component to remove in place of the node
    field: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut file = SceneFile::open(&self.at.file)?;
        let node = arguments::node(&file.scene, &self.at.node)?;
        if let Some(field) = self.field.as_deref().map(FieldPath::from) {
            let (key, path) = (node.key(), node.path());
            let applied = file.apply(Edit::unset(key, field.clone()))?;
            ensure!(!applied.undo.is_empty(), "{path} has no `{field}` to remove");
            file.save()?;
            return Ok(Status::Done);
        }
        let (key, removed) = (node.key(), node.subtree().map(|(node, _)| node.key()).collect());
        let mut dangling = references_to(&file.scene, &removed);
        // An instance answers for the references that it inherits.
        let instance = node.instance().map(|instance| instance.key());
        dangling.extend(instance.filter(|instance| !dangling.contains(instance)));
        file.apply(Edit::remove(key))?;
        file.save()?;
        let is_dangling = |finding: &Finding| {
            matches!(finding.problem, Problem::DanglingReference { .. } | Problem::RemovedTarget { .. })
        };
        let findings = dangling.into_iter().filter_map(|key| file.scene.node(key)).flat_map(|node| node.findings());
        output::findings(&file.scene, findings.filter(is_dangling).collect());
        Ok(Status::Done)
    }
}

/// The nodes whose text refers to any of `targets`.
fn references_to(scene: &Resolved, targets: &HashSet<NodeKey>) -> Vec<NodeKey> {
    let mut found = Vec::new();
    for (node, _) in scene.nodes() {
        node.walk(|seen| {
            let Seen::Node(link) = seen else { return };
            found.extend(scene.find(&link.address).filter(|it| targets.contains(&it.key())).map(|_| node.key()));
        });
    }
    found.dedup();
    found
}
