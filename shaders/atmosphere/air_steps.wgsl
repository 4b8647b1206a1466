// Where the air is sampled along a ray. Twin of src/atmosphere/air_steps.rs.

import package::maths::curved_ray::{CurvedRay, ray_crossings};
import package::rust::AIR_TOP;

// Steps that are even in the cube root of the signed distance from the ray's lowest point, where the air is thickest.
struct AirSteps {
    lowest: f32,
    first: f32,
    stride: f32,
}

// `count` steps through the atmosphere, up to `reach` metres.
fn air_steps(ray: CurvedRay, reach: f32, count: u32) -> AirSteps {
    let bounds = ray_crossings(ray, AIR_TOP);
    let start = max(bounds.x, 0.0);
    let end = max(min(bounds.y, reach), start);
    let lowest = clamp(-ray.direction.y / ray.bend, start, end);
    let roots = pow(vec2f(lowest - start, end - lowest) + 1e-12, vec2f(1.0 / 3.0));
    return AirSteps(lowest, -roots.x, (roots.x + roots.y) / f32(count));
}

// The distances at which a step starts and ends.
fn air_stretch(steps: AirSteps, step: u32) -> vec2f {
    let roots = steps.first + steps.stride * (f32(step) + vec2f(0.0, 1.0));
    return steps.lowest + roots * roots * roots;
}
