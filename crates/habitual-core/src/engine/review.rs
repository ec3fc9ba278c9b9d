//! The data that the model gets for a review, in pages that fit the host's cap on hook context.

pub mod requests;
pub mod upkeep;

use super::brief::as_context;
use super::instructions::{InstructionFile, Said};
use super::ledger::Source;
use super::queue::{Candidate, Queue, Status};
use crate::event::text::{excerpt, host_length, joined};
use crate::rules::{RuleSet, Scoped};
use crate::signals::{Relation, Stance};

/// A rule or a line sharing this much of its terms with a candidate is pointed out to the model.
const NEAR: f32 = 0.66;

#[derive(Debug, Default)]
pub struct Page {
    pub text: String,
    /// The candidates on it.
    pub shown: Vec<String>,
    /// How many rows come after it.
    pub remaining: usize,
}

pub struct Row {
    pub heading: &'static str,
    pub text: String,
    pub candidate: Option<String>,
}

/// Something that the user already has, and how a proposal names it.
pub struct Known {
    pub name: String,
    pub text: String,
    pub stance: Stance,
    pub has_checks: bool,
}

impl Row {
    pub fn new(heading: &'static str, text: String) -> Self {
        Self { heading, text: as_context(&text), candidate: None }
    }
}

impl Page {
    /// Page `number`, from 1, of these rows.
    pub fn of(rows: impl ExactSizeIterator<Item = Row>, number: usize, budget: usize) -> Self {
        let (mut page, mut current, mut used, mut heading) =
            (Page { remaining: rows.len(), ..Page::default() }, 1, 0, "");
        for row in rows {
            let length = host_length(&row.text) + 1 + if row.heading == heading { 0 } else { row.heading.len() + 1 };
            if used + length > budget && used > 0 {
                (current, used, heading) = (current + 1, 0, "");
            }
            if current > number {
                break;
            }
            if current == number {
                if row.heading != heading {
                    page.text += &format!("{}\n", row.heading);
                }
                page.text += &format!("{}\n", row.text);
                page.shown.extend(row.candidate);
            }
            (used, heading, page.remaining) = (used + length, row.heading, page.remaining - 1);
        }
        page
    }
}

/// The rules, then the user's own lines of the instruction files.
pub fn known(rules: &RuleSet, files: &[InstructionFile]) -> Vec<Known> {
    let rules = rules
        .active()
        .map(|scoped| (format!("rule {}", label(scoped)), scoped.rule.text.clone(), !scoped.rule.checks.is_empty()));
    let lines = files.iter().flat_map(|file| {
        file.own_statements()
            .into_iter()
            .map(|statement| (format!("{}:{}", file.name, statement.line), statement.text, false))
    });
    rules
        .chain(lines)
        .map(|(name, text, has_checks)| Known { stance: Stance::of(&text), name, text, has_checks })
        .collect()
}

/// "use-pnpm (local, deny)"
pub fn label(Scoped { rule, scope, .. }: &Scoped) -> String {
    format!("{} ({scope}, {})", as_context(&rule.id), super::measure::form(rule.strength()))
}

/// The open candidates, best first, each with what the user already has that is like it.
pub fn candidate_rows<'a>(queue: &'a Queue, known: &'a [Known]) -> impl ExactSizeIterator<Item = Row> {
    queue.open().collect::<Vec<_>>().into_iter().map(|candidate| Row {
        heading: match candidate.status {
            Status::Queue => "Queue (id, the user's words, notes):",
            _ => "Shortlist (weaker; most are not rules):",
        },
        text: candidate_line(candidate, known),
        candidate: Some(candidate.id.clone()),
    })
}

/// Whether it has reached its threshold, which for a correction is two.
pub fn is_ready_habit(candidate: &Candidate) -> bool {
    candidate.source == Source::Habit || (candidate.count > 1 && candidate.source != Source::Error)
}

pub fn habit_rows(queue: &Queue, known: &[Known]) -> Vec<Row> {
    queue
        .waiting()
        .filter(|candidate| is_ready_habit(candidate))
        .map(|candidate| Row::new("Habits (id, wording, evidence):", candidate_line(candidate, known)))
        .collect()
}

fn candidate_line(candidate: &Candidate, known: &[Known]) -> String {
    let mut notes = Vec::new();
    if candidate.source == Source::Remember {
        notes.push("the user said to remember this".into());
    }
    if candidate.count > 1 || matches!(candidate.source, Source::Memory | Source::Habit) {
        notes.push(candidate.evidence());
    }
    let other_wording =
        candidate.sayings.iter().rev().find(|saying| Stance::of(&saying.text) != Stance::of(&candidate.text));
    notes.extend(other_wording.map(|saying| format!("also \"{}\"", excerpt(saying.focus(), 80))));
    notes.extend(candidate.rejected.iter().map(|call| format!("when rejecting `{call}`")));
    if !candidate.conflicts.is_empty() {
        notes.push(format!(
            "last said {}, opposite of {}",
            candidate.last_said.format("%F %R"),
            joined(candidate.conflicts.iter().take(3), ", ")
        ));
    }
    notes.extend(nearest(candidate, known));
    let limit = if candidate.source == Source::Remember { 1000 } else { 300 };
    let notes = if notes.is_empty() { String::new() } else { format!(" [{}]", notes.join("; ")) };
    as_context(&format!("{} \"{}\"{notes}", candidate.id, excerpt(&candidate.text, limit)))
}

fn nearest(candidate: &Candidate, known: &[Known]) -> Option<String> {
    let closeness = |known: &Known| match candidate.relation(&known.stance) {
        _ if candidate.kept_as().is_some_and(|id| known.name.starts_with(&format!("rule {id} "))) => {
            (4.0, "said again since it became")
        }
        Relation::Same => (3.0, "same as"),
        Relation::Opposite => (2.0, "opposite of"),
        Relation::Unrelated => (candidate.stances[0].overlap(&known.stance), "near"),
    };
    let (known, (_, relation)) = known
        .iter()
        .map(|known| (known, closeness(known)))
        .filter(|(_, (value, _))| *value >= NEAR)
        .rev()
        .max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    Some(format!("{relation} {}: \"{}\"", known.name, excerpt(&known.text, 120)))
}

pub fn rule_rows(rules: &RuleSet) -> impl Iterator<Item = Row> {
    rules.active().map(|scoped| {
        Row::new("Rules (id, scope, form):", format!("{} {}", label(scoped), excerpt(&scoped.rule.text, 200)))
    })
}

/// The lines of the instruction files that no check enforces yet.
pub fn unenforced_rows(rules: &RuleSet, files: &[InstructionFile]) -> Vec<Row> {
    let enforced = Said::of(
        rules.all.iter().filter(|scoped| !scoped.rule.checks.is_empty()).map(|scoped| scoped.rule.text.as_str()),
    );
    let mut rows = Vec::new();
    for file in files {
        let heading = if file.shared { "Lines of the repository's files:" } else { "Lines of the user's own files:" };
        let open = file.own_statements().into_iter().filter(|statement| !enforced.contains(&statement.text));
        rows.extend(open.map(|statement| {
            Row::new(heading, format!("{}:{} {}", file.name, statement.line, excerpt(&statement.text, 600)))
        }));
    }
    rows
}
