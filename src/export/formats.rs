//! The flat image formats.

use super::stamp::Stamp;
use super::whole::{Encoded, Out};
use crate::frame::picture::Picture;
use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AttributeValue, Encoding, Image, ImageAttributes, Layer, LayerAttributes, MetaData, SpecificChannels, Text, Vec2,
    WritableImage,
};
use std::io::{BufReader, Write};
use std::path::Path;

const SCENE_KEY: &str = "cloudmarch.scene";
/// The CIE xy of Rec.709's primaries, and of its white, D65.
const REC_709: Chromaticities =
    Chromaticities { red: Vec2(0.64, 0.33), green: Vec2(0.3, 0.6), blue: Vec2(0.15, 0.06), white: Vec2(0.3127, 0.329) };

pub fn png_encoder<W: Write>(out: W, picture: &Picture, scene: &str) -> Encoded<png::Encoder<'static, W>> {
    let mut encoder = png::Encoder::new(out, picture.size.x, picture.size.y);
    encoder.set_color(if picture.alpha.is_empty() { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Fast);
    if picture.pass.is_light() {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder.add_itxt_chunk(SCENE_KEY.into(), scene.into())?;
    Ok(encoder)
}

/// The picture's bytes, some rows at a time, so that a large one is never held twice.
pub fn bands(picture: &Picture) -> impl Iterator<Item = Vec<u8>> {
    const BAND: usize = 1 << 20;
    let (count, channels) = (picture.pixels.len(), if picture.alpha.is_empty() { 3 } else { 4 });
    let band = move |start: usize| {
        picture
            .displayed(start..count.min(start + BAND))
            .into_iter()
            .flat_map(|pixel| pixel.into_iter().take(channels))
            .collect()
    };
    (0..count).step_by(BAND).map(band)
}

pub fn png(out: &mut Out, picture: &Picture, scene: &str, stamp: &Stamp) -> Encoded {
    let mut encoder = png_encoder(out, picture, scene)?;
    encoder.add_text_chunk("Comment".into(), stamp.text().into())?;
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    bands(picture).try_for_each(|band| stream.write_all(&band))?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub fn jpeg(out: &mut Out, picture: &Picture, stamp: &Stamp) -> Encoded {
    const COMMENT: [u8; 2] = [0xFF, 0xFE];
    let (bytes, mut file): (Vec<u8>, _) = (bands(picture).flatten().collect(), Vec::new());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 90);
    encoder.encode(&bytes, picture.size.x, picture.size.y, image::ExtendedColorType::Rgb8)?;
    // The encoder writes no comments. JFIF's own segment must stay first; a segment's length counts its own two bytes.
    let (head, rest) = file.split_at(4 + usize::from(u16::from_be_bytes([file[4], file[5]])));
    let length = (2 + stamp.text().len() as u16).to_be_bytes();
    Ok([head, &COMMENT, &length, stamp.text().as_bytes(), rest].iter().try_for_each(|part| out.write_all(part))?)
}

pub fn gif(out: &mut Out, picture: &Picture, stamp: &Stamp) -> Encoded {
    const COMMENT: [u8; 2] = [0x21, 0xFE];
    let mut file = Vec::new();
    image::codecs::gif::GifEncoder::new(&mut file).encode_frame(image::Frame::new(picture.to_rgba8()))?;
    // The encoder writes no comments. One is a block of text and an empty block, and may stand before the trailer.
    let (body, trailer) = file.split_at(file.len() - 1);
    let length = [stamp.text().len() as u8];
    Ok([body, &COMMENT, &length, stamp.text().as_bytes(), &[0], trailer]
        .iter()
        .try_for_each(|part| out.write_all(part))?)
}

pub fn hdr(out: &mut Out, picture: &Picture, scale: f32, stamp: &Stamp) -> Encoded {
    // The encoder takes a whole image and writes its own header, so bands are encoded apart and their headers cut.
    let width = picture.size.x as usize;
    write!(out, "#?RADIANCE\n# {}\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {width}\n", stamp.text(), picture.size.y)?;
    for band in picture.pixels.chunks(64 * width) {
        let pixels: Vec<_> = band.iter().map(|&pixel| image::Rgb((pixel * scale).to_array())).collect();
        let mut bytes = Vec::new();
        image::codecs::hdr::HdrEncoder::new(&mut bytes).encode(&pixels, width, band.len() / width)?;
        let last_line = format!("+X {width}\n");
        let header =
            bytes.windows(last_line.len()).position(|window| window == last_line.as_bytes()).ok_or("no header")?;
        out.write_all(&bytes[header + last_line.len()..])?;
    }
    Ok(())
}

pub fn exr(out: &mut Out, picture: &Picture, scale: f32, scene: &str, stamp: &Stamp) -> Encoded {
    let size = (picture.size.x as usize, picture.size.y as usize);
    let mut attributes = LayerAttributes {
        white_luminance: picture.pass.is_light().then_some(1.0 / scale),
        comments: Some(stamp.text().into()),
        ..Default::default()
    };
    attributes.other.insert(Text::from(SCENE_KEY), AttributeValue::Text(Text::from_slice_unchecked(scene.as_bytes())));
    let image = ImageAttributes { chromaticities: Some(REC_709), ..ImageAttributes::with_size(size) };
    let colour = |at: Vec2<usize>| picture.pixels[at.y() * size.0 + at.x()] * scale;
    if picture.alpha.is_empty() {
        let channels = SpecificChannels::rgb(|at| <(f32, f32, f32)>::from(colour(at)));
        Image::new(image, Layer::new(size, attributes, Encoding::SMALL_LOSSLESS, channels))
            .write()
            .to_unbuffered(out)?;
    } else {
        let channels = SpecificChannels::rgba(|at: Vec2<usize>| {
            <(f32, f32, f32, f32)>::from(colour(at).extend(picture.alpha[at.y() * size.0 + at.x()]))
        });
        Image::new(image, Layer::new(size, attributes, Encoding::SMALL_LOSSLESS, channels))
            .write()
            .to_unbuffered(out)?;
    }
    Ok(())
}

pub fn scene_in_png(path: &Path) -> Encoded<Option<String>> {
    let reader = png::Decoder::new(BufReader::new(std::fs::File::open(path)?)).read_info()?;
    Ok(reader
        .info()
        .utf8_text
        .iter()
        .find(|chunk| chunk.keyword == SCENE_KEY)
        .map(|chunk| chunk.get_text())
        .transpose()?)
}

pub fn scene_in_exr(path: &Path) -> Encoded<Option<String>> {
    let data = MetaData::read_from_file(path, false)?;
    Ok(match data.headers.first().and_then(|header| header.own_attributes.other.get(&Text::from(SCENE_KEY))) {
        Some(AttributeValue::Text(text)) => Some(String::from_utf8(text.as_slice().into())?),
        _ => None,
    })
}
