//! Faults around us: mangled transcripts, folders that cannot be written, and input past its limit.

use std::os::unix::fs::MetadataExt;

use predicates::str::contains;
use serde_json::json;

use crate::support::{User, assert_has, each, fixture, no_npm, scratch};

#[test]
fn mangled_transcript_lines_cost_only_themselves() {
    let user = User::with_rules(no_npm());
    let real = fs_err::read_to_string(fixture("transcripts/reject-interrupt-slash-compact.jsonl")).unwrap();
    let real = real.replace("/home/dev/app", user.project.to_str().unwrap());
    let lines: Vec<_> =
        real.lines().filter(|line| line.contains("\"message\"") || line.contains("queued_command")).collect();
    let splices: [&[u8]; 10] =
        [b"\"", b"\\", b"\\ud83d", b"\xff", b"null", b"[", b"{}", b"\0", b"-1e999", b"\"tool_use_id\":\""];
    let (mut random, mut past) = (fastrand::Rng::with_seed(4), user.past(0));
    past.typed("hello");
    let mut bytes = fs_err::read(&past.path).unwrap();
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap()) {
        let mut line = lines[random.usize(..lines.len())].as_bytes().to_vec();
        let start = random.usize(..line.len());
        line.splice(
            start..(start + random.usize(..12)).min(line.len()),
            splices[random.usize(..splices.len())].iter().copied(),
        );
        bytes.extend(line.into_iter().chain(*b"\n"));
    }
    fs_err::write(&past.path, bytes).unwrap();
    past.typed("never edit generated files by hand");
    [&["scan"][..], &["habits", "analyze"], &["rule", "try", "no-npm"], &["report"]]
        .iter()
        .for_each(|args| _ = user.run(args));
    assert!(each(&user.queue(), "text").contains(&"never edit generated files by hand"));
}

#[test]
fn a_read_only_home_is_told_once_and_rules_still_hold() {
    let user = User::with_rules(no_npm());
    user.chat().say("use pnpm not npm");
    let before = user.everything_stored();
    scratch::succeed(user.command("chmod").args(["-R", "a-w"]).arg(&user.config));
    let run = |args: &[&str], input: String| {
        // Root writes anywhere, unless it gives up the right to.
        let mut command = user.command(if user.home.metadata().unwrap().uid() == 0 { "setpriv" } else { "env" });
        command
            .args((command.get_program() == "setpriv").then_some("--bounding-set=-dac_override"))
            .arg(env!("CARGO_BIN_EXE_habitual"))
            .args(args);
        assert_cmd::Command::from_std(command).write_stdin(input).assert()
    };
    let chat = user.chat();
    let hook = |event, fields| run(&["hook"], chat.payload(event, fields).to_string()).success();
    hook("UserPromptSubmit", json!({"prompt": "never use tabs"})).stdout(contains("cannot write"));
    hook("UserPromptSubmit", json!({"prompt": "never use tabs"})).stdout("");
    hook("SessionStart", json!({})).stdout(contains("No npm."));
    hook("PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "npm i"}})).stdout(contains("\"deny\""));
    run(&["rule", "add", "Be brief."], String::new()).failure().stderr(contains("cannot write"));
    run(&["doctor"], String::new()).code(1).stdout(contains("permissions"));
    run(&["queue"], String::new()).success().stdout(contains("use pnpm"));
    assert_eq!(user.everything_stored(), before);
    scratch::succeed(user.command("chmod").args(["-R", "u+w"]).arg(&user.config));
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let user = User::with_rules(no_npm());
    let with_regex =
        |regex: String| json!({"id": "b", "text": "B.", "checks": [{"command": {"matching": regex}}]}).to_string();
    for (rule, cause) in [
        ("x".repeat(1001), "1000 characters"),
        (with_regex("a".repeat(2001)), "2000 bytes"),
        (with_regex(r"(\w{100}){100}".into()), "size limit"),
        ("[".repeat(5000), "recursion limit"),
    ] {
        user.try_run(&["rule", "add", &rule]).code(1).stderr(contains(cause));
    }
    assert_has(user.chat().send_bytes(vec![b' '; 65 << 20]).notice(), &["over 64 MB"]);

    // A repository's rules file can be anything, and must cost the user's own rules nothing.
    let path = user.project.join(".claude/habitual/rules.json");
    scratch::write(&path, &" ".repeat(17 << 20));
    assert_has(user.chat().before_bash("npm i").notice(), &["larger than 16 MB"]);
    fs_err::remove_file(&path).unwrap();
    scratch::link("/dev/zero".as_ref(), &path);
    let answer = user.chat().before_bash("npm i");
    assert!(answer.decision() == "deny" && answer.notice().contains("not a regular file"));
}

#[test]
fn completions_are_valid_for_bash() {
    let user = User::default();
    user.write("completions", &user.run(&["completions", "bash"]));
    let complete = ". ./completions; COMP_WORDS=(habitual rule pa); COMP_CWORD=2; _habitual habitual pa rule; echo \"${COMPREPLY[@]}\"";
    assert_eq!(scratch::succeed(user.command("bash").args(["-c", complete])), "pause\n");
}
