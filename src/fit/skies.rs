//! Random skies, and the path tracer's pictures of them.

use crate::frame::settings::Still;
use crate::frame::sky::Sky;
use crate::maths::functions::LUMA;
use crate::maths::random::Random;
use crate::scene::{Kind, Layer, Scene};
use glam::{DVec3, UVec2};
use std::ops::ControlFlow;
use std::path::Path;

pub const SIZE: UVec2 = UVec2::new(48, 24);
const PATHS: u32 = 64;
const KINDS: [Kind; 9] = [
    Kind::Cumulus,
    Kind::Stratocumulus,
    Kind::Stratus,
    Kind::Nimbostratus,
    Kind::Cumulonimbus,
    Kind::Altocumulus,
    Kind::Altostratus,
    Kind::Cirrostratus,
    Kind::Sheet,
];

/// Sky number `index`. Odd rounds of the genera have air and droplets. Even ones are in a vacuum, with a smooth phase
/// function, where no haze hides an error and the tracer has little noise.
pub fn random_sky(index: usize) -> Scene {
    let mut random = Random::new(index as u64);
    let mut between = |low: f64, high: f64| low + (high - low) * f64::from(random.unit());
    let mut layer = Layer::new(KINDS[index % KINDS.len()]);
    layer.height *= between(0.6, 1.7);
    layer.thickness *= if layer.kind == Kind::Cumulus { between(0.5, 3.0) } else { between(0.55, 1.4) };
    layer.coverage = (layer.coverage * between(0.6, 1.4)).min(1.0);
    let mut scene = Scene { seed: index as u32, ..Scene::default() };
    scene.world.atmosphere = index / KINDS.len() % 2 == 1;
    layer.anisotropy = (!scene.world.atmosphere).then_some(0.85);
    let is_above = between(0.0, 1.0) < 0.3;
    scene.camera.position =
        DVec3::Y * if is_above { layer.height + layer.thickness + between(500.0, 3000.0) } else { 2.0 };
    scene.camera.pitch = between(20.0, 40.0) * if is_above { -1.0 } else { 1.0 };
    scene.camera.fov = 40.0;
    // The sun stays out of view, since its aureole is the tracer's noisiest part.
    scene.sun.azimuth = scene.camera.heading + between(50.0, 310.0);
    (scene.sun.elevation, scene.sun.disc) = (5.0 + 65.0 * between(0.0, 1.0).powf(1.5), false);
    (scene.world.haze, scene.world.ground_albedo) =
        (0.02 + between(0.0, 1.0).powi(3), DVec3::splat(0.03 + 0.7 * between(0.0, 1.0).powi(3)));
    Scene { layers: vec![layer], ..scene }
}

/// The tracer's luminance of each pixel. It is kept under `target`, which must be cleared when a shape changes.
pub fn traced(index: usize, sky: &Sky) -> Vec<f32> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/fit");
    let file = folder.join(format!("{index}.f32"));
    if !file.exists() {
        let still = Still { samples: PATHS, ..Still::new(SIZE.x, SIZE.y) };
        let picture = crate::trace::render(sky, &still, &mut |_| ControlFlow::Continue(())).unwrap();
        let luminance: Vec<f32> = picture.pixels.iter().map(|pixel| pixel.dot(LUMA)).collect();
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(&file, bytemuck::cast_slice(&luminance)).unwrap();
    }
    bytemuck::pod_collect_to_vec(&std::fs::read(file).unwrap())
}
