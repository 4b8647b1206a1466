//! What the renderers agree on about a ray. Twin of `shaders/frame/rays.wgsl`.

use super::settings::Pass;
use crate::camera::lens::CameraRay;
use crate::lighting::lights::Lighting;
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::FAR;
use crate::maths::layout::shared_constants;

shared_constants! {
    /// Distances are averaged as `d / (d + HAZE_DISTANCE)`, which grows about as haze does.
    HAZE_DISTANCE: f32 = 30_000.0;
    /// Flat layers start to fade at this share of their range. Set by eye.
    RANGE_FADE: f32 = 0.6;
    PASS_COLOR: u32 = Pass::Color as u32;
    PASS_CLOUDS: u32 = Pass::Clouds as u32;
    PASS_SHADOW: u32 = Pass::Shadow as u32;
}

/// The camera's ray, or for the shadow pass the ray to the key light from where that meets the ground.
pub fn ray_for(lighting: &Lighting, camera_ray: &CameraRay, pass: Pass) -> Option<CurvedRay> {
    let curved = lighting.curved != 0;
    let ray = CurvedRay::new(camera_ray.origin, camera_ray.direction, curved);
    if pass != Pass::Shadow {
        return camera_ray.in_view.then_some(ray);
    }
    let from_ground = || CurvedRay::new(ray.point(ray.ground()).with_y(0.0), lighting.key_direction(), curved);
    (camera_ray.in_view && ray.ground() < FAR).then(from_ground)
}
