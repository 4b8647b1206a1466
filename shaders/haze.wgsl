// The light that the air adds to a ray and takes from it. Twin of src/optics/haze.rs.

struct Stations {
    lowest: f32,
    first: f32,
    stride: f32,
}

struct Stops {
    distances: vec2f,
    cover: f32,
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

fn air_blend(jitter: f32, length: f32) -> f32 {
    return fract(4.0 * jitter) + min(length / 1500.0, 12.0);
}

struct Hazing {
    track: Track,
    stops: vec2f,
    light: Light,
    // The phase functions of molecules and of aerosol.
    phases: vec2f,
}

fn haze_step(totals: array<Haze, 3>, hazing: Hazing, stretch: vec2f, shade: Shade) -> array<Haze, 3> {
    let track = hazing.track;
    let middle = 0.5 * (stretch.x + stretch.y);
    let altitude = track_point(track, middle).y;
    let sine = dot(hazing.light.direction, normalize(vec3f(0.0, 1.0, 0.0) + track.direction * (middle * track.bend)));
    let here = air_at(altitude);
    let sun = thinned_sunlight(altitude, sine);
    let direct = sun * shade.sun * (here.rayleigh * hazing.phases.x + here.aerosol * hazing.phases.y);
    let glow = skyglow(altitude, sine) + sun * (max(sine, 0.0) * lighting.cloud_albedo / (2.0 * PI));
    let diffuse = mix(glow * hazing.light.illuminance, shade.ambient + sun * shade.sun * hazing.light.illuminance * GRAZING_GLOW, shade.among);
    let source = (direct * hazing.light.illuminance + diffuse * (here.rayleigh + here.aerosol)) / (here.extinction + 1e-20);
    let length = stretch.y - stretch.x;
    let before = clamp(hazing.stops - stretch.x, vec2f(0.0), vec2f(length));
    return array(
        haze_through(totals[0], source, here.extinction * before.x),
        haze_through(totals[1], source, here.extinction * before.y),
        haze_through(totals[2], source, here.extinction * length),
    );
}

// `among_clouds` is the same ray in the layers' space, where its shade is looked up.
fn haze(track: Track, among_clouds: Track, stops: Stops, reach: f32, jitter: f32) -> array<Haze, 3> {
    let last_seen = select(FAR, max(stops.distances.x, stops.distances.y), stops.cover > 0.9999);
    let stations = stations_new(track, reach);
    let leaves_clouds = track_crossings(among_clouds, AMBIENT_REACH * grid.top).y;
    var totals: array<Haze, 3>;
    var index = 0u;
    loop {
        let light = lighting.lights[index];
        let angle = angle_between(track.direction, light.direction);
        let hazing = Hazing(track, stops.distances, light, vec2f(tabulated(PHASE_RAYLEIGH, angle).y, tabulated(PHASE_AEROSOL, angle).y));
        totals = array(Haze(totals[0].light, vec3f(1.0)), Haze(totals[1].light, vec3f(1.0)), Haze(totals[2].light, vec3f(1.0)));
        var step = 0u;
        loop {
            let stretch = stations_stretch(stations, step);
            let along = select(jitter, 1.0 - jitter, step % 2u == 1u);
            let seen = mix(stretch.y, clamp(stops.distances.x, stretch.x, stretch.y), stops.cover);
            let blend = air_blend(jitter, seen - stretch.x);
            var shade = air_shade(track_point(among_clouds, stretch.x), track_point(among_clouds, seen), along, blend);
            if index > 0u {
                shade = Shade(1.0, vec3f(0.0), shade.among);
            }
            totals = haze_step(totals, hazing, stretch, shade);
            step++;
            if step >= HAZE_STEPS || stations_stretch(stations, step).x >= min(leaves_clouds, last_seen) {
                break;
            }
        }
        if step < HAZE_STEPS && stations_stretch(stations, step).x < last_seen {
            loop {
                totals = haze_step(totals, hazing, stations_stretch(stations, step), Shade(1.0, vec3f(0.0), 0.0));
                step++;
                if step >= HAZE_STEPS {
                    break;
                }
            }
        }
        index++;
        if index >= lighting.light_count {
            break;
        }
    }
    return totals;
}
