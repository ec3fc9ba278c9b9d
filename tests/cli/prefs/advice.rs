//! Tuning suggestions, and the use of skills.

use serde_json::{Value, json};

use crate::support::scratch::write;
use crate::support::{User, assert_has, each, list};

fn tally(accepted: u32, rejected: u32) -> Value {
    json!({"accepted": accepted, "rejected": rejected})
}

fn ids(user: &User) -> String {
    each(&list(user.prefs_json("tune")["suggestions"].take()), "id").join(" ")
}

#[test]
fn three_suggestions_are_ranked_and_answered() {
    let user = User::with_preferences(json!({"analytics": {
        "thresholdBreakdown": {"autoApply": tally(114, 86)},
        "categoryBreakdown": {"coding-style": tally(87, 8), "workflow": tally(39, 11), "documentation": tally(12, 17)},
        "skillBreakdown": {"test-generator": tally(4, 8)},
    }}));
    assert_has(
        &user.prefs("tune"),
        &[
            "1. confidenceThresholds.autoApply: 95 → 97 (high confidence)\n   You rejected 43% of suggestions (86 of 200)",
            "documentation.proactivityLevel: (not set) → low (medium confidence)\n   You accepted 41%",
            "test-generator.enabled: true → false (low confidence)\n   You rejected 67% of suggestions (8 of 12)",
        ],
    );
    assert_has(&user.prefs("tune apply 1"), &["95 → 97", "2 suggestions left"]);
    user.prefs("tune snooze lower-documentation --days 14");
    assert_eq!(ids(&user), "disable-test-generator");
    user.prefs("tune dismiss all");
    assert_eq!((ids(&user), user.setting("autoApply")), (String::new(), json!(97)));
    assert_eq!(each(&list(user.prefs_json("tune history")), "action"), ["applied", "snoozed", "dismissed"]);
}

#[test]
fn a_snooze_ends_and_little_or_healthy_data_suggests_nothing() {
    let with = |accepted, rejected, history: Value| {
        let analytics = json!({"categoryBreakdown": {"style": tally(accepted, rejected)}});
        User::with_preferences(json!({"analytics": analytics, "tuningSuggestions": {"suggestionHistory": history}}))
    };
    assert_has(&with(0, 8, json!([])).prefs("tune"), &["8 of 20 decisions  ████████░"]);
    assert_has(&with(128, 28, json!([])).prefs("tune"), &["Nothing to suggest from 156"]);
    let user = with(10, 20, json!([{"id": "lower-proactivity", "snoozeUntil": "2020-01-01T00:00:00Z"}]));
    assert_eq!(ids(&user), "lower-proactivity");
    assert_has(user.chat().start().notice(), &["/preferences tune"]);
}

#[test]
fn skill_calls_and_slash_commands_are_counted() {
    let user = User::default();
    write(&user.config.join("skills/release/SKILL.md"), "");
    user.write(".claude/commands/deploy.md", "");
    for chat in [user.chat(), user.chat()] {
        chat.say("/check now");
        assert!(chat.send("UserPromptExpansion", json!({"command_name": "check", "command_args": "now"})).is_silent());
        chat.after("Skill", json!({"skill": "release"}));
    }
    user.chat().after("Skill", json!({"skill": "release"}));
    let before_folding = user.prefs("usage");
    assert_has(
        &before_folding,
        &["release  ████████████████████  3 (60%)", "2 (40%)", "check → release", "Busiest", "Never used: deploy"],
    );
    user.chat().start();
    assert_eq!((user.prefs("usage"), user.setting("skillUsageFrequency.release.count")), (before_folding, json!(3)));
}

#[test]
fn usage_has_shares_and_peak_hours() {
    let counts = [("a", 78), ("b", 56), ("c", 34), ("d", 28), ("e", 22), ("f", 16)];
    let skills: Value = counts.into_iter().map(|(name, count)| (name, json!({"count": count}))).collect();
    let hours = json!({"byHour": {"9": 60, "10": 80, "11": 50, "15": 44}});
    let user = User::with_preferences(json!({"skillUsageFrequency": skills, "skillUsagePatterns": hours}));
    assert_has(
        &user.prefs("usage"),
        &["234 uses", "78 (33%)", "56 (24%)", "34 (15%)", "28 (12%)", "22 (9%)", "9:00 to 12:00"],
    );
    assert_has(&user.prefs("show"), &["other", "16 (7%)"]);
}
