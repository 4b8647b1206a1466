// The light that a sheet gives off. Twin of src/lighting/sheet_light.rs.

import package::bindings::lighting;
import package::lighting::light_grid::level_at;
import package::lighting::lights::key_light;
import package::lighting::shade::{Shader, direct_phase, hemisphere};
import package::rust::{Cloud, PI, SHEET_ROUGHNESS, SHEET_THICKNESS};

// The mean direct and diffuse source at four depths from a slab's sunlit side, for a unit sun.
fn slab_sources(from_sun: vec4f, toward: f32, sine: f32, net: f32, g: f32) -> vec2f {
    let lit = exp(-from_sun / sine);
    let mean = 0.5 * (sine - net) - 0.75 * (1.0 - g) * net * from_sun + 0.75 * sine * sine * (1.0 - lit);
    let diffuse = max(mean + 0.75 * g * (net - sine * lit) * toward, vec4f(0.0)) / PI;
    return vec2f(dot(lit, vec4f(0.25)), dot(diffuse, vec4f(0.25)));
}

// The radiance of a sheet of delta-scaled optical depth `depth`, by Eddington's closed form for a slab (Shettle and
// Weinman 1970). Its source function is averaged at the middle of each quarter of the opacity.
fn sheet_light(shader: Shader, cloud: Cloud, point: vec3f, depth: f32, climb: f32, blend: f32) -> vec3f {
    let below = hemisphere(point, level_at(cloud.base) - 0.5, 1.0, blend);
    let above = hemisphere(point, level_at(cloud.base + SHEET_THICKNESS) + 0.5, -1.0, blend);
    let near = select(above.rgb, below.rgb, climb > 0.0);
    let far = select(below.rgb, above.rgb, climb > 0.0);
    let sun_sine = lighting.lights[0].direction.y;
    let sine = min(length(vec2f(sun_sine, SHEET_ROUGHNESS)), 1.0);
    let sun_above = smoothstep(-SHEET_ROUGHNESS, SHEET_ROUGHNESS, sun_sine);
    let sun_behind = select(1.0 - sun_above, sun_above, climb > 0.0);
    let view = max(abs(climb), 1e-5);
    let g = cloud.optics.scaled_anisotropy;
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
    let kept = pow(max(cloud.optics.scaled_albedo, 1e-6), 1.0 + depth);
    let phase = direct_phase(cloud.optics, shader.angle, crossed + shaded);
    let scattered = sun * (sources.x * phase + sources.y * kept);
    return opacity * cloud.optics.scaled_albedo * (scattered + max(ambient, vec3f(0.0)));
}
