// The cirrus genera: streaks and grains on one plane. Twin of src/medium/shapes/fibres.rs.

import package::bindings::{fibre_pattern, tiled};
import package::medium::shapes::weather_field::{pattern_at, weather_at, weather_cover};
import package::rust::{Cloud, FibreShape, STREAK_CLIMATE_WARP, STREAK_FADE, STREAK_WEATHER_WARP};

// The sheet's noise at a place, in units of its `scale`, without the streaks that a pixel of this width cannot show.
fn fibre_noise(cloud: Cloud, shape: FibreShape, place: vec2f, pixel_width: f32) -> f32 {
    let here = weather_at(shape.field, place);
    let bend = here.climate.yx * STREAK_CLIMATE_WARP + here.weather.zz * STREAK_WEATHER_WARP;
    let uv = pattern_at(shape.field, place) * shape.frequency + shape.offset + bend;
    let fibres = textureSampleLevel(fibre_pattern, tiled, uv, 0.0).xy;
    let resolved = saturate(STREAK_FADE - pixel_width * shape.frequency / cloud.scale);
    return (weather_cover(shape.field, here) + resolved * dot(fibres, shape.weights)) / cloud.scale;
}
