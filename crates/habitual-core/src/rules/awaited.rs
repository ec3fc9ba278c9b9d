//! `unless.done`: what must have succeeded first.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::trigger::Found;
use super::{Footprint, Globs, Since, Trigger};
use crate::event::Call;
use crate::event::text::{among, joined, short_hash};

/// With one of these a command succeeds without doing its work.
const ONLY_LOOKS: &str = "--help --version --dry-run --no-run --collect-only --co --list --listTests --list-tests";

/// A trigger, or a list of which any will do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Done {
    One(Trigger),
    Any(Vec<Trigger>),
}

#[derive(Debug, Clone, Copy)]
pub struct Awaited<'a> {
    pub triggers: &'a [Trigger],
    pub since: Since,
    /// The files whose edits undo it. None means all.
    pub paths: &'a Globs,
}

// By hand, because an untagged enum would not say which key is misspelt.
impl<'de> Deserialize<'de> for Done {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let done = if value.is_array() {
            serde_json::from_value(value).map(Done::Any)
        } else {
            serde_json::from_value(value).map(Done::One)
        };
        done.map_err(serde::de::Error::custom)
    }
}

impl Done {
    pub fn triggers(&self) -> &[Trigger] {
        match self {
            Done::One(trigger) => std::slice::from_ref(trigger),
            Done::Any(triggers) => triggers,
        }
    }
}

impl Awaited<'_> {
    /// Identifies it in stored state, whichever rule it belongs to.
    pub fn key(&self) -> String {
        short_hash(serde_json::to_string(&(self.triggers, self.paths)).unwrap_or_default())
    }

    pub fn find<'f>(&self, call: &Call, footprint: &'f Footprint<'f>) -> Vec<Found<'f>> {
        let world = footprint.world;
        let counts = |trigger: &Trigger, found: &Found| {
            let (Trigger::Command(trigger), Some(index)) = (trigger, found.command) else {
                return true;
            };
            let only_looks =
                call.commands()[index].args.iter().any(|arg| among(ONLY_LOOKS, arg) && !trigger.flags.contains(arg));
            let is_elsewhere = world.names(&found.place(call, world)).is_empty() && !world.names(&call.cwd).is_empty();
            !only_looks && !is_elsewhere
        };
        let runs =
            |trigger| Trigger::find(trigger, call, footprint).into_iter().filter(move |found| counts(trigger, found));
        let mut found: Vec<_> = self.triggers.iter().flat_map(runs).collect();
        found.sort_by_key(|found| found.command);
        found
    }

    /// "on the files as they are now"
    pub fn when(&self) -> String {
        match self.since {
            Since::Prompt => "in this turn".into(),
            Since::Edit if self.paths.is_empty() => "on the files as they are now".into(),
            Since::Edit => format!("on {} as it is now", joined(self.paths.0.iter(), ", ")),
        }
    }
}

impl fmt::Display for Awaited<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&joined(self.triggers, " or "))
    }
}
