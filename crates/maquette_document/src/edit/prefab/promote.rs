//! Applying an instance's overrides to its prefab, so that every instance has those values.

use rustc_hash::FxHashSet;

use super::{Crossing, PrefabChange, PrefabFile, is_placement, moves::Moves, outside_arrays};
use crate::{
    catalog::{Seen, Shape},
    edit::{Edit, EditError, Note, Target},
    field::FieldPath,
    id::Address,
    json::{Json, JsonBuf},
    resolve::{NodeKey, NodeRef, Override, Resolved, is_removal},
};

/// One value for the prefab.
struct Promotion {
    /// The key of the override that it comes from, unless it is part of one or is the instance's own member.
    key: Option<JsonBuf>,
    /// Its node, as an address in the prefab's file.
    address: Address,
    /// With today's names.
    field: FieldPath,
    /// `None` takes the field or the node out.
    value: Option<JsonBuf>,
}

impl Resolved {
    /// Plans to write overrides into the prefab of their instance, and to drop them from the scene.
    ///
    /// With a `field`, those of that field; an instance's own `name`, `enabled` or `transform` counts as one. With
    /// none, those of `node` and of all inside its address, except `main`. A value that refers to a node outside the
    /// instance stays an override. Added nodes stay in the scene.
    pub fn apply_to_prefab(&self, node: &Target, field: Option<&FieldPath>) -> Result<PrefabChange, EditError> {
        let mut scene = self.clone();
        scene.refresh()?;
        let node = self.target(node).map_or_else(|_| node.clone(), |found| found.address().into());
        let (root, address) = scene.instance_at(&node)?;
        if let Some(error) = root.prefab_error() {
            return Err(error.clone().into());
        }
        let promotions = match field {
            Some(field) => of_field(scene.target(&node)?, root, field),
            None => of_node(root, &address),
        };
        let path = root.prefab().ok_or(EditError::Gone)?;
        let mut prefab = scene.library().open(&path)?;
        let (before, origin) = (prefab.document.clone(), prefab.origin().clone());
        let mut crossing = Crossing { from: scene.origin(), to: &origin, notes: Vec::new() };

        let (mut applied, mut kept, mut refusal) = (Vec::new(), Vec::<Promotion>::new(), None);
        for promotion in promotions {
            // Without this override, a wider one that stays would show.
            let is_beneath =
                |wider: &Promotion| wider.address == promotion.address && promotion.field.starts_with(&wider.field);
            if kept.iter().any(is_beneath) {
                kept.push(promotion);
                continue;
            }
            match promotion.write(root, &mut prefab, &mut crossing) {
                Ok(true) => applied.push(promotion),
                Ok(false) => kept.push(promotion),
                Err(EditError::LeavesPrefab { node, field }) => {
                    crossing.notes.push(Note::OverrideKept { node: node.clone(), field: field.clone() });
                    refusal = Some(EditError::LeavesPrefab { node, field });
                    kept.push(promotion);
                }
                Err(error) => return Err(error),
            }
        }
        if applied.is_empty() && std::sync::Arc::ptr_eq(&before, &prefab.document) {
            return Err(
                refusal.unwrap_or_else(|| EditError::NothingToApply(scene.target(&node).unwrap_or(root).path()))
            );
        }

        let is_kept = |key: &JsonBuf| kept.iter().any(|promotion| promotion.key.as_ref() == Some(key));
        let keys: Vec<_> =
            applied.iter().filter_map(|promotion| promotion.key.clone()).filter(|key| !is_kept(key)).collect();
        let is_own = |promotion: &&Promotion| promotion.address.ids().is_empty() && promotion.key.is_none();
        let own: Vec<_> = applied.iter().filter(is_own).map(|promotion| promotion.field.clone()).collect();
        let (slot, instance, notes) = (root.key().slot, root.address(), crossing.notes);
        scene.edit_with(|editing| {
            own.iter().filter(|field| is_placement(field)).try_for_each(|field| editing.set_own(slot, field, None))?;
            editing.drop_overrides(slot, &keys)
        })?;
        let prefab = PrefabFile { path, document: prefab.document.clone(), before: Some(before) };
        Ok(PrefabChange::new(&scene, instance, Some(prefab), notes, Moves::default()))
    }
}

/// The overrides of `root` that have an effect, widest first.
fn working(root: NodeRef) -> Vec<Promotion> {
    let (Some(instance), Some(flat)) = (root.unit.instance, root.unit.flat()) else { return Vec::new() };
    let orphans: FxHashSet<_> = instance.orphans.iter().map(|&(place, _)| place).collect();
    let promotion = |entry: Override| {
        let inner = flat.find(entry.address.ids())?;
        let target = flat.nodes.get(inner as usize)?;
        Some(Promotion {
            key: Some(entry.key.to_buf()),
            address: if inner == 0 { Address::default() } else { target.address.clone() },
            field: root.scene().catalog().canonical_path(&target.node, &entry.field),
            value: (!is_removal(entry.value)).then(|| entry.value.to_buf()),
        })
    };
    let entries = root.unit.node.overrides().enumerate().filter(|(place, _)| !orphans.contains(place));
    let mut promotions: Vec<_> = entries.filter_map(|(_, entry)| promotion(entry)).collect();
    promotions.sort_by_key(|promotion| promotion.field.segments().len());
    promotions
}

fn of_node(root: NodeRef, address: &Address) -> Vec<Promotion> {
    let is_wanted = |it: &Promotion| it.address.ids().starts_with(address.ids()) && it.field.member() != "main";
    working(root).into_iter().filter(is_wanted).collect()
}

fn of_field(node: NodeRef, root: NodeRef, field: &FieldPath) -> Vec<Promotion> {
    let (catalog, text, address) = (node.scene().catalog(), node.to_node(), node.address_in_prefab());
    let spelled = outside_arrays(&catalog.spell(&text, field), |prefix| text.get(prefix));
    let mut field = catalog.canonical_path(&text, &spelled);
    let own: Vec<_> = working(root).into_iter().filter(|promotion| promotion.address == address).collect();
    // A component that the prefab lacks goes there whole.
    if field.member() == "components" && node.inherited_value(&field.prefix(2)).is_none() {
        field = field.prefix(2);
    }
    let is_within = own.iter().any(|wider| field.starts_with(&wider.field) && wider.field != field);
    let is_own = !node.is_inherited() && is_placement(&field) && root.unit.node.get(&field).is_some();
    let mut promotions: Vec<_> = own.into_iter().filter(|promotion| promotion.field.starts_with(&field)).collect();
    if is_within {
        // Those inside the wider override must stay, as it would show without them.
        promotions.clear();
    }
    let whole = || Promotion { key: None, address, value: node.value(&field), field };
    promotions.extend((is_within || is_own).then(whole));
    promotions
}

impl Promotion {
    /// Writes the value into `prefab`, of which `root` is an instance. Tells whether that makes the override needless.
    fn write(&self, root: NodeRef, prefab: &mut Resolved, crossing: &mut Crossing) -> Result<bool, EditError> {
        let node = root.scene().find(&root.address().join(self.address.ids()));
        let path = node.unwrap_or(root).path();
        let top = prefab.roots().next().filter(|_| prefab.roots().take(2).count() == 1).map(|top| top.address());
        let address = if self.address.ids().is_empty() { top.clone() } else { Some(self.address.clone()) };
        let address = address.ok_or_else(|| EditError::NoRoot(path.clone()))?;
        // An earlier override may have removed the node.
        let Some(target) = prefab.find(&address) else { return Ok(true) };
        let (key, field) = (target.key(), self.field.clone());
        let Some(value) = &self.value else {
            prefab.apply(if field.segments().is_empty() { Edit::remove(key) } else { Edit::unset(key, field) })?;
            return Ok(self.shows_in(prefab, key));
        };

        let inward = |address: &Address| match root.scene().split(address.ids()) {
            Some((slot, [])) if slot == root.key().slot => top.clone(),
            Some((slot, inside)) if slot == root.key().slot => Some(inside.iter().copied().collect()),
            _ => None,
        };
        let (catalog, mut replacements, mut leaves) = (root.scene().catalog(), Vec::new(), false);
        let mut relink = |seen| match &seen {
            Seen::Node(link) => match inward(&link.address) {
                Some(address) => replacements.push(link.retarget(Some(&address))),
                None => leaves = true,
            },
            _ => replacements.extend(crossing.carry(&seen, |_| (path.clone(), field.clone()))),
        };
        if field.segments() == ["components"] {
            for (key, data) in value.as_json().items().filter_map(crate::text::component_parts) {
                catalog.walk(catalog.component(&key).map_or(&Shape::Any, |entry| &entry.shape), data, &mut relink);
            }
        } else {
            catalog.walk(catalog.shape_at(target.data(), &field), value.as_json(), &mut relink);
        }
        if leaves {
            return Err(EditError::LeavesPrefab { node: path, field });
        }
        prefab.apply(Edit::set(key, field, value.as_json().with_replacements(&replacements)))?;
        Ok(self.shows_in(prefab, key))
    }

    /// Where the prefab's node is an instance, what it lacks of a name or pose comes from further in.
    fn shows_in(&self, prefab: &Resolved, key: NodeKey) -> bool {
        let Some(node) = prefab.node(key).filter(|_| is_placement(&self.field)) else { return true };
        let [found, wanted] =
            [&node.value(&self.field), &self.value].map(|it| it.clone().unwrap_or_else(JsonBuf::null));
        Json::same_as(found.as_json(), wanted.as_json())
    }
}
