//! Where values of unknown types were written.
//!
//! In unknown data a number may be an id, and a string a path. Each means what it means in its own file, so when a
//! scene is baked without the game's types, that file is noted, and the game gives such values their meaning.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Flat, NodeRef};
use crate::{
    asset_path::Origin,
    catalog::{Catalog, Seen},
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf},
    text::{Layout, Node},
};

/// The file that wrote a field of a flattened node. Of those whose fields hold a value, the last counts.
#[derive(Clone)]
pub(crate) struct Home {
    pub node: u32,
    pub field: FieldPath,
    /// What comes before the file's ids in an address.
    pub scope: Address,
    pub file: Arc<str>,
}

impl Home {
    /// The homes that `node` has through its prefab. `spell` writes a path of the node's scene.
    pub fn inherited(node: NodeRef, index: u32, mut spell: impl FnMut(&str) -> Arc<str>) -> Vec<Self> {
        let Some(flat) = node.unit.flat() else { return Vec::new() };
        let home = |field, scope: &Address, file| Self {
            node: index,
            field,
            scope: node.unit.outer_address(scope.ids()),
            file,
        };
        let prefab = node.unit.node.prefab().map(|path| home(FieldPath::default(), &Address::default(), spell(&path)));
        let first = flat.homes.partition_point(|home| home.node < node.key().inner);
        let deeper = flat.homes[first..].iter().take_while(|home| home.node == node.key().inner);
        prefab.into_iter().chain(deeper.map(|own| home(own.field.clone(), &own.scope, spell(&own.file)))).collect()
    }
}

/// Whether this is a reference or a path that only its type gives away.
fn is_bare(seen: &Seen) -> bool {
    match seen {
        Seen::Node(link) => link.value == link.token,
        Seen::Asset(link) => link.value == link.token,
        _ => false,
    }
}

/// The replacement that marks a bare reference or path, given the start of its address and the meaning of its path.
pub(super) fn marking<'a>(
    seen: Seen<'a>,
    scope: &Address,
    path: impl FnOnce(&str) -> String,
) -> Option<(Json<'a>, JsonBuf)> {
    match Some(seen).filter(is_bare)? {
        Seen::Node(link) => Some((link.value, scope.join(link.address.ids()).to_reference())),
        Seen::Asset(link) => {
            Some((link.value, JsonBuf::object([("$asset", JsonBuf::string(&path(&link.path)).as_json())])))
        }
        _ => None,
    }
}

impl Flat {
    /// This baked scene, with the values that `catalog` shows to be references and paths given their meaning.
    pub fn settled(self: &Arc<Self>, catalog: &Catalog, origin: &Origin) -> Arc<Self> {
        let mut flat = self.clone();
        // Instances share their values, and nearly none has anything to settle.
        let mut needs = FxHashMap::default();
        for homes in self.homes.chunk_by(|a, b| a.node == b.node) {
            let place = homes[0].node as usize;
            let baked = &self.nodes[place].node;
            let has_bare = || {
                let mut found = false;
                let mut visit = |seen: Seen| found |= is_bare(&seen);
                baked.unbaked().inspect(|node| catalog.walk_node(node, Layout::List, None, &mut visit));
                found
            };
            let values = [baked.index.type_key, baked.index.props, baked.index.components];
            let is_needed = *needs.entry(values.map(|span| (span.start, span.end))).or_insert_with(has_bare);
            if let Some(node) = is_needed.then(|| settle(&baked.unbaked()?, homes, catalog, origin)).flatten() {
                Arc::make_mut(&mut flat).nodes[place].node = node;
            }
        }
        flat
    }
}

fn settle(node: &Node, homes: &[Home], catalog: &Catalog, origin: &Origin) -> Option<Node> {
    let settled = catalog.rewrite(node, Layout::List, None, |seen| {
        let field = match &seen {
            Seen::Node(link) => node.field_of(link.value)?,
            Seen::Asset(link) => node.field_of(link.value)?,
            _ => return None,
        };
        let home = homes.iter().rfind(|home| field.starts_with(&home.field))?;
        marking(seen, &home.scope, |path| origin.moved_to(origin.resolve(&home.file)).resolve(path).to_string())
    });
    settled.ok()
}
