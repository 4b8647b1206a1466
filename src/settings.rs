//! What a picture may cost and what it shows. None of this is part of the scene.

use crate::scene::field::choice;
use crate::{Error, Result};
use glam::UVec2;

/// The longest side of a picture.
pub const MAX_SIDE: u32 = 16_384;
/// The most pixels in a picture: 16384 x 8192.
pub const MAX_PIXELS: u64 = 1 << 27;

choice! {
    /// How much work a picture gets. It changes noise and sharpness, never brightness.
    Quality {
        /// For integrated and software GPUs.
        Low = "low",
        /// Between the two.
        Medium = "medium",
        /// The default.
        High = "high",
        /// For finished pictures.
        Ultra = "ultra",
    }
}

impl Quality {
    /// The share of its distance by which each march step grows.
    pub(crate) fn step_growth(self) -> f32 {
        [0.009, 0.007, 0.0055, 0.004][self as usize]
    }

    /// The share of its distance from a cloud's surface that one step on the GPU may cover.
    pub(crate) fn daring(self) -> f32 {
        [0.85, 0.68, 0.48, 0.25][self as usize]
    }

    /// Rays along a side of a still's pixel.
    pub(crate) fn rays_per_side(self) -> u32 {
        [1, 1, 2, 3][self as usize]
    }

    /// On the GPU, a still takes no more rays where the first two agree within this many thousandths.
    pub(crate) fn ray_tolerance(self) -> u32 {
        [0, 0, 60, 0][self as usize]
    }

    /// In real time, one pixel of a square this wide is marched each frame.
    pub(crate) fn block(self) -> u32 {
        [4, 4, 4, 2][self as usize]
    }

    /// In real time, the size of the cloud image over that of the target.
    pub fn render_scale(self) -> f32 {
        [0.6, 0.8, 1.0, 1.0][self as usize]
    }
}

choice! {
    /// What a picture's pixels hold.
    Pass {
        /// The sky as seen.
        Color = "color",
        /// The clouds alone, with premultiplied alpha.
        Clouds = "clouds",
        /// The share of light that passes the clouds unscattered.
        Transmittance = "transmittance",
        /// Metres to the cloud that a pixel shows, and 0 where there is none.
        Depth = "depth",
        /// The share of sunlight that reaches the ground at each pixel.
        Shadow = "shadow",
    }
}

impl Pass {
    /// Whether its pixels are light, to which exposure applies.
    pub fn is_light(self) -> bool {
        matches!(self, Self::Color | Self::Clouds)
    }
}

/// How to draw a finished picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Still {
    /// In pixels. For a cubemap, the size of one face.
    pub size: UVec2,
    /// The cost of the `gpu` and `cpu` renderers.
    pub quality: Quality,
    /// What the pixels hold.
    pub pass: Pass,
    /// One ray through each pixel's centre, at full detail.
    pub unfiltered: bool,
    /// The path tracer's paths per pixel.
    pub samples: u32,
    /// The greatest exposed value that the sun's or moon's disc may have. Past it the disc widens, and keeps its energy.
    pub ceiling: f32,
}

impl Still {
    /// A colour picture at high quality.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            quality: Quality::High,
            pass: Pass::Color,
            unfiltered: false,
            samples: 64,
            ceiling: f32::MAX,
        }
    }
}

/// Refuses a size of zero, or one past the limits.
pub fn check_size(size: UVec2) -> Result<()> {
    if size.min_element() == 0 || size.max_element() > MAX_SIDE || size.as_u64vec2().element_product() > MAX_PIXELS {
        return Err(Error::Input(format!(
            "a size of {}x{} is not allowed; each side is 1 to {MAX_SIDE} pixels, with at most {MAX_PIXELS} in all",
            size.x, size.y
        )));
    }
    Ok(())
}
