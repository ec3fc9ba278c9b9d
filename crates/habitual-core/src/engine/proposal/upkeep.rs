//! The questions about looking after what is there: settling a contradiction, changing a form, moving things.

use super::keep::{Existing, describe};
use super::wire::{Amend, Move, Place};
use super::{Choice, Facts, Question, Refusal, instruction_file, stored_rule};
use crate::engine::change::Change;
use crate::engine::contradictions::Contradiction;
use crate::engine::review::upkeep::are_twins;
use crate::event::text::{counted, excerpt, joined, one_line};
use crate::rules::{Action, Rule, Scope, faults};

pub fn choice([first, second]: &[Place; 2], facts: &Facts) -> Result<Question, Refusal> {
    let (first, second) = (Existing::at(first, facts)?, Existing::at(second, facts)?);
    if first.removal() == second.removal() {
        return Err("`choose` needs two different places".into());
    }
    let both = match (&first, &second) {
        (Existing::Rule(first), Existing::Rule(second)) => {
            vec![Change::Reconcile { key: Contradiction::between(first, second).key }]
        }
        _ => Vec::new(),
    };
    Ok(Question::new(
        format!("These contradict each other. Which holds?\nA: {}\nB: {}", first.describe(), second.describe()),
        vec![
            Choice::new("A", "B is removed", vec![second.removal()]),
            Choice::new("B", "A is removed", vec![first.removal()]),
            Choice::new("Both", "They do not contradict", both),
        ],
    ))
}

/// A rule gets another form or other paths, without the model writing it out again.
pub fn amendment(Amend { of, form, paths }: &Amend, facts: &Facts) -> Result<Question, Refusal> {
    let existing = Existing::at(of, facts)?;
    let Existing::Rule(stored) = existing else { return Err("`of` must name a rule".into()) };
    let mut rule = Rule { paths: paths.clone().unwrap_or(stored.rule.paths.clone()), ..stored.rule.clone() };
    match form.as_deref() {
        None => {}
        Some("text") => rule.checks.clear(),
        Some(_) if rule.checks.is_empty() => {
            return Err("the rule has no check yet; propose `keep` with its id and one".into());
        }
        Some(name) => {
            let action: Action =
                serde_json::from_value(name.into()).map_err(|_| "the forms are text, remind, ask and deny")?;
            rule.checks.iter_mut().for_each(|check| check.action = action);
        }
    }
    if let Some(fault) = faults(&rule).pop().or((rule == stored.rule).then(|| "the rule is like that already".into())) {
        return Err(fault);
    }
    let text = format!(
        "Change this rule?{}\nNow: {}\nNew: {}",
        facts.why_change(stored),
        existing.describe(),
        describe(&rule)
    );
    let keep = Change::keep(rule, stored.scope);
    Ok(Question::new(
        text,
        vec![Choice::new("Change", "`habitual undo` takes it back", vec![keep]), leaving(&stored.rule)],
    ))
}

/// Noted, so that the same advice is not given again without new evidence.
pub fn leaving(rule: &Rule) -> Choice {
    Choice::new("Leave", "It stays as it is", vec![Change::Reviewed { id: rule.id.clone() }])
}

pub fn promotion(id: &str, facts: &Facts) -> Result<Question, Refusal> {
    let rule = &stored_rule(id, Some(Scope::Local), facts)?.rule;
    if facts.rules.with_id(id).any(|stored| stored.scope == Scope::User) {
        return Err(format!("a user rule has the id `{id}` already"));
    }
    let mut changes =
        vec![Change::Remove { id: id.into(), scope: Scope::Local }, Change::keep(rule.clone(), Scope::User)];
    let mut places = Vec::new();
    for (project, theirs) in (facts.elsewhere)() {
        // A twin with checks of its own stays, or they would be lost.
        for twin in theirs
            .iter()
            .filter(|other| are_twins(other, rule) && other.checks.iter().all(|check| rule.checks.contains(check)))
        {
            places.push(format!("\n  {}: {}", project.file_name().unwrap_or_default(), excerpt(&twin.text, 100)));
            changes.push(Change::RemoveElsewhere { project: project.clone(), id: twin.id.clone() });
        }
    }
    let copies =
        if places.is_empty() { String::new() } else { format!("\nIt replaces the copies in:{}", places.concat()) };
    Ok(Question::new(
        format!("Make this a rule for all your projects?\n{}{copies}", describe(rule)),
        vec![Choice::new("Everywhere", "One user rule", changes), leaving(rule)],
    ))
}

/// Lines go word for word into a rules file, which the host loads only for its paths.
pub fn moving(Move { lines: span, to, paths }: &Move, facts: &Facts) -> Result<Question, Refusal> {
    let file = instruction_file(&span.file, facts)?;
    let folder = match file.path.parent() {
        _ if file.shared => facts.root.join(".claude/rules"),
        Some(folder) if folder == facts.config => folder.join("rules"),
        _ => return Err(format!("{} is private, and .claude/rules is shared", file.name)),
    };
    if let Some(fault) =
        paths.fault().or(paths.is_empty().then(|| "`paths` is needed, or nothing is saved by the move".into()))
    {
        return Err(fault);
    }
    let [first, last] = span.lines;
    let passage = file
        .passage(first..=last)
        .ok_or_else(|| format!("{} has no lines {first} to {last} that can move: they must lie outside habitual's block and hold whole code blocks", file.name))?;
    let target = folder.join(format!("{}.md", super::slug(to.trim_end_matches(".md"))?));
    let newline = if passage.contains("\r\n") { "\r\n" } else { "\n" };
    let front_matter = format!(
        "---\npaths:\n{}\n---\n\n",
        joined(paths.0.iter().map(|glob| format!("  - {}", serde_json::json!(glob))), "\n")
    )
    .replace('\n', newline);
    let mut shown =
        passage.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("  {}", excerpt(line, 80)));
    let text = format!(
        "Move {} of {}, word for word, to {}{}?\nThey will load only for {}.\n{}",
        counted(last + 1 - first, "line"),
        file.name,
        target.strip_prefix(facts.root).unwrap_or(&target),
        if file.shared { " (shared)" } else { "" },
        one_line(&joined(paths.0.iter(), ", ")),
        joined(shown.next().into_iter().chain(shown.next_back().map(|line| format!("  …\n{line}"))), "\n"),
    );
    let changes = vec![
        Change::Create { file: target, text: format!("{front_matter}{passage}") },
        Change::Cut { file: file.path.clone(), passage: passage.into() },
    ];
    Ok(Question::new(
        text,
        vec![
            Choice::new("Move", "`habitual undo` takes it back", changes),
            Choice::new("Leave", "Nothing changes", Vec::new()),
        ],
    ))
}
