// What a host's own shaders call. Every name gets the prefix `cloudmarch_`.
// Points are in the host's world, and light is at its exposure.

@group(HOST_GROUP) @binding(0) var<uniform> host: HostLight;
@group(HOST_GROUP) @binding(1) var<uniform> lighting: Lighting;
@group(HOST_GROUP) @binding(2) var<uniform> grid: LightGrid;
@group(HOST_GROUP) @binding(3) var clamped: sampler;
@group(HOST_GROUP) @binding(4) var radiance_volume: texture_3d<f32>;
@group(HOST_GROUP) @binding(5) var flux_volume: texture_3d<f32>;
@group(HOST_GROUP) @binding(6) var environment_cube: texture_cube<f32>;

// Toward the sun, or the moon at night.
fn sun_direction() -> vec3f {
    return lighting.lights[0].direction;
}

// Its illuminance before any cloud. Over pi, it is the radiance of a white surface that faces it.
fn sun_light() -> vec3f {
    return host.illuminance;
}

// The share of that which gets through the clouds.
fn shadow(point: vec3f) -> f32 {
    return sun_shade(point + host.origin, 0.5);
}

// The radiance that sky, clouds and ground give a white surface.
fn ambient_light(point: vec3f, normal: vec3f) -> vec3f {
    let place = point + host.origin;
    let diffuse = light_at(place.xz, level_at(place.y), 0.5);
    return host.gain * diffuse.mean * max(1.0 - dot(diffuse.lean, normal) / 1.5, 0.0);
}

// The sky from the camera's place, without the sun's disc.
fn environment(direction: vec3f) -> vec3f {
    return host.gain * textureSampleLevel(environment_cube, clamped, direction * vec3f(1.0, 1.0, -1.0), 0.0).rgb;
}
