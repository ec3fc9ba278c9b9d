//! Before a tool call: enforce the rules, and recall those about the files that it touches.

use anyhow::Result;
use habitual_core::engine::activity::Activity;
use habitual_core::engine::block::rule_line;
use habitual_core::engine::brief::{DEFAULT_BUDGET, as_context, wrap};
use habitual_core::engine::instructions::Said;
use habitual_core::event::{Call, push_bounded};
use habitual_core::rules::{Action, Concern, Footprint, Globs, Hit, Judge, Verdict};

use super::{Hook, guard};
use crate::disk::Disk;
use crate::host::dialog::Dialog;
use crate::host::instructions;
use crate::jobs::recall;
use crate::site::Site;
use crate::store::rules::Loaded;
use crate::store::{activity, state};

const MAX_ASKING: usize = 20;

impl Hook<'_> {
    pub fn before_call(&mut self, call: &Call) -> Result<()> {
        if let Some(dialog) = Dialog::of(call) {
            return self.before_dialog(call, dialog);
        }
        let visited = self.site.visiting.clone().map(|project| self.site.in_project(project));
        let places: Vec<_> = [self.site].into_iter().chain(&visited).collect();
        let session = self.session.clone();
        let disks: Vec<_> = places.iter().map(|site| Disk::for_session(site, &session)).collect();
        let footprints: Vec<_> = disks.iter().map(|disk| Footprint::of(call, disk)).collect();
        let concern = Concern::of(call, &footprints[0]);
        let sets: Vec<_> = places.iter().map(|site| self.load(site, &|json| concern.may_apply(json))).collect();

        let mut hits = Vec::<Hit>::new();
        let conversation = if sets.iter().all(|loaded| loaded.set.all.is_empty()) {
            Default::default()
        } else {
            self.state().get().conversation
        };
        for ((disk, footprint), Loaded { set, .. }) in disks.iter().zip(&footprints).zip(&sets) {
            let judge = Judge { conversation: &conversation, world: disk };
            let found: Vec<_> = set
                .active()
                .filter_map(|scoped| judge.call(&scoped.rule, call, footprint))
                .filter(|hit| hits.iter().all(|known| known.rule != hit.rule))
                .collect();
            hits.extend(found);
        }
        let verdict = self.rule_on(hits, &call.id);
        match &verdict {
            Some(Verdict { action: Action::Deny, reason }) => {
                self.answer.deny(reason.clone());
                self.note_mood(true);
            }
            Some(Verdict { action: Action::Ask, reason }) => self.answer.ask(reason.clone()),
            Some(Verdict { action: Action::Remind, reason }) => self.answer.tell_model(wrap(reason)),
            None => {}
        }
        guard::objection(self.site, call, &footprints[0]).into_iter().for_each(|reason| self.answer.ask(reason));
        let recalled = self.recall_file_preferences(call, &footprints[0]);
        self.attempt(recalled);
        self.recall_for_files(self.site, call, &footprints[0], &sets[0])
    }

    /// The verdict on these hits, given the pauses. It is recorded, and a pause for one call is used up.
    pub fn rule_on(&mut self, hits: Vec<Hit>, call_id: &str) -> Option<Verdict> {
        if hits.is_empty() {
            return None;
        }
        let (site, at) = (self.site, self.site.now);
        let lifted = state::of_project(site).update(|state| {
            let pause_of = |hit: &Hit| {
                state
                    .pauses
                    .iter()
                    .filter(|pause| pause.id == hit.rule.id && pause.holds(&self.session, at))
                    .min_by_key(|pause| pause.once)
                    .cloned()
            };
            let pauses: Vec<_> = hits.iter().filter_map(pause_of).collect();
            // A call that another rule denies has not had its turn.
            let is_denied = hits.iter().any(|hit| hit.action == Action::Deny && pause_of(hit).is_none());
            state.pauses.retain(|pause| is_denied || !(pause.once && pauses.contains(pause)));
            pauses
        });
        let lifted = self.attempt(lifted).unwrap_or_default();
        let (paused, hits): (Vec<_>, Vec<_>) =
            hits.into_iter().partition(|hit| lifted.iter().any(|pause| pause.id == hit.rule.id));
        let verdict = Verdict::of(&hits);
        let action = verdict.as_ref().map(|verdict| verdict.action);

        let fired = hits.iter().map(|hit| Activity::Fired {
            rule: hit.rule.id.clone(),
            check: hit.check.trigger.key(),
            action: hit.action,
            at,
        });
        let overridden = paused
            .iter()
            .filter(|_| action != Some(Action::Deny))
            .map(|hit| Activity::Overridden { rule: hit.rule.id.clone(), at });
        self.attempt(activity::log(site).append(&fired.chain(overridden).collect::<Vec<_>>()));
        if action == Some(Action::Ask) && !call_id.is_empty() {
            self.attempt(self.state().update(|state| {
                let asked = hits.iter().filter(|hit| hit.action == Action::Ask);
                asked
                    .for_each(|hit| push_bounded(&mut state.asking, (call_id.into(), hit.rule.id.clone()), MAX_ASKING));
            }));
        }
        verdict
    }

    /// Each agent is told a rule with `paths` once, when it first touches such a file.
    fn recall_for_files(&mut self, site: &Site, call: &Call, footprint: &Footprint, rules: &Loaded) -> Result<()> {
        let is_touched =
            |paths: &Globs| !paths.is_empty() && footprint.all().any(|touch| touch.name_within(paths).is_some());
        let mut due: Vec<_> = rules.set.active().filter(|scoped| is_touched(&scoped.rule.paths)).collect();
        if !due.is_empty() {
            let told = self.state().get().recalled.remove(&call.agent).unwrap_or_default();
            due.retain(|scoped| !told.contains(&scoped.rule.id));
        }
        if due.is_empty() {
            return Ok(());
        }
        // Some subagents are given no instruction files, and a tool call does not say which.
        let files = if call.agent.is_empty() { instructions::find(site) } else { Vec::new() };
        let (loaded, paused) = (
            Said::by(files.iter().filter(|file| file.loaded)),
            state::of_project(site).get().paused(&self.session, site.now),
        );
        let (mut lines, mut told) = (String::new(), Vec::new());
        let contradictions = recall::contradictions(site, rules);
        due.retain(|scoped| {
            contradictions.iter().all(|found| found.holds_back(scoped.scope, &scoped.rule.id).is_none())
        });
        for rule in due.into_iter().map(|scoped| &scoped.rule).filter(|rule| !paused.contains(&rule.id)) {
            let line = rule_line(rule);
            if lines.len() + line.len() > DEFAULT_BUDGET {
                break;
            }
            if !loaded.contains(&line) && !loaded.contains(&rule.text) {
                lines += &format!("- {}\n", as_context(&line));
            }
            told.push(rule.id.clone());
        }
        if !lines.is_empty() {
            self.answer.tell_model(wrap(&format!(
                "Standing rules from the user for the files that you are working on:\n{lines}"
            )));
        }
        self.state().update(|state| state.recalled.entry(call.agent.clone()).or_default().extend(told.iter().cloned()))
    }
}
