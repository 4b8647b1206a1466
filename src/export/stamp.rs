//! Telling whether a file on disk is the picture that would be written there.

use super::format::Format;
use crate::frame::settings::{MAX_PIXELS, Pass};
use crate::scene::Scene;
use exr::prelude::{ReadChannels, ReadLayers};
use glam::UVec2;
use std::path::Path;

/// The marker that ends a JPEG. Its decoder paints a cut-off file grey and reports nothing.
const END_OF_JPEG: [u8; 2] = [0xFF, 0xD9];

/// What stands where a picture is to be written, from the least in the way to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Existing {
    /// That very picture, whole.
    Finished,
    /// No file, or one that is empty or damaged.
    Nothing,
    /// A sound picture of another scene, size, pass or unit.
    Another,
}

/// One line of ASCII that every picture carries in its format's comment: its size, its pass and a checksum of its scene.
pub struct Stamp(String);

fn decodes(bytes: &[u8], format: Format) -> bool {
    let as_image = |format| {
        let mut reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(MAX_PIXELS * size_of::<[f32; 4]>() as u64);
        reader.limits(limits);
        reader.decode().is_ok()
    };
    match format {
        Format::Png => as_image(image::ImageFormat::Png),
        Format::Jpeg => bytes.ends_with(&END_OF_JPEG) && as_image(image::ImageFormat::Jpeg),
        Format::Hdr => as_image(image::ImageFormat::Hdr),
        Format::Gif => as_image(image::ImageFormat::Gif),
        Format::Ktx2 => ktx2::Reader::new(bytes).is_ok(),
        Format::Exr => {
            let reader = exr::prelude::read().no_deep_data().largest_resolution_level();
            let discarding = reader.rgba_channels(|_, _| (), |(), _, _: (f32, f32, f32, f32)| ());
            discarding.first_valid_layer().all_attributes().from_buffered(std::io::Cursor::new(bytes)).is_ok()
        }
    }
}

impl Stamp {
    pub fn new(scene: &Scene, path: &Path, size: UVec2, pass: Pass, absolute: bool) -> Self {
        let checksum = crc32fast::hash(scene.to_toml_at(path).as_bytes());
        let unit = if absolute { "absolute" } else { "exposed" };
        Self(format!("cloudmarch {}x{} {} {unit} {checksum:08x}", size.x, size.y, pass.name()))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether a file is sound, and whether it carries this stamp.
    pub fn examine(&self, file: &Path, format: Format) -> Existing {
        let sound = std::fs::read(file).ok().filter(|bytes| decodes(bytes, format));
        let is_stamped = |bytes: &[u8]| bytes.windows(self.0.len()).any(|window| window == self.0.as_bytes());
        sound.map_or(Existing::Nothing, |bytes| if is_stamped(&bytes) { Existing::Finished } else { Existing::Another })
    }
}
