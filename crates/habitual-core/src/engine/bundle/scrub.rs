//! Takes out of an export what must not leave the machine: secrets always, and anything personal on request.

use serde_json::Value;

use crate::engine::instructions::comparable;
use crate::event::redact::{has_secret, redact};
use crate::preferences::tree;
use crate::rules::Rule;

/// What an anonymized export may hold at all.
pub const IMPERSONAL: [&str; 9] = [
    "profile",
    "confidenceThresholds",
    "learnedPreferences",
    "statedPreferences",
    "skillSpecificPreferences",
    "categoryPreferences",
    "skippedRecommendations",
    "dontShowAgain",
    "rules",
];

/// What would give the user away.
pub struct Identity {
    /// Their own names and those of their projects.
    pub names: Vec<String>,
    /// What they typed.
    pub prompts: Vec<String>,
}

/// Redacts each text, also where only its key gives the secret away.
pub fn secrets(value: &mut Value) {
    fn walk(value: &mut Value, key: &str) {
        match value {
            Value::String(text) if has_secret(text) => *text = redact(text).into(),
            Value::String(text) if has_secret(&format!("\"{key}\": \"{text}\"")) => *text = "[redacted]".into(),
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, key)),
            Value::Object(members) => {
                members.retain(|key, _| !has_secret(key));
                members.iter_mut().for_each(|(key, member)| walk(member, key));
            }
            _ => {}
        }
    }
    walk(value, "");
}

/// The rule without its secrets, unless a trigger holds one: redacting that would change what the check does.
pub fn rule(mut rule: Rule) -> Option<Rule> {
    rule.text = redact(&rule.text).into();
    for check in &mut rule.checks {
        [&mut check.breaks, &mut check.keeps]
            .into_iter()
            .for_each(|list| list.0.retain(|example| !has_secret(example)));
    }
    (!any_text(&serde_json::json!(rule), &has_secret)).then_some(rule)
}

impl Identity {
    /// Drops times, and each value or rule that holds a name, an address, a path or a prompt. Returns how many of those.
    pub fn remove_from(&self, contents: &mut Value) -> usize {
        let prompts: Vec<_> = self.prompts.iter().map(|prompt| comparable(prompt)).collect();
        let names: Vec<_> = self.names.iter().map(|name| words(name)).filter(|name| name.len() > 4).collect();
        let is_personal = |text: &str| {
            let (plain, spaced) = (comparable(text), words(text));
            let is_quoted = |prompt: &String| {
                plain.contains(' ') && prompt.contains(' ') && (prompt.contains(&plain) || plain.contains(prompt))
            };
            is_place(text) || names.iter().any(|name| spaced.contains(name)) || prompts.iter().any(is_quoted)
        };
        let sections = contents.as_object_mut().into_iter().flat_map(|sections| sections.values_mut());
        sections.map(|section| strip(section, &is_personal)).sum()
    }
}

fn strip(value: &mut Value, is_personal: &dyn Fn(&str) -> bool) -> usize {
    match value {
        Value::Array(items) => {
            let count = items.len();
            items.retain(|item| !any_text(item, is_personal));
            count - items.len() + items.iter_mut().map(|item| strip(item, is_personal)).sum::<usize>()
        }
        Value::Object(members) => {
            members.retain(|key, member| key != "context" && tree::time(member).is_none());
            let count = members.len();
            members.retain(|key, member| !is_personal(key) && !member.as_str().is_some_and(is_personal));
            count - members.len() + members.values_mut().map(|member| strip(member, is_personal)).sum::<usize>()
        }
        _ => 0,
    }
}

fn any_text(value: &Value, holds: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => holds(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, holds)),
        Value::Object(members) => members.values().any(|member| any_text(member, holds)),
        _ => false,
    }
}

/// A path, a web address or a mail address. The end of a prefix such as `feature/` is none.
fn is_place(text: &str) -> bool {
    let leads_on =
        |(at, _): (usize, &str)| text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "._*".contains(c));
    text.match_indices(['/', '@']).any(leads_on) || text.contains(":\\")
}

/// In lower case, with one space around each word.
fn words(text: &str) -> String {
    let lower = text.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .fold(" ".into(), |line, word| line + word + " ")
}
