//! Giving a scene the hierarchy that its entities have, with the fewest edits.

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use maquette_document::{Edit, JsonBuf, KeepPose, NodeMap, NodeRef, Place, longest_run};

use super::{
    CaptureError, CaptureNote,
    loaded::Comparison,
    survey::{Found, describe},
};

impl Comparison<'_> {
    pub fn pin(&mut self, entity: Entity) {
        self.pinned.insert(entity);
        self.writer.note(CaptureNote::PlaceKept { node: describe(self.writer.world, entity) });
    }

    /// Adds and moves nodes so that `parent` has these children in this order. The longest run that is in order stays.
    pub fn arrange(&mut self, parent: Option<Entity>, children: &[EntityRef]) -> Result<(), CaptureError> {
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
        let (strangers, children): (Vec<_>, Vec<_>) =
            children.iter().copied().partition(|child| is_inherited(child) && !ranks.contains_key(&child.id()));
        strangers.iter().for_each(|child| self.pin(child.id()));
        let fixed_rank = |child: &EntityRef| if is_inherited(child) { ranks[&child.id()] } else { usize::MAX };
        if let Some(parent) = parent.filter(|_| !children.iter().map(fixed_rank).is_sorted()) {
            self.writer.note(CaptureNote::OrderKept { node: describe(self.writer.world, parent) });
        }

        let children: Vec<_> = children.into_iter().filter(|child| !is_inherited(child)).collect();
        let stays = longest_run(&children.iter().map(|child| ranks.get(&child.id()).copied()).collect::<Vec<_>>());
        let mut place = Place { parent: parent.and_then(|parent| self.target(parent)), before: None };
        for (child, stays) in children.into_iter().zip(stays).rev() {
            if stays || self.put(child, place.clone())? {
                place.before = self.target(child.id());
            } else {
                self.pinned.insert(child.id());
            }
        }
        Ok(())
    }

    /// Adds or moves an entity's node to `place`. Tells whether it could.
    fn put(&mut self, entity: EntityRef, place: Place) -> Result<bool, CaptureError> {
        let edit = match self.scene.table.key(entity.id()) {
            Some(key) => Edit::Move { node: key.into(), place, keep: KeepPose::Local },
            None => {
                let mut members = Vec::new();
                self.writer.new_node(entity, |key, value| members.push((key.to_owned(), value.clone())))?;
                let node = JsonBuf::object(members.iter().map(|(key, value)| (key.as_str(), value.as_json())));
                Edit::Add { place, id: self.new_ids.get(&entity.id()).copied(), node }
            }
        };
        Ok(self.edit(entity.id(), edit))
    }

    /// Removes the nodes whose entities are despawned. One that lives on, but has no other place, leaves them first.
    pub fn remove_despawned(&mut self, nodes: &[&Found], is_alive: impl Fn(NodeRef) -> bool) {
        let (scene, mut placed) = (self.scene, NodeMap::default());
        let settled = nodes.iter().map(|found| found.entity.id()).filter(|entity| !self.pinned.contains(entity));
        settled.filter_map(|entity| scene.table.key(entity)).for_each(|key| *placed.entry(key) = Some(()));
        let mut removals = Vec::new();
        for (node, _) in scene.resolved.nodes() {
            let Some(entity) = scene.table.entity(node.key()) else { continue };
            match (is_alive(node), node.parent().is_none_or(&is_alive)) {
                (false, true) => removals.push((entity, Edit::remove(node))),
                (true, false) if placed.get(node.key()).is_none() && !node.is_inherited() => {
                    self.edit(entity, Edit::move_to(node, Place::default()));
                }
                _ => {}
            }
        }
        // The innermost first, in case one still lies inside another.
        removals.into_iter().rev().for_each(|(entity, edit)| _ = self.edit(entity, edit));
    }
}
