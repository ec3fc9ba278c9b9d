//! A project's stored habits: what hooks append, what the analysis works out, and the small part that hooks read back.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::event::Time;
use habitual_core::event::text::short_hash;
use habitual_core::habits::commits::Pair;
use habitual_core::habits::recovery::Recovery;
use habitual_core::habits::style::{Finding, Style};
use habitual_core::habits::{Digest, Fact, Step, Tallied};
use serde::{Deserialize, Serialize};

use super::files;
use super::log::{self, Log};
use super::settings::Settings;
use super::slot::Slot;
use crate::site::Site;

/// About the last hundred recoveries.
const RECOVERY_BYTES: u64 = 32 << 10;

pub struct Habits<'a> {
    site: &'a Site,
    /// The last reset. Nothing is deleted by one, so that it can be undone: what came before is only passed over.
    pub since: Time,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Digests {
    /// By the hash of the conversation's id. They outlive the transcripts.
    pub conversations: BTreeMap<String, Digested>,
    /// After a `forget`, transcripts must not bring back what came before these times.
    pub steps_from: Time,
    pub recoveries_from: Time,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Digested {
    pub digest: Digest,
    /// The size of what it was made from, and the reset that held then. It is made again when either changes.
    pub size: u64,
    pub since: Time,
    /// Stands for its first message, which a fork shares with its parent. Empty if no transcript was read.
    pub opening: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub since: Time,
    pub facts: Vec<Fact>,
    pub pairs: Vec<Pair>,
    pub before_commit: Vec<Tallied>,
    pub commits: u32,
}

/// Files as the agent left them, to see what the user then changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub files: Vec<Snapshot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub path: Utf8PathBuf,
    pub size: u64,
    pub modified: Time,
    pub style: Style,
}

#[derive(Serialize, Deserialize)]
pub struct Restyled {
    pub at: Time,
    pub finding: Finding,
}

impl<'a> Habits<'a> {
    pub fn of(site: &'a Site, settings: &Settings) -> Self {
        Self { site, since: settings.habits_reset.get(&site.project.main).copied().unwrap_or_default() }
    }

    pub fn path(&self, name: &str) -> Utf8PathBuf {
        self.site.project_store().join("habits").join(name)
    }

    pub fn steps(&self, session: &str) -> Log<'a, Step> {
        Log::new(self.site, self.path(&format!("steps/{}.jsonl", short_hash(session))))
    }

    pub fn recoveries(&self) -> Log<'a, Recovery> {
        Log::new(self.site, self.path("recoveries.jsonl"))
    }

    pub fn restyled(&self) -> Log<'a, Restyled> {
        Log::new(self.site, self.path("restyled.jsonl"))
    }

    pub fn written(&self) -> Slot<'a, Written> {
        Slot::new(self.site, self.path("written.jsonl"))
    }

    pub fn summary_slot(&self) -> Slot<'a, Summary> {
        Slot::new(self.site, self.path("summary.jsonl"))
    }

    /// Empty after a reset, until the next analysis.
    pub fn summary(&self) -> Summary {
        Some(self.summary_slot().get()).filter(|summary| summary.since == self.since).unwrap_or_default()
    }

    pub fn digests(&self) -> Result<Digests> {
        Ok(files::read_json(&self.path("digests.json"))?.unwrap_or_default())
    }

    /// The latest recovery from the error with this signature.
    pub fn recovery_from(&self, signature: &str) -> Result<Option<Recovery>> {
        let tail = self.recoveries().tail(RECOVERY_BYTES)?;
        let naming = log::lines(&tail).filter(|line| memchr::memmem::find(line, signature.as_bytes()).is_some());
        let found = naming
            .filter_map(log::decode::<Recovery>)
            .filter(|recovery| recovery.errors.iter().any(|known| known == signature) && self.still_counts(recovery));
        Ok(found.max_by_key(|recovery| recovery.at))
    }

    /// Purges whatever `holds` finds in the stored text or, with `everything`, all of it.
    pub fn forget(&self, holds: &dyn Fn(&str) -> bool, everything: bool) -> Result<()> {
        let mut digests = self.digests()?;
        digests.recoveries_from = self.site.now;
        if everything {
            (digests.conversations, digests.steps_from) = (BTreeMap::new(), self.site.now);
        }
        let doomed =
            digests.conversations.values_mut().filter(|known| holds(&serde_json::json!(known.digest).to_string()));
        doomed.for_each(|known| known.digest = Digest::default());
        files::write_json(&self.path("digests.json"), &digests)?;
        self.recoveries().rewrite(|all| all.retain(|recovery| !holds(&recovery.describe())))?;

        // These are worked out again, or matter only for a moment.
        let passing = files::below(&self.path(""))
            .filter(|path| !path.ends_with("digests.json") && !path.ends_with("recoveries.jsonl"));
        let mut doomed = passing.filter(|path| std::fs::read_to_string(path).is_ok_and(|text| holds(&text)));
        Ok(doomed.try_for_each(fs_err::remove_file)?)
    }

    /// A recovery fades like any evidence, and is dropped at half.
    pub fn still_counts(&self, recovery: &Recovery) -> bool {
        recovery.at > self.since && habitual_core::event::decay(recovery.at, self.site.now) > 0.5
    }
}
