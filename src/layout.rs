//! Structs and constants that Rust declares and WGSL shares, so that the two cannot drift apart.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

/// A type with a counterpart in WGSL.
pub trait Wgsl {
    fn name() -> String;
}

macro_rules! named {
    ($($type:ty = $name:literal),*) => { $(impl Wgsl for $type { fn name() -> String { $name.into() } })* };
}
named!(f32 = "f32", u32 = "u32", Vec2 = "vec2f", Vec3 = "vec3f", Vec4 = "vec4f", UVec2 = "vec2u", UVec4 = "vec4u");
named!(glam::Mat4 = "mat4x4f");

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }
}

/// A struct's name and size, and each field's name, WGSL type and offset.
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<(&'static str, String, usize)>,
}

impl Layout {
    /// The struct in WGSL, with each field's size spelled out so that every offset is Rust's.
    pub fn declaration(&self) -> String {
        let ends = self.fields.iter().skip(1).map(|field| field.2).chain([self.size]);
        let fields = self
            .fields
            .iter()
            .zip(ends)
            .map(|((name, kind, start), end)| format!("@size({}) {name}: {kind},", end - start));
        format!("struct {} {{ {} }}\n", self.name, fields.collect::<String>())
    }
}

/// Declares a plain-data struct that the shaders also get.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        impl $crate::layout::Wgsl for $name {
            fn name() -> String {
                stringify!($name).into()
            }
        }

        impl $name {
            pub fn layout() -> $crate::layout::Layout {
                $crate::layout::Layout {
                    name: stringify!($name),
                    size: size_of::<Self>(),
                    fields: vec![$((
                        stringify!($field),
                        <$type as $crate::layout::Wgsl>::name(),
                        std::mem::offset_of!(Self, $field),
                    )),*],
                }
            }
        }
    };
}
pub(crate) use shared_struct;

/// A constant as WGSL spells it.
pub trait Literal {
    fn literal(&self) -> String;
}

macro_rules! literal {
    ($($type:ty => |$value:ident| $text:expr),*) => { $(impl Literal for $type { fn literal(&self) -> String { let $value = self; $text } })* };
}
literal!(
    f32 => |value| format!("{value:?}f"),
    f64 => |value| format!("{value:?}f"),
    u32 => |value| format!("{value}u"),
    usize => |value| format!("{value}u"),
    Vec2 => |value| format!("vec2f{:?}", (value.x, value.y)),
    Vec3 => |value| format!("vec3f{:?}", (value.x, value.y, value.z)),
    Vec4 => |value| format!("vec4f{:?}", (value.x, value.y, value.z, value.w))
);

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn literal(&self) -> String {
        format!("array({})", self.each_ref().map(T::literal).join(", "))
    }
}
