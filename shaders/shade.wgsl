// The light that a point of cloud, a sheet and the ground give off. Twin of src/cpu/shade.rs.

struct Shader {
    direction: vec3f,
    angle: f32,
}

fn exit_toward_light(base: f32, thickness: f32, point: vec3f) -> f32 {
    let to_light = lighting.lights[0].direction;
    return max(select(point.y - base, base + thickness - point.y, to_light.y > 0.0), 0.0) / max(abs(to_light.y), 1e-5);
}

fn depth_to_light(point: vec3f, clouds: u32, longest: f32, taps: u32, footprint: f32, blend: f32) -> vec2f {
    let to_light = lighting.lights[0].direction;
    let leader = (clouds >> 16u) % MAX_LAYERS;
    let leader_exit = exit_toward_light(medium.clouds[leader].base, medium.clouds[leader].thickness, point);
    let reach = min(longest, leader_exit);
    let sight = Sight(vec3f(1.0), footprint, 0.0);
    var depth = 0.0;
    var openness = 0.0;
    var rest = clouds & 0xffffu;
    loop {
        let cloud = medium.clouds[firstTrailingBit(rest)];
        let end = min(reach, exit_toward_light(cloud.base, cloud.thickness, point));
        var start = 0.0;
        var before = Shape();
        var tap = 0u;
        loop {
            let share = f32(tap) / f32(taps);
            let t = end * share * share;
            let shape = cloud_shape(cloud, point + to_light * t, sight);
            depth += 0.5 * (before.extinction + shape.extinction) * cloud.thinning * (t - start) * mean_ramp(before.depth, shape.depth);
            openness += f32(firstTrailingBit(rest) == leader && tap < taps) * shape.crease * select(1.0 / f32(taps - 1u), -CREASE_SHADE, tap == 0u);
            start = t;
            before = shape;
            tap++;
            if tap > taps {
                break;
            }
        }
        rest &= rest - 1u;
        if rest == 0u {
            break;
        }
    }
    let end = point + to_light * reach;
    let level = level_at(end.y) + select(0.0, select(0.5, -0.5, to_light.y < 0.0), reach == leader_exit);
    return vec2f(depth + light_at(end.xz, level, blend).to_sun, openness);
}

fn cloud_light(shader: Shader, point: vec3f, clouds: u32, depth: f32, distance: f32, footprint: f32, blend: f32) -> vec3f {
    let cloud = medium.clouds[(clouds >> 16u) % MAX_LAYERS];
    let reach = clamp(0.06 * distance, 2.5 * grid.finest_cell, 25.0 * grid.finest_cell);
    let toward = depth_to_light(point, clouds, reach, select(2u, 3u, depth < 1.0), footprint, blend);
    let to_sun = toward.x;
    let direct = exp(-to_sun) * direct_phase(cloud, shader.angle, to_sun + depth);

    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let leaning = 1.0 - cloud.thin_anisotropy * dot(diffuse.lean, shader.direction);
    let relief = clamp((RELIEF + diffuse.to_sun) / (RELIEF + to_sun), 0.5, 3.0) * exp(toward.y);
    let unresolved = f32(cloud.form == FORM_GENUS) * cloud.thin_albedo * diffuse.sparseness;
    let glow = CLOUDLET_GLOW * (2.0 - saturate(cloud.thickness / 600.0)) * unresolved * exp(-0.35 * to_sun) * (1.0 - exp(-0.5 * (to_sun + depth)));
    return cloud.thin_albedo * (key_light(point) * (direct + glow) + diffuse.mean * max(leaning, 0.0) * relief);
}

fn obscurant_light(shader: Shader, point: vec3f, depth: f32, blend: f32) -> vec3f {
    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let sun = key_light(point) * exp(-diffuse.to_sun);
    var sum = vec4f(0.0);
    var index = 0u;
    loop {
        let cloud = medium.clouds[medium.volume_count + medium.sheet_count + index];
        let shape = obscurant_shape(cloud, point, mask_at(cloud, point.xz), Sight(vec3f(1.0), 0.0, 0.0));
        let weight = shape_density(shape) * f32(point.y < cloud.thickness) * cloud.thinning + 1e-9;
        let leaning = 1.0 - cloud.thin_anisotropy * dot(diffuse.lean, shader.direction);
        let scattered = sun * direct_phase(cloud, shader.angle, diffuse.to_sun + depth) + diffuse.mean * max(leaning, 0.0);
        sum += weight * vec4f((cloud.thin_albedo - cloud.tint / cloud.thinning) * scattered, 1.0);
        index++;
        if index >= medium.obscurant_count {
            break;
        }
    }
    return sum.rgb / sum.w;
}

fn stream(point: vec3f, level: f32, way: f32, blend: f32) -> vec4f {
    let diffuse = light_at(point.xz, level, blend);
    return vec4f(diffuse.mean * max(1.0 + way * diffuse.lean.y / 1.5, 0.0), diffuse.to_sun);
}

// The mean direct and diffuse source at four depths from a slab's sunlit side, for a unit sun.
fn slab_sources(from_sun: vec4f, toward: f32, sine: f32, net: f32, g: f32) -> vec2f {
    let lit = exp(-from_sun / sine);
    let mean = 0.5 * (sine - net) - 0.75 * (1.0 - g) * net * from_sun + 0.75 * sine * sine * (1.0 - lit);
    let diffuse = max(mean + 0.75 * g * (net - sine * lit) * toward, vec4f(0.0)) / PI;
    return vec2f(dot(lit, vec4f(0.25)), dot(diffuse, vec4f(0.25)));
}

fn sheet_light(shader: Shader, cloud: Cloud, point: vec3f, depth: f32, climb: f32, blend: f32) -> vec3f {
    let below = stream(point, level_at(cloud.base) - 0.5, 1.0, blend);
    let above = stream(point, level_at(cloud.base + SHEET_THICKNESS) + 0.5, -1.0, blend);
    let near = select(above.rgb, below.rgb, climb > 0.0);
    let far = select(below.rgb, above.rgb, climb > 0.0);
    let sun_sine = lighting.lights[0].direction.y;
    let sine = min(length(vec2f(sun_sine, SHEET_ROUGHNESS)), 1.0);
    let sun_above = smoothstep(-SHEET_ROUGHNESS, SHEET_ROUGHNESS, sun_sine);
    let sun_behind = select(1.0 - sun_above, sun_above, climb > 0.0);
    let view = max(abs(climb), 1e-5);
    let g = cloud.thin_anisotropy;
    let opacity = 1.0 - exp(-depth / view);
    let resistance = 0.75 * (1.0 - g);

    let unlit = exp(-depth / sine);
    let net = sine * (1.0 + unlit + 1.5 * sine * (1.0 - unlit)) / (2.0 + 2.0 * resistance * depth);
    let seen = clamp(-view * log(1.0 - vec4f(0.125, 0.375, 0.625, 0.875) * opacity), vec4f(0.0), vec4f(depth));
    let mean_depth = dot(seen, vec4f(0.25));
    let sources = mix(slab_sources(seen, -view, sine, net, g), slab_sources(depth - seen, view, sine, net, g), sun_behind);
    let crossed = mix(mean_depth, depth - mean_depth, sun_behind) / sine + mean_depth / view;
    let shaded = mix(below.w, above.w, smoothstep(-0.01, 0.01, sun_sine));
    let sun = key_light(point) * exp(-shaded);
    let ambient = mix(near, far, (0.5 + resistance * mean_depth + 0.75 * g * view) / (1.0 + resistance * depth));
    let kept = pow(max(cloud.thin_albedo, 1e-6), 1.0 + depth);
    let twice = 1.0 - exp(-depth * (1.0 / sine + 1.0 / view));
    let phase = direct_phase(cloud, shader.angle, crossed + shaded) * (1.0 + twice * pow(1.001 - sine, 6.0))
        + 0.33 * twice * cloud.thin_albedo * henyey_greenstein(g, cos(shader.angle));
    let scattered = sun * (sources.x * phase + sources.y * kept);
    return opacity * cloud.thin_albedo * (scattered + max(ambient, vec3f(0.0)));
}

fn ground_light(point: vec3f, blend: f32) -> vec3f {
    let deck = medium.decks[0];
    let entry = lifted(point, grid.bottom);
    var to_sun = 0.0;
    if medium.deck_count > 0u && deck.base == grid.bottom && entry.y + 1.0 > grid.bottom {
        to_sun = depth_to_light(entry, deck.members | (firstTrailingBit(deck.members) << 16u), 2000.0, 10u, FAR, blend).x;
    } else {
        to_sun = stream(entry, level_at(entry.y) + 0.5, -1.0, blend).w * 2.0;
    }
    let direct = key_light(point) * exp(-to_sun - fog_to_cloud(0.0)) * max(dot(lighting.lights[0].direction, local_up(point)), 0.0);
    return lighting.ground_albedo * (direct / PI + stream(point, 0.0, -1.0, blend).rgb);
}
