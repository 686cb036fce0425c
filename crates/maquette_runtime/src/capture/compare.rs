//! Giving a node the pose, type and data that its entity has.

use std::mem::take;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use maquette_document::{
    Edit, FieldPath, Json, JsonBuf, NodeRef,
    catalog::{Seen, Shape},
};
use smallvec::SmallVec;

use super::{
    CaptureError,
    loaded::Comparison,
    patch::{Sides, changes},
    survey::is_enabled,
    writer::{is_plain, pose_of},
};
use crate::{Placeholder, registry::Kind, world::transform_of};

impl<'a> Comparison<'a> {
    pub fn compare(&mut self, node: NodeRef<'a>, entity: EntityRef) -> Result<(), CaptureError> {
        self.compare_members(node, entity);
        if node.missing_prefab().is_some() {
            return Ok(());
        }
        let (types, id) = (self.writer.types, entity.id());
        self.writer.context.source = Some((node, &self.scene.table));
        let (makeup, components) = (self.writer.makeup(entity), types.components_of(node.data(), |_, _| {}));
        let kind = self.compare_type(node, entity, makeup.node_type, &components);
        if let Some(kind) = kind {
            self.compare_data(node, entity, kind, node.data().props(), || "props".into())?;
        }

        // The types that the node keeps, in the order in which they are loaded.
        let mut owners: SmallVec<[&Kind; 4]> = kind.into_iter().collect();
        let field_of = |kind: &Kind| FieldPath::from_iter(["components", &kind.key]);
        for &(kind, data) in &components {
            if self.compare_data(node, entity, kind, Some(data), || field_of(kind))? {
                owners.push(kind);
            } else if self.was_spawned(node, kind, Some(data)) {
                self.edit(id, Edit::unset(node, field_of(kind)));
            }
        }
        let has = |id| components.iter().any(|(kind, _)| kind.type_id == id);
        for &added in makeup.components.iter().filter(|kind| !has(kind.type_id)) {
            if !self.writer.is_brought(entity, added, &owners)? {
                self.writer.save(entity, added)?;
                self.edit(id, Edit::set(node, field_of(added), self.writer.data.clone()));
            }
        }
        self.writer.note_left_out(&makeup, has);
        self.writer.note_second_types(entity, &makeup, &owners)
    }

    /// The pose, the name and the `enabled` flag.
    fn compare_members(&mut self, node: NodeRef, entity: EntityRef) {
        let (id, pose) = (entity.id(), node.pose());
        let moved = entity.get::<Transform>().filter(|&now| *now != transform_of(pose) && !self.pinned.contains(&id));
        let now = moved.map(|transform| pose_of(transform, pose));
        if let Some(pose) = now.filter(|now| now.differing_parts(&pose).contains(&true)) {
            self.edit(id, Edit::SetPose { node: node.into(), pose });
        }
        let name = entity.get::<Name>().filter(|_| self.scene.options.names);
        if let Some(name) = name.filter(|name| node.name().as_deref() != Some(name.as_str())) {
            self.edit(id, Edit::rename(node, name));
        }
        if is_enabled(self.writer.world, entity) != node.enabled() {
            self.edit(id, Edit::enable(node, !node.enabled()));
        }
    }

    /// Changes the node's type to `live` if the entity has lost its own, or that is a plain one. Gives its type then.
    fn compare_type(
        &mut self,
        node: NodeRef<'a>,
        entity: EntityRef,
        live: Option<&'a Kind>,
        components: &[(&Kind, Json)],
    ) -> Option<&'a Kind> {
        let written = self.writer.types.type_of(node.data());
        let is_required = |kind: &Kind| components.iter().any(|(own, _)| own.requires.contains(&kind.type_id));
        let is_kept = entity.contains::<Placeholder>()
            || match written {
                Some(kind) if entity.contains_type_id(kind.type_id) => {
                    !is_plain(kind) || live.is_none_or(|live| is_plain(live) || is_required(live))
                }
                Some(kind) => !self.was_spawned(node, kind, node.data().props()),
                None => live.is_none(),
            };
        let key = live.map_or("Node", |kind| &kind.key);
        if is_kept || node.type_key() == key || !self.edit(entity.id(), Edit::change_type(node, key)) {
            return written;
        }
        live
    }

    /// Whether loading `data` gives an entity a component, so that one without it has lost it to the game.
    fn was_spawned(&mut self, node: NodeRef, kind: &Kind, data: Option<Json>) -> bool {
        let Some(loaded) = self.reloaded(kind, data) else { return false };
        let mut has_target = false;
        self.writer.types.catalog.walk(&Shape::Any, loaded.as_json(), &mut |seen| {
            has_target |= matches!(seen, Seen::Node(link) if link.address != node.address());
        });
        has_target || !kind.needs_target
    }

    /// What loading gives, with the references that the file has, whether or not their targets still live.
    fn reloaded(&mut self, kind: &Kind, data: Option<Json>) -> Option<JsonBuf> {
        self.minds_life.set(false);
        self.writer.context.met.skipped.clear();
        let loaded = kind.reloaded(data, &self.writer.types.catalog, &mut self.writer.context);
        self.minds_life.set(true);
        loaded
    }

    /// Adds the edits that make `data` load as the entity's component is now. Tells whether the entity has one.
    fn compare_data(
        &mut self,
        node: NodeRef,
        entity: EntityRef,
        kind: &Kind,
        data: Option<Json>,
        field: impl FnOnce() -> FieldPath,
    ) -> Result<bool, CaptureError> {
        if !self.writer.save(entity, kind)? {
            return Ok(false);
        }
        let (types, live) = (self.writer.types, self.writer.data.as_json());
        let is_blank = |data: Json| data.is_empty_object() && !kind.is_map(&types.plans);
        if (is_blank(live) && data.is_none_or(is_blank)) || (data == Some(live) && node.instance().is_none()) {
            return Ok(true);
        }
        let Some(loaded) = self.reloaded(kind, data).filter(|loaded| *loaded != self.writer.data) else {
            return Ok(true);
        };
        let (field, live) = (field(), self.writer.data.clone());
        let written = node.value(&field).filter(|written| !is_blank(written.as_json()));
        let (written, skipped) = (written.as_ref().map(JsonBuf::as_json), &take(&mut self.writer.context.met.skipped));
        let sides = Sides { written, loaded: loaded.as_json(), live: live.as_json(), skipped };
        changes(&types.catalog, &kind.shape, sides, field, true, &mut |field, value| {
            let edit = match value {
                Some(value) => Edit::set(node, field, value),
                None => Edit::unset(node, field),
            };
            self.edit(entity.id(), edit);
        });
        Ok(true)
    }
}
