//! `rule try`: a command against the rules, or a rule against the past.

use std::time::Duration;

use anyhow::{Error, Result, ensure};
use habitual_core::event::{Act, Call, Shell};
use habitual_core::rules::{Conversation, Footprint, Judge, Rule, RuleSet, Verdict, faults, refuse};
use serde_json::json;

use crate::cli::console::{Console, Output};
use crate::disk::Disk;
use crate::env;
use crate::jobs::replay::replay;
use crate::store::rules;

pub fn run(console: &Console, subject: &[String], all_projects: bool) -> Result<Output> {
    let loaded = rules::load(console.site);
    let subject = match subject {
        [whole] => whole.clone(),
        words => shlex::try_join(words.iter().map(String::as_str))?,
    };
    let is_json = subject.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    let rules = if is_json {
        super::parse(&subject)?
    } else {
        loaded.set.with_id(&subject).map(|scoped| scoped.rule.clone()).collect()
    };
    let output = match rules.first() {
        Some(first) => replay_rule(
            console,
            Rule { checks: rules.iter().flat_map(|rule| rule.checks.clone()).collect(), ..first.clone() },
            all_projects,
        ),
        None => try_command(console, &loaded.set, subject),
    };
    Ok(Output { warnings: loaded.faults.into_iter().map(|fault| fault.message).collect(), ..output? })
}

fn replay_rule(console: &Console, rule: Rule, all_projects: bool) -> Result<Output> {
    refuse(&rule, faults(&rule)).map_err(Error::msg)?;
    ensure!(!rule.checks.is_empty(), "the rule `{}` has no check to replay", rule.id);
    let tally = replay(console.site, std::slice::from_ref(&rule), all_projects, Duration::MAX).remove(0);
    let text = tally.samples.iter().fold(tally.describe(&rule), |text, sample| format!("{text}\n  {sample}"));
    Ok(Output::new(
        text,
        json!({"id": rule.id, "count": tally.fired, "calls": tally.calls, "turns": tally.turns, "samples": tally.samples}),
    ))
}

/// As in a turn in which nothing was asked for. Nothing is run.
fn try_command(console: &Console, rules: &RuleSet, line: String) -> Result<Output> {
    let (call, disk) =
        (Call::imagined("Bash", env::current_folder()?, Act::Shell(Shell::new(line))), Disk::new(console.site));
    let (judge, footprint) =
        (Judge { conversation: &Conversation::default(), world: &disk }, Footprint::of(&call, &disk));
    let hits: Vec<_> = rules.active().filter_map(|scoped| judge.call(&scoped.rule, &call, &footprint)).collect();
    let broken: Vec<_> =
        hits.iter().map(|hit| json!({"id": hit.rule.id, "action": hit.action, "by": hit.what})).collect();
    Ok(match Verdict::of(&hits) {
        Some(Verdict { action, reason }) => {
            Output::new(format!("{action}\n{reason}"), json!({"action": action, "rules": broken, "reason": reason}))
        }
        None => Output::new("As a command, this breaks no rule.", json!({"action": null, "rules": broken})),
    })
}
