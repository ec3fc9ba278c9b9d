//! Built-in sets of ordinary rules. Enabling one copies its rules into a scope, marked by their category.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{List, Rule, faults};
use crate::event::shell::{self, INTERPRETERS};
use crate::event::text::{excerpt, joined, parse_switch};

macro_rules! packs {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../data/packs/", $name, ".json")))),*] };
}

const PACKS: [(&str, &str); 12] = packs![
    "review-before-commit",
    "plan-review",
    "tests-before-commit",
    "commit-when-asked",
    "protect-main",
    "no-destructive-git",
    "no-attribution",
    "no-secrets",
    "private-names",
    "worktree-only",
    "version-bump",
    "keep-going"
];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    #[serde(skip)]
    pub name: &'static str,
    pub about: String,
    #[serde(default)]
    pub settings: BTreeMap<String, Setting>,
    /// The pack that asks for the opposite.
    pub clashes: Option<String>,
    pub optout: Option<OptOut>,
    /// With `${setting}` in their strings.
    rules: Value,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub kind: SettingKind,
    pub default: String,
    pub about: String,
    /// The rule that a flag includes.
    rule: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SettingKind {
    Flag,
    /// Separated by commas.
    Words,
    Skill,
    /// Test commands, separated by `;`.
    Tests,
}

/// A file by which a repository asks to be spared one rule. It counts once the user switches that rule off.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptOut {
    pub file: String,
    pub rule: String,
}

impl Pack {
    pub fn all() -> impl Iterator<Item = Pack> {
        PACKS.iter().filter_map(|(name, _)| Self::named(name).ok())
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let unknown = || {
            format!(
                "there is no pack `{}`; the packs are {}",
                excerpt(name, 40),
                joined(PACKS.map(|(name, _)| name), ", ")
            )
        };
        let (name, json) = PACKS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(unknown)?;
        serde_json::from_str(json).map(|pack| Pack { name, ..pack }).map_err(|error| format!("pack {name}: {error}"))
    }

    /// The name of the pack that a rule came from.
    pub fn of(rule: &Rule) -> Option<&str> {
        rule.category.as_deref()?.strip_prefix("pack:")
    }

    /// Its rules, given a value for each setting. Their examples are run, and then left out: they are for us.
    pub fn rules(&self, values: &BTreeMap<String, String>) -> Result<Vec<Rule>, String> {
        let (mut rules, mut left_out) = (self.rules.clone(), Vec::new());
        for (name, setting) in &self.settings {
            let value = values.get(name).unwrap_or(&setting.default);
            let (whole, inline) = setting
                .read(value)
                .ok_or_else(|| format!("`{}` is no value for {name}: {}", excerpt(value, 60), setting.about))?;
            left_out.extend(setting.rule.as_ref().filter(|_| whole == false));
            fill(&mut rules, &format!("${{{name}}}"), &whole, &inline);
        }
        let mut rules: Vec<Rule> = serde_json::from_value(rules).map_err(|error| error.to_string())?;
        rules.retain(|rule| !left_out.contains(&&rule.id));
        for rule in &mut rules {
            // An example that a setting has made wrong, such as a prefix that is now allowed, is no fault.
            let is_default = self
                .settings
                .iter()
                .all(|(name, setting)| values.get(name).is_none_or(|value| *value == setting.default));
            if let Some(fault) = faults(rule).pop().filter(|_| is_default) {
                return Err(format!("pack {}: {fault}", self.name));
            }
            rule.category = Some(format!("pack:{}", self.name));
            rule.checks.iter_mut().for_each(|check| (check.breaks, check.keeps) = (List::default(), List::default()));
        }
        Ok(rules)
    }
}

impl Setting {
    /// What stands in for the setting as a whole value, and inside a text or a regex.
    fn read(&self, value: &str) -> Option<(Value, String)> {
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        match self.kind {
            SettingKind::Flag => Some((json!(parse_switch(value)?), String::new())),
            SettingKind::Words | SettingKind::Skill => {
                let words: Vec<_> = value.split(',').map(|word| word.trim().trim_start_matches('/')).collect();
                words.iter().all(|word| is_word(word)).then(|| (json!(words), words.join("|")))
            }
            SettingKind::Tests => Some(value.split(';').map(triggers).collect::<Option<Vec<_>>>()?.concat())
                .map(|triggers| (json!(triggers), String::new())),
        }
    }
}

/// The triggers for a command, in the ways that it is usually typed.
fn triggers(line: &str) -> Option<Vec<Value>> {
    let script = shell::read(line);
    let command = script.commands.last().filter(|command| !script.unreadable && !command.program.is_empty())?;
    let is_shell = matches!(command.program.as_str(), "sh" | "bash");
    let operands = command.operands();
    let program = if is_shell { operands.first()?.rsplit('/').next()? } else { &command.program };
    let words = joined(operands.iter().take_while(|word| !word.contains(['/', '.', '='])), " ");
    let mut forms = match words.strip_prefix("run ").unwrap_or(&words) {
        _ if is_shell || program.ends_with(".sh") => {
            vec![json!({"program": program}), json!({"program": ["sh", "bash"], "matching": regex::escape(program)})]
        }
        // Alone, such a program would run anything.
        "" if INTERPRETERS.iter().any(|name| program.starts_with(name)) && !command.args.is_empty() => {
            let programs = if program.starts_with("python") { json!(["python", "python3"]) } else { json!(program) };
            let args = joined(command.args.iter().map(|arg| regex::escape(arg.trim_start_matches("./"))), " ");
            vec![json!({"program": programs, "matching": format!("(^|[ /]){args}( |$)")})]
        }
        "" => vec![json!({"program": program})],
        task if ["npm", "pnpm", "yarn", "bun"].contains(&program) => {
            vec![json!({"program": program, "subcommand": [task, format!("run {task}")]})]
        }
        _ => vec![json!({"program": program, "subcommand": words})],
    };
    // In `lint && test` the last one's success speaks for both, in a line that has both.
    let earlier = command.after.iter().map(|index| &script.commands[*index]).filter(|earlier| earlier.program != "cd");
    let line = joined(earlier.map(|earlier| format!("{}[^;|]*&&", regex::escape(&earlier.display()))), ".*");
    forms.iter_mut().filter(|_| !line.is_empty()).for_each(|form| form["line"] = json!(line));
    Some(forms.into_iter().map(|form| json!({"command": form})).collect())
}

fn fill(value: &mut Value, placeholder: &str, whole: &Value, inline: &str) {
    match value {
        Value::String(text) if text == placeholder => value.clone_from(whole),
        Value::String(text) => *text = text.replace(placeholder, inline),
        Value::Array(items) => items.iter_mut().for_each(|item| fill(item, placeholder, whole, inline)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill(field, placeholder, whole, inline)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_of_every_pack_holds_to_its_examples() {
        for (name, _) in PACKS {
            let mut pack = Pack::named(name).unwrap();
            for setting in pack.settings.values_mut() {
                match setting.kind {
                    SettingKind::Flag => setting.default = "true".into(),
                    SettingKind::Tests => setting.default = "make test".into(),
                    SettingKind::Words | SettingKind::Skill => {}
                }
            }
            assert!(!pack.rules(&BTreeMap::new()).unwrap().is_empty());
        }
    }
}
