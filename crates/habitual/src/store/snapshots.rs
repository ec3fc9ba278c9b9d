//! Backups to go back to at any time: one before each import, and those that the user asks for.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::Time;
use habitual_core::rules::Scope;
use serde::{Deserialize, Serialize};

use super::{files, preferences, rules, settings, undo};
use crate::site::Site;

pub const MOST: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub version: u32,
    pub at: Time,
    pub reason: String,
    /// `None` for a file that did not exist.
    pub files: BTreeMap<Utf8PathBuf, Option<String>>,
}

impl Snapshot {
    /// The user's preferences, settings, and own rules as they are on disk.
    pub fn take(site: &Site, reason: &str) -> Result<Self> {
        let rules = [Scope::User, Scope::Local].into_iter().filter_map(|scope| rules::path(site, scope));
        let paths = rules.chain([preferences::user_path(site), settings::path(site)]);
        let files = paths.map(|path| Ok((path.clone(), files::read_text(&path)?))).collect::<Result<_>>()?;
        Ok(Self { version: files::VERSION, at: site.now, reason: reason.into(), files })
    }

    pub fn read(path: &Utf8Path) -> Result<Self> {
        serde_json::from_str(&files::read_text(path)?.unwrap_or_default()).with_context(|| format!("{path} is damaged"))
    }
}

/// The same for all that one command does.
pub fn path(site: &Site) -> Utf8PathBuf {
    undo::folder(site).join(format!("{}.snapshot", site.now.format("%Y%m%dT%H%M%S%6f")))
}

/// Newest first.
pub fn paths(site: &Site) -> Vec<Utf8PathBuf> {
    let mut paths: Vec<_> =
        files::below(&undo::folder(site)).filter(|path| path.extension() == Some("snapshot")).collect();
    paths.reverse();
    paths
}
