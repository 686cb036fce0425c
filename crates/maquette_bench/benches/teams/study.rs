//! Random pairs of branches, merged by `git merge-file` and by Maquette, and judged alike.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use fastrand::Rng;
use maquette_document::{
    Address, Conversion, Document, Edit, Layout, Library, Origin, Place, Resolved, Severity,
    merge::{self, merge_files},
};

use crate::{
    Outcome,
    branch::{add, branch, link},
};

const PAIRS: u64 = 1000;
const GROUPS: usize = 8;
const NODES: usize = 200;

#[derive(Clone, Copy)]
enum Verdict {
    Right,
    Conflict,
    /// Called clean, but it does not open, has an error that neither side has, or is not what the two sides made.
    Broken,
}

/// A level in the house layout: groups under the root, and things in them, of which some have parts or a reference.
fn level(rng: &mut Rng, layout: Layout) -> Outcome<Resolved> {
    let mut scene = Resolved::standalone(Document::new("Level", Layout::Tree)?);
    let mut keys = Vec::new();
    for group in 0..GROUPS {
        keys.extend(scene.apply(Edit::add(Place::default(), "Spatial", &format!("Area {group}")))?.created);
    }
    while scene.node_count() < NODES {
        let among = if rng.u32(..4) == 0 { keys.len() } else { GROUPS };
        let parent = scene.node(keys[rng.usize(..among)]).ok_or("a node is gone")?;
        keys.extend(scene.apply(add(rng, parent))?.created);
    }
    for _ in 0..NODES / 10 {
        let [node, target] = [(); 2].map(|()| scene.node(keys[rng.usize(GROUPS..keys.len())]).ok_or("a node is gone"));
        scene.apply(link(node?, target?))?;
    }
    let converted = scene.convert(scene.origin(), Conversion { layout: Some(layout), renumber: false })?;
    Ok(Resolved::standalone(converted.document.to_house_text().parse::<Document>()?))
}

/// Each node's parent, and each field that an edit can change. The order of siblings is not judged.
fn facts(scene: &Resolved) -> BTreeMap<(Address, &'static str), String> {
    let fields = ["type", "name", "transform/position", "transform/euler", "props/hp", "props/speed", "props/target"];
    let mut facts = BTreeMap::new();
    for (node, _) in scene.nodes() {
        facts.insert((node.address(), "parent"), format!("{:?}", node.parent().map(|parent| parent.address())));
        let value = |field: &str| Some(node.data().get(&field.into())?.to_inline().to_string());
        facts.extend(fields.into_iter().filter_map(|field| Some(((node.address(), field), value(field)?))));
    }
    facts
}

fn errors(scene: &Resolved) -> Vec<(Option<Address>, String)> {
    let findings = scene.findings().into_iter().filter(|finding| finding.problem.severity() == Severity::Error);
    let address = |key| Some(scene.node(key)?.address());
    findings.map(|finding| (finding.node.and_then(address), finding.problem.to_string())).collect()
}

/// Judges what a merge gave as clean.
fn judge(text: Vec<u8>, versions: &[Resolved; 3]) -> Verdict {
    let Ok(merged) = Document::from_bytes(text).map(Resolved::standalone) else { return Verdict::Broken };
    let known = [errors(&versions[1]), errors(&versions[2])].concat();
    let ([base, ours, theirs], found) = (versions.each_ref().map(facts), facts(&merged));
    let is_right = |key| {
        let [base, ours, theirs, found] = [&base, &ours, &theirs, &found].map(|facts| facts.get(key));
        [ours, theirs].iter().all(|&side| side == base || side == found) && (found == ours || found == theirs)
    };
    let is_sound = errors(&merged).iter().all(|error| known.contains(error));
    if is_sound && ours.keys().chain(theirs.keys()).chain(found.keys()).all(is_right) {
        Verdict::Right
    } else {
        Verdict::Broken
    }
}

/// What git and Maquette make of three versions; `None` for a conflict.
fn merge_both_ways(versions: &[Resolved; 3], folder: &Path) -> Outcome<[Option<Vec<u8>>; 2]> {
    let paths = ["base", "ours", "theirs"].map(|name| folder.join(name));
    for (path, version) in paths.iter().zip(versions) {
        fs::write(path, version.document().to_text())?;
    }
    let git =
        Command::new("git").args(["merge-file", "--stdout", "ours", "base", "theirs"]).current_dir(folder).output()?;
    if !git.stderr.is_empty() {
        return Err(String::from_utf8_lossy(&git.stderr).into());
    }
    let maquette = match merge_files(|index| fs::read(&paths[index]), &Library::default(), &Origin::default())? {
        merge::Outcome::Scene(scene) | merge::Outcome::Lines(_, scene) => Some(scene),
        merge::Outcome::Markers(..) => None,
    };
    let maquette = maquette.filter(|scene| scene.conflicts().is_empty()).map(|scene| scene.to_text().into_bytes());
    Ok([git.status.success().then_some(git.stdout), maquette])
}

pub fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    println!("\n{PAIRS} pairs of branches of a level of {NODES} nodes, each branch with 1 to 20 edits");
    println!("{:<8}{:<16}{:>7}{:>10}{:>8}", "layout", "merged by", "right", "conflict", "broken");
    for (name, layout) in [("tree", Layout::Tree), ("list", Layout::List)] {
        let mut counts = [[0; 3]; 2];
        for seed in 0..PAIRS {
            // New nodes take their ids from the thread's generator.
            fastrand::seed(!seed);
            let rng = &mut Rng::with_seed(seed);
            let base = level(rng, layout)?;
            let [ours, theirs] = [rng.usize(1..=20), rng.usize(1..=20)].map(|edits| branch(rng, &base, edits));
            let versions = [base, ours, theirs];
            for (counts, merged) in counts.iter_mut().zip(merge_both_ways(&versions, folder.path())?) {
                counts[merged.map_or(Verdict::Conflict, |text| judge(text, &versions)) as usize] += 1;
            }
        }
        for (tool, [right, conflict, broken]) in ["git merge-file", "maquette"].into_iter().zip(counts) {
            println!("{name:<8}{tool:<16}{right:>7}{conflict:>10}{broken:>8}");
        }
    }
    Ok(())
}
