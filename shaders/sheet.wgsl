// The density of layers too thin to march. Twin of src/medium/sheet.rs.

fn permute(index: i32) -> i32 {
    let entry = u32(index) & 255u;
    return i32((medium.permutation[entry >> 4u][(entry >> 2u) & 3u] >> ((entry & 3u) * 8u)) & 255u);
}

fn perlin_slope(bits: i32, offset: vec2f) -> f32 {
    return select(offset.x, -offset.x, (bits & 1) != 0) + select(offset.y, -offset.y, (bits & 2) != 0);
}

fn perlin(point: vec2f) -> f32 {
    let corner = floor(point);
    let cell = vec2i(corner);
    let within = point - corner;
    let west = permute(cell.x);
    let east = permute(cell.x + 1);
    let near = vec2f(
        perlin_slope(permute(west ^ cell.y), within),
        perlin_slope(permute(east ^ cell.y), within - vec2f(1.0, 0.0)),
    );
    let far = vec2f(
        perlin_slope(permute(west ^ (cell.y + 1)), within - vec2f(0.0, 1.0)),
        perlin_slope(permute(east ^ (cell.y + 1)), within - 1.0),
    );
    let curve = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let sides = mix(near, far, curve.y);
    return clamp(mix(sides.x, sides.y, curve.x) * sqrt(2.0), -1.0, 1.0);
}

fn fractal_perlin(cloud: Cloud, place: vec2f, footprint: f32) -> f32 {
    var point = pattern_at(cloud, place) + cloud.weather_offset;
    var sum = 0.0;
    var weight = 1.0;
    var width = footprint / cloud.scale;
    for (var octave = 0u; octave < cloud.octaves; octave++) {
        sum += weight * saturate(1.6 - 3.0 * width) * perlin(point);
        point = vec2f(2.0 * point.x - point.y + cloud.churn + 17.3, point.x + 2.0 * point.y + 41.7);
        point -= floor(point / PERLIN_PERIOD) * PERLIN_PERIOD;
        weight *= OCTAVE_GAIN;
        width *= sqrt(5.0);
    }
    return sum;
}

fn fibrous_noise(cloud: Cloud, place: vec2f, footprint: f32) -> f32 {
    let pattern = pattern_at(cloud, place);
    let here = weather_at(cloud, pattern);
    let bend = here.climate.yx * 1.6 * CLIMATE_WARP + here.weather.zz * 0.004;
    let fibres = textureSampleLevel(fibre_pattern, tiled, pattern * cloud.fibre_frequency + cloud.fibres.zw + bend, 0.0).xy;
    let seen = saturate(1.2 - footprint * cloud.fibre_frequency / cloud.scale);
    return (dot(here.weather, cloud.weights) + here.climate.z * cloud.clump + seen * dot(fibres, cloud.fibres.xy)) / cloud.scale;
}

fn sheet_noise(cloud: Cloud, place: vec2f, footprint: f32) -> f32 {
    if !ONLY_GENERA && cloud.form == FORM_PERLIN {
        return fractal_perlin(cloud, place, footprint);
    }
    return fibrous_noise(cloud, place, footprint);
}

fn sheet_depth(cloud: Cloud, place: vec2f, noise: f32) -> f32 {
    let masking = mask_at(cloud, place);
    let inside = max(noise * cloud.scale - cloud.threshold - masking.threshold_rise, 0.0) / cloud.edge.x;
    let fade = smoothstep(0.0, cloud.mask_fade + 1.0, masking.room);
    return cloud.extinction * fade * inside * inside / (1.0 + inside);
}

fn sheet_at(cloud: Cloud, place: vec2f, footprint: f32) -> f32 {
    return sheet_depth(cloud, place, sheet_noise(cloud, place, footprint));
}
