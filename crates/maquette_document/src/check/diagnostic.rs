//! A problem with its place: first as a node and a field, then as a file, line and column.

use std::{borrow::Cow, fmt, ops::Range, path::PathBuf};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use serde::{Serialize, Serializer};

use super::{Problem, Severity};
use crate::{
    field::FieldPath,
    id::Address,
    json::Json,
    resolve::{NodeKey, NodeRef, Resolved},
    source::SourceLine,
    text::{Document, ReadError, Slot},
};

/// The most names in a path that is given whole.
const MAX_NAMES: usize = 32;
/// Holds the place of a file's name while a diagnostic is rendered. No [`printable`] text has this character.
const FILE: &str = "\u{85}";

/// A problem in an open scene. It is cheap to make; [`Resolved::locate`] finds its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub problem: Problem,
    /// The node, unless the fault is the file's own.
    pub node: Option<NodeKey>,
    /// The field of that node.
    pub field: Option<FieldPath>,
    slot: Slot,
    /// In the buffer of `slot`.
    range: Range<usize>,
}

impl Finding {
    /// A problem with `value`, which was borrowed from `node`'s own text. Otherwise it points at the node.
    pub fn new(node: NodeRef, value: Option<Json>, problem: Problem) -> Self {
        Self { node: Some(node.key()), ..Self::in_slot(node.scene().document(), node.key().slot, value, problem) }
    }

    /// A problem with `value`, which was borrowed from the file's own members.
    pub fn in_file(document: &Document, value: Option<Json>, problem: Problem) -> Self {
        Self::in_slot(document, document.header(), value, problem)
    }

    pub(super) fn in_slot(document: &Document, slot: Slot, value: Option<Json>, problem: Problem) -> Self {
        let text = document.node(slot);
        let start = text.index.object.start as usize;
        let is_own = |range: &Range<usize>| text.halves().iter().any(|half| half.contains(&range.start));
        let range = value.and_then(|value| value.range_in(&text.buffer)).filter(is_own).unwrap_or(start..start + 1);
        Self { problem, node: None, field: value.and_then(|value| text.field_of(value)), slot, range }
    }
}

/// A problem with all that a person needs to find it. It displays on one line, and serializes for `--json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// What is wrong.
    pub problem: Problem,
    /// The file: on disk if that is known, else from the asset root. Empty for a scene that has none.
    pub file: PathBuf,
    /// The place in the file.
    pub line: Option<SourceLine>,
    /// The node's address and its path of names. Of a very deep node's path, only the end.
    pub node: Option<(Address, String)>,
    /// The field of that node.
    pub field: Option<FieldPath>,
}

impl Resolved {
    /// Gives findings their lines, in one pass over the file, and sorts them. The scene must not have changed since.
    pub fn locate(&self, findings: Vec<Finding>) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }
        let file = self.origin().file().map(|file| self.origin().to_disk(file).unwrap_or_else(|| file.path().into()));
        let places: Vec<_> = findings.iter().map(|finding| (finding.slot, finding.range.clone())).collect();
        let lines = SourceLine::find_all(&self.document.to_text(), &self.document.offsets(&places));
        let diagnostic = |(Finding { problem, node, field, .. }, line)| {
            let node = node.and_then(|key| self.node(key)).map(|node| (node.address(), short_path(node)));
            Diagnostic { problem, file: file.clone().unwrap_or_default(), line: Some(line), node, field }
        };
        let mut diagnostics: Vec<_> = findings.into_iter().zip(lines).map(diagnostic).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.line.as_ref().map(|at| (at.line, at.column)));
        diagnostics
    }
}

/// A path of a thousand names would help nobody, and would cost a deep scene more than all the rest of its check.
fn short_path(node: NodeRef) -> String {
    if node.lineage().nth(MAX_NAMES).is_none() {
        return node.path();
    }
    let names: Vec<_> = node.lineage().take(3).map(|node| node.name().unwrap_or_default()).collect();
    format!("…/{}", names.into_iter().rev().collect::<FieldPath>())
}

impl Diagnostic {
    /// A problem with a file as a whole.
    pub fn of_file(file: impl Into<PathBuf>, problem: Problem) -> Self {
        Self { problem, file: file.into(), line: None, node: None, field: None }
    }

    /// Why a file cannot be opened.
    pub fn unreadable(file: impl Into<PathBuf>, error: ReadError) -> Self {
        Self { line: error.line.map(|line| *line), ..Self::of_file(file, error.refusal.into()) }
    }

    /// Whether this is an error, not a warning.
    pub fn is_error(&self) -> bool {
        self.problem.severity() == Severity::Error
    }

    /// The problem in words, after the field and node that it is in.
    pub fn message(&self) -> String {
        // The path of a node without a name would not tell which it is.
        let node =
            self.node.as_ref().map(|(id, path)| if path.ends_with('/') { format!("node {id}") } else { path.clone() });
        let place = match (self.field.as_ref().map(FieldPath::quoted), node) {
            (Some(field), Some(node)) => format!("{field} of {node}: "),
            (Some(field), None) => format!("{field}: "),
            (None, Some(node)) => format!("{node}: "),
            (None, None) => String::new(),
        };
        let hint = self.problem.suggestion().map(|near| format!(" (did you mean `{near}`?)"));
        format!("{place}{}{}", self.problem, hint.unwrap_or_default())
    }

    /// The message over its source line, with ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(printable(&self.message()).into_owned()).id(self.problem.code());
        let (renderer, place) = (if styled { Renderer::styled() } else { Renderer::plain() }, self.place());
        let Some(SourceLine { line, text, highlight, .. }) = &self.line else {
            return renderer.render(&[title.element(Origin::path(printable(&place)))]);
        };
        let [before, through] = [highlight.start, highlight.end].map(|end| printable(&text[..end]));
        let marked = AnnotationKind::Primary.span(before.len()..through.len());
        let snippet = Snippet::source(printable(text)).path(FILE).line_start(*line).annotation(marked);
        // The library counts the column from the start of the excerpt, which need not be the start of the line.
        let counted = format!("{FILE}:{line}:{}", before.chars().count() + 1);
        renderer.render(&[title.element(snippet)]).replacen(&counted, &printable(&place), 1)
    }

    fn place(&self) -> String {
        let line = self.line.as_ref().map(|at| format!(":{}:{}", at.line, at.column));
        format!("{}{}", self.file.display(), line.unwrap_or_default())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&format!("{}: {} [{}]", self.place(), self.message(), self.problem.code())))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Plain<'a> {
            severity: Severity,
            code: &'a str,
            file: Cow<'a, str>,
            line: Option<usize>,
            column: Option<usize>,
            id: Option<crate::JsonBuf>,
            node: Option<&'a str>,
            field: Option<String>,
            message: String,
            suggestion: Option<&'a str>,
        }
        let plain = Plain {
            severity: self.problem.severity(),
            code: self.problem.code(),
            file: self.file.to_string_lossy(),
            line: self.line.as_ref().map(|at| at.line),
            column: self.line.as_ref().map(|at| at.column),
            id: self.node.as_ref().map(|(address, _)| address.to_json()),
            node: self.node.as_ref().map(|(_, path)| path.as_str()),
            field: self.field.as_ref().map(FieldPath::to_string),
            message: self.problem.to_string(),
            suggestion: self.problem.suggestion(),
        };
        plain.serialize(serializer)
    }
}

/// Text from a scene, made safe for a terminal or a log: control and text-direction characters are escaped.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}
