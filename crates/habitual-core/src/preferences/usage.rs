//! Which skills and commands are used, when, and in what order.

use std::cmp::Reverse;

use chrono::{Datelike, FixedOffset, Timelike};
use serde::Serialize;
use serde_json::{Value, json};

use super::tree::{self, members, stamp};
use crate::event::Time;

pub const SECTION: &str = "skillUsageFrequency";
pub const PATTERNS: &str = "skillUsagePatterns";
const PEAK_HOURS: usize = 3;
const MAX_OPEN_SESSIONS: usize = 8;
const MAX_SEQUENCES: usize = 100;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub total: u64,
    /// Most used first.
    pub skills: Vec<SkillUse>,
    /// The busiest three hours, as the hours at which they start and end.
    pub peak_hours: Option<(usize, usize)>,
    pub on_weekends: u64,
    pub conversations: u64,
    /// The commonest pair of one skill after another.
    pub sequence: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SkillUse {
    pub skill: String,
    pub count: u64,
    pub last_used: Option<Time>,
}

pub(super) fn count(user: &mut Value, skill: &str, session: &str, at: Time, zone: FixedOffset) {
    tree::bump(user, &[SECTION, skill, "count"]);
    tree::put(user, &[SECTION, skill, "lastUsed"], stamp(at));
    let (patterns, local) = (tree::entry(user, &[PATTERNS]), at.with_timezone(&zone));
    tree::bump(patterns, &["byHour", &local.hour().to_string()]);
    tree::bump(patterns, &["byWeekday", &local.weekday().to_string()]);

    let open = tree::list(patterns, &["_latest"]);
    let previous = open.iter().position(|entry| entry[0] == session).map(|at| open.remove(at));
    tree::push(patterns, &["_latest"], json!([session, skill]), MAX_OPEN_SESSIONS);
    match previous.as_ref().map(|entry| tree::text(&entry[1])) {
        None => drop(tree::bump(patterns, &["conversations"])),
        Some(previous) if previous != skill => {
            let pairs = || members(&patterns["sequences"]);
            let rarest =
                pairs().min_by_key(|(_, times)| tree::count(times)).filter(|_| pairs().count() > MAX_SEQUENCES);
            rarest.map(|(pair, _)| pair.clone()).and_then(|pair| tree::remove(patterns, &["sequences", &pair]));
            tree::bump(patterns, &["sequences", &format!("{previous} → {skill}")]);
        }
        Some(_) => {}
    }
}

impl Usage {
    pub fn of(user: &Value) -> Self {
        let count = |value: &Value| tree::count(value).min(u32::MAX.into());
        let one = |(skill, entry): (&String, &Value)| SkillUse {
            skill: skill.clone(),
            count: count(&entry["count"]),
            last_used: tree::time(&entry["lastUsed"]),
        };
        let mut skills: Vec<_> = members(&user[SECTION]).map(one).filter(|used| used.count > 0).collect();
        skills.sort_by_key(|used| Reverse(used.count));
        let patterns = &user[PATTERNS];
        let in_hour = |hour: usize| count(&patterns["byHour"][(hour % 24).to_string()]);
        let busyness = |start: &usize| ((*start..start + PEAK_HOURS).map(in_hour).sum::<u64>(), in_hour(*start));
        let peak = (0..24).max_by_key(busyness).filter(|start| busyness(start).0 > 0);
        let sequence = members(&patterns["sequences"]).max_by_key(|(_, times)| count(times));
        Self {
            total: skills.iter().map(|used| used.count).sum(),
            skills,
            peak_hours: peak.map(|start| (start, (start + PEAK_HOURS) % 24)),
            on_weekends: count(&patterns["byWeekday"]["Sat"]) + count(&patterns["byWeekday"]["Sun"]),
            conversations: count(&patterns["conversations"]),
            sequence: sequence.filter(|(_, times)| count(times) > 1).map(|(pair, _)| pair.clone()),
        }
    }

    /// A plugin's skill is called with or without the plugin's name.
    pub fn has_used(&self, skill: &str) -> bool {
        let bare = skill.rsplit(':').next().unwrap_or(skill);
        self.skills.iter().any(|used| used.skill == skill || used.skill == bare)
    }
}
