//! Runs rules over past conversations, so that the user sees what a check would have done before confirming it.

use camino::Utf8Path;
use serde::Serialize;

use crate::event::text::{counted, excerpt};
use crate::event::{Act, Event, Ran};
use crate::rules::{Check, Conversation, Footprint, Hit, Imagined, Judge, Rule, Since, Trigger};

const MAX_SAMPLES: usize = 5;

/// The result for one rule.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Tally {
    pub calls: usize,
    pub turns: usize,
    pub fired: usize,
    /// Different things that it fired on.
    pub samples: Vec<String>,
}

/// Follows one conversation.
pub struct Replay<'a> {
    rules: &'a [Rule],
    checks: Vec<&'a Check>,
    /// Whether any check looks at files. If none does, most shell lines need not be read.
    needs_files: bool,
    world: Imagined,
    conversation: Conversation,
    reply: Option<String>,
    tallies: Vec<Tally>,
}

impl<'a> Replay<'a> {
    pub fn new(rules: &'a [Rule], root: &Utf8Path) -> Self {
        let checks: Vec<_> = rules.iter().flat_map(|rule| &rule.checks).collect();
        let is_by_program =
            |trigger: &Trigger| matches!(trigger, Trigger::Command(command) if !command.program.is_empty());
        let needs_files = checks.iter().any(|check| {
            !is_by_program(&check.trigger)
                || check
                    .done()
                    .is_some_and(|done| done.since == Since::Edit || !done.triggers.iter().all(is_by_program))
        });
        let world = Imagined { root: root.into(), ..Imagined::default() };
        Self {
            rules,
            checks,
            needs_files,
            world,
            conversation: Conversation::default(),
            reply: None,
            tallies: vec![Tally::default(); rules.len()],
        }
    }

    pub fn feed(&mut self, event: Event) {
        match event {
            Event::Message(message) if message.rejected.is_some() => {
                self.conversation.told(&message.text, &self.checks)
            }
            Event::Message(message) => {
                self.end_turn();
                self.conversation.prompted("turn", Some(&message.text), &self.checks);
            }
            Event::Ran(ran) => self.call(*ran),
            Event::Reply { text, branch, .. } => (self.reply, self.world.branch) = (Some(text), branch),
        }
    }

    pub fn finish(mut self) -> Vec<Tally> {
        self.end_turn();
        self.tallies
    }

    fn call(&mut self, Ran { call, outcome, at, branch, replaced, .. }: Ran) {
        self.reply = None;
        self.tallies.iter_mut().for_each(|tally| tally.calls += 1);
        let mut triggers = self
            .checks
            .iter()
            .flat_map(|check| check.done().into_iter().flat_map(|done| done.triggers).chain([&check.trigger]));
        if !self.needs_files
            && !call.shell().is_some_and(|shell| triggers.any(|trigger| trigger.is_named_in(&shell.line)))
        {
            return;
        }
        self.world.branch = branch;
        self.world.file = match &call.act {
            Act::Write { path, .. } => replaced.map(|content| (path.clone(), Some(content))),
            _ => None,
        };
        let footprint = Footprint::of(&call, &self.world);
        let judge = Judge { conversation: &self.conversation, world: &self.world };
        for (rule, tally) in self.rules.iter().zip(&mut self.tallies) {
            tally.count(judge.call(rule, &call, &footprint).as_ref().map(|Hit { what, .. }| what.as_str()));
        }
        if let Some(outcome) = outcome {
            self.conversation.ran(&call, outcome, &footprint, &self.checks, at);
        }
    }

    fn end_turn(&mut self) {
        let Some(reply) = self.reply.take() else { return };
        let judge = Judge { conversation: &self.conversation, world: &self.world };
        for (rule, tally) in self.rules.iter().zip(&mut self.tallies) {
            tally.turns += 1;
            tally.count(judge.finish(rule, &reply, "").map(|_| crate::event::quotable(&reply)).as_deref());
        }
        self.conversation.replied(&reply, &self.checks);
    }
}

impl Tally {
    fn count(&mut self, hit: Option<&str>) {
        self.fired += usize::from(hit.is_some());
        self.sample(hit);
    }

    fn sample<'s>(&mut self, samples: impl IntoIterator<Item = &'s str>) {
        for sample in samples {
            if self.samples.len() < MAX_SAMPLES && !self.samples.iter().any(|known| known == sample) {
                self.samples.push(sample.into());
            }
        }
    }

    pub fn add(&mut self, other: &Tally) {
        self.calls += other.calls;
        self.turns += other.turns;
        self.fired += other.fired;
        self.sample(other.samples.iter().map(String::as_str));
    }

    /// One sentence for the user.
    pub fn describe(&self, rule: &Rule) -> String {
        let judges_replies = rule.checks.iter().all(|check| matches!(check.trigger, Trigger::Finish(_)));
        let past =
            if judges_replies { counted(self.turns, "past turn") } else { counted(self.calls, "past tool call") };
        let needs_repository = |check: &Check| {
            check.when.is_some() || matches!(&check.trigger, Trigger::Publish(publish) if publish.only.is_none())
        };
        let caveat = if rule.checks.iter().any(needs_repository) {
            " A replay cannot see what the repository held then."
        } else {
            ""
        };
        match self.fired {
            _ if self.calls == 0 && (self.turns == 0 || !judges_replies) => {
                "There is no history to replay it on yet.".into()
            }
            0 => format!("It would not have fired in {past}.{caveat}"),
            fired => format!("It would have fired {} in {past}.", counted(fired, "time")),
        }
    }

    pub fn short_samples(&self, most: usize) -> impl Iterator<Item = String> {
        self.samples.iter().take(most).map(|sample| excerpt(sample, 70))
    }
}
