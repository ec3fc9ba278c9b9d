//! After a tool call: note what conditions will ask about, and what the user decided.

use anyhow::Result;
use habitual_core::engine::activity::Activity;
use habitual_core::event::{Call, Outcome, push_bounded};
use habitual_core::rules::{Concern, Footprint};

use super::Hook;
use crate::disk::Disk;
use crate::host::{dialog, skill_call};
use crate::store::activity;
use crate::store::state::{self, Stamp};

const MAX_STAMPS: usize = 30;
const MAX_RUNNING: usize = 10;

impl Hook<'_> {
    pub fn after_call(&mut self, call: &Call, outcome: Outcome, result: &str) -> Result<()> {
        if call.tool == dialog::TOOL {
            self.after_dialog(call, result)?;
        }
        let noted = self.note_reports(call, outcome, result);
        self.attempt(noted);
        let disk = Disk::new(self.site);
        let footprint = Footprint::of(call, &disk);
        self.note_done(call, outcome, &footprint, &disk)?;
        let learned = self.learn_from_call(call, outcome, result, &footprint);
        self.attempt(learned);
        if outcome == Outcome::Failed {
            self.note_mood(true);
        }
        let commands = call.commands();
        let has_committed = outcome == Outcome::Succeeded && commands.iter().any(|command| command.is_git("commit"));
        if has_committed { self.notice_waiting("commit") } else { Ok(()) }
    }

    /// Typing a skill's slash command runs it just as the model's call does.
    pub fn after_typed_skill(&mut self, call: &Call) -> Result<()> {
        let disk = Disk::new(self.site);
        self.note_done(call, Outcome::Succeeded, &Footprint::of(call, &disk), &disk)
    }

    pub fn skill_started(&mut self, agent: String, skill: String) -> Result<()> {
        let noted = self.note_use(&skill);
        self.attempt(noted);
        self.state().update(|state| push_bounded(&mut state.running, (agent.clone(), skill.clone()), MAX_RUNNING))
    }

    pub fn skill_ended(&mut self, agent: &str) -> Result<()> {
        match self.state().update(|state| state.running.extract_if(.., |(known, _)| known == agent).last())? {
            Some((_, skill)) => self.after_typed_skill(&skill_call(&skill, &self.site.launch)),
            None => Ok(()),
        }
    }

    fn note_done(&mut self, call: &Call, outcome: Outcome, footprint: &Footprint, disk: &Disk) -> Result<()> {
        let (site, concern) = (self.site, Concern::of(call, footprint));
        let rules = self.rules(site, &|json| json.contains("\"done\"") && concern.may_apply(json));
        let (results, overridden) = self.state().update(|state| {
            let asked = state.asking.extract_if(.., |(id, _)| *id == call.id);
            let overridden: Vec<_> = asked.map(|(_, rule)| Activity::Overridden { rule, at: site.now }).collect();
            (state.conversation.ran(call, outcome, footprint, &rules.checks(), site.now), overridden)
        })?;
        activity::log(site).append(&overridden)?;
        for (awaited, passed) in results {
            let Some(content) = disk.content(awaited.paths) else { continue };
            let stamp = Stamp { trigger: awaited.key(), content, at: site.now };
            state::of_project(site).update(|state| {
                state.stamps.retain(|known| (&known.trigger, &known.content) != (&stamp.trigger, &stamp.content));
                if passed {
                    push_bounded(&mut state.stamps, stamp.clone(), MAX_STAMPS);
                }
            })?;
        }
        Ok(())
    }
}
