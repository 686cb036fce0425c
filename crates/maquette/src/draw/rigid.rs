//! Cameras and lights take their place and direction from their node, but not its scale.
//!
//! A scale would distort a view, and a zero or a NaN in a light's matrix makes Bevy's renderer panic.

use bevy::{
    prelude::*,
    transform::systems::{propagate_parent_transforms, sync_simple_transforms},
};

use super::within;

/// Beyond this, squares of distances overflow.
const FARTHEST: f32 = 1e15;

/// On the drawing of a camera or light.
#[derive(Component)]
pub(super) struct Rigid;

pub(super) fn plugin(app: &mut App) {
    let system = drop_scale.after(propagate_parent_transforms).after(sync_simple_transforms);
    app.add_systems(PostUpdate, system.in_set(TransformSystems::Propagate));
}

fn drop_scale(mut places: Query<&mut GlobalTransform, (With<Rigid>, Changed<GlobalTransform>)>) {
    for mut place in &mut places {
        let (axes, at) = (place.affine().matrix3, place.translation().map(|part| within(part, -FARTHEST, FARTHEST)));
        *place = Transform::from_translation(at).looking_to(-Vec3::from(axes.z_axis), Vec3::from(axes.y_axis)).into();
    }
}
