//! Finding the faults that show only beside other files: missing ones, misspelled ones and copied ones.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use uuid::Uuid;

use super::{
    Diagnostic, Finding, Problem,
    disk::{Disk, Found},
    scene::wrong,
};
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::Seen,
    file::FileError,
    project::{FileLink, LinkKind, MaterialText, Project, is_material_file, is_scene_file, material_name},
    resolve::{PrefabError, Resolved},
    source::SourceLine,
};

impl Project {
    /// Every fault in every scene and material of the project, as they are on disk.
    pub fn check(&self) -> Result<Vec<Diagnostic>, FileError> {
        let mut files = self.files()?;
        files.retain(|file| is_scene_file(file) || is_material_file(file));
        Ok(self.check_files(&files))
    }

    /// Every fault in these scenes and materials, in their order. They are read in parallel.
    pub fn check_files(&self, files: &[PathBuf]) -> Vec<Diagnostic> {
        let disk = Disk::default();
        let check = |file: &PathBuf| match is_material_file(file) {
            true => {
                MaterialText::open(file).map(|(text, _)| (check_material(&text, file, &self.origin(file), &disk), None))
            }
            false => self.open(file).map(|(scene, _)| (scene.locate(findings(&scene, &disk)), scene.document().guid())),
        };
        let checked: Vec<_> = files.par_iter().map(check).collect();

        let mut holders: FxHashMap<Uuid, Vec<&Path>> = FxHashMap::default();
        for (file, guid) in files.iter().zip(&checked).filter_map(|(file, it)| Some((file, it.as_ref().ok()?.1?))) {
            holders.entry(guid).or_default().push(file);
        }
        let finish = |(file, checked): (&PathBuf, Result<(Vec<_>, Option<Uuid>), FileError>)| {
            let (diagnostics, guid) = checked.unwrap_or_else(|error| (vec![error.to_diagnostic()], None));
            let other = guid.and_then(|guid| holders[&guid].iter().find(|other| **other != file));
            other
                .map(|other| self.copied_guid(file, other))
                .into_iter()
                .flatten()
                .chain(diagnostics)
                .collect::<Vec<_>>()
        };
        files.par_iter().zip(checked).flat_map_iter(finish).collect()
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
        findings(self, &Disk::default())
    }
}

fn findings(scene: &Resolved, disk: &Disk) -> Vec<Finding> {
    let (mut of_paths, mut problems, mut explained) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
    scene.file_links(|node, link| {
        if link.kind == LinkKind::Maybe {
            return;
        }
        let problem = problems.entry((link.token, link.kind)).or_insert_with(|| problem_of(link, scene.origin(), disk));
        let Some(problem) = problem.clone() else { return };
        explained.extend(node.filter(|_| link.kind == LinkKind::Prefab).map(|node| node.key()));
        of_paths.push(match node {
            Some(node) => Finding::new(node, Some(link.token), problem),
            None => Finding::in_file(scene.document(), Some(link.token), problem),
        });
    });
    let mut findings = scene.findings();
    findings.retain(|finding| match finding.problem {
        Problem::Prefab(PrefabError::Missing(_)) => !finding.node.is_some_and(|node| explained.contains(&node)),
        _ => true,
    });
    findings.extend(of_paths);
    findings
}

fn problem_of(link: FileLink, origin: &Origin, disk: &Disk) -> Option<Problem> {
    let (written, target) = (link.token.as_str()?, link.target(origin));
    let spell = |file: &AssetPath| match link.kind {
        LinkKind::Material => material_name(file).map(String::from),
        _ => Some(origin.spell(&file.with_label(origin.resolve(&written).label()))),
    };
    Some(match disk.find(&target, origin) {
        Found::Exact if !written.contains('\\') => return None,
        Found::Exact => Problem::Backslash { real: written.replace('\\', "/") },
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
        (Some(link), _) => problems.extend(problem_of(link, origin, disk).map(|problem| (link.token, problem))),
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
