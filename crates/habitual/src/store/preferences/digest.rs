//! The little that per-prompt and per-tool hooks need of the user's preferences, in a file that stays small.
//!
//! Its first line holds the thresholds and switches. Each further line is a file pattern, a tab, and the preferences for it.

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::preferences::thresholds::{self, Threshold};
use habitual_core::preferences::{Preferences, adapt, files as by_file, sentences, settings, text, tree};
use serde_json::{Value, json};

use crate::site::Site;
use crate::store::files::{self, Access};

const SIGNALS: &str = "learning.implicitSignals";

/// Enough to tell the thresholds and the proactivity in force.
pub fn thresholds(site: &Site) -> Preferences {
    Preferences::new(head(site), super::read(site, &super::project_path(site)).0, None)
}

pub fn hears_signals(site: &Site) -> bool {
    settings::is_on(&head(site), SIGNALS)
}

fn head(site: &Site) -> Value {
    current(site).lines().next().and_then(|line| line.parse().ok()).unwrap_or_else(text::empty)
}

/// What the model should know about the files that `names` gives: for each line, its pattern and the line.
pub fn for_files<'a>(site: &Site, names: impl FnOnce() -> Vec<&'a String>) -> Vec<(String, String)> {
    let digest = current(site);
    let mut entries = digest.lines().filter_map(|line| line.split_once('\t')).peekable();
    let names = if entries.peek().is_some() { names() } else { return Vec::new() };
    let matching = entries.filter(|(pattern, _)| names.iter().any(|name| by_file::priority(pattern, name).is_some()));
    let groups: Value =
        matching.map(|(pattern, group)| (pattern, group.parse::<Value>().unwrap_or_default())).collect();
    let user = json!({by_file::SECTION: groups});
    let found = names.iter().flat_map(|name| by_file::of(&user, name, |_| true));
    let mut lines: Vec<_> = found.filter_map(|it| Some((it.pattern.to_owned(), sentences::for_file(&it)?))).collect();
    lines.sort();
    lines.dedup();
    lines
}

/// The digest carries the time at which the user's file changed, so one look tells whether it is current.
pub fn keep(site: &Site, user: &Value) -> Result<()> {
    let (path, digest) = (path(site), digest(user));
    if files::read(&path)?.as_deref() != Some(digest.as_bytes()) {
        files::replace(&path, digest.as_bytes(), Access::Private)?;
    }
    Ok(files::open_to_append(&path)?.set_modified(super::user_path(site).metadata()?.modified()?)?)
}

fn current(site: &Site) -> String {
    let changed = |path: Utf8PathBuf| path.metadata().and_then(|found| found.modified()).ok();
    let Some(source) = changed(super::user_path(site)) else { return String::new() };
    let stored = (changed(path(site)) == Some(source)).then(|| std::fs::read_to_string(path(site)).ok());
    stored.flatten().unwrap_or_else(|| {
        let (user, _) = super::read(site, &super::user_path(site));
        // Under the host's sandbox, the next hook writes it.
        keep(site, &user).ok();
        digest(&user)
    })
}

fn digest(user: &Value) -> String {
    let mut head = json!({thresholds::SECTION: tree::bare(&user[thresholds::SECTION])});
    for key in [thresholds::PROACTIVITY, SIGNALS] {
        tree::put(&mut head, &tree::path(key), settings::read(user, key));
    }
    for locked in Threshold::ALL.into_iter().filter(|threshold| threshold.is_locked(user)) {
        tree::put(&mut head, &[adapt::SECTION, locked.name(), "locked"], true);
    }
    let (mut groups, is_on) = (json!({}), settings::is_on(user, by_file::SWITCH));
    for found in by_file::all(user).filter(|found| is_on && sentences::for_file(found).is_some()) {
        // Only the verdict is kept, so that one more decision seldom changes the digest.
        let rate = sentences::welcome(&found.rate)
            .map(|is_welcome| json!({"acceptanceRate": u8::from(is_welcome), "samples": 9}));
        tree::put(&mut groups, &[found.pattern, found.item], rate.unwrap_or_default());
        tree::put(&mut groups, &[found.pattern, found.item, "preference"], found.preference.clone());
    }
    let lines = tree::members(&groups).filter(|(pattern, _)| !pattern.contains(char::is_control));
    lines.fold(format!("{head}\n"), |digest, (pattern, group)| digest + &format!("{pattern}\t{group}\n"))
}

fn path(site: &Site) -> Utf8PathBuf {
    site.store().join("preferences.digest")
}
