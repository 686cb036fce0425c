//! Finding the entities that a capture is of.

use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use maquette_document::{
    Limit,
    limits::{MAX_DEPTH, MAX_NODES},
};

use crate::{NodeDisabled, NotSaved, SceneId, SceneWorld};

/// An entity that was found, in hierarchy order.
#[derive(Clone, Copy)]
pub(super) struct Found<'w> {
    pub entity: EntityRef<'w>,
    /// The index of its parent among those found.
    pub parent: Option<usize>,
    pub depth: usize,
}

/// Adds `top` and all beneath it to `found`, but for what is not saved and the nodes of scenes other than `own`.
pub(super) fn survey<'w>(
    world: &'w World,
    top: Entity,
    own: Option<SceneId>,
    found: &mut Vec<Found<'w>>,
) -> Result<(), Limit> {
    let mut open = vec![(top, None, 0)];
    while let Some((entity, parent, depth)) = open.pop() {
        let Some(entity) = world
            .get_entity(entity)
            .ok()
            .filter(|&entity| !entity.contains::<NotSaved>() && !is_foreign(world, entity, own))
        else {
            continue;
        };
        if depth == MAX_DEPTH || found.len() == MAX_NODES {
            return Err(if depth == MAX_DEPTH { Limit::Depth } else { Limit::Nodes });
        }
        let children = entity.get::<Children>().map_or(&[][..], |children| children);
        open.extend(children.iter().rev().map(|&child| (child, Some(found.len()), depth + 1)));
        found.push(Found { entity, parent, depth });
    }
    Ok(())
}

/// Whether an entity is a node of a loaded scene other than `own`.
#[inline]
pub(super) fn is_foreign(world: &World, entity: EntityRef, own: Option<SceneId>) -> bool {
    let other = entity.get::<SceneId>().filter(|&&scene| Some(scene) != own);
    other.and_then(|&scene| world.scene(scene)?.table().key(entity.id())).is_some()
}

/// A node's own flag. A game may have used Bevy's `Disabled` directly, on the node alone or on its whole subtree.
#[inline]
pub(super) fn is_enabled(world: &World, entity: EntityRef) -> bool {
    let is_under_disabled =
        || entity.get::<ChildOf>().is_some_and(|parent| world.get::<Disabled>(parent.parent()).is_some());
    !entity.contains::<Disabled>() || (!entity.contains::<NodeDisabled>() && is_under_disabled())
}

/// An entity in words.
pub(super) fn describe(world: &World, entity: Entity) -> String {
    let scenes = world.get_resource::<crate::Scenes>().into_iter().flat_map(crate::Scenes::iter);
    let node = scenes.filter_map(|scene| Some(format!("{} of {}", scene.node_of(entity)?.path(), scene.id()))).next();
    node.or_else(|| Some(format!("\"{}\" ({entity})", world.get::<Name>(entity)?)))
        .unwrap_or_else(|| format!("entity {entity}"))
}
