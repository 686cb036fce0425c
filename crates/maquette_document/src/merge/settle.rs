//! Settling conflicts: applying one side of each, and dropping its record.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Choice, Conflict, Subject,
    conflict::is_overridden,
    table::{BASE, OURS, Side, THEIRS},
    view::{Names, View, align, data_members, named, same},
};
use crate::{
    asset_path::Origin,
    edit::{EditError, Editing},
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf, Kind},
    resolve::{Library, NodeKey, Resolved, is_removal},
    text::{Document, Flags, Layout, Node, Position, Slot},
};

/// A node's new parent, and the inherited node of that to go beneath.
type NewParent = (Slot, Option<Address>);

/// The conflicts of a scene, and which of them are being settled.
struct Settling {
    conflicts: Vec<Conflict>,
    chosen: Vec<bool>,
    side: Side,
    /// The records of each node's parent.
    moves: FxHashMap<NodeId, Vec<usize>>,
}

impl Settling {
    fn value(&self, index: usize) -> Option<Json<'_>> {
        let conflict = &self.conflicts[index];
        [&conflict.base, &conflict.ours, &conflict.theirs][self.side].as_ref().map(JsonBuf::as_json)
    }

    fn chosen(&self) -> impl Iterator<Item = (&Subject, Option<Json<'_>>)> {
        let indices = (0..self.chosen.len()).filter(|&index| self.chosen[index]);
        indices.map(|index| (&self.conflicts[index].subject, self.value(index)))
    }

    fn deletions(&self) -> Vec<NodeId> {
        let deleted = |(subject, value): (&Subject, Option<Json>)| match *subject {
            Subject::Node(id) if value.is_none() => Some(id),
            _ => None,
        };
        self.chosen().filter_map(deleted).collect()
    }

    /// Settles a node's parent too, and tells whether that is news.
    fn choose_move(&mut self, id: NodeId) -> bool {
        let indices = self.moves.get(&id).into_iter().flatten();
        indices.filter(|&&index| !std::mem::replace(&mut self.chosen[index], true)).count() > 0
    }
}

/// The base with the values that it had before those of its conflicts which both sides have settled, if there are any.
///
/// It holds one side of each, so whoever chose that side would seem to have left the matter to the other. Git makes
/// such bases when two branches have merged each other.
pub(super) fn reopened(
    [base, ours, theirs]: [&Document; 3],
    library: &Library,
    origin: &Origin,
) -> Option<Arc<Document>> {
    let conflicts = Some(base.conflicts()).filter(|conflicts| !conflicts.is_empty())?;
    let open: FxHashSet<_> = [ours, theirs].into_iter().flat_map(Document::conflicts).map(|open| open.at).collect();
    let is_settled =
        |conflict: &Conflict| !open.contains(&conflict.at) && !matches!(conflict.subject, Subject::Node(_));
    let chosen = Some(conflicts.iter().map(is_settled).collect::<Vec<_>>()).filter(|chosen| chosen.contains(&true))?;
    let mut scene = Resolved::new(base.clone(), origin.clone(), library).ok()?;
    scene.edit_with(|editing| editing.settle(conflicts, chosen, Some(BASE))).ok()?;
    Some(scene.document)
}

impl Editing<'_> {
    /// See [`Edit::Resolve`](crate::Edit::Resolve).
    pub(crate) fn resolve(&mut self, at: Option<&str>, choice: Choice) -> Result<(), EditError> {
        let conflicts = self.document().conflicts();
        let is_exact = conflicts.iter().any(|conflict| Some(&*conflict.at) == at);
        let is_meant = |own: &str, at: &str| {
            own.strip_prefix(at).is_some_and(|rest| rest.is_empty() || (!is_exact && rest.starts_with('/')))
        };
        let chosen: Vec<_> = conflicts.iter().map(|conflict| at.is_none_or(|at| is_meant(&conflict.at, at))).collect();
        if !chosen.contains(&true) {
            return at.map_or(Ok(()), |at| Err(EditError::NoSuchConflict(at.to_owned())));
        }
        let side = match choice {
            Choice::Ours => Some(OURS),
            Choice::Theirs => Some(THEIRS),
            Choice::Keep => None,
        };
        self.settle(conflicts, chosen, side)
    }

    /// Applies `side`, if there is one, of the `chosen` among the file's `conflicts`, and drops their records.
    fn settle(&mut self, conflicts: Vec<Conflict>, chosen: Vec<bool>, side: Option<Side>) -> Result<(), EditError> {
        let mut moves = FxHashMap::<_, Vec<_>>::default();
        for (index, conflict) in conflicts.iter().enumerate() {
            if let Subject::Parent(id) = conflict.subject {
                moves.entry(id).or_default().push(index);
            }
        }
        let mut settling = Settling { conflicts, chosen, side: side.unwrap_or(OURS), moves };
        let slots: Vec<_> =
            settling.conflicts.iter().map(|conflict| self.document().slot_of(conflict.subject.id()?)).collect();
        if side.is_some() {
            self.apply_side(&mut settling)?;
        }
        // The records about a node go with it.
        let is_open =
            |index: usize| !settling.chosen[index] && slots[index].is_none_or(|slot| self.document().is_node(slot));
        let records = self.document().member("conflicts").map(Json::to_buf);
        let records = records.iter().flat_map(|records| records.as_json().items()).enumerate();
        let open: Vec<_> = records.filter(|&(index, _)| is_open(index)).map(|(_, record)| record).collect();
        self.write_records(&open)
    }

    fn apply_side(&mut self, settling: &mut Settling) -> Result<(), EditError> {
        self.settle_parents(settling)?;
        let (library, origin) = (self.scene.library().clone(), self.scene.origin().clone());
        let names = Names::new(&library, &origin);
        // Whether a node is an instance decides where its other fields go.
        let is_prefab =
            |subject: &Subject| matches!(subject, Subject::Field { field, .. } if field.member() == "prefab");
        let (prefabs, others): (Vec<_>, Vec<_>) = settling.chosen().partition(|(subject, _)| is_prefab(subject));
        for (subject, value) in prefabs.into_iter().chain(others) {
            match (subject, value) {
                (Subject::Field { id, .. }, None) if self.document().slot_of(*id).is_none() => {}
                (Subject::Field { id, inner, field }, _) => {
                    let slot = self.slot_for(*id)?;
                    let view = names.view(self.document(), slot);
                    for (field, value) in places(&view, inner, &names.modern_path(&view.node, inner, field), value) {
                        self.set_data(slot, &field, value)?;
                    }
                }
                (Subject::Node(id), Some(members)) if members.kind() == Kind::Object => {
                    self.set_members(self.slot_for(*id)?, members)?;
                }
                (Subject::Order(parent), Some(order)) => {
                    self.reorder(parent.map_or(Ok(Slot::FILE), |id| self.slot_for(id))?, order)?;
                }
                (Subject::File(field), _) if !field.segments().is_empty() => self.set_file_data(field, value)?,
                _ => {}
            }
        }
        for (_, main) in settling.chosen().filter(|(subject, _)| **subject == Subject::Main) {
            self.flag_main(main.and_then(Address::from_reference).as_ref())?;
        }
        for id in settling.deletions() {
            let Some(slot) = self.document().slot_of(id) else { continue };
            if self.layout() != Layout::List && self.document().tree.parent(slot) == Some(Slot::FILE) {
                return Err(EditError::Root);
            }
            self.delete(slot)?;
        }
        Ok(())
    }

    fn slot_for(&self, id: NodeId) -> Result<Slot, EditError> {
        self.document().slot_of(id).ok_or_else(|| EditError::NoSuchNode(id.into()))
    }

    /// Moves the chosen nodes, and with them those whose conflicts stand in the way: in a loop, or in a subtree that
    /// is to be deleted. A transform is settled with the parent that it is relative to.
    fn settle_parents(&mut self, settling: &mut Settling) -> Result<(), EditError> {
        let document = self.document();
        for top in settling.deletions().into_iter().filter_map(|id| document.slot_of(id)) {
            document.tree.subtree(top).for_each(|(slot, _)| _ = settling.choose_move(document.node(slot).id()));
        }
        let mut moves = loop {
            let parents = self.new_parents(settling)?;
            let up = |slot: &Slot| parents.get(slot).map(|new| new.0).or(document.tree.parent(*slot))?.node();
            let (mut moves, mut looped) = (Vec::new(), Vec::new());
            for (&slot, parent) in &parents {
                let mut passed = FxHashSet::default();
                match std::iter::successors(Some(slot), up).find(|&ancestor| !passed.insert(ancestor)) {
                    Some(again) if again == slot => looped.extend(passed),
                    Some(_) => {}
                    None => moves.push((passed.len(), slot, parent.clone())),
                }
            }
            let Some(&first) = looped.iter().filter(|slot| parents.contains_key(slot)).min() else { break moves };
            if looped.iter().filter(|&&slot| settling.choose_move(document.node(slot).id())).count() == 0 {
                return Err(EditError::Loop(self.node(NodeKey::own(first))?.path()));
            }
        };
        for (index, conflict) in settling.conflicts.iter().enumerate() {
            if let Subject::Field { id, inner, field } = &conflict.subject
                && inner.ids().is_empty()
                && field.segments() == ["transform"]
            {
                settling.chosen[index] |= settling.moves.get(id).into_iter().flatten().any(|&of| settling.chosen[of]);
            }
        }
        // From the top down, so that no step passes through a loop.
        moves.sort_unstable();
        for (_, slot, (parent, under)) in &moves {
            let document = self.document();
            if document.tree.parent(*slot) != Some(*parent) || document.lost_parent(*slot).is_some() {
                self.relocate(*slot, Position { parent: *parent, before: None })?;
            }
            self.set_under(*slot, under.clone())?;
        }
        if self.layout() != Layout::List && self.document().tree.children(Slot::FILE).nth(1).is_some() {
            return Err(EditError::Root);
        }
        self.scene.settle();
        moves.iter().try_for_each(|(_, slot, _)| self.check_placed(NodeKey::own(*slot)))
    }

    fn new_parents(&self, settling: &Settling) -> Result<FxHashMap<Slot, NewParent>, EditError> {
        let mut parents = FxHashMap::default();
        for (subject, value) in settling.chosen() {
            let (&Subject::Parent(id), Some(value)) = (subject, value) else { continue };
            let (slot, address) = (self.slot_for(id)?, Address::from_reference(value));
            let parent = match address {
                _ if self.document().parent_address(slot) == address && self.document().lost_parent(slot).is_some() => {
                    continue;
                }
                None => (Slot::FILE, None),
                Some(address) => {
                    let (parent, inner) =
                        self.scene.split(address.ids()).ok_or_else(|| EditError::NoSuchNode(address.clone()))?;
                    (parent, (!inner.is_empty()).then(|| inner.iter().copied().collect()))
                }
            };
            parents.insert(slot, parent);
        }
        Ok(parents)
    }

    /// Gives a node exactly these members, besides its id and place.
    fn set_members(&mut self, slot: Slot, members: Json) -> Result<(), EditError> {
        let node = self.document().node(slot).clone();
        let rows = align([data_members(self.document(), slot, &node), named(members.members()).collect()]);
        let mut changed = rows.into_iter().filter(|(_, [old, new])| !same(*old, *new));
        changed.try_for_each(|(key, [_, new])| self.set_data(slot, &FieldPath::from_iter([key]), new))
    }

    /// Sorts the children that `order` lists into the places that they hold. Others stay where they are.
    fn reorder(&mut self, parent: Slot, order: Json) -> Result<(), EditError> {
        let (document, mut is_listed) = (self.document(), FxHashSet::default());
        let listed = order.items().filter_map(|item| document.slot_of(NodeId::from_json(item.get("$node")?)?));
        let listed: Vec<_> =
            listed.filter(|&slot| document.tree.parent(slot) == Some(parent) && is_listed.insert(slot)).collect();
        let mut listed = listed.into_iter();
        let place = |slot| if is_listed.contains(&slot) { listed.next() } else { Some(slot) };
        let children: Vec<_> = document.tree.children(parent).map(place).collect();
        self.arrange(parent, &children, |_, _, _| Err(EditError::Gone))
    }
}

/// What to write in a node's text, as the file spells it, to give a record's field this value.
fn places<'v>(
    view: &View,
    inner: &Address,
    field: &FieldPath,
    value: Option<Json<'v>>,
) -> Vec<(FieldPath, Option<Json<'v>>)> {
    let (node, is_own) = (&view.node, inner.ids().is_empty());
    if is_own && !(node.has(Flags::PREFAB) && is_overridden(field)) {
        return vec![(view.spell(field), value)];
    }
    // An instance does not read its own `props`, which are left from before one side made it an instance.
    let stale = (is_own && node.get(field).is_some()).then(|| (view.spell(field), None));
    stale.into_iter().chain([(view.spell(&override_for(node, inner, field)), value)]).collect()
}

/// The override for exactly this field, unless there is none and a wider one holds it.
fn override_for(node: &Node, inner: &Address, field: &FieldPath) -> FieldPath {
    let holders = node.overrides().filter(|entry| {
        let is_wider = !entry.field.segments().is_empty() && field.starts_with(&entry.field);
        let can_hold = entry.value.kind() == Kind::Object && !is_removal(entry.value);
        entry.address == *inner && (entry.field == *field || (is_wider && can_hold))
    });
    match holders.max_by_key(|entry| entry.field.segments().len()) {
        Some(entry) => {
            let rest = field.segments()[entry.field.segments().len()..].iter().map(String::as_str);
            ["overrides", &entry.key.as_str().unwrap_or_default()].into_iter().chain(rest).collect()
        }
        None => FieldPath::from_iter(["overrides", &field.after(inner.ids())]),
    }
}
