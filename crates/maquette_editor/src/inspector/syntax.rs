//! How the text of a field becomes a change, and names become labels.

use maquette_document::{JsonBuf, NodeRef};

use super::{change::Change, number::Number};
use crate::graph::node_label;

/// What is typed into a field.
#[derive(Clone, Copy, Debug)]
pub(super) enum Syntax {
    /// A string on one line.
    Name,
    /// Any string.
    Text,
    Number(Number),
    /// A value as a file has it.
    Json,
    /// The key of an entry of a map: a string, or this integer.
    Key(Option<Number>),
}

impl Syntax {
    /// The change that `text` asks for, or what it must be.
    pub fn parse(&self, text: &str) -> Result<Change, String> {
        Ok(match self {
            Self::Name | Self::Text => Change::Set(JsonBuf::string(text)),
            Self::Number(number) => Change::Set(number.parse(text)?),
            Self::Json => Change::Set(text.parse().map_err(|error| format!("JSON ({error})"))?),
            Self::Key(Some(number)) => Change::Rename(number.parse(text)?.to_string()),
            Self::Key(None) if text.starts_with('$') => Change::Rename(format!("${text}")),
            Self::Key(None) => Change::Rename(text.to_owned()),
        })
    }
}

/// A map's key as its user means it: without the second `$` that tells it from one of Maquette's.
pub(super) fn shown_key(written: &str) -> &str {
    written.strip_prefix('$').filter(|rest| rest.starts_with('$')).unwrap_or(written)
}

/// A name from code in sentence case: `shadowPCFKernel` is `Shadow PCF kernel`.
pub(super) fn sentence_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is = |index: usize, test: fn(char) -> bool| letters.get(index).copied().is_some_and(test);
    let mut label = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let opens_word = letter.is_uppercase() && is(index + 1, char::is_lowercase);
        let after_word = index > 0 && letter.is_uppercase() && is(index - 1, char::is_lowercase);
        if (letter == '_' || opens_word || after_word) && !label.is_empty() && !label.ends_with(' ') {
            label.push(' ');
        }
        match letter {
            '_' => {}
            _ if label.is_empty() => label.extend(letter.to_uppercase()),
            _ if opens_word => label.extend(letter.to_lowercase()),
            _ => label.push(letter),
        }
    }
    if label.is_empty() { name.to_owned() } else { label.trim_end().to_owned() }
}

/// The start of `text` on one line, so that a huge value costs no more to show than a short one.
pub(super) fn excerpt(text: &str) -> String {
    const LETTERS: usize = 120;
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let start: String = letters.by_ref().take(LETTERS).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

/// What a reference calls its target. Every instance of a prefab has the same names inside, so its own comes first.
pub(super) fn target_label(node: NodeRef) -> String {
    let instance = node.instance().filter(|_| node.is_inherited());
    excerpt(&instance.into_iter().chain([node]).map(node_label).collect::<Vec<_>>().join(" › "))
}

/// `1 item`, or `3 items`.
pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
