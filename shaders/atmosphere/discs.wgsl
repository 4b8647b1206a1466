// The sun's disc, the moon and the stars. Angles, and a pixel's width, are in radians.
// Twin of src/atmosphere/discs.rs.

import package::maths::random::{hash, unit};
import package::rust::{
    COOL_STAR, CORONA_POWERS, CORONA_WEIGHTS, DISC_RADIUS, Discs, HORIZON_SINE, HOT_STAR, PI, SOFT_EDGE_AREA,
    STAR_CELLS, STAR_MARGIN, STAR_PIXELS, STAR_RANK_OFFSET, STAR_RANK_POWER, STAR_WIDEST_PIXEL, TERMINATOR,
    THINNEST_PHASE,
};

// The share of a pixel that a disc covers, `off` from its centre.
fn disc_cover(off: f32, radius: f32, pixel: f32) -> f32 {
    return 1.0 - smoothstep(radius - pixel, radius + pixel, off);
}

// 1 where a disc is wide enough to show its shape, and 0 where it is a point.
fn disc_resolved(radius: f32, pixel: f32) -> f32 {
    return saturate(2.0 - 2.0 * pixel / radius);
}

// The radiance of a disc of unit illuminance. One smaller than a pixel is widened and keeps its energy.
fn disc(off: f32, true_radius: f32, pixel: f32) -> f32 {
    let radius = max(true_radius, pixel);
    return disc_cover(off, radius, pixel) / (PI * (radius * radius + SOFT_EDGE_AREA * pixel * pixel));
}

// The sun's radiance with no eclipse.
fn whole_sun(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    return discs.sun * disc(distance(direction, discs.to_sun), DISC_RADIUS, pixel);
}

// The share of a pixel that the moon hides.
fn moon_cover(discs: Discs, direction: vec3f, pixel: f32) -> f32 {
    return disc_cover(distance(direction, discs.to_moon), discs.moon_radius, pixel) * f32(discs.moon_radius > 0.0);
}

// The sun's radiance, with the moon's bite out of it.
fn sun_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let own = disc_cover(distance(direction, discs.to_sun), DISC_RADIUS, pixel);
    let bitten = saturate(1.0 - moon_cover(discs, direction, pixel) / max(own, 1e-6)) * f32(discs.open_sun > 0.0);
    return whole_sun(discs, direction, pixel) * mix(discs.open_sun, bitten, disc_resolved(DISC_RADIUS, pixel));
}

// The corona's radiance (Baumbach 1937), which shows only as the sun is covered.
fn corona(discs: Discs, direction: vec3f) -> vec3f {
    let radii = max(distance(direction, discs.to_sun) / DISC_RADIUS, 1.0);
    let millionths = dot(CORONA_WEIGHTS, pow(vec3f(radii), CORONA_POWERS));
    return discs.sun * (1e-6 * millionths * (1.0 - discs.open_sun) / (PI * DISC_RADIUS * DISC_RADIUS));
}

// The moon's radiance, as a ball lit from one side.
fn moon_disc(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let radius = max(discs.moon_radius, 1e-6);
    let across = (direction - discs.to_moon) / radius;
    let normal = across / max(length(across), 1.0) - discs.to_moon * sqrt(saturate(1.0 - dot(across, across)));
    let lit = smoothstep(-TERMINATOR, TERMINATOR, dot(normal, discs.moon_lit_from)) / max(discs.moon_phase, THINNEST_PHASE);
    return discs.moon * disc(length(across) * radius, radius, pixel) * mix(1.0, lit, disc_resolved(radius, pixel));
}

// The radiance of the one star in this direction's cell of a cube.
fn star(discs: Discs, seen: vec3f, pixel: f32) -> vec3f {
    let direction = (discs.stars_from_world * vec4f(seen, 0.0)).xyz;
    let size = abs(direction);
    let most = max(size.x, max(size.y, size.z));
    let axis = select(select(2u, 1u, most == size.y), 0u, most == size.x);
    let turned = select(select(direction, direction.zxy, axis == 1u), direction.yzx, axis == 0u);
    let cell = floor(turned.xy / abs(turned.z) * STAR_CELLS);
    let bits = hash(2u * axis + u32(turned.z < 0.0) + 8u * u32(cell.x + 64.0) + 4096u * u32(cell.y + 64.0));
    let within = vec2f(unit(hash(bits + 1u)), unit(hash(bits + 2u)));
    let centre = normalize(vec3f((cell + STAR_MARGIN + (1.0 - 2.0 * STAR_MARGIN) * within) / STAR_CELLS, sign(turned.z)));
    let illuminance = discs.stars * pow(unit(hash(bits + 3u)) + STAR_RANK_OFFSET, STAR_RANK_POWER) * exp(-discs.zenith_depth / max(seen.y, HORIZON_SINE));
    let colour = mix(HOT_STAR, COOL_STAR, unit(hash(bits + 4u)));
    return colour * illuminance * disc(distance(turned, centre), 0.0, STAR_PIXELS * min(pixel, STAR_WIDEST_PIXEL));
}

// The radiance of them all.
fn discs_radiance(discs: Discs, direction: vec3f, pixel: f32) -> vec3f {
    let behind_moon = (star(discs, direction, pixel) + corona(discs, direction)) * (1.0 - moon_cover(discs, direction, pixel));
    return sun_disc(discs, direction, pixel) + moon_disc(discs, direction, pixel) + behind_moon;
}
