//! Cubemaps: single faces, and KTX 2.0 files.

use super::stamp::Stamp;
use super::whole::{Encoded, Out};
use crate::frame::picture::Picture;
use crate::maths::texture::Texture;
use glam::{UVec2, UVec3, Vec2, Vec4};
use std::io::Write;

pub const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];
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

/// KTX2's key-value data, which names the writer: the entry's length, then its key and value, each ending in a zero.
fn key_values(stamp: &Stamp) -> Vec<u8> {
    let entry = format!("KTXwriter\0{}\0", stamp.text());
    let mut data = [&(entry.len() as u32).to_le_bytes(), entry.as_bytes()].concat();
    data.resize(data.len().next_multiple_of(4), 0);
    data
}

pub fn ktx2(out: &mut Out, picture: &Picture, scale: f32, stamp: &Stamp) -> Encoded {
    let side = picture.size.y;
    let largest = Texture::from_fn(UVec3::new(side, side, 6), |at| {
        let index = (at.y * picture.size.x + at.z * side + at.x) as usize;
        (picture.pixels[index] * scale).extend(picture.alpha.get(index).copied().unwrap_or(1.0))
    });
    let levels: Vec<_> =
        std::iter::successors(Some(largest), |level| (level.size.x > 1).then(|| halved(level))).collect();
    let format = ktx2::Format::R16G16B16A16_SFLOAT;
    let (basic, type_size) = ktx2::dfd::Basic::from_format_with(format, !picture.alpha.is_empty(), None, None, None)?;
    let block = ktx2::dfd::Block::Basic(basic).to_vec();
    let descriptor = [&(4 + block.len() as u32).to_le_bytes(), &block[..]].concat();
    let key_values = key_values(stamp);

    let descriptor_start = ktx2::Header::LENGTH + ktx2::LevelIndex::LENGTH * levels.len();
    let key_values_start = descriptor_start + descriptor.len();
    let key_values_end = (key_values_start + key_values.len()) as u64;
    let data_start = key_values_end.next_multiple_of(TEXEL_BYTES);
    let header = ktx2::Header {
        format: Some(format),
        type_size,
        pixel_width: side,
        pixel_height: side,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 6,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
        index: ktx2::Index {
            dfd_byte_offset: descriptor_start as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: key_values_start as u32,
            kvd_byte_length: key_values.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    out.write_all(&header.as_bytes())?;
    // The index lists the largest level first, but the file stores the smallest first.
    let bytes = |level: &Texture<Vec4>| TEXEL_BYTES * level.texels.len() as u64;
    for (index, byte_length) in levels.iter().map(bytes).enumerate() {
        let byte_offset = data_start + levels[index + 1..].iter().map(bytes).sum::<u64>();
        out.write_all(
            &ktx2::LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length }.as_bytes(),
        )?;
    }
    out.write_all(&[descriptor, key_values, vec![0; (data_start - key_values_end) as usize]].concat())?;
    Ok(levels.iter().rev().flat_map(Texture::halves).try_for_each(|half| out.write_all(&half.to_le_bytes()))?)
}
