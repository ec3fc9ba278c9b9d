//! `scripts/install` and `scripts/package`: where they put things, and what they say when they cannot.

use std::process::Command;

use crate::plugin::{Plugin, VERSION};
use crate::scratch::{succeed, write};

fn with_claude(version: &str, otherwise: &str) -> Plugin {
    let plugin = Plugin::from_git();
    plugin.scratch.stub("claude", &format!(r#"[ "$1" = --version ] && echo "{version} (Claude Code)" || {otherwise}"#));
    plugin
}

#[track_caller]
fn assert_refuses(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
}

#[test]
fn install_follows_the_users_folders_then_links_and_scans() {
    let plugin = with_claude("2.10.0", "true");
    plugin.put_cargo("");
    let (data, target) = (plugin.scratch.home.join("my data"), plugin.scratch.home.join("my target"));
    succeed(plugin.script("install").env("XDG_DATA_HOME", &data).env("CARGO_TARGET_DIR", &target));
    assert!(data.join("habitual/plugin/libexec/habitual").exists() && target.join("release/habitual").exists());
    assert_eq!(fs_err::read_dir(data.join("habitual")).unwrap().count(), 1);
    assert_eq!(plugin.calls("habitual"), ["doctor --link-only in app", "scan --all-projects in app"]);
}

#[test]
fn install_names_what_is_missing() {
    assert_refuses(&mut Plugin::from_git().script("install"), "Claude Code was not found");
    assert_refuses(&mut with_claude("2.1.99", "true").script("install"), "2.1.99 is too old");
    assert_refuses(&mut with_claude("2.1.358", "true").script("install"), "cargo was not found");
    assert_refuses(Plugin::from_git().script("install").arg("--uninstal"), "unknown argument");
}

#[test]
fn install_shows_the_hosts_own_complaint() {
    let plugin = with_claude("2.1.358", "{ echo 'blocked by policy'; exit 1; }");
    plugin.put_cargo("");
    assert_refuses(&mut plugin.script("install"), "blocked by policy");
}

#[test]
fn a_failed_update_leaves_the_installed_plugin_working() {
    let plugin = with_claude("2.1.358", "true");
    plugin.put_cargo("");
    succeed(&mut plugin.script("install"));
    plugin.put_cargo("exit 101");
    assert_refuses(&mut plugin.script("install"), "nothing was changed");
    let launcher = plugin.scratch.home.join(".local/share/habitual/plugin/scripts/launch");
    assert_eq!(succeed(plugin.scratch.command(launcher).arg("--version")), format!("habitual {VERSION}\n"));
}

#[test]
fn an_archive_for_another_system_is_refused() {
    let plugin = with_claude("2.1.358", "true");
    fs_err::remove_file(plugin.root.join("Cargo.toml")).unwrap();
    write(&plugin.binary(), "\x7fELF\0\0(");
    assert_refuses(&mut plugin.script("install"), "does not run on this machine");
}

#[test]
fn uninstall_leaves_a_program_that_is_not_its_link() {
    let plugin = with_claude("2.1.358", "echo []");
    let theirs = plugin.scratch.home.join(".local/bin/habitual");
    write(&theirs, "someone else's");
    succeed(plugin.script("install").arg("--uninstall"));
    assert!(theirs.exists());
}

#[test]
fn the_archive_has_the_binary_and_no_sources() {
    let plugin = Plugin::from_git();
    plugin.put_cargo("");
    succeed(&mut plugin.script("package"));
    let listing = succeed(plugin.scratch.command("sh").args(["-c", "tar -tzf ~/src/habitual/dist/*.tar.gz"]));
    for wanted in ["/libexec/habitual\n", "/scripts/install\n", "/.claude-plugin/plugin.json\n", "/LICENSE\n"] {
        assert!(listing.contains(wanted), "{wanted} in {listing}");
    }
    // The binary is checked on the machine that runs it.
    assert!(!listing.contains(".rs\n") && !listing.contains("checked-"), "{listing}");
}
