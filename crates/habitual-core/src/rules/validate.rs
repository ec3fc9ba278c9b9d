//! What can be wrong with a rule that has the right shape.

use super::{Check, Rule, Trigger, examples};
use crate::event::redact::has_secret;
use crate::event::text::excerpt;

const MAX_ID: usize = 64;
const MAX_TEXT: usize = 1000;

/// Faults that keep a rule, or one of its checks, from working as written.
pub fn faults(rule: &Rule) -> Vec<String> {
    let mut faults = Vec::new();
    let id_character = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    if rule.id.is_empty() || rule.id.chars().count() > MAX_ID || !rule.id.chars().all(id_character) {
        faults.push(format!("the id must be 1 to {MAX_ID} letters, digits, `-`, `_` or `.`"));
    }
    if rule.text.trim().is_empty() || rule.text.chars().count() > MAX_TEXT {
        faults.push(format!("the text must be 1 to {MAX_TEXT} characters"));
    }
    faults.extend(rule.paths.fault());
    for (index, check) in rule.checks.iter().enumerate() {
        let mut found = check_faults(check);
        if found.is_empty() {
            found = examples::failures(check);
        }
        faults.extend(found.into_iter().map(|fault| format!("check {}: {fault}", index + 1)));
    }
    faults
}

/// `faults`, and a secret, which we do not write to disk even when asked.
pub fn faults_before_saving(rule: &Rule) -> Vec<String> {
    let mut faults = faults(rule);
    if has_secret(&rule.text) {
        faults.push("the text holds a secret; say where the secret is kept instead".into());
    }
    faults
}

fn check_faults(check: &Check) -> Vec<String> {
    let mut faults = trigger_faults(&check.trigger);
    if matches!(&check.trigger, Trigger::Finish(finish) if **finish == Default::default())
        && check.unless.is_none()
        && check.when.is_none()
    {
        faults.push("`finish` needs `matching`, `lacking` or `unless`, or it would fire on every turn".into());
    }
    faults.extend(check.when.as_ref().and_then(|when| when.fault()));
    let Some(unless) = &check.unless else { return faults };
    faults.extend(unless.paths.fault());
    match unless.done.as_ref().map(|done| done.triggers()) {
        Some(done) if done.is_empty() || done.iter().any(|done| matches!(done, Trigger::Finish(_))) => {
            faults.push("`done` needs a trigger other than `finish`".into())
        }
        Some(done) => faults.extend(done.iter().flat_map(trigger_faults)),
        None if unless.since.is_some() => faults.push("`since` needs `done`".into()),
        None if unless.asked.is_empty() => faults.push("`unless` needs `asked` or `done`".into()),
        None => {}
    }
    if unless.asked.iter().any(|phrase| phrase.trim().is_empty()) {
        faults.push("`asked` holds an empty phrase".into());
    }
    faults
}

fn trigger_faults(trigger: &Trigger) -> Vec<String> {
    let mut faults: Vec<_> = trigger.patterns().iter().filter_map(|(_, pattern)| pattern.fault()).collect();
    match trigger {
        Trigger::Command(command) => {
            if **command == Default::default() {
                faults.push("`command` needs at least one field, such as `program`".into());
            }
            if let Some(program) = command.program.iter().find(|name| name.is_empty() || name.contains(' ')) {
                faults.push(format!("the program `{program}` must be one word; the rest belongs in `subcommand`"));
            }
            if let Some(flag) = command.flags.iter().find(|flag| !flag.starts_with('-')) {
                faults.push(format!("the flag `{flag}` must start with `-`"));
            }
        }
        Trigger::Write(write) => faults.extend(write.paths.fault()),
        Trigger::Read(read) if read.paths.is_empty() && read.matching.is_none() => {
            faults.push("`read` needs `paths` or `matching`".into())
        }
        Trigger::Publish(publish) => faults.extend(publish.fault()),
        Trigger::Read(read) => faults.extend(read.paths.fault()),
        Trigger::Tool(tool) if **tool == Default::default() => faults.push("`tool` needs `name` or `matching`".into()),
        Trigger::Tool(_) | Trigger::Finish(_) => {}
    }
    faults
}

/// One message that names the rule and all its `faults`, if it has any.
pub fn refuse(rule: &Rule, faults: Vec<String>) -> Result<(), String> {
    if faults.is_empty() { Ok(()) } else { Err(format!("rule `{}`: {}", excerpt(&rule.id, MAX_ID), faults.join("; "))) }
}
