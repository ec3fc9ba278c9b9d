//! What has happened to rules, and how many prompts were corrections. It holds none of the user's words.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::capture::is_command;
use crate::event::text::short_hash;
use crate::event::{Message, Time};
use crate::rules::{Action, Scope};
use crate::signals::Cues;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Activity {
    Prompts(Prompts),
    /// The rule was saved, new or changed.
    Kept {
        rule: String,
        scope: Scope,
        at: Time,
    },
    /// The user was offered a change to it, and left it as it is.
    Reviewed {
        rule: String,
        at: Time,
    },
    /// `check` is the key of the trigger.
    Fired {
        rule: String,
        check: String,
        action: Action,
        at: Time,
    },
    /// The host asked the user's permission for this command or tool.
    Prompted {
        what: String,
        at: Time,
    },
    /// A call that broke the rule ran anyway, because the user said so.
    Overridden {
        rule: String,
        at: Time,
    },
}

/// The messages of one conversation on one day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prompts {
    pub session: String,
    pub day: NaiveDate,
    pub count: usize,
    pub corrections: usize,
    pub praise: usize,
}

impl Prompts {
    /// `None` for a script's prompt, and for a slash command: the host's history has `/exit`, which no hook sees.
    pub fn one(message: &Message, cues: Cues) -> Option<Self> {
        let corrections = usize::from(cues.correction || cues.repetition);
        (message.attended && !is_command(&message.text)).then(|| Self {
            session: short_hash(&message.session),
            day: message.at.date_naive(),
            count: 1,
            corrections,
            praise: cues.praise.into(),
        })
    }

    /// Adds these to the row of `rows` for their conversation and day.
    pub fn add_to(self, rows: &mut Vec<Prompts>) {
        // Rows come nearly in order, so only the latest are worth a look.
        match rows.iter_mut().rev().take(64).find(|row| row.session == self.session && row.day == self.day) {
            Some(row) => {
                row.count += self.count;
                row.corrections += self.corrections;
                row.praise += self.praise;
            }
            None => rows.push(self),
        }
    }
}
