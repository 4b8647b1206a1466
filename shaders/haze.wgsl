// The light that the air adds to a ray and takes from it. Twin of src/optics/haze.rs.

struct Stations {
    lowest: f32,
    first: f32,
    stride: f32,
}

struct Haze {
    light: vec3f,
    transmittance: vec3f,
}

fn stations_new(track: Track, reach: f32) -> Stations {
    let bounds = track_crossings(track, AIR_TOP);
    let start = max(bounds.x, 0.0);
    let end = max(min(bounds.y, reach), start);
    let lowest = clamp(-track.direction.y / track.bend, start, end);
    let roots = pow(vec2f(lowest - start, end - lowest) + 1e-12, vec2f(1.0 / 3.0));
    return Stations(lowest, -roots.x, (roots.x + roots.y) / f32(HAZE_STEPS));
}

fn stations_stretch(stations: Stations, step: u32) -> vec2f {
    let roots = stations.first + stations.stride * (f32(step) + vec2f(0.0, 1.0));
    return stations.lowest + roots * roots * roots;
}

fn haze_through(total: Haze, source: vec3f, depth: vec3f) -> Haze {
    let passed = exp(-depth);
    return Haze(total.light + total.transmittance * source * (1.0 - passed), total.transmittance * passed);
}

// `among_clouds` is the same ray in the layers' space, where its shade is looked up.
fn haze(track: Track, among_clouds: Track, stops: vec2f, reach: f32, jitter: f32) -> array<Haze, 3> {
    let stations = stations_new(track, reach);
    var first = Haze(vec3f(0.0), vec3f(1.0));
    var second = first;
    var whole = first;
    for (var index = 0u; index < lighting.light_count; index++) {
        let light = lighting.lights[index];
        let angle = angle_between(track.direction, light.direction);
        let rayleigh = tabulated(PHASE_RAYLEIGH, angle).y;
        let aerosol = tabulated(PHASE_AEROSOL, angle).y;
        first.transmittance = vec3f(1.0);
        second.transmittance = vec3f(1.0);
        whole.transmittance = vec3f(1.0);
        for (var step = 0u; step < HAZE_STEPS; step++) {
            let stretch = stations_stretch(stations, step);
            let middle = 0.5 * (stretch.x + stretch.y);
            let altitude = track_point(track, middle).y;
            let sine = dot(light.direction, normalize(vec3f(0.0, 1.0, 0.0) + track.direction * (middle * track.bend)));
            let here = air_at(altitude);
            let shade = air_shade(track_point(among_clouds, mix(stretch.x, stretch.y, jitter)), fract(4.0 * jitter));
            let sun = select(1.0, shade.sun, index == 0u);
            let ambient = shade.ambient * shade.among * f32(index == 0u);
            let direct = sunlight(altitude, sine) * sun * (here.rayleigh * rayleigh + here.aerosol * aerosol);
            let diffuse = skyglow(altitude, sine) * light.illuminance * (1.0 - shade.among) + ambient;
            let source = (direct * light.illuminance + diffuse * (here.rayleigh + here.aerosol)) / (here.extinction + 1e-20);
            let length = stretch.y - stretch.x;
            let before = clamp(stops - stretch.x, vec2f(0.0), vec2f(length));
            first = haze_through(first, source, here.extinction * before.x);
            second = haze_through(second, source, here.extinction * before.y);
            whole = haze_through(whole, source, here.extinction * length);
        }
    }
    return array(first, second, whole);
}
