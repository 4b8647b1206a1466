// The layer of fog, haze, smoke or dust that meets a visibility. Twin of src/medium/shapes/fog.rs.

import package::medium::shapes::sample::{ShapeSample, smooth_sample};
import package::rust::{Cloud, FOG_TAPER};

// The layer at a point. It is even, and thins away toward its top.
fn fog_shape(cloud: Cloud, point: vec3f) -> ShapeSample {
    return smooth_sample((1.0 - point.y / cloud.thickness) / FOG_TAPER, cloud.extinction, 0.0);
}
