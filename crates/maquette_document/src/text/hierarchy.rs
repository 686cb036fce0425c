//! Ids and hierarchy for freshly read nodes, whatever is missing or broken in the text.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Document, Flags, Layout,
    forest::{Forest, Position, Slot},
    read::Pieces,
};
use crate::{
    id::NodeId,
    json::Style,
    limits::{Limit, MAX_DEPTH},
};

impl Document {
    pub(super) fn from_pieces(pieces: Pieces, style: Style) -> Result<Self, Limit> {
        let Pieces { layout, mut nodes, mut written, parents } = pieces;
        nodes.shrink_to_fit();
        written.shrink_to_fit();
        let len = nodes.len();
        let mut document = Self {
            layout,
            style,
            nodes,
            alive: vec![true; len],
            written,
            tree: Forest::default(),
            ranks: (0..len as u32).collect(),
            by_id: FxHashMap::with_capacity_and_hasher(len, Default::default()),
            shared_ids: FxHashMap::default(),
            strays: Vec::new(),
            totals: Default::default(),
            baked: None,
        };
        let (mut unnumbered, mut junk) = (Vec::new(), Vec::new());
        for slot in (0..len as u32).map(Slot) {
            let node = &mut document.nodes[slot.index()];
            if node.has(Flags::JUNK) {
                junk.push(slot);
            } else if slot != Slot::FILE && !node.has(Flags::ID_VALID) {
                if layout != Layout::List || node.has(Flags::ID_MEMBER) {
                    unnumbered.push(slot);
                    continue;
                }
                node.index.id = NodeId::from(slot.0 - 1);
            }
            document.enter(slot);
        }
        document.derive_ids(&unnumbered);
        if layout == Layout::List {
            document.link_list(&parents)?;
        } else {
            document.tree = document.written.clone();
            junk.into_iter().for_each(|slot| _ = document.tree.detach(slot));
        }
        Ok(document)
    }

    /// Gives each of `slots`, parents first, an id from its parent's id, its name, and its rank among siblings of
    /// that name. The hash is part of the format: both sides of a merge must derive the same ids.
    fn derive_ids(&mut self, slots: &[Slot]) {
        let mut ranks: FxHashMap<Slot, u64> = FxHashMap::default();
        let mut ranked = FxHashSet::default();
        for &slot in slots {
            let parent = self.written.parent(slot).unwrap_or_default();
            if ranked.insert(parent) {
                let mut counts = FxHashMap::default();
                for sibling in self.written.children(parent) {
                    let count = counts.entry(self.node(sibling).name().unwrap_or_default()).or_insert(0);
                    ranks.insert(sibling, std::mem::replace(count, *count + 1));
                }
            }
            let name = self.node(slot).name().unwrap_or_default();
            let mut hash = xxh3_64_with_seed(name.as_bytes(), self.node(parent).id().get());
            let rank = ranks.get(&slot).copied().unwrap_or_default().to_le_bytes();
            self.nodes[slot.index()].index.id = loop {
                hash = xxh3_64_with_seed(&rank, hash);
                let id = NodeId::from_bits(hash, 48);
                if !self.by_id.contains_key(&id) {
                    break id;
                }
            };
            self.enter(slot);
        }
    }

    /// Builds the hierarchy of a list from the parents that its entities name.
    fn link_list(&mut self, named: &[(Slot, NodeId)]) -> Result<(), Limit> {
        let (parents, strays) = self.list_parents(named);
        self.strays = strays;
        self.tree.resize(self.nodes.len());
        for slot in (1..self.nodes.len() as u32).map(Slot) {
            if self.is_node(slot) {
                self.tree.attach(slot, Position { parent: parents[slot.index()], before: None });
            }
        }
        if self.tree.subtree(Slot::FILE).any(|(_, depth)| depth > MAX_DEPTH) { Err(Limit::Depth) } else { Ok(()) }
    }

    /// The parent of each slot of a list, given those that are `named`, and the sorted slots that cannot have theirs.
    pub(crate) fn list_parents(&self, named: &[(Slot, NodeId)]) -> (Vec<Slot>, Vec<Slot>) {
        let len = self.nodes.len();
        let (mut parents, mut strays) = (vec![Slot::FILE; len], Vec::new());
        for &(slot, id) in named {
            match self.slot_of(id) {
                Some(parent) => parents[slot.index()] = parent,
                None => strays.push(slot),
            }
        }
        let mut places = vec![0; len];
        (0u32..).zip(self.written.children(Slot::FILE)).for_each(|(place, slot)| places[slot.index()] = place);
        // Climb from each entity, marking the way. Meeting this climb's own mark closes a loop.
        let mut marks = vec![Slot::FILE; len];
        for start in (1..len as u32).map(Slot) {
            let mut slot = start;
            while slot != Slot::FILE && marks[slot.index()] == Slot::FILE {
                marks[slot.index()] = start;
                slot = parents[slot.index()];
            }
            if marks[slot.index()] == start {
                let ring = std::iter::successors(Some(slot), |at| Some(parents[at.index()]).filter(|&up| up != slot));
                let first = ring.min_by_key(|slot| places[slot.index()]).unwrap_or(slot);
                parents[first.index()] = Slot::FILE;
                strays.push(first);
            }
        }
        strays.sort_unstable();
        (parents, strays)
    }

    /// The parent that an entity of a list names.
    pub(crate) fn named_parent(&self, slot: Slot) -> Option<NodeId> {
        NodeId::from_json(self.node(slot).member(Layout::List.hierarchy_key())?)
    }

    /// The parent that an entity names, if it stands at the top level in spite of that.
    pub(crate) fn lost_parent(&self, slot: Slot) -> Option<NodeId> {
        let stray = self.strays.binary_search(&slot).is_ok() && self.tree.parent(slot) == Some(Slot::FILE);
        (stray && self.is_node(slot)).then(|| self.named_parent(slot))?
    }
}
