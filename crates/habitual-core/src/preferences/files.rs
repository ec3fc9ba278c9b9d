//! Preferences for a file or a pattern of files. The most specific one that speaks of an item decides.

use fast_glob::glob_match;
use serde::Serialize;
use serde_json::Value;

use super::learn::{Rate, update_rate};
use super::record::Feedback;
use super::settings;
use super::tree::{self, members};

pub const SECTION: &str = "fileContextPreferences";
pub const SWITCH: &str = "learning.fileContext";
/// Beyond this many files, the one that has gone longest without a decision is forgotten.
const MAX_FILES: usize = 150;

#[derive(Debug, Serialize)]
pub struct FilePreference<'a> {
    pub item: &'a str,
    pub pattern: &'a str,
    /// Null where only a rate was learned.
    pub preference: &'a Value,
    #[serde(flatten)]
    pub rate: Rate,
}

/// What holds for the file at `path`, which is relative to the project's root: one entry an item.
pub fn of<'a>(user: &'a Value, path: &str, counts: impl Fn(&FilePreference) -> bool) -> Vec<FilePreference<'a>> {
    let mut matching: Vec<_> = members(&user[SECTION])
        .filter_map(|(pattern, group)| Some((priority(pattern, path)?, pattern, group)))
        .collect();
    matching.sort_by_key(|(priority, pattern, _)| (*priority, std::cmp::Reverse(pattern.len())));
    let mut found = Vec::<FilePreference>::new();
    for preference in matching.into_iter().flat_map(|(_, pattern, group)| entries(pattern, group)).filter(counts) {
        if found.iter().all(|known| known.item != preference.item) {
            found.push(preference);
        }
    }
    found
}

pub fn all(user: &Value) -> impl Iterator<Item = FilePreference<'_>> {
    members(&user[SECTION]).flat_map(|(pattern, group)| entries(pattern, group))
}

fn entries<'a>(pattern: &'a str, group: &'a Value) -> impl Iterator<Item = FilePreference<'a>> {
    members(group).map(move |(item, record)| FilePreference {
        item,
        pattern,
        preference: if record.is_object() { &record["preference"] } else { record },
        rate: Rate::of(record),
    })
}

/// The file itself, then a glob with a folder, then a kind of file, then a folder.
pub fn priority(pattern: &str, path: &str) -> Option<u8> {
    let body = pattern.strip_prefix("./").unwrap_or(pattern).trim_start_matches('/');
    match () {
        _ if body == path => Some(0),
        _ if body.ends_with('/') => path.starts_with(body).then_some(3),
        _ if !body.contains(['*', '?', '[', '{']) => None,
        _ if body.contains('/') => glob_match(body, path).then_some(1),
        _ => glob_match(body, path.rsplit('/').next()?).then_some(2),
    }
}

/// A name that starts like a comment would never be read.
pub fn key(pattern: &str) -> String {
    if tree::is_comment(pattern) { format!("./{pattern}") } else { pattern.into() }
}

pub(super) fn learn(user: &mut Value, feedback: &Feedback) {
    let Some(file) = feedback.suggestion.file.as_deref().filter(|_| settings::is_on(user, SWITCH)) else { return };
    let key = key(file);
    let record = tree::entry(user, &[SECTION, &key, &feedback.suggestion.item]);
    if !record.is_object() && !record.is_null() {
        *record = serde_json::json!({"preference": record.take()});
    }
    update_rate(record, "samples", feedback);
    record["lastUsed"] = tree::stamp(feedback.at);

    if members(&user[SECTION]).count() > MAX_FILES {
        let learned = members(&user[SECTION])
            .filter(|(name, group)| **name != key && entries(name, group).all(|entry| entry.preference.is_null()));
        let oldest = learned.min_by_key(|(_, group)| members(group).map(|(_, it)| tree::text(&it["lastUsed"])).max());
        oldest.map(|(name, _)| name.clone()).and_then(|name| tree::remove(user, &[SECTION, &name]));
    }
}
