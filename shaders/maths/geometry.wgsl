// Rays and segments against planes and polygons. Twin of src/maths/geometry.rs.

import package::rust::{PI, PLANE_PARALLEL, POLYGON_EDGE, POLYGON_VERTICES};

// The distance that stands for no hit.
const MISS = -1.0;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

struct Segment {
    start: vec3f,
    end: vec3f,
}

struct Plane {
    point: vec3f,
    normal: vec3f,
}

struct Polygon {
    vertices: array<vec4f, POLYGON_VERTICES>,
    count: u32,
    plane: Plane,
}

// The level plane at a height.
fn horizontal_plane(height: f32) -> Plane {
    return Plane(vec3f(0.0, height, 0.0), vec3f(0.0, 1.0, 0.0));
}

// t = ((p0 - l0) . n) / (l . n), with its sign.
fn plane_distance(ray: Ray, plane: Plane) -> f32 {
    return dot(plane.point - ray.origin, plane.normal) / dot(ray.direction, plane.normal);
}

// The distance to a plane from either side, or MISS if it is parallel or behind.
fn ray_hit_plane(ray: Ray, plane: Plane) -> f32 {
    if abs(dot(ray.direction, plane.normal)) <= PLANE_PARALLEL {
        return MISS;
    }
    let t = plane_distance(ray, plane);
    return select(MISS, t, t >= 0.0);
}

// The unit ray from a segment's start toward its end.
fn segment_ray(segment: Segment) -> Ray {
    let along = segment.end - segment.start;
    return Ray(segment.start, along / max(length(along), 1e-20));
}

// The distance along a segment to a plane that its ends straddle, or MISS.
fn segment_hit_plane(segment: Segment, plane: Plane) -> f32 {
    let sides = dot(segment.start - plane.point, plane.normal) * dot(segment.end - plane.point, plane.normal);
    return select(MISS, ray_hit_plane(segment_ray(segment), plane), sides <= 0.0);
}

// Whether the signed angles that the edges subtend make a full turn. A point on an edge is inside.
fn polygon_contains(polygon: ptr<function, Polygon>, point: vec3f) -> bool {
    var turn = 0.0;
    for (var i = 0u; i < polygon.count; i++) {
        let a = polygon.vertices[i].xyz - point;
        let b = polygon.vertices[(i + 1u) % polygon.count].xyz - point;
        let sine = dot(cross(a, b), polygon.plane.normal);
        let cosine = dot(a, b);
        if cosine <= 0.0 && abs(sine) <= POLYGON_EDGE * -cosine {
            return true;
        }
        turn += atan2(sine, cosine);
    }
    return abs(turn) > PI;
}

// A hit on a polygon's plane, or MISS if it is outside the polygon.
fn keep_inside(ray: Ray, t: f32, polygon: ptr<function, Polygon>) -> f32 {
    return select(MISS, t, t != MISS && polygon_contains(polygon, ray.origin + ray.direction * t));
}

// The distance to a polygon, or MISS.
fn ray_hit_polygon(ray: Ray, polygon: ptr<function, Polygon>) -> f32 {
    return keep_inside(ray, ray_hit_plane(ray, polygon.plane), polygon);
}

// The same, within a segment.
fn segment_hit_polygon(segment: Segment, polygon: ptr<function, Polygon>) -> f32 {
    return keep_inside(segment_ray(segment), segment_hit_plane(segment, polygon.plane), polygon);
}
