//! What hooks add to preferences: reactions to suggestions, reports from other skills, uses of skills, and recall.

use anyhow::Result;
use habitual_core::engine::brief::{as_context, wrap};
use habitual_core::event::text::{counted, excerpt, hash, joined, short_hash};
use habitual_core::event::{Call, Outcome};
use habitual_core::preferences::across::{self, Analysis};
use habitual_core::preferences::decide::{Tier, decide};
use habitual_core::preferences::record::{Feedback, Record, Slug};
use habitual_core::preferences::signal::Signal;
use habitual_core::preferences::thresholds::Threshold;
use habitual_core::preferences::{Preferences, adapt, settings, tree, tuning};
use habitual_core::rules::Footprint;
use habitual_core::signals::own_words;
use serde_json::Value;

use super::{Hook, guard};
use crate::cli;
use crate::host::skills;
use crate::jobs::suggestions::{Offer, Report};
use crate::jobs::switching;
use crate::store::preferences::{self, Fold, digest, inbox, registry};
use crate::store::settings::Settings;
use crate::store::state::SessionState;

const MAX_FILE_LINES: usize = 12;

/// The user has spoken, so no suggestion stays open. Returns the one that their words are about: the latest.
pub fn close_offers(state: &mut SessionState) -> Option<Offer> {
    let latest = state.offers.iter().rfind(|offer| offer.is_open).cloned();
    state.offers.iter_mut().for_each(|offer| offer.is_open = false);
    latest
}

impl Hook<'_> {
    pub fn react(&mut self, Offer { suggestion, at, .. }: Offer, prompt: &str) -> Result<()> {
        let Some(signal) = Signal::of(&own_words(prompt)).filter(|_| !prompt.starts_with('/')) else { return Ok(()) };
        if digest::hears_signals(self.site) && Settings::load(self.site)?.captures(self.site) {
            let plain = Feedback::new(suggestion, signal.action(), self.site.now);
            let feedback = Feedback { signal: Some(signal), offered: Some(at), is_implicit: true, ..plain };
            inbox(self.site).append(&[Record::Feedback(feedback)])?;
        }
        Ok(())
    }

    pub fn note_use(&mut self, skill: &str) -> Result<()> {
        let skill = skill.trim().trim_start_matches('/');
        if Slug::is_name(skill) && Settings::load(self.site)?.captures(self.site) {
            let record = Record::Use { skill: skill.into(), session: short_hash(&self.session), at: self.site.now };
            inbox(self.site).append(&[record])?;
        }
        Ok(())
    }

    /// `result` is what the call printed, if there is a receipt in it.
    pub fn note_reports(&mut self, call: &Call, outcome: Outcome, result: &str) -> Result<()> {
        let (site, session) = (self.site, self.session.clone());
        let Some(shell) = call.shell() else {
            let skill = skills::called(call).filter(|_| outcome == Outcome::Succeeded);
            return skill.map_or(Ok(()), |skill| self.note_use(&skill));
        };
        let mut receipted = Vec::new();
        for report in Report::receipts(&skills::printed(result), site.now) {
            receipted.push(report.mark());
            if report.is_new_receipt(site)? {
                report.store(site, Some(&session))?;
            }
        }
        for (index, command) in shell.script().commands.iter().enumerate() {
            let reported = guard::our_arguments(command).and_then(|args| cli::reported(site, &call.cwd, args));
            let Some(mut report) = reported.filter(|report| !receipted.contains(&report.mark())) else { continue };
            let has_run = outcome == Outcome::Succeeded && (command.decides_status || index == 0);
            if report.take_mark(site)? || !has_run {
                continue;
            }
            if let Report::Decided(Offer { suggestion, is_open, .. }) = &mut report {
                *is_open = decide(&preferences::load(site).preferences, suggestion).tier != Tier::Hidden;
            }
            report.store(site, Some(&session))?;
        }
        Ok(())
    }

    /// Each agent is told a file's preferences once, when it first touches such a file.
    pub fn recall_file_preferences(&mut self, call: &Call, footprint: &Footprint) -> Result<()> {
        if footprint.all().next().is_none() {
            return Ok(());
        }
        let found = digest::for_files(self.site, || footprint.all().take(20).flat_map(|touch| touch.names()).collect());
        let lines = found.iter().map(|(pattern, line)| as_context(&format!("{}: {line}", excerpt(pattern, 80))));
        let lines: Vec<_> = lines.take(MAX_FILE_LINES).collect();
        if lines.is_empty() {
            return Ok(());
        }
        let news = self.state().update(|state| {
            let told = state.recalled.entry(call.agent.clone()).or_default();
            joined(lines.iter().filter(|line| told.insert(short_hash(line))).map(|line| format!("- {line}")), "\n")
        })?;
        if !news.is_empty() {
            self.answer
                .tell_model(wrap(&format!("The user's preferences for these files, over any general ones:\n{news}")));
        }
        Ok(())
    }

    /// Folds in what hooks have noted, and returns the preferences for the brief.
    pub fn start_preferences(&mut self) -> Preferences {
        self.attempt(preferences::settle(self.site, Fold::Ripe));
        self.attempt(registry::register(self.site));
        let loaded = preferences::load(self.site);
        self.faults.extend(loaded.faults);
        loaded.preferences
    }

    /// An adjustment is always told. Advice comes once in its interval, and never at low proactivity.
    pub fn notice_preferences(&mut self, preferences: &Preferences) -> Result<()> {
        let (site, user) = (self.site, &preferences.user);
        let all = Threshold::ALL
            .into_iter()
            .filter_map(|threshold| Some((threshold, adapt::history(user, threshold).last()?)));
        let is_recent =
            |entry: &Value| tree::time(&entry["timestamp"]).is_some_and(|at| (site.now - at).num_days() < 7);
        let moved = all.filter(|(_, entry)| adapt::is_automatic(entry) && is_recent(entry));
        let moved = joined(moved.map(|(threshold, entry)| adapt::describe(threshold, entry)), "; ");
        if !moved.is_empty() && !self.answer.has_notice() {
            let line = format!("{moved}. `/preferences thresholds revert` takes it back.");
            self.notice("adjustment", 0, || Ok(Some((short_hash(&moved), line))))?;
        }
        let found = switching::find(site);
        if !found.is_empty() && !self.answer.has_notice() {
            self.notice("switching", hash(joined(&found, "\n")), || {
                let mut tools: Vec<_> =
                    switching::waiting(site, user, found).into_iter().map(|(tool, _)| tool).collect();
                tools.dedup();
                let line = format!(
                    "found what {} stored. `/preferences import` previews taking it over.",
                    tools.join(" and ")
                );
                Ok((!tools.is_empty()).then(|| (tools.concat(), line)))
            })?;
        }
        if preferences.proactivity() == "low" || self.answer.has_notice() {
            return Ok(());
        }
        let period = |key| 1 + site.now.timestamp() as u64 / (86_400 * settings::number(user, key) as u64);
        let offer = |period: u64, count, command| {
            let line = format!("{} for your preferences: `/preferences {command}`", counted(count, "suggestion"));
            Ok((count > 0).then(|| (period.to_string(), line)))
        };
        let (decisions, needed) = tuning::progress(user);
        if decisions >= needed {
            let period = period("tuningSuggestions.analysisIntervalDays");
            self.notice("tuning", period, || offer(period, tuning::advice(user, site.now).len(), "tune"))?;
        }
        if !settings::is_on(user, "crossProjectLearning.enabled") || self.answer.has_notice() {
            return Ok(());
        }
        let period = period("crossProjectLearning.aggregationIntervalDays");
        self.notice("projects", period, || {
            let (members, _) = registry::members(site);
            let is_enough = members.len() as f64 >= across::limit(user, "minProjectsForAnalysis");
            let is_for_here = |it: &&across::Suggestion| it.targets.iter().any(|entry| entry.path == site.project.main);
            let count = Analysis::of(&members, user, site.now).suggestions.iter().filter(is_for_here).count();
            offer(period, if is_enough { count } else { 0 }, "projects")
        })
    }
}
