//! What a path in a scene means, and how to spell it in another.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use typed_path::{Utf8UnixPath, Utf8WindowsPath};

/// The shapes that `resource://` can name. Each spans ±1.
pub const BUILT_IN_SHAPES: [&str; 4] = ["cube.obj", "plane.obj", "sphere.obj", "cylinder.obj"];

/// What an [`AssetPath`] starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Anchor {
    /// The project's asset root: `asset://`.
    Root,
    /// The file system's root.
    Absolute,
    /// Maquette's own shapes: `resource://`.
    BuiltIn,
    /// Some other `source://`, which is part of the path and is never rebased.
    Foreign,
}

/// A file named in a way that means the same in every scene of a project. An [`Origin`] makes one.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AssetPath {
    anchor: Anchor,
    path: Arc<str>,
    label: Option<Arc<str>>,
}

impl AssetPath {
    /// A path relative to the asset root, with an optional `#label`.
    pub fn rooted(path: &str) -> Self {
        Origin::default().resolve(&format!("asset://{path}"))
    }

    fn new(anchor: Anchor, path: &str) -> Self {
        Self { anchor, path: path.into(), label: None }
    }

    /// What the path starts from.
    pub fn anchor(&self) -> Anchor {
        self.anchor
    }

    /// The path from its anchor, with forward slashes and no label.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What follows `#`.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The same file with another label, or none.
    pub fn with_label(&self, label: Option<&str>) -> Self {
        Self { label: label.map(Into::into), ..self.clone() }
    }

    /// The last part of the path.
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether this is the file at `other`, or lies in the folder at `other`.
    pub fn is_within(&self, other: &AssetPath) -> bool {
        self.anchor == other.anchor && inside(&self.path, &other.path).is_some()
    }

    fn folder(&self) -> &str {
        self.path.rfind('/').and_then(|slash| self.path.get(..slash.max(1))).unwrap_or_default()
    }

    fn labelled(&self, path: &str) -> String {
        self.label().map_or_else(|| path.to_owned(), |label| format!("{path}#{label}"))
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = match self.anchor {
            Anchor::Root => "asset://",
            Anchor::BuiltIn => "resource://",
            Anchor::Absolute | Anchor::Foreign => "",
        };
        write!(f, "{scheme}{}", self.labelled(&self.path))
    }
}

impl fmt::Debug for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where a scene lives, which gives its paths their meaning. The default is an unnamed scene in the asset root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The asset root on disk, if it is known: absolute, with forward slashes.
    root: Option<Arc<str>>,
    file: Option<AssetPath>,
}

impl Origin {
    /// The origin of a file on disk, in a project whose assets lie under `asset_root`.
    pub fn on_disk(file: &Path, asset_root: Option<&Path>) -> Self {
        let origin = Self::unsaved(asset_root);
        origin.moved_to(origin.path_of(file))
    }

    /// The origin of a scene that has no file yet.
    pub fn unsaved(asset_root: Option<&Path>) -> Self {
        Self { root: asset_root.map(|root| absolute(root).into()), file: None }
    }

    /// The origin of another file of the same project.
    pub fn moved_to(&self, file: AssetPath) -> Self {
        Self { root: self.root.clone(), file: Some(file.with_label(None)) }
    }

    /// The scene's own path.
    pub fn file(&self) -> Option<&AssetPath> {
        self.file.as_ref()
    }

    /// The asset root on disk.
    pub fn asset_root(&self) -> Option<&Path> {
        self.root.as_deref().map(Path::new)
    }

    /// The folder that holds the scene.
    pub fn folder(&self) -> AssetPath {
        let folder = |file: &AssetPath| AssetPath::new(file.anchor, file.folder());
        self.file.as_ref().map_or_else(|| AssetPath::new(Anchor::Root, ""), folder)
    }

    /// Names a file on disk.
    pub fn path_of(&self, file: &Path) -> AssetPath {
        self.anchored(Anchor::Absolute, &absolute(file))
    }

    /// Where `path` is on disk, if that is known.
    pub fn to_disk(&self, path: &AssetPath) -> Option<PathBuf> {
        match path.anchor {
            Anchor::Root => Some(self.asset_root()?.join(&*path.path)),
            Anchor::Absolute => Some(PathBuf::from(&*path.path)),
            Anchor::BuiltIn | Anchor::Foreign => None,
        }
    }

    /// What `written` means in this scene. Backslashes read as slashes.
    pub fn resolve(&self, written: &str) -> AssetPath {
        let (path, label) = written.split_once('#').map_or((written, None), |(path, label)| (path, Some(label)));
        let path = path.replace('\\', "/");
        let mut resolved = match path.split_once("://") {
            Some(("asset", rest)) => self.anchored(Anchor::Root, rest.trim_start_matches('/')),
            Some(("resource", rest)) => AssetPath::new(Anchor::BuiltIn, rest),
            Some(_) => AssetPath::new(Anchor::Foreign, &path),
            None if is_absolute(&path) => self.anchored(Anchor::Absolute, &path),
            None => {
                let folder = self.folder();
                self.anchored(folder.anchor, Utf8UnixPath::new(folder.path()).join(&path).as_str())
            }
        };
        resolved.label = label.map(Into::into);
        resolved
    }

    /// Tidies `path`, and anchors it at the asset root exactly when it lies inside.
    fn anchored(&self, anchor: Anchor, path: &str) -> AssetPath {
        if let Some((source, rest)) = path.split_once(":/").filter(|_| anchor == Anchor::Foreign) {
            return AssetPath::new(anchor, &format!("{source}://{}", normalize(rest.trim_start_matches('/'))));
        }
        let path = normalize(path);
        match (anchor, self.root.as_deref()) {
            (Anchor::Root, Some(root)) if inside(&path, "").is_none() => {
                self.anchored(Anchor::Absolute, &format!("{root}/{path}"))
            }
            (Anchor::Absolute, Some(root)) => match inside(&path, root) {
                Some(rest) => AssetPath::new(Anchor::Root, rest),
                None => AssetPath::new(anchor, &path),
            },
            _ => AssetPath::new(anchor, &path),
        }
    }

    /// How this scene writes `path`: relative to its folder if it lies inside, else from its anchor.
    pub fn spell(&self, path: &AssetPath) -> String {
        let folder = self.folder();
        let relative = (folder.anchor == path.anchor).then(|| inside(&path.path, &folder.path)).flatten();
        match relative.filter(|relative| !relative.is_empty() && !is_absolute(relative)) {
            Some(relative) => path.labelled(relative),
            None => path.to_string(),
        }
    }

    /// How the scene at `to` must write what this one writes as `written`; `None` if it can stay.
    pub fn rebase(&self, written: &str, to: &Origin) -> Option<String> {
        let mut meant = self.resolve(written);
        if self.root != to.root
            && let Some(on_disk) = self.to_disk(&meant)
        {
            meant = to.anchored(Anchor::Absolute, &slashed(&on_disk)).with_label(meant.label());
        }
        (!written.is_empty() && to.resolve(written) != meant).then(|| to.spell(&meant))
    }

    /// As [`Origin::rebase`], for a string that is not known to be a path: only if it names a file that exists.
    pub fn rebase_if_file(&self, text: &str, to: &Origin) -> Option<String> {
        let now = (self != to && text.contains('.')).then(|| self.rebase(text, to))??;
        self.to_disk(&self.resolve(text))?.is_file().then_some(now)
    }
}

/// Whether a written path starts at the root of a file system, on any system.
pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || Utf8WindowsPath::new(path).is_absolute()
}

/// What is left of a tidy `path` inside `folder`.
fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = Utf8UnixPath::new(path).strip_prefix(folder).ok()?;
    (!rest.starts_with("..")).then(|| rest.as_str())
}

/// Takes out `.` and `..`. Unlike the library's, this keeps a `..` that climbs out of a relative path.
fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            ".." if path.starts_with('/') => {}
            _ => parts.push(part),
        }
    }
    [if path.starts_with('/') { "/" } else { "" }, &parts.join("/")].concat()
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(crate) fn absolute(path: &Path) -> String {
    normalize(&slashed(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())))
}
