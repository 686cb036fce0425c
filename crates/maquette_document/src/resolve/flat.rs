//! A prefab with all its own instances expanded: what each instance of it shares.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    NodeKey, NodeMap, Resolved,
    home::{Home, marking},
};
use crate::{
    asset_path::AssetPath,
    catalog::Seen,
    id::{Address, NodeId},
    json::JsonBuf,
    limits::Limit,
    text::{Layout, Node},
};

/// Nodes in hierarchy order, the root first. References are addresses in the prefab's file, and paths are rooted.
#[derive(Clone)]
pub(crate) struct Flat {
    pub nodes: Vec<FlatNode>,
    /// `None` where several nodes share an id.
    by_id: FxHashMap<NodeId, Option<u32>>,
    /// The same for longer addresses.
    by_address: FxHashMap<Address, Option<u32>>,
    /// Further addresses of the roots of instances: `9/0` for `9`, and a base's root id for a variant's.
    pub aliases: Vec<(Address, u32)>,
    /// The camera that is flagged as main, and how many instances deep the file that flags it lies.
    pub main: Option<(u32, u32)>,
    /// The levels of hierarchy below the root.
    pub height: usize,
    /// In the order of their nodes. Only inherited nodes with unknown data have any.
    pub homes: Vec<Home>,
    /// Whether any node has a [`FlatNode::derived_in`].
    pub has_derived_ids: bool,
}

#[derive(Clone)]
pub(crate) struct FlatNode {
    pub node: Node,
    /// The layout of the file that the node is from, whose structural members it may still have.
    pub layout: Layout,
    pub address: Address,
    /// A file that has not written its id in `address`.
    pub derived_in: Option<Arc<AssetPath>>,
    pub parent: u32,
    /// The index after the node's last descendant.
    pub end: u32,
}

impl Flat {
    /// Flattens a scene. Unless it has exactly one top-level node, they go under a new root that has no address.
    pub fn of(scene: &Resolved) -> Result<Self, Limit> {
        Self::build(scene, scene.roots().take(2).count() != 1, AssetPath::to_string)
    }

    /// Flattens a scene under a new root, with paths as its own file would write them.
    pub fn for_baking(scene: &Resolved) -> Result<Self, Limit> {
        let mut flat = Self::build(scene, true, |path| scene.origin().spell(path))?;
        // What is bare in a node with a home will be read as its home means it.
        for home in flat.homes.chunk_by(|a, b| a.node == b.node) {
            let FlatNode { node, layout, .. } = &mut flat.nodes[home[0].node as usize];
            let mark = |seen| marking(seen, &Address::default(), str::to_owned);
            if node.prefab().is_none() {
                *node = scene.catalog().rewrite(node, *layout, None, mark).or(Err(Limit::FileSize))?;
            }
        }
        Ok(flat)
    }

    fn build(scene: &Resolved, new_root: bool, write_path: impl Fn(&AssetPath) -> String) -> Result<Self, Limit> {
        let mut paths: FxHashMap<String, Arc<str>> = FxHashMap::default();
        let mut spell = |path: &str| match paths.get(path) {
            Some(known) => known.clone(),
            None => paths.entry(path.to_owned()).or_insert(write_path(&scene.origin().resolve(path)).into()).clone(),
        };
        let (mut homes, mut has_home) = (Vec::new(), NodeMap::default());
        let mut nodes = Vec::with_capacity(scene.node_count() + 1);
        let mut open: Vec<u32> = Vec::new();
        if new_root {
            let name = JsonBuf::string(&scene.document().name().unwrap_or_default());
            let node =
                Node::detached(JsonBuf::object([("name", name.as_json())]).as_json()).or(Err(Limit::FileSize))?;
            let address = Address::default();
            nodes.push(FlatNode { node, layout: Layout::List, address, derived_in: None, parent: 0, end: 1 });
            open.push(0);
        }
        let (above, own_file) = (open.len(), scene.origin().file().cloned().map(Arc::new));
        let (mut indices, mut height) = (NodeMap::default(), 0);
        for (node, depth) in scene.nodes() {
            let index = nodes.len() as u32;
            open.truncate(depth + above);
            let parent = open.last().copied().unwrap_or_default();
            height = height.max(open.len());
            open.push(index);
            *indices.entry(node.key()) = Some(index);
            let (layout, local) = (node.layout(), node.to_node());
            let mut is_unknown = false;
            let rooted = scene.catalog().rewrite(&local, layout, None, |seen| match seen {
                Seen::Asset(link) => Some((link.token, JsonBuf::string(&spell(&link.path)))),
                // A variant's file may put its root's id first, where no other file does.
                Seen::Node(link) if link.address.ids().len() > 1 => {
                    let target = scene.find(&link.address).filter(|target| target.unit.is_variant)?;
                    Some(link.retarget(Some(&target.address())))
                }
                _ => {
                    is_unknown |= matches!(seen, Seen::Loose(_));
                    None
                }
            });
            if is_unknown && node.unit.flat().is_some() {
                homes.extend(Home::inherited(node, index, &mut spell));
                *has_home.entry(node.key()) = Some(index);
            }
            let data = rooted.or(Err(Limit::FileSize))?;
            let derived_in = node.derived_in(own_file.as_ref()).cloned();
            nodes.push(FlatNode { node: data, layout, address: node.address(), derived_in, parent, end: index + 1 });
        }
        for index in (1..nodes.len()).rev() {
            let FlatNode { parent, end, .. } = nodes[index];
            nodes[parent as usize].end = nodes[parent as usize].end.max(end);
        }

        let mut aliases = Vec::new();
        let file: Arc<str> = scene.origin().file().map(&write_path).unwrap_or_default().into();
        for (root, flat) in scene.instances().filter_map(|root| Some((root, root.unit.flat()?))) {
            for (alias, inner) in flat.further_addresses() {
                let index = indices.get(NodeKey { inner, ..root.key() });
                aliases.extend(index.map(|&index| (root.unit.outer_address(alias.ids()), index)));
            }
            homes.extend(root.unit.node.overrides().filter_map(|entry| {
                let node = *has_home.get(NodeKey { inner: flat.find(entry.address.ids())?, ..root.key() })?;
                Some(Home { node, field: entry.field, scope: Address::default(), file: file.clone() })
            }));
        }
        homes.sort_by_key(|home| home.node);
        let main = scene.main_camera().and_then(|camera| Some((*indices.get(camera.key())?, camera.main_level()?)));
        Ok(Self { homes, ..Self::new(nodes, aliases, main, height) })
    }

    pub fn new(nodes: Vec<FlatNode>, aliases: Vec<(Address, u32)>, main: Option<(u32, u32)>, height: usize) -> Self {
        let own = nodes.iter().filter(|node| node.address.ids().len() == 1).count();
        let mut by_id = FxHashMap::with_capacity_and_hasher(own, Default::default());
        let mut by_address = FxHashMap::with_capacity_and_hasher(nodes.len() - own, Default::default());
        let mut enter = |address: &Address, index: u32, is_alias: bool| {
            let known = match *address.ids() {
                [id] => by_id.entry(id).or_insert(Some(index)),
                _ => by_address.entry(address.clone()).or_insert(Some(index)),
            };
            known.take_if(|known| *known != index && !is_alias);
        };
        (0..).zip(&nodes).for_each(|(index, node)| enter(&node.address, index, false));
        aliases.iter().for_each(|(alias, index)| enter(alias, *index, true));
        let has_derived_ids = nodes.iter().any(|node| node.derived_in.is_some());
        Self { nodes, by_id, by_address, aliases, main, height, homes: Vec::new(), has_derived_ids }
    }

    /// The addresses that lead to a node of an instance without being what its holder calls it.
    pub fn further_addresses(&self) -> impl Iterator<Item = (&Address, u32)> {
        let root = self.nodes.first().map(|first| (&first.address, 0)).filter(|(own, _)| !own.ids().is_empty());
        self.aliases.iter().map(|(alias, inner)| (alias, *inner)).chain(root)
    }

    /// Whether any node has this id for its address.
    pub fn has_id(&self, id: NodeId) -> bool {
        self.by_id.contains_key(&id)
    }

    /// The node at an address in the prefab's file. The empty address is the root's.
    #[inline]
    pub fn find(&self, address: &[NodeId]) -> Option<u32> {
        match address {
            [] => Some(0),
            [id] => *self.by_id.get(id)?,
            _ => *self.by_address.get(address)?,
        }
    }
}
