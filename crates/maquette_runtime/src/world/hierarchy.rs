//! Changing Bevy's hierarchy in bulk: without recursion, and without a search of the siblings for each entity.

use bevy_ecs::{
    entity::{EntityHashMap, EntityHashSet},
    entity_disabling::Disabled,
    prelude::*,
    relationship::RelationshipHookMode,
};
use bevy_transform::prelude::*;

use crate::{NodeDisabled, SceneId};

fn take_children(entity: &mut EntityWorldMut) -> Vec<Entity> {
    entity.get_mut::<Children>().map(|mut children| std::mem::take(children.collection_mut_risky())).unwrap_or_default()
}

/// Lists entities as children of `parent`. Their `ChildOf` is the caller's care.
pub(super) fn list_children(world: &mut World, parent: Entity, newcomers: Vec<Entity>) {
    let Some(mut parent) = world.get_entity_mut(parent).ok().filter(|_| !newcomers.is_empty()) else { return };
    match parent.get_mut::<Children>() {
        Some(mut children) => children.collection_mut_risky().extend(newcomers),
        None => {
            _ = parent.insert_with_relationship_hook_mode(
                Children::from_collection_risky(newcomers),
                RelationshipHookMode::Skip,
            )
        }
    }
}

/// Takes entities from their parents.
pub(super) fn detach(world: &mut World, entities: &[Entity]) {
    let mut by_parent: EntityHashMap<EntityHashSet> = EntityHashMap::default();
    for (&entity, parent) in
        entities.iter().filter_map(|entity| Some((entity, world.get::<ChildOf>(*entity)?.parent())))
    {
        by_parent.entry(parent).or_default().insert(entity);
    }
    for (parent, leaving) in by_parent {
        // Bevy searches the siblings for each one that leaves. For many, the list is taken away meanwhile.
        let parent_entity = world.get_entity_mut(parent).ok().filter(|_| leaving.len() > 8);
        let mut staying = parent_entity.map(|mut parent| take_children(&mut parent)).unwrap_or_default();
        staying.retain(|child| !leaving.contains(child));
        for entity in leaving {
            _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<ChildOf>());
        }
        list_children(world, parent, staying);
    }
}

/// Despawns entities and all beneath them. Unlike Bevy's own despawn it does not recurse, so any depth is safe.
pub fn despawn_subtrees(world: &mut World, mut entities: Vec<Entity>) {
    detach(world, &entities);
    while let Some(entity) = entities.pop() {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entities.append(&mut take_children(&mut entity));
            entity.despawn();
        }
    }
}

/// Whether `entity` is `ancestor` or lies beneath it.
pub(super) fn is_within(world: &World, entity: Entity, ancestor: Entity) -> bool {
    std::iter::successors(Some(entity), |&at| Some(world.get::<ChildOf>(at)?.parent())).any(|at| at == ancestor)
}

/// Gives `top` and the nodes beneath it Bevy's `Disabled` exactly where they or an ancestor have [`NodeDisabled`].
///
/// Entities that are not nodes are left alone: the renderer must see them to let go of them.
pub(super) fn propagate_disabled(world: &mut World, top: Entity) {
    let above = world.get::<ChildOf>(top).is_some_and(|parent| world.get::<Disabled>(parent.parent()).is_some());
    let mut open = vec![(top, above)];
    while let Some((id, above)) = open.pop() {
        let Ok(mut entity) = world.get_entity_mut(id) else { continue };
        let is_node = entity.contains::<SceneId>() || id == top;
        let disabled = above || entity.contains::<NodeDisabled>();
        if is_node && disabled == entity.contains::<Disabled>() {
            continue;
        }
        open.extend(entity.get::<Children>().into_iter().flatten().map(|&child| (child, disabled)));
        if is_node && disabled {
            entity.insert(Disabled);
        } else if is_node {
            // Propagation acts on changes, and missed those made while the entity was disabled.
            if let Some(mut transform) = entity.get_mut::<Transform>() {
                transform.set_changed();
            }
            entity.remove::<Disabled>();
        }
    }
}
