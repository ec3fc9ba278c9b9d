//! Thresholds that follow the user's decisions in small steps, each of them logged.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::record::Action;
use super::settings;
use super::thresholds::{Threshold, Thresholds};
use super::tree::{self, count, items, stamp};
use crate::event::Time;

pub const SECTION: &str = "adaptiveThresholds";
pub const BANDS: &str = "confidenceBandStats";
/// The reason of a change that the user made.
pub const USER_SET: &str = "user-set";
const RANGE: (f64, f64) = (30.0, 98.0);
const MOST_A_DAY: f64 = 10.0;
/// Lucky runs add up, so acting unasked never drifts further than this below what the user chose.
const MOST_DRIFT: f64 = 10.0;
const SMALL_STEP: f64 = 2.0;
const MAJOR_STEP: f64 = 5.0;
const DAY: TimeDelta = TimeDelta::hours(24);
const WINDOW: usize = 20;
const MAX_HISTORY: usize = 50;

/// Takes in one decision. Returns the adjustment that it led to.
pub fn observe(user: &mut Value, confidence: f64, action: Action, at: Time) -> Option<String> {
    count_in_band(user, confidence, action);
    let threshold = Thresholds::of(user).reached_by(confidence).filter(|&it| may_move(user, it))?;
    let letter = match action {
        Action::Accept => 'a',
        Action::Skip => return None,
        Action::Reject | Action::DontShowAgain => 'r',
    };
    // The decisions since the threshold last moved, oldest first.
    let place = tree::entry(user, &[SECTION, threshold.name(), "recent"]);
    let mut recent: String = tree::text(place).chars().filter(char::is_ascii).chain([letter]).collect();
    recent.drain(..recent.len().saturating_sub(WINDOW));
    *place = recent.as_str().into();

    let (step, accepted, samples) = step(&recent)?;
    let value = limited(user, threshold, step, at)?;
    let reason = if step > 0.0 { "high-rejection-rate" } else { "high-acceptance-rate" };
    let data = json!({"acceptanceRate": accepted as f64 / samples as f64, "samples": samples});
    let entry = json!({"timestamp": stamp(at), "value": tree::number(value), "reason": reason, "data": data});
    if !settings::is_on(user, "adaptiveThresholds.preview") {
        return Some(adjust(user, threshold, entry));
    }
    let line = format!("In 24 hours {} moves to {value}: {}", threshold.name(), explain(&entry));
    let pending = tree::entry(user, &[SECTION, threshold.name(), "pending"]);
    if !pending.is_null() {
        return None;
    }
    *pending = entry;
    Some(line)
}

/// The step that the recent decisions call for, with how many were accepted, of how many.
fn step(recent: &str) -> Option<(f64, usize, usize)> {
    let accepted = |last: usize| Some(recent[recent.len().checked_sub(last)?..].matches('a').count());
    match (accepted(5), accepted(10), accepted(20)) {
        (_, Some(few @ ..=2), _) => Some((MAJOR_STEP, few, 10)),
        (_, Some(3), _) => Some((SMALL_STEP, 3, 10)),
        (Some(0), ..) => Some((SMALL_STEP, 0, 5)),
        (.., Some(most @ 18..)) => Some((-SMALL_STEP, most, 20)),
        _ => None,
    }
}

/// Where `step` takes the threshold within the limits, if anywhere.
fn limited(user: &Value, threshold: Threshold, step: f64, at: Time) -> Option<f64> {
    let thresholds = Thresholds::of(user);
    let is_todays =
        |entry: &&Value| is_automatic(entry) && tree::time(&entry["timestamp"]).is_some_and(|it| at - it < DAY);
    let size = |entry: &Value| Some((entry["value"].as_f64()? - entry["from"].as_f64()?).abs());
    let moves: Vec<_> = history(user, threshold).iter().filter(is_todays).filter_map(size).collect();
    let longest = if moves.iter().any(|size| *size >= MAJOR_STEP) { SMALL_STEP } else { MAJOR_STEP };
    let room = (MOST_A_DAY - moves.iter().sum::<f64>()).clamp(0.0, longest);
    let current = thresholds[threshold];
    let chosen = user[SECTION][threshold.name()]["original"].as_f64().unwrap_or(current);
    let least = if threshold == Threshold::AutoApply { (chosen - MOST_DRIFT).clamp(RANGE.0, RANGE.1) } else { RANGE.0 };
    let value = thresholds.fit(threshold, (current + step.clamp(-room, room)).clamp(least, RANGE.1));
    ((value - current) * step > 0.0 && (value - current).abs() <= room).then_some(value)
}

/// Makes the adjustments that have been previewed for a day.
pub fn end_previews(user: &mut Value, now: Time) -> Vec<String> {
    let mut news = Vec::new();
    for threshold in Threshold::ALL {
        let path = [SECTION, threshold.name(), "pending"];
        if tree::time(&tree::get(user, &path)["timestamp"]).is_some_and(|since| now - since >= DAY)
            && let Some(mut entry) = tree::remove(user, &path).filter(|_| may_move(user, threshold))
            && let Some(value) = entry["value"].as_f64()
        {
            entry["timestamp"] = stamp(now);
            entry["value"] = tree::number(Thresholds::of(user).fit(threshold, value));
            news.push(adjust(user, threshold, entry));
        }
    }
    news
}

fn adjust(user: &mut Value, threshold: Threshold, entry: Value) -> String {
    tree::put(user, &[SECTION, threshold.name(), "lastAdjustment"], entry["timestamp"].clone());
    tree::bump(user, &[SECTION, threshold.name(), "adjustmentCount"]);
    log(user, threshold, entry);
    history(user, threshold).last().map(|entry| describe(threshold, entry)).unwrap_or_default()
}

/// A value that the user chose. Adapting starts afresh from it.
pub fn set(user: &mut Value, threshold: Threshold, value: f64, now: Time) {
    if Thresholds::of(user)[threshold] != value {
        log(user, threshold, json!({"timestamp": stamp(now), "value": tree::number(value), "reason": USER_SET}));
        tree::put(user, &[SECTION, threshold.name(), "original"], tree::number(value));
        tree::remove(user, &["analytics", "thresholdBreakdown", threshold.name()]);
    }
    tree::put(user, &threshold.path(), tree::number(value));
}

fn log(user: &mut Value, threshold: Threshold, mut entry: Value) {
    let from = tree::number(Thresholds::of(user)[threshold]);
    tree::put(user, &threshold.path(), entry["value"].clone());
    let state = tree::entry(user, &[SECTION, threshold.name()]);
    tree::put(state, &["current"], entry["value"].clone());
    if state["original"].is_null() {
        state["original"] = from.clone();
    }
    entry["from"] = from;
    tree::push(state, &["history"], entry, MAX_HISTORY);
    ["recent", "pending"].iter().for_each(|key| drop(tree::remove(state, &[key])));
}

fn count_in_band(user: &mut Value, confidence: f64, action: Action) {
    let low = (confidence as u8 / 5 * 5).min(95);
    let band = tree::entry(user, &[BANDS, &format!("{low}-{}", low + 5)]);
    let total = tree::bump(band, &["suggestions"]);
    let accepted = count(&band["accepted"]).saturating_add((action == Action::Accept).into());
    let rate = (accepted as f64 / total as f64 * 100.0).round() / 100.0;
    tree::merge(band, &json!({"accepted": accepted, "acceptanceRate": rate}));
}

pub fn may_move(user: &Value, threshold: Threshold) -> bool {
    settings::is_on(user, "adaptiveThresholds.enabled") && !threshold.is_locked(user)
}

pub fn history(user: &Value, threshold: Threshold) -> &[Value] {
    items(&user[SECTION][threshold.name()]["history"])
}

pub fn is_automatic(entry: &Value) -> bool {
    entry["reason"] != USER_SET
}

/// "autoApply 95 → 97: you accepted 30% of the last 10 at that level"
pub fn describe(threshold: Threshold, entry: &Value) -> String {
    let from = entry["from"].as_f64().map(|from| format!("{from} ")).unwrap_or_default();
    format!("{} {from}→ {}: {}", threshold.name(), tree::show(&entry["value"]), explain(entry))
}

pub fn explain(entry: &Value) -> String {
    let samples = count(&entry["data"]["samples"]);
    match entry["data"]["acceptanceRate"].as_f64() {
        Some(rate) if rate < 0.5 => format!("you rejected {} of {samples} at that level", tree::percent(1.0 - rate)),
        Some(rate) => format!("you accepted {} of {samples} at that level", tree::percent(rate)),
        None if is_automatic(entry) => tree::show(&entry["reason"]),
        None => "you set it".into(),
    }
}
