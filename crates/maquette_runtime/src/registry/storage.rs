//! Making, finding and changing the components of one type, without naming the type.

use std::{any::Any, sync::Arc};

use bevy_ecs::{
    component::ComponentId,
    prelude::*,
    reflect::{AppTypeRegistry, ReflectComponent},
    relationship::RelationshipHookMode,
};
use bevy_reflect::PartialReflect;
use bevy_transform::{components::TransformTreeChanged, prelude::*};

use crate::SceneId;

/// A component as its codec sees it.
pub(crate) enum ValueRef<'a> {
    Reflect(&'a dyn PartialReflect),
    Opaque(&'a dyn Any),
}

/// As [`ValueRef`], to change it.
pub(crate) enum ValueMut<'a> {
    Reflect(&'a mut dyn PartialReflect),
    Opaque(&'a mut dyn Any),
}

impl ValueMut<'_> {
    pub fn as_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Reflect(value) => ValueRef::Reflect(&**value),
            Self::Opaque(value) => ValueRef::Opaque(&**value),
        }
    }
}

/// What every entity of a scene has, besides its own data.
pub(crate) struct Common {
    pub scene: SceneId,
    pub transform: Transform,
    pub global: GlobalTransform,
    pub parent: Option<ChildOf>,
    pub children: Option<Children>,
    pub name: Option<Name>,
}

impl Common {
    /// Inserts all this and `data` in one move between tables. Both sides of the hierarchy are the caller's care.
    #[inline]
    pub fn insert_with(self, entity: &mut EntityWorldMut, data: impl Bundle) {
        macro_rules! insert {
            ($($has:ident),*; $next:ident $(, $rest:ident)*) => {
                match $next {
                    Some($next) => insert!($($has,)* $next; $($rest),*),
                    None => insert!($($has),*; $($rest),*),
                }
            };
            ($($has:ident),*;) => {
                _ = entity.insert_with_relationship_hook_mode(($($has),*), RelationshipHookMode::Skip)
            };
        }
        let Self { scene, transform, global, parent, children, name } = self;
        let changed = TransformTreeChanged;
        insert!(scene, transform, global, changed, data; parent, children, name);
    }
}

/// Where a new value goes: onto an entity, with all else that it still lacks.
pub(crate) type Destination<'e, 'w> = (&'e mut EntityWorldMut<'w>, &'e mut Option<Common>);

pub(crate) trait Storage: Send + Sync {
    fn register(&self, world: &mut World) -> ComponentId;

    fn has_factory(&self) -> bool;

    /// Whether the type is a relationship or the far side of one, if that can be told.
    fn is_relationship(&self) -> Option<bool>;

    /// Makes a value, from `seed` if there is no factory, and has it filled. If `fill` agrees, it goes to its
    /// destination. Tells whether a value could be made.
    fn create(
        &self,
        seed: Option<Box<dyn PartialReflect>>,
        fill: &mut dyn FnMut(ValueMut) -> bool,
        to: Option<Destination>,
    ) -> bool;

    fn get<'w>(&self, entity: EntityRef<'w>) -> Option<ValueRef<'w>>;

    fn modify(&self, entity: &mut EntityWorldMut, change: &mut dyn FnMut(ValueMut));
}

/// The storage of a registered type.
pub(super) struct TypedStorage<T> {
    pub factory: Option<Arc<dyn Fn() -> T + Send + Sync>>,
    pub from_seed: fn(Box<dyn PartialReflect>) -> Option<T>,
    pub view: fn(&T) -> ValueRef,
    pub view_mut: fn(&mut T) -> ValueMut,
}

impl<T: Component> TypedStorage<T> {
    pub fn opaque(factory: Option<Arc<dyn Fn() -> T + Send + Sync>>) -> Self {
        Self {
            factory,
            from_seed: |_| None,
            view: |value| ValueRef::Opaque(value),
            view_mut: |value| ValueMut::Opaque(value),
        }
    }
}

impl<T: Component> Storage for TypedStorage<T> {
    fn register(&self, world: &mut World) -> ComponentId {
        world.register_component::<T>()
    }

    fn has_factory(&self) -> bool {
        self.factory.is_some()
    }

    fn is_relationship(&self) -> Option<bool> {
        Some(T::relationship_accessor().is_some())
    }

    fn create(
        &self,
        seed: Option<Box<dyn PartialReflect>>,
        fill: &mut dyn FnMut(ValueMut) -> bool,
        to: Option<Destination>,
    ) -> bool {
        let Some(mut value) = self.factory.as_ref().map(|make| make()).or_else(|| (self.from_seed)(seed?)) else {
            return false;
        };
        if let (true, Some((entity, common))) = (fill((self.view_mut)(&mut value)), to) {
            match common.take() {
                Some(common) => common.insert_with(entity, value),
                None => _ = entity.insert(value),
            }
        }
        true
    }

    fn get<'w>(&self, entity: EntityRef<'w>) -> Option<ValueRef<'w>> {
        entity.get().map(self.view)
    }

    fn modify(&self, entity: &mut EntityWorldMut, change: &mut dyn FnMut(ValueMut)) {
        entity.modify_component(|value| change((self.view_mut)(value)));
    }
}

/// The storage of a component that the world knows by reflection alone.
pub(super) struct ReflectedStorage {
    pub component: ReflectComponent,
    pub types: AppTypeRegistry,
}

impl Storage for ReflectedStorage {
    fn register(&self, world: &mut World) -> ComponentId {
        self.component.register_component(world)
    }

    fn has_factory(&self) -> bool {
        false
    }

    fn is_relationship(&self) -> Option<bool> {
        None
    }

    fn create(
        &self,
        seed: Option<Box<dyn PartialReflect>>,
        fill: &mut dyn FnMut(ValueMut) -> bool,
        to: Option<Destination>,
    ) -> bool {
        let Some(mut value) = seed else { return false };
        if let (true, Some((entity, _))) = (fill(ValueMut::Reflect(&mut *value)), to) {
            self.component.insert(entity, &*value, &self.types.read());
        }
        true
    }

    fn get<'w>(&self, entity: EntityRef<'w>) -> Option<ValueRef<'w>> {
        Some(ValueRef::Reflect(self.component.reflect(entity)?.as_partial_reflect()))
    }

    fn modify(&self, entity: &mut EntityWorldMut, change: &mut dyn FnMut(ValueMut)) {
        let id = entity.world_scope(|world| self.register(world));
        // Reflection panics when asked to change an immutable component in place.
        if entity.world().components().get_info(id).is_some_and(|info| info.mutable()) {
            if let Some(mut value) = self.component.reflect_mut(entity) {
                change(ValueMut::Reflect(value.as_partial_reflect_mut()));
            }
        } else if let Some(mut value) = self.component.take(entity) {
            change(ValueMut::Reflect(value.as_partial_reflect_mut()));
            self.component.insert(entity, value.as_partial_reflect(), &self.types.read());
        }
    }
}
