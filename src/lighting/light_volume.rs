//! Multiple scattering. Twin of `shaders/lighting/light_volume.wgsl`, and of the `light_` passes.
//!
//! Each cell carries eight diagonal ordinates. At a face an ordinate passes on or is mirrored, by the Eddington
//! two-stream transmittance of the cloud between the two centres. That conserves energy, streams freely through
//! clear air, and is the diffusion limit however thick the cells are. A sweep solves each whole column, given
//! the last sweep, in red-black order.
//!
//! The four ordinates that go up, and the four that go down, are held as modes: their mean, and their moments east,
//! south, and both. Values are flux over pi.

use super::environment::Environment;
use super::fitted::{CLOUDY_WEIGHT, HALF_CLOUDY};
use super::light_cells::{Sources, cell_depths, cell_sources};
use super::light_grid::{CASCADES, COLUMNS, LEVELS, LightGrid, SWEEPS};
use crate::maths::functions::{LUMA, PI, saturate, storable};
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use rayon::prelude::*;

shared_constants! {
/// Shadows are filtered as `exp(-depth / SHADOW_SCALE)`: as depths they would spread, and as transmittances leak.
/// Set by eye.
SHADOW_SCALE: f32 = 4.0;
}

/// Up, then down, for red, green and blue.
type Ordinates = [[Vec4; 2]; 3];
type Column<T> = [T; LEVELS as usize];

pub struct LightVolume {
    pub grid: LightGrid,
    /// Mean diffuse radiance times a weight, and the weight. Cloudy cells weigh more, so that the clear cell beside
    /// a cloud does not dim its surface.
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
    /// 1 where the cells hold no cloud, and 0 where they are thick with it.
    pub sparseness: f32,
}

fn columns() -> impl IndexedParallelIterator<Item = UVec2> {
    (0..COLUMNS * COLUMNS).into_par_iter().map(|index| UVec2::new(index % COLUMNS, index / COLUMNS))
}

fn column_of<T>(at: UVec2, cell: impl Fn(UVec3) -> T) -> Column<T> {
    std::array::from_fn(|level| cell(at.extend(level as u32)))
}

/// What comes in sideways from the west, east, north and south, and what opposite faces mirror unequally,
/// which mixes the modes.
fn inflow(own: Vec4, [west, east, north, south]: [Vec4; 4], passed: Vec4) -> Vec4 {
    let (from_west, from_east) = (passed.x * (west.xz() + west.yw()), passed.y * (east.xz() - east.yw()));
    let (from_north, from_south) = (passed.z * (north.xy() + north.zw()), passed.w * (south.xy() - south.zw()));
    let along_x = Vec4::from((from_west + from_east, from_west - from_east)).xzyw();
    let along_z = Vec4::from((from_north + from_south, from_north - from_south));
    let skew_x = (passed.x - passed.y) * own.yxwz() * Vec4::new(1.0, -1.0, 1.0, -1.0);
    let skew_z = (passed.z - passed.w) * own.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
    0.5 * (along_x + along_z + skew_x + skew_z)
}

struct Solver<'a> {
    sky: Environment<'a>,
    grid: &'a LightGrid,
    cascade: u32,
    sources: Vec<Column<Sources>>,
    ordinates: Vec<Column<Ordinates>>,
}

impl Solver<'_> {
    /// One column's ordinates. `coupling` is 1, or 0 to ignore its neighbours.
    fn relax(&self, at: UVec2, coupling: f32) -> Column<Ordinates> {
        let index = |at: UVec2| (at.y * COLUMNS + at.x) as usize;
        let (before, after) = (at.saturating_sub(UVec2::ONE), (at + 1).min(UVec2::splat(COLUMNS - 1)));
        let beside = [at.with_x(before.x), at.with_x(after.x), at.with_y(before.y), at.with_y(after.y)]
            .map(|at| &self.ordinates[index(at)]);
        let (sources, mut ordinates) = (&self.sources[index(at)], self.ordinates[index(at)]);
        let (cascade, lighting) = (&self.grid.building[self.cascade as usize], self.sky.lighting);
        let (travel, albedo) = (-lighting.key_direction(), lighting.ground_albedo);

        // Going up: the light entering each cell from below is `mirror * down + entering`.
        let ground = cascade.centre(at.extend(0), &self.grid.levels[0]).with_y(0.0);
        let sunlit = lighting.key_light(self.sky.air, ground) * (-sources[0].to_sun).exp() * (-travel.y).max(0.0) / PI;
        let grey = albedo.min_element();
        let mut mirror = Vec4::X * grey;
        let mut entering = [0, 1, 2].map(|colour| {
            Vec4::X * (albedo[colour] * sunlit[colour] + (albedo[colour] - grey) * ordinates[0][colour][1].x)
        });
        let mut links = [(Vec4::ZERO, Vec4::ZERO); LEVELS as usize];
        for (level, source) in sources.iter().enumerate() {
            let aspect = coupling * self.grid.levels[level].thickness / cascade.cell;
            let (passed, through_top) = (1.0 / (1.0 + source.faces), 1.0 / (1.0 + source.top_face));
            let mean = 0.5 * Vec2::new(passed.x + passed.y, passed.z + passed.w);
            let along_x = Vec4::new(mean.x, 2.0 - mean.x, mean.x, 2.0 - mean.x);
            let along_z = Vec4::new(mean.y, mean.y, 2.0 - mean.y, 2.0 - mean.y);
            // The colours share one solve, which absorbs as the most absorbed does. The others get the difference back.
            let tint = 2.0 * self.grid.levels[level].tint;
            let outflow = 1.0 + source.absorption + tint.max_element() + aspect * (along_x + along_z);
            let up_per_down = mirror / outflow;
            let remainder = outflow - (1.0 - through_top) * up_per_down;
            let moment = 1.5 * source.mean_cosine * travel * Vec3::new(coupling, 1.0, coupling);
            for colour in 0..3 {
                let [up, down] = [(0, 1.0), (1, -1.0)].map(|(way, sign)| {
                    let sideways =
                        inflow(ordinates[level][colour][way], beside.map(|column| column[level][colour][way]), passed);
                    aspect * sideways
                        + (tint.max_element() - tint[colour]) * ordinates[level][colour][way]
                        + source.sunlight[colour] * Vec4::new(1.0 + sign * moment.y, moment.x, moment.z, 0.0)
                });
                let up = (entering[colour] + up) / outflow;
                let down = ((1.0 - through_top) * up + down) / remainder;
                ordinates[level][colour] = [up, down];
                entering[colour] = through_top * (up_per_down * down + up);
            }
            links[level] = (up_per_down, through_top / remainder);
            mirror = through_top * up_per_down * links[level].1 + (1.0 - through_top);
        }

        let mut above = self.grid.skylight;
        for (cell, (up_per_down, down_per_above)) in ordinates.iter_mut().zip(links).rev() {
            for ([up, down], above) in cell.iter_mut().zip(&mut above) {
                *down += down_per_above * *above;
                *up += up_per_down * *down;
                *above = *down;
            }
        }
        ordinates
    }

    /// The outermost columns keep their first guess, and are the boundary.
    fn sweep(&mut self) {
        for parity in 0..2 {
            let due =
                |at: &UVec2| (at.x + at.y) % 2 == parity && at.min_element() > 0 && at.max_element() < COLUMNS - 1;
            let relaxed: Vec<_> = columns().filter(due).map(|at| (at, Box::new(self.relax(at, 1.0)))).collect();
            relaxed.into_iter().for_each(|(at, column)| self.ordinates[(at.y * COLUMNS + at.x) as usize] = *column);
        }
    }
}

impl LightVolume {
    pub fn new(sky: Environment) -> Self {
        let grid = LightGrid::new(sky);
        let size = UVec3::new(COLUMNS, COLUMNS, LEVELS * CASCADES);
        let cells =
            Texture::from_fn(size, |at| cell_depths(sky, &grid, at.z / LEVELS, at.with_z(at.z % LEVELS))).rounded();
        let mut volume = Self { grid, radiance: Texture::zeroed(size), flux: Texture::zeroed(size) };
        for cascade in (0..CASCADES).rev() {
            let mut solver = Solver {
                sky,
                grid: &grid,
                cascade,
                sources: columns()
                    .map(|at| column_of(at, |cell| cell_sources(sky, &grid, &cells, cascade, cell)))
                    .collect(),
                ordinates: columns().map(|at| column_of(at, |cell| volume.first_guess(cascade, cell))).collect(),
            };
            if cascade == CASCADES - 1 {
                solver.ordinates = columns().map(|at| solver.relax(at, 0.0)).collect();
            }
            (0..SWEEPS[cascade as usize]).for_each(|_| solver.sweep());
            volume.store(&solver);
        }
        volume
    }

    /// A cell's ordinates as the next wider cascade has them.
    fn first_guess(&self, cascade: u32, cell: UVec3) -> Ordinates {
        let Some(wider) = self.grid.drawn.get(cascade as usize + 1) else { return Ordinates::default() };
        let centre = self.grid.building[cascade as usize].centre(cell, &self.grid.levels[cell.z as usize]);
        let Diffuse { mean, moment, .. } = self.diffuse_at(wider.locate(cascade + 1, centre.xz(), cell.z as f32 + 0.5));
        let moment = moment / 1.5;
        mean.to_array()
            .map(|mean| [1.0, -1.0].map(|sign| mean * Vec4::new(1.0 + sign * moment.y, moment.x, moment.z, 0.0)))
    }

    /// Turns a cascade's ordinates into the moments that shading looks up.
    fn store(&mut self, solver: &Solver) {
        for (column, (ordinates, sources)) in (0..).zip(solver.ordinates.iter().zip(&solver.sources)) {
            for (level, (ordinates, source)) in (0..).zip(ordinates.iter().zip(sources)) {
                let at = self.radiance.index(UVec3::new(
                    column % COLUMNS,
                    column / COLUMNS,
                    solver.cascade * LEVELS + level,
                ));
                let [up, down] =
                    [0, 1].map(|way| (0..3).map(|colour| LUMA[colour] * ordinates[colour][way]).sum::<Vec4>());
                let mean = Vec3::from_array(ordinates.map(|[up, down]| 0.5 * (up.x + down.x))).max(Vec3::ZERO);
                let flux = 0.75 * Vec3::new(up.y + down.y, up.x - down.x, up.z + down.z);
                let weight = 1.0 + CLOUDY_WEIGHT * source.cloudiness / (HALF_CLOUDY + source.cloudiness);
                self.radiance.texels[at] = storable(weight * mean.extend(1.0));
                self.flux.texels[at] = storable((weight * flux).extend((-source.to_sun / SHADOW_SCALE).exp()));
            }
        }
    }

    #[inline]
    fn diffuse_at(&self, uvw: Vec3) -> Diffuse {
        let (radiance, flux) = (self.radiance.clamped_3d(uvw), self.flux.clamped_3d(uvw));
        Diffuse {
            mean: radiance.xyz() / radiance.w.max(1.0),
            moment: flux.xyz() / (radiance.xyz().dot(LUMA) + 1e-6),
            to_sun: -SHADOW_SCALE * flux.w.max(1e-4).ln(),
            sparseness: saturate(1.0 - (radiance.w - 1.0) / CLOUDY_WEIGHT),
        }
    }

    #[inline]
    /// The light at a place and level. `blend` dithers the choice of cascade.
    pub fn light_at(&self, place: Vec2, level: f32, blend: f32) -> Diffuse {
        let index = self.grid.cascade_at(place, blend);
        self.diffuse_at(self.grid.drawn[index as usize].locate(index, place, level))
    }
}
