//! What the passes are told, beyond the sky itself.

use crate::atmosphere::discs::Discs;
use crate::camera::lens::Lens;
use crate::frame::settings::{Pass, Steps};
use crate::maths::geometry::{ON_EDGE, PARALLEL};
use crate::maths::layout::{shared_constants, shared_struct};
use crate::medium::cloud::Cloud;
use crate::scene::{MAX_LAYERS, MAX_VERTICES};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

shared_constants! {
    /// A host's grid of aerial perspective: cells across, down and in depth. Slice `z` lies
    /// `AERIAL_NEAR * (2^(z AERIAL_DOUBLINGS) - 1)` metres away, so that the last is at 250 km.
    AERIAL_GRID: Vec3 = Vec3::new(16.0, 16.0, 13.0);
    AERIAL_NEAR: f32 = 300.0;
    AERIAL_DOUBLINGS: f32 = 0.81;
    /// The slices that a level of the light volume takes in its packed textures: the sources, the ordinates of three
    /// colours, and those half solved, with what links them.
    SOURCE_SLICES: u32 = 2;
    ORDINATE_SLICES: u32 = 3;
    PARTIAL_SLICES: u32 = 4;
    /// The rays along a side of the square that one guide ray serves.
    BUNDLE_SIDE: u32 = 4;
    PLANE_PARALLEL: f32 = PARALLEL as f32;
    POLYGON_EDGE: f32 = ON_EDGE as f32;
    POLYGON_VERTICES: u32 = MAX_VERTICES as u32;
    LAYER_SLOTS: u32 = MAX_LAYERS as u32;
}

shared_struct! {
    /// A lattice of rays across an image.
    Rays {
        lens: Lens,
        /// The first ray's index in the lattice, and how many there are each way.
        first: UVec2,
        count: UVec2,
        /// Ray 0's place in the image, and the pixels from one ray to the next.
        offset: Vec2,
        spacing: f32,
        growth: f32,
        /// 1 if only some squares of rays are marched, which a buffer lists.
        listed: u32,
        /// How far along their dither sequences the rays are.
        sequence: u32,
        /// A `Pass`.
        shows: u32,
        relaxation: f32,
        /// The share of their dither that the marks get.
        mark_dither: f32,
    }
}

shared_struct! {
    /// Four stretches of clear air that a bundle of rays can skip, and a byte for the slab that each is in.
    Gaps {
        starts: Vec4,
        ends: Vec4,
        slabs: u32,
    }
}

impl Rays {
    /// One ray for each pixel from the image's corner.
    pub fn new(lens: Lens, count: UVec2, steps: Steps, pass: Pass) -> Self {
        let Steps { growth, relaxation } = steps;
        Self { lens, count, spacing: 1.0, growth, relaxation, mark_dither: 1.0, shows: pass as u32, ..Self::default() }
    }
}

shared_struct! {
    Frame {
        /// From a point, as a direction and an inverse distance, to where the last frame saw it.
        previous_from_now: Mat4,
        offset_from_clip: Mat4,
        rays: Rays,
        discs: Discs,
        /// 0 after a cut, and otherwise 1.
        has_history: f32,
        /// 1 if the sky has been edited since the last frame.
        edited: f32,
        /// At rest, the share of a pixel that its newest ray is.
        newest_share: f32,
        /// 1 while history may be wrong, and is held to the colours of the new rays round it.
        moving: f32,
        /// From the renderers' unit of light to the target's.
        gain: f32,
        night: f32,
        far_depth: f32,
    }
}

shared_struct! {
    LightJob {
        cascade: u32,
        /// Which colour of the chessboard of columns is solved.
        parity: u32,
        /// The columns that are left out at each edge. With none, each is solved as if it were an endless slab.
        margin: u32,
    }
}

shared_struct! {
    HostLight {
        /// The host's origin, as the renderers address it.
        origin: Vec3,
        /// From the renderers' unit of light to the host's.
        gain: f32,
        illuminance: Vec3,
    }
}

shared_struct! {
    Question {
        cloud: Cloud,
        vertices: [Vec4; MAX_VERTICES],
        origin: Vec3,
        vertex_count: u32,
        direction: Vec3,
        /// `FAR` for a ray, which has no `end`.
        length: f32,
        end: Vec3,
    }
}

shared_struct! {
    Answer {
        transmittance: f32,
        /// Negative for a miss.
        t: f32,
        inside_region: u32,
        noise: f32,
        density: f32,
        optical_depth: f32,
        /// The distance at which the line first meets cloud, or a negative number.
        meeting: f32,
        meeting_density: f32,
    }
}
