// From exposed light to a display. Twin of src/optics/tone.rs.

fn tone(exposed: vec3f, night: f32) -> vec3f {
    let grey = dot(exposed, LUMA);
    let seen = clamp(mix(exposed * DAYLIGHT_BALANCE, grey * vec3f(0.68, 1.0, 1.65), 0.7 * night), vec3f(0.0), vec3f(1e4));
    let raised = seen * sqrt(sqrt(seen));
    let softened = raised * (1.0 + raised * (0.45 + 0.3 * raised));
    return softened / (softened + 0.5);
}

fn encode_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn grain(pixel: vec2u) -> f32 {
    return (unit(hash(pixel.x + (pixel.y << 16u))) - 0.5) / 255.0;
}
