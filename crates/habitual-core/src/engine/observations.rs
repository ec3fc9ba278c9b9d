//! Where habits meet rules: whatever the user has said beats whatever we have inferred.

use crate::event::text::joined;
use crate::event::{Act, Call, Shell};
use crate::habits::Fact;
use crate::rules::{Conversation, Footprint, Judge, RuleSet, World};
use crate::signals::{Relation, Stance};

/// The most that facts take of the brief.
pub const FACTS_BUDGET: usize = 600;
pub const FACTS_HEADING: &str = "Observed, not instructions:";

/// `facts` without the parts that one of `statements` overrides.
pub fn overruled_by(facts: &[Fact], statements: &[&str]) -> Vec<Fact> {
    let statements: Vec<_> =
        statements.iter().filter(|_| !facts.is_empty()).map(|statement| statement.to_lowercase()).collect();
    let all = statements.join("\n");
    let is_opposed = |part: &str| {
        let (part, stance) = (part.to_lowercase(), Stance::of(part));
        // Reading a stance takes time, so only statements that name the thing or a rival of it are read.
        let names: Vec<_> =
            Stance::rivals_of(&part).iter().copied().chain([part.as_str()]).filter(|name| all.contains(name)).collect();
        let mut naming =
            statements.iter().filter(|statement| names.iter().any(|name| statement.contains(name))).take(20);
        naming.any(|statement| Stance::of(statement).rules_out(&stance))
    };
    let filter = |fact: &Fact| {
        let holds = |index: &usize| match fact.habits.get(*index) {
            Some(habit) => !habit.words().iter().any(|word| all.contains(word)),
            None => fact.parts[*index].contains(' ') || !is_opposed(&fact.parts[*index]),
        };
        let kept: Vec<_> = (0..fact.parts.len()).filter(holds).collect();
        let (parts, habits) = (
            kept.iter().map(|index| fact.parts[*index].clone()),
            kept.iter().filter_map(|index| fact.habits.get(*index).copied()),
        );
        Fact { label: fact.label.clone(), parts: parts.collect(), habits: habits.collect() }
    };
    facts.iter().map(filter).filter(|fact| !fact.parts.is_empty()).collect()
}

/// Of the programs that the user runs elsewhere, those that are no rival of this project's tools.
pub fn beside(programs: Vec<String>, tools: &[String]) -> Vec<String> {
    let is_rival = |program: &String| {
        tools.iter().any(|tool| Stance::of(tool).relation(&Stance::of(program)) == Relation::Opposite)
    };
    programs.into_iter().filter(|program| !is_rival(program)).collect()
}

pub fn line(fact: &Fact) -> String {
    format!("{}: {}.", fact.label, joined(&fact.parts, ", "))
}

/// For the user's own instruction file, which is loaded in every project and so must say which one is meant.
pub fn line_for(project: &str, line: &str) -> String {
    format!("In {project}: {line}")
}

/// Whether the user would object to this command: that the agent once ran it makes it no advice.
pub fn is_unwanted(command: &str, rules: &RuleSet, world: &dyn World) -> bool {
    let call = Call::imagined("Bash", world.root(), Act::Shell(Shell::new(command)));
    let (judge, footprint) = (Judge { conversation: &Conversation::default(), world }, Footprint::of(&call, world));
    let programs: Vec<_> = call
        .shell()
        .iter()
        .flat_map(|shell| &shell.script().commands)
        .map(|command| command.program.as_str())
        .collect();
    rules.active().any(|scoped| {
        let is_banned = judge
            .call(&scoped.rule, &call, &footprint)
            .is_some_and(|hit| hit.check.unless.is_none() && hit.check.branch.is_empty());
        let is_named = |program: &&&str| {
            Stance::rivals_of(program).iter().chain([*program]).any(|name| scoped.rule.text.contains(name))
        };
        is_banned
            || (scoped.rule.checks.is_empty()
                && programs
                    .iter()
                    .filter(is_named)
                    .any(|program| Stance::of(&scoped.rule.text).rules_out(&Stance::of(program))))
    })
}
