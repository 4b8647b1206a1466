// One line through one layer, and through all the clouds. Twin of src/frame/probe.rs.

import package::bindings::{hoist_uniforms, lighting, medium};
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_climb, ray_ground, ray_passes, ray_point};
import package::maths::geometry::{
    MISS, Polygon, Ray, Segment, horizontal_plane, polygon_contains, ray_hit_plane, segment_hit_plane,
};
import package::medium::obscurant_march::{march_obscurants, obscured_transmittance};
import package::medium::opacity_march::{Stepper, march_transmittance, march_volumes_until};
import package::medium::shapes::sample::{POINT_FOOTPRINT, shape_density};
import package::medium::whole::{cloud_shape, is_sheet, sheet_at, sheet_noise, volume_of};
import package::rust::{Answer, FAR, Gaps, Lens, MEETING_DEPTHS, PROBE_GROWTH, Question};

@group(1) @binding(0) var<uniform> question: Question;
@group(1) @binding(1) var<storage, read_write> answer: Answer;

// Answers for the whole medium: its transmittance and optical depth, and where the line first meets cloud.
fn follow(ray: CurvedRay, length: f32) {
    let reach = min(min(length, ray_ground(ray)), lighting.range + 3.0 * abs(ray.origin.y));
    let stepper = Stepper(Lens(), ray, ray.origin.y, PROBE_GROWTH, 0.0, vec2f(0.5), Gaps());
    let crossed = march_volumes_until(stepper, reach, MEETING_DEPTHS, FAR);
    // The first mark that was reached, or a negative number.
    let reached = select(vec4f(-1.0), crossed.distances, crossed.marks < vec4f(crossed.depth));
    let later = select(reached.zw, reached.xy, reached.y >= 0.0);
    var meeting = select(later.y, later.x, later.x >= 0.0);
    var density = shape_density(cloud_shape(volume_of(question.cloud), ray_point(ray, meeting), POINT_FOOTPRINT));
    var depth = 0.0;
    for (var visit = 0u; visit < 2u * medium.sheet_count; visit++) {
        let cloud = medium.clouds[medium.volume_count + visit / 2u];
        let t = ray_passes(ray, cloud.base, visit % 2u == 1u);
        if t <= reach {
            let vertical = sheet_at(cloud, ray_point(ray, t).xz, 0.0);
            depth += vertical / max(abs(ray_climb(ray, t)), 1e-5);
            if meeting < 0.0 && vertical > 0.0 {
                meeting = t;
                density = vertical;
            }
        }
    }
    answer.transmittance = march_transmittance(crossed) * obscured_transmittance(march_obscurants(stepper, reach, vec4f(0.0))) * exp(-depth);
    answer.optical_depth = crossed.true_depth + depth;
    answer.meeting = meeting;
    answer.meeting_density = density;
}

// The distance to the plane at the layer's base, or MISS.
fn hit_layer(ray: CurvedRay) -> f32 {
    let base = question.cloud.base;
    if ray.bend > 0.0 {
        let first = min(ray_passes(ray, base, false), ray_passes(ray, base, true));
        return select(MISS, first, first < FAR && first <= question.length);
    }
    if question.length < FAR {
        return segment_hit_plane(Segment(question.origin, question.end), horizontal_plane(base));
    }
    return ray_hit_plane(Ray(ray.origin, ray.direction), horizontal_plane(base));
}

@compute @workgroup_size(1)
fn main() {
    hoist_uniforms();
    let cloud = question.cloud;
    let ray = curved_ray(question.origin, question.direction, lighting.curved != 0u);
    follow(ray, question.length);
    answer.t = hit_layer(ray);
    let reached = question.origin + question.direction * answer.t;
    let point = vec3f(reached.x, cloud.base, reached.z);

    // The corners are copied whole: FXC refuses a loop that fills an array inside a struct.
    var outline = Polygon(question.vertices, question.vertex_count, horizontal_plane(cloud.base));
    answer.inside_region = u32(outline.count == 0u || polygon_contains(&outline, point));
    answer.noise = sheet_noise(cloud, point.xz, 0.0);
    if is_sheet(cloud) {
        answer.density = sheet_at(cloud, point.xz, 0.0);
    } else {
        answer.density = shape_density(cloud_shape(volume_of(cloud), point, POINT_FOOTPRINT));
    }
}
