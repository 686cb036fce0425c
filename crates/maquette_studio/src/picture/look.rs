//! Which scenes show, in what light, and before what sky.

use bevy::{
    light::{EnvironmentMapLight, GeneratedEnvironmentMapLight, Skybox},
    prelude::*,
};
use bevy_egui::egui::Color32;
use maquette::{CameraNode, Drawing, Drawn, SceneId, Scenes};
use maquette_editor::theme::THEME;

use super::{Staging, Wanted, cameras::Eye};
use crate::pace::Pace;

/// On a top-level node that is hidden because its scene is not shown.
#[derive(Component)]
struct Concealed;

#[derive(Component)]
struct WorkLight;

pub fn plugin(app: &mut App) {
    let is_rendering = |pace: Res<Pace>| pace.is_unsettled();
    app.add_systems(Startup, spawn_work_light)
        .add_systems(PostUpdate, (conceal, light, surround).in_set(Staging).run_if(is_rendering));
}

/// A colour of the theme, for the renderer.
pub fn color(color: Color32) -> LinearRgba {
    Color::srgb_u8(color.r(), color.g(), color.b()).into()
}

fn spawn_work_light(mut commands: Commands) {
    // The second fills the shade of the first.
    for (illuminance, from) in [(2200.0, vec3(-0.4, 1.0, 0.7)), (500.0, vec3(0.8, 0.1, -0.5))] {
        let light = DirectionalLight { illuminance, ..default() };
        commands.spawn((WorkLight, light, Transform::default().looking_to(-from, Vec3::Y)));
    }
}

fn conceal(
    mut commands: Commands,
    wanted: Res<Wanted>,
    scenes: Res<Scenes>,
    tops: Query<(Entity, &SceneId), (Without<ChildOf>, Without<Concealed>)>,
    concealed: Query<(Entity, &SceneId, Has<ChildOf>), With<Concealed>>,
) {
    let Some(shown) = wanted.shot.as_ref().map(|shot| &shot.scenes) else { return };
    if scenes.iter().any(|scene| !shown.contains(&scene.id())) {
        for (top, _) in tops.iter().filter(|(_, scene)| !shown.contains(scene)) {
            commands.entity(top).insert((Concealed, Visibility::Hidden));
        }
    }
    for (top, ..) in concealed.iter().filter(|&(_, scene, has_parent)| has_parent || shown.contains(scene)) {
        commands.entity(top).remove::<Concealed>().insert(Visibility::Inherited);
    }
}

fn light(
    wanted: Res<Wanted>,
    suns: Query<&ChildOf, (With<DirectionalLight>, With<Drawn>)>,
    nodes: Query<&SceneId>,
    mut lights: Query<&mut Visibility, With<WorkLight>>,
) {
    let Some(shot) = &wanted.shot else { return };
    let has_sun = suns.iter().any(|sun| nodes.get(sun.parent()).is_ok_and(|scene| shot.scenes.contains(scene)));
    let is_on = shot.work_light && !has_sun && shot.through.is_none();
    for mut light in &mut lights {
        light.set_if_neq(if is_on { Visibility::Inherited } else { Visibility::Hidden });
    }
}

/// Takes the environment map of the camera that the view looks through, or else of the main one.
fn surround(
    mut commands: Commands,
    (wanted, scenes): (Res<Wanted>, Res<Scenes>),
    nodes: Query<&Drawing<CameraNode>>,
    lenses: Query<(Option<&Skybox>, Option<&GeneratedEnvironmentMapLight>)>,
    eye: Single<(Entity, &mut Camera), With<Eye>>,
) {
    let (Some(shot), (eye, mut camera)) = (&wanted.shot, eye.into_inner()) else { return };
    let background = shot.through.map(|_| LinearRgba::from_f32_array(shot.view.lens.background).with_alpha(1.0));
    camera.clear_color = Color::from(background.unwrap_or(color(THEME.backdrop))).into();

    let through = shot.through.and_then(|node| scenes.get(node.scene)?.table().entity(node.key));
    let node = through.or_else(|| shot.scenes.iter().find_map(|&scene| scenes.get(scene)?.main_camera()));
    let (sky, light) = node.and_then(|node| lenses.get(nodes.get(node).ok()?.entity()).ok()).unwrap_or_default();
    let identity = |sky: Option<&Skybox>, light: Option<&GeneratedEnvironmentMapLight>| {
        (sky.map(|sky| sky.image.clone()), light.map(|light| (light.environment_map.id(), light.intensity)))
    };
    if lenses.get(eye).is_ok_and(|own| identity(own.0, own.1) != identity(sky, light)) {
        let mut eye = commands.entity(eye);
        eye.remove::<(Skybox, GeneratedEnvironmentMapLight, EnvironmentMapLight)>();
        sky.map(|sky| eye.insert(sky.clone()));
        light.map(|light| eye.insert(light.clone()));
    }
}
