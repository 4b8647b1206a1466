// Extinction from a grid of cells. Twin of src/medium/shapes/grid.rs.

import package::bindings::{clamped, grids};
import package::medium::mask::Masking;
import package::medium::shapes::sample::{ShapeSample, smooth_sample};
import package::medium::shapes::uniform::uniform_shape;
import package::rust::{Cloud, GridShape};

// The grid at a point between its base and top, filtered trilinearly.
fn grid_shape(cloud: Cloud, box: GridShape, point: vec3f, masking: Masking) -> ShapeSample {
    let within = (point - box.corner) / box.size;
    let outside = (abs(within - 0.5) - 0.5) * box.size;
    let beyond = max(outside.x, outside.z);
    if beyond > 0.0 {
        return smooth_sample(-1.0, 0.0, beyond);
    }
    var shape = uniform_shape(cloud, masking);
    // Far from any cloud, the atlas holds minus the blocks of empty space.
    let value = textureSampleLevel(grids, clamped, (box.atlas_from_box * vec4f(within, 1.0)).xyz, 0.0).x;
    shape.extinction *= max(value, 0.0);
    shape.safe_step = max(shape.safe_step, -value * box.block);
    return shape;
}
