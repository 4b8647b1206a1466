// The order in which a ray meets the altitude slabs. Twin of src/medium/slabs.rs.

import package::bindings::medium;
import package::maths::curved_ray::{CurvedRay, ray_span};
import package::rust::AltitudeSlab;

// A slab, and the distances between which a ray is in it.
struct Crossing {
    slab: AltitudeSlab,
    span: vec2f,
}

// The ray's next crossing of the `count` slabs from `first`, whose span is empty if there is none. A curved ray meets
// them from the top down and then from the bottom up, which `visit` counts. Finding the slab before marching it keeps
// neighbouring rays in step.
fn next_crossing(ray: CurvedRay, first: u32, count: u32, reach: f32, visit: ptr<function, u32>) -> Crossing {
    var crossing = Crossing();
    for (; *visit < 2u * count && crossing.span.x >= crossing.span.y; (*visit)++) {
        let rising = *visit >= count;
        crossing.slab = medium.slabs[first + select(count - 1u - *visit, *visit - count, rising)];
        crossing.span = ray_span(ray, crossing.slab.base, crossing.slab.top, rising, reach);
    }
    return crossing;
}
