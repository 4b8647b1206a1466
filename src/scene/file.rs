//! The scene as TOML text.

use super::field::number;
use super::keyframe::Keyframe;
use super::keys::Entry;
use super::paths::{located, relative};
use super::types::Scene;
use crate::{Error, Result};
use std::io::Read;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value as Toml};

const FORMAT_VERSION: i64 = 1;
const MAX_BYTES: u64 = 4 << 20;
const NOT_UTF8: &str = "it is not UTF-8 text; save it with the encoding UTF-8";

/// Turns nested tables into dotted keys, lower case, with each `kind` ahead of the keys that depend on it.
fn flatten(prefix: &str, table: &Table, entries: &mut Vec<(String, Toml)>) {
    let (kinds, rest): (Vec<_>, Vec<_>) = table.iter().partition(|(name, _)| name.eq_ignore_ascii_case("kind"));
    for (name, toml) in kinds.into_iter().chain(rest) {
        let key = format!("{prefix}{}", name.to_lowercase());
        match toml {
            Toml::Table(inner) => flatten(&format!("{key}."), inner, entries),
            _ => entries.push((key, toml.clone())),
        }
    }
}

fn flattened(key: &str, toml: &Toml) -> Result<Vec<(String, Toml)>> {
    let mut entries = Vec::new();
    flatten("", toml.as_table().ok_or_else(|| Error::key(key, "expected a table"))?, &mut entries);
    let repeated =
        entries.iter().enumerate().take(1000).find(|(at, entry)| entries[..*at].iter().any(|e| e.0 == entry.0));
    match repeated {
        Some((_, (name, _))) => Err(Error::key(format!("{key}.{name}").trim_start_matches('.'), "is given twice")),
        None => Ok(entries),
    }
}

fn insert(table: &mut Table, key: &str, toml: Toml) {
    match key.split_once('.') {
        Some((outer, rest)) => {
            if let Toml::Table(inner) = table.entry(outer).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, toml);
            }
        }
        None => drop(table.insert(key.into(), toml)),
    }
}

/// The byte at which a dotted key stands, or else the nearest table round it.
fn locate(text: &str, key: &str) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut offset) = (&root, None);
    for part in key.split('.') {
        let inner = match value {
            DeValue::Table(table) => {
                table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(part)).map(|e| e.1)
            }
            _ => part.parse::<usize>().ok().and_then(|index| value.get(index)),
        };
        let Some(inner) = inner else { break };
        (value, offset) = (inner.get_ref(), Some(inner.span().start));
    }
    offset
}

impl Scene {
    /// Reads a scene file. Files that it names are found relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&Self::read_text(path)?, path)
    }

    /// A scene file's text, for [`Scene::parse`] and [`Scene::revise`].
    pub fn read_text(path: &Path) -> Result<String> {
        let mut text = String::new();
        match std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text)) {
            Ok(_) => Ok(text),
            Err(problem) if problem.kind() == std::io::ErrorKind::InvalidData => Err(Error::unreadable(path, NOT_UTF8)),
            Err(problem) => Err(Error::unreadable(path, problem)),
        }
    }

    /// Reads a scene from TOML text. `path` names it in errors, and files are found relative to it.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if text.len() as u64 > MAX_BYTES {
            return Err(Error::unreadable(path, format!("a scene is at most {} MB", MAX_BYTES >> 20)));
        }
        // UTF-16 with no byte order mark is valid UTF-8, in which every other byte is zero.
        if text.contains('\0') {
            return Err(Error::unreadable(path, NOT_UTF8));
        }
        let at = |offset: Option<usize>, problem: String| Error::Line {
            file: path.display().to_string(),
            line: 1 + text.bytes().take(offset.unwrap_or(0)).filter(|&byte| byte == b'\n').count(),
            problem,
        };
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let offset = error.span().map(|span| span.start);
            let start = offset.and_then(|offset| text.get(..offset)?.rfind('\n')).map_or(0, |newline| newline + 1);
            let letters = text[start..].lines().next().unwrap_or("").trim().chars().take(80);
            // A stray carriage return or no-break space is the usual cause, and would not show.
            let visible = |letter: char| match letter {
                ' ' => " ".into(),
                _ if letter.is_whitespace() || letter.is_control() => letter.escape_default().to_string(),
                _ => letter.to_string(),
            };
            let line: String = letters.map(visible).collect();
            at(offset, format!("{}, in `{line}`", error.message()))
        })?;
        let mut scene = Self::from_table(table).map_err(|error| match &error {
            Error::Key { key, .. } => at(locate(text, key), error.to_string()),
            _ => error,
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        scene.files_mut().for_each(|file| *file = located(&folder.join(&file)));
        Ok(scene)
    }

    fn from_table(table: Table) -> Result<Self> {
        let mut scene = Scene::default();
        if table.keys().any(|name| name.eq_ignore_ascii_case("moon")) {
            scene.moon = Some(Default::default());
        }
        for (key, toml) in flattened("", &table.into())? {
            match (key.as_str(), &toml) {
                ("version", _) if number(&toml) == Some(FORMAT_VERSION as f64) => {}
                ("version", _) => {
                    return Err(Error::key(key, format!("this cloudmarch reads version {FORMAT_VERSION}, not {toml}")));
                }
                ("layer", Toml::Array(layers)) => {
                    for (index, layer) in layers.iter().enumerate() {
                        scene.read_layer(&format!("layer.{index}"), layer)?;
                    }
                }
                ("keyframe", Toml::Array(keyframes)) => {
                    for (index, keyframe) in keyframes.iter().enumerate() {
                        let key = format!("keyframe.{index}");
                        scene.keyframes.push(Keyframe::read(&key, &flattened(&key, keyframe)?)?);
                    }
                }
                _ => scene.assign(&key, &toml)?,
            }
        }
        scene.validate()?;
        Ok(scene)
    }

    fn read_layer(&mut self, key: &str, layer: &Toml) -> Result<()> {
        let entries = flattened(key, layer)?;
        if entries.first().is_none_or(|(name, _)| name != "kind") {
            return Err(Error::key(key, "needs a kind, such as kind = \"cumulus\""));
        }
        entries.iter().try_for_each(|(name, toml)| self.assign(&format!("{key}.{name}"), toml))
    }

    /// The grids and maps that the scene names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().flat_map(|layer| layer.file.iter().chain(&layer.map)).map(PathBuf::as_path)
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.layers.iter_mut().flat_map(|layer| layer.file.iter_mut().chain(&mut layer.map))
    }

    /// The complete scene, with the file's keys.
    pub fn to_table(&self) -> Table {
        let mut table = Table::from_iter([("version".into(), FORMAT_VERSION.into())]);
        for Entry { key, value, .. } in self.entries() {
            insert(&mut table, &key, value.to_toml());
        }
        if let Some(Toml::Table(layers)) = table.remove("layer") {
            table.insert("layer".into(), Toml::Array(layers.into_iter().map(|(_, layer)| layer).collect()));
        }
        let keyframes = self.keyframes.iter().map(|keyframe| {
            let mut table = Table::from_iter([("time".into(), keyframe.time.into())]);
            keyframe.values.iter().for_each(|(key, value)| insert(&mut table, key, value.to_toml()));
            Toml::Table(table)
        });
        if !self.keyframes.is_empty() {
            table.insert("keyframe".into(), Toml::Array(keyframes.collect()));
        }
        table
    }

    /// The complete scene as TOML text.
    pub fn to_toml(&self) -> String {
        self.to_table().to_string()
    }

    /// The text to save at `path`. Files are named relative to its folder, so that a project can move or be shared.
    pub fn to_toml_at(&self, path: &Path) -> String {
        self.relative_to(path).to_toml()
    }

    /// The scene with its files named as a scene file at `path` would name them.
    pub(super) fn relative_to(&self, path: &Path) -> Scene {
        let mut scene = self.clone();
        scene.files_mut().for_each(|file| *file = relative(file, path));
        scene
    }
}
