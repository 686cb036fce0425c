//! The types that reflection cannot see inside, and that Maquette knows by itself.

use std::{
    any::TypeId,
    borrow::Cow,
    collections::BTreeSet,
    ops::{Range, RangeInclusive},
    str::FromStr,
};

use bevy_ecs::entity::Entity;
use bevy_math::{Dir2, Dir3, Vec2, Vec3};
use bevy_reflect::{FromReflect, GetTypeRegistration, PartialReflect, Reflect, TypeInfo, TypeRegistry, Typed};
use maquette_document::{Json, catalog::Shape, json::ValueWriter};

/// A type that is one JSON token.
pub(super) struct Scalar {
    pub shape: Shape,
    /// Tells whether the token was right for the type.
    pub read: fn(Json, &mut dyn PartialReflect) -> bool,
    pub write: fn(&dyn PartialReflect, ValueWriter),
}

trait Token: Reflect + Sized {
    fn shape() -> Shape;
    fn read(json: Json) -> Option<Self>;
    fn write(&self, out: ValueWriter);

    fn scalar(id: TypeId) -> Option<Scalar> {
        (id == TypeId::of::<Self>()).then(|| Scalar {
            shape: Self::shape(),
            read: |json, target| {
                Self::read(json).zip(target.try_downcast_mut()).map(|(value, target)| *target = value).is_some()
            },
            write: |value, out| _ = value.try_downcast_ref::<Self>().map(|value| value.write(out)),
        })
    }
}

macro_rules! tokens {
    ($($type:ty: $shape:expr, $read:expr, |$value:ident, $out:ident| $write:expr;)*) => {
        $(impl Token for $type {
            fn shape() -> Shape {
                $shape
            }

            #[inline]
            fn read(json: Json) -> Option<Self> {
                $read(json)
            }

            #[inline]
            fn write(&self, $out: ValueWriter) {
                let $value = self;
                $write
            }
        })*

        pub(super) fn scalar(id: TypeId) -> Option<Scalar> {
            None$(.or_else(|| <$type>::scalar(id)))*
        }
    };
    ($($integer:ty),*; $($rest:tt)*) => {
        tokens! {
            $($integer: Shape::Integer { min: Self::MIN as i128, max: Self::MAX as u128 }, Json::as_integer, |value, out| out.integer(*value);)*
            $($rest)*
        }
    };
}

tokens! {
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize;
    bool: Shape::Bool, Json::as_bool, |value, out| out.bool(*value);
    f32: Shape::Float { double: false }, Json::as_f32, |value, out| out.f32(*value);
    f64: Shape::Float { double: true }, Json::as_f64, |value, out| out.f64(*value);
    String: Shape::Text, text, |value, out| out.string(value);
    Cow<'static, str>: Shape::Text, text, |value, out| out.string(value);
    char: Shape::Any, character, |value, out| out.string(value.encode_utf8(&mut [0; 4]));
}

#[inline]
fn text<T: From<String>>(json: Json) -> Option<T> {
    Some(json.as_str()?.into_owned().into())
}

fn character(json: Json) -> Option<char> {
    char::from_str(&json.as_str()?).ok()
}

/// A type that is read and written as a value of another.
pub(super) struct Proxy {
    /// Registers the other type, and describes it.
    pub stand_in: fn(&mut TypeRegistry) -> &'static TypeInfo,
    pub to: fn(&dyn PartialReflect) -> Option<Box<dyn PartialReflect>>,
    /// `None` if the stand-in is no valid value of the type.
    pub from: fn(&dyn PartialReflect) -> Option<Box<dyn Reflect>>,
}

trait Proxied: Reflect + Sized {
    type StandIn: FromReflect + Typed + GetTypeRegistration;

    fn to(&self) -> Self::StandIn;
    fn from(stand_in: Self::StandIn) -> Option<Self>;

    fn proxy(id: TypeId) -> Option<Proxy> {
        (id == TypeId::of::<Self>()).then_some(Proxy {
            stand_in: |registry| {
                registry.register::<Self::StandIn>();
                Self::StandIn::type_info()
            },
            to: |value| Some(Box::new(value.try_downcast_ref::<Self>()?.to())),
            from: |stand_in| Some(Box::new(<Self as Proxied>::from(Self::StandIn::from_reflect(stand_in)?)?)),
        })
    }
}

macro_rules! proxies {
    ($($type:ty as $stand_in:ty: $to:expr, $from:expr;)*) => {
        $(impl Proxied for $type {
            type StandIn = $stand_in;

            fn to(&self) -> $stand_in {
                $to(self)
            }

            fn from(stand_in: $stand_in) -> Option<Self> {
                $from(stand_in)
            }
        })*

        pub(super) fn proxy(id: TypeId) -> Option<Proxy> {
            None$(.or_else(|| <$type>::proxy(id)))*
        }
    };
    ($($item:ty),*; $($number:ty),*; $($rest:tt)*) => {
        proxies! {
            $(BTreeSet<$item> as Vec<$item>: |set: &Self| set.iter().cloned().collect(), |items| Some(Self::from_iter(items));)*
            $(Range<$number> as [$number; 2]: |range: &Self| [range.start, range.end], |[start, end]: [$number; 2]| Some(start..end);)*
            $(RangeInclusive<$number> as [$number; 2]: |range: &Self| [*range.start(), *range.end()], |[start, end]: [$number; 2]| Some(start..=end);)*
            $($rest)*
        }
    };
}

// A direction that is already of unit length keeps its bits.
proxies! {
    Entity, String, u8, u16, u32, u64, usize, i32, i64;
    f32, f64, u32, i32, usize;
    Dir2 as Vec2: |it: &Self| it.as_vec2(), |v: Vec2| if v.is_normalized() { Some(Self::new_unchecked(v)) } else { Self::new(v).ok() };
    Dir3 as Vec3: |it: &Self| it.as_vec3(), |v: Vec3| if v.is_normalized() { Some(Self::new_unchecked(v)) } else { Self::new(v).ok() };
}
