//! A project's ledger of what was said. `remember:` has a file of its own, so that recall need not read the rest.

use std::cell::OnceCell;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::engine::ledger::{Entry, Saying, Source};
use habitual_core::engine::queue::{Queue, Thresholds};
use habitual_core::signals::Stance;

use super::log::{self, Log};
use crate::site::Site;

/// About the last thousand prompts.
const RECENT_BYTES: u64 = 64 << 10;
/// More than a brief has room for.
const REMEMBERED_BYTES: u64 = 24 << 10;
const MAX_ALIKE: usize = 12;

pub struct Ledger<'a> {
    site: &'a Site,
    said: Log<'a, Entry>,
    remembered: Log<'a, Entry>,
    thresholds: OnceCell<Thresholds>,
}

impl<'a> Ledger<'a> {
    pub fn of(site: &'a Site) -> Self {
        let log = |name| Log::new(site, site.project_store().join(name));
        Self { site, said: log("said.jsonl"), remembered: log("remembered.jsonl"), thresholds: OnceCell::new() }
    }

    pub fn add(&self, sayings: Vec<Saying>) -> Result<()> {
        let is_remembered = |entry: &Entry| entry.saying().is_some_and(|saying| saying.source == Source::Remember);
        let (remembered, said): (Vec<_>, Vec<_>) = sayings.into_iter().map(Entry::Said).partition(is_remembered);
        self.remembered.append(&remembered)?;
        self.said.append(&said).map(drop)
    }

    /// Stores decisions. Those that concern a `remember:` go to both files, so that each can be read alone.
    pub fn decide(&self, entries: &[Entry]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let remembered: std::collections::HashSet<_> =
            self.remembered.read()?.records.iter().filter_map(Entry::saying).map(Saying::wording).collect();
        let concerns = |entry: &&Entry| match entry {
            Entry::Settled(settlement) => settlement.wordings.iter().any(|wording| remembered.contains(wording)),
            other => matches!(other, Entry::Reopened { .. }) && !remembered.is_empty(),
        };
        self.said.append(entries)?;
        self.remembered.append(&entries.iter().filter(concerns).cloned().collect::<Vec<_>>()).map(drop)
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.read()?.0)
    }

    /// The queue, and how many lines of the ledger could not be read.
    pub fn queue_and_damage(&self) -> Result<(Queue, usize)> {
        self.read().map(|(entries, damaged)| (self.rank(&entries), damaged))
    }

    pub fn queue(&self) -> Result<Queue> {
        Ok(self.rank(&self.entries()?))
    }

    pub fn thresholds(&self) -> Thresholds {
        *self.thresholds.get_or_init(|| Thresholds::from(&super::preferences::digest::thresholds(self.site)))
    }

    /// The queue as far as the latest entries show it, and whether that is all of them.
    pub fn recent_queue(&self) -> Result<(Queue, bool)> {
        let tail = [self.said.tail(RECENT_BYTES)?, self.remembered.tail(REMEMBERED_BYTES)?].join(&b'\n');
        let is_whole = self.said.length() <= RECENT_BYTES && self.remembered.length() <= REMEMBERED_BYTES;
        Ok((self.rank(&log::lines(&tail).filter_map(log::decode).collect::<Vec<_>>()), is_whole))
    }

    /// The queue made of the few recent sayings that share words with `text`, and the decisions on them.
    pub fn queue_around(&self, text: &str) -> Result<Queue> {
        let tail = self.said.tail(RECENT_BYTES)?;
        let words = Stance::words(text);
        let finders: Vec<_> = words.iter().take(8).map(memchr::memmem::Finder::new).collect();
        let (mut lines, mut lower) = (Vec::new(), Vec::new());
        for line in log::lines(&tail).rev() {
            lower.clear();
            lower.extend(line.iter().map(u8::to_ascii_lowercase));
            lines.push((finders.iter().filter(|finder| finder.find(&lower).is_some()).count(), line));
        }
        lines.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        let alike = lines.iter().take(MAX_ALIKE).filter(|(shared, _)| *shared > 0);
        let mut entries: Vec<Entry> = alike.filter_map(|(_, line)| log::decode(line)).collect();
        let wordings: Vec<_> = entries.iter().filter_map(Entry::saying).map(Saying::wording).collect();
        let decisions = lines.iter().filter(|(_, line)| !line.starts_with(br#"{"v":1,"type":"said""#));
        let concerns = |line: &[u8]| {
            wordings
                .iter()
                .map(String::as_str)
                .chain(["reopened"])
                .any(|word| memchr::memmem::find(line, word.as_bytes()).is_some())
        };
        entries.extend(decisions.filter(|(_, line)| concerns(line)).filter_map(|(_, line)| log::decode(line)));
        Ok(self.rank(&entries))
    }

    /// What the user asked to have remembered and has not reviewed, newest first.
    pub fn remembered(&self) -> Result<Vec<String>> {
        let entries: Vec<_> = log::lines(&self.remembered.tail(REMEMBERED_BYTES)?).filter_map(log::decode).collect();
        Ok(self.rank(&entries).remembered().into_iter().map(|candidate| candidate.text.clone()).collect())
    }

    /// Changes whenever an entry is added.
    pub fn length(&self) -> u64 {
        self.said.length() + self.remembered.length()
    }

    /// Returns the copies made of damaged files.
    pub fn retain(&self, keep: impl Fn(&Entry) -> bool) -> Result<Vec<Utf8PathBuf>> {
        let copies = [
            self.said.rewrite(|entries| entries.retain(&keep))?,
            self.remembered.rewrite(|entries| entries.retain(&keep))?,
        ];
        Ok(copies.into_iter().flatten().collect())
    }

    fn read(&self) -> Result<(Vec<Entry>, usize)> {
        let (mut said, mut remembered) = (self.said.read()?, self.remembered.read()?);
        said.records.append(&mut remembered.records);
        Ok((said.records, said.damaged + remembered.damaged))
    }

    fn rank(&self, entries: &[Entry]) -> Queue {
        Queue::new(entries, self.thresholds(), self.site.now)
    }
}
