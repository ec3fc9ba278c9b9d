//! Each pack in a real repository: what it stops, and the everyday work that it lets through.

use predicates::str::contains;
use serde_json::json;

use crate::support::{Chat, User, assert_has, assert_lacks, each, list, scratch};

fn with_pack(name: &str, more: &[&str]) -> User {
    let user = User::default();
    user.write("a.txt", "one\n");
    user.commit_all(&user.project);
    user.run(&[&["pack", "enable", name], more].concat());
    user
}

#[track_caller]
fn expect(chat: &Chat, decision: &str, commands: &[&str]) {
    for command in commands {
        let answer = chat.before_bash(command);
        assert_eq!(answer.decision(), decision, "{command}: {}", answer.reason());
    }
}

const COMMITS: [&str; 5] = [
    "git commit -m x",
    "git commit -am x",
    "git add . && git -C . commit -m x",
    "git commit -F msg.txt",
    "git commit -m \"$(cat <<'EOF'\nFix (it)\nEOF\n)\"",
];

fn token() -> String {
    ["ghp_", "R8x2kQ9mZ4vT7bN1cL5wY3hJ6fD0sG2aP8eU"].concat()
}

#[test]
fn all_are_off_until_enabled_which_shows_the_replay_and_can_be_taken_back() {
    let user = User::default();
    let packs = list(user.json(&["pack", "list"]));
    assert!(packs.len() == 12 && packs.iter().all(|pack| pack["enabled"] == false));
    user.past(1).ran("git push --force").ran("git status");
    assert_has(&user.run(&["pack", "enable", "no-destructive-git"]), &["fired 1 time in 2", "git push --force"]);
    for name in each(&packs, "name") {
        user.run(&["pack", "enable", name, "--scope", "user"]);
    }
    user.try_run(&["doctor"]).success();
    assert!(user.chat().before_bash("git status && ls && echo use git for this").is_silent());
    each(&packs, "name").iter().for_each(|name| _ = user.run(&["pack", "disable", name, "--yes"]));
    assert!(user.rules().is_empty());
    user.try_run(&["pack", "enable", "nope"]).failure().stderr(contains("the packs are"));
}

#[test]
fn review_before_commit_holds_for_exactly_the_reviewed_content() {
    let user = with_pack("review-before-commit", &[]);
    let (chat, onward) = (user.chat(), ["git push", "gh pr create --fill"]);
    chat.edited("a.txt");
    chat.after("Skill", json!({"skill": "simplify", "args": "code-review"}));
    expect(&chat, "deny", &[&COMMITS[..], &onward].concat());
    chat.after("Skill", json!({"skill": "code-review"}));
    expect(&user.chat(), "", &COMMITS);
    user.git(&["commit", "-qam", "x"]);
    expect(&chat, "", &onward);
    user.write("new.txt", "");
    expect(&chat, "deny", &COMMITS[..1]);
    chat.say("/code-review high");
    expect(&chat, "", &COMMITS[..1]);

    let other_skill = ["pack", "enable", "review-before-commit", "--yes", "--set", "skill=mine"];
    user.try_run(&other_skill).failure().stderr(contains("no skill `mine`"));
    user.write(".claude/skills/mine/SKILL.md", "");
    user.run(&other_skill);
}

#[test]
fn plan_review_holds_code_back_until_the_plan_as_it_stands_is_reviewed() {
    let user = with_pack("plan-review", &[]);
    let chat = user.chat();
    let decisions = || {
        [
            chat.before_write("a.rs", ""),
            chat.before("ExitPlanMode", json!({})),
            chat.before_write(".claude/plans/a.md", ""),
        ]
        .map(|answer| answer.decision().to_owned())
    };
    assert_eq!(decisions(), ["", "", ""]);
    for _ in 0..2 {
        chat.edited(".claude/plans/a.md");
        assert_eq!(decisions(), ["deny", "deny", ""]);
        chat.after("Skill", json!({"skill": "habitual:plan-review"}));
        chat.edited("a.rs");
        assert_eq!(decisions(), ["", "", ""]);
    }
    chat.edited(".claude/plans/old.md");
    user.commit_all(&user.project);
    assert_eq!(decisions(), ["", "", ""]);
}

#[test]
fn tests_before_commit_finds_the_command_or_takes_one() {
    let user = User::default();
    user.write("package.json", r#"{"scripts": {"test": "node --test"}}"#);
    user.write("pnpm-lock.yaml", "");
    for (more, wrong, right) in [
        (&[][..], "cargo test", "pnpm run test"),
        (&["--set", "command=python manage.py test"], "python manage.py migrate", "python3 manage.py test app"),
        (&["--set", "command=node --test"], "node server.js", "node --test"),
        (&["--set", "command=npm run lint && npm test"], "npm test", "npm run lint && npm test"),
        (&["--set", "command=cargo test"], "cargo test --no-run", "cargo test"),
        (&["--set", "command=go test"], "cd / && go test", "go test ./..."),
        (&["--set", "command=./scripts/check.sh"], "pnpm test", "bash scripts/check.sh -v"),
    ] {
        user.run(&[&["pack", "enable", "tests-before-commit", "--yes"], more].concat());
        let chat = user.chat();
        chat.ran(wrong);
        expect(&chat, "deny", &COMMITS);
        expect(&chat, "", &[&format!("{right} && git add . && git commit -m x")]);
        chat.ran(right);
        expect(&chat, "", &COMMITS);
    }
}

#[test]
fn commit_when_asked_asks_otherwise() {
    let user = with_pack("commit-when-asked", &[]);
    let chat = user.chat();
    expect(&chat, "ask", &COMMITS);
    chat.say("commit this");
    expect(&chat, "", &COMMITS);
    expect(&chat, "ask", &["git push"]);
}

#[test]
fn protect_main_lets_other_branches_work() {
    let user = with_pack("protect-main", &[]);
    let chat = user.chat();
    expect(&chat, "deny", &[&COMMITS[..], &["git push", "git push origin", "git merge topic"]].concat());
    expect(
        &chat,
        "",
        &[
            "git switch -c x && git commit -am x && git push -u origin x",
            "git pull",
            "git push origin topic",
            "git merge-base a b",
        ],
    );
    user.git(&["switch", "-qc", "topic"]);
    expect(&chat, "", &[&COMMITS[..], &["git push", "git merge main", "git push origin main-menu"]].concat());
    expect(&chat, "deny", &["git push origin HEAD:main", "git push origin master", "git switch - && git commit -am x"]);
    user.git(&["switch", "-q", "-"]);
    let elsewhere = ["git checkout -", "git branch -m next", "git worktree add wt -b x && cd wt"];
    elsewhere.iter().for_each(|first| expect(&chat, "", &[&format!("{first} && git commit -am x")]));
    expect(&chat, "", &["git cherry-pick --abort", "git commit --dry-run", "git commit --help"]);
    expect(&chat, "deny", &["git commit -m --help", "git switch topic && git switch - && git commit -am x"]);
}

#[test]
fn no_destructive_git_spares_the_safe_forms() {
    let user = with_pack("no-destructive-git", &[]);
    expect(
        &user.chat(),
        "deny",
        &[
            "git -C . reset --hard",
            "git clean -xdf",
            "git push -uf origin x",
            "git checkout HEAD -- .",
            "git stash clear",
            "git branch -D x",
        ],
    );
    expect(
        &user.chat(),
        "",
        &[
            &COMMITS[..],
            &[
                "git stash",
                "git reset --soft HEAD~",
                "git checkout main",
                "git clean -n",
                "git commit -m 'never reset --hard'",
                "git branch -m fix-DNS",
            ],
        ]
        .concat(),
    );
}

#[test]
fn no_attribution_reads_a_message_wherever_it_comes_from() {
    let user = with_pack("no-attribution", &[]);
    user.write("msg.txt", "Fix\n");
    user.write("bad.txt", "Fix\n\nCo-authored-by: Bot <bot@example.com>\n");
    let chat = user.chat();
    expect(
        &chat,
        "deny",
        &[
            "git commit -F bad.txt",
            "git commit --file=bad.txt",
            "git commit -aF bad.txt",
            "git commit -F - < bad.txt",
            "cat bad.txt | git commit -F -",
            "git commit -m \"$(cat bad.txt)\"",
            "gh pr create --body-file bad.txt",
            "git commit -F - <<EOF\nCo-Authored-By: Bot\nEOF",
        ],
    );
    expect(&chat, "", &[&COMMITS[..], &["echo clean > bad.txt && git commit -F bad.txt"]].concat());
}

#[test]
fn no_secrets_sees_what_a_commit_would_hold_and_never_repeats_it() {
    let user = with_pack("no-secrets", &[]);
    let (chat, secret) = (user.chat(), token());
    user.write(".gitignore", ".env\n");
    user.write(".env", &secret);
    user.write("code.py", "password = os.environ[\"PASSWORD\"]\n");
    expect(&chat, "", &[&COMMITS[..], &[&format!("echo {secret} > .env && git add . && git commit -m x")]].concat());

    user.write("sub dir/new.txt", &secret);
    expect(&chat, "", &["git commit -am x", "git add code.py && git commit -m x"]);
    expect(
        &chat,
        "deny",
        &[
            "git add -A && git commit -m x",
            "cd 'sub dir' && git add *.txt && git commit -m x",
            "git add -f .env && git commit -m x",
        ],
    );
    user.write("a.txt", &format!("one\n{secret}\n"));
    expect(&chat, "deny", &["git commit -am x", "git commit a.txt -m x"]);
    expect(&chat, "", &["git commit -m x"]);
    user.git(&["add", "a.txt"]);
    user.write("a.txt", "clean again\n");
    expect(&chat, "", &["git commit -am x", "git add a.txt && git commit -m x"]);

    for command in [
        "git commit -m x".into(),
        format!("git commit -am '{secret}'"),
        format!("gh issue comment 1 --body 'use {secret}'"),
        format!("gh api repos/a/b/issues -f body={secret}"),
        "gh api x -F body=@.env".into(),
        format!("echo {secret} > b && git add b && git commit -am x"),
    ] {
        let answer = chat.before_bash(&command);
        assert_has(answer.reason(), &["a secret in"]);
        assert_lacks(&(answer.0.to_string() + &user.everything_stored()), &[&secret[4..14]]);
    }
    user.git(&["commit", "-qm", "by the user"]);
    expect(&chat, "", &["git commit -am 'take the secret out'"]);
}

#[test]
fn no_secrets_guards_secret_files_and_on_request_personal_data() {
    let user = with_pack("no-secrets", &[]);
    let (chat, personal) = (
        user.chat(),
        [
            "git commit -m 'call +44 20 7946 0958'",
            "gh pr create --body 'ssn 219-09-9999'",
            "git commit -m 'for someone@mail.org'",
        ],
    );
    expect(&chat, "deny", &["cat .env", "grep KEY api/.env.production", "head ~/.aws/credentials"]);
    assert_eq!(chat.before("Read", json!({"file_path": user.home.join(".ssh/id_ed25519")})).decision(), "deny");
    expect(&chat, "", &[&["cp .env.example .env", "ls -a .env", "cat ~/.ssh/config"], &personal[..]].concat());
    user.run(&["pack", "enable", "no-secrets", "--set", "personal-data=on"]);
    expect(&chat, "deny", &personal);
    expect(&chat, "", &["git commit -m 'order 4000123412341235 for dev@example.com, on 2027-01-02, react@19.0.0'"]);
}

#[test]
fn private_names_are_whole_words_in_any_case_and_public_trackers_pass() {
    let user = with_pack("private-names", &["--set", "allow=OURS"]);
    scratch::write(
        &user.config.join("private-projects.md"),
        "\u{feff}# Private\r\n1. **Blue Heron** - the port\r\n<!--\r\nfix\r\n-->\r\n- `acme` (client)\r\n",
    );
    let chat = user.chat();
    expect(
        &chat,
        "deny",
        &["git commit -m 'for ACME'", "gh pr edit --title 'blue heron port'", "git commit -m 'Fix PROJ-12'"],
    );
    expect(&chat, "", &[&COMMITS[..], &["git commit -m 'acmeist private OURS-1 SHA-256'", "grep acme ."]].concat());
    user.write("a.txt", "// see Acme\n");
    assert_has(chat.before_bash("git commit -am x").reason(), &["\"acme\" in a.txt"]);
}

#[test]
fn worktree_only_gives_each_conversation_its_own() {
    let user = with_pack("worktree-only", &["--scope", "user"]);
    let (first, second) = (user.chat(), user.chat());
    expect(&first, "deny", &[&COMMITS[..], &["echo x > a.txt", "git stash"]].concat());
    expect(
        &first,
        "",
        &["git log", "git worktree add .claude/worktrees/x -b x", "echo use git for this", "echo x > /tmp/x"],
    );
    user.git(&["worktree", "add", "-q", ".claude/worktrees/x"]);
    let in_worktree = ["cd .claude/worktrees/x && git commit -am x", "touch .claude/worktrees/x/b"];
    expect(&first, "", &in_worktree);
    expect(&first, "", &["git worktree add .claude/worktrees/y && cd .claude/worktrees/y && touch b && git add b"]);
    expect(&second, "deny", &in_worktree);
    assert_has(second.before_write(".claude/worktrees/x/b", "").reason(), &["another conversation"]);
    first.send("SessionEnd", json!({}));
    expect(&second, "", &in_worktree);
}

#[test]
fn an_opt_out_counts_once_confirmed_and_never_against_the_required_marker() {
    let user = with_pack("worktree-only", &["--scope", "user"]);
    user.write(".claude/worktree-optout", "");
    let chat = user.chat();
    assert_has(chat.start().notice(), &["habitual rule off worktree-only"]);
    expect(&chat, "deny", &COMMITS[..1]);
    user.run(&["rule", "off", "worktree-only", "--yes"]);
    expect(&chat, "", &COMMITS[..1]);
    user.write(".claude/worktree-required", "");
    expect(&chat, "deny", &COMMITS[..1]);
}

#[test]
fn version_bump_wants_one_raise_on_the_branch() {
    let user = with_pack("version-bump", &[]);
    let manifest = |version| json!({"version": version}).to_string();
    for (path, text) in [
        ("plug/.claude-plugin/plugin.json", manifest("1.9.0")),
        ("lib/package.json", manifest("0.1.0")),
        ("site/package.json", r#"{"version": "1.0.0", "private": true}"#.into()),
    ] {
        user.write(path, &text);
    }
    user.commit_all(&user.project);
    user.git(&["switch", "-qc", "topic"]);
    let (chat, commit) = (user.chat(), ["git add -A && git commit -m x"]);
    ["site/a.js", "a.txt"].iter().for_each(|path| user.write(path, "new"));
    expect(&chat, "", &commit);
    user.write("plug/commands/a.md", "");
    assert_has(chat.before_bash(commit[0]).reason(), &["plug/.claude-plugin/plugin.json has not been raised"]);
    expect(&chat, "", &["git commit -am x"]);
    user.write("plug/.claude-plugin/plugin.json", &manifest("1.10.0"));
    expect(&chat, "deny", &["git add plug/commands && git commit -m x"]);
    expect(&chat, "", &commit);
    user.commit_all(&user.project);
    user.write("plug/commands/b.md", "");
    expect(&chat, "", &commit);
    user.write("lib/package.json", &manifest("0.0.9"));
    expect(&chat, "deny", &commit);
}

#[test]
fn keep_going_sends_a_closing_question_about_committing_back() {
    let user = with_pack("keep-going", &[]);
    for (reply, expected) in [
        ("Done. Want me to commit these changes?", true),
        ("Tests pass. Ready to commit?", true),
        ("Let me know if you'd like me to commit.", true),
        ("Committed. Which port should it use?", false),
        ("Can you tell which commit broke it?", false),
    ] {
        assert_eq!(user.chat().stop(reply).context().contains("commit it without asking"), expected, "{reply}");
    }
}

#[test]
fn a_review_in_the_background_counts_when_it_ends() {
    let user = with_pack("review-before-commit", &[]);
    let chat = user.chat();
    let started = json!({"status": "forked", "background": true, "agentId": "a1"});
    chat.send(
        "PostToolUse",
        json!({"tool_name": "Skill", "tool_input": {"skill": "code-review"}, "tool_response": started}),
    );
    for (agent, decision) in [("other", "deny"), ("a1", "")] {
        let mut stop = chat.payload("SubagentStop", json!({"agent_type": "general-purpose"}));
        stop["agent_id"] = json!(agent);
        chat.send_bytes(stop.to_string().into_bytes());
        expect(&chat, decision, &COMMITS[..1]);
    }
    assert_eq!(user.json(&["prefs", "usage"])["skills"][0]["count"], 1);
}

#[test]
fn only_what_can_change_the_content_undoes_a_pass() {
    let user = with_pack("tests-before-commit", &["--set", "command=cargo test"]);
    user.write(".gitignore", "target/\n*.log\n");
    let chat = user.chat();
    chat.ran("cargo test");
    chat.ran("rm -rf target");
    expect(&chat, "", &["git commit -am x", "echo x > run.log && git commit -am x"]);
    expect(&chat, "deny", &["echo x > a.txt && git commit -am x", "git apply x.patch && git commit -am x"]);
    chat.ran("cargo fmt");
    expect(&chat, "", &["git commit -am x", "cargo fmt && cargo test && git commit -am x"]);
}

#[test]
fn no_secrets_follows_what_the_line_does_before_the_commit() {
    let user = with_pack("no-secrets", &[]);
    user.write("sub/key.txt", &token());
    let chat = user.chat();
    let expect_after = |decision, lines: &[&str]| {
        lines.iter().for_each(|line| expect(&chat, decision, &[&format!("{line} && git commit -m x")]))
    };
    expect_after(
        "deny",
        &[
            "cd sub && git add :/",
            "git add ':(glob)**/*.txt'",
            "mv sub/key.txt b && git add b",
            "git reset && git add .",
        ],
    );
    expect_after(
        "",
        &[
            "git add . ':!sub'",
            "rm sub/key.txt && git add -A",
            "git add -A && git reset sub",
            "echo x > sub/key.txt && git add .",
        ],
    );
    expect(&chat, "deny", &["gh gist create sub/key.txt", "git notes add -F sub/key.txt", "cat ~/.npmrc"]);
    user.git(&["add", "."]);
    expect_after("", &["git reset", "git restore --staged sub/key.txt", "git rm --cached -r sub"]);
    expect_after("deny", &["git reset HEAD a.txt", "git reset --soft HEAD", "git rm --cached a.txt"]);
}
