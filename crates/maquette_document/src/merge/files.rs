//! Merging three files whatever they hold, as git's merge driver must.

use std::sync::Arc;

use super::{MergeError, lines::Lines, merge};
use crate::{
    asset_path::Origin,
    check::Severity,
    resolve::{Library, Resolved},
    text::{Document, Layout, ReadError, Refusal},
};

/// How three files were merged, and what is to replace ours. Each holds the changes of both sides.
#[derive(Debug)]
pub enum Outcome {
    /// As scenes, into this one, which may have [conflicts](Document::conflicts).
    Scene(Arc<Document>),
    /// For this reason line by line. No lines clashed, and the result is this scene, which has no new error.
    Lines(MergeError, Arc<Document>),
    /// For this reason line by line, into these bytes, which have git's conflict markers.
    Markers(MergeError, Vec<u8>),
}

/// Merges a base, ours and theirs as scenes, or else as text. An empty base is an empty scene.
///
/// `read` gives the bytes of each, by its index, and is asked again if they must be merged as text. Nothing else can
/// fail: what is not merged is marked.
pub fn merge_files<E: Send>(
    read: impl Fn(usize) -> Result<Vec<u8>, E> + Sync,
    library: &Library,
    origin: &Origin,
) -> Result<Outcome, E> {
    let open = |index| Ok(Document::from_bytes(read(index)?).map(Arc::new));
    let (base, (ours, theirs)) = rayon::join(|| open(0), || rayon::join(|| open(1), || open(2)));
    let [base, ours, theirs]: [Result<Arc<Document>, ReadError>; 3] = [base?, ours?, theirs?];
    let as_scenes = || {
        let opened =
            |side, read: &Result<_, ReadError>| read.clone().map_err(|error| MergeError::Unreadable { side, error });
        let is_empty = base.as_ref().is_err_and(|error| error.refusal == Refusal::Empty);
        let (ours, theirs) = (opened("our side", &ours)?, opened("their side", &theirs)?);
        let base = (!is_empty).then(|| opened("the base", &base)).transpose()?;
        merge(base.as_deref(), &ours, &theirs, library, origin)
    };
    let cause = match as_scenes() {
        Ok(scene) => return Ok(Outcome::Scene(scene)),
        Err(cause) => cause,
    };

    // Lines can fit together and yet make no scene, or a broken one. That must not pass for a clean merge.
    let errors = |document: &Arc<Document>| {
        let scene = Resolved::new(document.clone(), origin.clone(), library).ok()?;
        Some(scene.findings().iter().filter(|finding| finding.problem.severity() == Severity::Error).count())
    };
    let is_sound = |merged: &Arc<Document>| {
        // In a list, a number names whichever node has come to have it.
        let is_shifted = match cause {
            MergeError::Renumbered(_) => true,
            MergeError::NoId(_) => merged.layout() == Layout::List,
            _ => false,
        };
        let before = || [&ours, &theirs].into_iter().flatten().filter_map(errors).max().unwrap_or(0);
        !is_shifted && errors(merged).is_some_and(|errors| errors <= before())
    };
    let lines = Lines::new([read(0)?, read(1)?, read(2)?]);
    // Both forms of the node span lines that do not clash, and taking those from both sides would double it.
    if matches!(cause, MergeError::Recast { .. }) {
        return Ok(Outcome::Markers(cause, lines.mark_all()));
    }
    Ok(match lines.merge(|bytes| Document::from_bytes(bytes).ok().map(Arc::new).filter(is_sound)) {
        Ok(scene) => Outcome::Lines(cause, scene),
        Err(bytes) => Outcome::Markers(cause, bytes),
    })
}
