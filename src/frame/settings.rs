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

/// How finely a ray is marched.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    /// The share of its distance by which each step grows.
    pub growth: f32,
    /// Step relaxation: the share of its distance from a cloud's surface that a heuristic step on the GPU may cover.
    pub relaxation: f32,
}

/// What a quality spends. All are set by eye.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The steps in real time, and in a still, where finer ones cost less than the rays that they save.
    pub moving: Steps,
    pub still: Steps,
    /// The fewest and the most rays in a still's pixel, and the rays in a pass that holds no light.
    pub fewest_rays: u32,
    pub most_rays: u32,
    pub mask_rays: u32,
    /// A still takes no more rays where noise adds less than this to its roughness, out of 255.
    pub grain: f32,
    /// In real time, one pixel of a square this wide is marched each frame.
    pub block: u32,
    /// Whether sky that a turn brings into view gets a ray for every pixel.
    pub marches_new_sky: bool,
    render_scale: f32,
}

impl Quality {
    pub(crate) fn budget(self) -> Budget {
        let steps = |growth, relaxation| Steps { growth, relaxation };
        let low = Budget {
            moving: steps(0.009, 0.85),
            still: steps(0.007, 0.68),
            fewest_rays: 1,
            most_rays: 1,
            mask_rays: 1,
            grain: 1.8,
            block: 4,
            marches_new_sky: false,
            render_scale: 0.6,
        };
        let high = Budget {
            moving: steps(0.0055, 0.48),
            still: steps(0.0042, 0.3),
            most_rays: 17,
            mask_rays: 5,
            grain: 0.45,
            marches_new_sky: true,
            render_scale: 1.0,
            ..low
        };
        match self {
            Self::Low => low,
            Self::Medium => Budget {
                moving: steps(0.007, 0.68),
                still: steps(0.005, 0.48),
                most_rays: 9,
                marches_new_sky: true,
                render_scale: 0.8,
                ..low
            },
            Self::High => high,
            Self::Ultra => Budget {
                moving: steps(0.004, 0.25),
                still: steps(0.003, 0.22),
                fewest_rays: 9,
                mask_rays: 9,
                grain: 0.3,
                block: 2,
                ..high
            },
        }
    }

    /// In real time, the size of the cloud image over that of the target.
    pub fn render_scale(self) -> f32 {
        self.budget().render_scale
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
