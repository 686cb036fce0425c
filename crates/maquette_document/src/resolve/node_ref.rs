//! Reading one node of an open scene, and moving about its hierarchy.

use std::{borrow::Cow, fmt, ops::Range};

use glam::DAffine3;

use super::{
    NodeKey, Override, PrefabError, Resolved,
    instance::{Instance, Unit},
    is_own_member,
};
use crate::{
    asset_path::AssetPath,
    catalog::Seen,
    field::{FieldPath, escape},
    id::{Address, NodeId},
    json::{Json, JsonBuf},
    pose::Pose,
    text::{Flags, Layout, Node, Slot},
};

/// A node of a [`Resolved`] scene, with its prefab and overrides applied.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    scene: &'a Resolved,
    key: NodeKey,
    pub(crate) unit: Unit<'a>,
    data: &'a Node,
    /// Whether the references in `data` are addresses in the prefab's file.
    is_shared: bool,
}

impl<'a> NodeRef<'a> {
    #[inline]
    pub(crate) fn new(scene: &'a Resolved, key: NodeKey) -> Self {
        let unit = scene.unit(key.slot);
        let (data, is_shared) = unit.data(key.inner);
        Self { scene, key, unit, data, is_shared }
    }

    /// The scene that the node is part of.
    pub fn scene(&self) -> &'a Resolved {
        self.scene
    }

    /// The node's key.
    #[inline]
    pub fn key(&self) -> NodeKey {
        self.key
    }

    /// What the scene's file calls the node.
    pub fn address(&self) -> Address {
        self.unit.address(self.key.inner)
    }

    /// The names from the top down to this node: `/Keep/Gate/Troll`.
    pub fn path(&self) -> String {
        let names: Vec<_> = self.lineage().map(|node| escape(&node.name().unwrap_or_default())).collect();
        names.iter().rev().flat_map(|name| ["/", name]).collect()
    }

    /// The node's own text in the file, if it is not inherited.
    #[inline]
    pub fn written(&self) -> Option<&'a Node> {
        (self.key.inner == 0).then_some(self.unit.node)
    }

    /// The node's `name`.
    #[inline]
    pub fn name(&self) -> Option<Cow<'a, str>> {
        self.written().and_then(Node::name).or_else(|| self.data.name())
    }

    /// The node's `type`, which may be a former name.
    #[inline]
    pub fn type_key(&self) -> Cow<'a, str> {
        self.data.type_key()
    }

    /// The node's own flag, whatever its ancestors have.
    #[inline]
    pub fn enabled(&self) -> bool {
        self.written().filter(|own| own.has(Flags::ENABLED | Flags::DISABLED)).unwrap_or(self.data).enabled()
    }

    /// Whether the node and all its ancestors are enabled.
    pub fn enabled_in_hierarchy(&self) -> bool {
        self.lineage().all(|node| node.enabled())
    }

    /// The node's pose in its parent's space.
    #[inline]
    pub fn pose(&self) -> Pose {
        let mut pose = self.data.pose();
        if let Some(own) = self.written().filter(|_| self.unit.instance.is_some()) {
            for ((part, own_part), flag) in pose.parts_mut().into_iter().zip(own.pose().parts()).zip(Flags::PARTS) {
                if own.has(flag) {
                    *part = own_part;
                }
            }
        }
        pose
    }

    /// The map from the node's space to the scene's.
    pub fn world_affine(&self) -> DAffine3 {
        self.lineage().fold(DAffine3::IDENTITY, |below, node| node.pose().to_affine() * below)
    }

    /// The map from the space of the node's parent to the scene's.
    pub fn parent_affine(&self) -> DAffine3 {
        self.parent().map_or(DAffine3::IDENTITY, |parent| parent.world_affine())
    }

    /// The text that holds the node's props and components, without copying it.
    ///
    /// It may be shared with other instances, so read its references with [`NodeRef::follow`]. Its paths are right
    /// for the scene's [`Origin`](crate::Origin).
    #[inline]
    pub fn data(&self) -> &'a Node {
        self.data
    }

    /// The target of a reference in [`NodeRef::data`].
    #[inline]
    pub fn follow(&self, address: &Address) -> Option<NodeKey> {
        if !self.is_shared {
            return self.scene.key_at(address.ids());
        }
        let inner = self.unit.flat()?.find(address.ids()).filter(|&inner| self.unit.has(inner))?;
        Some(NodeKey { inner, ..self.key })
    }

    /// This node, but [following](NodeRef::follow) references as the scene's own file means them.
    pub fn in_holder_space(self) -> Self {
        Self { is_shared: false, ..self }
    }

    /// The first id of what the scene's file would call the target of a reference in [`NodeRef::data`].
    #[inline]
    pub fn first_id(&self, address: &Address) -> NodeId {
        let first = address.ids().first().filter(|_| !self.is_shared || self.unit.is_variant);
        first.copied().unwrap_or(self.unit.node.id())
    }

    /// The node as if it were written out in the scene's file: its references are addresses there.
    pub fn to_node(&self) -> Cow<'a, Node> {
        self.unit.merged(self.key.inner, self.scene.catalog())
    }

    /// The layout of the file that defines the node's data.
    pub(crate) fn layout(&self) -> Layout {
        let shared = self.unit.flat().and_then(|flat| flat.nodes.get(self.key.inner as usize));
        shared.map_or(self.scene.document.layout(), |shared| shared.layout)
    }

    /// The value at `field` as written or inherited, under today's names or former ones. Defaults do not count.
    pub fn value(&self, field: &FieldPath) -> Option<JsonBuf> {
        let is_own = is_own_member(field.member()) && !matches!(field.member(), "name" | "enabled" | "transform");
        let own = || self.written()?.get(field).map(Json::to_buf);
        if is_own || self.scene.document.layout().is_structure(field.member()) {
            return own();
        }
        let node = self.to_node();
        node.get(&self.scene.catalog().spell(&node, field)).map(Json::to_buf).or_else(own)
    }

    /// Whether this is a `Camera`.
    #[inline]
    pub fn is_camera(&self) -> bool {
        self.type_key() == "Camera"
    }

    /// How many instances deep the file lies that flags this node as main, if one does.
    pub(crate) fn main_level(&self) -> Option<u32> {
        let Some((instance, flat)) = self.unit.instance.zip(self.unit.flat()) else {
            return self.data.has(Flags::MAIN).then_some(0);
        };
        match instance.main.iter().rfind(|&&(inner, _)| inner == self.key.inner) {
            Some(&(_, is_main)) => is_main.then_some(0),
            None => {
                let (_, level) = flat.main.filter(|&(inner, _)| inner == self.key.inner)?;
                Some(level + u32::from(self.unit.node.has(Flags::PREFAB)))
            }
        }
    }

    /// Whether the node comes from a prefab, and is not the instance's root.
    #[inline]
    pub fn is_inherited(&self) -> bool {
        self.key.inner > 0
    }

    /// The node of the scene's file that is the instance which this node is, or is inherited through.
    pub fn instance(&self) -> Option<NodeRef<'a>> {
        self.unit.instance.map(|_| Self::new(self.scene, NodeKey::own(self.key.slot)))
    }

    /// The prefab of which this node of the scene's file is an instance.
    pub fn prefab(&self) -> Option<AssetPath> {
        Some(self.scene.origin().resolve(&self.written()?.prefab()?).with_label(None))
    }

    /// The path of the prefab that this node should be, at any depth, if it could not be expanded.
    #[inline]
    pub fn missing_prefab(&self) -> Option<Cow<'a, str>> {
        self.data.prefab()
    }

    /// Why this instance of the scene's file is a placeholder.
    pub fn prefab_error(&self) -> Option<&'a PrefabError> {
        self.unit.instance?.flat.as_ref().err()
    }

    /// The node's address in the file of its instance's prefab; empty for the root.
    pub fn address_in_prefab(&self) -> Address {
        let shared = self.unit.flat().and_then(|flat| flat.nodes.get(self.key.inner as usize));
        shared.filter(|_| self.is_inherited()).map(|shared| shared.address.clone()).unwrap_or_default()
    }

    /// The node as its prefab has it, before the scene's overrides.
    pub(crate) fn prefab_node(&self) -> Option<&'a Node> {
        Some(&self.unit.flat()?.nodes.get(self.key.inner as usize)?.node)
    }

    /// The value at `field` that the node would have if the scene's file overrode nothing.
    pub fn inherited_value(&self, field: &FieldPath) -> Option<JsonBuf> {
        let (plain, catalog) = (Instance::plain(Ok(self.unit.flat()?.clone())), self.scene.catalog());
        let node = Unit { instance: Some(&plain), ..self.unit }.localized(self.key.inner, catalog);
        node.get(&catalog.spell(&node, field)).map(Json::to_buf)
    }

    /// The overrides that the scene's file has for this node.
    pub fn overrides(&self) -> impl Iterator<Item = Override<'a>> + use<'a> {
        let (flat, inner) = (self.unit.flat(), self.key.inner);
        self.unit.node.overrides().filter(move |entry| match flat {
            Some(flat) => flat.find(entry.address.ids()) == Some(inner),
            None => entry.address.ids().is_empty(),
        })
    }

    /// Whether the scene's file overrides `field` of this inherited node or instance, or anything in or around it.
    pub fn is_overridden(&self, field: &FieldPath) -> bool {
        let canonical = |field| self.scene.catalog().canonical_path(self.data, field);
        let wanted = canonical(field);
        let overlaps = |entry: Override| {
            let own = self.scene.catalog().canonical_path(self.data, &entry.field);
            own.starts_with(&wanted) || wanted.starts_with(&own)
        };
        let is_own = || is_own_member(field.member()) && self.written().is_some_and(|own| own.get(field).is_some());
        self.unit.instance.is_some() && (is_own() || self.overrides().any(overlaps))
    }

    /// Walks all that the scene's file holds for this node, overrides included. An inherited node has nothing.
    pub fn walk(&self, mut visit: impl FnMut(Seen<'a>)) {
        if let Some(node) = self.written() {
            let flat = self.unit.flat().map(|flat| &**flat);
            self.scene.catalog().walk_node(node, self.scene.document.layout(), flat, &mut visit);
        }
    }

    /// The node's parent; none at the top level.
    #[inline]
    pub fn parent(&self) -> Option<NodeRef<'a>> {
        Some(Self::new(self.scene, self.scene.parent_key(self.key)?))
    }

    /// The next sibling that is not inherited.
    pub(crate) fn next_written_sibling(&self) -> Option<NodeRef<'a>> {
        let parent = self.scene.parent_key(self.key);
        if self.is_inherited() {
            return self.parent()?.children().find(|child| !child.is_inherited());
        }
        let later = std::iter::successors(Some(self.key.slot), |&slot| self.scene.document.tree.next(slot)).skip(1);
        later.map(NodeKey::own).find(|&key| self.scene.parent_key(key) == parent).map(|key| Self::new(self.scene, key))
    }

    /// The node, its parent, and so on up.
    pub fn lineage(&self) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
        std::iter::successors(Some(*self), NodeRef::parent)
    }

    /// The node's children in order: inherited ones first.
    #[inline]
    pub fn children(&self) -> Children<'a> {
        Children::of(self.scene, self.key)
    }

    /// The node and all beneath it, parents first, each with its depth below the node.
    pub fn subtree(&self) -> impl Iterator<Item = (NodeRef<'a>, usize)> + use<'a> {
        [(*self, 0)].into_iter().chain(self.children().descend(1))
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path(), self.address())
    }
}

impl Resolved {
    #[inline]
    pub(super) fn parent_key(&self, key: NodeKey) -> Option<NodeKey> {
        let parent = if key.inner > 0 {
            NodeKey { inner: self.unit(key.slot).flat()?.nodes.get(key.inner as usize)?.parent, ..key }
        } else {
            let slot = self.document.tree.parent(key.slot)?.node()?;
            let under = self.unit(slot).instance.and_then(|instance| instance.under.get(&key.slot));
            NodeKey { slot, inner: under.copied().unwrap_or_default() }
        };
        Some(parent).filter(|&parent| Some(parent) != self.hidden_root())
    }
}

/// The children of a node, or the top-level nodes.
#[derive(Clone)]
pub struct Children<'a> {
    scene: &'a Resolved,
    parent: Slot,
    unit: Unit<'a>,
    inherited: Range<u32>,
    attached: std::slice::Iter<'a, Slot>,
    written: Option<Slot>,
}

impl<'a> Children<'a> {
    #[inline]
    pub(super) fn of(scene: &'a Resolved, key: NodeKey) -> Self {
        let unit = scene.unit(key.slot);
        let end = unit.flat().and_then(|flat| flat.nodes.get(key.inner as usize)).map_or(0, |shared| shared.end);
        let attached = unit.instance.filter(|instance| !instance.attached.is_empty());
        let attached = attached.and_then(|instance| instance.attached.get(&key.inner));
        let attached = attached.map(Vec::as_slice).unwrap_or_default().iter();
        let written = scene.document.tree.first(key.slot).filter(|_| key.inner == 0);
        Self { scene, parent: key.slot, unit, inherited: key.inner + 1..end, attached, written }
    }

    /// The key of the next child.
    #[inline]
    pub fn next_key(&mut self) -> Option<NodeKey> {
        while !self.inherited.is_empty() {
            let inner = self.inherited.start;
            self.inherited.start = self.unit.flat()?.nodes.get(inner as usize)?.end;
            if self.unit.has(inner) {
                return Some(NodeKey { slot: self.parent, inner });
            }
        }
        while let Some(slot) = self.written {
            self.written = self.scene.document.tree.next(slot);
            if self.unit.instance.is_none_or(|instance| !instance.under.contains_key(&slot)) {
                return Some(NodeKey::own(slot));
            }
        }
        self.attached.next().copied().map(NodeKey::own)
    }

    /// These nodes, at `depth`, and all beneath them in hierarchy order.
    pub(super) fn descend(self, depth: usize) -> impl Iterator<Item = (NodeRef<'a>, usize)> {
        let mut open = vec![self];
        std::iter::from_fn(move || {
            loop {
                if let Some(node) = open.last_mut()?.next() {
                    open.push(node.children());
                    return Some((node, depth + open.len() - 2));
                }
                open.pop();
            }
        })
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = NodeRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<NodeRef<'a>> {
        Some(NodeRef::new(self.scene, self.next_key()?))
    }
}
