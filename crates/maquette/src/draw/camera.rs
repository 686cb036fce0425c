//! `Camera` nodes: their projection and background, and which of them is active.

use bevy::{camera::ScalingMode, prelude::*};
use maquette_runtime::{CameraNode, MainCamera, SceneId, SceneReady};

use super::{
    DrawSettings, DrawSystems,
    child::{self, Drawing, Stale},
    environment,
    rigid::Rigid,
    within,
};

pub(super) fn plugin(app: &mut App) {
    environment::init(app);
    let systems = (child::erase::<CameraNode>, draw, activate, environment::systems());
    app.add_systems(SpawnScene, systems.chain().in_set(DrawSystems)).add_observer(explain_darkness);
}

/// Bevy leaves the window black without a word.
fn explain_darkness(_: On<SceneReady>, cameras: Query<(), Or<(With<Camera>, With<CameraNode>)>>) {
    if cameras.is_empty() {
        warn!("a scene is ready, but nothing shows until there is an enabled Camera, in a scene or of the game's own");
    }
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
            child::replace(&mut commands, entity, drawing, (Camera3d::default(), Rigid, camera, projection(node)));
        }
    }
}

/// Each scene has its main camera. The first to draw keeps the view, so that a scene loaded later cannot take it.
/// Within that scene, the view goes to a camera that was just marked.
fn activate(
    settings: Res<DrawSettings>,
    nodes: Query<(&Drawing<CameraNode>, Option<Ref<MainCamera>>, Option<&SceneId>)>,
    mut cameras: Query<&mut Camera>,
    mut active: Local<Option<Entity>>,
) {
    let mains = || {
        let allowed = nodes.iter().filter(|_| settings.activate_cameras);
        allowed.filter_map(|(drawing, main, scene)| Some((drawing.entity(), main?.is_added(), scene)))
    };
    let kept = mains().find(|&(camera, ..)| Some(camera) == *active);
    let heir = kept.and_then(|(.., own)| mains().find(|&(_, is_new, scene)| is_new && scene == own));
    *active = heir.or(kept).or_else(|| mains().min_by_key(|&(.., scene)| scene)).map(|(camera, ..)| camera);
    for (drawing, ..) in &nodes {
        if let Ok(camera) = cameras.get_mut(drawing.entity()) {
            camera.map_unchanged(|camera| &mut camera.is_active).set_if_neq(*active == Some(drawing.entity()));
        }
    }
}
