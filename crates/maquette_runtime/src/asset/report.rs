//! Tells the log, and the game, what is wrong in a scene. Finding the lines takes time, so a task does it.

use std::hash::{BuildHasher, Hash};

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_tasks::{AsyncComputeTaskPool, Task, futures::check_ready};
use maquette_document::{Diagnostic, printable};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::SceneAsset;
use crate::{SceneId, SceneWorld};

/// How many faults of one scene are logged in full.
const MOST_LOGGED: usize = 50;

/// The faults of a scene that was spawned or reloaded all the same. They are in the log too.
///
/// It comes a little after [`SceneReady`](crate::SceneReady), and once for each state of the files, however often
/// they are spawned. A clean scene has none.
#[derive(Event, Clone, Debug)]
pub struct SceneDiagnostics {
    /// The first scene that showed them.
    pub scene: SceneId,
    /// Those of the scene's own file, then those of its prefabs.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Resource, Default)]
pub(super) struct Reports {
    causes: FxHashSet<u64>,
    under_way: Vec<Task<SceneDiagnostics>>,
}

/// Reports the faults of `scene`, if it has any and was not made from the same `cause` as an earlier one.
pub(super) fn request(world: &mut World, scene: SceneId, cause: impl Hash) {
    let cause = FxBuildHasher.hash_one(cause);
    let is_new = !world.resource::<Reports>().causes.contains(&cause);
    let Some(diagnose) = world.scene(scene).filter(|scene| is_new && !scene.is_clean()).map(|it| it.diagnoser()) else {
        return;
    };
    let mut reports = world.resource_mut::<Reports>();
    reports.causes.insert(cause);
    reports
        .under_way
        .push(AsyncComputeTaskPool::get().spawn(async move { SceneDiagnostics { scene, diagnostics: diagnose() } }));
}

pub(super) fn log(mut commands: Commands, mut reports: ResMut<Reports>) {
    reports.under_way.retain_mut(|task| {
        let Some(report) = check_ready(task) else { return true };
        // Errors come first, so that no heap of warnings can hide one.
        let (errors, warnings): (Vec<_>, Vec<_>) = report.diagnostics.iter().partition(|it| it.is_error());
        errors.iter().take(MOST_LOGGED).for_each(|error| tracing::error!("{error}"));
        warnings.iter().take(MOST_LOGGED.saturating_sub(errors.len())).for_each(|warning| tracing::warn!("{warning}"));
        if let Some(more) = report.diagnostics.len().checked_sub(MOST_LOGGED).filter(|&more| more > 0) {
            tracing::warn!("and {more} more: `maquette check` lists them all");
        }
        if !report.diagnostics.is_empty() {
            commands.trigger(report);
        }
        false
    });
}

/// A file's path, for the log.
pub(super) fn name_of(file: &Handle<SceneAsset>) -> String {
    file.path().map_or_else(|| "a scene".to_owned(), |path| printable(&path.to_string()).into_owned())
}
