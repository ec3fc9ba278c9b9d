//! Habits: what is learned, what the model is told of it, and what waits for the user.

mod commands;
mod project;
mod recoveries;

use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, each, list, scratch};

fn brief_after_analysis(user: &User) -> String {
    user.run(&["habits", "analyze"]);
    user.chat().start().context().into()
}

fn web_project(user: &User) {
    user.write("package.json", r#"{"dependencies": {"react": "19"}, "devDependencies": {"vitest": "3"}}"#);
    user.write("pnpm-lock.yaml", "");
    user.write(".prettierrc", "# Quotes & semicolons\nsingleQuote: true\nsemi: false\n");
    (0..4).for_each(|number| user.write(&format!("src/{number}.ts"), "if (a) {\n  b()\n}\n"));
}

/// A month in a web project, in English, and in a Python one, in Korean.
fn month(user: &User) -> std::path::PathBuf {
    web_project(user);
    for number in 0..10 {
        ["api/schema.json", "src/client.ts", "src/client.test.ts"]
            .iter()
            .for_each(|path| user.write(path, &number.to_string()));
        user.commit_all(&user.project);
    }
    let api = user.home.join("api");
    scratch::write(
        &api.join("pyproject.toml"),
        "[project]\ndependencies = [\"fastapi[all]>=0.1\"]\n[tool.ruff.format]\nquote-style = \"single\"\n",
    );
    ["uv.lock", "main.py"].iter().for_each(|name| scratch::write(&api.join(name), ""));
    for day in (0..30).step_by(2) {
        let mut web = user.past(day);
        web.typed("fix the crash in the cart")
            .call("Read", json!({"file_path": "a"}), None)
            .edited("src/0.ts")
            .ran("npm test")
            .typed("why did it happen?");
        web.typed(if day < 6 { "that's too complicated" } else { "ok" })
            .typed("commit it")
            .ran("pnpm run lint && pnpm run build")
            .ran("git commit -am x");
        user.past_in(&api, &format!("api-{day}"), day).typed("테스트 추가해줘").edited("main.py").typed(if day < 4 {
            "너무 길어, 짧게"
        } else {
            "좋아"
        });
    }
    api
}

#[test]
fn a_month_in_two_projects_gives_each_its_own_habits() {
    let user = User::default();
    let api = month(&user);
    let brief = brief_after_analysis(&user);
    assert_has(
        &brief,
        &[
            "Stack: TypeScript, React, pnpm, Vitest.",
            "JS/TS style: 2-space indent, single quotes, no semicolons",
            "10 of the last 10 commits",
            "api/schema.json with src/client",
        ],
    );
    assert_lacks(&brief, &[" npm", "Python", "simplest"]);
    assert!(brief.len() < 630);
    let status = user.json(&["habits", "status"]);
    assert_eq!(
        [&status["conversations"], &status["file_types"], &status["tool_sequences"][0]["name"]],
        [&json!(15), &json!([{"name": "ts", "count": 15}]), &json!("read → edit → test")]
    );
    assert_has(
        &user.run(&["queue"]),
        &[
            "simplest solution",
            "After debugging, explain the cause",
            "Run `pnpm run lint` before committing",
            "repeated 15 times",
        ],
    );

    let python = user.json_in(&api, &["habits", "analyze"]);
    assert_eq!(python["stack"], json!({"languages": ["Python"], "frameworks": ["FastAPI"], "tools": ["uv", "Ruff"]}));
    assert_eq!(
        [&python["style"][0]["value"], &python["categories"]],
        [&json!("single quotes"), &json!([{"name": "testing", "count": 15}])]
    );
    assert_eq!(each(&list(user.json_in(&api, &["queue"])), "text"), ["Keep replies brief."]);
}

#[test]
fn a_second_analysis_changes_nothing_and_one_that_was_killed_is_caught_up() {
    let user = User::default();
    month(&user);
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..15 {
        let mut child = user.binary().args(["habits", "analyze"]).stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(random.u64(..120)));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let (first, stored) = (user.json(&["habits", "analyze"]), user.everything_stored());
    assert_eq!((user.json(&["habits", "analyze"]), user.everything_stored()), (first.clone(), stored));
    // As if it had been killed just before its last write.
    fs_err::remove_file(user.stored_file("digests.json")).unwrap();
    assert_eq!(user.json(&["habits", "analyze"]), first);
    assert_eq!([&first["conversations"], &first["corrections"][0]["count"]], [15, 3]);
    assert!(user.queue().iter().all(|candidate| candidate["count"] == 1));
}

#[test]
fn a_conversation_counts_once_and_goes_on_counting_after_its_first_stop() {
    let user = User::default();
    let chat = user.chat();
    let mut past = user.past_in(&user.project, &chat.session, 0);
    for round in 1..=6 {
        chat.say("fix the bug");
        // The first turns are known from the hooks alone.
        (0..[0, 0, 3, 1, 1, 1][round - 1]).for_each(|_| _ = past.typed("fix the bug"));
        chat.stop("Done.");
        chat.send("SessionEnd", json!({}));
    }
    scratch::write(&past.path.with_file_name("fork.jsonl"), &fs_err::read_to_string(&past.path).unwrap());
    assert_eq!(user.json(&["habits", "analyze"])["categories"], json!([{"name": "debugging", "count": 6}]));
    fs_err::remove_dir_all(user.config.join("projects")).unwrap();
    assert_eq!(user.json(&["habits"])["categories"][0]["count"], 6);
}

#[test]
fn what_the_agent_ran_is_not_the_stack_and_what_the_user_said_beats_what_was_inferred() {
    let user = User::default();
    web_project(&user);
    fs_err::rename(user.project.join("pnpm-lock.yaml"), user.project.join("package-lock.json")).unwrap();
    (0..12).for_each(|day| _ = user.past(day).typed("go").ran("npm run lint && git commit -m x"));
    assert_has(&brief_after_analysis(&user), &["npm"]);
    user.chat().say("always use pnpm");
    assert_lacks(&(brief_after_analysis(&user) + &user.run(&["queue"])), &[" npm", "`npm"]);
    user.add("user", json!({"id": "a", "text": "Use double quotes."}));
    assert_has(user.chat().start().context(), &["2-space indent, no semicolons"]);
}

#[test]
fn old_evidence_fades() {
    let user = User::default();
    user.past(300).typed("be brief").typed("too verbose");
    assert_eq!(user.json(&["habits"])["tone"], json!([]));
    user.past(100).typed("be brief");
    assert_eq!(user.json(&["habits"])["tone"][0]["name"], "brief");
}

#[test]
fn a_partner_file_and_a_forgotten_step_are_pointed_out_once() {
    let user = User::default();
    month(&user);
    user.run(&["habits", "analyze"]);
    let chat = user.chat();
    let edit = || {
        chat.after(
            "Edit",
            json!({"file_path": user.project.join("api/schema.json"), "old_string": "a", "new_string": "b"}),
        )
    };
    assert_has(edit().context(), &["changed too in 10 of the last 10"]);
    assert!(edit().is_silent());
    chat.ran("npm test && pnpm run lint && pnpm run build");
    assert_eq!(chat.ran("git commit -m a").context(), "");
    assert_has(
        chat.ran("npm test && pnpm run build && git commit -m b").context(),
        &["`pnpm run lint` ran before 15 of"],
    );
}

#[test]
fn a_habits_evidence_is_kept_fresh_and_a_decision_on_it_stands() {
    let user = User::default();
    let commit = |days: std::ops::Range<_>| {
        days.for_each(|day| _ = user.past(day).typed("go").ran("cargo clippy").edited("a.rs").ran("git commit -m x"));
        user.run(&["habits", "analyze"]);
        let stored = user.everything_stored();
        user.run(&["habits", "analyze"]);
        assert_eq!(user.everything_stored(), stored);
        user.run(&["queue"])
    };
    assert_has(&commit(0..4), &["4 of 4 commits"]);
    assert_has(&commit(4..12), &["12 of 12 commits"]);
    assert_eq!(user.queue().len(), 1);
    user.run(&["drop", user.queue()[0]["id"].as_str().unwrap(), "--yes"]);
    assert_lacks(&commit(12..14), &["clippy"]);
}
