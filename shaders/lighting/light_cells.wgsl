// The light volume's medium and its direct sunlight. Twin of src/lighting/light_cells.rs.

import package::atmosphere::air::air_at;
import package::bindings::{clamped, grid, lighting, medium};
import package::lighting::light_grid::{cascade_at, cascade_centre, cascade_locate};
import package::lighting::lights::key_light;
import package::maths::functions::mean_transmittance;
import package::medium::shapes::sample::{Footprint, shape_density};
import package::medium::whole::{cloud_shape, is_sheet, obscurant_shape, sheet_at};
import package::rust::{
    AEROSOL_FORWARD, AEROSOL_SCATTERED, CELL_BLUR, CELL_CHORD, CLUMP_LEVEL, CLUMP_SHARE, CLUMP_WIDEST, COLUMNS,
    DEEPEST_CELL, FAR, FORM_PRECIPITATION, LEVELS, LIGHT_STEPS, LIGHT_STEP_GROWTH, LUMA, OPAQUE, PI, SHEET_THICKNESS,
    TENT_GAUSS, THICK_CELL,
};

// All that the relaxation needs of one cell.
struct Sources {
    // The sunlight that is scattered into each ordinate, and its mean cosine.
    sunlight: vec3f,
    mean_cosine: f32,
    // The delta-scaled optical depth to the sun.
    to_sun: f32,
    // Resistance at the west, east, north and south faces, and at the top: an ordinate passes 1 / (1 + resistance).
    faces: vec4f,
    top_face: f32,
    // The optical depth that absorbs an ordinate as it crosses the level.
    absorption: f32,
    // The transport depth across the cell's width.
    cloudiness: f32,
}

// The delta-scaled cloud in a cell, as optical depths across its level: extinction, transport and absorption.
// Light gets round cloud that fills part of a cell, so four samples are averaged as logarithms.
fn cell_depths(own: u32, cell: vec3u) -> vec4f {
    let cascade = grid.building[own];
    let level = grid.levels[cell.z];
    let centre = cascade_centre(cascade, cell, level);
    let footprint = Footprint(vec3f(1.0), FAR, CELL_BLUR * min(cascade.cell, level.thickness));
    var depths = vec3f(0.0);
    var rest = level.members;
    if rest != 0u {
        loop {
            let cloud = medium.clouds[firstTrailingBit(rest)];
            let gaps = CLUMP_SHARE * min(cascade.cell, CLUMP_WIDEST) * max(level.thickness / CLUMP_LEVEL, 1.0);
            let clumping = select(gaps, SHEET_THICKNESS, is_sheet(cloud)) * cloud.optics.delta_scale;
            var softened = 0.0;
            var corner = vec3f(-3.0, -1.0, -1.0);
            var rises = vec4f(-1.0, 3.0, -3.0, 1.0);
            var i = 0u;
            loop {
                let point = centre + corner * vec3f(cascade.cell, level.thickness, cascade.cell) / 8.0;
                var extinction = 0.0;
                if is_sheet(cloud) {
                    extinction = sheet_at(cloud, point.xz, 0.5 * cascade.cell) / SHEET_THICKNESS;
                } else if cloud.form >= FORM_PRECIPITATION {
                    extinction = shape_density(obscurant_shape(cloud, point, footprint));
                } else {
                    extinction = shape_density(cloud_shape(cloud, point, footprint));
                }
                softened += 0.25 * log(1.0 + extinction * clumping);
                rises = rises.yzwx;
                corner = vec3f(-corner.z, rises.x, corner.x);
                i++;
                if i >= 4u {
                    break;
                }
            }
            let depth = (exp(softened) - 1.0) / clumping * cloud.optics.delta_scale * level.thickness;
            depths += depth * vec3f(1.0, 1.0 - cloud.optics.scaled_albedo * cloud.optics.scaled_anisotropy, 1.0 - cloud.optics.scaled_albedo);
            rest &= rest - 1u;
            if rest == 0u {
                break;
            }
        }
    }
    return vec4f(clamp(depths, vec3f(0.0), vec3f(DEEPEST_CELL)), 0.0);
}

// The delta-scaled optical depth from a point toward the key light, through this cascade and the wider ones.
fn depth_through_cells(cells: texture_3d<f32>, own: u32, start: vec3f, first_level: u32) -> f32 {
    let to_light = lighting.lights[0].direction;
    let shortest = grid.building[own].cell / max(length(to_light.xz), 1e-4);
    var index = first_level;
    var t = 0.0;
    var depth = 0.0;
    for (var step = 0u; step < LIGHT_STEPS; step++) {
        let level = grid.levels[index];
        let boundary = level.base + select(0.0, level.thickness, to_light.y > 0.0);
        let exit = select(FAR, (boundary - start.y) / to_light.y, abs(to_light.y) > 1e-5);
        let stride = select(max(shortest, LIGHT_STEP_GROWTH * t), FAR, level.members == 0u);
        let next = min(min(exit, t + stride), lighting.shadow_reach);
        let place = start.xz + to_light.xz * 0.5 * (t + next);
        let cascade = max(cascade_at(place, 0.0), own);
        let uvw = cascade_locate(grid.building[cascade], cascade, place, f32(index) + 0.5);
        depth += textureSampleLevel(cells, clamped, uvw, 0.0).x * (next - t) / level.thickness;
        t = next;
        if next == exit {
            index = select(index - 1u, index + 1u, to_light.y > 0.0);
        }
        if index >= LEVELS || t >= lighting.shadow_reach || depth > OPAQUE {
            break;
        }
    }
    return min(depth, OPAQUE);
}

// The depths of a cell's neighbour.
fn depths_at(cells: texture_3d<f32>, own: u32, cell: vec3u, offset: vec3i) -> vec4f {
    let at = clamp(vec3i(cell) + offset, vec3i(0), vec3i(vec3u(COLUMNS, COLUMNS, LEVELS)) - 1);
    return textureLoad(cells, vec3u(at) + vec3u(0u, 0u, own * LEVELS), 0);
}

// A cell's sources. Its resistances are Eddington's, three quarters of the transport depth from its centre to the next.
fn cell_sources(cells: texture_3d<f32>, own: u32, cell: vec3u) -> Sources {
    let cascade = grid.building[own];
    let level = grid.levels[cell.z];
    let centre = cascade_centre(cascade, cell, level);
    let depths = depths_at(cells, own, cell, vec3i(0));
    let air = air_at(centre.y);
    let air_transport = (air.rayleigh.y + (AEROSOL_SCATTERED - AEROSOL_FORWARD) * air.aerosol.y) * level.thickness;
    let beside = vec4f(
        depths_at(cells, own, cell, vec3i(-1, 0, 0)).y,
        depths_at(cells, own, cell, vec3i(1, 0, 0)).y,
        depths_at(cells, own, cell, vec3i(0, -1, 0)).y,
        depths_at(cells, own, cell, vec3i(0, 1, 0)).y,
    );

    let to_light = lighting.lights[0].direction;
    let chord = 1.0 / max(abs(to_light.y), length(to_light.xz) * level.thickness / (CELL_CHORD * cascade.cell));
    var aside = TENT_GAUSS * cascade.cell * vec3f(to_light.x, 0.0, to_light.z) / max(length(to_light.xz), 1e-4);
    var lit = 0.0;
    var shadow = 0.0;
    var side = 0u;
    loop {
        let to_sun = depth_through_cells(cells, own, centre + aside, cell.z);
        let half = min(0.5 * depths.x * chord, to_sun);
        lit += select(0.0, 0.5 * exp(half - to_sun) * mean_transmittance(2.0 * half), to_sun < OPAQUE);
        shadow += 0.5 * to_sun;
        aside = -aside;
        side++;
        if side >= 2u {
            break;
        }
    }
    let optically_wide = depths.y * min(chord, cascade.cell / level.thickness);
    lit = min(lit, mean_transmittance(depths.x * chord)) * min(THICK_CELL.x / (1.0 + THICK_CELL.y * optically_wide), 1.0);
    let scattering = depths.x - depths.z - level.tint + (air.rayleigh + AEROSOL_SCATTERED * air.aerosol) * level.thickness;
    let forward = depths.x - depths.y + AEROSOL_FORWARD * air.aerosol.y * level.thickness;
    let faces = 0.75 * (0.5 * (depths.y + beside) + air_transport) * cascade.cell / level.thickness;
    let above = depths_at(cells, own, cell, vec3i(0, 0, 1)).y;
    let top_face = 0.75 * (0.5 * (depths.y + above) + air_transport);
    let cloudiest = max(depths.y, max(above, depths_at(cells, own, cell, vec3i(0, 0, -1)).y));
    return Sources(
        key_light(centre) * lit * scattering / (2.0 * PI),
        forward / max(dot(scattering, LUMA), 1e-9),
        shadow,
        min(faces, vec4f(DEEPEST_CELL)),
        top_face,
        2.0 * depths.z,
        min(cloudiest * cascade.cell / level.thickness, DEEPEST_CELL),
    );
}
