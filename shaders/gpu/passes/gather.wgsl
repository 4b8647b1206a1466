// Adds one ray to the mean of each pixel in the listed squares of a still's tile.

import package::rust::Rays;

@group(0) @binding(0) var<uniform> rays: Rays;
@group(0) @binding(1) var ray_light: texture_2d<f32>;
@group(0) @binding(2) var ray_cloud: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> pixels: array<array<vec4f, 2>>;
@group(0) @binding(4) var<storage> squares: array<vec2u>;

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let id = squares[group.x] + within.xy;
    let count = rays.count;
    let share = 1.0 / f32(rays.sequence + 1u);
    if all(id < count) {
        let index = id.y * count.x + id.x;
        let before = pixels[index];
        let light = before[0] * (1.0 - share) + textureLoad(ray_light, id, 0) * share;
        pixels[index] = array(light, before[1] * (1.0 - share) + textureLoad(ray_cloud, id, 0) * share);
    }
}
