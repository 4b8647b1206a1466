//! Commands that could destroy a file, keep a wrong one, leak a path, or leave litter.

use crate::support::*;
use cloudmarch::export::open_scene;
use cloudmarch::glam::{UVec3, Vec3};
use cloudmarch::{Grid, Sky, Still};
use std::ops::ControlFlow;
use std::path::Path;

/// A folder with a scene, its map and its grid.
fn project(folder: &Path) {
    image::GrayImage::from_pixel(4, 4, [255].into()).save(folder.join("map-1.png")).unwrap();
    let grid = Grid { size: UVec3::ONE, low: Vec3::ZERO, high: Vec3::ONE, values: vec![0.1] };
    grid.write(std::fs::File::create(folder.join("box.vol")).unwrap()).unwrap();
    let text = "[[layer]]\nkind = 'cumulus'\nmap = 'map-1.png'\n[[layer]]\nkind = 'grid'\nfile = 'box.vol'";
    std::fs::write(folder.join("sky.toml"), text).unwrap();
}

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    project(folder.path());
    std::fs::hard_link(folder.path().join("map-1.png"), folder.path().join("link.png")).unwrap();
    output_of(folder.path(), "render sky.toml --size 4x4 --pass depth -o picture.png");
    let contents =
        || ["map-1.png", "box.vol", "picture.png"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    let before = contents();
    for arguments in [
        "render sky.toml -o ./map-1.png",
        "render sky.toml -o link.png",
        "render sky.toml --frames 0..3 -o map-#.png",
        "render sky.toml --frames 0..3 -o map-1.png",
        "render picture.png --seed 3 -o picture.png",
        "compare sky.toml -o map-1.png",
        "bench sky.toml -o map-1.png",
        "export-volume sky.toml --from 0,0,0 --to 9,9,9 -o box.vol",
    ] {
        let output = run(folder.path(), arguments);
        assert!(output.status.code() == Some(2) && errors(&output).contains("read from it"), "{arguments}");
    }
    assert!(contents() == before && !folder.path().join("map-0.png").exists());
}

#[test]
fn a_rerun_skips_finished_frames_redraws_damaged_ones_and_refuses_others_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    for format in ["png", "exr", "jpg", "hdr", "gif", "ktx2"] {
        let render = |rest: &str| {
            let view = "--renderer cpu --set camera.projection=cubemap --frames 0..3 --skip-existing";
            run(folder.path(), &format!("render {view} -o f-%02d.{format} {rest}"))
        };
        let usual = "--size 8x8 --pass transmittance";
        let file = |frame: usize| folder.path().join(format!("f-0{frame}.{format}"));
        let frames = || [0, 1, 2].map(|frame| std::fs::read(file(frame)).unwrap());
        assert!(errors(&render(usual)).contains("skipped 0 of 3"));
        let whole = frames();

        std::fs::write(file(0), "").unwrap();
        std::fs::write(file(2), &whole[2][..whole[2].len() - 60]).unwrap();
        assert!(errors(&render(usual)).contains("skipped 1 of 3") && frames() == whole, "{format}");
        for other in [&format!("{usual} --seed 99"), "--size 9x9 --pass transmittance", "--size 8x8 --pass shadow"] {
            assert!(render(other).status.code() == Some(2) && frames() == whole, "{format} {other}");
        }
    }
}

#[test]
fn a_picture_in_another_folder_names_its_files_relatively_and_moves_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("private"), folder.path().join("shared"));
    std::fs::create_dir_all(old.join("renders")).unwrap();
    project(&old);
    output_of(&old, "render sky.toml --size 4x4 --pass depth -o renders/a.exr");
    output_of(&old, "render renders/a.exr --size 4x4 --pass depth -o renders/b.png");
    std::fs::rename(&old, &new).unwrap();
    for picture in ["renders/a.exr", "renders/b.png"].map(|name| new.join(name)) {
        assert!(!String::from_utf8_lossy(&std::fs::read(&picture).unwrap()).contains("private"));
        assert_eq!(open_scene(&picture).unwrap(), open_scene(&new.join("sky.toml")).unwrap());
    }
}

#[cfg(unix)]
fn wait_for_a_partial_file(folder: &Path, child: &mut std::process::Child, longer_than: u64) -> u64 {
    loop {
        let lengths = folder.read_dir().unwrap().flatten().flat_map(|file| file.metadata()).map(|file| file.len());
        if let Some(length) = lengths.max().filter(|&length| length > longer_than) {
            return length;
        }
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

#[test]
#[cfg(unix)]
fn a_signal_leaves_no_partial_file_and_nohup_is_respected() {
    let endless = "render --size 64x64 --renderer cpu --pass depth --frames 0..900000 -o film.gif";
    for name in ["INT", "TERM", "HUP"] {
        let folder = tempfile::tempdir().unwrap();
        let mut shell = std::process::Command::new("sh");
        let ignoring = if name == "TERM" { "trap '' HUP;" } else { "" };
        shell.args(["-c", &format!("{ignoring} exec \"$0\" {endless}"), env!("CARGO_BIN_EXE_cloudmarch")]);
        let mut child = shell.current_dir(folder.path()).spawn().unwrap();
        let length = wait_for_a_partial_file(folder.path(), &mut child, 0);
        if !ignoring.is_empty() {
            signal(&child, "HUP");
            wait_for_a_partial_file(folder.path(), &mut child, length + 20_000);
        }
        signal(&child, name);
        assert_eq!((child.wait().unwrap().code(), folder.path().read_dir().unwrap().count()), (Some(1), 0), "{name}");
    }
}

#[test]
fn the_tracer_can_be_stopped_inside_a_tile_that_would_take_days() {
    let sky = Sky::new(&scene("layer.0.kind=uniform layer.0.optical_depth=1000")).unwrap();
    let still = Still { samples: 1 << 20, ..Still::new(8, 8) };
    let stop_once_begun = &mut |share| if share > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(matches!(cloudmarch::trace::render(&sky, &still, stop_once_begun), Err(cloudmarch::Error::Interrupted)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_driver_reset_is_a_plain_error() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (submit, arguments) in
        [(1, "render --size 8x8 -o a.png"), (5, "render --size 8x8 -o a.png"), (3, "bench --size 8x8")]
    {
        let output =
            command_with_reset(folder.path(), loader.path(), submit).args(arguments.split(' ')).output().unwrap();
        let said = errors(&output);
        assert!(output.status.code() == Some(1) && said.contains("lost") && !said.contains("panicked"), "{said}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
