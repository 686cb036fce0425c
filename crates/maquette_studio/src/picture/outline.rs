//! The selection's outline. A second camera sees only the selected meshes, and keeps the edge of what it sees.

use bevy::{
    asset::embedded_asset,
    camera::visibility::RenderLayers,
    core_pipeline::fullscreen_material::{FullscreenMaterial, FullscreenMaterialPlugin},
    ecs::entity::EntityHashSet,
    prelude::*,
    render::{extract_component::ExtractComponent, render_resource::ShaderType},
    shader::ShaderRef,
};
use bevy_egui::EguiOutput;
use maquette::SceneWorld;
use maquette_editor::{PanelContext, theme::THEME};

use super::{
    Staging,
    cameras::{self, Layer},
    look::color,
};

const SELECTED_LAYER: usize = 1;
/// In points.
const WIDTH: f32 = 2.0;

#[derive(Component, ExtractComponent, ShaderType, Clone, Copy, Default)]
struct Edge {
    color: Vec3,
    /// In pixels.
    width: f32,
}

impl FullscreenMaterial for Edge {
    fn fragment_shader() -> ShaderRef {
        "embedded://maquette_studio/picture/outline.wgsl".into()
    }
}

/// The entities of the selected nodes.
#[derive(Resource, Default)]
pub struct Selected(Vec<Entity>);

impl Selected {
    pub fn of(cx: &PanelContext) -> Self {
        Self(
            cx.selection
                .nodes()
                .iter()
                .filter_map(|node| cx.world.scene(node.scene)?.table().entity(node.key))
                .collect(),
        )
    }
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "outline.wgsl");
    let spawn = |world: &mut World| {
        let edge = Edge { color: color(THEME.outline).to_vec3(), width: WIDTH };
        cameras::spawn(world, -1).insert((edge, RenderLayers::layer(SELECTED_LAYER)));
    };
    app.add_plugins(FullscreenMaterialPlugin::<Edge>::default())
        .init_resource::<Selected>()
        .add_systems(Startup, spawn)
        .add_systems(PostUpdate, mark.in_set(Staging).before(cameras::aim));
}

/// Puts the meshes of the selected nodes, and of all beneath them, where the second camera sees them too.
fn mark(
    mut commands: Commands,
    selected: Res<Selected>,
    panels: Single<&EguiOutput>,
    camera: Single<(&mut Layer, &mut Edge)>,
    reparented: Query<(), Changed<ChildOf>>,
    mut orphaned: RemovedComponents<ChildOf>,
    entities: Query<(Option<&Children>, Has<Mesh3d>)>,
    mut marked: Local<EntityHashSet>,
) {
    let (mut layer, mut edge) = camera.into_inner();
    edge.width = WIDTH * panels.pixels_per_point;
    let has_lost_some = orphaned.read().count() > 0;
    if selected.is_changed() || (!selected.0.is_empty() && (has_lost_some || !reparented.is_empty())) {
        let (mut open, mut seen, mut meshes) = (selected.0.clone(), EntityHashSet::new(), EntityHashSet::new());
        while let Some(entity) = open.pop() {
            if let Ok((children, is_mesh)) = entities.get(entity)
                && seen.insert(entity)
            {
                open.extend(children.into_iter().flatten());
                meshes.extend(is_mesh.then_some(entity));
            }
        }
        let dropped = marked.difference(&meshes).filter(|&&mesh| entities.contains(mesh));
        let dropped = dropped.map(|&mesh| (mesh, RenderLayers::default()));
        let added = meshes.difference(&marked).map(|&mesh| (mesh, RenderLayers::default().with(SELECTED_LAYER)));
        commands.try_insert_batch(dropped.chain(added).collect::<Vec<_>>());
        *marked = meshes;
    }
    layer.is_needed = !marked.is_empty();
}
