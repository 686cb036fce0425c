//! Copied nodes, and their text on a clipboard.

use std::{fmt, path::PathBuf, str::FromStr, sync::Arc};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::prefab::NestedInstances;
use crate::{
    asset_path::Origin,
    catalog::Seen,
    id::Address,
    json::JsonBuf,
    resolve::{Flat, NodeKey, NodeRef, Resolved},
    text::{Document, Layout, Node, ReadError},
};

/// Subtrees copied from a scene, for [`Edit::Paste`](crate::Edit::Paste).
///
/// It displays as JSON, and parses from that or from the text of any scene.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) origin: Origin,
    pub(super) guid: Option<Uuid>,
    /// Whether bare integers in unknown data may be references.
    pub(super) from_list: bool,
    pub(super) nodes: Arc<[ClipNode]>,
}

#[derive(Clone, Debug)]
pub(super) struct ClipNode {
    pub depth: usize,
    pub address: Address,
    /// Its members, without those of structure.
    pub node: Node,
}

impl Resolved {
    /// Of `keys`, those that lie beneath none of the others, in hierarchy order.
    pub fn topmost(&self, keys: impl IntoIterator<Item = NodeKey>) -> Vec<NodeRef<'_>> {
        let keys: FxHashSet<_> = keys.into_iter().collect();
        if keys.len() < 2 {
            return keys.into_iter().filter_map(|key| self.node(key)).collect();
        }
        let mut within = usize::MAX;
        let is_topmost = |(node, depth): &(NodeRef, usize)| {
            if *depth <= within {
                within = if keys.contains(&node.key()) { *depth } else { usize::MAX };
            }
            *depth == within
        };
        self.nodes().filter(is_topmost).map(|(node, _)| node).collect()
    }

    /// Copies nodes with all beneath them. An instance stays one, even an inherited one; other nodes become plain.
    pub fn copy(&self, keys: impl IntoIterator<Item = NodeKey>) -> Clip {
        let (mut nodes, mut nested) = (Vec::new(), NestedInstances::default());
        for top in self.topmost(keys) {
            // For each ancestor: its depth in the clip, and the instance that it is copied as part of.
            let mut open: Vec<(usize, Option<NodeRef>)> = Vec::new();
            for (node, depth) in top.subtree() {
                open.truncate(depth);
                let (above, instance) = open.last().map_or((0, None), |&(depth, instance)| (depth + 1, instance));
                if instance.is_some_and(|instance| address_inside(instance, node).is_some()) {
                    open.push((above - 1, instance));
                    continue;
                }
                let as_instance = nested.text_of(node);
                open.push((above, (node.prefab().is_some() || as_instance.is_some()).then_some(node)));
                let (address, text) = (self.full_address(node), self.clip_text(node, as_instance, instance));
                nodes.extend(text.map(|node| ClipNode { depth: above, address, node }));
            }
        }
        let from_list = self.document.layout() == Layout::List;
        Clip { origin: self.origin().clone(), guid: self.document.guid(), from_list, nodes: nodes.into() }
    }

    /// A node's address, led by its instance's id even where that is a variant's root.
    fn full_address(&self, node: NodeRef) -> Address {
        node.instance().unwrap_or(node).address().join(node.address_in_prefab().ids())
    }

    /// The text of a copy of `node`. If that goes into the copy of an instance, `host` is that instance.
    fn clip_text(&self, node: NodeRef, as_instance: Option<(Node, Arc<Flat>)>, host: Option<NodeRef>) -> Option<Node> {
        let (text, layout, flat) = match (as_instance, node.written()) {
            (Some((text, flat)), _) => (text, self.document.layout(), Some(flat)),
            (None, Some(own)) => (own.clone(), self.document.layout(), node.unit.flat().cloned()),
            (None, None) => (node.to_node().into_owned(), node.layout(), None),
        };
        let keeps_under = host.is_some_and(|host| !host.is_inherited());
        let is_kept = |key: &str| !layout.is_structure(key) && (keeps_under || key != "under");
        let under = host.filter(|_| !keeps_under).and_then(|host| address_inside(host, node.parent()?));
        let under = under.filter(|it| !it.ids().is_empty()).map(|it| (JsonBuf::string("under"), it.to_json()));
        let members = text.members().filter(|(key, _)| is_kept(&key.as_str().unwrap_or_default()));
        let members = members.chain(under.iter().map(|(key, value)| (key.as_json(), value.as_json())));
        let text = Node::from_members(members).ok()?;
        let in_full = |seen| {
            let Seen::Node(link) = seen else { return None };
            Some(link.retarget(Some(&self.full_address(self.find(&link.address)?))))
        };
        self.catalog().rewrite(&text, Layout::Tree, flat.as_deref(), in_full).ok()
    }
}

/// The address of `node` in the prefab of `instance`, if it comes from there.
fn address_inside(instance: NodeRef, node: NodeRef) -> Option<Address> {
    let address = (node.key().slot == instance.key().slot).then(|| node.address_in_prefab())?;
    Some(address.ids().strip_prefix(instance.address_in_prefab().ids())?.iter().copied().collect())
}

impl Clip {
    /// The number of nodes, not counting those that instances inherit.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether nothing was copied.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }
}

/// Why text cannot be pasted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the text is neither copied nodes nor a scene: {0}")]
pub struct ClipError(ReadError);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Text {
    copied_from: Source,
    nodes: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    asset_root: Option<PathBuf>,
    file: Option<String>,
    scene_guid: Option<Uuid>,
    list: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    depth: usize,
    address: String,
    node: JsonBuf,
}

impl fmt::Display for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (asset_root, file) =
            (self.origin.asset_root().map(Into::into), self.origin.file().map(ToString::to_string));
        let entry = |ClipNode { depth, address, node }: &ClipNode| Entry {
            depth: *depth,
            address: address.to_string(),
            node: node.to_json(),
        };
        let copied_from = Source { asset_root, file, scene_guid: self.guid, list: self.from_list };
        let text = Text { copied_from, nodes: self.nodes.iter().map(entry).collect() };
        f.write_str(&serde_json::to_string_pretty(&text).or(Err(fmt::Error))?)
    }
}

impl FromStr for Clip {
    type Err = ClipError;

    fn from_str(text: &str) -> Result<Self, ClipError> {
        let copied = serde_json::from_str(text).ok().and_then(|Text { copied_from: source, nodes }| {
            let base = Origin::unsaved(source.asset_root.as_deref());
            let origin = source.file.map_or(base.clone(), |file| base.moved_to(base.resolve(&file)));
            let node = |Entry { depth, address, node }| {
                Some(ClipNode {
                    depth,
                    address: address.parse().ok()?,
                    node: Node::from_members(node.as_json().members()).ok()?,
                })
            };
            let nodes = nodes.into_iter().map(node).collect::<Option<_>>()?;
            Some(Self { origin, guid: source.scene_guid, from_list: source.list, nodes })
        });
        copied.map(Ok).unwrap_or_else(|| {
            let scene = Resolved::standalone(text.parse::<Document>().map_err(ClipError)?);
            Ok(Self { guid: None, ..scene.copy(scene.roots().map(|root| root.key())) })
        })
    }
}
