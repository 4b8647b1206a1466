//! The light volume's medium and its direct sunlight. Twin of `shaders/light_cells.wgsl` and `light_sources.wgsl`.

use crate::Sky;
use crate::light_grid::{COLUMNS, LEVELS, LightGrid, SHEET_THICKNESS};
use crate::maths::{LUMA, mean_transmittance};
use crate::medium::bits;
use crate::medium::shape::Sight;
use crate::texture::Texture;
use crate::track::FAR;
use glam::{IVec3, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use std::f32::consts::PI;

/// No sunlight gets through this optical depth.
pub const OPAQUE: f32 = 30.0;

/// The thinned cloud in a cell, as optical depths across its level: extinction, transport and absorption.
pub fn cell_depths(sky: &Sky, grid: &LightGrid, cascade: u32, cell: UVec3) -> Vec4 {
    let (cascade, level) = (&grid.building[cascade as usize], &grid.levels[cell.z as usize]);
    let centre = cascade.centre(cell, level);
    let mut depths = Vec3::ZERO;
    for index in bits(level.members) {
        let cloud = &sky.medium.data.clouds[index];
        // Light gets round clouds that fill part of a cell, so they count for less than their mean.
        let gaps = 0.2 * cascade.cell.min(1000.0) * (level.thickness / 60.0).max(1.0);
        let clumping = if cloud.is_sheet() { SHEET_THICKNESS } else { gaps } * cloud.thinning;
        let sight = Sight { pace: Vec3::ONE, footprint: FAR, blur: 0.2 * cascade.cell.min(level.thickness) };
        let mut softened = 0.0;
        for corner in [
            Vec3::new(-3.0, -1.0, -1.0),
            Vec3::new(1.0, 3.0, -3.0),
            Vec3::new(3.0, -3.0, 1.0),
            Vec3::new(-1.0, 1.0, 3.0),
        ] {
            let point = centre + corner * Vec3::new(cascade.cell, level.thickness, cascade.cell) / 8.0;
            let extinction = if cloud.is_sheet() {
                sky.medium.sheet_at(cloud, point.xz(), 0.5 * cascade.cell) / SHEET_THICKNESS
            } else {
                sky.medium.cloud_shape(cloud, point, sight).density()
            };
            softened += 0.25 * (1.0 + extinction * clumping).ln();
        }
        let depth = (softened.exp() - 1.0) / clumping * cloud.thinning * level.thickness;
        depths += depth * Vec3::new(1.0, 1.0 - cloud.thin_albedo * cloud.thin_anisotropy, 1.0 - cloud.thin_albedo);
    }
    depths.min(Vec3::splat(1e4)).extend(0.0)
}

/// The thinned optical depth from a cell's centre toward the key light, through this cascade and the wider ones.
fn depth_to_light(sky: &Sky, grid: &LightGrid, cells: &Texture<Vec4>, own: u32, start: Vec3, mut index: u32) -> f32 {
    let to_light = sky.lighting.key_direction();
    let pace = to_light.xz().length().max(1e-4);
    let (mut t, mut depth) = (0.0, 0.0);
    for _ in 0..80 {
        let level = &grid.levels[index as usize];
        let boundary = if to_light.y > 0.0 { level.base + level.thickness } else { level.base };
        let exit = if to_light.y.abs() > 1e-5 { (boundary - start.y) / to_light.y } else { FAR };
        let stride = if level.members == 0 { FAR } else { (grid.building[own as usize].cell / pace).max(0.2 * t) };
        let next = exit.min(t + stride).min(sky.lighting.shadow_reach);
        let place = start.xz() + to_light.xz() * 0.5 * (t + next);
        let cascade = grid.cascade_at(place, 0.0).max(own);
        let uvw = grid.building[cascade as usize].locate(cascade, place, index as f32 + 0.5);
        depth += cells.clamped_3d(uvw).x * (next - t) / level.thickness;
        t = next;
        if next == exit {
            index = if to_light.y > 0.0 { index + 1 } else { index.wrapping_sub(1) };
        }
        if index >= LEVELS || t >= sky.lighting.shadow_reach || depth > OPAQUE {
            break;
        }
    }
    depth.min(OPAQUE)
}

/// All that the relaxation needs of one cell.
#[derive(Clone, Copy)]
pub struct Sources {
    /// Sunlight scattered into each stream, and the optical depth to the sun.
    pub light: Vec4,
    /// Resistance at the west, east, north and south faces: a stream passes `1 / (1 + resistance)`.
    pub faces: Vec4,
    /// Resistance at the top face, absorption, the scattered sunlight's mean cosine, and transport depth across.
    pub closure: Vec4,
}

pub fn cell_sources(sky: &Sky, grid: &LightGrid, cells: &Texture<Vec4>, own: u32, cell: UVec3) -> Sources {
    let (cascade, level) = (&grid.building[own as usize], &grid.levels[cell.z as usize]);
    let centre = cascade.centre(cell, level);
    let depths_at = |offset: IVec3| {
        let at = (cell.as_ivec3() + offset).clamp(IVec3::ZERO, UVec3::new(COLUMNS, COLUMNS, LEVELS).as_ivec3() - 1);
        cells.load(at.as_uvec3() + UVec3::Z * own * LEVELS)
    };
    let (depths, air) = (depths_at(IVec3::ZERO), sky.air.at(centre.y));
    let air_transport = (air.rayleigh + 0.35 * air.aerosol).y * level.thickness;
    let beside = Vec4::from_array([IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y].map(|offset| depths_at(offset).y));

    let to_light = sky.lighting.key_direction();
    // Sunlit faces lie between the centres. Two rays at the Gauss points of the cell's filter keep their energy.
    let aside = 0.41 * cascade.cell * to_light.with_y(0.0) / to_light.xz().length().max(1e-4);
    let to_sun =
        Vec2::from_array([aside, -aside].map(|aside| depth_to_light(sky, grid, cells, own, centre + aside, cell.z)));
    // Sunlight falls off across a thick cell, so its mean is above its value at the centre.
    let chord = 1.0
        / Vec2::new(to_light.y.abs(), to_light.xz().length() * level.thickness / (1.5 * cascade.cell)).max_element();
    let lit = to_sun.map(|to_sun| {
        let half = (0.5 * depths.x * chord).min(to_sun);
        if to_sun < OPAQUE { 0.5 * (half - to_sun).exp() * mean_transmittance(2.0 * half) } else { 0.0 }
    });
    // A cell catches no more than falls on it, and a very thick one turns much of that back at its face.
    let optically_wide = depths.y * chord.min(cascade.cell / level.thickness);
    let lit =
        lit.element_sum().min(mean_transmittance(depths.x * chord)) * (1.5 / (1.0 + 0.375 * optically_wide)).min(1.0);
    let scattering = depths.x - depths.z - level.tint + (air.rayleigh + 0.6 * air.aerosol) * level.thickness;
    let forward = depths.x - depths.y + 0.25 * air.aerosol.y * level.thickness;
    // The clear cell over or under a cloud holds just what leaves it, so it counts as cloudy too.
    let cloudiest = depths.y.max(depths_at(IVec3::Z).y).max(depths_at(IVec3::NEG_Z).y);
    Sources {
        light: (sky.lighting.key_light(&sky.air, centre) * lit * scattering / (2.0 * PI))
            .extend(0.5 * to_sun.element_sum()),
        faces: (0.75 * (0.5 * (depths.y + beside) + air_transport) * cascade.cell / level.thickness)
            .min(Vec4::splat(1e4)),
        closure: Vec4::new(
            0.75 * (0.5 * (depths.y + depths_at(IVec3::Z).y) + air_transport),
            2.0 * depths.z,
            forward / scattering.dot(LUMA).max(1e-9),
            (cloudiest * cascade.cell / level.thickness).min(1e4),
        ),
    }
}
