//! Saving a scene into the text that it came from, so that the file's comments and layout stay.

use super::keyframe::Keyframe;
use super::keys::{Entry, LAYER, entries_of};
use super::layer::Layer;
use super::types::Scene;
use super::value::Value;
use crate::{Error, Result};
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Dotted keys with their values.
type Values = Vec<(String, Value)>;

fn values(entries: Vec<Entry>) -> Values {
    entries.into_iter().map(|entry| (entry.key, entry.value)).collect()
}

fn value_of<'a>(values: &'a Values, key: &str) -> Option<&'a Value> {
    values.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// The file's own spelling of each step to a dotted key, if it has the key. A step in quotes may hold dots.
fn spelling(table: &dyn TableLike, key: &str) -> Option<Vec<String>> {
    table.iter().find_map(|(name, item)| match key.strip_prefix(&name.to_lowercase())? {
        "" => Some(vec![name.to_owned()]),
        rest => Some([vec![name.to_owned()], spelling(item.as_table_like()?, rest.strip_prefix('.')?)?].concat()),
    })
}

/// The table that holds the last of these steps, and that step.
fn holder<'a, 'b>(table: &'a mut dyn TableLike, steps: &'b [String]) -> Option<(&'a mut dyn TableLike, &'b str)> {
    let (last, outer) = steps.split_last()?;
    Some((outer.iter().try_fold(table, |table, step| table.get_mut(step)?.as_table_like_mut())?, last))
}

fn item_at<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut Item> {
    let steps = spelling(table, key)?;
    holder(table, &steps).and_then(|(table, name)| table.get_mut(name))
}

fn remove(table: &mut dyn TableLike, key: &str) {
    let steps = spelling(table, key).unwrap_or_default();
    holder(table, &steps).map(|(table, name)| table.remove(name));
}

/// A value as people write it: whole numbers have no decimal point.
fn written(toml: &toml::Value) -> toml_edit::Value {
    match toml {
        toml::Value::Float(number) if f64::from(*number as i32) == *number => (*number as i64).into(),
        toml::Value::Array(items) => toml_edit::Value::Array(items.iter().map(written).collect()),
        other => other.to_string().parse().unwrap_or_else(|_| other.to_string().into()),
    }
}

/// How a table that the file lacks is written.
#[derive(Clone, Copy, PartialEq)]
enum NewTables {
    WithHeaders,
    Dotted,
}

/// Gives a dotted key a value. One that is there keeps its place and the comments round it.
fn set(table: &mut dyn TableLike, key: &str, value: &Value, style: NewTables) {
    let mut value = written(&value.to_toml());
    if let Some(old) = item_at(table, key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        insert(table, key, value, style);
    }
}

fn insert(table: &mut dyn TableLike, key: &str, value: toml_edit::Value, style: NewTables) {
    let Some((outer, rest)) = key.split_once('.') else { return drop(table.insert(key, value.into())) };
    if item_at(table, outer).is_none() {
        let mut inner = Table::new();
        inner.set_dotted(style == NewTables::Dotted);
        table.insert(outer, inner.into());
    }
    match item_at(table, outer) {
        Some(Item::Table(inner)) => insert(inner, rest, value, NewTables::Dotted),
        Some(Item::Value(toml_edit::Value::InlineTable(inner))) => {
            // The space before the closing brace belongs to the last value, and would end up before a comma.
            if let Some((_, last)) = inner.iter_mut().last() {
                last.decor_mut().set_suffix("");
            }
            insert(inner, rest, value, NewTables::Dotted);
        }
        _ => {}
    }
}

/// Makes a table that gives `old` give `new`. A key that it leaves out has its value in `defaults`.
fn revise_table(table: &mut dyn TableLike, old: &Values, new: &Values, defaults: &Values, style: NewTables) {
    old.iter().filter(|(key, _)| value_of(new, key).is_none()).for_each(|(key, _)| remove(table, key));
    for (key, value) in new {
        let given = value_of(if spelling(table, key).is_some() { old } else { defaults }, key);
        if given != Some(value) {
            set(table, key, value, style);
        }
    }
}

/// For each new item, the old one that it most likely is. Pairs that share the most values are made first.
fn partners(old: &[Values], new: &[Values]) -> Vec<Option<usize>> {
    let mut partners = vec![None; new.len()];
    if old.len() == new.len() && old.iter().zip(new).filter(|(old, new)| old != new).count() <= 1 {
        return (0..new.len()).map(Some).collect();
    }
    // The first value is a layer's kind or a keyframe's time, which says more than all the rest.
    let likeness = |&(was, is): &(usize, usize)| {
        let shared = new[is].iter().filter(|entry| old[was].contains(entry)).count();
        (old[was].first() == new[is].first(), shared, std::cmp::Reverse(was.abs_diff(is)))
    };
    let mut pairs: Vec<_> = (0..old.len()).flat_map(|was| (0..new.len()).map(move |is| (was, is))).collect();
    pairs.sort_by_cached_key(|pair| std::cmp::Reverse(likeness(pair)));
    let mut taken = vec![false; old.len()];
    for (was, is) in pairs {
        if partners[is].is_none() && !std::mem::replace(&mut taken[was], true) {
            partners[is] = Some(was);
        }
    }
    partners
}

/// Makes the list of tables called `name`, which gives `old`, give `new`. `revise` is given each table with its old
/// values and its new index.
fn revise_list(
    root: &mut Table,
    name: &str,
    (old, new): (&[Values], &[Values]),
    revise: impl Fn(&mut dyn TableLike, &Values, usize),
) {
    if old == new {
        return;
    }
    if new.is_empty() {
        return remove(root, name);
    }
    if item_at(root, name).is_none() {
        root.insert(name, ArrayOfTables::new().into());
    }
    let (partners, nothing) = (partners(old, new), Values::new());
    let before = |index: usize| partners[index].map_or(&nothing, |was| &old[was]);
    match item_at(root, name) {
        Some(Item::ArrayOfTables(list)) => {
            let mut tables: Vec<Table> =
                partners.iter().map(|was| was.and_then(|was| list.get(was)).cloned().unwrap_or_default()).collect();
            // Tables are printed in the order of their places in the file, which must be the list's order.
            if !partners.iter().flatten().is_sorted() {
                tables.iter_mut().for_each(forget_place);
            }
            tables.iter_mut().enumerate().for_each(|(index, table)| revise(table, before(index), index));
            *list = tables.into_iter().collect();
        }
        Some(Item::Value(toml_edit::Value::Array(list))) => {
            let kept = |was: &Option<usize>| list.get((*was)?)?.as_inline_table().cloned();
            let mut tables: Vec<InlineTable> = partners.iter().map(|was| kept(was).unwrap_or_default()).collect();
            tables.iter_mut().enumerate().for_each(|(index, table)| revise(table, before(index), index));
            list.clear();
            tables.into_iter().for_each(|table| list.push_formatted(table.into()));
        }
        _ => {}
    }
}

fn forget_place(table: &mut Table) {
    table.set_position(None);
    table.iter_mut().filter_map(|(_, item)| item.as_table_mut()).for_each(forget_place);
}

fn layer_values(layer: &Layer) -> Values {
    values(entries_of("", LAYER, layer))
}

fn keyframe_values(keyframe: &Keyframe) -> Values {
    std::iter::once(("time".into(), keyframe.time.into())).chain(keyframe.values.iter().cloned()).collect()
}

fn revise_document(root: &mut Table, old: &Scene, new: &Scene) {
    if new.moon.is_none() {
        remove(root, "moon");
    }
    // With no table there is no moon, so a new one has no defaults to fall back on.
    let defaults = Scene { moon: old.moon.as_ref().map(|_| Default::default()), ..Scene::default() };
    let [was, is, defaults] =
        [old, new, &defaults].map(|scene| values(Scene { layers: Vec::new(), ..scene.clone() }.entries()));
    revise_table(root, &was, &is, &defaults, NewTables::WithHeaders);

    let [was, is] = [old, new].map(|scene| scene.layers.iter().map(layer_values).collect::<Vec<_>>());
    revise_list(root, "layer", (&was, &is), |table, was, index| {
        let defaults = layer_values(&Layer::new(new.layers[index].kind)).split_off(1);
        // A thin kind ignores a thickness, but the next kind may refuse it.
        if was.first() != is[index].first() {
            LAYER.iter().filter(|key| value_of(&is[index], key.name).is_none()).for_each(|key| remove(table, key.name));
        }
        revise_table(table, was, &is[index], &defaults, NewTables::Dotted);
    });

    let [was, is] = [old, new].map(|scene| scene.keyframes.iter().map(keyframe_values).collect::<Vec<_>>());
    revise_list(root, "keyframe", (&was, &is), |table, was, index| {
        revise_table(table, was, &is[index], &Values::new(), NewTables::Dotted);
    });
}

impl Scene {
    /// `text`, which is some scene file's, with the least change that makes it this scene when saved at `path`.
    /// Its comments, order, spelling and line ends stay.
    ///
    /// ```
    /// let text = "[[layer]]\nkind = 'cumulus'\nheight = 900  # as reported\n";
    /// let mut scene = cloudmarch::Scene::parse(text, "sky.toml")?;
    /// scene.layers[0].height = 950.0;
    /// assert_eq!(scene.revise(text, "sky.toml".as_ref())?, text.replace("900", "950"));
    /// # Ok::<(), cloudmarch::Error>(())
    /// ```
    pub fn revise(&self, text: &str, path: &Path) -> Result<String> {
        let old = Scene::parse(text, path)?;
        let mut document: DocumentMut = text.parse().map_err(|problem| Error::unreadable(path, problem))?;
        revise_document(&mut document, &old.relative_to(path), &self.relative_to(path));

        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let revised = document.to_string();
        let lines = revised.trim_start_matches(BYTE_ORDER_MARK).lines();
        Ok(lines.fold(mark.to_owned(), |text, line| text + line + line_end))
    }
}
