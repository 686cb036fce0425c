//! The steps that merging and settling share. They work on the file's text, and need no prefab.

use rustc_hash::FxHashMap;

use crate::{
    edit::{EditError, Editing},
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf},
    order::longest_run,
    text::{Document, Flags, Layout, Position, Slot},
};

/// Each `main: true` that the file holds, in hierarchy order: where it is written, and the node that it flags.
pub(super) fn flagged_main(document: &Document) -> Vec<(Slot, FieldPath, Address)> {
    let flags_of = |slot: Slot| {
        let node = document.node(slot);
        let own = node.has(Flags::MAIN).then(|| (slot, "main".into(), node.id().into()));
        let may_override = node.object_halves().iter().any(|half| half.contains("main\""));
        let overrides = may_override.then(|| node.overrides()).into_iter().flatten();
        let overrides = overrides.filter(|entry| entry.field.segments() == ["main"] && entry.value.text() == "true");
        own.into_iter().chain(overrides.map(move |entry| {
            let field = FieldPath::from_iter(["overrides", &entry.key.as_str().unwrap_or_default()]);
            (slot, field, document.address_of(slot, entry.address.ids()))
        }))
    };
    let flags: Vec<_> = document.slots_with(Flags::MAIN | Flags::OVERRIDES).flat_map(flags_of).collect();
    let may_flag = |&slot: &Slot| document.node(slot).has(Flags::MAIN | Flags::OVERRIDES);
    if flags.len() < 2 { flags } else { document.slots().filter(may_flag).flat_map(flags_of).collect() }
}

impl Editing<'_> {
    /// Writes a field of a node, or takes it out, and with its last override, `overrides` too.
    pub(super) fn set_data(&mut self, slot: Slot, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        if self.layout().is_structure(field.member()) {
            return Err(EditError::Structure(field.clone()));
        }
        self.set_own(slot, field, value)?;
        let was_override = value.is_none() && field.member() == "overrides";
        if was_override && self.document().node(slot).member("overrides").is_some_and(Json::is_empty_object) {
            self.set_own(slot, &field.prefix(1), None)?;
        }
        Ok(())
    }

    /// Writes a field of the file itself, or takes it out.
    pub(super) fn set_file_data(&mut self, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        let is_structure = match self.layout() {
            Layout::Bare => Layout::Bare.is_structure(field.member()),
            layout => field.member() == "root" || field.member() == layout.nodes_key(),
        };
        if is_structure { Err(EditError::Structure(field.clone())) } else { self.set_in_file(field, value) }
    }

    pub(super) fn set_under(&mut self, slot: Slot, under: Option<Address>) -> Result<(), EditError> {
        if self.document().node(slot).under() == under {
            return Ok(());
        }
        self.set_own(slot, &"under".into(), under.map(|under| under.to_json()).as_ref().map(JsonBuf::as_json))
    }

    /// Leaves the file with `main` as the one node that it flags.
    pub(super) fn flag_main(&mut self, main: Option<&Address>) -> Result<(), EditError> {
        let (kept, rivals): (Vec<_>, Vec<_>) =
            flagged_main(self.document()).into_iter().partition(|(_, _, address)| Some(address) == main);
        rivals.iter().try_for_each(|(slot, field, _)| self.set_data(*slot, field, None))?;
        let Some(main) = main.filter(|_| kept.is_empty()) else { return Ok(()) };
        let (slot, inner) = self.scene.split(main.ids()).ok_or_else(|| EditError::NoSuchNode(main.clone()))?;
        let field = match self.document().node(slot).has(Flags::PREFAB) {
            true => FieldPath::from_iter(["overrides", &FieldPath::from("main").after(inner)]),
            false => "main".into(),
        };
        self.set_data(slot, &field, Some(JsonBuf::from(true).as_json()))
    }

    /// Makes these the file's `conflicts`, one a line.
    pub(super) fn write_records(&mut self, records: &[Json]) -> Result<(), EditError> {
        let field = FieldPath::from("conflicts");
        self.set_in_file(&field, None)?;
        let records = (!records.is_empty()).then(|| JsonBuf::array(records.iter().copied()));
        records.map_or(Ok(()), |records| self.set_in_file(&field, Some(records.as_json())))
    }

    /// Puts `children` under `parent` in this order, moving as few as it can. `add` makes those that have no slot.
    pub(super) fn arrange(
        &mut self,
        parent: Slot,
        children: &[Option<Slot>],
        mut add: impl FnMut(&mut Self, usize, Position) -> Result<Slot, EditError>,
    ) -> Result<(), EditError> {
        let places: FxHashMap<Slot, usize> = self.document().tree.children(parent).zip(0..).collect();
        let places: Vec<_> = children.iter().map(|slot| places.get(slot.as_ref()?).copied()).collect();
        let stays = longest_run(&places);
        // Each goes just before the next one that stays, so a list gets new entities in their order.
        let mut next = 0;
        for (index, &slot) in children.iter().enumerate().filter(|&(index, _)| !stays[index]) {
            next = (next.max(index)..stays.len()).find(|&later| stays[later]).unwrap_or(stays.len());
            let position = Position { parent, before: children.get(next).copied().flatten() };
            match slot {
                Some(slot) => self.relocate(slot, position)?,
                None => _ = add(self, index, position)?,
            }
        }
        Ok(())
    }
}
