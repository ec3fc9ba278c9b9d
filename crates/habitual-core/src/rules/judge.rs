//! Which rules a call or a reply breaks: triggers first, then the conditions that may excuse it.

use super::branch::possible_branches;
use super::trigger::Found;
use super::{Action, Check, Conversation, Footprint, Rule, Since, Trigger, World};
use crate::event::{Call, quotable};

pub struct Judge<'a> {
    pub conversation: &'a Conversation,
    pub world: &'a dyn World,
}

/// A broken rule.
#[derive(Debug, Clone)]
pub struct Hit<'r> {
    pub rule: &'r Rule,
    pub check: &'r Check,
    pub action: Action,
    /// The part of the call that broke it, without secrets.
    pub what: String,
    /// The line could not be read, so the rule may not be broken at all.
    pub unsure: bool,
}

impl Judge<'_> {
    /// The strictest of the rule's checks that the call breaks.
    pub fn call<'r>(&self, rule: &'r Rule, call: &Call, footprint: &Footprint) -> Option<Hit<'r>> {
        let hits = rule.checks.iter().filter_map(|check| {
            let hit = |action, what: &str, unsure| Hit { rule, check, action, what: quotable(what), unsure };
            let mut places = check.trigger.find(call, footprint).into_iter();
            if let Some(found) = places.find(|found| self.applies(check, call, footprint, found)) {
                return Some(hit(check.action, &found.what, false));
            }
            let shell =
                call.shell().filter(|shell| shell.script().unreadable && check.trigger.is_named_in(&shell.line))?;
            let anywhere = Found { command: None, touch: None, what: String::new() };
            self.applies(check, call, footprint, &anywhere)
                .then(|| hit(check.action.min(Action::Ask), &shell.line, true))
        });
        hits.rev().max_by_key(|hit| (hit.action, !hit.unsure))
    }

    /// The first of the rule's checks that ending the turn with this reply breaks.
    pub fn finish<'r>(&self, rule: &'r Rule, reply: &str, agent: &str) -> Option<Hit<'r>> {
        let check = rule.checks.iter().find(|check| {
            let undone = |(done, since)| {
                (since == Since::Prompt || self.conversation.has_edited(agent))
                    && !self.conversation.has_done(done, since, self.world)
            };
            matches!(&check.trigger, Trigger::Finish(finish) if finish.is_met(reply))
                && is_on_branch(check, || self.world.branch(self.world.root()).into_iter().collect())
                && !self.conversation.was_asked(check.asked())
                && check.done().is_none_or(undone)
        })?;
        Some(Hit { rule, check, action: check.action, what: check.trigger.to_string(), unsure: false })
    }

    fn applies(&self, check: &Check, call: &Call, footprint: &Footprint, found: &Found) -> bool {
        is_on_branch(check, || possible_branches(call, found, self.world))
            && !self.conversation.was_asked(check.asked())
            && check.done().is_none_or(|(done, since)| !self.is_done(done, since, call, footprint, found.command))
    }

    /// Whether `done` will have succeeded by the time the line reaches `command`.
    fn is_done(
        &self,
        done: &Trigger,
        since: Since,
        call: &Call,
        footprint: &Footprint,
        command: Option<usize>,
    ) -> bool {
        let edits = footprint
            .writes
            .iter()
            .filter(|touch| since == Since::Edit && touch.command < command && !touch.names().is_empty());
        let last_edit = edits.filter_map(|touch| touch.command).max();
        let required =
            command.zip(call.shell()).map_or(&[][..], |(index, shell)| &shell.script().commands[index].after);
        let mut runs = done.find(call, footprint).into_iter().filter_map(|found| found.command);
        runs.any(|run| required.contains(&run) && last_edit <= Some(run))
            || (last_edit.is_none() && self.conversation.has_done(done, since, self.world))
    }
}

fn is_on_branch(check: &Check, branches: impl FnOnce() -> Vec<String>) -> bool {
    check.branch.is_empty()
        || branches().iter().any(|branch| check.branch.iter().any(|glob| fast_glob::glob_match(glob, branch)))
}
