// The sun's disc, the moon and the stars. Twin of src/optics/discs.rs.

fn disc_cover(off: f32, radius: f32, pixel: f32) -> f32 {
    return 1.0 - smoothstep(radius - pixel, radius + pixel, off);
}

fn disc_resolved(radius: f32, pixel: f32) -> f32 {
    return saturate(2.0 - 2.0 * pixel / radius);
}

fn disc(off: f32, true_radius: f32, pixel: f32) -> f32 {
    let radius = max(true_radius, pixel);
    return disc_cover(off, radius, pixel) / (PI * (radius * radius + 0.2 * pixel * pixel));
}

fn whole_sun(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    return discs.sun * disc(distance(direction, discs.to_sun), DISC_RADIUS, pixel);
}

fn moon_cover(discs: Discs, direction: vec3f, pixel: f32) -> f32 {
    return disc_cover(distance(direction, discs.to_moon), discs.moon_radius, pixel) * f32(discs.moon_radius > 0.0);
}

fn sun_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let own = disc_cover(distance(direction, discs.to_sun), DISC_RADIUS, pixel);
    let bitten = saturate(1.0 - moon_cover(discs, direction, pixel) / max(own, 1e-6)) * f32(discs.open_sun > 0.0);
    return whole_sun(discs, direction, pixel) * mix(discs.open_sun, bitten, disc_resolved(DISC_RADIUS, pixel));
}

fn corona(discs: Discs, direction: vec3f) -> vec3f {
    let radii = max(distance(direction, discs.to_sun) / DISC_RADIUS, 1.0);
    let millionths = dot(CORONA_WEIGHTS, pow(vec3f(radii), CORONA_POWERS));
    return discs.sun * (1e-6 * millionths * (1.0 - discs.open_sun) / (PI * DISC_RADIUS * DISC_RADIUS));
}

fn moon_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let radius = max(discs.moon_radius, 1e-6);
    let across = (direction - discs.to_moon) / radius;
    let normal = across / max(length(across), 1.0) - discs.to_moon * sqrt(saturate(1.0 - dot(across, across)));
    let lit = smoothstep(-0.08, 0.08, dot(normal, discs.moon_lit_from)) / max(discs.moon_phase, 0.01);
    return discs.moon * disc(length(across) * radius, radius, pixel) * mix(1.0, lit, disc_resolved(radius, pixel));
}

fn star(discs: Discs, seen: vec3f, pixel: f32) -> vec3f {
    let direction = (discs.stars_from_world * vec4f(seen, 0.0)).xyz;
    let size = abs(direction);
    let most = max(size.x, max(size.y, size.z));
    let axis = select(select(2u, 1u, most == size.y), 0u, most == size.x);
    let turned = select(select(direction, direction.zxy, axis == 1u), direction.yzx, axis == 0u);
    let cell = floor(turned.xy / abs(turned.z) * STAR_CELLS);
    let bits = hash(2u * axis + u32(turned.z < 0.0) + 8u * u32(cell.x + 64.0) + 4096u * u32(cell.y + 64.0));
    let within = vec2f(unit(hash(bits + 1u)), unit(hash(bits + 2u)));
    let centre = normalize(vec3f((cell + 0.15 + 0.7 * within) / STAR_CELLS, sign(turned.z)));
    let illuminance = discs.stars * pow(unit(hash(bits + 3u)) + 3e-4, -0.85) * exp(-discs.zenith_depth / max(seen.y, 0.03));
    let colour = mix(vec3f(0.8, 1.0, 1.3), vec3f(1.3, 1.0, 0.7), unit(hash(bits + 4u)));
    return colour * illuminance * disc(distance(turned, centre), 0.0, 0.7 * min(pixel, 0.003));
}

fn discs_radiance(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let behind_moon = (star(discs, direction, pixel) + corona(discs, direction)) * (1.0 - moon_cover(discs, direction, pixel));
    return sun_disc(discs, direction, pixel) + moon_disc(discs, direction, pixel) + behind_moon;
}
