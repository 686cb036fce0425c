//! Writing entities that were made in code as a new scene.

use bevy_ecs::prelude::*;
use maquette_document::{
    Address, JsonBuf, Layout, Limit, NodeId, Origin, SceneWriter,
    limits::{MAX_DEPTH, MAX_FILE_BYTES},
};

use super::{
    CaptureError, NewScene,
    survey::{describe, is_foreign, survey},
    writer::NodeWriter,
};
use crate::{NodeSerializeContext, registry::Types};

pub(crate) fn first(
    world: &World,
    types: &Types,
    roots: &[Entity],
    name: &str,
    layout: Layout,
    origin: &Origin,
) -> Result<NewScene, CaptureError> {
    let mut found = Vec::new();
    let given: bevy_ecs::entity::EntityHashSet = roots.iter().copied().collect();
    let mut done = bevy_ecs::entity::EntityHashSet::default();
    for &root in roots.iter().filter(|&&root| done.insert(root)) {
        let entity = world.get_entity(root).map_err(|_| CaptureError::Despawned(describe(world, root)))?;
        if is_foreign(world, entity, None) {
            return Err(CaptureError::AlreadyInScene(describe(world, root)));
        }
        let mut ancestors =
            std::iter::successors(entity.get::<ChildOf>(), |parent| world.get(parent.parent())).take(MAX_DEPTH);
        if !ancestors.any(|ancestor| given.contains(&ancestor.parent())) {
            survey(world, root, None, &mut found)?;
        }
    }
    // A tree has one root, so several top-level entities go under a new one.
    let extra = usize::from(layout != Layout::List && found.iter().filter(|found| found.depth == 0).count() != 1);
    let id_at = |index: usize| NodeId::from((index + extra) as u32);
    let mut places = vec![None; world.entities().len() as usize];
    found
        .iter()
        .enumerate()
        .for_each(|(index, found)| places[found.entity.id().index_u32() as usize] = Some(index as u32));
    let address_of = |entity: Entity| {
        let index = (*places.get(entity.index_u32() as usize)?)? as usize;
        (found[index].entity.id() == entity).then(|| Address::from(id_at(index)))
    };
    let mut context = NodeSerializeContext::new(&types.plans, origin, None);
    context.address_of = &address_of;
    let mut writer = NodeWriter::new(world, types, None, context);

    let mut scene = SceneWriter::new_scene(name, layout);
    scene.reserve(found.len() * 512);
    if extra > 0 {
        scene.node(0, NodeId::from(0), None);
        scene.member("type", JsonBuf::string("Node").as_json());
        scene.member("name", JsonBuf::string(name).as_json());
    }
    for (index, found) in found.iter().enumerate() {
        if found.depth + extra >= MAX_DEPTH {
            return Err(Limit::Depth.into());
        }
        scene.node(found.depth + extra, id_at(index), found.parent.map(id_at));
        writer.new_node(found.entity, |key, value| scene.written_member(key, value))?;
    }
    let mut text = scene.finish();
    text.shrink_to_fit();
    if text.len() > MAX_FILE_BYTES {
        Err(Limit::FileSize.into())
    } else {
        Ok(NewScene { text, report: writer.finish() })
    }
}
