//! The changes that a user can ask for, and what each does to a file's tree.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reset::Reset;
use super::thresholds::{self, Threshold, Thresholds};
use super::tree::{self, Path, show};
use super::{Error, Preferences, Result, adapt, catalog, effective, files, invalid, learn, registry, settings, tuning};
use crate::event::Time;
use crate::event::redact::redact;
use crate::event::text::{counted, excerpt, short_hash};

/// The keys that the user set themselves. Such a value reaches the model even where it equals the default.
pub const STATED: &str = "statedPreferences";
pub const IMPORTS: [&str; 2] = ["importExport", "importHistory"];
pub const EXPORTS: [&str; 2] = ["importExport", "exportHistory"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    User(UserEdit),
    /// Sets a value in the file of the project at `root`, or with null removes it.
    Override {
        root: Utf8PathBuf,
        path: Path,
        value: Value,
        reason: Option<String>,
    },
    CreateProjectFile,
    DeleteProjectFile,
    DeleteUserFile,
    Register(registry::Registration),
    /// Writes a sealed export or template.
    Export {
        path: Utf8PathBuf,
        file: Value,
    },
    BackUp,
    /// Puts back the files of the backup at this path.
    Restore(Utf8PathBuf),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UserEdit {
    /// Null brings back the default.
    Set {
        path: Path,
        value: Value,
        reason: Option<String>,
    },
    ForFile {
        pattern: String,
        item: String,
        value: Value,
    },
    Reset(Reset),
    /// Back to the values that the user last chose.
    Revert(Vec<Threshold>),
    Answer(tuning::Answer),
    AddSource {
        name: String,
        location: String,
        templates: usize,
    },
    RemoveSource {
        name: String,
        location: String,
    },
    /// Of imports and exports.
    ClearHistory,
}

impl UserEdit {
    pub fn set(path: &[impl ToString], value: Value) -> Self {
        UserEdit::Set { path: path.iter().map(ToString::to_string).collect(), value, reason: None }
    }

    /// Returns what was done, a line for each thing.
    pub fn apply(&self, user: &mut Value, now: Time) -> Result<Vec<String>> {
        match self {
            UserEdit::Set { path, value, reason } => set(user, path, value, reason.as_deref(), now),
            UserEdit::ForFile { pattern, item, value } => {
                let place = tree::entry(user, &[files::SECTION, pattern, item, "preference"]);
                let before = std::mem::replace(place, value.clone());
                Ok(vec![format!("Set {item} for {}: {} → {}", excerpt(pattern, 200), show(&before), show(value))])
            }
            UserEdit::Reset(reset) => Ok(vec![reset.apply(user)?]),
            UserEdit::Revert(chosen) => {
                let mut wanted = Thresholds::of(user);
                for &threshold in chosen {
                    let original = user[adapt::SECTION][threshold.name()]["original"].as_f64();
                    wanted.0[threshold as usize] = original.unwrap_or(wanted[threshold]);
                    tree::remove(user, &[adapt::SECTION, threshold.name(), "pending"]);
                }
                let lines = set_thresholds(user, wanted, now)?;
                Ok(if lines.is_empty() { vec!["Cancel the previewed adjustments".into()] } else { lines })
            }
            UserEdit::Answer(answer) => Ok(vec![answer.record(user, now)]),
            UserEdit::AddSource { name, location, templates } => {
                let sources = tree::list(user, &catalog::SOURCES);
                let source = json!({
                    "id": short_hash(location), "name": name, "catalogUrl": location, "addedAt": tree::stamp(now),
                    "templateCount": templates,
                });
                sources.extend(sources.iter().all(|known| known["catalogUrl"] != *location).then_some(source));
                Ok(vec![format!("Add the catalog {name}, with {}: {location}", counted(*templates, "template"))])
            }
            UserEdit::RemoveSource { name, location } => {
                tree::list(user, &catalog::SOURCES).retain(|known| known["catalogUrl"] != *location);
                Ok(vec![format!("Remove the catalog {name}. What you applied from it stays")])
            }
            UserEdit::ClearHistory => {
                for list in [IMPORTS, EXPORTS] {
                    if tree::get(user, &list).is_array() {
                        tree::list(user, &list).clear();
                    }
                }
                Ok(vec!["Clear the history of imports and exports".into()])
            }
        }
    }
}

fn set(user: &mut Value, path: &[String], value: &Value, reason: Option<&str>, now: Time) -> Result<Vec<String>> {
    let key = path.join(".");
    if effective::PROJECT_ONLY.contains(&path[0].as_str()) {
        return invalid(format!("{key} belongs to a project; add --project"));
    }
    let or_default = |value: &Value| if value.is_null() { settings::default(path) } else { value.clone() };
    let (before, after) = (or_default(tree::get(user, path)), or_default(value));
    let mut lines = vec![line(&key, &before, &after)];
    if let Some((threshold, number)) = Threshold::at(path).zip(after.as_f64()) {
        adapt::set(user, threshold, number, now);
        Thresholds::of(user).check_order()?;
    }
    if key == thresholds::PROACTIVITY {
        let wanted = Thresholds::of(user).at_level(&after, user);
        lines.extend(set_thresholds(user, wanted, now)?);
    }
    put_with_reason(user, path, value, reason);
    note_stated(user, path, !value.is_null());
    Ok(lines)
}

fn set_thresholds(user: &mut Value, wanted: Thresholds, now: Time) -> Result<Vec<String>> {
    wanted.check_order()?;
    let before = Thresholds::of(user);
    let moved = Threshold::ALL.into_iter().filter(|&threshold| before[threshold] != wanted[threshold]);
    let set_one = |threshold: Threshold| {
        adapt::set(user, threshold, wanted[threshold], now);
        line(&threshold.path().join("."), &tree::number(before[threshold]), &tree::number(wanted[threshold]))
    };
    Ok(moved.map(set_one).collect())
}

/// Sets or removes one value in a project's file. Returns what was done.
pub fn set_override(
    file: &mut Value,
    user: &Value,
    path: &[String],
    value: &Value,
    reason: Option<&str>,
) -> Result<Vec<String>> {
    let key = path.join(".");
    if Preferences::project_path(path).is_none() {
        return invalid(format!("{key} is yours alone; a project can set {}", effective::OVERRIDABLE.join(", ")));
    }
    if let Some(locked) = Threshold::at(path).filter(|threshold| threshold.is_locked(user) && !value.is_null()) {
        return invalid(format!("{0} is locked; `prefs thresholds unlock {0}` frees it", locked.name()));
    }
    // Only what the lines below look at, since a year's file is copied for each project that a value goes to.
    let mut inherited = Preferences::default();
    tree::put(&mut inherited.user, &[thresholds::SECTION], user[thresholds::SECTION].clone());
    tree::put(&mut inherited.user, path, tree::get(user, path).clone());
    let in_force = |file: &Value| Preferences { project: Preferences::overrides(file), ..inherited.clone() };
    let before = in_force(file);
    if value.is_null() && tree::get(&before.project, path).is_null() {
        return Err(Error::Unknown(format!("this project does not override {}", excerpt(&key, 120))));
    }
    let mut values = vec![(path.to_vec(), value.clone())];
    if key == thresholds::PROACTIVITY {
        // Taking the level away takes away the thresholds that came with it.
        let level = if value.is_null() { before.proactivity() } else { value.clone() };
        let (own, wanted) = (before.thresholds(), before.thresholds().at_level(&level, user));
        for threshold in Threshold::ALL.into_iter().filter(|threshold| !threshold.is_locked(user)) {
            let new = if value.is_null() { Value::Null } else { tree::number(wanted[threshold]) };
            let goes_along = !value.is_null() || own[threshold] == wanted[threshold];
            values.extend(goes_along.then(|| (threshold.path().map(String::from).into(), new)));
        }
    }
    for (index, (path, value)) in values.iter().enumerate() {
        put_with_reason(
            file,
            &Preferences::project_path(path).unwrap_or_default(),
            value,
            reason.filter(|_| index == 0),
        );
    }
    let after = in_force(file);
    if values.iter().any(|(path, _)| Threshold::at(path).is_some()) {
        after.thresholds().check_order()?;
    }
    let is_news = |(index, (path, _)): &(usize, &(Path, Value))| *index == 0 || before.get(path) != after.get(path);
    let lines = values.iter().enumerate().filter(is_news);
    Ok(lines.map(|(_, (path, _))| line(&path.join("."), &before.get(path), &after.get(path))).collect())
}

/// A reason stands beside its value as a comment, and goes when the value does.
fn put_with_reason(file: &mut Value, place: &[String], value: &Value, reason: Option<&str>) {
    let Some((name, parent)) = place.split_last() else { return };
    let reason_place = [parent, &[format!("_{name}Reason")]].concat();
    if !tree::is_same(tree::get(file, place), value) {
        tree::remove(file, &reason_place);
    }
    match value {
        Value::Null => drop(tree::remove(file, place)),
        _ => tree::put(file, place, value.clone()),
    }
    reason.inspect(|reason| tree::put(file, &reason_place, excerpt(&redact(reason), 300)));
}

/// A new project file. It overrides nothing yet.
pub fn project_file(name: &str) -> Value {
    json!({
        "_comment": "Overrides of each person's user-preferences.json. What is not here is inherited.",
        "projectName": name,
        "overrides": {},
    })
}

fn line(key: &str, before: &Value, after: &Value) -> String {
    format!("Set {}: {} → {}", excerpt(key, 120), show(before), show(after))
}

pub fn note_stated(user: &mut Value, path: &[String], is_stated: bool) {
    let is_told = [learn::SECTION, "skillSpecificPreferences"].contains(&path[0].as_str());
    if is_told && is_stated != was_stated(user, path) {
        let (keys, key) = (tree::list(user, &[STATED]), path.join("."));
        if is_stated { keys.push(key.into()) } else { keys.retain(|known| *known != key) }
    }
}

pub fn was_stated(user: &Value, path: &[String]) -> bool {
    tree::items(&user[STATED]).contains(&path.join(".").into())
}
