//! One instance of a prefab: the shared nodes, and what its overrides and children make of them.

use std::{borrow::Cow, ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Flat, PrefabError};
use crate::{
    catalog::{Catalog, Seen},
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind, Style},
    text::{Document, Flags, Layout, Node, Slot},
};

/// One entry of an instance's `overrides`.
#[derive(Clone, Debug)]
pub struct Override<'a> {
    /// The key as written.
    pub key: Json<'a>,
    /// The node that it is for, as an address in the prefab's file; empty for the root.
    pub address: Address,
    /// The field that it replaces; empty for the node itself.
    pub field: FieldPath,
    /// The new value, or `{"$removed": true}`.
    pub value: Json<'a>,
}

impl Node {
    /// The node's overrides as written.
    pub fn overrides(&self) -> impl Iterator<Item = Override<'_>> {
        let overrides = self.has(Flags::OVERRIDES).then(|| self.member("overrides")).flatten();
        overrides.into_iter().flat_map(Json::members).map(|(key, value)| {
            let (address, field) = FieldPath::split_address(&key.as_str().unwrap_or_default());
            Override { key, address, field, value }
        })
    }

    /// The inherited node that this one asks to be under.
    pub fn under(&self) -> Option<Address> {
        Address::from_json(self.has(Flags::UNDER).then(|| self.member("under"))??)
    }
}

/// Whether an override's value is `{"$removed": true}`.
pub(crate) fn is_removal(value: Json) -> bool {
    value.get("$removed").and_then(Json::as_bool) == Some(true)
}

/// Whether an instance holds this member itself, in place of an override.
pub(crate) fn is_own_member(member: &str) -> bool {
    matches!(member, "name" | "enabled" | "transform" | "prefab" | "overrides" | "under")
}

/// Why an override has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Orphan {
    /// Its node is gone.
    #[error("the prefab has no such node")]
    Node,
    /// Its component is gone.
    #[error("the node has no such component")]
    Component,
    /// Its path goes through an array or a scalar.
    #[error("an override cannot reach inside an array or a plain value")]
    Path,
    /// It names what no override can change.
    #[error("a node's type, parent and order cannot be overridden")]
    Structure,
}

pub(crate) struct Instance {
    pub flat: Result<Arc<Flat>, PrefabError>,
    /// The overridden nodes. Their references are addresses in the holder's file.
    pub patched: FxHashMap<u32, Node>,
    /// Subtrees that are removed: sorted, and apart.
    pub removed: Vec<Range<u32>>,
    /// The inherited node that each child with a working `under` is beneath, and the reverse.
    pub under: FxHashMap<Slot, u32>,
    pub attached: FxHashMap<u32, Vec<Slot>>,
    /// What overrides say of `main`.
    pub main: Vec<(u32, bool)>,
    /// The overrides that have no effect, by their place among all.
    pub orphans: Vec<(usize, Orphan)>,
}

impl Instance {
    /// An instance that changes nothing.
    pub fn plain(flat: Result<Arc<Flat>, PrefabError>) -> Self {
        let (patched, under, attached) = Default::default();
        Self { flat, patched, removed: Vec::new(), under, attached, main: Vec::new(), orphans: Vec::new() }
    }

    /// The instance at `slot`, given the plain one of its prefab. That one serves if it can.
    pub fn of(plain: &Arc<Self>, document: &Document, slot: Slot, catalog: &Catalog) -> Arc<Self> {
        let node = document.node(slot);
        let mut guests =
            document.tree.children(slot).filter(|&child| document.node(child).has(Flags::UNDER)).peekable();
        let Some(flat) = plain.flat.as_ref().ok().filter(|_| node.has(Flags::OVERRIDES) || guests.peek().is_some())
        else {
            return plain.clone();
        };
        let unit = Unit { node, instance: Some(plain), is_variant: document.is_variant_root(slot) };
        let mut instance = Self::plain(Ok(flat.clone()));
        let mut overrides: Vec<_> = node.overrides().enumerate().collect();
        // A wider override comes first, so that the order of keys means nothing.
        overrides.sort_by_key(|(_, entry)| entry.field.segments().len());
        for (place, entry) in overrides {
            if let Err(orphan) = instance.apply(&entry, unit, flat, catalog) {
                instance.orphans.push((place, orphan));
            }
        }
        instance.removed.sort_by_key(|range| range.start);
        instance.removed.dedup_by(|later, earlier| later.start < earlier.end);
        for child in guests {
            let parent = document.node(child).under().and_then(|address| flat.find(address.ids()));
            if let Some(parent) = parent.filter(|&parent| parent > 0 && instance.has(parent)) {
                instance.under.insert(child, parent);
                instance.attached.entry(parent).or_default().push(child);
            }
        }
        Arc::new(instance)
    }

    fn apply(&mut self, entry: &Override, unit: Unit, flat: &Flat, catalog: &Catalog) -> Result<(), Orphan> {
        let inner = flat.find(entry.address.ids()).ok_or(Orphan::Node)?;
        let removal = is_removal(entry.value);
        match entry.field.member() {
            "" if removal && inner > 0 => {
                self.removed.push(inner..flat.nodes[inner as usize].end);
                return Ok(());
            }
            "" | "type" | "prefab" | "overrides" | "under" => return Err(Orphan::Structure),
            member if Layout::Tree.is_structure(member) || Layout::List.is_structure(member) => {
                return Err(Orphan::Structure);
            }
            "main" => self.main.push((inner, entry.value.as_bool() == Some(true))),
            _ => {}
        }
        let node = self.patched.get(&inner).map_or_else(|| unit.localized(inner, catalog), Cow::Borrowed);
        let steps = catalog.trace(&node, &entry.field);
        let is_component = entry.field.member() == "components";
        let through = steps.get(usize::from(is_component)..steps.len() - 1).unwrap_or_default();
        if is_component && through.first().is_some_and(|component| component.value.is_none()) {
            return Err(Orphan::Component);
        }
        if through.iter().any(|step| step.value.is_some_and(|value| value.kind() == Kind::Array)) {
            return Err(Orphan::Path);
        }
        let field = steps.into_iter().map(|step| step.written).collect();
        let patched = match removal {
            true => node.without_field(&field, Layout::List, &Style::HOUSE),
            false => node.with_field(&field, entry.value, Layout::List, &Style::HOUSE),
        };
        self.patched.insert(inner, patched.or(Err(Orphan::Path))?);
        Ok(())
    }

    /// Whether the prefab has this node and no override removes it.
    #[inline]
    pub fn has(&self, inner: u32) -> bool {
        let next = self.removed.partition_point(|range| range.end <= inner);
        (inner as usize) < self.flat.as_ref().map_or(1, |flat| flat.nodes.len())
            && self.removed.get(next).is_none_or(|range| inner < range.start)
    }

    /// How many nodes the instance has besides its root.
    pub fn inherited(&self) -> usize {
        let removed: usize = self.removed.iter().map(ExactSizeIterator::len).sum();
        self.flat.as_ref().map_or(0, |flat| flat.nodes.len() - 1 - removed)
    }
}

/// A node of the file with all that it inherits.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'a> {
    pub node: &'a Node,
    pub instance: Option<&'a Instance>,
    /// Whether this is an instance at the root of a tree, which adds no step to addresses.
    pub is_variant: bool,
}

impl<'a> Unit<'a> {
    #[inline]
    pub fn flat(&self) -> Option<&'a Arc<Flat>> {
        self.instance?.flat.as_ref().ok()
    }

    #[inline]
    pub fn has(&self, inner: u32) -> bool {
        self.instance.map_or(inner == 0, |instance| instance.has(inner))
    }

    /// Every node that it has, parents first.
    pub fn inners(self) -> impl Iterator<Item = u32> + 'a {
        (0..self.flat().map_or(1, |flat| flat.nodes.len() as u32)).filter(move |&inner| self.has(inner))
    }

    /// The text that holds a node's type, props and components, and whether its references are the prefab's.
    #[inline]
    pub fn data(&self, inner: u32) -> (&'a Node, bool) {
        let shared = self.flat().and_then(|flat| flat.nodes.get(inner as usize));
        let Some((instance, shared)) = self.instance.zip(shared) else { return (self.node, false) };
        let patched = (!instance.patched.is_empty()).then(|| instance.patched.get(&inner)).flatten();
        patched.map_or((&shared.node, true), |patched| (patched, false))
    }

    /// What the holder's file calls the node at `address` of the prefab's.
    pub fn outer_address(&self, address: &[NodeId]) -> Address {
        (!self.is_variant).then_some(self.node.id()).iter().chain(address).copied().collect()
    }

    pub fn address(&self, inner: u32) -> Address {
        match self.flat().and_then(|flat| flat.nodes.get(inner as usize)) {
            Some(shared) if inner > 0 => self.outer_address(shared.address.ids()),
            _ => self.node.id().into(),
        }
    }

    /// A node's data with its references as addresses in the holder's file.
    pub fn localized(&self, inner: u32, catalog: &Catalog) -> Cow<'a, Node> {
        let ((data, true), Some(flat)) = (self.data(inner), self.flat()) else {
            return Cow::Borrowed(self.data(inner).0);
        };
        let unbaked = data.has(Flags::BAKED).then(|| data.unbaked()).flatten();
        let localized =
            catalog.rewrite(unbaked.as_ref().unwrap_or(data), flat.nodes[inner as usize].layout, None, |seen| {
                let Seen::Node(link) = seen else { return None };
                let target = flat.find(link.address.ids()).map(|target| self.address(target));
                Some(link.retarget(Some(&target.unwrap_or_else(|| self.outer_address(link.address.ids())))))
            });
        localized.map_or(Cow::Borrowed(data), Cow::Owned)
    }

    /// A node whole: [`Unit::localized`], and for the root, the members that are the instance's own.
    pub fn merged(&self, inner: u32, catalog: &Catalog) -> Cow<'a, Node> {
        let mut node = self.localized(inner, catalog);
        if inner > 0 || self.flat().is_none() {
            return node;
        }
        let parts = self.node.written_parts().map(|(part, _)| (true, vec!["transform", part]));
        let members = [
            (self.node.name().is_some(), vec!["name"]),
            (self.node.has(Flags::ENABLED | Flags::DISABLED), vec!["enabled"]),
        ];
        for (_, field) in members.into_iter().chain(parts).filter(|(own, _)| *own) {
            let field: FieldPath = field.into_iter().collect();
            let value = self.node.get(&field).map_or_else(JsonBuf::null, Json::to_buf);
            let set = |node: &Node| node.with_field(&field, value.as_json(), Layout::List, &Style::HOUSE);
            // A `transform` that is no object gives way.
            let afresh = |_| set(&node.without_field(&field.prefix(1), Layout::List, &Style::HOUSE)?);
            if let Ok(merged) = set(&node).or_else(afresh) {
                node = Cow::Owned(merged);
            }
        }
        node
    }
}
