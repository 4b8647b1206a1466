// Rain and snow: their cloud's own pattern, drawn out downward and slanted.
// Twin of src/medium/shapes/precipitation.rs.

import package::bindings::{billow_pattern, tiled};
import package::medium::mask::Masking;
import package::medium::shapes::sample::{Footprint, ShapeSample, smooth_sample};
import package::medium::shapes::weather_field::{weather_at, weather_cover};
import package::rust::{BILLOW_MEAN, Cloud, PrecipitationShape, STREAK_CONTRAST};

// Precipitation at a point between the ground and its cloud.
fn precipitation_shape(cloud: Cloud, shape: PrecipitationShape, point: vec3f, masking: Masking, footprint: Footprint) -> ShapeSample {
    let upright = point - vec3f(shape.slant * point.y, 0.0).xzy;
    let cover = min(weather_cover(shape.field, weather_at(shape.field, upright.xz)), masking.signed_distance);
    let streak = textureSampleLevel(billow_pattern, tiled, upright * shape.streak_frequency + shape.streak_offset, 0.0).y;
    return smooth_sample(
        (cover - masking.threshold_rise - streak * shape.streak_depth) / shape.edge,
        cloud.extinction * max(1.0 + STREAK_CONTRAST * (BILLOW_MEAN - streak), 0.0),
        -cover / dot(shape.side_slopes, footprint.speeds),
    );
}
