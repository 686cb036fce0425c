//! Cheap handles to the nodes of one open scene.

use crate::text::Slot;

/// A node of one [`Resolved`](crate::Resolved), inherited or not. Unlike an id, it is never shared.
///
/// A key lasts through edits, removal and undo. It changes when the node's prefab changes or the document is
/// replaced, and [`Changes::rekeyed`](crate::Changes::rekeyed) then tells how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeKey {
    pub(crate) slot: Slot,
    /// The node's place in the flattened prefab; 0 for a node that the file itself holds.
    pub(crate) inner: u32,
}

impl NodeKey {
    #[inline]
    pub(crate) fn own(slot: Slot) -> Self {
        Self { slot, inner: 0 }
    }
}

/// A table with a value for some nodes of one scene, as quick as an array.
#[derive(Clone, Debug)]
pub struct NodeMap<T> {
    own: Vec<Option<T>>,
    inherited: Vec<Vec<Option<T>>>,
}

impl<T> Default for NodeMap<T> {
    fn default() -> Self {
        Self { own: Vec::new(), inherited: Vec::new() }
    }
}

impl<T> NodeMap<T> {
    /// The value for `key`.
    #[inline]
    pub fn get(&self, key: NodeKey) -> Option<&T> {
        match key.inner {
            0 => self.own.get(key.slot.index())?.as_ref(),
            inner => self.inherited.get(key.slot.index())?.get(inner as usize)?.as_ref(),
        }
    }

    /// The place of the value for `key`.
    #[inline]
    pub fn entry(&mut self, key: NodeKey) -> &mut Option<T> {
        match key.inner {
            0 => grown(&mut self.own, key.slot.index()),
            inner => grown(grown(&mut self.inherited, key.slot.index()), inner as usize),
        }
    }

    /// Every key that has a value, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = (NodeKey, &T)> {
        let own = (0..).zip(&self.own).map(|(slot, value)| (NodeKey::own(Slot(slot)), value));
        let inherited = (0..).zip(&self.inherited).flat_map(|(slot, values)| {
            (0..).zip(values).map(move |(inner, value)| (NodeKey { slot: Slot(slot), inner }, value))
        });
        own.chain(inherited).filter_map(|(key, value)| Some((key, value.as_ref()?)))
    }
}

#[inline]
fn grown<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize_with((index + 1).next_multiple_of(16), T::default);
    }
    &mut items[index]
}
