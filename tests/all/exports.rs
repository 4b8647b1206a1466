//! Files, as other readers see them.

use crate::support::*;
use cloudmarch::export::{Destination, open_scene, write_whole};
use cloudmarch::glam::Vec3;
use cloudmarch::{Picture, Quality, Scene, Still};
use std::io::Write;
use std::path::Path;

pub fn read_exr(path: &Path) -> Vec<Vec3> {
    let image = exr::prelude::read_first_rgba_layer_from_file(
        path,
        |size, _| (size.width(), vec![Vec3::ZERO; size.area()]),
        |(width, pixels), at, (r, g, b, _): (f32, f32, f32, f32)| pixels[at.y() * *width + at.x()] = Vec3::new(r, g, b),
    );
    image.unwrap().layer_data.channel_data.pixels.1
}

fn export(path: &Path, scene: &Scene, still: Still) -> Picture {
    let destination = Destination::new(path, scene, &still, false).unwrap();
    let picture = on_gpu(scene, destination.suited(still));
    destination.write(&picture, scene).unwrap();
    picture
}

fn brightest(pixels: &[Vec3]) -> usize {
    (0..pixels.len()).max_by(|&a, &b| pixels[a].y.total_cmp(&pixels[b].y)).unwrap()
}

#[test]
fn each_flat_format_holds_the_picture_and_png_and_exr_hold_the_scene() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), Scene::preset("sunset").unwrap());
    let file = |name: &str| folder.path().join(name);
    let picture =
        ["a.png", "a.JPEG", "a.hdr", "a.exr"].map(|name| export(&file(name), &scene, Still::new(65, 70)))[0].clone();
    assert_eq!(image::open(file("a.png")).unwrap().to_rgba8(), picture.to_rgba8());
    assert!(byte_difference(&image::open(file("a.JPEG")).unwrap().to_rgba8(), &picture.to_rgba8()) < 3.0);
    let radiance = image::open(file("a.hdr")).unwrap().to_rgb32f();
    for ((&pixel, exr), hdr) in picture.pixels.iter().zip(read_exr(&file("a.exr"))).zip(radiance.pixels()) {
        assert_eq!(exr, pixel * picture.exposure);
        assert!((Vec3::from(hdr.0) - exr).abs().max_element() <= exr.max_element() / 100.0);
    }
    let headers = exr::meta::MetaData::read_from_file(file("a.exr"), true).unwrap().headers;
    assert_eq!(headers[0].own_attributes.white_luminance, Some(1.0 / picture.exposure));
    assert_eq!([open_scene(&file("a.png")).unwrap(), open_scene(&file("a.exr")).unwrap()], [scene.clone(), scene]);
}

#[test]
fn a_cubemap_has_ktx2s_faces_and_mips_that_keep_a_bright_suns_energy() {
    let folder = tempfile::tempdir().unwrap();
    for (azimuth, elevation, face) in [(90, 20, 0), (270, 20, 1), (10, 80, 2), (0, 20, 4), (180, 20, 5)] {
        let scene = scene(&format!(
            "camera.projection=cubemap camera.exposure=7 world.atmosphere=false world.ground_albedo=0 sun.azimuth={azimuth} sun.elevation={elevation}"
        ));
        let still = Still { quality: Quality::Low, ..Still::new(100, 100) };
        let picture = export(&folder.path().join("sky.ktx2"), &scene, still);
        let reader = ktx2::Reader::new(std::fs::read(folder.path().join("sky.ktx2")).unwrap()).unwrap();
        assert_eq!(
            (reader.header().format, reader.header().face_count, reader.levels().len()),
            (Some(ktx2::Format::R16G16B16A16_SFLOAT), 6, 7)
        );
        for level in reader.levels() {
            let texels: Vec<Vec3> = level
                .data
                .as_chunks::<8>()
                .0
                .iter()
                .map(|texel| Vec3::splat(half::f16::from_le_bytes([texel[2], texel[3]]).into()))
                .collect();
            assert_eq!(6 * brightest(&texels) / texels.len(), face);
            assert_near(texels.iter().sum::<Vec3>().y / texels.len() as f32, mean(&picture) * picture.exposure, 0.01);
        }
        export(&folder.path().join("{face}.exr"), &scene, still);
        assert!(
            read_exr(&folder.path().join(["px", "nx", "py", "ny", "pz", "nz"][face]).with_extension("exr"))
                .iter()
                .any(|pixel| pixel.y > 1000.0)
        );
    }
}

#[test]
fn panoramas_face_the_right_way() {
    let sun_at = |settings: &str, width: u32, height: u32| {
        let at =
            brightest(&on_gpu(&scene(&format!("world.atmosphere=false {settings}")), Still::new(width, height)).pixels)
                as u32;
        (at % width, at / width)
    };
    assert_eq!(
        sun_at("camera.projection=equirect camera.heading=30 sun.azimuth=125 sun.elevation=45", 36, 18),
        (27, 4)
    );
    assert_eq!(sun_at("camera.projection=fisheye sun.azimuth=90 sun.elevation=50", 45, 45), (12, 22));
    assert_eq!(sun_at("camera.projection=fisheye sun.azimuth=0 sun.elevation=50", 45, 45), (22, 12));
}

#[test]
fn wraps_and_cube_edges_have_no_seam() {
    let sky = with(&Scene::preset("fair").unwrap(), "sun.disc=false");
    let step = |picture: &Picture, left: u32, right: u32| {
        let at = |x: u32, y: u32| luminance(picture.pixels[(y * picture.size.x + x) as usize]);
        (0..picture.size.y).map(|y| (at(left, y) - at(right, y)).abs()).sum::<f32>()
    };
    let equirect = on_gpu(&with(&sky, "camera.projection=equirect"), Still::new(256, 128));
    assert!(step(&equirect, 255, 0) < step(&equirect, 254, 255) + step(&equirect, 0, 1));
    let cube = on_gpu(&with(&sky, "camera.projection=cubemap"), Still::new(64, 64));
    for (left, right) in [(4, 0), (0, 5), (5, 1), (1, 4)].map(|(left, right)| (64 * left + 63, 64 * right)) {
        assert!(step(&cube, left, right) < step(&cube, left - 1, left) + step(&cube, right, right + 1));
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.png");
    std::fs::write(&path, "old").unwrap();
    let full_disk =
        write_whole(&path, |out| Ok(out.write_all(&[0; 100_000]).and(Err(std::io::ErrorKind::StorageFull.into()))?));
    assert!(full_disk.unwrap_err().to_string().contains("old.png"));
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".to_vec(), 1));
}

#[test]
fn an_exposed_sun_and_moon_fit_a_half_float_and_keep_their_energy() {
    let folder = tempfile::tempdir().unwrap();
    for body in
        ["sun.azimuth=0 sun.elevation=20", "sun.elevation=-40 moon.azimuth=0 moon.elevation=20 camera.exposure=3"]
    {
        let (scene, still) = (scene(&format!("camera.fov=4 {body}")), Still::new(64, 64));
        let unlimited = on_gpu(&scene, still);
        assert!(unlimited.pixels[brightest(&unlimited.pixels)].y * unlimited.exposure > 65_504.0, "{body}");
        for name in ["a.exr", "a.hdr"] {
            let picture = export(&folder.path().join(name), &scene, still);
            assert!(picture.pixels.iter().all(|pixel| pixel.max_element() * picture.exposure < 65_504.0), "{body}");
            assert_near(mean(&picture), mean(&unlimited), 0.03);
        }
    }
    let headers = exr::meta::MetaData::read_from_file(folder.path().join("a.exr"), true).unwrap().headers;
    assert_eq!(headers[0].shared_attributes.chromaticities.unwrap().green, exr::math::Vec2(0.3, 0.6));
}
