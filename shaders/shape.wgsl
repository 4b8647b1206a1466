// The density of volume layers. Twin of src/medium/shape.rs.

struct Shape {
    depth: f32,
    extinction: f32,
    clearance: f32,
    // About how far a ray can go before the surface could matter; 0 where that is unknown.
    leap: f32,
    crease: f32,
}

struct Sight {
    pace: vec3f,
    footprint: f32,
    blur: f32,
}

struct Masking {
    room: f32,
    grey: f32,
    threshold_rise: f32,
}

const UNMASKED = Masking(FAR, 1.0, 0.0);

struct Weather {
    climate: vec4f,
    weather: vec4f,
}

struct DeckShape {
    shape: Shape,
    leader: u32,
    // The greatest full extinction among its clouds.
    densest: f32,
}

fn shape_density(shape: Shape) -> f32 {
    return shape.extinction * saturate(shape.depth);
}

fn sight_along(direction: vec3f, climb: f32, footprint: f32) -> Sight {
    return Sight(vec3f(length(direction.xz), max(climb, 0.0), max(-climb, 0.0)) + 0.002, footprint, 0.0);
}

fn mean_ramp(start: f32, end: f32) -> f32 {
    let a = saturate(start);
    let b = saturate(end);
    let sloped = (0.5 * (b * b - a * a) + max(end, 1.0) - max(start, 1.0)) / (end - start);
    return select(sloped, 0.5 * (a + b), abs(end - start) < 1e-3);
}

fn pattern_at(cloud: Cloud, place: vec2f) -> vec2f {
    return cloud.pattern_from_world.xy * place.x + cloud.pattern_from_world.zw * place.y;
}

fn weather_at(cloud: Cloud, pattern: vec2f) -> Weather {
    let climate = textureSampleLevel(climate_pattern, tiled, pattern * CLIMATE_RATIO + cloud.climate_offset, 0.0);
    let uv = pattern + cloud.weather_offset + climate.xy * CLIMATE_WARP;
    return Weather(climate, textureSampleLevel(weather_pattern, tiled, uv, 0.0));
}

// `sides` and `ends` are the metres inside the sides, and along the ray inside the floor and top.
fn leap_from(cloud: Cloud, sides: f32, ends: f32, climb: f32) -> f32 {
    return abs(min(sides * cloud.leap.x, ends)) + min(cloud.leap.y, 0.15 * cloud.thickness / climb);
}

fn genus_shape(cloud: Cloud, point: vec3f, masking: Masking, sight: Sight) -> Shape {
    let room = masking.room;
    let towers = saturate(1.0 - (cloud.threshold + vec2f(0.0, masking.threshold_rise)) / (0.4 * cloud.scale));
    let rise = point.y - cloud.base;
    let height = rise / cloud.thickness;
    let flare = smoothstep(ANVIL.x, ANVIL.y, height);
    let anvil = flare * flare * cloud.taper.w * towers.x;
    let water = 1.0 - 0.7 * saturate(3.0 * anvil / cloud.scale);
    let here = weather_at(cloud, pattern_at(cloud, point.xz - cloud.lean * rise - cloud.downwind * (ANVIL_DRIFT * anvil)));
    let cover = dot(here.weather, cloud.weights) + here.climate.z * cloud.clump - cloud.threshold;
    let thin = 1.0 - saturate(0.5 + dot(here.weather, cloud.lumps) + 0.3 * here.climate.w);
    let unmapped_side = min(min(cover, room) - height * (cloud.taper.x + height * cloud.taper.y) + anvil, room);
    let mapped = masking.threshold_rise + flare * flare * cloud.taper.w * (towers.x - towers.y);
    let side = min(unmapped_side, cover - height * (cloud.taper.x + height * cloud.taper.y) + anvil - mapped);
    let top = cloud.top_gain * (cloud.thickness * (1.0 - cloud.relief.y * thin) - rise);
    let side_rate = dot(cloud.side_slope, sight.pace);
    let top_rate = cloud.top_gain * (cloud.top_slope * (sight.pace.x + length(cloud.lean) * (sight.pace.y + sight.pace.z)) + sight.pace.z);
    let clearance = max(-unmapped_side / side_rate, -top / top_rate);
    // About how fast the ray nears the top and the floor, for each metre that it nears a side.
    let climb = sight.pace.y + sight.pace.z;
    let steepness = vec2f(max(cloud.top_gain * climb, 1.0), min(climb + 0.1 + 1.5 * cloud.ragged, 1.0));
    if min(side, top) < -cloud.billow_depth - sight.blur {
        let eroded = vec2f(side, top) - BILLOW_MEAN * cloud.billow_depth;
        return Shape((min(side, top) - cloud.billow_depth) / cloud.edge.x, cloud.extinction, clearance, leap_from(cloud, eroded.x, eroded.y / steepness.x, climb), 0.0);
    }

    let place = point * cloud.billow_frequency;
    let vigour = saturate(2.2 * (cover - masking.threshold_rise) / cloud.billow_depth - 1.0);
    let upper = saturate(height * 2.5) * vigour;
    let large = textureSampleLevel(billow_pattern, tiled, place + cloud.billow_offset, 0.0).xy;
    let wisp = mix(cloud.wisps.x, cloud.wisps.y, saturate(height * 5.0) * vigour);
    let seen = saturate(1.5 - sight.footprint * cloud.billow_frequency.x * DETAIL_RATIO * 25.0);
    // Detail too small to see would only miss the cache.
    let close = (place.zxy * DETAIL_RATIO + cloud.detail_offset + large.y * 0.25) * f32(seen > 0.0);
    let fine = textureSampleLevel(billow_pattern, tiled, close, 0.0).xy;
    let creases = vec2f(mix(large.x, large.y, 0.7 * wisp), mix(BILLOW_MEAN, mix(fine.x, fine.y, wisp), seen));
    let billow = creases.x * cloud.billow_depth * water;
    let detail = max(0.6 + (creases.y - BILLOW_MEAN) * (1.0 + 2.6 * wisp), 0.0) * cloud.detail_depth * water;
    let core = cloud.top_gain * (0.6 * cloud.thickness - rise);
    let bulk = min(unmapped_side - billow, max(top - billow, core));
    let low = 1.0 - saturate(height * 7.0);
    let within_sides = side - billow - cloud.taper.z * low * low - detail;
    let below_top = max(top - billow - detail, core);
    let floor = min(cloud.relief.x * cloud.thickness * thin + cloud.ragged * (billow + 2.0 * detail), 0.36 * cloud.thickness);
    let inside = min(within_sides, min(below_top, rise - floor));
    return Shape(
        (inside + 0.5 * sight.blur) / (mix(cloud.edge.x, cloud.edge.y, upper) / water + sight.blur),
        water * cloud.extinction * mix(cloud.base_water * saturate(1.7 - 2.2 * large.y), 1.0, upper),
        max(clearance, -bulk / (max(side_rate, top_rate) + cloud.billow_slope)),
        leap_from(cloud, within_sides, min(below_top / steepness.x, (rise - floor) / steepness.y), climb),
        water * saturate(cloud.billow_slope / 6.0) * (dot(creases - BILLOW_MEAN, vec2f(1.0, 0.2)) + 0.14),
    );
}

fn mask_at(cloud: Cloud, place: vec2f) -> Masking {
    if ONLY_GENERA || cloud.mask == NO_MASK {
        return UNMASKED;
    }
    let offset = place - cloud.mask_bounds.xy;
    let half = cloud.mask_bounds.zw;
    let beyond = max(abs(offset.x) - half.x, abs(offset.y) - half.y);
    let texel = textureSampleLevel(masks, clamped, 0.5 + 0.5 * offset / half, cloud.mask, 0.0).xy;
    let darker = saturate((GREY_TOPS[0] - texel.y) / (GREY_TOPS[0] - GREY_FEET[0]));
    let lighter = saturate((GREY_TOPS[1] - texel.y) / (GREY_TOPS[1] - GREY_FEET[1]));
    let rise = dot(darker, cloud.threshold_rises[0]) + dot(lighter, cloud.threshold_rises[1]);
    return Masking(select(texel.x * max(half.x, half.y), -beyond, beyond > 0.0), texel.y, rise);
}

fn cloud_shape(cloud: Cloud, point: vec3f, sight: Sight) -> Shape {
    let masking = mask_at(cloud, point.xz);
    if ONLY_GENERA || cloud.form == FORM_GENUS {
        return genus_shape(cloud, point, masking, sight);
    }
    let room = masking.room;
    var shape = Shape(min(room / cloud.edge.x, 1.0), cloud.extinction * masking.grey, -room, 0.0, 0.0);
    if cloud.form == FORM_GRID {
        let within = (point - cloud.grid_corner) / cloud.grid_size;
        let outside = (abs(within - 0.5) - 0.5) * cloud.grid_size;
        let beyond = max(outside.x, outside.z);
        if beyond > 0.0 {
            return Shape(-1.0, 0.0, beyond, 0.0, 0.0);
        }
        shape.extinction *= textureSampleLevel(grids, clamped, (cloud.atlas_from_box * vec4f(within, 1.0)).xyz, 0.0).x;
    }
    return shape;
}

fn deck_shape(members: u32, point: vec3f, sight: Sight) -> DeckShape {
    var sum = DeckShape(Shape(-FAR, 0.0, FAR, FAR, 0.0), 0u, 0.0);
    var total = 0.0;
    var lead = -FAR;
    var rest = members;
    loop {
        let index = firstTrailingBit(rest);
        let cloud = medium.clouds[index];
        var shape = cloud_shape(cloud, point, sight);
        shape.extinction *= cloud.thinning;
        total += shape_density(shape);
        let claim = shape_density(shape) + min(shape.depth, 0.0);
        if claim > lead {
            lead = claim;
            sum.leader = index;
            sum.shape.extinction = shape.extinction;
        }
        sum.shape.depth = max(sum.shape.depth, shape.depth);
        sum.densest = max(sum.densest, shape.extinction);
        sum.shape.leap = min(sum.shape.leap, shape.leap);
        sum.shape.clearance = min(sum.shape.clearance, shape.clearance);
        rest &= rest - 1u;
        if rest == 0u {
            break;
        }
    }
    if sum.shape.depth > 1e-3 {
        sum.shape.extinction = total / saturate(sum.shape.depth);
    }
    return sum;
}
