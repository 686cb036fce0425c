//! What a level designer does to a scene on a branch.

use fastrand::Rng;
use maquette_document::{Edit, JsonBuf, NodeKey, NodeRef, Place, Resolved};

/// No larger subtree is moved, copied or deleted.
const HANDFUL: usize = 12;

fn position(rng: &mut Rng) -> [f32; 3] {
    [rng.i16(-200..200), 0, rng.i16(-200..200)].map(|half| f32::from(half) / 2.0)
}

/// A new node under `parent`, with a type, a name, a place and props.
pub fn add(rng: &mut Rng, parent: NodeRef) -> Edit {
    let kind = ["Enemy", "Crate", "Torch", "Trigger"][rng.usize(..4)];
    let node = JsonBuf::write(|out| {
        let mut node = out.object();
        node.member("type").string(kind);
        node.member("name").string(&format!("{kind} {}", rng.u32(..1000)));
        node.member("transform").object().member("position").floats(&position(rng));
        let mut props = node.member("props").object();
        props.member("hp").integer(100);
        props.member("speed").integer(1);
    });
    Edit::Add { place: Place::under(parent), id: None, node }
}

/// Makes `node` refer to `target`.
pub fn link(node: NodeRef, target: NodeRef) -> Edit {
    Edit::set(node, "props/target", target.address().to_reference())
}

/// Of twenty edits, five place or turn a node, three change a prop, four add a node, and two set a reference. One
/// each renames, duplicates, reorders and reparents, and two delete.
fn edit(rng: &mut Rng, node: NodeRef, other: NodeRef) -> Option<Edit> {
    let is_small = node.subtree().nth(HANDFUL).is_none();
    Some(match rng.u32(..20) {
        0..=3 => Edit::set(node, "transform/position", position(rng)),
        4 => Edit::set(node, "transform/euler", [0.0, f32::from(rng.u16(1..360)), 0.0]),
        5..=7 => Edit::set(node, if rng.bool() { "props/hp" } else { "props/speed" }, rng.u32(2..100)),
        8..=11 => add(rng, node.parent()?),
        12 | 13 => link(node, other),
        14 => Edit::rename(node, &format!("Thing {}", rng.u32(..1000))),
        _ if !is_small => return None,
        15 => Edit::duplicate(node),
        16 => Edit::move_to(node, Place::before(node.parent()?.children().next()?)),
        17 => Edit::move_to(node, Place::under(other.parent()?)),
        _ => Edit::remove(node),
    })
}

/// `base` after so many edits, each to a node of its own choosing.
pub fn branch(rng: &mut Rng, base: &Resolved, edits: usize) -> Resolved {
    let keys: Vec<NodeKey> = base.nodes().map(|(node, _)| node.key()).collect();
    let (mut scene, mut made) = (base.clone(), 0);
    while made < edits {
        let [node, other] = [(); 2].map(|()| scene.node(keys[rng.usize(..keys.len())]));
        let edit = node.zip(other).and_then(|(node, other)| edit(rng, node, other));
        made += usize::from(edit.is_some_and(|edit| scene.apply(edit).is_ok_and(|applied| !applied.undo.is_empty())));
    }
    scene
}
