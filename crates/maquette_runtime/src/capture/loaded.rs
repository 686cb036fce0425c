//! Comparing a loaded scene's entities with what loading it would give.

use std::cell::Cell;

use bevy_ecs::{
    entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use bevy_transform::prelude::*;
use maquette_document::{Edit, FieldPath, Json, JsonBuf, KeepPose, Layout, NodeId, NodeMap, NodeRef, Place, Target};
use rustc_hash::FxHashSet;

use super::{
    Capture, CaptureError, CaptureNote,
    patch::{Sides, changes},
    survey::{Found, describe, is_enabled, survey},
    writer::{NodeWriter, pose_of},
};
use crate::{
    LoadedScene, MainCamera, NodeSerializeContext, NotSaved, Placeholder, SceneId, codec::Loader, registry::Kind,
    world::transform_of,
};

/// `members` are all entities that have the scene's id.
pub(crate) fn loaded(world: &World, scene: &LoadedScene, members: Vec<Entity>) -> Result<Capture, CaptureError> {
    let (resolved, table, types) = (&scene.resolved, &scene.table, &*scene.types);
    let is_alive = |node: NodeRef| table.entity(node.key()).is_some_and(|entity| world.get_entity(entity).is_ok());
    let is_list = resolved.document().layout() == Layout::List;
    if let Some(root) = resolved.roots().find(|&root| !is_list && !is_alive(root)) {
        return Err(CaptureError::Despawned(root.path()));
    }
    let (found, top_level) = find_all(world, scene, members)?;

    // An entity that was made in code is a node if it, or one beneath it, has anything for a scene.
    let mut probe =
        NodeWriter::new(world, types, Some(scene.id), NodeSerializeContext::new(&types.plans, resolved.origin(), None));
    let mut is_node = vec![false; found.len()];
    for (index, Found { entity, parent, .. }) in found.iter().enumerate().rev() {
        is_node[index] |= entity.get::<SceneId>() == Some(&scene.id)
            || entity.contains::<Placeholder>()
            || probe.makeup(*entity).is_typed();
        if let Some(parent) = parent.filter(|_| is_node[index]) {
            is_node[parent] = true;
        }
    }
    let nodes: Vec<_> = found.iter().zip(is_node).filter_map(|(found, is_node)| is_node.then_some(found)).collect();
    let mut taken = FxHashSet::default();
    let mut fresh_id =
        || std::iter::repeat_with(|| resolved.fresh_id()).find(|&id| taken.insert(id)).unwrap_or_default();
    let made_in_code = nodes.iter().map(|found| found.entity.id()).filter(|&entity| table.key(entity).is_none());
    let new_ids: EntityHashMap<NodeId> = made_in_code.map(|entity| (entity, fresh_id())).collect();

    // What loading gives is written with the references that the file has, whether or not their targets still live.
    let minds_life = Cell::new(true);
    let address_of = |entity: Entity| match scene.node_of(entity) {
        Some(node) => (!minds_life.get() || is_alive(node)).then(|| node.address()),
        None => new_ids.get(&entity).map(|&id| id.into()),
    };
    let loader = Loader::of(world);
    let mut context = NodeSerializeContext::new(&types.plans, resolved.origin(), loader.as_ref());
    context.address_of = &address_of;
    let writer = NodeWriter::new(world, types, Some(scene.id), context);
    let mut comparison = Comparison {
        scene,
        writer,
        minds_life: &minds_life,
        new_ids: &new_ids,
        edits: Vec::new(),
        pinned: EntityHashSet::default(),
    };

    // Parents take their places before their children do, so no move makes a loop on the way.
    let mut children: EntityHashMap<Vec<EntityRef>> = EntityHashMap::default();
    for Found { entity, parent, .. } in &nodes {
        match parent {
            Some(parent) => children.entry(found[*parent].entity.id()).or_default().push(*entity),
            None if top_level.contains(&entity.id()) => {}
            None => comparison.pin(entity.id()),
        }
    }
    let tops: Vec<_> =
        nodes.iter().filter(|found| top_level.contains(&found.entity.id())).map(|found| found.entity).collect();
    comparison.arrange(None, &tops)?;
    for entity in nodes.iter().map(|found| found.entity.id()) {
        children.remove(&entity).map_or(Ok(()), |children| comparison.arrange(Some(entity), &children))?;
    }
    for Found { entity, .. } in &nodes {
        scene.node_of(entity.id()).map_or(Ok(()), |node| comparison.compare(node, *entity))?;
    }
    let is_marked_camera =
        |entity: &EntityRef| entity.contains::<MainCamera>() && entity.contains::<crate::CameraNode>();
    let mut marked = nodes.iter().map(|found| found.entity).filter(is_marked_camera).map(|entity| entity.id());
    if let Some(main) = marked.rfind(|&entity| Some(entity) != scene.main_camera()) {
        comparison.edits.extend(comparison.target(main).map(|node| Edit::SetMain { node }));
    }
    comparison.remove_despawned(&nodes, is_alive);
    let newcomers = new_ids.iter().map(|(&entity, &id)| (id, entity)).collect();
    Ok(Capture { edit: Edit::Batch(comparison.edits), report: comparison.writer.finish(), newcomers })
}

/// The entities of a scene wherever they are now, and those of them that stand at its top level.
fn find_all<'w>(
    world: &'w World,
    scene: &LoadedScene,
    members: Vec<Entity>,
) -> Result<(Vec<Found<'w>>, EntityHashSet), CaptureError> {
    let parent_of = |entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
    let mut tops: Vec<_> = scene.resolved.roots().filter_map(|root| scene.table.entity(root.key())).collect();
    if scene.resolved.document().layout() == Layout::List {
        let is_top = |entity: &Entity| {
            parent_of(*entity) == scene.options.parent && world.get::<SceneId>(*entity) == Some(&scene.id)
        };
        let mut seen = EntityHashSet::default();
        let listed = scene.options.parent.and_then(|parent| world.get::<Children>(parent)).into_iter().flatten();
        tops = listed
            .chain(&tops)
            .chain(&members)
            .copied()
            .filter(|entity| is_top(entity) && seen.insert(*entity))
            .collect();
    }
    let mut found = Vec::new();
    tops.iter().try_for_each(|&top| survey(world, top, Some(scene.id), &mut found))?;
    let mut seen: EntityHashSet = found.iter().map(|found| found.entity.id()).collect();
    let is_own = |entity: Entity| scene.table.key(entity).is_some();
    for &member in members.iter().filter(|&&member| is_own(member)) {
        let lineage = || {
            std::iter::successors(Some(member), |&entity| parent_of(entity)).take(maquette_document::limits::MAX_DEPTH)
        };
        // Nodes that the game took out of the scene's hierarchy: each topmost, with all beneath it.
        while !seen.contains(&member)
            && !lineage().any(|entity| is_own(entity) && world.get::<NotSaved>(entity).is_some())
        {
            let (start, top) =
                (found.len(), lineage().filter(|entity| is_own(*entity) && !seen.contains(entity)).last());
            survey(world, top.unwrap_or(member), Some(scene.id), &mut found)?;
            seen.extend(found[start..].iter().map(|found| found.entity.id()).chain(top));
        }
    }
    Ok((found, tops.into_iter().collect()))
}

struct Comparison<'a> {
    scene: &'a LoadedScene,
    writer: NodeWriter<'a>,
    minds_life: &'a Cell<bool>,
    new_ids: &'a EntityHashMap<NodeId>,
    edits: Vec<Edit>,
    /// Nodes whose parent in the world is not one that the file can give them.
    pinned: EntityHashSet,
}

impl<'a> Comparison<'a> {
    fn target(&self, entity: Entity) -> Option<Target> {
        self.scene.table.key(entity).map(Target::from).or_else(|| self.new_ids.get(&entity).map(|&id| id.into()))
    }

    fn pin(&mut self, entity: Entity) {
        self.pinned.insert(entity);
        self.writer.note(CaptureNote::PlaceKept { node: describe(self.writer.world, entity) });
    }

    /// Adds and moves nodes so that `parent` has these children in this order. The longest run that is in order stays.
    fn arrange(&mut self, parent: Option<Entity>, children: &[EntityRef]) -> Result<(), CaptureError> {
        let scene = self.scene;
        let written = match parent {
            Some(parent) => scene.node_of(parent).map(|parent| parent.children()),
            None => Some(scene.resolved.roots()),
        };
        let written: Vec<_> =
            written.into_iter().flatten().filter_map(|child| scene.table.entity(child.key())).collect();
        if written.iter().copied().eq(children.iter().map(EntityRef::id)) {
            return Ok(());
        }
        let ranks: EntityHashMap<usize> = written.into_iter().zip(0..).collect();
        let is_inherited = |child: &EntityRef| scene.node_of(child.id()).is_some_and(|node| node.is_inherited());
        children
            .iter()
            .filter(|child| is_inherited(child) && !ranks.contains_key(&child.id()))
            .for_each(|child| self.pin(child.id()));
        let children: Vec<_> = children.iter().filter(|child| !is_inherited(child)).collect();
        let stays = maquette_document::longest_run(
            &children.iter().map(|child| ranks.get(&child.id()).copied()).collect::<Vec<_>>(),
        );
        let mut place = Place { parent: parent.and_then(|parent| self.target(parent)), before: None };
        for (&child, stays) in children.into_iter().zip(stays).rev() {
            if let Some(&id) = self.new_ids.get(&child.id()) {
                let mut members = Vec::new();
                self.writer.new_node(child, |key, value| members.push((key.to_owned(), value.clone())))?;
                let node = JsonBuf::object(members.iter().map(|(key, value)| (key.as_str(), value.as_json())));
                self.edits.push(Edit::Add { place: place.clone(), id: Some(id), node });
            } else if !stays {
                self.edits.extend(self.target(child.id()).map(|node| Edit::Move {
                    node,
                    place: place.clone(),
                    keep: KeepPose::Local,
                }));
            }
            place.before = self.target(child.id());
        }
        Ok(())
    }

    /// Removes the nodes whose entities are despawned. One that lives on, but has no other place, leaves them first.
    fn remove_despawned(&mut self, nodes: &[&Found], is_alive: impl Fn(NodeRef) -> bool) {
        let mut placed = NodeMap::default();
        let settled = nodes.iter().map(|found| found.entity.id()).filter(|entity| !self.pinned.contains(entity));
        settled.filter_map(|entity| self.scene.table.key(entity)).for_each(|key| *placed.entry(key) = Some(()));
        let mut removals = Vec::new();
        for (node, _) in self.scene.resolved.nodes() {
            match (is_alive(node), node.parent().is_none_or(&is_alive)) {
                (false, true) => removals.push(Edit::remove(node)),
                (true, false) if placed.get(node.key()).is_none() && !node.is_inherited() => {
                    self.edits.push(Edit::move_to(node, Place::default()))
                }
                _ => {}
            }
        }
        // The innermost first, in case one still lies inside another.
        self.edits.extend(removals.into_iter().rev());
    }

    fn compare(&mut self, node: NodeRef<'a>, entity: EntityRef) -> Result<(), CaptureError> {
        let (types, key, pose) = (self.writer.types, node.key(), node.pose());
        let moved =
            entity.get::<Transform>().filter(|&now| *now != transform_of(pose) && !self.pinned.contains(&entity.id()));
        let now =
            moved.map(|transform| pose_of(transform, pose)).filter(|now| now.differing_parts(&pose).contains(&true));
        self.edits.extend(now.map(|pose| Edit::SetPose { node: key.into(), pose }));
        let renamed = entity
            .get::<Name>()
            .filter(|name| self.scene.options.names && node.name().as_deref() != Some(name.as_str()));
        self.edits.extend(renamed.map(|name| Edit::rename(key, name)));
        if is_enabled(self.writer.world, entity) != node.enabled() {
            self.edits.push(Edit::enable(key, !node.enabled()));
        }
        if node.missing_prefab().is_some() {
            return Ok(());
        }

        self.writer.context.source = Some((node, &self.scene.table));
        let (makeup, written) = (self.writer.makeup(entity), types.type_of(node.data()));
        let is_placeholder = entity.contains::<Placeholder>();
        let kind = written
            .filter(|kind| is_placeholder || entity.contains_type_id(kind.type_id))
            .or(makeup.node_type.filter(|_| !is_placeholder));
        let key_now = kind.map_or("Node", |kind| &kind.key);
        let retyped = written.map_or(kind.is_some(), |written| written.key != key_now);
        if retyped && node.instance().is_none() {
            self.edits.push(Edit::change_type(key, key_now));
        }
        if let Some(kind) = kind.filter(|_| !retyped || node.instance().is_none()) {
            self.compare_data(node, entity, kind, node.data().props(), || "props".into())?;
        }
        let components = types.components_of(node.data(), |_, _| {});
        let has = |id| components.iter().any(|(kind, _)| kind.type_id == id);
        let field_of = |kind: &Kind| FieldPath::from_iter(["components", &kind.key]);
        for &(kind, data) in &components {
            let was_spawned =
                |this: &mut Self| kind.reloaded(Some(data), &types.catalog, &mut this.writer.context).is_some();
            if !self.compare_data(node, entity, kind, Some(data), || field_of(kind))? && was_spawned(self) {
                self.edits.push(Edit::unset(key, field_of(kind)));
            }
        }
        for &added in makeup.components.iter().filter(|kind| !has(kind.type_id)) {
            self.writer.save(entity, added)?;
            let is_required = kind
                .into_iter()
                .chain(components.iter().map(|&(kind, _)| kind))
                .any(|kind| kind.requires.contains(&added.type_id));
            if !is_required || types.catalog.component(&added.key).is_none_or(|entry| entry.default != self.writer.data)
            {
                self.edits.push(Edit::set(key, field_of(added), self.writer.data.clone()));
            }
        }
        self.writer.note_left_out(&makeup, has);
        Ok(())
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
        let catalog = &self.writer.types.catalog;
        if !self.writer.save(entity, kind)? {
            return Ok(false);
        }
        let live = self.writer.data.as_json();
        if live.is_empty_object() && data.is_none_or(Json::is_empty_object) && !kind.is_map(&self.writer.types.plans)
            || (data == Some(live) && node.instance().is_none())
        {
            return Ok(true);
        }
        self.minds_life.set(false);
        let loaded = kind.reloaded(data, catalog, &mut self.writer.context);
        self.minds_life.set(true);
        if let Some(loaded) = loaded.filter(|loaded| loaded.as_json() != live) {
            let field = field();
            let written = node
                .value(&field)
                .filter(|written| !written.as_json().is_empty_object() || kind.is_map(&self.writer.types.plans));
            let sides = Sides { written: written.as_ref().map(JsonBuf::as_json), loaded: loaded.as_json(), live };
            changes(catalog, &kind.shape, sides, field, true, &mut |field, value| {
                self.edits.push(
                    value.map_or_else(
                        || Edit::unset(node, field.clone()),
                        |value| Edit::set(node, field.clone(), value),
                    ),
                );
            });
        }
        Ok(true)
    }
}
