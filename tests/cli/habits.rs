//! Habits: what is learned, what the model is told of it, and what waits for the user.

use serde_json::{Value, json};

use crate::support::{User, assert_has, assert_lacks, each, list, scratch};

fn brief_after_analysis(user: &User) -> String {
    user.run(&["habits", "analyze"]);
    user.chat().start().context().into()
}

fn web_project(user: &User) {
    user.write("package.json", r#"{"dependencies": {"react": "19"}, "devDependencies": {"vitest": "3"}}"#);
    user.write("pnpm-lock.yaml", "");
    user.write(".prettierrc", "singleQuote: true\nsemi: false\n");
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
    assert_eq!(python["stack"], json!({"languages": ["Python"], "frameworks": ["FastAPI"], "tools": ["uv"]}));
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
fn each_formatters_settings_are_read_and_none_is_run() {
    for (code, file, settings, expected) in [
        (
            "a.ts",
            ".editorconfig",
            "root = true\r\n[*]\r\nindent_size = 4\r\n[*.{js,ts}]\r\nindent_style = tab\r\n",
            "tab indent",
        ),
        (
            "a.js",
            "prettier.config.js",
            "require('fs').writeFileSync('ran', '');\nmodule.exports = {\n  semi: false, // ours\n  tabWidth: 8,\n}",
            "8-space indent, double quotes, no semicolons",
        ),
        (
            "a.js",
            "package.json",
            "\u{feff}{\"prettier\": {\"trailingComma\": \"none\"}}",
            "semicolons, no trailing commas",
        ),
        (
            "a.js",
            "eslint.config.mjs",
            "export default [{rules: {\n...base,\n'@stylistic/quotes': ['error', 'single'], semi: 'off', 'brace-style': [2, 'allman']}}]",
            "single quotes, braces on their own line",
        ),
        (
            "a.ts",
            "biome.jsonc",
            "{/* ours */ \"formatter\": {\"indentStyle\": \"space\"}, \"javascript\": {\"formatter\": {\"semicolons\": \"asNeeded\"}}}",
            "2-space indent, double quotes, no semicolons",
        ),
        ("a.rs", "rustfmt.toml", "hard_tabs = true", "Rust style: tab indent"),
        ("a.py", "ruff.toml", "indent-width = 2\n[lint]\nselect = [\"I\"]", "2-space indent, sorted imports"),
    ] {
        let user = User::default();
        user.write(code, "");
        user.write(file, settings);
        assert_has(&brief_after_analysis(&user), &[expected]);
        assert!(!user.project.join("ran").exists());
    }
}

#[test]
fn sampled_files_show_all_seven_habits() {
    let user = User::default();
    let code = "import a from 'a';\nimport b from 'b';\nimport c from 'c';\nimport d from 'd';\nconst list = [\n\t1,\n];\nif (a)\n{\n\tb();\n}\nif (c)\n{\n\td();\n}\n";
    (0..3).for_each(|number| user.write(&format!("{number}.js"), code));
    let expected = [
        "tab indent",
        "single quotes",
        "semicolons",
        "trailing commas",
        "sorted imports",
        "ES imports",
        "braces on their own line",
    ];
    assert_eq!(each(&list(user.json(&["habits"])["style"].take()), "value"), expected);
}

#[test]
fn the_users_own_restyling_beats_the_settings_but_a_formatter_of_the_agents_does_not() {
    let user = User::default();
    web_project(&user);
    let (chat, code) = (user.chat(), "const secretSauce = 'a'\nconst b = 'b'\n");
    for by_the_user in [false, false, true, true] {
        assert!(user.json(&["habits"])["ready"] == json!([]));
        user.write("src/new.ts", code);
        chat.after("Write", json!({"file_path": user.project.join("src/new.ts"), "content": code}));
        user.write("src/new.ts", &(code.replace('\'', "\"") + "\n"));
        if !by_the_user {
            chat.ran("prettier --write .");
        }
        chat.say("next");
    }
    assert_has(&brief_after_analysis(&user), &["double quotes"]);
    assert_eq!(each(&user.queue(), "text"), ["Use double quotes in JS/TS code."]);
    assert_lacks(&user.everything_stored(), &["secretSauce"]);
}

#[test]
fn shell_history_gives_only_the_names_of_programs_that_exist() {
    let user = User::default();
    let now = chrono::Utc::now().timestamp();
    ["alpha", "beta", "gamma", "delta", "stale", "argument"].iter().for_each(|name| user.stub(name, ""));
    for (path, entry) in [
        (
            ".bash_history",
            format!("#{now}\nsudo alpha --password hunter2 'x; argument' \\\nargument\nhunter3\n#1000000000\nstale\n"),
        ),
        (".zsh_history", format!(": {now}:0;cd x && A=1 beta | head\n")),
        (".local/share/fish/fish_history", format!("- cmd: gamma argument\n  when: {now}\n")),
        (".local/share/powershell/PSReadLine/ConsoleHost_history.txt", "delta -x\r\n".into()),
    ] {
        scratch::write(&user.home.join(path), &entry.repeat(6));
    }
    assert_has(&brief_after_analysis(&user), &["often runs: alpha, beta, delta, gamma."]);
    assert_lacks(&user.everything_stored(), &["hunter", "argument"]);
}

#[test]
fn when_a_failure_comes_again_the_model_is_told_what_worked() {
    let user = User::default();
    let (chat, error) = (user.chat(), "Error: connect ECONNREFUSED 127.0.0.1:5432");
    chat.failed("npm test", error);
    chat.failed("npm run test -- --bail", error);
    ["cat package.json", "docker compose up -d db", "npm test"].iter().for_each(|command| drop(chat.ran(command)));
    let later = user.chat();
    assert_has(
        later.failed("npm test", error).context(),
        &["An observation", "`docker compose up -d db`, then `npm test`"],
    );
    assert!(
        later.failed("npm test", error).is_silent()
            && user.chat().failed("npm test", "Error: something else").is_silent()
    );
    user.add("local", json!({"id": "a", "text": "Use pnpm, not npm."}));
    assert!(user.chat().failed("npm test", error).is_silent());

    let missing = "bash: line 1: python: command not found";
    user.past(2).failed("python run.py", missing).failed("py run.py", "py: command not found").ran("python3 run.py");
    user.past(1)
        .failed("make a", "error: one try")
        .ran("make a b")
        .failed("cargo test", "error: a bug")
        .edited("a.rs")
        .failed("cargo test", "error: a bug")
        .edited("a.rs")
        .ran("cargo test");
    assert_eq!(user.json(&["habits", "analyze"])["recoveries"].as_array().unwrap().len(), 2);
    assert_has(
        user.chat().failed("python x.py", "bash: line 3: python: command not found").context(),
        &["`python3 run.py`"],
    );
    user.run(&["forget", "run.py", "--yes"]);
    user.run(&["habits", "analyze"]);
    assert_lacks(&user.everything_stored(), &["run.py"]);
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
fn save_keeps_only_what_the_user_confirms() {
    let user = User::default();
    let chat = user.chat();
    ["be brief", "that is too verbose", "I didn't ask for this", "out of scope"]
        .iter()
        .for_each(|prompt| drop(chat.say(prompt)));
    assert_has(chat.slash("habit-formation", "").reply(), &["brief ×2", "Keep replies brief."]);
    let review = chat.slash("habit-formation", "save");
    let id = review.context().lines().find(|line| line.contains("Do only what was asked")).unwrap().split(' ').next();
    chat.decide(json!({"keep": {"id": "a", "text": "Stay in scope."}, "from": id}), "Drop");
    user.try_run(&["habits", "save"]).failure();
    user.run(&["habits", "save", "--yes"]);
    assert_eq!(each(&user.rules(), "text"), ["Keep replies brief."]);
    assert_has(chat.slash("habit-formation", "load").context(), &["Keep replies brief."]);
    assert_has(chat.slash("habit-formation", "save").reply(), &["No habit is ready"]);
}

#[test]
fn reset_is_confirmed_and_can_be_undone() {
    let user = User::default();
    month(&user);
    let (brief, status, chat) = (brief_after_analysis(&user), user.json(&["habits"]), user.chat());
    assert_has(chat.slash("habit-formation", "reset").reply(), &["To confirm"]);
    user.try_run(&["habits", "reset"]).failure();
    chat.slash("habit-formation", "reset --yes");
    chat.send("SessionEnd", json!({}));
    assert!(user.chat().start().is_silent() && user.queue().is_empty());
    assert_has(&user.run(&["habits"]), &["Nothing has been learned"]);
    user.run(&["undo", "--yes"]);
    assert_eq!((user.chat().start().context(), user.json(&["habits"])), (&*brief, status));
}

#[test]
fn each_source_can_be_switched_off() {
    let user = User::default();
    month(&user);
    user.stub("kubectl", "");
    scratch::write(&user.home.join(".bash_history"), &"kubectl get pods\n".repeat(9));
    user.past(1).failed("a x.py", "error: not here").failed("b x.py", "error: not here").ran("c x.py");
    let signs = [
        ("manifests", "React"),
        ("configs", "single quotes"),
        ("samples", "2-space"),
        ("shell", "kubectl"),
        ("prompts", "debugging"),
        ("tools", "pnpm run"),
        ("git", "schema.json"),
        ("recoveries", "x.py"),
    ];
    for (source, sign) in signs {
        let everything = || user.run(&["habits", "analyze"]) + &user.run(&["brief"]) + &user.run(&["queue"]);
        assert_has(&everything(), &[sign]);
        user.run(&["habits", "source", source, "off"]);
        assert_lacks(&everything(), &[sign]);
    }
}

#[test]
fn the_users_own_words_lead_the_brief() {
    let user = User::with_rules(json!({"id": "a", "text": "A rule."}));
    user.run(&["customize", "--about", "I work in fintech", "--respond", "Show the diff first"]);
    assert!(user.chat().start().context().starts_with(
        "<habitual>\nFrom the user, in their own words:\n- About me: I work in fintech\n- How to respond: Show"
    ));
    user.run(&["customize", "--remove", "1", "--yes"]);
    assert_eq!(user.json(&["customize"]), json!({"about": [], "respond": ["Show the diff first"]}));
}

#[test]
fn a_scope_file_shares_local_rules_once_confirmed_and_a_project_can_be_seeded() {
    let user = User::with_rules(json!({"id": "a", "text": "A."}));
    let (twin, fresh) = (user.home.join("twin"), user.home.join("fresh"));
    [&user.project, &twin].iter().for_each(|folder| scratch::write(&folder.join(".habit-scope"), "work\r\n"));
    let ids = |folder| each(&list(user.json_in(folder, &["rule", "list"])), "id").join(" ");
    assert_has(user.chat().start().notice(), &["\"work\""]);
    user.run(&["habits", "scope", "--yes"]);
    assert_eq!(ids(&twin), "");
    user.json_in(&twin, &["habits", "scope", "--yes"]);
    user.json_in(&twin, &["rule", "add", "B."]);
    user.write(".habit-scope", "elsewhere");
    assert_eq!([ids(&twin), ids(&user.project)], ["a b", "a b"]);

    fs_err::create_dir(&fresh).unwrap();
    user.json_in(&fresh, &["habits", "seed", "../twin"]);
    user.run(&["habits", "scope", "--leave", "--yes"]);
    assert_eq!([ids(&fresh), ids(&user.project)], ["a b", "a"]);
}

#[test]
fn sync_profile_moves_the_facts_into_the_users_block() {
    let user = User::default();
    web_project(&user);
    user.run(&["sync", "--profile"]);
    user.add("user", json!({"id": "a", "text": "A rule."}));
    let block = || fs_err::read_to_string(user.config.join("CLAUDE.md")).unwrap();
    assert_has(&block(), &["- A rule.", "- In ~/app: Stack: TypeScript, React"]);
    assert_eq!(user.chat().start().0["hookSpecificOutput"], Value::Null);
    user.run(&["sync", "--no-profile"]);
    assert_lacks(&block(), &["Stack"]);
}
