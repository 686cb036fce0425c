//! A scene and its file: opening, saving, and following what others write to it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_ecs::world::World;
use maquette_document::{
    AssetPath, Conversion, ConvertError, Document, Edit, History, JsonBuf, Layout, Origin, Resolved,
    file::{self, Expect, FileError, Stamp},
    project::{scene_name, tidy},
};
use maquette_runtime::SceneId;

use super::{GraphError, SceneGraph, SceneNode, resolved};

/// The folder, which is never made, that untitled scenes lie in. No asset is inside it, so they spell every path
/// from the asset root, and neither they nor their undo steps need rebasing when they get a file.
const UNTITLED: &str = ".untitled";

/// A scene's file as it was last read or written.
#[derive(Clone)]
pub(crate) struct SceneFile {
    pub path: PathBuf,
    /// `None` once the file is gone.
    pub stamp: Option<Stamp>,
    /// What a merge starts from.
    pub base: Arc<Document>,
}

/// A scene as it was at one moment, for another thread to write while editing goes on.
#[derive(Clone)]
pub struct Snapshot {
    scene: SceneId,
    state: u64,
    pub(crate) name: String,
    pub(crate) document: Arc<Document>,
    pub(crate) file: Option<SceneFile>,
}

/// A finished save, for [`SceneGraph::mark_saved`].
pub struct Saved {
    snapshot: Snapshot,
    stamp: Stamp,
}

impl Snapshot {
    /// Writes the scene's file, all or nothing. One that has changed on disk is left alone, unless `overwrite`.
    pub fn save(self, overwrite: bool) -> Result<Saved, GraphError> {
        let file = self.file.as_ref().ok_or(GraphError::Untitled)?;
        let stamp =
            file::save(&self.document, &file.path, if overwrite { Expect::Anything } else { file.stamp.into() })?;
        Ok(Saved { snapshot: self, stamp })
    }
}

/// What became of a scene when it was compared with its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskChange {
    /// The file is as it was.
    None,
    /// The scene had no unsaved changes, and is now what the file says.
    Reloaded,
    /// The file's changes were merged into the unsaved scene.
    Merged,
    /// The file is gone. The scene stays, and counts as unsaved.
    Removed,
}

impl SceneNode {
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        self.file.as_ref()?.stamp
    }

    /// Notes what the file now holds, and whether the scene is the same.
    pub(super) fn rebase(&mut self, file: SceneFile, is_same: bool) {
        self.file = Some(file);
        self.history.mark_saved(is_same.then_some(self.history.state()));
    }
}

impl SceneGraph {
    pub(super) fn origin_at(&self, path: &Path) -> Origin {
        let project = self.library.origin(None);
        project.moved_to(project.path_of(path))
    }

    /// A name that no untitled scene has, and its place.
    fn untitled(&self) -> (String, Origin) {
        let names = (1..).map(|number| if number == 1 { "Untitled".to_owned() } else { format!("Untitled {number}") });
        let name = names.into_iter().find(|name| self.scenes().all(|scene| scene.name() != *name)).unwrap_or_default();
        let origin = self.library.origin(Some(&AssetPath::rooted(&format!("{UNTITLED}/{name}.scene.json"))));
        (name, origin)
    }

    fn load(
        &mut self,
        world: &mut World,
        document: Arc<Document>,
        origin: Origin,
        file: Option<SceneFile>,
    ) -> Result<SceneId, GraphError> {
        let scene = self.add_scene(world, Resolved::new(document, origin, &self.library)?);
        self.scene_mut(scene)?.file = file;
        self.share_prefabs(world);
        Ok(scene)
    }

    /// Starts a scene that has only a root, and no file.
    pub fn new_scene(&mut self, world: &mut World) -> Result<SceneId, GraphError> {
        let (name, origin) = self.untitled();
        self.load(world, Document::new(&name, Layout::Tree)?.into(), origin, None)
            .inspect(|&scene| self.activate(scene))
    }

    /// Opens a scene's file, or turns to it if it is open.
    pub fn open(&mut self, world: &mut World, path: &Path) -> Result<SceneId, GraphError> {
        let scene = self.open_beside(world, path)?;
        self.activate(scene);
        self.set_scene_expanded(scene, true);
        Ok(scene)
    }

    /// Opens a scene's file with its rows folded, unless it is open. The active scene and the selection stay.
    pub(super) fn open_beside(&mut self, world: &mut World, path: &Path) -> Result<SceneId, GraphError> {
        let origin = self.origin_at(path);
        if let Some(scene) = origin.file().and_then(|file| self.scene_at(file)) {
            return Ok(scene);
        }
        let (file, active) = (read(&tidy(path))?, self.active);
        let scene = self.load(world, file.base.clone(), origin, Some(file))?;
        self.active = active.or(self.active);
        self.set_scene_expanded(scene, false);
        Ok(scene)
    }

    /// Opens unsaved work as it was when it was written aside. [`SceneGraph::follow_disk`] then catches up.
    pub(crate) fn restore(
        &mut self,
        world: &mut World,
        work: Arc<Document>,
        file: Option<SceneFile>,
    ) -> Result<SceneId, GraphError> {
        let origin = file.as_ref().map(|file| self.origin_at(&file.path));
        let open = origin.as_ref().and_then(|origin| self.scene_node(self.scene_at(origin.file()?)?));
        let open = open.map(|scene| (scene.id, scene.is_saved()));
        let scene = match (file, origin) {
            (Some(file), Some(origin)) if open.is_none_or(|(_, is_saved)| is_saved) => {
                open.inspect(|&(scene, _)| self.remove_scene(world, scene));
                let scene = self.load(world, file.base.clone(), origin, Some(file))?;
                self.apply(world, scene, "Recover unsaved work", Edit::Replace(work))?;
                scene
            }
            // The file's own scene has other unsaved work by now, so this becomes a copy.
            (_, Some(origin)) => {
                let place = self.untitled().1;
                let copy = Resolved::new(work, origin, &self.library)?.convert(&place, Conversion::default())?;
                self.load(world, copy.document.into(), place, None)?
            }
            (_, None) => self.load(world, work, self.untitled().1, None)?,
        };
        self.activate(scene);
        let node = self.scene_mut(scene)?;
        if node.stamp().is_none() {
            node.history.mark_saved(None);
        }
        Ok(scene)
    }

    /// The scene as it is now. This costs nothing, but the next edit copies the scene's index if it is still held.
    pub fn snapshot(&self, world: &World, scene: SceneId) -> Result<Snapshot, GraphError> {
        let (node, document) = (self.scene(scene)?, resolved(world, scene)?.document().clone());
        Ok(Snapshot { scene, state: node.history.state(), name: node.name(), document, file: node.file.clone() })
    }

    /// Notes that a snapshot was saved. A scene that was edited since stays unsaved.
    pub fn mark_saved(&mut self, Saved { snapshot, stamp }: Saved) {
        if let Ok(SceneNode { file: Some(file), history, .. }) = self.scene_mut(snapshot.scene) {
            (file.stamp, file.base) = (Some(stamp), snapshot.document);
            history.mark_saved(Some(snapshot.state));
        }
    }

    /// Writes a scene to its file, unless that has changed on disk. After a failure it is still unsaved.
    pub fn save(&mut self, world: &mut World, scene: SceneId) -> Result<(), GraphError> {
        self.end_gesture(world);
        self.mark_saved(self.snapshot(world, scene)?.save(false)?);
        Ok(())
    }

    /// Writes a scene to another file, which becomes its own. `expect` says what may be there.
    ///
    /// A scene that had a file gets a new GUID and rebased paths, and loses its undo steps.
    pub fn save_as(
        &mut self,
        world: &mut World,
        scene: SceneId,
        path: &Path,
        expect: Expect,
    ) -> Result<(), GraphError> {
        let (path, to) = (tidy(path), self.origin_at(path));
        let place = to.file().ok_or(GraphError::Untitled)?.clone();
        match self.scene_at(&place) {
            Some(own) if own == scene => return self.save(world, scene),
            Some(_) => return Err(GraphError::OpenElsewhere(place)),
            None => {}
        }
        let former = self.scene(scene)?.path().cloned();
        let keeps_steps = resolved(world, scene)?.origin().folder() == AssetPath::rooted(UNTITLED);
        let (base, stamp) = self.as_one_step(world, |graph, world| {
            let data = resolved(world, scene)?;
            let document = if !keeps_steps {
                let converted = data.convert(&to, Conversion::default())?;
                graph.notes.extend(converted.notes.iter().map(ToString::to_string));
                Arc::new(converted.document)
            } else if data.prefabs().contains(&place) {
                return Err(ConvertError::OwnPrefab.into());
            } else {
                let naming = name_after(data, &scene_name(&path));
                graph.apply_in_gesture(world, scene, "Name the scene", naming)?;
                resolved(world, scene)?.document().clone()
            };
            let stamp = file::save(&document, &path, expect)?;
            Ok((document, stamp))
        })?;
        former.iter().chain([&place]).for_each(|path| self.library.forget(path));
        self.relocate(world, scene, base.clone(), to, keeps_steps)?;
        self.scene_mut(scene)?.rebase(SceneFile { path, stamp: Some(stamp), base }, true);
        self.refresh(world);
        Ok(())
    }

    /// Gives a scene another text and place, outside its history.
    pub(super) fn relocate(
        &mut self,
        world: &mut World,
        scene: SceneId,
        document: Arc<Document>,
        origin: Origin,
        keeps_steps: bool,
    ) -> Result<(), GraphError> {
        if !keeps_steps {
            self.untie(scene);
        }
        let reload = |history: &mut History, data: &mut Resolved| {
            data.reload(document, origin).inspect(|()| _ = (!keeps_steps).then(|| std::mem::take(history)))
        };
        Ok(self.change(world, scene, reload)?.0?)
    }

    /// Takes the file as it is on disk, as a step that can be undone.
    pub fn reload(&mut self, world: &mut World, scene: SceneId) -> Result<(), GraphError> {
        let file = read(self.scene(scene)?.file().ok_or(GraphError::Untitled)?)?;
        self.take_on(world, scene, "Reload from disk", file.base.clone(), file)
    }

    /// Follows a file that has changed on disk, as one step: a saved scene reloads, and an unsaved one merges.
    ///
    /// If the file cannot be read or merged, the scene stays as it is, and saves keep refusing to overwrite it.
    pub fn follow_disk(&mut self, world: &mut World, scene: SceneId) -> Result<DiskChange, GraphError> {
        let node = self.scene(scene)?;
        let Some(known) = node.file.clone() else { return Ok(DiskChange::None) };
        match Stamp::on_disk(&known.path)? {
            stamp if stamp == known.stamp => return Ok(DiskChange::None),
            Some(_) => {}
            None => {
                self.scene_mut(scene)?.rebase(SceneFile { stamp: None, ..known }, false);
                return Ok(DiskChange::Removed);
            }
        }
        let file = read(&known.path)?;
        if node.is_saved() {
            self.take_on(world, scene, "Reload from disk", file.base.clone(), file)?;
            return Ok(DiskChange::Reloaded);
        }
        let merged = resolved(world, scene)?.merged_with(&known.base, &file.base)?;
        self.take_on(world, scene, "Merge changes from disk", merged, file)?;
        Ok(if self.scene(scene)?.is_saved() { DiskChange::Reloaded } else { DiskChange::Merged })
    }

    fn take_on(
        &mut self,
        world: &mut World,
        scene: SceneId,
        label: &str,
        document: Arc<Document>,
        file: SceneFile,
    ) -> Result<(), GraphError> {
        let is_same = Arc::ptr_eq(&document, &file.base) || document.to_text() == file.base.to_text();
        self.apply(world, scene, label, Edit::Replace(document))?;
        self.scene_mut(scene)?.rebase(file, is_same);
        Ok(())
    }

    /// Makes instances follow a prefab that is not open, if its file no longer has the text that they show.
    pub fn follow_prefab(&mut self, world: &mut World, path: &AssetPath, on_disk: Option<Stamp>) {
        if self.scene_at(path).is_none()
            && self.library.contains(path)
            && self.library.document(path).ok().map(|known| Stamp::of(known.to_text().as_bytes())) != on_disk
        {
            self.library.forget(path);
            self.refresh(world);
        }
    }
}

pub(super) fn read(path: &Path) -> Result<SceneFile, FileError> {
    let (document, stamp) = file::open(path)?;
    Ok(SceneFile { path: path.to_owned(), stamp: Some(stamp), base: Arc::new(document) })
}

/// Names an untitled scene after its first file, and its root too unless the user has named that.
fn name_after(scene: &Resolved, name: &str) -> Edit {
    let document = scene.document();
    let Some(old) = document.name().filter(|old| old.starts_with("Untitled")) else { return Edit::Batch(Vec::new()) };
    let root = scene.roots().next().filter(|root| root.name().as_ref() == Some(&old));
    let own = Edit::SetFileMember { key: document.layout().name_key().to_owned(), value: Some(JsonBuf::string(name)) };
    Edit::Batch(root.map(|root| Edit::rename(root, name)).into_iter().chain([own]).collect())
}
