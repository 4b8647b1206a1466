//! Pictures to files. Every file is written whole or not at all.

mod animation;
mod cubemap;
mod formats;
mod whole;

pub use animation::write_animation;
pub use whole::{check_writable, write_whole};

use crate::scene::Projection;
use crate::scene::value::choice;
use crate::{Error, Pass, Picture, Result, Scene, Still};
use std::path::{Path, PathBuf};

/// In a cubemap's file name, this asks for six files.
const FACE_MARK: &str = "{face}";
/// Leaves room in a half float for the sky behind the sun.
const HALF_FLOAT_CEILING: f32 = 50_000.0;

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

/// A file that a picture can be written to. Making one checks all that can be checked before rendering.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: Format,
    absolute: bool,
}

impl Destination {
    /// With `absolute`, float formats hold cd/m² and not exposed values.
    pub fn new(path: impl Into<PathBuf>, scene: &Scene, still: &Still, absolute: bool) -> Result<Self> {
        let path = path.into();
        let format = Format::of(&path)?;
        let (cubemap, faces) =
            (scene.camera.projection == Projection::Cubemap, path.to_string_lossy().contains(FACE_MARK));
        let problem = match format {
            Format::Ktx2 if faces => Some("a KTX2 file holds all six faces"),
            _ if (format == Format::Ktx2 || faces) && !cubemap => Some("this needs camera.projection = \"cubemap\""),
            Format::Png | Format::Jpeg | Format::Gif | Format::Ktx2 if absolute => {
                Some("absolute luminance needs exr or hdr")
            }
            Format::Jpeg | Format::Hdr | Format::Gif if still.pass == Pass::Clouds => {
                Some("the clouds pass needs alpha: png, exr or ktx2")
            }
            Format::Ktx2 if still.pass == Pass::Depth => Some("half floats cannot hold the depth pass"),
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::Input(format!("{}: {problem}", path.display())));
        }
        let destination = Self { path, format, absolute };
        destination.files().iter().try_for_each(|file| check_writable(file))?;
        Ok(destination)
    }

    /// The still, changed if need be so that this format can hold the sun.
    pub fn suited(&self, still: Still) -> Still {
        if self.format == Format::Ktx2 { Still { ceiling: HALF_FLOAT_CEILING, ..still } } else { still }
    }

    /// The file, or a cubemap's six.
    pub fn files(&self) -> Vec<PathBuf> {
        match self.path.to_str().filter(|path| path.contains(FACE_MARK)) {
            Some(path) => cubemap::FACES.map(|face| path.replace(FACE_MARK, face).into()).into(),
            None => vec![self.path.clone()],
        }
    }

    /// Writes a picture of a scene.
    pub fn write(&self, picture: &Picture, scene: &Scene) -> Result<()> {
        let scale = if self.absolute { 1.0 } else { picture.exposure };
        let write = |path: &Path, picture: &Picture| {
            write_whole(path, |out| match self.format {
                Format::Png => formats::png(out, picture, &scene.to_toml_at(path)),
                Format::Exr => formats::exr(out, picture, scale, &scene.to_toml_at(path)),
                Format::Jpeg => formats::jpeg(out, picture),
                Format::Hdr => formats::hdr(out, picture, scale),
                Format::Ktx2 => cubemap::ktx2(out, picture, scale),
                Format::Gif => {
                    Ok(image::codecs::gif::GifEncoder::new(out).encode_frame(image::Frame::new(picture.to_rgba8()))?)
                }
            })
        };
        match &self.files()[..] {
            [only] => write(only, picture),
            files => files.iter().zip(0..).try_for_each(|(file, face)| write(file, &cubemap::face(picture, face))),
        }
    }
}

/// Opens a scene file, or the scene inside a PNG or EXR that cloudmarch wrote.
pub fn open_scene(path: &Path) -> Result<Scene> {
    let text = match Format::of(path) {
        Ok(Format::Png) => formats::scene_in_png(path),
        Ok(Format::Exr) => formats::scene_in_exr(path),
        Ok(_) => Ok(None),
        Err(_) => return Scene::load(path),
    };
    let text = text.map_err(|problem| Error::unreadable(path, problem))?;
    Scene::parse(&text.ok_or_else(|| Error::unreadable(path, "it holds no cloudmarch scene"))?, path)
}
