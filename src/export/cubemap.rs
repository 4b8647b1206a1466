//! Cubemaps: single faces, and KTX 2.0 files.

use super::whole::{Encoded, Out};
use crate::Picture;
use crate::texture::Texture;
use glam::{UVec2, UVec3, Vec2, Vec4};
use std::io::Write;

pub const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];
const IDENTIFIER: &[u8; 12] = b"\xabKTX 20\xbb\r\n\x1a\n";
const VK_FORMAT_R16G16B16A16_SFLOAT: u32 = 97;
const TEXEL_BYTES: u64 = 8;

pub fn face(picture: &Picture, face: usize) -> Picture {
    fn cut<T: Copy>(all: &[T], side: usize, face: usize) -> Vec<T> {
        all.chunks(side).skip(face).step_by(6).flatten().copied().collect()
    }
    let side = picture.size.y as usize;
    picture.with_pixels(UVec2::splat(side as u32), cut(&picture.pixels, side, face), cut(&picture.alpha, side, face))
}

/// The next mip level. Each texel is the area mean of those under it, so odd sizes keep the sun's energy.
fn halved(level: &Texture<Vec4>) -> Texture<Vec4> {
    let side = level.size.x / 2;
    let ratio = level.size.x as f32 / side as f32;
    Texture::from_fn(UVec3::new(side, side, 6), |at| {
        let low = at.truncate().as_vec2() * ratio;
        let under = (0..16).map(|index| {
            let source = low.floor() + Vec2::new((index % 4) as f32, (index / 4) as f32);
            let overlap = ((source + 1.0).min(low + ratio) - source.max(low)).max(Vec2::ZERO);
            level.load(source.as_uvec2().min(level.size.truncate() - 1).extend(at.z)) * overlap.element_product()
        });
        under.sum::<Vec4>() / (ratio * ratio)
    })
}

/// Khronos's basic data format descriptor for linear Rec.709 RGBA in half floats.
fn descriptor(premultiplied: bool) -> Vec<u32> {
    let (model, primaries, transfer, signed_float) = (1, 1, 1, 0xC0);
    let block = [
        92,
        0,
        2 | 88 << 16,
        model | primaries << 8 | transfer << 16 | u32::from(premultiplied) << 24,
        0,
        TEXEL_BYTES as u32,
        0,
    ];
    let sample = |(index, channel): (u32, u32)| {
        [(16 * index) | 15 << 16 | (channel | signed_float) << 24, 0, (-1.0_f32).to_bits(), 1.0_f32.to_bits()]
    };
    block.into_iter().chain((0..).zip([0, 1, 2, 15]).flat_map(sample)).collect()
}

pub fn ktx2(out: &mut Out, picture: &Picture, scale: f32) -> Encoded {
    let side = picture.size.y;
    let largest = Texture::from_fn(UVec3::new(side, side, 6), |at| {
        let index = (at.y * picture.size.x + at.z * side + at.x) as usize;
        (picture.pixels[index] * scale)
            .extend(picture.alpha.get(index).copied().unwrap_or(1.0))
            .min(Vec4::splat(65_504.0))
    });
    let levels: Vec<_> =
        std::iter::successors(Some(largest), |level| (level.size.x > 1).then(|| halved(level))).collect();
    let descriptor = descriptor(!picture.alpha.is_empty());
    let (descriptor_start, descriptor_bytes) = (80 + 24 * levels.len() as u32, 4 * descriptor.len() as u32);
    let descriptor_end = u64::from(descriptor_start + descriptor_bytes);
    let data_start = descriptor_end.next_multiple_of(TEXEL_BYTES);

    out.write_all(IDENTIFIER)?;
    let header = [
        VK_FORMAT_R16G16B16A16_SFLOAT,
        2,
        side,
        side,
        0,
        0,
        6,
        levels.len() as u32,
        0,
        descriptor_start,
        descriptor_bytes,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    header.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    // The index lists the largest level first, but the file stores the smallest first.
    let bytes = |level: &Texture<Vec4>| TEXEL_BYTES * level.texels.len() as u64;
    for (index, level) in levels.iter().enumerate() {
        let start = data_start + levels[index + 1..].iter().map(bytes).sum::<u64>();
        [start, bytes(level), bytes(level)].iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    }
    descriptor.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    out.write_all(&vec![0; (data_start - descriptor_end) as usize])?;
    Ok(levels.iter().rev().flat_map(Texture::halves).try_for_each(|half| out.write_all(&half.to_le_bytes()))?)
}
