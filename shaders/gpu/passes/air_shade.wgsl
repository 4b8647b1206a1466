// Fills the grid of the air's shade: one invocation for each node, on each side of the horizon.
// Twin of `ShadeGrid::new` in src/lighting/shade_grid.rs.

import package::bindings::{hoist_uniforms, lighting};
import package::camera::lens::CameraRay;
import package::lighting::aerial_perspective::{aerial_perspective, air_light};
import package::lighting::air_shade::{AirLights, add_stretch, air_shade, shade_ratio, shaded_span, span_distance};
import package::lighting::shade_grid::{node_ray, on_side};
import package::maths::curved_ray::{CurvedRay, curved_ray, ray_ground};
import package::maths::functions::storable;
import package::rust::{FAR, LENS_PLANAR, Lens, Rays, SHADE_SLICES, SHADE_STEPS};

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> rays: Rays;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> rays: Rays;
@group(2) @binding(1) var shade_out: texture_storage_2d_array<rgba16float, write>;

// Whether any ray between a node and its neighbours can be on that node's side of the horizon. Only a perspective view
// leaves any out: a host keeps its panorama's grid for some frames, over which the horizon may move.
fn is_needed(lens: Lens, cells: vec2f, view: CameraRay, ray: CurvedRay) -> bool {
    let apart = 2.0 * length(vec2f(length(lens.right), length(lens.up)) / cells);
    let is_perspective = lens.kind == LENS_PLANAR && apart > 0.0;
    return !is_perspective || abs(ray.direction.y - view.direction.y) <= apart;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    hoist_uniforms();
    let lens = rays.lens;
    let count = textureDimensions(shade_out);
    let is_ground = id.z == 1u;
    let view = node_ray(lens, vec2f(id.xy) / vec2f(count - 1u));
    let ray = on_side(view, is_ground);
    if any(id.xy >= count) || !is_needed(lens, vec2f(count - 1u), view, ray) {
        return;
    }
    let among_clouds = curved_ray(ray.origin, ray.direction, lighting.curved != 0u);
    let reach = select(FAR, min(ray_ground(ray), -ray.direction.y / ray.bend), is_ground);
    let span = shaded_span(ray, among_clouds, reach);
    let clear = aerial_perspective(ray, vec3f(span.start, span.end, FAR), reach);
    let key = air_light(lighting.lights[0], ray.direction);
    let second = air_light(lighting.lights[1], ray.direction);
    var sum = AirLights(clear[0].light, clear[0].light, clear[0].transmittance);
    var step = 0u;
    loop {
        let stretch = vec2f(span_distance(span, f32(step)), span_distance(span, f32(step + 1u)));
        sum = add_stretch(sum, ray, stretch, key, second, air_shade(among_clouds, stretch));
        textureStore(shade_out, id.xy, SHADE_SLICES * id.z + step, storable(shade_ratio(sum, vec3f(0.0))));
        step++;
        if step >= SHADE_STEPS {
            break;
        }
    }
    let beyond = max(clear[2].light - clear[1].light, vec3f(0.0));
    textureStore(shade_out, id.xy, SHADE_SLICES * id.z + SHADE_STEPS, storable(shade_ratio(sum, beyond)));
}
