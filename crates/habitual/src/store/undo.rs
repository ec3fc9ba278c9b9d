//! A backup of each change, and taking the latest one back.

use anyhow::{Result, bail};
use camino::Utf8PathBuf;
use habitual_core::engine::change::Pause;
use habitual_core::engine::ledger::Entry;
use habitual_core::event::Time;
use habitual_core::event::text::hash;
use habitual_core::preferences::tree::Difference;
use serde::{Deserialize, Serialize};

use super::apply::{self, FileEdit, Plan};
use super::ledger::Ledger;
use super::lock::Lock;
use super::{files, preferences, state};
use crate::project::Project;
use crate::site::Site;

const MAX_BACKUPS: usize = 100;
/// Backups of large files go sooner, but never the latest few.
const MAX_BYTES: u64 = 3 << 20;
const MIN_BACKUPS: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Backup {
    pub at: Time,
    pub summary: Vec<String>,
    root: Utf8PathBuf,
    main: Utf8PathBuf,
    files: Vec<SavedFile>,
    has_decisions: bool,
    /// The projects that an import added to.
    #[serde(default)]
    imported: Vec<Utf8PathBuf>,
    paused: Vec<Pause>,
    resumed: Vec<Pause>,
}

#[derive(Serialize, Deserialize)]
struct SavedFile {
    path: Utf8PathBuf,
    before: Option<String>,
    /// The hash of what we wrote, to tell whether someone has changed the file since.
    after: Option<u64>,
    /// For a file that goes on changing by itself: the values that this change made.
    #[serde(default)]
    values: Vec<Difference>,
}

pub fn folder(site: &Site) -> Utf8PathBuf {
    site.store().join("backups")
}

pub fn back_up(site: &Site, plan: &Plan) -> Result<()> {
    let saved = |edit: &FileEdit| SavedFile {
        path: edit.path.clone(),
        before: edit.before.clone(),
        after: edit.after.as_deref().map(text_hash),
        values: preferences::changed_values(site, &edit.path, edit.before.as_deref(), edit.after.as_deref()),
    };
    let backup = Backup {
        at: site.now,
        summary: plan.summary.clone(),
        root: site.project.root.clone(),
        main: site.project.main.clone(),
        files: plan.files.iter().filter(|edit| !edit.is_derived).map(saved).collect(),
        imported: plan.imported.iter().map(|(root, _)| root.clone()).collect(),
        has_decisions: !plan.decisions.is_empty(),
        paused: plan.paused.clone(),
        resumed: plan.resumed.clone(),
    };
    // Named by the time under the lock, which is the order in which changes were made.
    files::write_json(&folder(site).join(format!("{}.json", chrono::Utc::now().format("%Y%m%dT%H%M%S%9f"))), &backup)?;
    let mut bytes = 0;
    let is_too_old = |(newer, path): &(usize, Utf8PathBuf)| {
        bytes += path.metadata().map_or(0, |found| found.len());
        *newer >= MAX_BACKUPS || (*newer >= MIN_BACKUPS && bytes > MAX_BYTES)
    };
    Ok(paths(site)
        .into_iter()
        .rev()
        .enumerate()
        .filter(is_too_old)
        .try_for_each(|(_, path)| fs_err::remove_file(path))?)
}

/// The latest change that shows in this project, with the edits that take it back.
pub fn latest(site: &Site, force: bool) -> Result<Option<(Utf8PathBuf, Backup, Vec<FileEdit>)>> {
    for path in paths(site).into_iter().rev() {
        let Some(backup) = files::read_json::<Backup>(&path)? else { continue };
        let is_everywhere = |file: &SavedFile| {
            file.path.starts_with(&site.config) && !file.path.starts_with(site.store().join("projects"))
        };
        if backup.main != site.project.main && !backup.files.iter().any(is_everywhere) {
            continue;
        }
        let mut edits = Vec::new();
        for SavedFile { path: file, before, after, values } in &backup.files {
            let current = files::read_text(file)?;
            if current.as_deref().map(text_hash) == before.as_deref().map(text_hash)
                || (current.is_none() && !backup.root.exists())
            {
                continue;
            }
            let has_changed = current.as_deref().map(text_hash) != *after;
            let merged =
                current.as_deref().filter(|_| has_changed).and_then(|text| preferences::take_back(text, values));
            if has_changed && merged.is_none() && !force {
                bail!(
                    "{file} has changed since \"{}\". `habitual undo --force` restores it anyway, and keeps a copy",
                    backup.summary.join("; ")
                );
            }
            edits.push(FileEdit {
                path: file.clone(),
                before: current,
                after: merged.or(before.clone()),
                is_derived: false,
            });
        }
        return Ok(Some((path, backup, edits)));
    }
    Ok(None)
}

/// Returns warnings about managed blocks.
pub fn undo(site: &Site, force: bool) -> Result<Vec<String>> {
    let _lock = Lock::to_change(site)?;
    let Some((path, backup, edits)) = latest(site, force)? else { return Ok(Vec::new()) };
    let staged = apply::stage(site, &edits)?;
    for (edit, text) in edits.iter().filter(|_| force).filter_map(|edit| Some((edit, edit.before.as_ref()?))) {
        let copy = format!("{}-{}.replaced", path.with_extension(""), edit.path.file_name().unwrap_or_default());
        files::replace(copy.as_str().into(), text.as_bytes(), files::Access::Private)?;
    }
    apply::commit(site, &edits, staged)?;

    let origin = site.in_project(Project { git: None, root: backup.root, main: backup.main });
    Ledger::of(&origin).decide(backup.has_decisions.then_some(Entry::Reopened { at: backup.at }).as_slice())?;
    state::of_project(&origin).update(|state| {
        state.pauses.retain(|pause| !backup.paused.contains(pause));
        state.pauses.extend(backup.resumed.iter().cloned());
    })?;
    for project in backup.imported.iter().map(|root| preferences::registry::site_of(site, root)) {
        Ledger::of(&project).retain(|entry| entry.saying().is_none_or(|saying| saying.stored != Some(backup.at)))?;
    }
    preferences::inbox(site)
        .rewrite(|records| records.retain(|it| it.feedback().is_none_or(|it| it.at != backup.at)))?;
    fs_err::remove_file(path)?;
    let refresh = Plan::refresh(&origin);
    apply::commit(site, &refresh.files, apply::stage(site, &refresh.files)?)?;
    Ok(refresh.warnings)
}

fn paths(site: &Site) -> Vec<Utf8PathBuf> {
    files::below(&folder(site)).filter(|path| path.extension() == Some("json")).collect()
}

fn text_hash(text: &str) -> u64 {
    hash(text.trim_start_matches('\u{feff}'))
}
