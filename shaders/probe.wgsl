// One line through one layer, and through all the clouds. Twin of src/probe.rs.

@group(1) @binding(0) var<uniform> question: Question;
@group(1) @binding(1) var<storage, read_write> answer: Answer;

// Answers for the whole medium: its transmittance and optical depth, and where the line first meets cloud.
fn follow(track: Track, length: f32) {
    let reach = min(min(length, track_ground(track)), lighting.range + 3.0 * abs(track.origin.y));
    let walker = Walker(Lens(), track, PROBE_GROWTH, 0.0, vec2f(0.5));
    let walk = walker_walk_until(walker, reach, MEETING_DEPTHS, FAR);
    let later = select(walk.distances.zw, walk.distances.xy, walk.distances.y >= 0.0);
    var meeting = select(later.y, later.x, later.x >= 0.0);
    var density = shape_density(cloud_shape(question.cloud, track_point(track, meeting), Sight(vec3f(1.0), 0.0, 0.0)));
    var depth = 0.0;
    for (var visit = 0u; visit < 2u * medium.sheet_count; visit++) {
        let cloud = medium.clouds[medium.volume_count + visit / 2u];
        let t = track_passes(track, cloud.base, visit % 2u == 1u);
        if t <= reach {
            let vertical = sheet_at(cloud, track_point(track, t).xz, 0.0);
            depth += vertical / max(abs(track_climb(track, t)), 1e-5);
            if meeting < 0.0 && vertical > 0.0 {
                meeting = t;
                density = vertical;
            }
        }
    }
    answer.transmittance = walk_transmittance(walk) * obscured_transmittance(walker_walk_obscurants(walker, reach, vec4f(0.0))) * exp(-depth);
    answer.optical_depth = walk.true_depth + depth;
    answer.meeting = meeting;
    answer.meeting_density = density;
}

fn hit_layer(track: Track) -> f32 {
    let base = question.cloud.base;
    if track.bend > 0.0 {
        let first = min(track_passes(track, base, false), track_passes(track, base, true));
        return select(MISS, first, first < FAR && first <= question.length);
    }
    if question.length < FAR {
        return segment_hit_plane(Segment(question.origin, question.end), horizontal_plane(base));
    }
    return ray_hit_plane(Ray(track.origin, track.direction), horizontal_plane(base));
}

@compute @workgroup_size(1)
fn main() {
    let cloud = question.cloud;
    let track = track_new(question.origin, question.direction, lighting.curved != 0u);
    follow(track, question.length);
    answer.t = hit_layer(track);
    let reached = question.origin + question.direction * answer.t;
    let point = vec3f(reached.x, cloud.base, reached.z);

    // The corners are copied whole: FXC refuses a loop that fills an array inside a struct.
    var outline = Polygon(question.vertices, question.vertex_count, horizontal_plane(cloud.base));
    answer.inside_region = u32(outline.count == 0u || polygon_contains(&outline, point));
    answer.noise = sheet_noise(cloud, point.xz, 0.0);
    if cloud.form == FORM_PERLIN || cloud.form == FORM_FIBRES {
        answer.density = sheet_depth(cloud, point.xz, answer.noise);
    } else {
        answer.density = shape_density(cloud_shape(cloud, point, Sight(vec3f(1.0), 0.0, 0.0)));
    }
}
