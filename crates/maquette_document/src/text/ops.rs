//! The smallest changes to a document. Each gives back its inverse, and every edit is made of them.

use std::collections::hash_map::Entry;

use super::{Document, Flags, Node, Position, Slot};

#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// Gives a slot other text.
    Text(Slot, Node),
    /// Makes a slot part of the file, or not.
    Alive(Slot, bool),
    /// Moves a slot's text, or takes it out, and gives it a rank.
    Write(Slot, Option<Position>, u32),
    /// Moves a slot in the hierarchy, or takes it out.
    Link(Slot, Option<Position>),
}

impl Op {
    pub fn slot(&self) -> Slot {
        match *self {
            Op::Text(slot, _) | Op::Alive(slot, _) | Op::Write(slot, ..) | Op::Link(slot, _) => slot,
        }
    }
}

impl Document {
    /// Makes room for a node that is not yet part of the file.
    pub(crate) fn allocate(&mut self, node: Node) -> Slot {
        self.nodes.push(node);
        self.alive.push(false);
        self.ranks.push(0);
        self.written.resize(self.nodes.len());
        self.tree.resize(self.nodes.len());
        Slot(self.nodes.len() as u32 - 1)
    }

    pub(crate) fn perform(&mut self, op: Op) -> Op {
        match op {
            Op::Text(slot, node) => {
                let alive = self.alive[slot.index()];
                self.set_alive(slot, false);
                let old = std::mem::replace(&mut self.nodes[slot.index()], node);
                self.set_alive(slot, alive);
                Op::Text(slot, old)
            }
            Op::Alive(slot, alive) => Op::Alive(slot, self.set_alive(slot, alive)),
            Op::Write(slot, position, rank) => {
                let old = self.written.detach(slot);
                position.inspect(|&position| self.written.attach(slot, position));
                Op::Write(slot, old, std::mem::replace(&mut self.ranks[slot.index()], rank))
            }
            Op::Link(slot, position) => {
                let old = self.tree.detach(slot);
                position.inspect(|&position| self.tree.attach(slot, position));
                Op::Link(slot, old)
            }
        }
    }

    fn set_alive(&mut self, slot: Slot, alive: bool) -> bool {
        let was = std::mem::replace(&mut self.alive[slot.index()], alive);
        match (was, alive) {
            (false, true) => self.enter(slot),
            (true, false) => self.leave(slot),
            _ => {}
        }
        was
    }

    /// Adds a slot's share to the totals, or takes it off. Tells whether it holds a node.
    #[inline]
    fn tally(&mut self, slot: Slot, sign: isize) -> bool {
        let node = &self.nodes[slot.index()];
        let is_node = slot != Slot::FILE && !node.has(Flags::JUNK);
        let add = |total: &mut usize, share: usize| *total = total.wrapping_add_signed(sign * share as isize);
        // One more byte for a comma.
        add(&mut self.totals.bytes, node.len() + 1);
        add(&mut self.totals.nodes, is_node.into());
        add(&mut self.totals.without_id, (is_node && !node.has(Flags::ID_MEMBER)).into());
        add(&mut self.totals.damaged, node.has(Flags::DAMAGED | Flags::JUNK).into());
        add(&mut self.totals.instances, node.has(Flags::PREFAB).into());
        is_node
    }

    /// Counts a slot and indexes its id.
    #[inline]
    pub(super) fn enter(&mut self, slot: Slot) {
        if self.tally(slot, 1) {
            let id = self.node(slot).id();
            match self.by_id.entry(id) {
                Entry::Vacant(entry) => _ = entry.insert(slot),
                Entry::Occupied(_) => self.shared_ids.entry(id).or_default().push(slot),
            }
        }
    }

    fn leave(&mut self, slot: Slot) {
        if !self.tally(slot, -1) {
            return;
        }
        let id = self.node(slot).id();
        let Entry::Occupied(mut others) = self.shared_ids.entry(id) else {
            self.by_id.remove(&id);
            return;
        };
        match others.get().iter().rposition(|&other| other == slot) {
            Some(index) => _ = others.get_mut().swap_remove(index),
            None => self.by_id.extend(others.get_mut().pop().map(|heir| (id, heir))),
        }
        if others.get().is_empty() {
            others.remove();
        }
    }
}
