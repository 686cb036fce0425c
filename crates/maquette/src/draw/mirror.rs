//! Keeps the parts of a model right side out under a negative scale, which turns each face around.

use bevy::{prelude::*, render::render_resource::Face};

use super::files::{Cache, Lease, arrivals};

/// For each mesh that is drawn mirrored, a copy whose faces are wound the other way.
pub(super) type Twins = Cache<AssetId<Mesh>, Handle<Mesh>>;

/// On each mesh that a model's file brought.
#[derive(Component)]
pub(super) struct Part {
    mesh: Handle<Mesh>,
    twin: Option<Lease>,
}

impl Part {
    pub fn new(mesh: &Mesh3d) -> Self {
        Self { mesh: mesh.0.clone(), twin: None }
    }
}

pub(super) fn turn_faces(
    mut parts: Query<
        (&mut Part, &mut Mesh3d, &MeshMaterial3d<StandardMaterial>, &GlobalTransform),
        Or<(Added<Part>, Changed<GlobalTransform>, Changed<MeshMaterial3d<StandardMaterial>>)>,
    >,
    materials: Res<Assets<StandardMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut twins: ResMut<Twins>,
    mut events: MessageReader<AssetEvent<Mesh>>,
) -> Result {
    let mut stale = arrivals(&mut events);
    for (mut part, mut mesh, material, place) in &mut parts {
        // Bevy has seen to a mirror inside the file by culling the other side.
        let is_seen_to = materials.get(material).is_some_and(|material| material.cull_mode == Some(Face::Front));
        let needs_twin = (place.affine().matrix3.determinant() < 0.0) != is_seen_to;
        if needs_twin != part.twin.is_some() {
            let make = || {
                stale.insert(part.mesh.id());
                meshes.reserve_handle()
            };
            let (twin, lease) = needs_twin.then(|| twins.lease(&part.mesh.id(), make)).unzip();
            mesh.0 = twin.unwrap_or(&part.mesh).clone();
            part.twin = lease;
        }
    }
    for (id, twin) in twins.iter_mut().filter(|(id, _)| stale.contains(*id)) {
        if let Some(mesh) = meshes.get(*id).map(turned) {
            meshes.insert(&*twin, mesh)?;
        }
    }
    Ok(())
}

/// Bevy winds only indices, so a mesh without any is given some. What has no faces stays as it is.
fn turned(mesh: &Mesh) -> Mesh {
    let mut twin = mesh.clone();
    if let Ok(None) = twin.try_indices_option() {
        twin.insert_indices(bevy::mesh::Indices::U32((0..twin.count_vertices() as u32).collect()));
    }
    _ = twin.invert_winding();
    twin
}
