// The light volume's cascades: squares of columns, and where each lies in its textures.
// Twin of src/lighting/cascades.rs.

import package::rust::{COLUMNS, Cascade, LEVELS, LOCAL_COLUMNS, NESTED};

const VOLUME_SIZE = vec3u(COLUMNS, COLUMNS, (NESTED + 1u) * LEVELS);

// The columns along a side of a cascade.
fn cascade_columns(index: u32) -> u32 {
    return select(LOCAL_COLUMNS, COLUMNS, index < NESTED);
}

// The texel of a cascade's first cell.
fn cascade_texel(index: u32) -> vec3u {
    let local = max(index, NESTED) - NESTED;
    let across = COLUMNS / LOCAL_COLUMNS;
    return vec3u(local % across * LOCAL_COLUMNS, local / across * LOCAL_COLUMNS, min(index, NESTED) * LEVELS);
}

// A place's coordinate in the textures, in texels. Past its edge the cascade is mirrored.
fn cascade_locate(cascade: Cascade, index: u32, place: vec2f, level: f32) -> vec3f {
    let columns = f32(cascade_columns(index));
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * (place - cascade.corner) / (cascade.cell * columns)));
    return vec3f(cascade_texel(index)) + clamp(vec3f(mirrored * columns, level), vec3f(0.5), vec3f(columns, columns, f32(LEVELS)) - 0.5);
}

// Whether a grid's cascade holds a place, inside the ring of columns that is its boundary.
fn cascade_holds(cascade: Cascade, place: vec2f) -> bool {
    let half = 0.5 * f32(LOCAL_COLUMNS);
    return all(abs((place - cascade.corner) / cascade.cell - half) < vec2f(half - 1.0));
}
