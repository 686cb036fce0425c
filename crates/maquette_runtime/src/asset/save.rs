//! Writing files from a running game: captured scenes, and the schema of its types.

use std::{path::Path, sync::Arc};

use bevy_ecs::prelude::*;
use maquette_document::{
    Conversion, ConvertError, Converted, Document, Edit, EditError, JsonBuf, NodeRef, Resolved,
    file::{self, Expect, FileError, Stamp},
};

use super::{SceneAsset, live::LiveScenes, shelf::Shelf};
use crate::{Capture, CaptureError, CaptureNote, NoSuchScene, NotSaved, SceneId, SceneWorld};

/// Why a scene was not saved. The file and the world are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// There is no file to save over.
    #[error("the scene was not loaded from a file on disk by a `SceneRoot`: use `save_scene_as`")]
    NoFile,
    /// The world cannot be captured.
    #[error(transparent)]
    Capture(#[from] CaptureError),
    /// The scene cannot take what was captured.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The scene cannot be written at that place.
    #[error(transparent)]
    Convert(#[from] ConvertError),
    /// The file cannot be written.
    #[error(transparent)]
    File(#[from] FileError),
}

/// Saves files from a world. Each call blocks until its file is safely on disk, and writes all or nothing.
pub trait SaveWorld {
    /// Captures a scene, and saves it over the file that it came from, unless that has changed since it was read.
    fn save_scene(&mut self, scene: SceneId) -> Result<Vec<CaptureNote>, SaveError>;

    /// Captures a scene into another file, as for a saved game. The scene goes on following its own file.
    ///
    /// A relative `path` starts at the asset folder. `expect` says whether a file that is there may be replaced.
    /// A baked scene is saved as a variant of its file.
    fn save_scene_as(
        &mut self,
        scene: SceneId,
        path: impl AsRef<Path>,
        expect: Expect,
    ) -> Result<Vec<CaptureNote>, SaveError>;

    /// The text of `maquette.schema.json` for the types that are registered now.
    fn schema(&mut self) -> String;

    /// Writes [the schema](Self::schema), by which the editor and the command line know the game's types. A file
    /// that is current is not touched.
    fn export_schema(&mut self, path: impl AsRef<Path>) -> Result<(), FileError>;
}

/// The scene as it would be after its capture, which is not committed: the save may yet fail.
fn captured(world: &mut World, scene: SceneId) -> Result<(Resolved, Capture), SaveError> {
    let capture = world.capture(scene)?;
    let loaded = world.scene(scene).ok_or(SaveError::NoFile)?;
    let mut resolved = loaded.resolved().clone();
    resolved.apply(capture.edit.clone())?;
    let joined = world.get_resource::<LiveScenes>().and_then(|live| live.0.get(&scene)).map(|live| &live.joined);
    for &id in joined.iter().flat_map(|joined| joined.keys()) {
        // A capture leaves such a node as the scene has it, but the file never had this one.
        let is_unsaved =
            |node: NodeRef| loaded.table().entity(node.key()).and_then(|it| world.get::<NotSaved>(it)).is_some();
        if loaded.resolved().find(&id.into()).is_some_and(|node| node.lineage().any(is_unsaved))
            && !resolved.is_free(id)
        {
            resolved.apply(Edit::remove(id))?;
        }
    }
    Ok((resolved, capture))
}

/// A baked scene has no text of its own, so what changed in it is written as a variant of its file.
fn variant_of(baked: &Resolved) -> Result<Resolved, SaveError> {
    let (origin, file) = (baked.origin(), baked.origin().file().ok_or(SaveError::NoFile)?);
    let changes = Document::from_string(baked.document().to_text()).map_err(ConvertError::from)?;
    // Beside the file, relative paths keep their meaning. In its place, the variant would hold itself.
    let beside = origin.moved_to(origin.resolve(&format!("{file}.variant")));
    let mut variant = Resolved::new(changes, beside, baked.library()).map_err(EditError::from)?;
    let base = variant.roots().map(|root| Edit::set(root, "prefab", JsonBuf::string(&file.to_string())));
    variant.apply(Edit::Batch(base.collect()))?;
    Ok(variant)
}

/// Saves a scene over its own file, which from then on is what the scene came from.
fn save_in_place(
    world: &mut World,
    scene: SceneId,
    path: &Path,
    expect: Expect,
) -> Result<Vec<CaptureNote>, SaveError> {
    let (resolved, capture) = captured(world, scene)?;
    let stamp = file::save(resolved.document(), path, expect)?;
    let report = capture.report.clone();
    world.commit_capture(scene, capture)?;
    let saved = SceneAsset { document: resolved.document().clone(), stamp: Some(stamp) };
    if let Some(live) = world.get_resource_mut::<LiveScenes>().and_then(|live| live.into_inner().0.get_mut(&scene)) {
        live.source = Some(saved.clone());
        live.joined.retain(|&id, _| resolved.is_free(id));
    }
    Shelf::replace(world, resolved.origin(), saved);
    Ok(report)
}

impl SaveWorld for World {
    fn save_scene(&mut self, scene: SceneId) -> Result<Vec<CaptureNote>, SaveError> {
        let live = self.get_resource::<LiveScenes>().and_then(|live| live.0.get(&scene));
        let stamp = live.and_then(|live| live.source.as_ref()?.stamp);
        let origin = self.scene(scene).map(|scene| scene.resolved().origin());
        let path = origin.and_then(|origin| origin.to_disk(origin.file()?));
        let (path, stamp) = path.zip(stamp).ok_or(SaveError::NoFile)?;
        save_in_place(self, scene, &path, stamp.into())
    }

    fn save_scene_as(
        &mut self,
        scene: SceneId,
        path: impl AsRef<Path>,
        expect: Expect,
    ) -> Result<Vec<CaptureNote>, SaveError> {
        let origin = self.scene(scene).ok_or(CaptureError::from(NoSuchScene(scene)))?.resolved().origin();
        let path = origin.asset_root().unwrap_or(Path::new("")).join(path);
        let to = origin.moved_to(origin.path_of(&path));
        if to == *origin {
            return save_in_place(self, scene, &path, expect);
        }
        let (resolved, capture) = captured(self, scene)?;
        let resolved = if resolved.document().is_baked() { variant_of(&resolved)? } else { resolved };
        let Converted { document, notes } = resolved.convert(&to, Conversion::default())?;
        let stamp = file::save(&document, &path, expect)?;
        Shelf::replace(self, &to, SceneAsset { document: Arc::new(document), stamp: Some(stamp) });
        notes.iter().for_each(|note| tracing::warn!("{}", maquette_document::printable(&note.to_string())));
        Ok(capture.report)
    }

    fn schema(&mut self) -> String {
        self.scene_catalog().to_schema()
    }

    fn export_schema(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let (path, schema) = (path.as_ref(), self.schema());
        let old = Stamp::on_disk(path)?;
        if old != Some(Stamp::of(schema.as_bytes())) {
            file::save_bytes(schema.as_bytes(), path, old)?;
        }
        Ok(())
    }
}
