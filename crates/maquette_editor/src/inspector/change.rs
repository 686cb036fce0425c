//! What the user asks of one field of every selected node, and the edits that do it.

use std::sync::Arc;

use maquette_document::{AssetPath, Edit, FieldPath, Json, JsonBuf, NodeRef};

use crate::{NodeHandle, PanelContext, SceneId, graph::node_label};

/// A field, with the name that undo steps and screen readers know it by.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub path: FieldPath,
    pub name: String,
}

impl Spot {
    pub fn new(path: impl Into<FieldPath>, name: impl Into<String>) -> Self {
        Self { path: path.into(), name: name.into() }
    }

    /// The part of this field at `segment`, which is shown as `label`.
    pub fn part(&self, segment: impl ToString, label: &str) -> Self {
        Self::new(self.path.join(segment), format!("{} {label}", self.name).trim_start())
    }
}

/// A change to a field. What it writes may differ from node to node.
#[derive(Clone, Debug)]
pub(super) enum Change {
    Set(JsonBuf),
    /// Goes back to the default: by writing it, or with none by taking the field out.
    Reset(Option<JsonBuf>),
    Remove,
    /// Drops the overrides.
    Revert,
    /// Writes a value where there is none, or `null`.
    Fill(JsonBuf),
    /// Writes a variant with its data, but not over that same variant, which has one of `names`.
    Variant {
        names: Vec<String>,
        value: JsonBuf,
    },
    Refer(NodeHandle),
    Asset {
        path: AssetPath,
        plain: bool,
    },
    /// Adds an item to a list.
    Append(JsonBuf),
    /// Adds a reference to each node to a list.
    AppendNodes(Arc<[NodeHandle]>),
    /// Adds a member to a map.
    Insert {
        key: String,
        value: JsonBuf,
    },
    /// Trades this item of a list for the one at another index.
    Swap(usize),
    /// Gives this member of an object another key.
    Rename(String),
}

impl Change {
    /// The name of the undo step.
    pub fn label(&self, spot: &Spot) -> String {
        let verb = match self {
            Self::Reset(_) => "Reset",
            Self::Remove => "Remove",
            Self::Revert => "Revert",
            Self::Fill(_) => "Add",
            Self::Append(_) | Self::AppendNodes(_) | Self::Insert { .. } => "Add to",
            Self::Swap(_) => "Move",
            Self::Rename(_) => "Rename",
            Self::Set(_) | Self::Variant { .. } | Self::Refer(_) | Self::Asset { .. } => "Set",
        };
        format!("{verb} {}", spot.name)
    }

    /// One edit for each scene that has selected nodes, or why there can be none.
    pub fn edits(&self, field: &FieldPath, cx: &PanelContext) -> Result<Vec<(SceneId, Edit)>, String> {
        let mut batches = Vec::new();
        for &(id, scene) in cx.scenes {
            let mut edits = Vec::new();
            for node in cx.selection.in_scene(id).filter_map(|node| scene.node(node.key)) {
                self.write(node, id, field, &mut edits)?;
            }
            batches.extend((!edits.is_empty()).then_some((id, Edit::Batch(edits))));
        }
        Ok(batches)
    }

    fn write(&self, node: NodeRef, scene: SceneId, field: &FieldPath, edits: &mut Vec<Edit>) -> Result<(), String> {
        let set = |field: &FieldPath, value: JsonBuf| Edit::set(node, field.clone(), value);
        let outer = || field.prefix(field.segments().len().saturating_sub(1));
        match self {
            Self::Set(value) | Self::Reset(Some(value)) => edits.push(set(field, value.clone())),
            Self::Remove | Self::Reset(None) => edits.push(Edit::unset(node, field.clone())),
            Self::Revert => {
                edits.extend(node.instance().map(|_| Edit::Revert { node: node.into(), field: Some(field.clone()) }));
            }
            Self::Fill(value) => {
                let is_component = field.member() == "components" && field.segments().len() == 2;
                let present = if is_component { node.value(field) } else { loaded(node, field) };
                if present.is_none_or(|present| present.as_json() == Json::NULL) {
                    edits.push(set(field, value.clone()));
                }
            }
            Self::Variant { names, value } => {
                let is_same = |own: JsonBuf| names.iter().any(|name| own.as_json().get(name).is_some());
                edits.extend((!loaded(node, field).is_some_and(is_same)).then(|| set(field, value.clone())));
            }
            Self::Refer(target) => edits.push(set(field, reference(node, scene, *target)?)),
            Self::Asset { path, plain } => {
                let path = JsonBuf::string(&node.scene().origin().spell(path));
                edits.push(set(field, if *plain { path } else { JsonBuf::object([("$asset", path.as_json())]) }));
            }
            Self::Append(value) => edits.push(set(&field.join("-"), value.clone())),
            Self::AppendNodes(targets) => {
                let added = targets.iter().map(|&target| reference(node, scene, target));
                let (added, list) = (added.collect::<Result<Vec<_>, _>>()?, loaded(node, field));
                let items = list.iter().flat_map(|list| list.as_json().items());
                edits.push(set(field, JsonBuf::array(items.chain(added.iter().map(JsonBuf::as_json)))));
            }
            Self::Insert { key, value } => edits.push(set(&field.join(key), value.clone())),
            Self::Swap(index) => {
                let other = outer().join(index);
                if let Some((ours, theirs)) = loaded(node, field).zip(loaded(node, &other)) {
                    edits.extend([set(field, theirs), set(&other, ours)]);
                }
            }
            Self::Rename(new) => {
                let (Some(object), Some(old)) = (loaded(node, &outer()), field.segments().last()) else {
                    return Ok(());
                };
                if new != old && object.as_json().get(new).is_some() {
                    return Err(format!("{} already has a key “{new}”.", node_label(node)));
                }
                let keys = object.as_json().members().filter(|(key, _)| key.is(old));
                let renamed: Vec<_> = keys.map(|(key, _)| (key, JsonBuf::string(new))).collect();
                edits.push(set(&outer(), object.as_json().with_replacements(&renamed)));
            }
        }
        Ok(())
    }
}

/// The value that loading gives at `field`: the file's, else the default.
fn loaded(node: NodeRef, field: &FieldPath) -> Option<JsonBuf> {
    let catalog = node.scene().catalog();
    match catalog.entry_at(node.data(), field) {
        // Whatever its shape, `{}` stands for the factory's value.
        Some((entry, len))
            if node.data().get(&catalog.spell(node.data(), &field.prefix(len))).is_some_and(Json::is_empty_object) =>
        {
            entry.default.as_json().at(&field.segments()[len..]).map(Json::to_buf)
        }
        _ => node.value(field).or_else(|| catalog.default_at(node.data(), field)),
    }
}

/// How `holder`, a node of `scene`, refers to `target`.
fn reference(holder: NodeRef, scene: SceneId, target: NodeHandle) -> Result<JsonBuf, String> {
    if target.scene != scene {
        return Err(format!("{} cannot refer to a node of another scene.", node_label(holder)));
    }
    let target = holder.scene().node(target.key).ok_or("That node is no longer in the scene.")?;
    let address = target.address();
    if holder.scene().find(&address).is_none_or(|found| found.key() != target.key()) {
        return Err(format!("{} shares its id with another node, so nothing can refer to it.", node_label(target)));
    }
    Ok(address.to_reference())
}
