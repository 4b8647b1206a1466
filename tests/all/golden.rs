//! Small pictures of every preset and pass, which no change may alter unless it means to.
//! `CLOUDMARCH_REDRAW=1 scripts/test golden` draws them again.

use crate::support::*;
use cloudmarch::scene::PRESETS;
use cloudmarch::{Pass, Quality, Scene, Still};

/// The mean difference allowed, out of 255. Drivers round and filter a little differently.
const TOLERANCE: f32 = 0.4;

fn cases() -> Vec<(String, Scene, Pass)> {
    let presets = PRESETS.iter().map(|preset| (preset.name.into(), Scene::preset(preset.name).unwrap(), Pass::Color));
    let above = Scene::preset("above").unwrap();
    let passes = Pass::ALL[1..].iter().map(|&pass| (format!("pass-{}", pass.name()), above.clone(), pass));
    let mut mixed = scene(
        "camera.position=0,900,3000 world.visibility=9000 world.obscuration=dust layer.0.kind=grid layer.1.kind=stratocumulus \
         layer.1.height=2200 layer.1.precipitation=1 layer.1.region=[[-5000,0],[0,-6000],[0,0]] layer.2.kind=uniform \
         layer.2.height=5000 layer.2.optical_depth=0.5",
    );
    mixed.layers[0].file = Some(data("cumulus_b.vol"));
    presets.chain(passes).chain([("mixed".into(), mixed, Pass::Color)]).collect()
}

#[test]
fn the_pictures_are_as_they_were() {
    let mut changed = Vec::new();
    for (name, scene, pass) in cases() {
        let picture = on_gpu(&scene, Still { pass, quality: Quality::Ultra, ..Still::new(64, 36) }).to_rgba8();
        let file = data(&format!("golden/{name}.png"));
        if std::env::var_os("CLOUDMARCH_REDRAW").is_some() {
            picture.save(&file).unwrap();
        }
        let golden = image::open(file).unwrap().to_rgba8();
        let difference = byte_difference(&picture, &golden);
        if difference > TOLERANCE {
            for (image, which) in [(picture, "now"), (golden, "golden")] {
                image.save(format!("{}/{name}-{which}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
            }
            changed.push((name, difference));
        }
    }
    assert!(changed.is_empty(), "{changed:?}; both pictures of each are in {}", env!("CARGO_TARGET_TMPDIR"));
}
