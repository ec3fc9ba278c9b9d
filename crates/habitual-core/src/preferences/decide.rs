//! Whether and how a suggestion is shown, with every step that led there.

use serde::Serialize;
use serde_json::Value;

use super::learn::{self, ENOUGH, NEVER, Rate, SKIPS};
use super::record::Suggestion;
use super::thresholds::{Threshold, Thresholds};
use super::tree::{self, count, items};
use super::{Preferences, adapt, files, settings};

/// A file in which this much was accepted, of this many, has `autoApply` lowered by this many points.
const PROVEN: (f64, u64, f64) = (0.9, 20, 2.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Hidden,
    Optional,
    Prominent,
    Auto,
}

#[derive(Debug, Serialize)]
pub struct Decision {
    pub tier: Tier,
    pub why: Vec<String>,
}

/// A suggestion with no confidence is taken to be certain.
pub fn decide(preferences: &Preferences, suggestion: &Suggestion) -> Decision {
    let confidence = suggestion.confidence.unwrap_or(100.0);
    if let Some(why) = ban(preferences, suggestion) {
        return Decision { tier: Tier::Hidden, why: vec![why] };
    }
    let (user, mut why) = (&preferences.user, Vec::new());
    let (mut thresholds, proactivity) = thresholds_for(preferences, suggestion, &mut why);
    let (rate, pattern) = rate_for(user, suggestion);
    if let Some(pattern) = pattern {
        why.push(format!("The decisions for {pattern} count here, in place of those for all files."));
        if rate.rate >= PROVEN.0 && rate.samples >= PROVEN.1 && adapt::may_move(user, Threshold::AutoApply) {
            thresholds.0[0] = thresholds.fit(Threshold::AutoApply, thresholds.0[0] - PROVEN.2);
            why.push(format!("They lower autoApply to {} for this file.", thresholds.0[0]));
        }
    }
    let reached = thresholds.reached_by(confidence);
    for threshold in Threshold::ALL.into_iter().take(reached.map_or(3, |reached| reached as usize + 1)) {
        let verb = if Some(threshold) == reached { "reaches" } else { "is below" };
        why.push(format!("Confidence {confidence} {verb} {} ({}).", threshold.name(), thresholds[threshold]));
    }
    let mut tier = reached.map_or(Tier::Hidden, |it| [Tier::Auto, Tier::Prominent, Tier::Optional][it as usize]);
    if rate.samples >= ENOUGH {
        let (adjusted, effect) = by_acceptance(tier, rate.rate, proactivity == "high");
        why.push(format!("{rate}{}.", if adjusted == tier { "" } else { effect }));
        tier = adjusted;
    }
    let skips = learn::listed(user, SKIPS, &suggestion.category, &suggestion.item);
    if tier > Tier::Optional && skips.is_some_and(|entry| count(&entry["skipCount"]) >= 2) {
        why.push("Skipped twice, so it is optional at most.".into());
        tier = Tier::Optional;
    }
    Decision { tier, why }
}

/// What hides a suggestion whatever its confidence.
pub fn ban(preferences: &Preferences, Suggestion { category, item, skill, .. }: &Suggestion) -> Option<String> {
    let again = format!("`prefs reset {item}` shows it again.");
    if learn::listed(&preferences.user, NEVER, category, item).is_some() {
        return Some(format!("You asked not to see it again. {again}"));
    }
    if let Some(skip) = learn::listed(&preferences.user, SKIPS, category, item).filter(|it| learn::is_permanent(it)) {
        return Some(format!("You skipped it {} times. {again}", count(&skip["skipCount"])));
    }
    let skill = skill.as_deref()?;
    let lists = |key: &str| items(&preferences.project[key]).iter().any(|name| name == skill);
    let is_off = [&preferences.user, &preferences.project]
        .iter()
        .any(|file| file["skillSpecificPreferences"][skill]["enabled"] == false);
    let is_left_out = !items(&preferences.project["enabledSkillsOnly"]).is_empty() && !lists("enabledSkillsOnly");
    (is_off || is_left_out || lists("disabledSkills")).then(|| format!("The skill {skill} is switched off."))
}

/// A level for the skill comes before one for the category.
fn thresholds_for(preferences: &Preferences, suggestion: &Suggestion, why: &mut Vec<String>) -> (Thresholds, Value) {
    let (general, mut level) = (preferences.thresholds(), preferences.proactivity());
    let mut thresholds = general;
    let skill = suggestion.skill.as_deref().map(|skill| ("skillSpecificPreferences", skill));
    for (section, name) in [("categoryPreferences", &*suggestion.category)].into_iter().chain(skill) {
        let path = [section, name, "proactivityLevel"];
        if let own @ Value::String(_) = preferences.get(&path) {
            thresholds = general.at_level(&own, &preferences.user);
            // A repository does not get more applied unasked.
            if preferences.source(&path) == super::Source::Project {
                thresholds.0[0] = thresholds.0[0].max(general.0[0]);
            }
            why.push(format!("Proactivity for {name} is {}.", tree::show(&own)));
            level = own;
        }
    }
    if let Some(least) = skill.and_then(|(section, name)| preferences.get(&[section, name, "threshold"]).as_f64()) {
        thresholds.0 = thresholds.0.map(|value| value.max(least));
        why.push(format!("This skill's suggestions need a confidence of {least}."));
    }
    (thresholds, level)
}

/// The rate that counts, and the file pattern that it is from.
fn rate_for<'a>(user: &'a Value, Suggestion { category, item, file, .. }: &Suggestion) -> (Rate, Option<&'a str>) {
    let file = file.as_deref().filter(|_| settings::is_on(user, files::SWITCH));
    let own = file.and_then(|file| files::of(user, file, |it| it.item == &**item && it.rate.samples >= ENOUGH).pop());
    own.map_or_else(|| (learn::rate(user, category, item), None), |own| (own.rate, Some(own.pattern)))
}

fn by_acceptance(tier: Tier, rate: f64, is_eager: bool) -> (Tier, &'static str) {
    // Stored rates are rounded, and three of four must not fall short of 75%.
    match (rate * 1e4).round() / 1e4 {
        0.75.. if tier > Tier::Hidden => (tier.max(Tier::Prominent), ", so it is prominent"),
        0.5.. => (tier.min(Tier::Optional), ", so it is optional at most"),
        0.25.. if is_eager => (tier.min(Tier::Optional), ", so it is optional, and only as proactivity is high"),
        0.25.. => (Tier::Hidden, ", so it is hidden unless proactivity is high"),
        _ => (Tier::Hidden, ", so it is not shown"),
    }
}

impl std::fmt::Display for Tier {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(["hidden", "optional", "prominent", "auto"][*self as usize])
    }
}
