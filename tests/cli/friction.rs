//! Around the gates: output preferences, compaction, permission prompts and the status line.

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, scratch};

#[test]
fn output_preferences_join_the_users_own_words() {
    let user = User::with_rules(json!({"id": "a", "text": "A rule."}));
    scratch::write(&user.config.join("output-preferences.md"), "\u{feff}# Output\r\n\r\n- No emoji.\r\n- Be direct.");
    assert_has(user.chat().start().context(), &["own words:\n- No emoji.\n- Be direct.\nStanding rules"]);
}

#[test]
fn gates_and_pauses_are_said_again_after_compaction() {
    let user = User::default();
    ["review-before-commit", "tests-before-commit", "protect-main"]
        .iter()
        .for_each(|name| _ = user.run(&["pack", "enable", name]));
    let chat = user.chat();
    chat.ran("pytest");
    chat.decide(json!({"pause": "protect-main"}), "For this conversation");
    let said = [
        "review-before-commit: what it waits for has not succeeded",
        "tests-before-commit: what it waits for has succeeded",
        "Paused by the user: protect-main",
        "no permission for anything irreversible",
    ];
    assert_has(chat.send("SessionStart", json!({"source": "compact"})).context(), &said);
    assert_lacks(chat.start().context(), &said);
}

#[test]
fn the_commonest_permission_prompts_are_listed_without_their_arguments() {
    let user = User::default();
    for command in ["cd web && npm install a", "npm install b --token=abcd1234efgh", "cat x"] {
        assert!(
            user.chat()
                .send("PermissionRequest", json!({"tool_name": "Bash", "tool_input": {"command": command}}))
                .is_silent()
        );
    }
    assert_eq!(user.json(&["report"])["permission_prompts"], json!([["npm install", 2], ["cat", 1]]));
    assert_has(&user.run(&["report"]), &["npm install"]);
    assert_lacks(&user.everything_stored(), &["abcd1234"]);
}

#[test]
fn a_run_of_trouble_suggests_reflect_once() {
    let user = User::with_rules(
        json!({"id": "a", "text": "A.", "checks": [{"command": {"program": "npm"}, "action": "deny"}]}),
    );
    let (calm, rough) = (user.chat(), user.chat());
    for _ in 0..6 {
        assert!(calm.failed("make", "error").is_silent() && calm.say("next, the footer").is_silent());
    }
    let answers: Vec<_> = (0..4)
        .flat_map(|_| [rough.before_bash("npm i"), rough.failed("make", "error"), rough.say("no, that's wrong")])
        .collect();
    assert_eq!(answers.iter().filter(|answer| answer.notice().contains("a run of")).count(), 1);
}

#[test]
fn the_status_line_shows_limits_or_cost_and_our_counts() {
    let user = User::with_rules(json!({"id": "a", "text": "A."}));
    user.chat().say("use pnpm not npm");
    let line = |input: String| {
        assert_cmd::Command::from_std(user.binary()).arg("statusline").write_stdin(input).assert().success()
    };
    let mut status = json!({"model": {"display_name": "Opus\u{1b}"}, "workspace": {"current_dir": user.project}, "context_window": {"used_percentage": 32}, "cost": {"total_cost_usd": 1.239}});
    line(status.to_string()).stdout("Opus · ████░░░░░░ 32% · $1.24 · ~/app (main) · 1 rule · 1 waiting\n");
    status["rate_limits"] = json!({"five_hour": {"used_percentage": 7.2}, "seven_day": {"used_percentage": 24}});
    line(status.to_string()).stdout(predicates::str::contains("32% · 5h 7% · 7d 24% · ~/app"));
    line("not json".into()).stdout("~/app (main) · 1 rule · 1 waiting\n");
}
