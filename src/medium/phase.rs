//! Phase functions, per steradian, of the cosine of the scattering angle. Twin of `shaders/medium/phase.wgsl`.

use super::raindrops::Raindrops;
use crate::maths::functions::{PI, smoothstep};
use crate::maths::layout::shared_constants;
use crate::maths::texture::{Texture, table_uv};
use glam::{UVec3, Vec2, Vec3, Vec4};
use std::sync::LazyLock;

shared_constants! {
    /// The table's rows.
    PHASE_DROPLETS: u32 = 0;
    PHASE_ICE: u32 = 1;
    PHASE_AEROSOL: u32 = 2;
    PHASE_RAYLEIGH: u32 = 3;
    PHASE_RAINDROPS: u32 = 4;
    /// Not a row: Henyey and Greenstein's function.
    PHASE_ANALYTIC: u32 = 5;
    AEROSOL_MEAN_COSINE: f32 = {
        let [narrow, broad, back] = AEROSOL_LOBES;
        narrow.0 * narrow.1 + broad.0 * broad.1 + back.0 * back.1
    };
    /// Angles, which crowd toward the forward peak, and rows.
    PHASE_SIZE: Vec2 = Vec2::new(512.0, ROWS as f32);
}
/// The share of its scattered light that a large sphere diffracts, and the narrow lobe's share for ice, which
/// is set by eye.
pub const DIFFRACTED: f32 = 0.5;
pub const ICE_DIFFRACTED: f32 = 0.42;
const ROWS: usize = PHASE_ANALYTIC as usize;
const ANGLES: usize = PHASE_SIZE.x as usize;

pub struct PhaseTable {
    pub texture: Texture<Vec4>,
    pub mean_cosine: [f32; ROWS],
    /// For each row, the green light's share up to each angle.
    cumulative: [Vec<f32>; ROWS],
}

#[inline]
pub fn henyey_greenstein(g: f32, cosine: f32) -> f32 {
    let square = 1.0 + g * g - 2.0 * g * cosine;
    (1.0 - g * g) / (4.0 * PI * square * square.sqrt())
}

/// The cosine under which the share `share` of a Henyey-Greenstein lobe lies.
#[inline]
pub fn sample_henyey_greenstein(g: f32, share: f32) -> f32 {
    if g.abs() < 1e-3 {
        return 2.0 * share - 1.0;
    }
    let ratio = (1.0 - g * g) / (1.0 - g + 2.0 * g * share);
    ((1.0 + g * g - ratio * ratio) / (2.0 * g)).clamp(-1.0, 1.0)
}

fn angle_of(index: usize) -> f64 {
    std::f64::consts::PI * (index as f64 / (ANGLES - 1) as f64).powi(2)
}

/// Mostly rough crystals, which scatter smoothly, and some clean prisms, whose least deviation makes the halos.
fn ice(angle: f32) -> Vec3 {
    let rough = [(ICE_DIFFRACTED, 0.975), (0.4, 0.74), (0.16, 0.05)]
        .map(|(share, g)| share * henyey_greenstein(g, angle.cos()));
    let refractive_indices = Vec3::new(1.3075, 1.311, 1.3165);
    let halo = |apex: f32, peak: f32| {
        let half = apex.to_radians() / 2.0;
        refractive_indices.map(|index| {
            let past = (angle - 2.0 * ((index * half.sin()).asin() - half)).to_degrees();
            peak * smoothstep(-0.5, 0.5, past) * (-past.max(0.0) / 2.2).exp()
        })
    };
    rough.iter().sum::<f32>() + halo(60.0, 0.3) + halo(90.0, 0.012)
}

/// The g of a lobe about as wide as the sun's disc, which is wider than a raindrop's own diffraction.
const RAINDROP_DIFFRACTION: f32 = 0.995;

/// The share and the mean cosine of each of the aerosol's lobes.
const AEROSOL_LOBES: [(f32, f32); 3] = [(0.14, 0.9), (0.8, 0.66), (0.06, -0.3)];

fn aerosol(cosine: f32) -> f32 {
    AEROSOL_LOBES.iter().map(|&(share, g)| share * henyey_greenstein(g, cosine)).sum()
}

pub static TABLE: LazyLock<PhaseTable> = LazyLock::new(|| {
    let lines = include_str!("droplets.txt").lines().filter(|line| !line.starts_with('#'));
    let droplets: Vec<f32> = lines.flat_map(str::split_whitespace).filter_map(|word| word.parse().ok()).collect();
    let raindrops = Raindrops::new();
    let value = |row: u32, index: usize| {
        let angle = angle_of(index) as f32;
        match row {
            PHASE_DROPLETS => {
                // Real clouds mix droplet sizes more than the table does, which washes the corona's colour out.
                let mie = Vec3::from_slice(&droplets[3 * index..]);
                Vec3::splat(mie.y).lerp(mie, smoothstep(0.15, 0.4, angle))
            }
            PHASE_ICE => ice(angle),
            PHASE_RAINDROPS => {
                raindrops.geometric(angle) + DIFFRACTED * henyey_greenstein(RAINDROP_DIFFRACTION, angle.cos())
            }
            PHASE_AEROSOL => Vec3::splat(aerosol(angle.cos())),
            _ => Vec3::splat(1.0 + angle.cos().powi(2)),
        }
    };
    let mut table = PhaseTable {
        texture: Texture::zeroed(PHASE_SIZE.as_uvec2().extend(1)),
        mean_cosine: [0.0; ROWS],
        cumulative: Default::default(),
    };
    for row in 0..ROWS as u32 {
        let (mut total, mut moment, mut cumulative) = (0.0, 0.0, vec![0.0]);
        for index in 1..ANGLES {
            let [from, to] = [index - 1, index].map(|index| angle_of(index).cos());
            let share = f64::from(PI * (value(row, index - 1).y + value(row, index).y)) * (from - to);
            (total, moment) = (total + share, moment + share * 0.5 * (from + to));
            cumulative.push(total);
        }
        table.mean_cosine[row as usize] = (moment / total) as f32;
        table.cumulative[row as usize] = cumulative.iter().map(|sum| (sum / total) as f32).collect();
        for index in 0..ANGLES {
            let at = table.texture.index(UVec3::new(index as u32, row, 0));
            table.texture.texels[at] = (value(row, index) / total as f32).extend(0.0);
        }
    }
    table
});

#[inline]
pub fn tabulated(row: u32, angle: f32) -> Vec3 {
    let share = Vec2::new((angle / PI).sqrt(), row as f32 / (PHASE_SIZE.y - 1.0));
    TABLE.texture.clamped(table_uv(share, PHASE_SIZE), 0).truncate()
}

/// The cosine of an angle drawn from a row's green light.
pub fn sample_tabulated(row: u32, share: f32) -> f32 {
    let cumulative = &TABLE.cumulative[row as usize];
    let index = cumulative.partition_point(|&sum| sum <= share).clamp(1, ANGLES - 1);
    let within = (share - cumulative[index - 1]) / (cumulative[index] - cumulative[index - 1]);
    let [from, to] = [index - 1, index].map(|index| (angle_of(index) as f32).cos());
    from + (to - from) * within.min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maths::random::Random;

    /// The integral over the sphere of a phase function times a power of the cosine.
    fn moment(phase: impl Fn(f32) -> f32, power: i32) -> f32 {
        let term = |step: u32| {
            let root = (step as f32 + 0.5) / 20_000.0;
            let angle = PI * root * root;
            f64::from(phase(angle) * angle.cos().powi(power) * 2.0 * PI * angle.sin() * 2.0 * PI * root / 20_000.0)
        };
        (0..20_000).map(term).sum::<f64>() as f32
    }

    fn assert_consistent(phase: impl Fn(f32) -> f32, sample: impl Fn(f32) -> f32, mean_cosine: f32) {
        assert!((moment(&phase, 0) - 1.0).abs() < 2e-3 && (moment(&phase, 1) - mean_cosine).abs() < 2e-3);
        let mut random = Random::new(1);
        for power in [1, 2, 8] {
            let sampled = (0..200_000).map(|_| f64::from(sample(random.unit()).powi(power))).sum::<f64>() / 200_000.0;
            assert!((sampled as f32 - moment(&phase, power)).abs() < 5e-3);
        }
    }

    #[test]
    fn each_is_normalised_and_sampled_as_it_is_evaluated() {
        for g in [-0.5, 0.0, 0.85] {
            assert_consistent(|angle| henyey_greenstein(g, angle.cos()), |share| sample_henyey_greenstein(g, share), g);
        }
        for row in 0..ROWS as u32 {
            assert_consistent(
                |angle| tabulated(row, angle).y,
                |share| sample_tabulated(row, share),
                TABLE.mean_cosine[row as usize],
            );
        }
    }

    #[test]
    fn raindrops_have_two_bows_with_a_dark_band_between_and_red_on_that_side() {
        let at = |from_antisolar: f32| tabulated(PHASE_RAINDROPS, (180.0 - from_antisolar).to_radians());
        assert!(at(41.0).y > 2.0 * at(30.0).y && at(30.0).y > 3.0 * at(46.0).y && at(52.5).y > 2.0 * at(46.0).y);
        assert!(at(42.0).x > 1.5 * at(42.0).z && at(50.5).x > 1.5 * at(50.5).z);
    }

    #[test]
    fn droplets_have_a_fogbow_and_glory_and_ice_a_halo_that_is_red_inside() {
        let at = |row, degrees: f32| tabulated(row, degrees.to_radians());
        assert!((TABLE.mean_cosine[PHASE_DROPLETS as usize] - 0.863).abs() < 2e-3);
        assert!(at(PHASE_DROPLETS, 142.0).y > 1.5 * at(PHASE_DROPLETS, 160.0).y);
        assert!(at(PHASE_DROPLETS, 178.0).y > 1.5 * at(PHASE_DROPLETS, 160.0).y);
        assert!(at(PHASE_ICE, 22.5).y > 1.5 * at(PHASE_ICE, 20.5).y && at(PHASE_ICE, 21.7).x > at(PHASE_ICE, 21.7).z);
    }
}
