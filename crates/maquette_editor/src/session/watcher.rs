//! Noticing changes on disk. It polls, which works alike on network drives and when git replaces whole folders.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant, SystemTime},
};

use maquette_document::{AssetPath, Origin, Project, file::Stamp, project::files_through_links};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Waker, locked};

/// How often the watched files are looked at.
const PERIOD: Duration = Duration::from_millis(250);
/// The project is listed at most once in this many times what a listing takes, so a large one costs no more.
const LISTING_SHARE: u32 = 200;

/// Something that the watcher has seen.
pub(crate) enum Sighting {
    /// A watched file for the first time, or with another size or date. It has no stamp if it cannot be read.
    File(PathBuf, Option<Stamp>),
    /// Every file under the asset root, sorted, for the first time or after some came or went.
    Assets(Vec<AssetPath>),
    /// Why the files cannot be listed.
    Unlisted(String),
}

enum Order {
    Watch(PathBuf),
    List,
}

/// A thread that watches one project. It ends when this is dropped.
pub(crate) struct Watcher {
    orders: mpsc::Sender<Order>,
    sightings: Arc<Mutex<Vec<Sighting>>>,
    watched: FxHashSet<PathBuf>,
}

impl Watcher {
    pub fn new(project: &Project, waker: &Waker) -> Self {
        let ((orders, inbox), sightings) = (mpsc::channel(), Arc::<Mutex<Vec<_>>>::default());
        let (origin, outbox, waker) = (project.library().origin(None), sightings.clone(), waker.clone());
        thread::spawn(move || {
            watch(&origin, &inbox, |sighting| {
                locked(&outbox).push(sighting);
                waker.wake();
            });
        });
        Self { orders, sightings, watched: FxHashSet::default() }
    }

    /// Watches a file from now on, whether or not it exists.
    pub fn watch(&mut self, file: &Path) {
        if !self.watched.contains(file) {
            self.watched.insert(file.to_owned());
            _ = self.orders.send(Order::Watch(file.to_owned()));
        }
    }

    /// Lists the project's files now.
    pub fn list(&self) {
        _ = self.orders.send(Order::List);
    }

    pub fn take_sightings(&self) -> Vec<Sighting> {
        std::mem::take(&mut locked(&self.sightings))
    }
}

fn watch(origin: &Origin, orders: &mpsc::Receiver<Order>, report: impl Fn(Sighting)) {
    let mut files: FxHashMap<PathBuf, Option<Option<(u64, Option<SystemTime>)>>> = FxHashMap::default();
    let (mut listed, mut next_listing) = (None, Instant::now());
    loop {
        for (path, seen) in &mut files {
            let look = Some(path.metadata().ok().map(|found| (found.len(), found.modified().ok())));
            if std::mem::replace(seen, look) != look {
                report(Sighting::File(path.clone(), Stamp::on_disk(path).ok().flatten()));
            }
        }
        let start = Instant::now();
        if start >= next_listing {
            let root = origin.asset_root().filter(|root| root.exists());
            let found = root.map_or(Ok(Vec::new()), files_through_links).map_err(|error| error.to_string());
            if listed.as_ref() != Some(&found) {
                report(found.as_ref().map_or_else(
                    |cause| Sighting::Unlisted(cause.clone()),
                    |files| {
                        let mut assets: Vec<_> = files.iter().map(|file| origin.path_of(file)).collect();
                        assets.sort();
                        Sighting::Assets(assets)
                    },
                ));
                listed = Some(found);
            }
            next_listing = Instant::now() + (start.elapsed() * LISTING_SHARE).min(Duration::from_secs(60));
        }
        let first = match orders.recv_timeout(PERIOD) {
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        for order in first.into_iter().chain(orders.try_iter()) {
            match order {
                Order::Watch(path) => _ = files.insert(path, None),
                Order::List => next_listing = Instant::now(),
            }
        }
    }
}
