//! Reading past conversations.

use serde_json::json;

use crate::support::{User, assert_has, each, fixture, list, scratch};

#[test]
fn the_hosts_own_files_yield_what_was_typed_and_nothing_else() {
    let user = User::default();
    let copy = |from: &str, to: &str| {
        let text =
            fs_err::read_to_string(fixture(from)).unwrap().replace("/home/dev/app", user.project.to_str().unwrap());
        scratch::write(&user.config.join(to), &text);
    };
    for name in ["hooks-paste-scheduled", "print-tools-agent", "reject-interrupt-slash-compact"] {
        copy(&format!("transcripts/{name}.jsonl"), &format!("projects/app/{name}.jsonl"));
    }
    copy("transcripts/subagents/agent-explore.jsonl", "projects/app/print-tools-agent/subagents/agent-a.jsonl");
    copy("history.jsonl", "history.jsonl");
    user.run(&["scan"]);
    let captured = user.captured();
    let texts = each(&captured, "text");
    for typed in [
        "use pnpm, not npm, in this repo",
        "no, never delete build, run make clean instead",
        "actually, use const not var",
    ] {
        assert!(texts.contains(&typed), "{texts:?}");
    }
    assert!(
        !texts
            .iter()
            .any(|text| ["skip tests", "do not retry", "Never edit files"].iter().any(|part| text.contains(part))),
        "{texts:?}"
    );
    assert!(captured.iter().all(|candidate| candidate["count"] == 1), "{captured:#?}");
    assert!(captured.iter().any(|candidate| candidate["rejected"] == "npm install lodash"));
}

#[test]
fn a_message_counts_once_however_it_is_seen() {
    let (user, text) = (User::default(), "use pnpm not npm");
    let chat = user.chat();
    let mut past = user.past_in(&user.project, &chat.session, 0);
    for _ in 0..2 {
        chat.say(text);
        past.typed(text).in_history(text);
    }
    let forked = fs_err::read_to_string(&past.path).unwrap().replace(&chat.session, "fork");
    scratch::write(&past.path.with_file_name("fork.jsonl"), &forked);
    for args in [&["scan", "--days", "1"][..], &["scan"], &["scan", "--all-projects"]] {
        user.run(args);
        assert_eq!([&user.queue()[0]["count"], &user.queue()[0]["conversations"]], [2, 1]);
    }
}

#[test]
fn a_scan_goes_on_where_the_last_one_stopped() {
    let user = User::default();
    let mut past = user.past(1);
    past.typed("use pnpm not npm");
    assert_eq!(user.json(&["scan", "--dry-run"])["found"], 1);
    assert!(user.captured().is_empty());
    assert_eq!(user.json(&["scan"])["prompts"], 1);
    assert_eq!(user.json(&["scan"])["bytes"], 0);

    past.typed("never edit generated files by hand");
    let whole = fs_err::read_to_string(&past.path).unwrap();
    scratch::write(&past.path, &whole[..whole.len() - 20]);
    assert_eq!(user.json(&["scan"])["prompts"], 0);
    scratch::write(&past.path, whole.trim_end());
    assert_eq!(user.json(&["scan"])["prompts"], 1);
    assert_eq!(user.queue().len(), 2);
}

#[test]
fn days_limit_a_scan_and_a_wider_one_catches_up() {
    let user = User::default();
    user.past(2).typed("use pnpm not npm");
    user.past(50).in_history("never edit generated files by hand");
    user.run(&["scan", "--days", "7"]);
    assert_eq!(user.captured().len(), 1);
    user.run(&["scan"]);
    assert_eq!(user.captured().len(), 2);
}

#[test]
fn older_transcripts_spaced_json_and_bad_lines_are_read() {
    let user = User::default();
    let mut past = user.past(1);
    past.record(json!({"type": "summary", "summary": "always use yarn"}));
    past.record(json!({"type": "user", "isMeta": true, "message": {"role": "user", "content": "always use bun"}}));
    past.record(json!({"type": "user", "message": {"role": "user", "content": [{"type": "text", "text": "use pnpm not npm ¤"}]}}));
    let text = fs_err::read_to_string(&past.path)
        .unwrap()
        .replace("\":", "\": ")
        .replace('¤', "\\ud83d")
        .replace('\n', "\r\n");
    scratch::write(&past.path, &format!("{{\"user\": broken\n{text}"));
    user.run(&["scan"]);
    assert_eq!(each(&user.captured(), "text"), ["use pnpm not npm \u{fffd}"]);
}

#[test]
fn the_first_scan_shows_what_is_repeated_in_every_project() {
    let user = User::default();
    let other = user.home.join("other");
    fs_err::create_dir(&other).unwrap();
    (1..4).for_each(|days| _ = user.past(days).typed("no, use pnpm not npm"));
    user.past_in(&other, "s", 1).in_history("never edit generated files by hand");
    assert_has(
        &user.run(&["scan", "--all-projects"]),
        &["3×  no, use pnpm not npm  (app)", "generated files by hand  (other)", "/reflect"],
    );
    assert_eq!(list(user.json_in(&other, &["queue"])).len(), 1);
}

#[test]
fn confidence_decays_and_the_shortlist_expires_but_remember_does_not() {
    let user = User::default();
    user.past(0).typed("always use alpha, not beta");
    user.past(90).typed("always use gamma, not delta");
    user.past(900).typed("always use omega, not sigma").typed("remember: deploy on Fridays");
    user.run(&["scan"]);
    let captured = user.captured();
    let confidence = |index: usize| captured[index]["confidence"].as_f64().unwrap();
    assert_eq!((confidence(0), (confidence(2) / confidence(1) * 10.0).round()), (100.0, 7.0));
    assert_eq!(captured[3]["status"], "shortlist");

    let this_year = chrono::Utc::now().format("\"stored\":\"%Y").to_string();
    for path in ["said.jsonl", "remembered.jsonl"].map(|name| user.stored_file(name)) {
        scratch::write(&path, &fs_err::read_to_string(&path).unwrap().replace(&this_year, "\"stored\":\"2020"));
    }
    user.chat().start();
    assert_eq!(user.captured().len(), 3);
    assert!(!user.everything_stored().contains("omega"));
}
