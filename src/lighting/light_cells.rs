//! The light volume's medium and its direct sunlight. Twin of `shaders/lighting/light_cells.wgsl`.

use super::environment::Environment;
use super::fitted::{
    AEROSOL_FORWARD, AEROSOL_SCATTERED, CELL_BLUR, CELL_CHORD, CLUMP_LEVEL, CLUMP_SHARE, CLUMP_WIDEST, THICK_CELL,
};
use super::light_grid::{COLUMNS, LEVELS, LightGrid};
use crate::maths::functions::{FAR, LUMA, PI, mean_transmittance};
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use crate::medium::shapes::sample::Footprint;
use crate::medium::shapes::sheet::SHEET_THICKNESS;
use crate::medium::slabs::bits;
use glam::{IVec3, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    /// No sunlight gets through this optical depth.
    OPAQUE: f32 = 30.0;
    /// The most optical depth that a cell stores.
    DEEPEST_CELL: f32 = 1e4;
    /// The most steps toward the light, and the share of its distance that each covers, at least.
    LIGHT_STEPS: u32 = 80;
    LIGHT_STEP_GROWTH: f32 = 0.2;
    /// Derived: the two Gauss points of a tent filter lie this many cells from its middle, one over root 6.
    TENT_GAUSS: f32 = 0.41;
}

/// The delta-scaled cloud in a cell, as optical depths across its level: extinction, transport and absorption.
pub fn cell_depths(sky: Environment, grid: &LightGrid, cascade: u32, cell: UVec3) -> Vec4 {
    let (cascade, level) = (&grid.building[cascade as usize], &grid.levels[cell.z as usize]);
    let centre = cascade.centre(cell, level);
    let mut depths = Vec3::ZERO;
    for index in bits(level.members) {
        let cloud = &sky.medium.data.clouds[index];
        // Light gets round clouds that fill part of a cell, so they count for less than their mean.
        let gaps = CLUMP_SHARE * cascade.cell.min(CLUMP_WIDEST) * (level.thickness / CLUMP_LEVEL).max(1.0);
        let clumping = if cloud.is_sheet() { SHEET_THICKNESS } else { gaps } * cloud.optics.delta_scale;
        let footprint =
            Footprint { speeds: Vec3::ONE, width: FAR, blur: CELL_BLUR * cascade.cell.min(level.thickness) };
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
                sky.medium.cloud_shape(cloud, point, footprint).density()
            };
            softened += 0.25 * (1.0 + extinction * clumping).ln();
        }
        let depth = (softened.exp() - 1.0) / clumping * cloud.optics.delta_scale * level.thickness;
        depths += depth
            * Vec3::new(
                1.0,
                1.0 - cloud.optics.scaled_albedo * cloud.optics.scaled_anisotropy,
                1.0 - cloud.optics.scaled_albedo,
            );
    }
    depths.min(Vec3::splat(DEEPEST_CELL)).extend(0.0)
}

/// The delta-scaled optical depth from a point toward the key light, through this cascade and the wider ones.
fn depth_through_cells(
    sky: Environment,
    grid: &LightGrid,
    cells: &Texture<Vec4>,
    own: u32,
    start: Vec3,
    mut index: u32,
) -> f32 {
    let to_light = sky.lighting.key_direction();
    let pace = to_light.xz().length().max(1e-4);
    let (mut t, mut depth) = (0.0, 0.0);
    for _ in 0..LIGHT_STEPS {
        let level = &grid.levels[index as usize];
        let boundary = if to_light.y > 0.0 { level.base + level.thickness } else { level.base };
        let exit = if to_light.y.abs() > 1e-5 { (boundary - start.y) / to_light.y } else { FAR };
        let stride =
            if level.members == 0 { FAR } else { (grid.building[own as usize].cell / pace).max(LIGHT_STEP_GROWTH * t) };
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
    /// The sunlight that is scattered into each ordinate, and its mean cosine.
    pub sunlight: Vec3,
    pub mean_cosine: f32,
    /// The delta-scaled optical depth to the sun.
    pub to_sun: f32,
    /// Resistance at the west, east, north and south faces, and at the top: an ordinate passes `1 / (1 + resistance)`.
    pub faces: Vec4,
    pub top_face: f32,
    /// The optical depth that absorbs an ordinate as it crosses the level.
    pub absorption: f32,
    /// The transport depth across the cell's width.
    pub cloudiness: f32,
}

/// A cell's resistances are Eddington's, three quarters of the transport depth from its centre to the next.
pub fn cell_sources(sky: Environment, grid: &LightGrid, cells: &Texture<Vec4>, own: u32, cell: UVec3) -> Sources {
    let (cascade, level) = (&grid.building[own as usize], &grid.levels[cell.z as usize]);
    let centre = cascade.centre(cell, level);
    let depths_at = |offset: IVec3| {
        let at = (cell.as_ivec3() + offset).clamp(IVec3::ZERO, UVec3::new(COLUMNS, COLUMNS, LEVELS).as_ivec3() - 1);
        cells.load(at.as_uvec3() + UVec3::Z * own * LEVELS)
    };
    let (depths, air) = (depths_at(IVec3::ZERO), sky.air.at(centre.y));
    let air_transport = (air.rayleigh + (AEROSOL_SCATTERED - AEROSOL_FORWARD) * air.aerosol).y * level.thickness;
    let beside = Vec4::from_array([IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y].map(|offset| depths_at(offset).y));

    let to_light = sky.lighting.key_direction();
    // Sunlit faces lie between the centres. Two rays at the Gauss points of the cell's filter keep their energy.
    let aside = TENT_GAUSS * cascade.cell * to_light.with_y(0.0) / to_light.xz().length().max(1e-4);
    let to_sun = Vec2::from_array(
        [aside, -aside].map(|aside| depth_through_cells(sky, grid, cells, own, centre + aside, cell.z)),
    );
    // Sunlight falls off across a thick cell, so its mean is above its value at the centre.
    let chord = 1.0
        / Vec2::new(to_light.y.abs(), to_light.xz().length() * level.thickness / (CELL_CHORD * cascade.cell))
            .max_element();
    let lit = to_sun.map(|to_sun| {
        let half = (0.5 * depths.x * chord).min(to_sun);
        if to_sun < OPAQUE { 0.5 * (half - to_sun).exp() * mean_transmittance(2.0 * half) } else { 0.0 }
    });
    // A cell catches no more than falls on it, and a very thick one turns much of that back at its face.
    let optically_wide = depths.y * chord.min(cascade.cell / level.thickness);
    let lit = lit.element_sum().min(mean_transmittance(depths.x * chord))
        * (THICK_CELL.x / (1.0 + THICK_CELL.y * optically_wide)).min(1.0);
    let scattering =
        depths.x - depths.z - level.tint + (air.rayleigh + AEROSOL_SCATTERED * air.aerosol) * level.thickness;
    let forward = depths.x - depths.y + AEROSOL_FORWARD * air.aerosol.y * level.thickness;
    // The clear cell over or under a cloud holds just what leaves it, so it counts as cloudy too.
    let cloudiest = depths.y.max(depths_at(IVec3::Z).y).max(depths_at(IVec3::NEG_Z).y);
    Sources {
        sunlight: sky.lighting.key_light(sky.air, centre) * lit * scattering / (2.0 * PI),
        mean_cosine: forward / scattering.dot(LUMA).max(1e-9),
        to_sun: 0.5 * to_sun.element_sum(),
        faces: (0.75 * (0.5 * (depths.y + beside) + air_transport) * cascade.cell / level.thickness)
            .min(Vec4::splat(DEEPEST_CELL)),
        top_face: 0.75 * (0.5 * (depths.y + depths_at(IVec3::Z).y) + air_transport),
        absorption: 2.0 * depths.z,
        cloudiness: (cloudiest * cascade.cell / level.thickness).min(DEEPEST_CELL),
    }
}
