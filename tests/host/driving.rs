//! The harness itself, with no plugin: what the other tests take for granted about it.

use serde_json::json;

use crate::harness::{Answer, Host, bash, computed, text, tool};

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_model_follows_its_script_and_a_conversation_resumes() {
    let host = Host::bare().allowing(&["Bash"]);
    let repeat_the_result = computed(|request| text(&request.tool_results()[0].text));
    let first = host.run("work it out", [bash("expr 6 '*' 7"), repeat_the_result]);
    assert!(first.reply().starts_with("42"), "{}", first.reply());

    let second = host.run_with(&["--resume", first.session_id()], "thanks", []);
    assert_eq!(second.times_seen("work it out"), 1);
    assert!(fs_err::read_to_string(host.transcript(second.session_id())).unwrap().contains("thanks"));
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
#[should_panic(expected = "not what I expected")]
fn a_panic_in_the_script_fails_the_test() {
    Host::bare().run("hello", [computed(|_| panic!("not what I expected"))]);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_user_answers_questions_and_permission_dialogs() {
    let host = Host::bare();
    let ask = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"Sure?"}}"#;
    let hook = json!({"type": "command", "command": "printf", "args": ["%s", ask]});
    host.set("hooks", json!({"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}));
    let mut talk = host.converse(|dialog| match dialog.input()["command"].as_str() {
        Some("touch allowed") => Answer::Allow,
        Some(_) => Answer::RefuseSaying("not that one".into()),
        None => dialog.choose("pnpm"),
    });

    let options = ["yarn", "pnpm, always"].map(|label| json!({"label": label, "description": "A package manager"}));
    let question = json!({"question": "Which one?", "header": "Tool", "multiSelect": false, "options": options});
    let asked = talk.say("ask me", [tool("AskUserQuestion", json!({"questions": [question]}))]);
    assert_eq!(asked.dialogs[0].tool(), "AskUserQuestion");
    assert!(asked.tool_results()[0].text.contains("pnpm, always"));

    let worked = talk.say("make two files", [bash("touch allowed"), bash("touch refused")]);
    assert_eq!(worked.dialogs[0].reason(), "Sure?");
    assert!(host.project.join("allowed").exists() && !host.project.join("refused").exists());
    assert!(worked.saw("the user said:\nnot that one"));
    worked.assert_hooks_succeeded();
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_sandbox_keeps_bash_out_of_the_config_folder() {
    let host = Host::bare().sandboxed().allowing(&["Bash"]);
    let turn = host.run("write", [bash("touch inside"), bash("touch \"$HOME/.claude/outside\"")]);
    assert!(host.project.join("inside").exists(), "{:#?}", turn.tool_results());
    assert!(turn.tool_results()[1].is_error && !host.config.join("outside").exists());
}
