// What the renderers agree on about a ray. Twin of src/frame/rays.rs.

import package::bindings::lighting;
import package::camera::lens::CameraRay;
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_ground, ray_point};
import package::rust::{FAR, PASS_SHADOW};

// A ray to march, if it is in view.
struct PassRay {
    ray: CurvedRay,
    in_view: bool,
}

// The camera's ray, or for the shadow pass the ray to the key light from where that meets the ground.
fn ray_for(from_camera: CameraRay, shows: u32) -> PassRay {
    let ray = curved_ray(from_camera.origin, from_camera.direction, lighting.curved != 0u);
    if shows != PASS_SHADOW {
        return PassRay(ray, from_camera.in_view);
    }
    let on_ground = ray_point(ray, ray_ground(ray)) * vec3f(1.0, 0.0, 1.0);
    let to_light = curved_ray(on_ground, lighting.lights[0].direction, lighting.curved != 0u);
    return PassRay(to_light, from_camera.in_view && ray_ground(ray) < FAR);
}
