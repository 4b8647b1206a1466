// The seven volume genera, which are one shape with different numbers. Twin of src/medium/shapes/genus.rs, where the
// constants are explained.
//
// The weather field gives an outline, which is drawn in with height and capped to make a smooth envelope. Two scales of
// billows eat into the envelope (after Schneider and Vos 2015), and what is left is a signed distance.

import package::bindings::{billow_pattern, tiled};
import package::medium::mask::Masking;
import package::medium::shapes::sample::{Footprint, ShapeSample};
import package::medium::shapes::weather_field::{weather_at, weather_cover};
import package::rust::{
    ANVIL_DRIFT, ANVIL_HEIGHTS, BILLOW_MEAN, CLIMATE_LIFT, CORE_HEIGHTS, CREASED_SLOPE, CREASE_OFFSET, CREASE_WEIGHTS,
    Cloud, DETAILS_PER_PERIOD, DETAIL_BITE, DETAIL_FADE, DETAIL_RATIO, DETAIL_WARP, FAR, FULL_WATER_RATE,
    GLACIATED_LOSS, GLACIATION_RATE, GenusShape, LARGE_WISPS, LAST_TOWER, TORN_WATER, UNDERCUT_RATE, VIGOUR_RATE,
    WISP_CONTRAST, WISP_FADE_RATE,
};

// These shape only the heuristic steps, and are set by eye.
// The most of the layer's thickness that the least step may climb.
const LEAST_STEP_CLIMB = 0.15;
// How steep the floor is taken to be: when smooth, and more for each unit of `ragged`.
const FLOOR_SLOPE = vec2f(0.1, 1.5);
// How fast a heap's signed distance is taken to change across a bundle of rays, in metres a metre.
const USUAL_SLOPE = 1.2;
// A grown cloud loses only this share of what the fine billows take, so that it holds their wisps.
const GROWN_DETAIL = 0.5;

// The smooth cloud before any billow, at one point. Distances are in metres, and positive inside.
struct Envelope {
    // The point's metres above the base, and that over the thickness.
    rise: f32,
    height: f32,
    // The distance inside the outline at the base, the sides at this height, and the top.
    cover: f32,
    sides: f32,
    top: f32,
    // `sides` with no map, which only takes cloud away and so need not shorten a safe step.
    unmapped_sides: f32,
    // 0 where a deck is thickest, and 1 where it is thinnest.
    thinness: f32,
    // 1 in a water cloud, and less in an anvil, which is smooth, soft and thin.
    water: f32,
}

// What the billows do to the envelope at one point.
struct Erosion {
    // The metres that the large and the fine billows take.
    billow: f32,
    detail: f32,
    // 1 high in a strong thermal, where the cloud is hard and dense, and 0 in its torn fringes and base.
    firmness: f32,
    // The share of their water that those fringes keep.
    torn_water: f32,
    crease: f32,
}

// The envelope at a point, from the two 2D patterns.
fn genus_envelope(cloud: Cloud, genus: GenusShape, point: vec3f, masking: Masking) -> Envelope {
    let rise = point.y - cloud.base;
    let height = rise / cloud.thickness;
    let flare = smoothstep(ANVIL_HEIGHTS.x, ANVIL_HEIGHTS.y, height);
    // The anvil's spread with no map, and with it.
    let towers = saturate(1.0 - (genus.field.threshold + vec2f(0.0, masking.threshold_rise)) / (LAST_TOWER * cloud.scale));
    let anvils = flare * flare * genus.anvil * towers;
    let here = weather_at(genus.field, point.xz - genus.slant * rise - genus.downwind * (ANVIL_DRIFT * anvils.x));

    let unmapped_cover = weather_cover(genus.field, here);
    let cover = unmapped_cover - masking.threshold_rise;
    let drawn_in = height * (genus.taper + height * genus.taper_curve);
    let unmapped_sides = min(min(unmapped_cover, masking.signed_distance) - drawn_in + anvils.x, masking.signed_distance);
    let sides = min(unmapped_sides, cover - drawn_in + anvils.y);
    let thinness = 1.0 - saturate(0.5 + dot(here.weather, genus.lumps) + CLIMATE_LIFT * here.climate.w);
    let top = genus.top_gain * (cloud.thickness * (1.0 - genus.top_relief * thinness) - rise);
    let water = 1.0 - GLACIATED_LOSS * saturate(GLACIATION_RATE * anvils.x / cloud.scale);
    return Envelope(rise, height, cover, sides, top, unmapped_sides, thinness, water);
}

// An envelope whose sides and top have moved out by about `margin` metres.
fn grown(envelope: Envelope, genus: GenusShape, margin: f32) -> Envelope {
    let outward = margin * (USUAL_SLOPE / genus.slopes.step_gain + genus.slopes.flare * f32(envelope.height > ANVIL_HEIGHTS.x));
    var wider = envelope;
    wider.sides += outward;
    wider.unmapped_sides += outward;
    wider.top += margin * (USUAL_SLOPE / genus.slopes.step_gain + genus.top_gain - 1.0);
    return wider;
}

// The erosion at a point, from two lookups of the 3D pattern. Fine billows fade to their mean as a pixel outgrows them.
fn genus_erosion(genus: GenusShape, point: vec3f, envelope: Envelope, pixel_width: f32) -> Erosion {
    let vigour = saturate(VIGOUR_RATE * envelope.cover / genus.billow_depth - 1.0);
    let wispiness = mix(genus.base_wisps, genus.top_wisps, saturate(envelope.height * WISP_FADE_RATE) * vigour);
    // Each lookup gives billows in x and wisps in y, from 0 on a crest to 1 in a crease.
    let place = point * genus.billow_frequency;
    let large = textureSampleLevel(billow_pattern, tiled, place + genus.billow_offset, 0.0).xy;
    let resolved = saturate(DETAIL_FADE - pixel_width * genus.billow_frequency.x * DETAIL_RATIO * DETAILS_PER_PERIOD);
    // Detail too small to see would only miss the cache.
    let close = (place.zxy * DETAIL_RATIO + genus.detail_offset + large.y * DETAIL_WARP) * f32(resolved > 0.0);
    let fine = textureSampleLevel(billow_pattern, tiled, close, 0.0).xy;
    let bites = vec2f(mix(large.x, large.y, LARGE_WISPS * wispiness), mix(BILLOW_MEAN, mix(fine.x, fine.y, wispiness), resolved));
    let detail = max(DETAIL_BITE + (bites.y - BILLOW_MEAN) * (1.0 + WISP_CONTRAST * wispiness), 0.0);
    let steepness = saturate(genus.slopes.billows / CREASED_SLOPE);
    return Erosion(
        bites.x * genus.billow_depth * envelope.water,
        detail * genus.detail_depth * envelope.water,
        saturate(envelope.height * FULL_WATER_RATE) * vigour,
        saturate(TORN_WATER.x - TORN_WATER.y * large.y),
        envelope.water * steepness * (dot(bites - BILLOW_MEAN, CREASE_WEIGHTS) + CREASE_OFFSET),
    );
}

// The metres that a ray can probably go from `rise` metres above the base, given its signed distances to the sides,
// the top and the floor. Unlike the safe step, it can pass over a thin wisp.
fn heuristic_step(cloud: Cloud, genus: GenusShape, rise: f32, sides: f32, top: f32, floor: f32, speeds: vec3f) -> f32 {
    let climb = speeds.y + speeds.z;
    let ends = min(top / max(genus.top_gain * climb, 1.0), floor / min(climb + FLOOR_SLOPE.x + FLOOR_SLOPE.y * genus.ragged, 1.0));
    // A ray that is far from a tower can still rise into its anvil.
    let to_anvil = (max(ANVIL_HEIGHTS.x * cloud.thickness - rise, 0.0) + abs(sides) / max(genus.slopes.flare, 1e-6)) / speeds.y;
    let to_sides = max(sides * genus.slopes.step_gain, -to_anvil);
    return abs(min(to_sides, ends)) + min(genus.slopes.least_step, LEAST_STEP_CLIMB * cloud.thickness / climb);
}

// A genus at a point between its base and top.
fn genus_shape(cloud: Cloud, genus: GenusShape, point: vec3f, masking: Masking, footprint: Footprint) -> ShapeSample {
    let envelope = grown(genus_envelope(cloud, genus, point, masking), genus, footprint.margin);
    let speeds = footprint.speeds;
    let climb = speeds.y + speeds.z;
    // The most metres that the sides, and the top, can near the ray for each metre that it goes.
    let side_rate = dot(genus.slopes.sides, speeds);
    let top_rate = genus.top_gain * (genus.slopes.top * (speeds.x + length(genus.slant) * climb) + speeds.z);
    let safe_step = max(-envelope.unmapped_sides / side_rate, -envelope.top / top_rate);
    // Well outside the envelope the billows cannot matter, and are not looked up.
    let outside = min(envelope.sides, envelope.top);
    if outside < -genus.billow_depth - footprint.blur {
        let eroded = vec2f(envelope.sides, envelope.top) - BILLOW_MEAN * genus.billow_depth;
        let likely = heuristic_step(cloud, genus, envelope.rise, eroded.x, eroded.y, FAR, speeds);
        return ShapeSample((outside - genus.billow_depth) / genus.base_edge, cloud.extinction, safe_step, likely, 0.0);
    }

    var erosion = genus_erosion(genus, point, envelope, footprint.width);
    erosion.detail *= select(GROWN_DETAIL, 1.0, footprint.margin == 0.0);
    let core = genus.top_gain * (CORE_HEIGHTS.y * cloud.thickness - envelope.rise + footprint.margin);
    let low = 1.0 - saturate(envelope.height * UNDERCUT_RATE);
    let floor = genus.base_relief * cloud.thickness * envelope.thinness + genus.ragged * (erosion.billow + 2.0 * erosion.detail);
    let within_sides = envelope.sides - erosion.billow - genus.undercut * low * low - erosion.detail;
    let below_top = max(envelope.top - erosion.billow - erosion.detail, core);
    let above_floor = envelope.rise + footprint.margin - min(floor, CORE_HEIGHTS.x * cloud.thickness);

    let inside = min(within_sides, min(below_top, above_floor));
    let edge = mix(genus.base_edge, genus.top_edge, erosion.firmness) / envelope.water;
    // The large billows have a bounded slope too, which allows a safe step inside the envelope.
    let bulk = min(envelope.unmapped_sides - erosion.billow, max(envelope.top - erosion.billow, core));
    return ShapeSample(
        (inside + 0.5 * footprint.blur) / (edge + footprint.blur),
        envelope.water * cloud.extinction * mix(genus.base_water * erosion.torn_water, 1.0, erosion.firmness),
        max(safe_step, -bulk / (max(side_rate, top_rate) + genus.slopes.billows)),
        heuristic_step(cloud, genus, envelope.rise, within_sides, below_top, above_floor, speeds),
        erosion.crease,
    );
}
