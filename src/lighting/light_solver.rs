//! Multiple scattering in one cascade. Twin of `shaders/gpu/passes/light_eliminate.wgsl` and the pass after it.
//! docs/how-it-works.md derives it.
//!
//! Each cell carries eight diagonal ordinates. At a face an ordinate passes on or is mirrored, by the Eddington
//! two-stream transmittance of the cloud between the two centres. That conserves energy, streams freely through
//! clear air, and is the diffusion limit however thick the cells are. A sweep solves each whole column, given
//! the last sweep, in red-black order.
//!
//! The four ordinates that go up, and the four that go down, are held as modes: their mean, and their moments east,
//! south, and both. Values are flux over pi.

use super::cascades::{COLUMNS, LEVELS, NESTED, cascade_columns};
use super::environment::Environment;
use super::light_cells::{Appearance, Sources, cell_sources};
use super::light_grid::LightGrid;
use crate::maths::functions::PI;
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

shared_constants! {
    /// The most by which a sweep overshoots in thick cloud, where light diffuses slowly from column to column. It is
    /// successive over-relaxation with a factor of `1 / (1 - OVERSHOOT)`, and leaves the solution as it is. Set by trial.
    OVERSHOOT: f32 = 0.4;
}

/// The columns that a sweep solves.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    /// All, each as if it were an endless slab.
    Alone,
    /// All but the outermost, which keep their first guess and are the boundary.
    Whole,
    /// The middle quarter, which the next cascade starts from.
    Middle,
}

impl Sweep {
    /// The columns that it leaves out at each edge.
    pub fn margin(self) -> u32 {
        [0, 1, COLUMNS / 4][self as usize]
    }
}

/// The whole and the middle sweeps of each nested cascade, finest first. They are set by what a frame can afford.
const NESTED_SWEEPS: [(usize, usize); NESTED as usize] = [(6, 4), (4, 6), (3, 10), (3, 10), (3, 6)];
const LOCAL_SWEEPS: (usize, usize) = (24, 0);

/// A cascade's sweeps in order. The last is whole, which smooths the middle's edge.
pub fn sweeps(cascade: u32) -> Vec<Sweep> {
    let (whole, middle) = NESTED_SWEEPS.get(cascade as usize).copied().unwrap_or(LOCAL_SWEEPS);
    let alone = usize::from(cascade == NESTED - 1);
    let runs = [(Sweep::Alone, alone), (Sweep::Whole, whole - 1), (Sweep::Middle, middle), (Sweep::Whole, 1)];
    runs.into_iter().flat_map(|(sweep, count)| std::iter::repeat_n(sweep, count)).collect()
}

/// Up, then down, for red, green and blue.
pub type Ordinates = [[Vec4; 2]; 3];
pub type Column<T> = [T; LEVELS as usize];

/// A cascade's columns, row by row.
pub fn columns_of(cascade: u32) -> impl IndexedParallelIterator<Item = UVec2> {
    let side = cascade_columns(cascade);
    (0..side * side).into_par_iter().map(move |index| UVec2::new(index % side, index / side))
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

/// One cascade's equations, and their solution so far.
pub struct Solver {
    pub cascade: u32,
    pub cells: Vec<Column<(Sources, Appearance)>>,
    pub ordinates: Vec<Column<Ordinates>>,
}

impl Solver {
    /// Solves a cascade from a first guess at each cell.
    pub fn solved(
        sky: Environment,
        grid: &LightGrid,
        depths: &Texture<Vec4>,
        cascade: u32,
        guess: impl Fn(UVec3) -> Ordinates + Sync,
    ) -> Self {
        let cells =
            |at: UVec2| std::array::from_fn(|level| cell_sources(sky, grid, depths, cascade, at.extend(level as u32)));
        let guesses = |at: UVec2| std::array::from_fn(|level| guess(at.extend(level as u32)));
        let mut solver = Self {
            cascade,
            cells: columns_of(cascade).map(cells).collect(),
            ordinates: columns_of(cascade).map(guesses).collect(),
        };
        sweeps(cascade).into_iter().for_each(|sweep| solver.sweep(sky, grid, sweep));
        solver
    }

    pub fn index(&self, at: UVec2) -> usize {
        (at.y * cascade_columns(self.cascade) + at.x) as usize
    }

    /// The columns to the west, east, north and south. At an edge it is the column itself.
    pub fn beside(&self, at: UVec2) -> [&Column<Ordinates>; 4] {
        let (before, after) =
            (at.saturating_sub(UVec2::ONE), (at + 1).min(UVec2::splat(cascade_columns(self.cascade) - 1)));
        [at.with_x(before.x), at.with_x(after.x), at.with_y(before.y), at.with_y(after.y)]
            .map(|at| &self.ordinates[self.index(at)])
    }

    /// One column's ordinates. `coupling` is 1, or 0 to ignore its neighbours.
    fn relax(&self, sky: Environment, grid: &LightGrid, at: UVec2, coupling: f32) -> Column<Ordinates> {
        let beside = self.beside(at);
        let (sources, mut ordinates) = (&self.cells[self.index(at)], self.ordinates[self.index(at)]);
        let (cascade, lighting) = (&grid.building[self.cascade as usize], sky.lighting);
        let (travel, albedo) = (-lighting.key_direction(), lighting.ground_albedo);

        // Going up: the light entering each cell from below is `mirror * down + entering`.
        let ground = grid.centre(self.cascade, at.extend(0)).with_y(0.0);
        let sunlit = lighting.key_light(sky.air, ground) * sources[0].0.passed_sun * (-travel.y).max(0.0) / PI;
        let grey = albedo.min_element();
        let mut mirror = Vec4::X * grey;
        let mut entering = [0, 1, 2].map(|colour| {
            Vec4::X * (albedo[colour] * sunlit[colour] + (albedo[colour] - grey) * ordinates[0][colour][1].x)
        });
        let mut links = [(Vec4::ZERO, Vec4::ZERO); LEVELS as usize];
        for (level, (source, _)) in sources.iter().enumerate() {
            let aspect = coupling * grid.levels[level].thickness / cascade.cell;
            let (passed, through_top) = (1.0 / (1.0 + source.faces), 1.0 / (1.0 + source.top_face));
            let mean = 0.5 * Vec2::new(passed.x + passed.y, passed.z + passed.w);
            let along_x = Vec4::new(mean.x, 2.0 - mean.x, mean.x, 2.0 - mean.x);
            let along_z = Vec4::new(mean.y, mean.y, 2.0 - mean.y, 2.0 - mean.y);
            // The colours share one solve, which absorbs as the most absorbed does. The others get the difference back.
            let tint = 2.0 * grid.levels[level].tint;
            // Over-relaxation takes the same off both sides of the mean's equation.
            let eased = Vec4::X * OVERSHOOT * aspect * (mean.x + mean.y) * (1.0 - 0.5 * (mean.x + mean.y));
            let outflow = 1.0 + source.absorption + tint.max_element() + aspect * (along_x + along_z) - eased;
            let up_per_down = mirror / outflow;
            let remainder = outflow - (1.0 - through_top) * up_per_down;
            let moment = source.moment(-travel) * Vec3::new(coupling, 1.0, coupling);
            // A column alone has no sides for its dipole to send light out of, so that light is left out.
            let kept = 1.0 / (1.0 + (1.0 - coupling) * 0.5 * (-source.moments.y).max(0.0));
            for colour in 0..3 {
                let [up, down] = [(0, 1.0), (1, -1.0)].map(|(way, sign)| {
                    let sideways =
                        inflow(ordinates[level][colour][way], beside.map(|column| column[level][colour][way]), passed);
                    aspect * sideways
                        + (tint.max_element() - tint[colour] - eased) * ordinates[level][colour][way]
                        + kept * source.sunlight[colour] * Vec4::new(1.0 + sign * moment.y, moment.x, moment.z, 0.0)
                });
                let up = (entering[colour] + up) / outflow;
                let down = ((1.0 - through_top) * up + down) / remainder;
                ordinates[level][colour] = [up, down];
                entering[colour] = through_top * (up_per_down * down + up);
            }
            links[level] = (up_per_down, through_top / remainder);
            mirror = through_top * up_per_down * links[level].1 + (1.0 - through_top);
        }

        let mut above = grid.skylight;
        for (cell, (up_per_down, down_per_above)) in ordinates.iter_mut().zip(links).rev() {
            for ([up, down], above) in cell.iter_mut().zip(&mut above) {
                *down += down_per_above * *above;
                *up += up_per_down * *down;
                *above = *down;
            }
        }
        ordinates
    }

    fn sweep(&mut self, sky: Environment, grid: &LightGrid, sweep: Sweep) {
        let (side, margin, coupling) =
            (cascade_columns(self.cascade), sweep.margin(), f32::from(sweep != Sweep::Alone));
        for parity in 0..2 {
            let due = |at: &UVec2| {
                (at.x + at.y) % 2 == parity && at.min_element() >= margin && at.max_element() < side - margin
            };
            let relaxed: Vec<_> = columns_of(self.cascade)
                .filter(due)
                .map(|at| (at, Box::new(self.relax(sky, grid, at, coupling))))
                .collect();
            relaxed.into_iter().for_each(|(at, column)| self.ordinates[(at.y * side + at.x) as usize] = *column);
        }
    }
}
