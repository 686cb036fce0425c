//! What the Viewport asks of the meshes: where a ray meets them, and how large they are.

use bevy::{
    camera::primitives::Aabb,
    math::{DVec3, bounding::Aabb3d},
    mesh::{Indices, PrimitiveTopology},
    picking::mesh_picking::ray_cast::{Backfaces, RayMeshHit, ray_aabb_intersection_3d, ray_mesh_intersection},
    prelude::*,
};
use bevy_egui::egui::TextureId;
use maquette::SceneId;
use maquette_editor::viewport::{Hit, Ray, Renderer};

use super::cameras::Layer;

/// The [`Renderer`] that Bevy is.
pub struct Surfaces;

impl Renderer for Surfaces {
    fn pictures(&self, world: &World) -> Vec<TextureId> {
        let Some(mut cameras) = world.try_query::<(&Camera, &Layer)>() else { return Vec::new() };
        let mut layers: Vec<_> = cameras.iter(world).filter(|(_, layer)| layer.is_needed).collect();
        layers.sort_by_key(|(camera, _)| camera.order);
        layers.into_iter().map(|(_, layer)| layer.texture).collect()
    }

    fn cast(&self, world: &World, ray: Ray) -> Option<Hit> {
        let from = |distance| Some(Ray3d::new(ray.at(distance).as_vec3(), Dir3::new(ray.direction.as_vec3()).ok()?));
        let whole = from(0.0)?;
        let mut meshes = world.try_query::<(Entity, &Aabb, &GlobalTransform, &InheritedVisibility)>()?;
        let crossed = meshes.iter(world).filter(|(.., visible)| visible.get()).filter_map(|(mesh, aabb, place, _)| {
            let entry = ray_aabb_intersection_3d(whole, &Aabb3d::new(aabb.center, aabb.half_extents), &place.affine())?;
            Some((f64::from(entry), mesh))
        });
        let mut crossed: Vec<_> = crossed.collect();
        crossed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut nearest: Option<(f64, Hit)> = None;
        for (entry, mesh) in crossed {
            if nearest.is_some_and(|(distance, _)| distance < entry) {
                break;
            }
            // Starting close by keeps the point exact, however far the eye is.
            let start = (entry * 0.9999 - 0.01).max(0.0);
            let Some((node, hit)) = node_of(world, mesh).zip(meet(world, mesh, from(start)?)) else { continue };
            let (point, normal) = (hit.point.as_dvec3(), hit.normal.as_dvec3().normalize_or(DVec3::Y));
            let distance = point.distance(ray.origin);
            if nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((distance, Hit { node, point, normal }));
            }
        }
        nearest.map(|(_, hit)| hit)
    }

    fn bounds(&self, world: &World, node: Entity) -> Option<[DVec3; 2]> {
        let parts = |entity| {
            let children = world.get::<Children>(entity).into_iter().flatten();
            children.filter_map(|&child| world.get_entity(child).ok()).filter(|child| !child.contains::<SceneId>())
        };
        let (mut open, mut all): (Vec<_>, Option<[Vec3A; 2]>) = (parts(node).collect(), None);
        while let Some(part) = open.pop() {
            open.extend(parts(part.id()));
            let Some((aabb, place)) = part.get::<Aabb>().zip(part.get::<GlobalTransform>()) else { continue };
            let (middle, half) =
                (place.affine().transform_point3a(aabb.center), place.affine().matrix3.abs() * aabb.half_extents);
            let [least, greatest] = all.unwrap_or([middle; 2]);
            all = Some([least.min(middle - half), greatest.max(middle + half)]);
        }
        all.map(|corners| corners.map(|corner| corner.as_dvec3()))
    }
}

/// The node that a mesh is drawn for.
fn node_of(world: &World, mesh: Entity) -> Option<Entity> {
    let mut lineage = std::iter::successors(Some(mesh), |&entity| world.get::<ChildOf>(entity).map(ChildOf::parent));
    lineage.find(|&entity| world.get::<SceneId>(entity).is_some())
}

/// Where a ray meets a side of a mesh that is drawn. The normal is the triangle's own.
fn meet(world: &World, entity: Entity, ray: Ray3d) -> Option<RayMeshHit> {
    let mesh = world.resource::<Assets<Mesh>>().get(world.get::<Mesh3d>(entity)?)?;
    let mesh = Some(mesh).filter(|mesh| mesh.primitive_topology() == PrimitiveTopology::TriangleList)?;
    let points = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let material = world.get::<MeshMaterial3d<StandardMaterial>>(entity);
    let material = material.and_then(|material| world.resource::<Assets<StandardMaterial>>().get(material));
    let backs = if material.is_some_and(|it| it.cull_mode.is_some()) { Backfaces::Cull } else { Backfaces::Include };
    let place = world.get::<GlobalTransform>(entity)?.affine();
    let hit = match mesh.try_indices().ok() {
        Some(Indices::U16(indices)) => ray_mesh_intersection(ray, &place, points, None, Some(indices), None, backs),
        Some(Indices::U32(indices)) => ray_mesh_intersection(ray, &place, points, None, Some(indices), None, backs),
        None => ray_mesh_intersection::<u32>(ray, &place, points, None, None, None, backs),
    }?;
    let [a, b, c] = hit.triangle?;
    Some(RayMeshHit { normal: (b - a).cross(c - a), ..hit })
}
