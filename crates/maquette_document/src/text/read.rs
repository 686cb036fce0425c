//! The one pass that checks a file's syntax and splits it into nodes.

use std::sync::Arc;

use glam::Vec3;
use jiter::{Jiter, JiterError, Peek};

use super::{
    Layout, ReadError, Refusal,
    forest::{Forest, Position, Slot},
    node::{Flags, Index, Node, Span},
};
use crate::{
    id::NodeId,
    json::{Json, Kind, quoted_key, take_value},
    limits::{Limit, MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES},
    pose::Pose,
};

/// A file split into its own text, in slot 0, and its nodes in the order written.
pub(super) struct Pieces {
    pub layout: Layout,
    pub nodes: Vec<Node>,
    pub written: Forest,
    /// In a list, each entity that names a parent.
    pub parents: Vec<(Slot, NodeId)>,
}

enum Stop {
    Syntax(JiterError),
    Refused(Refusal, usize),
}

impl From<JiterError> for Stop {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

/// Splits a whole file.
pub(super) fn read_file(text: String) -> Result<Pieces, ReadError> {
    let buffer = Arc::new(text);
    let mut reader = Reader::new(&buffer, Layout::Tree)?;
    match reader.file() {
        Ok(()) => Ok(reader.pieces),
        Err(stop) => Err(reader.explain(stop)),
    }
}

/// Indexes the text of one node that has no children, with the space around it.
pub(super) fn read_node(text: String, layout: Layout) -> Result<Node, ReadError> {
    let buffer = Arc::new(text);
    let mut reader = Reader::new(&buffer, layout)?;
    reader.clear(layout);
    let read = reader.subtree(0).and_then(|_| Ok(reader.jiter.finish()?));
    read.map_err(|stop| reader.explain(stop))?;
    let mut node = reader.pieces.nodes.pop().ok_or(Refusal::NotAScene)?;
    node.index.outer.end = buffer.len() as u32;
    Ok(node)
}

struct Reader<'a> {
    buffer: &'a Arc<String>,
    /// The buffer from `base` on: after any BOM.
    text: &'a str,
    base: usize,
    jiter: Jiter<'a>,
    pieces: Pieces,
}

/// A node whose members are being read.
struct Open {
    slot: Slot,
    index: Index,
    /// One bit for each known member met so far.
    seen: u16,
    parent: Option<NodeId>,
}

impl<'a> Reader<'a> {
    fn new(buffer: &'a Arc<String>, layout: Layout) -> Result<Self, Limit> {
        if buffer.len() > MAX_FILE_BYTES {
            return Err(Limit::FileSize);
        }
        let text = buffer.strip_prefix('\u{feff}').unwrap_or(buffer);
        let pieces = Pieces { layout, nodes: Vec::new(), written: Forest::default(), parents: Vec::new() };
        Ok(Self { buffer, text, base: buffer.len() - text.len(), jiter: Jiter::new(text.as_bytes()), pieces })
    }

    fn explain(&self, stop: Stop) -> ReadError {
        let (refusal, offset) = match stop {
            Stop::Syntax(error) => Refusal::of_syntax(self.text, &error),
            Stop::Refused(refusal, offset) => (refusal, offset.saturating_sub(self.base)),
        };
        ReadError::at(refusal, self.text, offset)
    }

    /// Starts the table of nodes again.
    fn clear(&mut self, layout: Layout) {
        self.pieces.layout = layout;
        self.pieces.nodes.clear();
        self.pieces.nodes.push(Node { buffer: self.buffer.clone(), index: Index::default() });
        self.pieces.written.resize(0);
        self.pieces.written.resize(1);
        self.pieces.parents.clear();
    }

    #[inline]
    fn offset(&self) -> usize {
        self.base + self.jiter.current_index()
    }

    #[inline]
    fn value(&mut self) -> Result<Json<'a>, JiterError> {
        take_value(&mut self.jiter, self.text)
    }

    #[inline]
    fn span(&self, value: Json) -> Span {
        value.range_in(self.buffer).map(Span::new).unwrap_or_default()
    }

    #[inline]
    fn first_key(&mut self) -> Result<Option<Json<'a>>, JiterError> {
        Ok(self.jiter.next_object_bytes()?.map(|key| quoted_key(self.text, key)))
    }

    #[inline]
    fn next_key(&mut self) -> Result<Option<Json<'a>>, JiterError> {
        Ok(self.jiter.next_key_bytes()?.map(|key| quoted_key(self.text, key)))
    }

    fn file(&mut self) -> Result<(), Stop> {
        let is_object = self.jiter.peek()? == Peek::Object;
        let start = self.offset();
        if !is_object {
            self.value()?;
            self.jiter.finish()?;
            return Err(Stop::Refused(Refusal::NotAScene, start));
        }
        let (mut layout, mut hole, mut version, mut node_like) = (None, None, None, false);
        let mut next = self.first_key()?;
        while let Some(key) = next {
            let peek = self.jiter.peek()?;
            let at = self.offset();
            match &*key.as_str().unwrap_or_default() {
                "root" => {
                    layout = Some(Layout::Tree);
                    self.clear(Layout::Tree);
                    self.subtree(at)?;
                    hole = (peek == Peek::Object).then(|| at..self.offset());
                }
                "entities" if layout != Some(Layout::Tree) => {
                    layout = Some(Layout::List);
                    self.clear(Layout::List);
                    hole = self.elements()?.map(|end| at + 1..end);
                }
                // Perhaps a bare node's, which may be deeper than any value.
                "children" if layout.is_none() => {
                    node_like = true;
                    self.clear(Layout::Bare);
                    self.elements()?;
                }
                "version" => version = Some(self.value()?),
                other => {
                    node_like |= matches!(other, "type" | "prefab");
                    self.value()?;
                }
            }
            next = self.next_key()?;
        }
        let object = start..self.offset();
        self.jiter.finish()?;

        let known = layout.unwrap_or(Layout::Tree).version();
        if let Some(version) = version.filter(|version| version.as_f64().is_some_and(|found| found > known.into())) {
            let refusal = Refusal::NewerVersion { found: version.to_string(), known };
            return Err(Stop::Refused(refusal, self.span(version).start as usize));
        }
        if layout.is_none() && node_like {
            self.clear(Layout::Bare);
            self.jiter = Jiter::new(self.text.as_bytes());
            self.subtree(start)?;
            hole = Some(object.clone());
        }
        let hole = Span::new(hole.ok_or(Stop::Refused(Refusal::NotAScene, start))?);
        let (outer, object) = (Span::new(0..self.buffer.len()), Span::new(object));
        self.pieces.nodes[0].index = Index { outer, object, hole, flags: Flags::HOLE, ..Index::default() };
        Ok(())
    }

    /// Reads an array of top-level nodes and tells where the last one ends. Skips any other value.
    fn elements(&mut self) -> Result<Option<usize>, Stop> {
        if self.jiter.peek()? != Peek::Array {
            self.value()?;
            return Ok(None);
        }
        let mut start = self.offset() + 1;
        let mut more = self.jiter.known_array()?.is_some();
        while more {
            let slot = self.subtree(start)?;
            (more, start) = self.step_over(slot)?;
        }
        Ok(Some(start))
    }

    /// Steps from a finished element to the next. Tells whether there is one, and where the text after this one starts.
    #[inline]
    fn step_over(&mut self, slot: Slot) -> Result<(bool, usize), JiterError> {
        let end = self.offset();
        if self.jiter.array_step()?.is_none() {
            return Ok((false, end));
        }
        let comma = end + self.buffer.as_bytes()[end..].iter().position(|&byte| byte == b',').unwrap_or(0);
        self.pieces.nodes[slot.index()].index.outer.end = comma as u32;
        Ok((true, comma + 1))
    }

    /// Reads one top-level element, whose leading space begins at `start`, and all beneath it.
    fn subtree(&mut self, mut start: usize) -> Result<Slot, Stop> {
        let mut ancestors: Vec<Open> = Vec::new();
        'element: loop {
            let is_object = self.jiter.peek()? == Peek::Object;
            let mut open = self.begin(start, ancestors.last().map_or(Slot::FILE, |parent| parent.slot))?;
            if ancestors.len() == MAX_DEPTH {
                return Err(Stop::Refused(Limit::Depth.into(), self.offset()));
            }
            let mut next = if is_object {
                self.first_key()?
            } else {
                self.value()?;
                open.index.flags |= Flags::JUNK;
                None
            };
            loop {
                while let Some(key) = next {
                    if self.member(key, &mut open)? {
                        start = open.index.hole.start as usize;
                        ancestors.push(open);
                        continue 'element;
                    }
                    next = self.next_key()?;
                }
                let slot = self.finish(&mut open);
                if ancestors.is_empty() {
                    return Ok(slot);
                }
                let (more, after) = self.step_over(slot)?;
                start = after;
                let Some(parent) = ancestors.pop_if(|_| !more) else { continue 'element };
                open = parent;
                open.index.hole.end = after as u32;
                next = self.next_key()?;
            }
        }
    }

    #[inline]
    fn begin(&mut self, start: usize, parent: Slot) -> Result<Open, Stop> {
        let slot = Slot(self.pieces.nodes.len() as u32);
        if slot.index() > MAX_NODES {
            return Err(Stop::Refused(Limit::Nodes.into(), self.offset()));
        }
        let mut index = Index::default();
        index.flags.set(Flags::IN_LIST, self.pieces.layout == Layout::List);
        (index.outer.start, index.object.start) = (start as u32, self.offset() as u32);
        self.pieces.nodes.push(Node { buffer: self.buffer.clone(), index });
        self.pieces.written.resize(slot.index() + 1);
        self.pieces.written.attach(slot, Position { parent, before: None });
        Ok(Open { slot, index, seen: 0, parent: None })
    }

    #[inline]
    fn finish(&mut self, open: &mut Open) -> Slot {
        let end = self.offset() as u32;
        (open.index.object.end, open.index.outer.end) = (end, end);
        if !open.index.flags.contains(Flags::HOLE) {
            open.index.hole = Span { start: end, end };
        }
        self.pieces.nodes[open.slot.index()].index = open.index;
        self.pieces.parents.extend(open.parent.map(|parent| (open.slot, parent)));
        open.slot
    }

    /// Reads one member's value. Returns true, standing before the first child, if it opens a list of children.
    #[inline]
    fn member(&mut self, key: Json<'a>, open: &mut Open) -> Result<bool, JiterError> {
        let Some(member) = Member::of(&key.as_str().unwrap_or_default(), self.pieces.layout) else {
            return self.value().map(|_| false);
        };
        let repeated = open.seen & (1 << member as u16) != 0;
        open.seen |= 1 << member as u16;
        let index = &mut open.index;
        let valid = match member {
            Member::Children => return self.children(open, repeated),
            Member::Transform => self.transform(index)?,
            _ => {
                let value = self.value()?;
                let is_string = value.kind() == Kind::String;
                let mut flag = |flag, on| {
                    index.flags.set(flag, on);
                    on
                };
                match member {
                    Member::Id => {
                        let id = NodeId::from_json(value);
                        index.id = id.unwrap_or_default();
                        flag(Flags::ID_MEMBER, true) && flag(Flags::ID_VALID, id.is_some())
                    }
                    Member::Parent => {
                        open.parent = NodeId::from_json(value);
                        open.parent.is_some() || value.as_integer() == Some(-1)
                    }
                    Member::Enabled => {
                        flag(Flags::ENABLED, value.text() == "true") | flag(Flags::DISABLED, value.text() == "false")
                    }
                    Member::Main => flag(Flags::MAIN, value.text() == "true") || value.kind() == Kind::Bool,
                    Member::Prefab => {
                        let path = value.get("$asset").unwrap_or(value);
                        let is_path = flag(Flags::PREFAB, path.kind() == Kind::String);
                        set(&mut index.prefab, self.span(path), is_path)
                    }
                    Member::Under => flag(Flags::UNDER, true),
                    Member::Overrides => flag(Flags::OVERRIDES, value.kind() == Kind::Object),
                    Member::Type => set(&mut index.type_key, self.span(value), is_string),
                    Member::Name => set(&mut index.name, self.span(value), is_string),
                    Member::Props => set(&mut index.props, self.span(value), true),
                    _ => set(&mut index.components, self.span(value), value.kind() == Kind::Array),
                }
            }
        };
        if repeated || !valid {
            index.flags |= Flags::DAMAGED;
        }
        Ok(false)
    }

    fn children(&mut self, open: &mut Open, repeated: bool) -> Result<bool, JiterError> {
        let is_array = self.jiter.peek()? == Peek::Array;
        if repeated {
            // The last counts, so the nodes of an earlier list become plain text of this node.
            self.pieces.nodes.truncate(open.slot.index() + 1);
            self.pieces.written.resize(open.slot.index() + 1);
            self.pieces.written.clear_children(open.slot);
        }
        if repeated || !is_array {
            open.index.flags |= Flags::DAMAGED;
        }
        open.index.flags.set(Flags::HOLE, is_array);
        open.index.hole = Span::new(self.offset() + 1..self.offset() + 1);
        if is_array { Ok(self.jiter.known_array()?.is_some()) } else { self.value().map(|_| false) }
    }

    /// Reads a transform as it goes by: its numbers are most of a level. Tells whether all was in order.
    #[inline]
    fn transform(&mut self, index: &mut Index) -> Result<bool, JiterError> {
        index.pose = Pose::IDENTITY;
        index.flags -= Flags::POSE;
        if self.jiter.peek()? != Peek::Object {
            return self.value().map(|_| false);
        }
        let mut valid = true;
        let mut next = self.first_key()?;
        while let Some(key) = next {
            let name = key.as_str().unwrap_or_default();
            if let Some(part) = Pose::PARTS.iter().position(|&part| part == name) {
                let flag = Flags::PARTS[part];
                let vector = self.vector()?;
                valid &= vector.is_some() && !index.flags.contains(flag);
                index.flags.set(flag, vector.is_some());
                *index.pose.parts_mut()[part] = vector.unwrap_or(Pose::IDENTITY.parts()[part]);
            } else {
                self.value()?;
                valid = false;
            }
            next = self.next_key()?;
        }
        Ok(valid)
    }

    #[inline]
    fn vector(&mut self) -> Result<Option<Vec3>, JiterError> {
        if self.jiter.peek()? != Peek::Array {
            return self.value().map(|_| None);
        }
        let (mut numbers, mut count, mut valid) = ([0.0; 3], 0, true);
        let mut more = self.jiter.known_array()?.is_some();
        while more {
            match (self.value()?.as_f32(), numbers.get_mut(count)) {
                (Some(number), Some(place)) => *place = number,
                _ => valid = false,
            }
            count += 1;
            more = self.jiter.array_step()?.is_some();
        }
        Ok((valid && count == 3).then_some(Vec3::from_array(numbers)))
    }
}

#[inline]
fn set(place: &mut Span, span: Span, valid: bool) -> bool {
    *place = if valid { span } else { Span::default() };
    valid
}

/// The members of a node that the format defines.
#[derive(Clone, Copy)]
enum Member {
    Id,
    Parent,
    Type,
    Name,
    Enabled,
    Main,
    Prefab,
    Under,
    Overrides,
    Transform,
    Props,
    Components,
    Children,
}

impl Member {
    #[inline]
    fn of(key: &str, layout: Layout) -> Option<Self> {
        Some(match (key, layout == Layout::List) {
            ("id", false) | ("fileLocalId", true) => Self::Id,
            ("children", false) => Self::Children,
            ("parentFileLocalId", true) => Self::Parent,
            ("type", _) => Self::Type,
            ("name", _) => Self::Name,
            ("transform", _) => Self::Transform,
            ("props", _) => Self::Props,
            ("components", _) => Self::Components,
            ("enabled", _) => Self::Enabled,
            ("main", _) => Self::Main,
            ("prefab", _) => Self::Prefab,
            ("under", _) => Self::Under,
            ("overrides", _) => Self::Overrides,
            _ => return None,
        })
    }
}
