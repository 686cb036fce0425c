//! An instance that a scene inherits, written as an instance of the scene's own.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

use super::unpack::{own_members, with_overrides};
use crate::{
    asset_path::AssetPath,
    catalog::Seen,
    json::JsonBuf,
    resolve::{Flat, NodeKey, NodeRef, Override, Resolved},
    text::{Layout, Node},
};

/// Finds the instances among inherited nodes, opening each prefab once.
#[derive(Default)]
pub(crate) struct NestedInstances(FxHashMap<AssetPath, Option<Rc<Resolved>>>);

impl NestedInstances {
    /// If `node` is an instance in a prefab: its text with the overrides of every file further out, and what it holds.
    pub fn text_of(&mut self, node: NodeRef) -> Option<(Node, Arc<Flat>)> {
        let files = self.files_of(node).filter(|files| !files.is_empty())?;
        let inner = files.iter().map(|(prefab, key)| prefab.node(*key));
        let chain: Vec<_> = [Some(node)].into_iter().chain(inner).collect::<Option<_>>()?;
        let source = chain.last()?;
        let flat = source.unit.flat()?;
        let own = Node::from_members(own_members(source.unit.node, source.scene().document.layout())).ok()?;
        let text = chain.windows(2).rev().try_fold(own, |text, pair| one_file_out(&text, flat, pair[1], pair[0]))?;
        Some((text, flat.clone()))
    }

    /// `node` in each prefab that it comes through, down to the one that writes it.
    fn files_of(&mut self, node: NodeRef) -> Option<Vec<(Rc<Resolved>, NodeKey)>> {
        let (library, mut files) = (node.scene().library(), Vec::<(Rc<Resolved>, NodeKey)>::new());
        loop {
            let last = files.last().map_or(Some(node), |(prefab, key)| prefab.node(*key))?;
            if !last.is_inherited() {
                return Some(files);
            }
            let entry = self.0.entry(last.instance()?.prefab()?);
            let prefab = entry.or_insert_with_key(|path| library.open(path).ok().map(Rc::new)).clone()?;
            let key = prefab.find(&last.address_in_prefab())?.key();
            files.push((prefab, key));
        }
    }
}

/// `text`, which stands for `inner` in a prefab, as it would stand for `outer` in the scene that holds that prefab.
fn one_file_out(text: &Node, flat: &Flat, inner: NodeRef, outer: NodeRef) -> Option<Node> {
    let (prefab, scene, address) = (inner.scene(), outer.scene(), outer.address_in_prefab());
    let carry = |seen| match seen {
        Seen::Node(link) => {
            let target = prefab.find(&link.address).map_or_else(|| link.address.clone(), |target| target.address());
            Some(link.retarget(Some(&outer.unit.outer_address(target.ids()))))
        }
        Seen::Asset(link) => Some((link.token, JsonBuf::string(&prefab.origin().rebase(&link.path, scene.origin())?))),
        _ => None,
    };
    let text = scene.catalog().rewrite(text, Layout::Tree, Some(flat), carry).ok()?;
    let inside = outer.unit.node.overrides().filter_map(|entry| {
        let address = entry.address.ids().strip_prefix(address.ids())?.iter().copied().collect();
        Some(Override { address, ..entry })
    });
    let mut overrides: Vec<_> = inside.collect();
    overrides.sort_by_key(|entry| entry.field.segments().len());
    with_overrides(text, Some(flat), scene.catalog(), &overrides).ok()
}
