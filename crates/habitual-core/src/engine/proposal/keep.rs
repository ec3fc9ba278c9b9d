//! The questions about keeping a rule: a new one, a change to one, and one that overlaps what is there.

use super::wire::{Keep, Place};
use super::{Choice, Facts, Question, Refusal, known_candidates, stored_rule};
use crate::engine::change::Change;
use crate::engine::instructions::{InstructionFile, Said, Statement};
use crate::engine::ledger::Fate;
use crate::event::text::{excerpt, joined, one_line};
use crate::rules::{Rule, Scope, Scoped, faults_before_saving, refuse};

/// What a `Place` points at.
pub enum Existing<'a> {
    Rule(&'a Scoped),
    Line(&'a InstructionFile, Statement),
}

pub fn question(keep: &Keep, facts: &Facts) -> Result<Question, Refusal> {
    let Keep { rule, scope, .. } = keep;
    sound(rule)?;
    known_candidates(&keep.from, facts)?;
    if *scope == Some(Scope::Project) && !facts.has_project_scope {
        return Err("this folder has no project scope; use local or user".into());
    }
    if facts.quoting && !Said::by(facts.files).contains(&rule.text) {
        return Err(format!(
            "rule `{}`: the text must be whole sentences of an instruction file, word for word",
            rule.id
        ));
    }
    if let Some(place) = &keep.overlaps {
        return overlapping(keep, Existing::at(place, facts)?, facts);
    }
    match facts.rules.with_id(&rule.id).find(|stored| scope.is_none_or(|scope| scope == stored.scope)) {
        Some(stored) => Ok(changed(keep, stored, facts)),
        None => Ok(new(keep, facts)),
    }
}

fn sound(rule: &Rule) -> Result<(), Refusal> {
    let mut faults = faults_before_saving(rule);
    let unproven = rule.checks.iter().any(|check| check.breaks.is_empty());
    faults.extend(unproven.then(|| "each check needs an example under `breaks`".into()));
    refuse(rule, faults)
}

fn new(keep: &Keep, facts: &Facts) -> Question {
    let proposed = keep.scope.unwrap_or_default();
    // A rule with this id in another scope is not what the question is about, so that scope is not offered.
    let is_free = |scope: &Scope| {
        (*scope != Scope::Project || facts.has_project_scope)
            && facts.rules.with_id(&keep.rule.id).all(|stored| stored.scope != *scope)
    };
    let mut scopes: Vec<_> = [Scope::Local, Scope::User, Scope::Project].into_iter().filter(is_free).collect();
    scopes.sort_by_key(|scope| *scope != proposed);
    let choice = |scope| {
        let (label, description) = match scope {
            Scope::Local => ("Keep here", "For you, in this project"),
            Scope::User => ("Keep everywhere", "For you, in every project"),
            Scope::Project => {
                ("Share with the team", "Shared: written to .claude/habitual/rules.json, to be committed")
            }
        };
        Choice::new(label, description, vec![keeping(keep, keep.rule.clone(), scope)])
    };
    let said: usize = keep.from.iter().filter_map(|id| facts.queue.get(id)).map(|candidate| candidate.count).sum();
    let said = if said > 1 { format!(" (said {said} times)") } else { String::new() };
    let gist = format!("{}\n  → {}{said}", with_replay(keep, facts, 1), choice(scopes[0]).description);
    let choices = scopes.into_iter().map(choice).chain([declining(keep, "Drop", Fate::Dropped)]).collect();
    Question { gist: Some(gist), ..Question::new(format!("Keep this rule?\n{}", with_evidence(keep, facts)), choices) }
}

fn changed(keep: &Keep, stored: &Scoped, facts: &Facts) -> Question {
    let mut leaving = super::upkeep::leaving(&stored.rule);
    leaving.changes.extend(declining(keep, "", Fate::Cleared).changes);
    Question::new(
        format!(
            "Change this rule?{}\nNow: {}\nNew: {}",
            facts.why_change(stored),
            Existing::Rule(stored).describe(),
            with_evidence(keep, facts)
        ),
        vec![
            Choice::new("Change", audience(stored.scope), vec![keeping(keep, keep.rule.clone(), stored.scope)]),
            leaving,
        ],
    )
}

fn overlapping(keep: &Keep, existing: Existing, facts: &Facts) -> Result<Question, Refusal> {
    let scope = match &existing {
        Existing::Rule(stored) => stored.scope,
        Existing::Line(..) => keep.scope.unwrap_or_default(),
    };
    let is_taken = facts.rules.with_id(&keep.rule.id).any(|stored| {
        stored.scope == scope && !matches!(existing, Existing::Rule(own) if own.rule.id == stored.rule.id)
    });
    if is_taken {
        return Err(format!("another rule has the id `{}`; choose a new one", keep.rule.id));
    }
    let with_text = |text: &str, merging: bool| match &existing {
        Existing::Rule(stored) => {
            let base = if merging { &stored.rule } else { &keep.rule };
            let mut rule = Rule { id: stored.rule.id.clone(), text: text.into(), ..base.clone() };
            rule.absorb(&keep.rule);
            vec![keeping(keep, rule, scope)]
        }
        Existing::Line(file, statement) => {
            let reword = Change::Reword {
                file: file.path.clone(),
                statement: statement.text.clone(),
                wording: Some(text.into()),
            };
            // The file goes on saying it, so a rule is needed only to carry checks.
            let settle = match keep.rule.checks.is_empty() {
                true => Change::Settle { ids: keep.from.to_vec(), outcome: Fate::Kept },
                false => keeping(keep, Rule { text: text.into(), ..keep.rule.clone() }, scope),
            };
            vec![reword, settle]
        }
    };
    let mut text = format!(
        "This overlaps something you have.\nHave: {}\nNew: {}",
        existing.describe(),
        with_evidence(keep, facts)
    );
    let mut choices = Vec::new();
    if let Some(merged) = &keep.merged {
        sound(&Rule { text: merged.clone(), ..keep.rule.clone() })?;
        text += &format!("\nMerged: {}", one_line(merged));
        choices.push(Choice::new("Merge", "The merged wording, with the checks of both", with_text(merged, true)));
    }
    let replacing = if scope == Scope::Project {
        "The new one takes its place. Shared: in the repository"
    } else {
        "The new one takes its place"
    };
    choices.extend([
        Choice::new("Replace", replacing, with_text(&keep.rule.text, false)),
        declining(keep, "Skip", Fate::Cleared),
    ]);
    Ok(Question::new(text, choices))
}

fn keeping(keep: &Keep, rule: Rule, scope: Scope) -> Change {
    Change::Keep { rule, scope, from: keep.from.to_vec() }
}

fn declining(keep: &Keep, label: &str, outcome: Fate) -> Choice {
    match keep.from.is_empty() {
        true => Choice::new(label, "Nothing changes", Vec::new()),
        false => Choice::new(
            label,
            "Not offered again unless you say it again",
            vec![Change::Settle { ids: keep.from.to_vec(), outcome }],
        ),
    }
}

fn audience(scope: Scope) -> String {
    format!("{} {}", if scope == Scope::Project { "Shared:" } else { "It holds" }, scope.reach())
}

/// All that a rule does, in plain words.
pub fn describe(rule: &Rule) -> String {
    let checks = rule.checks.iter().map(|check| format!("  Check: {}", one_line(&check.to_string())));
    joined([crate::engine::block::rule_line(rule)].into_iter().chain(checks), "\n")
}

fn with_evidence(keep: &Keep, facts: &Facts) -> String {
    let quotes = keep.from.iter().filter_map(|id| facts.queue.get(id)).take(2);
    let quotes =
        quotes.map(|candidate| format!("  From \"{}\" ({})", excerpt(&candidate.text, 70), candidate.evidence()));
    joined([with_replay(keep, facts, 3)].into_iter().chain(quotes), "\n")
}

fn with_replay(keep: &Keep, facts: &Facts, samples: usize) -> String {
    let mut lines = vec![describe(&keep.rule)];
    let examples: Vec<_> =
        keep.rule.checks.iter().flat_map(|check| check.breaks.iter().chain(check.keeps.iter())).collect();
    if keep.scope == Some(Scope::Project) && !examples.is_empty() {
        lines.push(format!("  Examples saved with it: {}", one_line(&joined(examples, " · "))));
    }
    if let Some((_, tally)) = facts.replays.iter().find(|(rule, _)| *rule == keep.rule) {
        lines.push(format!("  {}", tally.describe(&keep.rule)));
        lines.extend(tally.short_samples(samples).map(|sample| format!("    {sample}")));
    }
    lines.join("\n")
}

impl<'a> Existing<'a> {
    pub fn at(place: &'a Place, facts: &Facts<'a>) -> Result<Self, Refusal> {
        match place {
            Place { rule: Some(id), file: None, line: None, scope } => {
                stored_rule(id, *scope, facts).map(Existing::Rule)
            }
            Place { rule: None, file: Some(name), line: Some(line), .. } => {
                let file = super::instruction_file(name, facts)?;
                let statement = file.own_statements().into_iter().find(|statement| statement.line == *line);
                Ok(Existing::Line(
                    file,
                    statement.ok_or_else(|| {
                        format!("no paragraph or list item of the user's starts at {}:{line}", file.name)
                    })?,
                ))
            }
            _ => Err(r#"name a place as {"rule": ID} or {"file": NAME, "line": NUMBER}"#.into()),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Existing::Rule(Scoped { rule, scope, .. }) => {
                format!(
                    "[{}, {}] {}",
                    one_line(&rule.id),
                    if *scope == Scope::Project { "shared".into() } else { scope.to_string() },
                    describe(rule)
                )
            }
            Existing::Line(file, statement) => format!(
                "[{}:{}{}] {}",
                file.name,
                statement.line,
                if file.shared { ", shared" } else { "" },
                statement.text
            ),
        }
    }

    pub fn removal(&self) -> Change {
        match self {
            Existing::Rule(stored) => Change::Remove { id: stored.rule.id.clone(), scope: stored.scope },
            Existing::Line(file, statement) => {
                Change::Reword { file: file.path.clone(), statement: statement.text.clone(), wording: None }
            }
        }
    }
}
