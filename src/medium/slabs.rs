//! Cutting overlapping layers into ranges of altitude, in each of which the same clouds are present.

use super::cloud::Cloud;
use crate::maths::layout::shared_struct;

shared_struct! {
    AltitudeSlab {
        base: f32,
        top: f32,
        /// A bit for each of its clouds.
        members: u32,
        /// The least of their `standoff`s.
        standoff: f32,
    }
}

/// The indices of the bits that are set.
#[inline]
pub fn bits(mut members: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (members != 0).then(|| members.trailing_zeros() as usize);
        members &= members.wrapping_sub(1);
        index
    })
}

/// Cuts overlapping ranges at all their ends: each piece's ends, and a bit for each range that holds it.
pub fn cut(ranges: &[(f32, f32)]) -> Vec<(f32, f32, u32)> {
    let mut ends: Vec<f32> = ranges.iter().flat_map(|&(low, high)| [low, high]).collect();
    ends.sort_by(f32::total_cmp);
    ends.dedup();
    let holders = |low, high| {
        ranges.iter().zip(0..).filter(|(range, _)| range.0 <= low && high <= range.1).map(|(_, bit)| 1 << bit).sum()
    };
    ends.windows(2).map(|pair| (pair[0], pair[1], holders(pair[0], pair[1]))).collect()
}

/// The slabs of the clouds that are `wanted`, from the lowest up.
pub fn slabs_of(clouds: &[Cloud], wanted: impl Fn(&Cloud) -> bool) -> Vec<AltitudeSlab> {
    let indices: Vec<usize> = (0..clouds.len()).filter(|&index| wanted(&clouds[index])).collect();
    let ranges: Vec<_> = indices.iter().map(|&index| (clouds[index].base, clouds[index].top())).collect();
    let slab = |(base, top, holders)| {
        let members = bits(holders).map(|holder| 1 << indices[holder]).sum();
        let standoff = bits(members).map(|index| clouds[index].standoff).fold(f32::MAX, f32::min);
        AltitudeSlab { base, top, members, standoff }
    };
    cut(&ranges).into_iter().filter(|piece| piece.2 != 0).map(slab).collect()
}

/// Each item with `false` from last to first, then each with `true` from first to last:
/// the order in which a curved ray meets layers as it sinks and then rises.
pub fn down_then_up<T>(items: &[T]) -> impl Iterator<Item = (&T, bool)> {
    items.iter().rev().map(|item| (item, false)).chain(items.iter().map(|item| (item, true)))
}
