// Stretches of clear air that a whole bundle of rays can skip. One guide ray finds them, by marching clouds that are
// grown by the bundle's radius.

import package::bindings::{SEPARATE_GENERA, medium};
import package::maths::curved_ray::{CurvedRay, ray_climb, ray_point};
import package::maths::functions::BYTE_SHIFTS;
import package::medium::shapes::sample::{ShapeSample, footprint_along};
import package::medium::slabs::{Crossing, crossing_at, first_visit};
import package::medium::whole::{cloud_shape, slab_shape, volume_at};
import package::rust::{Gaps, LAYER_SLOTS, SPENT};

// All set by eye.
// A guide's step relaxation over its rays'. It can be bolder, since its clouds are grown.
const GUIDE_BOLDNESS = 1.4;
// A guide's least step, over its distance. Where the clouds allow less than that, there is no gap.
const LEAST_GUIDE_STEP = 0.005;
// Its step where there is none, likewise.
const CLOUDY_GUIDE_STEP = 0.012;
// The most by which a bundle's other rays are taken to meet a slab sooner, or leave it later, over the distance.
const WIDEST_SPREAD = 0.3;
// A bundle counts as wholly in cloud this many radii from its surface.
const BURIED_RADII = 4.0;

// A ray, and the radius that holds its bundle: metres at the start, and more for each metre along.
struct Bundle {
    ray: CurvedRay,
    radius: vec2f,
    // The step relaxation of its rays.
    relaxation: f32,
}

// The best gaps so far, and how many steps each saves.
struct Scouted {
    gaps: Gaps,
    saved: vec4f,
    // The delta-scaled optical depth that the whole bundle has crossed.
    depth: f32,
}

// Which of the gaps are in a slab.
fn gaps_in(gaps: Gaps, slab: u32) -> vec4<bool> {
    return ((vec4u(gaps.slabs) >> BYTE_SHIFTS) & vec4u(255u)) == vec4u(slab);
}

// Puts a gap in place of the one that saves least, if it saves more.
fn keep_gap(scouted: ptr<function, Scouted>, gap: vec2f, slab: u32, saved: f32) {
    let least = min(min(scouted.saved.x, scouted.saved.y), min(scouted.saved.z, scouted.saved.w));
    let place = firstTrailingBit(dot(vec4u(scouted.saved == vec4f(least)), vec4u(1u, 2u, 4u, 8u)));
    let replaced = vec4u(0u, 1u, 2u, 3u) == vec4u(select(4u, place, saved > least));
    scouted.gaps.starts = select(scouted.gaps.starts, vec4f(gap.x), replaced);
    scouted.gaps.ends = select(scouted.gaps.ends, vec4f(gap.y), replaced);
    scouted.gaps.slabs = select(scouted.gaps.slabs, (scouted.gaps.slabs & ~(255u << (8u * place))) | (slab << (8u * place)), saved > least);
    scouted.saved = select(scouted.saved, vec4f(saved), replaced);
}

// Finds the gaps in one slab.
fn scout_slab(bundle: Bundle, scouted: ptr<function, Scouted>, crossing: Crossing) {
    let ray = bundle.ray;
    let slab = crossing.slab;
    let climbs = abs(vec2f(ray_climb(ray, crossing.span.x), ray_climb(ray, crossing.span.y)));
    let spread = min((bundle.radius.x + bundle.radius.y * crossing.span) / (climbs + 1e-6), WIDEST_SPREAD * crossing.span);
    let end = crossing.span.y + spread.y;
    let only = volume_at(firstTrailingBit(slab.members) % LAYER_SLOTS);
    var t = crossing.span.x - spread.x;
    // The gap that the ray is in, the steps that it has taken there, and whether the last step was short enough.
    var gap = vec2f(t);
    var steps = 0.0;
    var is_joined = false;
    loop {
        // Detail that is finer than the bundle fades to its mean.
        var footprint = footprint_along(ray.direction, ray_climb(ray, t), bundle.radius.x + bundle.radius.y * t);
        footprint.margin = footprint.width;
        var point = ray_point(ray, t);
        point.y = clamp(point.y, slab.base, slab.top);
        var here: ShapeSample;
        if SEPARATE_GENERA {
            here = cloud_shape(only, point, footprint);
            here.extinction *= only.cloud.optics.delta_scale;
        } else {
            here = slab_shape(slab.members, point, footprint).sum;
        }
        let clear = max(here.safe_step - footprint.margin, GUIDE_BOLDNESS * bundle.relaxation * here.heuristic_step * f32(here.signed_distance < 0.0));
        is_joined = is_joined && clear > 0.0;
        keep_gap(scouted, gap, crossing.index, select(steps, 0.0, is_joined));
        gap = vec2f(select(t, gap.x, is_joined), t);
        steps = select(0.0, steps + 1.0, is_joined);

        let least = LEAST_GUIDE_STEP * (t + slab.standoff);
        is_joined = clear >= least;
        let step = select(CLOUDY_GUIDE_STEP * (t + slab.standoff), clear, is_joined);
        let is_buried = here.signed_distance > 1.0 && here.heuristic_step > BURIED_RADII * footprint.margin;
        scouted.depth += here.extinction * step * f32(is_buried);
        if t >= end || scouted.depth >= SPENT {
            break;
        }
        t = min(t + step, end);
    }
    keep_gap(scouted, gap, crossing.index, steps);
}

// The four gaps that save a bundle the most steps in its first `reach` metres. No ray starts above `highest`.
fn find_gaps(bundle: Bundle, highest: f32, reach: f32) -> Gaps {
    var scouted = Scouted();
    var visit = first_visit(0u, medium.slab_count, highest);
    if medium.slab_count > 0u {
        loop {
            let next = crossing_at(bundle.ray, 0u, medium.slab_count, reach, visit);
            if next.span.x < next.span.y {
                scout_slab(bundle, &scouted, next);
            }
            visit++;
            if visit == 2u * medium.slab_count || scouted.depth >= SPENT {
                break;
            }
        }
    }
    return scouted.gaps;
}
