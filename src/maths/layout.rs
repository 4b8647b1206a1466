//! Structs and constants that Rust declares and WGSL shares, so that the two cannot drift apart.

use encase::{ShaderType, internal::WriteInto};
use glam::{Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use std::collections::BTreeMap;

/// The WGSL declarations of structs, by name.
pub type Declarations = BTreeMap<&'static str, String>;

/// A type with a counterpart in WGSL.
pub trait Wgsl {
    /// Its name there. It also adds the declaration of each struct that it is made of.
    fn declare(structs: &mut Declarations) -> String;
}

macro_rules! built_in {
    ($($type:ty = $name:literal),*) => {
        $(impl Wgsl for $type { fn declare(_: &mut Declarations) -> String { $name.into() } })*
    };
}
built_in!(f32 = "f32", u32 = "u32", Vec2 = "vec2f", Vec3 = "vec3f", Vec4 = "vec4f", Mat4 = "mat4x4f");
built_in!(UVec2 = "vec2u", UVec4 = "vec4u");

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    fn declare(structs: &mut Declarations) -> String {
        format!("array<{}, {N}>", T::declare(structs))
    }
}

/// Declares a struct that the shaders also get. A field that is itself such a struct must start on 16 bytes, as it does
/// if it holds a `Vec3` or `Vec4`.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Zeroable, encase::ShaderType)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        impl $crate::maths::layout::Wgsl for $name {
            fn declare(structs: &mut $crate::maths::layout::Declarations) -> String {
                let fields = [$(format!("{}: {},", stringify!($field), <$type>::declare(structs))),*];
                structs.insert(stringify!($name), format!("struct {} {{ {} }}\n", stringify!($name), fields.concat()));
                stringify!($name).into()
            }
        }
    };
}
pub(crate) use shared_struct;

/// A shared struct as the shaders read it.
pub fn shader_bytes(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut buffer = encase::StorageBuffer::new(Vec::new());
    buffer.write(value).expect("a vector grows to fit");
    buffer.into_inner()
}

/// A constant as WGSL spells it.
pub trait Literal {
    fn literal(&self) -> String;
}

macro_rules! literal {
    ($($type:ty => |$value:ident| $text:expr),*) => {
        $(impl Literal for $type { fn literal(&self) -> String { let $value = self; $text } })*
    };
}
literal!(
    f32 => |value| format!("{value:?}f"),
    u32 => |value| format!("{value}u"),
    Vec2 => |value| format!("vec2f{:?}", (value.x, value.y)),
    Vec3 => |value| format!("vec3f{:?}", (value.x, value.y, value.z)),
    Vec4 => |value| format!("vec4f{:?}", (value.x, value.y, value.z, value.w)),
    UVec3 => |value| format!("vec3u{:?}", (value.x, value.y, value.z))
);

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn literal(&self) -> String {
        format!("array({})", self.each_ref().map(T::literal).join(", "))
    }
}

/// Declares a file's constants that the shaders also get. `wgsl_constants` then gives them as WGSL.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        pub fn wgsl_constants() -> String {
            use $crate::maths::layout::Literal;
            [$(format!("const {} = {};\n", stringify!($name), $name.literal())),*].concat()
        }
    };
}
pub(crate) use shared_constants;
