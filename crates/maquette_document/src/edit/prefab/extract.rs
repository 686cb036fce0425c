//! Making a prefab of nodes of a scene, which then holds an instance in their place.

use std::{borrow::Cow, collections::BTreeMap, path::Path, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Crossing, PrefabChange, PrefabFile, derived_id, is_file_member,
    moves::{Moves, Step, follow_at_home},
    outside_arrays,
};
use crate::{
    asset_path::AssetPath,
    catalog::{NodeLink, Seen},
    convert::has_plain_structure,
    edit::{Edit, EditError, Editing, Note, Place},
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf, Style},
    pose::Pose,
    project::scene_name,
    resolve::{NodeKey, NodeRef, Override, Resolved},
    text::{Document, Flags, Layout, Node, SceneWriter, Slot, sorted_members},
};

/// The overrides that the new instance needs, by key. Their references are addresses from before the change.
type Overrides = BTreeMap<String, JsonBuf>;

impl Resolved {
    /// Plans to move `nodes`, with all beneath them, to a new prefab at `to`, and to put an instance in their place.
    ///
    /// One node becomes the prefab's root, and the instance keeps its id. Several go under a new `Spatial` at the place
    /// of the first. A reference that leads out of them is `null` in the prefab, and an override of the instance.
    pub fn extract(&self, nodes: impl IntoIterator<Item = NodeKey>, to: &AssetPath) -> Result<PrefabChange, EditError> {
        let to = to.with_label(None);
        self.check_no_conflicts()?;
        if self.origin().file() == Some(&to) || self.prefabs().contains(&to) {
            return Err(EditError::PathInUse(to));
        }
        let written = self.origin().spell(&to);
        if self.origin().resolve(&written) != to {
            return Err(EditError::Unnameable(to));
        }
        let (mut scene, name) = (self.draft()?, scene_name(Path::new(to.path())));
        let (key, mut notes) = scene.gather(nodes, &name)?;
        let top = scene.node(key).ok_or(EditError::Gone)?;
        check_movable(top)?;

        let (extraction, origin) = (Extraction::of(top), scene.origin().moved_to(to.clone()));
        let mut crossing = Crossing { from: scene.origin(), to: &origin, notes: Vec::new() };
        let (document, overrides) = extraction.write(&name, &mut crossing)?;
        notes.append(&mut crossing.notes);
        let (node, step, at_home) = (top.address(), extraction.step(), extraction.step_at_home());
        scene.edit_with(|editing| editing.become_instance(key.slot, &JsonBuf::string(&written), &overrides))?;
        follow_at_home(&at_home, &mut scene, &mut notes)?;
        let prefab = PrefabFile { path: to, document: Arc::new(document), before: None };
        Ok(PrefabChange::new(&scene, node, Some(prefab), notes, Moves(vec![step])))
    }

    /// The one node that has all of `nodes` beneath it and no others. If there are several, it is made.
    fn gather(
        &mut self,
        nodes: impl IntoIterator<Item = NodeKey>,
        name: &str,
    ) -> Result<(NodeKey, Vec<Note>), EditError> {
        let tops = self.topmost(nodes);
        if let Some(inherited) = tops.iter().find(|top| top.is_inherited()) {
            return Err(EditError::Inherited(inherited.path()));
        }
        let first = match tops[..] {
            [] => return Err(EditError::Gone),
            [only] => return Ok((only.key(), Vec::new())),
            [first, ..] => first,
        };
        let (id, pose) = (self.fresh_id(), Pose { position: first.pose().position, ..Pose::IDENTITY });
        let [type_key, name] = ["Spatial", name].map(JsonBuf::string);
        let node = JsonBuf::object([("type", type_key.as_json()), ("name", name.as_json())]);
        let group =
            [Edit::Add { place: Place::before(first), id: Some(id), node }, Edit::SetPose { node: id.into(), pose }];
        let edits = group.into_iter().chain(tops.iter().map(|&top| Edit::move_to(top, Place::under(id)))).collect();
        let applied = self.apply(Edit::Batch(edits))?;
        Ok((*applied.created.first().ok_or(EditError::Gone)?, applied.notes))
    }
}

/// Refuses a subtree with damage to its ids or hierarchy, which the prefab could not keep.
fn check_movable(top: NodeRef) -> Result<(), EditError> {
    let document = &top.scene().document;
    for (slot, _) in document.tree.subtree(top.key().slot) {
        let node = document.node(slot);
        let is_sound = node.has(Flags::ID_VALID)
            && document.slot_of(node.id()).is_some()
            && document.lost_parent(slot).is_none()
            && has_plain_structure(node, slot, document.layout())
            && document.written.children(slot).all(|child| document.is_node(child));
        if !is_sound {
            return Err(EditError::Damaged(top.scene().node(NodeKey::own(slot)).unwrap_or(top).path()));
        }
    }
    Ok(())
}

/// Whether a member of the extracted node says where and how it stands in its scene.
fn stays_behind(key: &str, layout: Layout) -> bool {
    matches!(key, "enabled" | "under") || (layout == Layout::Bare && is_file_member(key))
}

/// A subtree on its way into a prefab.
struct Extraction<'a> {
    top: NodeRef<'a>,
    top_id: NodeId,
    /// Whether `top` is the root of a tree. The scene then becomes a variant, and no address changes.
    is_whole: bool,
    /// Whether `top` is an instance, so that the prefab is a variant.
    is_variant: bool,
    /// The id in the prefab of each node.
    ids: FxHashMap<NodeId, NodeId>,
}

impl<'a> Extraction<'a> {
    fn of(top: NodeRef<'a>) -> Self {
        let (document, slot) = (&top.scene().document, top.key().slot);
        let (top_id, is_whole, is_variant) =
            (document.node(slot).id(), document.is_variant_root(slot), top.prefab().is_some());
        // A variant shares the ids of its base, so its own nodes need others.
        let (base, mut taken) = (top.unit.flat(), FxHashSet::default());
        let base_root = base.and_then(|base| base.nodes.first()?.address.ids().first().copied());
        let is_free = |id| base.is_none_or(|base| base.find(&[id]).is_none());
        let mut new_id = |id| match base_root {
            _ if is_whole || !is_variant => id,
            Some(root) if id == top_id => root,
            _ => derived_id([top_id, id], Layout::Tree, &mut taken, is_free),
        };
        let ids = document.tree.subtree(slot).map(|(slot, _)| document.node(slot).id());
        Self { top, top_id, is_whole, is_variant, ids: ids.map(|id| (id, new_id(id))).collect() }
    }

    /// What the prefab calls the node at an address of the scene; `None` if that lies outside.
    fn inward(&self, address: &Address) -> Option<Address> {
        match address.ids().split_first()? {
            _ if self.is_whole => Some(address.clone()),
            (&first, inside @ [_, ..]) if first == self.top_id && self.is_variant => {
                Some(inside.iter().copied().collect())
            }
            (first, inside) => Some(Address::from(*self.ids.get(first)?).join(inside)),
        }
    }

    /// The key of an override of the new instance.
    fn key(&self, address: &Address, field: &FieldPath) -> String {
        let inside = self.inward(address).filter(|_| address.ids() != [self.top_id]);
        field.after(inside.unwrap_or_default().ids())
    }

    fn step(&self) -> Step {
        let moved = self.ids.iter().filter(|&(&old, _)| !self.is_whole && old != self.top_id);
        moved.map(|(&old, &new)| (old.into(), Address::from(self.top_id).join(&[new]))).collect()
    }

    /// As [`Extraction::step`]. Also, a reference into `top` from when it was an instance gains no target.
    fn step_at_home(&self) -> Step {
        let revived = self.ids.values().filter(|_| !self.is_whole && !self.is_variant);
        let deeper = |&id| (Address::from_iter([self.top_id, id]), Address::from_iter([self.top_id, self.top_id, id]));
        self.step().into_iter().chain(revived.map(deeper)).collect()
    }

    /// The prefab, and the overrides with which an instance of it is what the subtree was.
    fn write(&self, name: &str, crossing: &mut Crossing) -> Result<(Document, Overrides), EditError> {
        let (scene, mut overrides) = (self.top.scene(), Overrides::new());
        let (layout, mut writer) = (scene.document.layout(), SceneWriter::new_scene(name, Layout::Tree));
        for (slot, depth) in scene.document.tree.subtree(self.top.key().slot) {
            let node = scene.node(NodeKey::own(slot)).ok_or(EditError::Gone)?;
            let mut text = self.relinked(node, crossing, &mut overrides)?;
            if depth == 0 {
                text = text.without_field(&"transform/position".into(), layout, &Style::HOUSE)?;
            }
            writer.node(depth, self.ids.get(&text.id()).copied().ok_or(EditError::Gone)?, None);
            for (key, value) in sorted_members(&text) {
                match &*key.as_str().unwrap_or_default() {
                    name if layout.is_structure(name) || (depth == 0 && stays_behind(name, layout)) => {}
                    "transform" if depth == 0 && value.is_empty_object() => {}
                    name if Layout::Tree.is_structure(name) => return Err(EditError::Structure(name.into())),
                    _ => writer.raw_member(key, value),
                }
            }
        }
        // The outermost flag wins, so a camera that sinks into a prefab could lose to another.
        let main = scene.main_camera().filter(|camera| camera.main_level().is_some()).map(|camera| camera.address());
        if let Some(main) = main.filter(|main| !self.is_whole && self.inward(main).is_some()) {
            overrides.insert(self.key(&main, &"main".into()), true.into());
        }
        Ok((Document::from_string(writer.finish())?, overrides))
    }

    /// The text of `node` with the references and paths that it needs in the prefab.
    fn relinked(
        &self,
        node: NodeRef<'a>,
        crossing: &mut Crossing,
        overrides: &mut Overrides,
    ) -> Result<Node, EditError> {
        let (scene, own, mut replacements) = (node.scene(), node.unit.node, Vec::new());
        let place = |value| (node.path(), own.field_of(value).unwrap_or_default());
        let is_renamed = |id: &NodeId| scene.document.slot_of(*id).is_some() && self.ids.get(id) != Some(id);
        let entries: Vec<_> = own.overrides().filter(|_| node.instance().is_some()).collect();
        // The part of the text that the latest override restores. One array may hold thousands of references.
        let mut restored = Json::NULL;
        node.walk(|seen| match &seen {
            Seen::Node(link) => {
                let inward = self.inward(&link.address);
                replacements.push(link.retarget(inward.as_ref()));
                if inward.is_some() || link.value.range_in(restored.text()).is_some() {
                    return;
                }
                let before = entries.partition_point(|entry| entry.value.text().as_ptr() <= link.value.text().as_ptr());
                let entry = entries[..before].last().filter(|entry| link.value.range_in(entry.value.text()).is_some());
                match self.override_for(node, entry, link) {
                    Some((address, field, value)) => {
                        let in_entry =
                            |it: &Override<'a>| it.value.at(field.segments().get(it.field.segments().len()..)?);
                        restored = entry.map_or_else(|| own.get(&field), in_entry).unwrap_or(Json::NULL);
                        overrides.insert(self.key(&address, &field), value);
                    }
                    None => {
                        let (node, field) = place(link.value);
                        crossing.notes.push(Note::ReferenceCleared { node, field, target: link.address.clone() });
                    }
                }
            }
            Seen::Loose(value) if scene.document.layout() == Layout::List && value.as_str().is_none() => {
                if let Some(id) = NodeId::from_json(*value).filter(is_renamed) {
                    let (node, field) = place(*value);
                    crossing.notes.push(Note::MaybeReference { node, field, id });
                }
            }
            _ => replacements.extend(crossing.carry(&seen, place)),
        });
        Ok(own.with_replacements(replacements)?)
    }

    /// The node, field and value that restore `link`, which is in the text of `node`, perhaps in an `entry` of its
    /// overrides; `None` if nothing reads that reference.
    fn override_for(
        &self,
        node: NodeRef,
        entry: Option<&Override>,
        link: &NodeLink,
    ) -> Option<(Address, FieldPath, JsonBuf)> {
        let (scene, own) = (self.top.scene(), node.unit.node);
        let (address, text, field) = match entry {
            Some(entry) => {
                let address = node.address().join(entry.address.ids());
                let Some(target) = scene.find(&address).filter(|target| target.prefab_error().is_none()) else {
                    return Some((address, entry.field.clone(), entry.value.to_buf()));
                };
                let (text, inside) = (target.to_node(), entry.value.path_to(link.value));
                let field = entry.field.segments().iter().cloned().chain(inside).collect();
                let field = scene.catalog().spell(&text, &field);
                (target.address(), text, field)
            }
            None => {
                let field = own.field_of(link.value)?;
                let is_data = matches!(field.member(), "props" | "components");
                if field.member() == "overrides" || (is_data && node.instance().is_some()) {
                    return None;
                }
                (node.address(), Cow::Borrowed(own), field)
            }
        };
        // Outside the data of a component, the whole list of them is one array.
        let is_list = field.member() == "components" && text.get(&field).is_none();
        let found = if is_list { text.component_list()?.at(&field.segments()[1..]) } else { text.get(&field) };
        found.filter(|found| found.same_as(link.value))?;
        let field = if is_list { field.prefix(1) } else { outside_arrays(&field, |prefix| text.get(prefix)) };
        let value = scene.catalog().marked(scene.catalog().shape_at(&text, &field), text.get(&field)?);
        Some((address, field, value))
    }
}

impl Editing<'_> {
    /// Replaces a node's data and all beneath it by a prefab.
    fn become_instance(&mut self, slot: Slot, prefab: &JsonBuf, overrides: &Overrides) -> Result<(), EditError> {
        let children: Vec<_> = self.document().tree.children(slot).collect();
        children.into_iter().try_for_each(|child| self.delete(child))?;
        let Document { layout, style, .. } = self.document();
        let stays = |key: &str| {
            (layout.is_structure(key) && key != "children")
                || matches!(key, "name" | "transform")
                || stays_behind(key, *layout)
        };
        let stripped = self.document().node(slot).spliced(*layout, style, |splicer, object| {
            splicer.remove(object, |_, key, _| !key.and_then(|key| key.as_str()).is_some_and(|key| stays(&key)));
            Ok(())
        })?;
        self.set_text(slot, stripped);
        self.set_own(slot, &"prefab".into(), Some(prefab.as_json()))?;
        let all = JsonBuf::object(overrides.iter().map(|(key, value)| (key.as_str(), value.as_json())));
        self.set_own(slot, &"overrides".into(), (!overrides.is_empty()).then(|| all.as_json()))
    }
}
