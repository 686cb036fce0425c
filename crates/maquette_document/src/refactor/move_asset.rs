//! Moving a file or folder, and rewriting every path that the move would break.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    FilePlan, Plan, Progress, RefactorError, Rewrite,
    gltf::is_gltf_file,
    rewrite::{Found, Rewriter},
};
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::Seen,
    file::{self, Fault},
    project::{
        MaterialText, Project, files_under, is_material_file, is_scene_file, material_name, material_path, tidy,
    },
    resolve::{Library, Resolved},
    text::Layout,
};

/// The move of one file or folder of a project.
#[derive(Clone, Debug)]
pub struct AssetMove {
    from: AssetPath,
    to: AssetPath,
    on_disk: [PathBuf; 2],
    /// Whether the files are at their new place already, so that only their uses are left to follow.
    is_made: bool,
}

/// How a path that must change is written.
#[derive(Clone, Copy)]
enum Spelling {
    /// As a scene writes any new path.
    Shortest,
    /// In a way that is right wherever the file that holds it lies.
    Anchored,
}

fn meta_of(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

/// What becomes of `path` when `from` is renamed `to`; `None` if it stays.
fn carried(path: &AssetPath, from: &AssetPath, to: &AssetPath) -> Option<AssetPath> {
    let rest = path.path().strip_prefix(from.path()).filter(|_| path.anchor() == from.anchor())?;
    let moved = || Origin::default().resolve(&format!("{to}{rest}")).with_label(path.label());
    (rest.is_empty() || rest.starts_with('/') || rest == ".meta").then(moved)
}

impl AssetMove {
    /// Checks a move. `to` is the new name, not a folder to move into.
    ///
    /// If only `to` exists, the move was made by other means, and what is left is to rewrite the uses.
    pub fn new(project: &Project, from: &Path, to: &Path) -> Result<Self, RefactorError> {
        let on_disk = [tidy(from), tidy(to)];
        for path in &on_disk {
            // Out of the assets, a file could be named only by an absolute path.
            let may_lie_outside = project.has_settings() && !on_disk[0].starts_with(project.asset_root());
            let homes = [Some(project.asset_root()), may_lie_outside.then(|| project.root())];
            let inside = homes.into_iter().flatten().find_map(|home| path.strip_prefix(home).ok());
            match inside.filter(|_| !project.asset_root().starts_with(path)).map(Path::to_str) {
                None => return Err(RefactorError::Outside(path.clone())),
                Some(name) if *path == on_disk[0] || name.is_some_and(is_nameable) => {}
                Some(_) => return Err(RefactorError::Unnameable(path.clone())),
            }
        }
        let [source, target] = on_disk.each_ref().map(|path| project.origin(path).path_of(path));
        let [has_source, has_target] = on_disk.each_ref().map(|path| path.symlink_metadata().is_ok());
        let is_taken = |[from, to]: &[PathBuf; 2]| {
            let is_respelling =
                || from.as_os_str().eq_ignore_ascii_case(to) && same_file::is_same_file(from, to).unwrap_or(false);
            from.symlink_metadata().is_ok() && to.symlink_metadata().is_ok() && !is_respelling()
        };
        let metas = on_disk.each_ref().map(|path| meta_of(path));
        match (has_source, has_target) {
            _ if on_disk[1].starts_with(&on_disk[0]) => Err(RefactorError::IntoItself(source)),
            (false, false) => Err(Fault::NotFound.at(from).into()),
            _ if is_taken(&on_disk) => Err(Fault::Exists.at(to).into()),
            _ if is_taken(&metas) => Err(Fault::Exists.at(&metas[1]).into()),
            _ => Ok(Self { from: source, to: target, on_disk, is_made: !has_source }),
        }
    }

    /// Where `path` is after the move; `None` if it stays.
    pub fn follow(&self, path: &AssetPath) -> Option<AssetPath> {
        carried(path, &self.from, &self.to)
    }

    /// Where a scene lives after the move. If that differs, [`Resolved::reload`] it there.
    pub fn origin_after(&self, origin: &Origin) -> Origin {
        origin.file().and_then(|file| self.follow(file)).map_or_else(|| origin.clone(), |file| origin.moved_to(file))
    }

    /// Where a file that was moved already lay before.
    fn origin_before(&self, origin: &Origin) -> Option<Origin> {
        Some(origin.moved_to(carried(origin.file().filter(|_| self.is_made)?, &self.to, &self.from)?))
    }

    /// Whether a file is on disk, before the move or after it.
    pub(super) fn exists(&self, path: &AssetPath, origin: &Origin) -> bool {
        let places = [Some(path.clone()), self.follow(path)].into_iter().flatten();
        places.filter_map(|path| origin.to_disk(&path)).any(|path| path.exists())
    }

    /// What `written` is meant to name. A file that was moved by other means may have left behind what it names.
    pub(super) fn meant(&self, written: &str, origin: &Origin) -> AssetPath {
        let here = origin.resolve(written);
        let before = self.origin_before(origin).map(|before| before.resolve(written));
        before.filter(|before| !self.exists(&here, origin) && self.exists(before, origin)).unwrap_or(here)
    }

    /// How the file that is at `origin` before the move must write `written` after it; `None` if that can stay.
    fn respell(&self, written: &str, origin: &Origin, spelling: Spelling) -> Option<String> {
        let (meant, after) = (self.meant(written, origin), self.origin_after(origin));
        let meant = self.follow(&meant).unwrap_or(meant);
        (after.resolve(written) != meant).then(|| match spelling {
            Spelling::Shortest => after.spell(&meant),
            Spelling::Anchored => meant.to_string(),
        })
    }

    /// What a string of unknown data would have to read if it were a path, from its scene or from the asset root.
    fn respell_if_file(&self, text: &str, origin: &Origin) -> Option<String> {
        let origins = text.contains(['.', '/']).then(|| [origin.clone(), Origin::unsaved(origin.asset_root())])?;
        let respelled = |origin: &Origin| {
            self.respell(text, origin, Spelling::Shortest).filter(|_| self.exists(&self.meant(text, origin), origin))
        };
        origins.iter().find_map(respelled)
    }

    /// An open scene as it must read after the move, at [`AssetMove::origin_after`]. Ask before the scene is refreshed,
    /// while it still has the prefabs that tell which overrides are paths, and apply it once the plan is committed.
    pub fn rewrite(&self, scene: &Resolved) -> Result<Rewrite, RefactorError> {
        self.rewrite_scene(scene, Spelling::Shortest)
    }

    fn rewrite_scene(&self, scene: &Resolved, spelling: Spelling) -> Result<Rewrite, RefactorError> {
        let (origin, mut refusal) = (scene.origin(), None);
        let rewrite = Rewriter::run(scene, |rewriter, found| match found {
            Found::Seen(Seen::Asset(link)) => {
                self.respell(&link.path, origin, spelling)
                    .into_iter()
                    .for_each(|new| rewriter.replace(link.token, new));
            }
            Found::Seen(Seen::Loose(value)) => {
                let now = value.as_str().and_then(|text| self.respell_if_file(&text, origin));
                now.into_iter().for_each(|now| rewriter.suspect(value, now));
            }
            Found::Material(token) => {
                let name = token.as_str().unwrap_or_default();
                let Some(file) = self.follow(&material_path(&name)).filter(|_| !name.is_empty()) else { return };
                match material_name(&file) {
                    Some(new) => rewriter.replace(token, new.to_owned()),
                    None => {
                        let file = origin.file().map(|file| format!(" of {file}")).unwrap_or_default();
                        let node = rewriter.node().unwrap_or_else(|| "a conflict".to_owned()) + &file;
                        refusal = Some(RefactorError::MaterialInUse { node, name: name.into_owned() });
                    }
                }
            }
            Found::Seen(_) => {}
        });
        refusal.map_or(Ok(rewrite), Err)
    }

    /// The project's prefabs, with each that moves at both of its places. They tell which overrides are paths, and
    /// after a move that was begun or made, some scenes name the one place and some the other.
    fn library(&self, project: &Project) -> Result<Library, RefactorError> {
        let library = Library::on_disk(project.catalog(), Origin::unsaved(Some(project.asset_root())));
        let (now, [here, there]) = match self.is_made {
            true => (&self.on_disk[1], [&self.to, &self.from]),
            false => (&self.on_disk[0], [&self.from, &self.to]),
        };
        for path in files_under(now)?.iter().filter(|path| is_scene_file(path)) {
            let alias = carried(&project.origin(path).path_of(path), here, there);
            if let Some((alias, (document, _))) = alias.zip(file::open(path).ok()) {
                library.insert(&alias, Ok(Arc::new(document)));
            }
        }
        Ok(library)
    }

    fn plan_scene(&self, library: &Library, origin: Origin, path: &Path) -> Result<FilePlan, RefactorError> {
        let (document, stamp) = file::open(path)?;
        let scene = Resolved::new(document, origin, library).map_err(|limit| Fault::from(limit).at(path))?;
        let mut plan = FilePlan::of_scene(path, stamp, &scene, self.rewrite(&scene)?);
        if path == self.on_disk[0] {
            let anchored = self.rewrite_scene(&scene, Spelling::Anchored)?.text;
            let anchored = anchored.filter(|text| Some(text) != plan.rewrite.text.as_ref());
            plan.in_transit = anchored.map(|text| (self.on_disk[1].clone(), text));
        }
        Ok(plan)
    }

    fn plan_material(&self, origin: &Origin, path: &Path) -> Result<FilePlan, RefactorError> {
        let (material, stamp) = MaterialText::open(path)?;
        let mut strings = Vec::new();
        material.walk(|seen| {
            if let Seen::Asset(link) = seen {
                strings.extend(self.respell(&link.path, origin, Spelling::Anchored).map(|new| (link.token, new)));
            }
        });
        Ok(FilePlan::new(path, stamp, Rewrite::of_text(material.text(), strings)))
    }
}

/// Whether a JSON file of any name holds a scene. Other data has a `type` or `children` too often to count as a node.
fn holds_scene(path: &Path) -> bool {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    is_json && file::open(path).is_ok_and(|(document, _)| document.layout() != Layout::Bare)
}

fn is_nameable(path: &str) -> bool {
    !path.contains('#') && (cfg!(windows) || !path.contains('\\'))
}

impl Project {
    /// Plans a move, of any `.meta` file too, and the rewriting of every scene, material and model that it concerns.
    ///
    /// Fails if one of those cannot be read, since nothing then tells whether it uses the asset.
    pub fn plan_move(&self, moved: &AssetMove, progress: Progress) -> Result<Plan, RefactorError> {
        let ([from, to], library) = (&moved.on_disk, moved.library(self)?);
        let is_wanted =
            |path: &Path| is_scene_file(path) || is_material_file(path) || is_gltf_file(path) || holds_scene(path);
        let mut plan = Plan::of(self, progress, is_wanted, |path| match self.origin(path) {
            origin if is_material_file(path) => moved.plan_material(&origin, path),
            origin if is_gltf_file(path) => moved.plan_gltf(&origin, path),
            origin => moved.plan_scene(&library, origin, path),
        })?;
        // The asset goes last: while it is at its old place, the whole move can be asked for again.
        plan.moves.extend(meta_of(from).is_file().then(|| (meta_of(from), meta_of(to))));
        plan.moves.extend((!moved.is_made).then(|| (from.clone(), to.clone())));
        if plan.moves.is_empty() && plan.files.is_empty() {
            return Err(RefactorError::NothingToMove { from: moved.from.clone(), to: moved.to.clone() });
        }
        Ok(plan)
    }
}
