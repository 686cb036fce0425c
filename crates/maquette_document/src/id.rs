//! What names a node in a file: its id, or its address inside prefab instances.

use std::{borrow::Borrow, fmt, str::FromStr};

use smallvec::SmallVec;

use crate::json::{Json, JsonBuf, Kind, ValueWriter};

/// A node's file-local id: an integer below 2^53, which edits never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u64);

impl NodeId {
    /// The id with this number, if it is below 2^53.
    #[inline]
    pub const fn new(number: u64) -> Option<Self> {
        if number < 1 << 53 { Some(Self(number)) } else { None }
    }

    /// The id's number.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The id made of the low `bits` bits of `hash`.
    pub(crate) const fn from_bits(hash: u64, bits: u32) -> Self {
        Self(hash & ((1 << bits) - 1))
    }

    #[inline]
    pub(crate) fn from_json(json: Json) -> Option<Self> {
        json.as_integer().and_then(Self::new)
    }
}

impl From<u32> for NodeId {
    fn from(number: u32) -> Self {
        Self(number.into())
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for NodeId {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        let digits = text.bytes().all(|byte| byte.is_ascii_digit());
        text.parse().ok().filter(|_| digits).and_then(Self::new).ok_or(InvalidAddress)
    }
}

/// Text that is neither an id nor an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an id such as 41, or an address such as 41/9")]
pub struct InvalidAddress;

/// One id for each prefab instance entered, then the node's own: `41/9/3`. Outside instances, just the id.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(SmallVec<[NodeId; 2]>);

impl Address {
    /// The ids, outermost first.
    #[inline]
    pub fn ids(&self) -> &[NodeId] {
        &self.0
    }

    /// This address, continued by `inner`.
    pub fn join(&self, inner: &[NodeId]) -> Self {
        self.0.iter().chain(inner).copied().collect()
    }

    /// Reads what follows `"$node":`: an id, or an address in a string.
    #[inline]
    pub fn from_json(json: Json) -> Option<Self> {
        match json.kind() {
            Kind::String => json.as_str()?.parse().ok(),
            _ => NodeId::from_json(json).map(Self::from),
        }
    }

    /// Reads a whole reference: `{"$node": …}`.
    pub fn from_reference(json: Json) -> Option<Self> {
        Self::from_json(json.get("$node")?)
    }

    /// Writes an id as a number, and a longer address as a string.
    #[inline]
    pub fn write(&self, out: ValueWriter) {
        match self.ids() {
            [id] => out.integer(id.get()),
            _ => out.string(&self.to_string()),
        }
    }

    /// The address as [`Address::write`] writes it.
    pub fn to_json(&self) -> JsonBuf {
        JsonBuf::write(|out| self.write(out))
    }

    /// A reference to this address: `{"$node": …}`.
    pub fn to_reference(&self) -> JsonBuf {
        JsonBuf::write(|out| self.write(out.object().member("$node")))
    }
}

impl From<NodeId> for Address {
    #[inline]
    fn from(id: NodeId) -> Self {
        Self(SmallVec::from_buf_and_len([id; 2], 1))
    }
}

impl FromIterator<NodeId> for Address {
    fn from_iter<I: IntoIterator<Item = NodeId>>(ids: I) -> Self {
        Self(ids.into_iter().collect())
    }
}

impl Borrow<[NodeId]> for Address {
    fn borrow(&self) -> &[NodeId] {
        &self.0
    }
}

impl FromStr for Address {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        text.split('/').map(str::parse).collect()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, id) in self.0.iter().enumerate() {
            write!(f, "{}{id}", if index == 0 { "" } else { "/" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
