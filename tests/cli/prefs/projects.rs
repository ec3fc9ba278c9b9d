//! Patterns across projects.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::scratch::write;
use crate::support::{User, assert_has, assert_lacks, each, list};

const FILE: &str = ".claude/project-preferences.json";

/// A registry of projects named p0, p1 and so on, each with these overrides, or with no file.
fn with_projects(overrides: impl IntoIterator<Item = Value>) -> User {
    let user = User::default();
    let entry = |(number, overrides): (usize, Value)| {
        let folder = user.home.join(format!("p{number}"));
        fs_err::create_dir_all(&folder).unwrap();
        if !overrides.is_null() {
            write(&folder.join(FILE), &json!({"overrides": overrides}).to_string());
        }
        json!({"name": format!("p{number}"), "path": format!("~/p{number}"), "notes": "kept"})
    };
    let projects: Vec<_> = overrides.into_iter().enumerate().map(entry).collect();
    write(&user.config.join("projects-registry.json"), &json!({"projects": projects}).to_string());
    user
}

fn folder(user: &User, number: usize) -> PathBuf {
    user.home.join(format!("p{number}"))
}

fn ten() -> User {
    with_projects((0..10).map(|number| {
        let coverage =
            if number == 1 { json!({"test-coverage-target": 50, "_reason": "Experimental"}) } else { json!({}) };
        let style = json!({"preferred-commit-style": if number == 0 { "simple" } else { "conventional" }});
        let strict = json!({"standards": {"strict": (number < 8).then_some(true)}});
        json!({"learnedPreferences": {"workflow": style, "quality": coverage}, "skillSpecificPreferences": strict})
    }))
}

#[test]
fn patterns_differences_and_suggestions_are_found() {
    let user = ten();
    user.prefs("projects tag p0 production");
    let report = user.prefs("projects");
    assert_has(
        &report,
        &["90% (9/10)  except p0", "80% (8/10)  except p8, p9", "action-recommended  p0", "Experimental"],
    );
    let suggestions = list(user.prefs_json("projects")["suggestions"].take());
    assert_eq!(each(&suggestions, "type"), ["standardize", "propagate"], "a documented difference is left alone");

    assert_has(&user.refusal("projects apply 2"), &["--yes", "in p8"]);
    user.prefs("projects apply 2 --yes");
    assert_has(&fs_err::read_to_string(folder(&user, 9).join(FILE)).unwrap(), &["true", "Applied from cross-project"]);
    user.prefs("projects dismiss 1");
    assert_has(&user.prefs("projects"), &["Nothing to suggest"]);
    user.prefs("projects exclude p0");
    assert_lacks(&user.prefs("projects"), &["p0"]);
    assert_eq!(fs_err::read_to_string(user.config.join("projects-registry.json")).unwrap().matches("kept").count(), 10);
}

#[test]
fn propagating_spares_a_documented_choice() {
    let user = ten();
    assert_has(&user.prefs("projects propagate preferred-commit-style --yes"), &["simple → conventional, in p0"]);
    assert_has(
        &user.prefs("projects propagate test-coverage-target 90 --yes"),
        &["80 → 90, in p9", "p1 gives a reason"],
    );
    assert_eq!(user.json_in(&folder(&user, 1), &["prefs", "get", "test-coverage-target"]), 50);
    user.prefs("projects adopt");
    assert_eq!(user.setting("preferred-commit-style"), "conventional");
}

#[test]
fn with_no_clear_standard_the_commonest_is_suggested_and_an_outlier_is_named() {
    let naming = |name: &str| json!({"learnedPreferences": {"workflow": {"preferred-branch-naming": name}}});
    let user = with_projects([
        naming("feature/"),
        naming("feature/"),
        naming("feature/"),
        naming("feat/"),
        naming("feat/"),
        json!(null),
    ]);
    assert_has(&user.prefs("projects"), &["standardize workflow.preferred-branch-naming = feature/ in p3, p4 (low"]);
    let low = json!({"learnedPreferences": {"quality": {"test-coverage-target": 50}}});
    let user = with_projects([low, json!(null), json!(null), json!(null), json!(null)]);
    assert_eq!(user.prefs_json("projects")["suggestions"][0]["type"], "detect-outlier");
}

#[test]
fn projects_register_themselves_and_rules_are_carried_over() {
    let user = User::default();
    assert_has(&user.prefs("projects"), &["0 of 3 projects"]);
    for number in [0, 1, 2, 3, 4, 4] {
        let mut chat = user.chat();
        chat.cwd = folder(&user, number);
        fs_err::create_dir_all(&chat.cwd).unwrap();
        chat.start();
        if number < 4 {
            user.json_in(&chat.cwd, &["rule", "add", r#"{"id": "use-pnpm", "text": "Use pnpm."}"#]);
        }
    }
    assert_has(&user.prefs("projects"), &["5 projects", "propagate rule use-pnpm in p4"]);
    user.prefs("projects propagate use-pnpm --yes");
    assert_eq!(user.json_in(&folder(&user, 4), &["rule", "list"])[0]["scope"], "local");
}
