//! The grid: one square that follows the eye, with its lines drawn by a shader.

use bevy::{
    asset::embedded_asset,
    light::{NotShadowCaster, NotShadowReceiver},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use maquette_editor::theme::THEME;

use super::{Staging, Wanted, look::color};

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Lines {
    /// The colours of the X, Y and Z axes, and of the other lines, as columns.
    #[uniform(0)]
    colors: Mat4,
}

impl Material for Lines {
    fn fragment_shader() -> ShaderRef {
        "embedded://maquette_studio/picture/grid.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "grid.wgsl");
    app.add_plugins(MaterialPlugin::<Lines>::default())
        .add_systems(Startup, spawn)
        .add_systems(PostUpdate, follow.in_set(Staging));
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<Lines>>) {
    let [x, y, z] = THEME.axes.map(|axis| color(axis).to_vec4());
    let lines = materials.add(Lines { colors: Mat4::from_cols(x, y, z, color(THEME.text_faint).to_vec4()) });
    let square = meshes.add(Plane3d::new(Vec3::Y, Vec2::ONE).mesh().subdivisions(15));
    commands.spawn((Mesh3d(square), MeshMaterial3d(lines), NotShadowCaster, NotShadowReceiver));
}

fn follow(wanted: Res<Wanted>, grid: Single<(&mut Transform, &mut Visibility), With<MeshMaterial3d<Lines>>>) {
    let (mut transform, mut visibility) = grid.into_inner();
    let shown =
        wanted.shot.as_ref().filter(|shot| shot.through.is_none()).and_then(|shot| Some((&shot.view, shot.grid?)));
    visibility.set_if_neq(if shown.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    let Some((view, axis)) = shown else { return };
    let (eye, normal) = (view.eye.as_vec3(), Vec3::AXES[axis]);
    let span = if view.lens.perspective { eye[axis].abs().max(0.5) } else { view.lens.orthographic_size };
    // A floor at the grid's own height would flicker with it, so the grid lies a hair nearer.
    let lift = normal * eye[axis].signum() * span * 1e-3;
    let rotation = Quat::from_rotation_arc(Vec3::Y, normal);
    transform.set_if_neq(Transform {
        translation: eye.reject_from(normal) + lift,
        rotation,
        scale: Vec3::splat(span * 25.0),
    });
}
