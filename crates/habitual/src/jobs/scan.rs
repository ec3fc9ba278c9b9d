//! Reads past conversations into the queue, going on from where the last scan stopped.

mod cursors;
mod owners;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use cursors::Cursor;
pub use cursors::Cursors;
use habitual_core::engine::activity::Prompts;
use habitual_core::engine::capture::{from_failure, from_note, hear};
use habitual_core::engine::ledger::{Saying, unseen};
use habitual_core::event::{Message, Time};
use indicatif::ProgressBar;
pub use owners::Owners;
use serde::Serialize;

use crate::host::transcript::{self, Remark};
use crate::host::transcripts::{self, Transcript};
use crate::host::{history, memory};
use crate::jobs::parallel::in_parallel;
use crate::site::Site;
use crate::store::ledger::Ledger;
use crate::store::lock::Lock;
use crate::store::settings::Settings;
use crate::store::state;

#[derive(Debug, Clone, Copy, Default)]
pub struct Request {
    pub days: Option<u32>,
    pub all_projects: bool,
    pub dry_run: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Scanned {
    pub transcripts: usize,
    pub bytes: u64,
    pub prompts: usize,
    /// Clauses that were not stored before.
    pub found: usize,
    pub unreadable: Vec<String>,
    #[serde(skip)]
    pub sites: Vec<Site>,
}

/// One project's share of a scan.
struct Harvest {
    site: Site,
    cursors: Cursors,
    sayings: Vec<Saying>,
}

/// What one file yielded.
#[derive(Default)]
struct Gleaning {
    cursor: Cursor,
    sayings: Vec<Saying>,
    prompts: usize,
}

struct Scan<'a> {
    site: &'a Site,
    request: Request,
    since: Time,
    settings: Settings,
    owners: Owners,
    harvests: BTreeMap<Utf8PathBuf, Harvest>,
    scanned: Scanned,
}

pub fn scan(site: &Site, request: Request, progress: &ProgressBar) -> Result<Scanned> {
    let settings = Settings::load(site)?;
    ensure!(
        settings.capture && (request.all_projects || settings.captures(site)),
        "capture is off; `habitual capture on` switches it on"
    );
    let since = request.days.map(|days| site.days_ago(days)).unwrap_or_default();
    let mut scan = Scan {
        site,
        request,
        since,
        settings,
        owners: Owners::new(site),
        harvests: BTreeMap::new(),
        scanned: Scanned::default(),
    };
    scan.harvest(&site.project.root)?;
    scan.read_transcripts(progress)?;
    scan.read_history()?;
    scan.save()
}

/// Takes in the host's auto-memory notes alone, which needs no look at a transcript.
pub fn gather_notes(site: &Site) -> Result<()> {
    let found: Vec<_> = notes(site).collect();
    if found.is_empty() || !Settings::load(site)?.captures(site) {
        return Ok(());
    }
    let (_lock, ledger) = (Lock::to_change(site)?, Ledger::of(site));
    ledger.add(unseen(&ledger.entries()?, found))
}

fn notes(site: &Site) -> impl Iterator<Item = Saying> {
    memory::feedback(&site.config, &site.project.main).into_iter().map(|note| from_note(&note, site.now))
}

impl Scan<'_> {
    /// The harvest of the project that `folder` belongs to, unless this scan leaves that project out.
    fn harvest(&mut self, folder: &camino::Utf8Path) -> Result<Option<&mut Harvest>> {
        let project = self.owners.of(folder);
        if !self.harvests.contains_key(&project.main) {
            let site = self.site.in_project(project.clone());
            if !(self.request.all_projects || project.main == self.site.project.main) || !self.settings.captures(&site)
            {
                return Ok(None);
            }
            self.harvests
                .insert(project.main.clone(), Harvest { cursors: Cursors::load(&site)?, site, sayings: Vec::new() });
        }
        Ok(self.harvests.get_mut(&project.main))
    }

    fn read_transcripts(&mut self, progress: &ProgressBar) -> Result<()> {
        let (since, now) = (self.since, self.site.now);
        let mut work = Vec::new();
        for found in transcripts::find(&self.site.config, |folder| {
            self.request.all_projects || self.owners.of(folder).main == self.site.project.main
        }) {
            let cursor =
                self.harvest(&found.folder)?.map(|harvest| harvest.cursors.resume(&found.path, found.size, since));
            work.extend(
                cursor
                    .filter(|cursor| cursor.offset < found.size && found.modified >= cursor.since)
                    .map(|cursor| (found, cursor)),
            );
        }
        self.scanned.bytes = work.iter().map(|(found, cursor)| found.size - cursor.offset).sum();
        progress.set_length(self.scanned.bytes);
        let read = |(found, cursor): &(Transcript, Cursor)| {
            let mut gleaning = Gleaning { cursor: cursor.clone(), ..Gleaning::default() };
            let end = transcript::remarks(&found.path, cursor.offset, |remark| match remark {
                Remark::Typed(message) => gleaning.add(&message, now),
                Remark::Failed(failure) => {
                    gleaning.sayings.extend(from_failure(&failure, now).filter(|saying| saying.at >= cursor.since))
                }
            });
            progress.inc(found.size - cursor.offset);
            end.map(|end| (gleaning, end))
        };
        for ((found, _), result) in work.iter().zip(in_parallel(&work, read)) {
            match result {
                Ok((gleaning, end)) => self.gather(&found.folder, &found.path, gleaning, end)?,
                Err(error) => self.scanned.unreadable.push(format!("{error:#}")),
            }
        }
        self.scanned.transcripts = work.iter().filter(|(found, _)| !found.is_subagent).count();
        Ok(())
    }

    /// One file holds every project's prompts, and each project has its own place in it.
    fn read_history(&mut self) -> Result<()> {
        let path = history::path(&self.site.config);
        let Ok(size) = path.metadata().map(|found| found.len()) else { return Ok(()) };
        let (since, now, root) = (self.since, self.site.now, self.site.project.root.clone());
        let resume = |harvest: &mut Harvest| harvest.cursors.resume(&path, size, since);
        let own = self.harvest(&root)?.map(resume).map_or(0, |cursor| cursor.offset);
        let mut gleanings = BTreeMap::<Utf8PathBuf, Gleaning>::new();
        let end = history::read(&path, if self.request.all_projects { 0 } else { own }, |folder, start, message| {
            let Some(harvest) = self.harvest(folder)? else { return Ok(()) };
            let gleaning = gleanings
                .entry(harvest.site.project.main.clone())
                .or_insert_with(|| Gleaning { cursor: resume(harvest), ..Gleaning::default() });
            if start >= gleaning.cursor.offset {
                gleaning.add(&message, now);
            }
            Ok(())
        })?;
        // Nearly all of these prompts are in the transcripts too.
        let in_transcripts = std::mem::take(&mut self.scanned.prompts);
        gleanings.into_iter().try_for_each(|(main, gleaning)| self.gather(&main, &path, gleaning, end))?;
        self.scanned.prompts = self.scanned.prompts.max(in_transcripts);
        Ok(())
    }

    fn gather(
        &mut self,
        folder: &camino::Utf8Path,
        path: &camino::Utf8Path,
        gleaning: Gleaning,
        end: u64,
    ) -> Result<()> {
        self.scanned.prompts += gleaning.prompts;
        if let Some(harvest) = self.harvest(folder)? {
            harvest.sayings.extend(gleaning.sayings);
            harvest.cursors.advance(path, gleaning.cursor, end);
        }
        Ok(())
    }

    /// The sayings go first: if we are stopped before the cursors, the next scan finds them again and adds nothing twice.
    fn save(mut self) -> Result<Scanned> {
        for Harvest { site, cursors, mut sayings } in self.harvests.into_values() {
            let _lock = if self.request.dry_run { None } else { Some(Lock::to_change(&site)?) };
            let ledger = Ledger::of(&site);
            sayings.extend(notes(&site).filter(|note| note.at >= self.since));
            sayings.sort_by_key(|saying| saying.at);
            let new = if sayings.is_empty() { sayings } else { unseen(&ledger.entries()?, sayings) };
            self.scanned.found += new.len();
            let has_news = !cursors.is_empty() || !new.is_empty();
            if has_news && !self.request.dry_run {
                ledger.add(new)?;
                cursors.save(&site)?;
                state::of_project(&site).update(|state| state.scan_offered |= self.request.days.is_none())?;
            }
            self.scanned.sites.push(site);
        }
        Ok(self.scanned)
    }
}

impl Gleaning {
    fn add(&mut self, message: &Message, now: Time) {
        if message.at < self.cursor.since {
            return;
        }
        let heard = hear(message, now);
        self.sayings.extend(heard.sayings);
        self.prompts += 1;
        if let Some(prompt) = Prompts::one(message, heard.cues) {
            prompt.add_to(&mut self.cursor.days);
        }
    }
}
