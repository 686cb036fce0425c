//! Checking the open scenes and their prefabs in the background, soon after each change.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::world::World;
use maquette_document::{AssetPath, Diagnostic, Finding, Library, Resolved};
use maquette_runtime::SceneWorld;

use super::{Debounce, Waker, Worker};
use crate::{SceneGraph, SceneId};

/// The seconds of rest after which a scene is checked, and the most that a check waits for them.
const DELAY: [f64; 2] = [0.3, 10.0];

/// What was checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Checked {
    Scene(SceneId),
    /// A prefab that an open scene holds, and that is not open itself.
    Prefab(AssetPath),
}

/// What the last check of one file found.
struct Report {
    /// Errors first.
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// The prefabs that it holds, at any depth.
    prefabs: Vec<AssetPath>,
}

impl Report {
    /// `failures` are those that only loading the scene could show.
    fn of(scene: &Resolved, failures: Vec<Finding>) -> Self {
        let mut diagnostics = scene.locate(scene.findings_on_disk().into_iter().chain(failures).collect());
        diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
        Self { errors: diagnostics.partition_point(Diagnostic::is_error), diagnostics, prefabs: scene.prefabs() }
    }
}

/// The faults of the open scenes and of their prefabs.
pub(crate) struct Checks {
    worker: Worker<Vec<(Checked, Report)>>,
    due: BTreeMap<SceneId, Debounce<(u64, u64)>>,
    reports: BTreeMap<Checked, Report>,
    /// Counts the changes to the project's files, each of which may mend a path or break one.
    disk_revision: u64,
}

impl Checks {
    pub fn new(waker: &Waker) -> Self {
        Self { worker: Worker::new(waker), due: BTreeMap::new(), reports: BTreeMap::new(), disk_revision: 0 }
    }

    /// Checks every scene again, since files have come, gone or changed.
    pub fn start_over(&mut self) {
        self.disk_revision += 1;
    }

    /// Takes in finished checks, and starts those that are due. After news, gives the prefabs that are in use.
    pub fn update(&mut self, graph: &SceneGraph, world: &World, now: f64, waker: &Waker) -> BTreeSet<AssetPath> {
        let has_closed = self.due.extract_if(.., |&scene, _| graph.scene_node(scene).is_none()).count() > 0;
        self.disk_revision += u64::from(has_closed);
        let results = self.worker.results(false);
        let in_use =
            if has_closed || !results.is_empty() { self.take_in(results, graph, waker) } else { BTreeSet::new() };
        if self.worker.is_busy() {
            return in_use;
        }
        for scene in graph.scenes() {
            let (id, revision) = (scene.id(), (scene.revision(), self.disk_revision));
            if self.due.entry(id).or_default().is_due(revision, now, DELAY, waker)
                && let Some((data, failures)) = world.scene(id).map(|it| (it.resolved().clone(), it.failures()))
            {
                self.worker.start(move || {
                    let (own, shared) = (Report::of(&data, failures), data.library().clone());
                    // While it is held, an edit has to copy it.
                    drop(data);
                    // Expanding a prefab in the shared library could race with an edit to it.
                    let library = Library::new(shared.catalog(), shared.origin(None));
                    own.prefabs.iter().for_each(|path| library.insert(path, shared.document(path)));
                    let of_prefab = |path: &AssetPath| {
                        Some((Checked::Prefab(path.clone()), Report::of(&library.open(path).ok()?, Vec::new())))
                    };
                    let mut reports: Vec<_> = own.prefabs.iter().filter_map(of_prefab).collect();
                    reports.push((Checked::Scene(id), own));
                    reports
                });
            }
        }
        in_use
    }

    fn take_in(
        &mut self,
        results: Vec<Vec<(Checked, Report)>>,
        graph: &SceneGraph,
        waker: &Waker,
    ) -> BTreeSet<AssetPath> {
        self.reports.extend(results.into_iter().flatten());
        let held = graph.scenes().filter_map(|scene| self.reports.get(&Checked::Scene(scene.id())));
        let in_use: BTreeSet<_> = held.flat_map(|report| report.prefabs.iter().cloned()).collect();
        self.reports.retain(|checked, _| match checked {
            Checked::Scene(scene) => graph.scene_node(*scene).is_some(),
            Checked::Prefab(path) => in_use.contains(path) && graph.scene_at(path).is_none(),
        });
        waker.wake();
        in_use
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy() || self.due.values().any(Debounce::is_waiting)
    }

    /// The numbers of errors and of warnings.
    pub fn counts(&self) -> [usize; 2] {
        let add = |[errors, warnings]: [usize; 2], report: &Report| {
            [errors + report.errors, warnings + report.diagnostics.len() - report.errors]
        };
        self.reports.values().fold([0, 0], add)
    }

    /// The faults from the one at `start` on, file by file.
    pub fn faults_from(&self, mut start: usize) -> impl Iterator<Item = (&Checked, &Diagnostic)> {
        self.reports.iter().flat_map(move |(checked, report)| {
            let skipped = start.min(report.diagnostics.len());
            start -= skipped;
            report.diagnostics[skipped..].iter().map(move |diagnostic| (checked, diagnostic))
        })
    }
}
