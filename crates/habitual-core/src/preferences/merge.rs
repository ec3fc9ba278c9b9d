//! Takes imported preferences into the user's. Doing it twice changes nothing more.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::learn::{self, Rate};
use super::thresholds::{self, Threshold, Thresholds};
use super::tree::{self, Difference, members, show};
use super::{Result, adapt, edit, files, settings, usage};
use crate::event::Time;
use crate::event::text::{counted, excerpt};

/// Sections of counts, in which the larger number knows more.
const COUNTED: [&str; 4] = ["analytics", usage::SECTION, usage::PATTERNS, adapt::BANDS];

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Lists are joined, and of two rates the one with more decisions stays. Of two settings the imported one wins.
    #[default]
    Merge,
    /// As a merge, but a list replaces the user's, and a proactivity level brings its thresholds.
    Template,
    /// Each section that is imported replaces the user's.
    Overwrite,
}

/// Returns what was left out, and why.
pub fn take_in(user: &mut Value, incoming: &Value, strategy: Strategy, now: Time) -> Result<Vec<String>> {
    let (mut incoming, before, mut notes) = (incoming.clone(), user.clone(), Vec::new());
    super::text::parse(&incoming.to_string())
        .or_else(|error| super::invalid(error.to_string().replace("line 1: ", "")))?;
    if let Some(fault) = settings::drop_invalid(&mut incoming).into_iter().next() {
        return Err(fault);
    }
    let own = Thresholds::of(user);
    let level = tree::get(&incoming, &tree::path(thresholds::PROACTIVITY)).clone();
    if strategy == Strategy::Template && incoming[thresholds::SECTION].is_null() && !level.is_null() {
        let wanted = own.at_level(&level, user);
        Threshold::ALL.into_iter().for_each(|it| tree::put(&mut incoming, &it.path(), tree::number(wanted[it])));
    }
    let locked: Vec<_> = Threshold::ALL.into_iter().filter(|threshold| threshold.is_locked(user)).collect();
    for (section, value) in members(&incoming) {
        if strategy == Strategy::Overwrite {
            let stale = tree::leaves(&before[section]).into_iter().filter(|(path, _)| tree::get(value, path).is_null());
            stale.for_each(|(path, _)| drop(tree::remove(&mut user[section], &path)));
        }
        combine(tree::entry(user, &[section]), value, "", strategy, COUNTED.contains(&section.as_str()));
    }
    for threshold in Threshold::ALL {
        let (name, wanted) = (threshold.name(), Thresholds::of(user)[threshold]);
        let is_locked = locked.contains(&threshold);
        if is_locked {
            tree::put(user, &[adapt::SECTION, name], before[adapt::SECTION][name].clone());
        }
        if wanted != own[threshold] && (is_locked || incoming[adapt::SECTION][name]["history"].is_null()) {
            tree::put(user, &threshold.path(), tree::number(own[threshold]));
            match is_locked {
                true => notes.push(format!("{name} is locked, and stays at {}", own[threshold])),
                false => adapt::set(user, threshold, wanted, now),
            }
        }
    }
    if Thresholds::of(user) != own {
        Thresholds::of(user).check_order()?;
    }
    if strategy == Strategy::Template {
        let stated =
            tree::leaves(&incoming).into_iter().filter(|(path, _)| path[0] == learn::SECTION && path.len() == 3);
        stated.for_each(|(path, _)| edit::note_stated(user, &path, true));
    }
    Ok(notes)
}

fn combine(own: &mut Value, new: &Value, key: &str, strategy: Strategy, is_counted: bool) {
    let keeps = strategy != Strategy::Overwrite;
    let (is_better_known, has_rate) = (Rate::of(own).samples > Rate::of(new).samples, is_rated(own));
    match (&mut *own, new) {
        (Value::Object(_), Value::Object(_)) if keeps && is_better_known && is_rated(new) => {
            if !new["preference"].is_null() {
                own["preference"] = new["preference"].clone();
            }
        }
        (Value::Object(_), Value::Object(_)) => {
            members(new).for_each(|(key, value)| combine(&mut own[key], value, key, strategy, is_counted));
        }
        // A stated value meets a learned rate.
        (Value::Object(_), _) if keeps && has_rate => own["preference"] = new.clone(),
        (Value::Array(list), Value::Array(items)) if strategy == Strategy::Merge => join(list, items),
        (Value::Array(_), Value::Array(items)) if keeps && items.is_empty() => {}
        (Value::Number(old), Value::Number(new))
            if old.as_f64() == new.as_f64() || (keeps && is_counted && old.as_f64() > new.as_f64()) => {}
        (Value::String(old), Value::String(new))
            if keeps && is_counted && key.starts_with("first") == (*old < *new) => {}
        (Value::Bool(_) | Value::Number(_) | Value::String(_), _) if keeps && is_rated(new) => {
            let stated = std::mem::replace(own, new.clone());
            if own["preference"].is_null() {
                own["preference"] = stated;
            }
        }
        _ => *own = new.clone(),
    }
}

fn is_rated(value: &Value) -> bool {
    !value["acceptanceRate"].is_null() && value["suggestions"].is_null()
}

/// Of two entries that are about one thing, such as skips of one item, the one that has seen more stays.
fn join(list: &mut Vec<Value>, items: &[Value]) {
    let topic = |entry: &Value| match entry["timestamp"].is_null() && !entry["item"].is_null() {
        true => format!("{} {}", entry["item"], entry["category"]),
        false => entry.get("catalogUrl").unwrap_or(entry).to_string(),
    };
    let known: HashMap<_, _> = list.iter().map(topic).zip(0..).collect();
    let weight = |entry: &Value| (learn::is_permanent(entry), tree::count(&entry["skipCount"]));
    for item in items {
        match known.get(&topic(item)) {
            Some(&at) if weight(item) > weight(&list[at]) => list[at] = item.clone(),
            Some(_) => {}
            None => list.push(item.clone()),
        }
    }
}

/// A line for each setting that differs, and one for each section of what was learned.
pub fn account(before: &Value, after: &Value) -> Vec<String> {
    let (mut lines, mut bulk) = (Vec::<String>::new(), std::collections::BTreeMap::<String, usize>::new());
    for Difference { path, from, to } in tree::differences(&tree::bare(before), &tree::bare(after)) {
        let (section, name) = (path[0].as_str(), excerpt(&path.join("."), 120));
        let is_log =
            |value: &Value| tree::items(value).iter().any(|entry| entry.is_object() && entry["catalogUrl"].is_null());
        let is_learned = COUNTED.contains(&section)
            || learn::is_statistic(&path)
            || section == learn::BESIDE
            || (section == files::SECTION && path.len() > 3 && path[3] != "preference");
        // What is not set has its default. A stated preference is news even then, since the model is told it.
        let unset = if section == learn::SECTION { Value::Null } else { settings::default(&path) };
        let [from, to] = [from, to].map(|value| if value.is_null() { unset.clone() } else { value });
        let is_nothing = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        match section {
            _ if tree::is_same(&from, &to) || (is_nothing(&from) && is_nothing(&to)) => {}
            edit::STATED => {}
            adapt::SECTION if settings::find(&path).is_none() => {}
            _ if is_learned || is_log(&from) || is_log(&to) => *bulk.entry(excerpt(section, 60)).or_default() += 1,
            _ if to.is_null() => lines.push(format!("Remove {name} (was {})", show(&from))),
            // A template brings several for each skill.
            "skillSpecificPreferences" if from.is_null() && path.len() == 3 => {
                let opening = format!("Add for the skill {}: ", excerpt(&path[1], 64));
                let setting = format!("{} {}", excerpt(&path[2], 64), show(&to));
                match lines.last_mut().filter(|last| last.starts_with(&opening)) {
                    Some(last) => *last += &format!(", {setting}"),
                    None => lines.push(opening + &setting),
                }
            }
            _ if from.is_null() => lines.push(format!("Add {name}: {}", show(&to))),
            _ => lines.push(format!("Set {name}: {} → {}", show(&from), show(&to))),
        }
    }
    lines.extend(
        bulk.into_iter().map(|(section, count)| format!("Update {} in {section}", counted(count, "learned value"))),
    );
    lines
}
