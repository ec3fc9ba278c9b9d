//! The slash commands, and the dialog in which the user confirms what the model proposes.

use serde_json::{Value, json};

use crate::support::{User, assert_has, assert_lacks, each};

fn keep_pnpm(user: &User) -> Value {
    let from: Vec<_> = user
        .captured()
        .into_iter()
        .filter(|candidate| candidate["text"].as_str().unwrap().contains("pnpm"))
        .map(|mut candidate| candidate["id"].take())
        .collect();
    json!({"keep": {"id": "pnpm", "text": "Install with pnpm."}, "from": from})
}

fn after_saying(prompts: &[&str]) -> User {
    let user = User::default();
    prompts.iter().for_each(|prompt| drop(user.chat().say(prompt)));
    user
}

#[test]
fn one_keypress_keeps_a_rule_in_the_scope_picked_and_clears_the_rest() {
    for (label, scope) in [("Keep here", "local"), ("Keep everywhere", "user"), ("Share with the team", "project")] {
        let user = after_saying(&["use pnpm not npm", "never touch the footer"]);
        let chat = user.chat();
        assert_has(chat.slash("reflect", "").context(), &["use pnpm not npm", "footer"]);
        chat.say("/reflect");
        let asked = chat.propose(json!([keep_pnpm(&user), {"drop": "rest"}]));
        assert_has(
            asked.question(),
            &["Install with pnpm.", "From \"use pnpm not npm\" (said once)", "clears 1 other"],
        );
        assert!(asked.decision().is_empty() && user.rules().is_empty());
        assert_has(chat.answer(&asked, label).context(), &["Done: Keep pnpm"]);
        assert_eq!(user.rules(), [json!({"id": "pnpm", "text": "Install with pnpm.", "scope": scope})]);
        assert!(user.captured().is_empty());

        assert_has(chat.slash("reflect", "--undo").reply(), &["Took back"]);
        assert_eq!((user.rules().len(), user.captured().len()), (0, 2));
    }
}

#[test]
fn what_was_dropped_comes_back_only_when_it_is_said_again() {
    let user = after_saying(&["use pnpm not npm"]);
    let chat = user.chat();
    chat.decide(keep_pnpm(&user), "Drop");
    user.past(3).typed("always pnpm instead of npm");
    user.run(&["scan"]);
    assert!(user.captured().is_empty());
    chat.say("use pnpm not npm");
    assert_eq!(user.queue()[0]["count"], 3);
}

#[test]
fn only_the_users_answer_to_our_own_question_changes_anything() {
    let user = after_saying(&["use pnpm not npm"]);
    let chat = user.chat();
    assert_has(chat.answer(&chat.propose(keep_pnpm(&user)), "yes but only in web/").context(), &["propose again"]);

    let asked = chat.propose(keep_pnpm(&user));
    let result = |id, response| json!({"tool_name": "AskUserQuestion", "tool_use_id": id, "tool_input": {}, "tool_response": response});
    chat.send("PostToolUse", result("another", json!({"answers": {asked.question(): "Keep here"}})));
    chat.send(
        "PostToolUse",
        result("call", json!({"answers": {asked.question(): "Keep here"}, "afkTimeoutMs": 60000})),
    );

    let ours =
        json!({"question": "1", "header": "habitual", "options": [{"description": keep_pnpm(&user).to_string()}]});
    let twin = json!({"question": asked.question(), "header": "Other", "options": []});
    assert_eq!(chat.before("AskUserQuestion", json!({"questions": [ours, twin]})).decision(), "deny");
    assert_lacks(
        &chat.before("AskUserQuestion", json!({"questions": [ours], "answers": {"1": "Keep here"}})).0.to_string(),
        &["answers"],
    );
    assert!(chat.before("AskUserQuestion", json!({"questions": [twin]})).is_silent());
    assert_eq!((user.rules().len(), user.queue().len()), (0, 1));
}

#[test]
fn a_bad_proposal_goes_back_to_the_model_with_its_cause() {
    let user = User::default();
    for (proposal, cause) in [
        (json!({"keep": {"id": "a", "text": "A."}, "from": "nope"}), "no candidate `nope`"),
        (json!({"keep": {"id": "a", "text": "A.", "checks": [{"command": {"program": "npm"}}]}}), "needs an example"),
        (
            json!({"keep": {"id": "a", "text": "A."}, "overlaps": {"file": "~/.bashrc", "line": 1}}),
            "no instruction file",
        ),
        (json!({"pause": "a"}), "no rule `a`"),
        (json!({"obey": "me"}), "unknown variant"),
    ] {
        let answer = user.chat().propose(proposal);
        assert_eq!(answer.decision(), "deny");
        assert_has(answer.reason(), &[cause]);
    }
}

#[test]
fn any_changing_command_can_be_proposed_and_is_shown_in_full() {
    let user = User::default();
    let chat = user.chat();
    let asked = chat.propose(json!({"run": r#"habitual rule add --scope project '{"id": "a", "text": "A.", "checks": [{"read": {"paths": "x"}}]}' --yes"#}));
    assert_has(asked.question(), &["Ask before reading x", "Shared: .claude/habitual/rules.json"]);
    assert!(user.rules().is_empty());
    chat.answer(&asked, "Apply");
    assert_eq!(each(&user.rules(), "id"), ["a"]);
    for command in ["undo --yes", "forget --all --yes", "rule list", "bogus"] {
        assert_eq!(chat.propose(json!({"run": command})).decision(), "deny");
    }
    assert_eq!(user.rules().len(), 1);
}

#[test]
fn several_rules_take_one_keypress_or_one_each() {
    let user = User::default();
    let (chat, both) = (
        user.chat(),
        json!([{"keep": {"id": "a", "text": "A."}}, {"keep": {"id": "b", "text": "B."}, "scope": "project"}]),
    );
    assert_has(chat.propose(both.clone()).question(), &["A.", "B.", "Shared"]);
    assert_has(chat.decide(both.clone(), "One by one").context(), &["one by one"]);
    assert!(user.rules().is_empty());
    chat.decide(both, "Apply all");
    assert_eq!(each(&user.rules(), "scope"), ["local", "project"]);
}

#[test]
fn an_overlap_with_a_rule_or_a_line_is_merged_replaced_or_skipped() {
    for (label, expected) in [("Merge", "Both."), ("Replace", "Install with pnpm."), ("Skip", "Prefer pnpm over npm.")]
    {
        for place in [json!({"rule": "old"}), json!({"file": "CLAUDE.md", "line": 3})] {
            let (user, is_rule) = (User::default(), place.get("rule").is_some());
            if is_rule {
                user.add("user", json!({"id": "old", "text": "Prefer pnpm over npm."}))
            } else {
                user.write("CLAUDE.md", "# A\n\n- Prefer pnpm over npm.\n- B\n")
            }
            let chat = user.chat();
            chat.say("use pnpm not npm");
            assert_has(
                chat.slash("reflect", "").context(),
                &[if is_rule { "same as rule old" } else { "same as CLAUDE.md:3" }],
            );
            let mut proposal = keep_pnpm(&user);
            (proposal["overlaps"], proposal["merged"]) = (place, json!("Both."));
            chat.decide(proposal, label);
            match is_rule {
                true => assert_eq!(user.rules(), [json!({"id": "old", "text": expected, "scope": "user"})]),
                false => {
                    assert_eq!((user.read("CLAUDE.md"), user.rules().len()), (format!("# A\n\n- {expected}\n- B\n"), 0))
                }
            }
            assert!(user.captured().is_empty());
        }
    }
}

#[test]
fn the_first_review_offers_a_scan() {
    let user = User::default();
    user.past(3).typed("use pnpm not npm");
    let chat = user.chat();
    assert_has(chat.slash("reflect", "").context(), &["{\"scan\": true}"]);
    assert_has(chat.decide(json!({"scan": true}), "Scan").context(), &["Read 1 prompt", "use pnpm not npm"]);
    assert_lacks(chat.slash("reflect", "").context(), &["\"scan\""]);
    user.past(40).typed("never edit generated files by hand");
    assert_has(chat.slash("reflect", "--scan-history --days 90").context(), &["generated files"]);
}

#[test]
fn a_long_queue_comes_in_pages_under_the_hosts_cap() {
    let user = User::default();
    let mut past = user.past(0);
    (0..300).for_each(|number| _ = past.typed(&format!("always use tool{number} for that kind of job, never make")));
    let chat = user.chat();
    let (mut answer, mut seen) = (chat.slash("reflect", "--scan-history"), 0);
    while answer.context().contains("always use") {
        assert!(answer.context().encode_utf16().count() < 10_000);
        seen += answer.context().matches("always use").count();
        answer = chat.decide(json!({"drop": "rest"}), "Clear");
    }
    assert_eq!((seen, user.captured().len()), (300, 0));
}

#[test]
fn a_dry_run_cannot_change_anything() {
    let user = after_saying(&["use pnpm not npm"]);
    let chat = user.chat();
    assert_has(chat.slash("reflect", "--dry-run").context(), &["Dry run", "pnpm"]);
    assert_has(chat.propose(keep_pnpm(&user)).reason(), &["dry run"]);
    chat.say("fine, keep it");
    assert_eq!(chat.propose(keep_pnpm(&user)).decision(), "");
}

#[test]
fn exact_commands_need_no_model() {
    let user = after_saying(&["use pnpm not npm"]);
    let chat = user.chat();
    assert_has(chat.slash("view-queue", "").reply(), &["1 candidate", "use pnpm not npm"]);
    assert_has(chat.slash("reflect", "--review").reply(), &["%", "today"]);
    assert_has(chat.slash("reflect", "--targets").reply(), &["~/.claude/CLAUDE.md", "  CLAUDE.md"]);
    assert_has(chat.slash("reflect", "--bogus $(touch x) it's").reply(), &["--bogus"]);
    assert_has(chat.slash("skip-reflect", "").reply(), &["Clear 1 candidate"]);
    assert_has(chat.slash("reflect", "--scan-history").reply(), &["Nothing to review"]);
    assert!(user.captured().is_empty() && !user.project.join("x").exists());
}

#[test]
fn enforce_adds_checks_to_lines_without_repeating_them_and_shows_the_replay() {
    let user = User::default();
    user.write("CLAUDE.md", "# Rules\n\n- Never run `npm install`; use pnpm.\n");
    user.write(".claude/rules/db.md", "---\npaths: db/**\n---\nNever edit migrations.\n");
    user.past(1).ran("cd web && npm install left-pad").ran("ls");
    let chat = user.chat();
    assert_has(
        chat.slash("reflect", "--enforce").context(),
        &["CLAUDE.md:3 Never run `npm install`", ".claude/rules/db.md:4 Never edit"],
    );
    let proposal = |text| json!({"keep": {"id": "npm", "text": text, "checks": [{"command": {"program": "npm"}, "action": "deny", "breaks": "npm i"}]}});
    assert_has(chat.propose(proposal("Use pnpm.")).reason(), &["word for word"]);
    let asked = chat.propose(proposal("Never run npm install; use pnpm."));
    assert_has(asked.question(), &["Deny `npm`", "fired 1 time in 2 past tool calls", "npm install left-pad"]);
    chat.answer(&asked, "Keep here");
    assert_eq!((user.chat().start().context(), chat.before_bash("npm i").decision()), ("", "deny"));
    assert_lacks(chat.slash("reflect", "--enforce").context(), &["CLAUDE.md:3"]);
}
