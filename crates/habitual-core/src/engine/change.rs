//! Everything that can be changed on the user's behalf, whether they asked in a terminal, a slash command or a dialog.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::ledger::Fate;
use crate::event::Time;
use crate::rules::{Rule, Scope};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Adds a rule, or replaces the one with its id in that scope. `from` names the candidates that it settles.
    Keep {
        rule: Rule,
        scope: Scope,
        from: Vec<String>,
    },
    Remove {
        id: String,
        scope: Scope,
    },
    /// Removes a local rule of another project.
    RemoveElsewhere {
        project: Utf8PathBuf,
        id: String,
    },
    /// Notes that the user left a rule as it is.
    Reviewed {
        id: String,
    },
    /// Notes that two rules which seem to contradict both hold.
    Reconcile {
        key: String,
    },
    /// Writes a file that does not exist yet.
    Create {
        file: Utf8PathBuf,
        text: String,
    },
    /// Takes whole lines out of an instruction file.
    Cut {
        file: Utf8PathBuf,
        passage: String,
    },
    /// Switches a wider rule off or on for this project.
    Switch {
        id: String,
        on: bool,
    },
    Pause(Pause),
    Resume {
        id: String,
    },
    Settle {
        ids: Vec<String>,
        outcome: Fate,
    },
    /// Rewords a statement of an instruction file or, given no wording, removes it.
    Reword {
        file: Utf8PathBuf,
        statement: String,
        wording: Option<String>,
    },
    Sync {
        overwrite: bool,
    },
    ResetHabits,
    /// Joins the local scope of this name or, given none, leaves it.
    ShareScope {
        name: Option<String>,
    },
    /// Adds a local rule to another project.
    KeepElsewhere {
        project: Utf8PathBuf,
        rule: Rule,
    },
    Preferences(crate::preferences::edit::Edit),
    Import(Box<super::bundle::Bundle>),
    /// Sets one key of our own settings.
    Setting {
        key: String,
        value: serde_json::Value,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub id: String,
    /// The conversation that it is for; `None` for all of the project's.
    pub session: Option<String>,
    /// It ends with the first call that it lets through.
    pub once: bool,
    pub until: Time,
}

impl Pause {
    pub fn holds(&self, session: &str, now: Time) -> bool {
        now < self.until && self.session.as_deref().is_none_or(|own| own == session)
    }
}

impl Change {
    /// Keeps a rule that no candidate stands behind.
    pub fn keep(rule: Rule, scope: Scope) -> Self {
        Self::Keep { rule, scope, from: Vec::new() }
    }
}
