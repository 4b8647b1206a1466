// Stepping through precipitation and fog. Twin of src/cpu/obscurant_march.rs, but for its skips, which land on the same steps.

struct Obscured {
    depth: vec2f,
    before_each: vec4f,
    weights: vec4f,
    moments: vec4f,
    // The distance at which they begin. Only a host's geometry needs it.
    entry: f32,
}

fn depths_in_strata(weights: vec4f) -> vec4f {
    return -log(max(1.0 - STRATA - weights, vec4f(1e-6)));
}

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

fn obscured_transmittance(obscured: Obscured) -> f32 {
    return select(0.0, exp(-obscured.depth.y), obscured.depth.x < SPENT);
}

fn obscured_points(obscured: Obscured) -> Points {
    return Points(obscured.moments / max(obscured.weights, vec4f(1e-12)), select(STRATUM_WIDTHS, obscured.weights, obscured.depth.x < SPENT));
}

fn walker_cross_obscurants(walker: Walker, obscured: ptr<function, Obscured>, deck: Deck, span: vec2f, distances: vec4f) {
    let near = span.x + deck.standoff;
    let has_shafts = countOneBits(deck.members) > 1u || medium.clouds[firstTrailingBit(deck.members)].form == FORM_PRECIPITATION;
    let growth = select(FAR, OBSCURANT_STRIDE * walker.growth, has_shafts);
    let rate = max(min(growth, log((span.y + deck.standoff) / near) / FEWEST_OBSCURANT_STEPS), 1e-6);
    var index = 0.0;
    var t = span.x;
    var start = t;
    var before = vec2f(0.0);
    loop {
        let point = track_point(walker.track, t);
        let sight = sight_along(walker.track.direction, track_climb(walker.track, t), 0.0);
        var here = vec2f(0.0);
        var clearance = FAR;
        var rest = deck.members;
        loop {
            let cloud = medium.clouds[firstTrailingBit(rest)];
            let shape = obscurant_shape(cloud, point, mask_at(cloud, point.xz), sight);
            here += shape_density(shape) * vec2f(cloud.thinning, 1.0);
            clearance = min(clearance, shape.clearance);
            rest &= rest - 1u;
            if rest == 0u {
                break;
            }
        }
        obscured_add(obscured, vec2f(start, t), 0.5 * (before + here), distances);
        if t >= span.y || obscured.depth.x >= SPENT {
            break;
        }
        start = t;
        before = here;
        index = max(index + 1.0, floor(log((t + max(clearance, 0.0) + deck.standoff) / near) / rate + walker.dither.x));
        t = clamp(near * exp(min(rate * (index - walker.dither.x), 30.0)) - deck.standoff, t, span.y);
    }
}

fn walker_walk_obscurants(walker: Walker, reach: f32, distances: vec4f) -> Obscured {
    var obscured = Obscured();
    let count = medium.obscurant_deck_count;
    var visit = 0u;
    while obscured.depth.x < SPENT {
        var deck: Deck;
        var span = vec2f(0.0);
        for (; visit < 2u * count && span.x >= span.y; visit++) {
            let rising = visit >= count;
            deck = medium.decks[medium.deck_count + select(count - 1u - visit, visit - count, rising)];
            span = track_span(walker.track, deck.base, deck.top, rising, reach);
        }
        if span.x >= span.y {
            break;
        }
        walker_cross_obscurants(walker, &obscured, deck, span, distances);
        if visit == 2u * count {
            break;
        }
    }
    return obscured;
}
