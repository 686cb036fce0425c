//! Edits of values: in a node's own text, or as overrides where the node is inherited.

use rustc_hash::FxHashSet;

use super::{EditError, Target, apply::Editing};
use crate::{
    catalog::Shape,
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf, Kind, Style},
    limits::{Limit, MAX_VALUE_DEPTH},
    pose::Pose,
    resolve::{NodeKey, NodeRef, Override, Resolved, is_own_member},
    text::{Flags, Layout, Node, Slot},
};

/// A node after a change to one field.
struct Changed {
    node: Node,
    /// The field as the node spells it.
    field: FieldPath,
    /// How many of its segments lead to the outermost value that had to be written whole.
    whole: usize,
}

/// `text`, which is `node` or its own part, with `value` at `field`, or without that field.
fn change(
    node: NodeRef,
    text: &Node,
    field: &FieldPath,
    value: Option<Json>,
    layout: Layout,
    style: &Style,
) -> Result<Changed, EditError> {
    let catalog = node.scene().catalog();
    let steps = catalog.trace(text, field);
    let spelled: FieldPath = steps.iter().map(|step| &step.written).collect();
    let (mut changed, mut whole) = (text.clone(), steps.len());
    // A path cannot enter a list, map or variant that the file leaves to the factory: that must be written first.
    let data_len = catalog.entry_at(text, field).map(|(_, len)| len);
    let is_factorys = |len, value: Option<Json>| value.is_none_or(|it| Some(len) == data_len && it.is_empty_object());
    for (len, step) in (1..steps.len()).zip(&steps).filter(|(len, step)| is_factorys(*len, step.value)) {
        let prefix = spelled.prefix(len);
        let seed = match (spelled.member(), step.shape.map(|shape| catalog.bare(shape))) {
            ("transform", _) if len == 2 => {
                let parts = Pose::PARTS.into_iter().zip(node.pose().parts());
                parts.into_iter().find(|(name, _)| *name == step.written).map(|(_, part)| part.to_array().into())
            }
            (_, None | Some(Shape::Any | Shape::Struct { .. } | Shape::Enum { tag: Some(_), .. })) => None,
            _ => catalog.default_at(text, &prefix),
        };
        let holds_field = |seed: &JsonBuf| seed.as_json().at(&spelled.segments()[len..]).is_some();
        if let Some(seed) = seed.filter(|seed| value.is_some() || holds_field(seed)) {
            (changed, whole) = (changed.with_field(&prefix, seed.as_json(), layout, style)?, len);
            break;
        }
    }
    match value {
        Some(value) => changed = changed.with_field(&spelled, value, layout, style)?,
        None => {
            // Under a former name there may be another value, which would come to light.
            let mut doomed = Some(spelled.clone());
            while let Some(present) = doomed {
                changed = changed.without_field(&present, layout, style)?;
                doomed =
                    Some(catalog.spell(&changed, field)).filter(|next| *next != present && changed.get(next).is_some());
            }
        }
    }
    Ok(Changed { node: changed, field: spelled, whole })
}

/// The address by which an override or `under` names `node`.
pub(super) fn usable_address(node: NodeRef) -> Result<Address, EditError> {
    let address = node.address_in_prefab();
    let is_shared = node.unit.flat().is_some_and(|flat| flat.find(address.ids()) != Some(node.key().inner));
    if is_shared {
        return Err(EditError::SharedAddress(node.path()));
    }
    match node.unit.flat().and_then(|flat| flat.derived_in(address.ids())) {
        Some(prefab) => Err(EditError::UnwrittenId { node: node.path(), prefab: prefab.clone() }),
        None => Ok(address),
    }
}

/// Refuses text of `node` that names any node but the `known` by an id which its prefab has not written.
pub(super) fn check_names(node: NodeRef, known: &FxHashSet<Address>) -> Result<(), EditError> {
    let Some(name) = node.derived_names().into_iter().find(|name| !known.contains(&name.target)) else { return Ok(()) };
    let node = node.scene().find(&name.target).map_or_else(|| format!("node {}", name.target), |node| node.path());
    Err(EditError::UnwrittenId { node, prefab: name.prefab.clone() })
}

fn removal() -> JsonBuf {
    JsonBuf::write(|out| out.object().member("$removed").bool(true))
}

impl Resolved {
    /// The instance that `target` lies in, and its address in the prefab. One given by address need not exist.
    pub(super) fn instance_at(&self, target: &Target) -> Result<(NodeRef<'_>, Address), EditError> {
        let (slot, address) = match (self.target(target), target) {
            (Ok(node), _) => (node.key().slot, node.address_in_prefab()),
            (Err(error), Target::Address(address)) => {
                let (slot, inside) = self.split(address.ids()).ok_or(error)?;
                (slot, inside.iter().copied().collect())
            }
            (Err(error), _) => return Err(error),
        };
        let root = self.node(NodeKey::own(slot)).ok_or(EditError::Gone)?;
        Ok((root.instance().ok_or_else(|| EditError::NotAnInstance(root.path()))?, address))
    }
}

impl Editing<'_> {
    /// Sets a field to a value from outside, which may name nodes.
    pub(super) fn set(&mut self, key: NodeKey, field: &FieldPath, value: Json) -> Result<(), EditError> {
        let holder = NodeKey::own(key.slot);
        let known = self.node(holder)?.derived_names().into_iter().map(|name| name.target).collect();
        self.write_field(key, field, Some(value))?;
        check_names(self.node(holder)?, &known)
    }

    /// Sets a field, or with no `value` takes it out.
    pub fn write_field(&mut self, key: NodeKey, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        let (node, member) = (self.node(key)?, field.member());
        if member.is_empty() || self.layout().is_structure(member) {
            return Err(EditError::Structure(field.clone()));
        }
        if field.segments().len() > MAX_VALUE_DEPTH {
            return Err(Limit::ValueDepth.into());
        }
        let is_fixed = member == "type" || Layout::Tree.is_structure(member) || Layout::List.is_structure(member);
        let is_note =
            |own: &Node| own.member(member).is_some() && !matches!(member, "type" | "main" | "props" | "components");
        let own = node.written().filter(|own| node.instance().is_none() || is_own_member(member) || is_note(own));
        let Some(own) = own else {
            if is_fixed || matches!(member, "prefab" | "overrides" | "under") {
                return Err(EditError::Inherited(node.path()));
            }
            return self.write_override(key, field, value);
        };
        let changed = change(node, own, field, value, self.layout(), &self.document().style)?;
        self.set_text(key.slot, changed.node);
        self.scene.settle();
        if matches!(member, "prefab" | "under") { self.check_placed(key) } else { Ok(()) }
    }

    fn write_override(&mut self, key: NodeKey, field: &FieldPath, value: Option<Json>) -> Result<(), EditError> {
        let node = self.node(key)?;
        let (catalog, address) = (node.scene().catalog().clone(), usable_address(node)?);
        // An overridden node names its neighbours through its instance's id, and one that is shared has no target.
        if let Some(instance) = node.instance().filter(|instance| node.scene().find(&instance.address()).is_none()) {
            return Err(EditError::Damaged(instance.path()));
        }
        let before = match node.prefab_error() {
            Some(_) => overridden_placeholder(node)?,
            None => node.to_node().into_owned(),
        };
        let Changed { node: after, field: spelled, whole } =
            change(node, &before, field, value, Layout::List, &Style::HOUSE)?;
        if value.is_none() && std::sync::Arc::ptr_eq(&before.buffer, &after.buffer) {
            return Ok(());
        }

        // An override is for the field itself, unless that lies in an array, a new component or a wider override.
        let canonical = |field: &FieldPath| catalog.canonical_path(&after, field);
        let (wanted, first) = (canonical(field), if field.member() == "components" { 2 } else { 1 });
        let is_array = |len: &usize| after.get(&spelled.prefix(*len)).is_some_and(|value| value.kind() == Kind::Array);
        let is_new_component = first == 2 && node.prefab_error().is_none() && before.get(&spelled.prefix(2)).is_none();
        let len = (first..whole).find(is_array).unwrap_or(whole).min(if is_new_component { 2 } else { whole });
        let existing: Vec<_> = node.overrides().map(|entry| (canonical(&entry.field), entry)).collect();
        let wider =
            existing.iter().filter(|(own, _)| !own.segments().is_empty() && wanted.prefix(len).starts_with(own));
        let wider = wider.max_by_key(|(own, _)| own.segments().len());
        let len = wider.map_or(len, |(own, _)| own.segments().len());
        let (anchor, is_exact) = (spelled.prefix(len), len == spelled.segments().len());

        let name = wider.and_then(|(_, entry)| entry.key.as_str().map(String::from));
        let value = match after.get(&anchor) {
            Some(value) if name.is_some() && !is_exact => Some(value.to_buf()),
            Some(value) => Some(catalog.marked(catalog.shape_at(&after, &anchor), value)),
            None => {
                let inherits = |base: &Node| base.get(&catalog.spell(base, &anchor)).is_some();
                node.prefab_node().is_none_or(inherits).then(removal)
            }
        };
        let name = name.unwrap_or_else(|| anchor.after(address.ids()));
        let covered = existing.iter().filter(|(own, _)| own.starts_with(&wanted.prefix(len)));
        let covered = covered.filter(|(_, entry)| value.is_none() || !entry.key.is(&name));
        let covered: Vec<_> = covered.map(|(_, entry)| entry.key.to_buf()).collect();
        if let Some(value) = value {
            self.set_own(key.slot, &FieldPath::from_iter(["overrides", &name]), Some(value.as_json()))?;
        }
        self.drop_overrides(key.slot, &covered)
    }

    /// Takes out the overrides with these keys, and `overrides` itself if none is left.
    pub(super) fn drop_overrides(&mut self, slot: Slot, keys: &[JsonBuf]) -> Result<(), EditError> {
        let keys: FxHashSet<_> = keys.iter().map(|key| key.as_json().text()).collect();
        let is_doomed = |key: Json| keys.contains(key.text());
        let (document, node) = (self.document(), self.document().node(slot));
        if !keys.is_empty() && node.overrides().all(|entry| is_doomed(entry.key)) {
            self.set_own(slot, &"overrides".into(), None)?;
        } else if !keys.is_empty() {
            let node = node.spliced(document.layout, &document.style, |splicer, object| {
                splicer.remove(object.get("overrides").unwrap_or(Json::NULL), |_, key, _| key.is_some_and(is_doomed));
                Ok(())
            })?;
            self.set_text(slot, node);
        }
        self.scene.settle();
        Ok(())
    }

    /// Hides an inherited node.
    pub(super) fn remove_inherited(&mut self, key: NodeKey) -> Result<(), EditError> {
        let name = usable_address(self.node(key)?)?.to_string();
        self.set_own(key.slot, &FieldPath::from_iter(["overrides", &name]), Some(removal().as_json()))
    }

    pub(super) fn revert(&mut self, target: &Target, field: Option<&FieldPath>) -> Result<(), EditError> {
        let (root, address) = self.scene.instance_at(target)?;
        let (slot, own, node) = (root.key().slot, root.unit.node, self.scene.target(target).ok());
        let is_for = |entry: &Override| {
            node.map_or(entry.address == address, |node| node.overrides().any(|own| own.key == entry.key))
        };
        let Some(field) = field else {
            let inside =
                own.overrides().filter(|entry| entry.address.ids().starts_with(address.ids()) || is_for(entry));
            return self.drop_overrides(slot, &inside.map(|entry| entry.key.to_buf()).collect::<Vec<_>>());
        };
        let catalog = self.scene.catalog();
        let canonical =
            |field: &FieldPath| node.map_or(field.clone(), |node| catalog.canonical_path(node.data(), field));
        let wanted = canonical(field);
        let entries: Vec<_> =
            own.overrides().filter(is_for).map(|entry| (canonical(&entry.field), entry.key)).collect();
        let inside: Vec<_> =
            entries.iter().filter(|(own, _)| own.starts_with(&wanted)).map(|(_, key)| key.to_buf()).collect();
        // Inside a wider override, all that can be done is to write the prefab's value there.
        let is_within = entries.iter().any(|(own, _)| wanted.starts_with(own) && *own != wanted);
        let restore = node.filter(|_| is_within).map(|node| (node.key(), node.inherited_value(field)));
        self.drop_overrides(slot, &inside)?;
        if address == Address::default() && matches!(field.member(), "name" | "enabled" | "transform") {
            self.set_own(slot, &field.prefix(2), None)?;
        }
        restore.map_or(Ok(()), |(key, value)| self.write_override(key, field, value.as_ref().map(JsonBuf::as_json)))
    }

    pub fn set_pose(&mut self, key: NodeKey, pose: Pose) -> Result<(), EditError> {
        // A gizmo may move thousands of nodes in a frame, so the numbers that a node has are all changed in one pass.
        if let Some(own) = self.node(key)?.written().filter(|own| own.has(Flags::POSE) && !own.has(Flags::DAMAGED)) {
            self.set_text(key.slot, own.with_written_parts(pose, self.layout(), &self.document().style)?);
            self.scene.settle();
        }
        let old = self.node(key)?.pose();
        let bits = |part: glam::Vec3| part.to_array().map(f32::to_bits);
        for ((name, part), old) in Pose::PARTS.into_iter().zip(pose.parts()).zip(old.parts()) {
            if bits(part) == bits(old) {
                continue;
            }
            // Numbers that stay keep their spelling.
            let (field, node) = (FieldPath::from_iter(["transform", name]), self.node(key)?);
            let written = node.written().unwrap_or(node.data()).get(&field).unwrap_or(Json::NULL);
            let value = JsonBuf::write(|out| {
                let (mut array, mut tokens) = (out.array(), written.items());
                for number in part.to_array() {
                    match tokens.next().filter(|token| token.as_f32().map(f32::to_bits) == Some(number.to_bits())) {
                        Some(token) => array.item().json(token),
                        None => array.item().f32(number),
                    }
                }
            });
            self.write_field(key, &field, Some(value.as_json()))?;
        }
        Ok(())
    }

    pub(super) fn set_main(&mut self, key: NodeKey) -> Result<(), EditError> {
        let node = self.node(key)?;
        if !node.is_camera() {
            return Err(EditError::NotACamera(node.path()));
        }
        for rival in self.flagged_main().into_iter().filter(|&rival| rival != key) {
            self.clear_main(rival)?;
        }
        self.write_field(key, &"main".into(), Some(JsonBuf::from(true).as_json()))
    }

    /// The nodes that the file itself flags as main.
    pub(super) fn flagged_main(&self) -> Vec<NodeKey> {
        let slots = self.document().slots_with(Flags::MAIN | Flags::OVERRIDES);
        slots.flat_map(|slot| self.scene.flagged_main(slot)).collect()
    }

    pub(super) fn clear_main(&mut self, key: NodeKey) -> Result<(), EditError> {
        match self.node(key)?.instance() {
            Some(_) => self.revert(&key.into(), Some(&"main".into())),
            None => self.set_own(key.slot, &"main".into(), None),
        }
    }
}

/// What the overrides of an instance whose prefab is missing say of its root.
fn overridden_placeholder(node: NodeRef) -> Result<Node, EditError> {
    let mut overrides: Vec<_> = node.overrides().filter(|entry| !entry.field.segments().is_empty()).collect();
    overrides.sort_by_key(|entry| entry.field.segments().len());
    Ok(overrides.into_iter().fold(Node::detached(Json::EMPTY_OBJECT)?, |root, entry| {
        root.with_field(&entry.field, entry.value, Layout::List, &Style::HOUSE).unwrap_or(root)
    }))
}
