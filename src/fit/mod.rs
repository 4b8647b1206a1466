//! Fits `lighting/fitted.rs` to the path tracer on random skies, and reports the error on others.
//! docs/accuracy.md says how to run it.

mod least_squares;
mod skies;
