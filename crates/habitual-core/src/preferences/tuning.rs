//! Suggested changes to the settings, worked out from the user's decisions whenever they are asked for.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::learn::Tally;
use super::record::OWN_NAME;
use super::settings;
use super::thresholds::{LEVELS, PROACTIVITY, Threshold, Thresholds};
use super::tree::{self, Path, count, items, members, percent, stamp};
use super::usage::Usage;
use crate::event::Time;
use crate::event::text::excerpt;

pub const HISTORY: [&str; 2] = ["tuningSuggestions", "suggestionHistory"];
pub const PROJECTS_HISTORY: [&str; 3] = ["crossProjectLearning", "crossProjectSuggestions", "history"];
const STEP: f64 = 2.0;
/// The acceptance rate of settings that fit.
const IDEAL: f64 = 0.8;
const MOST: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Low = 1,
    Medium,
    High,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    /// The same for the same advice, whenever it is given.
    pub id: String,
    pub path: Path,
    pub current_value: Value,
    pub suggested_value: Value,
    pub confidence: Confidence,
    pub rationale: String,
    pub sample_size: u64,
    #[serde(skip)]
    priority: f64,
}

/// What the user made of a piece of advice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub id: String,
    pub about: String,
    pub verdict: Verdict,
    pub is_across_projects: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Applied,
    Dismissed,
    Snoozed { days: u16 },
}

/// How many decisions there are, and how many an analysis needs.
pub fn progress(user: &Value) -> (u64, u64) {
    let decisions = count(&user["analytics"]["totalDecisionsTracked"]).max(Tally::overall(&user["analytics"]).total);
    (decisions, settings::number(user, "tuningSuggestions.minimumSampleSize") as u64)
}

/// The three that matter most.
pub fn advice(user: &Value, now: Time) -> Vec<Advice> {
    let (decisions, needed) = progress(user);
    let mut adviser = Adviser { user, found: Vec::new() };
    if decisions >= needed {
        adviser.thresholds();
        adviser.proactivity();
        adviser.skills();
    }
    let mut found = adviser.found;
    found.retain(|advice| !is_answered(user, &HISTORY, &advice.id, now));
    found.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    found.truncate(MOST);
    found
}

struct Adviser<'a> {
    user: &'a Value,
    found: Vec<Advice>,
}

impl Adviser<'_> {
    fn thresholds(&mut self) {
        let current = Thresholds::of(self.user);
        for threshold in Threshold::ALL.into_iter().filter(|threshold| !threshold.is_locked(self.user)) {
            let tally = Tally::of(&self.user["analytics"]["thresholdBreakdown"][threshold.name()]);
            let (verb, step, rationale) = match () {
                _ if tally.total < super::learn::ENOUGH => continue,
                _ if tally.rejection() > self.trigger("rejectionRateHigh") => ("raise", STEP, rejected(tally)),
                _ if tally.acceptance() > self.trigger("acceptanceRateHigh") => ("lower", -STEP, accepted(tally)),
                _ => continue,
            };
            let value = tree::number(current.fit(threshold, current[threshold] + step));
            let id = format!("{verb}-{}", threshold.name());
            self.add(id, &threshold.path(), value, tally, format!("{rationale} at that level."));
        }
    }

    fn proactivity(&mut self) {
        let (analytics, level) = (&self.user["analytics"], settings::read(self.user, PROACTIVITY));
        let (overall, is_active) = (Tally::overall(analytics), Usage::of(self.user).total >= progress(self.user).1);
        let step = match overall.acceptance() {
            rate if rate < self.trigger("acceptanceRateLow") => -1,
            rate => isize::from(rate > 0.85 && is_active),
        };
        if let Some((verb, value)) = shifted(&level, step).filter(|_| overall.total > 0) {
            let why = format!("{} overall.", accepted(overall));
            self.add(format!("{verb}-proactivity"), &["profile", "proactivityLevel"], value, overall, why);
        }
        for (category, counts) in members(&analytics["categoryBreakdown"]).filter(|(name, _)| *name != OWN_NAME) {
            let tally = Tally::of(counts);
            let gap = tally.acceptance() - overall.acceptance();
            if gap.abs() > 0.25
                && tally.total >= super::learn::ENOUGH
                && let Some((verb, value)) = shifted(&level, gap.signum() as isize)
            {
                let why =
                    format!("{} in {category}, against {} overall.", accepted(tally), percent(overall.acceptance()));
                self.add(
                    format!("{verb}-{category}"),
                    &["categoryPreferences", category, "proactivityLevel"],
                    value,
                    tally,
                    why,
                );
            }
        }
    }

    fn skills(&mut self) {
        for (skill, counts) in members(&self.user["analytics"]["skillBreakdown"]) {
            let tally = Tally::of(counts);
            let (verb, key, value, why) = match (tally.acceptance(), tally.total) {
                (..0.5, 11..) => ("disable", "enabled", json!(false), rejected(tally)),
                (rate, 21..) if rate > 0.95 => ("trust", "proactivityLevel", json!("high"), accepted(tally)),
                _ => continue,
            };
            let path = ["skillSpecificPreferences", skill, key];
            self.add(format!("{verb}-{skill}"), &path, value, tally, format!("{why} from {skill}."));
        }
    }

    fn trigger(&self, name: &str) -> f64 {
        settings::number(self.user, &format!("tuningSuggestions.thresholds.triggerAnalysis.{name}"))
    }

    fn add(&mut self, id: String, path: &[&str], suggested_value: Value, tally: Tally, rationale: String) {
        let samples = |level| {
            settings::number(
                self.user,
                &format!("tuningSuggestions.thresholds.confidenceScoring.{level}ConfidenceSamples"),
            )
        };
        let confidence = match tally.total as f64 {
            total if total >= samples("high") => Confidence::High,
            total if total >= samples("medium") => Confidence::Medium,
            _ => Confidence::Low,
        };
        let current_value = settings::or_default(self.user, path);
        if !tree::is_same(&current_value, &suggested_value) {
            // Squared, so that much evidence of a small fault outranks a little of a large one.
            let priority = f64::from(confidence as u8).powi(2) * (tally.acceptance() - IDEAL).abs();
            let path = path.iter().map(ToString::to_string).collect();
            self.found.push(Advice {
                id,
                path,
                current_value,
                suggested_value,
                confidence,
                rationale,
                sample_size: tally.total,
                priority,
            });
        }
    }
}

/// The level `step` away from `level`, if there is one.
fn shifted(level: &Value, step: isize) -> Option<(&'static str, Value)> {
    let at = LEVELS.iter().position(|(name, _)| level == name)?.checked_add_signed(step).filter(|_| step != 0)?;
    Some((if step < 0 { "lower" } else { "raise" }, LEVELS.get(at)?.0.into()))
}

fn accepted(tally: Tally) -> String {
    format!("You accepted {} of suggestions ({} of {})", percent(tally.acceptance()), tally.accepted, tally.total)
}

fn rejected(tally: Tally) -> String {
    format!("You rejected {} of suggestions ({} of {})", percent(tally.rejection()), tally.rejected, tally.total)
}

/// Answered advice comes back when its snooze ends, or else once there are fresh decisions and time has passed.
pub fn is_answered(user: &Value, history: &[&str], id: &str, now: Time) -> bool {
    let Some(entry) = items(tree::get(user, history)).iter().rfind(|entry| entry["id"] == id) else { return false };
    if let Some(until) = tree::time(&entry["snoozeUntil"]) {
        return now < until;
    }
    if history == PROJECTS_HISTORY {
        return entry["action"] == "dismissed";
    }
    let interval = TimeDelta::days(settings::number(user, "tuningSuggestions.analysisIntervalDays") as i64);
    let (decisions, needed) = progress(user);
    decisions.abs_diff(count(&entry["decisions"])) < needed
        || tree::time(&entry["actionAt"]).is_some_and(|at| now - at < interval)
}

impl Answer {
    pub(super) fn record(&self, user: &mut Value, now: Time) -> String {
        let (action, verb, until) = match self.verdict {
            Verdict::Applied => ("applied", "Apply", None),
            Verdict::Dismissed => ("dismissed", "Dismiss", None),
            Verdict::Snoozed { days } => ("snoozed", "Snooze", Some(now + TimeDelta::days(days.into()))),
        };
        let entry = json!({
            "id": self.id, "about": self.about, "action": action, "actionAt": stamp(now),
            "snoozeUntil": until.map(stamp), "decisions": progress(user).0,
        });
        tree::push(
            user,
            if self.is_across_projects { &PROJECTS_HISTORY[..] } else { &HISTORY },
            tree::bare(&entry),
            100,
        );
        let until = until.map(|until| format!(" until {}", until.date_naive())).unwrap_or_default();
        format!("{verb} the suggestion {}{until}", excerpt(&self.id, 120))
    }
}

impl std::fmt::Display for Confidence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(["low", "medium", "high"][*self as usize - 1])
    }
}
