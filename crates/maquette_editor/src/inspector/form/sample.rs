//! The values that the selected nodes have at one field.

use maquette_document::{Json, json::Kind};
use rustc_hash::FxHashSet;

use crate::SceneId;

/// What some of the nodes have at a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sample<'a> {
    /// The scene that gives references and paths their meaning.
    pub scene: SceneId,
    pub written: Option<Json<'a>>,
    pub default: Json<'a>,
}

impl<'a> Sample<'a> {
    /// The value that loads.
    pub fn value(&self) -> Json<'a> {
        self.written.unwrap_or(self.default)
    }

    /// A part of this value, given the same part of its default. `zero` is what a new one would have.
    pub fn part<'b>(&self, part: Json<'b>, zero: Json<'b>) -> Sample<'b> {
        match self.written {
            Some(_) => Sample { scene: self.scene, written: Some(part), default: zero },
            None => Sample { scene: self.scene, written: None, default: part },
        }
    }

    /// Whether it loads as the default does. The fields that a struct leaves out have theirs.
    pub fn is_default(&self, is_struct: bool) -> bool {
        let Some(written) = self.written else { return true };
        if is_struct && written.kind() == Kind::Object {
            let defaults = self.default.to_map();
            return written
                .to_map()
                .iter()
                .all(|(key, value)| defaults.get(key).is_some_and(|own| own.same_as(*value)));
        }
        written.same_as(self.default)
    }
}

/// The samples in order, without repeats. Most fields of a large selection come down to a few.
pub(super) fn distinct<'a>(samples: impl IntoIterator<Item = Sample<'a>>) -> Vec<Sample<'a>> {
    let (mut seen, mut last) = (FxHashSet::default(), None);
    samples.into_iter().filter(|&sample| last.replace(sample) != Some(sample) && seen.insert(sample)).collect()
}

/// The value that all have, if they agree.
pub(super) fn common<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
