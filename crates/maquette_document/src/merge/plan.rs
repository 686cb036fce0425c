//! A whole merge, worked out before any text changes, and then carried out on our file.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Conflict, MergeError, Subject, doubts,
    hierarchy::Hierarchy,
    order::merge_order,
    recast,
    steps::flagged_main,
    table::{BASE, FILE, OURS, RowId, Side, THEIRS, Table},
    values::{Rules, merge_members},
    view::{data_members, file_members, reference, to_object},
};
use crate::{
    catalog::Shape,
    edit::{EditError, Editing},
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf, Kind},
    limits::{Limit, MAX_DEPTH},
    text::{Document, Layout, Node, Position, Slot},
};

type Writes = Vec<(FieldPath, Option<JsonBuf>)>;

pub(super) struct Plan<'t> {
    table: &'t Table<'t>,
    hierarchy: Hierarchy<'t>,
    file: Writes,
    /// Nodes of ours to change: with today's names first, if their side migrated them.
    nodes: Vec<(Slot, Option<Node>, Writes)>,
    /// Each parent whose children are not ours as they stand, with those that it gets. Parents come first.
    families: Vec<(RowId, Vec<RowId>)>,
    /// The scene's main camera, and how many flags the sides have between them at most.
    main: (Option<Address>, usize),
    conflicts: Vec<Conflict>,
}

const SIDES: [Side; 3] = [BASE, OURS, THEIRS];

impl<'t> Plan<'t> {
    pub fn new(table: &'t Table<'t>) -> Result<Self, MergeError> {
        let (file, nodes, families, main, conflicts) = Default::default();
        let mut plan = Self { table, hierarchy: Hierarchy::new(table), file, nodes, families, main, conflicts };
        recast::check(table, &plan.hierarchy)?;
        plan.merge_file()?;
        plan.merge_main();
        for &row in &plan.hierarchy.contested {
            let stands = SIDES.map(|side| table.has(row, side).then(|| true.into()));
            plan.conflicts.push(Conflict::new(Subject::Node(table.id(row)), stands));
        }
        for row in table.nodes() {
            if plan.hierarchy.kept[row] && table.has(row, THEIRS) {
                plan.merge_node(row)?;
            }
        }
        plan.merge_families()?;

        let is_shared = |id: &_| table.documents.iter().any(|document| document.shared_ids.contains_key(id));
        if let Some(id) = plan.conflicts.iter().filter_map(|conflict| conflict.subject.id()).find(is_shared) {
            return Err(MergeError::SharedId(id));
        }
        let is_taken = table.documents[OURS].member("conflicts").is_some_and(|records| records.kind() != Kind::Array);
        if is_taken && !(plan.conflicts.is_empty() && table.documents[THEIRS].conflicts().is_empty()) {
            return Err(MergeError::Damaged("a file whose `conflicts` is not an array".to_owned()));
        }
        Ok(plan)
    }

    fn merge_file(&mut self) -> Result<(), MergeError> {
        let [base, ours, theirs] = self.table.documents;
        if theirs.layout == Layout::Bare {
            return Ok(());
        }
        let mut members = self.table.documents.map(|document| file_members(document, ours.layout));
        // Each layout counts its own versions.
        if base.layout != ours.layout || theirs.layout != ours.layout {
            members.iter_mut().for_each(|members| members.retain(|(key, _)| key != "version"));
        }
        let merged = merge_members(members, None);
        if ours.layout == Layout::Bare && !(merged.writes.is_empty() && merged.clashes.is_empty()) {
            return Err(MergeError::Bare);
        }
        self.file = merged.writes;
        self.conflicts
            .extend(merged.clashes.into_iter().map(|(field, sides)| Conflict::new(Subject::File(field), sides)));
        Ok(())
    }

    fn merge_main(&mut self) {
        let flags = self.table.documents.map(flagged_main);
        let mut most = flags[OURS].len().max(flags[THEIRS].len());
        let mains = flags.map(|mut flags| flags.pop().map(|(_, _, address)| address));
        let [base, ours, theirs] = &mains;
        if base != ours && base != theirs && ours != theirs {
            let sides = mains.each_ref().map(|main| main.as_ref().map(Address::to_reference));
            self.conflicts.push(Conflict::new(Subject::Main, sides));
            most = 0;
        }
        self.main = (if base == ours { theirs } else { ours }.clone(), most);
    }

    /// Merges the parent and the members of a node that their side has.
    fn merge_node(&mut self, row: RowId) -> Result<(), MergeError> {
        let (table, is_disputed) = (self.table, self.hierarchy.is_disputed(row));
        if is_disputed {
            let parent = |side: Side| Some(reference(table.documents[side].parent_address(table.slot(row, side)?)));
            self.conflicts.push(Conflict::new(Subject::Parent(table.id(row)), SIDES.map(parent)));
        }
        let is_stray =
            || table.slot(row, THEIRS).is_some_and(|slot| table.documents[THEIRS].lost_parent(slot).is_some());
        if self.hierarchy.source(row) == THEIRS && is_stray() {
            return Err(MergeError::Damaged(table.path(row)));
        }
        let Some(slot) = table.slot(row, OURS) else { return doubts::unread_text(table, row) };
        // Their side may need what ours took from an instance, though it left that instance's own text alone.
        let is_theirs_moot = !is_disputed && table.same_text(row, BASE, THEIRS);
        if (is_theirs_moot && !self.hierarchy.spared.contains_key(&row)) || table.same_text(row, OURS, THEIRS) {
            return Ok(());
        }
        doubts::unread_text(table, row)?;
        let (id, [base, ours, theirs]) = (table.id(row), SIDES.map(|side| table.view(row, side)));
        let Some((ours, theirs)) = ours.zip(theirs) else { return Ok(()) };
        let Some(base) = base else {
            if !table.same_data(row, OURS, THEIRS) {
                let sides = [None, Some(to_object(&ours.members())), Some(to_object(&theirs.members()))];
                self.conflicts.push(Conflict::new(Subject::Node(id), sides));
            }
            return Ok(());
        };
        let rules = Rules {
            catalog: &table.names.catalog,
            node: &ours.node,
            is_moved: !table.same_parent(row, BASE, OURS) || !table.same_parent(row, BASE, THEIRS),
            is_disputed,
            spared: self.hierarchy.spared.get(&row).map_or(&[], Vec::as_slice),
        };
        let mut merged = merge_members([base.members(), ours.members(), theirs.members()], Some(rules));
        let is_instance = ours.node.prefab().is_some() && theirs.node.prefab().is_some();
        for (field, sides) in merged.clashes {
            self.conflicts.push(Conflict::new(Subject::of_field(id, field, is_instance), sides));
        }
        // Under another type or prefab, one spelling can stand for two fields.
        let is_retyped = (ours.node.type_key(), ours.node.prefab()) != (theirs.node.type_key(), theirs.node.prefab());
        let is_migrated = base.has_former_names() && !theirs.has_former_names();
        let needs_todays_names = is_retyped && merged.writes.iter().any(|(field, _)| ours.spell(field) != *field);
        let migrated = (is_migrated || needs_todays_names).then(|| ours.node.clone());
        if migrated.is_none() {
            merged.writes.iter_mut().for_each(|(field, _)| *field = ours.spell(field));
        }
        if migrated.is_some() || !merged.writes.is_empty() {
            self.nodes.push((slot, migrated, merged.writes));
        }
        Ok(())
    }

    /// Walks the merged hierarchy from the top, merging the order of each node's children.
    fn merge_families(&mut self) -> Result<(), MergeError> {
        let table = self.table;
        let mut open = vec![(FILE, 0)];
        while let Some((parent, depth)) = open.pop() {
            if depth > MAX_DEPTH {
                return Err(EditError::from(Limit::Depth).into());
            }
            if table.children(parent, OURS).eq(table.children(parent, THEIRS)) {
                open.extend(table.children(parent, OURS).map(|child| (child, depth + 1)));
                continue;
            }
            let stays = |row: RowId| self.hierarchy.kept[row] && self.hierarchy.parent(row, OURS) == parent;
            let (children, clashes) = merge_order(table, parent, stays);
            if parent == FILE && table.documents[OURS].layout != Layout::List && children.len() != 1 {
                return Err(MergeError::Roots);
            }
            if clashes {
                let list = |side: Side| {
                    let references = table.children(parent, side).map(|row| reference(Some(table.id(row).into())));
                    let references: Vec<_> = references.collect();
                    table.has(parent, side).then(|| JsonBuf::array(references.iter().map(JsonBuf::as_json)))
                };
                let subject = Subject::Order((parent != FILE).then(|| table.id(parent)));
                self.conflicts.push(Conflict::new(subject, SIDES.map(list)));
            }
            open.extend(children.iter().map(|&child| (child, depth + 1)));
            if !children.iter().copied().eq(table.children(parent, OURS).filter(|&row| stays(row))) {
                self.families.push((parent, children));
            }
        }
        Ok(())
    }

    /// Changes our file, which `editing` has open.
    pub fn carry_out(self, editing: &mut Editing) -> Result<(), EditError> {
        let (table, [base, ours, theirs]) = (self.table, self.table.documents);
        for (slot, migrated, writes) in &self.nodes {
            migrated.iter().for_each(|node| editing.set_text(*slot, node.clone()));
            for (field, value) in writes {
                editing.set_data(*slot, field, value.as_ref().map(JsonBuf::as_json))?;
            }
        }
        self.rearrange(editing)?;
        for (field, value) in &self.file {
            editing.set_file_data(field, value.as_ref().map(JsonBuf::as_json))?;
        }
        let (main, most) = &self.main;
        let is_conflict = self.conflicts.iter().any(|conflict| conflict.subject == Subject::Main);
        if is_conflict || flagged_main(editing.document()).len() > *most {
            editing.flag_main(main.as_ref())?;
        }

        let new: Vec<_> = self.conflicts.iter().map(Conflict::to_json).collect();
        let records = merge_records(table, &new);
        if !records.iter().copied().eq(records_of(ours)) {
            editing.write_records(&records)?;
        }
        // Other files may have come to refer to the ids that their side wrote.
        if theirs.has_ids() && !base.has_ids() { editing.write_ids() } else { Ok(()) }
    }

    /// Adds, moves and deletes nodes.
    fn rearrange(&self, editing: &mut Editing) -> Result<(), EditError> {
        let (table, hierarchy, theirs) = (self.table, &self.hierarchy, self.table.documents[THEIRS]);
        let mut added = FxHashMap::default();
        for (parent, children) in &self.families {
            let parent = table.slot(*parent, OURS).or_else(|| added.get(parent).copied()).ok_or(EditError::Gone)?;
            let slots: Vec<_> = children.iter().map(|&row| table.slot(row, OURS)).collect();
            editing.arrange(parent, &slots, |editing, index, position| {
                let slot = table.slot(children[index], THEIRS).ok_or(EditError::Gone)?;
                let copy = copy_node(editing, theirs, slot, position)?;
                added.insert(children[index], copy);
                Ok(copy)
            })?;
        }
        for (row, slot) in table.nodes().filter_map(|row| Some((row, table.slot(row, OURS)?))) {
            if !hierarchy.kept[row] {
                if editing.document().is_node(slot) {
                    editing.delete(slot)?;
                }
            } else if hierarchy.source(row) == THEIRS {
                // A stray that their side put at the top level is there already, but still names its parent.
                let position = editing.document().tree.position(slot).ok_or(EditError::Gone)?;
                editing.relocate(slot, position)?;
                editing.set_under(slot, table.node(row, THEIRS).and_then(Node::under))?;
            }
        }
        Ok(())
    }
}

fn copy_node(editing: &mut Editing, from: &Document, slot: Slot, position: Position) -> Result<Slot, EditError> {
    let node = from.node(slot);
    let has_records = data_members(from, slot, node).iter().any(|(key, _)| key == "conflicts");
    let is_data = |key: &str| !from.layout.is_structure(key) && (key != "conflicts" || has_records);
    let members: Vec<_> = node.members().filter(|(key, _)| is_data(&key.as_str().unwrap_or_default())).collect();
    editing.check_members(&members)?;
    editing.insert(position, node.id(), &members)
}

fn records_of(document: &Document) -> impl Iterator<Item = Json<'_>> {
    document.member("conflicts").into_iter().flat_map(Json::items)
}

/// The records of earlier merges that neither side has settled, and then the `new` ones.
fn merge_records<'a>(table: &Table<'a>, new: &'a [JsonBuf]) -> Vec<Json<'a>> {
    let meaning = |record: Json| table.names.catalog.canonical(&Shape::Any, record);
    let [base, ours, theirs] =
        table.documents.map(|document| records_of(document).map(meaning).collect::<FxHashSet<_>>());
    let is_open = |record: &Json| {
        let record = meaning(*record);
        !base.contains(&record) || (ours.contains(&record) && theirs.contains(&record))
    };
    let earlier = records_of(table.documents[OURS]).chain(records_of(table.documents[THEIRS])).filter(is_open);
    let mut seen = FxHashSet::default();
    earlier.chain(new.iter().map(JsonBuf::as_json)).filter(|&record| seen.insert(meaning(record))).collect()
}
