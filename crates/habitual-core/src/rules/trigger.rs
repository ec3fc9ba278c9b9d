//! What sets a check off, and where a call or a reply does so.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outgoing::message_files;
use super::publish::PublishTrigger;
use super::touch::absolute;
use super::{Footprint, Globs, List, Pattern, Touch, World};
use crate::event::Call;
use crate::event::paths::base_name;
use crate::event::shell::{self, Command};
use crate::event::text::{joined, short_hash};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    Command(Box<CommandTrigger>),
    Write(Box<WriteTrigger>),
    Read(Box<ReadTrigger>),
    Tool(Box<ToolTrigger>),
    Finish(Box<FinishTrigger>),
    Publish(Box<PublishTrigger>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CommandTrigger {
    /// The base name of the program.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub program: List,
    /// An entry may be several words, as in "pr create".
    #[serde(skip_serializing_if = "List::is_empty")]
    pub subcommand: List,
    /// `-fd` holds `-f`; `--force-with-lease` does not hold `--force`.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub flags: List,
    /// A regex on the command's arguments, joined by spaces, and its heredoc or message file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matching: Option<Box<Pattern>>,
    /// A regex that those must not match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacking: Option<Box<Pattern>>,
    /// A regex on the whole raw line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Box<Pattern>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct WriteTrigger {
    #[serde(skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
    /// A regex on the added lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adding: Option<Box<Pattern>>,
    /// A regex on the removed lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removing: Option<Box<Pattern>>,
    /// Whether the file does not exist yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReadTrigger {
    #[serde(default, skip_serializing_if = "Globs::is_empty")]
    pub paths: Globs,
    /// A regex on the absolute path, or on the same starting with `~/`, for files outside the project too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matching: Option<Box<Pattern>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ToolTrigger {
    /// A glob on the tool's name.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub name: List,
    /// A regex on the tool's input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matching: Option<Box<Pattern>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct FinishTrigger {
    /// A regex on the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matching: Option<Box<Pattern>>,
    /// A regex that the reply must not match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacking: Option<Box<Pattern>>,
}

/// A place in a call that meets a trigger.
pub struct Found<'a> {
    /// Which command of a shell line it is.
    pub command: Option<usize>,
    pub touch: Option<&'a Touch<'a>>,
    pub what: String,
}

impl Found<'_> {
    /// The file that it touches, or else the folder that it runs in.
    pub fn place(&self, call: &Call, world: &dyn World) -> camino::Utf8PathBuf {
        let folder = || self.command.map(|index| absolute(&call.commands()[index].dir, call, world));
        self.touch.map(|touch| touch.path.clone()).or_else(folder).unwrap_or(call.cwd.clone())
    }
}

impl Trigger {
    /// Identifies the trigger in stored state, whichever rule it belongs to.
    pub fn key(&self) -> String {
        short_hash(serde_json::to_string(self).unwrap_or_default())
    }

    pub fn find<'a>(&self, call: &Call, footprint: &'a Footprint<'a>) -> Vec<Found<'a>> {
        let at = |touch: &'a Touch<'a>, what| Found { command: touch.command, touch: Some(touch), what };
        match self {
            Trigger::Command(trigger) => trigger.find(call, footprint.world),
            Trigger::Write(trigger) => {
                footprint.writes.iter().filter_map(|touch| Some(at(touch, trigger.find(touch)?))).collect()
            }
            Trigger::Read(trigger) => footprint
                .reads
                .iter()
                .filter_map(|touch| Some(at(touch, trigger.find(touch, footprint.world)?)))
                .collect(),
            Trigger::Publish(trigger) => {
                let commands = 0..call.commands().len();
                commands
                    .filter_map(|index| {
                        Some(Found {
                            command: Some(index),
                            touch: None,
                            what: trigger.find(call, index, footprint.world)?,
                        })
                    })
                    .collect()
            }
            Trigger::Tool(trigger) if trigger.is_met(call) => {
                vec![Found { command: None, touch: None, what: format!("the {} tool", call.tool) }]
            }
            Trigger::Tool(_) | Trigger::Finish(_) => Vec::new(),
        }
    }

    /// For a line that could not be read: whether it names something that this trigger is about.
    pub fn is_named_in(&self, line: &str) -> bool {
        match self {
            Trigger::Command(trigger) if trigger.program.is_empty() => {
                trigger.flags.iter().any(|flag| line.contains(flag))
            }
            Trigger::Command(trigger) => trigger.program.iter().any(|program| shell::names(line, base_name(program))),
            Trigger::Write(trigger) => trigger.paths.is_named_in(line),
            Trigger::Read(trigger) => trigger.paths.is_named_in(line),
            Trigger::Publish(_) => ["git", "gh"].iter().any(|program| shell::names(line, program)),
            Trigger::Tool(_) | Trigger::Finish(_) => false,
        }
    }

    /// Each regex, with the words that introduce it.
    pub fn patterns(&self) -> Vec<(&'static str, &Pattern)> {
        let slots = match self {
            Trigger::Command(it) => {
                vec![("matching", &it.matching), ("lacking", &it.lacking), ("in a line matching", &it.line)]
            }
            Trigger::Write(it) => vec![("adding", &it.adding), ("removing", &it.removing)],
            Trigger::Read(it) => vec![("matching", &it.matching)],
            Trigger::Publish(it) => vec![("matching", &it.matching), ("except", &it.except)],
            Trigger::Tool(it) => vec![("matching", &it.matching)],
            Trigger::Finish(it) => vec![("with a reply matching", &it.matching), ("with a reply lacking", &it.lacking)],
        };
        slots.into_iter().filter_map(|(words, pattern)| Some((words, pattern.as_deref()?))).collect()
    }
}

/// An empty list is a field that was left out, which always holds.
fn any_of(list: &List, holds: impl Fn(&str) -> bool) -> bool {
    list.is_empty() || list.iter().any(|entry| holds(entry))
}

fn text_fits(matching: Option<&Pattern>, lacking: Option<&Pattern>, text: &str) -> bool {
    matching.is_none_or(|pattern| pattern.is_match(text) == Some(true))
        && lacking.is_none_or(|pattern| pattern.is_lacking(text))
}

/// A rule about `git commit` or `git merge` is not about asking for help, rehearsing it or backing out.
fn is_harmless_git(command: &Command) -> bool {
    command.program == "git"
        && (command.has_any_flag(&["--help", "--dry-run", "--abort"])
            || (command.has_subcommand("clean") && command.has_flag("-n")))
}

impl CommandTrigger {
    fn find<'a>(&self, call: &Call, world: &dyn World) -> Vec<Found<'a>> {
        let Some(shell) = call.shell() else { return Vec::new() };
        let commands = shell.script().commands.iter().enumerate();
        let mut found: Vec<_> = commands
            .filter(|(index, command)| self.is_met_by(command, || message_files(call, *index, world)))
            .map(|(index, command)| Found { command: Some(index), touch: None, what: command.display() })
            .collect();
        if *self == (Self { line: self.line.clone(), ..Self::default() }) {
            // Only the raw line is in question, so it need not be readable.
            found = vec![Found {
                command: found.last().and_then(|last| last.command),
                touch: None,
                what: shell.line.clone(),
            }];
        }
        if !found.is_empty() && !text_fits(self.line.as_deref(), None, &shell.line) {
            found.clear();
        }
        found
    }

    /// A message that the command reads from a file is as much part of it as a heredoc.
    fn is_met_by(&self, command: &Command, message_files: impl FnOnce() -> Vec<String>) -> bool {
        let text = || {
            let rest = [command.input.clone()].into_iter().chain(message_files()).filter(|text| !text.is_empty());
            joined([command.args.join(" ")].into_iter().chain(rest), "\n")
        };
        any_of(&self.program, |program| base_name(program) == command.program)
            && any_of(&self.subcommand, |words| command.has_subcommand(words))
            && any_of(&self.flags, |flag| command.has_flag(flag))
            && !(self.flags.is_empty() && self.matching.is_none() && is_harmless_git(command))
            && (self.matching.is_none() && self.lacking.is_none()
                || text_fits(self.matching.as_deref(), self.lacking.as_deref(), &text()))
    }
}

impl WriteTrigger {
    fn find(&self, touch: &Touch) -> Option<String> {
        let name = touch.name_within(&self.paths)?;
        if self.new.is_some_and(|new| new != touch.is_new()) {
            return None;
        }
        let verb = if touch.removes() {
            "removing"
        } else if self.new == Some(true) {
            "creating"
        } else {
            "writing"
        };
        let mut what = format!("{verb} {name}");
        if let Some(pattern) = &self.removing {
            what = format!("removing from {name}: {}", pattern.first_line(&touch.lines().removed)?.trim());
        }
        if let Some(pattern) = &self.adding {
            what = format!("adding to {name}: {}", pattern.first_line(&touch.lines().added)?.trim());
        }
        Some(what)
    }
}

impl ReadTrigger {
    fn find(&self, touch: &Touch, world: &dyn World) -> Option<String> {
        let is_anywhere = self.paths.is_empty() && self.matching.is_some();
        let name = if is_anywhere { touch.path.as_str() } else { touch.name_within(&self.paths)? };
        let from_home = world.home().and_then(|home| Some(format!("~/{}", touch.path.strip_prefix(home).ok()?)));
        let mut spellings = [touch.path.to_string()].into_iter().chain(from_home);
        spellings
            .any(|path| text_fits(self.matching.as_deref(), None, &path.replace('\\', "/")))
            .then(|| format!("reading {name}"))
    }
}

impl ToolTrigger {
    /// The regex sees the input as compact JSON, and each string in it as plain text.
    fn is_met(&self, call: &Call) -> bool {
        fn in_strings(value: &Value, pattern: &Pattern) -> bool {
            match value {
                Value::String(text) => pattern.is_match(text) == Some(true),
                Value::Array(items) => items.iter().any(|item| in_strings(item, pattern)),
                Value::Object(fields) => fields.values().any(|field| in_strings(field, pattern)),
                _ => false,
            }
        }
        any_of(&self.name, |name| fast_glob::glob_match(name, &call.tool))
            && self.matching.as_deref().is_none_or(|pattern| {
                let input: Value = serde_json::from_str(&call.input).unwrap_or_default();
                pattern.is_match(&input.to_string()) == Some(true) || in_strings(&input, pattern)
            })
    }
}

impl FinishTrigger {
    pub fn is_met(&self, reply: &str) -> bool {
        // A turn can end with no reply, which lacks everything and breaks nothing.
        let silent = reply.trim().is_empty() && self.lacking.is_some();
        !silent && text_fits(self.matching.as_deref(), self.lacking.as_deref(), reply.trim())
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let files = |globs: &Globs| if globs.is_empty() { "any file".into() } else { joined(globs.0.iter(), ", ") };
        match self {
            Trigger::Command(it) => {
                let parts = [&it.program, &it.subcommand, &it.flags].into_iter().filter(|list| !list.is_empty());
                match joined(parts.map(|list| joined(list.iter(), "|")), " ").as_str() {
                    "" => write!(formatter, "any command")?,
                    words => write!(formatter, "`{words}`")?,
                }
            }
            Trigger::Write(it) => {
                let verb = it.new.map_or("writing", |new| if new { "creating" } else { "changing" });
                write!(formatter, "{verb} {}", files(&it.paths))?;
            }
            Trigger::Read(it) => write!(formatter, "reading {}", files(&it.paths))?,
            Trigger::Tool(it) if it.name.is_empty() => write!(formatter, "any tool")?,
            Trigger::Tool(it) => write!(formatter, "the tool {}", joined(it.name.iter(), " or "))?,
            Trigger::Publish(it) => write!(formatter, "{it}")?,
            Trigger::Finish(_) => write!(formatter, "finishing")?,
        }
        self.patterns().iter().try_for_each(|(words, pattern)| write!(formatter, " {words} /{}/", pattern.source()))
    }
}
