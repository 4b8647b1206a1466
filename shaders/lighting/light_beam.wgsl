// The direct sunlight that each cell catches. Twin of src/lighting/light_beam.rs.
//
// Cells are taken as even boxes, both when they cast shadows and when they catch light. In each pair here, x is for a
// cell's top or bottom face and y for its sides.

import package::bindings::{building_cascade, grid_level, lighting};
import package::lighting::cascades::cascade_locate;
import package::lighting::light_grid::{cascade_around, cascade_serves, cell_centre};
import package::maths::functions::mean_transmittance;
import package::rust::{FAR, JUST_OUTSIDE, LEVELS, LIGHT_STEPS, LIGHT_STEP_GROWTH, OPAQUE};

// The beam at one cell.
struct Beam {
    // The optical depth to the middle of each face, and each one's share of the beam.
    before: vec2f,
    shares: vec2f,
    // The optical depth of the longest way through the cell.
    within: f32,
    // The mean transmittance in the cell that comes by each face.
    lit: vec2f,
    // How far short of the middle that light is scattered, as a share of the way from face to face.
    short: vec2f,
    // 1 where the shade deepens as it does in a level deck, and 0 where it deepens from the side.
    layered: f32,
}

// The delta-scaled optical depth from a point in a level toward the key light, through this cascade and the wider ones.
fn depth_through_cells(cells: texture_3d<f32>, own: u32, start: vec3f, first_level: u32) -> f32 {
    let to_light = lighting.lights[0].direction;
    let across_cell = building_cascade(own).cell / max(max(abs(to_light.x), abs(to_light.z)), 1e-4);
    var index = first_level;
    var t = 0.0;
    var depth = 0.0;
    var step = 0u;
    if index < LEVELS {
        loop {
            let level = grid_level(index);
            let boundary = level.base + select(0.0, level.thickness, to_light.y > 0.0);
            let exit = select(FAR, (boundary - start.y) / to_light.y, abs(to_light.y) > 1e-5);
            let stride = select(max(across_cell, LIGHT_STEP_GROWTH * t), FAR, level.members == 0u);
            let next = min(min(exit, t + stride), lighting.shadow_reach);
            let place = start.xz + to_light.xz * 0.5 * (t + next);
            let cascade = select(cascade_around(own, place), own, cascade_serves(own, place));
            let texel = cascade_locate(building_cascade(cascade), cascade, place, f32(index) + 0.5);
            depth += textureLoad(cells, vec3u(texel), 0).x * (next - t) / level.thickness;
            t = next;
            index = select(index, select(index - 1u, index + 1u, to_light.y > 0.0), next == exit);
            step++;
            if step >= LIGHT_STEPS || index >= LEVELS || t >= lighting.shadow_reach || depth > OPAQUE {
                break;
            }
        }
    }
    return min(depth, OPAQUE);
}

// The beam at a cell whose delta-scaled extinction is given, per metre.
fn beam_at(cells: texture_3d<f32>, own: u32, cell: vec3u, extinction: f32) -> Beam {
    let to_light = lighting.lights[0].direction;
    let centre = cell_centre(own, cell);
    let sizes = vec2f(grid_level(cell.z).thickness, building_cascade(own).cell);
    // The metres along the beam between opposite faces.
    let through = sizes / max(vec2f(abs(to_light.y), max(abs(to_light.x), abs(to_light.z))), vec2f(1e-4));
    let top = vec3f(0.0, select(-0.5, 0.5, to_light.y > 0.0) * sizes.x, 0.0);
    let side = vec3f(to_light.x, 0.0, to_light.z) * JUST_OUTSIDE * through.y;
    let before = vec2f(
        depth_through_cells(cells, own, centre + top, select(cell.z - 1u, cell.z + 1u, to_light.y > 0.0)),
        depth_through_cells(cells, own, centre + side, cell.z),
    );
    // The shadier face lightens toward the edge that it shares with the other.
    let least = min(before.x, before.y);
    let on_faces = exp(-least) * vec2f(mean_transmittance(2.0 * (before.x - least)), mean_transmittance(2.0 * (before.y - least)));

    // Rays that cut the corner between the two faces have every length up to the longest. All those through the smaller
    // face do, and as many through the larger.
    let within = extinction * min(through.x, through.y);
    let corner = min(through.x, through.y) / max(through.x, through.y);
    let cutting = corner * select((1.0 - mean_transmittance(within)) / within, 0.5 - within / 6.0, within < 0.1);
    let larger = (1.0 - corner) * mean_transmittance(within) + cutting;
    let caught = select(vec2f(cutting, larger), vec2f(larger, cutting), through.x < through.y);
    // A half, less the mean of an exponential that is cut off at the far face. Small depths take its series.
    let depths = extinction * through;
    let short = select(0.5 - 1.0 / depths + 1.0 / (exp(min(depths, vec2f(OPAQUE))) - 1.0), depths / 12.0, depths < vec2f(0.3));
    let layered = saturate((before.y - before.x) / clamp(0.5 * depths.x, 1e-4, 1.0));
    return Beam(before, through.yx / (through.x + through.y), within, on_faces * caught * f32(least < OPAQUE), short, layered);
}
