//! The house layout: how Maquette writes a whole file of its own.

use uuid::Uuid;

use super::{Document, Flags, Layout, Node, Slot};
use crate::{
    id::NodeId,
    json::{Json, JsonBuf, MAX_INDENT, Style, ValueWriter},
};

/// Where a member belongs among those of a node or a file. Unknown ones come just before the nested nodes.
pub(crate) fn member_rank(key: &str) -> usize {
    const ORDER: [&str; 18] = [
        "version",
        "sceneGuid",
        "scene",
        "id",
        "fileLocalId",
        "type",
        "prefab",
        "name",
        "sceneId",
        "parentFileLocalId",
        "under",
        "enabled",
        "main",
        "transform",
        "props",
        "components",
        "overrides",
        "conflicts",
    ];
    let nests = matches!(key, "children" | "root" | "entities");
    ORDER.iter().position(|&known| known == key).unwrap_or(ORDER.len() + usize::from(nests))
}

/// Writes a scene in the house layout, one node after another in hierarchy order.
///
/// A tree takes exactly one node at depth 0.
pub struct SceneWriter {
    out: String,
    layout: Layout,
    style: Style,
    /// The indentation of the members being written.
    indent: usize,
    /// How many nodes are open; in a list, at most one.
    open: usize,
    has_members: bool,
    has_nodes: bool,
    /// The innermost open element is not an object.
    is_junk: bool,
    /// The parent that the open entity has yet to name.
    parent: Option<Option<NodeId>>,
}

impl SceneWriter {
    /// Starts a new scene with a fresh GUID.
    pub fn new_scene(name: &str, layout: Layout) -> Self {
        let mut writer = Self::new(layout, "\n");
        if layout != Layout::Bare {
            writer.member("version", JsonBuf::from(layout.version()).as_json());
            writer.member("sceneGuid", JsonBuf::string(&Uuid::new_v4().to_string()).as_json());
            writer.member(layout.name_key(), JsonBuf::string(name).as_json());
        }
        writer
    }

    /// Starts a file. Members written before the first node are the file's.
    pub(crate) fn new(layout: Layout, newline: &'static str) -> Self {
        let (out, indent) = if layout == Layout::Bare { (String::new(), 0) } else { ("{".to_owned(), 2) };
        let style = Style { newline, ..Style::HOUSE };
        Self { out, layout, style, indent, open: 0, has_members: false, has_nodes: false, is_junk: false, parent: None }
    }

    /// Makes room for about this many more bytes.
    pub fn reserve(&mut self, bytes: usize) {
        self.out.reserve(bytes);
    }

    /// Starts a node `depth` levels below the top, and writes its id and its place.
    #[inline]
    pub fn node(&mut self, depth: usize, id: NodeId, parent: Option<NodeId>) {
        self.begin(depth, None);
        self.scalar(self.layout.id_key()).integer(id.get());
        self.parent = (self.layout == Layout::List).then_some(parent);
    }

    /// The place for a member of the open node whose value stays on one line.
    #[inline]
    pub fn scalar(&mut self, key: &str) -> ValueWriter<'_> {
        self.key(key);
        ValueWriter::new(&mut self.out)
    }

    #[inline]
    fn key(&mut self, key: &str) {
        self.next_member(key);
        ValueWriter::new(&mut self.out).string(key);
        self.out.push_str(": ");
    }

    /// Writes a member of the open node.
    pub fn member(&mut self, key: &str, value: Json) {
        self.raw_member(JsonBuf::string(key).as_json(), value);
    }

    /// As [`SceneWriter::member`], but quicker, for a value straight from [`JsonBuf::write`].
    #[inline]
    pub fn written_member(&mut self, key: &str, value: &JsonBuf) {
        self.key(key);
        match key {
            "transform" => self.out.push_str(value.as_json().text()),
            _ => self.style.lay_out(&mut self.out, value.as_json(), margin(self.indent)),
        }
    }

    pub(crate) fn raw_member(&mut self, key: Json, value: Json) {
        self.next_member(&key.as_str().unwrap_or_default());
        self.style.member(&mut self.out, key, value, Some(margin(self.indent)));
    }

    /// Ends the file and gives its text.
    pub fn finish(mut self) -> String {
        if !self.has_nodes && self.layout == Layout::List {
            self.member("entities", Json::EMPTY_ARRAY);
        }
        self.close_to(0);
        if self.has_nodes && self.layout == Layout::List {
            self.close("]");
        }
        if self.layout != Layout::Bare {
            self.close("}");
        }
        self.out.push_str(self.style.newline);
        self.out
    }

    #[inline]
    fn line(&mut self) {
        self.out.push_str(self.style.newline);
        self.out.push_str(margin(self.indent));
    }

    #[inline]
    fn next_member(&mut self, key: &str) {
        if self.parent.is_some() && !matches!(key, "type" | "prefab" | "name") {
            self.name_parent();
        }
        if std::mem::replace(&mut self.has_members, true) {
            self.out.push(',');
        }
        self.line();
    }

    fn name_parent(&mut self) {
        if let Some(parent) = self.parent.take() {
            self.scalar(Layout::List.hierarchy_key()).integer(parent.map_or(-1, |id| id.get() as i64));
        }
    }

    #[inline]
    fn close(&mut self, bracket: &str) {
        self.indent = self.indent.saturating_sub(2);
        self.line();
        self.out.push_str(bracket);
    }

    /// Closes nodes until `depth` are open, leaving the list of children of the last of those open.
    #[inline]
    fn close_to(&mut self, depth: usize) {
        self.name_parent();
        while self.open > depth {
            if !std::mem::take(&mut self.is_junk) {
                self.close("}");
            }
            self.open -= 1;
            if self.open > depth {
                self.close("]");
            }
        }
    }

    /// Starts a node, or writes junk that stands in the place of one.
    #[inline]
    fn begin(&mut self, depth: usize, junk: Option<Json>) {
        let depth = if self.layout == Layout::List { 0 } else { depth.min(self.open) };
        let is_first = !std::mem::replace(&mut self.has_nodes, true);
        if depth < self.open {
            self.close_to(depth);
            self.out.push(',');
            self.line();
        } else if !is_first || self.layout == Layout::List {
            self.next_member("");
            self.out.push_str(if is_first { "\"entities\": [" } else { "\"children\": [" });
            self.indent += 2;
            self.line();
        } else if self.layout == Layout::Tree {
            self.next_member("");
            self.out.push_str("\"root\": ");
        }
        (self.open, self.has_members, self.is_junk) = (depth + 1, false, junk.is_some());
        match junk {
            Some(junk) => self.style.value(&mut self.out, junk, Some(margin(self.indent))),
            None => {
                self.out.push('{');
                self.indent += 2;
            }
        }
    }
}

/// The spaces that start a line.
#[inline]
fn margin(indent: usize) -> &'static str {
    const SPACES: &str = match str::from_utf8(&[b' '; MAX_INDENT]) {
        Ok(spaces) => spaces,
        Err(_) => "",
    };
    SPACES.get(..indent).unwrap_or(SPACES)
}

/// A node's members in the house order. Equal keys keep theirs, so the same one stays last.
pub(crate) fn sorted_members(node: &Node) -> Vec<(Json<'_>, Json<'_>)> {
    let mut members: Vec<_> = node.members().collect();
    members.sort_by_cached_key(|(key, _)| member_rank(&key.as_str().unwrap_or_default()));
    members
}

impl Document {
    /// The file's text in the house layout, with ids. It keeps its line ends, its BOM, and every value's spelling.
    pub fn to_house_text(&self) -> String {
        let mut writer = self.house_writer(self.layout);
        for (slot, depth) in self.written.subtree(Slot::FILE) {
            let node = self.node(slot);
            if node.has(Flags::JUNK) {
                writer.begin(depth - 1, Some(Json::trusted(node.object_halves()[0])));
                continue;
            }
            if slot != Slot::FILE {
                writer.begin(depth - 1, None);
            } else if self.layout == Layout::Bare {
                continue;
            }
            let mut members = sorted_members(node);
            // The writer adds the member that holds the nested nodes itself.
            let nested = if slot == Slot::FILE { self.layout.nodes_key() } else { "children" };
            if (slot == Slot::FILE || self.written.first(slot).is_some())
                && let Some(index) = members.iter().rposition(|(key, _)| key.is(nested))
            {
                members.remove(index);
            }
            let (id_key, id) = (JsonBuf::string(self.layout.id_key()), JsonBuf::from(node.id().get()));
            if slot != Slot::FILE && !node.has(Flags::ID_MEMBER) {
                let rank = member_rank(self.layout.id_key());
                let index = members.partition_point(|(key, _)| member_rank(&key.as_str().unwrap_or_default()) < rank);
                members.insert(index, (id_key.as_json(), id.as_json()));
            }
            members.into_iter().for_each(|(key, value)| writer.raw_member(key, value));
        }
        writer.finish()
    }

    /// A writer with this file's line ends and BOM.
    pub(crate) fn house_writer(&self, layout: Layout) -> SceneWriter {
        let mut writer = SceneWriter::new(layout, self.style.newline);
        if self.node(Slot::FILE).buffer.starts_with('\u{feff}') {
            writer.out.insert(0, '\u{feff}');
        }
        writer.reserve(self.totals.bytes);
        writer
    }
}
