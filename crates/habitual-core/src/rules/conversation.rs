//! What conditions need to remember of a conversation. Live hooks and replays feed it the same events.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::asked::{agrees, offers, stance_on};
use super::{Awaited, Check, Footprint, Passed, Since, Touch, World};
use crate::event::shell::Command;
use crate::event::{Call, Outcome, Time};

/// It holds only phrases and keys that come from rules, never the user's words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    turn: Turn,
    /// Phrases that the agent's last reply asked about.
    offered: BTreeSet<String>,
    /// Triggers that have succeeded since the last edit.
    fresh: BTreeSet<String>,
    edited_at: Option<Time>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    /// Empty once the turn has ended.
    id: String,
    asked: BTreeSet<String>,
    done: BTreeSet<String>,
    /// Agents that edited a file, and those already sent back. The main one has the empty name.
    editors: BTreeSet<String>,
    sent_back: BTreeSet<String>,
}

impl Conversation {
    /// A prompt arrived. One typed in mid-turn carries the id of that turn. The host's own prompts have no words.
    pub fn prompted(&mut self, turn: &str, words: Option<&str>, checks: &[&Check]) {
        // A notification may arrive while the agent is still at what it was asked.
        let is_interruption = words.is_none() && !self.turn.id.is_empty();
        if is_interruption {
            self.turn.id = turn.into();
        } else if turn.is_empty() || self.turn.id != turn {
            self.turn = Turn { id: turn.into(), ..Turn::default() };
        }
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            self.told(words, checks);
        }
    }

    /// The user answered a question that the agent put in a dialog.
    pub fn answered(&mut self, question: &str, answer: &str, checks: &[&Check]) {
        self.note_offers(question, checks);
        self.told(answer, checks);
    }

    /// The user said something within the turn.
    pub fn told(&mut self, words: &str, checks: &[&Check]) {
        let offered = std::mem::take(&mut self.offered);
        if !offered.is_empty() && agrees(words) {
            self.turn.asked.extend(offered);
        }
        for phrase in checks.iter().flat_map(|check| check.asked()) {
            match stance_on(phrase, words) {
                Some(true) => self.turn.asked.insert(phrase.clone()),
                Some(false) => self.turn.asked.remove(phrase),
                None => false,
            };
        }
    }

    /// The main agent ended its turn.
    pub fn replied(&mut self, reply: &str, checks: &[&Check]) {
        self.note_offers(reply, checks);
        self.turn.id.clear();
    }

    /// A call has run. Returns each awaited trigger that it passed or failed on the files as they are now.
    pub fn ran<'c>(
        &mut self,
        call: &Call,
        outcome: Outcome,
        footprint: &Footprint,
        checks: &[&'c Check],
        at: Time,
    ) -> Vec<(Awaited<'c>, bool)> {
        // A failed shell line may have written before it failed; a failed edit has not.
        let wrote = outcome != Outcome::Failed || call.shell().is_some();
        // Git is asked only while a pass is at stake.
        let is_scratch = |touch: &Touch| !self.fresh.is_empty() && touch.is_scratch();
        let last_edit = footprint.writes.iter().rfind(|touch| wrote && !touch.names().is_empty() && !is_scratch(touch));
        let last_edit = last_edit.map(|touch| touch.command);
        if last_edit.is_some() {
            self.fresh.clear();
            self.edited_at = Some(at);
        }
        let commands = call.commands();
        // A patch is the agent's own work, unlike an install or a pull.
        let patches = |command: &Command| {
            command.may_change_files() && (command.program == "patch" || command.has_subcommand("apply"))
        };
        if last_edit.is_some() || commands.iter().any(patches) {
            self.turn.editors.insert(call.agent.clone());
        }

        // Whether a formatter did change anything is for the files' content to tell.
        let last_edit = last_edit.max(footprint.last_rewrite(call, None).map(Some));
        let mut results = Vec::new();
        for awaited in checks.iter().filter_map(|check| check.done()) {
            let own_status = |command: &Option<usize>| command.is_none_or(|index| commands[index].decides_status);
            let Some(command) = awaited.find(call, footprint).iter().map(|found| found.command).rfind(own_status)
            else {
                continue;
            };
            let key = awaited.key();
            match outcome {
                Outcome::Succeeded => {
                    self.turn.done.insert(key.clone());
                    if awaited.since == Since::Edit && last_edit.is_none_or(|edit| edit <= command) {
                        self.fresh.insert(key);
                        results.push((awaited, true));
                    }
                }
                // In `cargo test && git push` the failure may be the push's.
                Outcome::Failed if command.is_none_or(|index| index + 1 == commands.len()) => {
                    self.fresh.remove(&key);
                    results.push((awaited, false));
                }
                Outcome::Failed | Outcome::Unknown => {}
            }
        }
        results
    }

    pub fn send_back(&mut self, agent: &str) {
        self.turn.sent_back.insert(agent.into());
    }

    pub fn was_sent_back(&self, agent: &str) -> bool {
        self.turn.sent_back.contains(agent)
    }

    pub(super) fn was_asked(&self, phrases: &[String]) -> bool {
        phrases.iter().any(|phrase| self.turn.asked.contains(phrase))
    }

    /// The main agent answers for its subagents' edits too.
    pub(super) fn has_edited(&self, agent: &str) -> bool {
        self.turn.editors.iter().any(|editor| agent.is_empty() || editor == agent)
    }

    pub fn has_done(&self, awaited: Awaited, world: &dyn World) -> bool {
        let key = awaited.key();
        match awaited.since {
            Since::Prompt => self.turn.done.contains(&key),
            Since::Edit => match world.passed(awaited) {
                // Edits elsewhere say nothing about these files.
                Passed::At(_) if !awaited.paths.is_empty() => true,
                Passed::At(passed) => self.fresh.contains(&key) || self.edited_at.is_none_or(|edited| edited < passed),
                Passed::No => false,
                Passed::Unknown => self.fresh.contains(&key),
            },
        }
    }

    fn note_offers(&mut self, reply: &str, checks: &[&Check]) {
        self.offered =
            checks.iter().flat_map(|check| check.asked()).filter(|phrase| offers(phrase, reply)).cloned().collect();
    }
}
