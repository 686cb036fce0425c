//! Finding the node that a person names: by id, by address, or by a path of names.

use super::{NodeRef, Resolved};
use crate::{catalog::near_name, field::unescape, id::Address};

/// Why text names no single node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SelectError {
    /// The text has none of the three forms.
    #[error("`{0}` names no node: give an id, an address such as 41/9, or a path such as /Keep/Gate")]
    Malformed(String),
    /// No node has that id, address or path.
    #[error("there is no node {asked}{}", .near.as_ref().map_or(String::new(), |near| format!("; did you mean `{near}`?")))]
    NotFound {
        /// What was asked for.
        asked: String,
        /// The name that the first unknown one of a path may be a slip for.
        near: Option<String>,
    },
    /// Several nodes have that path.
    #[error("{path} could mean any of these: {}", .candidates.iter().map(Address::to_string).collect::<Vec<_>>().join(", "))]
    Ambiguous {
        /// What was asked for.
        path: String,
        /// The addresses of those that have it.
        candidates: Vec<Address>,
    },
    /// Several nodes have that id.
    #[error("several nodes have the id {0}: name one by its path")]
    SharedId(Address),
}

impl Resolved {
    /// The node with an id (`41`), an address (`41/9`) or a path of names (`/Keep/Gate/Troll`).
    pub fn select(&self, text: &str) -> Result<NodeRef<'_>, SelectError> {
        let not_found = |near| SelectError::NotFound { asked: text.to_owned(), near };
        let Some(path) = text.strip_prefix('/') else {
            let address: Address = text.parse().map_err(|_| SelectError::Malformed(text.to_owned()))?;
            let is_shared = address.ids().first().is_some_and(|id| self.document.shared_ids.contains_key(id));
            return self.find(&address).ok_or(if is_shared { SelectError::SharedId(address) } else { not_found(None) });
        };
        let (mut level, mut found) = (vec![self.roots()], Vec::new());
        for name in path.split('/').map(unescape) {
            let candidates = || level.iter().cloned().flatten();
            found = candidates().filter(|node| node.name().unwrap_or_default() == name).collect();
            if found.is_empty() {
                let names: Vec<_> = candidates().filter_map(|node| node.name()).collect();
                return Err(not_found(near_name(&name, names.iter().map(|name| &**name))));
            }
            level = found.iter().map(NodeRef::children).collect();
        }
        match found[..] {
            [node] => Ok(node),
            _ => Err(SelectError::Ambiguous {
                path: text.to_owned(),
                candidates: found.iter().map(NodeRef::address).collect(),
            }),
        }
    }
}
