// Where the light volume's cells lie. Twin of src/lighting/light_grid.rs.

import package::bindings::{ONLY_GENERA, SEPARATE_GENERA, building_cascade, drawn_cascade, grid, grid_level};
import package::lighting::cascades::cascade_holds;
import package::rust::{CASCADE_OVERLAP, CASCADE_RATIO, CASCADE_REACH, FOG_TAPER, LOCAL_BLEND, NESTED};

// How many levels of each of four bands lie under an altitude. `band` is a constant at each call.
fn band_levels_under(band: u32, altitude: f32) -> vec4f {
    return clamp((altitude - grid.band_bases[band]) * grid.band_rates[band], vec4f(0.0), grid.band_levels[band]);
}

// How many levels lie under an altitude, with the fraction.
fn level_at(altitude: f32) -> f32 {
    var under = band_levels_under(0u, altitude) + band_levels_under(1u, altitude);
    // Those eight bands hold all of a simple sky; see `FEW_CLOUDS`.
    var has_more_bands = true;
    @if(!HOST) {
        has_more_bands = !SEPARATE_GENERA;
    }
    if has_more_bands {
        under += band_levels_under(2u, altitude) + band_levels_under(3u, altitude) + band_levels_under(4u, altitude);
    }
    return dot(under, vec4f(1.0));
}

// The nested cascade that serves a place. `blend` moves the borders inward: dither in 0..1 hides them, and more picks a
// wider cascade.
fn nested_at(place: vec2f, blend: f32) -> u32 {
    let cells = max(abs(place.x), abs(place.y)) * (1.0 + CASCADE_OVERLAP * blend) / (grid.finest_cell * CASCADE_REACH);
    return min(u32(max(ceil(log2(max(cells, 1e-3)) / log2(CASCADE_RATIO)), 0.0)), NESTED - 1u);
}

// The same among those that are ready, or a grid's own cascade where that is finer.
fn cascade_at(place: vec2f, blend: f32) -> u32 {
    var best = max(nested_at(place, blend), grid.finest_ready);
    @if(!HOST) if ONLY_GENERA {
        return best;
    }
    for (var index = NESTED + 1u; index < NESTED + 2u * grid.local_count && blend < LOCAL_BLEND; index += 2u) {
        let cascade = drawn_cascade(index);
        best = select(best, index, cascade.cell < drawn_cascade(best).cell && cascade_holds(cascade, place));
    }
    return best;
}

// The cascade that lies round `own` at a place. It gives the first guess, the boundary, and the shadows from outside.
fn cascade_around(own: u32, place: vec2f) -> u32 {
    if own < NESTED {
        return min(max(nested_at(place, 0.0), own + 1u), NESTED - 1u);
    }
    let is_fine = (own - NESTED) % 2u == 1u;
    return select(nested_at(place, 0.0), own - 1u, is_fine && cascade_holds(building_cascade(own - 1u), place));
}

// Whether the cells of `own` serve a place.
fn cascade_serves(own: u32, place: vec2f) -> bool {
    return select(cascade_holds(building_cascade(own), place), nested_at(place, 0.0) <= own, own < NESTED);
}

// The point at the middle of a cell of a cascade that is being built.
fn cell_centre(own: u32, cell: vec3u) -> vec3f {
    let cascade = building_cascade(own);
    let level = grid_level(cell.z);
    return vec3f(cascade.corner + (vec2f(cell.xy) + 0.5) * cascade.cell, level.base + 0.5 * level.thickness).xzy;
}

// The delta-scaled optical depth of the fog straight up from an altitude.
fn fog_above(altitude: f32) -> f32 {
    let under_top = max(grid.fog.y - altitude, 0.0);
    let taper = FOG_TAPER * grid.fog.y;
    let tapered = min(under_top, taper);
    return grid.fog.x * (under_top - tapered + 0.5 * tapered * tapered / taper);
}
