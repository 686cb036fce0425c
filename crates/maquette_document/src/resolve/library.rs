//! What scenes share: the game's types, and prefabs that are each read and expanded once.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flat, Resolved, instance::Instance};
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::Catalog,
    file::read_bytes,
    limits::{Limit, MAX_NODES},
    text::{Document, Flags},
};

/// Why an instance is a placeholder.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PrefabError {
    /// There is no such file.
    #[error("the prefab {0} does not exist")]
    Missing(AssetPath),
    /// The file is there, but cannot be opened as a scene.
    #[error("the prefab {0} cannot be opened: {1}")]
    Unreadable(AssetPath, Arc<str>),
    /// The prefab holds the scene that holds it. The first and last of the files are the same.
    #[error("a prefab cannot hold itself: {}", .0.iter().map(AssetPath::file_name).collect::<Vec<_>>().join(" > "))]
    Loop(Vec<AssetPath>),
    /// The prefab is too large or too deep.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// The catalog and the prefabs of one project. Clones share everything, across threads too.
///
/// After changing it, [`Resolved::refresh`] each scene that should follow.
#[derive(Clone, Default)]
pub struct Library(Arc<Mutex<Shelves>>);

#[derive(Default)]
struct Shelves {
    catalog: Arc<Catalog>,
    /// The origin of a scene that has no file.
    base: Origin,
    reads_disk: bool,
    sources: FxHashMap<AssetPath, Result<Source, PrefabError>>,
    flats: FxHashMap<AssetPath, Result<Arc<Flat>, PrefabError>>,
    /// The prefabs that are ready, for each scene's place and spelling. A game may spawn thousands a second.
    ready: FxHashMap<Origin, FxHashMap<String, Arc<Instance>>>,
}

#[derive(Clone)]
struct Source {
    document: Arc<Document>,
    uses: Arc<Uses>,
}

/// The prefabs that a file names, each with its number of instances.
type Uses = Vec<(AssetPath, usize)>;

fn uses_of(document: &Document, origin: &Origin) -> Uses {
    let mut counts = std::collections::BTreeMap::new();
    for path in document.slots_with(Flags::PREFAB).filter_map(|slot| document.node(slot).prefab()) {
        *counts.entry(path).or_insert(0) += 1;
    }
    counts.into_iter().map(|(path, count)| (origin.resolve(&path).with_label(None), count)).collect()
}

impl Library {
    /// A library that has only the prefabs that it is given. `base` tells it the asset root.
    pub fn new(catalog: Arc<Catalog>, base: Origin) -> Self {
        let base = Origin::unsaved(base.asset_root());
        Self(Arc::new(Mutex::new(Shelves { catalog, base, ..Shelves::default() })))
    }

    /// A library that reads from disk any prefab that it was not given.
    pub fn on_disk(catalog: Arc<Catalog>, base: Origin) -> Self {
        let library = Self::new(catalog, base);
        library.shelves().reads_disk = true;
        library
    }

    fn shelves(&self) -> MutexGuard<'_, Shelves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The game's types.
    pub fn catalog(&self) -> Arc<Catalog> {
        self.shelves().catalog.clone()
    }

    /// Replaces the game's types.
    pub fn set_catalog(&self, catalog: Arc<Catalog>) {
        let mut shelves = self.shelves();
        if !Arc::ptr_eq(&shelves.catalog, &catalog) {
            shelves.catalog = catalog;
            shelves.flats.clear();
            shelves.ready.clear();
        }
    }

    /// The origin of a scene of this project: of `file`, or of one that is not saved yet.
    pub fn origin(&self, file: Option<&AssetPath>) -> Origin {
        let base = &self.shelves().base;
        file.map_or_else(|| base.clone(), |file| base.moved_to(file.clone()))
    }

    /// Gives the prefab at `path` this content, or says why it has none.
    pub fn insert(&self, path: &AssetPath, content: Result<Arc<Document>, PrefabError>) {
        let source = content.map(|document| self.source_of(path, document));
        self.forget(path);
        self.shelves().sources.insert(path.with_label(None), source);
    }

    fn source_of(&self, path: &AssetPath, document: Arc<Document>) -> Source {
        Source { uses: Arc::new(uses_of(&document, &self.origin(Some(path)))), document }
    }

    /// Drops what is known of `path`, so that it is read again when it is next needed.
    pub fn forget(&self, path: &AssetPath) {
        let Shelves { sources, flats, ready, .. } = &mut *self.shelves();
        ready.clear();
        sources.remove(path);
        let mut stale = FxHashSet::from_iter([path]);
        let mut queue = vec![path];
        while let Some(path) = queue.pop() {
            flats.remove(path);
            let uses_it = |source: &Source| source.uses.iter().any(|(used, _)| used == path);
            let users = sources.iter().filter(|(_, source)| source.as_ref().is_ok_and(uses_it));
            queue.extend(users.map(|(user, _)| user).filter(|&user| stale.insert(user)));
        }
    }

    /// Whether `path` was given or read, with or without success.
    pub fn contains(&self, path: &AssetPath) -> bool {
        self.shelves().sources.contains_key(path)
    }

    /// The file at `path`, as this library has it.
    pub fn document(&self, path: &AssetPath) -> Result<Arc<Document>, PrefabError> {
        Ok(self.source(path)?.document)
    }

    /// Opens the file at `path` as a scene of its own.
    pub fn open(&self, path: &AssetPath) -> Result<Resolved, PrefabError> {
        Ok(Resolved::new(self.document(path)?, self.origin(Some(path)), self)?)
    }

    fn source(&self, path: &AssetPath) -> Result<Source, PrefabError> {
        let missing = || PrefabError::Missing(path.clone());
        let file = {
            let shelves = self.shelves();
            if let Some(source) = shelves.sources.get(path) {
                return source.clone();
            }
            shelves.base.to_disk(path).filter(|_| shelves.reads_disk).ok_or_else(missing)?
        };
        let unreadable = |cause: String| PrefabError::Unreadable(path.clone(), cause.into());
        let source = match read_bytes(&file).map(Document::from_bytes) {
            Ok(Ok(document)) => Ok(self.source_of(path, Arc::new(document))),
            Ok(Err(error)) => Err(unreadable(error.to_string())),
            Err(error) if error.is_not_found() => Err(missing()),
            Err(error) => Err(unreadable(error.fault.to_string())),
        };
        self.shelves().sources.entry(path.clone()).or_insert(source).clone()
    }

    fn uses(&self, path: &AssetPath) -> Arc<Uses> {
        self.source(path).map(|source| source.uses).unwrap_or_default()
    }

    /// Every prefab that a document needs, at any depth, as far as the files that the library has can tell.
    pub fn prefabs_of(&self, document: &Document, origin: &Origin) -> Vec<AssetPath> {
        let direct = uses_of(document, origin).into_iter().map(|(path, _)| path);
        self.reach(direct).into_iter().map(|(path, _)| path).collect()
    }

    /// All that `starts` hold, themselves included, nearest first. Each has the index of one that holds it.
    fn reach(&self, starts: impl Iterator<Item = AssetPath>) -> Vec<(AssetPath, Option<usize>)> {
        let mut queue: VecDeque<_> = starts.map(|path| (path, None)).collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((path, holder)) = queue.pop_front() {
            if seen.insert(path.clone()) {
                queue.extend(self.uses(&path).iter().map(|(used, _)| (used.clone(), Some(found.len()))));
                found.push((path, holder));
            }
        }
        found
    }

    /// The loop that `holder` makes by holding `prefab`, if it makes one.
    fn find_loop(&self, holder: Option<&AssetPath>, prefab: &AssetPath) -> Option<Vec<AssetPath>> {
        let holder = holder?;
        let found = self.reach([prefab.clone()].into_iter());
        let last = found.iter().find(|(path, _)| path == holder)?;
        let back = std::iter::successors(Some(last), |(_, holder)| found.get((*holder)?));
        let mut chain: Vec<_> = [prefab].into_iter().chain(back.map(|(path, _)| path)).cloned().collect();
        chain.reverse();
        Some(chain)
    }

    /// Expands the prefabs that `holder` uses, innermost first, unless together they pass the limit on nodes.
    fn expand(&self, holder: Option<&AssetPath>, own_nodes: usize, uses: &Uses) -> Result<(), Limit> {
        let followed = |holder: Option<&AssetPath>, uses: &Uses| -> Uses {
            uses.iter().filter(|(used, _)| self.find_loop(holder, used).is_none()).cloned().collect()
        };
        let total = |own: usize, uses: &Uses, sizes: &FxHashMap<AssetPath, usize>| {
            let inherited =
                |(used, count): &(AssetPath, usize)| sizes.get(used).map_or(0, |size| size.saturating_mul(*count));
            uses.iter().map(inherited).fold(own, usize::saturating_add)
        };
        // How many nodes an instance of each prefab adds to its own.
        let mut sizes = FxHashMap::default();
        let mut order = Vec::new();
        let uses = followed(holder, uses);
        let mut stack: Vec<(AssetPath, Option<Uses>)> = uses.iter().map(|(used, _)| (used.clone(), None)).collect();
        while let Some((path, inner)) = stack.pop() {
            let expanded = self.shelves().flats.get(&path).cloned();
            match (inner, expanded) {
                (Some(inner), _) => {
                    let own = self.source(&path).map_or(0, |source| source.document.node_count());
                    sizes.insert(path.clone(), total(own, &inner, &sizes).saturating_sub(1));
                    order.push(path);
                }
                _ if sizes.contains_key(&path) => {}
                (_, Some(flat)) => _ = sizes.insert(path, flat.map_or(0, |flat| flat.nodes.len() - 1)),
                (None, None) => {
                    let inner = followed(Some(&path), &self.uses(&path));
                    stack.push((path, Some(inner.clone())));
                    stack.extend(inner.into_iter().map(|(used, _)| (used, None)));
                }
            }
        }
        if total(own_nodes, &uses, &sizes) > MAX_NODES {
            return Err(Limit::Nodes);
        }
        for path in order {
            let flat = self.open(&path).and_then(|scene| Ok(Arc::new(Flat::of(&scene)?)));
            if self.contains(&path) {
                self.shelves().flats.entry(path).or_insert(flat);
            }
        }
        Ok(())
    }

    /// Makes ready all that a document needs.
    pub(crate) fn prepare(&self, document: &Document, origin: &Origin) -> Result<(), Limit> {
        let mut written = document.slots_with(Flags::PREFAB).filter_map(|slot| document.node(slot).prefab());
        if document.node_count() == 1 && written.all(|written| self.ready(origin, &written).is_some()) {
            return Ok(());
        }
        self.expand(origin.file(), document.node_count(), &uses_of(document, origin))
    }

    fn ready(&self, origin: &Origin, written: &str) -> Option<Arc<Instance>> {
        self.shelves().ready.get(origin)?.get(written).cloned()
    }

    /// An instance of `written`, without overrides, in the scene at `origin`.
    pub(super) fn plain(&self, origin: &Origin, written: &str) -> Arc<Instance> {
        self.ready(origin, written).unwrap_or_else(|| {
            let plain = Arc::new(Instance::plain(self.flat(origin, written)));
            if plain.flat.is_ok() {
                self.shelves().ready.entry(origin.clone()).or_default().insert(written.to_owned(), plain.clone());
            }
            plain
        })
    }

    /// What an instance of `written` holds in the scene at `origin`.
    pub(crate) fn flat(&self, origin: &Origin, written: &str) -> Result<Arc<Flat>, PrefabError> {
        let path = origin.resolve(written).with_label(None);
        if let Some(chain) = self.find_loop(origin.file(), &path) {
            return Err(PrefabError::Loop(chain));
        }
        self.source(&path)?;
        self.expand(None, 1, &vec![(path.clone(), 1)])?;
        self.shelves().flats.get(&path).cloned().unwrap_or(Err(PrefabError::Missing(path)))
    }
}
