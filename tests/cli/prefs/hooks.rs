//! Preferences in a conversation.

use serde_json::json;

use super::{rated, words};
use crate::support::{Chat, User, assert_has, assert_lacks};

const DECIDE: &str = "decide style early-returns --confidence 80";
const ACCEPT: &str = "feedback style early-returns accept";

/// Runs `prefs` as the agent's shell would, and tells the hook. In the sandbox the command cannot take the lock.
fn agent_runs(user: &User, chat: &Chat, line: &str, in_sandbox: bool, is_silenced: bool) {
    let (lock, command) = (user.store().join("lock"), format!("habitual prefs {line}"));
    assert!(chat.before_bash(&command).is_silent());
    if in_sandbox {
        fs_err::remove_file(&lock).ok();
        fs_err::create_dir_all(&lock).unwrap();
    }
    let printed =
        crate::support::scratch::succeed(user.binary().env("CLAUDE_CODE_SESSION_ID", &chat.session).args(words(line)));
    fs_err::remove_dir(&lock).ok();
    let response = json!({"stdout": if is_silenced { "" } else { &printed }, "stderr": ""});
    chat.send(
        "PostToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}),
    );
}

#[test]
fn a_call_counts_once_whoever_stores_it() {
    for (in_sandbox, is_silenced) in [(false, false), (false, true), (true, false), (true, true)] {
        let user = User::default();
        let chat = user.chat();
        agent_runs(&user, &chat, ACCEPT, in_sandbox, is_silenced);
        agent_runs(&user, &chat, ACCEPT, in_sandbox, is_silenced);
        agent_runs(&user, &chat, DECIDE, in_sandbox, is_silenced);
        chat.say("not now");
        assert_eq!(user.rate(), (0.767, 3), "{in_sandbox} {is_silenced}");
    }
}

#[test]
fn a_call_that_did_not_run_is_not_counted() {
    let user = User::default();
    for line in ["true || habitual prefs @", "echo habitual prefs @", "habitual prefs @ --dry-run"] {
        user.chat().ran(&line.replace('@', ACCEPT));
    }
    assert_eq!(user.rate(), (0.5, 0));
}

#[test]
fn words_count_only_for_a_suggestion_that_is_open_in_that_conversation() {
    let user = rated(0.6, 10);
    let chat = user.chat();
    chat.say("no");
    agent_runs(&user, &chat, DECIDE, false, false);
    user.chat().say("no");
    chat.say("<task-notification>no</task-notification>");
    assert_eq!(user.rate(), (0.6, 10));
    chat.say("That's exactly what I wanted!");
    chat.say("no");
    assert_eq!(user.rate(), (0.727, 11));

    user.chat().start();
    agent_runs(&user, &chat, ACCEPT, false, false);
    assert_eq!(user.rate(), (0.636, 11), "the skill's own report takes the place of the signal");

    agent_runs(&user, &chat, "decide style early-returns --confidence 10", false, false);
    chat.say("no");
    user.prefs("set implicitSignals off");
    agent_runs(&user, &chat, DECIDE, false, false);
    chat.say("no");
    assert_eq!(user.rate(), (0.636, 11));
}

#[test]
fn the_brief_tells_what_was_set_or_clearly_shown() {
    let user = rated(0.2, 10);
    for line in [
        "set proactivity low",
        "set test-coverage-target 80",
        "set experienceLevel intermediate",
        "feedback setup git-hooks dont-show-again",
        "feedback docs jsdoc accept",
    ] {
        user.prefs(line);
    }
    let started = user.chat().start();
    assert_has(
        started.context(),
        &["Proactivity is low", "80% test coverage", "turns down", "`early-returns`", "`git-hooks`"],
    );
    assert_lacks(started.context(), &["intermediate", "jsdoc", "98"]);
}

#[test]
fn a_files_preferences_are_told_when_it_is_first_touched() {
    let user = User::default();
    user.prefs("file '*.md' header-style title-case");
    user.prefs("file CLAUDE.md header-style sentence-case");
    let chat = user.chat();
    assert!(chat.before_write("a.rs", "").is_silent());
    let told = chat.before_write("CLAUDE.md", "");
    assert_has(told.context(), &["CLAUDE.md: header-style: sentence-case"]);
    assert_lacks(told.context(), &["title-case"]);
    assert!(chat.before_write("CLAUDE.md", "").is_silent());

    let edited = fs_err::read_to_string(user.preferences_file()).unwrap().replace("title-case", "by-hand");
    fs_err::write(user.preferences_file(), edited).unwrap();
    assert_has(chat.before_write("docs/a.md", "").context(), &["by-hand"]);
}

#[test]
fn low_proactivity_is_quieter_and_a_decision_on_a_candidate_is_feedback() {
    let notices = |level: &str| {
        let user = User::default();
        user.prefs(&format!("set proactivity {level}"));
        let once = (user.chat().say("always use pnpm, not npm"), user.chat().ran("git commit -m x")).1;
        let count = usize::from(!once.notice().is_empty());
        (user, count)
    };
    let ((user, usual), (quiet, few)) = (notices("medium"), notices("low"));
    assert_eq!((usual, few), (1, 0));
    for name in ["autoApply", "suggestProminently", "showAsOptional", "hideBelow"] {
        quiet.prefs(&format!("set {name} 100"));
    }
    assert_eq!((quiet.queue().len(), quiet.captured().len()), (0, 1));
    assert_eq!(quiet.chat().say("always use pnpm, not npm").notice(), "");
    assert_has(user.chat().say("always use pnpm, not npm").notice(), &["/reflect"]);

    user.run(&["drop", user.queue()[0]["id"].as_str().unwrap(), "--yes"]);
    assert_eq!(user.setting("analytics.categoryBreakdown.habitual.rejected"), 1);
    user.run(&["undo", "--yes"]);
    assert_eq!(user.prefs_json("show")["decisions"], 0);
}

#[test]
fn exact_forms_need_no_model_and_plain_words_reach_it() {
    let user = User::default();
    let chat = user.chat();
    assert_has(chat.slash("preferences", "set proactivity low").reply(), &["medium → low", "/preferences set"]);
    assert_has(chat.slash("preferences", "set proactivity loud").reply(), &["low, medium, high"]);
    assert_has(chat.slash("preferences", "reset --all").reply(), &["again with --yes"]);
    assert_has(chat.slash("preferences", "").reply(), &["Thresholds"]);
    assert_has(chat.slash("preferences", "--help").reply(), &["/preferences", "thresholds"]);
    for prose in [
        "reset my preferences",
        "set my proactivity to high",
        "what's hidden?",
        "why not",
        "show effective preferences",
        "import my old settings",
    ] {
        let answer = chat.slash("preferences", prose);
        assert!(answer.0["decision"].is_null() && answer.context().contains("proactivityLevel"), "{prose}: {answer:?}");
    }
    let asked = chat.propose(json!({"run": "prefs set proactivity high"}));
    assert_has(asked.question(), &["low → high"]);
    assert_eq!(user.setting("proactivity"), "low");
    chat.answer(&asked, "Apply");
    assert_eq!(user.setting("proactivity"), "high");
}

#[test]
fn the_agent_cannot_change_a_preference_unasked() {
    let user = User::default();
    let chat = user.chat();
    for command in [
        "habitual prefs set autoApply 80",
        "habitual prefs reset --all --yes",
        "habitual prefs tune apply 1",
        "habitual prefs file a.md style loud",
        "echo {} > ~/.claude/user-preferences.json",
        "sed -i s/a/b/ .claude/project-preferences.json",
        "rm ~/.claude/projects-registry.json",
    ] {
        assert_eq!(chat.before_bash(command).decision(), "ask", "{command}");
    }
    for command in [
        "habitual prefs",
        "habitual prefs get autoApply --json",
        "habitual prefs tune",
        "cat ~/.claude/user-preferences.json",
        r#"habitual prefs decide style "$ITEM" --confidence $N"#,
    ] {
        assert!(chat.before_bash(command).is_silent(), "{command}");
    }
}
