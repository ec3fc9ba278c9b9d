//! Folds records into the user's preferences, and reads back what was learned.

use chrono::{FixedOffset, TimeDelta};
use serde::Serialize;
use serde_json::{Value, json};

use super::record::{Action, Feedback, Record};
use super::signal::next_rate;
use super::thresholds::Thresholds;
use super::tree::{self, count, items, members, stamp};
use super::{adapt, files, usage};
use crate::event::{Time, keep_latest};

pub const SECTION: &str = "learnedPreferences";
/// Holds an item's rate where a stated value has its usual place.
pub const BESIDE: &str = "learnedRates";
/// From this many decisions on, a rate counts.
pub const ENOUGH: u64 = 5;
pub const SKIPS: [&str; 2] = ["skippedRecommendations", "items"];
pub const NEVER: [&str; 2] = ["dontShowAgain", "items"];
pub const EVENTS: [&str; 2] = ["learningHistory", "events"];
/// The mark of the last record folded in, so that a crash before the inbox is emptied counts nothing twice.
const LAST_RECORD: [&str; 2] = ["learningHistory", "_lastRecord"];
const PERMANENT_AFTER: u64 = 3;
const EVENTS_PER_CATEGORY: usize = 100;
const MAX_EVENTS: usize = 600;
/// How long a skill has to report on a suggestion that the user's words have already answered.
const GRACE: TimeDelta = TimeDelta::minutes(15);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rate {
    pub rate: f64,
    pub samples: u64,
}

/// The decisions of one category, skill or threshold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Tally {
    pub accepted: u64,
    pub rejected: u64,
    pub total: u64,
}

/// How many of `records` can be folded in for good: those before a signal that a skill may yet report on.
pub fn ripe(records: &[Record], now: Time) -> usize {
    let waits =
        |feedback: &Feedback| feedback.is_implicit && now - feedback.at < GRACE && !is_replaced(feedback, records);
    records.iter().position(|record| record.feedback().is_some_and(waits)).unwrap_or(records.len())
}

/// Folds in the first `most` records, except those that are in already. Returns the adjustments that they led to.
pub fn fold(user: &mut Value, records: &[Record], most: usize, zone: FixedOffset, now: Time) -> Vec<String> {
    let last = tree::get(user, &LAST_RECORD).clone();
    let start = records.iter().rposition(|record| last == record.mark()).map_or(0, |at| at + 1);
    let (due, mut news) = (records.get(start..most).unwrap_or_default(), Vec::new());
    for record in due {
        match record {
            Record::Feedback(feedback) if is_replaced(feedback, records) => {}
            Record::Feedback(feedback) => news.extend(learn(user, feedback)),
            Record::Use { skill, session, at } => usage::count(user, skill, session, *at, zone),
        }
    }
    due.last().inspect(|record| tree::put(user, &LAST_RECORD, record.mark()));
    news.extend(adapt::end_previews(user, now));
    news
}

fn is_replaced(feedback: &Feedback, records: &[Record]) -> bool {
    let replaces = |other: &Feedback| !other.is_implicit && other.offered == feedback.offered;
    feedback.is_implicit && records.iter().filter_map(Record::feedback).any(replaces)
}

/// Returns the adjustment of a threshold that it led to.
pub fn learn(user: &mut Value, feedback: &Feedback) -> Option<String> {
    let Feedback { suggestion, action, at, .. } = feedback;
    let (category, item) = (&*suggestion.category, &*suggestion.item);
    let place = rate_path(user, category, item);
    let (before, after) = update_rate(tree::entry(user, &place), "sampleSize", feedback);
    let trend = match after - before {
        change if change > 0.0 => "improving",
        change if change < 0.0 => "declining",
        _ => "stable",
    };
    tree::merge(tree::entry(user, &place), &json!({"lastUpdated": stamp(*at), "trend": trend}));
    files::learn(user, feedback);
    note_refusal(user, feedback);
    count_decision(user, feedback);
    remember_event(user, feedback);
    adapt::observe(user, suggestion.confidence?, *action, *at)
}

/// Returns the rate before and after.
pub(super) fn update_rate(record: &mut Value, samples_key: &str, feedback: &Feedback) -> (f64, f64) {
    let Rate { rate, samples } = Rate::of(record);
    let next = next_rate(rate, samples, feedback.action, feedback.signal);
    tree::merge(record, &json!({"acceptanceRate": next, samples_key: samples.saturating_add(1)}));
    (rate, next)
}

fn note_refusal(user: &mut Value, Feedback { suggestion, action, at, .. }: &Feedback) {
    let (category, item) = (&*suggestion.category, &*suggestion.item);
    match action {
        Action::DontShowAgain if listed(user, NEVER, category, item).is_none() => {
            tree::list(user, &NEVER).push(json!({"item": item, "category": category, "since": stamp(*at)}));
        }
        Action::Skip => {
            let skips = tree::list(user, &SKIPS);
            let index = skips.iter().position(|entry| entry.is_object() && names(entry, category, item));
            let index = index.unwrap_or_else(|| {
                skips.push(json!({"item": item, "category": category, "skipCount": 0, "firstSkipped": stamp(*at)}));
                skips.len() - 1
            });
            let entry = &mut skips[index];
            let is_permanent = tree::bump(entry, &["skipCount"]) >= PERMANENT_AFTER || entry["permanent"] == true;
            tree::merge(entry, &json!({"lastSkipped": stamp(*at), "permanent": is_permanent}));
        }
        Action::Accept if listed(user, SKIPS, category, item).is_some_and(|entry| !is_permanent(entry)) => {
            tree::list(user, &SKIPS).retain(|entry| !names(entry, category, item));
        }
        _ => {}
    }
}

fn count_decision(user: &mut Value, Feedback { suggestion, action, at, .. }: &Feedback) {
    let outcome = if *action == Action::DontShowAgain { Action::Reject } else { *action }.past();
    let level = suggestion.confidence.and_then(|confidence| Thresholds::of(user).reached_by(confidence));
    let analytics = tree::entry(user, &["analytics"]);
    tree::bump(analytics, &["totalDecisionsTracked"]);
    tree::bump(analytics, &["categoryBreakdown", &suggestion.category, outcome]);
    suggestion.skill.as_deref().map(|skill| tree::bump(analytics, &["skillBreakdown", skill, outcome]));
    level.map(|level| tree::bump(analytics, &["thresholdBreakdown", level.name(), outcome]));
    let first = tree::time(&analytics["firstEventDate"]).unwrap_or(*at);
    let totals = json!({
        "firstEventDate": stamp(first),
        "lastEventDate": stamp(*at),
        "learningPeriodDays": (*at - first).num_days(),
        "overallAcceptanceRate": (Tally::overall(analytics).acceptance() * 1000.0).round() / 1000.0,
    });
    tree::merge(analytics, &totals);
}

fn remember_event(user: &mut Value, Feedback { suggestion, action, at, signal, .. }: &Feedback) {
    let event = json!({
        "timestamp": stamp(*at), "skill": suggestion.skill, "category": suggestion.category, "item": suggestion.item,
        "action": action.past(), "confidence": suggestion.confidence.map(tree::number), "signal": signal,
    });
    let events = tree::list(user, &EVENTS);
    events.push(tree::bare(&event));
    let alike: Vec<_> = (0..events.len()).filter(|&at| events[at]["category"] == *suggestion.category).collect();
    if alike.len() > EVENTS_PER_CATEGORY {
        events.remove(alike[0]);
    }
    keep_latest(events, MAX_EVENTS);
}

fn rate_path<'a>(user: &Value, category: &'a str, item: &'a str) -> [&'a str; 3] {
    let (group, usual) = (&user[SECTION][category], &user[SECTION][category][item]);
    let is_free = usual.is_null() && (group.is_object() || group.is_null()) && user[BESIDE][category][item].is_null();
    let is_setting = super::settings::find(&[SECTION, category, item]).is_some();
    [if usual.is_object() || (is_free && !is_setting) { SECTION } else { BESIDE }, category, item]
}

pub fn rate(user: &Value, category: &str, item: &str) -> Rate {
    Rate::of(tree::get(user, &rate_path(user, category, item)))
}

/// Every item that has a rate, with its category. Those with the most decisions come first.
pub fn rates(user: &Value) -> Vec<(&str, &str, Rate)> {
    let categories = members(&user[SECTION]).chain(members(&user[BESIDE]));
    let all = categories
        .flat_map(|(category, group)| members(group).map(move |(item, it)| (&**category, &**item, Rate::of(it))));
    let mut found: Vec<_> = all.filter(|(.., rate)| rate.samples > 0).collect();
    found.sort_by_key(|(.., rate)| std::cmp::Reverse(rate.samples));
    found
}

/// Whether `path` leads to a part of a learned rate, rather than to something that was stated.
pub fn is_statistic(path: &[String]) -> bool {
    path.len() > 3 && path[0] == SECTION && path[3] != "preference"
}

/// The entry for an item in the list of skips, or in that of what is never shown.
pub fn listed<'a>(user: &'a Value, list: [&str; 2], category: &str, item: &str) -> Option<&'a Value> {
    items(tree::get(user, &list)).iter().find(|entry| names(entry, category, item))
}

/// Other tools write an entry as a bare name, or leave out its category.
pub fn name_of(entry: &Value) -> &str {
    entry.as_str().or(entry["item"].as_str()).or(entry["id"].as_str()).unwrap_or_default()
}

fn names(entry: &Value, category: &str, item: &str) -> bool {
    name_of(entry).eq_ignore_ascii_case(item) && (entry["category"].is_null() || entry["category"] == category)
}

pub fn is_permanent(skip: &Value) -> bool {
    skip["permanent"].as_bool().unwrap_or(count(&skip["skipCount"]) >= PERMANENT_AFTER)
}

impl Rate {
    pub fn of(record: &Value) -> Self {
        let samples = count(&record["sampleSize"]).max(count(&record["samples"]));
        let rate = record["acceptanceRate"].as_f64().filter(|_| samples > 0).map_or(0.5, |rate| rate.clamp(0.0, 1.0));
        Self { rate, samples }
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let decisions = crate::event::text::counted(self.samples as usize, "decision");
        write!(formatter, "{} accepted over {decisions}", tree::percent(self.rate))
    }
}

impl Tally {
    pub fn of(counts: &Value) -> Self {
        let [accepted, rejected, skipped] =
            ["accepted", "rejected", "skipped"].map(|key| count(&counts[key]).min(u32::MAX.into()));
        Self { accepted, rejected, total: accepted + rejected + skipped }
    }

    pub fn overall(analytics: &Value) -> Self {
        members(&analytics["categoryBreakdown"]).map(|(_, it)| Self::of(it)).fold(Self::default(), |sum, next| Self {
            accepted: sum.accepted + next.accepted,
            rejected: sum.rejected + next.rejected,
            total: sum.total + next.total,
        })
    }

    pub fn acceptance(&self) -> f64 {
        self.accepted as f64 / self.total.max(1) as f64
    }

    pub fn rejection(&self) -> f64 {
        self.rejected as f64 / self.total.max(1) as f64
    }
}
