//! Finished pictures, and the tiling and last steps that all renderers share.

use super::settings::{Pass, Still, check_size};
use super::sky::Sky;
use crate::camera::lens::{Lens, image_size};
use crate::camera::tone::{encode_srgb, grain, tone};
use crate::scene::Projection;
use crate::{Error, Result};
use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::ControlFlow;

/// Told the share of a long job that is done; `Break` stops it with [`Error::Interrupted`].
pub type Progress<'a> = &'a mut dyn FnMut(f32) -> ControlFlow<()>;

/// A finished picture, with its rows from the top. A cubemap's six faces lie side by side.
#[derive(Clone, Debug)]
pub struct Picture {
    /// In pixels.
    pub size: UVec2,
    /// What the pixels hold.
    pub pass: Pass,
    /// Linear Rec.709 in cd/m², or the pass's value in all three channels.
    pub pixels: Vec<Vec3>,
    /// Each pixel's opacity in the `clouds` pass; empty in the others.
    pub alpha: Vec<f32>,
    /// What a pixel is multiplied by so that 1 is about white. It is 1 for passes that are not light.
    pub exposure: f32,
    night: f32,
}

impl Picture {
    /// One pixel for an sRGB display, with straight alpha. Light is tone-mapped and dithered; masks are linear.
    pub fn display(&self, index: usize) -> [u8; 4] {
        let alpha = self.alpha.get(index).copied().unwrap_or(1.0);
        let pixel = self.pixels[index];
        let shown = match self.pass {
            // Nearer is brighter, on a scale that suits clouds.
            Pass::Depth => pixel.map(|metres| if metres > 0.0 { 1.0 / (1.0 + metres / 10_000.0) } else { 0.0 }),
            Pass::Transmittance | Pass::Shadow => pixel,
            Pass::Color | Pass::Clouds => {
                let place = UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x);
                encode_srgb(tone(pixel * self.exposure / alpha.max(1e-6), self.night)) + grain(place)
            }
        };
        shown.extend(alpha).to_array().map(|value| (value * 255.0 + 0.5) as u8)
    }

    /// Every pixel as [`Picture::display`] gives it.
    pub fn to_rgba8(&self) -> image::RgbaImage {
        image::RgbaImage::from_vec(self.size.x, self.size.y, bytemuck::cast_vec(self.displayed(0..self.pixels.len())))
            .unwrap_or_default()
    }

    pub(crate) fn displayed(&self, indices: std::ops::Range<usize>) -> Vec<[u8; 4]> {
        indices.into_par_iter().map(|index| self.display(index)).collect()
    }

    /// A picture of the same kind with other pixels.
    #[cfg(feature = "export")]
    pub(crate) fn with_pixels(&self, size: UVec2, pixels: Vec<Vec3>, alpha: Vec<f32>) -> Self {
        Self { size, pixels, alpha, pass: self.pass, exposure: self.exposure, night: self.night }
    }
}

/// What a renderer finds along a ray, or the mean over a pixel's rays. The march writes it as two images.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct RayResult {
    /// Radiance, and how much of the sun, moon and stars shows through.
    pub light: Vec4,
    /// Kilometres to the cloud times its opacity, that opacity, the true transmittance, and a slot that real time uses.
    pub cloud: Vec4,
}

impl RayResult {
    pub const NOTHING: Self = Self { light: Vec4::ZERO, cloud: Vec4::Z };
}

impl std::ops::Add for RayResult {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { light: self.light + other.light, cloud: self.cloud + other.cloud }
    }
}

impl std::ops::Mul<f32> for RayResult {
    type Output = Self;

    fn mul(self, share: f32) -> Self {
        Self { light: self.light * share, cloud: self.cloud * share }
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    pub fn pixels(self) -> impl IndexedParallelIterator<Item = UVec2> {
        (0..self.size.element_product())
            .into_par_iter()
            .map(move |index| self.corner + UVec2::new(index % self.size.x, index / self.size.x))
    }
}

/// A still in the making.
pub struct Shot<'a> {
    pub sky: &'a Sky,
    pub still: Still,
    pub lens: Lens,
    pub size: UVec2,
}

impl<'a> Shot<'a> {
    pub fn new(sky: &'a Sky, still: &Still) -> Result<Self> {
        let camera = &sky.scene().camera;
        check_size(still.size)?;
        if camera.projection == Projection::Cubemap && (still.size.x != still.size.y || still.size.x > 4096) {
            return Err(Error::Input("a cubemap's size is that of one square face, up to 4096x4096".into()));
        }
        let size = image_size(camera, still.size);
        let lens = Lens::new(camera, size);
        Ok(Self { sky, still: *still, size, lens: if still.unfiltered { lens.unfiltered() } else { lens } })
    }

    fn finish(&self, pixel: UVec2, seen: &RayResult) -> Vec3 {
        let [distance, opacity, transmittance, _] = seen.cloud.to_array();
        match self.still.pass {
            Pass::Color if seen.light.w > 0.0 => {
                let (discs, width) = (&self.sky.discs, self.lens.pixel_angle);
                let ceiling = self.still.ceiling * self.sky.unit / self.sky.exposure();
                let direction = self.lens.camera_ray(pixel.as_vec2() + 0.5).direction;
                (seen.light.truncate() + discs.radiance(direction, width, ceiling) * seen.light.w) / self.sky.unit
            }
            Pass::Color | Pass::Clouds => seen.light.truncate() / self.sky.unit,
            Pass::Transmittance => Vec3::splat(transmittance),
            Pass::Depth => Vec3::splat(if opacity > 0.01 { 1000.0 * distance / opacity } else { 0.0 }),
            Pass::Shadow => Vec3::splat(1.0 - opacity),
        }
    }

    /// Draws the picture in square tiles of `side` pixels. `draw` gives a tile's pixels row by row,
    /// and may report the share of the tile that is done, which fails once the job has been stopped.
    pub fn develop(
        &self,
        side: u32,
        progress: Progress,
        mut draw: impl FnMut(Tile, &mut dyn FnMut(f32) -> Result<()>) -> Result<Vec<RayResult>>,
    ) -> Result<Picture> {
        let (size, pass, count) = (self.size, self.still.pass, self.size.element_product() as usize);
        let mut picture = Picture {
            size,
            pass,
            pixels: vec![Vec3::ZERO; count],
            alpha: vec![0.0; if pass == Pass::Clouds { count } else { 0 }],
            exposure: if pass.is_light() { self.sky.exposure() } else { 1.0 },
            night: self.sky.night,
        };
        let tiles = size.map(|length| length.div_ceil(side));
        for index in 0..tiles.element_product() {
            let mut report = |share: f32| match progress((index as f32 + share) / tiles.element_product() as f32) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(Error::Interrupted),
            };
            report(0.0)?;
            let corner = UVec2::new(index % tiles.x, index / tiles.x) * side;
            let tile = Tile { corner, size: (size - corner).min(UVec2::splat(side)) };
            let seen = draw(tile, &mut report)?;
            let finished: Vec<_> =
                tile.pixels().zip(&seen).map(|(pixel, seen)| (pixel, self.finish(pixel, seen))).collect();
            for ((pixel, value), seen) in finished.into_iter().zip(seen) {
                let at = (pixel.y * size.x + pixel.x) as usize;
                picture.pixels[at] = value;
                if let Some(alpha) = picture.alpha.get_mut(at) {
                    *alpha = seen.cloud.y;
                }
            }
        }
        Ok(picture)
    }
}
