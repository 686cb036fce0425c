//! An open scene: its document, its place, and its instances.

use std::{fmt, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Children, Library, NodeKey, NodeRef, PrefabError,
    changes::Pending,
    instance::{Instance, Unit},
};
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::Catalog,
    id::{Address, NodeId},
    limits::{Limit, MAX_DEPTH},
    text::{Document, Flags, Layout, Slot},
};

/// A scene with its meaning: one hierarchy of nodes, written or inherited, that [edits](Resolved::apply) change.
///
/// Cloning shares the document, whose index is copied when one of the clones is next edited.
#[derive(Clone)]
pub struct Resolved {
    pub(crate) document: Arc<Document>,
    origin: Origin,
    library: Library,
    catalog: Arc<Catalog>,
    /// By slot; shorter than the document's table where no instance follows.
    pub(super) instances: Vec<Option<Arc<Instance>>>,
    /// One instance without overrides for each way in which the file spells a prefab.
    pub(super) plain: FxHashMap<String, Arc<Instance>>,
    /// The nodes of a baked file, as an instance without overrides.
    baked: Option<Arc<Instance>>,
    inherited: usize,
    pub(super) pending: Pending,
}

impl Resolved {
    /// Gives `document`, which lives at `origin`, its meaning. Fails only if its prefabs take it past a limit.
    pub fn new(document: impl Into<Arc<Document>>, origin: Origin, library: &Library) -> Result<Self, Limit> {
        let document = document.into();
        library.prepare(&document, &origin)?;
        let scene = Self::unchecked(document, origin, library.clone());
        scene.check_limits()?;
        Ok(scene)
    }

    /// A scene that stands alone: with only the built-in types, and a placeholder for each instance.
    pub fn standalone(document: impl Into<Arc<Document>>) -> Self {
        Self::unchecked(document.into(), Origin::default(), Library::default())
    }

    pub(super) fn unchecked(document: Arc<Document>, origin: Origin, library: Library) -> Self {
        let (catalog, instances, plain, pending) =
            (library.catalog(), Vec::new(), FxHashMap::default(), Pending::default());
        let baked = document.baked.as_ref().map(|flat| Arc::new(Instance::plain(Ok(flat.settled(&catalog, &origin)))));
        let mut scene = Self { document, origin, library, catalog, instances, plain, baked, inherited: 0, pending };
        scene.instance_slots().into_iter().for_each(|slot| scene.instantiate(slot));
        scene
    }

    fn instance_slots(&self) -> Vec<Slot> {
        self.document.slots_with(Flags::PREFAB).chain(self.hidden_root().map(|root| root.slot)).collect()
    }

    /// The node that inherits all those of a baked file. It is not one of the scene's.
    #[inline]
    pub(super) fn hidden_root(&self) -> Option<NodeKey> {
        self.baked.as_ref().and_then(|_| self.document.tree.first(Slot::FILE)).map(NodeKey::own)
    }

    pub(super) fn check_limits(&self) -> Result<(), Limit> {
        let mut tallest = 0;
        for instance in self.plain.values() {
            match &instance.flat {
                Ok(flat) => tallest = tallest.max(flat.height),
                Err(PrefabError::Limit(limit)) => return Err(*limit),
                Err(_) => {}
            }
        }
        // No hierarchy is deeper than this, and few come near.
        let bound =
            || self.document.tree.subtree(Slot::FILE).map(|(_, depth)| depth).max().unwrap_or(0) * (tallest + 1);
        let too_deep = tallest > 0 && bound() > MAX_DEPTH && self.nodes().any(|(_, depth)| depth >= MAX_DEPTH);
        if too_deep { Err(Limit::Depth) } else { Ok(()) }
    }

    /// Makes the instance at `slot` what the document says, or drops it.
    pub(super) fn instantiate(&mut self, slot: Slot) {
        let path = self.document.is_node(slot).then(|| self.document.node(slot).prefab()).flatten();
        let instance = path.map(|path| {
            let build = |plain| Instance::of(plain, &self.document, slot, &self.catalog);
            if let Some(plain) = self.plain.get(&*path) {
                return build(plain);
            }
            let plain = self.library.plain(&self.origin, &path);
            self.plain.insert(path.into_owned(), plain.clone());
            Instance::of(&plain, &self.document, slot, &self.catalog)
        });
        let baked = self.baked.as_ref().filter(|_| self.document.is_variant_root(slot));
        let instance = baked.map(|baked| Instance::of(baked, &self.document, slot, &self.catalog)).or(instance);
        if self.instances.len() <= slot.index() {
            self.instances.resize(self.document.nodes.len(), None);
        }
        self.inherited += instance.as_deref().map_or(0, Instance::inherited);
        let old = std::mem::replace(&mut self.instances[slot.index()], instance);
        self.inherited -= old.as_deref().map_or(0, Instance::inherited);
    }

    /// Follows changes to the library: to its prefabs or its catalog. Fails, changing nothing, past a limit.
    pub fn refresh(&mut self) -> Result<(), Limit> {
        let is_current =
            |(path, plain): (&String, &Arc<Instance>)| match (&plain.flat, self.library.flat(&self.origin, path)) {
                (Ok(old), Ok(new)) => Arc::ptr_eq(old, &new),
                (old, new) => old.as_ref().err() == new.as_ref().err(),
            };
        self.library.prepare(&self.document, &self.origin)?;
        if Arc::ptr_eq(&self.catalog, &self.library.catalog()) && self.plain.iter().all(is_current) {
            return Ok(());
        }
        let fresh = Self::new(self.document.clone(), self.origin.clone(), &self.library)?;
        self.instance_slots().into_iter().for_each(|slot| self.touch_instance(slot));
        *self = Self { pending: std::mem::take(&mut self.pending), ..fresh };
        Ok(())
    }

    /// Takes on another document and place, as after a reload or Save As. [`Resolved::take_changes`] pairs the
    /// nodes by id. Undo steps made before this no longer apply. Fails, changing nothing, past a limit.
    pub fn reload(&mut self, document: impl Into<Arc<Document>>, origin: Origin) -> Result<(), Limit> {
        self.become_(Self::new(document, origin, &self.library)?);
        Ok(())
    }

    /// The text that this scene is the meaning of.
    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    /// Where the scene lives.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Where its prefabs come from.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The types that it was resolved with.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Every prefab that the scene needs, at any depth.
    pub fn prefabs(&self) -> Vec<AssetPath> {
        self.library.prefabs_of(&self.document, &self.origin)
    }

    /// The number of nodes, inherited ones included.
    pub fn node_count(&self) -> usize {
        self.document.totals.nodes + self.inherited - usize::from(self.baked.is_some())
    }

    #[inline]
    pub(super) fn unit(&self, slot: Slot) -> Unit<'_> {
        let instance = self.instances.get(slot.index()).and_then(Option::as_deref);
        let is_variant = instance.is_some() && self.document.is_variant_root(slot);
        Unit { node: self.document.node(slot), instance, is_variant }
    }

    /// The node with this key, unless it was removed.
    #[inline]
    pub fn node(&self, key: NodeKey) -> Option<NodeRef<'_>> {
        (self.document.is_node(key.slot) && self.unit(key.slot).has(key.inner)).then(|| NodeRef::new(self, key))
    }

    /// The node at an address. Where several nodes share an id, it has none.
    #[inline]
    pub fn find(&self, address: &Address) -> Option<NodeRef<'_>> {
        Some(NodeRef::new(self, self.key_at(address.ids())?))
    }

    #[inline]
    pub(super) fn key_at(&self, address: &[NodeId]) -> Option<NodeKey> {
        let (slot, inside) = self.split(address)?;
        if inside.is_empty() {
            return Some(NodeKey::own(slot));
        }
        let unit = self.unit(slot);
        let inner = unit.flat()?.find(inside)?;
        unit.has(inner).then_some(NodeKey { slot, inner })
    }

    /// The node of the file that an address starts at, and the address inside its prefab.
    #[inline]
    pub(crate) fn split<'a>(&self, address: &'a [NodeId]) -> Option<(Slot, &'a [NodeId])> {
        let (first, rest) = address.split_first()?;
        if let Some(slot) = self.document.slot_of(*first) {
            return Some((slot, rest));
        }
        let root = self.document.tree.first(Slot::FILE).filter(|&root| self.unit(root).is_variant)?;
        (!self.document.by_id.contains_key(first)).then_some((root, address))
    }

    /// The top-level nodes. A tree has exactly one.
    pub fn roots(&self) -> Children<'_> {
        Children::of(self, self.hidden_root().unwrap_or(NodeKey::own(Slot::FILE)))
    }

    /// Every node in hierarchy order, with its depth from 0.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeRef<'_>, usize)> {
        self.roots().descend(0)
    }

    /// The key of every node, in no useful order. This is quicker than [`Resolved::nodes`].
    pub fn keys(&self) -> impl Iterator<Item = NodeKey> {
        let slots = (1..self.document.nodes.len() as u32).map(Slot).filter(|&slot| self.document.is_node(slot));
        let keys = slots.flat_map(|slot| self.unit(slot).inners().map(move |inner| NodeKey { slot, inner }));
        keys.skip(usize::from(self.baked.is_some()))
    }

    /// The instances that the file itself holds, in no useful order.
    pub fn instances(&self) -> impl Iterator<Item = NodeRef<'_>> {
        let slots = (0..).zip(&self.instances).filter(|(_, instance)| instance.is_some());
        slots.filter_map(|(slot, _)| self.node(NodeKey::own(Slot(slot))))
    }

    /// An id that no node of the scene has: random, so that no other branch takes it, nor had a deleted node.
    pub fn fresh_id(&self) -> NodeId {
        let bits = if self.document.layout() == Layout::List { 31 } else { 48 };
        loop {
            let id = NodeId::from_bits(fastrand::u64(..), bits);
            if self.is_free(id) {
                return id;
            }
        }
    }

    /// Whether a new node can have this id.
    pub fn is_free(&self, id: NodeId) -> bool {
        let in_base = |(root, _)| self.unit(root).flat().is_some_and(|flat| flat.find(&[id]).is_some());
        !self.document.by_id.contains_key(&id) && !self.split(&[id]).is_some_and(in_base)
    }

    /// The nodes that the text at `slot` flags as main, itself or by overrides.
    pub(crate) fn flagged_main(&self, slot: Slot) -> Vec<NodeKey> {
        let unit = self.unit(slot);
        let inners = unit.instance.map_or(vec![0], |instance| instance.main.iter().map(|&(inner, _)| inner).collect());
        let nodes = inners.into_iter().filter_map(|inner| self.node(NodeKey { slot, inner }));
        nodes.filter(|node| node.main_level() == Some(0)).map(|node| node.key()).collect()
    }

    /// The camera that the scene looks through: of those flagged by the outermost file the last, else the first.
    pub fn main_camera(&self) -> Option<NodeRef<'_>> {
        self.main_camera_among(self.nodes().map(|(node, _)| node).filter(NodeRef::is_camera).map(|node| node.key()))
    }

    /// As [`Resolved::main_camera`], but quicker, for a caller who knows all the cameras.
    pub fn main_camera_among(&self, cameras: impl IntoIterator<Item = NodeKey>) -> Option<NodeRef<'_>> {
        let cameras: Vec<_> = cameras.into_iter().filter_map(|key| self.node(key)).collect();
        let level = cameras.iter().filter_map(NodeRef::main_level).min();
        let rivals: FxHashSet<_> = cameras.iter().filter(|node| node.main_level() == level).map(NodeRef::key).collect();
        if rivals.len() < 2 {
            return self.node(rivals.into_iter().next()?);
        }
        let mut ordered = self.nodes().map(|(node, _)| node).filter(|node| rivals.contains(&node.key()));
        if level.is_some() { ordered.last() } else { ordered.next() }
    }
}

impl fmt::Debug for Resolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolved").field("file", &self.origin.file()).field("nodes", &self.node_count()).finish()
    }
}
