//! From pixels to rays, and from light to a display.

pub mod lens;
pub mod tone;
