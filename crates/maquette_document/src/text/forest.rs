//! Ordered trees as linked lists, so that no change costs more in a larger scene.

/// The place of a node in a document's table. It stays the same through edits, removal and undo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl Slot {
    /// The file itself: the parent of the top-level nodes.
    pub const FILE: Slot = Slot(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The file is nobody's child or sibling, so in those links it stands for none.
    #[inline]
    pub fn node(self) -> Option<Slot> {
        (self != Self::FILE).then_some(self)
    }
}

/// A place among the children of `parent`: before a sibling, or last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub parent: Slot,
    pub before: Option<Slot>,
}

#[derive(Clone, Copy)]
struct Links {
    parent: Slot,
    first: Slot,
    last: Slot,
    prev: Slot,
    next: Slot,
}

const DETACHED: Slot = Slot(u32::MAX);
const ALONE: Links =
    Links { parent: DETACHED, first: Slot::FILE, last: Slot::FILE, prev: Slot::FILE, next: Slot::FILE };

#[derive(Clone, Default)]
pub(crate) struct Forest(Vec<Links>);

impl Forest {
    /// Drops slots from the end, or adds detached ones.
    #[inline]
    pub fn resize(&mut self, len: usize) {
        self.0.resize(len, ALONE);
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    #[inline]
    fn links(&self, slot: Slot) -> &Links {
        self.0.get(slot.index()).unwrap_or(&ALONE)
    }

    #[inline]
    pub fn parent(&self, slot: Slot) -> Option<Slot> {
        Some(self.links(slot).parent).filter(|&parent| parent != DETACHED)
    }

    #[inline]
    pub fn first(&self, slot: Slot) -> Option<Slot> {
        self.links(slot).first.node()
    }

    #[inline]
    pub fn next(&self, slot: Slot) -> Option<Slot> {
        self.links(slot).next.node()
    }

    #[inline]
    pub fn prev(&self, slot: Slot) -> Option<Slot> {
        self.links(slot).prev.node()
    }

    pub fn position(&self, slot: Slot) -> Option<Position> {
        Some(Position { parent: self.parent(slot)?, before: self.next(slot) })
    }

    /// The sibling that comes just before `position`.
    #[inline]
    pub fn preceding(&self, position: Position) -> Option<Slot> {
        position.before.map_or(self.links(position.parent).last.node(), |before| self.prev(before))
    }

    pub fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> + Clone {
        std::iter::successors(self.first(slot), |&child| self.next(child))
    }

    /// `top` and all beneath it, parents first, each with its depth below `top`.
    pub fn subtree(&self, top: Slot) -> impl Iterator<Item = (Slot, usize)> {
        std::iter::successors(Some((top, 0)), move |&(mut slot, mut depth)| {
            if let Some(first) = self.first(slot) {
                return Some((first, depth + 1));
            }
            while slot != top {
                if let Some(next) = self.next(slot) {
                    return Some((next, depth));
                }
                (slot, depth) = (self.parent(slot)?, depth - 1);
            }
            None
        })
    }

    /// Links in a detached slot.
    #[inline]
    pub fn attach(&mut self, slot: Slot, position: Position) {
        let (prev, next) = (self.preceding(position).unwrap_or_default(), position.before.unwrap_or_default());
        self.0[slot.index()].parent = position.parent;
        self.join(position.parent, prev, slot);
        self.join(position.parent, slot, next);
    }

    /// Unlinks a slot, which keeps its children, and tells where it was.
    pub fn detach(&mut self, slot: Slot) -> Option<Position> {
        let position = self.position(slot)?;
        let Links { first, last, prev, next, .. } = *self.links(slot);
        self.join(position.parent, prev, next);
        self.0[slot.index()] = Links { first, last, ..ALONE };
        Some(position)
    }

    /// Forgets the children of `slot`.
    pub fn clear_children(&mut self, slot: Slot) {
        self.join(slot, Slot::FILE, Slot::FILE);
    }

    /// Makes two slots neighbours; where one is none, the other ends the list.
    #[inline]
    fn join(&mut self, parent: Slot, left: Slot, right: Slot) {
        match left.node() {
            Some(left) => self.0[left.index()].next = right,
            None => self.0[parent.index()].first = right,
        }
        match right.node() {
            Some(right) => self.0[right.index()].prev = left,
            None => self.0[parent.index()].last = left,
        }
    }
}
