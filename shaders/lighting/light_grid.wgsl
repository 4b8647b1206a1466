// Where the light volume's cells lie. Twin of src/lighting/light_grid.rs.

import package::bindings::grid;
import package::rust::{
    CASCADES, CASCADE_OVERLAP, CASCADE_RATIO, CASCADE_REACH, COLUMNS, Cascade, FOG_TAPER, LEVELS, Level,
};

// How many levels of each of four bands lie under an altitude.
fn band_levels_under(band: u32, altitude: f32) -> vec4f {
    return clamp((altitude - grid.band_bases[band]) * grid.band_rates[band], vec4f(0.0), grid.band_levels[band]);
}

// How many levels lie under an altitude, with the fraction.
fn level_at(altitude: f32) -> f32 {
    let under = band_levels_under(0u, altitude) + band_levels_under(1u, altitude) + band_levels_under(2u, altitude)
        + band_levels_under(3u, altitude) + band_levels_under(4u, altitude);
    return dot(under, vec4f(1.0));
}

// The cascade that serves a place. `blend` moves the borders inward, so that dithering it hides them.
fn cascade_at(place: vec2f, blend: f32) -> u32 {
    let offset = abs(place - grid.focus);
    let cells = max(offset.x, offset.y) * (1.0 + CASCADE_OVERLAP * blend) / (grid.finest_cell * CASCADE_REACH);
    return min(u32(max(ceil(log2(max(cells, 1e-3)) / log2(CASCADE_RATIO)), 0.0)), CASCADES - 1u);
}

// A place's coordinate in the texture of all cascades. Past the edge the cascade is mirrored.
fn cascade_locate(cascade: Cascade, index: u32, place: vec2f, level: f32) -> vec3f {
    let across = (place - cascade.corner) / (cascade.cell * f32(COLUMNS));
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * across));
    return vec3f(mirrored, (f32(index * LEVELS) + clamp(level, 0.5, f32(LEVELS) - 0.5)) / f32(CASCADES * LEVELS));
}

// The point at the middle of a cell.
fn cascade_centre(cascade: Cascade, cell: vec3u, level: Level) -> vec3f {
    return vec3f(cascade.corner + (vec2f(cell.xy) + 0.5) * cascade.cell, level.base + 0.5 * level.thickness).xzy;
}

// The delta-scaled optical depth of the fog straight up from an altitude.
fn fog_above(altitude: f32) -> f32 {
    let under_top = max(grid.fog.y - altitude, 0.0);
    let taper = FOG_TAPER * grid.fog.y;
    let tapered = min(under_top, taper);
    return grid.fog.x * (under_top - tapered + 0.5 * tapered * tapered / taper);
}
