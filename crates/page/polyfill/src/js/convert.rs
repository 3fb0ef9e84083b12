//! Rust values as JavaScript values and back, and typed views of plain JavaScript objects.

use wasm_bindgen::JsValue;

use super::Value;

pub trait ToJs {
    fn to_js(self) -> Value;
}

pub trait FromJs {
    fn from_js(value: Value) -> Self;
}

impl ToJs for Value {
    fn to_js(self) -> Value {
        self
    }
}

impl ToJs for &'static str {
    fn to_js(self) -> Value {
        Value::literal(self)
    }
}

impl ToJs for bool {
    fn to_js(self) -> Value {
        Value::permanent(JsValue::from_bool(self))
    }
}

impl ToJs for f64 {
    fn to_js(self) -> Value {
        Value::scoped(self.into())
    }
}

impl ToJs for u32 {
    fn to_js(self) -> Value {
        f64::from(self).to_js()
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(self) -> Value {
        self.map_or(super::undefined(), T::to_js)
    }
}

impl FromJs for Value {
    fn from_js(value: Value) -> Self {
        value
    }
}

impl FromJs for bool {
    fn from_js(value: Value) -> Self {
        value.truthy()
    }
}

impl FromJs for f64 {
    fn from_js(value: Value) -> Self {
        value.number().unwrap_or(0.0)
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: Value) -> Self {
        value.present().map(T::from_js)
    }
}

/// A list of values of any types that convert: the arguments of a call.
macro_rules! args {
    ($($value:expr),* $(,)?) => { &[$($crate::js::ToJs::to_js($value)),*] };
}
pub(crate) use args;

/// A view of a JavaScript object that is a [`Value`] and nothing more.
///
/// Only [`record!`] implements it: callbacks rely on the `repr(transparent)` that the macro adds.
pub trait Record: ToJs + Copy {}

/// Declares a typed view of a plain object. `field / setter: Type` reads and writes the property `field`.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident $(/ $setter:ident)?: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(pub $crate::js::Value);

        impl $crate::js::Record for $name {}

        impl $crate::js::ToJs for $name {
            fn to_js(self) -> $crate::js::Value {
                self.0
            }
        }

        impl $crate::js::FromJs for $name {
            fn from_js(value: $crate::js::Value) -> Self {
                Self(value)
            }
        }

        #[allow(dead_code, reason = "some fields are written here and read only by the guard")]
        impl $name {$(
            $(#[$field_doc])*
            pub fn $field(self) -> $type {
                $crate::js::FromJs::from_js(self.0.field(stringify!($field)))
            }

            $crate::js::record!(@setter $field $($setter)?: $type);
        )*}
    };
    (@setter $field:ident: $type:ty) => {};
    (@setter $field:ident $setter:ident: $type:ty) => {
        pub fn $setter(self, value: $type) -> Self {
            Self(self.0.set_field(stringify!($field), $crate::js::ToJs::to_js(value)))
        }
    };
}
pub(crate) use record;
