//! What hooks remember between calls, for a conversation and for a project. Losing it loses nothing of the user's.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use habitual_core::engine::change::Pause;
use habitual_core::engine::contradictions::Contradiction;
use habitual_core::event::Time;
use habitual_core::event::text::hash;
use habitual_core::habits::recovery::Struggle;
use habitual_core::rules::Conversation;
use serde::{Deserialize, Serialize};

use super::slot::Slot;
use crate::jobs::review::Review;
use crate::jobs::suggestions::Offer;
use crate::site::Site;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionState {
    pub conversation: Conversation,
    /// Refusals, failures and corrections of late.
    pub trouble: u8,
    /// For each agent, the rules with `paths` that it has been told.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub recalled: BTreeMap<String, BTreeSet<String>>,
    /// Calls that we asked about, with the rule. If one runs, the user overrode the rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asking: Vec<(String, String)>,
    /// Agents that run a skill in the background, each with the skill. It is done when they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub running: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// Hashes of the addresses that the user has typed in `/preferences`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<String>,
    /// Suggestions that skills have made and not yet reported on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
    #[serde(skip_serializing_if = "Struggle::is_idle")]
    pub struggle: Struggle,
    /// Hashes of the faults that the user has been told of, and of the observations that the model has.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub told: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectState {
    /// For each kind of notice, the last one shown.
    pub notices: BTreeMap<String, Shown>,
    pub pauses: Vec<Pause>,
    pub stamps: Vec<Stamp>,
    pub claims: Vec<super::claims::Claim>,
    /// Hashes of prompts that the model has scheduled.
    pub scheduled: Vec<String>,
    pub scan_offered: bool,
    pub analyzed: Time,
    pub tidied: Option<NaiveDate>,
    /// The fingerprint of the rules files when they were last found sound.
    pub sound_rules: String,
    /// With the fingerprint of the rules files that they were found in.
    pub contradictions: Option<(u64, Vec<Contradiction>)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub day: Option<NaiveDate>,
    /// Stands for what it said, so that it is not said twice.
    pub news: String,
    /// Stands for the stored data when we last looked for news.
    pub looked_at: u64,
}

/// A `done` trigger succeeded on this content, in whichever conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub trigger: String,
    pub content: String,
    pub at: Time,
}

/// How often each rule was said before it was kept. It orders the brief.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub said: BTreeMap<String, usize>,
}

pub fn of_session<'a>(site: &'a Site, session: &str) -> Slot<'a, SessionState> {
    Slot::new(site, site.store().join(format!("sessions/{:016x}.jsonl", hash(session))))
}

pub fn of_project(site: &Site) -> Slot<'_, ProjectState> {
    Slot::new(site, site.project_store().join("state.jsonl"))
}

pub fn evidence(site: &Site) -> Slot<'_, Evidence> {
    Slot::new(site, site.store().join("evidence.jsonl"))
}

impl ProjectState {
    /// The ids of the rules that are paused for more than one call.
    pub fn paused(&self, session: &str, now: Time) -> Vec<String> {
        self.pauses
            .iter()
            .filter(|pause| !pause.once && pause.holds(session, now))
            .map(|pause| pause.id.clone())
            .collect()
    }
}
