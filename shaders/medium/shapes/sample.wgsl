// What a volume is asked at a point, and what it answers. Twin of src/medium/shapes/sample.rs.

import package::rust::BENDING_MARGIN;

struct ShapeSample {
    // In edge widths, and positive inside: extinction rises from nothing at 0 to full at 1.
    signed_distance: f32,
    // The full extinction here, per metre.
    extinction: f32,
    // The metres that a ray can surely go before it meets cloud; 0 or less where it is near or inside.
    safe_step: f32,
    // About how many metres it can go before the surface could matter; 0 where that is unknown. Only the GPU has this.
    heuristic_step: f32,
    // Positive in a crease between billows, and negative on a crest.
    crease: f32,
}

// What a sample stands for.
struct Footprint {
    // The ray's speed level, up and down, for the steps.
    speeds: vec3f,
    // The width of a pixel there, and the metres by which the edge is widened.
    width: f32,
    blur: f32,
    // The metres by which the cloud is grown, so that the sample holds for all rays that near. Only a guide has any.
    margin: f32,
}

const POINT_FOOTPRINT = Footprint(vec3f(1.0), 0.0, 0.0, 0.0);

// A sample with no billows.
fn smooth_sample(signed_distance: f32, extinction: f32, safe_step: f32) -> ShapeSample {
    return ShapeSample(signed_distance, extinction, safe_step, 0.0, 0.0);
}

// The extinction per metre.
fn shape_density(shape: ShapeSample) -> f32 {
    return shape.extinction * saturate(shape.signed_distance);
}

// The footprint of a ray's sample, where a pixel is `width` metres wide.
fn footprint_along(direction: vec3f, climb: f32, width: f32) -> Footprint {
    return Footprint(vec3f(length(direction.xz), max(climb, 0.0), max(-climb, 0.0)) + BENDING_MARGIN, width, 0.0, 0.0);
}

// The mean of `saturate` along a straight run from one signed distance to another. It integrates an edge in closed
// form, so edges are sharper than the steps that find them.
fn mean_ramp(start: f32, end: f32) -> f32 {
    let a = saturate(start);
    let b = saturate(end);
    let sloped = (0.5 * (b * b - a * a) + max(end, 1.0) - max(start, 1.0)) / (end - start);
    return select(sloped, 0.5 * (a + b), abs(end - start) < 1e-3);
}
