//! The repeating patterns that the genera are cut from. They are the same for every seed, which moves through them.

pub mod billows;
pub mod fields;
pub mod patterns;
pub mod streaks;
pub mod weather;
