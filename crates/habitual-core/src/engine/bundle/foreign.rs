//! The JSON files of claude-reflect, habit-formation and agent-persona, told apart by their content.
//!
//! What was a rule or a stated preference there becomes a user rule. What was only observed becomes a candidate.

use serde_json::{Value, json};

use super::{Bundle, Share};
use crate::engine::capture::hear;
use crate::engine::ledger::{Saying, Source};
use crate::event::redact::redact;
use crate::event::text::{excerpt, head, short_hash};
use crate::event::{Message, Time, Via};
use crate::preferences::tree::{self, count, items, members, text};
use crate::rules::{Rule, Scope};

/// The other tool has already judged it worth a review, so it goes in the queue.
const LEAST_SCORE: f64 = 70.0;
const MAX_REPEATS: u64 = 5;
const CORRECTIONS: [(&str, &str); 5] = [
    ("simplify", "Choose the simplest solution that works."),
    ("scope", "Do only what was asked; suggest anything further instead of doing it."),
    ("revert", "Outline a larger change before making it."),
    ("wrong_approach", "Confirm the approach before starting on it."),
    ("redo", "Ask when a request could mean two things."),
];

/// The tool's name, and what its file holds. `rules_beside` is habit-formation's rules.json in the same folder.
pub fn read(file: &Value, rules_beside: &Value, now: Time) -> Option<(&'static str, Bundle)> {
    let is_list_of = |list: &Value, key: &str| {
        list.as_array().is_some_and(|list| list.is_empty() || list.iter().any(|it| it[key].is_string()))
    };
    let one = |share| Bundle { shares: vec![share], ..Bundle::default() };
    Some(match () {
        _ if is_list_of(file, "message") => ("claude-reflect", learnings(file, now)),
        _ if is_list_of(&file["rules"], "rule") => ("habit-formation", one(habit_rules(file))),
        _ if is_list_of(&file["patterns"], "description") => {
            ("habit-formation", one(patterns(file, rules_beside, now)))
        }
        _ if is_list_of(&file["preferences"], "text") || file["stack"].is_object() => {
            ("agent-persona", persona(file, now))
        }
        _ => return None,
    })
}

fn learnings(queue: &Value, now: Time) -> Bundle {
    let mut bundle = Bundle::default();
    for entry in items(queue).iter().filter(|entry| !text(&entry["message"]).trim().is_empty()) {
        let (words, mark) =
            (text(&entry["message"]), short_hash(format!("{} {}", entry["timestamp"], entry["message"])));
        let at = tree::time(&entry["timestamp"]).unwrap_or(now);
        let message = Message {
            session: mark.clone(),
            at,
            via: Via::Hook,
            mark: mark.clone(),
            text: words.into(),
            attended: true,
            rejected: None,
        };
        let mut sayings = hear(&message, now).sayings;
        if sayings.is_empty() {
            sayings.push(Saying { at, ..candidate(words, &mark, now) });
        }
        let score = (entry["confidence"].as_f64().unwrap_or_default() * 100.0).clamp(LEAST_SCORE, 100.0) as u8;
        sayings.iter_mut().for_each(|saying| saying.score = saying.score.max(score));
        let root = entry["project"].as_str().map(Into::into);
        match bundle.shares.iter_mut().find(|share| share.root == root) {
            Some(share) => share.sayings.extend(sayings),
            None => bundle.shares.push(Share { root, sayings, ..Share::default() }),
        }
    }
    bundle
}

fn habit_rules(file: &Value) -> Share {
    let rules = items(&file["rules"]).iter().filter_map(|entry| rule(&entry["rule"], &entry["category"]));
    Share { rules: rules.collect(), ..Share::default() }
}

fn patterns(file: &Value, rules_beside: &Value, now: Time) -> Share {
    let mut share = Share::default();
    for pattern in items(&file["patterns"]).iter().filter(|it| !text(&it["description"]).trim().is_empty()) {
        let has_rule = |rule: &Value| !pattern["id"].is_null() && rule["source_pattern"] == pattern["id"];
        if pattern["promoted"] != true {
            let said = |time| candidate(text(&pattern["description"]), &format!("habit-formation {time}"), now);
            share.sayings.extend((0..count(&pattern["count"]).clamp(1, MAX_REPEATS)).map(said));
        } else if !items(&rules_beside["rules"]).iter().any(has_rule) {
            share.rules.extend(rule(&pattern["description"], &pattern["type"]));
        }
    }
    share
}

fn persona(profile: &Value, now: Time) -> Bundle {
    let is_heard = |name: &str| {
        let is_it =
            |muted: &Value| text(muted).split_once(':').is_some_and(|(_, muted)| muted.eq_ignore_ascii_case(name));
        !items(&profile["muted"]).iter().any(is_it)
    };
    let (stated, learned): (Vec<_>, Vec<_>) =
        items(&profile["preferences"]).iter().partition(|it| it["source"] == "manual");
    let mut observed: Vec<String> = learned
        .iter()
        .map(|it| text(&it["text"]))
        .filter(|text| !text.trim().is_empty() && is_heard(text))
        .map(String::from)
        .collect();
    let has_corrected =
        |kind: &str| is_heard(kind) && items(&profile["corrections"]).iter().any(|it| it["kind"] == kind);
    observed.extend(CORRECTIONS.iter().filter(|(kind, _)| has_corrected(kind)).map(|(_, wording)| wording.to_string()));
    for pattern in items(&profile["request_patterns"]).iter().filter(|it| is_heard(text(&it["trigger"]))) {
        let (request, then) = (tree::show(&pattern["trigger"]), tree::show(&pattern["always_include"]));
        observed
            .push(format!("After a {request} request, include this without being asked: {then}.").replace('_', " "));
    }
    observed.extend(match (text(&profile["coding_style"]["indent"]), count(&profile["coding_style"]["indent_size"])) {
        ("tabs", _) => Some("Indent with tabs.".into()),
        ("spaces", size @ 1..) => Some(format!("Indent with {size} spaces.")),
        _ => None,
    });

    let most_used = |group: &str| {
        let mut used: Vec<_> = members(&profile["stack"][group]).filter(|(name, _)| is_heard(name)).collect();
        used.sort_by_key(|(_, times)| std::cmp::Reverse(count(times)));
        (!used.is_empty()).then(|| used.iter().take(5).map(|(name, _)| excerpt(&redact(name), 40)).collect::<Vec<_>>())
    };
    let stack =
        json!({"profile": {"primaryLanguages": most_used("languages"), "primaryFrameworks": most_used("frameworks")}});
    let share = Share {
        rules: stated.iter().filter_map(|it| rule(&it["text"], &Value::Null)).collect(),
        sayings: observed.iter().map(|text| candidate(text, "agent-persona", now)).collect(),
        ..Share::default()
    };
    Bundle { preferences: tree::bare(&stack), shares: vec![share], ..Bundle::default() }
}

/// As much of a text as a rule holds, without its secrets.
pub(super) fn wording(text: &str, most: usize) -> String {
    excerpt(&redact(head(text, 20_000)), most)
}

fn rule(words: &Value, category: &Value) -> Option<(Scope, Rule)> {
    let words = Some(wording(text(words), 1000)).filter(|words| !words.is_empty())?;
    Some((Scope::User, Rule { category: category.as_str().map(|name| wording(name, 40)), ..Rule::from_text(&words) }))
}

/// `occasion` tells one time that it was said from another.
fn candidate(words: &str, occasion: &str, now: Time) -> Saying {
    Saying {
        text: wording(words, 300),
        focus: None,
        score: LEAST_SCORE as u8,
        source: Source::Prompt,
        at: now,
        stored: None,
        session: short_hash(occasion),
        via: Via::Hook,
        mark: short_hash(occasion),
        scripted: false,
        context: None,
    }
}
