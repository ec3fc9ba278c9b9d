//! A rule and its checks, as they stand in rules.json.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::awaited::Done;
use super::publish::PublishTrigger;
use super::trigger::{CommandTrigger, FinishTrigger, ReadTrigger, ToolTrigger, WriteTrigger};
use super::when::When;
use super::{Awaited, Globs, List, Trigger};
use crate::event::text::{joined, short_hash};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a rule: an object with an id and a text")]
pub struct Rule {
    pub id: String,
    /// What the model is told. It should name the alternative.
    pub text: String,
    /// Recall the rule only once one of these files is touched. Checks have paths of their own.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "CheckFields")]
pub struct Check {
    #[serde(flatten)]
    pub trigger: Trigger,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub branch: List,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<Box<When>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless: Option<Box<Unless>>,
    pub action: Action,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub breaks: List,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub keeps: List,
}

/// What excuses a call that meets the trigger. Either part is enough.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Unless {
    /// A prompt typed in this turn asks for one of these.
    #[serde(default, skip_serializing_if = "List::is_empty")]
    pub asked: List,
    /// This has succeeded since the last edit, or since the prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub done: Option<Done>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    /// With `"since": "edit"`, only edits of these files undo it.
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Since {
    #[default]
    Edit,
    Prompt,
}

/// In order of strictness.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Remind,
    #[default]
    Ask,
    Deny,
}

impl Rule {
    /// A rule that is only text, with an id made of its first words.
    pub fn from_text(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
        let id = joined(words.take(5), "-").replace('\'', "").to_lowercase();
        let id =
            if id.is_empty() || id.len() > 64 || !text.is_ascii() { format!("rule-{}", short_hash(text)) } else { id };
        Rule { id, text: text.into(), ..Rule::default() }
    }

    /// Takes on the checks and the paths of a rule that is merged into this one.
    pub fn absorb(&mut self, other: &Rule) {
        let new: Vec<_> = other.checks.iter().filter(|check| !self.checks.contains(check)).cloned().collect();
        self.checks.extend(new);
        let new: Vec<_> = other.paths.0.iter().filter(|glob| !self.paths.0.contains(glob)).cloned().collect();
        // No paths means every file.
        if self.paths.is_empty() || other.paths.is_empty() {
            self.paths = Globs::default()
        } else {
            self.paths.0.0.extend(new)
        }
    }

    /// The strictest action of its checks; `None` for a rule that is only text.
    pub fn strength(&self) -> Option<Action> {
        self.checks.iter().map(|check| check.action).max()
    }
}

impl Check {
    pub fn asked(&self) -> &[String] {
        self.unless.as_ref().map_or(&[], |unless| &unless.asked)
    }

    pub fn done(&self) -> Option<Awaited<'_>> {
        let unless = self.unless.as_ref()?;
        Some(Awaited {
            triggers: unless.done.as_ref()?.triggers(),
            since: unless.since.unwrap_or_default(),
            paths: &unless.paths,
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Action::Remind => "remind",
            Action::Ask => "ask",
            Action::Deny => "deny",
        })
    }
}

/// The whole check in plain words: this is what the user confirms.
impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let verb = match (&self.trigger, self.action) {
            (Trigger::Finish(_), _) => "Send the agent back once on",
            (_, Action::Remind) => "Remind the agent on",
            (_, Action::Ask) => "Ask before",
            (_, Action::Deny) => "Deny",
        };
        write!(formatter, "{verb} {}", self.trigger)?;
        if !self.branch.is_empty() {
            write!(formatter, ", on branch {}", joined(self.branch.iter(), " or "))?;
        }
        self.when.iter().try_for_each(|when| write!(formatter, ", when {when}"))?;
        if !self.asked().is_empty() {
            write!(formatter, ", unless you asked to {}", joined(self.asked(), " or "))?;
        }
        self.done().into_iter().try_for_each(|done| write!(formatter, ", unless {done} succeeded {}", done.when()))
    }
}

// Serde cannot both flatten the trigger and refuse misspelt keys.
/// One trigger, with its conditions and its action.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(extend("oneOf" = super::schema::one_trigger())))]
#[serde(default, deny_unknown_fields, expecting = "a check: an object with one trigger")]
struct CheckFields {
    command: Option<Box<CommandTrigger>>,
    write: Option<Box<WriteTrigger>>,
    read: Option<Box<ReadTrigger>>,
    tool: Option<Box<ToolTrigger>>,
    finish: Option<Box<FinishTrigger>>,
    publish: Option<Box<PublishTrigger>>,
    /// The check applies only on these branches. Globs are allowed.
    branch: List,
    when: Option<Box<When>>,
    unless: Option<Box<Unless>>,
    action: Action,
    /// Examples that the check must fire on.
    breaks: List,
    /// Examples that it must let pass.
    keeps: List,
}

impl TryFrom<CheckFields> for Check {
    type Error = &'static str;

    fn try_from(fields: CheckFields) -> Result<Self, Self::Error> {
        let CheckFields { command, write, read, tool, finish, publish, branch, when, unless, action, breaks, keeps } =
            fields;
        let triggers = [
            command.map(Trigger::Command),
            write.map(Trigger::Write),
            read.map(Trigger::Read),
            tool.map(Trigger::Tool),
            finish.map(Trigger::Finish),
            publish.map(Trigger::Publish),
        ];
        let mut given = triggers.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(trigger), None) => Ok(Check { trigger, branch, when, unless, action, breaks, keeps }),
            _ => Err("a check needs exactly one of `command`, `write`, `read`, `tool`, `finish` and `publish`"),
        }
    }
}
