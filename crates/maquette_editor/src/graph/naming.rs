//! Names for new nodes, and words for undo steps.

use std::path::Path;

use maquette_document::{
    AssetPath, Edit, NodeKey, NodeRef, Resolved,
    project::{is_scene_file, scene_name},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::node_label;

/// A file's name without its ending: `gate` for `prefabs/gate.scene.json`.
pub(crate) fn stem_of(path: &AssetPath) -> String {
    let file = Path::new(path.path());
    match is_scene_file(file) || path.path().ends_with(".json") {
        // It would be named after its folder, and has none.
        true if path.path().to_lowercase().starts_with("scene.") => "scene".to_owned(),
        true => scene_name(file),
        false => file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

/// The name for a node that shows a file: `Frost lantern` for `prefabs/frost_lantern.scene.json`.
pub(crate) fn name_for(asset: &AssetPath) -> String {
    let stem = stem_of(asset).replace('_', " ");
    stem.chars().take(1).flat_map(char::to_uppercase).chain(stem.chars().skip(1)).collect()
}

/// `1 node`, `3 nodes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What an undo step calls some nodes: one by its name, several by their number.
pub(crate) fn subject(nodes: &[NodeRef]) -> String {
    match nodes {
        [node] => node_label(*node),
        _ => counted(nodes.len(), "node"),
    }
}

/// `Crate 7` as `Crate` and 7. A name without a number counts as the first.
fn split_number(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
    numbered.unwrap_or((name, 1))
}

/// Numbers those of the `new` nodes whose name a sibling has, so that paths stay unambiguous.
pub(super) fn tell_apart(scene: &Resolved, new: &[NodeKey]) -> Edit {
    let is_new: FxHashSet<_> = new.iter().collect();
    let mut families: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for node in new.iter().filter_map(|&key| scene.node(key)) {
        let name = node.name().filter(|name| !name.is_empty());
        families
            .entry(node.parent().map(|parent| parent.key()))
            .or_default()
            .extend(name.map(|name| (node.key(), name)));
    }
    let mut renames = Vec::new();
    for (parent, family) in &families {
        // For each stem of a new name: the numbers that siblings have, and the highest of them.
        let mut taken: FxHashMap<_, (FxHashSet<u64>, u64)> =
            family.iter().map(|(_, name)| (split_number(name).0, Default::default())).collect();
        let siblings = parent.and_then(|key| scene.node(key)).map_or_else(|| scene.roots(), |parent| parent.children());
        for name in siblings.filter(|node| !is_new.contains(&node.key())).filter_map(|node| node.name()) {
            let (stem, number) = split_number(&name);
            if let Some((numbers, highest)) = taken.get_mut(stem) {
                numbers.insert(number);
                *highest = number.max(*highest);
            }
        }
        for (key, name) in family {
            let (stem, mut number) = split_number(name);
            let Some((numbers, highest)) = taken.get_mut(stem) else { continue };
            if numbers.contains(&number) {
                number = *highest + 1;
                renames.push(Edit::rename(*key, &format!("{stem} {number}")));
            }
            numbers.insert(number);
            *highest = number.max(*highest);
        }
    }
    Edit::Batch(renames)
}
