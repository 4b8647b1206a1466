//! Temporal reconstruction: which pixels to march next, and how far to trust the image so far.

use super::host_camera::Eye;
use super::renderer::Renderer;
use super::uniforms::{Frame, Rays};
use crate::camera::lens::{LENS_PLANAR, Lens};
use crate::frame::settings::{Pass, Quality};
use crate::lighting::light_grid::drifted_camera;
use glam::{DVec2, Mat4, UVec2, Vec2, Vec3Swizzles};

/// How many times each pixel is marched, once nothing moves, before the image is finished.
const FINISHING_ROUNDS: u32 = 14;
/// The share of a pixel that its ray is in the first round at rest, which forgets what motion left behind.
const SETTLING_SHARE: f32 = 0.7;
/// In motion too few rays are averaged to hide all of the marks' dither, and faint contours show less. Set by eye.
const MOVING_MARK_DITHER: f32 = 0.5;
/// A camera has cut, and history is dropped, if it moves these metres and this share of its altitude in one frame.
const CUT_METRES: f32 = 1000.0;
const CUT_SHARE: f32 = 0.05;

/// What a frame saw.
#[derive(Clone, Copy, PartialEq)]
struct Viewpoint {
    lens: Lens,
    camera: DVec2,
    changes: u64,
    jumps: u64,
}

impl Viewpoint {
    fn now(renderer: &Renderer, lens: Lens) -> Self {
        Self { lens, camera: drifted_camera(renderer.sky.scene()), changes: renderer.changes, jumps: renderer.jumps }
    }
}

#[derive(Default)]
pub struct Temporal {
    previous: Option<Viewpoint>,
    pub frames: u32,
    frames_at_rest: u32,
}

/// The pixel of a block that is marched on a frame: Bayer's order, which spreads any run of frames evenly.
fn marched_pixel(frame: u32, block: u32) -> UVec2 {
    (0..block.ilog2()).fold(UVec2::ZERO, |pixel, digit| {
        let pair = frame >> (2 * digit);
        pixel * 2 + UVec2::new((pair ^ pair >> 1) & 1, pair & 1)
    })
}

impl Temporal {
    /// Whether more rays would change nothing. With no lens, the last one is meant.
    pub fn is_finished(&self, renderer: &Renderer, lens: Option<Lens>, quality: Quality) -> bool {
        let current =
            self.previous.is_some_and(|previous| previous == Viewpoint::now(renderer, lens.unwrap_or(previous.lens)));
        current
            && renderer.schedule.is_settled()
            && self.frames_at_rest >= FINISHING_ROUNDS * quality.budget().block.pow(2)
    }

    /// Notes a new frame of `count` rays, and works out its uniforms.
    pub fn next_frame(&mut self, renderer: &Renderer, eye: &Eye, count: UVec2, quality: Quality) -> Frame {
        let (lens, now) = (eye.lens, Viewpoint::now(renderer, eye.lens));
        let previous = self.previous.replace(now);
        self.frames_at_rest = if previous == Some(now) { self.frames_at_rest.saturating_add(1) } else { 0 };
        let travelled = |previous: &Viewpoint| (now.camera - previous.camera).as_vec2().extend(0.0).xzy();
        let usable = previous.filter(|previous| {
            let followed = previous.lens == lens || (lens.kind == LENS_PLANAR && previous.lens.kind == LENS_PLANAR);
            let leap = (travelled(previous) + lens.origin - previous.lens.origin).length()
                > CUT_METRES + CUT_SHARE * lens.origin.y;
            followed && !leap
        });

        let (block, at_rest) = (quality.budget().block, self.frames_at_rest > 0);
        let (round, first_round_at_rest) = (self.frames / block.pow(2), self.frames_at_rest <= block.pow(2));
        // Each round of the block takes another place within the pixel, by steps (√11, √12) unlike the dither's.
        let within = (0.5 + (round % 1024) as f32 * Vec2::new(0.316_624_8, 0.464_101_6)).fract();
        let rays = Rays {
            offset: marched_pixel(self.frames, block).as_vec2() + if at_rest { within } else { Vec2::splat(0.5) },
            spacing: block as f32,
            sequence: round.wrapping_add(self.frames % block.pow(2) * 7),
            mark_dither: if at_rest { 1.0 } else { MOVING_MARK_DITHER },
            // At rest there is time for the finest steps.
            ..Rays::new(
                lens,
                count,
                if at_rest { Quality::Ultra.budget().still } else { quality.budget().moving },
                Pass::Color,
            )
        };
        let planar = usable.filter(|_| lens.kind == LENS_PLANAR && !at_rest);
        let reprojection =
            |previous: Viewpoint| previous.lens.image_from_point() * Mat4::from_translation(travelled(&previous));
        Frame {
            previous_from_now: planar.map_or(Mat4::ZERO, reprojection),
            offset_from_clip: eye.offset_from_clip,
            rays,
            discs: renderer.sky.discs,
            has_history: f32::from(usable.is_some()),
            edited: f32::from(usable.is_some_and(|previous| previous.jumps != now.jumps)),
            newest_share: match self.frames_at_rest.div_ceil(block.pow(2)) {
                0 => 0.0,
                1 => SETTLING_SHARE,
                rounds => 1.0 / rounds as f32,
            },
            moving: f32::from(first_round_at_rest),
            gain: renderer.exposure() / renderer.sky.unit,
            night: renderer.sky.night,
            far_depth: eye.far_depth,
        }
    }
}
