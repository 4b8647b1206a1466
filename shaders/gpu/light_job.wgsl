// Which cascade the light volume's passes are working on, and which of its columns.

import package::lighting::cascades::cascade_columns;
import package::rust::LightJob;

@if(!STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<uniform> job: LightJob;
@if(STORAGE_FOR_UNIFORMS) @group(2) @binding(0) var<storage> job: LightJob;

// The column of the chessboard's current colour that an invocation solves.
fn job_column(id: vec2u) -> vec2u {
    return vec2u(2u * id.x + ((id.y + job.parity) & 1u), id.y) + job.margin;
}

// Whether a column is within the sweep. Workgroups overhang its far edges.
fn is_solved(column: vec2u) -> bool {
    return all(column < vec2u(cascade_columns(job.cascade) - job.margin));
}
