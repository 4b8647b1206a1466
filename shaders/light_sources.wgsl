// Light volume, second pass: direct sunlight and face resistances, and a first guess from the next wider cascade.
// Twin of src/cpu/light_cells.rs, and of `first_guess` in src/cpu/light_volume.rs.

@group(1) @binding(0) var cells: texture_3d<f32>;
@group(1) @binding(1) var radiance_volume: texture_3d<f32>;
@group(1) @binding(2) var flux_volume: texture_3d<f32>;
@group(1) @binding(3) var light_out: texture_storage_2d_array<rgba16float, write>;
@group(1) @binding(4) var faces_out: texture_storage_2d_array<rgba16float, write>;
@group(1) @binding(5) var closure_out: texture_storage_2d_array<rgba16float, write>;
@group(1) @binding(6) var<storage, read_write> streams: array<vec4u>;
@group(2) @binding(0) var<storage> job: LightJob;

fn depth_to_light(own: u32, start: vec3f, first_level: u32) -> f32 {
    let to_light = lighting.lights[0].direction;
    let shortest = grid.building[own].cell / max(length(to_light.xz), 1e-4);
    var index = first_level;
    var t = 0.0;
    var depth = 0.0;
    for (var step = 0u; step < 80u; step++) {
        let level = grid.levels[index];
        let boundary = level.base + select(0.0, level.thickness, to_light.y > 0.0);
        let exit = select(FAR, (boundary - start.y) / to_light.y, abs(to_light.y) > 1e-5);
        let stride = select(max(shortest, 0.2 * t), FAR, level.members == 0u);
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

fn depths_at(cell: vec3u, offset: vec3i) -> vec4f {
    let at = clamp(vec3i(cell) + offset, vec3i(0), vec3i(vec3u(COLUMNS, COLUMNS, LEVELS)) - 1);
    return textureLoad(cells, vec3u(at) + vec3u(0u, 0u, job.cascade * LEVELS), 0);
}

fn first_guess(cell: vec3u, centre: vec3f) {
    let wider = min(job.cascade + 1u, CASCADES - 1u);
    let diffuse = diffuse_at(cascade_locate(grid.drawn[wider], wider, centre.xz, f32(cell.z) + 0.5));
    let mean = select(diffuse.mean, vec3f(0.0), wider == job.cascade);
    let lean = diffuse.lean / 1.5;
    let up = vec4f(1.0 + lean.y, lean.x, lean.z, 0.0);
    let down = vec4f(1.0 - lean.y, lean.x, lean.z, 0.0);
    for (var colour = 0u; colour < 3u; colour++) {
        streams[stream_slot(cell) + colour] = pack_streams(Streams(up * mean[colour], down * mean[colour]));
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let cascade = grid.building[job.cascade];
    let level = grid.levels[cell.z];
    let centre = cascade_centre(cascade, cell, level);
    let depths = depths_at(cell, vec3i(0));
    let air = air_at(centre.y);
    let air_transport = (air.rayleigh.y + 0.35 * air.aerosol.y) * level.thickness;
    let beside = vec4f(
        depths_at(cell, vec3i(-1, 0, 0)).y,
        depths_at(cell, vec3i(1, 0, 0)).y,
        depths_at(cell, vec3i(0, -1, 0)).y,
        depths_at(cell, vec3i(0, 1, 0)).y,
    );

    let to_light = lighting.lights[0].direction;
    let chord = 1.0 / max(abs(to_light.y), length(to_light.xz) * level.thickness / (1.5 * cascade.cell));
    var aside = 0.41 * cascade.cell * vec3f(to_light.x, 0.0, to_light.z) / max(length(to_light.xz), 1e-4);
    var lit = 0.0;
    var shadow = 0.0;
    var side = 0u;
    loop {
        let to_sun = depth_to_light(job.cascade, centre + aside, cell.z);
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
    lit = min(lit, mean_transmittance(depths.x * chord)) * min(1.5 / (1.0 + 0.375 * optically_wide), 1.0);
    let scattering = depths.x - depths.z - level.tint + (air.rayleigh + 0.6 * air.aerosol) * level.thickness;
    let forward = depths.x - depths.y + 0.25 * air.aerosol.y * level.thickness;
    let faces = 0.75 * (0.5 * (depths.y + beside) + air_transport) * cascade.cell / level.thickness;
    let above = depths_at(cell, vec3i(0, 0, 1)).y;
    let top_face = 0.75 * (0.5 * (depths.y + above) + air_transport);
    let cloudiest = max(depths.y, max(above, depths_at(cell, vec3i(0, 0, -1)).y));
    textureStore(light_out, cell.xy, cell.z, storable(vec4f(key_light(centre) * lit * scattering / (2.0 * PI), shadow)));
    textureStore(faces_out, cell.xy, cell.z, storable(min(faces, vec4f(1e4))));
    textureStore(closure_out, cell.xy, cell.z, storable(vec4f(top_face, 2.0 * depths.z, forward / max(dot(scattering, LUMA), 1e-9), min(cloudiest * cascade.cell / level.thickness, 1e4))));
    first_guess(cell, centre);
}
