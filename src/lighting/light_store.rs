//! From a cell's ordinates to the light that shading looks up. Twin of `shaders/gpu/passes/light_store.wgsl`.
//!
//! A camera sees only the skin of a thick cell, where the light can be several times weaker or stronger than at its
//! middle. The flux through each open face is known, and Fick's law gives the light just inside that face from it.

use super::cascades::LEVELS;
use super::environment::Environment;
use super::light_cells::DEEPEST_CELL;
use super::light_grid::LightGrid;
use super::light_solver::{Ordinates, Solver};
use crate::maths::functions::{LUMA, PI, saturate, storable};
use crate::maths::layout::shared_constants;
use glam::{UVec3, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

shared_constants! {
    // All set by eye.
    /// The resistance beyond a face over which the view of it falls by a factor of e, and the least that it falls to.
    OPEN_FACE: f32 = 0.25;
    SHUT_FACE: f32 = 1e-4;
    /// The weight of a cell with no open face, which is never seen, beside 1 more for an open one.
    BURIED_WEIGHT: f32 = 0.04;
    /// The transport depth across a cell at which it has half of `cloudy_weight`.
    HALF_CLOUDY: f32 = 0.5;
}

/// For each colour: half the difference between the ordinates that go each way along x, y and z, and their mean.
fn harmonics(ordinates: &Ordinates) -> [Vec4; 3] {
    ordinates.map(|[up, down]| 0.5 * Vec4::new(up.y + down.y, up.x - down.x, up.z + down.z, up.x + down.x))
}

/// The harmonics of a cell's skin, given those at its middle, and how open its most open face is.
fn skin_of(solver: &Solver, cell: UVec3, aspect: f32, depth: f32, middle: [Vec4; 3]) -> ([Vec4; 3], f32) {
    let (level, beside) = (cell.z as usize, solver.beside(cell.xy()));
    let (cells, column) = (&solver.cells[solver.index(cell.xy())], &solver.ordinates[solver.index(cell.xy())]);
    let ((sources, appearance), own) = (&cells[level], harmonics(&column[level]));
    let under = if level == 0 { DEEPEST_CELL } else { cells[level - 1].0.top_face };
    // Each face's axis, the way that it faces, its resistance, and the cell beyond.
    let faces = [
        (0, -1.0, sources.faces.x, &beside[0][level]),
        (0, 1.0, sources.faces.y, &beside[1][level]),
        (2, -1.0, sources.faces.z, &beside[2][level]),
        (2, 1.0, sources.faces.w, &beside[3][level]),
        (1, -1.0, under, &column[level.max(1) - 1]),
        (1, 1.0, sources.top_face, &column[(level + 1).min(LEVELS as usize - 1)]),
    ];
    let (mut sum, mut total, mut openness) = ([Vec4::ZERO; 3], 0.0, 0.0_f32);
    for (axis, way, resistance, beyond) in faces {
        let area = if axis == 1 { 1.0 } else { aspect };
        let inner = appearance.inner / area;
        let outer = (resistance - inner).max(0.0);
        let open = (-outer / OPEN_FACE).exp().max(SHUT_FACE);
        let weight = area * open;
        // A cell that is no deeper than the skin keeps the light at its middle.
        let thickness = saturate(2.0 - 2.0 * depth / inner.max(1e-9));
        for (colour, theirs) in harmonics(beyond).into_iter().enumerate() {
            let entering = theirs.w - way * theirs[axis];
            let net = (own[colour].w + way * own[colour][axis] - entering) / (1.0 + resistance);
            let mut inside = middle[colour].with_w(entering + net * (0.5 + outer + depth));
            inside[axis] = 0.5 * way * net;
            sum[colour] += weight * middle[colour].lerp(inside, thickness);
        }
        (total, openness) = (total + weight, openness.max(open));
    }
    (sum.map(|colour| colour / total.max(1e-20)), openness)
}

/// A cell's texels of radiance and of flux.
pub fn stored_light(sky: Environment, grid: &LightGrid, solver: &Solver, cell: UVec3) -> (Vec4, Vec4) {
    let (fitted, index, level) = (&sky.lighting.fitted, solver.index(cell.xy()), cell.z as usize);
    let (sources, appearance) = &solver.cells[index][level];
    let aspect = grid.levels[level].thickness / grid.building[solver.cascade as usize].cell;
    // The ordinates hold all of the cell's own sunlight as it leaves. At the middle, half of that has been added.
    let own_share = 0.5 / (1.0 + 2.0 * aspect) * sources.moment(sky.lighting.key_direction()).extend(1.0);
    let leaving = harmonics(&solver.ordinates[index][level]);
    let middle = [0, 1, 2].map(|colour| leaving[colour] - own_share * sources.sunlight[colour]);
    let (seen, openness) =
        if appearance.inner > 0.0 { skin_of(solver, cell, aspect, fitted.skin, middle) } else { (middle, 1.0) };

    let key = sky.lighting.key_light(sky.air, grid.centre(solver.cascade, cell));
    let mean = Vec3::from_array(seen.map(|colour| colour.w)).max(Vec3::ZERO)
        + key * (fitted.trapped * appearance.trapped / (4.0 * PI));
    let flux = 1.5 * (0..3).map(|colour| LUMA[colour] * seen[colour].xyz()).sum::<Vec3>();
    let cloudy = fitted.cloudy_weight * appearance.cloudiness / (HALF_CLOUDY + appearance.cloudiness);
    let weight = (1.0 + cloudy) * (BURIED_WEIGHT + openness);
    (storable(weight * mean.extend(1.0)), storable((weight * flux).extend(appearance.shadow)))
}
