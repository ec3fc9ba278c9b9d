//! The preference files. Hooks only append to an inbox, which every reader sees and the next writer folds in.

pub mod digest;
pub mod registry;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use chrono::FixedOffset;
use habitual_core::preferences::record::Record;
use habitual_core::preferences::tree::{self, Difference};
use habitual_core::preferences::{Preferences, Source, adapt, learn, text};
use serde_json::Value;

use super::files::{self, Access};
use super::last_good;
use super::lock::Lock;
use super::log::Log;
use crate::site::Site;

pub const USER_FILE: &str = "user-preferences.json";
pub const PROJECT_FILE: &str = ".claude/project-preferences.json";

pub struct Loaded {
    pub preferences: Preferences,
    /// Damaged files.
    pub faults: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    /// Leaves a signal that a skill may yet report on.
    Ripe,
    All,
}

pub fn user_path(site: &Site) -> Utf8PathBuf {
    site.config.join(USER_FILE)
}

pub fn project_path(site: &Site) -> Utf8PathBuf {
    site.project.root.join(PROJECT_FILE)
}

/// Holds the project's `autoApply` as the user last set it, since a repository cannot lower it by itself.
pub fn confirmed_path(site: &Site) -> Utf8PathBuf {
    site.project_store().join("confirmed-preferences.json")
}

pub fn inbox(site: &Site) -> Log<'_, Record> {
    Log::new(site, site.store().join("feedback.jsonl"))
}

pub fn load(site: &Site) -> Loaded {
    // The inbox first: if a writer moves its records meanwhile, they are in the file, and marked as folded in.
    let records = inbox(site).read().map(|contents| contents.records).unwrap_or_default();
    let ((mut user, user_fault), (project, project_fault)) =
        (read(site, &user_path(site)), read(site, &project_path(site)));
    learn::fold(&mut user, &records, records.len(), zone(&records, site), site.now);
    let confirmed = || text::parse(&files::read_text(&confirmed_path(site)).ok()??).ok()?["autoApply"].as_f64();
    Loaded {
        preferences: Preferences::new(user, project, confirmed()),
        faults: user_fault.into_iter().chain(project_fault).collect(),
    }
}

impl Loaded {
    /// The faults, and each value that does not count.
    pub fn warnings(&self, site: &Site) -> Vec<String> {
        let ignored = self.preferences.ignored.iter().take(10).map(|(source, why)| {
            let path = if *source == Source::Project { project_path(site) } else { user_path(site) };
            format!("ignored in {}: {why}", site.shorten(&path))
        });
        self.faults.iter().cloned().chain(ignored).collect()
    }
}

/// A file's tree, and what is wrong with the file.
pub fn read(site: &Site, path: &Utf8Path) -> (Value, Option<String>) {
    let (tree, fault) = last_good::read(site, path, "settings", |text| Ok(text::parse(text)?));
    (tree.unwrap_or_else(text::empty), fault)
}

/// Moves the inbox into the user's file, unless that is damaged. Returns the adjustments that this led to.
pub fn settle(site: &Site, fold: Fold) -> Result<Vec<String>> {
    let (inbox, path) = (inbox(site), user_path(site));
    if inbox.length() == 0 {
        return Ok(Vec::new());
    }
    let _lock = Lock::to_change(site)?;
    let (records, stored) = (inbox.read()?.records, files::read_text(&path)?);
    let Ok(before) = text::parse_stored(stored.as_deref()) else { return Ok(Vec::new()) };
    let most = if fold == Fold::All { records.len() } else { learn::ripe(&records, site.now) };
    let mut user = before.clone();
    let news = learn::fold(&mut user, &records, most, zone(&records, site), site.now);
    if user != before {
        let text = text::rewrite(stored.as_deref(), &before, &user)?;
        files::replace(&path, text.as_bytes(), Access::Private)?;
        last_good::keep(site, &path, &text)?;
        digest::keep(site, &user)?;
    }
    inbox.rewrite(|records| drop(records.drain(..most.min(records.len()))))?;
    Ok(news)
}

/// Brings the copy and the digest up to date after a change, if `path` is a preference file.
pub fn note_written(site: &Site, path: &Utf8Path, written: Option<&str>) -> Result<()> {
    let is_users = path == user_path(site);
    match written {
        _ if !is_users && !path.ends_with(PROJECT_FILE) && path != registry::path(site) => Ok(()),
        Some(written) => {
            last_good::keep(site, path, written)?;
            if is_users { digest::keep(site, &text::parse(written)?) } else { Ok(()) }
        }
        None => {
            last_good::forget(site, path);
            Ok(())
        }
    }
}

/// The values that a change makes to the user's file, which learning will go on changing around them.
pub fn changed_values(site: &Site, path: &Utf8Path, before: Option<&str>, after: Option<&str>) -> Vec<Difference> {
    let tree = |text: Option<&str>| text::parse_stored(text).ok();
    let trees = (path == user_path(site)).then(|| tree(before).zip(tree(after))).flatten();
    trees.map(|(before, after)| tree::differences(&before, &after)).unwrap_or_default()
}

/// `current` with those values taken back, unless one of them has changed again.
pub fn take_back(current: &str, values: &[Difference]) -> Option<String> {
    let before = text::parse(current).ok().filter(|_| !values.is_empty())?;
    let mut after = before.clone();
    for Difference { path, from, to } in values {
        let is_log =
            [adapt::SECTION, "learningHistory", "analytics", "skillUsagePatterns"].contains(&path.first()?.as_str());
        match from {
            _ if !tree::is_same(tree::get(&before, path), to) => is_log.then_some(())?,
            Value::Null => drop(tree::remove(&mut after, path)),
            _ => tree::put(&mut after, path, from.clone()),
        }
    }
    text::rewrite(Some(current), &before, &after).ok()
}

/// Looking the time zone up reads files, so it is done only if there is a record to date.
fn zone(records: &[Record], site: &Site) -> FixedOffset {
    let now = if records.is_empty() {
        site.now.fixed_offset()
    } else {
        site.now.with_timezone(&chrono::Local).fixed_offset()
    };
    *now.offset()
}
