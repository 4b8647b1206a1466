//! The light volume: building it on the CPU, and reading it. Twin of `shaders/lighting/light_volume.wgsl`.

use super::cascades::{LEVELS, NESTED, VOLUME_SIZE, cascade_texel};
use super::environment::Environment;
use super::light_cells::{SHADOW_SCALE, cell_depths};
use super::light_grid::LightGrid;
use super::light_solver::{Ordinates, Solver, columns_of};
use super::light_store::{BURIED_WEIGHT, stored_light};
use crate::maths::functions::LUMA;
use crate::maths::texture::Texture;
use glam::{UVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use rayon::prelude::*;

#[derive(Clone)]
pub struct LightVolume {
    pub grid: LightGrid,
    /// Mean diffuse radiance times a weight, and the weight. Cells on a cloud's surface weigh most, so that neither the
    /// clear air nor the inside tints it.
    radiance: Texture<Vec4>,
    /// The weighted luminance's first moment, and the key light's shadow.
    flux: Texture<Vec4>,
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
        let mut volume = Self { grid, radiance: Texture::zeroed(VOLUME_SIZE), flux: Texture::zeroed(VOLUME_SIZE) };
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
        let Diffuse { mean, moment, .. } =
            self.diffuse_in(self.grid.around(cascade, place), place, cell.z as f32 + 0.5);
        let moment = moment / 1.5;
        mean.to_array()
            .map(|mean| [1.0, -1.0].map(|sign| mean * Vec4::new(1.0 + sign * moment.y, moment.x, moment.z, 0.0)))
    }

    pub fn store(&mut self, sky: Environment, solver: &Solver) {
        fill(
            solver.cascade,
            |cell| stored_light(sky, &self.grid, solver, cell),
            |texel, (radiance, flux)| {
                self.radiance.store(texel, radiance);
                self.flux.store(texel, flux);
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
