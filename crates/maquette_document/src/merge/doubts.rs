//! The cases in which ids do not tell what a side did, so that merging by them would be a guess.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    MergeError,
    table::{BASE, FILE, OURS, RowId, Side, THEIRS, Table, opposite},
};
use crate::{
    catalog::Seen,
    id::NodeId,
    json::{Json, Kind},
    text::{Document, Flags, Layout, Node, Slot},
};

pub(super) fn check(table: &Table) -> Result<(), MergeError> {
    shared_ids(table)?;
    missing_ids(table)?;
    renumbered(table)?;
    let junk = table.documents.map(|document| {
        let slots = document.written.subtree(Slot::FILE).take(if document.totals.damaged > 0 { usize::MAX } else { 0 });
        let junk = slots.map(|(slot, _)| document.node(slot)).filter(|node| node.has(Flags::JUNK));
        junk.map(|node| Json::trusted(node.object_halves()[0])).collect()
    });
    if is_their_change(junk) {
        return Err(MergeError::Damaged("a list of nodes".to_owned()));
    }
    unread_text(table, FILE)
}

fn is_their_change([base, ours, theirs]: [Vec<Json>; 3]) -> bool {
    let same = |other: &[Json]| other.len() == theirs.len() && other.iter().zip(&theirs).all(|(a, b)| a.same_as(*b));
    !same(&base) && !same(&ours)
}

/// Refuses a change of theirs to what loading passes over in one node, since no field would carry it.
pub(super) fn unread_text(table: &Table, row: RowId) -> Result<(), MergeError> {
    let unread = |side: Side| table.slot(row, side).map(|slot| unread(table.documents[side], slot)).unwrap_or_default();
    match is_their_change([BASE, OURS, THEIRS].map(unread)) {
        true if row == FILE => Err(MergeError::Damaged("the file's own members".to_owned())),
        true => Err(MergeError::Damaged(table.path(row))),
        false => Ok(()),
    }
}

/// The values under repeated keys that do not count, and members of the structure that make no sense.
fn unread(document: &Document, slot: Slot) -> Vec<Json<'_>> {
    fn shadowed<'a>(members: impl Iterator<Item = (Json<'a>, Json<'a>)>, found: &mut Vec<Json<'a>>) {
        let mut seen = FxHashMap::default();
        for (key, value) in members {
            found.extend(seen.insert(key.as_str(), value));
            inside(value, found);
        }
    }
    fn inside<'a>(value: Json<'a>, found: &mut Vec<Json<'a>>) {
        if value.text().contains('{') {
            shadowed(value.members(), found);
            value.items().for_each(|item| inside(item, found));
        }
    }
    let (node, layout, mut found) = (document.node(slot), document.layout, Vec::new());
    if slot == Slot::FILE {
        found.extend(document.member("conflicts").filter(|records| records.kind() != Kind::Array));
        if layout == Layout::Bare {
            return found;
        }
    }
    shadowed(node.members(), &mut found);
    if node.has(Flags::DAMAGED) {
        let is_sound = |place: &Json| match layout {
            Layout::List => NodeId::from_json(*place).is_some() || place.as_integer() == Some(-1),
            _ => matches!(place.kind(), Kind::Array | Kind::Null),
        };
        found.extend(node.member(layout.id_key()).filter(|_| !node.has(Flags::ID_VALID)));
        found.extend(node.member(layout.hierarchy_key()).filter(|place| !is_sound(place)));
    }
    found
}

/// Nodes that share an id are paired in order, which holds only while one side leaves them all alone.
fn shared_ids(table: &Table) -> Result<(), MergeError> {
    let shared: FxHashSet<_> = table.documents.iter().flat_map(|document| document.shared_ids.keys()).collect();
    let mut changed = FxHashMap::default();
    for row in table.nodes().filter(|&row| !shared.is_empty() && shared.contains(&table.id(row))) {
        let differs = [(BASE, OURS), (BASE, THEIRS), (OURS, THEIRS)].map(|(a, b)| !is_alike(table, row, a, b));
        let so_far: &mut [bool; 3] = changed.entry(table.id(row)).or_default();
        so_far.iter_mut().zip(differs).for_each(|(so_far, differs)| *so_far |= differs);
        if *so_far == [true; 3] {
            return Err(MergeError::SharedId(table.id(row)));
        }
    }
    Ok(())
}

/// Whether two versions both lack a node, or agree in its data, its parent and its children.
pub(super) fn is_alike(table: &Table, row: RowId, a: Side, b: Side) -> bool {
    (!table.has(row, a) && !table.has(row, b))
        || (table.same_parent(row, a, b)
            && table.children(row, a).eq(table.children(row, b))
            && table.same_data(row, a, b))
}

/// Without ids, nodes are told apart by their rank: among siblings of one name, or in a whole list. Adding, deleting
/// or reordering them hands each one's id to another, and the other side's edit would land on the wrong node.
fn missing_ids(table: &Table) -> Result<(), MergeError> {
    for side in [OURS, THEIRS].into_iter().filter(|&side| !table.documents[side].has_ids()) {
        let is_list = table.documents[side].layout == Layout::List;
        let group = |row: RowId, side: Side| match is_list {
            true => table.has(row, side).then_some((FILE, None)),
            false => Some((table.parent(row, side)?, table.node(row, side)?.name())),
        };
        let text = |row: RowId, side: Side| table.node(row, side).map(|node| node.object_halves());
        let (mut counts, mut texts) = (FxHashMap::<_, [usize; 3]>::default(), FxHashSet::default());
        for row in table.nodes() {
            for version in [BASE, side] {
                group(row, version).into_iter().for_each(|group| counts.entry(group).or_default()[version] += 1);
            }
            texts.insert((group(row, BASE), text(row, BASE)));
        }
        // Entities that were only added at the end of a list have moved none.
        let is_in_base = |row: &RowId| table.has(*row, BASE);
        if is_list && table.nodes().filter(is_in_base).all(|row| table.same_text(row, BASE, side)) {
            continue;
        }
        let mut names = FxHashMap::<_, usize>::default();
        let listed = table.documents[BASE].nodes().filter(|_| is_list);
        listed.filter_map(Node::name).for_each(|name| *names.entry(name).or_default() += 1);
        let has_its_own_name = |row: RowId| {
            let [old, new] = [BASE, side].map(|side| table.node(row, side).and_then(Node::name));
            old == new && old.is_some_and(|name| names.get(&name) == Some(&1))
        };
        let [own, other] = [side, opposite(side)].map(|side| touched(table, side, !is_list));
        for row in table.nodes().filter(|&row| own[row] && other[row] && !has_its_own_name(row)) {
            let Some(count) = group(row, BASE).and_then(|group| counts.get(&group)) else { continue };
            let is_ranked = table.node(row, side).is_none_or(|node| !node.has(Flags::ID_MEMBER));
            let is_another = text(row, side) != text(row, BASE) && texts.contains(&(group(row, BASE), text(row, side)));
            let is_shifted = count[BASE] != count[side] || is_another;
            if is_ranked && is_shifted && count[side] > 0 && count[BASE].max(count[side]) > 1 {
                return Err(MergeError::NoId(table.path(row)));
            }
        }
    }
    Ok(())
}

/// A side that counted its nodes off anew has handed the ids of some to others, which are known by their looks:
/// a node has a new name or pose, and is now just what another was.
fn renumbered(table: &Table) -> Result<(), MergeError> {
    for (side, name) in [(OURS, "our side"), (THEIRS, "their side")] {
        let document = table.documents[side];
        let is_counted = [&document.tree, &document.written].iter().any(|order| {
            let slots = order.subtree(Slot::FILE).skip(1);
            slots.zip(0..).all(|((slot, _), number)| document.node(slot).id().get() == number)
        });
        if !document.has_ids() || !is_counted {
            continue;
        }
        let looks = |row: RowId, side: Side| {
            let node = table.node(row, side)?;
            // References were renumbered too.
            let data = [node.props(), node.component_list()].map(|data| data.filter(|it| !it.text().contains("$node")));
            let pose = node.pose().parts().map(|part| part.to_array().map(f32::to_bits));
            Some(((node.name(), pose), (node.type_key(), node.prefab(), data)))
        };
        let changed = table.nodes().filter(|&row| !table.same_text(row, BASE, side));
        let changed = changed.map(|row| [BASE, side].map(|side| looks(row, side))).filter(|[old, new]| old != new);
        let changed: Vec<_> = changed.collect();
        let lost: FxHashSet<_> = changed.iter().filter_map(|[old, _]| old.as_ref()).collect();
        let is_handed_on = changed.iter().any(|pair| match pair {
            [Some(old), Some(new)] => lost.contains(new) && old.0 != new.0,
            _ => false,
        });
        if is_handed_on && table.nodes().any(|row| !is_alike(table, row, BASE, opposite(side))) {
            return Err(MergeError::Renumbered(name));
        }
    }
    Ok(())
}

/// The ids that a node refers to. In a list, any whole number of unknown data may be one.
fn targets(table: &Table, row: RowId, side: Side) -> FxHashSet<NodeId> {
    let (layout, mut ids) = (table.documents[side].layout, FxHashSet::default());
    let Some(node) = table.node(row, side) else { return ids };
    table.names.catalog.walk_node(node, layout, table.names.flat(node).as_deref(), &mut |seen| match seen {
        Seen::Node(link) => ids.extend(link.address.ids().first()),
        Seen::Loose(number) if layout == Layout::List => ids.extend(NodeId::from_json(number)),
        _ => {}
    });
    ids
}

/// For each node of the base, whether `side` changed it or newly refers to it; with `beneath`, or to any under it.
fn touched(table: &Table, side: Side, beneath: bool) -> Vec<bool> {
    let mut touched = vec![false; table.len()];
    for row in table.nodes().filter(|&row| !table.same_text(row, BASE, side)) {
        let [old, new] = [BASE, side].map(|side| targets(table, row, side));
        let slots = new.difference(&old).filter_map(|&id| table.documents[BASE].slot_of(id));
        slots.for_each(|slot| touched[table.row(slot, BASE)] = true);
    }
    for row in table.nodes().rev() {
        let Some(parent) = table.parent(row, BASE) else { continue };
        touched[row] = touched[row] || !is_alike(table, row, BASE, side);
        touched[parent] |= beneath && touched[row];
    }
    touched
}
