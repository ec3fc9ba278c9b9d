//! What the model proposes, turned into a question in our own words. Each answer stands for exact changes.
//!
//! The model never words what the user reads, so it cannot show one thing and have another applied.

mod keep;
mod merge;
mod skill;
mod upkeep;
mod wire;

use camino::{Utf8Path, Utf8PathBuf};
pub use keep::describe;
use serde::{Deserialize, Serialize};
pub use wire::Proposal;
use wire::{Ids, Place};

use super::change::{Change, Pause};
use super::instructions::InstructionFile;
use super::ledger::Fate;
use super::measure::Measure;
use super::queue::Queue;
use super::replay::Tally;
use crate::event::Time;
use crate::event::text::{counted, excerpt, host_length, joined, one_line};
use crate::rules::{Rule, RuleSet, Scope, Scoped};

/// The host cuts a question at about 2,000 characters, and the user must see all that they confirm.
const MAX_QUESTION: usize = 1900;

/// What a proposal is checked against.
pub struct Facts<'a> {
    pub queue: &'a Queue,
    pub rules: &'a RuleSet,
    pub files: &'a [InstructionFile],
    /// The candidates that the model was shown and has not proposed: what "rest" means.
    pub rest: &'a [String],
    pub replays: &'a [(Rule, Tally)],
    pub measures: &'a [Measure],
    /// The local rules of each other project.
    pub elsewhere: &'a dyn Fn() -> Vec<(Utf8PathBuf, Vec<Rule>)>,
    pub root: &'a Utf8Path,
    pub config: &'a Utf8Path,
    pub has_project_scope: bool,
    /// The review is of instruction files, so a rule must quote its line or the model would be told it twice.
    pub quoting: bool,
    /// What a command would do: its changes, and our own account of them.
    pub rehearse: &'a dyn Fn(&str) -> Result<Rehearsal, Refusal>,
    pub session: &'a str,
    pub now: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    /// What its first choice does, for a list of several. It may drop the evidence, but nothing that is saved.
    #[serde(skip)]
    gist: Option<String>,
    /// The first is the one proposed, and the last declines.
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
    pub changes: Vec<Change>,
    /// What is to happen next, besides the changes.
    pub then: Option<Then>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Then {
    AskOneByOne,
    Scan,
    NextPage,
}

pub type Rehearsal = (Vec<Change>, String);
type Refusal = String;

impl Facts<'_> {
    /// The evidence for changing a rule, as a sentence to follow a question.
    fn why_change(&self, stored: &Scoped) -> String {
        let measure =
            self.measures.iter().find(|measure| measure.id == stored.rule.id && measure.scope == stored.scope);
        measure
            .and_then(|measure| measure.advice.as_ref())
            .map(|advice| format!(" Since you last decided on it, {}.", advice.because))
            .unwrap_or_default()
    }
}

impl Question {
    fn new(text: String, choices: Vec<Choice>) -> Self {
        Self { text, gist: None, choices }
    }
}

impl Choice {
    fn new(label: &str, description: impl AsRef<str>, changes: Vec<Change>) -> Self {
        Self { label: label.into(), description: one_line(description.as_ref()), changes, then: None }
    }

    fn then(self, then: Then) -> Self {
        Self { then: Some(then), ..self }
    }
}

/// One question for these proposals, or what is wrong with them.
pub fn question(proposals: &[Proposal], facts: &Facts) -> Result<Question, Refusal> {
    let (mut questions, mut cleared, mut page_done) = (Vec::new(), Vec::new(), false);
    for proposal in proposals {
        match proposal {
            Proposal::Keep(keep) => questions.push(keep::question(keep, facts)?),
            Proposal::Drop(Ids::Rest) => (cleared, page_done) = (facts.rest.to_vec(), true),
            Proposal::Drop(Ids::Listed(ids)) => cleared.extend(known_candidates(ids, facts)?),
            Proposal::Remove(place) => questions.push(removal(place, facts)?),
            Proposal::Pause(id) => questions.push(pause(id, facts)?),
            Proposal::Scan => questions.push(scan()),
            Proposal::Choose(_) | Proposal::Skill(_)
                if proposals.iter().filter(|other| !matches!(other, Proposal::Drop(_))).count() > 1 =>
            {
                return Err("`choose` and `skill` each need a question of their own".into());
            }
            Proposal::Choose(places) => questions.push(upkeep::choice(places, facts)?),
            Proposal::Merge(merge) => questions.push(merge::question(merge, facts)?),
            Proposal::Amend(amend) => questions.push(upkeep::amendment(amend, facts)?),
            Proposal::Promote(id) => questions.push(upkeep::promotion(id, facts)?),
            Proposal::Move(lines) => questions.push(upkeep::moving(lines, facts)?),
            Proposal::Skill(skill) => questions.push(skill::question(skill, facts)?),
            Proposal::Run(command) => questions.push(running((facts.rehearse)(command)?)),
        }
    }
    let mut question = match questions.len() {
        0 if cleared.is_empty() => return Err("there is nothing to ask about; tell the user so instead".into()),
        0 => clearing(&cleared, facts),
        1 => questions.remove(0),
        _ => all_at_once(&questions),
    };
    let only_clears = proposals.iter().all(|proposal| matches!(proposal, Proposal::Drop(_)));
    if !only_clears && !cleared.is_empty() {
        question.text += &format!(
            "\nAny answer also clears {} that the agent judged not to be rules.",
            counted(cleared.len(), "other candidate")
        );
    }
    let clearing_choices = if only_clears { 1 } else { question.choices.len() };
    for choice in question.choices.iter_mut().take(clearing_choices) {
        choice
            .changes
            .extend((!cleared.is_empty()).then(|| Change::Settle { ids: cleared.clone(), outcome: Fate::Cleared }));
        choice.then = choice.then.or(page_done.then_some(Then::NextPage));
    }
    if host_length(&question.text) > MAX_QUESTION {
        return Err(format!(
            "the question would pass {MAX_QUESTION} characters; spread the proposals over several questions, or shorten them"
        ));
    }
    Ok(question)
}

fn all_at_once(questions: &[Question]) -> Question {
    let numbered = questions.iter().zip(1..).map(|(question, number)| {
        let Choice { label, description, .. } = &question.choices[0];
        let gist = question.gist.clone().unwrap_or_else(|| format!("{}\n  → {label}: {description}", question.text));
        format!("{number}. {}", gist.replace('\n', "\n "))
    });
    let changes = |pick: fn(&[Choice]) -> &Choice| {
        questions.iter().flat_map(|question| pick(&question.choices).changes.clone()).collect()
    };
    Question::new(
        format!("Apply these {}?\n{}", questions.len(), joined(numbered, "\n")),
        vec![
            Choice::new("Apply all", "Each as shown", changes(|choices| &choices[0])),
            Choice::new("One by one", "Decide on each, and on its scope", Vec::new()).then(Then::AskOneByOne),
            Choice::new(
                "None of them",
                "Not offered again unless you say them again",
                changes(|choices| &choices[choices.len() - 1]),
            ),
        ],
    )
}

fn clearing(ids: &[String], facts: &Facts) -> Question {
    let samples = ids
        .iter()
        .filter_map(|id| facts.queue.get(id))
        .take(5)
        .map(|candidate| format!("  \"{}\"", excerpt(&candidate.text, 90)));
    Question::new(
        format!(
            "Clear {} that the agent judged not to be rules? The likeliest:\n{}",
            counted(ids.len(), "candidate"),
            joined(samples, "\n")
        ),
        vec![
            Choice::new("Clear", "Not offered again unless you say them again", Vec::new()),
            Choice::new("Leave", "They stay for another review", Vec::new()),
        ],
    )
}

fn removal(place: &Place, facts: &Facts) -> Result<Question, Refusal> {
    let found = keep::Existing::at(place, facts)?;
    Ok(Question::new(
        format!("Remove this?\n{}", found.describe()),
        vec![
            Choice::new("Remove", "`habitual undo` brings it back", vec![found.removal()]),
            match found {
                keep::Existing::Rule(stored) => upkeep::leaving(&stored.rule),
                keep::Existing::Line(..) => Choice::new("Leave", "Nothing changes", Vec::new()),
            },
        ],
    ))
}

fn pause(id: &str, facts: &Facts) -> Result<Question, Refusal> {
    let rule = &stored_rule(id, None, facts).or_else(|error| facts.rules.with_id(id).next().ok_or(error))?.rule;
    let pause = |once, hours| {
        let until = facts.now + chrono::TimeDelta::hours(hours);
        vec![Change::Pause(Pause { id: rule.id.clone(), session: Some(facts.session.into()), once, until })]
    };
    Ok(Question::new(
        format!("Make an exception to the rule {}?\n{}", one_line(&rule.id), excerpt(&rule.text, 1000)),
        vec![
            Choice::new("For one call", "The next call that breaks it goes through", pause(true, 1)),
            Choice::new("For this conversation", "It applies again in the next one", pause(false, 24 * 30)),
            Choice::new("No", "The rule stays in force", Vec::new()),
        ],
    ))
}

fn running((changes, account): Rehearsal) -> Question {
    let choices = vec![
        Choice::new("Apply", "`habitual undo` takes it back", changes),
        Choice::new("Skip", "Nothing changes", Vec::new()),
    ];
    Question { gist: Some(account.clone()), ..Question::new(format!("Make this change?\n{account}"), choices) }
}

fn scan() -> Question {
    Question::new(
        "Look through this project's past conversations for what you keep repeating?".into(),
        vec![
            Choice::new("Scan", "It takes seconds, and only adds candidates", Vec::new()).then(Then::Scan),
            Choice::new("Not now", "Later: /reflect --scan-history", Vec::new()),
        ],
    )
}

fn known_candidates(ids: &[String], facts: &Facts) -> Result<Vec<String>, Refusal> {
    match ids.iter().find(|id| facts.queue.get(id).is_none()) {
        Some(unknown) => Err(format!("there is no candidate `{}`", excerpt(unknown, 40))),
        None => Ok(ids.to_vec()),
    }
}

fn stored_rule<'a>(id: &'a str, scope: Option<Scope>, facts: &Facts<'a>) -> Result<&'a Scoped, Refusal> {
    let mut found = facts.rules.with_id(id).filter(|scoped| scope.is_none_or(|scope| scope == scoped.scope));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (Some(_), Some(_)) => Err(format!("the rule `{id}` is in several scopes; add \"scope\" beside \"rule\"")),
        (None, _) => Err(format!("there is no rule `{}`", excerpt(id, 64))),
    }
}

fn instruction_file<'a>(name: &str, facts: &Facts<'a>) -> Result<&'a InstructionFile, Refusal> {
    let names = || joined(facts.files.iter().map(|file| &file.name), ", ");
    let found = facts.files.iter().find(|file| file.name == name || file.path == name);
    found.ok_or_else(|| format!("`{}` is no instruction file; those are: {}", excerpt(name, 80), names()))
}

/// A name that is safe in a path.
fn slug(name: &str) -> Result<&str, Refusal> {
    let is_slug =
        (1..=64).contains(&name.len()) && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    if is_slug {
        Ok(name)
    } else {
        Err(format!("`{}` is no name: use lower-case letters, digits and `-`", excerpt(name, 64)))
    }
}
