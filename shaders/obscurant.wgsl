// Precipitation, fog, smoke and dust. Twin of src/medium/obscurant.rs.

fn obscurant_shape(cloud: Cloud, point: vec3f, masking: Masking, sight: Sight) -> Shape {
    if cloud.form == FORM_OBSCURATION {
        return Shape((1.0 - point.y / cloud.thickness) / FOG_TAPER, cloud.extinction, 0.0, 0.0, 0.0);
    }
    let upright = point - vec3f(cloud.lean * point.y, 0.0).xzy;
    let here = weather_at(cloud, pattern_at(cloud, upright.xz));
    let cover = min(dot(here.weather, cloud.weights) + here.climate.z * cloud.clump - cloud.threshold, masking.room);
    let streak = textureSampleLevel(billow_pattern, tiled, upright * cloud.billow_frequency + cloud.billow_offset, 0.0).y;
    return Shape(
        (cover - masking.threshold_rise - streak * cloud.billow_depth) / cloud.edge.x,
        cloud.extinction * max(1.0 + STREAK_CONTRAST * (BILLOW_MEAN - streak), 0.0),
        -cover / dot(cloud.side_slope, sight.pace),
        0.0,
        0.0,
    );
}
