//! The places where a scene names another file.

use super::material_path;
use crate::{
    asset_path::{AssetPath, Origin},
    catalog::{Seen, Shape},
    json::{Json, Kind},
    resolve::{NodeRef, Resolved},
    text::{Layout, Node},
};

/// How a string names a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    /// It is marked as a path, or stands in a field that is known to be one.
    Path,
    /// It is an instance's `prefab`.
    Prefab,
    /// It is the name in a `Model`'s `material`.
    Material,
    /// It lies in unknown data and has a dot in it, so it might be a path.
    Maybe,
}

/// A string that names a file.
#[derive(Clone, Copy, Debug)]
pub struct FileLink<'a> {
    /// The string, borrowed from the text that holds it.
    pub token: Json<'a>,
    /// How it names the file.
    pub kind: LinkKind,
}

impl<'a> FileLink<'a> {
    /// The link in something that a walk has seen, if there is one.
    pub fn of(seen: &Seen<'a>) -> Option<Self> {
        match *seen {
            Seen::Asset(ref link) => Some(Self { token: link.token, kind: LinkKind::Path }),
            Seen::Loose(token) if token.kind() == Kind::String && token.text().contains('.') => {
                Some(Self { token, kind: LinkKind::Maybe })
            }
            _ => None,
        }
    }

    /// The file that this names in a file at `origin`, without its label.
    pub fn target(&self, origin: &Origin) -> AssetPath {
        let text = self.token.as_str().unwrap_or_default();
        if self.kind == LinkKind::Material { material_path(&text) } else { origin.resolve(&text).with_label(None) }
    }
}

impl Resolved {
    /// Visits each string of the scene's own file that names a file, with its node unless it is the file's own.
    pub fn file_links<'a>(&'a self, mut visit: impl FnMut(Option<NodeRef<'a>>, FileLink<'a>)) {
        let members = self.document.members().filter(|_| self.document.layout() != Layout::Bare);
        for (_, value) in members.filter(|(key, _)| !key.is(self.document.layout().name_key())) {
            let mut listen = |seen| FileLink::of(&seen).into_iter().for_each(|link| visit(None, link));
            self.catalog().walk(&Shape::Any, value, &mut listen);
        }
        self.nodes().for_each(|(node, _)| node.file_links(|link| visit(Some(node), link)));
    }
}

impl<'a> NodeRef<'a> {
    /// Visits each string that names a file in what the scene's file holds for this node, overrides included.
    pub fn file_links(&self, mut visit: impl FnMut(FileLink<'a>)) {
        let Some(own) = self.written() else { return };
        let materials = self.material_names(own);
        materials.iter().for_each(|&token| visit(FileLink { token, kind: LinkKind::Material }));
        let prefab = self.instance().and_then(|_| own.member("prefab"));
        let holds = |outer: &Json, link: &FileLink| link.token.range_in(outer.text()).is_some();
        self.walk(|seen| match FileLink::of(&seen) {
            Some(link) if prefab.iter().any(|prefab| holds(prefab, &link)) => {
                visit(FileLink { kind: LinkKind::Prefab, ..link });
            }
            Some(link) if !materials.iter().any(|material| holds(material, &link)) => visit(link),
            _ => {}
        });
    }

    fn material_names(&self, own: &'a Node) -> Vec<Json<'a>> {
        let is_model = |node: &Node| node.type_key() == "Model";
        let in_props = (self.instance().is_none() && is_model(own)).then(|| own.props()?.get("material")).flatten();
        let overridden = own.overrides().filter_map(|entry| {
            let flat = self.unit.flat()?;
            let target = &flat.nodes.get(flat.find(entry.address.ids())? as usize)?.node;
            match entry.field.segments() {
                _ if !is_model(target) || entry.field.member() != "props" => None,
                [_] => entry.value.get("material"),
                [_, name] if name == "material" => Some(entry.value),
                _ => None,
            }
        });
        in_props
            .into_iter()
            .chain(overridden)
            .filter(|name| name.as_str().is_some_and(|name| !name.is_empty()))
            .collect()
    }
}
