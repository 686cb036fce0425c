//! Merging three files whatever they hold, as git's merge driver must.

use std::sync::Arc;

use diffy::{ConflictStyle, MergeOptions};

use super::{MergeError, merge};
use crate::{
    asset_path::Origin,
    resolve::Library,
    text::{Document, Refusal, decode},
};

/// What is to replace our file.
#[derive(Debug)]
pub struct MergedFile {
    /// The content. It holds the changes of both sides.
    pub bytes: Vec<u8>,
    /// How it came about.
    pub outcome: Outcome,
}

/// How three files were merged.
#[derive(Debug)]
pub enum Outcome {
    /// As scenes, into this one, which may have [conflicts](Document::conflicts).
    Scene(Arc<Document>),
    /// For this reason line by line. No lines clashed, and the result is this scene.
    Lines(MergeError, Arc<Document>),
    /// For this reason line by line, leaving git's conflict markers.
    Markers(MergeError),
}

/// Merges three files as scenes, or else as text. It cannot fail: what is not merged is marked. An empty `base` is an
/// empty scene.
pub fn merge_files([base, ours, theirs]: [&[u8]; 3], library: &Library, origin: &Origin) -> MergedFile {
    let open = |side, bytes: &[u8]| {
        Document::from_bytes(bytes.to_vec()).map(Arc::new).map_err(|error| MergeError::Unreadable { side, error })
    };
    let (old, sides) = rayon::join(
        || open("the base", base),
        || rayon::join(|| open("our side", ours), || open("their side", theirs)),
    );
    let old = match old {
        Err(MergeError::Unreadable { error, .. }) if error.refusal == Refusal::Empty => Ok(None),
        old => old.map(Some),
    };
    let cause = match sides.0.and_then(|ours| merge(old?.as_deref(), &ours, &sides.1?, library, origin)) {
        Ok(scene) => return MergedFile { bytes: scene.to_text().into_bytes(), outcome: Outcome::Scene(scene) },
        Err(cause) => cause,
    };

    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| {
        let mut text = decode(bytes.to_vec()).map_or_else(|_| bytes.to_vec(), String::into_bytes);
        // A marker must start a line.
        text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        text
    });
    let bytes = match MergeOptions::new().set_conflict_style(ConflictStyle::Merge).merge_bytes(&base, &ours, &theirs) {
        Ok(bytes) => match Document::from_bytes(bytes.clone()) {
            Ok(scene) => return MergedFile { bytes, outcome: Outcome::Lines(cause, Arc::new(scene)) },
            // Lines that fit together but make no scene would pass for a clean merge.
            Err(_) => [&b"<<<<<<< ours\n"[..], &ours, b"=======\n", &theirs, b">>>>>>> theirs\n"].concat(),
        },
        Err(marked) => marked,
    };
    MergedFile { bytes, outcome: Outcome::Markers(cause) }
}
