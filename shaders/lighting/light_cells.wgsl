// The light volume's medium, and its sources of light. Twin of src/lighting/light_cells.rs.

import package::bindings::{NO_OBSCURANTS, ONLY_GENERA, building_cascade, grid_level, lighting, medium};
import package::lighting::cascades::{cascade_columns, cascade_texel};
import package::lighting::light_beam::beam_at;
import package::lighting::light_grid::cell_centre;
import package::lighting::lights::key_light;
import package::medium::shapes::sample::{Footprint, shape_density};
import package::medium::whole::{cloud_shape, falling_of, is_sheet, obscurant_shape, sheet_at, slot_of, volume_at};
import package::rust::{
    AHEAD_CELLS, AHEAD_SPANS, CELL_BLUR, CLUMP_LEVEL, CLUMP_WIDEST, DEEPEST_CELL, FAR, FORM_GRID, FORM_PRECIPITATION,
    LEVELS, NARROWEST_GRID, PI, SHADOW_SCALE, SHEET_THICKNESS, SMALL_CLOUD,
};

// All that the relaxation needs of one cell.
struct Sources {
    // The sunlight that is scattered into each ordinate, and its first moments along the beam's climb and bearing.
    sunlight: vec3f,
    moments: vec2f,
    // The share of the sun that gets through the cell.
    passed_sun: f32,
    // Resistance at the west, east, north and south faces, and at the top: an ordinate passes 1 / (1 + resistance).
    faces: vec4f,
    top_face: f32,
    // The optical depth that absorbs an ordinate as it crosses the level.
    absorption: f32,
}

// What the store needs of it besides.
struct Appearance {
    // The key light's shadow, as it is filtered.
    shadow: f32,
    // The share of the sun that is scattered more than once within a clump, which the solver does not see.
    trapped: f32,
    // The resistance from its middle to its top.
    inner: f32,
    // The transport depth across its width.
    cloudiness: f32,
}

struct Cell {
    sources: Sources,
    appearance: Appearance,
}

// The scattered sunlight's first moment.
fn source_moment(sources: Sources) -> vec3f {
    let to_light = lighting.lights[0].direction;
    let bearing = to_light.xz / max(length(to_light.xz), 1e-9);
    return -sources.moments.yxy * vec3f(bearing.x, select(-1.0, 1.0, to_light.y > 0.0), bearing.y);
}

// The delta-scaled cloud in a cell, as optical depths across its level: extinction, transport and absorption.
// Light gets round cloud that fills part of a cell, so four samples are averaged as logarithms. Last is their mean.
fn cell_depths(own: u32, cell: vec3u) -> vec4f {
    let cascade = building_cascade(own);
    let level = grid_level(cell.z);
    let centre = cell_centre(own, cell);
    let footprint = Footprint(vec3f(1.0), FAR, CELL_BLUR * min(cascade.cell, level.thickness), 0.0);
    var depths = vec4f(0.0);
    var rest = level.members;
    if rest != 0u {
        loop {
            let volume = volume_at(firstTrailingBit(rest));
            let cloud = volume.cloud;
            let falling = falling_of(cloud);
            let gaps = min(lighting.fitted.clump_cells * cascade.cell * max(level.thickness / CLUMP_LEVEL, 1.0), CLUMP_WIDEST * cloud.scale);
            let clumping = select(gaps, SHEET_THICKNESS, is_sheet(cloud)) * cloud.optics.delta_scale;
            var softened = 0.0;
            var mean = 0.0;
            var corner = vec3f(-3.0, -1.0, -1.0);
            var rises = vec4f(-1.0, 3.0, -3.0, 1.0);
            var i = 0u;
            loop {
                let point = centre + corner * vec3f(cascade.cell, level.thickness, cascade.cell) / 8.0;
                var extinction = 0.0;
                if is_sheet(cloud) {
                    extinction = sheet_at(cloud, point.xz, 0.5 * cascade.cell) / SHEET_THICKNESS;
                } else if !NO_OBSCURANTS && cloud.form >= FORM_PRECIPITATION {
                    extinction = shape_density(obscurant_shape(cloud, falling, point, footprint));
                } else {
                    extinction = shape_density(cloud_shape(volume, point, footprint));
                }
                mean += 0.25 * extinction;
                softened += 0.25 * log(1.0 + extinction * clumping);
                rises = rises.yzwx;
                corner = vec3f(-corner.z, rises.x, corner.x);
                i++;
                if i >= 4u {
                    break;
                }
            }
            let optics = cloud.optics;
            let kinds = vec3f(1.0, 1.0 - optics.scaled_albedo * optics.scaled_anisotropy, 1.0 - optics.scaled_albedo);
            let size = medium.grids[slot_of(cloud)].size;
            let is_too_small = !ONLY_GENERA && cloud.form == FORM_GRID && max(size.x, size.z) < NARROWEST_GRID * cascade.cell;
            depths += vec4f((exp(softened) - 1.0) / clumping * kinds, mean) * optics.delta_scale * level.thickness * f32(!is_too_small);
            rest &= rest - 1u;
            if rest == 0u {
                break;
            }
        }
    }
    return clamp(depths, vec4f(0.0), vec4f(DEEPEST_CELL));
}

// The depths of a cell's neighbour.
fn depths_at(cells: texture_3d<f32>, own: u32, cell: vec3u, offset: vec3i) -> vec4f {
    let last = vec3i(vec3u(vec2u(cascade_columns(own)), LEVELS)) - 1;
    return textureLoad(cells, cascade_texel(own) + vec3u(clamp(vec3i(cell) + offset, vec3i(0), last)), 0);
}

// A cell's sources. Its resistances are Eddington's, three quarters of the transport depth from its middle to the next.
fn cell_sources(cells: texture_3d<f32>, own: u32, cell: vec3u) -> Cell {
    let level = grid_level(cell.z);
    let to_light = lighting.lights[0].direction;
    let depths = depths_at(cells, own, cell, vec3i(0));
    let widths = building_cascade(own).cell / level.thickness;
    let beside = vec4f(
        depths_at(cells, own, cell, vec3i(-1, 0, 0)).y,
        depths_at(cells, own, cell, vec3i(1, 0, 0)).y,
        depths_at(cells, own, cell, vec3i(0, -1, 0)).y,
        depths_at(cells, own, cell, vec3i(0, 1, 0)).y,
    );
    let above = depths_at(cells, own, cell, vec3i(0, 0, 1)).y;
    let below = depths_at(cells, own, cell, vec3i(0, 0, -1)).y;

    let beam = beam_at(cells, own, cell, depths.x / level.thickness);
    let lit = beam.lit.x + beam.lit.y;
    let sunlit = dot(exp(-beam.before), beam.shares);
    let scattering = depths.x - depths.z - level.tint + level.air_scattering;
    let mean_cosine = (depths.x - depths.y + level.air_scattering.y - level.air_transport) / max(scattering.y, 1e-9);
    let away = -to_light.xz / max(length(to_light.xz), 1e-9);
    var ahead = 0.0;
    for (var tap = 0u; tap < 3u; tap++) {
        ahead += depths_at(cells, own, cell, vec3i(vec2i(round(away * AHEAD_CELLS[tap])), 0)).y * AHEAD_SPANS[tap] * widths;
    }
    let crossing = 1.5 + lighting.fitted.beam_level * (1.0 - beam.layered) * exp(-ahead * ahead / (SMALL_CLOUD * SMALL_CLOUD));
    let lowness = 1.0 - abs(to_light.y);
    let escaping = lighting.fitted.grazing_escape * beam.layered * lowness * lowness * lowness;
    let forward = mean_cosine * vec2f(1.5 * abs(to_light.y) - escaping, crossing * length(to_light.xz));
    // Light that is scattered short of the middle is a source there plus a dipole, which sends more of it back out.
    let dipole = 1.5 * depths.y * vec2f(1.0, widths) * beam.short * beam.lit / max(lit, 1e-20);
    let sources = Sources(
        key_light(cell_centre(own, cell)) * lit * scattering / (2.0 * PI),
        forward - dipole,
        sunlit * exp(-beam.within),
        min(0.75 * (0.5 * (depths.y + beside) + level.air_transport) * widths, vec4f(DEEPEST_CELL)),
        0.75 * (0.5 * (depths.y + above) + level.air_transport),
        2.0 * (depths.z + level.air_absorption),
    );
    let appearance = Appearance(
        dot(exp(-(beam.before + min(0.5 * beam.within, level.own_shadow)) / SHADOW_SCALE), beam.shares),
        sunlit * saturate((depths.w - depths.x) / max(depths.w, 1e-4)) * (1.0 - depths.z / max(depths.x, 1e-9)),
        0.375 * depths.y,
        // The clear cell over or under a cloud holds just what leaves it, so it counts as cloudy too.
        min(max(depths.y, max(above, below)) * widths, DEEPEST_CELL),
    );
    return Cell(sources, appearance);
}
