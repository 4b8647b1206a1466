//! How each type of scene field is read from TOML and checked.

use super::limits::MAX_VERTICES;
use super::region::is_polygon;
use super::value::Value;
use glam::{DVec2, DVec3};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use toml::Value as Toml;

pub type Range = RangeInclusive<f64>;
pub type Parsed<T> = Result<T, String>;

/// A type that a scene key can have.
pub trait Field: Sized {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self>;
    /// `None` leaves the key out.
    fn value(&self) -> Option<Value>;
}

/// The nearest of `names` if one is near, or else all of them.
pub fn suggest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), name);
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
        _ => format!("expected one of {}", names.join(", ")),
    }
}

/// An enum whose variants are words in a file or on the command line, in any letter case.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its word.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> std::result::Result<Self, String> {
                Self::ALL.iter().copied().find(|one| one.name().eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
                    format!("`{word}` is unknown; {}", $crate::scene::field::suggest(word, [$($word),*]))
                })
            }
        }

        impl $crate::scene::field::Field for $name {
            fn read(toml: &toml::Value, _: &$crate::scene::field::Range) -> std::result::Result<Self, String> {
                $crate::scene::field::text(toml)?.parse()
            }

            fn value(&self) -> Option<$crate::scene::value::Value> {
                Some($crate::scene::value::Value::Text(self.name().into()))
            }
        }
    };
}
pub(crate) use choice;

pub fn text(toml: &Toml) -> Parsed<&str> {
    toml.as_str().ok_or_else(|| format!("expected text in quotes, found {toml}"))
}

fn is_none(toml: &Toml) -> bool {
    toml.as_str().is_some_and(|word| word.eq_ignore_ascii_case("none"))
}

pub fn number(toml: &Toml) -> Option<f64> {
    toml.as_float().or(toml.as_integer().map(|whole| whole as f64))
}

fn numbers<const N: usize>(toml: &Toml, range: &Range) -> Parsed<[f64; N]> {
    let items = toml.as_array().map_or(&[][..], Vec::as_slice);
    let values: Vec<f64> = items.iter().map(|item| f64::read(item, range)).collect::<Parsed<_>>()?;
    values.try_into().map_err(|_| format!("expected {N} numbers in square brackets, found {toml}"))
}

impl Field for f64 {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        number(toml)
            .filter(|value| range.contains(value))
            .ok_or_else(|| format!("expected a number from {} to {}, found {toml}", range.start(), range.end()))
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Number(*self))
    }
}

impl Field for u32 {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        let value = f64::read(toml, range)?;
        if value.fract() == 0.0 { Ok(value as u32) } else { Err(format!("expected a whole number, found {toml}")) }
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Whole(*self))
    }
}

impl Field for bool {
    fn read(toml: &Toml, _: &Range) -> Parsed<Self> {
        toml.as_bool()
            .or_else(|| toml.as_str()?.to_lowercase().parse().ok())
            .ok_or_else(|| format!("expected true or false, found {toml}"))
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Flag(*self))
    }
}

impl Field for DVec3 {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        let is_colour = *range == (0.0..=1.0);
        if is_colour && !toml.is_array() {
            return f64::read(toml, range).map(Self::splat);
        }
        numbers(toml, range).map(Self::from_array)
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Triple(*self))
    }
}

impl Field for DVec2 {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        numbers(toml, range).map(Self::from_array)
    }

    fn value(&self) -> Option<Value> {
        Some(Value::Pair(*self))
    }
}

/// A region; empty is everywhere.
impl Field for Vec<DVec2> {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        let expected = || format!("expected 3 to {MAX_VERTICES} points [x, z] that do not all lie on one line");
        if is_none(toml) {
            return Ok(Vec::new());
        }
        let items = toml.as_array().filter(|items| items.len() <= MAX_VERTICES).ok_or_else(expected)?;
        let points: Self = items.iter().map(|item| DVec2::read(item, range)).collect::<Parsed<_>>()?;
        if is_polygon(&points) || points.is_empty() { Ok(points) } else { Err(expected()) }
    }

    fn value(&self) -> Option<Value> {
        (!self.is_empty()).then(|| Value::Points(self.clone()))
    }
}

impl Field for PathBuf {
    fn read(toml: &Toml, _: &Range) -> Parsed<Self> {
        text(toml).map(Self::from)
    }

    fn value(&self) -> Option<Value> {
        // Every system reads a forward slash, so a scene saved on Windows opens elsewhere.
        Some(Value::Text(self.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")))
    }
}

/// The word `none` clears an optional key.
impl<T: Field> Field for Option<T> {
    fn read(toml: &Toml, range: &Range) -> Parsed<Self> {
        if is_none(toml) { Ok(None) } else { T::read(toml, range).map(Some) }
    }

    fn value(&self) -> Option<Value> {
        self.as_ref()?.value()
    }
}
