// A ray among level layers that may bend round the Earth. Twin of src/track.rs.

struct Track {
    origin: vec3f,
    direction: vec3f,
    bend: f32,
}

fn track_new(origin: vec3f, direction: vec3f, curved: bool) -> Track {
    return Track(origin, direction, select(0.0, 1.0 / (EARTH_RADIUS + origin.y), curved));
}

fn track_point(track: Track, t: f32) -> vec3f {
    let straight = track.origin + track.direction * t;
    let lift = t * (track.direction.y + 0.5 * track.bend * t);
    let altitude = track.origin.y + 2.0 * lift / (1.0 + sqrt(max(1.0 + 2.0 * track.bend * lift, 0.0)));
    return vec3f(straight.x, altitude, straight.z);
}

fn track_climb(track: Track, t: f32) -> f32 {
    return track.direction.y + track.bend * t;
}

fn track_crossings(track: Track, altitude: f32) -> vec2f {
    let rise = altitude - track.origin.y;
    let climb = track.direction.y;
    if track.bend == 0.0 {
        if abs(climb) <= PARALLEL {
            return vec2f(select(FAR, -FAR, rise > 0.0), FAR);
        }
        let t = plane_distance(Ray(track.origin, track.direction), horizontal_plane(altitude));
        return select(vec2f(t, FAR), vec2f(-FAR, t), climb > 0.0);
    }
    let lift = rise * (1.0 + 0.5 * track.bend * rise);
    let discriminant = climb * climb + 2.0 * track.bend * lift;
    if discriminant <= 0.0 {
        return vec2f(-climb / track.bend);
    }
    let q = climb + select(1.0, -1.0, climb < 0.0) * sqrt(discriminant);
    let near = 2.0 * lift / q;
    let far = -q / track.bend;
    return vec2f(min(near, far), max(near, far));
}

fn track_span(track: Track, base: f32, top: f32, rising: bool, reach: f32) -> vec2f {
    let low = track_crossings(track, base);
    let high = track_crossings(track, top);
    let span = select(vec2f(high.x, low.x), vec2f(low.y, high.y), rising);
    return vec2f(max(span.x, 0.0), min(span.y, reach));
}

fn track_passes(track: Track, altitude: f32, rising: bool) -> f32 {
    let both = track_crossings(track, altitude);
    let t = select(both.x, both.y, rising);
    return select(FAR, t, both.x < both.y && t >= 0.0);
}

fn track_ground(track: Track) -> f32 {
    return track_passes(track, 0.0, false);
}

fn local_up(point: vec3f) -> vec3f {
    return normalize(vec3f(point.x, EARTH_RADIUS, point.z));
}
