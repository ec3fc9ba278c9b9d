//! The launcher when there is a binary to find, and when there is no way to get one.

use serde_json::{Value, json};

use crate::plugin::{ANSWERED, Plugin, VERSION, hook, notice_in};
use crate::scratch::repository;

const OTHER_EVENTS: [&str; 5] = ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];

#[test]
fn the_plugin_the_launcher_and_the_crate_have_one_version() {
    let read = |path| fs_err::read_to_string(repository().join(path)).unwrap();
    let manifest: Value = serde_json::from_str(&read(".claude-plugin/plugin.json")).unwrap();
    assert_eq!(manifest["version"], VERSION);
    assert!(read("scripts/launch").contains(&format!("/checked-{VERSION}\"")));
}

#[test]
fn the_fast_path_needs_no_other_script_or_program() {
    let plugin = Plugin::from_git();
    plugin.put_binary(&plugin.binary(), VERSION);
    assert_eq!(plugin.fire("Stop"), format!(r#"{ANSWERED}{{"hook_event_name":"Stop"}}"#));

    fs_err::remove_file(plugin.root.join("scripts/prepare")).unwrap();
    let output = plugin.script("launch").arg("--version").env("PATH", "/nowhere").output().unwrap();
    assert_eq!((output.stdout, output.stderr), (format!("habitual {VERSION}\n").into(), Vec::new()));
}

#[test]
fn lost_exec_bits_are_mended_at_any_event() {
    let plugin = Plugin::from_git();
    plugin.put_binary(&plugin.binary(), VERSION);
    for event in ["SessionStart", "PreToolUse"] {
        plugin.scratch.drop_exec_bits(&plugin.root);
        assert!(plugin.fire(event).starts_with(ANSWERED));
    }
}

#[test]
fn exec_bits_that_cannot_be_mended_are_reported_with_the_command() {
    let plugin = Plugin::from_git();
    plugin.put_binary(&plugin.binary(), VERSION);
    plugin.scratch.drop_exec_bits(&plugin.root);
    plugin.scratch.stub("chmod", "exit 1");
    assert!(plugin.notice("SessionStart").ends_with(&format!("chmod +x '{}'", plugin.binary().display())));
    assert_eq!(plugin.fire("PreToolUse"), "");
}

#[test]
fn a_checkouts_own_build_is_used_only_if_it_is_current() {
    let plugin = Plugin::from_git();
    let built = plugin.root.join("target/release/habitual");
    plugin.put_binary(&built, "0.0.1");
    assert_eq!(plugin.fire("PreToolUse"), "");
    plugin.put_binary(&built, VERSION);
    assert!(plugin.fire("PreToolUse").starts_with(ANSWERED));
}

#[test]
fn with_no_binary_and_no_cargo_there_is_one_notice_at_the_start() {
    let plugin = Plugin::from_git();
    assert!(plugin.notice("SessionStart").contains("cargo was not found"));
    for event in OTHER_EVENTS {
        assert_eq!(plugin.fire(event), "");
    }
    let fire = |payload| hook(plugin.script("launch").arg("hook"), &payload);
    assert!(notice_in(&fire(json!({"hook_event_name": "SessionStart", "source": "startup"}))).contains("cargo"));
    assert_eq!(fire(json!({"hook_event_name": "SessionStart", "source": "compact"})), "");
    let prompt = r#""hook_event_name":"SessionStart" "#.repeat(50_000);
    assert_eq!(fire(json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt})), "");
}

#[test]
fn a_binary_for_another_system_is_reported_whatever_the_folder_is_called() {
    let mut plugin = Plugin::from_git();
    let odd = plugin.scratch.home.join(r#"it's "100%s" $HOME"#);
    fs_err::rename(&plugin.root, &odd).unwrap();
    plugin.root = odd;
    fs_err::remove_file(plugin.root.join("Cargo.toml")).unwrap();
    // A shell that is given a foreign binary may read it as a script, and exit 2 at the first syntax error.
    plugin.scratch.write_program(&plugin.binary(), "(((");
    assert!(plugin.notice("SessionStart").contains(plugin.binary().to_str().unwrap()));
    assert_eq!(plugin.fire("PreToolUse"), "");
}

#[test]
fn a_damaged_plugin_folder_blocks_nothing() {
    for missing in ["scripts/prepare", "scripts/lib.sh", ".claude-plugin/plugin.json"] {
        let plugin = Plugin::from_git();
        fs_err::remove_file(plugin.root.join(missing)).unwrap();
        assert_eq!(plugin.script("launch").arg("hook").output().unwrap().status.code(), Some(0), "{missing}");
    }
}

#[test]
fn a_command_other_than_hook_fails_without_a_binary() {
    let output = Plugin::from_git().script("launch").arg("queue").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("scripts/install"));
}
