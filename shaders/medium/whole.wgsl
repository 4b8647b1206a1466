// All of a sky's clouds as one medium. Twin of src/medium/whole.rs.

import package::bindings::{ONLY_GENERA, medium};
import package::medium::mask::mask_at;
import package::medium::shapes::fibres::fibre_noise;
import package::medium::shapes::fog::fog_shape;
import package::medium::shapes::genus::genus_shape;
import package::medium::shapes::grid::grid_shape;
import package::medium::shapes::perlin::perlin_noise;
import package::medium::shapes::precipitation::precipitation_shape;
import package::medium::shapes::sample::{Footprint, ShapeSample, shape_density};
import package::medium::shapes::sheet::sheet_depth;
import package::medium::shapes::uniform::uniform_shape;
import package::rust::{
    Cloud, FAR, FORM_FIBRES, FORM_FOG, FORM_GENUS, FORM_GRID, FORM_PERLIN, GenusShape, LAYER_SLOTS, PrecipitationShape,
};

// The clouds of one altitude slab, summed at a point.
struct SlabSample {
    // Its extinction is delta-scaled.
    sum: ShapeSample,
    // The cloud that counts most there, whose optics light the point.
    leader: u32,
    // The greatest full extinction among them.
    densest: f32,
}

// Whether a cloud has optical depth but no thickness.
fn is_sheet(cloud: Cloud) -> bool {
    return cloud.form == FORM_PERLIN || cloud.form == FORM_FIBRES;
}

// A cloud's slot, in a form that the compiler can see is within the arrays.
fn slot_of(cloud: Cloud) -> u32 {
    return cloud.slot % LAYER_SLOTS;
}

// A cloud, with the numbers that it would have as a genus. They are read once for a whole run of samples.
struct Volume {
    cloud: Cloud,
    genus: GenusShape,
}

// One of the medium's clouds.
fn volume_at(index: u32) -> Volume {
    return volume_of(medium.clouds[index]);
}

// Any layer's cloud.
fn volume_of(cloud: Cloud) -> Volume {
    return Volume(cloud, medium.genera[slot_of(cloud)]);
}

// A volume at a point between its base and top.
fn cloud_shape(volume: Volume, point: vec3f, footprint: Footprint) -> ShapeSample {
    let cloud = volume.cloud;
    let masking = mask_at(cloud.mask, point.xz);
    if ONLY_GENERA || cloud.form == FORM_GENUS {
        return genus_shape(cloud, volume.genus, point, masking, footprint);
    }
    if cloud.form == FORM_GRID {
        return grid_shape(cloud, medium.grids[slot_of(cloud)], point, masking);
    }
    return uniform_shape(cloud, masking);
}

// The numbers that a cloud would have as precipitation.
fn falling_of(cloud: Cloud) -> PrecipitationShape {
    return medium.precipitation[slot_of(cloud)];
}

// An obscurant at a point. It is apart from the volumes, so that neither march holds the other's code.
fn obscurant_shape(cloud: Cloud, falling: PrecipitationShape, point: vec3f, footprint: Footprint) -> ShapeSample {
    if cloud.form == FORM_FOG {
        return fog_shape(cloud, point);
    }
    return precipitation_shape(cloud, falling, point, mask_at(cloud.mask, point.xz), footprint);
}

// The noise that a layer is cut from, without the detail that a pixel of this width cannot show.
fn sheet_noise(cloud: Cloud, place: vec2f, pixel_width: f32) -> f32 {
    if !ONLY_GENERA && cloud.form == FORM_PERLIN {
        return perlin_noise(cloud, medium.perlins[slot_of(cloud)], place, pixel_width);
    }
    return fibre_noise(cloud, medium.fibres[slot_of(cloud)], place, pixel_width);
}

// A sheet's vertical optical depth at a place.
fn sheet_at(cloud: Cloud, place: vec2f, pixel_width: f32) -> f32 {
    return sheet_depth(cloud, medium.sheet_cuts[slot_of(cloud)], mask_at(cloud.mask, place), sheet_noise(cloud, place, pixel_width));
}

// The sum of the volumes whose bits are set. It keeps the deepest signed distance, so that an edge is still integrated
// in closed form, and has the extinction that makes its density the total.
fn slab_shape(members: u32, point: vec3f, footprint: Footprint) -> SlabSample {
    var slab = SlabSample(ShapeSample(-FAR, 0.0, FAR, FAR, 0.0), 0u, 0.0);
    var total = 0.0;
    var lead = -FAR;
    var rest = members;
    loop {
        let index = firstTrailingBit(rest);
        let volume = volume_at(index);
        var shape = cloud_shape(volume, point, footprint);
        shape.extinction *= volume.cloud.optics.delta_scale;
        total += shape_density(shape);
        let claim = shape_density(shape) + min(shape.signed_distance, 0.0);
        if claim > lead {
            lead = claim;
            slab.leader = index;
            slab.sum.extinction = shape.extinction;
        }
        slab.sum.signed_distance = max(slab.sum.signed_distance, shape.signed_distance);
        slab.densest = max(slab.densest, shape.extinction);
        slab.sum.heuristic_step = min(slab.sum.heuristic_step, shape.heuristic_step);
        slab.sum.safe_step = min(slab.sum.safe_step, shape.safe_step);
        rest &= rest - 1u;
        if rest == 0u {
            break;
        }
    }
    if slab.sum.signed_distance > 1e-3 {
        slab.sum.extinction = total / saturate(slab.sum.signed_distance);
    }
    return slab;
}
