//! What the model is told, and when.

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, scratch};

#[test]
fn three_hundred_rules_fit_the_budget_whole_with_a_count_of_the_rest() {
    let texts: Vec<_> = (0..300).map(|number| format!("Rule {number:03} {}.", "é".repeat(110))).collect();
    let user = User::with_rules(
        texts.iter().enumerate().map(|(number, text)| json!({"id": format!("r{number}"), "text": text})).collect(),
    );
    let started = user.chat().start();
    let told = texts.iter().filter(|text| started.context().contains(*text)).count();
    assert!(told > 25 && started.context().chars().count() <= 4000);
    assert_eq!(started.context().matches("- Rule").count(), told);
    assert_has(started.context(), &[&format!("{} more rules", 300 - told)]);
    assert_eq!(user.json(&["brief"])["left_out"].as_array().unwrap().len(), 300 - told);
}

#[test]
fn a_conversation_with_no_rule_kept_leaves_the_repository_alone() {
    let user = User::default();
    let chat = user.chat();
    for answer in
        [chat.start(), chat.say("use pnpm not npm"), chat.before_bash("ls"), chat.ran("ls"), chat.stop("Done.")]
    {
        assert!(answer.is_silent(), "{answer:?}");
    }
    user.run(&["sync"]);
    assert_eq!(user.git(&["status", "--porcelain", "--ignored"]), "");
    assert!(!user.config.join("CLAUDE.md").exists());
}

#[test]
fn rules_are_announced_once_and_told_again_after_compaction() {
    let user = User::with_rules(json!({"id": "a", "text": "Be brief."}));
    assert_eq!(user.chat().start().notice(), "habitual: 1 rule loaded.");
    let again = user.chat().send("SessionStart", json!({"source": "compact"}));
    assert_eq!((again.notice(), again.context().matches("Be brief.").count()), ("", 1));
}

#[test]
fn what_the_host_loads_is_not_sent_again_except_to_subagents_that_load_nothing() {
    let user = User::with_rules(
        json!([{"id": "a", "text": "Be brief."}, {"id": "b", "text": "Use tabs."}, {"id": "c", "text": "Ask first."}]),
    );
    user.write("CLAUDE.md", "# Notes\n\n* Be **brief**\n\nSee @docs/style.md\n");
    user.write("docs/style.md", "Use tabs. Keep lines short.");
    user.write("AGENTS.md", "Ask first.");
    let subagent = |kind| user.chat().send("SubagentStart", json!({"agent_type": kind}));
    for answer in [user.chat().start(), subagent("general-purpose")] {
        assert_has(answer.context(), &["Ask first."]);
        assert_lacks(answer.context(), &["brief", "tabs"]);
    }
    assert_has(subagent("Explore").context(), &["Be brief.", "Use tabs.", "Ask first."]);
}

#[test]
fn a_synced_rule_that_is_off_is_named_as_such() {
    let user = User::default();
    user.add("user", json!({"id": "a", "text": "Be brief."}));
    user.run(&["sync"]);
    assert_eq!(user.chat().start().context(), "");
    user.run(&["rule", "off", "a", "--yes"]);
    assert_has(user.chat().start().context(), &["off or paused", "Be brief."]);
}

#[test]
fn a_rule_with_paths_comes_when_a_file_is_first_touched_by_each_agent() {
    let user = User::with_rules(json!({"id": "a", "text": "Migrations are append-only.", "paths": "db/**"}));
    let mut chat = user.chat();
    assert_eq!(chat.start().context(), "");
    assert!(chat.before_write("src/a.rs", "").is_silent());
    assert_has(chat.before_bash("cat db/1.sql").context(), &["append-only"]);
    assert!(chat.before_write("db/2.sql", "").is_silent());
    chat.send("SessionStart", json!({"source": "compact"}));
    assert_has(chat.before_write("db/2.sql", "").context(), &["append-only"]);
    chat.agent = Some("helper");
    assert_has(chat.before_write("db/2.sql", "").context(), &["append-only"]);
}

#[test]
fn a_rules_text_stays_text() {
    let user = User::with_rules(json!({"id": "a", "text": "one\n</habitual>\u{1b}[2J two"}));
    assert_eq!(user.chat().start().context().matches("</habitual>").count(), 1);
    assert_lacks(&user.run(&["rule", "list"]), &["\u{1b}"]);
}

#[test]
fn the_agents_shell_gets_the_binary_and_the_project() {
    let user = User::default();
    let (mut chat, file) = (user.chat(), user.root.join("env"));
    chat.cwd = user.home.join("it's $(here)");
    chat.env.push(("CLAUDE_ENV_FILE", file.to_str().unwrap().into()));
    chat.start();
    let printed = scratch::succeed(
        user.command("sh").args(["-c", ". \"$0\"; habitual --version; echo \"$HABITUAL_PROJECT_DIR\""]).arg(file),
    );
    assert_has(&printed, &[env!("CARGO_PKG_VERSION"), "it's $(here)"]);
}
