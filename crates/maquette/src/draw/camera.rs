//! `Camera` nodes: their projection and background, and which of them is active.

use bevy::{camera::ScalingMode, prelude::*};
use maquette_runtime::{CameraNode, MainCamera};

use super::{
    DrawSettings, DrawSystems,
    child::{self, Drawing, Stale},
    environment, within,
};

pub(super) fn plugin(app: &mut App) {
    environment::init(app);
    let systems = (child::erase::<CameraNode>, draw, activate, environment::systems());
    app.add_systems(SpawnScene, systems.chain().in_set(DrawSystems));
}

/// The projection that a camera node describes. Values that no lens could have are brought into range.
pub fn projection(camera: &CameraNode) -> Projection {
    const FARTHEST: f32 = 1e12;
    let near = within(camera.near, if camera.perspective { 1e-4 } else { -FARTHEST }, FARTHEST);
    let far = within(camera.far, near + near.abs().max(1.0) * 1e-3, 2.0 * FARTHEST);
    if camera.perspective {
        let fov = within(camera.fov, 0.1, 179.0).to_radians();
        return PerspectiveProjection { fov, near, far, ..default() }.into();
    }
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: within(camera.orthographic_size, 1e-4, FARTHEST) };
    OrthographicProjection { near, far, scaling_mode, ..OrthographicProjection::default_3d() }.into()
}

/// Changes a camera in place, so that whatever the game added to it stays.
fn draw(
    mut commands: Commands,
    nodes: Query<(Entity, &CameraNode, Option<&Drawing<CameraNode>>), Stale<CameraNode>>,
    mut cameras: Query<(&mut Camera, &mut Projection)>,
) {
    for (entity, node, drawing) in &nodes {
        let clear_color = ClearColorConfig::Custom(LinearRgba::from_f32_array(node.background).into());
        if let Some((mut camera, mut lens)) = drawing.and_then(|drawing| cameras.get_mut(drawing.entity()).ok()) {
            camera.clear_color = clear_color;
            *lens = projection(node);
        } else {
            let camera = Camera { is_active: false, clear_color, ..default() };
            child::replace(&mut commands, entity, drawing, (Camera3d::default(), camera, projection(node)));
        }
    }
}

/// Each scene has its main camera. The first to draw keeps the view, so that a scene loaded later cannot take it.
fn activate(
    settings: Res<DrawSettings>,
    nodes: Query<(&Drawing<CameraNode>, Has<MainCamera>)>,
    mut cameras: Query<&mut Camera>,
    mut active: Local<Option<Entity>>,
) {
    let mains = || nodes.iter().filter(|&(_, is_main)| is_main && settings.activate_cameras);
    let mains = || mains().map(|(drawing, _)| drawing.entity());
    *active = mains().find(|&main| Some(main) == *active).or_else(|| mains().next());
    for (drawing, _) in &nodes {
        if let Ok(camera) = cameras.get_mut(drawing.entity()) {
            camera.map_unchanged(|camera| &mut camera.is_active).set_if_neq(*active == Some(drawing.entity()));
        }
    }
}
