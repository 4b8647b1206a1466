// The 2D field that says where a layer has cloud. Twin of src/medium/shapes/weather_field.rs.

import package::bindings::{climate_pattern, tiled, weather_pattern};
import package::rust::{CLIMATE_RATIO, CLIMATE_WARP, WeatherField};

struct Weather {
    climate: vec4f,
    weather: vec4f,
}

// A place in periods of the weather.
fn pattern_at(field: WeatherField, place: vec2f) -> vec2f {
    return field.per_east * place.x + field.per_south * place.y;
}

// The climate at a place, and the weather that it has bent.
fn weather_at(field: WeatherField, place: vec2f) -> Weather {
    let pattern = pattern_at(field, place);
    let climate = textureSampleLevel(climate_pattern, tiled, pattern * CLIMATE_RATIO + field.climate_offset, 0.0);
    let uv = pattern + field.weather_offset + climate.xy * CLIMATE_WARP;
    return Weather(climate, textureSampleLevel(weather_pattern, tiled, uv, 0.0));
}

// About how many metres inside a cloud's outline a place is; negative outside.
fn weather_cover(field: WeatherField, here: Weather) -> f32 {
    return dot(here.weather, field.weights) + here.climate.z * field.clump - field.threshold;
}
