// One ray, from the camera to a colour. Twin of src/cpu/march.rs.

@group(1) @binding(0) var radiance_volume: texture_3d<f32>;
@group(1) @binding(1) var flux_volume: texture_3d<f32>;
@group(2) @binding(0) var<uniform> rays: Rays;
@group(2) @binding(1) var light_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(2) var cloud_out: texture_storage_2d<rgba32float, write>;
@group(2) @binding(3) var front_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(4) var strata_out: texture_storage_2d<rgba16float, write>;
@group(2) @binding(5) var<storage> disagreement: array<u32>;

struct Seen {
    light: vec4f,
    cloud: vec4f,
    // Only a host's geometry needs these two.
    front: vec4f,
    strata: vec4f,
}

struct Veil {
    light: vec3f,
    opacity: f32,
    moment: f32,
}

fn veil_add(veil: Veil, light: vec3f, opacity: f32, distance: f32) -> Veil {
    return Veil(veil.light + light, veil.opacity + opacity, veil.moment + opacity * HAZE_DISTANCE / (distance + HAZE_DISTANCE));
}

fn veil_distance(veil: Veil) -> f32 {
    return HAZE_DISTANCE * max((veil.opacity + 1e-20) / (veil.moment + 1e-20) - 1.0, 0.0);
}

fn weight_before(t: f32, points: Points) -> f32 {
    return dot(select(vec4f(0.0), points.weights, points.distances < vec4f(t)), vec4f(1.0));
}

fn present(t: f32) -> f32 {
    return 1.0 - smoothstep(0.6 * lighting.range, lighting.range, t);
}

// The metres to each stratum of opacity, sheets included. One that is never reached lies just past the last.
fn strata(points: Points, murk: vec4f, sheets: Veil) -> vec4f {
    let sheet = select(FAR, veil_distance(sheets), sheets.opacity > 0.01);
    let reached = points.weights > vec4f(0.0);
    let covered = sheets.opacity + dot(points.weights, vec4f(points.distances < vec4f(sheet)));
    let on_sheet = select(vec4f(FAR), vec4f(sheet), STRATA < vec4f(covered));
    var metres = min(select(vec4f(FAR), points.distances, reached), on_sheet);
    metres = min(metres, murk);
    metres.y = select(metres.y, 1.01 * metres.x, metres.y >= FAR);
    metres.z = select(metres.z, 1.01 * metres.y, metres.z >= FAR);
    metres.w = select(metres.w, 1.01 * metres.z, metres.w >= FAR);
    return max(metres, vec4f(0.1));
}

fn march(pixel: vec2f, dither: vec3f) -> Seen {
    let sight = sightline(rays.lens, pixel);
    var track = track_new(sight.origin, sight.direction, lighting.curved != 0u);
    var in_view = sight.in_view;
    if rays.shows == PASS_SHADOW {
        in_view = in_view && track_ground(track) < FAR;
        let on_ground = track_point(track, track_ground(track)) * vec3f(1.0, 0.0, 1.0);
        track = track_new(on_ground, lighting.lights[0].direction, lighting.curved != 0u);
    }
    if !in_view {
        return Seen(vec4f(0.0), vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0), vec4f(0.0));
    }
    let is_lit = rays.shows <= PASS_CLOUDS;
    let ground = track_ground(track);
    let reach = min(ground, lighting.range);
    let shader = Shader(track.direction, angle_between(track.direction, lighting.lights[0].direction));

    // Leaps of one length would draw contours in thin cloud.
    let daring = rays.daring * (0.7 + 0.6 * dither.y);
    let walker = Walker(rays.lens, track, rays.growth, daring, dither.xy);
    let walk = walker_walk(walker, reach);
    let alone = walk_points(walk);
    var points = alone;
    var transmittance = walk_transmittance(walk);
    var murk = Points(vec4f(FAR), vec4f(0.0));
    var murk_depths = vec4f(0.0);
    var murk_strata = vec4f(FAR);
    if !NO_OVERLAPS && medium.obscurant_count > 0u {
        let crossed = walker_walk_obscurants(walker, select(alone.distances.w, reach, walk.depth < SPENT), alone.distances);
        murk = obscured_points(crossed);
        murk_depths = depths_in_strata(0.5 * murk.weights);
        // Fog blurs what it scatters forward, so a host's geometry fades by the true extinction, as visibility says.
        let unscaled = mix(vec4f(crossed.entry), murk.distances, crossed.depth.x / max(crossed.depth.y, 1e-20));
        murk_strata = select(murk_strata, unscaled, murk.weights > vec4f(0.0));
        points.weights *= exp(-crossed.before_each);
        let together = 1.0 - (1.0 - dot(alone.weights, vec4f(1.0))) * (1.0 - dot(murk.weights, vec4f(1.0)));
        let t = murk.distances;
        let hidden = vec4f(weight_before(t.x, alone), weight_before(t.y, alone), weight_before(t.z, alone), weight_before(t.w, alone));
        let unhidden = murk.weights * max(1.0 - hidden, vec4f(1e-3));
        murk.weights = unhidden * max(together - dot(points.weights, vec4f(1.0)), 0.0) / max(dot(unhidden, vec4f(1.0)), 1e-20);
        transmittance *= obscured_transmittance(crossed);
    }
    var murk_weights = murk.weights;

    var volumes = Veil(vec3f(0.0), 0.0, 0.0);
    var sheets = volumes;
    var weights = points.weights;
    var past_sheets = 1.0;
    let count = medium.sheet_count;
    var visit = 0u;
    loop {
        var index = 0u;
        var t = FAR;
        for (; visit < 2u * count && (t >= FAR || t > reach); visit++) {
            let rising = visit >= count;
            index = medium.volume_count + select(count - 1u - visit, visit - count, rising);
            t = track_passes(track, medium.clouds[index].base, rising);
        }
        if t >= FAR || t > reach {
            break;
        }
        let cloud = medium.clouds[index];
        let point = track_point(track, t);
        let climb = track_climb(track, t);
        let slant = 1.0 / max(abs(climb), 1e-5);
        let depth = sheet_at(cloud, point.xz, footprint_at(rays.lens, t) * pow(slant, 0.75));
        let opacity = 1.0 - exp(-depth * cloud.thinning * slant);
        let in_front = points.distances < vec4f(t);
        let visible = past_sheets * present(t) * max(1.0 - weight_before(t, points) - weight_before(t, murk), 0.0);
        var light = vec3f(0.0);
        if is_lit && opacity * visible > 0.0 {
            light = sheet_light(shader, cloud, point, depth * cloud.thinning, climb, dither.z);
        }
        sheets = veil_add(sheets, light * visible, opacity * visible, t);
        past_sheets *= 1.0 - opacity * present(t);
        weights = select(weights * (1.0 - opacity * present(t)), weights, in_front);
        murk_weights = select(murk_weights * (1.0 - opacity * present(t)), murk_weights, murk.distances < vec4f(t));
        transmittance *= exp(-depth * slant);
        if visit >= 2u * count {
            break;
        }
    }
    var point = 0u;
    if points.weights.x > 0.0 {
        loop {
            let t = points.distances[point];
            let weight = weights[point] * present(t);
            var light = vec3f(0.0);
            if is_lit {
                let depth = min(walk.marks[point], walk.depth);
                let blend = fract(dither.z + 0.25 * f32(point));
                light = cloud_light(shader, track_point(track, t), walk.clouds[point], depth, t, footprint_at(rays.lens, t), blend);
            }
            volumes = veil_add(volumes, light * weight, weight, t);
            point++;
            if point >= 4u || points.weights[point % 4u] <= 0.0 {
                break;
            }
        }
    }
    if !NO_OVERLAPS && murk.weights.x > 0.0 {
        point = 0u;
        loop {
            let t = murk.distances[point];
            let weight = murk_weights[point] * present(t);
            var light = vec3f(0.0);
            if is_lit {
                light = obscurant_light(shader, track_point(track, t), murk_depths[point], fract(dither.z + 0.25 * f32(point)));
            }
            volumes = veil_add(volumes, light * weight, weight, t);
            point++;
            if point >= 4u || murk.weights[point % 4u] <= 0.0 {
                break;
            }
        }
    }

    let opacity = volumes.opacity + sheets.opacity;
    let stops = vec2f(veil_distance(volumes), veil_distance(sheets));
    let moment = dot(stops, vec2f(volumes.opacity, sheets.opacity));
    // Parallax follows one over the distance. Even a thin edge of near cloud shows it more than what lies behind.
    let prominence = vec3f(8.0 * volumes.opacity * volumes.opacity, sheets.opacity, 0.02);
    let nearness = dot(prominence, 1000.0 / max(vec3f(stops, ground), vec3f(5.0))) / dot(prominence, vec3f(1.0));
    let cloud = vec4f(moment / 1000.0, opacity, transmittance, nearness);
    if !is_lit {
        return Seen(vec4f(0.0), cloud, vec4f(0.0), vec4f(0.0));
    }

    let air_track = track_new(track.origin, track.direction, true);
    let hazes = haze(air_track, track, Stops(stops, volumes.opacity), track_ground(air_track), dither.z);
    var light = volumes.light * hazes[0].transmittance + volumes.opacity * hazes[0].light
        + sheets.light * hazes[1].transmittance + sheets.opacity * hazes[1].light;
    let front = vec4f(light, opacity);
    let meets_ground = ground < FAR && (lighting.air == 0.0 || track_ground(air_track) < FAR);
    if rays.shows == PASS_COLOR {
        var beyond = lighting.night_sky;
        if meets_ground && opacity < 1.0 {
            beyond = ground_light(track_point(track, ground) * vec3f(1.0, 0.0, 1.0), dither.z);
        }
        light += max(1.0 - opacity, 0.0) * (hazes[2].light + hazes[2].transmittance * beyond);
    }
    return Seen(vec4f(light, select(transmittance, 0.0, meets_ground)), cloud, front, opacity * 1000.0 / strata(points, murk_strata, sheets));
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Z-order keeps the rays that run together close together, whatever the hardware's width.
    let bits = vec2u(lane, lane >> 1u);
    let id = 8u * group.xy + ((bits & vec2u(1u)) | ((bits >> vec2u(1u)) & vec2u(2u)) | ((bits >> vec2u(2u)) & vec2u(4u)));
    if all(id < rays.count) && disagreement[square_index(group, rays.count)] >= rays.tolerance {
        let ray = rays.first + id;
        let seen = march(rays.offset + vec2f(ray) * rays.spacing, dither(ray, rays.sequence));
        textureStore(light_out, id, storable(seen.light));
        textureStore(cloud_out, id, seen.cloud);
        textureStore(front_out, id, storable(seen.front));
        textureStore(strata_out, id, storable(seen.strata));
    }
}
