// Light volume, last pass: turns the ordinates into the moments that shading looks up.
// Twin of `store` in src/lighting/light_volume.rs.

import package::gpu::cell_sources::load_sources;
import package::gpu::light_job::{job, ordinate_slot, ordinates, unpack_ordinates};
import package::gpu::volume_out::VolumeOut;
import package::maths::functions::storable;
import package::rust::{CLOUDY_WEIGHT, HALF_CLOUDY, LEVELS, LUMA, SHADOW_SCALE};

@group(1) @binding(3) var radiance_out: VolumeOut;
@group(1) @binding(4) var flux_out: VolumeOut;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    let red = unpack_ordinates(ordinates[ordinate_slot(cell)]);
    let green = unpack_ordinates(ordinates[ordinate_slot(cell) + 1u]);
    let blue = unpack_ordinates(ordinates[ordinate_slot(cell) + 2u]);
    let up = LUMA.r * red.up + LUMA.g * green.up + LUMA.b * blue.up;
    let down = LUMA.r * red.down + LUMA.g * green.down + LUMA.b * blue.down;
    let mean = 0.5 * vec3f(red.up.x + red.down.x, green.up.x + green.down.x, blue.up.x + blue.down.x);
    let sources = load_sources(cell);
    let weight = 1.0 + CLOUDY_WEIGHT * sources.cloudiness / (HALF_CLOUDY + sources.cloudiness);
    let radiance = weight * vec4f(max(mean, vec3f(0.0)), 1.0);
    let flux = vec4f(weight * 0.75 * vec3f(up.y + down.y, up.x - down.x, up.z + down.z), exp(-sources.to_sun / SHADOW_SCALE));
    @if(!STAGED_VOLUMES) textureStore(radiance_out, cell + vec3u(0u, 0u, job.cascade * LEVELS), storable(radiance));
    @if(STAGED_VOLUMES) textureStore(radiance_out, cell.xy, cell.z, storable(radiance));
    @if(!STAGED_VOLUMES) textureStore(flux_out, cell + vec3u(0u, 0u, job.cascade * LEVELS), storable(flux));
    @if(STAGED_VOLUMES) textureStore(flux_out, cell.xy, cell.z, storable(flux));
}
