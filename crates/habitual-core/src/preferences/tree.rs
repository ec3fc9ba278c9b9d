//! Paths into a JSON tree. A key that starts with `_` or `$` is a comment, and null means "not set".

use chrono::SecondsFormat;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::event::text::{excerpt, joined};
use crate::event::{Time, push_bounded};

pub type Path = Vec<String>;

/// One value that two trees disagree on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub path: Path,
    pub from: Value,
    pub to: Value,
}

pub fn path(dotted: &str) -> Path {
    dotted.split('.').map(String::from).collect()
}

pub fn is_comment(key: &str) -> bool {
    key.starts_with(['_', '$'])
}

pub fn get<'a>(tree: &'a Value, path: &[impl AsRef<str>]) -> &'a Value {
    path.iter().fold(tree, |node, key| &node[key.as_ref()])
}

/// The place at `path`, made if need be.
pub fn entry<'a>(tree: &'a mut Value, path: &[impl AsRef<str>]) -> &'a mut Value {
    path.iter().fold(tree, |node, key| {
        if !node.is_object() {
            *node = json!({});
        }
        &mut node[key.as_ref()]
    })
}

pub fn put(tree: &mut Value, path: &[impl AsRef<str>], value: impl Into<Value>) {
    *entry(tree, path) = value.into();
}

/// Takes a value out, along with the objects that this leaves empty.
pub fn remove(tree: &mut Value, path: &[impl AsRef<str>]) -> Option<Value> {
    let (first, rest) = path.split_first()?;
    let (object, key) = (tree.as_object_mut()?, first.as_ref());
    if rest.is_empty() {
        return object.shift_remove(key);
    }
    let removed = remove(object.get_mut(key)?, rest)?;
    if object[key].as_object().is_some_and(Map::is_empty) {
        object.shift_remove(key);
    }
    Some(removed)
}

/// The list at `path`, made if need be.
pub fn list<'a>(tree: &'a mut Value, path: &[impl AsRef<str>]) -> &'a mut Vec<Value> {
    let place = entry(tree, path);
    if !place.is_array() {
        *place = json!([]);
    }
    place.as_array_mut().expect("just made a list")
}

/// Adds to the list at `path`, and drops the oldest beyond `most`.
pub fn push(tree: &mut Value, path: &[impl AsRef<str>], item: Value, most: usize) {
    push_bounded(list(tree, path), item, most);
}

/// Adds one to the number at `path`, and returns it.
pub fn bump(tree: &mut Value, path: &[impl AsRef<str>]) -> u64 {
    let place = entry(tree, path);
    let next = count(place).saturating_add(1);
    *place = next.into();
    next
}

pub fn count(value: &Value) -> u64 {
    value.as_f64().map_or(0, |number| number as u64)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An object's members that are set, without its comments.
pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten().filter(|(key, value)| !is_comment(key) && !value.is_null())
}

/// Every value that is set and is no object. A list is one value.
pub fn leaves(tree: &Value) -> Vec<(Path, &Value)> {
    members(tree).flat_map(|(key, value)| leaves_at(key, value)).collect()
}

/// The `leaves` that one member of a tree holds, or is.
pub fn leaves_at<'a>(key: &'a str, value: &'a Value) -> Vec<(Path, &'a Value)> {
    fn walk<'a>(key: &'a str, value: &'a Value, at: &mut Vec<&'a str>, found: &mut Vec<(Path, &'a Value)>) {
        at.push(key);
        match value {
            Value::Object(_) => members(value).for_each(|(key, value)| walk(key, value, at, found)),
            _ => found.push((at.iter().map(|key| key.to_string()).collect(), value)),
        }
        at.pop();
    }
    let mut found = Vec::new();
    walk(key, value, &mut Vec::new(), &mut found);
    found
}

/// Lays `over` on `base`: objects are merged, and anything else is replaced.
pub fn merge(base: &mut Value, over: &Value) {
    leaves(over).into_iter().for_each(|(path, value)| put(base, &path, value.clone()));
}

/// The tree without comments and without what is not set.
pub fn bare(tree: &Value) -> Value {
    let Value::Object(_) = tree else { return tree.clone() };
    let kept = members(tree).map(|(key, value)| (key.clone(), bare(value)));
    Value::Object(kept.filter(|(_, value)| !value.as_object().is_some_and(Map::is_empty)).collect())
}

/// Comments included, so that taking the differences back restores all.
pub fn differences(from: &Value, to: &Value) -> Vec<Difference> {
    fn walk(from: &Value, to: &Value, at: &mut Path, found: &mut Vec<Difference>) {
        if is_same(from, to) {
            return;
        }
        if ![from, to].iter().all(|side| side.is_object() || side.is_null()) {
            return found.push(Difference { path: at.clone(), from: from.clone(), to: to.clone() });
        }
        let added = to.as_object().into_iter().flat_map(Map::keys).filter(|key| from.get(key).is_none());
        for key in from.as_object().into_iter().flat_map(Map::keys).chain(added) {
            at.push(key.clone());
            walk(&from[key], &to[key], at, found);
            at.pop();
        }
    }
    let mut found = Vec::new();
    walk(from, to, &mut Vec::new(), &mut found);
    found
}

/// 80 and 80.0 are the same.
pub fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

/// A whole number stays one.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// A value as it would be typed: a text has no quotes.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// A value in one short line, for people.
pub fn show(value: &Value) -> String {
    match value {
        Value::Null => "(not set)".into(),
        Value::String(text) => excerpt(text, 200),
        Value::Array(items) if items.is_empty() => "(none)".into(),
        Value::Array(items) => excerpt(&joined(items.iter().take(50).map(show), ", "), 200),
        Value::Number(given) if given.is_f64() => given.as_f64().map(number).unwrap_or_default().to_string(),
        other => excerpt(&other.to_string(), 200),
    }
}

pub fn stamp(time: Time) -> Value {
    time.to_rfc3339_opts(SecondsFormat::Secs, true).into()
}

pub fn time(value: &Value) -> Option<Time> {
    value.as_str()?.parse().ok()
}

/// "72%"
pub fn percent(rate: f64) -> String {
    format!("{:.0}%", (rate * 100.0).round())
}
