// Stepping through the volumes. Twin of src/medium/opacity_march.rs, but for its skips, which land on the same steps.
//
// The march only measures optical depth. It notes where the ray passes four set depths, one in each stratum of opacity,
// and those four points are lit after it.

import package::bindings::{SEPARATE_GENERA, medium};
import package::camera::lens::footprint_at;
import package::maths::curved_ray::{CurvedRay, ray_climb, ray_point};
import package::maths::functions::BYTE_SHIFTS;
import package::medium::gaps::gaps_in;
import package::medium::mask::UNMASKED;
import package::medium::shapes::genus::genus_shape;
import package::medium::shapes::sample::{ShapeSample, footprint_along, mean_ramp, shape_density};
import package::medium::slabs::{Crossing, crossing_at, first_visit};
import package::medium::whole::{SlabSample, slab_shape, slot_of};
import package::rust::{Gaps, LAYER_SLOTS, Lens, MARKS, MARK_DITHER, SHORT_SPAN, SPENT, STRATA, STRATUM_WIDTHS};

// These shape only the skips, and are set by eye.
// A wisp that is skipped leaves a larger blotch the nearer it is, so skips start at this share of their full length,
// and grow by all of it over these metres.
const NEAREST_SKIP = 0.48;
const SKIP_GROWTH_DISTANCE = 10000.0;
// Inside a cloud a skip may add this share of the optical depth so far, and cover this share of the distance.
const INNER_SKIP_DEPTH = 0.15;
const INNER_SKIP_DISTANCE = 0.1;
// The share of a step, for each unit of relaxation, by which a heuristic step is rounded up.
const SKIP_ROUNDING = 0.3;

// A ray, and how finely it steps.
struct Stepper {
    lens: Lens,
    ray: CurvedRay,
    // The altitude of the highest origin among the rays of its pass.
    highest: f32,
    // The share of its distance by which each step grows.
    growth: f32,
    // Step relaxation: the share of a heuristic step that is taken. 0 skips only what is surely empty.
    relaxation: f32,
    // Two numbers in 0..1, which shift the steps and the marks.
    dither: vec2f,
    gaps: Gaps,
}

// What a ray has crossed of the volumes.
struct OpacityMarch {
    // The optical depth: delta-scaled, and true.
    depth: f32,
    true_depth: f32,
    // The optical depths of the four points, and their distances. One not yet reached is where the cloud last ended.
    marks: vec4f,
    distances: vec4f,
    // A byte for each, to save registers: the index of its slab, and in the low three bits the cloud that counts most.
    present: u32,
    // Distance times optical depth, summed.
    moment: f32,
}

// Four points along a ray, nearest first, each of which stands for one stratum of opacity.
struct Strata {
    distances: vec4f,
    // The share of the pixel that each gives. It is 0 for a stratum that the ray does not reach.
    weights: vec4f,
}

// The distances at which a span is sampled. They grow geometrically.
struct Lattice {
    near: f32,
    standoff: f32,
    // The logarithm of each distance's ratio to the last.
    rate: f32,
    dither: f32,
}

// Steps that grow by `growth`, or by less if that would give the span fewer than `fewest`.
fn lattice_over(span: vec2f, standoff: f32, growth: f32, fewest: f32, dither: f32) -> Lattice {
    let near = span.x + standoff;
    return Lattice(near, standoff, max(min(growth, log((span.y + standoff) / near) / fewest), 1e-6), dither);
}

// The metres to a step. The exponent is held where it stays finite.
fn lattice_distance(lattice: Lattice, index: f32) -> f32 {
    return lattice.near * exp(min(lattice.rate * (index - lattice.dither), 30.0)) - lattice.standoff;
}

// The inverse, with its fraction.
fn lattice_index(lattice: Lattice, t: f32) -> f32 {
    return log((t + lattice.standoff) / lattice.near) / lattice.rate + lattice.dither;
}

// The opacity of all four points.
fn strata_opacity(strata: Strata) -> f32 {
    return dot(strata.weights, vec4f(1.0));
}

// The opacity of the points that are nearer than `t`.
fn opacity_before(strata: Strata, t: f32) -> f32 {
    return dot(select(vec4f(0.0), strata.weights, strata.distances < vec4f(t)), vec4f(1.0));
}

// The same points, with those beyond `t` dimmed by something there.
fn dimmed_beyond(strata: Strata, t: f32, transmittance: f32) -> Strata {
    return Strata(strata.distances, select(strata.weights * transmittance, strata.weights, strata.distances < vec4f(t)));
}

// The cloud that counts most at one of the four points.
fn leader_at(present: u32, point: u32) -> u32 {
    return (present >> (8u * point)) % LAYER_SLOTS;
}

// For each of the points, a bit for each cloud of its slab.
fn members_at(present: u32) -> vec4u {
    let slabs = (vec4u(present) >> BYTE_SHIFTS) / LAYER_SLOTS % (2u * LAYER_SLOTS);
    return vec4u(medium.slabs[slabs.x].members, medium.slabs[slabs.y].members, medium.slabs[slabs.z].members, medium.slabs[slabs.w].members);
}

// Adds a step between two distances, over which the signed distance runs from `inside.x` to `inside.y`.
fn add_step(march: ptr<function, OpacityMarch>, step: vec2f, inside: vec2f, extinction: f32, delta_scale: f32, present: u32) {
    let depth = extinction * (step.y - step.x) * mean_ramp(inside.x, inside.y);
    if depth <= 0.0 {
        return;
    }
    let surface = mix(step.x, step.y, saturate(inside.x / (inside.x - inside.y)));
    let cloudy = select(step, vec2f(surface), inside < vec2f(0.0));
    let open = march.marks >= vec4f(march.depth);
    let share = saturate((march.marks - march.depth) / depth);
    let bytes = select(vec4u(0u), vec4u(255u) << BYTE_SHIFTS, open);
    let changed = bytes.x | bytes.y | bytes.z | bytes.w;
    march.present = (march.present & ~changed) | ((present * 0x01010101u) & changed);
    march.distances = select(march.distances, cloudy.x + (cloudy.y - cloudy.x) * share, open);
    march.moment += depth * 0.5 * (cloudy.x + cloudy.y);
    march.depth += depth;
    march.true_depth += depth / delta_scale;
}

// The true transmittance. A spent ray passes nothing, so no disc leaks through thick cloud.
fn march_transmittance(march: OpacityMarch) -> f32 {
    return select(0.0, exp(-march.true_depth), march.depth < SPENT);
}

// The optical depth at which each stratum has gathered `weights`.
fn depths_in_strata(weights: vec4f) -> vec4f {
    return -log(max(1.0 - STRATA - weights, vec4f(1e-6)));
}

// The optical depth at each point.
fn march_depths(march: OpacityMarch) -> vec4f {
    return min(march.marks, vec4f(0.5, 1.0, 1.0, 1.0) * march.depth);
}

// The points to light. A stratum that is only partly filled lies short of its point, so it is shared with the one
// before. The light then changes smoothly with the ray's optical depth, and draws no contours.
fn march_strata(march: OpacityMarch) -> Strata {
    let opacity = select(1.0, 1.0 - exp(-march.depth), march.depth < SPENT);
    let filled = clamp(opacity - STRATA, vec4f(0.0), STRATUM_WIDTHS);
    let middles = march.marks + depths_in_strata(0.5 * filled) - depths_in_strata(0.5 * STRATUM_WIDTHS);
    let depths = march_depths(march);
    let lent = filled.yzw * saturate((depths.yzw - middles.yzw) / max(depths.yzw - depths.xyz, vec3f(1e-6)));
    // The first has none before it, and moves to the middle of its cloud.
    let first = select(march.distances.x, march.moment / max(march.depth, 1e-20), depths.x < march.marks.x);
    return Strata(vec4f(first, march.distances.yzw), filled + vec4f(lent, 0.0) - vec4f(0.0, lent));
}

// The metres to skip from a sample `t` metres along: its safe step, or a share of its heuristic step if that is more.
// Deep in a cloud little is left to see, so skips grow there too.
fn skip_from(stepper: Stepper, here: SlabSample, t: f32, standoff: f32, depth: f32) -> f32 {
    let outside = here.sum.heuristic_step * stepper.relaxation * min(NEAREST_SKIP + t / SKIP_GROWTH_DISTANCE, 1.0);
    let longest = INNER_SKIP_DISTANCE * (t + standoff);
    let within = min(outside + INNER_SKIP_DEPTH * depth / (here.densest + 1e-9), longest) * f32(here.sum.heuristic_step > 0.0);
    return max(max(here.sum.safe_step, 0.0), select(outside, within, here.sum.signed_distance > 0.0));
}

// Marches one slab, until the optical depth `limit`.
// `plain` is a constant at each call: a slab of one unmasked genus gets a loop with nothing else in it.
fn cross_volumes(stepper: Stepper, march: ptr<function, OpacityMarch>, crossing: Crossing, limit: f32, plain: bool) {
    let slab = crossing.slab;
    let span = crossing.span;
    let own_gaps = gaps_in(stepper.gaps, crossing.index);
    let lattice = lattice_over(span, slab.standoff, stepper.growth, SHORT_SPAN / stepper.growth, stepper.dither.x);
    let only = firstTrailingBit(slab.members) % LAYER_SLOTS;
    let cloud = medium.clouds[only];
    let genus = medium.genera[slot_of(cloud)];
    var index = 0.0;
    var t = span.x;
    var start = t;
    var before = ShapeSample();
    loop {
        let footprint = footprint_along(stepper.ray.direction, ray_climb(stepper.ray, t), footprint_at(stepper.lens, t));
        let point = ray_point(stepper.ray, t);
        var here: SlabSample;
        var delta_scale = cloud.optics.delta_scale;
        if plain {
            here.sum = genus_shape(cloud, genus, point, UNMASKED, footprint);
            here.sum.extinction *= delta_scale;
            here.leader = only;
            here.densest = here.sum.extinction;
        } else {
            here = slab_shape(slab.members, point, footprint);
            delta_scale = medium.clouds[here.leader].optics.delta_scale;
        }
        let extinction = 0.5 * (before.extinction + here.sum.extinction);
        let inside = vec2f(before.signed_distance, here.sum.signed_distance);
        add_step(march, vec2f(start, t), inside, extinction, delta_scale, crossing.index * LAYER_SLOTS + here.leader);
        if t >= span.y || march.depth >= limit {
            break;
        }
        start = t;
        before = here.sum;
        var ahead = t + skip_from(stepper, here, t, slab.standoff, march.depth);
        let gaps = select(vec4f(0.0), stepper.gaps.ends, own_gaps & (stepper.gaps.starts <= vec4f(ahead)));
        ahead = max(ahead, max(max(gaps.x, gaps.y), max(gaps.z, gaps.w)) * f32(shape_density(here.sum) <= 0.0));
        let skipped = lattice_index(lattice, ahead);
        index = max(index + 1.0, floor(skipped + SKIP_ROUNDING * stepper.relaxation * f32(here.sum.heuristic_step > 0.0)));
        t = clamp(lattice_distance(lattice, index), t, span.y);
    }
}

// Marches up to `reach` metres, marking the points that a picture lights.
fn march_volumes(stepper: Stepper, reach: f32) -> OpacityMarch {
    return march_volumes_until(stepper, reach, MARKS + MARK_DITHER * (2.0 * stepper.dither.y - 1.0), SPENT);
}

// Finds where the optical depths `marks` are reached, and stops at the optical depth `limit`.
fn march_volumes_until(stepper: Stepper, reach: f32, marks: vec4f, limit: f32) -> OpacityMarch {
    var march = OpacityMarch(0.0, 0.0, marks, vec4f(0.0), 0u, 0.0);
    var visit = first_visit(0u, medium.slab_count, stepper.highest);
    if medium.slab_count > 0u {
        loop {
            let next = crossing_at(stepper.ray, 0u, medium.slab_count, reach, visit);
            if next.span.x < next.span.y {
                if SEPARATE_GENERA || (countOneBits(next.slab.members) == 1u && (next.slab.members & medium.plain) != 0u) {
                    cross_volumes(stepper, &march, next, limit, true);
                } else {
                    cross_volumes(stepper, &march, next, limit, false);
                }
            }
            visit++;
            if visit == 2u * medium.slab_count || march.depth >= limit {
                break;
            }
        }
    }
    return march;
}
