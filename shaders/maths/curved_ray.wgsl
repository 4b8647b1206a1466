// A ray among level layers that may bend round the Earth. Twin of src/maths/curved_ray.rs.

import package::maths::geometry::{Ray, horizontal_plane, plane_distance};
import package::rust::{EARTH_RADIUS, FAR, PLANE_PARALLEL};

// `bend` is one over the metres to the Earth's centre, or 0 if the layers are flat.
struct CurvedRay {
    origin: vec3f,
    direction: vec3f,
    bend: f32,
}

// A ray from a point whose y is its altitude, with a unit direction.
fn curved_ray(origin: vec3f, direction: vec3f, curved: bool) -> CurvedRay {
    return CurvedRay(origin, direction, select(0.0, 1.0 / (EARTH_RADIUS + origin.y), curved));
}

// The point `t` metres along. Its altitude solves the sphere's quadratic, in a form that does not cancel.
fn ray_point(ray: CurvedRay, t: f32) -> vec3f {
    let straight = ray.origin + ray.direction * t;
    let lift = t * (ray.direction.y + 0.5 * ray.bend * t);
    let altitude = ray.origin.y + 2.0 * lift / (1.0 + sqrt(max(1.0 + 2.0 * ray.bend * lift, 0.0)));
    return vec3f(straight.x, altitude, straight.z);
}

// About the sine of the ray's angle above level, `t` metres along.
fn ray_climb(ray: CurvedRay, t: f32) -> f32 {
    return ray.direction.y + ray.bend * t;
}

// The two distances between which the ray is under an altitude. They are equal if it never is.
fn ray_crossings(ray: CurvedRay, altitude: f32) -> vec2f {
    let rise = altitude - ray.origin.y;
    let climb = ray.direction.y;
    if ray.bend == 0.0 {
        if abs(climb) <= PLANE_PARALLEL {
            return vec2f(select(FAR, -FAR, rise > 0.0), FAR);
        }
        let t = plane_distance(Ray(ray.origin, ray.direction), horizontal_plane(altitude));
        return select(vec2f(t, FAR), vec2f(-FAR, t), climb > 0.0);
    }
    let lift = rise * (1.0 + 0.5 * ray.bend * rise);
    let discriminant = climb * climb + 2.0 * ray.bend * lift;
    if discriminant <= 0.0 {
        return vec2f(-climb / ray.bend);
    }
    let q = climb + select(1.0, -1.0, climb < 0.0) * sqrt(discriminant);
    let near = 2.0 * lift / q;
    let far = -q / ray.bend;
    return vec2f(min(near, far), max(near, far));
}

// The distances between which the ray is in a layer, as it rises or as it sinks. It is empty if x >= y.
fn ray_span(ray: CurvedRay, base: f32, top: f32, rising: bool, reach: f32) -> vec2f {
    let low = ray_crossings(ray, base);
    let high = ray_crossings(ray, top);
    let span = select(vec2f(high.x, low.x), vec2f(low.y, high.y), rising);
    return vec2f(max(span.x, 0.0), min(span.y, reach));
}

// The distance at which the ray rises or sinks through an altitude, or FAR.
fn ray_passes(ray: CurvedRay, altitude: f32, rising: bool) -> f32 {
    let both = ray_crossings(ray, altitude);
    let t = select(both.x, both.y, rising);
    return select(FAR, t, both.x < both.y && t >= 0.0);
}

// The distance to the ground, or FAR.
fn ray_ground(ray: CurvedRay) -> f32 {
    return ray_passes(ray, 0.0, false);
}

// The vertical at a point, which tilts with its distance from the camera.
fn local_up(point: vec3f) -> vec3f {
    return normalize(vec3f(point.x, EARTH_RADIUS, point.z));
}
