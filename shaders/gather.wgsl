// Averages the rays of each pixel of a still's tile, for reading back. Twin of `Seen::mean` in src/picture.rs.

@group(0) @binding(0) var<uniform> rays: Rays;
@group(0) @binding(1) var ray_light: texture_2d<f32>;
@group(0) @binding(2) var ray_cloud: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> pixels: array<array<vec4f, 2>>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = rays.count / rays.per_side;
    if any(id.xy >= size) {
        return;
    }
    let count = rays.per_side * rays.per_side;
    var light = vec4f(0.0);
    var cloud = vec4f(0.0);
    for (var sample = 0u; sample < count; sample++) {
        let ray = id.xy * rays.per_side + vec2u(sample % rays.per_side, sample / rays.per_side);
        light += textureLoad(ray_light, ray, 0);
        cloud += textureLoad(ray_cloud, ray, 0);
    }
    pixels[id.y * size.x + id.x] = array(light / f32(count), cloud / f32(count));
}
