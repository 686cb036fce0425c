//! Random edits of an open scene. Some of them are refused.

use glam::Vec3;
use maquette_document::{Edit, JsonBuf, KeepPose, NodeRef, Place, Pose, Resolved, Target};

use super::{
    Rng, one_in, pick,
    spelling::{Spelling, Value},
    values::{TYPES, Values},
};

/// Any edit but `Replace`. Applying it adds no error to a sound scene, except by removing what a reference leads to,
/// or by giving a node a type that its props do not fit.
pub fn random_edit(rng: &mut Rng, scene: &Resolved) -> Edit {
    let nodes: Vec<_> = scene.nodes().map(|(node, _)| node).collect();
    let targets: Vec<_> = nodes.iter().map(NodeRef::address).collect();
    let Some(&node) = rng.choice(&nodes) else { return Edit::add(Place::default(), "Spatial", "First") };
    let other = pick(rng, &nodes);
    let place = match rng.u32(..7) {
        0 => Place::default(),
        1 | 2 => Place::before(other),
        3 => Place::after(other),
        _ => Place::under(other),
    };
    let mut values = Values { rng, targets: &targets, damaged: false };
    let (members, (field, value), unknown) =
        (Value::Object(values.node()), values.field_and_value(), values.unknown(2));
    let [members, value, unknown]: [JsonBuf; 3] =
        [members, value, unknown].map(|value| Spelling::PLAIN.line(rng, &value).parse().unwrap());
    let target = if one_in(rng, 4) { Target::from(node.address()) } else { node.into() };
    match rng.u32(..26) {
        0 | 1 => Edit::Add { place, id: None, node: members },
        2 => match rng.choice(scene.prefabs()) {
            Some(prefab) => Edit::add_instance(place, &scene.origin().spell(&prefab), "New"),
            None => Edit::add(place, pick(rng, &TYPES), "New"),
        },
        3 | 4 => Edit::remove(target),
        5..=9 => Edit::set(target, field.as_str(), value),
        10 => Edit::set(target, pick(rng, &["note", "props/x/x", "props/x/0", "props/y/-"]), unknown),
        11 => Edit::unset(target, field.as_str()),
        12 => Edit::unset(target, pick(rng, &["props", "components", "transform", "props/loot/0", "note", "main"])),
        13 => {
            let pose = Pose { position: Vec3::new(rng.f32(), 1.0, 0.0), euler: Vec3::Y * 90.0, ..node.pose() };
            Edit::SetPose { node: target, pose }
        }
        14 => Edit::SetMain { node: nodes.iter().copied().rfind(NodeRef::is_camera).unwrap_or(node).into() },
        15..=18 => Edit::Move { node: target, place, keep: pick(rng, &[KeepPose::World, KeepPose::Local]) },
        19 | 20 => Edit::Duplicate { nodes: [target, other.into()][..rng.usize(1..=2)].to_vec() },
        21 => Edit::Paste { place, clip: scene.copy([node.key()]) },
        22 => Edit::Revert { node: target, field: rng.bool().then(|| field.as_str().into()) },
        23 => {
            Edit::SetFileMember { key: pick(rng, &["editor", "layers"]).into(), value: rng.bool().then_some(unknown) }
        }
        24 if rng.bool() => Edit::replace_with_spatial(target),
        24 => Edit::change_type(target, pick(rng, &TYPES)),
        _ => Edit::Batch((0..rng.usize(..4)).map(|_| random_edit(rng, scene)).collect()),
    }
}
