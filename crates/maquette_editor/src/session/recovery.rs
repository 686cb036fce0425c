//! Writing unsaved work aside, and finding what an editor left when it crashed.
//!
//! Each running editor has a folder of its own, and holds a lock in it. The system frees the lock however the process
//! ends, so a folder whose lock is free is a dead editor's.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use bevy_ecs::world::World;
use maquette_document::{
    Document,
    file::{self, Expect, Fault, FileError, Stamp},
};
use serde::{Deserialize, Serialize};

use super::{Debounce, Waker, locked};
use crate::{GraphError, SceneGraph, SceneId, Snapshot, graph::SceneFile};

/// The seconds of rest after which work is written aside, and the most that it waits for them.
const DELAY: [f64; 2] = [1.0, 4.0];
const LOCK: &str = "lock";

/// The first line of a `.work` file. The scene's text follows it.
#[derive(Serialize, Deserialize)]
struct Header {
    name: String,
    file: Option<PathBuf>,
    stamp: Option<Stamp>,
    /// The file beside this one that holds what the scene's file held, for a merge.
    base: Option<String>,
}

/// This editor's folder, which is made when it is first needed.
struct Shelf {
    parent: PathBuf,
    own: Option<(PathBuf, File)>,
}

/// The unsaved work of the open scenes of one project.
pub(crate) struct Recovery {
    shelf: Arc<Mutex<Shelf>>,
    /// For each unsaved scene: when it is due, and its number on the shelf.
    scenes: BTreeMap<SceneId, (Debounce<(u64, Option<Stamp>)>, u64)>,
    last_number: u64,
}

/// Work for the thread that writes files.
type Job = Box<dyn FnOnce() -> Result<(), FileError> + Send>;

impl Recovery {
    pub fn new(project_folder: &Path) -> Self {
        let shelf = Shelf { parent: project_folder.join("unsaved"), own: None };
        Self { shelf: Arc::new(Mutex::new(shelf)), scenes: BTreeMap::new(), last_number: 0 }
    }

    /// The jobs that bring the shelf up to date. With no time `now`, nothing waits.
    pub fn jobs(&mut self, graph: &SceneGraph, world: &World, now: Option<f64>, waker: &Waker) -> Vec<Job> {
        let mut jobs: Vec<Job> = Vec::new();
        let is_done = |&scene: &SceneId, _: &mut _| graph.scene_node(scene).is_none_or(|scene| scene.is_saved());
        for (_, (_, number)) in self.scenes.extract_if(.., is_done) {
            let shelf = self.shelf.clone();
            jobs.push(Box::new(move || locked(&shelf).remove(number)));
        }
        for scene in graph.scenes().filter(|scene| !scene.is_saved()) {
            let (debounce, number) = self.scenes.entry(scene.id()).or_insert_with(|| {
                self.last_number += 1;
                (Debounce::default(), self.last_number)
            });
            let delay = if now.is_some() { DELAY } else { [0.0; 2] };
            if debounce.is_due((scene.revision(), scene.stamp()), now.unwrap_or(f64::MAX), delay, waker)
                && let Ok(snapshot) = graph.snapshot(world, scene.id())
            {
                let (shelf, number) = (self.shelf.clone(), *number);
                jobs.push(Box::new(move || locked(&shelf).write(number, &snapshot)));
            }
        }
        jobs
    }

    pub fn is_waiting(&self) -> bool {
        self.scenes.values().any(|(debounce, _)| debounce.is_waiting())
    }

    /// The work that dead editors of this project left, newest first.
    pub fn leftovers(&self) -> Vec<Leftover> {
        let mut found = Vec::new();
        for folder in entries(&locked(&self.shelf).parent) {
            let Some(lock) = File::open(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok()) else {
                continue;
            };
            let claim = Arc::new(Shelf { parent: PathBuf::new(), own: Some((folder.clone(), lock)) });
            found.extend(entries(&folder).filter(|path| is_work(path)).filter_map(|path| Leftover::read(path, &claim)));
        }
        found.sort_by_key(|leftover| std::cmp::Reverse(leftover.written));
        found
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_work(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "work")
}

/// Removes the files of the scene with this number, but for those named in `kept`.
fn remove_files(folder: &Path, number: &str, kept: &[&str]) -> Result<(), FileError> {
    let is_stale = |name: &str| name.split('.').next() == Some(number) && !kept.contains(&name);
    let mut stale: Vec<_> =
        entries(folder).filter(|path| is_stale(&path.file_name().unwrap_or_default().to_string_lossy())).collect();
    stale.sort_by_key(|path| !is_work(path));
    stale.into_iter().try_for_each(|path| fs::remove_file(&path).map_err(|error| Fault::from(error).at(&path)))
}

impl Shelf {
    fn folder(&mut self) -> io::Result<PathBuf> {
        if let Some((folder, _)) = &self.own {
            return Ok(folder.clone());
        }
        fs::create_dir_all(&self.parent)?;
        let folder = tempfile::Builder::new().prefix("editor-").tempdir_in(&self.parent)?.keep();
        // Locked before it has its name, so that no other editor can take the folder for a dead one's.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        self.own = Some((folder.clone(), lock.persist(folder.join(LOCK))?));
        Ok(folder)
    }

    fn write(&mut self, number: u64, snapshot: &Snapshot) -> Result<(), FileError> {
        let folder = self.folder().map_err(|error| Fault::Io(error).at(&self.parent))?;
        let (known, work) = (snapshot.file.as_ref(), format!("{number}.work"));
        let stamp = known.and_then(|known| known.stamp);
        let base = known.map(|_| format!("{number}.{}.base", serde_json::to_string(&stamp).unwrap_or_default()));
        if let Some((known, path)) =
            known.zip(base.as_ref().map(|base| folder.join(base)).filter(|path| !path.exists()))
        {
            file::save(&known.base, &path, Expect::Anything)?;
        }
        let header = Header { name: snapshot.name.clone(), file: known.map(|known| known.path.clone()), stamp, base };
        file::save_with(&folder.join(&work), Expect::Anything, |out| {
            serde_json::to_writer(&mut *out, &header)?;
            out.write_all(b"\n")?;
            snapshot.document.write_to(out)
        })?;
        remove_files(&folder, &number.to_string(), &[&work, header.base.as_deref().unwrap_or_default()])
    }

    fn remove(&self, number: u64) -> Result<(), FileError> {
        self.own.iter().try_for_each(|(folder, _)| remove_files(folder, &number.to_string(), &[]))
    }
}

impl Drop for Shelf {
    /// A folder that still holds work stays, whatever ended the editor.
    fn drop(&mut self) {
        if let Some((folder, lock)) = self.own.take() {
            drop(lock);
            if !entries(&folder).any(|path| is_work(&path)) {
                _ = fs::remove_dir_all(folder);
            }
        }
    }
}

/// One scene that a dead editor had not saved. While this lives, no other editor offers it.
pub(crate) struct Leftover {
    pub name: String,
    pub written: SystemTime,
    path: PathBuf,
    _claim: Arc<Shelf>,
}

impl Leftover {
    fn read(path: PathBuf, claim: &Arc<Shelf>) -> Option<Self> {
        let work = File::open(&path).ok()?;
        let written = work.metadata().and_then(|found| found.modified()).ok()?;
        let header: Header =
            serde_json::Deserializer::from_reader(io::BufReader::new(work)).into_iter().next()?.ok()?;
        Some(Self { name: header.name, written, path, _claim: claim.clone() })
    }

    /// Opens the work as an unsaved scene.
    pub fn restore(&self, graph: &mut SceneGraph, world: &mut World) -> Result<SceneId, GraphError> {
        let (text, _) = file::read_text(&self.path)?;
        let (header, text) = text.split_once('\n').unwrap_or_default();
        let header: Header = serde_json::from_str(header).map_err(|error| Fault::Io(error.into()).at(&self.path))?;
        let base = header.base.map(|base| file::open(&self.path.with_file_name(base))).transpose()?;
        let known =
            header.file.zip(base).map(|(path, (base, _))| SceneFile { path, stamp: header.stamp, base: base.into() });
        graph.restore(world, text.parse::<Document>()?.into(), known)
    }

    /// Deletes the work.
    pub fn discard(self) -> Result<(), FileError> {
        let number = self.path.file_stem().unwrap_or_default().to_string_lossy();
        self.path.parent().map_or(Ok(()), |folder| remove_files(folder, &number, &[]))
    }
}
