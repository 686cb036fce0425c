//! The paths by which diff and merge name nodes.

use super::view::Names;
use crate::{
    field::{FieldPath, escape},
    json::Json,
    text::{Document, Node, Slot},
};

impl Names<'_> {
    /// The names from the top down to `slot`, inherited ones included.
    pub fn path_of(&self, document: &Document, slot: Slot) -> String {
        self.path(document, slot, 0)
    }

    /// The path of the node's parent, which may be inherited; `/` at the top level.
    pub fn parent_path(&self, document: &Document, slot: Slot) -> String {
        self.path(document, slot, 1)
    }

    fn path(&self, document: &Document, slot: Slot, levels_up: usize) -> String {
        let mut names = Vec::new();
        for slot in std::iter::successors(slot.node(), |&slot| document.tree.parent(slot)?.node()) {
            let node = document.node(slot);
            names.push(node.name().unwrap_or_default());
            if let Some(parent) = document.tree.parent(slot).and_then(Slot::node) {
                names.extend(self.hosts(node, document.node(parent)).into_iter().flatten().map(Into::into));
            }
        }
        let mut path = String::from(if names.len() <= levels_up { "/" } else { "" });
        for name in names.into_iter().skip(levels_up).rev() {
            path.push('/');
            path.push_str(&if name.contains(['~', '/']) { escape(&name).into() } else { name });
        }
        path
    }

    /// The names of the inherited nodes between `node` and its `instance`, upwards; `…` if the prefab is not at hand.
    fn hosts(&self, node: &Node, instance: &Node) -> Option<Vec<String>> {
        let under = node.under().filter(|_| instance.prefab().is_some())?;
        let Some(flat) = self.flat(instance) else { return Some(vec!["…".to_owned()]) };
        let parent = |&index: &u32| (index > 0).then(|| flat.nodes[index as usize].parent);
        let lineage = std::iter::successors(flat.find(under.ids()), parent);
        let name = |index: u32| {
            let host = &flat.nodes[index as usize];
            let key = FieldPath::from("name").after(host.address.ids());
            let renamed = instance.get(&FieldPath::from_iter(["overrides", &key])).and_then(Json::as_str);
            renamed.or_else(|| host.node.name()).unwrap_or_default().into_owned()
        };
        Some(lineage.take_while(|&index| index > 0).map(name).collect())
    }
}
