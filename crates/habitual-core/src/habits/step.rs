//! An event, reduced to what habits are learned from. Hooks store these, and transcripts are read into the same.

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::commands;
use super::stack::is_own;
use super::talk::{Mark, marks};
use crate::event::{Act, Call, Outcome, Time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub at: Time,
    pub deed: Deed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Prompt(Vec<Mark>),
    Read,
    Search,
    /// The file's extension.
    Edit(String),
    /// The names of the commands of a line that succeeded.
    Run(Vec<String>),
}

impl Deed {
    pub fn of_prompt(own_words: &str) -> Self {
        Deed::Prompt(marks(own_words))
    }

    pub fn of_call(call: &Call, outcome: Outcome) -> Option<Self> {
        match &call.act {
            _ if outcome == Outcome::Failed => None,
            Act::Shell(shell) => {
                let mut names: Vec<_> = shell.script().commands.iter().filter_map(commands::name).take(8).collect();
                names.dedup();
                (!names.is_empty()).then_some(Deed::Run(names))
            }
            Act::Write { path, .. } | Act::Edit { path, .. } => {
                let extension = path.extension().filter(|extension| extension.len() <= 10).unwrap_or_default();
                Some(Deed::Edit(extension.to_lowercase()))
            }
            Act::Read { .. } if call.tool == "Read" => Some(Deed::Read),
            Act::Read { .. } => Some(Deed::Search),
            Act::Other => None,
        }
    }

    /// An edit has a file type only if the file is the project's own. `roots` are the project's folders.
    pub fn within(self, roots: &[&Utf8Path], call: &Call) -> Self {
        let (Act::Write { path, .. } | Act::Edit { path, .. }) = &call.act else { return self };
        let path = call.cwd.join(path);
        let is_inside = roots.iter().any(|root| {
            path.strip_prefix(root).is_ok_and(|rest| is_own(rest.as_str()) && !rest.iter().any(|part| part == ".."))
        });
        if is_inside { self } else { Deed::Edit(String::new()) }
    }
}
