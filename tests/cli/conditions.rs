//! `branch`, `unless.asked`, `unless.done`, and the end of a turn.

use serde_json::{Value, json};

use crate::support::{Chat, User, assert_has};

fn commit_rule(condition: &str, value: Value) -> User {
    User::with_rules(
        json!({"id": "it", "text": "The rule.", "checks": [{"command": {"program": "git", "subcommand": "commit"}, condition: value}]}),
    )
}

fn tests_pass(since: &str) -> Value {
    json!({"done": {"command": {"program": "cargo", "subcommand": "test"}}, "since": since})
}

fn may_commit(chat: &Chat) -> bool {
    chat.before_bash("git commit -m x").is_silent()
}

#[test]
fn asking_holds_for_one_turn() {
    let user = commit_rule("unless", json!({"asked": ["commit"]}));
    let chat = user.chat();
    for (prompt, expected) in [
        ("commit this", true),
        ("rename the helper, don't commit yet", false),
        ("commit", true),
        ("now the footer", false),
        ("```\ncommit this\n```", false),
    ] {
        chat.say(prompt);
        assert_eq!(may_commit(&chat), expected, "{prompt}");
    }
    chat.interject("and commit when you are done");
    chat.interject("mind the spacing");
    assert!(may_commit(&chat) && !may_commit(&user.chat()));
    chat.say("<task-notification>the build is done</task-notification>");
    assert!(may_commit(&chat));
    chat.send("Stop", json!({"last_assistant_message": "Done."}));
    chat.say("<task-notification>commit this</task-notification>");
    assert_eq!(chat.before_bash("git commit").decision(), "ask");
}

#[test]
fn yes_to_the_agents_own_question_asks() {
    let user = commit_rule("unless", json!({"asked": "commit"}));
    let chat = user.chat();
    for (reply, prompt, expected) in [
        ("Shall I commit?", "yes", true),
        ("Shall I commit?", "no", false),
        ("Shall I add a test?", "yes", false),
        ("Shall I commit?", "yes but don't commit yet", false),
    ] {
        chat.stop(reply);
        chat.say(prompt);
        assert_eq!(may_commit(&chat), expected, "{reply} {prompt}");
    }
    chat.send(
        "PostToolUse",
        json!({"tool_name": "AskUserQuestion", "tool_input": {}, "tool_response": {"answers": {"Commit now?": "Yes"}}}),
    );
    assert!(may_commit(&chat));
}

#[test]
fn the_branch_follows_the_line() {
    let user = commit_rule("branch", json!(["main", "release/*"]));
    let chat = user.chat();
    let passes = |command| chat.before_bash(command).is_silent();
    user.write("file", "");
    assert!(
        !passes("git commit") && !passes("git switch -c x || git commit") && !passes("git checkout file && git commit")
    );
    assert!(
        passes("git switch -c x && git commit")
            && passes("git checkout -b x main && git add . && git commit")
            && passes("git -C /tmp commit")
    );
    user.git(&["switch", "-qc", "topic"]);
    assert!(
        passes("git commit")
            && !passes("git switch main; git commit")
            && !passes("git checkout -b release/1 && git commit")
    );
}

#[test]
fn a_run_counts_only_with_its_own_exit_status() {
    let user = commit_rule("unless", tests_pass("edit"));
    let chat = user.chat();
    let passes = |command| chat.before_bash(command).is_silent();
    assert!(passes("cargo test && git commit") && passes("touch a && cargo test && git add . && git commit"));
    assert!(
        !passes("cargo test; git commit")
            && !passes("cargo test | tail && git commit")
            && !passes("cargo test && touch a && git commit")
    );

    ["cargo test | tail", "cargo test; echo done", "cargo test || true"]
        .iter()
        .for_each(|command| drop(chat.ran(command)));
    chat.after("Bash", json!({"command": "cargo test", "run_in_background": true}));
    assert_has(chat.before_bash("git commit").reason(), &["`cargo test` has not succeeded", "joined with &&"]);
    chat.ran("cd . && cargo test 2>&1");
    assert!(may_commit(&chat) && !passes("echo x > a && git commit"));
    chat.failed("cargo test", "1 failed");
    assert!(!may_commit(&chat));
}

#[test]
fn done_is_about_the_files_as_they_are_now_whoever_changed_them() {
    let user = commit_rule("unless", tests_pass("edit"));
    let chat = user.chat();
    user.write(".gitignore", "target");
    chat.edited("a.rs");
    chat.ran("cargo test");
    user.write("target/out", "built");
    user.git(&["add", "."]);
    assert!(may_commit(&chat) && may_commit(&user.chat()));
    user.write("a.rs", "changed in an editor");
    assert!(!may_commit(&chat));
    chat.ran("cargo test");
    user.git(&["commit", "-qam", "x"]);
    assert!(may_commit(&chat));
    fs_err::remove_file(user.project.join("a.rs")).unwrap();
    assert!(!may_commit(&chat));
}

#[test]
fn done_since_the_prompt_ends_with_the_turn() {
    let user =
        commit_rule("unless", json!({"done": {"tool": {"name": "Skill", "matching": "review"}}, "since": "prompt"}));
    let chat = user.chat();
    chat.say("go");
    chat.after("Skill", json!({"skill": "review"}));
    chat.edited("a.rs");
    assert!(may_commit(&chat));
    chat.say("more");
    assert!(!may_commit(&chat));
}

#[test]
fn tests_before_finishing_sends_the_model_back_once() {
    for in_repository in [true, false] {
        let user = User::with_rules(json!([]));
        user.add(
            "user",
            json!({"id": "it", "text": "Run the tests.", "checks": [{"finish": {}, "unless": tests_pass("edit")}]}),
        );
        if !in_repository {
            fs_err::remove_dir_all(user.project.join(".git")).unwrap();
        }
        let chat = user.chat();
        for (steps, expected) in [
            ("edit", true),
            ("edit fail", true),
            ("pass edit", true),
            ("edit pass", false),
            ("", false),
            ("fail", false),
        ] {
            chat.say("go on");
            steps.split_whitespace().for_each(|step| match step {
                "edit" => chat.edited("a.rs"),
                "pass" => drop(chat.ran("cargo test")),
                _ => drop(chat.failed("cargo test", "1 failed")),
            });
            assert_eq!(chat.stop("Done.").context().contains("Run the tests."), expected, "{steps}");
            assert!(chat.stop("Done.").is_silent(), "{steps}");
        }
    }
}

#[test]
fn a_reply_is_checked_in_subagents_too_but_not_in_compaction() {
    let user = User::with_rules(
        json!({"id": "it", "text": "Reply in Korean.", "checks": [{"finish": {"lacking": "\\p{Hangul}"}}]}),
    );
    let mut chat = user.chat();
    assert!(chat.stop("완료했습니다.").is_silent());
    chat.agent = Some("helper");
    let stop = |kind| chat.send("SubagentStop", json!({"agent_type": kind, "last_assistant_message": "Done."}));
    assert!(stop("").is_silent());
    assert_has(stop("Explore").context(), &["Reply in Korean."]);
}
