// The light that a point of cloud or of the ground gives off. Radiance is in the units of `Lighting`.
// Twin of src/lighting/shade.rs.

import package::bindings::{SEPARATE_GENERA, lighting, medium};
import package::lighting::light_grid::level_at;
import package::lighting::light_volume::{Diffuse, light_at};
import package::lighting::lights::key_light;
import package::lighting::sun_path::{SunPath, depth_beyond, fog_to_cloud};
import package::maths::curved_ray::local_up;
import package::medium::optics::optics_phase;
import package::medium::phase::henyey_greenstein;
import package::medium::shapes::sample::{POINT_FOOTPRINT, shape_density};
import package::medium::whole::{falling_of, obscurant_shape};
import package::rust::{AUREOLE, Optics, PI, SHADOW_SCALE};

// The ray whose points are lit, and its angle to the key light in radians.
struct Shader {
    direction: vec3f,
    angle: f32,
}

// The phase function for light that has come straight through the delta-scaled optical depth `depth`.
// That light has been through the forward peak many times. Goudsmit and Saunderson (1940) sum its orders: the first is
// sharp, the second has the mean cosine g², and the rest have lost all but the smooth, delta-scaled lobe.
fn direct_phase(optics: Optics, angle: f32, depth: f32) -> vec3f {
    // Diffraction turns light so little that it blurs only the aureole. Elsewhere the particles scatter as if they had none.
    let narrow = optics.diffracted * saturate(angle / AUREOLE - 1.0);
    let lobe = (optics.anisotropy - narrow) / (1.0 - narrow);
    let peak_depth = depth * optics.albedo * (optics.peak - narrow) / optics.delta_scale;
    let sharp = exp(-lighting.fitted.peak_fade * peak_depth);
    let cosine = cos(angle);
    let twice = lighting.fitted.twice * peak_depth * henyey_greenstein(lobe * lobe, cosine);
    return sharp * (optics_phase(optics, angle) / (1.0 - optics.peak) + twice) + (1.0 - sharp) * henyey_greenstein(optics.scaled_anisotropy, cosine);
}

// Eddington's source function toward the camera, over the mean radiance.
fn toward_camera(shader: Shader, optics: Optics, diffuse: Diffuse) -> f32 {
    let moment = diffuse.moment * vec2f(lighting.fitted.moment_level, lighting.fitted.moment_upright).xyx;
    return max(1.0 - optics.scaled_anisotropy * dot(moment, shader.direction), 0.0);
}

// The radiance scattered toward the camera from the start of a path, which is `depth` deep along its ray: direct light
// by the phase function, and diffuse light by Eddington's source function. `toward` is what the path's taps found.
fn cloud_light(shader: Shader, path: SunPath, toward: vec2f, leader: u32, depth: f32, blend: f32) -> vec3f {
    let cloud = medium.clouds[leader];
    let point = path.start;
    let to_sun = toward.x + depth_beyond(path, blend);
    let direct = exp(-to_sun) * direct_phase(cloud.optics, shader.angle, to_sun + depth);

    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let directed = toward_camera(shader, cloud.optics, diffuse);
    // Cells cannot see a billow. Where it lies nearer the sun than its cell does, it has more diffuse light too.
    let sunned = lighting.fitted.relief_floor + exp(-vec2f(to_sun, diffuse.to_sun) / SHADOW_SCALE);
    let relief = sunned.x / sunned.y * exp(toward.y);
    return cloud.optics.scaled_albedo * (key_light(point) * direct + diffuse.mean * directed * relief);
}

// The same for the obscurants, which are weighted by their extinction at the point.
fn obscurant_light(shader: Shader, point: vec3f, depth: f32, blend: f32) -> vec3f {
    let diffuse = light_at(point.xz, level_at(point.y), blend);
    let sun = key_light(point) * exp(-diffuse.to_sun);
    var sum = vec4f(0.0);
    var index = 0u;
    loop {
        let cloud = medium.clouds[medium.volume_count + medium.sheet_count + index];
        var weight = 1.0;
        if !SEPARATE_GENERA {
            let shape = obscurant_shape(cloud, falling_of(cloud), point, POINT_FOOTPRINT);
            weight = shape_density(shape) * f32(point.y < cloud.thickness) * cloud.optics.delta_scale + 1e-9;
        }
        let directed = toward_camera(shader, cloud.optics, diffuse);
        let scattered = sun * direct_phase(cloud.optics, shader.angle, diffuse.to_sun + depth) + diffuse.mean * directed;
        sum += weight * vec4f((cloud.optics.scaled_albedo - cloud.optics.tint / cloud.optics.delta_scale) * scattered, 1.0);
        index++;
        if SEPARATE_GENERA || index >= medium.obscurant_count {
            break;
        }
    }
    return sum.rgb / sum.w;
}

// The diffuse light going up (`way` 1) or down (-1) at a level, as flux over pi, and the depth to the sun.
fn hemisphere(point: vec3f, level: f32, way: f32, blend: f32) -> vec4f {
    let diffuse = light_at(point.xz, level, blend);
    return vec4f(diffuse.mean * max(1.0 + way * diffuse.moment.y / 1.5, 0.0), diffuse.to_sun);
}

// The radiance of the matt ground at a point, whose path's taps found the optical depth `tapped`.
fn ground_light(point: vec3f, path: SunPath, tapped: f32, blend: f32) -> vec3f {
    // With no taps, the light volume has the depth at the middle of the lowest cloud, which is half of it.
    let to_sun = tapped + depth_beyond(path, blend) * select(2.0, 1.0, path.taps > 0u);
    let direct = key_light(point) * exp(-to_sun - fog_to_cloud(0.0)) * max(dot(lighting.lights[0].direction, local_up(point)), 0.0);
    return lighting.ground_albedo * (direct / PI + hemisphere(point, 0.0, -1.0, blend).rgb);
}
