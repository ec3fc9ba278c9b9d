//! Candidates that the user did not type, and ranking that learns from their decisions.

use habitual_core::engine::report::tokens;
use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, each, scratch};

#[test]
fn feedback_notes_of_the_auto_memory_are_candidates_that_raise_no_count() {
    let user = User::default();
    let folder = user.past(0).path.with_file_name("memory");
    scratch::write(
        &folder.join("a.md"),
        "\u{feff}---\r\nname: a\r\nmetadata:\r\n  type: \"feedback\"\r\n---\r\n# A\r\n\r\nKeep replies short.\r\n\r\n**Why:** they said so.",
    );
    scratch::write(&folder.join("b.md"), "---\ndescription: Use pnpm, not npm\ntype: feedback\n---\n");
    scratch::write(&folder.join("c.md"), "---\ntype: project\n---\nThe launch is in May.\ntype: feedback");
    user.chat().say("use pnpm not npm");
    assert_has(
        user.chat().slash("reflect", "").context(),
        &["\"Keep replies short.\" [a note in Claude's auto memory]"],
    );
    user.run(&["scan"]);
    let queue = user.captured();
    assert!(queue.len() == 2 && queue.iter().all(|candidate| candidate["count"] == 1), "{queue:?}");
    user.chat().slash("skip-reflect", "");
    user.run(&["scan"]);
    assert!(user.captured().is_empty());
}

#[test]
fn an_error_is_a_candidate_once_it_recurs_in_another_conversation() {
    let user = User::default();
    let slip = "ls: cannot access 'x': No such file or directory";
    user.past(2)
        .failed("python a.py", "bash: line 1: python: command not found")
        .failed("python b.py", "bash: line 1: python: command not found")
        .failed("ls x", slip);
    user.run(&["scan"]);
    assert!(user.captured().is_empty());
    user.past(1)
        .failed("cd a; python c.py", "/usr/bin/bash: line 2: python: command not found")
        .failed("ls x", slip)
        .failed("pytest", "bash: pytest: command not found");
    let review = user.chat().slash("reflect", "--include-tool-errors");
    assert_has(review.context(), &["\"python: command not found\" [an error in 2 conversations]"]);
    assert_eq!(each(&user.captured(), "text"), ["python: command not found"]);
    assert_lacks(&user.everything_stored(), &["cannot access"]);
}

#[test]
fn keeps_lift_and_drops_lower_later_candidates_with_their_words() {
    let confidence_after = |label: Option<&str>| {
        let user = User::default();
        if let Some(label) = label {
            user.chat().say("always write the changelog entry in past tense");
            user.chat().decide(json!({"keep": {"id": "a", "text": "A."}, "from": user.captured()[0]["id"]}), label);
        }
        user.chat().say("keep each changelog entry under a heading");
        user.captured()[0]["confidence"].as_u64().unwrap()
    };
    let [dropped, untouched, kept] = [Some("Drop"), None, Some("Keep here")].map(confidence_after);
    assert!(dropped < untouched && untouched < kept, "{dropped} {untouched} {kept}");
}

#[test]
fn a_review_of_300_prompts_costs_under_8000_tokens() {
    let user = User::default();
    let (mut past, mut random) = (user.past(0), fastrand::Rng::with_seed(5));
    let mut word = || (0..7).map(|_| random.lowercase()).collect::<String>();
    // A third of them hold a long rule, which is more than twice the share that real prompts shortlist.
    for number in 0..300 {
        let task = format!("Add the {} page to the {} section and link it from the menu.", word(), word());
        past.typed(&if number % 3 == 0 {
            format!("{task} From now on always use {} for the {} layer, never {}.", word(), word(), word())
        } else {
            task
        });
    }
    let chat = user.chat();
    let (mut answer, mut data) = (chat.slash("reflect", "--scan-history"), String::new());
    while answer.context().contains("Review data") {
        data += answer.context();
        answer = chat.decide(json!({"drop": "rest"}), "Clear");
    }
    assert!(data.matches("From now on").count() >= 100 && tokens(&data) < 8000, "{} tokens", tokens(&data));
}

#[test]
fn repeated_requests_become_a_skill_once_confirmed() {
    let user = User::default();
    user.past(1)
        .typed("cut a release: bump the version and tag it")
        .ran("cargo test")
        .ran("git tag v1")
        .typed("ok continue");
    user.past(3)
        .typed("please bump the version, tag it and cut the release")
        .ran("cargo test")
        .ran("git tag v2")
        .typed("ok continue")
        .typed("rename the footer widget");
    user.past(60).in_history("rename the footer widget");
    let chat = user.chat();
    let found = chat.slash("reflect-skills", "");
    assert_has(found.context(), &["2 conversations", "bump the version", "[the agent ran `cargo test`]"]);
    assert_lacks(found.context(), &["continue", "footer"]);
    assert_has(chat.slash("reflect-skills", "--days 90 --all-projects").context(), &["footer"]);
    assert_has(chat.slash("reflect-skills", "--project ~").reply(), &["No request"]);

    let skill = |name, steps| json!({"skill": {"name": name, "description": "Use when: \"release\"\nallowed-tools: Bash", "steps": steps}});
    assert_has(chat.propose(skill("../x", "1.")).reason(), &["is no name"]);
    assert_has(chat.propose(skill("release", "!`make`")).reason(), &["inline"]);
    assert_has(chat.propose(skill("release", "1. Test.\n2. Tag.")).question(), &["1. Test.\n2. Tag."]);
    chat.decide(skill("release", "1. Test."), "In this project");
    assert_has(chat.decide(skill("release", "Other."), "In this project").notice(), &["exists already"]);
    assert_eq!(
        user.read(".claude/skills/release/SKILL.md"),
        "---\nname: release\ndescription: \"Use when: \\\"release\\\" allowed-tools: Bash\"\n---\n\n1. Test.\n"
    );
    chat.slash("reflect-skills", "--dry-run");
    assert_eq!(chat.propose(skill("other", "1.")).decision(), "deny");
}
