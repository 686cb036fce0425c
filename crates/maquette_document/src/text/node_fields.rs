//! Changing the members of one node. Each change makes a new [`Node`] and leaves all other bytes alone.

use std::sync::Arc;

use super::{
    Document, Flags, Layout, Node, Refusal, member_rank,
    node::{Index, Span, component_parts},
    read::read_node,
};
use crate::{
    field::FieldPath,
    json::{Json, JsonBuf, Kind, Splicer, Style, reindent, replaced},
    limits::{Limit, MAX_VALUE_DEPTH},
    pose::Pose,
};

/// Why a field cannot be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    /// The path goes through a value that has no members.
    #[error("`{0}` cannot be set: it would lie inside a value that is neither an object nor an array")]
    InsideScalar(FieldPath),
    /// The path names an item that an array lacks.
    #[error("`{0}` cannot be set: the array has no such item (use its length, or `-`, to append)")]
    NoSuchItem(FieldPath),
    /// The node would no longer be readable, because it passes a limit.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Node {
    /// Reads one node that has no children.
    pub(crate) fn from_text(text: String, layout: Layout) -> Result<Node, FieldError> {
        Ok(read_node(text, layout).map_err(|error| error.refusal)?)
    }

    /// A node that is in no file, from an object. Any `children` are plain data to it.
    pub fn detached(object: Json) -> Result<Node, FieldError> {
        Self::from_text(object.text().to_owned(), Layout::List)
    }

    /// A node that is in no file, with these members.
    pub(crate) fn from_members<'a>(members: impl Iterator<Item = (Json<'a>, Json<'a>)>) -> Result<Node, FieldError> {
        let mut text = String::new();
        Style::HOUSE.node(&mut text, &members.collect::<Vec<_>>(), None);
        Self::from_text(text, Layout::List)
    }

    /// The node's own members as one object, without its children.
    pub fn to_json(&self) -> JsonBuf {
        JsonBuf::write_with(|out| out.extend(self.object_halves()))
    }

    /// This node with some values, which were borrowed from it, replaced.
    pub(crate) fn with_replacements(&self, mut replacements: Vec<(Json, JsonBuf)>) -> Result<Node, FieldError> {
        replacements.retain(|(old, new)| !old.same_as(new.as_json()));
        if replacements.is_empty() {
            return Ok(self.clone());
        }
        let text = self.halves().map(|half| replaced(&self.buffer[half], &replacements)).concat();
        self.with_text(text, if self.has(Flags::IN_LIST) { Layout::List } else { Layout::Tree })
    }

    /// This node with `lead` as the space before it, and its own lines moved from one indentation to another.
    pub(crate) fn respaced(
        &self,
        lead: Option<&str>,
        [from, to]: [&str; 2],
        layout: Layout,
    ) -> Result<Node, FieldError> {
        let (shell, _) = self.shell();
        let text = match lead {
            Some(lead) => [lead, &reindent(shell.trim_ascii_start(), from, to)].concat(),
            None => reindent(&shell, from, to),
        };
        if text == shell { Ok(self.clone()) } else { self.with_text(text, layout) }
    }

    /// The node's text with the space around it, and where its children would be.
    pub(crate) fn shell(&self) -> (String, usize) {
        let [head, tail] = self.halves();
        let hole = head.len();
        ([&self.buffer[head], &self.buffer[tail]].concat(), hole)
    }

    /// This node with other text. It keeps its id if the text gives none.
    pub(crate) fn with_text(&self, text: String, layout: Layout) -> Result<Node, FieldError> {
        let mut node = Self::from_text(text, layout)?;
        if !node.has(Flags::ID_VALID) {
            node.index.id = self.id();
        }
        Ok(node)
    }

    /// This node after `change`, which is given the node's object to splice.
    pub(crate) fn spliced(
        &self,
        layout: Layout,
        style: &Style,
        change: impl FnOnce(&mut Splicer, Json) -> Result<(), FieldError>,
    ) -> Result<Node, FieldError> {
        let (shell, _) = self.shell();
        let mut splicer = Splicer::new(&shell, style);
        change(&mut splicer, Json::trusted(shell.trim_ascii()))?;
        splicer.finish().map_or_else(|| Ok(self.clone()), |text| self.with_text(text, layout))
    }

    /// This node with `value` at `field`, which is made if it is absent.
    pub(crate) fn with_field(
        &self,
        field: &FieldPath,
        value: Json,
        layout: Layout,
        style: &Style,
    ) -> Result<Node, FieldError> {
        self.spliced(layout, style, |splicer, object| set_field(splicer, object, field, value))
    }

    /// This node with the numbers of `pose` in the parts of its `transform` that it has.
    pub(crate) fn with_written_parts(&self, pose: Pose, layout: Layout, style: &Style) -> Result<Node, FieldError> {
        self.spliced(layout, style, |splicer, object| {
            let transform = object.members().find(|(key, _)| key.is("transform"));
            for (key, tokens) in transform.into_iter().flat_map(|(_, transform)| transform.members()) {
                let Some(part) = Pose::PARTS.iter().position(|name| key.is(name)) else { continue };
                let numbers = self.pose().parts()[part].to_array().into_iter().zip(pose.parts()[part].to_array());
                for (token, (_, new)) in
                    tokens.items().zip(numbers).filter(|(_, (old, new))| old.to_bits() != new.to_bits())
                {
                    splicer.replace(token, JsonBuf::from(new).as_json());
                }
            }
            Ok(())
        })
    }

    /// This node without `field`. Equal keys or components all go.
    pub(crate) fn without_field(&self, field: &FieldPath, layout: Layout, style: &Style) -> Result<Node, FieldError> {
        self.spliced(layout, style, |splicer, object| {
            unset_field(splicer, object, field);
            Ok(())
        })
    }
}

impl Document {
    /// The file's own text after `change`, which is given the file's object to splice. Not for bare nodes.
    pub(crate) fn spliced_file(
        &self,
        change: impl FnOnce(&mut Splicer, Json) -> Result<(), FieldError>,
    ) -> Result<Node, FieldError> {
        let file = &self.nodes[0];
        let (mut shell, hole) = file.shell();
        // A stand-in for the root keeps the text valid.
        let filler = if self.layout == Layout::List { "" } else { "0" };
        shell.insert_str(hole, filler);
        let mut splicer = Splicer::new(&shell, &self.style);
        change(&mut splicer, object_of(&shell))?;
        let Some(text) = splicer.finish() else { return Ok(file.clone()) };
        object_of(&text).text().parse::<JsonBuf>().map_err(|error| error.0)?;
        let range = |value: Json| value.range_in(&text).ok_or(Refusal::NotAScene);
        let nodes = range(object_of(&text).get(self.layout.nodes_key()).ok_or(Refusal::NotAScene)?)?;
        let hole = Span::new(if filler.is_empty() { nodes.start + 1..nodes.start + 1 } else { nodes });
        let (outer, object) = (Span::new(0..text.len()), Span::new(range(object_of(&text))?));
        Ok(Node { index: Index { outer, object, hole, ..file.index }, buffer: Arc::new(text) })
    }
}

fn object_of(file: &str) -> Json<'_> {
    Json::trusted(file.trim_start_matches('\u{feff}').trim_ascii())
}

impl Node {
    /// This node or file with `space` before the bracket that closes its children.
    pub(crate) fn with_closing_space(&self, space: &str) -> Node {
        let Index { outer, object, hole, .. } = self.index;
        let (head, tail) = (self.slice(outer.start, hole.start), self.slice(hole.end, outer.end));
        let rest = tail.trim_ascii_start();
        // Everything after the hole moves by the same amount, so the index need not be read again.
        let kept = outer.end - rest.len() as u32;
        let after = (head.len() + space.len()) as u32;
        let moved = |offset: u32| {
            if offset >= kept && offset > hole.start { offset - kept + after } else { offset - outer.start }
        };
        let span = |span: Span| {
            if span.start < span.end {
                Span { start: moved(span.start), end: moved(span.end) }
            } else {
                Span::default()
            }
        };
        let index = Index {
            outer: span(outer),
            object: span(object),
            hole: Span::new(head.len()..head.len()),
            type_key: span(self.index.type_key),
            prefab: span(self.index.prefab),
            name: span(self.index.name),
            props: span(self.index.props),
            components: span(self.index.components),
            ..self.index
        };
        Node { buffer: Arc::new([head, space, rest].concat()), index }
    }
}

/// The last entry of `components` with this type.
fn component_entry<'a>(object: Json<'a>, key: &str) -> Option<Json<'a>> {
    object.get("components")?.items().filter(|&entry| is_component(entry, key)).last()
}

fn is_component(entry: Json, key: &str) -> bool {
    component_parts(entry).is_some_and(|(own, _)| own == key)
}

/// Writes `value` at `field` of a node's or file's object.
pub(crate) fn set_field(splicer: &mut Splicer, object: Json, field: &FieldPath, value: Json) -> Result<(), FieldError> {
    if field.segments().len() > MAX_VALUE_DEPTH {
        return Err(Refusal::Limit(Limit::ValueDepth).into());
    }
    match field.segments() {
        [member, key, rest @ ..] if member == "components" => {
            if let Some(entry) = component_entry(object, key) {
                return set_inside(splicer, entry, &[&["data".to_owned()], rest].concat(), value, field);
            }
            let (key, data) = (JsonBuf::string(key), nested(rest, value));
            let entry = JsonBuf::object([("type", key.as_json()), ("data", data.as_json())]);
            match object.get(member) {
                Some(list) if list.kind() == Kind::Array => splicer.insert(list, usize::MAX, None, entry.as_json()),
                Some(list) if list.kind() != Kind::Null => return Err(FieldError::InsideScalar(field.clone())),
                _ => set_field(splicer, object, &field.prefix(1), JsonBuf::array([entry.as_json()]).as_json())?,
            }
            Ok(())
        }
        [member, rest @ ..] if object.get(member).is_none() => {
            let rank = member_rank(member);
            let later = |(key, _): (Json, Json)| key.as_str().is_some_and(|key| member_rank(&key) > rank);
            let index = object.members().position(later).unwrap_or(usize::MAX);
            splicer.insert(object, index, Some(member), nested(rest, value).as_json());
            Ok(())
        }
        path => set_inside(splicer, object, path, value, field),
    }
}

fn set_inside(
    splicer: &mut Splicer,
    mut at: Json,
    path: &[String],
    value: Json,
    field: &FieldPath,
) -> Result<(), FieldError> {
    for (depth, segment) in path.iter().enumerate() {
        if let Some(child) = at.child(segment) {
            at = child;
            continue;
        }
        let inner = nested(&path[depth + 1..], value);
        match at.kind() {
            Kind::Object => splicer.insert(at, usize::MAX, Some(segment), inner.as_json()),
            Kind::Array if segment == "-" || segment.parse() == Ok(at.items().count()) => {
                splicer.insert(at, usize::MAX, None, inner.as_json());
            }
            Kind::Array => return Err(FieldError::NoSuchItem(field.clone())),
            Kind::Null => splicer.replace(at, nested(&path[depth..], value).as_json()),
            _ => return Err(FieldError::InsideScalar(field.clone())),
        }
        return Ok(());
    }
    splicer.assign(at, value);
    Ok(())
}

/// Takes `field` out of a node's or file's object.
pub(crate) fn unset_field(splicer: &mut Splicer, object: Json, field: &FieldPath) {
    let Some((last, parents)) = field.segments().split_last() else { return };
    let container = match parents {
        [member] if member == "components" => {
            let list = object.get(member).unwrap_or(Json::NULL);
            return splicer.remove(list, |_, _, entry| is_component(entry, last));
        }
        [member, key, rest @ ..] if member == "components" => {
            component_entry(object, key).and_then(|entry| entry.get("data")?.at(rest))
        }
        _ => object.at(parents),
    };
    splicer.remove(container.unwrap_or(Json::NULL), |index, key, _| {
        key.map_or(last.parse() == Ok(index), |key| key.is(last))
    });
}

/// `value` inside one object for each segment, or an array for `-`.
fn nested(path: &[String], value: Json) -> JsonBuf {
    path.iter().rev().fold(value.to_buf(), |inner, key| match key.as_str() {
        "-" => JsonBuf::array([inner.as_json()]),
        key => JsonBuf::object([(key, inner.as_json())]),
    })
}
