//! The air's shade on a coarse grid of rays across the image. Twin of `shaders/lighting/shade_grid.wgsl`.
//!
//! Every ray interpolates between the same few nodes, so shafts have no noise. A ray just over the horizon is far longer
//! than one just under it, so the grid is kept twice: with every node's ray in the sky, and with every one on the ground.

use super::air_shade::{SHADE_SLICES, ShadedSpan, shade_ratios};
use super::environment::Environment;
use super::light_grid::LightGrid;
use super::light_volume::LightVolume;
use crate::atmosphere::air::horizon;
use crate::camera::lens::{CameraRay, LENS_EQUIRECT, LENS_PLANAR, Lens};
use crate::maths::curved_ray::CurvedRay;
use crate::maths::functions::{FAR, PI};
use crate::maths::texture::{Texture, table_uv};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

/// The rows of nodes in an image of ordinary shape. Set by eye: shafts are seldom narrower than a degree.
pub const REAL_TIME_ROWS: u32 = 40;
pub const STILL_ROWS: u32 = 96;
/// A small image has a node for this many pixels each way, but no fewer than `FEWEST_NODES`.
const PIXELS_PER_NODE: u32 = 3;
const FEWEST_NODES: u32 = 12;
/// A wide image has at most this many times `rows` columns.
const WIDEST: f32 = 3.0;

/// The nodes across and down an image.
pub fn node_count(size: UVec2, rows: u32) -> UVec2 {
    let columns = rows as f32 * (size.x as f32 / size.y as f32).min(WIDEST);
    (size / PIXELS_PER_NODE).min(UVec2::new(columns as u32, rows)).max(UVec2::splat(FEWEST_NODES))
}

/// The ray of a node, whose place runs over `0..1` from the first to the last. Any panorama's nodes cover the sphere by
/// longitude and latitude, which has no seams.
fn node_ray(lens: &Lens, place: Vec2) -> CameraRay {
    let sphere = Lens { kind: LENS_EQUIRECT, forward: Vec3::NEG_Z, right: Vec3::X, ..*lens };
    (if lens.kind == LENS_PLANAR { lens } else { &sphere }).camera_ray(place * Vec2::new(lens.width, lens.height))
}

/// The inverse, for the ray that goes in this direction from a place in the image.
fn node_place(lens: &Lens, pixel: Vec2, direction: Vec3) -> Vec2 {
    if lens.kind == LENS_PLANAR {
        return pixel / Vec2::new(lens.width, lens.height);
    }
    0.5 + Vec2::new(0.5 * direction.x.atan2(-direction.z), -direction.y.atan2(direction.xz().length())) / PI
}

/// A ray through the air, turned up or down if need be, so that it ends in the sky or else on the ground.
fn on_side(view: &CameraRay, is_ground: bool) -> CurvedRay {
    let limit = horizon(view.origin.y);
    let climb = if is_ground { view.direction.y.min(limit) } else { view.direction.y.max(limit) };
    let level = view.direction.xz().normalize_or(Vec2::X) * (1.0 - climb * climb).max(0.0).sqrt();
    CurvedRay::new(view.origin, Vec3::new(level.x, climb, level.y), true)
}

pub struct ShadeGrid {
    lens: Lens,
    /// The sky's slices, and then the ground's.
    ratios: Texture<Vec4>,
}

impl ShadeGrid {
    pub fn new(sky: Environment, volume: &LightVolume, lens: Lens, count: UVec2) -> Self {
        let node = |index: u32| UVec2::new(index % count.x, index / count.x);
        let mut ratios = Texture::zeroed(count.extend(2 * SHADE_SLICES));
        for (is_ground, first) in [(false, 0), (true, SHADE_SLICES)] {
            let along = |index: u32| {
                let ray = on_side(&node_ray(&lens, node(index).as_vec2() / (count - 1).as_vec2()), is_ground);
                let reach = if is_ground { ray.ground().min(-ray.direction.y / ray.bend) } else { FAR };
                shade_ratios(sky, volume, &ray, reach)
            };
            let nodes: Vec<_> = (0..count.element_product()).into_par_iter().map(along).collect();
            for (slices, index) in nodes.into_iter().zip(0..) {
                (first..).zip(slices).for_each(|(slice, ratio)| ratios.store(node(index).extend(slice), ratio));
            }
        }
        Self { lens, ratios }
    }

    /// What the clouds multiply the light of the air by, before each of three distances along the ray from a place in
    /// the image. `among_clouds` is the same ray in the layers' space.
    pub fn shade_before(
        &self,
        grid: &LightGrid,
        pixel: Vec2,
        ray: &CurvedRay,
        among_clouds: &CurvedRay,
        stops: Vec3,
    ) -> [Vec3; 3] {
        let size = self.ratios.size.as_vec3();
        let uv = table_uv(node_place(&self.lens, pixel, ray.direction), size.xy());
        let span = ShadedSpan::new(grid, ray, among_clouds, ray.ground());
        let first = if ray.ground() < FAR { SHADE_SLICES as f32 } else { 0.0 };
        stops.to_array().map(|t| self.ratios.clamped_3d(uv.extend((first + span.slice(t) + 0.5) / size.z)).truncate())
    }
}
