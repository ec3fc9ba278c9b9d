//! Triggers and actions.

use serde_json::{Value, json};

use crate::support::{User, assert_has, assert_lacks, fixture, scratch};

fn with_check(check: Value) -> User {
    User::with_rules(json!({"id": "it", "text": "The rule.", "checks": [check]}))
}

fn with_fixture_rules() -> User {
    let user = User::default();
    user.write(".claude/habitual/rules.json", &fs_err::read_to_string(fixture("rules.json")).unwrap());
    user
}

#[test]
fn the_shell_cases_have_no_miss_and_no_false_block() {
    let user = with_fixture_rules();
    for line in fs_err::read_to_string(fixture("shell.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let answer = user.chat().before_bash(case["command"].as_str().unwrap());
        match case["breaks"].as_str() {
            Some(id) => assert!(
                answer.decision() == "deny" && answer.reason().contains(&format!("rule {id}:")),
                "{line}: {answer:?}"
            ),
            None => assert!(answer.is_silent(), "{line}: {answer:?}"),
        }
    }
}

#[test]
fn a_refusal_gives_the_rule_and_what_broke_it_but_no_secret() {
    let user = with_fixture_rules();
    let answer = user.chat().before_bash("cd web && npm i --token=abcd1234efgh5678");
    assert_has(answer.reason(), &["Use pnpm, not npm.", "Broken by: npm i"]);
    assert_lacks(answer.reason(), &["abcd1234"]);
    assert!(answer.reason().lines().count() <= 4);
}

#[test]
fn the_strictest_action_wins_across_scopes_from_deep_in_the_repository() {
    let user = User::default();
    let rule = |program, action: Value| json!({"id": "same", "text": format!("Mind {program}."), "checks": [{"command": {"program": program}, "action": action}]});
    user.add("local", rule("ls", json!("remind")));
    user.add("project", rule("make", json!("ask")));
    user.add("user", rule("npm", json!("deny")));
    user.write("a/b/c", "");
    let mut chat = user.chat();
    (chat.cwd, chat.agent) = (user.project.join("a/b"), Some("subagent"));
    let reminded = chat.before_bash("ls");
    assert!(reminded.decision().is_empty() && reminded.context().contains("Mind ls."));
    assert_eq!(
        [chat.before_bash("ls; make").decision(), chat.before_bash("ls; make; npm i").decision()],
        ["ask", "deny"]
    );
}

#[test]
fn only_changed_lines_count() {
    let user = with_check(json!({"write": {"paths": "*.rs", "adding": "dbg!\\("}, "action": "deny"}));
    user.write("src/old.rs", "dbg!(a);\nprint!(b);\n");
    let chat = user.chat();
    let denied = [
        chat.before_write("src/new.rs", "dbg!(x);"),
        chat.before_edit("src/new.rs", "x", "dbg!(x)"),
        chat.before_edit("src/old.rs", "print", "dbg"),
        chat.before_bash("cat >> src/old.rs <<'EOF'\ndbg!(c);\nEOF"),
        chat.before("MultiEdit", json!({"file_path": "src/a.rs", "edits": [{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": "dbg!(c)"}]})),
    ];
    denied.iter().for_each(|answer| assert_eq!(answer.decision(), "deny"));
    let passed = [
        chat.before_edit("src/old.rs", "dbg!(a);", "a;"),
        chat.before_edit("src/old.rs", "dbg!(a);\nprint!(b);", "dbg!(a);\nprint!(c);"),
        chat.before_write("src/old.rs", "dbg!(a);\r\nmore();\r\n"),
        chat.before_write("notes.md", "dbg!(x)"),
        chat.before_write("../outside.rs", "dbg!(x)"),
        chat.before_bash("sed -i 's/dbg!(/(/' src/old.rs"),
    ];
    passed.iter().for_each(|answer| assert!(answer.is_silent(), "{answer:?}"));
}

#[test]
fn removed_lines_and_new_files_are_seen() {
    let user = User::with_rules(
        json!({"id": "it", "text": "The rule.", "checks": [{"write": {"removing": "#\\[test\\]"}}, {"write": {"paths": "*.md", "new": true}}]}),
    );
    user.write("a.rs", "#[test]\nfn a() {}\n");
    user.write("README.md", "");
    let chat = user.chat();
    for answer in [
        chat.before_write("a.rs", "fn a() {}"),
        chat.before_bash("rm a.rs"),
        chat.before_write("NOTES.md", ""),
        chat.before_bash("touch docs/a.md"),
    ] {
        assert_eq!(answer.decision(), "ask");
    }
    for answer in [
        chat.before_edit("a.rs", "fn a", "fn b"),
        chat.before_write("README.md", "x"),
        chat.before_bash("rm README.md"),
    ] {
        assert!(answer.is_silent(), "{answer:?}");
    }
}

#[test]
fn a_protected_path_is_found_through_folders_wildcards_links_and_worktrees() {
    let user = with_check(json!({"write": {"paths": ["src/gen/**", "*.lock"]}, "action": "deny"}));
    ["src/gen/a.ts", "web/x.lock", "build/out", "new.ts"].iter().for_each(|path| user.write(path, ""));
    scratch::link("src/gen".as_ref(), &user.project.join("shortcut"));
    user.git(&["worktree", "add", "-q", "trees/side"]);
    let chat = user.chat();
    for command in [
        "rm -rf src",
        "find . -name '*.ts' -delete",
        "git restore src/gen",
        "rm \"$(git rev-parse --show-toplevel)/web/x.lock\"",
        "mv src/gen old",
        "rm -r web",
        "rm web/*",
        "cp new.ts src/gen",
        "touch shortcut/b",
        "rm ~/app/web/x.lock",
        "cd web && touch ../src/gen/b",
        "touch trees/side/src/gen/b",
    ] {
        assert_eq!(chat.before_bash(command).decision(), "deny", "{command}");
    }
    for command in [
        "rm -rf build",
        "find . -name out -delete",
        "cp new.ts src",
        "mv new.ts src/",
        "cp -r src/gen /tmp/copy",
        "touch ../src/gen/b",
        "touch $TMPDIR/a.lock",
        "mkdir -p src",
    ] {
        assert!(chat.before_bash(command).is_silent(), "{command}");
    }
}

#[test]
fn reads_and_other_tools_are_checked() {
    let checks = json!([{"read": {"paths": ".env*"}, "breaks": [".env", "cat .env"]}, {"tool": {"name": "mcp__db__*", "matching": "(?i)^drop"}, "breaks": "mcp__db__query DROP x"}]);
    let user = User::with_rules(json!({"id": "it", "text": "The rule.", "checks": checks}));
    let chat = user.chat();
    for answer in [
        chat.before("Read", json!({"file_path": user.project.join(".env")})),
        chat.before_bash("grep KEY < web/.env.local"),
        chat.before("mcp__db__query", json!({"sql": "DROP TABLE a"})),
    ] {
        assert_eq!(answer.decision(), "ask");
    }
    for answer in [
        chat.before_bash("grep .env .gitignore"),
        chat.before("mcp__db__query", json!({"sql": "select 'drop'"})),
        chat.before("WebFetch", json!({"url": "drop"})),
    ] {
        assert!(answer.is_silent(), "{answer:?}");
    }
}

#[test]
fn what_cannot_be_read_asks_only_if_it_names_a_checked_program() {
    let user = with_fixture_rules();
    let (chat, nested) = (user.chat(), |inner| format!("echo {}{inner}{}", "$(echo ".repeat(200), ")".repeat(200)));
    assert_eq!(
        chat.before_bash(&format!("cat <<'EOF' > big.txt\n{}EOF\nnpm i", "some text\n".repeat(100_000))).decision(),
        "deny"
    );
    for command in ["cat <<EOF\nnpm i", &nested("$(n\\pm i)")] {
        assert_eq!(chat.before_bash(command).decision(), "ask");
    }
    assert!(chat.before_bash(&nested("ls")).is_silent());
}

#[test]
fn a_call_that_no_rule_concerns_never_starts_git() {
    let user = with_check(
        json!({"command": {"program": "git", "subcommand": "commit"}, "branch": "main", "unless": {"done": {"command": {"program": "make"}}}}),
    );
    let started = user.root.join("git-was-started");
    user.stub("git", &format!("touch {}", started.display()));
    let chat = user.chat();
    for answer in [
        chat.say("hello"),
        chat.before_bash("git status"),
        chat.ran("git status"),
        chat.before_write("a", ""),
        chat.stop("Done."),
    ] {
        assert!(answer.is_silent());
    }
    assert!(!started.exists());
    chat.ran("make");
    assert!(started.exists());
}

#[test]
fn a_confirmed_exception_lasts_one_call_or_one_conversation() {
    let user = with_fixture_rules();
    let chat = user.chat();
    chat.decide(json!({"pause": "no-npm"}), "No");
    assert_eq!(chat.before_bash("npm i").decision(), "deny");
    chat.decide(json!({"pause": "no-npm"}), "For one call");
    assert_eq!(
        [user.chat().before_bash("npm i").decision(), chat.before_bash("npm i && git push -f").decision()],
        ["deny", "deny"]
    );
    assert_eq!(
        [chat.before_bash("ls").decision(), chat.before_bash("npm i").decision(), chat.before_bash("npm i").decision()],
        ["", "", "deny"]
    );
    chat.decide(json!({"pause": "no-npm"}), "For this conversation");
    assert_eq!(
        [
            chat.before_bash("npm i").decision(),
            chat.before_bash("npm i").decision(),
            user.chat().before_bash("npm i").decision()
        ],
        ["", "", "deny"]
    );
}

#[test]
fn a_pause_by_hand_holds_in_every_conversation_until_it_is_ended() {
    let user = with_fixture_rules();
    for end in [&["rule", "resume", "no-npm"][..], &["undo", "--yes"]] {
        user.run(&["rule", "pause", "no-npm", "--yes"]);
        assert!(user.chat().before_bash("npm i").is_silent());
        user.run(end);
        assert_eq!(user.chat().before_bash("npm i").decision(), "deny");
    }
}

#[test]
fn try_judges_a_command_and_replays_a_rule() {
    let user = with_fixture_rules();
    assert_eq!(user.json(&["rule", "try", "cd web && npm i"])["rules"][0]["id"], "no-npm");
    assert_eq!(user.json(&["rule", "try", "pnpm i"])["action"], Value::Null);

    user.past(2)
        .typed("commit this")
        .ran("git commit -m a")
        .ran("npm i zod")
        .reply("Done.")
        .typed("now rename it")
        .edited("a.rs")
        .ran("git commit -m b")
        .reply("Done.");
    user.past(1).ran("echo npm i").failed("sudo npm ci", "no lock file").edited("a.rs").ran("make test").reply("Done.");
    let replayed = user.json(&["rule", "try", "no-npm"]);
    assert_eq!(
        [&replayed["count"], &replayed["calls"], &replayed["samples"]],
        [&json!(2), &json!(8), &json!(["npm ci", "npm i zod"])]
    );
    let count = |check: Value| {
        user.json(&["rule", "try", &json!({"id": "a", "text": "A.", "checks": [check]}).to_string()])["count"].take()
    };
    assert_eq!(count(json!({"command": {"program": "git", "subcommand": "commit"}, "unless": {"asked": "commit"}})), 1);
    assert_eq!(count(json!({"finish": {}, "unless": {"done": {"command": {"program": "make"}}}})), 1);
}
