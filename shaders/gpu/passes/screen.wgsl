// The vertex shader of every full-screen pass: one triangle that covers the target.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover_screen(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Screen(vec4f((2.0 * uv - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv);
}
