//! The background build of a plugin that came with sources only.

use std::thread;

use serde_json::json;

use crate::plugin::{ANSWERED, Plugin, VERSION, hook};
use crate::scratch::{succeed, write};

/// Keeps the stand-in cargo busy until the test lets it go, or its home is removed.
const UNTIL_RELEASED: &str = r#"while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.05; done"#;

fn release(plugin: &Plugin) {
    write(&plugin.scratch.home.join("go"), "");
}

fn wait_for_failure(plugin: &Plugin) -> String {
    let mut printed = String::new();
    plugin.wait_until("the failure is reported", || {
        printed = plugin.fire("UserPromptSubmit");
        !printed.is_empty()
    });
    printed
}

#[test]
fn many_hooks_at_once_start_one_build_and_say_so_once() {
    let plugin = Plugin::from_git();
    plugin.put_cargo(UNTIL_RELEASED);
    let printed: Vec<String> = thread::scope(|scope| {
        let events = ["SessionStart", "UserPromptSubmit", "PreToolUse"].repeat(8);
        let hooks: Vec<_> = events.into_iter().map(|event| scope.spawn(|| plugin.fire(event))).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).filter(|printed| !printed.is_empty()).collect()
    });
    assert!(matches!(&printed[..], [notice] if notice.contains("not enforced until it ends")), "{printed:?}");

    release(&plugin);
    plugin.wait_for_build();
    let builds = plugin.calls("cargo");
    assert!(matches!(&builds[..], [call] if call.contains("--locked") && call.ends_with("in habitual")), "{builds:?}");
    assert!(plugin.fire("PreToolUse").starts_with(ANSWERED));
}

#[test]
fn a_finished_build_scans_each_project_and_leaves_only_the_binary() {
    let plugin = Plugin::from_git();
    plugin.put_cargo(UNTIL_RELEASED);
    plugin.scratch.drop_exec_bits(&plugin.root);
    let (other, env_file) = (plugin.scratch.home.join("other one"), plugin.scratch.home.join("env"));
    fs_err::create_dir(&other).unwrap();
    plugin.fire("SessionStart");
    let mut second = plugin.script("launch");
    hook(second.args(["hook", "start"]).env("CLAUDE_PROJECT_DIR", other).env("CLAUDE_ENV_FILE", env_file), &json!({}));

    release(&plugin);
    plugin.wait_for_build();
    let calls = plugin.calls("habitual");
    assert_eq!(calls[..2], ["scan --days 1 --quiet in app", "scan --days 1 --quiet in other one"]);
    assert!(calls[2].starts_with("doctor --link-only"));
    let run = |line| succeed(plugin.scratch.command("sh").args(["-c", line]));
    assert_eq!(run("ls ~/src/habitual/libexec"), format!("checked-{VERSION}\nhabitual\n"));
    assert_eq!(run(". ~/env && habitual --version"), format!("habitual {VERSION}\n"));
    assert!(!plugin.root.join("target").exists());
}

#[test]
fn while_an_update_is_built_the_version_before_it_answers() {
    let mut plugin = Plugin::from_git();
    plugin.put_cargo(UNTIL_RELEASED);
    let earlier = plugin.root.with_file_name("0.0.1").join("libexec");
    plugin.put_binary(&earlier.join("habitual"), "0.0.1");
    write(&earlier.join("checked-0.0.1"), "");
    // Beside a checkout, such a folder is none of Claude Code's.
    assert_eq!(plugin.fire("PreToolUse"), "");
    release(&plugin);
    plugin.wait_for_build();

    fs_err::remove_file(plugin.scratch.home.join("go")).unwrap();
    fs_err::remove_dir_all(plugin.root.join("libexec")).unwrap();
    let cached = plugin.root.with_file_name(VERSION);
    fs_err::rename(&plugin.root, &cached).unwrap();
    plugin.root = cached;
    for event in ["SessionStart", "PreToolUse"] {
        assert_eq!(plugin.fire(event), format!(r#"{ANSWERED}{{"hook_event_name":"{event}"}}"#));
    }
    release(&plugin);
    plugin.wait_for_build();
}

#[test]
fn an_old_binary_is_replaced_and_not_run() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("");
    plugin.put_binary(&plugin.binary(), "0.0.1");
    write(&plugin.root.join("libexec/checked-0.0.1"), "");
    assert!(plugin.notice("SessionStart").contains("building"));
    plugin.wait_for_build();
    assert_eq!(succeed(plugin.script("launch").arg("--version")), format!("habitual {VERSION}\n"));
    assert!(!plugin.root.join("libexec/checked-0.0.1").exists());
}

#[test]
fn a_killed_build_is_retried_without_another_notice() {
    // Cargo alone, and the whole build with it.
    for victims in ["$$", r#"$(cat libexec/build/attempt-1) $$"#] {
        let plugin = Plugin::from_git();
        plugin.put_cargo(&format!(r#"if mkdir "$HOME/killed"; then kill -9 {victims}; fi"#));
        plugin.notice("SessionStart");
        plugin.wait_until("a second build succeeds", || {
            let printed = plugin.fire("UserPromptSubmit");
            assert!(!printed.contains("systemMessage"), "{printed}");
            printed.starts_with(ANSWERED)
        });
        assert_eq!(plugin.calls("cargo").len(), 2);
    }
}

#[test]
fn a_dead_builds_id_in_use_by_another_program_holds_nothing_up() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("");
    write(&plugin.root.join("libexec/build/attempt-1"), &format!("{}\n", std::process::id()));
    plugin.fire("PreToolUse");
    plugin.wait_for_build();
}

#[test]
fn a_build_that_is_always_killed_ends_as_a_failure() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("kill -9 $$");
    plugin.notice("SessionStart");
    assert!(wait_for_failure(&plugin).contains("failed"));
}

#[test]
fn a_failed_build_is_reported_once_and_retried_by_hand() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("echo 'error: no linker' >&2; exit 101");
    plugin.notice("SessionStart");
    let log = plugin.root.join("libexec/build/log");
    assert!(wait_for_failure(&plugin).contains(log.to_str().unwrap()));
    assert!(fs_err::read_to_string(log).unwrap().contains("no linker"));
    assert!(!plugin.root.join("libexec/build/target").exists());
    for event in ["SessionStart", "UserPromptSubmit", "PreToolUse"] {
        assert_eq!(plugin.fire(event), "");
    }
    assert_eq!(plugin.calls("cargo").len(), 1);

    plugin.put_cargo("");
    plugin.wait_until("the retry is let in", || plugin.script("build").output().unwrap().status.success());
    assert!(plugin.fire("PreToolUse").starts_with(ANSWERED));
}

#[test]
fn an_old_failure_is_retried_at_the_next_start() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("");
    let failed = plugin.root.join("libexec/build/failed");
    write(&failed, "");
    succeed(plugin.scratch.command("touch").args(["-t", "202001010000"]).arg(failed));
    assert!(plugin.notice("SessionStart").contains("building"));
    plugin.wait_for_build();
}
