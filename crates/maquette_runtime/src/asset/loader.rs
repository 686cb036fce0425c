//! The scene asset and its loader, which only parses.

use std::sync::Arc;

use bevy_asset::{Asset, AssetLoader, AsyncReadExt, LoadContext, io::Reader};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use maquette_document::{Diagnostic, Document, Limit, ReadError, file::Stamp, limits::MAX_FILE_BYTES};

/// A scene file, parsed: JSON in either layout, or baked. Spawn it with a [`SceneRoot`](crate::SceneRoot), or as a
/// [`Prefab`](crate::Prefab).
#[derive(Asset, TypePath, Clone, Debug)]
pub struct SceneAsset {
    pub(super) document: Arc<Document>,
    /// Of the bytes that it was read from.
    pub(super) stamp: Option<Stamp>,
}

impl SceneAsset {
    /// A scene that comes from no file. Its relative paths start at the asset root.
    pub fn new(document: impl Into<Arc<Document>>) -> Self {
        Self { document: document.into(), stamp: None }
    }

    /// The scene as it is written.
    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    /// Whether a scene that follows `other` has nothing to take from this.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) || (self.stamp.is_some() && self.stamp == other.stamp)
    }
}

#[derive(TypePath)]
pub(super) struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = SceneAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SceneAsset, BevyError> {
        let refused = |error: ReadError| Diagnostic::unreadable(context.path().to_string(), error).to_string();
        let size = size_of(reader).await?;
        if size > MAX_FILE_BYTES as u64 {
            return Err(refused(Limit::FileSize.into()).into());
        }
        // The text stays in this buffer for as long as the scene lives, so it should have no room to spare.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let stamp = Some(Stamp::of(&bytes));
        Ok(SceneAsset { document: Arc::new(Document::from_bytes(bytes).map_err(refused)?), stamp })
    }

    /// A load of a `Handle<SceneAsset>` comes here whatever the file is called, so `scene.json` needs no entry.
    fn extensions(&self) -> &[&str] {
        &["scene.json", "vscene"]
    }
}

/// How many bytes there are to read; 0 if the source cannot tell.
async fn size_of(reader: &mut dyn Reader) -> std::io::Result<u64> {
    use std::io::SeekFrom;

    use bevy_asset::AsyncSeekExt;

    let Ok(reader) = reader.seekable() else { return Ok(0) };
    let size = reader.seek(SeekFrom::End(0)).await?;
    reader.seek(SeekFrom::Start(0)).await?;
    Ok(size)
}
