//! settings.json: the switches of habitual itself. People may edit it, so it is never reset.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;
use habitual_core::engine::brief::DEFAULT_BUDGET;
use habitual_core::event::Time;
use habitual_core::habits::Source;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::files;
use crate::site::Site;

#[derive(Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    version: u32,
    pub capture: bool,
    /// The roots of projects in which nothing is captured.
    pub capture_off_in: Vec<Utf8PathBuf>,
    pub brief_characters: usize,
    /// The keys of pairs of rules that only seem to contradict.
    pub compatible_rules: Vec<String>,
    pub about_me: Vec<String>,
    pub how_to_respond: Vec<String>,
    pub habit_sources_off: Vec<Source>,
    /// For each project's root, when its habits were last reset.
    pub habits_reset: BTreeMap<Utf8PathBuf, Time>,
    /// The facts that `sync --profile` last wrote.
    pub synced_facts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: files::VERSION,
            capture: true,
            capture_off_in: Vec::new(),
            brief_characters: DEFAULT_BUDGET,
            compatible_rules: Vec::new(),
            about_me: Vec::new(),
            how_to_respond: Vec::new(),
            habit_sources_off: Vec::new(),
            habits_reset: BTreeMap::new(),
            synced_facts: Vec::new(),
        }
    }
}

pub fn path(site: &Site) -> Utf8PathBuf {
    site.store().join("settings.json")
}

impl Settings {
    pub fn load(site: &Site) -> Result<Self> {
        let path = path(site);
        let Some(text) = files::read_text(&path)? else { return Ok(Self::default()) };
        let settings: Self = serde_json::from_str(&text).with_context(|| format!("{path} is damaged"))?;
        ensure!(
            settings.version <= files::VERSION,
            "{path}: format version {} needs a newer habitual",
            settings.version
        );
        Ok(settings)
    }

    pub fn learns_from(&self, site: &Site, source: Source) -> bool {
        self.captures(site) && !self.habit_sources_off.contains(&source)
    }

    pub fn captures(&self, site: &Site) -> bool {
        self.capture && !self.capture_off_in.contains(&site.project.main)
    }
}

/// The file's text with one key set.
pub fn with_key(text: Option<&str>, key: &str, value: &Value) -> Result<String> {
    let mut settings: Map<String, Value> = serde_json::from_str(text.unwrap_or(r#"{"version": 1}"#))?;
    settings.insert(key.into(), value.clone());
    Ok(format!("{:#}\n", json!(settings)))
}

/// The file's text with one more entry in a list.
pub fn with_entry(text: Option<&str>, key: &str, entry: &str) -> Result<String> {
    let present = text.map(serde_json::from_str::<Value>).transpose()?.unwrap_or_default();
    let others = present[key].as_array().into_iter().flatten().filter(|known| *known != entry).cloned();
    with_key(text, key, &others.chain([json!(entry)]).collect())
}
