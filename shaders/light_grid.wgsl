// Where the light volume's cells lie. Twin of src/light_grid.rs.

fn band_levels_under(band: u32, altitude: f32) -> vec4f {
    return clamp((altitude - grid.band_bases[band]) * grid.band_rates[band], vec4f(0.0), grid.band_levels[band]);
}

fn level_at(altitude: f32) -> f32 {
    let under = band_levels_under(0u, altitude) + band_levels_under(1u, altitude) + band_levels_under(2u, altitude)
        + band_levels_under(3u, altitude) + band_levels_under(4u, altitude);
    return dot(under, vec4f(1.0));
}

fn cascade_at(place: vec2f, blend: f32) -> u32 {
    let offset = abs(place - grid.focus);
    let cells = max(offset.x, offset.y) * (1.0 + 0.3 * blend) / (grid.finest_cell * CASCADE_REACH);
    return min(u32(max(ceil(log2(max(cells, 1e-3)) / log2(CASCADE_RATIO)), 0.0)), CASCADES - 1u);
}

fn cascade_locate(cascade: Cascade, index: u32, place: vec2f, level: f32) -> vec3f {
    let across = (place - cascade.corner) / (cascade.cell * f32(COLUMNS));
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * across));
    return vec3f(mirrored, (f32(index * LEVELS) + clamp(level, 0.5, f32(LEVELS) - 0.5)) / f32(CASCADES * LEVELS));
}

fn cascade_centre(cascade: Cascade, cell: vec3u, level: Level) -> vec3f {
    return vec3f(cascade.corner + (vec2f(cell.xy) + 0.5) * cascade.cell, level.base + 0.5 * level.thickness).xzy;
}

fn fog_above(altitude: f32) -> f32 {
    let under_top = max(grid.fog.y - altitude, 0.0);
    let taper = FOG_TAPER * grid.fog.y;
    let tapered = min(under_top, taper);
    return grid.fog.x * (under_top - tapered + 0.5 * tapered * tapered / taper);
}
