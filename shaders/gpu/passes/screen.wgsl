// The vertex shader of every full-screen pass: one triangle that covers the target.
//
// It hands on what every pixel needs of the frame by day, since a software driver reads a uniform once for each pixel.

import package::rust::Frame;

@group(0) @binding(0) var<uniform> frame: Frame;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // For a planar lens, the view's direction, not yet of unit length.
    @location(1) direction: vec3f,
    // The frame's `to_sun` and `pixel_angle`; its `sun` and `gain`; and its `night`.
    @location(2) @interpolate(flat, either) to_sun: vec4f,
    @location(3) @interpolate(flat, either) sun: vec4f,
    @location(4) @interpolate(flat, either) night: f32,
}

@vertex
fn cover_screen(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    let at = (2.0 * uv - 1.0) * vec2f(1.0, -1.0);
    let lens = frame.rays.lens;
    let direction = lens.forward + lens.right * at.x + lens.up * at.y;
    return Screen(vec4f(at, 0.0, 1.0), uv, direction, vec4f(frame.discs.to_sun, lens.pixel_angle), vec4f(frame.discs.sun, frame.gain), frame.night);
}
