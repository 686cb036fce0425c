//! One scene in a world: its document, its entities, and what is remembered to keep the two in step.

use std::{collections::BTreeMap, sync::Arc};

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use maquette_document::{Diagnostic, Finding, NodeId, NodeKey, NodeRef, Problem, Resolved, SelectError};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{IdRemapTable, SpawnOptions};
use crate::{NodeSerializeContext, SceneId, registry::Types};

/// A scene that a world has loaded.
pub struct LoadedScene {
    pub(crate) id: SceneId,
    pub(crate) resolved: Resolved,
    pub(crate) table: IdRemapTable,
    pub(crate) types: Arc<Types>,
    pub(crate) options: SpawnOptions,
    pub(super) notes: Notes,
    pub(super) main_camera: Option<Entity>,
}

/// What loading found out about entities. Entries may outlast what they are about.
#[derive(Default)]
pub(super) struct Notes {
    /// Each entity that holds a reference, after the reference's first id. Indexed when first needed.
    links: Vec<(NodeId, Entity)>,
    referrers: FxHashMap<NodeId, SmallVec<[Entity; 2]>>,
    pub cameras: FxHashSet<NodeKey>,
    pub failures: EntityHashMap<Vec<String>>,
    /// The components of Bevy's that this build lacks, each with a node that has it.
    pub lacking: BTreeMap<String, NodeKey>,
    has_faults: bool,
}

impl Notes {
    /// Keeps what was met while the data of `entity` was read.
    #[inline]
    pub fn take_from(&mut self, context: &mut NodeSerializeContext, entity: Entity) {
        self.has_faults |= context.met.fault;
        while let Some(id) = context.met.links.pop() {
            self.links.push((id, entity));
        }
        if !context.met.failures.is_empty() {
            self.failures.entry(entity).or_default().append(&mut context.met.failures);
        }
    }

    /// The entities that may hold a reference which starts with one of `ids`.
    pub fn referrers(&mut self, ids: impl Iterator<Item = NodeId>) -> Vec<Entity> {
        for (id, entity) in std::mem::take(&mut self.links) {
            self.referrers.entry(id).or_default().push(entity);
        }
        let mut found: Vec<_> = ids
            .filter_map(|id| {
                self.referrers.get_mut(&id).map(|found| {
                    found.sort_unstable();
                    found.dedup();
                    found.clone()
                })
            })
            .flatten()
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl LoadedScene {
    pub(super) fn new(id: SceneId, resolved: Resolved, types: Arc<Types>, options: SpawnOptions) -> Self {
        Self {
            id,
            resolved,
            table: IdRemapTable::default(),
            types,
            options,
            notes: Notes::default(),
            main_camera: None,
        }
    }

    /// What the scene's entities carry.
    pub fn id(&self) -> SceneId {
        self.id
    }

    /// The scene as its file has it, with any edits since. Changes that the game makes to entities are not in it.
    pub fn resolved(&self) -> &Resolved {
        &self.resolved
    }

    /// The entity of each node, and the reverse.
    pub fn table(&self) -> &IdRemapTable {
        &self.table
    }

    /// How the scene was spawned.
    pub fn options(&self) -> SpawnOptions {
        self.options
    }

    /// The entity of the node with an id (`41`), an address (`41/9`) or a path of names (`/Keep/Gate`).
    pub fn find(&self, node: &str) -> Result<Entity, SelectError> {
        let entity = self.table.entity(self.resolved.select(node)?.key());
        entity.ok_or_else(|| SelectError::NotFound { asked: node.to_owned(), near: None })
    }

    /// The node that an entity is.
    pub fn node_of(&self, entity: Entity) -> Option<NodeRef<'_>> {
        self.resolved.node(self.table.key(entity)?)
    }

    /// The camera that the scene looks through.
    pub fn main_camera(&self) -> Option<Entity> {
        self.main_camera
    }

    /// Whether loading met nothing to report. Unlike [`LoadedScene::diagnostics`], this is quick.
    pub fn is_clean(&self) -> bool {
        !self.notes.has_faults && self.notes.failures.is_empty() && !self.resolved.is_damaged()
    }

    /// Every fault in the scene and its prefabs, each with its file and line.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnoser()()
    }

    /// The values that did not load, for causes that only the game's own types could tell.
    pub fn failures(&self) -> Vec<Finding> {
        let failures = self.notes.failures.iter().filter_map(|(&entity, causes)| Some((self.node_of(entity)?, causes)));
        let failures = failures.flat_map(|(node, causes)| {
            causes.iter().map(move |cause| Finding::new(node, None, Problem::NotLoaded { cause: cause.clone() }))
        });
        failures.collect()
    }

    /// The slow part of [`LoadedScene::diagnostics`], to be run on any thread.
    pub(crate) fn diagnoser(&self) -> impl FnOnce() -> Vec<Diagnostic> + Send + use<> {
        let lacking = self.notes.lacking.iter().filter_map(|(key, &node)| {
            let node = self.resolved.node(node).filter(|node| node.data().components().any(|(own, _)| own == *key))?;
            let cause = format!("this build has no reflected component `{key}`");
            Some(Finding::new(node, None, Problem::NotLoaded { cause }))
        });
        let (scene, failures) = (self.resolved.clone(), self.failures().into_iter().chain(lacking).collect::<Vec<_>>());
        let prefabs = scene.prefabs().into_iter().filter(|path| Some(path) != scene.origin().file());
        let prefabs: Vec<_> = prefabs.filter_map(|path| scene.library().open(&path).ok()).collect();
        move || {
            let findings = scene.findings().into_iter().chain(failures).collect();
            scene.locate(findings).into_iter().chain(prefabs.iter().flat_map(Resolved::diagnostics)).collect()
        }
    }
}
