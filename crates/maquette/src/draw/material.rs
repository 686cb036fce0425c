//! Material files: `materials/NAME.mat.json` under the asset root.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
};
use maquette_document::project::material_path;
use serde::Deserialize;

use super::{
    files::{Cache, Files, Progress, arrivals},
    shapes::plain_material,
};

pub(super) type Materials = Cache<String, Material>;

/// One material by name. Its handle never changes: what the file says is written behind it.
pub(super) struct Material {
    pub handle: Handle<StandardMaterial>,
    file: Handle<MaterialFile>,
    /// The diffuse and the normal map, once the file is read.
    textures: Option<[Option<Handle<Image>>; 2]>,
    is_stale: bool,
}

impl Material {
    pub fn load(name: &str, files: &Files, materials: &Assets<StandardMaterial>) -> Self {
        Self {
            handle: materials.reserve_handle(),
            file: files.load(&material_path(name)),
            textures: None,
            is_stale: true,
        }
    }
}

/// Builds each material whose file or textures have arrived. It leaves out a texture that failed, since Bevy would
/// draw nothing while it waits for one.
pub(super) fn build(
    files: Files,
    mut cache: ResMut<Materials>,
    sources: Res<Assets<MaterialFile>>,
    images: Res<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut file_events: MessageReader<AssetEvent<MaterialFile>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
) -> Result {
    let (new_files, new_images) = (arrivals(&mut file_events), arrivals(&mut image_events));
    for (name, material) in cache.iter_mut() {
        let is_new = new_files.contains(&material.file.id());
        let mut textures = material.textures.iter().flatten().flatten();
        material.is_stale |= is_new || textures.any(|image| new_images.contains(&image.id()));
        if !material.is_stale || files.progress(&material.file) == Progress::Loading {
            continue;
        }
        let mut built = plain_material();
        if let Some(source) = sources.get(&material.file) {
            if is_new || material.textures.is_none() {
                material.textures = Some(source.textures.load(name, &files, material.textures.as_ref()));
            }
            let textures = material.textures.clone().unwrap_or_default();
            if textures.iter().flatten().any(|image| files.progress(image) == Progress::Loading) {
                continue;
            }
            let is_loaded = |image: &Handle<Image>| image.is_strong() && images.contains(image);
            let [base_color_texture, normal_map_texture] = textures.map(|image| image.filter(is_loaded));
            built = StandardMaterial { base_color_texture, normal_map_texture, ..source.untextured() };
        }
        materials.insert(&material.handle, built)?;
        material.is_stale = false;
    }
    Ok(())
}

#[derive(Asset, TypePath, Deserialize, Default)]
#[serde(default)]
pub(super) struct MaterialFile {
    r#type: String,
    properties: Properties,
    textures: Textures,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Properties {
    diffuse: Option<Rgba>,
    color: Option<Rgba>,
    roughness: Option<f32>,
    metallic: f32,
    /// The fourth number is the strength.
    emission: Option<Rgba>,
}

/// Three or four numbers. The fourth defaults to 1.
#[derive(Deserialize, Clone, Copy)]
struct Rgba(f32, f32, f32, #[serde(default = "one")] f32);

fn one() -> f32 {
    1.0
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Textures {
    diffuse: Option<Texture>,
    normal: Option<Texture>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Texture {
    path: String,
    color_space: Option<String>,
}

impl MaterialFile {
    fn untextured(&self) -> StandardMaterial {
        let Properties { diffuse, color, roughness, metallic, emission } = self.properties;
        let unlit = self.r#type.eq_ignore_ascii_case("Unlit");
        let base = if unlit { color.or(diffuse) } else { diffuse.or(color) };
        let base = base.map_or(LinearRgba::WHITE, |Rgba(r, g, b, alpha)| LinearRgba::new(r, g, b, alpha));
        let glow = |Rgba(r, g, b, strength)| LinearRgba::from_vec3(vec3(r, g, b) * strength);
        StandardMaterial {
            base_color: base.into(),
            alpha_mode: if base.alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            perceptual_roughness: roughness.unwrap_or(0.5),
            metallic,
            emissive: emission.map_or(LinearRgba::BLACK, glow),
            unlit,
            ..plain_material()
        }
    }
}

impl Textures {
    /// Keeps the `old` handles of paths that stay, so that a missing one is not tried, and reported, again.
    fn load(&self, name: &str, files: &Files, old: Option<&[Option<Handle<Image>>; 2]>) -> [Option<Handle<Image>>; 2] {
        let origin = files.origin().moved_to(material_path(name));
        [(&self.diffuse, true), (&self.normal, false)].map(|(texture, is_color)| {
            let texture = texture.as_ref().filter(|texture| !texture.path.is_empty())?;
            let path = origin.resolve(&texture.path);
            let is_same = |old: &&Handle<Image>| old.path().is_some_and(|old| old.path() == path.path());
            let kept = old.into_iter().flatten().flatten().find(is_same);
            let is_srgb = texture.color_space.as_ref().map_or(is_color, |space| space.eq_ignore_ascii_case("sRGB"));
            let tiled = move |settings: &mut ImageLoaderSettings| {
                let mut sampler = ImageSamplerDescriptor::linear();
                sampler.set_address_mode(ImageAddressMode::Repeat);
                (settings.is_srgb, settings.sampler) = (is_srgb, ImageSampler::Descriptor(sampler));
            };
            Some(kept.cloned().unwrap_or_else(|| files.load_with(&path, |builder| builder.with_settings(tiled))))
        })
    }
}

#[derive(TypePath)]
pub(super) struct MaterialLoader;

impl AssetLoader for MaterialLoader {
    type Asset = MaterialFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<MaterialFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        if is_garbled {
            return Err("a material file must be UTF-8, or UTF-16 with a byte order mark".into());
        }
        Ok(serde_json::from_str(&text)?)
    }
}
