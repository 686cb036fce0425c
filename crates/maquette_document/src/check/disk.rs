//! Looking a path up letter for letter, so that the answer is the same on every system.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use rustc_hash::FxHashMap;

use crate::{
    asset_path::{Anchor, AssetPath, BUILT_IN_SHAPES, Origin},
    catalog::near_name,
    project::files_under,
};

/// What the disk has for a path.
pub(super) enum Found {
    /// The file, or nothing that can be looked at.
    Exact,
    /// A device, a pipe or a socket.
    Special,
    /// This file, whose letter case differs.
    OtherCase(AssetPath),
    /// Nothing, but perhaps this file was meant.
    Missing(Option<AssetPath>),
}

/// The names in a folder, by their lower case.
type Listing = FxHashMap<String, Vec<String>>;

/// The files of one asset root. It lists each folder once, and threads share it.
#[derive(Default)]
pub(super) struct Disk {
    listings: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
    /// Each file by its name in lower case; `None` where several have that name.
    by_name: OnceLock<FxHashMap<String, Option<AssetPath>>>,
}

impl Disk {
    pub fn find(&self, path: &AssetPath, origin: &Origin) -> Found {
        let shape = |name: &str| origin.resolve(&format!("resource://{name}"));
        let is_special = |file: PathBuf| fs::metadata(file).is_ok_and(|it| !it.is_file() && !it.is_dir());
        match (path.anchor(), origin.asset_root()) {
            _ if origin.to_disk(path).is_some_and(is_special) => Found::Special,
            (Anchor::BuiltIn, _) if !BUILT_IN_SHAPES.contains(&path.path()) => {
                Found::Missing(near_name(path.path(), BUILT_IN_SHAPES).map(|name| shape(&name)))
            }
            (Anchor::Absolute, _) if !Path::new(path.path()).exists() => Found::Missing(self.elsewhere(path, origin)),
            (Anchor::Root, Some(root)) => match self.follow(root, path.path(), false) {
                Some(real) if real == path.path() => Found::Exact,
                Some(real) => Found::OtherCase(AssetPath::rooted(&real)),
                None => Found::Missing(
                    (self.elsewhere(path, origin))
                        .or_else(|| BUILT_IN_SHAPES.contains(&path.file_name()).then(|| shape(path.file_name())))
                        .or_else(|| Some(AssetPath::rooted(&self.follow(root, path.path(), true)?))),
                ),
            },
            _ => Found::Exact,
        }
    }

    /// `path` as the disk spells it, taking for each part one in another case, or with `slips` a near one.
    fn follow(&self, root: &Path, path: &str, slips: bool) -> Option<String> {
        let (mut folder, mut real) = (root.to_owned(), Vec::new());
        for part in path.split('/').filter(|part| !part.is_empty()) {
            let listing = self.listing(&folder);
            let name = match listing.get(&part.to_lowercase()) {
                Some(names) => names.iter().find(|name| *name == part).or(names.iter().min())?.clone(),
                None if slips => near_file(part, &listing)?,
                None => return None,
            };
            folder.push(&name);
            real.push(name);
        }
        // A link that leads nowhere is listed, too.
        folder.exists().then(|| real.join("/"))
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let list = || {
            let mut listing = Listing::default();
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                listing.entry(name.to_lowercase()).or_default().push(name);
            }
            Arc::new(listing)
        };
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }

    /// The one file under the asset root that has the same name, as after a move.
    fn elsewhere(&self, path: &AssetPath, origin: &Origin) -> Option<AssetPath> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::default();
            for file in origin.asset_root().and_then(|root| files_under(root).ok()).unwrap_or_default() {
                let file = origin.path_of(&file);
                by_name.entry(file.file_name().to_lowercase()).and_modify(|one| *one = None).or_insert(Some(file));
            }
            by_name
        });
        by_name.get(&path.file_name().to_lowercase())?.clone()
    }
}

/// The name that `typed` may be a slip for. A long ending that both share does not make two names alike.
fn near_file(typed: &str, listing: &Listing) -> Option<String> {
    let names = || listing.values().flatten().map(String::as_str);
    let (stem, ending) = typed.split_at(typed.find('.').unwrap_or(typed.len()));
    let same_ending = near_name(stem, names().filter_map(|name| name.strip_suffix(ending))).map(|stem| stem + ending);
    same_ending.or_else(|| names().filter(|name| name.split('.').next() == Some(stem)).min().map(String::from))
}
