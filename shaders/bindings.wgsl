// What every pass that touches the sky can read: group 0 in the order of src/gpu/sky_tables.rs, and the finished
// light volume. A host's shaders get a few of them in a group of the host's choosing.
//
// Costly loops in these shaders test at their end. A software driver runs a loop's whole body for the failing test too.

import package::given::HOST_GROUP;
import package::rust::{Cascade, Level, Light, LightGrid, Lighting, MediumData};

// These leave out of a shader what the sky does not need; see `Medium::intricacy`.
// No masks, grids, uniform slabs or Perlin sheets.
override ONLY_GENERA = false;
// No overlaps either, and at most three clouds, of which at most one is fog or precipitation.
override SEPARATE_GENERA = false;
// Not even that one.
override NO_OBSCURANTS = false;

@group(0) @binding(0) var<uniform> medium: MediumData;
@if(!HOST && !HOISTED_UNIFORMS) @group(0) @binding(1) var<uniform> lighting: Lighting;
@if(!HOST && !HOISTED_UNIFORMS) @group(0) @binding(2) var<uniform> grid: LightGrid;
@group(0) @binding(3) var tiled: sampler;
@if(!HOST) @group(0) @binding(4) var clamped: sampler;
@group(0) @binding(5) var climate_pattern: texture_2d<f32>;
@group(0) @binding(6) var weather_pattern: texture_2d<f32>;
@group(0) @binding(7) var billow_pattern: texture_3d<f32>;
@group(0) @binding(8) var fibre_pattern: texture_2d<f32>;
@group(0) @binding(9) var phase_table: texture_2d<f32>;
@group(0) @binding(10) var air_depth: texture_2d<f32>;
@group(0) @binding(11) var air_glow: texture_2d<f32>;
@group(0) @binding(12) var masks: texture_2d_array<f32>;
@group(0) @binding(13) var grids: texture_3d<f32>;
@if(!HOST) @group(1) @binding(0) var radiance_volume: texture_3d<f32>;
@if(!HOST) @group(1) @binding(1) var flux_volume: texture_3d<f32>;

@if(HOST) @group(HOST_GROUP) @binding(1) var<uniform> lighting: Lighting;
@if(HOST) @group(HOST_GROUP) @binding(2) var<uniform> grid: LightGrid;
@if(HOST) @group(HOST_GROUP) @binding(3) var clamped: sampler;
@if(HOST) @group(HOST_GROUP) @binding(4) var radiance_volume: texture_3d<f32>;
@if(HOST) @group(HOST_GROUP) @binding(5) var flux_volume: texture_3d<f32>;

// See `Workarounds::hoisted_uniforms`. The copies stay in registers only while every index into them is a constant, so
// their tables are read through the functions below.
@if(HOISTED_UNIFORMS) @group(0) @binding(1) var<uniform> bound_lighting: Lighting;
@if(HOISTED_UNIFORMS) @group(0) @binding(2) var<uniform> bound_grid: LightGrid;
@if(HOISTED_UNIFORMS) var<private> lighting: Lighting;
@if(HOISTED_UNIFORMS) var<private> grid: LightGrid;

// Every compute pass that reads `lighting` or `grid` calls this first, before any branch.
fn hoist_uniforms() {
    @if(HOISTED_UNIFORMS) {
        lighting = bound_lighting;
        grid = bound_grid;
    }
}

// The key light, or the second one.
fn light_source(index: u32) -> Light {
    @if(HOISTED_UNIFORMS) return bound_lighting.lights[index];
    @if(!HOISTED_UNIFORMS) return lighting.lights[index];
}

// A level of the light volume.
fn grid_level(index: u32) -> Level {
    @if(HOISTED_UNIFORMS) return bound_grid.levels[index];
    @if(!HOISTED_UNIFORMS) return grid.levels[index];
}

// Where a cascade's finished light lies.
fn drawn_cascade(index: u32) -> Cascade {
    @if(HOISTED_UNIFORMS) return bound_grid.drawn[index];
    @if(!HOISTED_UNIFORMS) return grid.drawn[index];
}

// Where its next light is being worked out.
fn building_cascade(index: u32) -> Cascade {
    @if(HOISTED_UNIFORMS) return bound_grid.building[index];
    @if(!HOISTED_UNIFORMS) return grid.building[index];
}
