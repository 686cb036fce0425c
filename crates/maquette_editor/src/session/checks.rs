//! Checking the open scenes in the background, soon after each change.

use std::collections::BTreeMap;

use bevy_ecs::world::World;
use maquette_document::{AssetPath, Diagnostic};

use super::{Debounce, Waker, Worker};
use crate::{SceneGraph, SceneId, graph::resolved};

/// The seconds of rest after which a scene is checked, and the most that a check waits for them.
const DELAY: [f64; 2] = [0.3, 10.0];

/// What the last check of one scene found.
#[derive(Default)]
struct Report {
    /// Errors first.
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    prefabs: Vec<AssetPath>,
}

/// The faults of the open scenes.
pub(crate) struct Checks {
    worker: Worker<(SceneId, Report)>,
    scenes: BTreeMap<SceneId, (Debounce, Report)>,
    /// Counts the changes to the project's files, each of which may mend a path or break one.
    disk_revision: u64,
}

impl Checks {
    pub fn new(waker: &Waker) -> Self {
        Self { worker: Worker::new(waker), scenes: BTreeMap::new(), disk_revision: 0 }
    }

    /// Checks every scene again, since files have come or gone.
    pub fn start_over(&mut self) {
        self.disk_revision += 1;
    }

    /// Takes in finished checks, and starts those that are due.
    pub fn update(&mut self, graph: &SceneGraph, world: &World, now: f64, waker: &Waker) {
        self.scenes.retain(|&scene, _| graph.scene_node(scene).is_some());
        for (scene, report) in self.worker.results(false) {
            self.scenes.entry(scene).and_modify(|(_, own)| *own = report);
        }
        if self.worker.is_busy() {
            return;
        }
        for scene in graph.scenes() {
            let (id, (debounce, _)) = (scene.id(), self.scenes.entry(scene.id()).or_default());
            if debounce.is_due(scene.revision() + self.disk_revision, now, DELAY, waker)
                && let Ok(data) = resolved(world, id).cloned()
            {
                self.worker.start(move || {
                    let (mut diagnostics, prefabs) = (data.locate(data.findings_on_disk()), data.prefabs());
                    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
                    (id, Report { errors: diagnostics.partition_point(Diagnostic::is_error), diagnostics, prefabs })
                });
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy() || self.scenes.values().any(|(debounce, _)| debounce.is_waiting())
    }

    /// The numbers of errors and of warnings.
    pub fn counts(&self) -> [usize; 2] {
        let add = |[errors, warnings]: [usize; 2], (_, report): &(Debounce, Report)| {
            [errors + report.errors, warnings + report.diagnostics.len() - report.errors]
        };
        self.scenes.values().fold([0, 0], add)
    }

    /// The faults from the one at `start` on, scene by scene.
    pub fn from(&self, mut start: usize) -> impl Iterator<Item = (SceneId, &Diagnostic)> {
        self.scenes.iter().flat_map(move |(&scene, (_, report))| {
            let skipped = start.min(report.diagnostics.len());
            start -= skipped;
            report.diagnostics[skipped..].iter().map(move |diagnostic| (scene, diagnostic))
        })
    }

    /// The prefabs, at any depth, of the scenes that were checked since this was last called.
    pub fn take_prefabs(&mut self) -> Vec<AssetPath> {
        self.scenes.values_mut().flat_map(|(_, report)| std::mem::take(&mut report.prefabs)).collect()
    }
}
