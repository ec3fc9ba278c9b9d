//! What other skills report through `prefs decide` and `prefs feedback`, counted once whoever stores it.
//!
//! The command stores a report itself and leaves a mark. Under the host's sandbox it cannot, so it prints a receipt
//! for the hook that follows. If the receipt was thrown away, the hook goes by the command line and the missing mark.

use anyhow::Result;
use chrono::TimeDelta;
use habitual_core::event::text::short_hash;
use habitual_core::event::{Time, push_bounded};
use habitual_core::preferences::record::{Feedback, Record, Suggestion};
use serde::{Deserialize, Serialize};

use crate::site::Site;
use crate::store::preferences::inbox;
use crate::store::slot::Slot;
use crate::store::state;

pub const RECEIPT: &str = "habitual-receipt ";
/// Longer than a command may run.
const MARK_LIFE: TimeDelta = TimeDelta::hours(1);
const MAX_MARKS: usize = 200;
const MAX_OFFERS: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Report {
    Decided(Offer),
    Feedback(Feedback),
}

/// A suggestion that a skill asked about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub suggestion: Suggestion,
    pub at: Time,
    /// It was shown, and the user has not spoken since.
    pub is_open: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Marks {
    /// Reports that a command has stored, and receipts that a hook has, each with its time in seconds.
    marks: Vec<(String, i64)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Latest {
    pub suggestions: Vec<Suggestion>,
}

/// The latest suggestions in this project, for `prefs why`.
pub fn latest(site: &Site) -> Slot<'_, Latest> {
    Slot::new(site, site.project_store().join("suggestions.jsonl"))
}

impl Report {
    /// Returns the report with what the conversation knows of its suggestion.
    pub fn store(mut self, site: &Site, session: Option<&str>) -> Result<Self> {
        let state = session.map(|session| state::of_session(site, session));
        let is_same = |a: &Suggestion, b: &Suggestion| a.category == b.category && a.item == b.item;
        match &mut self {
            Report::Decided(offer) => {
                latest(site).update(|latest| {
                    latest.suggestions.retain(|known| !is_same(known, &offer.suggestion));
                    push_bounded(&mut latest.suggestions, offer.suggestion.clone(), MAX_OFFERS);
                })?;
                let note = |state: &mut state::SessionState| {
                    state.offers.retain(|known| !is_same(&known.suggestion, &offer.suggestion));
                    push_bounded(&mut state.offers, offer.clone(), MAX_OFFERS);
                };
                state.filter(|_| offer.is_open).map(|state| state.update(note)).transpose()?;
            }
            Report::Feedback(feedback) => {
                let given = &mut feedback.suggestion;
                let take = |state: &mut state::SessionState| {
                    state.offers.extract_if(.., |known| is_same(&known.suggestion, given)).last()
                };
                if let Some(Offer { suggestion, at, .. }) = state.map(|state| state.update(take)).transpose()?.flatten()
                {
                    given.confidence = given.confidence.or(suggestion.confidence);
                    given.skill = given.skill.take().or(suggestion.skill);
                    given.file = given.file.take().or(suggestion.file);
                    feedback.offered = Some(at);
                }
                inbox(site).append(&[Record::Feedback(feedback.clone())])?;
            }
        }
        Ok(self)
    }

    pub fn receipt(&self) -> String {
        format!("{RECEIPT}{}", serde_json::json!(self))
    }

    /// The fresh receipts in what a command printed.
    pub fn receipts(output: &str, now: Time) -> impl Iterator<Item = Self> {
        let all = output.lines().filter_map(|line| serde_json::from_str(line.split_once(RECEIPT)?.1).ok());
        all.filter(move |report: &Self| {
            let (suggestion, at) = report.parts();
            suggestion.is_sound() && (TimeDelta::zero()..MARK_LIFE).contains(&(now - at))
        })
    }

    /// Tells the hook that the command has stored this.
    pub fn mark_stored(&self, site: &Site) -> Result<()> {
        update_marks(site, |marks| push_bounded(marks, (self.mark(), site.now.timestamp()), MAX_MARKS))
    }

    /// Whether the command stored this. Each mark answers once.
    pub fn take_mark(&self, site: &Site) -> Result<bool> {
        let mark = self.mark();
        update_marks(site, |marks| {
            marks.iter().position(|(known, _)| *known == mark).map(|at| marks.remove(at)).is_some()
        })
    }

    /// Whether this is the first sight of its receipt, which a log may show again.
    pub fn is_new_receipt(&self, site: &Site) -> Result<bool> {
        let mark = short_hash(self.receipt());
        update_marks(site, |marks| {
            let is_new = marks.iter().all(|(known, _)| *known != mark);
            is_new.then(|| push_bounded(marks, (mark.clone(), site.now.timestamp()), MAX_MARKS)).is_some()
        })
    }

    /// Made of what reads the same on the command line, before the shell has expanded anything.
    pub fn mark(&self) -> String {
        let (Suggestion { category, item, .. }, _) = self.parts();
        let action = if let Report::Feedback(feedback) = self { feedback.action.past() } else { "" };
        short_hash(format!("{category} {item} {action}"))
    }

    fn parts(&self) -> (&Suggestion, Time) {
        match self {
            Report::Decided(Offer { suggestion, at, .. }) | Report::Feedback(Feedback { suggestion, at, .. }) => {
                (suggestion, *at)
            }
        }
    }
}

fn update_marks<R>(site: &Site, mut change: impl FnMut(&mut Vec<(String, i64)>) -> R) -> Result<R> {
    Slot::<Marks>::new(site, site.store().join("reported.jsonl")).update(|Marks { marks }| {
        marks.retain(|(_, at)| site.now.timestamp() - at < MARK_LIFE.num_seconds());
        change(marks)
    })
}
