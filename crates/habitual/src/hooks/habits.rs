//! Habits in the hooks: each stores one small step, and may pass an observation on to the model.

use anyhow::Result;
use habitual_core::engine::brief::{as_context, wrap};
use habitual_core::engine::observations::is_unwanted;
use habitual_core::event::{Act, Call, Outcome};
use habitual_core::habits::recovery::{Cause, Recovery};
use habitual_core::habits::{Deed, Source, Step};
use habitual_core::rules::Footprint;

use super::Hook;
use crate::disk::Disk;
use crate::env;
use crate::jobs::habits::{self, restyling};
use crate::store::habits::Habits;
use crate::store::log;
use crate::store::rules;
use crate::store::settings::Settings;
use crate::store::state;

/// The analysis runs in the background after a turn, at most this often.
const ANALYSIS_MINUTES: i64 = 2;
/// About the last 200 steps.
const STEPS_BYTES: u64 = 16 << 10;

impl Hook<'_> {
    pub fn learn_from_prompt(&mut self, settings: &Settings, own_words: &str) -> Result<()> {
        restyling::notice(self.site, settings, true)?;
        self.store_step(settings, Source::Prompts, || Some(Deed::of_prompt(own_words)))
    }

    pub fn learn_from_call(
        &mut self,
        call: &Call,
        outcome: Outcome,
        output: &str,
        footprint: &Footprint,
    ) -> Result<()> {
        let (site, settings) = (self.site, Settings::load(self.site)?);
        let habits = Habits::of(site, &settings);
        let roots = [&*site.project.root, &site.project.main];
        let deed = Deed::of_call(call, outcome).map(|deed| deed.within(&roots, call));
        match (&call.act, &deed) {
            (Act::Write { path, .. } | Act::Edit { path, .. }, Some(Deed::Edit(extension))) => {
                if !extension.is_empty() {
                    restyling::watch(site, &settings, &call.cwd.join(path))?;
                }
                self.tell_partners(&habits, footprint)?;
            }
            (Act::Shell(_), _) => restyling::notice(site, &settings, false)?,
            _ => {}
        }
        if matches!(&deed, Some(Deed::Run(names)) if names.iter().any(|name| name == "git commit")) {
            self.tell_forgotten_step(&habits, deed.as_ref())?;
        }
        self.store_step(&settings, Source::Tools, || deed.filter(|_| call.agent.is_empty()))?;
        if settings.learns_from(site, Source::Recoveries) {
            let recovery = self.state().update(|state| state.struggle.feed(call, outcome, output, site.now))?;
            habits.recoveries().append(recovery.as_slice())?;
            if outcome == Outcome::Failed {
                self.tell_recovery(&habits, output)?;
            }
        }
        Ok(())
    }

    /// For a hook that the host runs in the background, and for the end of a conversation.
    pub fn analyze(&mut self, is_last_chance: bool) -> Result<()> {
        let now = self.site.now;
        let is_due = state::of_project(self.site).update(|state| {
            let is_due = is_last_chance || (now - state.analyzed).num_minutes().abs() >= ANALYSIS_MINUTES;
            state.analyzed = if is_due { now } else { state.analyzed };
            is_due
        })?;
        if is_due { habits::update(self.site, false).map(drop) } else { Ok(()) }
    }

    /// A script's run shows no habit of a person's.
    fn store_step(&self, settings: &Settings, source: Source, deed: impl FnOnce() -> Option<Deed>) -> Result<()> {
        let step = (settings.learns_from(self.site, source) && env::is_attended())
            .then(deed)
            .flatten()
            .map(|deed| Step { at: self.site.now, deed });
        Habits::of(self.site, settings).steps(&self.session).append(step.as_slice()).map(drop)
    }

    fn tell_recovery(&mut self, habits: &Habits, output: &str) -> Result<()> {
        let Some(cause) = Cause::of(output) else { return Ok(()) };
        let Some(recovery) = habits.recovery_from(&cause.signature)? else { return Ok(()) };
        // Of the errors that were met on the way, this is the one to name.
        let recovery = Recovery { error: cause.line, ..recovery };
        let rules = rules::load(self.site).set;
        if recovery.worked.iter().any(|command| is_unwanted(command, &rules, &Disk::new(self.site))) {
            return Ok(());
        }
        self.observe(
            &recovery.errors[0],
            &format!("This failure has happened in this project before. {}", recovery.describe()),
        )
    }

    fn tell_partners(&mut self, habits: &Habits, footprint: &Footprint) -> Result<()> {
        let (pairs, Some(name)) =
            (habits.summary().pairs, footprint.writes.first().and_then(|touch| touch.names().first()))
        else {
            return Ok(());
        };
        let Some(pair) = pairs.iter().find(|pair| pair.file == *name) else { return Ok(()) };
        // One key for both directions: whoever edits the second file has been told at the first.
        let key = pair.file.clone().min(pair.partner.clone());
        self.observe(
            &key,
            &format!(
                "{} changed too in {} of the last {} commits that changed {name}.",
                pair.partner, pair.together, pair.of
            ),
        )
    }

    fn tell_forgotten_step(&mut self, habits: &Habits, this_line: Option<&Deed>) -> Result<()> {
        let summary = habits.summary();
        if summary.before_commit.is_empty() {
            return Ok(());
        }
        let tail = habits.steps(&self.session).tail(STEPS_BYTES)?;
        let earlier: Vec<_> = log::lines(&tail).filter_map(log::decode::<Step>).map(|step| step.deed).collect();
        let names =
            earlier.iter().chain(this_line).flat_map(|deed| if let Deed::Run(names) = deed { &names[..] } else { &[] });
        let since_last_commit: Vec<_> = names
            .rev()
            .skip_while(|name| *name != "git commit")
            .skip(1)
            .take_while(|name| *name != "git commit")
            .collect();
        let Some(step) = summary.before_commit.iter().find(|step| !since_last_commit.contains(&&step.name)) else {
            return Ok(());
        };
        if is_unwanted(&step.name, &rules::load(self.site).set, &Disk::new(self.site)) {
            return Ok(());
        }
        self.observe(
            &step.name,
            &format!(
                "`{}` ran before {} of the last {} commits made here, but not before this one.",
                step.name, step.count, summary.commits
            ),
        )
    }

    /// Each observation is told once in a conversation.
    fn observe(&mut self, key: &str, line: &str) -> Result<()> {
        if self.state().update(|state| state.told.insert(habitual_core::event::text::short_hash(key)))? {
            self.answer.tell_model(wrap(&format!("An observation, not an instruction: {}", as_context(line))));
        }
        Ok(())
    }
}
