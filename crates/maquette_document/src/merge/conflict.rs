//! The records that a merge leaves in a scene, read and written and put into words.

use std::fmt;

use crate::{
    field::FieldPath,
    id::{Address, NodeId},
    json::{Json, JsonBuf},
    resolve::Resolved,
    text::Document,
};

/// One place where both sides of a merge differ. A side that is `None` has nothing there.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The place as the file names it, and as [`Edit::Resolve`](crate::Edit::Resolve) takes it.
    pub at: String,
    /// What that names, and so what the values are.
    pub subject: Subject,
    /// The value before either side changed it.
    pub base: Option<JsonBuf>,
    /// Our value.
    pub ours: Option<JsonBuf>,
    /// Their value.
    pub theirs: Option<JsonBuf>,
}

/// What a [`Conflict`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A whole node. One side deleted it, and `true` means that it stays; or both added it, each with these members.
    Node(NodeId),
    /// A node's parent: a reference, or `null` for the top level.
    Parent(NodeId),
    /// The order of a node's children, or of the top level: an array of references.
    Order(Option<NodeId>),
    /// A field of a node, or an override of an instance.
    Field {
        /// The node of the file.
        id: NodeId,
        /// The inherited node, as an address in the prefab; empty for the node itself.
        inner: Address,
        /// The field; empty for the override that removes an inherited node.
        field: FieldPath,
    },
    /// The scene's main camera: a reference.
    Main,
    /// A field of the file itself.
    File(FieldPath),
}

/// How to settle a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Apply our side.
    Ours,
    /// Apply their side.
    Theirs,
    /// Leave the scene as it is now, as after typing a third value.
    Keep,
}

/// Gives a member whose name would read as something else in `at` a leading `$`.
fn guarded(field: &FieldPath, reserved: &str) -> FieldPath {
    let member = field.member();
    let is_taken =
        [reserved, "children"].contains(&member) || member.starts_with('$') || member.parse::<NodeId>().is_ok();
    let first = if is_taken || member.is_empty() { format!("${member}") } else { member.to_owned() };
    [first].into_iter().chain(field.segments().iter().skip(1).cloned()).collect()
}

fn unguarded(field: &FieldPath) -> FieldPath {
    let first = field.segments().first().map(|member| member.strip_prefix('$').unwrap_or(member));
    first.into_iter().chain(field.segments().iter().skip(1).map(String::as_str)).collect()
}

impl Subject {
    /// The subject for a field of a node's own text. An override is named by what it overrides.
    pub(super) fn of_field(id: NodeId, field: FieldPath, is_instance: bool) -> Self {
        if let [member, key, rest @ ..] = field.segments()
            && member == "overrides"
            && is_instance
            && let (inner, overridden) = FieldPath::split_address(key)
            && (!inner.ids().is_empty() || is_overridden(&overridden))
        {
            return Self::Field { id, inner, field: overridden.segments().iter().chain(rest).collect() };
        }
        Self::Field { id, inner: Address::default(), field }
    }

    /// The node of the file that this is about.
    pub fn id(&self) -> Option<NodeId> {
        match *self {
            Self::Node(id) | Self::Parent(id) | Self::Field { id, .. } => Some(id),
            Self::Order(id) => id,
            Self::Main | Self::File(_) => None,
        }
    }

    fn parse(at: &str) -> Self {
        let (address, field) = FieldPath::split_address(at);
        let segments: Vec<_> = field.segments().iter().map(String::as_str).collect();
        match (address.ids(), &segments[..]) {
            ([], ["main"]) => Self::Main,
            ([], ["children"]) => Self::Order(None),
            ([], _) => Self::File(unguarded(&field)),
            (&[id], []) => Self::Node(id),
            (&[id], ["parent"]) => Self::Parent(id),
            (&[id], ["children"]) => Self::Order(Some(id)),
            (&[id], _) => Self::Field { id, inner: Address::default(), field: unguarded(&field) },
            (&[id, ref inner @ ..], _) => Self::Field { id, inner: inner.iter().copied().collect(), field },
        }
    }
}

/// Whether an instance has this field of its root in `overrides`.
pub(super) fn is_overridden(field: &FieldPath) -> bool {
    matches!(field.member(), "props" | "components" | "main")
}

/// The subject as a record's `at`.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(id) => write!(f, "{id}"),
            Self::Parent(id) => write!(f, "{id}/parent"),
            Self::Order(Some(id)) => write!(f, "{id}/children"),
            Self::Order(None) => f.write_str("children"),
            Self::Field { id, inner, field } if inner.ids().is_empty() => {
                write!(f, "{id}/{}", guarded(field, "parent"))
            }
            Self::Field { id, inner, field } => write!(f, "{id}/{}", field.after(inner.ids())),
            Self::Main => f.write_str("main"),
            Self::File(field) => guarded(field, "main").fmt(f),
        }
    }
}

impl Document {
    /// The conflicts that merges have left in the file, in the order of their records.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let read = |record: Json| {
            let at = record.get("at").and_then(Json::as_str).unwrap_or_default().into_owned();
            let [base, ours, theirs] = ["base", "ours", "theirs"].map(|side| record.get(side).map(Json::to_inline));
            Conflict { subject: Subject::parse(&at), at, base, ours, theirs }
        };
        self.member("conflicts").into_iter().flat_map(Json::items).map(read).collect()
    }
}

impl Conflict {
    pub(super) fn new(subject: Subject, [base, ours, theirs]: [Option<JsonBuf>; 3]) -> Self {
        Self { at: subject.to_string(), subject, base, ours, theirs }
    }

    /// The record as a file holds it.
    pub fn to_json(&self) -> JsonBuf {
        let at = JsonBuf::string(&self.at);
        let members = [("at", Some(&at)), ("base", self.base.as_ref())];
        let members = members.into_iter().chain([("ours", self.ours.as_ref()), ("theirs", self.theirs.as_ref())]);
        JsonBuf::object(members.filter_map(|(key, value)| Some((key, value?.as_json()))))
    }

    /// The address in `scene` of the node that this is about.
    pub fn node(&self, scene: &Resolved) -> Option<Address> {
        let (id, document) = (self.subject.id()?, scene.document());
        match (&self.subject, document.slot_of(id)) {
            (Subject::Field { inner, .. }, Some(slot)) => Some(document.address_of(slot, inner.ids())),
            _ => Some(id.into()),
        }
    }

    /// What this is about, in words: `/Keep/Troll: props/hp`. It holds the user's text as it is.
    pub fn title(&self, scene: &Resolved) -> String {
        let node = self.node(scene).map(|address| name_of(scene, &address)).unwrap_or_default();
        match &self.subject {
            Subject::Node(_) if self.base.is_none() => format!("{node}: added on both sides"),
            Subject::Field { field, .. } if !field.segments().is_empty() => format!("{node}: {field}"),
            Subject::Node(_) | Subject::Field { .. } => format!("{node}: deleted on one side, needed on the other"),
            Subject::Parent(_) => format!("{node}: parent"),
            Subject::Order(Some(_)) => format!("{node}: order of children"),
            Subject::Order(None) => "Order of the top-level nodes".to_owned(),
            Subject::Main => "Main camera".to_owned(),
            Subject::File(field) => format!("The file's {field}"),
        }
    }

    /// The base's value, ours and theirs, in words. Long ones are cut short.
    pub fn values(&self, scene: &Resolved) -> [String; 3] {
        let named = |value: Json| Address::from_reference(value).map(|address| name_of(scene, &address));
        let words = |value: Option<Json>| match (&self.subject, value) {
            (Subject::Node(_), None) if self.base.is_some() => "deleted".to_owned(),
            (Subject::Node(_), Some(value)) if value.as_bool().is_some() => "kept".to_owned(),
            (Subject::Field { field, .. }, _) if field.segments().is_empty() => {
                if value.is_some() { "deleted" } else { "kept" }.to_owned()
            }
            (_, None) => "(none)".to_owned(),
            (Subject::Parent(_), Some(Json::NULL)) => "the top level".to_owned(),
            (Subject::Order(_), Some(list)) => {
                let names = list.items().take(WIDTH).filter_map(named);
                names.map(|path| path.rsplit('/').next().unwrap_or_default().to_owned()).collect::<Vec<_>>().join(", ")
            }
            (_, Some(value)) => named(value).unwrap_or_else(|| value.to_string()),
        };
        [&self.base, &self.ours, &self.theirs].map(|value| {
            let text = words(value.as_ref().map(JsonBuf::as_json));
            text.char_indices().nth(WIDTH).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
        })
    }
}

/// How many characters of a value are shown.
const WIDTH: usize = 200;

fn name_of(scene: &Resolved, address: &Address) -> String {
    scene.find(address).map_or_else(|| format!("node {address}"), |node| node.path())
}
