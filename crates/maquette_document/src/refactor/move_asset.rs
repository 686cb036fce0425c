//! Moving a file or folder, and rewriting every path that the move would break.

use std::path::{Path, PathBuf};

use super::{
    FilePlan, Plan, Progress, RefactorError, Replacement, Rewrite,
    rewrite::{Found, Rewriter},
};
use crate::{
    asset_path::{Anchor, AssetPath, Origin},
    catalog::Seen,
    file::{self, Fault},
    json::{Json, JsonBuf, replaced},
    project::{Project, is_material_file, is_scene_file, tidy},
    resolve::Resolved,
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

fn material_file(name: &str) -> AssetPath {
    AssetPath::rooted(&format!("materials/{name}.mat.json"))
}

impl AssetMove {
    /// Checks a move. `to` is the new name, not a folder to move into.
    ///
    /// If only `to` exists, the move was made by other means, and what is left is to rewrite the uses.
    pub fn new(project: &Project, from: &Path, to: &Path) -> Result<Self, RefactorError> {
        let on_disk = [tidy(from), tidy(to)];
        for path in &on_disk {
            let homes = [Some(project.asset_root()), project.has_settings().then(|| project.root())];
            let inside = homes.into_iter().flatten().find_map(|home| path.strip_prefix(home).ok());
            match inside.filter(|_| !project.asset_root().starts_with(path)).map(Path::to_str) {
                None => return Err(RefactorError::Outside(path.clone())),
                Some(name) if *path == on_disk[0] || name.is_some_and(is_nameable) => {}
                Some(_) => return Err(RefactorError::Unnameable(path.clone())),
            }
        }
        let [source, target] = on_disk.each_ref().map(|path| project.origin(path).path_of(path));
        let [has_source, has_target] = on_disk.each_ref().map(|path| path.symlink_metadata().is_ok());
        match (has_source, has_target) {
            _ if on_disk[1].starts_with(&on_disk[0]) => Err(RefactorError::IntoItself(source)),
            (false, false) => Err(Fault::NotFound.at(from).into()),
            (true, true) if !same_file::is_same_file(from, to).unwrap_or(false) => Err(Fault::Exists.at(to).into()),
            _ => Ok(Self { from: source, to: target, on_disk, is_made: !has_source }),
        }
    }

    /// Where `path` is after the move; `None` if it stays.
    pub fn follow(&self, path: &AssetPath) -> Option<AssetPath> {
        let rest = path.path().strip_prefix(self.from.path()).filter(|_| path.anchor() == self.from.anchor())?;
        let moved = || Origin::default().resolve(&format!("{}{rest}", self.to)).with_label(path.label());
        (rest.is_empty() || rest.starts_with('/') || rest == ".meta").then(moved)
    }

    /// Where a scene lives after the move. If that differs, [`Resolved::reload`] it there.
    pub fn origin_after(&self, origin: &Origin) -> Origin {
        origin.file().and_then(|file| self.follow(file)).map_or_else(|| origin.clone(), |file| origin.moved_to(file))
    }

    /// How the file that is at `origin` before the move must write `written` after it; `None` if that can stay.
    fn respell(&self, written: &str, origin: &Origin, spelling: Spelling) -> Option<String> {
        let (meant, after) = (origin.resolve(written), self.origin_after(origin));
        let meant = self.follow(&meant).unwrap_or(meant);
        (after.resolve(written) != meant).then(|| match spelling {
            Spelling::Shortest => after.spell(&meant),
            Spelling::Anchored => meant.to_string(),
        })
    }

    /// What a string of unknown data would have to read if it were a path, from its scene or from the asset root.
    fn respell_if_file(&self, text: &str, origin: &Origin) -> Option<String> {
        let exists = |path: &AssetPath| {
            let places = [Some(path.clone()), self.follow(path)].into_iter().flatten();
            places.filter_map(|path| origin.to_disk(&path)).any(|path| path.exists())
        };
        let origins = text.contains(['.', '/']).then(|| [origin.clone(), Origin::unsaved(origin.asset_root())])?;
        let respelled =
            |origin: &Origin| self.respell(text, origin, Spelling::Shortest).filter(|_| exists(&origin.resolve(text)));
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
                let Some(file) = self.follow(&material_file(&name)).filter(|_| !name.is_empty()) else { return };
                let new = file.path().strip_prefix("materials/").and_then(|name| name.strip_suffix(".mat.json"));
                match new.filter(|_| file.anchor() == Anchor::Root) {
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

    fn plan_scene(&self, project: &Project, path: &Path) -> Result<FilePlan, RefactorError> {
        let (scene, stamp) = project.open(path)?;
        let (rewrite, mut in_transit) = (self.rewrite(&scene)?, None);
        if path == self.on_disk[0] {
            let anchored = self.rewrite_scene(&scene, Spelling::Anchored)?.text;
            in_transit =
                anchored.filter(|text| Some(text) != rewrite.text.as_ref()).map(|text| (self.on_disk[1].clone(), text));
        }
        Ok(FilePlan { path: path.to_owned(), rewrite, stamp, in_transit })
    }

    fn plan_material(&self, project: &Project, path: &Path) -> Result<FilePlan, RefactorError> {
        let ((text, stamp), origin) = (file::read_text(path)?, project.origin(path));
        let body = file::without_bom(&text).trim_ascii();
        body.parse::<JsonBuf>().map_err(|cause| RefactorError::Material { path: path.to_owned(), cause })?;
        let textures = Json::trusted(body).get("textures").into_iter().flat_map(Json::members);
        let (mut rewrite, mut splices) = (Rewrite::default(), Vec::new());
        for token in textures.map(|(_, texture)| texture.get("path").unwrap_or(texture)) {
            let Some(old) = token.as_str().filter(|old| !old.is_empty()) else { continue };
            if let Some(new) = self.respell(&old, &origin, Spelling::Anchored) {
                splices.push((token, JsonBuf::string(&new)));
                rewrite.replacements.push(Replacement { node: None, old: old.into_owned(), new });
            }
        }
        rewrite.text = (!splices.is_empty()).then(|| replaced(&text, &splices));
        Ok(FilePlan { path: path.to_owned(), rewrite, stamp, in_transit: None })
    }
}

fn is_nameable(path: &str) -> bool {
    !path.contains('#') && (cfg!(windows) || !path.contains('\\'))
}

impl Project {
    /// Plans a move, of any `.meta` file too, and the rewriting of every scene and material that it concerns.
    ///
    /// Fails if one of those cannot be read, since nothing then tells whether it uses the asset.
    pub fn plan_move(&self, moved: &AssetMove, progress: Progress) -> Result<Plan, RefactorError> {
        let [from, to] = &moved.on_disk;
        let mut files = self.files()?;
        // A prefab may have any name.
        let is_prefab = |path: &PathBuf| {
            let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
            is_json && file::open(path).is_ok_and(|(document, _)| document.layout() != crate::Layout::Bare)
        };
        files.retain(|path| is_scene_file(path) || is_material_file(path) || is_prefab(path));
        let mut plan = Plan::of(files, progress, |path| match is_material_file(path) {
            true => moved.plan_material(self, path),
            false => moved.plan_scene(self, path),
        })?;
        // The asset goes last: while it is at its old place, the whole move can be asked for again.
        plan.moves.extend(meta_of(from).is_file().then(|| (meta_of(from), meta_of(to))));
        plan.moves.extend((!moved.is_made).then(|| (from.clone(), to.clone())));
        if plan.moves.is_empty() && plan.files.is_empty() { Err(Fault::NotFound.at(from).into()) } else { Ok(plan) }
    }
}
