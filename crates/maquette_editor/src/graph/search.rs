//! Finding a scene's nodes by name or type.

use maquette_document::{NodeKey, NodeRef, Resolved};
use rustc_hash::FxHashMap;

/// A row that a search leaves.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub key: NodeKey,
    pub depth: u16,
    /// False for a node that is there only because one beneath it matches.
    pub is_match: bool,
}

/// The nodes that have each word of `search` in their name, type or type's label, beneath their ancestors.
pub(super) fn hits(scene: &Resolved, search: &str) -> Vec<Hit> {
    let search = search.to_lowercase();
    let words: Vec<_> = search.split_whitespace().collect();
    // For each type, the words that are left for a name to have.
    let mut wanted = FxHashMap::default();
    let mut name = String::new();
    let (mut hits, mut lineage, mut listed) = (Vec::new(), Vec::new(), 0);
    for (node, depth) in scene.nodes() {
        lineage.truncate(depth);
        listed = listed.min(depth);
        lineage.push(node.key());
        let wanted = wanted.entry(node.type_key()).or_insert_with(|| {
            let kind = words_of_type(node);
            words.iter().copied().filter(|word| !kind.contains(word)).collect::<Vec<_>>()
        });
        name.clear();
        name.push_str(&node.name().unwrap_or_default());
        match name.is_ascii() {
            true => name.make_ascii_lowercase(),
            false => name = name.to_lowercase(),
        }
        if wanted.iter().all(|word| name.contains(word)) {
            hits.extend((listed..=depth).map(|at| Hit { key: lineage[at], depth: at as u16, is_match: at == depth }));
            listed = depth + 1;
        }
    }
    hits
}

fn words_of_type(node: NodeRef) -> String {
    let key = node.type_key();
    let label = node.scene().catalog().node(&key).map_or("(missing)", |entry| &entry.label);
    format!("{key} {label}").to_lowercase()
}
