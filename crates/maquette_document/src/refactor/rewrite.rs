//! Replacing strings throughout one scene, its records of conflicts included.

use std::{fmt, sync::Arc};

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Seen, Shape},
    convert::{Splice, spliced},
    edit::{Edit, Note},
    field::FieldPath,
    json::{Json, JsonBuf, replaced},
    merge::{Conflict, Subject},
    resolve::{NodeKey, NodeRef, Resolved},
    text::{Document, ReadError, Slot},
};

/// A file with some of its strings replaced, and every other byte as it was.
#[derive(Clone, Debug, Default)]
pub struct Rewrite {
    /// The new text, unless nothing is replaced.
    pub text: Option<String>,
    /// What is replaced.
    pub replacements: Vec<Replacement>,
    /// Strings in unknown data that may need the same, and are left alone.
    pub notes: Vec<Note>,
}

/// One string that is replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// The path of its node; `None` for the file itself.
    pub node: Option<String>,
    /// What it read.
    pub old: String,
    /// What it reads now.
    pub new: String,
}

impl fmt::Display for Replacement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.iter().try_for_each(|node| write!(f, "{node}: "))?;
        write!(f, "{} -> {}", self.old, self.new)
    }
}

impl Rewrite {
    /// A file that is no scene, with new text for some strings that were borrowed from it.
    pub(super) fn of_text(text: &str, strings: Vec<(Json, String)>) -> Self {
        let splices: Vec<_> = strings.iter().map(|(old, new)| (*old, JsonBuf::string(new))).collect();
        let replacement =
            |(old, new): (Json, String)| Replacement { node: None, old: old.as_str().unwrap_or_default().into(), new };
        let text = (!splices.is_empty()).then(|| replaced(text, &splices));
        Self { text, replacements: strings.into_iter().map(replacement).collect(), notes: Vec::new() }
    }

    /// The edit that makes the open scene which this was made from follow; `None` if nothing is replaced.
    pub fn into_edit(self) -> Result<Option<Edit>, ReadError> {
        Ok(self.text.map(Document::from_string).transpose()?.map(|document| Edit::Replace(Arc::new(document))))
    }
}

/// Something in a scene that a rewrite may concern.
pub(super) enum Found<'a> {
    Seen(Seen<'a>),
    /// The name of a model's material.
    Material(Json<'a>),
}

pub(super) struct Rewriter<'a> {
    scene: &'a Resolved,
    slot: Slot,
    splices: Vec<Splice>,
    /// Where the strings start that were dealt with. A bare node's records are walked twice.
    done: FxHashSet<usize>,
    rewrite: Rewrite,
}

impl<'a> Rewriter<'a> {
    /// Shows `visit` all that is of note in the scene's own file.
    pub fn run(scene: &'a Resolved, mut visit: impl FnMut(&mut Self, Found<'a>)) -> Rewrite {
        let (document, catalog) = (&**scene.document(), scene.catalog());
        let (splices, done, rewrite) = Default::default();
        let mut rewriter = Self { scene, slot: document.header(), splices, done, rewrite };
        let records = document.member("conflicts").into_iter().flat_map(Json::items);
        for (record, conflict) in records.zip(document.conflicts()) {
            walk_record(scene, record, &conflict, &mut |found| visit(&mut rewriter, found));
        }
        let is_data = |key: Json| document.header() == Slot::FILE && !key.is("conflicts");
        for (_, value) in document.members().filter(|(key, _)| is_data(*key)) {
            catalog.walk(&Shape::Any, value, &mut |seen| visit(&mut rewriter, Found::Seen(seen)));
        }
        for (node, _) in scene.nodes() {
            rewriter.slot = node.key().slot;
            let own = node.written().filter(|_| node.instance().is_none()).and_then(|own| own.props());
            let own = own.and_then(|props| material_in(node, &"props".into(), props));
            let overridden = is_model(node).then(|| node.overrides()).into_iter().flatten();
            let overridden = overridden.filter_map(|entry| material_in(node, &entry.field, entry.value));
            own.into_iter().chain(overridden).for_each(|name| visit(&mut rewriter, Found::Material(name)));
            node.walk(|seen| visit(&mut rewriter, Found::Seen(seen)));
        }
        let Self { splices, mut rewrite, .. } = rewriter;
        rewrite.text = (!splices.is_empty()).then(|| spliced(document, splices));
        rewrite
    }

    /// The path of the node that is being walked.
    pub fn node(&self) -> Option<String> {
        self.scene.node(NodeKey::own(self.slot)).map(|node| node.path())
    }

    pub fn replace(&mut self, string: Json, new: String) {
        let range = string.range_in(&self.scene.document().node(self.slot).buffer);
        if let Some(range) = range.filter(|_| self.done.insert(string.text().as_ptr().addr())) {
            self.splices.push(((self.slot, range), JsonBuf::string(&new)));
            let old = string.as_str().unwrap_or_default().into_owned();
            self.rewrite.replacements.push(Replacement { node: self.node(), old, new });
        }
    }

    /// Reports a string that would have to read `now` if it were a path.
    pub fn suspect(&mut self, string: Json, now: String) {
        if self.done.insert(string.text().as_ptr().addr()) {
            let field = self.scene.document().node(self.slot).field_of(string).unwrap_or_default();
            self.rewrite.notes.push(Note::MaybePath {
                node: self.node().unwrap_or_else(|| "the file".to_owned()),
                field,
                now,
            });
        }
    }
}

fn is_model(node: NodeRef) -> bool {
    node.type_key() == "Model"
}

/// The material that `value`, which is for `field` of `node`, names.
fn material_in<'a>(node: NodeRef, field: &FieldPath, value: Json<'a>) -> Option<Json<'a>> {
    let rest = ["props", "material"].map(String::from);
    value.at(rest.strip_prefix(field.segments()).filter(|_| is_model(node))?)
}

/// Walks the values that a conflict holds, with the types of the place that they are for.
fn walk_record<'a>(scene: &Resolved, record: Json<'a>, conflict: &Conflict, visit: &mut dyn FnMut(Found<'a>)) {
    let (catalog, node) = (scene.catalog(), conflict.node(scene).and_then(|address| scene.find(&address)));
    if let (Subject::Field { id, inner, field }, Some(node), Some(written)) =
        (&conflict.subject, node, record.get("at"))
    {
        let now = catalog.canonical_path(node.data(), field);
        if now != *field {
            let now = Subject::Field { id: *id, inner: inner.clone(), field: now }.to_string();
            visit(Found::Seen(Seen::Former { written, now }));
        }
    }
    for value in ["base", "ours", "theirs"].into_iter().filter_map(|side| record.get(side)) {
        let fields = match &conflict.subject {
            Subject::Field { field, .. } => vec![(field.clone(), value)],
            Subject::Node(_) => value
                .members()
                .filter_map(|(key, value)| Some(([key.as_str()?].into_iter().collect(), value)))
                .collect(),
            _ => vec![(FieldPath::default(), value)],
        };
        for (field, value) in fields {
            node.and_then(|node| material_in(node, &field, value))
                .into_iter()
                .for_each(|name| visit(Found::Material(name)));
            let shape = match node {
                _ if field.segments() == ["prefab"] => &Shape::Asset { plain: true },
                Some(node) => catalog.shape_at(node.data(), &field),
                None => &Shape::Any,
            };
            let former = value.as_str().filter(|_| field.segments() == ["type"]).and_then(|key| catalog.node(&key));
            match former.filter(|entry| !value.is(&entry.key)) {
                Some(entry) => visit(Found::Seen(Seen::Former { written: value, now: entry.key.clone() })),
                None => catalog.walk(shape, value, &mut |seen| visit(Found::Seen(seen))),
            }
        }
    }
}
