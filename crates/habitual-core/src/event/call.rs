//! Something that the agent does with a tool.

use std::cell::OnceCell;

use camino::Utf8PathBuf;

use super::redact::redact;
use super::shell::{self, Script};
use super::text::{excerpt, head};

#[derive(Debug)]
pub struct Call {
    pub id: String,
    pub tool: String,
    /// The tool's input, as JSON.
    pub input: String,
    pub cwd: Utf8PathBuf,
    /// The subagent that makes the call; empty in the main conversation.
    pub agent: String,
    pub act: Act,
}

#[derive(Debug)]
pub enum Act {
    Shell(Shell),
    Write { path: Utf8PathBuf, content: String },
    Edit { path: Utf8PathBuf, replacements: Vec<Replacement> },
    Read { path: Utf8PathBuf },
    Other,
}

#[derive(Debug, Clone)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

/// A shell line, parsed when it is first needed.
pub struct Shell {
    pub line: String,
    script: OnceCell<Script>,
}

/// How a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed,
    /// It ran, but its exit status is not known: it went to the background or was interrupted.
    Unknown,
}

impl Shell {
    pub fn new(line: impl Into<String>) -> Self {
        Self { line: line.into(), script: OnceCell::new() }
    }

    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| shell::read(&self.line))
    }
}

impl std::fmt::Debug for Shell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.line.fmt(formatter)
    }
}

impl Call {
    /// A call that nobody made, to try rules on.
    pub fn imagined(tool: &str, cwd: impl Into<Utf8PathBuf>, act: Act) -> Self {
        Self { id: String::new(), tool: tool.into(), input: "{}".into(), cwd: cwd.into(), agent: String::new(), act }
    }

    /// What its shell line runs. Any other tool runs nothing.
    pub fn commands(&self) -> &[shell::Command] {
        self.shell().map_or(&[], |shell| &shell.script().commands)
    }

    pub fn shell(&self) -> Option<&Shell> {
        match &self.act {
            Act::Shell(shell) => Some(shell),
            _ => None,
        }
    }

    /// One short line that may be stored: no secret, and none of an edit's code.
    pub fn summary(&self) -> String {
        match &self.act {
            Act::Shell(shell) => quotable(shell.line.trim_start().lines().next().unwrap_or_default()),
            Act::Write { path, .. } | Act::Edit { path, .. } | Act::Read { path } => {
                quotable(&format!("{} {}", self.tool, path.strip_prefix(&self.cwd).unwrap_or(path)))
            }
            Act::Other => quotable(&self.tool),
        }
    }
}

/// A short line of `text` without its secrets. They go first, since one that is cut in half is not recognised.
pub fn quotable(text: &str) -> String {
    excerpt(&redact(head(text, 4000)), 160)
}
