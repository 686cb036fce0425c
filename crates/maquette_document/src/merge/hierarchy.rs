//! Which nodes a merge keeps, and under which parents. The answer is the same whichever side is ours.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Subject,
    table::{BASE, FILE, OURS, RowId, Side, THEIRS, Table, opposite},
    view::{file_members, same},
};
use crate::{
    catalog::{Seen, Shape},
    field::FieldPath,
    id::{Address, NodeId},
    resolve::is_removal,
    text::{Flags, Layout, Node, Slot},
};

pub(super) struct Hierarchy<'t> {
    table: &'t Table<'t>,
    /// The side that gives each node its parent; `None` where that is a conflict.
    source: Vec<Option<Side>>,
    pub kept: Vec<bool>,
    /// The top of each subtree that one side deleted and the other needs.
    pub contested: Vec<RowId>,
    /// The fields of instances by which one side took away an inherited node that the other needs.
    pub spared: FxHashMap<RowId, Vec<FieldPath>>,
    /// Nodes that were brought back, whose references are yet to be followed.
    revived: Vec<(RowId, Side)>,
    /// For each side, the instances from which it may have taken inherited nodes.
    losses: [FxHashMap<RowId, Loss>; 3],
}

/// How one side took inherited nodes from an instance, and the other did not.
struct Loss {
    is_other_prefab: bool,
    /// The key of each override that removes a node, by that node's address in the prefab.
    removals: FxHashMap<Address, String>,
}

impl<'t> Hierarchy<'t> {
    pub fn new(table: &'t Table<'t>) -> Self {
        let source = |row: RowId| match (table.has(row, OURS), table.has(row, THEIRS)) {
            (false, _) => Some(THEIRS),
            (true, false) => Some(OURS),
            _ if row == FILE || table.same_parent(row, OURS, THEIRS) || table.same_parent(row, BASE, THEIRS) => {
                Some(OURS)
            }
            _ => table.same_parent(row, BASE, OURS).then_some(THEIRS),
        };
        let is_kept = |row: RowId| !table.has(row, BASE) || (table.has(row, OURS) && table.has(row, THEIRS));
        let (source, kept) = ((0..table.len()).map(source).collect(), (0..table.len()).map(is_kept).collect());
        let (contested, spared, revived, losses) = Default::default();
        let mut hierarchy = Self { table, source, kept, contested, spared, revived, losses };
        let is_apart =
            |&row: &RowId| table.parent(row, OURS).zip(table.parent(row, THEIRS)).is_some_and(|(a, b)| a != b);
        let apart: Vec<_> = table.nodes().filter(is_apart).collect();
        hierarchy.dispute_moves_into_deleted(&apart);
        hierarchy.dispute_loops(&apart);
        hierarchy.contest_deletions();
        hierarchy
    }

    /// Whether the node's parent is a conflict.
    pub fn is_disputed(&self, row: RowId) -> bool {
        self.source[row].is_none()
    }

    /// The side whose parent the node has in the merged scene.
    pub fn source(&self, row: RowId) -> Side {
        self.source[row].unwrap_or(OURS)
    }

    /// The node's parent if every conflict is settled for `winner`.
    pub fn parent(&self, row: RowId, winner: Side) -> RowId {
        self.table.parent(row, self.source[row].unwrap_or(winner)).unwrap_or(FILE)
    }

    /// A node that was moved into a subtree which the other side deleted must not go down with it.
    fn dispute_moves_into_deleted(&mut self, apart: &[RowId]) {
        let table = self.table;
        for &row in apart {
            let Some(side) = self.source[row] else { continue };
            let ancestors = std::iter::successors(table.parent(row, side), |&up| table.parent(up, side));
            if ancestors.take_while(|&up| !table.has(up, opposite(side))).any(|up| table.has(up, BASE)) {
                self.source[row] = None;
            }
        }
    }

    /// Makes conflicts of the moves that together close a loop, until neither side's way of settling them has one.
    fn dispute_loops(&mut self, apart: &[RowId]) {
        loop {
            let mut looped = Vec::new();
            for winner in [OURS, THEIRS] {
                // Climb from each moved node, marking the way. Meeting this climb's own mark closes a loop.
                let mut marks = FxHashMap::default();
                for &start in apart {
                    let mut row = start;
                    while row != FILE && !marks.contains_key(&row) {
                        marks.insert(row, start);
                        row = self.parent(row, winner);
                    }
                    if marks.get(&row) == Some(&start) && marks.get(&start) == Some(&start) {
                        let next = |&at: &RowId| Some(self.parent(at, winner)).filter(|&up| up != row);
                        looped.extend(std::iter::successors(Some(row), next));
                    }
                }
            }
            looped.retain(|row| self.source[*row].is_some() && apart.binary_search(row).is_ok());
            if looped.is_empty() {
                return;
            }
            looped.into_iter().for_each(|row| self.source[row] = None);
        }
    }

    fn contest_deletions(&mut self) {
        let table = self.table;
        self.losses = [FxHashMap::default(), self.losses_by(OURS), self.losses_by(THEIRS)];
        for side in [OURS, THEIRS] {
            let other = opposite(side);
            if self.losses[other].is_empty() && !table.nodes().any(|row| table.is_deleted_only_by(row, other)) {
                continue;
            }
            for row in table.nodes().filter(|&row| table.has(row, side)) {
                let is_moved = !table.same_parent(row, BASE, side);
                let is_rewritten = !table.same_text(row, BASE, side);
                if table.is_deleted_only_by(row, other) {
                    if is_moved || (is_rewritten && !table.same_data(row, BASE, side)) {
                        self.need(row, &[], side);
                    }
                    continue;
                }
                if is_moved || self.is_disputed(row) {
                    self.need_parent(row, side);
                }
                if is_rewritten {
                    self.need_targets(row, side, table.view(row, BASE).map(|view| view.node).as_ref());
                }
            }
            self.need_for_file(side);
        }
        while let Some((row, side)) = self.revived.pop() {
            self.need_parent(row, side);
            self.need_targets(row, side, None);
        }
        self.contested.sort_unstable();
    }

    fn losses_by(&self, side: Side) -> FxHashMap<RowId, Loss> {
        let table = self.table;
        let removals = |node: &Node| -> FxHashMap<Address, String> {
            let entries = node.overrides().filter(|entry| entry.field.segments().is_empty() && is_removal(entry.value));
            entries.map(|entry| (entry.address, entry.key.as_str().unwrap_or_default().into_owned())).collect()
        };
        let loss = |slot: Slot| {
            let row = table.row(slot, BASE);
            let [base, own, other] = [table.node(row, BASE)?, table.node(row, side)?, table.node(row, opposite(side))?];
            (!table.same_text(row, BASE, side)).then_some(())?;
            let (mut new, old, others) = (removals(own), removals(base), removals(other));
            new.retain(|address, _| !old.contains_key(address) && !others.contains_key(address));
            let is_other_prefab = own.prefab() != base.prefab() && other.prefab() == base.prefab();
            (is_other_prefab || !new.is_empty()).then_some((row, Loss { is_other_prefab, removals: new }))
        };
        table.documents[BASE].slots_with(Flags::PREFAB).filter_map(loss).collect()
    }

    fn need_parent(&mut self, row: RowId, side: Side) {
        let under = self.table.node(row, side).and_then(Node::under).unwrap_or_default();
        self.need(self.table.parent(row, side).unwrap_or(FILE), under.ids(), side);
    }

    /// Keeps what a node of `side` refers to or overrides, where `before` did not.
    fn need_targets(&mut self, row: RowId, side: Side, before: Option<&Node>) {
        let table = self.table;
        let Some(view) = table.view(row, side) else { return };
        let links = |node: &Node, layout: Layout| {
            let mut links = FxHashSet::default();
            table.names.catalog.walk_node(node, layout, table.names.flat(node).as_deref(), &mut |seen| match seen {
                Seen::Node(link) if self.is_at_risk(&link.address, side) => {
                    links.insert((node.field_of(link.value), link.address));
                }
                _ => {}
            });
            links.retain(|(field, _)| field.as_ref().is_none_or(|field| field.member() != "conflicts"));
            links
        };
        let new = links(&view.node, table.documents[side].layout);
        let old = before.filter(|_| !new.is_empty()).map(|node| links(node, table.documents[BASE].layout));
        new.difference(&old.unwrap_or_default()).for_each(|(_, address)| self.need_address(address, side));

        if self.losses[opposite(side)].contains_key(&row) {
            let old: FxHashMap<_, _> =
                before.into_iter().flat_map(Node::overrides).map(|entry| (entry.key.as_str(), entry.value)).collect();
            for entry in view.node.overrides().filter(|entry| !entry.field.segments().is_empty()) {
                if !same(old.get(&entry.key.as_str()).copied(), Some(entry.value)) {
                    self.need(row, entry.address.ids(), side);
                }
            }
        }
    }

    /// Keeps what the file's own members newly refer to, the nodes that its new conflicts are about, and those
    /// that it chose to keep.
    fn need_for_file(&mut self, side: Side) {
        let table = self.table;
        let [old, new] = [BASE, side].map(|side| {
            let (document, mut targets) = (table.documents[side], FxHashSet::default());
            for (key, value) in file_members(document, Layout::Tree) {
                table.names.catalog.walk(&Shape::Any, value, &mut |seen| {
                    if let Seen::Node(link) = seen {
                        targets.insert((key.to_string(), link.address));
                    }
                });
            }
            for conflict in document.conflicts() {
                targets.extend(conflict.subject.id().map(|id| (conflict.at, id.into())));
            }
            targets
        });
        new.difference(&old).for_each(|(_, address)| self.need_address(address, side));

        // To settle a deletion by keeping the node changes nothing in it, but is a choice as much as an edit is.
        let [before, now] = [BASE, side].map(|side| {
            let conflicts = table.documents[side].conflicts().into_iter();
            let contested = conflicts.filter(|conflict| matches!(conflict.subject, Subject::Node(_)));
            contested.filter_map(|conflict| conflict.subject.id()).collect::<FxHashSet<_>>()
        });
        for slot in before.difference(&now).filter_map(|&id| table.documents[side].slot_of(id)) {
            self.need(table.row(slot, side), &[], side);
        }
    }

    /// The node of `side` that an address starts at, and the address inside its prefab.
    fn locate<'a>(&self, address: &'a Address, side: Side) -> Option<(RowId, &'a [NodeId])> {
        let (document, (first, inner)) = (self.table.documents[side], address.ids().split_first()?);
        let in_variant = || {
            let root = document.tree.first(Slot::FILE).filter(|&root| document.is_variant_root(root))?;
            Some((root, address.ids())).filter(|_| document.node(root).has(Flags::PREFAB))
        };
        let (slot, inner) = document.slot_of(*first).map(|slot| (slot, inner)).or_else(in_variant)?;
        Some((self.table.row(slot, side), inner))
    }

    fn is_at_risk(&self, address: &Address, side: Side) -> bool {
        let is_at_risk = |(row, _): (RowId, _)| !self.kept[row] || self.losses[opposite(side)].contains_key(&row);
        self.locate(address, side).is_some_and(is_at_risk)
    }

    fn need_address(&mut self, address: &Address, side: Side) {
        if let Some((row, inner)) = self.locate(address, side) {
            self.need(row, inner, side);
        }
    }

    /// Notes that `side` needs a node, or the one at `inner` of an instance, whatever the other side did to it.
    fn need(&mut self, row: RowId, inner: &[NodeId], side: Side) {
        let (table, other) = (self.table, opposite(side));
        if !self.kept[row] {
            let is_deleted = |row: &RowId| table.is_deleted_only_by(*row, other);
            let top = std::iter::successors(Some(row), |&row| table.parent(row, side).filter(is_deleted)).last();
            self.contested.extend(top);
            let mut open = Vec::from_iter(top);
            while let Some(row) = open.pop() {
                self.kept[row] = true;
                self.revived.push((row, side));
                open.extend(table.children(row, side).filter(is_deleted));
            }
        }
        let Some(loss) = self.losses[other].get(&row).filter(|_| !inner.is_empty()) else { return };
        let flat = table.node(row, other).and_then(|node| table.names.flat(node));
        let found = flat.as_ref().and_then(|flat| flat.find(inner));
        let ancestors = flat.iter().flat_map(|flat| {
            let parent = |&index: &u32| (index > 0).then(|| flat.nodes[index as usize].parent);
            std::iter::successors(found, parent).map(|index| flat.nodes[index as usize].address.ids())
        });
        let above = (1..=inner.len()).map(|len| &inner[..len]).chain(ancestors);
        let removals = above.filter_map(|address| loss.removals.get(address));
        let removals = removals.map(|key| FieldPath::from_iter(["overrides", key]));
        let spared = self.spared.entry(row).or_default();
        for field in removals.chain((loss.is_other_prefab && found.is_none()).then(|| "prefab".into())) {
            if !spared.contains(&field) {
                spared.push(field);
            }
        }
    }
}
