//! Nothing that was stored is lost, and projects are told apart.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use predicates::str::contains;
use serde_json::json;

use crate::support::{User, assert_has, each, list, no_npm, scratch};

#[test]
fn thirty_two_writers_lose_nothing() {
    let user = User::default();
    std::thread::scope(|scope| {
        for writer in 0..32 {
            let user = &user;
            scope.spawn(move || {
                let chat = user.chat();
                (0..20).for_each(|job| drop(chat.say(&format!("always use tool{writer} for job {job}, never make"))));
                user.add("local", json!({"id": format!("r{writer}"), "text": format!("Rule {writer}.")}));
            });
        }
    });
    assert_eq!((user.captured().len(), user.rules().len()), (640, 32));
}

#[test]
fn a_writer_that_is_killed_takes_nothing_with_it() {
    let user = User::with_rules(no_npm());
    user.chat().say("use pnpm not npm");
    let (mut random, mut acknowledged) = (fastrand::Rng::with_seed(1), Vec::new());
    for round in 0..60 {
        let rule = json!({"id": format!("r{round}"), "text": "x".repeat(900)}).to_string();
        let args = if round % 2 == 0 { vec!["hook"] } else { vec!["rule", "add", &rule] };
        let mut child = user.binary().args(args).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let payload = user.chat().payload("UserPromptSubmit", json!({"prompt": format!("remember: fact {round}")}));
        child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).ok();
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..15_000)));
        // Some are spared, so that there is something to lose however slow the machine is.
        if round % 5 != 0 {
            child.kill().unwrap();
        }
        acknowledged.extend(child.wait().unwrap().success().then_some(round));
    }
    let (queue, rules) = (user.queue(), user.rules());
    let stored = [each(&queue, "text"), each(&rules, "id")].concat();
    assert!(acknowledged.len() >= 12);
    for round in acknowledged {
        let written = if round % 2 == 0 { format!("fact {round}") } else { format!("r{round}") };
        assert!(stored.contains(&written.as_str()), "{written} was lost");
    }
    assert!(stored.contains(&"use pnpm not npm"));
    assert!(user.chat().before_bash("npm i").notice().is_empty());
    assert_eq!(user.rules()[0]["id"], "no-npm");
}

#[test]
fn a_file_cut_short_keeps_what_can_be_read_and_is_set_aside() {
    let user = User::default();
    user.chat().say("use pnpm not npm");
    user.chat().say("Always run the tests before committing");
    let path = user.stored_file("said.jsonl");
    let whole = fs_err::read(&path).unwrap();
    fs_err::write(&path, &whole[..whole.len() - 30]).unwrap();
    user.chat().say("never edit generated files by hand");
    assert_has(&user.run(&["queue"]), &["use pnpm", "never edit generated", "could not be read"]);
    assert_has(user.chat().start().notice(), &["set aside"]);
    assert_has(&user.everything_stored(), &["Always run the tests"]);
    assert_eq!(user.queue().len(), 2);
}

#[test]
fn a_full_disk_loses_nothing_blocks_nothing_and_is_told() {
    let user = User::with_rules(no_npm());
    user.chat().say("use pnpm not npm");
    // A limit of zero on file size fails every write as a full disk does.
    let on_full_disk = |args: &[&str], input: String| {
        let mut command = user.command("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_habitual")]).args(args);
        assert_cmd::Command::from_std(command).write_stdin(input).assert()
    };
    let chat = user.chat();
    let prompt = chat.payload("UserPromptSubmit", json!({"prompt": "never use tabs"})).to_string();
    on_full_disk(&["hook"], prompt.clone()).success().stdout(contains("cannot write"));
    on_full_disk(&["hook"], prompt).success().stdout("");
    on_full_disk(
        &["hook"],
        chat.payload("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "npm i"}})).to_string(),
    )
    .stdout(contains("\"deny\""));
    on_full_disk(&["rule", "add", "Be brief."], String::new()).failure().stderr(contains("cannot write"));
    assert_eq!((each(&user.queue(), "text"), each(&user.rules(), "id")), (vec!["use pnpm not npm"], vec!["no-npm"]));
}

#[test]
fn projects_with_one_slug_keep_their_own_queues_and_history() {
    let user = User::default();
    let projects = [
        ("shop_api v2.é", "use pnpm not npm", "never use tabs here"),
        ("shop-api v2.é", "use uv not pip", "always squash your commits"),
    ];
    for (name, live, past) in projects {
        let mut chat = user.chat();
        chat.cwd = user.home.join(name);
        fs_err::create_dir(&chat.cwd).unwrap();
        chat.say(live);
        user.past_in(&chat.cwd, name, 1).typed(past);
    }
    for (name, live, past) in projects {
        user.json_in(&user.home.join(name), &["scan"]);
        let queue = list(user.json_in(&user.home.join(name), &["queue", "--all"]));
        assert!(queue.len() == 2 && [live, past].iter().all(|text| each(&queue, "text").contains(text)), "{queue:?}");
    }
}

#[test]
fn a_rule_kept_in_a_worktree_outlives_it() {
    let user = User::default();
    user.git(&["worktree", "add", "-q", "../side"]);
    user.json_in(&user.home.join("side"), &["rule", "add", &no_npm().to_string()]);
    user.past_in(&user.home.join("side"), "side", 0).typed("never use tabs here");
    user.git(&["worktree", "remove", "../side"]);
    user.write("web/deep/file", "");
    let mut chat = user.chat();
    chat.cwd.push("web/deep");
    assert_eq!(chat.before_bash("npm i").decision(), "deny");
    assert_eq!(user.json(&["scan"])["prompts"], 1);
}

#[test]
fn a_conversation_stays_with_its_project_when_the_agent_leaves_the_folder() {
    let user = User::with_rules(no_npm());
    let mut chat = user.chat();
    chat.env.push(("CLAUDE_PROJECT_DIR", user.project.to_str().unwrap().into()));
    chat.cwd.clone_from(&user.root);
    chat.say("never use tabs here");
    assert_eq!((chat.before_bash("npm i").decision(), user.queue().len()), ("deny", 1));
}

#[test]
fn doctor_relinks_a_project_that_moved() {
    let user = User::with_rules(no_npm());
    user.chat().say("never use tabs here");
    let moved = user.home.join("renamed");
    fs_err::rename(&user.project, &moved).unwrap();
    let start = json!({"hook_event_name": "SessionStart", "cwd": moved}).to_string();
    let mut hook = assert_cmd::Command::from(user.binary());
    let told = hook.current_dir(&moved).arg("hook").write_stdin(start).output().unwrap().stdout;
    assert_has(&String::from_utf8_lossy(&told), &["has moved from", "habitual doctor"]);
    user.json_in(&moved, &["rule", "add", "Be brief."]);
    assert_has(&user.json_in(&moved, &["doctor"]).to_string(), &["relinked"]);
    assert_eq!(each(&list(user.json_in(&moved, &["rule", "list"])), "id"), ["be-brief", "no-npm"]);
    assert_eq!(list(user.json_in(&moved, &["queue"])).len(), 1);
}

#[test]
fn private_files_are_private() {
    let user = User::with_rules(no_npm());
    user.chat().say("use pnpm not npm");
    user.past(0).typed("hello");
    user.run(&["scan"]);
    assert!(user.stored_files().len() > 6);
    user.stored_files()
        .iter()
        .for_each(|path| assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{path:?}"));
}

#[test]
fn lines_from_a_newer_release_survive_tidying() {
    let user = User::default();
    user.chat().say("use pnpm not npm");
    let (path, newer) = (user.stored_file("said.jsonl"), "{\"v\":2,\"type\":\"future\"}\n");
    scratch::write(&path, &format!("{newer}{}", fs_err::read_to_string(&path).unwrap()));
    user.run(&["forget", "pnpm", "--yes"]);
    assert!(fs_err::read_to_string(path).unwrap().starts_with(newer));
}
