//! A table on the host that is filtered as a GPU filters it.

use glam::{UVec3, Vec2, Vec3, Vec3A, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use std::ops::{Add, Mul, Sub};

pub trait Texel:
    bytemuck::Pod + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}
impl Texel for f32 {}
impl Texel for Vec2 {}
impl Texel for Vec4 {}

#[derive(Clone)]
pub struct Texture<T> {
    pub size: UVec3,
    pub texels: Vec<T>,
}

#[inline(always)]
fn lerp<T: Texel>(from: T, to: T, share: f32) -> T {
    from + (to - from) * share
}

impl<T: Texel> Texture<T> {
    pub fn zeroed(size: UVec3) -> Self {
        Self { size, texels: vec![T::zeroed(); size.as_usizevec3().element_product()] }
    }

    pub fn from_fn(size: UVec3, texel: impl Fn(UVec3) -> T + Sync) -> Self {
        let mut texture = Self::zeroed(size);
        texture.texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(row, texels)| {
            let (y, z) = (row as u32 % size.y, row as u32 / size.y);
            texels.iter_mut().zip(0..).for_each(|(value, x)| *value = texel(UVec3::new(x, y, z)));
        });
        texture
    }

    /// The texels as a GPU stores them.
    pub fn halves(&self) -> Vec<f16> {
        let floats: &[f32] = bytemuck::cast_slice(&self.texels);
        let mut halves = vec![f16::ZERO; floats.len()];
        halves.convert_from_f32_slice(floats);
        // Filtering would spread an infinity, so a number that is too large is held at the largest.
        halves.iter_mut().filter(|half| half.is_infinite()).for_each(|half| *half = f16::MAX.copysign(*half));
        halves
    }

    /// Rounds to half floats, so that the host and the GPU hold the same numbers.
    pub fn rounded(mut self) -> Self {
        self.halves().convert_to_f32_slice(bytemuck::cast_slice_mut(&mut self.texels));
        self
    }

    #[inline(always)]
    pub fn index(&self, at: UVec3) -> usize {
        ((at.z * self.size.y + at.y) * self.size.x + at.x) as usize
    }

    pub fn store(&mut self, at: UVec3, texel: T) {
        let index = self.index(at);
        self.texels[index] = texel;
    }

    #[inline(always)]
    pub fn load(&self, at: UVec3) -> T {
        self.texels[self.index(at)]
    }

    /// The offsets along each axis of the texels before and after a position, and how far between them it is.
    #[inline(always)]
    fn corners(&self, uvw: Vec3A, repeat: bool) -> (UVec3, UVec3, Vec3A) {
        // Adding 1.5 x 2^23 rounds, and leaves the whole number in the low bits: `floor` is slow on baseline x86-64.
        const ROUNDER: f32 = 12_582_912.0;
        let (size, last) = (self.size.as_vec3a(), self.size - 1);
        let position = uvw * size - 0.5;
        let position = if repeat { position } else { position.max(Vec3A::ZERO).min(size - 1.0) };
        let rounded = position - 0.499_99 + ROUNDER;
        let floor =
            UVec3::from_array(rounded.to_array().map(f32::to_bits)) & if repeat { last } else { UVec3::splat(0xffff) };
        let next = if repeat { (floor + 1) & last } else { (floor + 1).min(last) };
        let strides = UVec3::new(1, self.size.x, self.size.x * self.size.y);
        (floor * strides, next * strides, position - (rounded - ROUNDER))
    }

    #[inline(always)]
    fn bilinear(&self, low: UVec3, high: UVec3, slice: u32, share: Vec3A) -> T {
        let row =
            |start: u32| lerp(self.texels[(start + low.x) as usize], self.texels[(start + high.x) as usize], share.x);
        lerp(row(slice + low.y), row(slice + high.y), share.y)
    }

    #[inline(always)]
    fn trilinear(&self, uvw: Vec3, repeat: bool) -> T {
        let (low, high, share) = self.corners(uvw.into(), repeat);
        lerp(self.bilinear(low, high, low.z, share), self.bilinear(low, high, high.z, share), share.z)
    }

    /// A repeating lookup. Sizes must be powers of two.
    #[inline(always)]
    pub fn tiled(&self, uv: Vec2) -> T {
        let (low, high, share) = self.corners(uv.extend(0.0).into(), true);
        self.bilinear(low, high, 0, share)
    }

    #[inline(always)]
    pub fn tiled_3d(&self, uvw: Vec3) -> T {
        self.trilinear(uvw, true)
    }

    /// A lookup in one slice that holds the edge's value beyond it.
    #[inline(always)]
    pub fn clamped(&self, uv: Vec2, slice: u32) -> T {
        let (low, high, share) = self.corners(uv.extend(0.0).into(), false);
        self.bilinear(low, high, slice * self.size.x * self.size.y, share)
    }

    #[inline(always)]
    pub fn clamped_3d(&self, uvw: Vec3) -> T {
        self.trilinear(uvw, false)
    }

    /// The greatest rate at which `value` changes across a repeating texture, per period.
    pub fn steepest(&self, value: impl Fn(T) -> f32 + Sync) -> f32 {
        let row_steepest = |row: u32| {
            let slopes = (0..self.size.x).map(|x| {
                let at = UVec3::new(x, row % self.size.y, row / self.size.y);
                let next = UVec3::AXES.map(|axis| value(self.load((at + axis) & (self.size - 1))));
                ((Vec3::from_array(next) - value(self.load(at))) * self.size.as_vec3()).length_squared()
            });
            slopes.fold(0.0, f32::max)
        };
        (0..self.size.y * self.size.z).into_par_iter().map(row_steepest).reduce(|| 0.0, f32::max).sqrt()
    }
}

/// The coordinate that puts 0 and 1 on the centres of a table's first and last texels.
pub fn table_uv(share: Vec2, size: Vec2) -> Vec2 {
    (share.clamp(Vec2::ZERO, Vec2::ONE) * (size - 1.0) + 0.5) / size
}
