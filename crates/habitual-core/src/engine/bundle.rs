//! What an import brings, whichever tool wrote it: preferences, rules, habits and candidates.

pub mod foreign;
pub mod hookify;
mod path_globs;
pub mod scrub;

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ledger::Saying;
use crate::event::text::excerpt;
use crate::habits::Digest;
use crate::habits::recovery::Recovery;
use crate::preferences::merge::Strategy;
use crate::preferences::{Error, tree};
use crate::rules::{Rule, Scope};

const MAX_RULES: usize = 1000;
/// The sections of an export that are not preferences.
pub const OWN_SECTIONS: [&str; 6] = ["rules", "rulesOff", "packs", "habits", "projectPath", "projects"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    /// The file or the address, for the history.
    pub source: String,
    /// A template's id and version.
    pub template: Option<(String, String)>,
    pub strategy: Strategy,
    /// It holds all the rules of its scopes, so that overwriting may remove the others.
    pub is_whole: bool,
    pub preferences: Value,
    /// Lists of our own settings, by their keys: the user's words about themselves, and sources that are off.
    pub lists: BTreeMap<String, Vec<String>>,
    pub shares: Vec<Share>,
    /// What could not be carried over.
    pub notes: Vec<String>,
}

/// What goes to one project. Rules of the user scope come with any.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// `None` for the project at hand.
    pub root: Option<Utf8PathBuf>,
    pub rules: Vec<(Scope, Rule)>,
    pub off: Vec<String>,
    pub habits: Habits,
    /// Each with the time at which it was first said.
    pub sayings: Vec<Saying>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    pub conversations: BTreeMap<String, Digest>,
    pub recoveries: Vec<Recovery>,
}

/// The keys of `Bundle::lists`.
pub const LISTS: [&str; 3] = ["aboutMe", "howToRespond", "habitSourcesOff"];

impl Bundle {
    /// From the contents of an export or a template. The first share is that of the project it was made in.
    pub fn of(contents: &Value) -> Result<Self, Error> {
        let mut bundle = Self { preferences: contents.clone(), ..Self::default() };
        OWN_SECTIONS.iter().for_each(|section| drop(tree::remove(&mut bundle.preferences, &[section])));
        scrub::secrets(&mut bundle.preferences);
        for key in LISTS {
            let texts = tree::items(&contents["habits"][key]).iter().filter_map(Value::as_str);
            bundle.lists.insert(key.into(), texts.map(|text| crate::event::redact::redact(text).into()).collect());
        }
        bundle.shares.push(Share::of(contents, None)?);
        for project in tree::items(&contents["projects"]) {
            let root = project["path"].as_str().ok_or(Error::Invalid("a project has no `path`".into()))?;
            let mut share = Share::of(project, Some(root.into()))?;
            share.rules.iter_mut().for_each(|(scope, _)| *scope = Scope::Local);
            bundle.shares.push(share);
        }
        Ok(bundle)
    }

    pub fn rules(&self) -> impl Iterator<Item = &(Scope, Rule)> {
        self.shares.iter().flat_map(|share| &share.rules)
    }
}

impl Share {
    fn of(contents: &Value, root: Option<Utf8PathBuf>) -> Result<Self, Error> {
        let listed = contents["rules"].get("rules").unwrap_or(&contents["rules"]);
        if !(listed.is_null() || listed.as_array().is_some_and(|rules| rules.len() <= MAX_RULES)) {
            return Err(Error::Invalid(format!("`rules` must be a list of up to {MAX_RULES} rules")));
        }
        let rules = tree::items(listed).iter().map(scoped_rule).collect::<Result<_, _>>()?;
        let mut habits = contents.get("habits").cloned().unwrap_or(json!({}));
        scrub::secrets(&mut habits);
        let habits = serde_json::from_value(habits).map_err(|error| Error::Invalid(format!("`habits`: {error}")))?;
        let off = tree::items(&contents["rulesOff"]).iter().filter_map(Value::as_str).map(String::from).collect();
        Ok(Self { root, rules, off, habits, sayings: Vec::new() })
    }
}

/// A rule that names no scope is the user's own, everywhere.
fn scoped_rule(entry: &Value) -> Result<(Scope, Rule), Error> {
    let Some(mut fields) = entry.as_object().cloned() else {
        return entry
            .as_str()
            .map(|text| (Scope::User, Rule::from_text(text)))
            .ok_or(Error::Invalid("a rule must be an object".into()));
    };
    let fault = |cause: &dyn ToString| {
        Error::Invalid(format!("rule `{}`: {}", excerpt(tree::text(&entry["id"]), 64), cause.to_string()))
    };
    let scope = fields
        .shift_remove("scope")
        .map_or(Ok(Scope::User), |scope| tree::text(&scope).parse())
        .map_err(|cause| fault(&cause))?;
    fields.retain(|key, _| !tree::is_comment(key));
    Ok((scope, serde_json::from_value(fields.into()).map_err(|cause| fault(&cause))?))
}
