//! The formats that pictures are written in.

use crate::scene::field::choice;
use crate::{Error, Result};
use std::path::Path;

choice! {
    /// A file format, named by its extension.
    Format {
        /// 8-bit sRGB, carrying its scene.
        Png = "png",
        /// 8-bit sRGB.
        Jpeg = "jpg",
        /// 32-bit float OpenEXR, carrying its scene.
        Exr = "exr",
        /// Radiance RGBE.
        Hdr = "hdr",
        /// A half-float cubemap with mip levels.
        Ktx2 = "ktx2",
        /// 256 colours, for animations.
        Gif = "gif",
    }
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase().replace("jpeg", "jpg");
        extension.parse().map_err(|_| {
            Error::Input(format!("{}: the extension picks the format: png, jpg, exr, hdr, ktx2 or gif", path.display()))
        })
    }
}
