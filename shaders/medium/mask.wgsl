// What a layer's region and map do at one place. Twin of src/medium/mask.rs.

import package::bindings::{ONLY_GENERA, clamped, masks};
import package::rust::{FAR, GREY_FEET, GREY_TOPS, MaskLookup, NO_MASK};

struct Masking {
    // The metres inside the region; negative outside.
    signed_distance: f32,
    // The map's grey, and the metres by which that raises a procedural layer's threshold.
    grey: f32,
    threshold_rise: f32,
}

const UNMASKED = Masking(FAR, 1.0, 0.0);

// Looks a mask up at a place.
fn mask_at(mask: MaskLookup, place: vec2f) -> Masking {
    if ONLY_GENERA || mask.slice == NO_MASK {
        return UNMASKED;
    }
    let offset = place - mask.centre;
    let half = mask.half;
    let beyond = max(abs(offset.x) - half.x, abs(offset.y) - half.y);
    let texel = textureSampleLevel(masks, clamped, 0.5 + 0.5 * offset / half, mask.slice, 0.0).xy;
    let darker = saturate((GREY_TOPS[0] - texel.y) / (GREY_TOPS[0] - GREY_FEET[0]));
    let lighter = saturate((GREY_TOPS[1] - texel.y) / (GREY_TOPS[1] - GREY_FEET[1]));
    let rise = dot(darker, mask.threshold_rises[0]) + dot(lighter, mask.threshold_rises[1]);
    return Masking(select(texel.x * max(half.x, half.y), -beyond, beyond > 0.0), texel.y, rise);
}
