//! The rules.json format. One bad rule spoils no other, and saving keeps what we do not understand.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{List, Rule};
use crate::event::text::{excerpt, offset};

pub const FORMAT_VERSION: u64 = 1;

#[derive(Debug, Default)]
pub struct RuleFile {
    pub rules: Vec<Rule>,
    pub off: List,
    pub problems: Vec<Problem>,
}

/// Something wrong with one rule.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    pub id: String,
    pub cause: String,
}

/// Something wrong with the whole file.
#[derive(Debug)]
pub enum FileError {
    Damaged(serde_json::Error),
    Newer(u64),
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `rules`")]
struct Outline<'a> {
    version: Option<u64>,
    #[serde(borrow)]
    rules: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    off: List,
}

/// What still counts of a rule that has a fault.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Salvage {
    id: String,
    text: String,
    checks: Value,
}

impl RuleFile {
    /// Reads the rules whose JSON text `wanted` accepts. Hooks use it to skip those that cannot concern them.
    pub fn parse(text: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Self, FileError> {
        let outline = outline(text)?;
        let mut file = RuleFile { off: outline.off, ..Self::default() };
        for (index, raw) in outline.rules.unwrap_or_default().into_iter().map(RawValue::get).enumerate() {
            // An escape could hide a word from `wanted`.
            if !wanted(raw) && !raw.contains("\\u00") {
                continue;
            }
            match serde_json::from_str(raw) {
                Ok(rule) => file.rules.push(rule),
                Err(error) => {
                    let lines_before = text[..offset(text, raw)].matches('\n').count();
                    let message = error.to_string();
                    let cause = format!(
                        "line {}: {}",
                        lines_before + error.line(),
                        message.split(" at line ").next().unwrap_or_default()
                    );
                    file.salvage(raw, index, cause);
                }
            }
        }
        Ok(file)
    }

    fn salvage(&mut self, raw: &str, index: usize, cause: String) {
        let Salvage { id, text, checks } = serde_json::from_str(raw).unwrap_or_default();
        let name = if id.is_empty() { format!("number {}", index + 1) } else { excerpt(&id, 64) };
        self.problems.push(Problem { id: name, cause });
        if !id.is_empty() && !text.is_empty() {
            let checks =
                checks.as_array().into_iter().flatten().filter_map(|check| Deserialize::deserialize(check).ok());
            self.rules.push(Rule { id, text, checks: checks.collect(), ..Rule::default() });
        }
    }
}

fn outline(text: &str) -> Result<Outline<'_>, FileError> {
    #[derive(Deserialize)]
    struct Version {
        version: u64,
    }
    let newer = |version| (version > FORMAT_VERSION).then_some(FileError::Newer(version));
    // A newer format need not have our shape.
    let explain = |error| {
        serde_json::from_str(text)
            .ok()
            .and_then(|Version { version }| newer(version))
            .unwrap_or(FileError::Damaged(error))
    };
    let outline: Outline = serde_json::from_str(text).map_err(explain)?;
    if let Some(error) = outline.version.and_then(newer) {
        return Err(error);
    }
    let is_bare = || {
        serde_json::from_str::<Map<String, Value>>(text).is_ok_and(|keys| {
            !keys.is_empty() && keys.keys().all(|key| ["version", "off", "$schema"].contains(&key.as_str()))
        })
    };
    if outline.rules.is_none() && !is_bare() {
        return Err(FileError::Damaged(serde::de::Error::missing_field("rules")));
    }
    Ok(outline)
}

/// A rules file opened for changing.
pub struct RuleDocument(Map<String, Value>);

impl RuleDocument {
    pub fn parse(text: Option<&str>) -> Result<Self, FileError> {
        let text = text.unwrap_or(r#"{"version": 1, "rules": []}"#);
        outline(text)?;
        serde_json::from_str(text).map(Self).map_err(FileError::Damaged)
    }

    pub fn get(&mut self, id: &str) -> Option<&Value> {
        self.list("rules").iter().find(|rule| rule["id"] == id)
    }

    /// Adds the rule, or puts it in the place of the one with its id.
    pub fn put(&mut self, rule: &Rule) {
        let rules = self.list("rules");
        match rules.iter_mut().find(|stored| stored["id"] == *rule.id) {
            Some(stored) => *stored = json!(rule),
            None => rules.push(json!(rule)),
        }
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, id: &str) -> bool {
        self.list("rules").extract_if(.., |rule| rule["id"] == id).count() > 0
    }

    pub fn switch(&mut self, id: &str, on: bool) {
        let off = self.list("off");
        off.retain(|entry| entry != id);
        off.extend((!on).then(|| json!(id)));
    }

    pub fn to_text(&self) -> String {
        format!("{:#}\n", json!(self.0))
    }

    fn list(&mut self, key: &str) -> &mut Vec<Value> {
        let value = self.0.entry(key).or_insert(Value::Null);
        if !value.is_array() {
            *value = Value::Array(value.as_str().map(Value::from).into_iter().collect());
        }
        value.as_array_mut().expect("just made a list")
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FileError::Damaged(error) => write!(formatter, "not a valid rules file: {error}"),
            FileError::Newer(version) => write!(formatter, "format version {version} needs a newer habitual"),
        }
    }
}

impl std::error::Error for FileError {}
