//! Hashes, dither and random numbers. Twin of `shaders/maths/random.wgsl`.

use super::functions::mix;
use super::layout::shared_constants;
use glam::{UVec2, UVec3, Vec3};

shared_constants! {
    /// Fractions of irrational numbers in 0.32 fixed point, whose multiples spread evenly: the plastic number's
    /// from pixel to pixel, and quadratic ones from sample to sample.
    DITHER_ACROSS: UVec3 = UVec3::new(3_242_174_889, 2_447_445_414, 1_847_521_883);
    DITHER_DOWN: UVec3 = UVec3::new(2_447_445_414, 1_052_792_407, 3_242_174_889);
    DITHER_LATER: UVec3 = UVec3::new(2_654_435_769, 1_779_033_704, 3_144_134_278);
}

/// One round of the PCG generator's RXS-M-XS output (O'Neill 2014).
#[inline]
pub fn hash(value: u32) -> u32 {
    let state = value.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// A hash as a number in `0..1`.
#[inline]
pub fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / 16_777_216.0
}

/// Three numbers in `0..1` that are spread evenly across neighbouring pixels, and across each pixel's samples.
pub fn dither(pixel: UVec2, sample: u32) -> Vec3 {
    let across = DITHER_ACROSS.wrapping_mul(UVec3::splat(pixel.x));
    let down = DITHER_DOWN.wrapping_mul(UVec3::splat(pixel.y));
    let later = DITHER_LATER.wrapping_mul(UVec3::splat(sample));
    // A little white noise breaks up the lattice's stripes.
    let grain = UVec3::splat(hash(pixel.x ^ hash(pixel.y)) >> 2);
    Vec3::from_array(across.wrapping_add(down).wrapping_add(later).wrapping_add(grain).to_array().map(unit))
}

/// A seeded stream of random numbers, for the host alone.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    /// SplitMix64 (Steele, Lea and Flood 2014).
    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// A number in `0..1`.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        unit((self.bits() >> 32) as u32)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, self.unit())
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit())
    }
}
