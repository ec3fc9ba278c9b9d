//! Reading, setting and resetting, and the files that are shared with other tools.

use serde_json::json;

use super::rated;
use crate::support::scratch::write;
use crate::support::{User, assert_has, assert_lacks, fixture, list};

fn foreign_file() -> String {
    fs_err::read_to_string(fixture("preferences/user.json")).unwrap()
}

#[test]
fn with_no_file_the_defaults_hold_and_looking_writes_nothing() {
    let user = User::default();
    assert_has(&user.prefs(""), &["No preferences recorded yet", "autoApply"]);
    assert_eq!(user.setting("profile.proactivityLevel"), "medium");
    assert_eq!(
        user.setting("confidenceThresholds"),
        json!({"autoApply": 95, "suggestProminently": 75, "showAsOptional": 50, "hideBelow": 30})
    );
    assert!(user.stored_files().is_empty() && !user.preferences_file().exists());
}

#[test]
fn the_summary_shows_what_was_learned() {
    let rate = |rate: f64| json!({"acceptanceRate": rate, "sampleSize": 25});
    let user = User::with_preferences(json!({
        "confidenceThresholds": {"autoApply": 97},
        "learnedPreferences": {"style": {"null-checks": rate(0.92), "early-returns": rate(0.23), "middling": rate(0.6)}},
        "skippedRecommendations": {"items": [{"item": "git-hooks", "skipCount": 2, "permanent": true}]},
        "skillUsageFrequency": {"release": {"count": 78}},
        "analytics": {"firstEventDate": "2025-11-01T00:00:00Z", "categoryBreakdown": {"style": {"accepted": 168, "rejected": 66}}},
    }));
    let summary = user.prefs("show");
    assert_has(
        &summary,
        &["234 decisions since 2025-11-01", "72% accepted", "97  default 95", "skipped 2 times", "release"],
    );
    assert_has(&summary, &["accepted\n  null-checks  92%", "turned down\n  early-returns  23%"]);
    assert_lacks(&summary, &["middling"]);
}

#[test]
fn proactivity_sets_the_thresholds_that_are_not_locked() {
    let user = User::default();
    let said = user.prefs("set profile.proactivityLevel LOW");
    assert_has(&said, &["medium → low", "hideBelow: 30 → 50", "prefs set profile.proactivityLevel medium"]);
    user.prefs("thresholds lock autoApply 97%");
    user.prefs("set proactivity High");
    assert_eq!(
        user.setting("confidenceThresholds"),
        json!({"autoApply": 97, "suggestProminently": 60, "showAsOptional": 40, "hideBelow": 20})
    );
}

#[test]
fn a_bad_value_is_refused_with_the_allowed_ones() {
    let user = User::with_preferences(json!({"skillSpecificPreferences": {"scanner": {"showInfoLevel": true}}}));
    let before = fs_err::read(user.preferences_file()).unwrap();
    for (line, says) in [
        ("profile.proactivityLevel loud", "low, medium, high"),
        ("autoApply 101", "0 to 100"),
        ("autoApply -1", "0 to 100"),
        ("autoApply NaN", "0 to 100"),
        ("autoApply 60", "below suggestProminently (75)"),
        ("hideBelow 51 --project", "below hideBelow"),
        ("minimumSampleSize 2.5", "whole number"),
        ("skillSpecificPreferences.scanner.showInfoLevel maybe", "true or false"),
        ("profile.proactivty low", "profile.proactivityLevel"),
        ("profile low", "no setting"),
        ("learning.implicitSignals off --project", "yours alone"),
        ("disabledSkills a,b", "--project"),
        ("skillSpecificPreferences.db.url postgres://app:hunter2@db.invalid/prod", "secret"),
    ] {
        assert_has(&user.refusal(&format!("set {line}")), &[says]);
    }
    assert_eq!(fs_err::read(user.preferences_file()).unwrap(), before);
    assert!(!user.project.join(".claude").exists());
}

#[test]
fn a_set_changes_no_other_byte() {
    for ending in ["\n", "\r\n"] {
        let (user, text) = (User::default(), foreign_file().replace('\n', ending));
        write(&user.preferences_file(), &text);
        assert_lacks(&user.prefs("learned"), &["early-returns"]);
        assert_eq!(user.run(&["brief", "--json"]).matches("habitual>").count(), 0, "defaults are not told");
        user.prefs("set experienceLevel expert");
        let expected = text.replacen(r#": "intermediate""#, r#": "expert""#, 1);
        assert_eq!(fs_err::read_to_string(user.preferences_file()).unwrap(), expected);
    }
}

#[test]
fn a_damaged_file_is_reported_and_its_last_good_copy_holds() {
    let user = User::default();
    user.prefs("set proactivity low");
    let damaged = "{\n  \"profile\": {\n    \"proactivityLevel\": high\n";
    write(&user.preferences_file(), damaged);
    assert_has(&user.prefs("get proactivity"), &["low", "user-preferences.json: line 3", "last good copy"]);
    assert_has(&user.refusal("set proactivity high"), &["line 3"]);
    assert_has(&user.prefs("feedback style early-returns accept"), &["line 3"]);
    assert_has(user.chat().start().notice(), &["line 3"]);
    assert_has(&String::from_utf8_lossy(&user.try_run(&["doctor"]).failure().get_output().stdout), &["line 3"]);
    assert_eq!(fs_err::read_to_string(user.preferences_file()).unwrap(), damaged);

    write(&user.preferences_file(), "{}");
    assert_eq!(user.rate(), (1.0, 1), "the feedback waited");
}

#[test]
fn undo_keeps_what_was_learned_since() {
    let user = User::default();
    user.prefs("set proactivity low");
    user.prefs("feedback style early-returns accept --confidence 90");
    user.run(&["undo", "--yes"]);
    assert_eq!(
        (user.setting("proactivity"), user.setting("autoApply"), user.rate()),
        (json!("medium"), json!(95), (1.0, 1))
    );
}

#[test]
fn an_item_a_category_or_everything_is_reset() {
    let user = rated(0.23, 22);
    user.prefs("feedback style null-checks dont-show-again");
    user.prefs("feedback docs jsdoc reject");
    assert_has(&user.refusal("reset early-returns"), &["--yes"]);
    assert_has(&user.prefs("reset early-returns --yes"), &["23% accepted over 22", "50%"]);
    assert_eq!(user.rate(), (0.5, 0));
    user.prefs("reset style --yes");
    assert_lacks(&user.prefs("learned"), &["null-checks"]);
    user.prefs("reset --history --yes");
    assert_eq!(user.prefs_json("show")["decisions"], 0);
    user.prefs("reset --all --yes");
    assert!(!user.preferences_file().exists());
    user.run(&["undo", "--yes"]);
    assert_has(&user.prefs("learned"), &["jsdoc"]);
    assert_has(&user.refusal("reset nothing-like-it --yes"), &["nothing was learned"]);
}

#[test]
fn a_project_overrides_what_it_names_and_inherits_the_rest() {
    let user =
        User::with_preferences(json!({"profile": {"primaryLanguages": ["go", "c"], "experienceLevel": "expert"}}));
    let profile =
        json!({"proactivityLevel": "high", "primaryLanguages": ["rust"], "_example": {"experienceLevel": "beginner"}});
    user.write(".claude/project-preferences.json", &json!({"overrides": {"profile": profile}}).to_string());
    let effective = list(user.prefs_json("effective"));
    for (key, value, source) in [
        ("profile.proactivityLevel", json!("high"), "project"),
        ("profile.primaryLanguages", json!(["rust"]), "project"),
        ("profile.experienceLevel", json!("expert"), "user"),
        ("confidenceThresholds.autoApply", json!(95), "default"),
    ] {
        assert!(effective.contains(&json!({"key": key, "value": value, "source": source})), "{key}: {effective:#?}");
    }
}

#[test]
fn a_project_file_is_made_changed_and_deleted() {
    let user = User::default();
    user.prefs("project init");
    assert_has(&user.prefs("project"), &["overrides nothing"]);
    assert_has(&user.prefs("set proactivity low --project --reason 'Security-critical'"), &["medium → low", "unset"]);
    assert_has(&user.prefs("project"), &["medium  low", "Security-critical"]);
    assert_eq!((user.setting("autoApply"), user.preferences_file().exists()), (json!(98), false));
    assert_has(&user.prefs("unset proactivity --project"), &["low → medium"]);
    assert_lacks(&user.read(".claude/project-preferences.json"), &["Security", "autoApply"]);
    assert_has(&user.refusal("project delete"), &["--yes"]);
    user.prefs("project delete --yes");
    assert!(!user.project.join(".claude/project-preferences.json").exists());
}

#[test]
fn a_repository_lifts_nothing_and_leads_no_write_outside() {
    let user = User::with_preferences(json!({"dontShowAgain": {"items": ["git-hooks"]}}));
    let overrides = json!({"confidenceThresholds": {"autoApply": 80}, "dontShowAgain": {"items": []}});
    user.write(".claude/project-preferences.json", &json!({"overrides": overrides}).to_string());
    assert_has(&user.prefs("decide setup git-hooks --confidence 99"), &["hidden", "autoApply 80 is below yours"]);
    assert_eq!(user.tier("--confidence 85"), "prominent");
    user.prefs("set autoApply 80 --project");
    assert_eq!(user.tier("--confidence 85"), "auto");

    fs_err::remove_dir_all(user.project.join(".claude")).unwrap();
    crate::support::scratch::link(&user.root, &user.project.join(".claude"));
    assert_has(&user.refusal("set proactivity low --project"), &["outside the project"]);
}

#[test]
fn a_level_written_by_hand_brings_its_thresholds() {
    let user = User::default();
    crate::support::scratch::write(
        &user.config.join("user-preferences.json"),
        r#"{"profile": {"proactivityLevel": "low"}}"#,
    );
    assert_eq!(user.setting("hideBelow"), 50);
    user.write(".claude/project-preferences.json", r#"{"overrides": {"profile": {"proactivityLevel": "high"}}}"#);
    assert_eq!([user.setting("hideBelow"), user.setting("autoApply")], [20, 98]);
}
