//! The scenes that were spawned from assets, and how they follow their files.

use std::sync::Arc;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use maquette_document::{Document, Edit, Limit, NodeId, Resolved};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    SceneAsset, SceneReloaded, report,
    shelf::{Shelf, Version},
};
use crate::{SceneId, SceneWorld};

#[derive(Resource, Default)]
pub(super) struct LiveScenes(pub FxHashMap<SceneId, Live>);

pub(super) struct Live {
    /// The entity that the scene goes with.
    pub owner: Entity,
    /// The scene's own file as it was last read; `None` for a prefab from code, which has none.
    pub source: Option<SceneAsset>,
    /// The file that it was spawned from, then the prefabs that joined it, each as it was last followed.
    pub files: SmallVec<[(Handle<SceneAsset>, Version); 1]>,
    /// What added each prefab from code that the scene's file does not have, with its rank in time.
    pub joined: FxHashMap<NodeId, (u64, Edit)>,
}

impl Live {
    pub fn new(owner: Entity, source: Option<SceneAsset>, file: Handle<SceneAsset>, version: Version) -> Self {
        Self { owner, source, files: [(file, version)].into(), joined: FxHashMap::default() }
    }
}

pub(super) fn unload(world: &mut World, scene: SceneId) {
    world.resource_mut::<LiveScenes>().0.remove(&scene);
    world.unload_scene(scene);
}

/// Brings each scene up to date with the files that changed, as soon as their prefabs are all there.
pub(super) fn reload(world: &mut World) {
    if !std::mem::take(&mut world.resource_mut::<Shelf>().has_news) {
        return;
    }
    Shelf::library(world);
    let mut scenes: Vec<_> = world.resource::<LiveScenes>().0.keys().copied().collect();
    scenes.sort_unstable();
    for scene in scenes {
        let Some(live) = world.resource::<LiveScenes>().0.get(&scene) else { continue };
        let known: Vec<_> = live.files.iter().map(|(file, version)| (file.id(), *version)).collect();
        let now: Option<Vec<_>> = known.iter().map(|&(id, _)| Some((id, Shelf::poll(world, id)?.1))).collect();
        match now {
            None => world.resource_mut::<Shelf>().has_news = true,
            Some(now) if now != known => {
                _ = follow(world, scene, now.into_iter().map(|(_, version)| version).collect())
            }
            Some(_) => {}
        }
    }
}

fn follow(world: &mut World, scene: SceneId, versions: Vec<Version>) -> Option<()> {
    let file = world.resource::<LiveScenes>().0.get(&scene)?.files.first()?.0.clone();
    let latest = Shelf::poll(world, file.id())?.0.content.clone().ok()?;
    let live = world.resource_mut::<LiveScenes>().into_inner().0.get_mut(&scene)?;
    live.files.iter_mut().zip(&versions).for_each(|((_, known), now)| *known = *now);
    let owner = live.owner;
    let replacement = live.source.as_ref().is_some_and(|known| !known.is_same(&latest)).then_some(latest);
    let mut joined: Vec<_> = live.joined.iter().filter(|_| replacement.is_some()).collect();
    joined.sort_unstable_by_key(|(_, (rank, _))| rank);
    let joined: Vec<_> = joined.into_iter().map(|(id, (_, edit))| (*id, edit.clone())).collect();

    let sync = |resolved: &mut Resolved| match &replacement {
        Some(asset) => reload_keeping(resolved, asset.document.clone(), joined),
        None => resolved.refresh().map(|()| Vec::new()),
    };
    let (synced, changes) = world.edit_scene(scene, sync).ok()?;
    // The scene's own save comes back to it as a new version of its file.
    let is_news = replacement.is_some() || !changes.is_empty();
    match synced {
        Ok(settled) => {
            let live = world.resource_mut::<LiveScenes>().into_inner().0.get_mut(&scene)?;
            live.source = replacement.or(live.source.take());
            settled.iter().for_each(|id| _ = live.joined.remove(id));
            report::request(world, scene, &versions);
            if is_news {
                world.trigger(SceneReloaded { entity: owner, scene });
            }
        }
        Err(limit) => tracing::error!("{} is not reloaded: {limit}", report::name_of(&file)),
    }
    Some(())
}

/// Takes on `document`, with the `joined` prefabs added to it again. Gives those that could not be: the file has
/// them by now, or no longer has their parent.
fn reload_keeping(
    scene: &mut Resolved,
    mut document: Arc<Document>,
    joined: Vec<(NodeId, Edit)>,
) -> Result<Vec<NodeId>, Limit> {
    let (origin, mut settled) = (scene.origin().clone(), Vec::new());
    if !joined.is_empty() {
        let mut whole = Resolved::new(document, origin.clone(), scene.library())?;
        settled.extend(joined.into_iter().filter_map(|(id, add)| whole.apply(add).is_err().then_some(id)));
        document = whole.document().clone();
    }
    scene.reload(document, origin).map(|()| settled)
}
