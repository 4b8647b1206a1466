// Adds one ray to the mean of each pixel of a still's tile. Twin of `RayResult::mean` in src/frame/picture.rs.

import package::gpu::squares::square_index;
import package::rust::{LUMA, Rays};

@group(0) @binding(0) var<uniform> rays: Rays;
@group(0) @binding(1) var ray_light: texture_2d<f32>;
@group(0) @binding(2) var ray_cloud: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> pixels: array<array<vec4f, 2>>;
@group(0) @binding(4) var<storage, read_write> disagreement: array<atomic<u32>>;

// The second ray also notes how far it is from the first, which decides whether its square takes more.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let square = square_index(group, rays.count);
    if any(id.xy >= rays.count) || atomicLoad(&disagreement[square]) < rays.tolerance {
        return;
    }
    let index = id.y * rays.count.x + id.x;
    let before = pixels[index];
    let light = textureLoad(ray_light, id.xy, 0);
    let share = 1.0 / f32(rays.sequence + 1u);
    pixels[index] = array(mix(before[0], light, share), mix(before[1], textureLoad(ray_cloud, id.xy, 0), share));
    if rays.sequence == 1u {
        let apart = dot(abs(light.rgb - before[0].rgb), LUMA) / (0.5 * dot(light.rgb + before[0].rgb, LUMA) + 1e-9);
        atomicMax(&disagreement[square], u32(1000.0 * apart));
    }
}
