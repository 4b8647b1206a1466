//! The manual's examples, run small, and its scene reference.

use crate::support::*;
use cloudmarch::Scene;
use cloudmarch::scene::{PRESETS, keys};
use std::path::Path;

fn pages() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths: Vec<_> = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.push(root.join("README.md"));
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let fence = format!("{language}\n");
    pages()
        .iter()
        .flat_map(|page| {
            page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&fence)).map(String::from)
        })
        .collect()
}

#[test]
fn every_scene_in_the_manual_opens() {
    assert!(!blocks("toml").is_empty());
    for block in blocks("toml").iter().filter(|block| !block.contains("[dependencies]")) {
        Scene::parse(block, "manual.toml").unwrap();
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    let folder = tempfile::tempdir().unwrap();
    let mut count = 0;
    for line in blocks("sh").concat().replace("\\\n", " ").lines().filter(|line| line.starts_with("cloudmarch ")) {
        let mut words = shlex::split(line).unwrap().split_off(1);
        if !["render", "compare", "bench", "probe", "scene", "export-volume", "completions"]
            .contains(&words[0].as_str())
        {
            continue;
        }
        let small =
            [("--size", "8x8"), ("--frames", if words[0] == "bench" { "1" } else { "0..2" }), ("--samples", "256")];
        for (flag, value) in small.into_iter().filter(|_| line.split(' ').nth(1) != Some("export-volume")) {
            match words.iter().position(|word| word == flag) {
                Some(at) => words[at + 1] = value.into(),
                None if flag == "--size" && ["render", "compare", "bench"].contains(&words[0].as_str()) => {
                    words.extend([flag.into(), value.into()])
                }
                None => {}
            }
        }
        let redirect = words.iter().position(|word| word == ">").map(|at| words.split_off(at).remove(1));
        let output = command(folder.path()).args(&words).output().unwrap();
        // At this size the tracer's noise may be past any tolerance.
        assert!(
            output.status.success() || (line.contains("--against trace") && !output.stdout.is_empty()),
            "{line}: {output:?}"
        );
        redirect.into_iter().for_each(|file| std::fs::write(folder.path().join(file), &output.stdout).unwrap());
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn the_manual_has_every_key_and_preset() {
    fn names<T>(keys: &[keys::Key<T>]) -> Vec<&'static str> {
        keys.iter().map(|key| key.name).collect()
    }
    let (manual, presets) = (pages().concat(), PRESETS.iter().map(|preset| preset.name).collect());
    let tables = [
        names(keys::SCENE),
        names(keys::CAMERA),
        names(keys::SUN),
        names(keys::MOON),
        names(keys::WORLD),
        names(keys::WIND),
        names(keys::LAYER),
        presets,
    ];
    tables.concat().iter().for_each(|name| assert!(manual.contains(&format!("`{name}`")), "{name}"));
}
