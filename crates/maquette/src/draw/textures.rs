//! The parts of a model whose textures have not come. Bevy would draw nothing of them, so they are plain meanwhile.

use bevy::{asset::VisitAssetDependencies, prelude::*};

use super::{mirror::Part, shapes::Shapes};

/// The part's own material, while it cannot be drawn with it.
#[derive(Component)]
pub(super) struct Awaited(Handle<StandardMaterial>);

pub(super) fn await_textures(
    mut commands: Commands,
    mut parts: Query<
        (Entity, &mut MeshMaterial3d<StandardMaterial>, Option<&Awaited>),
        Or<(Added<Part>, With<Awaited>)>,
    >,
    materials: Res<Assets<StandardMaterial>>,
    images: Res<Assets<Image>>,
    shapes: Res<Shapes>,
) {
    for (part, mut material, awaited) in &mut parts {
        let mut is_whole = true;
        if let Some(own) = materials.get(awaited.map_or(&material.0, |awaited| &awaited.0)) {
            own.visit_dependencies(&mut |id| {
                is_whole &= id.try_typed::<Image>().map_or(true, |id| images.contains(id))
            });
        }
        match awaited {
            None if !is_whole => {
                commands.entity(part).try_insert(Awaited(std::mem::replace(&mut material.0, shapes.plain.clone())));
            }
            Some(Awaited(own)) if is_whole => {
                material.0 = own.clone();
                commands.entity(part).try_remove::<Awaited>();
            }
            _ => {}
        }
    }
}
