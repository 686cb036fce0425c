//! `maquette get`.

use anyhow::{Result, anyhow, ensure};
use maquette_document::{FieldPath, Json, JsonBuf, Layout, NodeRef};

use crate::{
    Status, arguments,
    output::Output,
    scene_file::{FileAndNode, SceneFile},
};

/// Print a value as it is written
///
/// Inside a prefab instance, this is the value after overrides.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  maquette get keep.scene.json /Keep/Troll props/hp
  maquette get keep.scene.json 41/9")]
pub struct Args {
    #[command(flatten)]
    at: FileAndNode,
    /// The value's path; without it, the whole node except its children
    field: Option<String>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let file = SceneFile::open(&self.at.file)?;
        let node = arguments::node(&file.scene, &self.at.node)?;
        let field = FieldPath::from(self.field.as_deref().unwrap_or_default());
        out.lines(&if field.segments().is_empty() { whole(node) } else { dedented(value(node, &field)?.as_json()) });
        Ok(Status::Done)
    }
}

fn value(node: NodeRef, field: &FieldPath) -> Result<JsonBuf> {
    let (scene, layout) = (node.scene(), node.scene().document().layout());
    ensure!(layout == Layout::List || field.member() != "children", "`maquette tree` shows a node's children");
    let id = || (*field == layout.id_key().into()).then(|| node.address().to_json());
    node.value(field).or_else(id).ok_or_else(|| {
        let default = scene.catalog().default_at(&node.to_node(), field);
        let default = default.map(|default| format!(", so it loads as {default}"));
        anyhow!("{} has no `{field}`{}", node.path(), default.unwrap_or_default())
    })
}

/// The node's members, one a line.
fn whole(node: NodeRef) -> String {
    let text = node.written().cloned().unwrap_or_else(|| node.to_node().into_owned());
    let is_entity = node.written().is_some() && node.scene().document().layout() == Layout::List;
    let members = text.members().filter(|(key, _)| is_entity || !key.is("children"));
    // An inherited node's text has the id and the parent that it has in its prefab.
    let is_foreign = |key: Json| {
        node.is_inherited()
            && [Layout::Tree, Layout::List]
                .iter()
                .any(|layout| key.is(layout.id_key()) || key.is(layout.hierarchy_key()))
    };
    let address = node.is_inherited().then(|| format!("\"id\": {}", node.address().to_json()));
    let members =
        members.filter(|&(key, _)| !is_foreign(key)).map(|(key, value)| format!("{key}: {}", dedented(value)));
    let lines: Vec<_> = address.into_iter().chain(members).collect();
    format!("{{\n  {}\n}}", lines.join(",\n").replace('\n', "\n  "))
}

/// The value's text, without the indentation of its place in the file.
fn dedented(value: Json) -> String {
    let last = value.text().lines().last().unwrap_or_default();
    let indent = &last[..last.len() - last.trim_ascii_start().len()];
    value.text().lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}
