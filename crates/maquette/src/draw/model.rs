//! `Model` nodes: built-in shapes, glTF and OBJ files, and a stand-in for what cannot be loaded.

use bevy::{
    asset::UntypedAssetId, gltf::GltfExtras, platform::collections::HashSet, prelude::*, reflect::TypeRegistry,
    world_serialization::WorldInstanceReady,
};
use maquette_document::{Anchor, AssetPath, printable};
use maquette_runtime::ModelNode;

use super::{
    DrawSystems,
    child::{self, Drawing, Stale},
    files::{Cache, Files, Lease, Progress, arrivals, root_changed},
    material::{self, Material, MaterialFile, MaterialLoader, Materials},
    mirror::{Part, Twins, turn_faces},
    shapes::Shapes,
    still::{self, StillGltf, StillLoader},
    textures::await_textures,
};

type Models = Cache<AssetPath, Model>;

pub(super) fn plugin(app: &mut App) {
    let start_over = (Models::clear, Materials::clear, forget_all).run_if(root_changed);
    let tidy = (Models::drop_unused, Materials::drop_unused, Twins::drop_unused);
    let mend = (add_tangents, await_textures, turn_faces).chain();
    let systems = (child::erase::<ModelNode>, start_over, prepare, draw, material::build, mend, tidy);
    app.init_asset::<MaterialFile>()
        .register_asset_loader(MaterialLoader)
        .init_asset::<StillGltf>()
        .register_asset_loader(StillLoader)
        .init_asset_loader::<bevy_obj::scene::ObjLoader>()
        .init_resource::<Shapes>()
        .init_resource::<Models>()
        .init_resource::<Materials>()
        .init_resource::<Painted>()
        .init_resource::<Twins>()
        .add_observer(finish_parts)
        .add_systems(SpawnScene, systems.chain().in_set(DrawSystems));
}

struct Model {
    source: Source,
    look: Look,
    is_stale: bool,
}

enum Source {
    None,
    Gltf(Handle<Gltf>),
    Still(Handle<StillGltf>),
    Obj(Handle<WorldAsset>),
}

#[derive(Clone, PartialEq)]
enum Look {
    Nothing,
    Shape(Handle<Mesh>),
    /// The entities of a file.
    Parts(Handle<DynamicWorld>),
    StandIn,
}

/// What a drawing shows.
#[derive(Component)]
struct Shown {
    path: Option<AssetPath>,
    material: Option<String>,
    _leases: [Option<Lease>; 2],
}

/// The material that a file's parts get in place of their own.
#[derive(Component)]
struct Paint(Handle<StandardMaterial>);

/// Meshes that were just given a material from a file, which may have a normal map.
#[derive(Resource, Default)]
struct Painted(HashSet<AssetId<Mesh>>);

impl Model {
    fn load(path: &AssetPath, files: &Files, shapes: &Shapes) -> Self {
        let settled = |look| Self { source: Source::None, look, is_stale: false };
        let loading = |source| Self { source, look: Look::Nothing, is_stale: true };
        let refused = |cause| {
            error!("{}", printable(&format!("the model {path} cannot be drawn: {cause}")));
            settled(Look::StandIn)
        };
        if path.anchor() == Anchor::BuiltIn {
            let shape = shapes.named(path.path()).map(Look::Shape);
            return shape.map_or_else(|| refused("there is no such built-in shape"), settled);
        }
        match path.file_name().rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "gltf" | "glb" => loading(Source::Gltf(files.load(path))),
            "obj" => loading(Source::Obj(files.load(path))),
            _ => refused("it must be a .gltf, .glb or .obj file"),
        }
    }
}

/// The scene that a label names, by name or as `Scene0`; with no label, the default one.
fn scene_of<'a>(gltf: &'a Gltf, label: Option<&str>) -> Option<&'a Handle<WorldAsset>> {
    let Some(label) = label else { return gltf.default_scene.as_ref().or(gltf.scenes.first()) };
    gltf.named_scenes.get(label).or_else(|| gltf.scenes.get(label.strip_prefix("Scene")?.parse::<usize>().ok()?))
}

/// A file's entities, with its cameras and lights left as bare places in the hierarchy.
fn parts_of(world: &World, registry: &TypeRegistry) -> DynamicWorld {
    let is_equipment = |entity: &EntityRef| {
        entity.contains::<Camera>()
            || entity.contains::<DirectionalLight>()
            || entity.contains::<PointLight>()
            || entity.contains::<SpotLight>()
    };
    let entities = || world.archetypes().iter().flat_map(|archetype| archetype.entities()).map(|entity| entity.id());
    DynamicWorldBuilder::from_world(world, registry)
        .extract_entities(entities().filter(|&entity| !is_equipment(&world.entity(entity))))
        .deny_all_components()
        .allow_component::<Name>()
        .allow_component::<GltfExtras>()
        .allow_component::<Transform>()
        .allow_component::<Visibility>()
        .allow_component::<ChildOf>()
        .allow_component::<Children>()
        .extract_entities(entities())
        .build()
}

/// Finds the look of each file that has arrived, failed or changed, and has the nodes that name it drawn again.
fn prepare(
    mut commands: Commands,
    files: Files,
    mut models: ResMut<Models>,
    (gltfs, stills, worlds): (Res<Assets<Gltf>>, Res<Assets<StillGltf>>, Res<Assets<WorldAsset>>),
    registry: Res<AppTypeRegistry>,
    mut parts: ResMut<Assets<DynamicWorld>>,
    mut gltf_events: MessageReader<AssetEvent<Gltf>>,
    mut still_events: MessageReader<AssetEvent<StillGltf>>,
    mut world_events: MessageReader<AssetEvent<WorldAsset>>,
    drawings: Query<(Entity, &Shown, &ChildOf)>,
) {
    let (new_gltfs, new_worlds) = (arrivals(&mut gltf_events), arrivals(&mut world_events));
    let new_stills = arrivals(&mut still_events);
    let mut changed = HashSet::new();
    for (path, model) in models.iter_mut() {
        let (id, is_new): (UntypedAssetId, _) = match &model.source {
            Source::Gltf(gltf) => (gltf.into(), new_gltfs.contains(&gltf.id())),
            Source::Still(still) => (still.into(), new_stills.contains(&still.id())),
            Source::Obj(obj) => (obj.into(), new_worlds.contains(&obj.id())),
            Source::None => continue,
        };
        model.is_stale |= is_new;
        let progress = if model.is_stale { files.progress(id) } else { continue };
        if progress == Progress::Loading {
            continue;
        }
        if matches!(model.source, Source::Gltf(_)) && files.failure(id).is_some_and(|cause| still::would_mend(&cause)) {
            model.source = Source::Still(files.load(path));
            continue;
        }
        let in_gltf = |gltf: &Handle<Gltf>| scene_of(gltfs.get(gltf)?, path.label());
        let scene = match &model.source {
            Source::Gltf(gltf) => in_gltf(gltf),
            Source::Still(still) => stills.get(still).and_then(|still| in_gltf(&still.0)),
            Source::Obj(obj) => Some(obj),
            Source::None => None,
        };
        model.look = match scene.and_then(|scene| worlds.get(scene)) {
            Some(scene) => Look::Parts(parts.add(parts_of(&scene.world, &registry.read()))),
            None if progress == Progress::Failed => Look::StandIn,
            None => {
                error!("{}", printable(&format!("the model {path} cannot be drawn: it has no such scene")));
                Look::StandIn
            }
        };
        model.is_stale = false;
        changed.insert(path.clone());
    }
    if !changed.is_empty() {
        let affected =
            drawings.iter().filter(|(_, shown, _)| shown.path.as_ref().is_some_and(|it| changed.contains(it)));
        affected.for_each(|(drawing, _, node)| forget(&mut commands, drawing, node));
    }
}

/// Drops a drawing, so that its node is drawn afresh.
fn forget(commands: &mut Commands, drawing: Entity, node: &ChildOf) {
    commands.entity(drawing).try_despawn();
    commands.entity(node.parent()).try_remove::<Drawing<ModelNode>>();
}

fn forget_all(mut commands: Commands, drawings: Query<(Entity, &ChildOf), With<Shown>>) {
    drawings.iter().for_each(|(drawing, node)| forget(&mut commands, drawing, node));
}

fn draw(
    mut commands: Commands,
    files: Files,
    shapes: Res<Shapes>,
    (mut models, mut materials, mut painted): (ResMut<Models>, ResMut<Materials>, ResMut<Painted>),
    standard: Res<Assets<StandardMaterial>>,
    nodes: Query<(Entity, &ModelNode, Option<&Drawing<ModelNode>>), Stale<ModelNode>>,
    drawings: Query<&Shown>,
) {
    for (entity, node, drawing) in &nodes {
        let (path, name) = (node.path.path(), node.material.as_ref().filter(|name| !name.is_empty()));
        let old = drawing.and_then(|drawing| drawings.get(drawing.entity()).ok());
        if old.is_some_and(|old| (old.path.as_ref(), old.material.as_ref()) == (path, name)) {
            continue;
        }
        let (model, model_lease) = path.map(|path| models.lease(path, || Model::load(path, &files, &shapes))).unzip();
        let (material, material_lease) =
            name.map(|name| materials.lease(name, || Material::load(name, &files, &standard))).unzip();
        let material = material.map(|material| material.handle.clone());
        let shown = Shown { path: path.cloned(), material: name.cloned(), _leases: [model_lease, material_lease] };
        let mut solid = |shown, mesh, material| {
            child::replace(&mut commands, entity, drawing, (shown, Mesh3d(mesh), MeshMaterial3d(material)))
        };
        match model.map_or(Look::Nothing, |model| model.look.clone()) {
            Look::Shape(mesh) => {
                painted.0.extend(material.as_ref().map(|_| mesh.id()));
                solid(shown, mesh, material.unwrap_or_else(|| shapes.plain.clone()));
            }
            Look::StandIn => _ = solid(shown, shapes.stand_in.0.clone(), shapes.stand_in.1.clone()),
            Look::Nothing => _ = child::replace(&mut commands, entity, drawing, shown),
            Look::Parts(world) => {
                let child = child::replace(&mut commands, entity, drawing, (shown, DynamicWorldRoot(world)));
                if let Some(material) = material {
                    commands.entity(child).insert(Paint(material));
                }
            }
        }
    }
}

fn finish_parts(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    drawings: Query<Option<&Paint>, With<Shown>>,
    children: Query<&Children>,
    mut parts: Query<(&Mesh3d, &mut MeshMaterial3d<StandardMaterial>)>,
    mut painted: ResMut<Painted>,
) {
    let Ok(paint) = drawings.get(ready.entity) else { return };
    for part in children.iter_descendants(ready.entity) {
        let Ok((mesh, mut material)) = parts.get_mut(part) else { continue };
        commands.entity(part).try_insert(Part::new(mesh));
        if let Some(Paint(paint)) = paint {
            material.0 = paint.clone();
            painted.0.insert(mesh.id());
        }
    }
}

/// Bevy ignores a normal map on a mesh without tangents.
fn add_tangents(mut painted: ResMut<Painted>, mut meshes: ResMut<Assets<Mesh>>) {
    for id in painted.0.drain() {
        let has = |attribute| meshes.get(id).and_then(|mesh| mesh.try_contains_attribute(attribute).ok());
        if (has(Mesh::ATTRIBUTE_UV_0), has(Mesh::ATTRIBUTE_TANGENT)) == (Some(true), Some(false))
            && let Some(Err(error)) = meshes.get_mut(id).map(|mut mesh| mesh.generate_tangents())
        {
            warn!("a model cannot show normal maps: {error}");
        }
    }
}
