//! The settings that we know: their keys, what each may hold, and their defaults.

use std::sync::LazyLock;

use serde_json::Value;

use super::tree::{self, Path};
use super::{Error, Result, invalid};
use crate::event::redact::has_secret;
use crate::event::text::{excerpt, joined, parse_switch};

const TABLE: &str = include_str!("../../data/preferences/settings.tsv");
/// Sections in which any name may be set, two levels down.
const OPEN: [&str; 3] = ["learnedPreferences", "skillSpecificPreferences", "projectContext"];
const MAX_VALUE: usize = 500;

static KNOWN: LazyLock<Vec<Setting>> = LazyLock::new(|| all().collect());

#[derive(Debug, Clone, Copy)]
pub struct Setting {
    pub key: &'static str,
    kind: &'static str,
    default: &'static str,
    pub sentence: &'static str,
}

pub fn all() -> impl Iterator<Item = Setting> {
    TABLE.lines().skip(1).map(|line| {
        let mut cells = line.split('\t');
        let [key, kind, default, sentence] = std::array::from_fn(|_| cells.next().unwrap_or_default());
        Setting { key, kind, default, sentence }
    })
}

pub fn find(path: &[impl AsRef<str>]) -> Option<Setting> {
    KNOWN.iter().copied().find(|setting| {
        let mut parts = setting.key.split('.');
        path.first().is_some_and(|section| setting.key.starts_with(section.as_ref()))
            && path.iter().all(|key| parts.next().is_some_and(|part| part == "*" || part == key.as_ref()))
            && parts.next().is_none()
    })
}

pub fn default(path: &[impl AsRef<str>]) -> Value {
    find(path).map_or(Value::Null, |setting| setting.default())
}

/// The value at `path` as it stands, or the default where none is set.
pub fn or_default(tree: &Value, path: &[impl AsRef<str>]) -> Value {
    Some(tree::get(tree, path).clone()).filter(|value| !value.is_null()).unwrap_or_else(|| default(path))
}

/// The value at a known key if it is valid, or else the default.
pub fn read(tree: &Value, key: &str) -> Value {
    let path = tree::path(key);
    let Some(setting) = find(&path) else { return Value::Null };
    setting.accept(tree::get(tree, &path)).unwrap_or_else(|| setting.default())
}

pub fn is_on(tree: &Value, key: &str) -> bool {
    read(tree, key) == true
}

pub fn number(tree: &Value, key: &str) -> f64 {
    read(tree, key).as_f64().unwrap_or_default()
}

/// The path that `key` names. The end of a known key is enough, and keys in `known` may hold dots.
pub fn resolve(key: &str, known: &Value) -> Path {
    let plain = |text: &str| text.to_lowercase().replace(['-', '_'], "");
    let wanted = plain(key);
    let ends = [format!(".{wanted}"), format!(".{wanted}level")];
    let is_meant = |key: &&str| ends.iter().any(|end| format!(".{}", plain(key)).ends_with(end));
    let meant: Vec<_> = all().map(|setting| setting.key).filter(|key| !key.contains('*')).filter(is_meant).collect();
    if let [only] = meant[..]
        && known.get(key).is_none()
    {
        return tree::path(only);
    }
    let (mut path, mut node, mut rest) = (Path::new(), known, key);
    loop {
        let ends = rest.match_indices('.').map(|(at, _)| at).chain([rest.len()]);
        let end = ends.clone().rfind(|&end| node.get(&rest[..end]).is_some()).or(ends.min()).unwrap_or_default();
        node = &node[&rest[..end]];
        path.push(rest[..end].into());
        match rest.get(end + 1..) {
            Some(more) => rest = more,
            None => return path,
        }
    }
}

/// What the user typed, as the type that the setting has or that its `current` value has.
pub fn parse(path: &[String], typed: &str, current: &Value) -> Result<Value> {
    let key = excerpt(&path.join("."), 120);
    let is_name = |part: &String| !part.is_empty() && part.len() <= 64 && !tree::is_comment(part);
    let is_plain = !(current.is_null() || current.is_object() || tree::items(current).iter().any(Value::is_object));
    let inferred = |kind| Setting { key: "", kind, default: "null", sentence: "" };
    let setting = match (find(path), current) {
        _ if !path.iter().all(is_name) => return Err(unknown(&key)),
        (Some(setting), _) => setting,
        (None, Value::Object(_)) => return Err(unknown(&key)),
        (None, _) if !is_open(path) && !is_plain => return Err(unknown(&key)),
        (None, Value::Bool(_)) => inferred("switch"),
        (None, Value::Number(_)) => inferred("number"),
        (None, Value::Array(_)) => inferred("list"),
        (None, Value::String(_)) => inferred("text"),
        (None, _) => inferred("any"),
    };
    if typed.chars().count() > MAX_VALUE {
        return invalid(format!("{key} takes at most {MAX_VALUE} characters"));
    }
    if has_secret(typed) {
        return invalid(format!("the value for {key} looks like a secret, and preferences are stored as plain text"));
    }
    setting.parse(typed).ok_or_else(|| setting.refusal(&key, &excerpt(typed, 60)))
}

/// Whether `path` is one that users and skills name themselves.
pub fn is_open(path: &[String]) -> bool {
    match path {
        [section, _, _] => OPEN.contains(&section.as_str()),
        [section, _, _, last] => section == OPEN[0] && last == "preference",
        _ => false,
    }
}

pub fn unknown(key: &str) -> Error {
    let section = key.split('.').next().unwrap_or_default().to_lowercase();
    let near: Vec<_> =
        all().map(|setting| setting.key).filter(|known| known.to_lowercase().starts_with(&section)).take(8).collect();
    let hint =
        if near.is_empty() { "`prefs keys` lists them".into() } else { format!("there are {}", near.join(", ")) };
    Error::Unknown(format!("there is no setting `{}`; {hint}", excerpt(key, 120)))
}

/// Takes out the values that their settings do not allow, and says what was wrong with each.
pub fn drop_invalid(tree: &mut Value) -> Vec<Error> {
    let judge = |(path, value): (Path, &Value)| {
        // A rate is held within its range wherever it is read.
        let setting = (!super::learn::is_statistic(&path)).then(|| find(&path))??;
        let verdict =
            setting.accept(value).ok_or_else(|| setting.refusal(&path.join("."), &excerpt(&value.to_string(), 60)));
        (verdict.as_ref() != Ok(value)).then_some((path, verdict))
    };
    let mut faults = Vec::new();
    // Most of a year's file is in sections of counts, which hold no setting.
    let has_settings = |(section, _): &(&String, &Value)| KNOWN.iter().any(|setting| setting.key.starts_with(*section));
    let leaves = tree::members(tree).filter(has_settings).flat_map(|(section, value)| tree::leaves_at(section, value));
    for (path, verdict) in leaves.filter_map(judge).collect::<Vec<_>>() {
        match verdict {
            Ok(value) => tree::put(tree, &path, value),
            Err(fault) => {
                tree::remove(tree, &path);
                faults.push(fault);
            }
        }
    }
    faults
}

impl Setting {
    pub fn default(&self) -> Value {
        serde_json::from_str(self.default).unwrap_or_default()
    }

    pub fn allowed(&self) -> String {
        match self.kind {
            "switch" => "true or false".into(),
            "percent" => "a number from 0 to 100".into(),
            "rate" => "a number from 0 to 1".into(),
            "count" => "a whole number from 1 to 100000".into(),
            "number" => "a number".into(),
            "list" => "a list, with commas".into(),
            "text" | "any" => "text".into(),
            names => format!("one of {}", joined(names.split('|'), ", ")),
        }
    }

    fn refusal(&self, key: &str, given: &str) -> Error {
        Error::Invalid(format!("{key} must be {}, not `{given}`", self.allowed()))
    }

    fn parse(&self, typed: &str) -> Option<Value> {
        let word = typed.trim().to_lowercase();
        let value = match self.kind {
            "switch" => parse_switch(&word)?.into(),
            "percent" => parse_number(word.trim_end_matches('%'))?,
            "rate" | "count" | "number" => parse_number(&word)?,
            "list" if word.starts_with('[') => serde_json::from_str(typed).ok()?,
            "list" => typed.split(',').map(str::trim).filter(|item| !item.is_empty()).collect(),
            "any" => serde_json::from_str::<Value>(typed)
                .ok()
                .filter(|value| !value.is_object() && !value.is_null())
                .unwrap_or(typed.into()),
            _ => typed.into(),
        };
        self.accept(&value)
    }

    /// The value in its proper spelling, if it is allowed.
    fn accept(&self, value: &Value) -> Option<Value> {
        let within = |most: f64| value.as_f64().is_some_and(|number| (0.0..=most).contains(&number));
        let is_allowed = match self.kind {
            "switch" => value.is_boolean(),
            "percent" => within(100.0),
            "rate" => within(1.0),
            "count" => value.as_u64().is_some_and(|count| (1..=100_000).contains(&count)),
            "number" => value.is_number(),
            "list" => value.is_array(),
            "text" => value.is_string(),
            "any" => true,
            names => {
                let given = value.as_str()?.trim();
                return names.split('|').find(|name| name.eq_ignore_ascii_case(given)).map(Value::from);
            }
        };
        is_allowed.then(|| value.clone())
    }
}

pub fn parse_number(word: &str) -> Option<Value> {
    word.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(tree::number)
}
