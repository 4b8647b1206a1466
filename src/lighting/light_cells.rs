//! The light volume's medium, and its sources of light. Twin of `shaders/lighting/light_cells.wgsl`.

use super::cascades::{LEVELS, cascade_columns, cascade_texel};
use super::environment::Environment;
use super::light_beam::beam_at;
use super::light_grid::LightGrid;
use crate::maths::functions::{FAR, PI, saturate};
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use crate::medium::cloud::FORM_GRID;
use crate::medium::shapes::sample::Footprint;
use crate::medium::shapes::sheet::SHEET_THICKNESS;
use crate::medium::slabs::bits;
use glam::{IVec3, UVec2, UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    /// The most optical depth that a cell stores.
    DEEPEST_CELL: f32 = 1e4;
    /// Shadows are filtered as `exp(-depth / SHADOW_SCALE)`: as depths they would spread, and as transmittances leak.
    SHADOW_SCALE: f32 = 2.5;
    // These are set by eye.
    /// Clumps grow with cells, up to this share of their layer's scale, and with levels past this many metres thick.
    CLUMP_WIDEST: f32 = 0.5;
    CLUMP_LEVEL: f32 = 60.0;
    /// A cloud's edge is widened by this share of a cell.
    CELL_BLUR: f32 = 0.2;
    /// A grid that is narrower than this many cells is left to its own cascades.
    NARROWEST_GRID: f32 = 2.0;
    /// A cloud is small if the transport depth beyond a cell, away from the sun, is under this. That is summed from
    /// samples this many cells on, each of which stands for this many.
    SMALL_CLOUD: f32 = 4.0;
    AHEAD_CELLS: Vec3 = Vec3::new(2.0, 6.0, 12.0);
    AHEAD_SPANS: Vec3 = Vec3::new(4.0, 4.0, 8.0);
}

/// The delta-scaled cloud in a cell, as optical depths across its level: extinction, transport and absorption.
/// Light gets round cloud that fills part of a cell, so samples are averaged as logarithms. Last is their plain mean.
pub fn cell_depths(sky: Environment, grid: &LightGrid, own: u32, cell: UVec3) -> Vec4 {
    let (cascade, level) = (&grid.building[own as usize], &grid.levels[cell.z as usize]);
    let centre = grid.centre(own, cell);
    let mut depths = Vec4::ZERO;
    for index in bits(level.members) {
        let cloud = &sky.medium.data.clouds[index];
        if cloud.form == FORM_GRID
            && sky.medium.data.grids[cloud.slot as usize].size.xz().max_element() < NARROWEST_GRID * cascade.cell
        {
            continue;
        }
        let gaps = (sky.lighting.fitted.clump_cells * cascade.cell * (level.thickness / CLUMP_LEVEL).max(1.0))
            .min(CLUMP_WIDEST * cloud.scale);
        let clumping = if cloud.is_sheet() { SHEET_THICKNESS } else { gaps } * cloud.optics.delta_scale;
        let footprint =
            Footprint { speeds: Vec3::ONE, width: FAR, blur: CELL_BLUR * cascade.cell.min(level.thickness) };
        let (mut softened, mut mean) = (0.0, 0.0);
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
            mean += 0.25 * extinction;
            softened += 0.25 * (1.0 + extinction * clumping).ln();
        }
        let depth = (softened.exp() - 1.0) / clumping * cloud.optics.delta_scale * level.thickness;
        depths += (depth
            * Vec3::new(
                1.0,
                1.0 - cloud.optics.scaled_albedo * cloud.optics.scaled_anisotropy,
                1.0 - cloud.optics.scaled_albedo,
            ))
        .extend(mean * cloud.optics.delta_scale * level.thickness);
    }
    depths.min(Vec4::splat(DEEPEST_CELL))
}

/// All that the relaxation needs of one cell.
#[derive(Clone, Copy)]
pub struct Sources {
    /// The sunlight that is scattered into each ordinate, and its first moments along the beam's climb and bearing.
    pub sunlight: Vec3,
    pub moments: Vec2,
    /// The share of the sun that gets through the cell.
    pub passed_sun: f32,
    /// Resistance at the west, east, north and south faces, and at the top: an ordinate passes `1 / (1 + resistance)`.
    pub faces: Vec4,
    pub top_face: f32,
    /// The optical depth that absorbs an ordinate as it crosses the level.
    pub absorption: f32,
}

/// What the store needs of it besides.
#[derive(Clone, Copy)]
pub struct Appearance {
    /// The key light's shadow, as it is filtered.
    pub shadow: f32,
    /// The share of the sun that is scattered more than once within a clump, which the solver does not see.
    pub trapped: f32,
    /// The resistance from its middle to its top.
    pub inner: f32,
    /// The transport depth across its width.
    pub cloudiness: f32,
}

impl Sources {
    /// The scattered sunlight's first moment.
    pub fn moment(&self, to_light: Vec3) -> Vec3 {
        -self.moments.yxy() * to_light.with_y(0.0).normalize_or_zero().with_y(if to_light.y > 0.0 { 1.0 } else { -1.0 })
    }
}

/// A cell's resistances are Eddington's, three quarters of the transport depth from its middle to the next.
pub fn cell_sources(
    sky: Environment,
    grid: &LightGrid,
    cells: &Texture<Vec4>,
    own: u32,
    cell: UVec3,
) -> (Sources, Appearance) {
    let (level, fitted, to_light) = (&grid.levels[cell.z as usize], &sky.lighting.fitted, sky.lighting.key_direction());
    let depths_at = |offset: IVec3| {
        let last = UVec2::splat(cascade_columns(own)).extend(LEVELS).as_ivec3() - 1;
        cells.load(cascade_texel(own) + (cell.as_ivec3() + offset).clamp(IVec3::ZERO, last).as_uvec3())
    };
    let (depths, widths) = (depths_at(IVec3::ZERO), grid.building[own as usize].cell / level.thickness);
    let beside = Vec4::from_array([IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y].map(|offset| depths_at(offset).y));
    let (above, below) = (depths_at(IVec3::Z).y, depths_at(IVec3::NEG_Z).y);

    let beam = beam_at(sky, grid, cells, own, cell, depths.x / level.thickness);
    let (lit, sunlit) = (beam.lit.element_sum(), (-beam.before).exp().dot(beam.shares));
    let scattering = depths.x - depths.z - level.tint + level.air_scattering;
    let mean_cosine = (depths.x - depths.y + level.air_scattering.y - level.air_transport) / scattering.y.max(1e-9);
    let away = -to_light.xz().normalize_or_zero();
    let ahead =
        AHEAD_CELLS.map(|cells| depths_at((away * cells).round().as_ivec2().extend(0)).y).dot(AHEAD_SPANS) * widths;
    let crossing = 1.5 + fitted.beam_level * (1.0 - beam.layered) * (-(ahead / SMALL_CLOUD).powi(2)).exp();
    let escaping = fitted.grazing_escape * beam.layered * (1.0 - to_light.y.abs()).powi(3);
    let forward = mean_cosine * Vec2::new(1.5 * to_light.y.abs() - escaping, crossing * to_light.xz().length());
    // Light that is scattered short of the middle is a source there plus a dipole, which sends more of it back out.
    let dipole = 1.5 * depths.y * Vec2::new(1.0, widths) * beam.short * beam.lit / lit.max(1e-20);
    let sources = Sources {
        sunlight: sky.lighting.key_light(sky.air, grid.centre(own, cell)) * lit * scattering / (2.0 * PI),
        moments: forward - dipole,
        passed_sun: sunlit * (-beam.within).exp(),
        faces: (0.75 * (0.5 * (depths.y + beside) + level.air_transport) * widths).min(Vec4::splat(DEEPEST_CELL)),
        top_face: 0.75 * (0.5 * (depths.y + above) + level.air_transport),
        absorption: 2.0 * (depths.z + level.air_absorption),
    };
    let appearance = Appearance {
        shadow: (-(beam.before + (0.5 * beam.within).min(level.own_shadow)) / SHADOW_SCALE).exp().dot(beam.shares),
        trapped: sunlit * saturate((depths.w - depths.x) / depths.w.max(1e-4)) * (1.0 - depths.z / depths.x.max(1e-9)),
        inner: 0.375 * depths.y,
        // The clear cell over or under a cloud holds just what leaves it, so it counts as cloudy too.
        cloudiness: (depths.y.max(above).max(below) * widths).min(DEEPEST_CELL),
    };
    (sources, appearance)
}
