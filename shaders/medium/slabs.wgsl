// The order in which a ray meets the altitude slabs. Twin of src/medium/slabs.rs.

import package::bindings::medium;
import package::maths::curved_ray::{CurvedRay, ray_span};
import package::rust::AltitudeSlab;

// A slab, its index, and the distances between which a ray is in it. The span is empty if x >= y.
struct Crossing {
    slab: AltitudeSlab,
    index: u32,
    span: vec2f,
}

// A curved ray visits `count` slabs from the top down, and then from the bottom up. All the rays of a pass make the same
// visits, so that a GPU holds a slab's clouds in its scalar registers.
fn crossing_at(ray: CurvedRay, first: u32, count: u32, reach: f32, visit: u32) -> Crossing {
    let rising = visit >= count;
    let index = first + select(count - 1u - visit, visit - count, rising);
    let slab = medium.slabs[index];
    return Crossing(slab, index, ray_span(ray, slab.base, slab.top, rising, reach));
}

// The first visit that can matter to rays which start no higher than an altitude: none sinks into a slab above that.
fn first_visit(first: u32, count: u32, highest: f32) -> u32 {
    var visit = 0u;
    while visit < count && medium.slabs[first + count - 1u - visit].base >= highest {
        visit++;
    }
    return visit;
}
