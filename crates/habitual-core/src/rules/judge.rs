//! Which rules a call or a reply breaks: triggers first, then the conditions that may excuse it.

use super::branch::{new_worktree_branch, possible_branches};
use super::selection::Selection;
use super::trigger::Found;
use super::{Action, Awaited, Check, Conversation, Footprint, Rule, Since, Trigger, World};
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
    /// What `when` found.
    pub circumstance: String,
    /// The line could not be read, so the rule may not be broken at all.
    pub unsure: bool,
}

impl Judge<'_> {
    /// The strictest of the rule's checks that the call breaks.
    pub fn call<'r>(&self, rule: &'r Rule, call: &Call, footprint: &Footprint) -> Option<Hit<'r>> {
        let hits = rule.checks.iter().filter_map(|check| {
            let hit = |found: &Found, action, unsure| {
                let circumstance = self.applies(check, call, footprint, found)?;
                Some(Hit { rule, check, action, what: quotable(&found.what), circumstance, unsure })
            };
            check.trigger.find(call, footprint).iter().find_map(|found| hit(found, check.action, false)).or_else(|| {
                let shell =
                    call.shell().filter(|shell| shell.script().unreadable && check.trigger.is_named_in(&shell.line))?;
                hit(
                    &Found { command: None, touch: None, what: shell.line.clone() },
                    check.action.min(Action::Ask),
                    true,
                )
            })
        });
        hits.rev().max_by_key(|hit| (hit.action, !hit.unsure))
    }

    /// The first of the rule's checks that ending the turn with this reply breaks.
    pub fn finish<'r>(&self, rule: &'r Rule, reply: &str, agent: &str) -> Option<Hit<'r>> {
        let root = self.world.root();
        rule.checks.iter().find_map(|check| {
            let is_excused = |done: Awaited| {
                (done.since == Since::Edit && !self.conversation.has_edited(agent))
                    || self.conversation.has_done(done, self.world)
            };
            let is_met = matches!(&check.trigger, Trigger::Finish(finish) if finish.is_met(reply))
                && is_on_branch(check, || self.world.branch(root).into_iter().collect());
            let circumstance = is_met.then(|| self.conditions(check, root, is_excused, || None))??;
            Some(Hit {
                rule,
                check,
                action: check.action,
                what: "ending the turn like this".into(),
                circumstance,
                unsure: false,
            })
        })
    }

    fn applies(&self, check: &Check, call: &Call, footprint: &Footprint, found: &Found) -> Option<String> {
        if !is_on_branch(check, || possible_branches(call, found, self.world)) {
            return None;
        }
        let is_about_worktrees = check.when.as_ref().is_some_and(|when| !when.worktree.is_empty());
        if is_about_worktrees && new_worktree_branch(call, found, self.world).is_some() {
            return None;
        }
        let is_done = |done: Awaited| self.is_done(done, call, footprint, found.command);
        self.conditions(check, &found.place(call, self.world), is_done, || {
            Selection::of(call, found.command?, self.world)
        })
    }

    /// `Some` if nothing excuses it. The cheap questions come first, so that git is started only when it decides.
    fn conditions(
        &self,
        check: &Check,
        place: &camino::Utf8Path,
        is_done: impl FnOnce(Awaited) -> bool,
        commit: impl FnOnce() -> Option<Selection>,
    ) -> Option<String> {
        let seen = check.when.as_ref().map_or(Some(String::new()), |when| when.at_a_glance(place, self.world))?;
        if self.conversation.was_asked(check.asked()) || check.done().is_some_and(is_done) {
            return None;
        }
        let selection = || {
            commit().unwrap_or(Selection { folder: self.world.root().into(), tracked: true, ..Selection::default() })
        };
        check
            .when
            .as_ref()
            .map_or(Some(String::new()), |when| when.on_inspection(selection, self.world))
            .map(|inspected| seen + &inspected)
    }

    /// Whether `done` will have succeeded by the time the line reaches `command`.
    fn is_done(&self, done: Awaited, call: &Call, footprint: &Footprint, command: Option<usize>) -> bool {
        let edits = footprint.writes.iter().filter(|touch| {
            done.since == Since::Edit && touch.command < command && touch.name_within(done.paths).is_some()
        });
        let rewrite =
            footprint.last_rewrite(call, command).filter(|_| done.since == Since::Edit && done.paths.is_empty());
        let last_edit = edits.rev().find(|touch| !touch.is_scratch()).and_then(|touch| touch.command).max(rewrite);
        let required = command.map_or(&[][..], |index| &call.commands()[index].after);
        let mut runs = done.find(call, footprint).into_iter().filter_map(|found| found.command);
        runs.any(|run| required.contains(&run) && last_edit <= Some(run))
            || (last_edit.is_none() && self.conversation.has_done(done, self.world))
    }
}

fn is_on_branch(check: &Check, branches: impl FnOnce() -> Vec<String>) -> bool {
    check.branch.is_empty()
        || branches().iter().any(|branch| check.branch.iter().any(|glob| fast_glob::glob_match(glob, branch)))
}
