// The sun and moon as sources of light. Twin of src/lighting/lights.rs.

import package::atmosphere::air::scaled_sunlight;
import package::bindings::lighting;
import package::maths::curved_ray::local_up;

// The key light's illuminance at a point, with its aureole and before any cloud.
fn key_light(point: vec3f) -> vec3f {
    let key = lighting.lights[0];
    return key.illuminance * key.on_clouds * scaled_sunlight(point.y, dot(key.direction, local_up(point)));
}
