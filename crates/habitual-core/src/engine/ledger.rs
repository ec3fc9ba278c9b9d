//! The records behind the queue. They are only ever appended, so a hook needs no look at what is stored.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::event::text::short_hash;
use crate::event::{Time, Via};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Entry {
    Said(Saying),
    Settled(Settlement),
    /// Takes back the settlements made at this time.
    Reopened {
        at: Time,
    },
    /// Keeps a scan from bringing back what was purged: these wordings or, with none, all from before.
    Forgotten {
        at: Time,
        wordings: Vec<String>,
    },
}

/// One clause of one message, already redacted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saying {
    pub text: String,
    /// The part of `text` that carries the preference, where that is not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<String>,
    /// The scorer's, from 0 to 100.
    pub score: u8,
    pub source: Source,
    pub at: Time,
    /// When a scan found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored: Option<Time>,
    pub session: String,
    pub via: Via,
    pub mark: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scripted: bool,
    /// The call that a rejection turned down, or the evidence for a habit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Prompt,
    Rejection,
    Remember,
    /// A note in the host's auto memory.
    Memory,
    /// What a failed command printed.
    Error,
    /// A habit that has reached its threshold.
    Habit,
}

/// A decision on one candidate. It names wordings, so it holds for repeats that a later scan finds too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    pub at: Time,
    pub outcome: Fate,
    pub wordings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Kept,
    /// The user looked at it and said no.
    Dropped,
    /// Cleared with others, which says nothing about the user's taste.
    Cleared,
}

impl Saying {
    pub fn focus(&self) -> &str {
        self.focus.as_deref().unwrap_or(&self.text)
    }

    /// Only a person's own words raise a count, or bring back what was dropped.
    pub fn is_typed(&self) -> bool {
        !self.scripted && matches!(self.source, Source::Prompt | Source::Rejection | Source::Remember)
    }

    pub fn wording(&self) -> String {
        short_hash(&self.text)
    }

    pub fn stored_at(&self) -> Time {
        self.stored.unwrap_or(self.at)
    }
}

impl Entry {
    pub fn saying(&self) -> Option<&Saying> {
        match self {
            Entry::Said(saying) => Some(saying),
            _ => None,
        }
    }
}

/// Each message once, oldest first, however often and in whichever ways it was seen.
///
/// The host gives a message no id that its hook payload, its transcript record and its history line share. But each of
/// the three lists every message once, so for one text in one conversation the longest of the three lists is right.
pub fn distinct_sayings(entries: &[Entry]) -> Vec<&Saying> {
    let mut groups: HashMap<(&str, &str), BTreeMap<Via, Vec<&Saying>>> = HashMap::default();
    let (copied, direct): (Vec<_>, Vec<_>) =
        entries.iter().filter_map(Entry::saying).partition(|saying| saying.via == Via::Transcript);
    for saying in direct {
        groups.entry((&saying.session, &saying.text)).or_default().entry(saying.via).or_default().push(saying);
    }
    // A forked conversation starts with a copy of its parent's records. The parent is the one we also heard otherwise.
    let (original, other): (Vec<_>, Vec<_>) =
        copied.into_iter().partition(|saying| groups.contains_key(&(&saying.session, &saying.text)));
    let mut records = HashSet::default();
    for saying in original.into_iter().chain(other).filter(|saying| records.insert((&saying.mark, &saying.text))) {
        groups.entry((&saying.session, &saying.text)).or_default().entry(saying.via).or_default().push(saying);
    }

    let mut distinct = Vec::new();
    for mut lists in groups.into_values() {
        for list in lists.values_mut() {
            let mut marks = HashSet::default();
            list.retain(|saying| marks.insert(&saying.mark));
        }
        distinct.extend(lists.into_values().max_by_key(Vec::len).unwrap_or_default());
    }
    distinct.sort_by_key(|saying| (saying.at, &saying.text, &saying.session));
    distinct
}

/// For each wording, the decisions that still stand.
pub fn settlements(entries: &[Entry]) -> HashMap<&str, Vec<&Settlement>> {
    let reopened: HashSet<_> =
        entries.iter().filter_map(|entry| if let Entry::Reopened { at } = entry { Some(at) } else { None }).collect();
    let mut standing = HashMap::<&str, Vec<&Settlement>>::default();
    for entry in entries {
        let Entry::Settled(settlement) = entry else { continue };
        for wording in settlement.wordings.iter().filter(|_| !reopened.contains(&settlement.at)) {
            standing.entry(wording).or_default().push(settlement);
        }
    }
    standing
}

/// Of what a scan found, the sayings that are neither stored already nor forgotten.
pub fn unseen(entries: &[Entry], found: Vec<Saying>) -> Vec<Saying> {
    let identity = |saying: &Saying| (saying.via, saying.session.clone(), saying.mark.clone(), saying.wording());
    let mut known: HashSet<_> = entries.iter().filter_map(Entry::saying).map(identity).collect();
    let purges: Vec<_> = entries
        .iter()
        .filter_map(|entry| if let Entry::Forgotten { at, wordings } = entry { Some((at, wordings)) } else { None })
        .collect();
    let is_forgotten = |saying: &Saying| {
        purges
            .iter()
            .any(|(at, wordings)| saying.at <= **at && (wordings.is_empty() || wordings.contains(&saying.wording())))
    };
    found.into_iter().filter(|saying| !is_forgotten(saying) && known.insert(identity(saying))).collect()
}
