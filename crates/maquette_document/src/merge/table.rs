//! The three versions of a scene side by side, one row for each node.

use super::view::{Names, View, same_text};
use crate::{
    id::NodeId,
    text::{Document, Flags, Node, Slot},
};

/// One of the three versions, as an index.
pub(super) type Side = usize;
pub(super) const BASE: Side = 0;
pub(super) const OURS: Side = 1;
pub(super) const THEIRS: Side = 2;

pub(super) fn opposite(side: Side) -> Side {
    OURS + THEIRS - side
}

/// A node in all versions. The file is row 0; the base's nodes follow in hierarchy order, then those added.
pub(super) type RowId = usize;
pub(super) const FILE: RowId = 0;

pub(super) struct Table<'a> {
    pub documents: [&'a Document; 3],
    pub names: Names<'a>,
    slots: Vec<[Option<Slot>; 3]>,
    /// The row of each slot of each version.
    rows: [Vec<u32>; 3],
    /// For each row, whether each version has the base's text.
    as_in_base: Vec<[bool; 3]>,
}

impl<'a> Table<'a> {
    pub fn new(documents: [&'a Document; 3], names: Names<'a>) -> Self {
        let [base, ours, theirs] = documents;
        let mut slots = vec![[Some(Slot::FILE); 3]];
        slots.extend(ours.pair_by_id(base).into_iter().map(|(ours, base)| [base, ours, None]));
        let mut table = Self { documents, names, slots, rows: Default::default(), as_in_base: Vec::new() };
        table.index(OURS);

        let pairs = theirs.pair_by_id(base);
        let (kept, added) = pairs.split_at(pairs.partition_point(|(_, base)| base.is_some()));
        kept.iter().zip(&mut table.slots[1..]).for_each(|(&(slot, _), row)| row[THEIRS] = slot);
        let added = || added.iter().filter_map(|&(slot, _)| slot);
        let mut twins = vec![None; theirs.nodes.len()];
        if added().any(|slot| ours.by_id.contains_key(&theirs.node(slot).id())) {
            for (own, slot) in ours.pair_by_id(theirs).into_iter().filter_map(|(own, slot)| own.zip(slot)) {
                twins[slot.index()] = Some(table.row(own, OURS)).filter(|&row| !table.has(row, BASE));
            }
        }
        for slot in added() {
            match twins[slot.index()] {
                Some(row) => table.slots[row][THEIRS] = Some(slot),
                None => table.slots.push([None, None, Some(slot)]),
            }
        }
        table.index(BASE);
        table.index(THEIRS);
        let as_in_base = |row| [table.has(row, BASE), table.compare(row, BASE, OURS), table.compare(row, BASE, THEIRS)];
        table.as_in_base = (0..table.len()).map(as_in_base).collect();
        table
    }

    fn index(&mut self, side: Side) {
        self.rows[side] = vec![0; self.documents[side].nodes.len()];
        for (row, slots) in (0..).zip(&self.slots) {
            slots[side].inspect(|slot| self.rows[side][slot.index()] = row);
        }
    }

    /// The number of rows, the file's included.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// The rows of the nodes.
    pub fn nodes(&self) -> std::ops::Range<RowId> {
        1..self.len()
    }

    #[inline]
    pub fn slot(&self, row: RowId, side: Side) -> Option<Slot> {
        self.slots[row][side]
    }

    #[inline]
    pub fn has(&self, row: RowId, side: Side) -> bool {
        self.slot(row, side).is_some()
    }

    #[inline]
    pub fn row(&self, slot: Slot, side: Side) -> RowId {
        self.rows[side][slot.index()] as RowId
    }

    #[inline]
    pub fn node(&self, row: RowId, side: Side) -> Option<&'a Node> {
        Some(self.documents[side].node(self.slot(row, side)?))
    }

    pub fn view(&self, row: RowId, side: Side) -> Option<View<'a>> {
        Some(self.names.view(self.documents[side], self.slot(row, side)?))
    }

    pub fn id(&self, row: RowId) -> NodeId {
        (BASE..=THEIRS).find_map(|side| self.node(row, side)).map(Node::id).unwrap_or_default()
    }

    /// The node's path, for a message.
    pub fn path(&self, row: RowId) -> String {
        let path = |side: Side| Some(self.names.path_of(self.documents[side], self.slot(row, side)?));
        [OURS, THEIRS, BASE].into_iter().find_map(path).unwrap_or_default()
    }

    #[inline]
    pub fn parent(&self, row: RowId, side: Side) -> Option<RowId> {
        Some(self.row(self.documents[side].tree.parent(self.slot(row, side)?)?, side))
    }

    #[inline]
    pub fn children(&self, row: RowId, side: Side) -> impl Iterator<Item = RowId> {
        let tree = &self.documents[side].tree;
        let first = self.slot(row, side).and_then(|slot| tree.first(slot));
        std::iter::successors(first, |&slot| tree.next(slot)).map(move |slot| self.row(slot, side))
    }

    /// Whether `side` deleted a node that the other side still has.
    #[inline]
    pub fn is_deleted_only_by(&self, row: RowId, side: Side) -> bool {
        self.has(row, BASE) && !self.has(row, side) && self.has(row, opposite(side))
    }

    /// Whether two versions both have the node, under the same parent.
    #[inline]
    pub fn same_parent(&self, row: RowId, a: Side, b: Side) -> bool {
        let is_plain = |side: Side| {
            self.documents[side].strays.is_empty() && self.node(row, side).is_some_and(|node| !node.has(Flags::UNDER))
        };
        let rest = |side: Side| {
            let (document, slot) = (self.documents[side], self.slot(row, side)?);
            Some((document.node(slot).under(), document.lost_parent(slot)))
        };
        self.parent(row, a).is_some_and(|parent| self.parent(row, b) == Some(parent))
            && ((is_plain(a) && is_plain(b)) || rest(a) == rest(b))
    }

    /// Whether two versions both have the node, with the same text but for its spacing.
    #[inline]
    pub fn same_text(&self, row: RowId, a: Side, b: Side) -> bool {
        match [a, b].map(|side| self.as_in_base[row][side]) {
            [false, false] => self.compare(row, a, b),
            [a, b] => a && b,
        }
    }

    #[inline]
    fn compare(&self, row: RowId, a: Side, b: Side) -> bool {
        self.node(row, a).zip(self.node(row, b)).is_some_and(|(a, b)| same_text(a, b))
    }

    /// Whether two versions both have the node, with the same meaning.
    pub fn same_data(&self, row: RowId, a: Side, b: Side) -> bool {
        let at = |side: Side| Some((self.documents[side], self.slot(row, side)?));
        self.same_text(row, a, b) || at(a).zip(at(b)).is_some_and(|(a, b)| self.names.same(a, b))
    }
}
