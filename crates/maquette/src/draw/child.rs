//! The child entity through which a node is drawn. It is no node, and exists only while its node is enabled.

use std::marker::PhantomData;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use maquette_runtime::NotSaved;

/// On a node of type `T`: names the child entity that holds Bevy's camera, light or mesh for it.
#[derive(Component, Debug)]
pub struct Drawing<T: Component>(Entity, PhantomData<T>);

impl<T: Component> Drawing<T> {
    /// The child entity. A camera keeps it until it is disabled; a light or model may get another when it changes.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// Marks the entity that draws its parent.
#[derive(Component, Debug, Default)]
#[require(NotSaved, Transform, Visibility)]
pub struct Drawn;

/// Nodes that changed, or are not drawn yet.
pub(super) type Stale<T> = Or<(Changed<T>, Without<Drawing<T>>)>;

/// Gives `node` a new drawing that holds `bundle`, in place of any `old` one.
pub(super) fn replace<T: Component>(
    commands: &mut Commands,
    node: Entity,
    old: Option<&Drawing<T>>,
    bundle: impl Bundle,
) -> Entity {
    if let Some(old) = old {
        commands.entity(old.0).try_despawn();
    }
    let child = commands.spawn((Drawn, ChildOf(node), bundle)).id();
    commands.entity(node).try_insert(Drawing::<T>(child, PhantomData));
    child
}

/// Despawns the drawings of nodes that were disabled, or are no longer of type `T`.
pub(super) fn erase<T: Component>(
    mut commands: Commands,
    nodes: Query<(Entity, &Drawing<T>), (Or<(Without<T>, With<Disabled>)>, Allow<Disabled>)>,
) {
    for (node, drawing) in &nodes {
        commands.entity(drawing.0).try_despawn();
        commands.entity(node).try_remove::<Drawing<T>>();
    }
}
