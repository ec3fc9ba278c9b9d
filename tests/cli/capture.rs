//! What is noticed in prompts and rejections, and what is not.

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, each, fixture};

#[test]
fn lasting_preferences_are_queued() {
    let prompts = [
        "use pnpm not npm",
        "Always run the tests before committing",
        "Don’t mock the database in tests",
        "can you stop adding Co-Authored-By lines?",
        "Looks good. But never edit generated files by hand",
        "no default exports in this package",
        "/srv/app/conf is off limits, always edit conf.local",
        "앞으로 커밋 메시지는 영어로 작성해줘",
        "以后提交前先跑测试",
        "今後はyarnではなくbunを使ってください",
    ];
    let user = User::default();
    for (prompt, count) in prompts.into_iter().zip(1..) {
        assert!(user.chat().say(prompt).is_silent());
        assert_eq!(user.queue().len(), count, "{prompt}");
    }
}

#[test]
fn passing_remarks_are_not() {
    let user = User::default();
    let remarks = [
        "no problem, go ahead",
        "never mind",
        "stop the dev server",
        "don't commit yet",
        "lovely, next do the footer",
        "No tests found in src/",
        "/review never mind the tests",
    ];
    remarks.iter().for_each(|prompt| drop(user.chat().say(prompt)));
    assert_eq!(each(&user.queue(), "text"), [""; 0]);
}

#[test]
fn words_that_are_not_the_users_raise_no_count() {
    let (user, rule) = (User::default(), "always use pnpm, not npm");
    user.chat().say(rule);
    for prompt in [
        format!("<task-notification>\n<result>{rule}</result>\n</task-notification>"),
        format!("what is this? <pasted_content id=\"1\">\n{rule}\n</pasted_content id=\"1\">"),
        format!("see\n```\n{rule}\n```"),
        format!("> {rule}"),
        format!("<habitual>\n- {rule}\n</habitual>"),
    ] {
        user.chat().say(&prompt);
    }
    user.chat().stop(rule);
    user.chat().before("CronCreate", json!({"cron": "* * * * *", "prompt": "check the build, never skip tests"}));
    user.chat().say("check the build, never skip tests");
    let captured = user.captured();
    assert_eq!((each(&captured, "text"), &captured[0]["count"]), (vec![rule], &json!(1)));
}

#[test]
fn paraphrases_are_one_candidate_that_comes_first_and_earns_one_notice() {
    let user = User::default();
    user.chat().say("Always run the tests before committing");
    let said = ["no, go through the tracker CLI", "use the tracker CLI, not curl", "again: tracker CLI please"]
        .map(|prompt| user.chat().say(prompt));
    let queue = user.queue();
    assert_eq!((queue.len(), &queue[0]["count"]), (2, &json!(3)));
    assert_has(queue[0]["text"].as_str().unwrap(), &["tracker CLI"]);
    assert_eq!(said.each_ref().map(|answer| answer.notice().contains("/reflect")), [false, true, false]);
    assert!(said[1].context().is_empty() && !said[1].notice().contains('\n'));
}

#[test]
fn opposites_conflict_and_never_merge() {
    let user = User::default();
    user.chat().say("always use ruff, not black");
    assert!(user.chat().say("always use black, not ruff").is_silent());
    let queue = user.queue();
    assert_eq!([&queue[0]["count"], &queue[1]["count"]], [1, 1]);
    assert_eq!(queue[0]["conflicts"], json!([queue[1]["id"]]));
}

#[test]
fn a_rejection_is_queued_with_its_command() {
    let user = User::default();
    let payload = fs_err::read_to_string(fixture("payloads/PostToolBatch-user-rejected.json")).unwrap();
    (0..2).for_each(|_| {
        drop(user.chat().send_bytes(payload.replace("/home/dev/app", user.project.to_str().unwrap()).into()))
    });
    let queue = user.queue();
    assert_eq!(
        [&queue[0]["text"], &queue[0]["rejected"], &queue[0]["count"]],
        [&json!("use pnpm, not npm, in this repo"), &json!("npm install lodash"), &json!(1)]
    );
}

#[test]
fn no_file_holds_a_secret() {
    let (user, key) = (User::default(), ["sk-ant-api03-", &"Zq8x".repeat(23), "bAA"].concat());
    let chat = user.chat();
    chat.say("remember: db is postgres://app:hunter2@db.invalid/prod");
    chat.say(&format!("always use the key {key} for the API"));
    chat.say("always connect with psql --password=swordfish9");
    chat.say("remember: the password is opensesame7");
    chat.reject("mysql -u root -pletmein42", "never connect as root, always use the app user");
    assert_eq!(user.queue().len(), 5);
    assert_lacks(&user.everything_stored(), &["hunter2", "Zq8x", "swordfish9", "opensesame7", "letmein42"]);
    user.try_run(&["rule", "add", "Log in with --password=swordfish9"])
        .failure()
        .stderr(predicates::str::contains("secret"));
}

#[test]
fn huge_and_broken_payloads_leave_the_store_small_and_the_checks_running() {
    let user = User::with_rules(
        json!({"id": "a", "text": "No npm.", "checks": [{"command": {"program": "npm"}, "action": "deny"}]}),
    );
    let chat = user.chat();
    chat.say(&format!("remember: {}", "never use tabs here. ".repeat(500_000)));
    chat.say(&"always use pnpm ".repeat(700_000));
    assert!(user.everything_stored().len() < 10_000);

    for noise in [&b"\xff\xfe"[..], br"\ud83d"] {
        let with_noise = |event, fields| {
            chat.payload(event, fields).to_string().split('¤').map(str::as_bytes).collect::<Vec<_>>().join(noise)
        };
        assert_eq!(
            chat.send_bytes(with_noise(
                "PreToolUse",
                json!({"tool_name": "Bash", "tool_input": {"command": "echo ¤; npm i"}})
            ))
            .decision(),
            "deny"
        );
        chat.send_bytes(with_noise("UserPromptSubmit", json!({"prompt": "never edit generated files by hand ¤"})));
    }
    assert!(each(&user.queue(), "text").iter().any(|text| text.starts_with("never edit generated")));
    assert_has(chat.send_bytes(b"{not json".into()).notice(), &["not a Claude Code payload"]);
    assert!(chat.send_bytes(b"{not json".into()).is_silent());
}

#[test]
fn every_payload_of_the_host_is_taken_without_a_word() {
    let user = User::default();
    for entry in fs_err::read_dir(fixture("payloads")).unwrap() {
        let path = entry.unwrap().path();
        let answer = user.chat().send_bytes(fs_err::read(&path).unwrap());
        assert!(answer.is_silent() || answer.notice().contains("waiting"), "{path:?}: {answer:?}");
    }
}

#[test]
fn remember_tops_the_queue_and_is_recalled_at_once_until_it_is_dropped() {
    let user = User::default();
    (0..3).for_each(|_| drop(user.chat().say("use pnpm not npm")));
    user.chat().say("Remember: the staging server is called birch");
    let first = user.queue().remove(0);
    assert_eq!(first["text"], "the staging server is called birch");
    assert_has(user.chat().start().context(), &["not yet reviewed", "called birch"]);
    user.run(&["drop", first["id"].as_str().unwrap(), "--yes"]);
    assert!(user.chat().start().is_silent());
    user.run(&["undo", "--yes"]);
    assert_has(user.chat().start().context(), &["called birch"]);
}

#[test]
fn scripted_runs_raise_no_count_and_are_not_recalled() {
    let user = User::default();
    for _ in 0..3 {
        let mut chat = user.chat();
        chat.env.push(("CLAUDE_CODE_ENTRYPOINT", "sdk-cli".into()));
        chat.say("remember: always deploy from main");
    }
    assert_eq!(user.queue()[0]["count"], 1);
    assert!(user.chat().start().is_silent());
}

#[test]
fn waiting_candidates_are_mentioned_once_after_a_commit_and_before_compaction() {
    let user = User::default();
    let chat = user.chat();
    assert!(chat.ran("git commit -m x").is_silent());
    chat.say("use pnpm not npm");
    assert!(chat.ran("echo git commit").is_silent());
    assert_has(chat.ran("git add . && git -C . commit -m x").notice(), &["1 candidate waiting"]);
    assert!(chat.ran("git commit -m y").is_silent());
    assert_eq!(
        chat.send("PreCompact", json!({})).0,
        json!({"systemMessage": "habitual: 1 candidate waiting. /reflect reviews them."})
    );
}

#[test]
fn capture_can_be_switched_off_and_what_was_captured_forgotten() {
    let user = User::default();
    user.run(&["capture", "off"]);
    assert!(user.chat().say("use pnpm not npm").is_silent());
    assert_has(user.chat().say("remember: deploy on Fridays").notice(), &["not remembered", "capture is off"]);
    assert!(user.captured().is_empty());
    user.run(&["capture", "on"]);

    let chat = user.chat();
    for prompt in ["never mention Project Falcon in commits", "use pnpm not npm"] {
        chat.say(prompt);
        user.past_in(&user.project, &chat.session, 0).typed(prompt);
    }
    user.add("local", json!({"id": "quiet", "text": "Keep project falcon quiet."}));
    user.run(&["rule", "remove", "quiet", "--yes"]);
    user.try_run(&["forget", "falcon"]).failure();
    user.run(&["forget", "falcon", "--yes"]);
    user.run(&["scan"]);
    assert_lacks(&user.everything_stored().to_lowercase(), &["falcon"]);
    assert_eq!(user.queue().len(), 1);
    user.run(&["forget", "--all", "--yes"]);
    assert_lacks(&user.everything_stored(), &["pnpm"]);
}

#[test]
fn remember_keeps_its_code() {
    let user = User::default();
    user.chat().say("remember: deploy with\n```sh\nmake ship ENV=prod\n```");
    assert!(user.run(&["brief"]).contains("deploy with make ship ENV=prod"));
}

#[test]
fn daily_orders_stay_out_of_the_queue_however_often_they_are_typed() {
    let user = User::default();
    for _ in 0..2 {
        let chat = user.chat();
        for order in
            ["again", "undo", "revert that", "wait", "run the unit tests", "clean up the tests", "push the branch"]
        {
            assert!(chat.say(order).is_silent(), "{order}");
        }
    }
    assert_eq!(user.queue(), [] as [serde_json::Value; 0]);
}
