// Light volume, first pass: the thinned cloud in each cell. Twin of src/cpu/light_cells.rs.

@group(1) @binding(0) var cells_out: texture_storage_2d_array<rgba16float, write>;
@group(2) @binding(0) var<storage> job: LightJob;

fn cell_depths(own: u32, cell: vec3u) -> vec4f {
    let cascade = grid.building[own];
    let level = grid.levels[cell.z];
    let centre = cascade_centre(cascade, cell, level);
    let sight = Sight(vec3f(1.0), FAR, 0.2 * min(cascade.cell, level.thickness));
    var depths = vec3f(0.0);
    var rest = level.members;
    if rest != 0u {
        loop {
            let cloud = medium.clouds[firstTrailingBit(rest)];
            let is_sheet = cloud.form == FORM_PERLIN || cloud.form == FORM_FIBRES;
            let clumping = select(0.2 * min(cascade.cell, 1000.0) * max(level.thickness / 60.0, 1.0), SHEET_THICKNESS, is_sheet) * cloud.thinning;
            var softened = 0.0;
            var corner = vec3f(-3.0, -1.0, -1.0);
            var rises = vec4f(-1.0, 3.0, -3.0, 1.0);
            var i = 0u;
            loop {
                let point = centre + corner * vec3f(cascade.cell, level.thickness, cascade.cell) / 8.0;
                var extinction = 0.0;
                if is_sheet {
                    extinction = sheet_at(cloud, point.xz, 0.5 * cascade.cell) / SHEET_THICKNESS;
                } else if cloud.form >= FORM_PRECIPITATION {
                    extinction = shape_density(obscurant_shape(cloud, point, mask_at(cloud, point.xz), sight));
                } else {
                    extinction = shape_density(cloud_shape(cloud, point, sight));
                }
                softened += 0.25 * log(1.0 + extinction * clumping);
                rises = rises.yzwx;
                corner = vec3f(-corner.z, rises.x, corner.x);
                i++;
                if i >= 4u {
                    break;
                }
            }
            let depth = (exp(softened) - 1.0) / clumping * cloud.thinning * level.thickness;
            depths += depth * vec3f(1.0, 1.0 - cloud.thin_albedo * cloud.thin_anisotropy, 1.0 - cloud.thin_albedo);
            rest &= rest - 1u;
            if rest == 0u {
                break;
            }
        }
    }
    return vec4f(clamp(depths, vec3f(0.0), vec3f(1e4)), 0.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
    textureStore(cells_out, cell.xy, cell.z, storable(cell_depths(job.cascade, cell)));
}
