// Phase functions, per steradian. Twin of src/optics/phase.rs.

fn henyey_greenstein(g: f32, cosine: f32) -> f32 {
    let square = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * square * sqrt(square));
}

fn tabulated(row: u32, angle: f32) -> vec3f {
    let share = vec2f(sqrt(angle / PI), f32(row) / (PHASE_SIZE.y - 1.0));
    return textureSampleLevel(phase_table, clamped, table_uv(share, PHASE_SIZE), 0.0).rgb;
}

fn cloud_phase(cloud: Cloud, angle: f32) -> vec3f {
    if cloud.phase == PHASE_ANALYTIC {
        return vec3f(henyey_greenstein(cloud.anisotropy, cos(angle)));
    }
    return tabulated(cloud.phase, angle);
}

fn direct_phase(cloud: Cloud, angle: f32, depth: f32) -> vec3f {
    let peak = cloud.peak;
    let peak_depth = depth * (1.0 - cloud.thinning) / cloud.thinning;
    let once = mean_transmittance(peak_depth);
    let forward = 1.0 - smoothstep(0.3, 1.2, angle);
    let spread = 1.0 + forward * (pow(once, -0.45) - 1.0);
    let wide = henyey_greenstein(cloud.thin_anisotropy, cos(angle));
    let narrow = angle / spread;
    let excess = cloud_phase(cloud, narrow) / (1.0 - peak) - henyey_greenstein(cloud.thin_anisotropy, cos(narrow));
    return max(wide + excess * (1.0 + forward * (pow(once, 0.88) - 1.0)) / (spread * spread), vec3f(0.0));
}
