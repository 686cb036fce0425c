//! A camera's environment map, as its sky and as light.

use std::f32::consts::{PI, TAU};

use bevy::{
    asset::{AssetLoader, LoadContext, RenderAssetUsages, io::Reader},
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    light::{EnvironmentMapLight, GeneratedEnvironmentMapLight, Skybox},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension},
};
use maquette_document::AssetPath;
use maquette_runtime::CameraNode;

use super::{
    LIGHT_UNIT,
    child::Drawing,
    files::{Cache, Files, Lease, arrivals, root_changed},
    within,
};

/// The longest side of a cube that is made from a panorama.
const MAX_SIDE: u32 = 1024;
/// The largest number that the cube's texels can hold.
const BRIGHTEST: f32 = 65_000.0;

type Environments = Cache<AssetPath, Handle<Environment>>;

/// An image of all directions, as a cube map.
#[derive(Asset, TypePath)]
struct Environment {
    #[dependency]
    cube: Handle<Image>,
}

/// What this module last gave a camera.
#[derive(Component)]
struct Surroundings {
    cube: Option<Handle<Image>>,
    sky: bool,
    light: Option<f32>,
    _lease: Option<Lease>,
}

pub(super) fn init(app: &mut App) {
    app.init_asset::<Environment>().register_asset_loader(EnvironmentLoader).init_resource::<Environments>();
}

pub(super) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (Environments::clear.run_if(root_changed), surround, Environments::drop_unused).chain()
}

fn surround(
    mut commands: Commands,
    files: Files,
    mut cache: ResMut<Environments>,
    environments: Res<Assets<Environment>>,
    mut events: MessageReader<AssetEvent<Environment>>,
    nodes: Query<(&CameraNode, &Drawing<CameraNode>)>,
    cameras: Query<Option<&Surroundings>, With<Camera>>,
) {
    let arrived = arrivals(&mut events);
    for (node, drawing) in &nodes {
        let path = node.environment.as_ref().and_then(|path| path.path()).filter(|_| node.skybox || node.irradiance);
        let Ok(old) = cameras.get(drawing.entity()) else { continue };
        if path.is_none() && old.is_none() {
            continue;
        }
        let (handle, lease) = path.map(|path| cache.lease(path, || files.load(path))).unzip();
        let cube = handle.and_then(|handle| environments.get(handle)).map(|environment| environment.cube.clone());
        let light = node.irradiance.then(|| within(node.irradiance_intensity, 0.0, 1e9) * LIGHT_UNIT);
        let is_new = handle.is_some_and(|handle| arrived.contains(&handle.id()));
        if !is_new && old.is_some_and(|old| (&old.cube, old.sky, old.light) == (&cube, node.skybox, light)) {
            continue;
        }
        let mut camera = commands.entity(drawing.entity());
        camera.remove::<(Skybox, GeneratedEnvironmentMapLight, EnvironmentMapLight)>();
        if cube.is_some() && node.skybox {
            camera.insert(Skybox { image: cube.clone(), brightness: LIGHT_UNIT, ..default() });
        }
        if let Some((environment_map, intensity)) = cube.clone().zip(light) {
            camera.insert(GeneratedEnvironmentMapLight { environment_map, intensity, ..default() });
        }
        camera.insert(Surroundings { cube, sky: node.skybox, light, _lease: lease });
    }
}

/// Reads any image that Bevy can: a cube map as it is, and any other as an equirectangular panorama.
#[derive(TypePath)]
struct EnvironmentLoader;

impl AssetLoader for EnvironmentLoader {
    type Asset = Environment;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<Environment> {
        // Bevy picks the loader by the extension, in lower case. The path is only a hint, as the reader is given.
        let extension = context.path().get_extension().unwrap_or_default().to_lowercase();
        let name = std::path::PathBuf::from("environment").with_extension(extension);
        let image = context.load_builder().load_untyped_value_from_reader(name, reader).await?;
        let image = image.take::<Image>().ok_or("an environment map must be an image")?;
        let Extent3d { width, height, depth_or_array_layers } = image.texture_descriptor.size;
        let mut cube = match depth_or_array_layers {
            1 => cube_of(&image)?,
            6 if width == height && width.is_power_of_two() && width <= 8192 => image,
            _ => {
                return Err(
                    "a cube map must have six square faces, with a side that is a power of two up to 8192".into()
                );
            }
        };
        cube.texture_view_descriptor =
            Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::Cube), ..default() });
        Ok(Environment { cube: context.add_labeled_asset("Cube", cube) })
    }
}

/// Resamples a panorama, whose middle lies along -Z.
fn cube_of(panorama: &Image) -> Result<Image> {
    let side = (panorama.width() / 4).next_power_of_two().clamp(64, MAX_SIDE);
    let size = Extent3d { width: side, height: side, depth_or_array_layers: 6 };
    let mut cube =
        Image::new_fill(size, TextureDimension::D2, &[0; 8], TextureFormat::Rgba16Float, RenderAssetUsages::all());
    for (face, y, x) in (0..6).flat_map(|face| (0..side * side).map(move |at| (face, at / side, at % side))) {
        let [u, v] = [x, y].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
        // Cube maps are left-handed, so their +Z is the world's -Z.
        let toward = Vec3::from(faces[face as usize]).normalize();
        let at = vec2(0.5 + toward.x.atan2(toward.z) / TAU, toward.y.acos() / PI);
        let color = sample(panorama, at)?.min(Vec4::splat(BRIGHTEST));
        cube.set_color_at_3d(x, y, face, LinearRgba::from_vec4(color).into())?;
    }
    Ok(cube)
}

/// The colour between the four texels around `at`. The image wraps from side to side.
fn sample(image: &Image, at: Vec2) -> Result<Vec4> {
    let size = image.size().max(UVec2::ONE).as_ivec2();
    let at = at * size.as_vec2() - 0.5;
    let (corner, weight) = (at.floor().as_ivec2(), at - at.floor());
    let texel = |right: i32, down: i32| {
        let (x, y) = ((corner.x + right).rem_euclid(size.x), (corner.y + down).clamp(0, size.y - 1));
        image.get_color_at(x as u32, y as u32).map(|color| color.to_linear().to_vec4())
    };
    Ok(texel(0, 0)?.lerp(texel(1, 0)?, weight.x).lerp(texel(0, 1)?.lerp(texel(1, 1)?, weight.x), weight.y))
}
