//! One node's own text, and an index of the members that loading needs.

use std::{borrow::Cow, fmt, ops::Range, sync::Arc};

use glam::Vec3;

use crate::{
    field::FieldPath,
    id::NodeId,
    json::{Cursor, Json, Kind, line_indent},
    pose::Pose,
};

/// A stretch of a node's buffer. Empty means absent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

bitflags::bitflags! {
    /// What reading found out about a node.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        /// The three parts of `transform` that are written and valid, in the order of `Pose::PARTS`.
        const POSITION = 1;
        const EULER = 1 << 1;
        const SCALE = 1 << 2;
        /// `enabled` is `true`, or is `false`.
        const ENABLED = 1 << 3;
        const DISABLED = 1 << 4;
        const MAIN = 1 << 5;
        const PREFAB = 1 << 6;
        const UNDER = 1 << 7;
        const OVERRIDES = 1 << 8;
        /// The node has a member for its id, and that member holds an id.
        const ID_MEMBER = 1 << 9;
        const ID_VALID = 1 << 10;
        /// The text has a place for children.
        const HOLE = 1 << 11;
        /// A member is repeated or has a wrong value.
        const DAMAGED = 1 << 12;
        /// Not an object, but something else that stands among nodes.
        const JUNK = 1 << 13;
        /// It was read as an entity of a list, as is a node that is in no file.
        const IN_LIST = 1 << 14;
        /// It is from a baked file, and has its values and its pose but no text around them.
        const BAKED = 1 << 15;
    }
}

impl Flags {
    /// The flag of each of `Pose::PARTS`.
    pub const PARTS: [Self; 3] = [Self::POSITION, Self::EULER, Self::SCALE];
    /// All of those.
    pub const POSE: Self = Self::POSITION.union(Self::EULER).union(Self::SCALE);
}

/// Where things are in a node's buffer.
///
/// The node's text runs from `outer.start` to `hole.start`, and from `hole.end` to `outer.end`; its children come
/// between. `outer` is `object` with the space before it, and the space between it and a comma.
#[derive(Clone, Copy, Default)]
pub(crate) struct Index {
    pub outer: Span,
    pub object: Span,
    pub hole: Span,
    pub type_key: Span,
    pub prefab: Span,
    pub name: Span,
    pub props: Span,
    pub components: Span,
    pub id: NodeId,
    pub pose: Pose,
    pub flags: Flags,
}

/// A node's own members as they are written, without its children. Cloning one copies no text.
#[derive(Clone)]
pub struct Node {
    pub(crate) buffer: Arc<String>,
    pub(crate) index: Index,
}

impl Node {
    #[inline]
    pub(crate) fn slice(&self, start: u32, end: u32) -> &str {
        self.buffer.get(start as usize..end as usize).unwrap_or_default()
    }

    #[inline]
    fn json(&self, span: Span) -> Option<Json<'_>> {
        (span.start < span.end).then(|| Json::trusted(self.slice(span.start, span.end)))
    }

    #[inline]
    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.index.flags.intersects(flags)
    }

    /// The node's id in the file that defines it, written or derived.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.index.id
    }

    /// The node's `type` as written; `Node` if it has none.
    #[inline]
    pub fn type_key(&self) -> Cow<'_, str> {
        self.json(self.index.type_key).and_then(Json::as_str).unwrap_or(Cow::Borrowed("Node"))
    }

    /// The node's `name`.
    #[inline]
    pub fn name(&self) -> Option<Cow<'_, str>> {
        self.json(self.index.name)?.as_str()
    }

    /// The node's own `enabled` flag, whatever its ancestors have.
    #[inline]
    pub fn enabled(&self) -> bool {
        !self.has(Flags::DISABLED)
    }

    /// The node's `transform`, with defaults for parts that are absent or wrong.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.index.pose
    }

    /// The parts of the node's `transform` that are written and valid, with their keys.
    pub(crate) fn written_parts(&self) -> impl Iterator<Item = (&'static str, Vec3)> {
        let parts = Pose::PARTS.into_iter().zip(self.pose().parts());
        parts.zip(Flags::PARTS).filter(|&(_, flag)| self.has(flag)).map(|(part, _)| part)
    }

    /// The node's `type`, `name`, `props` and `components`.
    pub(crate) fn values(&self) -> [Option<Json<'_>>; 4] {
        let Index { type_key, name, props, components, .. } = self.index;
        [type_key, name, props, components].map(|span| self.json(span))
    }

    /// The node's `props`.
    #[inline]
    pub fn props(&self) -> Option<Json<'_>> {
        self.json(self.index.props)
    }

    /// The node's `components` member, whole.
    #[inline]
    pub fn component_list(&self) -> Option<Json<'_>> {
        self.json(self.index.components)
    }

    /// The type and data of each component as written, repeats included. Absent data reads as `{}`.
    #[inline]
    pub fn components(&self) -> impl Iterator<Item = (Cow<'_, str>, Json<'_>)> {
        let mut cursor = self.component_list().map(Cursor::new).and_then(|mut list| list.first_item().then_some(list));
        let entries = std::iter::from_fn(move || {
            let parts = next_component(cursor.as_mut()?);
            cursor.take_if(|cursor| !cursor.next_item());
            Some(parts)
        });
        entries.flatten()
    }

    /// The path in the node's `prefab`, as written.
    #[inline]
    pub fn prefab(&self) -> Option<Cow<'_, str>> {
        self.json(self.index.prefab)?.as_str()
    }

    /// Every member as written, with `children` shown as empty.
    pub fn members(&self) -> impl Iterator<Item = (Json<'_>, Json<'_>)> {
        let Index { object, hole, .. } = self.index;
        let tail = self.slice(hole.end, object.end);
        let mut cursor = Cursor::resume(self.slice(object.start, hole.start));
        let mut key = cursor.first_key();
        std::iter::from_fn(move || {
            let current = key?;
            // The head of the text ends with the bracket that opens the children, or just before the root.
            let value = match cursor.rest() {
                rest @ ("[" | "") => {
                    let after = if rest.is_empty() { Some(tail) } else { tail.trim_start().strip_prefix(']') };
                    cursor = Cursor::resume(after.unwrap_or_default());
                    Json::EMPTY_ARRAY
                }
                _ => cursor.value(),
            };
            key = cursor.next_key();
            Some((current, value))
        })
    }

    /// The last member with this key.
    pub fn member(&self, key: &str) -> Option<Json<'_>> {
        self.members().filter(|(own, _)| own.is(key)).last().map(|(_, value)| value)
    }

    /// The value at `field`, spelled exactly as the file spells it.
    pub fn get(&self, field: &FieldPath) -> Option<Json<'_>> {
        match field.segments() {
            [member, rest @ ..] if member == "props" => self.props()?.at(rest),
            [member, key, rest @ ..] if member == "components" => {
                self.components().filter(|(own, _)| own == key).last()?.1.at(rest)
            }
            [member, rest @ ..] => self.member(member)?.at(rest),
            [] => None,
        }
    }

    /// The field that `value`, which was borrowed from this node, belongs to.
    pub fn field_of(&self, value: Json<'_>) -> Option<FieldPath> {
        let holds = |outer: Json| value.range_in(outer.text()).is_some();
        let (key, member) = self.members().find(|&(key, member)| holds(key) || holds(member))?;
        let (start, outer) = match self.components().find(|&(_, data)| holds(data)) {
            Some((component, data)) => (vec![key.as_str()?, component], data),
            None => (vec![key.as_str()?], member),
        };
        let inner = outer.path_to(value).into_iter().take_while(|segment| segment != "$node" && segment != "$asset");
        Some(start.into_iter().map(Cow::into_owned).chain(inner).collect())
    }

    /// Whether both have the same text for their type, props and components.
    pub fn same_data(&self, other: &Node) -> bool {
        self.json(self.index.type_key) == other.json(other.index.type_key)
            && self.props() == other.props()
            && self.component_list() == other.component_list()
    }

    /// Whether both would make the same entity. It may say no to a mere change of spelling.
    pub(crate) fn loads_like(&self, other: &Node) -> bool {
        let facts = Flags::POSE | Flags::ENABLED | Flags::DISABLED | Flags::MAIN;
        let bits = |node: &Node| node.pose().parts().map(|part| part.to_array().map(f32::to_bits));
        self.same_data(other)
            && self.json(self.index.name) == other.json(other.index.name)
            && self.index.flags & facts == other.index.flags & facts
            && bits(self) == bits(other)
            && self.prefab() == other.prefab()
    }

    /// The text before the node's children, and after them.
    #[inline]
    pub(crate) fn halves(&self) -> [Range<usize>; 2] {
        let Index { outer, hole, .. } = self.index;
        [outer.start as usize..hole.start as usize, hole.end as usize..outer.end as usize]
    }

    /// The length of the node's own text.
    pub(crate) fn len(&self) -> usize {
        self.halves().iter().map(ExactSizeIterator::len).sum()
    }

    /// The space before the node.
    pub(crate) fn lead(&self) -> &str {
        self.slice(self.index.outer.start, self.index.object.start)
    }

    /// The text of the object alone, before and after its children.
    pub(crate) fn object_halves(&self) -> [&str; 2] {
        let Index { object, hole, .. } = self.index;
        [self.slice(object.start, hole.start), self.slice(hole.end, object.end)]
    }

    /// The indentation of the line that the node starts on, if its text shows it.
    pub(crate) fn indent(&self) -> Option<&str> {
        let [head, tail] = self.object_halves();
        line_indent(self.lead()).or_else(|| line_indent(if tail.is_empty() { head } else { tail }.strip_suffix('}')?))
    }

    /// The indentation of the line on which the node's children start, if that is not the node's first.
    pub(crate) fn last_indent(&self) -> Option<&str> {
        let [head, _] = self.object_halves();
        let line = head.get(head.rfind(['\n', '\r'])? + 1..)?;
        line.get(..line.len() - line.trim_start().len())
    }

    /// Whether the node's members start on a line after its brace.
    pub(crate) fn is_spread(&self) -> bool {
        let [head, _] = self.object_halves();
        head.trim_start_matches(['{', ' ', '\t']).starts_with(['\n', '\r'])
    }
}

/// The type and data of one entry of `components`.
pub(crate) fn component_parts(entry: Json<'_>) -> Option<(Cow<'_, str>, Json<'_>)> {
    next_component(&mut Cursor::new(entry))
}

#[inline]
fn next_component<'a>(cursor: &mut Cursor<'a>) -> Option<(Cow<'a, str>, Json<'a>)> {
    if cursor.kind() != Kind::Object {
        cursor.value();
        return None;
    }
    let (mut key, mut data, mut next) = (None, Json::EMPTY_OBJECT, cursor.first_key());
    while let Some(member) = next {
        let value = cursor.value();
        next = cursor.next_key();
        match member.as_str().as_deref() {
            Some("type") => key = value.as_str(),
            Some("data") => data = value,
            _ => {}
        }
    }
    Some((key?, data))
}

/// The node's own text, without its children.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object_halves().iter().try_for_each(|half| f.write_str(half))
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
