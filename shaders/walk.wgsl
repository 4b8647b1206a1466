// Stepping through the volume layers. Twin of src/cpu/walk.rs, but for its leaps, which land on the same steps.

struct Walk {
    depth: f32,
    true_depth: f32,
    marks: vec4f,
    distances: vec4f,
    clouds: vec4u,
    moment: f32,
}

struct Walker {
    lens: Lens,
    track: Track,
    growth: f32,
    // The share of its distance from the surface that a step may cover; 0 skips only what is surely empty.
    daring: f32,
    dither: vec2f,
}

struct Points {
    distances: vec4f,
    weights: vec4f,
}

fn walk_add(walk: ptr<function, Walk>, step: vec2f, inside: vec2f, extinction: f32, thinning: f32, clouds: u32) {
    let depth = extinction * (step.y - step.x) * mean_ramp(inside.x, inside.y);
    if depth <= 0.0 {
        return;
    }
    let surface = mix(step.x, step.y, saturate(inside.x / (inside.x - inside.y)));
    let cloudy = select(step, vec2f(surface), inside < vec2f(0.0));
    let open = walk.distances < vec4f(0.0);
    let share = (walk.marks - walk.depth) / depth;
    walk.clouds = select(walk.clouds, vec4u(clouds), open);
    walk.distances = select(walk.distances, cloudy.x + (cloudy.y - cloudy.x) * share, open & (share < vec4f(1.0)));
    walk.moment += depth * 0.5 * (cloudy.x + cloudy.y);
    walk.depth += depth;
    walk.true_depth += depth / thinning;
}

fn walk_transmittance(walk: Walk) -> f32 {
    return select(0.0, exp(-walk.true_depth), walk.depth < SPENT);
}

fn walk_points(walk: Walk) -> Points {
    let opacity = select(1.0, 1.0 - exp(-walk.depth), walk.depth < SPENT);
    var distances = walk.distances;
    var weights = clamp(opacity - STRATA, vec4f(0.0), STRATUM_WIDTHS);
    let orphans = select(vec3f(0.0), weights.yzw, distances.yzw < vec3f(0.0));
    weights += vec4f(orphans, 0.0) - vec4f(0.0, orphans);
    distances.x = select(distances.x, walk.moment / max(walk.depth, 1e-20), distances.x < 0.0);
    return Points(distances, weights);
}

// `plain` is a constant at each call: a deck of one unmasked genus gets a loop with nothing else in it.
fn walker_cross(walker: Walker, walk: ptr<function, Walk>, deck: Deck, span: vec2f, limit: f32, plain: bool) {
    let near = span.x + deck.standoff;
    let rate = max(min(walker.growth, log((span.y + deck.standoff) / near) * walker.growth / 0.12), 1e-6);
    let only = firstTrailingBit(deck.members) % MAX_LAYERS;
    let cloud = medium.clouds[only];
    var index = 0.0;
    var t = span.x;
    var start = t;
    var before = Shape();
    loop {
        let sight = sight_along(walker.track.direction, track_climb(walker.track, t), footprint_at(walker.lens, t));
        let point = track_point(walker.track, t);
        var here: DeckShape;
        var thinning = cloud.thinning;
        if plain {
            here.shape = genus_shape(cloud, point, UNMASKED, sight);
            here.shape.extinction *= thinning;
            here.leader = only;
            here.densest = here.shape.extinction;
        } else {
            here = deck_shape(deck.members, point, sight);
            thinning = medium.clouds[here.leader].thinning;
        }
        let extinction = 0.5 * (before.extinction + here.shape.extinction);
        walk_add(walk, vec2f(start, t), vec2f(before.depth, here.shape.depth), extinction, thinning, deck.members | (here.leader << 16u));
        if t >= span.y || walk.depth >= limit {
            break;
        }
        start = t;
        before = here.shape;
        // The surface is seldom much nearer than its depth says, and deep in a cloud little is left to see.
        // A wisp that is leapt over leaves a larger blotch the nearer it is.
        let outside = before.leap * walker.daring * min(0.48 + t / 10000.0, 1.0);
        let within = min(outside + 0.15 * walk.depth / (here.densest + 1e-9), 0.1 * (t + deck.standoff)) * f32(before.leap > 0.0);
        let leap = max(max(before.clearance, 0.0), select(outside, within, before.depth > 0.0));
        index = max(index + 1.0, floor(log((t + leap + deck.standoff) / near) / rate + walker.dither.x + 0.3 * walker.daring));
        t = clamp(near * exp(min(rate * (index - walker.dither.x), 30.0)) - deck.standoff, t, span.y);
    }
}

fn walker_walk(walker: Walker, reach: f32) -> Walk {
    return walker_walk_until(walker, reach, MARKS + MARK_SWAY * (2.0 * walker.dither.y - 1.0), SPENT);
}

fn walker_walk_until(walker: Walker, reach: f32, marks: vec4f, limit: f32) -> Walk {
    var walk = Walk(0.0, 0.0, marks, vec4f(-1.0), vec4u(0u), 0.0);
    let count = medium.deck_count;
    var visit = 0u;
    while walk.depth < limit {
        // Neighbouring rays find their next deck first, so that they march together.
        var deck: Deck;
        var span = vec2f(0.0);
        for (; visit < 2u * count && span.x >= span.y; visit++) {
            let rising = visit >= count;
            deck = medium.decks[select(count - 1u - visit, visit - count, rising)];
            span = track_span(walker.track, deck.base, deck.top, rising, reach);
        }
        if span.x >= span.y {
            break;
        }
        if NO_OVERLAPS || (countOneBits(deck.members) == 1u && (deck.members & medium.plain) != 0u) {
            walker_cross(walker, &walk, deck, span, limit, true);
        } else {
            walker_cross(walker, &walk, deck, span, limit, false);
        }
        if visit == 2u * count {
            break;
        }
    }
    return walk;
}
