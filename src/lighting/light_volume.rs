//! The light volume: building it on the CPU, and reading it. Twin of `shaders/lighting/light_volume.wgsl`.

use crate::maths::functions::{LUMA};
use crate::maths::texture::{Texture};
use glam::{UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use super::cascades::{COLUMNS, LEVELS, NESTED, VOLUME_SIZE, cascade_texel};
use super::environment::{Environment};
use super::light_cells::{SHADOW_SCALE, cell_depths};
use super::light_grid::{LightGrid};
use super::light_solver::{Ordinates, Solver, columns_of};
use super::light_store::{BURIED_WEIGHT, stored_light};
use rayon::prelude::*;

#[derive(Clone)]
pub struct LightVolume {
    pub grid: LightGrid,
    /// Mean diffuse radiance times a weight, and the weight. Cells on a cloud's surface weigh most, so that neither the
    /// clear air nor the inside tints it.
    radiance: Texture<Vec4>,
    /// The weighted luminance's first moment, and the key light's shadow.
    flux: Texture<Vec4>,
    /// The mean radiance inside the cells of the cascade that was solved last, from which the next starts.
    inside: Texture<Vec4>,
}

/// The light at a point of the volume.
pub struct Diffuse {
    /// Mean radiance.
    pub mean: Vec3,
    /// Three times the mean direction in which it travels.
    pub moment: Vec3,
    /// The delta-scaled optical depth to the key light.
    pub to_sun: f32,
}

/// Sets the texels of a cascade's cells.
fn fill<T: Send>(cascade: u32, value: impl Fn(UVec3) -> T + Sync, mut set: impl FnMut(UVec3, T)) {
    let cells = columns_of(cascade).flat_map_iter(|at| (0..LEVELS).map(move |level| at.extend(level)));
    let values: Vec<_> = cells.map(|cell| (cell, value(cell))).collect();
    values.into_iter().for_each(|(cell, value)| set(cascade_texel(cascade) + cell, value));
}

impl LightVolume {
    pub fn new(sky: Environment) -> Self {
        Self::solved(sky, drop)
    }

    /// The same, handing over each cascade's solution.
    pub fn solved(sky: Environment, mut keep: impl FnMut(Solver)) -> Self {
        let (grid, mut depths) = (LightGrid::new(sky), Texture::zeroed(VOLUME_SIZE));
        for cascade in grid.solving_order() {
            fill(cascade, |cell| cell_depths(sky, &grid, cascade, cell), |texel, value| depths.store(texel, value));
        }
        let depths = depths.rounded();
        let mut volume = Self { grid, radiance: Texture::zeroed(VOLUME_SIZE), flux: Texture::zeroed(VOLUME_SIZE), inside: Texture::zeroed(VOLUME_SIZE.with_z(LEVELS)) };
        for cascade in grid.solving_order() {
            let solver = Solver::solved(sky, &grid, &depths, cascade, |cell| volume.first_guess(cascade, cell));
            volume.store(sky, &solver);
            keep(solver);
        }
        volume
    }

    /// A cell's ordinates as the cascade round it has them.
    fn first_guess(&self, cascade: u32, cell: UVec3) -> Ordinates {
        if cascade == NESTED - 1 {
            return Ordinates::default();
        }
        let place = self.grid.centre(cascade, cell).xz();
        let around = self.grid.around(cascade, place);
        let Diffuse { mean: seen, moment, .. } = self.diffuse_in(around, place, cell.z as f32 + 0.5);
        // A grid's coarse cascade does not follow the one round it, and needs only its boundary from there.
        let texel = self.grid.drawn[around as usize].locate(around, place, 0.0) - cascade_texel(around).as_vec3();
        let mean = if around.abs_diff(cascade) == 1 && (around < NESTED) == (cascade < NESTED) { self.inside.clamped(texel.xy() / COLUMNS as f32, cell.z).xyz() } else { seen };
        let modes = |sign: f32| Vec4::new(sign * moment.y, moment.x, moment.z, 0.0) / 1.5;
        [0, 1, 2].map(|colour| [1.0, -1.0].map(|sign| Vec4::X * mean[colour] + seen[colour] * modes(sign)))
    }

    pub fn store(&mut self, sky: Environment, solver: &Solver) {
        fill(
            solver.cascade,
            |cell| stored_light(sky, &self.grid, solver, cell),
            |texel, [radiance, flux, inside]| {
                self.radiance.store(texel, radiance);
                self.flux.store(texel, flux);
 self.inside.store(texel - cascade_texel(solver.cascade), inside);
            },
        );
    }

    /// The light at a place and level of one cascade, with the cells' weights divided out.
    #[inline]
    fn diffuse_in(&self, cascade: u32, place: Vec2, level: f32) -> Diffuse {
        let uvw = self.grid.drawn[cascade as usize].locate(cascade, place, level) / VOLUME_SIZE.as_vec3();
        let (radiance, flux) = (self.radiance.clamped_3d(uvw), self.flux.clamped_3d(uvw));
        Diffuse {
            mean: radiance.xyz() / radiance.w.max(BURIED_WEIGHT),
            moment: flux.xyz() / (radiance.xyz().dot(LUMA) + 1e-6),
            to_sun: -SHADOW_SCALE * flux.w.max(1e-4).ln(),
        }
    }

    /// The light at a place and level. `blend` dithers the choice of cascade.
    #[inline]
    pub fn light_at(&self, place: Vec2, level: f32, blend: f32) -> Diffuse {
        self.diffuse_in(self.grid.cascade_at(place, blend), place, level)
    }
}
