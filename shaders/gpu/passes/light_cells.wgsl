// Light volume, first pass: the delta-scaled cloud in each cell.

import package::bindings::hoist_uniforms;
import package::gpu::light_job::job;
import package::gpu::volume_out::VolumeOut;
import package::lighting::cascades::cascade_texel;
import package::lighting::light_cells::cell_depths;
import package::maths::functions::storable;

@group(1) @binding(0) var cells_out: VolumeOut;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    hoist_uniforms();
    let depths = cell_depths(job.cascade, cell);
    @if(!STAGED_VOLUMES) textureStore(cells_out, cell + cascade_texel(job.cascade), storable(depths));
    @if(STAGED_VOLUMES) textureStore(cells_out, cell.xy, cell.z, storable(depths));
}
