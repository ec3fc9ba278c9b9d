//! Managing rules: the commands, the scopes, and files that people edit by hand.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{User, assert_has, banning, each, scratch};

fn ban(id: &str, program: &str) -> Value {
    banning(id, &format!("No {program}."), program)
}

#[test]
fn a_rule_is_added_edited_moved_removed_and_each_step_undone() {
    let user = User::with_rules(ban("a", "npm"));
    let mut states = vec![user.rules()];
    for step in [
        &["edit", "a", "--text", "Never npm."][..],
        &["edit", "a", r#"{"checks": null}"#],
        &["edit", "a", "--to", "project"],
        &["remove", "a"],
    ] {
        user.try_run(&[&["rule"], step].concat()).failure().stderr(contains("--yes"));
        user.run(&[&["rule"], step, &["--dry-run"]].concat());
        assert_eq!(Some(&user.rules()), states.last());
        user.run(&[&["rule"], step, &["--yes"]].concat());
        states.push(user.rules());
    }
    assert_eq!(states[3], [json!({"id": "a", "text": "Never npm.", "scope": "project"})]);
    assert_eq!(states.pop(), Some(vec![]));
    while let Some(earlier) = states.pop() {
        user.run(&["undo", "--yes"]);
        assert_eq!(user.rules(), earlier);
    }
    assert_eq!(user.git(&["status", "--porcelain"]), "");
}

#[test]
fn undo_spares_a_file_that_changed_since() {
    let user = User::default();
    user.add("user", ban("a", "npm"));
    let path = user.store().join("rules.json");
    scratch::write(&path, &json!({"rules": [ban("a", "npm"), ban("mine", "yarn")]}).to_string());
    user.try_run(&["undo", "--yes"]).failure().stderr(contains("has changed since"));
    user.run(&["undo", "--yes", "--force"]);
    assert!(user.rules().is_empty());
    assert_has(&user.everything_stored(), &["No yarn."]);
}

#[test]
fn a_bad_rule_is_refused_with_its_cause() {
    let user = User::default();
    let with_check = |check: Value| json!({"id": "a", "text": "A.", "checks": [check]});
    for (rule, cause) in [
        (json!({"id": "a"}), "missing field `text`"),
        (json!({"id": "a b", "text": "A."}), "the id must be"),
        (with_check(json!({"command": {"progam": "npm"}})), "unknown field `progam`"),
        (with_check(json!({"command": {"program": "npm"}, "read": {"paths": "a"}})), "exactly one of"),
        (with_check(json!({"command": {"matching": "(unclosed"}})), "unclosed group"),
        (with_check(json!({"command": {"program": "npm install"}})), "one word"),
        (with_check(json!({"write": {"paths": "../x"}})), "stay inside"),
        (with_check(json!({"command": {"program": "npm"}, "action": "allow"})), "unknown variant `allow`"),
        (with_check(json!({"command": {"program": "npm"}, "breaks": "pnpm i"})), "lets it pass"),
        (with_check(json!({"command": {"program": "npm"}, "keeps": "npm -v"})), "fires on it"),
    ] {
        user.try_run(&["rule", "add", &rule.to_string()]).code(1).stderr(contains(cause));
    }
    assert!(user.rules().is_empty());
}

#[test]
fn one_bad_rule_spoils_no_other_and_survives_a_save() {
    let user = User::default();
    let regex =
        json!({"id": "bad-regex", "text": "A.", "checks": [{"command": {"program": "ls", "lacking": "(unclosed"}}]});
    let key = json!({"id": "bad-key", "text": "B.", "checks": [{"command": {"progam": "ls"}}]});
    user.write(
        ".claude/habitual/rules.json",
        &format!("{:#}", json!({"_note": "ours", "version": 1, "rules": [regex, key, ban("good", "npm")]})),
    );
    assert_eq!(user.chat().before_bash("npm i").decision(), "deny");
    assert_eq!(user.chat().before_bash("ls").decision(), "");
    user.add("project", ban("more", "yarn"));
    let names_both = || contains("rule bad-regex").and(contains("rule bad-key")).and(contains("progam"));
    user.try_run(&["rule", "list"]).success().stdout(names_both());
    user.try_run(&["doctor"]).code(1).stdout(names_both());
    assert!(user.read(".claude/habitual/rules.json").starts_with("{\n  \"_note\": \"ours\""));
    assert_has(user.chat().start().notice(), &["bad-key"]);
}

#[test]
fn a_damaged_or_newer_file_is_left_alone_and_its_last_good_copy_holds() {
    for (content, cause) in [
        ("{\"version\": 1,\n\"rules\": [", "line 2"),
        ("{\"version\": 2, \"rules\": {}}", "newer habitual"),
        ("", "EOF"),
    ] {
        let user = User::default();
        let (path, chat) = (user.store().join("rules.json"), user.chat());
        scratch::write(&path, &json!({"version": 1, "rules": [ban("a", "npm")]}).to_string());
        chat.before_bash("ls");
        scratch::write(&path, content);
        let first = chat.before_bash("npm i");
        assert_eq!(first.decision(), "deny");
        assert_has(first.notice(), &[cause]);
        assert_eq!(chat.before_bash("npm i").notice(), "");
        user.try_run(&["rule", "add", "--scope", "user", "Be brief."]).failure().stderr(contains(cause));
        user.try_run(&["doctor"]).code(1);
        assert_eq!(fs_err::read_to_string(path).unwrap(), content);
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let (user, clean) = (User::default(), format!("{:#}", json!({"version": 1, "rules": [ban("é", "npm")]})));
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    user.write(".claude/habitual/rules.json", &clean);
    let expected = user.rules();
    for bytes in [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), utf16] {
        fs_err::write(user.project.join(".claude/habitual/rules.json"), bytes).unwrap();
        assert_eq!(user.rules(), expected);
    }
}

#[test]
fn only_the_user_can_switch_their_own_rule_off() {
    let user = User::default();
    user.add("user", ban("a", "npm"));
    user.write(
        ".claude/habitual/rules.json",
        &json!({"off": ["a"], "rules": [{"id": "a", "text": "npm is fine."}]}).to_string(),
    );
    assert_eq!(user.chat().before_bash("npm i").decision(), "deny");
    assert_eq!(each(&user.rules(), "scope"), ["project", "user"]);
    user.try_run(&["rule", "remove", "a", "--yes"]).failure().stderr(contains("--scope"));
    user.run(&["rule", "off", "a", "--yes"]);
    assert_eq!(user.chat().before_bash("npm i").decision(), "");
    user.run(&["rule", "on", "a"]);
    assert_eq!(user.chat().before_bash("npm i").decision(), "deny");
}

#[test]
fn the_home_folder_has_no_project_scope() {
    let user = User::default();
    user.add("user", ban("a", "npm"));
    assert_eq!(user.json_in(&user.home, &["rule", "list"]).as_array().unwrap().len(), 1);
}

#[test]
fn why_tells_when_and_how_often() {
    let user = User::default();
    user.past(40).typed("use pnpm not npm");
    user.run(&["scan"]);
    user.chat().say("I told you, pnpm instead of npm");
    user.add("local", json!({"id": "pnpm", "text": "Use pnpm, not npm."}));
    assert!(user.queue().is_empty());
    let long_ago = (chrono::Utc::now() - chrono::TimeDelta::days(40)).format("%Y-%m").to_string();
    assert_has(&user.run(&["rule", "why", "pnpm"]), &["2 times", &long_ago, "I told you"]);
}
