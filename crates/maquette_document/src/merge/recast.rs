//! Nodes that one side extracted or unpacked while the other side worked on them.
//!
//! Data then leaves the file or changes its form, which by ids and fields looks like a deletion. Merged as one, it
//! would hide the other side's removals, and settling its other edits would bring back a second copy of the nodes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    MergeError,
    doubts::is_alike,
    hierarchy::Hierarchy,
    table::{BASE, OURS, RowId, Side, THEIRS, Table, opposite},
    view::differences,
};
use crate::{
    field::FieldPath,
    text::{Flags, Node, Slot},
};

pub(super) fn check(table: &Table, hierarchy: &Hierarchy) -> Result<(), MergeError> {
    for (side, name) in [(OURS, "our side"), (THEIRS, "their side")] {
        let recast = Recast { table, hierarchy, side, other: opposite(side) };
        let tops = recast.tops();
        if tops.is_empty() {
            continue;
        }
        if let Some(top) = tops.iter().copied().find(|&top| recast.clashes_at(top)).or_else(|| recast.clash_in(&tops)) {
            return Err(MergeError::Recast { side: name, node: table.path(top) });
        }
    }
    Ok(())
}

/// What `side` did, and what the `other` did meanwhile.
struct Recast<'t> {
    table: &'t Table<'t>,
    hierarchy: &'t Hierarchy<'t>,
    side: Side,
    other: Side,
}

impl Recast<'_> {
    fn is_instance(&self, row: RowId, side: Side) -> bool {
        self.table.node(row, side).is_some_and(|node| node.prefab().is_some())
    }

    fn is_gone(&self, row: RowId) -> bool {
        self.table.has(row, BASE) && !self.table.has(row, self.side)
    }

    /// The nodes that got a prefab, lost it or have another, and the instances of prefabs that are new to the scene.
    /// Those that both sides made the same are left out.
    fn tops(&self) -> Vec<RowId> {
        let Self { table, side, other, .. } = *self;
        let prefab = |row: RowId, side: Side| table.node(row, side).and_then(Node::prefab);
        let instances =
            |side: Side| table.documents[side].slots_with(Flags::PREFAB).map(move |slot| table.row(slot, side));
        let mut tops: Vec<_> = instances(BASE).filter(|&row| !self.is_gone(row)).chain(instances(side)).collect();
        tops.retain(|&row| !table.same_text(row, BASE, side) && prefab(row, BASE) != prefab(row, side));
        if tops.iter().any(|&row| !table.has(row, BASE)) {
            let known: FxHashSet<_> = instances(BASE).map(|row| prefab(row, BASE)).collect();
            tops.retain(|&row| table.has(row, BASE) || !known.contains(&prefab(row, side)));
        }
        let is_shared = |row: RowId| table.has(row, other) && prefab(row, side) == prefab(row, other);
        if tops.iter().any(|&row| is_shared(row)) {
            let differs = self.differs_beneath();
            tops.retain(|&row| !is_shared(row) || differs[row] || !self.changes(row, side, other).is_empty());
        }
        tops.sort_unstable();
        tops.dedup();
        tops
    }

    /// For each node, whether the two sides differ in anything beneath it.
    fn differs_beneath(&self) -> Vec<bool> {
        let Self { table, side, other, .. } = *self;
        let slots = table.documents[side].tree.subtree(Slot::FILE);
        let rows: Vec<_> = slots.map(|(slot, _)| table.row(slot, side)).collect();
        let mut differs = vec![false; table.len()];
        for row in rows.into_iter().rev() {
            differs[row] = !table.children(row, side).eq(table.children(row, other))
                || table.children(row, side).any(|child| differs[child] || !is_alike(table, child, side, other));
        }
        differs
    }

    /// The fields of a node that differ between two versions, and whether each was taken out. A new name, pose or
    /// `enabled` is left out: it means the same on an instance and on a plain node.
    fn changes(&self, row: RowId, old: Side, new: Side) -> Vec<(FieldPath, bool)> {
        let mut changes = Vec::new();
        if let Some((old, new)) = self.table.view(row, old).zip(self.table.view(row, new)) {
            differences([old.members(), new.members()], true, &mut |field, [_, value]| {
                if value.is_none() || !matches!(field.member(), "name" | "enabled" | "transform") {
                    changes.push((field.prefix(2), value.is_none()));
                }
            });
        }
        changes
    }

    /// Whether the other side changed or needs what `top` had in its own text, or reordered the children that it lost.
    fn clashes_at(&self, top: RowId) -> bool {
        let Self { table, hierarchy, side, other } = *self;
        if !table.has(top, BASE) || !table.has(top, other) {
            return false;
        }
        let lost = |version: Side| table.children(top, version).filter(|&child| self.is_gone(child));
        if self.is_instance(top, side) && !lost(BASE).eq(lost(other)) {
            return true;
        }
        let changes = self.changes(top, BASE, other);
        let is_prefab = |field: &FieldPath| field.member() == "prefab";
        let needs_prefab = hierarchy.spared.get(&top).is_some_and(|fields| fields.iter().any(is_prefab));
        if self.is_instance(top, BASE) != self.is_instance(top, side) {
            return needs_prefab || !changes.is_empty();
        }
        // To extract an instance moves its overrides and children to a variant. A plain swap of the prefab keeps them.
        let is_dropped =
            |(field, is_out): (FieldPath, bool)| (is_out && field.member() == "overrides").then_some(field);
        let dropped: FxHashSet<_> = self.changes(top, BASE, side).into_iter().filter_map(is_dropped).collect();
        let is_swap = dropped.is_empty() && lost(BASE).next().is_none();
        !is_swap && (needs_prefab || changes.iter().any(|(field, _)| is_prefab(field) || dropped.contains(field)))
    }

    /// One of `tops` whose prefab took in a node that the other side changed, deleted or needs.
    fn clash_in(&self, tops: &[RowId]) -> Option<RowId> {
        let Self { table, hierarchy, side, other } = *self;
        // Nodes may have been gathered from elsewhere. The prefab tells which by their ids and names; one that is
        // not at hand may have taken any that stood where its instance does.
        let (mut by_parent, mut by_looks) = (FxHashMap::default(), FxHashMap::default());
        let (mut seen, mut flats) = (FxHashSet::default(), Vec::new());
        for &top in tops.iter().filter(|&&top| self.is_instance(top, side)) {
            let node = table.node(top, side)?;
            if table.has(top, BASE) {
                by_parent.insert(top, top);
            }
            match table.names.flat(node) {
                Some(flat) if !self.is_instance(top, BASE) && seen.insert(node.prefab()) => flats.push((flat, top)),
                None if !table.has(top, BASE) => _ = by_parent.entry(table.parent(top, side)?).or_insert(top),
                _ => {}
            }
        }
        for (flat, top) in &flats {
            by_looks.extend(flat.nodes.iter().skip(1).map(|it| ((it.address.ids(), it.node.name()), *top)));
        }
        for row in table.nodes().filter(|&row| self.is_gone(row)) {
            let node = table.node(row, BASE)?;
            let by_looks = || by_looks.get(&(&[node.id()][..], Some(node.name()?))).copied();
            let Some(top) = by_parent.get(&table.parent(row, BASE)?).copied().or_else(by_looks) else { continue };
            by_parent.insert(row, top);
            // To delete the whole of it is a conflict that a record can hold.
            let is_deleted = table.has(top, BASE) && !table.has(top, other);
            if hierarchy.kept[row] || !(is_deleted || is_alike(table, row, BASE, other)) {
                return Some(top);
            }
        }
        None
    }
}
