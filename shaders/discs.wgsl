// The sun's disc, the moon and the stars. Twin of src/optics/discs.rs.

fn disc(off: f32, true_radius: f32, pixel: f32) -> f32 {
    let radius = max(true_radius, pixel);
    return (1.0 - smoothstep(radius - pixel, radius + pixel, off)) / (PI * (radius * radius + 0.2 * pixel * pixel));
}

fn sun_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    return discs.sun * disc(distance(direction, discs.to_sun), DISC_RADIUS, pixel);
}

fn moon_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let across = (direction - discs.to_moon) / DISC_RADIUS;
    let normal = across / max(length(across), 1.0) - discs.to_moon * sqrt(saturate(1.0 - dot(across, across)));
    let lit = smoothstep(-0.08, 0.08, dot(normal, discs.moon_lit_from)) / max(discs.moon_phase, 0.01);
    let resolved = saturate(2.0 - 2.0 * pixel / DISC_RADIUS);
    return discs.moon * disc(length(across) * DISC_RADIUS, DISC_RADIUS, pixel) * mix(1.0, lit, resolved);
}

fn star(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let size = abs(direction);
    let most = max(size.x, max(size.y, size.z));
    let axis = select(select(2u, 1u, most == size.y), 0u, most == size.x);
    let turned = select(select(direction, direction.zxy, axis == 1u), direction.yzx, axis == 0u);
    let cell = floor(turned.xy / abs(turned.z) * STAR_CELLS);
    let bits = hash(2u * axis + u32(turned.z < 0.0) + 8u * u32(cell.x + 64.0) + 4096u * u32(cell.y + 64.0));
    let within = vec2f(unit(hash(bits + 1u)), unit(hash(bits + 2u)));
    let centre = normalize(vec3f((cell + 0.15 + 0.7 * within) / STAR_CELLS, sign(turned.z)));
    let illuminance = discs.stars * pow(unit(hash(bits + 3u)) + 3e-4, -0.85) * exp(-discs.zenith_depth / max(direction.y, 0.03));
    let colour = mix(vec3f(0.8, 1.0, 1.3), vec3f(1.3, 1.0, 0.7), unit(hash(bits + 4u)));
    return colour * illuminance * disc(distance(turned, centre), 0.0, 0.7 * min(pixel, 0.003));
}

fn night_sky(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    return moon_disc(discs, direction, pixel) + star(discs, direction, pixel);
}
