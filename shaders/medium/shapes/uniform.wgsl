// An even slab, which only a mask can end. Twin of src/medium/shapes/uniform.rs.

import package::medium::mask::Masking;
import package::medium::shapes::sample::{ShapeSample, smooth_sample};
import package::rust::Cloud;

// The slab at a point between its base and top.
fn uniform_shape(cloud: Cloud, masking: Masking) -> ShapeSample {
    let edges_inside = min(masking.signed_distance / cloud.mask.fade, 1.0);
    return smooth_sample(edges_inside, cloud.extinction * masking.grey, -masking.signed_distance);
}
