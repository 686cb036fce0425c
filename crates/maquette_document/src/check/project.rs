//! Finding the faults that show only beside other files: missing ones, misspelled ones and copied ones.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use uuid::Uuid;

use super::{
    Diagnostic, Finding, Problem,
    disk::{Disk, Found},
    scene::wrong,
};
use crate::{
    asset_path::{Anchor, AssetPath, Origin, is_absolute},
    catalog::Seen,
    file::{FileError, read_bytes},
    json::Json,
    project::{FileLink, LinkKind, MaterialText, Project, identity, is_material_file, is_scene_file, material_name},
    resolve::{NodeKey, NodeRef, PrefabError, Resolved},
    source::SourceLine,
    text::{Document, Refusal},
};

/// What [`Project::check_and_then`] found and made.
#[derive(Debug)]
pub struct Checked<T> {
    /// The files that were read: those asked for, then those that they need.
    pub files: Vec<PathBuf>,
    /// Their faults, in that order.
    pub diagnostics: Vec<Diagnostic>,
    /// What was made of each scene that was asked for and has no error of its own.
    pub made: Vec<(PathBuf, T)>,
}

/// What one file shows.
struct Report<T> {
    diagnostics: Vec<Diagnostic>,
    guid: Option<Uuid>,
    /// Its prefabs and materials.
    needs: Vec<PathBuf>,
    made: Option<T>,
}

impl<T> Report<T> {
    fn of(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, guid: None, needs: Vec::new(), made: None }
    }
}

impl Project {
    /// Every fault in every scene and material of the project, as they are on disk.
    pub fn check(&self) -> Result<Vec<Diagnostic>, FileError> {
        let mut files = self.files()?;
        files.retain(|file| is_scene_file(file) || is_material_file(file));
        Ok(self.check_and_then(&files, |_| ()).diagnostics)
    }

    /// Checks these scenes and materials in parallel, and the prefabs and materials that they need.
    ///
    /// `then` is given each sound scene as it was checked, so that it need not be read again.
    pub fn check_and_then<T: Send>(&self, files: &[PathBuf], then: impl Fn(&Resolved) -> T + Sync) -> Checked<T> {
        let (disk, asked, mut files) = (Disk::default(), files.len(), files.to_vec());
        let mut seen: FxHashSet<_> = files.iter().map(|file| identity(file)).collect();
        let mut reports: Vec<Report<T>> = Vec::new();
        while reports.len() < files.len() {
            let done = reports.len();
            let then = |scene: &Resolved| (done < asked).then(|| then(scene));
            reports.par_extend(files[done..].par_iter().map(|file| self.report(file, &disk, then)));
            let needs: BTreeSet<_> = reports[done..].iter().flat_map(|report| &report.needs).collect();
            files.extend(needs.into_iter().filter(|file| seen.insert(identity(file))).cloned());
        }

        let mut holders: FxHashMap<Uuid, Vec<&Path>> = FxHashMap::default();
        for (file, guid) in files.iter().zip(&reports).filter_map(|(file, report)| Some((file, report.guid?))) {
            holders.entry(guid).or_default().push(file);
        }
        let made =
            files.iter().zip(&mut reports).filter_map(|(file, it)| Some((file.clone(), it.made.take()?))).collect();
        let finish = |(file, report): (&PathBuf, Report<T>)| {
            let other = report.guid.and_then(|guid| holders[&guid].iter().find(|other| **other != file));
            other.map(|other| self.copied_guid(file, other)).into_iter().flatten().chain(report.diagnostics)
        };
        let diagnostics = files.par_iter().zip(reports).flat_map_iter(finish).collect();
        Checked { files, diagnostics, made }
    }

    fn report<T>(&self, file: &Path, disk: &Disk, then: impl Fn(&Resolved) -> Option<T>) -> Report<T> {
        let of_scene = |scene: Resolved| {
            let (findings, needs) = findings(&scene, disk);
            let diagnostics = scene.locate(findings);
            let made = if diagnostics.iter().any(Diagnostic::is_error) { None } else { then(&scene) };
            Report { diagnostics, guid: scene.document().guid(), needs, made }
        };
        let of_material = |material| Report::of(check_material(&material, file, &self.origin(file), disk));
        let report = match is_material_file(file) {
            true => MaterialText::open(file).map(|(material, _)| of_material(material)),
            false => self.open(file).map(|(scene, _)| of_scene(scene)),
        };
        report.unwrap_or_else(|error| {
            let mut diagnostic = error.to_diagnostic();
            if diagnostic.problem == Refusal::Baked.into()
                && let Ok(Err(damage)) = read_bytes(file).map(Document::from_bytes)
            {
                diagnostic.problem = damage.refusal.into();
            }
            Report::of(vec![diagnostic])
        })
    }

    /// Copies are rare, so the file is read again for its line, and no scene is held meanwhile.
    fn copied_guid(&self, file: &Path, other: &Path) -> Vec<Diagnostic> {
        let Ok((scene, _)) = self.open(file) else { return Vec::new() };
        let (document, other) = (scene.document(), scene.origin().path_of(other));
        scene.locate(vec![Finding::in_file(document, document.member("sceneGuid"), Problem::CopiedGuid { other })])
    }
}

impl Resolved {
    /// As [`Resolved::findings`], with the faults of its paths on disk: all that `check` says of a scene by itself.
    pub fn findings_on_disk(&self) -> Vec<Finding> {
        findings(self, &Disk::default()).0
    }
}

impl NodeRef<'_> {
    /// As [`NodeRef::findings`], with the faults of its paths on disk.
    pub fn findings_on_disk(&self) -> Vec<Finding> {
        let disk = Disk::default();
        let mut paths = Paths::new(self.scene(), &disk);
        self.file_links(|link| paths.look_at(Some(*self), link));
        paths.added_to(self.findings()).0
    }
}

/// Any file can be named as a prefab, and one that is no scene is not to be quoted.
fn is_a_scene(instance: NodeRef) -> bool {
    matches!(instance.prefab_error(), None | Some(PrefabError::Loop(_)))
}

/// A scene's faults, and the files of the prefabs and materials that it could find.
fn findings(scene: &Resolved, disk: &Disk) -> (Vec<Finding>, Vec<PathBuf>) {
    let mut paths = Paths::new(scene, disk);
    let (findings, ()) = rayon::join(|| scene.findings(), || scene.file_links(|node, link| paths.look_at(node, link)));
    paths.added_to(findings)
}

/// What the disk says of a scene's paths.
struct Paths<'a> {
    scene: &'a Resolved,
    disk: &'a Disk,
    /// A level names the same few files again and again.
    known: FxHashMap<(Json<'a>, LinkKind), Option<Problem>>,
    findings: Vec<Finding>,
    /// The instances of whose missing prefab more is known here.
    explained: FxHashSet<NodeKey>,
    needs: Vec<PathBuf>,
}

impl<'a> Paths<'a> {
    fn new(scene: &'a Resolved, disk: &'a Disk) -> Self {
        let (known, findings, explained, needs) = Default::default();
        Self { scene, disk, known, findings, explained, needs }
    }

    fn look_at(&mut self, node: Option<NodeRef>, link: FileLink<'a>) {
        let (origin, is_prefab) = (self.scene.origin(), link.kind == LinkKind::Prefab);
        if link.kind == LinkKind::Maybe {
            return;
        }
        let problem = self.known.entry((link.token, link.kind)).or_insert_with(|| {
            let is_needed = link.kind == LinkKind::Material || (is_prefab && node.is_some_and(is_a_scene));
            self.needs.extend(origin.to_disk(&link.target(origin)).filter(|file| is_needed && file.is_file()));
            problem_of(link, origin, self.disk)
        });
        let Some(problem) = problem.clone() else { return };
        if is_prefab && matches!(problem, Problem::MissingPrefab { .. } | Problem::LetterCase { .. }) {
            self.explained.extend(node.map(|node| node.key()));
        }
        self.findings.push(match node {
            Some(node) => Finding::new(node, Some(link.token), problem),
            None => Finding::in_file(self.scene.document(), Some(link.token), problem),
        });
    }

    fn added_to(self, mut findings: Vec<Finding>) -> (Vec<Finding>, Vec<PathBuf>) {
        findings.retain(|finding| match finding.problem {
            Problem::Prefab(PrefabError::Missing(_)) => !finding.node.is_some_and(|it| self.explained.contains(&it)),
            _ => true,
        });
        findings.extend(self.findings);
        (findings, self.needs)
    }
}

fn problem_of(link: FileLink, origin: &Origin, disk: &Disk) -> Option<Problem> {
    let (written, target) = (link.token.as_str()?, link.target(origin));
    let spell = |file: &AssetPath| match link.kind {
        LinkKind::Material => material_name(file).map(String::from),
        _ => Some(origin.spell(&file.with_label(origin.resolve(&written).label()))),
    };
    let is_inside = |path: &AssetPath| path.anchor() != Anchor::Absolute;
    let climbs_out = || origin.file().is_some_and(is_inside) && !is_inside(&target) && !is_absolute(&written);
    Some(match disk.find(&target, origin) {
        Found::Exact if written.contains('\\') => Problem::Backslash { real: written.replace('\\', "/") },
        Found::Exact if climbs_out() => Problem::OutsideAssets { path: written.to_string() },
        Found::Exact => return None,
        // An instance says itself why its prefab cannot be opened.
        Found::Special if link.kind == LinkKind::Prefab => return None,
        Found::Special => Problem::Inaccessible { cause: format!("{target} is a device or a pipe, not a file") },
        Found::OtherCase(real) => Problem::LetterCase { real: spell(&real).unwrap_or_else(|| real.to_string()) },
        Found::Missing(near) if link.kind == LinkKind::Prefab => {
            Problem::MissingPrefab { path: target, near: near.and_then(|near| spell(&near)) }
        }
        Found::Missing(near) => Problem::MissingFile { path: target, near: near.and_then(|near| spell(&near)) },
    })
}

fn check_material(material: &MaterialText, file: &Path, origin: &Origin, disk: &Disk) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    material.walk(|seen| match (FileLink::of(&seen).filter(|link| link.kind == LinkKind::Path), seen) {
        (Some(link), Seen::Asset(asset)) => {
            let absolute = is_absolute(&asset.path).then(|| Problem::AbsolutePath { path: asset.path.into_owned() });
            problems.extend(absolute.into_iter().chain(problem_of(link, origin, disk)).map(|it| (link.token, it)));
        }
        (_, Seen::Wrong { value, expected }) => problems.push((value, wrong(&expected, value))),
        _ => {}
    });
    let places: Vec<_> =
        problems.iter().map(|(value, _)| value.range_in(material.text()).unwrap_or_default()).collect();
    let diagnostic = |((value, problem), line)| Diagnostic {
        line: Some(line),
        field: Some(material.as_json().path_to(value)).filter(|path| !path.is_empty()).map(FromIterator::from_iter),
        ..Diagnostic::of_file(file, problem)
    };
    problems.into_iter().zip(SourceLine::find_all(material.text(), &places)).map(diagnostic).collect()
}
