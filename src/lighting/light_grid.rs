//! Where the light volume's cells lie. Twin of `shaders/lighting/light_grid.wgsl`.
//!
//! Square cascades of columns surround the camera, each with wider cells than the last. All share one set of
//! levels, which crowd into the clouds. Cascades are fixed in the wind's frame, so light stays on its cloud.

use super::cascades::{CASCADES, COLUMNS, Cascade, LEVELS, LOCAL_COLUMNS, NESTED};
use super::environment::Environment;
use crate::atmosphere::air::{AEROSOL_ALBEDO, AEROSOL_HEIGHT, AEROSOL_PEAK, Air};
use crate::atmosphere::air_tables::GAUSS;
use crate::maths::functions::{FAR, saturate, smoothstep};
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::{Cloud, FORM_FOG, FORM_GRID};
use crate::medium::phase::AEROSOL_MEAN_COSINE;
use crate::medium::shapes::fog::FOG_TAPER;
use crate::medium::shapes::sheet::SHEET_THICKNESS;
use crate::medium::slabs::{bits, cut};
use crate::scene::{Projection, Scene};
use glam::{DVec2, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    /// Each cascade's cell width over that of the one before.
    CASCADE_RATIO: f32 = 2.5;
    /// A cascade serves this many cells each way from the camera. The rest is its boundary, and room for the camera to move.
    CASCADE_REACH: f32 = 43.0;
    /// The share by which dither moves the borders between cascades inward, to hide them.
    CASCADE_OVERLAP: f32 = 0.3;
    /// A `blend` past this asks for wide cells, and passes over the grids' own cascades.
    LOCAL_BLEND: f32 = 2.0;
}
/// The finest cell in metres, which grows once the nearest cloud is `NEAR_CLOUD` metres away.
const FINEST_CELL: f32 = 60.0;
const NEAR_CLOUD: f32 = 2500.0;
/// An orthographic view counts as being its extent over this away.
const ORTHOGRAPHIC_NEARNESS: f32 = 30.0;
/// The cells across a grid in its coarse cascade, and in its fine one.
const CELLS_ACROSS_GRID: [f32; 2] = [7.0, 20.0];
/// A layer counts in full once it hides this share of the sky. Under that it fades out of the light's layout. Set by eye.
const FULL_PRESENCE: f32 = 0.12;
/// Between these values of `haze`, the volume comes to hold the aerosol too, up to this altitude. The clear sky's table
/// takes scattering to be isotropic, and is too dark in thick haze. Set by eye.
const THICK_HAZE: (f32, f32) = (0.25, 1.0);
const HAZE_TOP: f32 = 3.0 * AEROSOL_HEIGHT;
/// Levels go to the aerosol as they would to a cloud of this scale, in metres. Set by eye.
const HAZE_SCALE: f32 = 300.0;
/// The most of its own optical depth toward the sun that a cell's shadow holds. What is seen of a thick cell lies no deeper.
const SEEN_DEPTH: f32 = 0.7;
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
        /// The air's delta-scaled optical depths across it: scattering, and for green, transport and absorption.
        air_scattering: Vec3,
        air_transport: f32,
        air_absorption: f32,
        /// The most of a cell's own optical depth that its shadow holds.
        own_shadow: f32,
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
        /// The altitudes between which there is cloud; both 0 for a clear sky.
        bottom: f32,
        top: f32,
        /// The altitude up to which the volume holds the air. It follows the clouds' tops and thick haze.
        air_top: f32,
        finest_cell: f32,
        /// The finest nested cascade that holds this sky's light. Only real time has any but 0, just after a cut.
        finest_ready: u32,
        /// How many grids have cascades of their own.
        local_count: u32,
        /// The delta-scaled extinction of the fog, smoke or dust at the ground, and its depth.
        fog: Vec2,
    }
}

fn extent(cloud: &Cloud) -> (f32, f32) {
    (cloud.base, if cloud.is_sheet() { cloud.base + SHEET_THICKNESS } else { cloud.top() })
}

/// How far a cloud counts in the light's layout, so that one which fades in changes the light smoothly.
fn presence(cloud: &Cloud) -> f32 {
    let depth = if cloud.form == FORM_GRID { cloud.extinction * cloud.thickness } else { cloud.typical_depth };
    saturate(cloud.coverage * (1.0 - (-depth).exp()) / FULL_PRESENCE)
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
        let haze_top = HAZE_TOP * smoothstep(THICK_HAZE.0, THICK_HAZE.1, sky.lighting.haze * sky.lighting.air);
        let mut grid = Self {
            bottom: clouds.iter().filter(|cloud| !cloud.is_obscurant()).map(|cloud| cloud.base).fold(top, f32::min),
            top,
            air_top: clouds.iter().map(|cloud| extent(cloud).1 * presence(cloud)).fold(haze_top, f32::max),
            fog: fog.map_or(Vec2::Y, |fog| Vec2::new(fog.extinction * fog.optics.delta_scale, fog.thickness)),
            ..Self::default()
        };
        grid.share_levels(clouds, sky.air);
        if let Some(fog) = fog {
            grid.levels = grid.levels.map(|level| Level {
                tint: fog.optics.tint / fog.optics.delta_scale
                    * (grid.fog_above(level.base) - grid.fog_above(level.base + level.thickness)),
                ..level
            });
        }
        grid.fill_with_air(sky.air);
        grid.place_cascades(sky);
        let [mean, east, south] = sky.lighting.skylight(sky.air, grid.air_top);
        grid.skylight = [0, 1, 2].map(|channel| Vec4::new(mean[channel], east[channel], south[channel], 0.0));
        grid
    }

    fn share_levels(&mut self, clouds: &[Cloud], air: &Air) {
        let ranges: Vec<_> =
            clouds.iter().map(extent).chain([(0.0, self.top.max(self.air_top) + SHEET_THICKNESS)]).collect();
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
                if cloud.is_sheet() {
                    0.0
                } else {
                    (cloud.extinction / cloud.scale).powf(FINENESS_POWER) * presence(cloud).sqrt()
                }
            };
            let hazy = (air.at(0.5 * (bands[band].0 + bands[band].1)).aerosol.y / HAZE_SCALE).powf(FINENESS_POWER);
            let weight =
                bits(members(band)).map(|index| fineness(&clouds[index])).fold(hazy.max(CLEAR_FINENESS), f32::max);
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
                    // A sheet has one level, from which the ground takes its shadow.
                    own_shadow: if bits(members(band)).any(|index| clouds[index].is_sheet()) {
                        FAR
                    } else {
                        SEEN_DEPTH
                    },
                    ..Level::default()
                };
            }
        }
    }

    /// Gives each level its air, with the aerosol's forward peak left in the sunlight.
    fn fill_with_air(&mut self, air: &Air) {
        let peak = AEROSOL_PEAK / AEROSOL_ALBEDO;
        for level in &mut self.levels {
            let thickness = (self.air_top - level.base).clamp(0.0, level.thickness);
            for (share, weight) in GAUSS {
                let (here, metres) = (air.at(level.base + share * thickness), weight * thickness);
                level.air_scattering += metres * (here.rayleigh + (1.0 - peak) * here.aerosol);
                level.air_transport += metres * (here.rayleigh.y + (1.0 - AEROSOL_MEAN_COSINE) * here.aerosol.y);
                level.air_absorption += metres * here.aerosol.y * (1.0 / AEROSOL_ALBEDO - 1.0);
            }
        }
    }

    /// Centres the nested cascades on the camera, with cells to suit its distance from cloud, and the rest on the grids.
    fn place_cascades(&mut self, sky: Environment) {
        let (camera, clouds) = (&sky.scene.camera, sky.medium.clouds());
        let altitude = camera.position.y as f32;
        let distance = match camera.projection {
            Projection::Orthographic => camera.extent as f32 / ORTHOGRAPHIC_NEARNESS,
            _ if clouds.iter().all(Cloud::is_obscurant) => altitude,
            _ => (self.bottom - altitude).max(altitude - self.top),
        };
        self.finest_cell =
            FINEST_CELL * CASCADE_RATIO.powf((distance / NEAR_CLOUD).max(1.0).log(CASCADE_RATIO).floor());
        let camera = drifted_camera(sky.scene);
        let nested = (0..NESTED as i32).map(|index| {
            let cell = f64::from(self.finest_cell * CASCADE_RATIO.powi(index));
            let corner = ((camera / cell).round() - f64::from(COLUMNS / 2)) * cell;
            Cascade { corner: (corner - camera).as_vec2(), cell: cell as f32 }
        });
        let grids: Vec<_> = clouds
            .iter()
            .filter(|cloud| cloud.form == FORM_GRID)
            .map(|cloud| sky.medium.data.grids[cloud.slot as usize])
            .collect();
        let local = grids.iter().flat_map(|grid| {
            CELLS_ACROSS_GRID.map(|across| {
                let cell = grid.size.xz().max_element() / across;
                Cascade { corner: (grid.corner + 0.5 * grid.size).xz() - 0.5 * LOCAL_COLUMNS as f32 * cell, cell }
            })
        });
        let placed: Vec<_> = nested.chain(local).collect();
        self.drawn[..placed.len()].copy_from_slice(&placed);
        (self.building, self.local_count) = (self.drawn, grids.len() as u32);
    }

    /// The cascades in the order that they are solved, each after the one that bounds it.
    pub fn solving_order(&self) -> impl Iterator<Item = u32> + use<> {
        (0..NESTED).rev().chain(NESTED..NESTED + 2 * self.local_count)
    }

    /// The point at the middle of a cell of a cascade that is being built.
    pub fn centre(&self, cascade: u32, cell: UVec3) -> Vec3 {
        let level = &self.levels[cell.z as usize];
        self.building[cascade as usize].middle(cell.xy()).extend(level.base + 0.5 * level.thickness).xzy()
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

    /// The nested cascade that serves a place. `blend` moves the borders inward: dither in `0..1` hides them, and more
    /// picks a wider cascade.
    #[inline]
    pub fn nested_at(&self, place: Vec2, blend: f32) -> u32 {
        let cells = place.abs().max_element() * (1.0 + CASCADE_OVERLAP * blend) / (self.finest_cell * CASCADE_REACH);
        ((cells.max(1e-3).log2() / CASCADE_RATIO.log2()).ceil().max(0.0) as u32).min(NESTED - 1)
    }

    /// The same, or a grid's own cascade where that is finer.
    #[inline]
    pub fn cascade_at(&self, place: Vec2, blend: f32) -> u32 {
        let fine = (0..self.local_count).map(|grid| NESTED + 2 * grid + 1).filter(|_| blend < LOCAL_BLEND);
        fine.fold(self.nested_at(place, blend), |best, index| {
            let cascade = &self.drawn[index as usize];
            if cascade.cell < self.drawn[best as usize].cell && cascade.holds(place) { index } else { best }
        })
    }

    /// The cascade that lies round `own` at a place. It gives the first guess, the boundary, and the shadows from outside.
    #[inline]
    pub fn around(&self, own: u32, place: Vec2) -> u32 {
        let is_fine = own > NESTED && (own - NESTED) % 2 == 1;
        match own {
            _ if is_fine && self.building[own as usize - 1].holds(place) => own - 1,
            NESTED.. => self.nested_at(place, 0.0),
            _ => self.nested_at(place, 0.0).max(own + 1).min(NESTED - 1),
        }
    }

    /// Whether the cells of `own` serve a place.
    #[inline]
    pub fn serves(&self, own: u32, place: Vec2) -> bool {
        if own < NESTED { self.nested_at(place, 0.0) <= own } else { self.building[own as usize].holds(place) }
    }
}
