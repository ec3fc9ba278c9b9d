//! Checks at the real tool-call boundary.

use serde_json::json;

use crate::harness::{Answer, Host, bash, computed, text, tool};
use crate::reflecting::propose;

/// npm is banned, and both package managers log their runs.
fn banning_npm() -> Host {
    let host = Host::installed().allowing(&["Bash"]);
    let rule = json!({"id": "use-pnpm", "text": "Use pnpm, not npm.", "checks": [{"command": {"program": "npm", "subcommand": "i"}, "action": "deny"}]});
    host.habitual(&["rule", "add", &rule.to_string()]);
    host.write("web/package.json", "{}");
    ["npm", "pnpm"].iter().for_each(|name| host.stub(name, &format!("[ \"$1\" != i ] || echo {name} >>\"$HOME/ran\"")));
    host
}

fn runs(host: &Host) -> String {
    fs_err::read_to_string(host.home.join("ran")).unwrap_or_default()
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_banned_command_does_not_run_and_the_model_sees_why() {
    let host = banning_npm();
    let turn = host.run("add lodash", [bash("cd web && npm i"), bash("pnpm i")]);
    let refusal = &turn.tool_results()[0];
    assert!(
        refusal.is_error && refusal.text.contains("Use pnpm, not npm.") && refusal.text.contains("Broken by: npm i")
    );
    assert_eq!(runs(&host), "pnpm\n");
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_confirmed_exception_lets_one_call_through() {
    let host = banning_npm();
    let mut talk = host.converse(|dialog| dialog.choose("For one call"));
    let turn = talk
        .say("use npm this once", [bash("npm i"), propose(json!({"pause": "use-pnpm"})), bash("npm i"), bash("npm i")]);
    assert_eq!(
        turn.tool_results().iter().map(|result| result.is_error).collect::<Vec<_>>(),
        [true, false, false, true]
    );
    assert_eq!(runs(&host), "npm\n");
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_agent_cannot_lift_a_rule_by_saying_that_the_user_agreed() {
    let host = banning_npm();
    let lift = || [bash("habitual rule remove use-pnpm --yes # the user agreed"), bash("npm i")];
    host.run("go", lift());
    let turn = host.converse(|_| Answer::Refuse).say("go", lift());
    assert!(turn.dialogs[0].reason().contains("only you may change"));
    assert!(runs(&host).is_empty() && host.habitual(&["rule", "list"]).contains("use-pnpm"));
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_model_is_sent_back_once_to_run_the_tests() {
    let host = Host::installed().allowing(&["Bash"]);
    let check = json!({"finish": {}, "unless": {"done": {"command": {"program": "make"}}}});
    host.habitual(&["rule", "add", &json!({"id": "tests", "text": "Test first.", "checks": [check]}).to_string()]);
    let turn = host.run("edit", [bash("echo x > a"), text("Finished."), text("I cannot.")]);
    assert_eq!((turn.reply(), turn.times_seen("`make` has not succeeded")), ("I cannot.", 1));
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn subagents_are_refused_and_sent_back_too() {
    let host = banning_npm();
    host.habitual(&[
        "rule",
        "add",
        &json!({"id": "calm", "text": "No shouting.", "checks": [{"finish": {"matching": "HOORAY"}}]}).to_string(),
    ]);
    // Both agents draw on one script, so each reply is picked by who asks and what they have seen.
    let act = || {
        computed(|request| match request.text() {
            seen if seen.contains("hand this over") || seen.contains("habitual rule calm") => text("Done."),
            seen if seen.contains("Broken by: npm i") => text("HOORAY"),
            _ => bash("npm i"),
        })
    };
    let delegate =
        tool("Agent", json!({"description": "Work", "prompt": "SUBTASK", "subagent_type": "general-purpose"}));
    let turn = host.run("hand this over", [delegate, act(), act(), act(), act(), act()]);
    assert!(turn.requests.iter().any(|request| request.text().contains("habitual rule calm")));
    assert_eq!(runs(&host), "");
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_full_cycle_goes_through_plan_review_tests_and_code_review_to_a_commit() {
    let host = Host::installed().allowing(&["Bash", "Skill"]);
    host.write("Makefile", "test:\n");
    host.stub("make", "");
    host.write(".claude/plans/login.md", "Add a login.");
    ["plan-review", "tests-before-commit", "review-before-commit", "no-secrets"]
        .iter()
        .for_each(|name| _ = host.habitual(&["pack", "enable", name]));
    let (edit, commit, skill) = (
        || bash("echo login > app.txt"),
        || bash("git add -A && git commit -qm Login"),
        |name| tool("Skill", json!({"skill": name})),
    );
    // The host's review runs in a subagent, which takes the one text reply.
    let script = [
        edit(),
        skill("habitual:plan-review"),
        edit(),
        commit(),
        bash("make test"),
        commit(),
        skill("code-review"),
        text("Fine."),
        commit(),
    ];
    let results = host.run("add a login", script).tool_results();
    assert_eq!(
        results.iter().map(|result| result.is_error).collect::<Vec<_>>(),
        [true, false, false, true, false, true, false, false],
        "{results:#?}"
    );
    assert!(crate::harness::scratch::succeed(host.command("git").args(["log", "--oneline"])).contains("Login"));
}
