// A cascade's sources, as the passes after the second read them.

import package::lighting::light_cells::{Appearance, Sources};

@group(1) @binding(0) var cell_sunlight: texture_2d_array<f32>;
@group(1) @binding(1) var cell_faces: texture_2d_array<f32>;
@group(1) @binding(2) var cell_closure: texture_2d_array<f32>;
@group(1) @binding(3) var cell_appearance: texture_2d_array<f32>;

// Unpacks what passes/light_sources.wgsl stored.
fn load_sources(cell: vec3u) -> Sources {
    let sunlight = textureLoad(cell_sunlight, cell.xy, cell.z, 0);
    let closure = textureLoad(cell_closure, cell.xy, cell.z, 0);
    return Sources(sunlight.rgb, closure.zw, sunlight.w, textureLoad(cell_faces, cell.xy, cell.z, 0), closure.x, closure.y);
}

// The same for its appearance.
fn load_appearance(cell: vec3u) -> Appearance {
    let texel = textureLoad(cell_appearance, cell.xy, cell.z, 0);
    return Appearance(texel.x, texel.y, texel.z, texel.w);
}
