// Light volume, last pass: turns the streams into what the march looks up. Twin of src/cpu/light_volume.rs.

@group(1) @binding(0) var cell_light: texture_2d_array<f32>;
@group(1) @binding(1) var<storage, read_write> streams: array<vec4u>;
@group(1) @binding(2) var radiance_out: texture_storage_2d_array<rgba16float, write>;
@group(1) @binding(3) var flux_out: texture_storage_2d_array<rgba16float, write>;
@group(1) @binding(4) var cell_closure: texture_2d_array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let red = unpack_streams(streams[stream_slot(cell)]);
    let green = unpack_streams(streams[stream_slot(cell) + 1u]);
    let blue = unpack_streams(streams[stream_slot(cell) + 2u]);
    let up = LUMA.r * red.up + LUMA.g * green.up + LUMA.b * blue.up;
    let down = LUMA.r * red.down + LUMA.g * green.down + LUMA.b * blue.down;
    let mean = 0.5 * vec3f(red.up.x + red.down.x, green.up.x + green.down.x, blue.up.x + blue.down.x);
    let to_sun = textureLoad(cell_light, cell.xy, cell.z, 0).w;
    let across = textureLoad(cell_closure, cell.xy, cell.z, 0).w;
    let weight = 1.0 + 10.0 * across / (0.5 + across);
    textureStore(radiance_out, cell.xy, cell.z, storable(weight * vec4f(max(mean, vec3f(0.0)), 1.0)));
    textureStore(flux_out, cell.xy, cell.z, storable(vec4f(weight * 0.75 * vec3f(up.y + down.y, up.x - down.x, up.z + down.z), exp(-to_sun / SHADOW_SCALE))));
}
