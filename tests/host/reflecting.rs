//! The main loop: say it once, keep it with one keypress, and every later conversation knows.

use serde_json::{Value, json};

use crate::harness::{Host, Reply, bash, computed, text, tool};

const RULE: &str = "Install packages with pnpm, never npm.";

/// The model puts a proposal to the user, as commands/reflect.md tells it to.
pub fn propose(proposal: Value) -> Reply {
    let options = json!([{"label": "a", "description": proposal.to_string()}, {"label": "b", "description": "-"}]);
    tool(
        "AskUserQuestion",
        json!({"questions": [{"question": "1", "header": "habitual", "multiSelect": false, "options": options}]}),
    )
}

fn tell_it_once(host: &Host) {
    let mut talk = host.converse(|dialog| dialog.choose("Keep here"));
    talk.say("add lodash, and use pnpm, not npm", []).assert_hooks_succeeded();
    let word_the_candidate = computed(|request| {
        let seen = request.text();
        let line =
            seen.lines().find(|line| line.contains(" \"add lodash, and use pnpm")).expect("the candidate is given");
        propose(json!({"keep": {"id": "use-pnpm", "text": RULE}, "from": line.split(' ').next()}))
    });
    let review = talk.say("/reflect", [word_the_candidate]);
    assert_eq!(review.dialogs.len(), 1);
    assert!(review.dialogs[0].questions()[0]["question"].as_str().unwrap().contains(RULE));
    assert!(review.saw("Done: Keep use-pnpm"));
    drop(talk);

    assert_eq!(host.run("next task", []).times_seen(RULE), 1);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_kept_rule_reaches_the_next_conversation_once_with_or_without_a_synced_block() {
    let host = Host::installed();
    tell_it_once(&host);
    host.habitual(&["rule", "edit", "use-pnpm", "--to", "project", "--yes"]);
    host.habitual(&["sync"]);
    assert_eq!(host.run("next task", []).times_seen(RULE), 1);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn it_works_with_the_sandbox_on_where_the_agent_can_still_look() {
    let host = Host::installed().sandboxed().allowing(&["Bash"]);
    tell_it_once(&host);
    let looked = host.run("list my rules", [bash("cd / && habitual rule list")]);
    assert!(looked.tool_results()[0].text.contains(RULE), "{:?}", looked.tool_results());
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn it_works_from_a_git_install() {
    let host = Host::bare();
    host.install_from_git();
    host.provide_rust();
    host.run("hello", []);
    host.wait_for_build();
    tell_it_once(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn every_kind_of_subagent_is_told_once() {
    let host = Host::installed();
    host.habitual(&["rule", "add", "--scope", "user", RULE]);
    for sync in [false, true] {
        if sync {
            host.habitual(&["sync"]);
        }
        for kind in ["Explore", "general-purpose"] {
            let turn = host.run(
                "delegate",
                [tool("Agent", json!({"description": "Look", "prompt": "SUBTASK", "subagent_type": kind}))],
            );
            let first = turn
                .requests
                .iter()
                .map(|request| request.text())
                .find(|seen| seen.contains("SUBTASK") && !seen.contains("delegate\n"));
            assert_eq!(first.expect("the subagent ran").matches(RULE).count(), 1, "{kind}, synced: {sync}");
        }
    }
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn exact_commands_are_answered_without_the_model() {
    let host = Host::installed();
    host.run("use pnpm, not npm", []);
    let shown = host.run("/view-queue", []);
    assert!(shown.requests.is_empty() && shown.reply().contains("use pnpm, not npm"), "{}", shown.reply());
    assert!(host.run("/skip-reflect", []).requests.is_empty());
    assert!(host.run("/habitual:view-queue", []).reply().contains("empty"));
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn a_review_reads_its_reference_and_its_pages_without_a_permission_dialog() {
    let host = Host::installed();
    host.write("CLAUDE.md", "Never use npm.");
    let read_reference = computed(|request| {
        let seen = request.text();
        tool("Read", json!({"file_path": seen.split('`').find(|part| part.ends_with("references/checks.md")).unwrap()}))
    });
    let turn =
        host.run("/reflect --enforce", [read_reference, bash("habitual review --enforce --page 1"), text("Done.")]);
    let results = turn.tool_results();
    assert!(results[0].text.contains("Worked examples") && results[1].text.contains("Never use npm."), "{results:#?}");
}
