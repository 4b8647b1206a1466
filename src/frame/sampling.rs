//! How many rays each square of a still takes, and where in their pixels they lie.
//!
//! Every pixel takes one ray through its centre. A square then takes more, in rounds, for as long as noise adds visibly
//! to its roughness. Only the square's own pixels decide that, so a picture does not depend on how it is tiled.

use super::picture::{RayResult, Shot, Tile};
use crate::Result;
use crate::camera::tone::{encode_srgb, tone};
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::FAR;
use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;
use std::ops::Range;

/// The pixels along a side of a square. Tiles are multiples of it.
pub const SQUARE: u32 = 8;
/// The rays that a pixel has after each round.
const ROUNDS: [u32; 5] = [1, 3, 5, 9, 17];
/// Half of a rank-1 lattice of 17 points, in 17ths of a pixel. With their opposites, no two share a row or a column,
/// and those of each round are spread evenly about the centre.
const PAIRS: [[i32; 2]; 8] = [[3, -5], [5, 3], [2, 8], [8, -2], [1, 4], [4, -1], [6, 7], [7, -6]];
/// The roughness that 8-bit rounding and its dither give any picture, out of 255.
const DISPLAY_ROUGHNESS: f32 = 0.4;
/// Roughness is judged at this share of the automatic exposure, which shows a little more of the highlights. Set by eye.
const JUDGED_EXPOSURE: f32 = 0.7;

/// Where in its pixel a ray lies.
pub fn ray_offset(sequence: u32) -> Vec2 {
    let Some(later) = sequence.checked_sub(1) else { return Vec2::splat(0.5) };
    0.5 + IVec2::from(PAIRS[later as usize / 2]).as_vec2() * [1.0, -1.0][later as usize % 2] / 17.0
}

/// A square's displayed greys, out of 255, in rows.
type Greys = [[f32; SQUARE as usize]; SQUARE as usize];

/// The mean square by which the inner pixels differ from the mean of their four neighbours.
fn roughness(grey: impl Fn(usize, usize) -> f32) -> f32 {
    let inner = || 1..SQUARE as usize - 1;
    let bump = |x, y| grey(x, y) - 0.25 * (grey(x - 1, y) + grey(x + 1, y) + grey(x, y - 1) + grey(x, y + 1));
    inner().flat_map(|y| inner().map(move |x| (x, y))).map(|(x, y)| bump(x, y).powi(2)).sum::<f32>()
        / inner().len().pow(2) as f32
}

/// How much rougher noise makes a square look, given its greys before and after a round of rays. With one ray there is
/// no telling noise from detail, so all of it counts.
fn grain(before: &Greys, after: &Greys, round: &Range<u32>) -> f32 {
    let whole = roughness(|x, y| after[y][x]);
    let change = roughness(|x, y| after[y][x] - before[y][x]);
    let noise = if round.start == 0 { whole } else { change * round.start as f32 / round.len() as f32 };
    let seen = |squared: f32| (squared.max(0.0) + DISPLAY_ROUGHNESS.powi(2)).sqrt();
    seen(whole) - seen(whole - noise)
}

impl Shot<'_> {
    /// The fewest and the most rays that a pixel takes.
    fn ray_counts(&self) -> (u32, u32) {
        let budget = self.still.quality.budget();
        match self.still.pass.is_light() {
            _ if self.still.unfiltered => (1, 1),
            true => (budget.fewest_rays, budget.most_rays),
            false => (budget.mask_rays, budget.mask_rays),
        }
    }

    /// Whether the horizon crosses a square. It is so long and straight that its steps would show.
    fn holds_horizon(&self, corner: UVec2) -> bool {
        let grounded = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|side| {
            let view = self.lens.camera_ray((corner + side * SQUARE).as_vec2());
            CurvedRay::new(view.origin, view.direction, true).ground() < FAR
        });
        grounded.contains(&true) && grounded.contains(&false)
    }

    /// A square that the picture's edge cuts off repeats its last pixels.
    fn greys(&self, tile: Tile, means: &[RayResult], corner: UVec2) -> Greys {
        let grey = |x: usize, y: usize| {
            let at = (corner + UVec2::new(x as u32, y as u32)).min(tile.size - 1);
            let toned = tone(means[(at.y * tile.size.x + at.x) as usize].light.truncate() * JUDGED_EXPOSURE, 0.0);
            255.0 * encode_srgb(toned).element_sum() / 3.0
        };
        std::array::from_fn(|y| std::array::from_fn(|x| grey(x, y)))
    }

    /// The mean of each pixel's rays in a tile. `add` adds a range of rays to the pixels of the squares whose corners
    /// in the tile it is given, and returns all the tile's means so far.
    pub fn sample(
        &self,
        tile: Tile,
        mut add: impl FnMut(&[UVec2], Range<u32>) -> Result<Vec<RayResult>>,
    ) -> Result<Vec<RayResult>> {
        let ((fewest, most), tolerance) = (self.ray_counts(), self.still.quality.budget().grain);
        let corners = |length: u32| (0..length).step_by(SQUARE as usize);
        let mut squares: Vec<_> = corners(tile.size.y)
            .flat_map(|y| corners(tile.size.x).map(move |x| (UVec2::new(x, y), Greys::default())))
            .collect();
        // The round before the fewest rays is the first that need be looked at, and that only if more may follow.
        let first = ROUNDS.into_iter().rfind(|&count| count < fewest && fewest < most).unwrap_or(fewest);
        let mut round = 0..first;
        loop {
            let means = add(&squares.iter().map(|square| square.0).collect::<Vec<_>>(), round.clone())?;
            let Some(next) = ROUNDS.into_iter().find(|&count| round.end < count && count <= most) else {
                return Ok(means);
            };
            let unfinished = |(corner, before): (UVec2, Greys)| {
                let after = self.greys(tile, &means, corner);
                let wants_more = round.end < fewest || grain(&before, &after, &round) > tolerance;
                (wants_more || self.holds_horizon(tile.corner + corner)).then_some((corner, after))
            };
            squares = squares.into_par_iter().filter_map(unfinished).collect();
            if squares.is_empty() {
                return Ok(means);
            }
            round = round.end..next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths::random::Random;

    #[test]
    fn each_round_is_centred_and_no_two_rays_share_a_row_or_column() {
        for count in ROUNDS {
            let mean = (0..count).map(ray_offset).sum::<Vec2>() / count as f32;
            assert!(mean.abs_diff_eq(Vec2::splat(0.5), 1e-6), "{count}");
        }
        for axis in 0..2 {
            let mut places: Vec<_> = (0..17).map(|ray| (17.0 * ray_offset(ray)[axis]) as u32).collect();
            places.sort_unstable();
            assert_eq!(places, (0..17).collect::<Vec<_>>());
        }
    }

    #[test]
    fn noise_asks_for_more_rays_and_detail_that_stays_does_not() {
        let mut random = Random::new(1);
        let mut speckled = || -> Greys { [(); 8].map(|()| [(); 8].map(|()| random.between(120.0, 130.0))) };
        let (one, other) = (speckled(), speckled());
        let slope: Greys = std::array::from_fn(|y| std::array::from_fn(|x| (9 * x + 4 * y) as f32));
        assert!(grain(&one, &slope, &(0..1)) < 1e-3 && grain(&one, &one, &(1..3)) < 1e-3);
        assert!(grain(&one, &one, &(0..1)) > 2.0 && grain(&other, &one, &(1..3)) > 1.0);
    }
}
