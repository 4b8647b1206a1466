//! The binary: exit statuses, messages, frames and fallbacks.

use crate::support::*;
use image::AnimationDecoder;
use serde_json::Value;

#[test]
fn bad_input_exits_2_names_its_cause_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kept.png"), "old").unwrap();
    for (arguments, cause) in [
        ("-o kept.png --size 0x10", "size"),
        ("-o kept.png --size 16384x16384", "size"),
        ("-o kept.png --preset fiar", "did you mean `fair`"),
        ("-o kept.png --density -1", "from 0 to 100"),
        ("-o kept.png --set layer.3.height=5", "no such layer"),
        ("-o kept.png --set layer.0.map=absent.png", "absent.png"),
        ("-o kept.png --metar hello", "METAR"),
        ("-o kept.png --absolute", "exr"),
        ("-o kept.png --frames 5..5", "A < B"),
        ("-o kept.png absent.toml", "absent.toml"),
        ("-o sky.bmp", "extension"),
        ("-o sky.ktx2", "cubemap"),
        ("-o absent/sky.png", "absent"),
    ] {
        let output = run(folder.path(), &format!("render {arguments}"));
        assert!(output.status.code() == Some(2) && errors(&output).contains(cause), "{arguments}: {}", errors(&output));
    }
    assert_eq!(
        (std::fs::read(folder.path().join("kept.png")).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[test]
fn flags_apply_in_order_and_json_has_the_promised_keys() {
    let folder = tempfile::tempdir().unwrap();
    let json = |arguments: &str| {
        serde_json::from_str::<Value>(&output_of(folder.path(), &format!("{arguments} --json"))).unwrap()
    };
    let scene = json("scene --set layer.0.height=700 --height 500 --density 2 --time -5 --preset sheet");
    assert_eq!([&scene["layer"][0]["height"], &scene["layer"][0]["density"], &scene["time"]], [700.0, 2.0, -5.0]);
    let probe = json("probe --preset sheet --from -5,0,0 --dir -3,4,0");
    assert_eq!(probe["layers"][0]["t"], 2500.0);
    assert_eq!(json("probe --from 0,2,0 --to 0,3,0")["layers"][0]["hit"], false);
    let bench = json("bench --size 64x36 --frames 3");
    assert!(
        bench["wall_ms_median"].as_f64().unwrap() > 0.0 && bench["last_scene"].as_str().unwrap().contains("[[layer]]")
    );
    assert_eq!(json("compare --size 32x18 -o sheet.png")["passed"], true);
    assert_eq!(image::image_dimensions(folder.path().join("sheet.png")).unwrap(), (96, 18));
    assert_eq!(
        run(folder.path(), "compare --against trace --samples 1 --size 16x9 --tolerance 0.01%").status.code(),
        Some(1)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_only_a_plain_render_goes_on_and_with_no_display_the_error_points_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let bare = |arguments: &str| {
        command(folder.path())
            .args(arguments.split_whitespace())
            .env_clear()
            .env("WGPU_BACKEND", "metal")
            .output()
            .unwrap()
    };
    let plain = bare("render --size 8x8 -o sky.png");
    assert!(
        plain.status.success() && errors(&plain).lines().count() == 1 && errors(&plain).contains("mesa-vulkan-drivers")
    );
    for arguments in ["render --renderer gpu -o sky.png", "compare", "bench", "adapters"] {
        assert_eq!(bare(arguments).status.code(), Some(1), "{arguments}");
    }
    assert!(bare("").status.code() == Some(1) && errors(&bare("")).contains("cloudmarch render"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_gl_backend_draws_the_same_picture() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        command(folder.path()).args(["compare", "--size", "32x18"]).env("WGPU_BACKEND", "gl").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_frame_depends_only_on_its_number() {
    let folder = tempfile::tempdir().unwrap();
    let render =
        |rest: &str| output_of(folder.path(), &format!("render --size 33x19 --pass transmittance --fps 0.1 {rest}"));
    let pixels = |name: &str| image::open(folder.path().join(name)).unwrap().to_rgba8();
    render("--frames 0..3 -o all-####.png");
    render("--frames 2..3 -o one-%d.png");
    assert!(pixels("all-0002.png") == pixels("one-2.png") && pixels("all-0000.png") != pixels("one-2.png"));
    let open = |name: &str| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    render("--frames 0..3 -o film.png");
    render("--frames 0..3 -o film.gif");
    let film = image::codecs::png::PngDecoder::new(open("film.png"))
        .unwrap()
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(*film[2].buffer(), pixels("one-2.png"));
    assert_eq!(image::codecs::gif::GifDecoder::new(open("film.gif")).unwrap().into_frames().count(), 3);
}
