// Phase functions, per steradian. Twin of src/medium/phase.rs.

import package::bindings::{clamped, phase_table};
import package::maths::functions::table_uv;
import package::rust::{PHASE_SIZE, PI};

// Henyey and Greenstein's (1941) lobe of mean cosine g.
fn henyey_greenstein(g: f32, cosine: f32) -> f32 {
    let square = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * square * sqrt(square));
}

// A row of the phase table, at a scattering angle in radians.
fn tabulated(row: u32, angle: f32) -> vec3f {
    let share = vec2f(sqrt(angle / PI), f32(row) / (PHASE_SIZE.y - 1.0));
    return textureSampleLevel(phase_table, clamped, table_uv(share, PHASE_SIZE), 0.0).rgb;
}
