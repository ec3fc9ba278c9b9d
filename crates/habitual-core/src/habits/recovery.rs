//! Two or more failures and then a success: what worked, for when the failure comes again.

use serde::{Deserialize, Serialize};

use super::commands;
use crate::event::text::{excerpt, joined, short_hash};
use crate::event::{Act, Call, Outcome, Time, quotable};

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
    /// The words of the failed commands, by which another attempt is recognised.
    words: Vec<String>,
    /// What was done since the last failure.
    ran: Vec<String>,
    edited: Vec<String>,
    last: Time,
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
            name.filter(|_| outcome == Outcome::Succeeded)
                .into_iter()
                .for_each(|name| remember(&mut self.edited, excerpt(name, 60)));
        }
        let steps: Vec<_> =
            call.shell()?.script().commands.iter().filter(|command| commands::name(command).is_some()).collect();
        let words: Vec<_> = steps
            .iter()
            .flat_map(|command| command.args.iter().chain([&command.program]))
            .flat_map(|word| task_words(word))
            .take(12)
            .collect();
        let is_same_task = words.iter().any(|word| self.words.contains(word));
        match outcome {
            _ if steps.is_empty() => {}
            // Once two attempts have failed, a failed side step does not end the struggle.
            Outcome::Failed if !is_same_task && self.failed.len() > 1 => {}
            Outcome::Failed => self.fail(call.summary(), words, output, is_same_task, at),
            _ if is_same_task && self.is_done_by(call, &steps) => return std::mem::take(self).end(call.summary(), at),
            _ => remember(&mut self.ran, call.summary()),
        }
        None
    }

    fn fail(&mut self, command: String, words: Vec<String>, output: &str, is_same_task: bool, at: Time) {
        if !is_same_task {
            *self = Self::default();
        }
        if let Some(line) = error_line(output) {
            remember(&mut self.errors, signature(line));
            if self.error.is_empty() {
                self.error = excerpt(&quotable(line), 100);
            }
        }
        self.failed.push(command);
        self.failed.truncate(MAX_REMEMBERED);
        self.words.extend(words);
        self.words.truncate(40);
        (self.ran, self.last) = (Vec::new(), at);
    }

    /// `npm install` after `npm test` failed is a step on the way, and `make test | tail` proves nothing.
    fn is_done_by(&self, call: &Call, steps: &[&crate::event::shell::Command]) -> bool {
        let is_setup = |text: &str| {
            ["install", " add ", " ci", " sync", " up", " clean", "generate", "migrate"]
                .iter()
                .any(|word| text.contains(word))
        };
        let only_sets_up = steps.last().is_some_and(|last| is_setup(&last.display()))
            && !self.failed.iter().any(|failed| is_setup(failed));
        (self.failed.contains(&call.summary()) || !only_sets_up) && steps.last().is_some_and(|last| last.decides_status)
    }

    /// Changing code until a test passes is ordinary work, and teaches nothing for next time.
    fn end(mut self, success: String, at: Time) -> Option<Recovery> {
        let is_lesson = !self.failed.contains(&success) || !self.ran.is_empty() || !self.edited.is_empty();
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

/// Stands for this failure, whatever its line numbers and timings.
pub fn signature_of(output: &str) -> Option<String> {
    error_line(output).map(signature)
}

fn signature(line: &str) -> String {
    let message = line.rsplit_once(": line ").map_or(line, |(_, rest)| rest);
    short_hash(message.chars().filter(|c| c.is_alphabetic()).collect::<String>())
}

/// The first line that names a cause, or else the last that says anything.
fn error_line(output: &str) -> Option<&str> {
    let lines = || output.lines().map(str::trim).filter(|line| line.len() > 8 && !line.starts_with("Exit code "));
    let names_a_cause = |line: &&str| {
        let line = line.to_ascii_lowercase();
        ["error", "not found", "no such", "cannot", "could not", "denied", "refused", "fatal", "missing", "no rule"]
            .iter()
            .any(|sign| line.contains(sign))
    };
    lines().find(names_a_cause).or(lines().next_back())
}

/// Hashed, since an argument can be a secret. Any way of running tests is the same task.
fn task_words(word: &str) -> Option<String> {
    let word = if commands::is_test(word) { "test" } else { word.trim_start_matches(['-', '.', '/']) };
    (word.len() > 2 && word != "run").then(|| short_hash(word)[..4].into())
}

fn remember(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
        list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
    }
}
