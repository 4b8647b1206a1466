// Lays cloud and aerial perspective over a host's geometry, and the sky where it has none. Alpha is what shows through.

import package::gpu::passes::screen::{Screen, frame};
import package::gpu::sky_light::{clamped, resolved, sky_light};
import package::maths::functions::storable;
import package::rust::{AERIAL_DOUBLINGS, AERIAL_GRID, AERIAL_NEAR, MARKS};

// All set by eye.
// Two strata count as at least this share of their distance apart, and the last adds at most this optical depth.
const THINNEST_STRATUM = 0.002;
const DEEPEST_STRATUM = 20.0;
// From this opacity, a cloud's colour gives way to the sky's own image.
const NEARLY_OPAQUE = 0.95;

@group(1) @binding(0) var host_depth: texture_2d<f32>;
@group(1) @binding(1) var aerial_grid: texture_3d<f32>;
@group(1) @binding(2) var resolved_front: texture_2d<f32>;
@group(1) @binding(3) var resolved_strata: texture_2d<f32>;

// The optical depth before a distance, by straight lines through the four strata's points.
fn depth_before(distance: f32, points: vec4f) -> f32 {
    let slopes = (MARKS.yzw - MARKS.xyz) / max(points.yzw - points.xyz, THINNEST_STRATUM * points.xyz);
    let first = MARKS.x + min(distance - points.x, 0.0) * max(slopes.x, MARKS.x / points.x);
    let rest = clamp((distance - points.xyz) * slopes, vec3f(0.0), vec3f(MARKS.yz - MARKS.xy, DEEPEST_STRATUM));
    return max(first, 0.0) + rest.x + rest.y + rest.z;
}

@fragment
fn main(screen: Screen) -> @location(0) vec4f {
    let depth = textureLoad(host_depth, vec2u(screen.uv * vec2f(textureDimensions(host_depth))), 0).x;
    let seen = textureSampleLevel(resolved, clamped, screen.uv, 0.0);
    if depth == frame.far_depth {
        return storable(vec4f(sky_light(screen, seen), 0.0));
    }
    let offset = frame.offset_from_clip * vec4f((2.0 * screen.uv - 1.0) * vec2f(1.0, -1.0), depth, 1.0);
    let distance = length(offset.xyz) / max(abs(offset.w), 1e-20);

    let cloud = textureSampleLevel(resolved_front, clamped, screen.uv, 0.0);
    let points = 1000.0 / max(textureSampleLevel(resolved_strata, clamped, screen.uv, 0.0) / max(cloud.a, 1e-3), vec4f(1e-4));
    let opacity = min(1.0 - exp(-depth_before(distance, points)), cloud.a);
    let slice = log2(1.0 + distance / AERIAL_NEAR) / AERIAL_DOUBLINGS;
    let air = textureSampleLevel(aerial_grid, clamped, (vec3f(screen.uv * (AERIAL_GRID.xy - 1.0), slice) + 0.5) / AERIAL_GRID, 0.0);
    // Opaque cloud is all that the sky's own image shows, and that is sharper.
    let colour = mix(cloud.rgb / max(cloud.a, 1e-4), seen.rgb, saturate((cloud.a - NEARLY_OPAQUE) / (1.0 - NEARLY_OPAQUE)));
    let light = colour * opacity + (1.0 - opacity) * air.rgb;
    return storable(vec4f(light * screen.sun.w, (1.0 - opacity) * air.a));
}
