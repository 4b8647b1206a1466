//! Where the light volume's cells lie. Twin of `shaders/lighting/light_grid.wgsl`.
//!
//! Square cascades of columns surround the camera, each with wider cells than the last. All share one set of
//! levels, which crowd into the clouds. Cascades are fixed in the wind's frame, so light stays on its cloud.

use super::environment::Environment;
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::{Cloud, FORM_FOG, FORM_GRID};
use crate::medium::shapes::fog::FOG_TAPER;
use crate::medium::shapes::sheet::SHEET_THICKNESS;
use crate::medium::slabs::{bits, cut};
use crate::scene::{Projection, Scene};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    // Sizes are set by what a frame can afford.
    COLUMNS: u32 = 96;
    LEVELS: u32 = 24;
    CASCADES: u32 = 5;
    /// Each cascade's cell width over that of the one before.
    CASCADE_RATIO: f32 = 2.5;
    /// A cascade serves this many cells each way from the focus. The rest is its boundary, and room for the camera to move.
    CASCADE_REACH: f32 = 43.0;
    /// The share by which dither moves the borders between cascades inward, to hide them.
    CASCADE_OVERLAP: f32 = 0.3;
}
/// Relaxation sweeps for each cascade, finest first. Wide cells trade little light sideways, and need few.
pub const SWEEPS: [u32; CASCADES as usize] = [12, 7, 4, 2, 1];
/// The finest cell in metres, which grows once the nearest cloud is `NEAR_CLOUD` metres away.
const FINEST_CELL: f32 = 60.0;
const NEAR_CLOUD: f32 = 2500.0;
/// An orthographic view counts as being its extent over this away, and a lone grid gets this many cells across.
const ORTHOGRAPHIC_NEARNESS: f32 = 30.0;
const CELLS_ACROSS_GRID: f32 = 20.0;
/// Levels go to a layer as this power of its extinction over its scale, and to clear air by this weight. Set by eye.
const FINENESS_POWER: f32 = 0.4;
const CLEAR_FINENESS: f32 = 0.0006;

shared_struct! {
    Level {
        base: f32,
        thickness: f32,
        /// A bit for each cloud in it.
        members: u32,
        /// The optical depth across it by which each colour is absorbed more than green is.
        tint: Vec3,
    }
}

shared_struct! {
    Cascade {
        /// Its north-west corner.
        corner: Vec2,
        cell: f32,
    }
}

shared_struct! {
    LightGrid {
        /// Bands of equal levels: each one's base, levels per metre, and number of levels.
        band_bases: [Vec4; 5],
        band_rates: [Vec4; 5],
        band_levels: [Vec4; 5],
        levels: [Level; LEVELS as usize],
        /// Where each cascade's finished light lies, and where its next is being worked out.
        drawn: [Cascade; CASCADES as usize],
        building: [Cascade; CASCADES as usize],
        /// The light coming down at the top, for red, green and blue: its mean, and its moments east and south.
        skylight: [Vec4; 3],
        focus: Vec2,
        /// The altitudes between which there is cloud; both 0 for a clear sky.
        bottom: f32,
        top: f32,
        finest_cell: f32,
        /// The delta-scaled extinction of the fog, smoke or dust at the ground, and its depth.
        fog: Vec2,
    }
}

fn extent(cloud: &Cloud) -> (f32, f32) {
    (cloud.base, if cloud.is_sheet() { cloud.base + SHEET_THICKNESS } else { cloud.top() })
}

/// The camera's place among the drifting clouds.
pub fn drifted_camera(scene: &Scene) -> DVec2 {
    (scene.camera.position - scene.drift()).xz()
}

impl LightGrid {
    pub fn new(sky: Environment) -> Self {
        let clouds = sky.medium.clouds();
        let top = clouds.iter().map(|cloud| extent(cloud).1).fold(0.0, f32::max);
        let fog = clouds.iter().find(|cloud| cloud.form == FORM_FOG);
        let mut grid = Self {
            bottom: clouds.iter().filter(|cloud| !cloud.is_obscurant()).map(|cloud| cloud.base).fold(top, f32::min),
            top,
            fog: fog.map_or(Vec2::Y, |fog| Vec2::new(fog.extinction * fog.optics.delta_scale, fog.thickness)),
            ..Self::default()
        };
        grid.share_levels(clouds);
        if let Some(fog) = fog {
            grid.levels = grid.levels.map(|level| Level {
                tint: fog.optics.tint / fog.optics.delta_scale
                    * (grid.fog_above(level.base) - grid.fog_above(level.base + level.thickness)),
                ..level
            });
        }
        grid.place_cascades(sky);
        let [mean, east, south] = sky.lighting.skylight(sky.air, grid.top);
        grid.skylight = [0, 1, 2].map(|channel| Vec4::new(mean[channel], east[channel], south[channel], 0.0));
        grid
    }

    fn share_levels(&mut self, clouds: &[Cloud]) {
        let ranges: Vec<_> = clouds.iter().map(extent).chain([(0.0, self.top + SHEET_THICKNESS)]).collect();
        let mut bands = cut(&ranges);
        while bands.len() > 4 * self.band_bases.len() {
            let joined = |lower: &usize| bands[lower + 1].1 - bands[*lower].0;
            let lower = (0..bands.len() - 1).min_by(|a, b| joined(a).total_cmp(&joined(b))).unwrap_or(0);
            let (_, top, members) = bands.remove(lower + 1);
            bands[lower] = (bands[lower].0, top, bands[lower].2 | members);
        }
        let members = |band: usize| bands[band].2 & ((1 << clouds.len()) - 1);
        // Each further level goes to the band whose levels are coarsest for the cloud in it.
        let need = |band: usize| {
            let fineness = |cloud: &Cloud| {
                if cloud.is_sheet() { 0.0 } else { (cloud.extinction / cloud.scale).powf(FINENESS_POWER) }
            };
            let weight = bits(members(band)).map(|index| fineness(&clouds[index])).fold(CLEAR_FINENESS, f32::max);
            weight * (bands[band].1 - bands[band].0)
        };
        let mut counts = vec![1.0_f32; bands.len()];
        for _ in bands.len()..LEVELS as usize {
            let coarsest = (0..bands.len()).max_by(|&a, &b| (need(a) / counts[a]).total_cmp(&(need(b) / counts[b])));
            counts[coarsest.unwrap_or(0)] += 1.0;
        }
        let mut levels = self.levels.iter_mut();
        for (band, (&(base, top, _), count)) in bands.iter().zip(counts).enumerate() {
            let thickness = (top - base) / count;
            self.band_bases[band / 4][band % 4] = base;
            self.band_rates[band / 4][band % 4] = 1.0 / thickness;
            self.band_levels[band / 4][band % 4] = count;
            for (step, level) in (0..count as u32).zip(&mut levels) {
                *level = Level {
                    base: base + thickness * step as f32,
                    thickness,
                    members: members(band),
                    ..Level::default()
                };
            }
        }
    }

    /// Centres the cascades on the nearest place where there can be cloud, with cells to suit its distance.
    fn place_cascades(&mut self, sky: Environment) {
        let (camera, all) = (&sky.scene.camera, sky.medium.clouds());
        let clouds = &all[..all.len() - sky.medium.obscurants().len()];
        let eye = Vec3::Y * camera.position.y as f32;
        let mut distance = if clouds.is_empty() { eye.y } else { (self.bottom - eye.y).max(eye.y - self.top) };
        if camera.projection == Projection::Orthographic {
            distance = camera.extent as f32 / ORTHOGRAPHIC_NEARNESS;
        }
        let shape = |cloud: &Cloud| sky.medium.data.grids[cloud.slot as usize];
        let grids =
            clouds.iter().map(|cloud| (cloud.form == FORM_GRID).then(|| shape(cloud).corner + 0.5 * shape(cloud).size));
        let nearest = grids
            .collect::<Option<Vec<_>>>()
            .and_then(|centres| centres.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())));
        self.finest_cell =
            FINEST_CELL * CASCADE_RATIO.powf((distance / NEAR_CLOUD).max(1.0).log(CASCADE_RATIO).floor());
        if let Some(centre) = nearest {
            // A scene of grids alone may be any size, and is seen from outside.
            let size = clouds.iter().map(|cloud| shape(cloud).size.xz().max_element()).fold(0.0, f32::max);
            (self.focus, self.finest_cell) = (centre.xz(), size / CELLS_ACROSS_GRID);
        }
        let camera = drifted_camera(sky.scene);
        for (cascade, index) in self.drawn.iter_mut().zip(0..) {
            let cell = f64::from(self.finest_cell * CASCADE_RATIO.powi(index));
            let corner = (((camera + self.focus.as_dvec2()) / cell).round() - f64::from(COLUMNS / 2)) * cell;
            *cascade = Cascade { corner: (corner - camera).as_vec2(), cell: cell as f32 };
        }
        self.building = self.drawn;
    }

    /// The delta-scaled optical depth of the fog straight up from an altitude.
    #[inline]
    pub fn fog_above(&self, altitude: f32) -> f32 {
        let (under_top, taper) = ((self.fog.y - altitude).max(0.0), FOG_TAPER * self.fog.y);
        let tapered = under_top.min(taper);
        self.fog.x * (under_top - tapered + 0.5 * tapered * tapered / taper)
    }

    /// How many levels lie under an altitude, with the fraction.
    #[inline]
    pub fn level_at(&self, altitude: f32) -> f32 {
        let under = |band: usize| {
            ((altitude - self.band_bases[band]) * self.band_rates[band]).max(Vec4::ZERO).min(self.band_levels[band])
        };
        (0..5).map(under).sum::<Vec4>().element_sum()
    }

    /// The cascade that serves a place. `blend` moves the borders inward: dither in `0..1` hides them, and more
    /// picks a wider cascade.
    #[inline]
    pub fn cascade_at(&self, place: Vec2, blend: f32) -> u32 {
        let cells = (place - self.focus).abs().max_element() * (1.0 + CASCADE_OVERLAP * blend)
            / (self.finest_cell * CASCADE_REACH);
        ((cells.max(1e-3).log2() / CASCADE_RATIO.log2()).ceil().max(0.0) as u32).min(CASCADES - 1)
    }
}

impl Cascade {
    /// A place's coordinate in the texture of all cascades. Past the edge the cascade is mirrored.
    #[inline]
    pub fn locate(&self, index: u32, place: Vec2, level: f32) -> Vec3 {
        let across = (place - self.corner) / (self.cell * COLUMNS as f32);
        let mirrored = 1.0 - (1.0 - 2.0 * (0.5 * across).fract_gl()).abs();
        mirrored.extend(((index * LEVELS) as f32 + level.clamp(0.5, LEVELS as f32 - 0.5)) / (CASCADES * LEVELS) as f32)
    }

    /// The point at the middle of a cell.
    pub fn centre(&self, cell: glam::UVec3, level: &Level) -> Vec3 {
        (self.corner + (cell.xy().as_vec2() + 0.5) * self.cell).extend(level.base + 0.5 * level.thickness).xzy()
    }
}
