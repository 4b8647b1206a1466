//! The direct sunlight that each cell catches. Twin of `shaders/lighting/light_beam.wgsl`.
//!
//! Cells are taken as even boxes, both when they cast shadows and when they catch light, so what the beam loses is what
//! the cells gain, at any height of the sun and any size of cell. In each pair here, x is for a cell's top or bottom
//! face and y for its sides.

use super::cascades::LEVELS;
use super::environment::Environment;
use super::light_grid::LightGrid;
use crate::maths::functions::{FAR, mean_transmittance, saturate};
use crate::maths::layout::shared_constants;
use crate::maths::texture::Texture;
use glam::{UVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

shared_constants! {
    /// No sunlight gets through this optical depth.
    OPAQUE: f32 = 30.0;
    /// The most steps toward the light, and the share of its distance that each covers, at least.
    LIGHT_STEPS: u32 = 80;
    LIGHT_STEP_GROWTH: f32 = 0.2;
    /// A ray starts this many cells from a cell's middle, so that it is just outside.
    JUST_OUTSIDE: f32 = 0.501;
}

/// The delta-scaled optical depth from a point in the level `index` toward the key light, through this cascade and the
/// wider ones.
fn depth_through_cells(
    sky: Environment,
    grid: &LightGrid,
    cells: &Texture<Vec4>,
    own: u32,
    start: Vec3,
    mut index: u32,
) -> f32 {
    let to_light = sky.lighting.key_direction();
    let across_cell = grid.building[own as usize].cell / to_light.xz().abs().max_element().max(1e-4);
    let (mut t, mut depth) = (0.0, 0.0);
    for _ in 0..LIGHT_STEPS {
        if index >= LEVELS || t >= sky.lighting.shadow_reach || depth > OPAQUE {
            break;
        }
        let level = &grid.levels[index as usize];
        let boundary = if to_light.y > 0.0 { level.base + level.thickness } else { level.base };
        let exit = if to_light.y.abs() > 1e-5 { (boundary - start.y) / to_light.y } else { FAR };
        let stride = if level.members == 0 { FAR } else { across_cell.max(LIGHT_STEP_GROWTH * t) };
        let next = exit.min(t + stride).min(sky.lighting.shadow_reach);
        let place = start.xz() + to_light.xz() * 0.5 * (t + next);
        let cascade = if grid.serves(own, place) { own } else { grid.around(own, place) };
        let texel = grid.building[cascade as usize].locate(cascade, place, index as f32 + 0.5);
        depth += cells.load(texel.as_uvec3()).x * (next - t) / level.thickness;
        t = next;
        if next == exit {
            index = if to_light.y > 0.0 { index + 1 } else { index.wrapping_sub(1) };
        }
    }
    depth.min(OPAQUE)
}

/// The beam at one cell.
pub struct Beam {
    /// The optical depth to the middle of each face, and each one's share of the beam.
    pub before: Vec2,
    pub shares: Vec2,
    /// The optical depth of the longest way through the cell.
    pub within: f32,
    /// The mean transmittance in the cell that comes by each face.
    pub lit: Vec2,
    /// How far short of the middle that light is scattered, as a share of the way from face to face.
    pub short: Vec2,
    /// 1 where the shade deepens as it does in a level deck, and 0 where it deepens from the side.
    pub layered: f32,
}

/// The beam at a cell whose delta-scaled extinction is given, per metre.
pub fn beam_at(
    sky: Environment,
    grid: &LightGrid,
    cells: &Texture<Vec4>,
    own: u32,
    cell: UVec3,
    extinction: f32,
) -> Beam {
    let (to_light, centre) = (sky.lighting.key_direction(), grid.centre(own, cell));
    let sizes = Vec2::new(grid.levels[cell.z as usize].thickness, grid.building[own as usize].cell);
    // The metres along the beam between opposite faces.
    let through = sizes / Vec2::new(to_light.y.abs(), to_light.xz().abs().max_element()).max(Vec2::splat(1e-4));
    let (top, side) = (Vec3::Y * 0.5 * sizes.x.copysign(to_light.y), to_light.with_y(0.0) * JUST_OUTSIDE * through.y);
    let next_level = if to_light.y > 0.0 { cell.z + 1 } else { cell.z.wrapping_sub(1) };
    let before = Vec2::new(
        depth_through_cells(sky, grid, cells, own, centre + top, next_level),
        depth_through_cells(sky, grid, cells, own, centre + side, cell.z),
    );
    // The shadier face lightens toward the edge that it shares with the other.
    let least = before.min_element();
    let on_faces = before.map(|depth| (-least).exp() * mean_transmittance(2.0 * (depth - least)));

    // Rays that cut the corner between the two faces have every length up to the longest. All those through the smaller
    // face do, and as many through the larger.
    let (within, corner) = (extinction * through.min_element(), through.min_element() / through.max_element());
    let cutting = corner * if within < 0.1 { 0.5 - within / 6.0 } else { (1.0 - mean_transmittance(within)) / within };
    let larger = (1.0 - corner) * mean_transmittance(within) + cutting;
    let caught = if through.x < through.y { Vec2::new(larger, cutting) } else { Vec2::new(cutting, larger) };
    // A half, less the mean of an exponential that is cut off at the far face. Small depths take its series.
    let short =
        |depth: f32| if depth < 0.3 { depth / 12.0 } else { 0.5 - 1.0 / depth + 1.0 / (depth.min(OPAQUE).exp() - 1.0) };
    Beam {
        before,
        shares: through.yx() / through.element_sum(),
        within,
        lit: on_faces * caught * f32::from(least < OPAQUE),
        short: (extinction * through).map(short),
        layered: saturate((before.y - before.x) / (0.5 * extinction * through.x).clamp(1e-4, 1.0)),
    }
}
