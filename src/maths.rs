//! Small functions that WGSL has built in, and the integer hashes. Twin of `shaders/maths.wgsl`.

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

/// Rec.709 weights.
pub const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

#[inline]
pub fn saturate(x: f32) -> f32 {
    x.clamp(0.0, 1.0)
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let x = saturate((x - low) / (high - low));
    x * x * (3.0 - 2.0 * x)
}

/// `(1 - exp(-depth)) / depth`: the mean transmittance along an even stretch.
#[inline]
pub fn mean_transmittance(depth: f32) -> f32 {
    if depth < 0.01 { 1.0 - 0.5 * depth } else { (1.0 - (-depth).exp()) / depth }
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
    // Multiples of irrational numbers, in 0.32 fixed point: the plastic number's across, quadratic ones in time.
    let across = UVec3::new(3_242_174_889, 2_447_445_414, 1_847_521_883).wrapping_mul(UVec3::splat(pixel.x));
    let down = UVec3::new(2_447_445_414, 1_052_792_407, 3_242_174_889).wrapping_mul(UVec3::splat(pixel.y));
    let later = UVec3::new(2_654_435_769, 1_779_033_704, 3_144_134_278).wrapping_mul(UVec3::splat(sample));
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

/// The angle between two unit vectors. Unlike `acos`, it is exact near 0.
#[inline]
pub fn angle_between(a: Vec3, b: Vec3) -> f32 {
    2.0 * (a - b).length().atan2((a + b).length())
}

/// The most that is stored in a half float. The type ends at 65,504, and most drivers store infinity past that.
pub const HALF_LIMIT: f32 = 6e4;

/// A value held to what a half float can store.
#[inline]
pub fn storable(value: Vec4) -> Vec4 {
    value.clamp(Vec4::splat(-HALF_LIMIT), Vec4::splat(HALF_LIMIT))
}

/// Places spread evenly over the unit disc, from the centre outward, as a sunflower's seeds are.
pub fn sunflower(count: u32) -> impl Iterator<Item = Vec2> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count)
        .map(move |index| Vec2::from_angle(GOLDEN_ANGLE * index as f32) * ((index as f32 + 0.5) / count as f32).sqrt())
}
