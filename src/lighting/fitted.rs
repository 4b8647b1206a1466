//! The constants of the light that are not derived. Each was fitted to the path tracer, unless it is said to be set by eye.

use crate::maths::layout::shared_constants;
use glam::{Vec2, Vec3};

shared_constants! {
    /// Cloud that fills part of a cell is softened over this share of the cell's width, up to a widest cell, and more
    /// in levels thicker than `CLUMP_LEVEL` metres.
    CLUMP_SHARE: f32 = 0.2;
    CLUMP_WIDEST: f32 = 1000.0;
    CLUMP_LEVEL: f32 = 60.0;
    /// A cloud's edge is widened by this share of a cell.
    CELL_BLUR: f32 = 0.2;
    /// The shares of the aerosol's scattering that the cells count as scattered, and as carried on forward.
    AEROSOL_SCATTERED: f32 = 0.6;
    AEROSOL_FORWARD: f32 = 0.25;
    /// A level sun's path through a cell, in cell widths.
    CELL_CHORD: f32 = 1.5;
    /// A cell of transport depth `d` keeps `x / (1 + y d)` of the sunlight that it catches.
    THICK_CELL: Vec2 = Vec2::new(1.5, 0.375);
    /// A cloudy cell weighs up to this much more than a clear one when they are filtered, and half that at this
    /// transport depth across.
    CLOUDY_WEIGHT: f32 = 10.0;
    HALF_CLOUDY: f32 = 0.5;
    /// The forward peak spreads and weakens as these powers of the share of it that was scattered only once.
    PEAK_SPREAD: f32 = -0.45;
    PEAK_FADE: f32 = 0.88;
    /// The scattering angles, in radians, between which that gives way to single scattering.
    PEAK_ANGLES: Vec2 = Vec2::new(0.3, 1.2);
    /// The delta-scaled optical depth toward the sun over which diffuse light halves, and the least and the most that
    /// a billow's relief multiplies it by.
    RELIEF: f32 = 2.0;
    RELIEF_RANGE: Vec2 = Vec2::new(0.5, 3.0);
    /// How much a crease at a point dims its diffuse light, where one on the way to the sun brightens it by 1. By eye.
    CREASE_SHADE: f32 = 1.7;
    /// The radiance, for a unit sun, of light scattered again within a cloud too small for the cells to see. It is up
    /// to twice that in layers under `CLOUDLET_THICKNESS` metres, and fades and builds at these rates with depth.
    CLOUDLET_GLOW: f32 = 0.085;
    CLOUDLET_THICKNESS: f32 = 600.0;
    CLOUDLET_RATES: Vec2 = Vec2::new(0.35, 0.5);
    /// Light scattered twice in a sheet: its share, and the power of the sun's lowness with which it runs along it.
    SHEET_TWICE: f32 = 0.33;
    SHEET_GRAZING: f32 = 6.0;
    /// The steep ordinates miss the bright band of sunlit air round the horizon. This is its mean radiance.
    GRAZING_GLOW: Vec3 = Vec3::new(0.008, 0.0105, 0.013);
    /// The light among the clouds gives way to the clear sky's by this many times the altitude of their tops, and
    /// counts for less if those are under `AMBIENT_LOWEST` metres.
    AMBIENT_REACH: f32 = 1.5;
    AMBIENT_LOWEST: f32 = 100.0;
}
