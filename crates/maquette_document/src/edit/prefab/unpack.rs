//! Dissolving an instance: the scene's own file takes over the nodes of the prefab.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Crossing, PrefabChange, derived_id, is_file_member, is_placement,
    moves::{Moves, Step, follow_at_home},
};
use crate::{
    catalog::{Catalog, Seen},
    edit::{EditError, Editing, Note},
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf, Style},
    resolve::{Flat, NodeKey, NodeRef, Override, Resolved, is_removal},
    text::{Flags, Layout, Node, Position, Slot},
};

impl Resolved {
    /// Plans to replace an instance by the nodes that it inherits, with its overrides applied.
    ///
    /// Instances inside the prefab stay instances. That of a variant is dissolved down to the last base.
    pub fn unpack(&self, instance: NodeKey) -> Result<PrefabChange, EditError> {
        self.check_no_conflicts()?;
        let node = self.node(instance).ok_or(EditError::Gone)?;
        if node.prefab().is_none() {
            return Err(EditError::NotUnpackable(node.path()));
        }
        let (mut scene, address) = (self.draft()?, node.address());
        let main = scene.main_camera().map(|camera| camera.address());
        let flagged = scene.addresses_flagged_main()?;
        check_unpackable(scene.node(instance).ok_or(EditError::Gone)?)?;

        let (mut moves, mut notes) = (Moves::default(), Vec::new());
        loop {
            let before = scene.clone();
            let Some(root) = before.find(&address).filter(|root| root.prefab().is_some()) else { break };
            let mut step = Step::default();
            scene.edit_with(|editing| editing.dissolve(root, &mut notes).map(|taken| step = taken))?;
            follow_at_home(&step, &mut scene, &mut notes)?;
            moves.0.push(step);
        }

        // Flags from the prefab now count as the scene's own, and must not take over.
        let kept: Vec<_> = flagged.iter().chain(&main).map(|address| moves.follow(address)).collect();
        scene.edit_with(|editing| {
            for key in editing.flagged_main() {
                if editing.node(key).is_ok_and(|node| node.is_camera() && !kept.contains(&node.address())) {
                    editing.clear_main(key)?;
                }
            }
            let main = main.and_then(|main| editing.scene.find(&moves.follow(&main))).map(|camera| camera.key());
            let has_lost = |key: &NodeKey| editing.scene.main_camera().map(|camera| camera.key()) != Some(*key);
            main.filter(has_lost).map_or(Ok(()), |key| editing.set_main(key))
        })?;
        Ok(PrefabChange::new(&scene, address, None, notes, moves))
    }

    fn addresses_flagged_main(&mut self) -> Result<Vec<Address>, EditError> {
        let editing = Editing { scene: self, applied: Default::default() };
        editing.flagged_main().into_iter().map(|key| Ok(editing.node(key)?.address())).collect()
    }
}

/// Refuses an instance with text that has no effect now, and would be lost.
fn check_unpackable(root: NodeRef) -> Result<(), EditError> {
    let own = root.unit.node;
    if root.scene().find(&root.address()).is_none() || own.has(Flags::DAMAGED) {
        return Err(EditError::Damaged(root.path()));
    }
    let orphan = root.unit.instance.and_then(|instance| own.overrides().nth(instance.orphans.first()?.0));
    let has_data =
        |key: &&str| own.member(key).is_some_and(|it| !it.is_empty_object() && !it.same_as(Json::EMPTY_ARRAY));
    let ignored = ["props", "components", "main"].into_iter().find(has_data).map(Into::into);
    match orphan.and_then(|entry| entry.key.as_str()).or(ignored) {
        Some(what) => Err(EditError::WouldBeLost { node: root.path(), what: what.into_owned() }),
        None => Ok(()),
    }
}

impl Editing<'_> {
    /// Writes out one file's worth of the instance `root`, which is from a copy of this scene.
    fn dissolve(&mut self, root: NodeRef, notes: &mut Vec<Note>) -> Result<Step, EditError> {
        if let Some(error) = root.prefab_error() {
            return Err(error.clone().into());
        }
        let (scene, slot, root_id) = (root.scene(), root.key().slot, root.unit.node.id());
        // Where a variant and its base have the same id, an address does not tell which node it means.
        let inherited = root.subtree().filter(|(node, _)| root.unit.is_variant && node.key().slot == slot).skip(1);
        let mut ids = inherited.filter_map(|(node, _)| node.address().ids().first().copied());
        if let Some(id) = ids.find(|id| scene.document.by_id.contains_key(id)) {
            return Err(EditError::IdTaken(id));
        }
        let prefab = scene.library().open(&root.prefab().ok_or(EditError::Gone)?)?;
        let top = prefab.roots().next().filter(|_| prefab.roots().take(2).count() == 1).map(|top| top.key().slot);
        let outer = overrides_by_slot(root, &prefab, top);
        let mut crossing = Crossing { from: prefab.origin(), to: scene.origin(), notes: Vec::new() };
        let (mut step, mut taken) = (Step::default(), FxHashSet::default());
        let mut placed = FxHashMap::from_iter([(top.unwrap_or(Slot::FILE), slot)]);
        let (first_child, mut root_text) = (self.document().tree.first(slot), root.to_node().into_owned());

        let sources =
            (u32::from(top.is_none())..).zip(prefab.nodes()).filter(|(_, (source, _))| !source.is_inherited());
        for (inner, (source, _)) in sources {
            let Some(node) = scene.node(NodeKey { slot, inner }) else { continue };
            let (from, old_id) = (source.key().slot, source.unit.node.id());
            let text = written_out(node, source, outer.get(&from).map_or(&[], Vec::as_slice), &mut crossing)?;
            let id = match inner {
                0 => root_id,
                _ if root.unit.is_variant && !scene.document.by_id.contains_key(&old_id) && taken.insert(old_id) => {
                    old_id
                }
                _ => derived_id([root_id, old_id], self.layout(), &mut taken, |id| scene.is_free(id)),
            };
            if prefab.document.slot_of(old_id).is_some() {
                step.insert(Address::from_iter([root_id, old_id]), id.into());
                let is_shared = root.unit.is_variant && id != old_id && !scene.document.by_id.contains_key(&old_id);
                step.extend(is_shared.then(|| (old_id.into(), id.into())));
            }
            if inner == 0 {
                root_text = text;
                continue;
            }
            let members: Vec<_> = own_members(&text, prefab.document.layout()).collect();
            self.check_members(&members)?;
            let parent = prefab.document.tree.parent(from).and_then(|parent| placed.get(&parent).copied());
            let parent = parent.ok_or(EditError::Gone)?;
            let position = Position { parent, before: first_child.filter(|_| parent == slot) };
            placed.insert(from, self.insert(position, id, &members)?);
        }
        self.rehouse_guests(root, &prefab, &placed)?;
        self.take_over(slot, &root_text, prefab.document.layout())?;
        notes.append(&mut crossing.notes);
        Ok(step)
    }

    /// Moves the scene's own nodes that are `under` inherited ones to what those have become.
    fn rehouse_guests(
        &mut self,
        root: NodeRef,
        prefab: &Resolved,
        placed: &FxHashMap<Slot, Slot>,
    ) -> Result<(), EditError> {
        let (scene, slot) = (root.scene(), root.key().slot);
        for guest in scene.document.tree.children(slot) {
            let under = scene.document.node(guest).under();
            let host = under.and_then(|under| scene.find(&root.address().join(under.ids())));
            let Some(address) = host.map(|host| host.address_in_prefab()) else { continue };
            let (parent, inside) = match prefab.split(address.ids()) {
                Some((from, inside)) => (placed.get(&from).copied().ok_or(EditError::Gone)?, inside),
                None => (slot, &[][..]),
            };
            if parent != slot {
                self.relocate(guest, Position { parent, before: None })?;
            }
            let under = (!inside.is_empty()).then(|| Address::from_iter(inside.iter().copied()).to_json());
            self.set_own(guest, &"under".into(), under.as_ref().map(JsonBuf::as_json))?;
        }
        Ok(())
    }

    /// Gives the instance at `slot` the members of its prefab's root, which is from a file of `layout`.
    fn take_over(&mut self, slot: Slot, text: &Node, layout: Layout) -> Result<(), EditError> {
        for member in ["type", "prefab", "overrides", "props", "components"] {
            self.set_own(slot, &member.into(), None)?;
        }
        let is_roots = |key: &str| key != "under" && !(layout == Layout::Bare && is_file_member(key));
        let members = own_members(text, layout).filter(|(key, _)| is_roots(&key.as_str().unwrap_or_default()));
        let members: Vec<_> = members.collect();
        self.check_members(&members)?;
        let own = self.document().node(slot).clone();
        for (key, value) in members {
            let member = FieldPath::from_iter(key.as_str());
            let parts = value.members().filter(|_| key.is("transform"));
            let parts: Vec<_> =
                parts.map(|(part, value)| (member.join(part.as_str().unwrap_or_default()), value)).collect();
            let fields = if parts.is_empty() { vec![(member, value)] } else { parts };
            for (field, value) in fields.into_iter().filter(|(field, _)| own.get(field).is_none()) {
                self.set_own(slot, &field, Some(value))?;
            }
        }
        Ok(())
    }
}

pub(super) fn own_members(text: &Node, layout: Layout) -> impl Iterator<Item = (Json<'_>, Json<'_>)> {
    text.members().filter(move |(key, _)| !layout.is_structure(&key.as_str().unwrap_or_default()))
}

/// The overrides of `root` for each node of its prefab's file, widest first, with their addresses inside that node.
fn overrides_by_slot<'a>(
    root: NodeRef<'a>,
    prefab: &Resolved,
    top: Option<Slot>,
) -> FxHashMap<Slot, Vec<Override<'a>>> {
    let mut entries: Vec<_> = root.unit.node.overrides().collect();
    entries.sort_by_key(|entry| entry.field.segments().len());
    let mut by_slot: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for entry in entries {
        let (slot, inside) = prefab.split(entry.address.ids()).unwrap_or((top.unwrap_or(Slot::FILE), &[]));
        let address = inside.iter().copied().collect();
        by_slot.entry(slot).or_default().push(Override { address, ..entry });
    }
    by_slot
}

/// The text that the scene needs for `node`, which its prefab has as `source`. References are the scene's old ones.
fn written_out(node: NodeRef, source: NodeRef, outer: &[Override], crossing: &mut Crossing) -> Result<Node, EditError> {
    let (own, catalog, mut replacements) = (source.unit.node, node.scene().catalog(), Vec::new());
    source.walk(|seen| match &seen {
        Seen::Node(link) => replacements.push(link.retarget(Some(&node.unit.outer_address(link.address.ids())))),
        _ => replacements.extend(crossing.carry(&seen, |value| (node.path(), own.field_of(value).unwrap_or_default()))),
    });
    if source.instance().is_some() {
        let text = Node::from_members(own.with_replacements(replacements)?.members())?;
        return with_overrides(text, source.unit.flat().map(|flat| &**flat), catalog, outer);
    }
    // An inherited node has its paths from the asset root.
    let respell = |seen| {
        let Seen::Asset(link) = seen else { return None };
        Some((link.token, JsonBuf::string(&crossing.to.spell(&crossing.to.resolve(&link.path)))))
    };
    Ok(catalog.rewrite(&node.to_node(), node.layout(), None, respell)?)
}

/// `text`, which is that of an instance of `flat`, with overrides from further out in place of those that they cover.
pub(super) fn with_overrides(
    mut text: Node,
    flat: Option<&Flat>,
    catalog: &Catalog,
    outer: &[Override],
) -> Result<Node, EditError> {
    if outer.is_empty() {
        return Ok(text);
    }
    let (style, inner) = (&Style::HOUSE, text.clone());
    // A node may have two addresses, and a field two names.
    let subject = |entry: &Override| {
        let ids = entry.address.ids();
        let target = flat.map_or(ids.is_empty().then_some(0), |flat| flat.find(ids));
        let data = flat.zip(target).and_then(|(flat, target)| flat.nodes.get(target as usize));
        (target, catalog.canonical_path(data.map_or(&inner, |data| &data.node), &entry.field))
    };
    let last: FxHashMap<_, _> = outer.iter().map(subject).zip(0..).collect();
    let is_uncovered = |entry: &Override| {
        let (target, field) = subject(entry);
        (0..=field.segments().len()).all(|len| !last.contains_key(&(target, field.prefix(len))))
    };
    let kept = inner.overrides().filter(is_uncovered).filter_map(|entry| Some((entry.key.as_str()?, entry.value)));
    let mut entries: Vec<_> = kept.collect();
    for (entry, _) in outer.iter().zip(0..).filter(|(entry, place)| last.get(&subject(entry)) == Some(place)) {
        if subject(entry).0 == Some(0) && is_placement(&entry.field) {
            text = text.without_field(&entry.field.prefix(2), Layout::List, style)?;
            let is_one_value = entry.field.segments().len() == 1 + usize::from(entry.field.member() == "transform");
            if is_one_value && !is_removal(entry.value) {
                text = text.with_field(&entry.field, entry.value, Layout::List, style)?;
                continue;
            }
        }
        entries.push((entry.field.after(entry.address.ids()).into(), entry.value));
    }
    let (field, all) = ("overrides".into(), JsonBuf::object(entries.iter().map(|(key, value)| (&**key, *value))));
    text = text.without_field(&field, Layout::List, style)?;
    Ok(if entries.is_empty() { text } else { text.with_field(&field, all.as_json(), Layout::List, style)? })
}
