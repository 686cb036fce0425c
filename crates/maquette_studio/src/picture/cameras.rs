//! The cameras that render for the Viewport, each into an image of its size.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::render_resource::{Extent3d, TextureFormat},
};
use bevy_egui::{EguiOutput, EguiTextureHandle, EguiUserTextures, egui::TextureId};

use super::{Staging, Wanted};
use crate::pace::Pace;

/// The longest side that every GPU can render.
const MAX_SIDE: f32 = 8192.0;

/// A camera whose image is one of the Viewport's pictures. They are stacked by the cameras' order.
#[derive(Component)]
pub struct Layer {
    pub texture: TextureId,
    /// Whether it has anything to show.
    pub is_needed: bool,
    image: Handle<Image>,
}

/// The camera that renders the scenes.
#[derive(Component)]
pub struct Eye;

pub fn plugin(app: &mut App) {
    let spawn_eye = |world: &mut World| _ = spawn(world, -2).insert(Eye);
    app.add_systems(Startup, spawn_eye).add_systems(PostUpdate, aim.in_set(Staging));
}

pub fn spawn(world: &mut World, order: isize) -> EntityWorldMut<'_> {
    let image = Image::new_target_texture(1, 1, TextureFormat::Rgba8UnormSrgb, None);
    let image = world.add_asset(Image { data: None, copy_on_resize: false, ..image });
    let texture = world.resource_mut::<EguiUserTextures>().add_image(EguiTextureHandle::Weak(image.id()));
    let camera = Camera { order, is_active: false, clear_color: Color::NONE.into(), ..default() };
    let target = RenderTarget::from(image.clone());
    world.spawn((Camera3d::default(), camera, target, Layer { texture, is_needed: true, image }))
}

pub fn aim(
    (wanted, pace): (Res<Wanted>, Res<Pace>),
    panels: Single<&EguiOutput>,
    mut images: ResMut<Assets<Image>>,
    mut cameras: Query<(&Layer, &mut Camera, &mut Transform, &mut Projection)>,
) {
    for (layer, mut camera, mut transform, mut projection) in &mut cameras {
        let shot = wanted.shot.as_ref().filter(|_| wanted.is_shown && layer.is_needed && pace.is_unsettled());
        camera.reborrow().map_unchanged(|camera| &mut camera.is_active).set_if_neq(shot.is_some());
        let Some(view) = shot.map(|shot| &shot.view) else { continue };
        *transform = Transform::from_translation(view.eye.as_vec3()).with_rotation(view.rotation.as_quat());
        *projection = maquette::projection(&view.lens);

        let [width, height] = [view.rect.width(), view.rect.height()]
            .map(|points| (points * panels.pixels_per_point).round().clamp(1.0, MAX_SIDE) as u32);
        if images.get(&layer.image).is_some_and(|image| image.size() != uvec2(width, height))
            && let Some(mut image) = images.get_mut(&layer.image)
        {
            image.resize(Extent3d { width, height, ..default() });
        }
    }
}
