//! What passes between the Viewport and the window that renders it.

use bevy_ecs::{entity::Entity, world::World};
use bevy_math::DVec3;
use egui::TextureId;

use super::{Ray, View};
use crate::{NodeHandle, SceneId};

/// What only a renderer knows: the picture, and the shapes in it. Without one, nodes show only as icons.
pub trait Renderer: Send + Sync {
    /// The pictures to stretch over the panel, the lowest first.
    fn pictures(&self, world: &World) -> Vec<TextureId>;

    /// The nearest visible surface that a ray meets.
    fn cast(&self, world: &World, ray: Ray) -> Option<Hit>;

    /// The least and greatest corner, in world space, of what is drawn for a node's entity, without its children.
    fn bounds(&self, world: &World, node: Entity) -> Option<[DVec3; 2]>;
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The entity of the node that the surface is drawn for.
    pub node: Entity,
    /// The place, in world space.
    pub point: DVec3,
    /// The direction that the surface faces, with a length of one.
    pub normal: DVec3,
}

/// The picture that the Viewport wants.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// From where, and how large.
    pub view: View,
    /// The camera node that the view looks through.
    pub through: Option<NodeHandle>,
    /// The scenes to draw.
    pub scenes: Vec<SceneId>,
    /// If there is a grid, the axis that it faces: 0, 1 or 2 for X, Y or Z.
    pub grid: Option<usize>,
    /// Whether scenes without a sun get a light that follows the eye.
    pub work_light: bool,
}
