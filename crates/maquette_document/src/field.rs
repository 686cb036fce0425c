//! The path of a value inside a node.

use std::fmt;

use crate::id::{Address, NodeId};

/// A path such as `name`, `props/loot/0/count` or `components/Health/max`.
///
/// Segments escape as in JSON Pointer: `~1` is `/` and `~0` is `~`. The segment after `components` is a
/// component's type, and stands for its `data`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(Vec<String>);

impl FieldPath {
    /// The segments, unescaped.
    pub fn segments(&self) -> &[String] {
        &self.0
    }

    /// The member of the node that the path starts at; empty for the node itself.
    pub fn member(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// This path with one more segment.
    pub fn join(&self, segment: impl ToString) -> Self {
        self.0.iter().cloned().chain([segment.to_string()]).collect()
    }

    /// The first `len` segments.
    pub fn prefix(&self, len: usize) -> Self {
        self.0.iter().take(len).collect()
    }

    /// Whether this is `other` or lies inside it.
    pub fn starts_with(&self, other: &FieldPath) -> bool {
        self.0.starts_with(&other.0)
    }

    /// Splits the key of an override, such as `9/3/props/hp`, into its address and its field.
    pub fn split_address(key: &str) -> (Address, FieldPath) {
        let mut path = Self::from(key);
        let address: Address = path.0.iter().map_while(|segment| segment.parse::<NodeId>().ok()).collect();
        path.0.drain(..address.ids().len());
        (address, path)
    }

    /// This path in a message. The key of an override is given as the file has it.
    pub(crate) fn quoted(&self) -> String {
        match self.segments() {
            [member, key, inside @ ..] if member == "overrides" => {
                let inside = inside.iter().map(|segment| format!("/{}", escape(segment)));
                format!("override `{key}{}`", inside.collect::<String>())
            }
            _ => format!("`{self}`"),
        }
    }

    /// The reverse of [`FieldPath::split_address`].
    pub fn after(&self, address: &[NodeId]) -> String {
        address.iter().map(NodeId::to_string).chain(self.0.iter().cloned()).collect::<Self>().to_string()
    }
}

impl From<&str> for FieldPath {
    fn from(text: &str) -> Self {
        let text = text.strip_prefix('/').unwrap_or(text);
        text.split('/').filter(|_| !text.is_empty()).map(unescape).collect()
    }
}

impl<S: Into<String>> FromIterator<S> for FieldPath {
    fn from_iter<I: IntoIterator<Item = S>>(segments: I) -> Self {
        Self(segments.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|segment| escape(segment)).collect::<Vec<_>>().join("/"))
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn escape(segment: &str) -> String {
    segment.replace('~', "~0").replace('/', "~1")
}

pub(crate) fn unescape(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}
