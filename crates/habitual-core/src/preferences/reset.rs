//! Forgetting what was learned: of one item, of a category, of a file, or all of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::learn::{self, BESIDE, EVENTS, NEVER, SECTION, SKIPS};
use super::tree::{self, members};
use super::{Error, Result, adapt, files, usage};
use crate::event::text::{counted, excerpt};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reset {
    /// An item or a category, by its name.
    Name(String),
    Item {
        category: String,
        item: String,
    },
    File(String),
    /// The log of decisions and the statistics. Rates and settings stay.
    History,
}

impl Reset {
    /// Returns what was done.
    pub fn apply(&self, user: &mut Value) -> Result<String> {
        let before = user.clone();
        let (line, name) = match self {
            Reset::Name(name) => match name.split_once(['.', '/']) {
                Some((category, item)) => (forget_item(user, Some(category), item), name),
                None if is_category(user, name) => (forget_category(user, name), name),
                None => (forget_item(user, None, name), name),
            },
            Reset::Item { category, item } => (forget_item(user, Some(category), item), item),
            Reset::File(pattern) => {
                let removed = tree::remove(user, &[files::SECTION, pattern]).unwrap_or_default();
                (
                    format!("Reset {} for {}", counted(members(&removed).count(), "preference"), excerpt(pattern, 200)),
                    pattern,
                )
            }
            Reset::History => {
                for section in ["analytics", adapt::BANDS, usage::SECTION, usage::PATTERNS] {
                    clear(user, &[section]);
                }
                retain(user, EVENTS, |_| false);
                return Ok("Delete the learning history and the usage statistics".into());
            }
        };
        if *user == before {
            let name = excerpt(name, 64);
            return Err(Error::Unknown(format!("nothing was learned about `{name}`; `prefs learned` lists what was")));
        }
        Ok(line)
    }
}

fn is_category(user: &Value, name: &str) -> bool {
    [SECTION, BESIDE].iter().any(|section| members(&user[section]).any(|(key, _)| key.eq_ignore_ascii_case(name)))
}

fn forget_item(user: &mut Value, category: Option<&str>, item: &str) -> String {
    let is_in = |name: &str| category.is_none_or(|category| category.eq_ignore_ascii_case(name));
    let rates = learn::rates(user);
    let known = rates.iter().find(|(category, name, _)| is_in(category) && name.eq_ignore_ascii_case(item));
    let was = known.map(|(.., rate)| format!(" (was {rate})")).unwrap_or_default();
    for section in [SECTION, BESIDE, files::SECTION] {
        let groups = members(&user[section]).filter(|(name, _)| section == files::SECTION || is_in(name));
        let places = groups.flat_map(|(name, group)| members(group).map(move |(key, _)| [name.clone(), key.clone()]));
        for [name, key] in places.filter(|[_, key]| key.eq_ignore_ascii_case(item)).collect::<Vec<_>>() {
            tree::remove(user, &[section, &name, &key]);
        }
    }
    let is_other = |entry: &Value| {
        !(learn::name_of(entry).eq_ignore_ascii_case(item) && entry["category"].as_str().is_none_or(is_in))
    };
    [SKIPS, NEVER, EVENTS].into_iter().for_each(|list| retain(user, list, is_other));
    format!("Reset {}{was}: it is back at 50% with no decisions, and shown as usual", excerpt(item, 64))
}

fn forget_category(user: &mut Value, category: &str) -> String {
    let groups = [SECTION, BESIDE].into_iter().flat_map(|section| members(&user[section]));
    let own = groups.filter(|(name, _)| name.eq_ignore_ascii_case(category));
    let items: Vec<_> = own.flat_map(|(_, group)| members(group)).map(|(item, _)| item.clone()).collect();
    items.iter().for_each(|item| drop(forget_item(user, Some(category), item)));
    [SKIPS, NEVER, EVENTS].into_iter().for_each(|list| retain(user, list, |entry| entry["category"] != category));
    tree::remove(user, &["analytics", "categoryBreakdown", category]);
    format!(
        "Reset {}, with {}: {}",
        excerpt(category, 64),
        counted(items.len(), "item"),
        excerpt(&items.join(", "), 200)
    )
}

fn retain(user: &mut Value, list: [&str; 2], keep: impl Fn(&Value) -> bool) {
    if tree::get(user, &list).is_array() {
        tree::list(user, &list).retain(keep);
    }
}

/// Empties a section, and leaves its comments.
fn clear(user: &mut Value, path: &[&str]) {
    for key in members(tree::get(user, path)).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        tree::remove(user, &[path, &[&key]].concat());
    }
}
