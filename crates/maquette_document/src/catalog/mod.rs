//! A game's types as plain data: all that the inspector, `check` and edits know of them.

mod paths;
mod schema;
mod shape;
mod walk;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use shape::{Field, Part, Shape, Variant};
pub(crate) use walk::repeated_keys;
pub use walk::{AssetLink, NodeLink, Seen};

use crate::json::{Json, JsonBuf};

/// The keys and labels of the node types that every build has.
pub const BUILT_IN_TYPES: [(&str, &str); 5] =
    [("Node", "Empty Node"), ("Spatial", "Spatial Node"), ("Camera", "Camera"), ("Light", "Light"), ("Model", "Model")];

/// The node types and components of one build.
///
/// The default knows the built-in types by name, and which of their props are paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// Node types by key.
    pub nodes: BTreeMap<String, TypeEntry>,
    /// Components by key.
    pub components: BTreeMap<String, TypeEntry>,
    /// What each [`Shape::Named`] stands for.
    pub shapes: BTreeMap<String, Shape>,
    /// Whether these are all of the game's types, so that any other is an error. True of a project's schema.
    #[serde(skip)]
    pub complete: bool,
}

/// One node type or component.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeEntry {
    /// The name in files.
    pub key: String,
    /// The name in menus.
    pub label: String,
    /// Keys that files may still use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// The type's documentation.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub docs: String,
    /// The shape of its `props` or `data`.
    pub shape: Shape,
    /// What its factory makes.
    pub default: JsonBuf,
    /// Whether menus offer it. A component that is merely reflected can be used, but is not offered.
    pub listed: bool,
}

impl TypeEntry {
    /// A listed type of which nothing more is known.
    pub fn opaque(key: &str, label: &str) -> Self {
        let (former, docs, default) = (Vec::new(), String::new(), Json::EMPTY_OBJECT.to_buf());
        Self { key: key.to_owned(), label: label.to_owned(), former, docs, shape: Shape::Any, default, listed: true }
    }
}

impl Default for Catalog {
    fn default() -> Self {
        let entry = |(key, label)| {
            let path = match key {
                "Camera" => Some("environment"),
                "Model" => Some("path"),
                _ => None,
            };
            let fields = path.map(|name| vec![Field::new(name, Shape::Asset { plain: true })]);
            let shape = fields.map_or(Shape::Any, |fields| Shape::Struct { fields, default: None, open: true });
            (key.to_owned(), TypeEntry { shape, ..TypeEntry::opaque(key, label) })
        };
        let nodes = BUILT_IN_TYPES.into_iter().map(entry).collect();
        Self { nodes, components: BTreeMap::new(), shapes: BTreeMap::new(), complete: false }
    }
}

impl Catalog {
    /// The node type that has this key, or once had it.
    pub fn node(&self, key: &str) -> Option<&TypeEntry> {
        find(&self.nodes, key)
    }

    /// The component that has this key, or once had it.
    pub fn component(&self, key: &str) -> Option<&TypeEntry> {
        find(&self.components, key)
    }

    /// Today's key for a component; an unknown one's as it is.
    pub fn component_key<'a>(&'a self, key: &'a str) -> &'a str {
        self.component(key).map_or(key, |entry| &entry.key)
    }
}

fn find<'a>(entries: &'a BTreeMap<String, TypeEntry>, key: &str) -> Option<&'a TypeEntry> {
    entries.get(key).or_else(|| entries.values().find(|entry| entry.former.iter().any(|former| former == key)))
}

/// Whether `key` is the path of a type of Bevy or of a plugin for it. Catalogs leave those out, so only a world can
/// tell whether it exists.
pub fn is_engine_type(key: &str) -> bool {
    key.starts_with("bevy_") && key.contains("::")
}

/// The name among `known` that `typed` is most likely a slip for.
pub fn near_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let lower = Some(typed).filter(|typed| typed.len() < 512)?.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&lower, &name.to_lowercase());
    let nearest = known
        .into_iter()
        .filter(|&name| name != typed && !name.trim().is_empty())
        .map(|name| (distance(name), name))
        .min()?;
    (nearest.0 <= lower.chars().count().div_ceil(4).min(4)).then(|| nearest.1.to_owned())
}
