//! Light: the light volume that solves multiple scattering, shading, aerial perspective, and exposure.

pub mod aerial_perspective;
pub mod air_shade;
pub mod cascades;
pub mod environment;
pub mod exposure;
pub mod fitted;
pub mod light_beam;
pub mod light_cells;
pub mod light_grid;
pub mod light_solver;
pub mod light_store;
pub mod light_volume;
pub mod lights;
pub mod shade;
pub mod shade_grid;
pub mod sheet_light;
pub mod sun_path;
