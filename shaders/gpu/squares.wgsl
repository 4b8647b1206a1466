// How a lattice of rays is grouped: into a workgroup's squares of 8 x 8, and a guide's smaller bundles.

import package::rust::BUNDLE_SIDE;

// A lane's place in its square. Z-order keeps rays that run together close together, whatever the hardware's width.
fn z_order(lane: u32) -> vec2u {
    let bits = vec2u(lane, lane >> 1u);
    return (bits & vec2u(1u)) | ((bits >> vec2u(1u)) & vec2u(2u)) | ((bits >> vec2u(2u)) & vec2u(4u));
}

// The place of a ray's bundle in the rows of bundles that cover `size`.
fn bundle_index(ray: vec2u, size: vec2u) -> u32 {
    return ray.y / BUNDLE_SIDE * ((size.x + BUNDLE_SIDE - 1u) / BUNDLE_SIDE) + ray.x / BUNDLE_SIDE;
}
