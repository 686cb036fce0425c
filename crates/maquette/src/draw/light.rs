//! `Light` nodes, in Bevy's units and turned to shine along +Z.

use std::{
    f32::consts::{FRAC_PI_2, PI},
    mem::{Discriminant, discriminant},
};

use bevy::{
    ecs::entity_disabling::Disabled,
    light::{CascadeShadowConfig, DirectionalLightShadowMap, PointLightShadowMap},
    prelude::*,
};
use maquette_runtime::{DirectionalProps, LightNode, PointProps, SpotProps};

use super::{
    DrawSystems, LIGHT_UNIT,
    child::{self, Drawing, Stale},
    rigid::Rigid,
    within,
};

/// Bevy's limit on the cascades of one light.
const MAX_CASCADES: usize = 4;

pub(super) fn plugin(app: &mut App) {
    let systems = (child::erase::<LightNode>, draw, light_ambiently, size_shadow_maps);
    app.add_systems(SpawnScene, systems.chain().in_set(DrawSystems));
}

#[derive(Component, PartialEq)]
struct Kind(Discriminant<LightNode>);

fn draw(
    mut commands: Commands,
    nodes: Query<(Entity, &LightNode, Option<&Drawing<LightNode>>), Stale<LightNode>>,
    kinds: Query<&Kind>,
) {
    for (entity, node, drawing) in &nodes {
        let kind = Kind(discriminant(node));
        let same_kind = drawing.map(Drawing::entity).filter(|&light| kinds.get(light) == Ok(&kind));
        let turn = Transform::from_rotation(Quat::from_rotation_y(PI));
        let light = same_kind.unwrap_or_else(|| child::replace(&mut commands, entity, drawing, (kind, turn, Rigid)));
        let mut light = commands.entity(light);
        match node {
            LightNode::Ambient(_) => &mut light,
            LightNode::Directional(props) => light.insert((directional(props), cascades(props))),
            LightNode::Point(props) => light.insert(point(props)),
            LightNode::Spot(props) => light.insert(spot(props)),
        };
    }
}

fn color(rgb: [f32; 3]) -> LinearRgba {
    LinearRgba::from_f32_array_no_alpha(rgb.map(positive))
}

fn positive(value: f32) -> f32 {
    within(value, 0.0, 1e9)
}

fn lumens(intensity: f32) -> f32 {
    positive(intensity) * LIGHT_UNIT * 4.0 * PI
}

/// Biases have no common unit, so a node's default stands for Bevy's, and the rest is in proportion.
fn bias(value: f32, node_default: f32, bevy_default: f32) -> f32 {
    positive(value) / node_default * bevy_default
}

fn directional(props: &DirectionalProps) -> DirectionalLight {
    let (usual, light) = (DirectionalProps::default(), DirectionalLight::default());
    DirectionalLight {
        color: color(props.color).into(),
        illuminance: positive(props.intensity) * LIGHT_UNIT,
        shadow_maps_enabled: props.cast_shadows,
        shadow_depth_bias: bias(props.shadow_bias, usual.shadow_bias, light.shadow_depth_bias),
        shadow_normal_bias: bias(props.shadow_normal_bias, usual.shadow_normal_bias, light.shadow_normal_bias),
        ..light
    }
}

/// Splits the range between evenly (`split_lambda` 0) and logarithmically (1).
fn cascades(props: &DirectionalProps) -> CascadeShadowConfig {
    let config = CascadeShadowConfig::default();
    let (near, far) = (config.minimum_distance, within(props.range, 1.0, 1e6));
    let count = usize::try_from(props.cascade_count).unwrap_or(1).clamp(1, MAX_CASCADES);
    let bound = |index: usize| {
        let part = index as f32 / count as f32;
        near.lerp(far, part).lerp(near * (far / near).powf(part), within(props.split_lambda, 0.0, 1.0))
    };
    CascadeShadowConfig { bounds: (1..=count).map(bound).collect(), ..config }
}

/// The fields that a point and a spot share, in Bevy's types and in ours.
macro_rules! bulb {
    ($light:ident, $usual:ident, $props:ident) => {{
        let (usual, light) = ($usual::default(), $light::default());
        $light {
            color: color($props.color).into(),
            intensity: lumens($props.intensity),
            range: within($props.range, 1e-3, 1e9),
            shadow_maps_enabled: $props.cast_shadows,
            shadow_depth_bias: bias($props.shadow_bias, usual.shadow_bias, light.shadow_depth_bias),
            shadow_normal_bias: bias($props.shadow_normal_bias, usual.shadow_normal_bias, light.shadow_normal_bias),
            ..light
        }
    }};
}

fn point(props: &PointProps) -> PointLight {
    bulb!(PointLight, PointProps, props)
}

fn spot(props: &SpotProps) -> SpotLight {
    let outer_angle = within(props.spot_angle, 1e-3, FRAC_PI_2 - 1e-2);
    let inner_angle = outer_angle * (1.0 - within(props.spot_softness, 0.0, 1.0));
    SpotLight { outer_angle, inner_angle, ..bulb!(SpotLight, SpotProps, props) }
}

/// Bevy has one ambient light: the sum of the visible nodes while there are any nodes, and else the game's own.
fn light_ambiently(
    nodes: Query<(&LightNode, Has<Disabled>, Ref<InheritedVisibility>), Allow<Disabled>>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut own: Local<Option<GlobalAmbientLight>>,
) {
    let shares = nodes.iter().filter_map(|(node, disabled, visible)| match node {
        // A new node counts as hidden until Bevy has looked at it, later in this frame.
        LightNode::Ambient(_) if disabled || !(visible.get() || visible.is_added()) => Some(Vec3::ZERO),
        LightNode::Ambient(props) => Some(color(props.color).to_vec3() * positive(props.intensity)),
        _ => None,
    });
    if let Some(sum) = shares.reduce(|sum, share| sum + share) {
        own.get_or_insert_with(|| ambient.clone());
        let color = LinearRgba::from_vec3(sum).into();
        if (ambient.color, ambient.brightness) != (color, LIGHT_UNIT) {
            (ambient.color, ambient.brightness) = (color, LIGHT_UNIT);
        }
    } else if let Some(own) = own.take() {
        *ambient = own;
    }
}

/// Bevy has one size for suns and spots and one for points, so the largest that a node asks for holds.
fn size_shadow_maps(
    changed: Query<(), Or<(Changed<LightNode>, Changed<Drawing<LightNode>>)>>,
    nodes: Query<&LightNode>,
    mut flat: ResMut<DirectionalLightShadowMap>,
    mut cube: ResMut<PointLightShadowMap>,
) {
    if changed.is_empty() {
        return;
    }
    let (mut flat_size, mut cube_size) = (None, None);
    for node in &nodes {
        let (largest, size) = match node {
            LightNode::Directional(props) if props.cast_shadows => (&mut flat_size, props.shadow_map_size),
            LightNode::Spot(props) if props.cast_shadows => (&mut flat_size, props.shadow_map_size),
            LightNode::Point(props) if props.cast_shadows => (&mut cube_size, props.shadow_map_size),
            _ => continue,
        };
        *largest = Some(usize::try_from(size).unwrap_or(0)).max(*largest);
    }
    if let Some(size) = flat_size {
        flat.reborrow().map_unchanged(|map| &mut map.size).set_if_neq(size.clamp(128, 8192).next_power_of_two());
    }
    if let Some(size) = cube_size {
        cube.reborrow().map_unchanged(|map| &mut map.size).set_if_neq(size.clamp(128, 4096).next_power_of_two());
    }
}
