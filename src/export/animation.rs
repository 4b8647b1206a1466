//! Frames into one animated file.

use super::format::Format;
use super::formats::{bands, png_encoder};
use super::whole::{check_not_input, write_whole};
use crate::frame::picture::Picture;
use crate::scene::Scene;
use crate::{Error, Result};
use image::codecs::gif::{GifEncoder, Repeat};
use std::path::Path;

/// Writes a looping animated PNG or GIF, taking one frame at a time.
pub fn write_animation(
    path: &Path,
    scene: &Scene,
    fps: f64,
    mut frames: impl ExactSizeIterator<Item = Result<Picture>>,
) -> Result<()> {
    check_not_input(path, scene.files())?;
    let hundredths_a_second = ((100.0 * fps).round() as u16).max(1);
    let count = frames.len() as u32;
    match Format::of(path)? {
        Format::Gif => write_whole(path, |out| {
            let mut encoder = GifEncoder::new_with_speed(out, 10);
            encoder.set_repeat(Repeat::Infinite)?;
            // A GIF counts hundredths of a second, and browsers slow down anything under two.
            let delay = image::Delay::from_numer_denom_ms(10 * ((100.0 / fps).round() as u32).clamp(2, 60_000), 1);
            frames.try_for_each(|frame| {
                Ok(encoder.encode_frame(image::Frame::from_parts(frame?.to_rgba8(), 0, 0, delay))?)
            })
        }),
        Format::Png => write_whole(path, |out| {
            let first = frames.next().ok_or("there are no frames")??;
            let mut encoder = png_encoder(out, &first, &scene.to_toml_at(path))?;
            encoder.set_animated(count, 0)?;
            encoder.set_frame_delay(100, hundredths_a_second)?;
            let mut writer = encoder.write_header()?;
            for frame in std::iter::once(Ok(first)).chain(frames) {
                writer.write_image_data(&bands(&frame?).flatten().collect::<Vec<_>>())?;
            }
            Ok(writer.finish()?)
        }),
        _ => Err(Error::Input(format!(
            "{}: put #### in the name for numbered frames, or use png or gif for an animation",
            path.display()
        ))),
    }
}
