// What every pass that touches the sky can read, in the order of src/gpu/sky_tables.rs.
//
// Costly loops in these passes test at their end. A software driver runs a loop's whole body for the failing test too.

// These leave out of a shader what the sky does not need; see `Medium::intricacy`.
override ONLY_GENERA = false;
override NO_OVERLAPS = false;

@group(0) @binding(0) var<uniform> medium: MediumData;
@group(0) @binding(1) var<uniform> lighting: Lighting;
@group(0) @binding(2) var<uniform> grid: LightGrid;
@group(0) @binding(3) var tiled: sampler;
@group(0) @binding(4) var clamped: sampler;
@group(0) @binding(5) var climate_pattern: texture_2d<f32>;
@group(0) @binding(6) var weather_pattern: texture_2d<f32>;
@group(0) @binding(7) var billow_pattern: texture_3d<f32>;
@group(0) @binding(8) var fibre_pattern: texture_2d<f32>;
@group(0) @binding(9) var phase_table: texture_2d<f32>;
@group(0) @binding(10) var air_depth: texture_2d<f32>;
@group(0) @binding(11) var air_glow: texture_2d<f32>;
@group(0) @binding(12) var masks: texture_2d_array<f32>;
@group(0) @binding(13) var grids: texture_3d<f32>;
