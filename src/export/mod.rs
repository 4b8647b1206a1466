//! Pictures to files. Every file is written whole or not at all.

mod animation;
mod cubemap;
mod format;
mod formats;
mod stamp;
mod whole;

pub use animation::write_animation;
pub use format::Format;
pub use stamp::Existing;
pub use whole::{abandon_writes, check_not_input, check_writable, write_whole};

use crate::frame::picture::Picture;
use crate::frame::settings::{Pass, Still};
use crate::scene::Projection;
use crate::scene::Scene;
use crate::{Error, Result};
use stamp::Stamp;
use std::path::{Path, PathBuf};

/// In a cubemap's file name, this asks for six files.
const FACE_MARK: &str = "{face}";
/// Leaves room in a half float for the sky behind the sun.
const HALF_FLOAT_CEILING: f32 = 50_000.0;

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
        for file in destination.files() {
            check_not_input(&file, scene.files())?;
            check_writable(&file)?;
        }
        Ok(destination)
    }

    /// Another frame of the same sequence, whose name has the same extension.
    pub fn renamed(&self, path: PathBuf) -> Self {
        Self { path, ..*self }
    }

    /// The still, changed if need be so that the sun fits the half floats that most programs load a sky into.
    pub fn suited(&self, still: Still) -> Still {
        let holds_exposed_floats = matches!(self.format, Format::Exr | Format::Hdr | Format::Ktx2) && !self.absolute;
        if holds_exposed_floats { Still { ceiling: HALF_FLOAT_CEILING, ..still } } else { still }
    }

    /// What is there already, beside the picture that would be written. Of a cubemap's six files, the worst counts.
    pub fn existing(&self, scene: &Scene, still: &Still) -> Existing {
        if !self.files().iter().any(|file| file.exists()) {
            return Existing::Nothing;
        }
        let stamp = Stamp::new(
            scene,
            &self.path,
            crate::camera::lens::image_size(&scene.camera, still.size),
            still.pass,
            self.absolute,
        );
        self.files().iter().map(|file| stamp.examine(file, self.format)).max().unwrap_or(Existing::Nothing)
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
        let stamp = Stamp::new(scene, &self.path, picture.size, picture.pass, self.absolute);
        let write = |path: &Path, picture: &Picture| {
            write_whole(path, |out| match self.format {
                Format::Png => formats::png(out, picture, &scene.to_toml_at(path), &stamp),
                Format::Exr => formats::exr(out, picture, scale, &scene.to_toml_at(path), &stamp),
                Format::Jpeg => formats::jpeg(out, picture, &stamp),
                Format::Hdr => formats::hdr(out, picture, scale, &stamp),
                Format::Ktx2 => cubemap::ktx2(out, picture, scale, &stamp),
                Format::Gif => formats::gif(out, picture, &stamp),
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
