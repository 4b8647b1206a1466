// The example's own world. The functions named cloudmarch_* come from HostLighting::wgsl.

struct Uniforms {
    clip_from_world: mat4x4f,
    // Its position, and the angle that it has flown round.
    aircraft: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) albedo: vec3f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var finished: texture_2d<f32>;

const SQUARES = 160u;

fn hills(at: vec2f) -> f32 {
    var height = 1500.0 * exp(-length(at) / 1700.0);
    var wave = at / 1500.0;
    var size = 200.0 * exp(-dot(at, at) / 2e8);
    for (var octave = 0; octave < 5; octave++) {
        height += size * (1.0 - abs(sin(wave.x + sin(wave.y))));
        wave = mat2x2f(1.5, 1.1, -1.1, 1.5) * wave + 1.0;
        size *= 0.5;
    }
    return height;
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Surface {
    let corner = array(vec2f(0, 0), vec2f(1, 0), vec2f(0, 1), vec2f(1, 0), vec2f(1, 1), vec2f(0, 1))[index % 6u];
    let square = index / 6u;
    var surface: Surface;
    if square < SQUARES * SQUARES {
        let across = (vec2f(vec2u(square % SQUARES, square / SQUARES)) + corner) * 2.0 / f32(SQUARES) - 1.0;
        let at = 500.0 * sinh(3.0 * across) * (3.0 + 20.0 * pow(length(across), 8.0));
        let slope = (hills(at) - vec2f(hills(at + vec2f(30, 0)), hills(at + vec2f(0, 30)))) / 30.0;
        surface.point = vec3f(at.x, hills(at), at.y);
        surface.normal = vec3f(slope.x, 1.0, slope.y);
        surface.albedo = mix(vec3f(0.05, 0.09, 0.03), vec3f(0.17, 0.15, 0.13), smoothstep(500.0, 1200.0, surface.point.y));
    } else {
        let face = square - SQUARES * SQUARES;
        let part = face / 6u;
        let axes = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
        let outward = axes[face % 3u] * select(1.0, -1.0, face % 2u == 0u);
        let on_box = outward + axes[(face + 1u) % 3u] * (2.0 * corner.x - 1.0) + axes[(face + 2u) % 3u] * (2.0 * corner.y - 1.0);
        let half = array(vec3f(2, 300, 2), vec3f(6, 0.7, 0.7), vec3f(1.1, 0.12, 8), vec3f(0.8, 1.3, 0.1))[part];
        let centre = array(vec3f(0), vec3f(0), vec3f(1.5, 0.7, 0), vec3f(-5.2, 1.6, 0))[part];
        let angle = uniforms.aircraft.w;
        let heading = mat3x3f(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
        surface.point = heading * (centre + half * on_box) + select(uniforms.aircraft.xyz, vec3f(0, hills(vec2f(0)), 0), part == 0u);
        surface.normal = heading * outward;
        surface.albedo = vec3f(0.6, 0.06, 0.04);
    }
    surface.clip = uniforms.clip_from_world * vec4f(surface.point, 1.0);
    return surface;
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let facing = max(dot(normal, cloudmarch_sun_direction()), 0.0);
    let direct = cloudmarch_sun_light() / 3.14159 * facing * cloudmarch_shadow(surface.point);
    let sheen = 0.02 * cloudmarch_environment(normal);
    return vec4f(surface.albedo * (direct + cloudmarch_ambient_light(surface.point, normal)) + sheen, 1.0);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn develop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(1.0 - exp(-1.3 * textureLoad(finished, vec2u(pixel.xy), 0).rgb), 1.0);
}
