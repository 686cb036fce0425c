//! Comparing a loaded scene's entities with what loading it would give.

use std::cell::Cell;

use bevy_ecs::{
    entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use maquette_document::{Address, Edit, Layout, NodeId, NodeRef, Resolved, Target};
use rustc_hash::FxHashSet;

use super::{
    Capture, CaptureError, CaptureNote,
    survey::{Found, describe, survey},
    writer::NodeWriter,
};
use crate::{CameraNode, LoadedScene, MainCamera, NodeSerializeContext, NotSaved, Placeholder, SceneId, codec::Loader};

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

    let minds_life = Cell::new(true);
    let address_of = |entity: Entity| match scene.node_of(entity) {
        Some(node) => {
            // Where ids clash, a node's address leads nowhere, or to another node.
            let is_own = |address: &Address| resolved.find(address).is_some_and(|found| found.key() == node.key());
            (!minds_life.get() || is_alive(node)).then(|| node.address()).filter(is_own)
        }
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
        draft: None,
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
    comparison.remove_despawned(&nodes, is_alive);
    comparison.keep_main_camera(&nodes);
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

/// A capture under way. Its hierarchy is in [`super::arrange`], and its values in [`super::compare`].
pub(super) struct Comparison<'a> {
    pub scene: &'a LoadedScene,
    pub writer: NodeWriter<'a>,
    /// Whether a reference to a despawned entity is written as `null`.
    pub minds_life: &'a Cell<bool>,
    pub new_ids: &'a EntityHashMap<NodeId>,
    /// Nodes whose parent in the world is not one that the file can give them.
    pub pinned: EntityHashSet,
    edits: Vec<Edit>,
    /// The scene after those edits.
    draft: Option<Resolved>,
}

impl Comparison<'_> {
    pub fn target(&self, entity: Entity) -> Option<Target> {
        self.scene.table.key(entity).map(Target::from).or_else(|| self.new_ids.get(&entity).map(|&id| id.into()))
    }

    /// Adds an edit, and tells whether the scene takes it. One that it refuses is reported, and costs no other.
    pub fn edit(&mut self, entity: Entity, edit: Edit) -> bool {
        let draft = self.draft.get_or_insert_with(|| self.scene.resolved.clone());
        match draft.apply(edit.clone()) {
            Ok(applied) => self.edits.extend((!applied.undo.is_empty()).then_some(edit)),
            Err(error) => {
                let (node, cause) = (describe(self.writer.world, entity), error.to_string());
                self.writer.note(CaptureNote::ChangeRefused { node, cause });
                return false;
            }
        }
        true
    }

    /// Flags the camera that the world looks through, if the scene would now choose another.
    fn keep_main_camera(&mut self, nodes: &[&Found]) {
        let is_marked = |entity: &EntityRef| entity.contains::<MainCamera>() && entity.contains::<CameraNode>();
        let marked = nodes.iter().map(|found| found.entity).filter(is_marked).map(|entity| entity.id());
        let Some(main) = marked.max_by_key(|&entity| Some(entity) != self.scene.main_camera()) else { return };
        let Some(node) = self.target(main) else { return };
        let is_chosen = match &self.draft {
            Some(draft) => {
                draft.main_camera().map(|node| node.key()) == draft.target(&node).ok().map(|node| node.key())
            }
            None => Some(main) == self.scene.main_camera(),
        };
        if !is_chosen {
            self.edit(main, Edit::SetMain { node });
        }
    }
}
