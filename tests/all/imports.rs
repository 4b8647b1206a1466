//! Imports run one way: each folder uses only those before it, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Folders that share a rank may not use each other.
const RANKS: &[&[&str]] = &[
    &["error", "rust", "given"],
    &["maths", "bindings"],
    &["scene"],
    &["camera", "atmosphere"],
    &["medium"],
    &["lighting"],
    &["frame"],
    &["cpu", "trace", "gpu"],
    &["fit"],
    &["export"],
    &["viewer"],
    &["cli"],
];

type Module = Vec<String>;

fn sources(root: &Path, module: Module, found: &mut BTreeMap<Module, String>) {
    for entry in std::fs::read_dir(module.iter().fold(root.to_owned(), |path, part| path.join(part))).unwrap() {
        let path = entry.unwrap().path();
        let inner = [&module[..], &[path.file_stem().unwrap().to_str().unwrap().into()]].concat();
        if path.is_dir() {
            sources(root, inner, found);
        } else if path.extension().is_some_and(|ending| ending == "rs" || ending == "wgsl") {
            found.insert(inner, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// The paths that a file names outside its comments and tests, from the root.
fn named(module: &Module, text: &str) -> BTreeSet<Module> {
    let lines = text.split("\nmod tests {").next().unwrap().lines();
    let code = lines
        .flat_map(|line| line.split("//").next().unwrap().split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
    let absolute = |word: &str| {
        let mut parts = word.split("::").filter(|part| !part.is_empty()).map(String::from);
        match parts.next()?.as_str() {
            "crate" | "package" => Some(parts.collect()),
            "super" => Some(module[..module.len() - 1].iter().cloned().chain(parts).collect()),
            _ => None,
        }
    };
    code.filter(|word| word.contains("::")).filter_map(absolute).collect()
}

fn check(folder: &str) {
    let mut files = BTreeMap::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), Vec::new(), &mut files);
    files.retain(|module, _| !["lib", "main", "tests"].contains(&module.last().unwrap().as_str()));
    let rank = |name: &str| RANKS.iter().position(|names| names.contains(&name));
    let mut imports = BTreeMap::new();
    for (module, text) in &files {
        let own = rank(&module[0]).unwrap_or_else(|| panic!("{module:?} has no rank"));
        for line in text.lines().filter_map(|line| line.strip_prefix("use crate::")) {
            let from_root = line.starts_with(|c: char| c == '{' || c.is_uppercase());
            let rest = line.replace("Error", "").replace("Result", "");
            assert!(!from_root || !rest.contains(char::is_alphabetic), "{module:?} hides the folder of {line}");
        }
        let paths = named(module, text);
        for path in paths.iter().filter(|path| path.first().is_some_and(|first| *first != module[0])) {
            assert!(rank(&path[0]).is_none_or(|theirs| theirs < own), "{module:?} imports {path:?}");
        }
        let is_named = |file: &&Module| *file != module && paths.iter().any(|path| path.starts_with(file));
        imports.insert(module, files.keys().filter(is_named).collect::<Vec<_>>());
    }
    assert!(imports.values().flatten().count() > files.len());
    // Taking away the files that import nothing which is left ends with only those in or over a circle.
    while let Some(&leaf) =
        imports.iter().find(|(_, used)| !used.iter().any(|file| imports.contains_key(file))).map(|pair| pair.0)
    {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "there is a circle among {:?}", imports.keys());
}

#[test]
fn the_rust_imports_run_one_way() {
    check("src");
}

#[test]
fn the_shaders_imports_run_one_way() {
    check("shaders");
}
