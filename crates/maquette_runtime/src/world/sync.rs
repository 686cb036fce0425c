//! Making a world follow its scene, writing only what changed.

use std::collections::BTreeSet;

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_transform::prelude::*;
use maquette_document::{
    Address, Changes, Json, JsonBuf, Node, NodeId, NodeKey, NodeRef, Place, Resolved,
    catalog::{Seen, Shape},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    LoadedScene,
    hierarchy::{despawn_subtrees, detach, is_within, propagate_disabled},
    spawn::{Filler, name_of, transform_of},
};
use crate::{NodeDisabled, Placeholder, codec::Revision, registry::Kind};

/// The nodes that came or went, so that references to them mean something else.
struct Turnover<'a> {
    added: FxHashSet<NodeKey>,
    addresses: FxHashSet<Address>,
    first_ids: FxHashSet<NodeId>,
    scene: &'a Resolved,
}

impl<'a> Turnover<'a> {
    fn new(scene: &'a Resolved, changes: &Changes) -> Self {
        let added = changes.added.iter().filter_map(|&key| Some(scene.node(key)?.address()));
        let removed = changes.removed.iter().map(|(_, address)| address);
        let addresses: FxHashSet<_> = removed.chain(&changes.aliases).cloned().chain(added).collect();
        // An override makes a node's references go through the holder's ids, which lead nowhere if they clash.
        let mut links = Vec::new();
        for node in changes.changed.iter().filter_map(|(key, _)| scene.node(*key)) {
            let Some(instance) = node.instance() else { continue };
            links.push(instance.address());
            for value in [node.data().props(), node.data().component_list()].into_iter().flatten() {
                scene.catalog().walk(&Shape::Any, value, &mut |seen| {
                    if let Seen::Node(link) = seen {
                        links.extend(node.follow(&link.address).is_none().then_some(link.address));
                    }
                });
            }
        }
        let broken = links.iter().filter(|address| scene.find(address).is_none());
        let first_ids = addresses.iter().chain(broken).filter_map(|address| address.ids().first().copied()).collect();
        Self { added: changes.added.iter().copied().collect(), addresses, first_ids, scene }
    }

    fn affects(&self, address: &Address) -> bool {
        let is_near = || address.ids().first().is_some_and(|id| self.first_ids.contains(id));
        self.addresses.contains(address)
            || self.scene.find(address).map_or_else(is_near, |target| self.added.contains(&target.key()))
    }
}

impl LoadedScene {
    pub(super) fn sync(&mut self, world: &mut World, changes: &Changes) {
        let removed = self.rekey(changes);
        let entities = world.spawn_batch(std::iter::repeat_n((), changes.added.len()));
        changes.added.iter().zip(entities).for_each(|(&key, entity)| self.table.insert(key, entity));
        let outer = self.options.parent;
        let disordered = self.with_filler(world, |world, scene, mut filler| {
            let turnover = Turnover::new(scene, changes);
            let referrers = if turnover.first_ids.is_empty() {
                Vec::new()
            } else {
                filler.notes.referrers(turnover.first_ids.iter().copied())
            };
            let table = filler.table;
            let parent_of = |node: NodeRef| node.parent().map_or(outer, |parent| table.entity(parent.key()));

            let mut tops: FxHashMap<Option<Entity>, Vec<NodeRef>> = FxHashMap::default();
            for node in changes.added.iter().filter_map(|&key| scene.node(key)) {
                if node.parent().is_none_or(|parent| !turnover.added.contains(&parent.key())) {
                    tops.entry(parent_of(node)).or_default().push(node);
                }
            }
            // New nodes are put last, with all beneath them in order. Most often that is their place.
            let is_last = |node: NodeRef| !node.is_inherited() && Place::after(node).before.is_none();
            let misplaced = tops.values().filter(|tops| !matches!(tops[..], [only] if is_last(only)));
            let disordered = match changes.has_moves {
                true => changes.reordered.clone(),
                false => misplaced.flatten().map(|top| top.parent().map(|parent| parent.key())).collect(),
            };
            tops.into_iter()
                .for_each(|(parent, tops)| filler.fill(world, parent, tops, |key| turnover.added.contains(&key)));
            let moves = changes.moved.iter().filter_map(|&key| Some((table.entity(key)?, parent_of(scene.node(key)?))));
            reparent(world, moves.collect(), outer);
            despawn_subtrees(world, removed);

            for (node, old) in changes.changed.iter().filter_map(|(key, old)| Some((scene.node(*key)?, old))) {
                filler.revise(world, node, Some(old), &turnover);
            }
            let done: FxHashSet<_> = changes.changed.iter().map(|(key, _)| *key).collect();
            let keys = referrers.into_iter().filter_map(|entity| table.key(entity));
            for node in keys
                .filter(|key| !done.contains(key) && !turnover.added.contains(key))
                .filter_map(|key| scene.node(key))
            {
                filler.revise(world, node, None, &turnover);
            }
            disordered
        });
        BTreeSet::from_iter(disordered).into_iter().for_each(|parent| self.order_children(world, parent));
        if !changes.is_empty() {
            self.mark_main_camera(world);
        }
    }

    /// Brings the table's keys up to date, and gives the entities whose nodes are gone.
    fn rekey(&mut self, changes: &Changes) -> Vec<Entity> {
        let removed: Vec<_> = changes.removed.iter().filter_map(|&(key, _)| self.table.remove(key)).collect();
        removed.iter().for_each(|entity| _ = self.notes.failures.remove(entity));
        let kept: Vec<_> = changes
            .rekeyed
            .iter()
            .map(|&(old, new)| (new, self.table.remove(old), self.notes.cameras.remove(&old)))
            .collect();
        for (key, entity, is_camera) in kept {
            if let Some(entity) = entity {
                self.table.insert(key, entity);
            }
            self.notes.cameras.extend(is_camera.then_some(key));
        }
        removed
    }

    /// Puts the children of a node in the scene's order. Entities that the game put there keep their places.
    fn order_children(&self, world: &mut World, parent: Option<NodeKey>) {
        let (entity, nodes) = match parent {
            Some(parent) => (self.table.entity(parent), self.resolved.node(parent).map(|parent| parent.children())),
            None => (self.options.parent, Some(self.resolved.roots())),
        };
        let (Some(mut children), Some(mut nodes)) =
            (entity.and_then(|entity| world.get_mut::<Children>(entity)), nodes)
        else {
            return;
        };
        let wanted: Vec<_> = std::iter::from_fn(|| nodes.next_key()).filter_map(|key| self.table.entity(key)).collect();
        // Most edits change one stretch, and only that need be looked at closely.
        let start = children.iter().zip(&wanted).take_while(|&(own, wanted)| own == *wanted).count();
        let end = children[start..]
            .iter()
            .rev()
            .zip(wanted[start..].iter().rev())
            .take_while(|(own, wanted)| own == wanted)
            .count();
        let (wanted, stretch) = (&wanted[start..wanted.len() - end], start..children.len() - end);
        if wanted.is_empty() || stretch.is_empty() {
            return;
        }
        let live = &mut children.collection_mut_risky()[stretch];
        if live.len() == wanted.len() {
            let turned = live
                .iter()
                .position(|&own| own == wanted[0])
                .filter(|&by| live[by..].iter().chain(&live[..by]).eq(wanted));
            if let Some(by) = turned {
                return live.rotate_left(by);
            }
        }
        let ranks: EntityHashMap<usize> = wanted.iter().copied().zip(0..).collect();
        let mut sorted: Vec<_> = live.iter().filter_map(|own| Some((*ranks.get(own)?, *own))).collect();
        sorted.sort_unstable();
        live.iter_mut()
            .filter(|own| ranks.contains_key(*own))
            .zip(sorted)
            .for_each(|(place, (_, entity))| *place = entity);
    }

    /// Takes note of a capture that was just applied. The world already is as the scene now says.
    pub(super) fn adopt(&mut self, world: &mut World, newcomers: &[(NodeId, Entity)]) {
        let changes = self.resolved.take_changes();
        self.rekey(&changes);
        for (node, entity) in
            newcomers.iter().filter_map(|&(id, entity)| Some((self.resolved.find(&id.into())?, entity)))
        {
            self.table.insert(node.key(), entity);
            _ = world
                .get_entity_mut(entity)
                .map(|mut entity| _ = entity.insert(self.id).insert_if_new(Transform::IDENTITY));
        }
        self.with_filler(world, |_, scene, mut filler| {
            for key in changes.added.iter().chain(changes.changed.iter().map(|(key, _)| key)) {
                let Some((node, entity)) = scene.node(*key).zip(filler.table.entity(*key)) else { continue };
                let kind = filler.types.type_of(node.data()).map(|kind| (kind, node.data().props()));
                for (kind, data) in
                    filler.components(node).into_iter().map(|(kind, data)| (kind, Some(data))).chain(kind)
                {
                    kind.reloaded(data, &filler.types.catalog, &mut filler.context);
                }
                filler.notes.cameras.extend(node.is_camera().then_some(*key));
                filler.notes.failures.remove(&entity);
                filler.notes.take_from(&mut filler.context, entity);
            }
        });
        self.main_camera = self.choose_main_camera();
    }
}

/// Gives entities new parents. One whose parent the game despawned goes too.
fn reparent(world: &mut World, moves: Vec<(Entity, Option<Entity>)>, outer: Option<Entity>) {
    detach(world, &moves.iter().map(|&(entity, _)| entity).collect::<Vec<_>>());
    let mut orphans = Vec::new();
    for &(entity, parent) in &moves {
        // The game may have put the new parent beneath this entity. A loop would hang Bevy.
        let parent = if parent.is_some_and(|parent| is_within(world, parent, entity)) { outer } else { parent };
        match parent.map(|parent| (parent, world.get_entity(parent).is_ok())) {
            Some((parent, true)) => {
                _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.insert(ChildOf(parent)))
            }
            Some((_, false)) => orphans.push(entity),
            None => {}
        }
    }
    despawn_subtrees(world, orphans);
    moves.into_iter().for_each(|(entity, _)| propagate_disabled(world, entity));
}

impl<'a> Filler<'a> {
    /// Changes in an entity what differs between its node and `old`; with no `old`, only references that are stale.
    fn revise(&mut self, world: &mut World, node: NodeRef<'a>, old: Option<&Node>, turnover: &Turnover) {
        let Some(mut entity) = self.table.entity(node.key()).and_then(|entity| world.get_entity_mut(entity).ok())
        else {
            return;
        };
        let (id, new) = (entity.id(), node.to_node());
        let old = old.unwrap_or(&new);
        let [position, euler, scale] = old.pose().differing_parts(&new.pose());
        if let Some(mut transform) = entity.get_mut::<Transform>().filter(|_| position || euler || scale) {
            let wanted = transform_of(new.pose());
            transform.translation = if position { wanted.translation } else { transform.translation };
            transform.rotation = if euler { wanted.rotation } else { transform.rotation };
            transform.scale = if scale { wanted.scale } else { transform.scale };
        }
        if self.names && old.name() != new.name() {
            _ = if let Some(name) = name_of(node) { entity.insert(name) } else { entity.remove::<Name>() };
        }
        if !old.same_data(&new) || old.prefab() != new.prefab() || !turnover.first_ids.is_empty() {
            self.revise_data(&mut entity, node, [old, &new], turnover);
            self.notes.take_from(&mut self.context, id);
        }
        if old.enabled() != new.enabled() && !entity.is_despawned() {
            _ = if new.enabled() { entity.remove::<NodeDisabled>() } else { entity.insert(NodeDisabled) };
            propagate_disabled(world, id);
        }
    }

    fn revise_data(
        &mut self,
        entity: &mut EntityWorldMut,
        node: NodeRef<'a>,
        [old, new]: [&Node; 2],
        turnover: &Turnover,
    ) {
        let types = self.types;
        if !old.same_data(new) {
            self.notes.failures.remove(&entity.id());
        }
        let readable = self.components(node);
        let [before, after] = [old, new].map(|text| types.components_of(text, |_, _| {}));
        match (types.type_of(old), types.type_of(new)) {
            (Some(was), Some(kind)) if was.type_id == kind.type_id => {
                self.update(entity, kind, [old.props(), new.props()], node.data().props(), turnover);
            }
            (None, None)
                if old.type_key() == new.type_key() && old.prefab() == new.prefab() && old.props() == new.props() => {}
            (was, kind) => {
                match was {
                    Some(was) => was.remove(entity),
                    None => _ = entity.remove::<Placeholder>(),
                }
                self.load_type(entity, node, kind, &mut None);
            }
        }
        let find = |list: &[(&Kind, Json)], kind: &Kind| list.iter().position(|(own, _)| own.type_id == kind.type_id);
        for &(kind, _) in before.iter().filter(|(kind, _)| find(&after, kind).is_none()) {
            if !entity.is_despawned() {
                kind.remove(entity);
            }
        }
        for (&(kind, now), &(_, data)) in after.iter().zip(&readable) {
            match find(&before, kind) {
                Some(index) => self.update(entity, kind, [Some(before[index].1), Some(now)], Some(data), turnover),
                None => self.load(entity, kind, data),
            }
        }
    }

    fn update(
        &mut self,
        entity: &mut EntityWorldMut,
        kind: &Kind,
        texts: [Option<Json>; 2],
        data: Option<Json>,
        turnover: &Turnover,
    ) {
        let catalog = &self.types.catalog;
        // Without its shape, any number might be a bare reference. One that is not is merely written again.
        let is_stale = |value: Json| {
            let mut is_stale = false;
            if !turnover.first_ids.is_empty() {
                catalog.walk(&Shape::Any, value, &mut |seen| match seen {
                    Seen::Node(link) => is_stale |= turnover.affects(&link.address),
                    Seen::Loose(number) if kind.shape == Shape::Any => {
                        is_stale |= Address::from_json(number).is_some_and(|id| turnover.addresses.contains(&id));
                    }
                    _ => {}
                });
            }
            is_stale
        };
        if texts[0] == texts[1] && turnover.first_ids.is_empty() {
            return;
        }
        let [old, new] = texts
            .map(|text| text.map(|text| catalog.marked(&kind.shape, catalog.canonical(&kind.shape, text).as_json())));
        let revision = Revision {
            old: old.as_ref().map(JsonBuf::as_json),
            new: new.as_ref().map(JsonBuf::as_json),
            is_stale: &is_stale,
        };
        if revision.differs() && !entity.is_despawned() {
            kind.update(entity, revision, data, catalog, &mut self.context);
        }
    }
}
