//! Two or more failures and then a success: what worked, for when the failure comes again.

mod cause;
mod task;

use serde::{Deserialize, Serialize};

use self::task::{Task, is_probe};
use super::stack::language_of;
use crate::event::text::{excerpt, joined};
use crate::event::{Act, Call, Outcome, Time, push_bounded, quotable};

/// Attempts further apart than this are not at one task.
const PATIENCE_MINUTES: i64 = 30;
const MAX_REMEMBERED: usize = 4;
const SETTINGS: [&str; 12] =
    ["json", "toml", "yaml", "yml", "ini", "cfg", "conf", "env", "config", "txt", "mod", "gradle"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    /// The signatures of the errors that were met.
    pub errors: Vec<String>,
    /// The first of them, for people.
    pub error: String,
    /// The commands that did it, ending with the one that succeeded.
    pub worked: Vec<String>,
    /// Settings files that were changed on the way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    pub at: Time,
}

/// The failures at the task in hand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Struggle {
    failed: Vec<String>,
    errors: Vec<String>,
    error: String,
    /// What the failed commands tried, by which another attempt is recognised.
    words: Vec<String>,
    /// What was done on the way, without what left the error as it was.
    ran: Vec<String>,
    edited: Vec<String>,
    last: Time,
    /// Since the last failure: how many of `ran` are new, and whether code or its surroundings were changed.
    untried: usize,
    has_coded: bool,
    has_set_up: bool,
}

impl Struggle {
    pub fn is_idle(&self) -> bool {
        self.failed.is_empty()
    }

    pub fn feed(&mut self, call: &Call, outcome: Outcome, output: &str, at: Time) -> Option<Recovery> {
        if (at - self.last).num_minutes() >= PATIENCE_MINUTES {
            *self = Self::default();
        }
        if outcome == Outcome::Unknown || (self.is_idle() && outcome == Outcome::Succeeded) {
            return None;
        }
        if let Act::Write { path, .. } | Act::Edit { path, .. } = &call.act {
            let name = path
                .file_name()
                .filter(|name| name.ends_with("file") || name.split('.').skip(1).any(|part| SETTINGS.contains(&part)));
            if outcome == Outcome::Succeeded {
                name.into_iter().for_each(|name| remember(&mut self.edited, excerpt(name, 60)));
                self.has_coded |= name.is_none() && language_of(path).is_some();
            }
        }
        let commands = call.commands();
        let (probes, steps): (Vec<_>, Vec<_>) = commands.iter().partition(|command| is_probe(command));
        // `sed -i` and `cat >` are edits too.
        self.has_coded |= !self.is_idle()
            && probes.iter().flat_map(|probe| &probe.writes).any(|write| language_of(&write.path).is_some());
        let last = Task::of(steps.last()?);
        if outcome == Outcome::Failed {
            let needs = last.needs();
            let is_same_task = self.is_after(&needs);
            // Once two attempts have failed, a failed side step does not end the struggle.
            if is_same_task || self.failed.len() < 2 {
                self.fail(call.summary(), needs, output, is_same_task, at);
            }
            return None;
        }
        match steps.iter().rfind(|step| self.is_after(&Task::of(step).proves())) {
            Some(attempt) if attempt.decides_status => return std::mem::take(self).end(call.summary(), at),
            // `make | tail` proves nothing, and other tests that pass repair nothing.
            attempt if (attempt.is_some() || last.is_test()) && steps.len() == 1 => {}
            _ => {
                self.has_set_up |= steps.iter().any(|step| Task::of(step).is_setup());
                self.untried += usize::from(!self.ran.contains(&call.summary()));
                remember(&mut self.ran, call.summary());
            }
        }
        None
    }

    fn is_after(&self, goals: &[String]) -> bool {
        goals.iter().any(|goal| self.words.contains(goal))
    }

    fn fail(&mut self, command: String, needs: Vec<String>, output: &str, is_same_task: bool, at: Time) {
        if !is_same_task {
            *self = Self::default();
        }
        let found = Cause::of(output);
        if found.as_ref().map(|cause| &cause.signature) == self.errors.last() {
            self.ran.truncate(self.ran.len().saturating_sub(self.untried));
        } else if self.has_coded {
            // The earlier errors were mended in the code, so what works in the end is no answer to them.
            (self.errors, self.error, self.ran) = Default::default();
        }
        if let Some(Cause { signature, line }) = found {
            remember(&mut self.errors, signature);
            if self.error.is_empty() {
                self.error = line;
            }
        }
        self.failed.push(command);
        self.failed.truncate(MAX_REMEMBERED);
        self.words.extend(needs);
        self.words.truncate(40);
        (self.untried, self.has_coded, self.has_set_up, self.last) = (0, false, false, at);
    }

    /// Changing code until a test passes is ordinary work, and teaches nothing for next time.
    fn end(mut self, success: String, at: Time) -> Option<Recovery> {
        let is_new_way = !self.failed.contains(&success) || !self.ran.is_empty();
        let is_lesson = self.has_set_up || !self.edited.is_empty() || (is_new_way && !self.has_coded);
        self.ran.push(success);
        let Self { failed, errors, error, ran, edited, .. } = self;
        (failed.len() > 1 && is_lesson && !errors.is_empty()).then_some(Recovery {
            errors,
            error,
            worked: ran,
            edited,
            at,
        })
    }
}

impl Recovery {
    pub fn describe(&self) -> String {
        let edits = if self.edited.is_empty() {
            String::new()
        } else {
            format!("changing {}, then ", joined(&self.edited, " and "))
        };
        format!(
            "After \"{}\", what worked on {} was {edits}{}.",
            self.error,
            self.at.format("%F"),
            joined(self.worked.iter().map(|command| format!("`{command}`")), ", then ")
        )
    }
}

/// What a failure is known by.
pub struct Cause {
    pub signature: String,
    /// For people.
    pub line: String,
}

impl Cause {
    pub fn of(output: &str) -> Option<Self> {
        cause::line(output).map(|line| Self { signature: cause::signature(line), line: excerpt(&quotable(line), 100) })
    }
}

fn remember(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        push_bounded(list, item, MAX_REMEMBERED);
    }
}
