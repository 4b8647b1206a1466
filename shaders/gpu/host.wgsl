// What a host's own shaders call. Every name gets the prefix `cloudmarch_`.
// Strata are in the host's world, and light is at its exposure.

import package::bindings::{clamped, lighting};
import package::given::HOST_GROUP;
import package::lighting::light_grid::level_at;
import package::lighting::light_volume::light_at;
import package::lighting::sun_path::sun_shade;
import package::rust::HostLight;

@group(HOST_GROUP) @binding(0) var<uniform> host: HostLight;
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
    return host.gain * diffuse.mean * max(1.0 - dot(diffuse.moment, normal) / 1.5, 0.0);
}

// The sky from the camera's place, without the sun's disc.
fn environment(direction: vec3f) -> vec3f {
    return host.gain * textureSampleLevel(environment_cube, clamped, direction * vec3f(1.0, 1.0, -1.0), 0.0).rgb;
}
