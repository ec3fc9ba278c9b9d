//! `capture` and `forget`: the user's say over what is stored of their words.

use std::collections::BTreeSet;

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::engine::change::Change;
use habitual_core::engine::ledger::{Entry, Saying};
use habitual_core::event::text::{counted, one_line};
use serde_json::json;

use super::args::Switch;
use super::console::{Console, Output};
use crate::site::Site;
use crate::store::habits::Habits;
use crate::store::ledger::Ledger;
use crate::store::lock::Lock;
use crate::store::settings::Settings;
use crate::store::{files, projects, rules, undo};

pub fn switch(console: &Console, state: Option<Switch>, all_projects: bool) -> Result<Output> {
    let (site, mut settings) = (console.site, Settings::load(console.site)?);
    let Some(on) = state.map(|state| state == Switch::On) else {
        let text = match (settings.capture, settings.captures(site)) {
            (false, _) => "Capture is off in every project.",
            (true, false) => "Capture is off in this project.",
            (true, true) => "Capture is on.",
        };
        return Ok(Output::new(text, json!({"capture": settings.captures(site)})));
    };
    anyhow::ensure!(
        all_projects || settings.capture || !on,
        "capture is off in every project; add --all-projects to switch it on"
    );
    settings.capture_off_in.retain(|root| *root != site.project.main);
    settings.capture_off_in.extend((!on).then(|| site.project.main.clone()));
    let (key, value) =
        if all_projects { ("capture", json!(on)) } else { ("captureOffIn", json!(settings.capture_off_in)) };
    console.change(&[Change::Setting { key: key.into(), value }])
}

/// With no `text`, everything. It cannot be undone, since a backup would defeat it.
pub fn forget(console: &Console, text: Option<&str>, all_projects: bool) -> Result<Output> {
    let needle = text.map(|text| one_line(text).to_lowercase());
    anyhow::ensure!(needle.as_deref() != Some(""), "give the text to forget, or --all");
    let holds = |text: &str| needle.as_ref().is_none_or(|needle| text.to_lowercase().contains(needle));
    let is_doomed = |entry: &Entry| {
        entry.saying().is_some_and(|saying| holds(&saying.text) || saying.context.as_deref().is_some_and(holds))
    };
    let sites = if all_projects { projects::sites(console.site) } else { vec![console.site.clone()] };

    let mut count = 0;
    for site in &sites {
        count += Ledger::of(site).entries()?.iter().filter(|entry| is_doomed(entry)).count();
    }
    let copies = copies_holding(console.site, needle.as_deref(), all_projects);
    let what = format!("{} and {}", counted(count, "captured clause"), counted(copies.len(), "backup"));
    let json = json!({"applied": !console.options.dry_run, "clauses": count, "backups": copies.len()});
    if console.options.dry_run {
        return Ok(Output::new(format!("Dry run: this would purge {what}."), json));
    }
    console.confirm(&format!("Purge {what}. This cannot be undone."))?;

    let _lock = Lock::to_change(console.site)?;
    for site in &sites {
        let ledger = Ledger::of(site);
        let wordings: BTreeSet<_> = ledger
            .entries()?
            .iter()
            .filter(|entry| is_doomed(entry))
            .filter_map(Entry::saying)
            .map(Saying::wording)
            .collect();
        if needle.is_none() || !wordings.is_empty() {
            let wordings = wordings.into_iter().filter(|_| needle.is_some()).collect();
            ledger.decide(&[Entry::Forgotten { at: site.now, wordings }])?;
        }
        ledger.retain(|entry| !is_doomed(entry))?;
        Habits::of(site, &Settings::load(site)?).forget(&holds, needle.is_none())?;
    }
    // Looked for again, since rewriting a damaged ledger leaves a copy.
    copies_holding(console.site, needle.as_deref(), all_projects).iter().try_for_each(fs_err::remove_file)?;
    let in_rules =
        rules::load(console.site).set.all.into_iter().filter(|scoped| needle.is_some() && holds(&scoped.rule.text));
    let warnings = in_rules
        .map(|scoped| {
            format!("The rule {0} still says it; `habitual rule remove {0}`, then forget again", scoped.rule.id)
        })
        .collect();
    Ok(Output { warnings, ..Output::new(format!("Purged {what}. Claude Code's own transcripts are untouched."), json) })
}

/// Backups, the state of conversations, and damaged files that were set aside.
fn copies_holding(site: &Site, needle: Option<&str>, all_projects: bool) -> Vec<Utf8PathBuf> {
    let is_copy = |path: &Utf8PathBuf| {
        path.starts_with(undo::folder(site))
            || path.starts_with(site.store().join("sessions"))
            || path.extension() == Some("damaged")
            || path.file_name().is_some_and(|name| name.starts_with(".habitual-"))
    };
    let as_json = |text: &str| json!(text).to_string().trim_matches('"').to_lowercase();
    let holds = |path: &Utf8PathBuf, text: &str| {
        std::fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(&as_json(text)))
    };
    let is_in_reach = |path: &Utf8PathBuf| {
        all_projects || path.starts_with(site.project_store()) || holds(path, site.project.main.as_str())
    };
    files::below(&site.store())
        .filter(|path| is_copy(path) && is_in_reach(path) && needle.is_none_or(|needle| holds(path, needle)))
        .collect()
}
