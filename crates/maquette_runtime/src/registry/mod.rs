//! The types that a game's scenes may hold.

mod kind;
mod registration;
mod storage;
mod types;

use std::{any::TypeId, sync::Arc};

use bevy_app::App;
use bevy_ecs::prelude::*;
use maquette_document::Catalog;

pub(crate) use kind::Kind;
pub use registration::{ComponentType, HookError, NodeType, NodeTypeInfo, Reflected, Registration};
pub(crate) use storage::Common;
pub(crate) use types::Types;

/// A game's node types and components, by the keys that files use. The default has the five built-in types.
///
/// A scene keeps the types that were registered when it was loaded.
#[derive(Resource, Clone)]
pub struct NodeTypeRegistry(Arc<Lists>);

#[derive(Clone)]
struct Lists {
    nodes: Vec<NodeTypeInfo>,
    components: Vec<NodeTypeInfo>,
}

/// Why a type cannot be registered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// Two types claim one key, today's or a former one.
    #[error("the key `{key}` is registered twice: for {first} and for {second}")]
    KeyTaken {
        /// The key.
        key: String,
        /// The Rust type that has it.
        first: &'static str,
        /// The Rust type that asked for it.
        second: &'static str,
    },
    /// A live value must tell its key, so a Rust type can have only one.
    #[error("{type_name} is already registered as `{key}`; to read another key too, use `formerly`")]
    TypeTaken {
        /// The Rust type.
        type_name: &'static str,
        /// The key that it has.
        key: String,
    },
    /// A node's pose, parent, name and `enabled` flag are saved with every node.
    #[error("{0} cannot be registered: scenes save it already")]
    Managed(&'static str),
    /// A former name was declared for a field or variant that does not exist, so it would never be read.
    #[error("{type_name} has no field or variant `{name}`: give today's name first, then the former one")]
    NoSuchName {
        /// The Rust type.
        type_name: &'static str,
        /// The name that it lacks.
        name: String,
    },
    /// The type has no fields that could stand beside a tag.
    #[error("{0} cannot be tagged: it must be an enum whose variants have named fields, no fields, or one struct")]
    NotTaggable(&'static str),
}

impl Default for NodeTypeRegistry {
    fn default() -> Self {
        Self(Arc::new(Lists { nodes: crate::built_in::registrations().into(), components: Vec::new() }))
    }
}

impl NodeTypeRegistry {
    /// Makes a node type loadable, savable and listed in the Add menu.
    pub fn register_node<T: Component>(&mut self, node_type: NodeType<T>) -> Result<&mut Self, RegistryError> {
        let info = self.admit(node_type.into(), &self.0.nodes)?;
        Arc::make_mut(&mut self.0).nodes.push(info);
        Ok(self)
    }

    /// Makes a component loadable and savable under a key of its own, on any node.
    pub fn register_component<T: Component>(
        &mut self,
        component: ComponentType<T>,
    ) -> Result<&mut Self, RegistryError> {
        let info = self.admit(component.into(), &self.0.components)?;
        Arc::make_mut(&mut self.0).components.push(info);
        Ok(self)
    }

    fn admit(&self, new: NodeTypeInfo, rivals: &[NodeTypeInfo]) -> Result<NodeTypeInfo, RegistryError> {
        if types::is_managed(new.type_id) {
            return Err(RegistryError::Managed(new.type_name));
        }
        new.mistake.clone().map_or(Ok(()), Err)?;
        for key in new.keys() {
            if let Some(rival) = rivals.iter().find(|rival| rival.keys().any(|own| own == key)) {
                return Err(RegistryError::KeyTaken {
                    key: key.to_owned(),
                    first: rival.type_name,
                    second: new.type_name,
                });
            }
        }
        match self.key_of(new.type_id) {
            Some(key) => Err(RegistryError::TypeTaken { type_name: new.type_name, key: key.to_owned() }),
            None => Ok(new),
        }
    }

    /// The node type that has this key, or once had it.
    pub fn get(&self, key: &str) -> Option<&NodeTypeInfo> {
        self.0.nodes.iter().find(|info| info.keys().any(|own| own == key))
    }

    /// The key of the node type or component that is this Rust type.
    pub fn key_of(&self, type_id: TypeId) -> Option<&str> {
        self.0.nodes.iter().chain(&self.0.components).find(|info| info.type_id == type_id).map(NodeTypeInfo::key)
    }

    /// The node type of a live entity. Of several, the one registered last.
    pub fn type_of(&self, entity: EntityRef) -> Option<&NodeTypeInfo> {
        self.0.nodes.iter().rfind(|info| entity.contains_type_id(info.type_id))
    }

    /// The node types in the order of their registration, for menus.
    pub fn node_types(&self) -> &[NodeTypeInfo] {
        &self.0.nodes
    }

    /// The components in the order of their registration.
    pub fn components(&self) -> &[NodeTypeInfo] {
        &self.0.components
    }

    /// The registered types as plain data. [`SceneWorld::scene_catalog`](crate::SceneWorld::scene_catalog) adds a
    /// world's other reflected components.
    pub fn catalog(&self) -> Arc<Catalog> {
        Types::new(self, &mut World::new()).catalog
    }
}

/// Registers types with an [`App`].
pub trait SceneApp {
    /// See [`NodeTypeRegistry::register_node`].
    ///
    /// # Panics
    /// If the key or the type is already registered, as Bevy does for a plugin that is added twice.
    fn register_node<T: Component>(&mut self, node_type: NodeType<T>) -> &mut Self;

    /// See [`NodeTypeRegistry::register_component`].
    ///
    /// # Panics
    /// If the key or the type is already registered.
    fn register_scene_component<T: Component>(&mut self, component: ComponentType<T>) -> &mut Self;
}

impl SceneApp for App {
    #[track_caller]
    fn register_node<T: Component>(&mut self, node_type: NodeType<T>) -> &mut Self {
        insist(self.world_mut().get_resource_or_init::<NodeTypeRegistry>().register_node(node_type));
        self
    }

    #[track_caller]
    fn register_scene_component<T: Component>(&mut self, component: ComponentType<T>) -> &mut Self {
        insist(self.world_mut().get_resource_or_init::<NodeTypeRegistry>().register_component(component));
        self
    }
}

#[track_caller]
#[expect(clippy::panic, reason = "a mistake in the game's own code, met at once when it starts")]
fn insist<T>(registered: Result<T, RegistryError>) {
    if let Err(error) = registered {
        panic!("{error}");
    }
}
