// Light volume, last pass: from a cell's ordinates to the light that shading looks up.
// Twin of src/lighting/light_store.rs, which says why a thick cell stores its skin.

import package::bindings::{building_cascade, grid_level, hoist_uniforms, lighting};
import package::gpu::light_job::job;
import package::gpu::light_texels::{Packed, load_cell, load_ordinates};
import package::gpu::volume_out::VolumeOut;
import package::lighting::cascades::{cascade_columns, cascade_texel};
import package::lighting::light_cells::source_moment;
import package::lighting::light_grid::cell_centre;
import package::lighting::lights::key_light;
import package::maths::functions::storable;
import package::rust::{BURIED_WEIGHT, DEEPEST_CELL, HALF_CLOUDY, LEVELS, LUMA, OPEN_FACE, PI, SHUT_FACE};

@group(1) @binding(0) var cells: Packed;
@group(1) @binding(1) var ordinates: Packed;
@group(1) @binding(2) var radiance_out: VolumeOut;
@group(1) @binding(3) var flux_out: VolumeOut;

// The light that is seen of a cell, and how open its most open face is.
struct Skin {
    harmonics: mat3x4f,
    openness: f32,
}

// Half the difference between the ordinates that go each way along x, y and z, and their mean.
fn colour_harmonics(cell: vec3u, colour: u32) -> vec4f {
    let modes = load_ordinates(ordinates, cell, colour);
    return 0.5 * vec4f(modes.up.y + modes.down.y, modes.up.x - modes.down.x, modes.up.z + modes.down.z, modes.up.x + modes.down.x);
}

// The same with a column for each colour.
fn cell_harmonics(cell: vec3u) -> mat3x4f {
    return mat3x4f(colour_harmonics(cell, 0u), colour_harmonics(cell, 1u), colour_harmonics(cell, 2u));
}

// Each colour's harmonics times its own share.
fn outer_product(harmonics: vec4f, colours: vec3f) -> mat3x4f {
    return mat3x4f(harmonics * colours.r, harmonics * colours.g, harmonics * colours.b);
}

// A cell's skin, by Fick's law from the flux through each open face. `inner` is its resistance from middle to top.
fn skin_of(cell: vec3u, aspect: f32, inner: f32, own: mat3x4f, middle: mat3x4f) -> Skin {
    let sources = load_cell(cells, cell).sources;
    let under = select(load_cell(cells, vec3u(cell.xy, max(cell.z, 1u) - 1u)).sources.top_face, DEEPEST_CELL, cell.z == 0u);
    let last = vec3i(vec3u(vec2u(cascade_columns(job.cascade)), LEVELS)) - 1;
    var sum = mat3x4f();
    var total = 0.0;
    var openness = 0.0;
    // West, east, north, south, down and up.
    for (var face = 0u; face < 6u; face++) {
        let is_level = face < 4u;
        let axis = vec3f(f32(face < 2u), f32(!is_level), f32(face / 2u == 1u));
        let normal = axis * select(-1.0, 1.0, face % 2u == 1u);
        let resistance = select(select(under, sources.top_face, face == 5u), sources.faces[face % 4u], is_level);
        let area = select(1.0, aspect, is_level);
        let outer = max(resistance - inner / area, 0.0);
        let open = max(exp(-outer / OPEN_FACE), SHUT_FACE);
        let weight = area * open;
        // A cell that is no deeper than the skin keeps the light at its middle.
        let thickness = saturate(2.0 - 2.0 * lighting.fitted.skin / max(inner / area, 1e-9));

        let entering = vec4f(-normal, 1.0) * cell_harmonics(vec3u(clamp(vec3i(cell) + vec3i(normal.xzy), vec3i(0), last)));
        let net = (vec4f(normal, 1.0) * own - entering) / (1.0 + resistance);
        let mean = entering + net * (0.5 + outer + lighting.fitted.skin);
        let change = outer_product(vec4f(0.0, 0.0, 0.0, 1.0), mean - vec4f(0.0, 0.0, 0.0, 1.0) * middle)
            + outer_product(vec4f(normal, 0.0), 0.5 * net - vec4f(normal, 0.0) * middle);
        sum += weight * (middle + thickness * change);
        total += weight;
        openness = max(openness, open);
    }
    return Skin(sum * (1.0 / max(total, 1e-20)), openness);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    hoist_uniforms();
    let sources = load_cell(cells, cell).sources;
    let appearance = load_cell(cells, cell).appearance;
    let aspect = grid_level(cell.z).thickness / building_cascade(job.cascade).cell;
    // The ordinates hold all of the cell's own sunlight as it leaves. At the middle, half of that has been added.
    let leaving = cell_harmonics(cell);
    let middle = leaving - outer_product(0.5 / (1.0 + 2.0 * aspect) * vec4f(source_moment(sources), 1.0), sources.sunlight);
    var seen = Skin(middle, 1.0);
    if appearance.inner > 0.0 {
        seen = skin_of(cell, aspect, appearance.inner, leaving, middle);
    }

    let trapped = key_light(cell_centre(job.cascade, cell)) * (lighting.fitted.trapped * appearance.trapped / (4.0 * PI));
    let mean = max(vec4f(0.0, 0.0, 0.0, 1.0) * seen.harmonics, vec3f(0.0)) + trapped;
    let cloudy = lighting.fitted.cloudy_weight * appearance.cloudiness / (HALF_CLOUDY + appearance.cloudiness);
    let weight = (1.0 + cloudy) * (BURIED_WEIGHT + seen.openness);
    let radiance = weight * vec4f(mean, 1.0);
    let flux = vec4f(weight * 1.5 * (seen.harmonics * LUMA).xyz, appearance.shadow);
    @if(!STAGED_VOLUMES) textureStore(radiance_out, cell + cascade_texel(job.cascade), storable(radiance));
    @if(STAGED_VOLUMES) textureStore(radiance_out, cell.xy, cell.z, storable(radiance));
    @if(!STAGED_VOLUMES) textureStore(flux_out, cell + cascade_texel(job.cascade), storable(flux));
    @if(STAGED_VOLUMES) textureStore(flux_out, cell.xy, cell.z, storable(flux));
}
