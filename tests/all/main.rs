//! The integration tests, in one binary so that they link once and share one renderer.

mod accuracy;
mod air;
mod clean_pictures;
mod command_line;
mod docs;
mod embedding;
mod exports;
mod geometry;
mod golden;
mod hard_cases;
mod imports;
mod keeping_work;
mod layers;
mod metar;
mod parity;
mod real_time;
mod saving;
mod scene_file;
mod steady_light;
mod support;
mod weather;
#[cfg(target_os = "linux")]
mod window;
