//! The queue: sayings grouped into candidates and ranked. It is worked out from the ledger whenever it is needed.

mod grouping;

use std::cmp::Reverse;

use chrono::TimeDelta;
use foldhash::HashSet;
use grouping::{Group, group, relation};
use serde::Serialize;

use super::ledger::{Entry, Fate, Saying, Settlement, Source, distinct_sayings, settlements};
use super::taste::Taste;
use crate::event::text::counted;
use crate::event::{Time, decay};
use crate::preferences::Preferences;
use crate::signals::{QUEUE, Relation, Stance};

/// How long what is not in the queue is kept.
pub const SHORTLIST_DAYS: i64 = 30;
const QUEUE_SCORE: f32 = QUEUE * 100.0;

/// Confidences from 0 to 100.
#[derive(Debug, Clone, Copy)]
pub struct Thresholds {
    /// From here a candidate earns a notice.
    pub notice: u8,
    /// Below this it is on the shortlist only.
    pub queue: u8,
    /// From here a waiting candidate is worth a reminder at a natural break.
    pub reminder: u8,
}

pub struct Queue {
    /// Best first, settled ones included.
    pub all: Vec<Candidate>,
}

/// One thing that the user said, in however many wordings.
#[derive(Debug, Serialize)]
pub struct Candidate {
    pub id: String,
    pub text: String,
    pub confidence: u8,
    /// How often it was said.
    pub count: usize,
    pub conversations: usize,
    pub status: Status,
    pub source: Source,
    pub first_said: Time,
    pub last_said: Time,
    /// When it goes if nobody reviews it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<String>,
    /// The open candidates that say the opposite.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<String>,
    #[serde(skip)]
    pub sayings: Vec<Saying>,
    #[serde(skip)]
    pub settlement: Option<Settlement>,
    #[serde(skip)]
    pub stances: Vec<Stance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kept_as: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queue,
    Shortlist,
    /// An error that has happened in one conversation only. Nobody is shown it.
    Watched,
    Settled,
    Expired,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self::from(&Preferences::default())
    }
}

impl From<&Preferences> for Thresholds {
    fn from(preferences: &Preferences) -> Self {
        let [_, notice, _, queue] = preferences.thresholds().0.map(|value| value.ceil() as u8);
        Self { notice, queue, reminder: if preferences.proactivity() == "low" { notice } else { queue } }
    }
}

impl Queue {
    pub fn new(entries: &[Entry], thresholds: Thresholds, now: Time) -> Self {
        let settled = settlements(entries);
        let groups = group(distinct_sayings(entries));
        let opposites: Vec<_> = groups.iter().map(|group| group.opposites.clone()).collect();
        let decisions = |group: &Group| {
            let mut decisions: Vec<&Settlement> = group
                .sayings
                .iter()
                .filter_map(|saying| settled.get(saying.wording().as_str()))
                .flatten()
                .copied()
                .collect();
            decisions.sort_by_key(|settlement| settlement.at);
            decisions
        };
        let mut taste = Taste::default();
        for group in groups.iter().filter(|_| !settled.is_empty()) {
            if let Some(decision) = decisions(group).iter().rfind(|decision| decision.outcome != Fate::Cleared) {
                taste.learn(&group.stances[0], decision.outcome == Fate::Kept);
            }
        }
        let mut all: Vec<_> =
            groups.into_iter().map(|group| Candidate::new(&decisions(&group), group, &taste, now)).collect();
        all.iter_mut().for_each(|candidate| candidate.place(thresholds, now));
        for (index, opposites) in opposites.iter().enumerate() {
            let open = opposites.iter().map(|&other| &all[other]).filter(|other| other.is_open());
            all[index].conflicts = open.map(|other| other.id.clone()).collect();
        }
        all.sort_by_key(|candidate| Reverse((candidate.confidence, candidate.count, candidate.last_said)));
        Self { all }
    }

    /// The queue proper.
    pub fn waiting(&self) -> impl Iterator<Item = &Candidate> {
        self.all.iter().filter(|candidate| candidate.status == Status::Queue)
    }

    /// The queue, then the shortlist.
    pub fn open(&self) -> impl Iterator<Item = &Candidate> {
        self.waiting().chain(self.all.iter().filter(|candidate| candidate.status == Status::Shortlist))
    }

    pub fn get(&self, id: &str) -> Option<&Candidate> {
        self.all.iter().find(|candidate| candidate.id == id)
    }

    /// What the user asked to have remembered and has not reviewed, newest first. Of two opposites, the later one.
    pub fn remembered(&self) -> Vec<&Candidate> {
        let mut found: Vec<_> = self.waiting().filter(|candidate| candidate.source == Source::Remember).collect();
        found.sort_by_key(|candidate| Reverse(candidate.last_said));
        let mut overruled = HashSet::default();
        found.retain(|candidate| {
            let stands = !overruled.contains(&candidate.id)
                && candidate.unsettled().any(|saying| saying.source == Source::Remember && !saying.scripted);
            overruled.extend(candidate.conflicts.iter().filter(|_| stands));
            stands
        });
        found
    }

    /// The wordings that have had their time: what expired, and what was turned down long enough ago.
    pub fn stale_wordings(&self, now: Time) -> HashSet<String> {
        let is_stale = |candidate: &&Candidate| match (candidate.status, &candidate.settlement) {
            // The analysis looks after its own.
            _ if candidate.kept_as.is_some() || candidate.source == Source::Habit => false,
            (_, Some(Settlement { outcome: Fate::Kept, .. })) => false,
            (Status::Settled, Some(settlement)) => {
                (now - settlement.at).num_days()
                    > if settlement.outcome == Fate::Dropped { 365 } else { SHORTLIST_DAYS }
            }
            (status, _) => status == Status::Expired,
        };
        self.all.iter().filter(is_stale).flat_map(Candidate::wordings).collect()
    }
}

impl Candidate {
    /// `decisions` are oldest first.
    fn new(decisions: &[&Settlement], group: Group, taste: &Taste, now: Time) -> Self {
        let (sayings, settlement) = (group.sayings, decisions.last().copied().cloned());
        let is_error = sayings[0].source == Source::Error;
        let counted: Vec<_> = sayings.iter().filter(|saying| is_error || saying.is_typed()).collect();
        let conversations = counted.iter().map(|saying| &saying.session).collect::<HashSet<_>>().len().max(1);
        let is_new = |saying: &Saying| settlement.as_ref().is_none_or(|settlement| saying.at > settlement.at);
        let rank =
            |saying: &&&Saying| (is_new(saying), saying.source == Source::Remember, saying.is_typed(), saying.score);
        let best = sayings.iter().max_by_key(rank).expect("a group has a saying");
        let last_said = counted.last().map_or(sayings[0].at, |saying| saying.at);
        // A reset clears the habits, and they may be learned again.
        let was_cleared = settlement.as_ref().is_some_and(|settlement| settlement.outcome == Fate::Cleared);
        let is_open = settlement.is_none()
            || sayings
                .iter()
                .any(|saying| (saying.is_typed() || saying.source == Source::Habit && was_cleared) && is_new(saying));

        let score = sayings
            .iter()
            .filter(|saying| saying.source != Source::Remember)
            .map(|saying| saying.score)
            .max()
            .unwrap_or(100);
        // Saying it again within one conversation is often just steering, so that counts only for what scores well.
        let repeats = if f32::from(score) >= QUEUE_SCORE { counted.len() } else { conversations };
        let confidence = match best.source {
            Source::Remember if !best.scripted => 100.0,
            // An error says something only when it recurs, and never as much as the user does.
            Source::Error => {
                if conversations > 1 {
                    (30.0 + 5.0 * conversations.min(6) as f32) * decay(last_said, now)
                } else {
                    0.0
                }
            }
            _ => strength(taste.adjust(score.into(), &group.stances[0]), repeats) * decay(last_said, now),
        };
        Candidate {
            id: sayings[0].wording(),
            text: best.text.clone(),
            confidence: confidence.round() as u8,
            count: counted.len().max(1),
            conversations,
            status: if is_open { Status::Queue } else { Status::Settled },
            source: best.source,
            first_said: sayings[0].at,
            last_said,
            expires: None,
            rejected: sayings.iter().rev().filter(|saying| saying.is_typed()).find_map(|saying| saying.context.clone()),
            conflicts: Vec::new(),
            sayings: sayings.into_iter().cloned().collect(),
            kept_as: decisions.iter().rev().find_map(|decision| decision.rule.clone()),
            settlement,
            stances: group.stances,
        }
    }

    fn place(&mut self, thresholds: Thresholds, now: Time) {
        if self.status == Status::Queue && self.confidence < thresholds.queue && self.source != Source::Remember {
            let stored = self.sayings.iter().map(Saying::stored_at).max().unwrap_or(now);
            let expires = stored + TimeDelta::days(SHORTLIST_DAYS);
            let waiting = if self.source == Source::Error && self.conversations < 2 {
                Status::Watched
            } else {
                Status::Shortlist
            };
            (self.status, self.expires) = (if now < expires { waiting } else { Status::Expired }, Some(expires));
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Queue | Status::Shortlist)
    }

    /// The part of its text that carries the preference.
    pub fn focus(&self) -> &str {
        self.sayings.iter().find(|saying| saying.text == self.text).map_or(&self.text, Saying::focus)
    }

    /// The rule that it was kept as.
    pub fn kept_as(&self) -> Option<&str> {
        self.kept_as.as_deref()
    }

    pub fn wordings(&self) -> HashSet<String> {
        self.sayings.iter().map(Saying::wording).collect()
    }

    pub fn relation(&self, other: &Stance) -> Relation {
        relation(&self.stances, other)
    }

    /// "said 3 times in 2 conversations"
    pub fn evidence(&self) -> String {
        match self.count {
            _ if self.source == Source::Error => format!("an error in {}", counted(self.conversations, "conversation")),
            _ if self.source == Source::Memory => "a note in Claude's auto memory".into(),
            _ if self.source == Source::Habit => format!(
                "a habit: {}",
                self.sayings.iter().rev().find_map(|saying| saying.context.as_deref()).unwrap_or_default()
            ),
            1 => "said once".into(),
            count => format!("said {count} times in {}", counted(self.conversations, "conversation")),
        }
    }

    fn unsettled(&self) -> impl Iterator<Item = &Saying> {
        self.sayings.iter().filter(|saying| self.settlement.as_ref().is_none_or(|settlement| saying.at > settlement.at))
    }
}

/// Anything repeated ranks above anything said once, which stays just short of earning a notice.
fn strength(score: f32, repeats: usize) -> f32 {
    match repeats {
        2.. => (100.0 - 25.0 * (1.0 - score / 200.0) * 0.7f32.powi(repeats.min(50) as i32 - 2)).min(99.0),
        _ if score > QUEUE_SCORE => QUEUE_SCORE + (score - QUEUE_SCORE) * (74.0 - QUEUE_SCORE) / (100.0 - QUEUE_SCORE),
        _ => score,
    }
}
