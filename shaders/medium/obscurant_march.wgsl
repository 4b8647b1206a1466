// Stepping through precipitation and fog. Twin of src/medium/obscurant_march.rs, but for its skips, which land on the
// same steps.

import package::bindings::{SEPARATE_GENERA, medium};
import package::maths::curved_ray::{ray_climb, ray_point};
import package::medium::opacity_march::{
    Stepper, Strata, depths_in_strata, lattice_distance, lattice_index, lattice_over,
};
import package::medium::shapes::sample::{footprint_along, shape_density};
import package::medium::slabs::{crossing_at, first_visit};
import package::medium::whole::{falling_of, obscurant_shape};
import package::rust::{
    AltitudeSlab, FAR, FEWEST_OBSCURANT_STEPS, FORM_PRECIPITATION, OBSCURANT_STRIDE, SPENT, STRATA, STRATUM_WIDTHS,
};

// What a ray has crossed of the obscurants: the delta-scaled and true optical depth, the delta-scaled depth before each
// distance that was asked about, each stratum's opacity, and its opacity times distance.
struct Obscured {
    depth: vec2f,
    before_each: vec4f,
    weights: vec4f,
    moments: vec4f,
    // The distance at which they begin. Only a host's geometry needs it.
    entry: f32,
}

// Adds a step between two distances, with its mean delta-scaled and true extinction.
fn obscured_add(obscured: ptr<function, Obscured>, step: vec2f, extinction: vec2f, distances: vec4f) {
    let depth = obscured.depth + extinction * (step.y - step.x);
    let gathered = clamp(1.0 - exp(-depth.x) - STRATA, vec4f(0.0), STRATUM_WIDTHS);
    let middles = step.x + (depths_in_strata(0.5 * (obscured.weights + gathered)) - obscured.depth.x) / max(extinction.x, 1e-12);
    obscured.moments += (gathered - obscured.weights) * clamp(middles, step.xxxx, step.yyyy);
    obscured.weights = gathered;
    obscured.before_each += extinction.x * (clamp(distances, step.xxxx, step.yyyy) - step.x);
    obscured.entry = select(obscured.entry, step.x, obscured.depth.x == 0.0);
    obscured.depth = depth;
}

// The true transmittance. A spent ray passes nothing.
fn obscured_transmittance(obscured: Obscured) -> f32 {
    return select(0.0, exp(-obscured.depth.y), obscured.depth.x < SPENT);
}

// The points to light, each at its stratum's mean distance.
fn obscured_strata(obscured: Obscured) -> Strata {
    return Strata(obscured.moments / max(obscured.weights, vec4f(1e-12)), select(STRATUM_WIDTHS, obscured.weights, obscured.depth.x < SPENT));
}

// Marches one slab. Extinction is taken as linear within a step.
fn cross_obscurants(stepper: Stepper, obscured: ptr<function, Obscured>, slab: AltitudeSlab, span: vec2f, distances: vec4f) {
    let first = medium.clouds[firstTrailingBit(slab.members)];
    let first_falling = falling_of(first);
    let has_shafts = countOneBits(slab.members) > 1u || first.form == FORM_PRECIPITATION;
    let growth = select(FAR, OBSCURANT_STRIDE * stepper.growth, has_shafts);
    let lattice = lattice_over(span, slab.standoff, growth, FEWEST_OBSCURANT_STEPS, stepper.dither.x);
    var index = 0.0;
    var t = span.x;
    var start = t;
    var before = vec2f(0.0);
    loop {
        let point = ray_point(stepper.ray, t);
        let footprint = footprint_along(stepper.ray.direction, ray_climb(stepper.ray, t), 0.0);
        var here = vec2f(0.0);
        var safe_step = FAR;
        var rest = slab.members;
        loop {
            var cloud = first;
            var falling = first_falling;
            if !SEPARATE_GENERA {
                cloud = medium.clouds[firstTrailingBit(rest)];
                falling = falling_of(cloud);
            }
            let shape = obscurant_shape(cloud, falling, point, footprint);
            here += shape_density(shape) * vec2f(cloud.optics.delta_scale, 1.0);
            safe_step = min(safe_step, shape.safe_step);
            rest &= rest - 1u;
            if SEPARATE_GENERA || rest == 0u {
                break;
            }
        }
        obscured_add(obscured, vec2f(start, t), 0.5 * (before + here), distances);
        if t >= span.y || obscured.depth.x >= SPENT {
            break;
        }
        start = t;
        before = here;
        index = max(index + 1.0, floor(lattice_index(lattice, t + max(safe_step, 0.0))));
        t = clamp(lattice_distance(lattice, index), t, span.y);
    }
}

// Marches up to `reach` metres, and notes the optical depth before each of four distances.
fn march_obscurants(stepper: Stepper, reach: f32, distances: vec4f) -> Obscured {
    var obscured = Obscured();
    let count = medium.obscurant_slab_count;
    var visit = first_visit(medium.slab_count, count, stepper.highest);
    if count > 0u {
        loop {
            let next = crossing_at(stepper.ray, medium.slab_count, count, reach, visit);
            if next.span.x < next.span.y {
                cross_obscurants(stepper, &obscured, next.slab, next.span, distances);
            }
            visit++;
            if visit == 2u * count || obscured.depth.x >= SPENT {
                break;
            }
        }
    }
    return obscured;
}
