//! The clear air, and the sun, moon and stars beyond it.

pub mod air;
pub mod air_steps;
pub mod air_tables;
pub mod discs;
pub mod moon;
