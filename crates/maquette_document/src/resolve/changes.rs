//! Keeping track of what changed in a scene, so that a world can follow at the cost of the change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    NodeKey, Resolved,
    instance::{Instance, Unit},
};
use crate::{
    id::Address,
    text::{Document, Flags, Node, Op, Slot},
};

/// How a scene differs from what it was at the last [`Resolved::take_changes`].
#[derive(Debug, Default)]
pub struct Changes {
    /// Nodes that are gone, by their old key and address.
    pub removed: Vec<(NodeKey, Address)>,
    /// The old and new key of each node that stays under another.
    pub rekeyed: Vec<(NodeKey, NodeKey)>,
    /// Nodes that are new.
    pub added: Vec<NodeKey>,
    /// Nodes whose own members may differ, each with what [`NodeRef::to_node`](crate::NodeRef::to_node) gave before.
    pub changed: Vec<(NodeKey, Node)>,
    /// Further addresses of nodes, such as `41/0` for the instance `41`, that came or went.
    pub aliases: Vec<Address>,
    /// Nodes that stay under another parent.
    pub moved: Vec<NodeKey>,
    /// Nodes that gained children or may have them in another order. `None` is the top level.
    pub reordered: Vec<Option<NodeKey>>,
    /// Whether any node that stays may have moved, to another parent or among its siblings.
    pub has_moves: bool,
}

impl Changes {
    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.rekeyed.is_empty() && self.changed.is_empty() && self.reordered.is_empty()
    }
}

/// The smallest change to a scene. Performing one gives its inverse.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Op(Op),
    Document(Arc<Document>),
}

#[derive(Clone, Default)]
pub(super) struct Pending {
    /// What each slot that was touched held before; `None` if it held no node.
    before: FxHashMap<Slot, Option<Before>>,
    /// Nodes of replaced documents that have no slot in this one.
    gone: Vec<Before>,
    /// Instances that no longer match the document.
    stale: Vec<Slot>,
}

#[derive(Clone)]
struct Before {
    slot: Slot,
    node: Node,
    instance: Option<Arc<Instance>>,
    is_variant: bool,
    parent: Option<NodeKey>,
    /// Whether its place among its siblings may have changed since.
    shifted: bool,
}

impl Before {
    fn unit(&self) -> Unit<'_> {
        Unit { node: &self.node, instance: self.instance.as_deref(), is_variant: self.is_variant }
    }
}

impl Resolved {
    fn snapshot(&self, slot: Slot) -> Option<Before> {
        self.document.is_node(slot).then(|| Before {
            slot,
            node: self.document.node(slot).clone(),
            instance: self.instances.get(slot.index()).cloned().flatten(),
            is_variant: self.unit(slot).is_variant,
            parent: self.parent_key(NodeKey::own(slot)),
            shifted: false,
        })
    }

    fn touch(&mut self, slot: Slot) {
        if !self.pending.before.contains_key(&slot) {
            self.pending.before.insert(slot, self.snapshot(slot));
        }
    }

    /// Notes that an instance is about to change, and with it the parent of each child that has an `under`.
    pub(super) fn touch_instance(&mut self, slot: Slot) {
        self.touch(slot);
        let document = self.document.clone();
        let guests = document.tree.children(slot).filter(|&child| document.node(child).has(Flags::UNDER));
        guests.for_each(|child| self.touch(child));
    }

    fn mark_stale(&mut self, slot: Slot) {
        let node = self.document.node(slot);
        self.pending.stale.extend((node.has(Flags::PREFAB) || self.document.is_baked()).then_some(slot));
        self.pending.stale.extend(self.document.tree.parent(slot).filter(|_| node.has(Flags::UNDER)));
    }

    /// Takes one step. Instances are out of date until [`Resolved::settle`].
    pub(crate) fn perform(&mut self, step: Step) -> Step {
        let op = match step {
            Step::Op(op) => op,
            Step::Document(document) => {
                let old = self.document.clone();
                self.become_(Self::unchecked(document, self.origin().clone(), self.library().clone()));
                return Step::Document(old);
            }
        };
        let slot = op.slot();
        self.touch(slot);
        if let (Op::Link(..), Some(Some(before))) = (&op, self.pending.before.get_mut(&slot)) {
            before.shifted = true;
        }
        self.mark_stale(slot);
        let inverse = Arc::make_mut(&mut self.document).perform(op);
        self.mark_stale(slot);
        Step::Op(inverse)
    }

    /// Brings instances up to date with the steps taken.
    pub(crate) fn settle(&mut self) {
        let mut stale = std::mem::take(&mut self.pending.stale);
        stale.sort_unstable();
        stale.dedup();
        for slot in stale {
            self.touch_instance(slot);
            self.instantiate(slot);
        }
    }

    /// Turns into `fresh`, pairing the nodes of the two by id.
    pub(super) fn become_(&mut self, mut fresh: Resolved) {
        self.settle();
        let mut gone = std::mem::take(&mut self.pending.gone);
        let mut earlier = std::mem::take(&mut self.pending.before);
        let (old, new) = (&self.document, &fresh.document);
        let mut before = FxHashMap::with_capacity_and_hasher(new.node_count(), Default::default());
        for (old_slot, new_slot) in old.pair_by_id(new) {
            let state = old_slot.and_then(|slot| earlier.remove(&slot).unwrap_or_else(|| self.snapshot(slot)));
            let Some(new_slot) = new_slot else {
                gone.extend(state);
                continue;
            };
            let left = |document: &Document, slot| document.tree.prev(slot).map(|left| document.node(left).id());
            let shifted = old_slot.is_some_and(|old_slot| left(old, old_slot) != left(new, new_slot));
            before.insert(new_slot, state.map(|state| Before { shifted: state.shifted || shifted, ..state }));
        }
        gone.extend(earlier.into_values().flatten());
        fresh.pending = Pending { before, gone, stale: Vec::new() };
        *self = fresh;
    }

    /// What changed since this was last called, or since the scene was opened.
    pub fn take_changes(&mut self) -> Changes {
        let Pending { before, gone, .. } = std::mem::take(&mut self.pending);
        let mut slots: Vec<_> = before.iter().collect();
        slots.sort_unstable_by_key(|&(&slot, _)| slot);
        let mut comparison = Comparison { scene: self, changes: Changes::default(), parents: Vec::new() };
        gone.iter().for_each(|before| comparison.compare(Some(before), None));
        for (&slot, before) in slots {
            comparison.compare(before.as_ref(), Some(slot).filter(|&slot| self.document.is_node(slot)));
        }
        comparison.finish()
    }
}

struct Comparison<'a> {
    scene: &'a Resolved,
    changes: Changes,
    /// Each node that stays, with the old key of its parent, and whether its place among its siblings may differ.
    parents: Vec<(NodeKey, Option<NodeKey>, bool)>,
}

impl Comparison<'_> {
    fn compare(&mut self, before: Option<&Before>, slot: Option<Slot>) {
        let (Some(before), Some(slot)) = (before, slot) else {
            before.inspect(|before| before.unit().inners().for_each(|inner| self.remove(before, inner)));
            slot.inspect(|&slot| {
                self.changes.added.extend(self.scene.unit(slot).inners().map(|inner| NodeKey { slot, inner }))
            });
            return;
        };
        let (old, new) = (before.unit(), self.scene.unit(slot));
        self.pair(before, 0, NodeKey::own(slot));
        self.parents.push((NodeKey::own(slot), before.parent, before.shifted));
        let same_flat = old.flat().map(Arc::as_ptr) == new.flat().map(Arc::as_ptr);
        let instances = old.instance.zip(new.instance).filter(|(old, new)| old.removed == new.removed);
        if let Some((old, new)) = instances.filter(|_| same_flat && before.slot == slot) {
            let mut patched: Vec<_> = old.patched.keys().chain(new.patched.keys()).copied().collect();
            patched.sort_unstable();
            patched.dedup();
            for inner in patched.into_iter().filter(|&inner| inner > 0 && new.has(inner)) {
                self.pair(before, inner, NodeKey { slot, inner });
            }
            return;
        }
        let aliases = |unit: Unit| -> FxHashSet<_> {
            let further = unit.flat().filter(|_| !same_flat).into_iter().flat_map(|flat| flat.further_addresses());
            further.map(|(alias, _)| unit.outer_address(alias.ids())).collect()
        };
        self.changes.aliases.extend(aliases(old).symmetric_difference(&aliases(new)).cloned());
        let mut paired = FxHashSet::default();
        for (inner, shared) in
            old.inners().skip(1).filter_map(|inner| Some((inner, old.flat()?.nodes.get(inner as usize)?)))
        {
            let now = if same_flat { Some(inner) } else { new.flat().and_then(|flat| flat.find(shared.address.ids())) };
            let Some(now) = now.filter(|&now| now > 0 && new.has(now) && paired.insert(now)) else {
                self.remove(before, inner);
                continue;
            };
            let key = NodeKey { slot, inner: now };
            self.pair(before, inner, key);
            let parent = Some(NodeKey { slot: before.slot, inner: shared.parent });
            self.parents.push((key, parent.filter(|_| shared.parent > 0 || old.node.has(Flags::PREFAB)), !same_flat));
        }
        let added = new.inners().skip(1).filter(|inner| !paired.contains(inner));
        self.changes.added.extend(added.map(|inner| NodeKey { slot, inner }));
    }

    fn remove(&mut self, before: &Before, inner: u32) {
        self.changes.removed.push((NodeKey { slot: before.slot, inner }, before.unit().address(inner)));
    }

    fn pair(&mut self, before: &Before, inner: u32, key: NodeKey) {
        let old_key = NodeKey { slot: before.slot, inner };
        self.changes.rekeyed.extend((old_key != key).then_some((old_key, key)));
        let (old, new) = (before.unit(), self.scene.unit(key.slot));
        let ((old_data, was_shared), (data, is_shared)) = (old.data(inner), new.data(key.inner));
        let main =
            |unit: Unit, inner| unit.flat().and_then(|flat| flat.main).filter(|&(main, _)| main == inner).is_some();
        let same = was_shared == is_shared
            && old_data.loads_like(data)
            && (inner > 0 || new.instance.is_none() || old.node.loads_like(new.node))
            && main(old, inner) == main(new, key.inner);
        if !same {
            self.changes.changed.push((key, old.merged(inner, self.scene.catalog()).into_owned()));
        }
    }

    fn finish(self) -> Changes {
        let Self { scene, mut changes, parents } = self;
        changes.added.retain(|&key| Some(key) != scene.hidden_root());
        let removed = changes.removed.iter().map(|&(key, _)| (key, None));
        let fates: FxHashMap<_, _> =
            changes.rekeyed.iter().map(|&(old, new)| (old, Some(new))).chain(removed).collect();
        changes.reordered.extend(changes.added.iter().map(|&key| scene.parent_key(key)));
        for (key, old_parent, shifted) in parents {
            let parent = scene.parent_key(key);
            let moved = old_parent.map(|old| fates.get(&old).copied().unwrap_or(Some(old))) != parent.map(Some);
            changes.moved.extend(moved.then_some(key));
            changes.has_moves |= moved || shifted;
            changes.reordered.extend((moved || shifted).then_some(parent));
        }
        changes.reordered.sort_unstable();
        changes.reordered.dedup();
        changes
    }
}
