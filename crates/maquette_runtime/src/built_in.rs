//! The five node types that every build has. They are plain data; the `maquette` crate draws them.

use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, std_traits::ReflectDefault};
use maquette_document::catalog::BUILT_IN_TYPES;

use crate::{AssetRef, LinearColor, NodeType, Spelled, registry::NodeTypeInfo};

/// A node with no data of its own, to group others.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct EmptyNode;

/// A place in the scene, with no data of its own.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct SpatialNode;

/// A point of view. It looks along its local -Z.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
pub struct CameraNode {
    /// The full vertical angle of the view, in degrees.
    #[reflect(@1.0..=179.0)]
    pub fov: f32,
    /// The distance from which things are drawn.
    #[reflect(@0.001..=f64::MAX)]
    pub near: f32,
    /// The distance up to which things are drawn.
    #[reflect(@0.001..=f64::MAX)]
    pub far: f32,
    /// Off for an orthographic view.
    pub perspective: bool,
    /// The full height of an orthographic view.
    #[reflect(@0.001..=f64::MAX)]
    pub orthographic_size: f32,
    /// The colour behind everything.
    #[reflect(@LinearColor)]
    pub background: [f32; 4],
    /// Whether the environment map is drawn behind everything.
    pub skybox: bool,
    /// Whether the environment map lights the scene.
    pub irradiance: bool,
    /// How strongly the environment map lights the scene.
    #[reflect(@0.0..=f64::MAX)]
    pub irradiance_intensity: f32,
    /// The environment map.
    pub environment: Option<AssetRef>,
}

impl Default for CameraNode {
    fn default() -> Self {
        Self {
            fov: 45.0,
            near: 0.1,
            far: 100.0,
            perspective: true,
            orthographic_size: 5.0,
            background: [0.0, 0.0, 0.0, 1.0],
            skybox: false,
            irradiance: false,
            irradiance_intensity: 1.0,
            environment: None,
        }
    }
}

/// A source of light. It shines along its local +Z.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
pub enum LightNode {
    /// Lights everything evenly, wherever it is.
    Ambient(AmbientProps),
    /// A sun: parallel rays, wherever it is.
    Directional(DirectionalProps),
    /// A bulb.
    Point(PointProps),
    /// A cone.
    Spot(SpotProps),
}

impl Default for LightNode {
    fn default() -> Self {
        Self::Ambient(AmbientProps::default())
    }
}

/// Declares the props of one kind of light: its colour and intensity, those of shadows if it has any, and its own.
macro_rules! light_props {
    ($(#[$docs:meta])* $name:ident { intensity: $intensity:literal, $($(#[$meta:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        $(#[$docs])*
        #[derive(Reflect, Clone, Debug, PartialEq)]
        #[reflect(Default)]
        pub struct $name {
            /// The colour of the light.
            #[reflect(@LinearColor)]
            pub color: [f32; 3],
            /// The strength of the light. One unit is 1,000 lux or candela; a sun is about 3.
            #[reflect(@0.0..=f64::MAX)]
            pub intensity: f32,
            $($(#[$meta])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { color: [1.0; 3], intensity: $intensity, $($field: $default,)* }
            }
        }
    };
    ($(#[$docs:meta])* $name:ident { range: $range:literal, bias: $bias:literal, map: $map:literal, kernel: $kernel:literal, $($own:tt)* }) => {
        light_props! {
            $(#[$docs])* $name {
                intensity: 1.0,
                /// How far the light reaches; of a sun, how far its shadows do.
                #[reflect(@0.0..=f64::MAX)]
                range: f32 = $range,
                /// Whether things in this light cast shadows.
                cast_shadows: bool = false,
                /// Moves shadows away from the light, against stripes on lit surfaces.
                shadow_bias: f32 = $bias,
                /// Moves shadows along the surface's normal, against stripes on slanted surfaces.
                shadow_normal_bias: f32 = 0.3,
                /// The width of the shadow map, in pixels.
                #[reflect(@16..=8192)]
                shadow_map_size: u32 = $map,
                /// The radius over which the edges of shadows are softened, in pixels.
                #[reflect(@Spelled("shadowPCFKernel"), @0..=8)]
                shadow_pcf_kernel: u32 = $kernel,
                $($own)*
            }
        }
    };
}

light_props! {
    /// The props of [`LightNode::Ambient`].
    AmbientProps { intensity: 0.1, }
}

light_props! {
    /// The props of [`LightNode::Directional`].
    DirectionalProps {
        range: 50.0, bias: 0.002, map: 2048, kernel: 2,
        /// How many shadow maps share the range.
        #[reflect(@1..=4)]
        cascade_count: u32 = 4,
        /// How the range is shared: 0 evenly, 1 with most detail nearby.
        #[reflect(@0.0..=1.0)]
        split_lambda: f32 = 0.7,
    }
}

light_props! {
    /// The props of [`LightNode::Point`].
    PointProps { range: 10.0, bias: 0.005, map: 1024, kernel: 1, }
}

light_props! {
    /// The props of [`LightNode::Spot`].
    SpotProps {
        range: 10.0, bias: 0.002, map: 2048, kernel: 1,
        /// Half the angle of the cone, in radians.
        #[reflect(@0.0..=1.57)]
        spot_angle: f32 = 0.5,
        /// The share of the cone over which the light fades out.
        #[reflect(@0.0..=1.0)]
        spot_softness: f32 = 0.2,
    }
}

/// A mesh from a file, or a built-in shape.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default)]
pub struct ModelNode {
    /// An .obj, .gltf or .glb file, or one of resource://cube.obj, plane.obj, sphere.obj and cylinder.obj.
    pub path: AssetRef,
    /// A key for the order of drawing.
    pub layer: i32,
    /// The name of materials/NAME.mat.json under the asset root.
    pub material: Option<String>,
}

pub(crate) fn registrations() -> [NodeTypeInfo; 5] {
    fn of<T: crate::Reflected + Default>((key, label): (&str, &str)) -> NodeType<T> {
        NodeType::new(key, label).camel_case().plain_paths()
    }
    let [node, spatial, camera, light, model] = BUILT_IN_TYPES;
    [
        of::<EmptyNode>(node).into(),
        of::<SpatialNode>(spatial).into(),
        of::<CameraNode>(camera).into(),
        of::<LightNode>(light).tagged("lightType").into(),
        of::<ModelNode>(model).into(),
    ]
}
