// The haze in front of a host's geometry, on a coarse grid across the view and in depth.

@group(1) @binding(0) var radiance_volume: texture_3d<f32>;
@group(1) @binding(1) var flux_volume: texture_3d<f32>;
// Not a uniform, for the reason given in src/gpu/light.rs.
@group(2) @binding(0) var<storage> frame: Frame;
@group(2) @binding(1) var haze_out: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var lens = frame.rays.lens;
    lens.kind = LENS_PLANAR;
    let sight = sightline(lens, vec2f(id.xy) / (HAZE_GRID.xy - 1.0) * vec2f(lens.width, lens.height));
    let among_clouds = track_new(sight.origin, sight.direction, lighting.curved != 0u);
    let reach = HAZE_NEAR * (exp2(f32(id.z) * HAZE_DOUBLINGS) - 1.0);
    let whole = haze(track_new(sight.origin, sight.direction, true), among_clouds, Stops(), reach, 0.5)[2];
    textureStore(haze_out, id.xy, id.z, storable(vec4f(whole.light, whole.transmittance.g)));
}
