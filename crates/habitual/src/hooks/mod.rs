//! `habitual hook`: one payload in, at most one answer out. A fault lets the work go on, and is told to the user once.

mod after_call;
mod before_call;
mod capture;
mod command;
mod compaction;
mod dialog;
mod finish;
mod friction;
mod guard;
mod habits;
mod notices;
mod preferences;
mod start;

use std::io::{Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow, ensure};
use habitual_core::event::text::short_hash;
use habitual_core::rules::RuleSet;

use crate::env;
use crate::host::answer::Answer;
use crate::host::payload::{Happening, Payload};
use crate::site::Site;
use crate::store::slot::Slot;
use crate::store::state::{self, SessionState};
use crate::store::{claims, rules};

const MAX_PAYLOAD: u64 = 64 << 20;
/// Of one call's faults. Each that was told is remembered, and a conversation's state must stay small.
const MAX_FAULTS_TOLD: usize = 50;

/// What the handlers of all events share.
struct Hook<'a> {
    site: &'a Site,
    session: String,
    turn: String,
    answer: Answer,
    faults: Vec<String>,
}

/// `in_background` is for the entry of hooks.json that the host does not wait for.
pub fn run(in_background: bool) {
    let answer =
        catch_unwind(|| respond(in_background)).unwrap_or_else(|_| Err(anyhow!("an internal error stopped a hook")));
    let json = answer.unwrap_or_else(|error| {
        let mut answer = Answer::default();
        let fault = format!("{error:#}");
        if is_first_report(&env::session().unwrap_or_default(), &fault) {
            answer.notify(&fault);
        }
        answer.to_json("")
    });
    if let Some(json) = json {
        // If the host has stopped listening there is nobody to tell.
        std::io::stdout().write_all(format!("{json}\n").as_bytes()).ok();
    }
}

fn respond(in_background: bool) -> Result<Option<serde_json::Value>> {
    let mut input = Vec::with_capacity(8 << 10);
    std::io::stdin().take(MAX_PAYLOAD + 1).read_to_end(&mut input)?;
    ensure!(
        input.len() as u64 <= MAX_PAYLOAD,
        "a hook's input was over {} MB, so no rule was checked",
        MAX_PAYLOAD >> 20
    );
    let Payload { name, session, cwd, turn, happening } = Payload::parse(&input)?;
    let happening = if in_background { Happening::Idle { is_end: false } } else { happening };
    if matches!(&happening, Happening::Other) || matches!(&happening, Happening::Rejections(none) if none.is_empty()) {
        return Ok(None);
    }
    let site = Site::at(&cwd.map_or_else(env::current_folder, Ok)?)?;
    let mut hook = Hook { site: &site, session, turn, answer: Answer::default(), faults: Vec::new() };
    let handled = catch_unwind(AssertUnwindSafe(|| hook.handle(happening)));
    hook.attempt(handled.unwrap_or_else(|_| Err(anyhow!("an internal error stopped the {name} hook"))));
    hook.report_faults();
    Ok(hook.answer.to_json(&name))
}

impl<'a> Hook<'a> {
    fn handle(&mut self, happening: Happening) -> Result<()> {
        match happening {
            Happening::Start { context_is_new, was_compacted } => self.start(context_is_new, was_compacted),
            Happening::PermissionPrompt(call) => self.permission_prompt(&call),
            Happening::SubagentStart { loads_instructions } => self.start_subagent(loads_instructions),
            Happening::Prompt(prompt) => self.prompt(prompt),
            Happening::Command { name, arguments } => self.command(&name, &arguments),
            Happening::OtherCommand(name) => self.note_use(&name),
            Happening::BeforeCall { call, scheduled } => {
                self.note_scheduled(scheduled);
                self.before_call(&call)
            }
            Happening::AfterCall { call, outcome, result, scheduled } => {
                self.note_scheduled(scheduled);
                self.after_call(&call, outcome, &result)
            }
            Happening::SkillStarted { agent, skill } => self.skill_started(agent, skill),
            Happening::Rejections(rejections) => self.rejections(rejections),
            Happening::Finish { agent, reply, was_sent_back } => self.finish(&agent, &reply, was_sent_back),
            Happening::BeforeCompaction => self.notice_waiting("compaction"),
            Happening::Idle { is_end } => {
                self.attempt(if is_end { claims::release(self.site, &self.session) } else { Ok(()) });
                self.analyze(is_end)
            }
            Happening::Other => Ok(()),
        }
    }

    /// For a step whose failure must not cost the rest, above all a refusal.
    fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.faults.push(format!("{error:#}"))).ok()
    }

    fn state(&self) -> Slot<'a, SessionState> {
        state::of_session(self.site, &self.session)
    }

    /// The rules whose JSON `wanted` accepts. Parsing only those keeps a hook fast with hundreds of rules.
    fn rules(&mut self, site: &Site, wanted: &dyn Fn(&str) -> bool) -> RuleSet {
        self.load(site, wanted).set
    }

    fn load(&mut self, site: &Site, wanted: &dyn Fn(&str) -> bool) -> rules::Loaded {
        let mut loaded = rules::load_mentioning(site, wanted);
        self.faults.extend(loaded.faults.drain(..).map(|fault| fault.message));
        loaded
    }

    fn rules_with_key(&mut self, key: &str) -> RuleSet {
        let finder = memchr::memmem::Finder::new(key);
        self.rules(self.site, &|json| finder.find(json.as_bytes()).is_some())
    }

    fn report_faults(&mut self) {
        let faults = std::mem::take(&mut self.faults);
        let marks: Vec<_> = faults.iter().map(short_hash).collect();
        let Some(first) = faults.first() else { return };
        let first_new = self.state().update(|state| {
            let first_new = marks.iter().position(|mark| !state.told.contains(mark));
            state.told.extend(marks.iter().take(MAX_FAULTS_TOLD).cloned());
            first_new.filter(|index| *index < MAX_FAULTS_TOLD)
        });
        // If the store itself is at fault, that one cause is behind them all.
        let news = first_new.map_or_else(
            |_| is_first_report(&self.session, "store").then_some(first),
            |index| index.map(|index| &faults[index]),
        );
        if let Some(fault) = news {
            self.answer.warn(&format!("{fault} (see `habitual doctor`)"));
        }
    }
}

/// Remembers a report without the store, by an empty file in the temporary folder.
fn is_first_report(session: &str, fault: &str) -> bool {
    let mark = short_hash(format!("{session} {fault} {:?} {}", env::config().ok(), chrono::Utc::now().date_naive()));
    std::fs::File::create_new(std::env::temp_dir().join(format!("habitual-told-{mark}"))).is_ok()
}
