//! The meshes and materials that need no file.

use bevy::prelude::*;

#[derive(Resource)]
pub(super) struct Shapes {
    built_in: [(&'static str, Handle<Mesh>); 4],
    /// For a shape that names no material, and for a model whose own cannot be drawn.
    pub plain: Handle<StandardMaterial>,
    /// Drawn in place of a model that cannot be loaded.
    pub stand_in: (Handle<Mesh>, Handle<StandardMaterial>),
}

impl Shapes {
    /// The shape that `resource://NAME` means.
    pub fn named(&self, name: &str) -> Option<Handle<Mesh>> {
        self.built_in.iter().find(|(own, _)| *own == name).map(|(_, mesh)| mesh.clone())
    }
}

/// What every material of ours starts from. It culls no faces, since a mirrored node turns them all around.
pub(super) fn plain_material() -> StandardMaterial {
    StandardMaterial { base_color: Color::linear_rgb(0.6, 0.6, 0.6), cull_mode: None, ..default() }
}

impl FromWorld for Shapes {
    fn from_world(world: &mut World) -> Self {
        let built_in = [
            ("cube.obj", Cuboid::from_length(2.0).into()),
            ("plane.obj", Plane3d::new(Vec3::Y, Vec2::ONE).into()),
            ("sphere.obj", Sphere::new(1.0).mesh().uv(32, 18)),
            ("cylinder.obj", Cylinder::new(1.0, 2.0).into()),
        ];
        let stand_in = StandardMaterial { base_color: Color::srgb(0.75, 0.55, 0.72), ..plain_material() };
        Self {
            built_in: built_in.map(|(name, mesh): (_, Mesh)| (name, world.add_asset(mesh))),
            plain: world.add_asset(plain_material()),
            stand_in: (world.add_asset(Cuboid::from_length(1.0)), world.add_asset(stand_in)),
        }
    }
}
