//! A glTF without its animations. Bevy refuses a whole file that animates anything but a node, as
//! `KHR_animation_pointer` does, and a model plays no animations anyway.

use bevy::{
    asset::{
        AssetLoader, AssetPath, LoadContext,
        io::{Reader, VecReader},
    },
    prelude::*,
};
use serde::Deserialize;
use serde_json::value::RawValue;

/// Where the JSON of a `.glb` starts.
const GLB_HEADER: usize = 20;

#[derive(Asset, TypePath)]
pub(super) struct StillGltf(#[dependency] pub Handle<Gltf>);

/// Whether this is how Bevy refuses such a file.
pub(super) fn would_mend(error: &str) -> bool {
    error.contains("missing field `node`")
}

#[derive(TypePath)]
pub(super) struct StillLoader;

impl AssetLoader for StillLoader {
    type Asset = StillGltf;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<StillGltf> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        blank_animations(&mut bytes)?;
        // Its neighbours are found from this name. Under its own, the file would depend on itself and reload forever.
        let path = context.path();
        let alias = AssetPath::from_path_buf(path.path().with_added_extension("still"));
        let alias = alias.with_source(path.source().clone_owned());
        let gltf = context.load_builder().load_value_from_reader::<Gltf>(alias, &mut VecReader::new(bytes)).await?;
        warn!("{} is drawn all the same, without the animations that Bevy cannot read", context.path());
        Ok(StillGltf(context.add_loaded_labeled_asset("Still", gltf)))
    }
}

/// Empties the list in place, so that no offset in the file moves.
fn blank_animations(file: &mut [u8]) -> Result {
    #[derive(Deserialize)]
    struct Root<'a> {
        #[serde(borrow)]
        animations: &'a RawValue,
    }
    let json = file.get(GLB_HEADER..).filter(|_| file.starts_with(b"glTF")).unwrap_or(file);
    let list = Root::deserialize(&mut serde_json::Deserializer::from_slice(json))?.animations.get();
    let start = list.as_ptr().addr() - file.as_ptr().addr();
    let range = start..start + list.len();
    if let [b'[', inside @ .., b']'] = &mut file[range] {
        inside.fill(b' ');
    }
    Ok(())
}
