//! Installing, updating and uninstalling, judged by what the real host does afterwards.

use std::path::Path;

use serde_json::json;

use crate::harness::scratch::{repository, succeed, write};
use crate::harness::{Answer, Host, bash};

const RULE: &str = "Use pnpm, not npm.";

/// Keeps a rule against npm, and puts an npm on PATH that leaves a trace.
fn keep_a_rule(host: &Host) {
    let check = json!({"command": {"program": "npm"}, "action": "deny"});
    let rules = json!({"version": 1, "rules": [{"id": "use-pnpm", "text": RULE, "checks": [check]}]});
    write(&host.config.join("habitual/rules.json"), &rules.to_string());
    host.stub("npm", "touch npm-ran");
}

fn npm_ran(host: &Host) -> bool {
    fs_err::remove_file(host.project.join("npm-ran")).is_ok()
}

#[track_caller]
fn assert_works(host: &Host) {
    let turn = host.run_with(&["--allowedTools", "Bash"], "add lodash", [bash("npm i"), bash("habitual --version")]);
    turn.assert_hooks_succeeded();
    assert!(turn.requests[0].text().contains(RULE), "the rule is recalled");
    let results = turn.tool_results();
    assert!(results[0].is_error && results[0].text.contains(RULE) && !npm_ran(host), "{results:#?}");
    assert!(results[1].text.contains(env!("CARGO_PKG_VERSION")), "the model can run habitual: {results:#?}");
    assert!(host.habitual(&["rule", "list"]).contains("use-pnpm"));
}

fn uninstall(host: &Host, plugin: &Path) -> String {
    succeed(host.command("sh").arg(plugin.join("scripts/install")).arg("--uninstall"))
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_marketplace_and_the_plugin_are_valid() {
    let host = Host::bare();
    for manifest in ["marketplace.json", "plugin.json"] {
        let path = repository().join(".claude-plugin").join(manifest);
        host.claude(&["plugin", "validate", "--strict", path.to_str().unwrap()]);
    }
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_script_installs_a_plugin_without_sources_and_scans_the_past() {
    let host = Host::bare();
    host.run("always use ruff, not black", []);
    let printed = host.install_staged();
    assert!(printed.contains("/reflect"), "{printed}");
    fs_err::remove_dir_all(host.checkout()).unwrap();

    let plugin = host.plugin_folder();
    assert_eq!(plugin, host.home.join(".local/share/habitual/plugin"));
    assert!(!plugin.join("crates").exists() && !plugin.join("Cargo.toml").exists());
    assert!(host.habitual(&["queue", "--all", "--json"]).contains("ruff"));
    keep_a_rule(&host);
    assert_works(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn the_archive_installs_without_rust_and_survives_lost_exec_bits() {
    let host = Host::bare();
    host.install_archive();
    keep_a_rule(&host);
    host.drop_exec_bits(&host.plugin_folder());
    assert_works(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn an_install_from_git_builds_once_and_catches_up() {
    let host = Host::bare().allowing(&["Bash"]);
    host.provide_rust();
    host.install_from_git();
    keep_a_rule(&host);

    let mut talk = host.converse(|_| Answer::Allow);
    let first = talk.say("always use ruff, not black", [bash("npm i")]);
    first.assert_hooks_succeeded();
    assert!(matches!(&first.notices()[..], [notice] if notice.contains("not enforced")), "{:?}", first.notices());
    assert!(npm_ran(&host), "nothing is held up");

    host.wait_for_build();
    let built: Vec<_> = fs_err::read_dir(host.plugin_folder().join("libexec")).unwrap().collect();
    assert!(built.len() == 2 && !host.plugin_folder().join("target").exists(), "{built:?}");
    assert!(host.habitual(&["queue", "--all", "--json"]).contains("ruff"));

    let later = talk.say("again", [bash("npm i"), bash("habitual --version")]);
    assert!(!npm_ran(&host), "the conversation that was open is covered too");
    assert!(later.tool_results()[2].text.contains(env!("CARGO_PKG_VERSION")));
    drop(talk);
    assert_works(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn without_cargo_an_install_from_git_says_so_once_and_the_archive_takes_over() {
    let host = Host::bare().allowing(&["Bash"]);
    host.install_from_git();
    keep_a_rule(&host);

    let turn = host.run("add lodash", [bash("npm i")]);
    turn.assert_hooks_succeeded();
    let spoke: Vec<_> = turn.hooks().into_iter().filter(|hook| !hook.stdout.is_empty()).collect();
    assert!(matches!(&spoke[..], [hook] if hook.event == "SessionStart"), "{spoke:#?}");
    assert!(turn.notices()[0].contains("cargo was not found") && npm_ran(&host));

    host.install_archive();
    assert_works(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn an_update_within_a_version_replaces_the_plugin_and_keeps_the_rules() {
    let host = Host::bare();
    let command = |name: &str| host.checkout().join(format!("commands/{name}.md"));
    write(&command("before"), "---\ndescription: Before\n---\nThe old body.\n");
    host.install_staged();
    keep_a_rule(&host);

    fs_err::remove_file(command("before")).unwrap();
    write(&command("after"), "---\ndescription: After\n---\nThe new body.\n");
    host.install_staged();
    assert!(host.run("/habitual:after", []).saw("The new body."));
    assert!(!host.plugin_folder().join("commands/before.md").exists());
    assert_works(&host);
}

#[test]
#[ignore = "needs Claude Code: run scripts/test"]
fn uninstalling_keeps_the_rules_and_blocks_no_open_conversation() {
    let host = Host::installed().allowing(&["Bash"]);
    keep_a_rule(&host);
    let plugin = host.plugin_folder();
    let mut talk = host.converse(|_| Answer::Allow);
    talk.say("hello", []);

    assert!(uninstall(&host, &plugin).contains("are kept"));
    assert!(host.listed_plugin().is_none() && !host.terminal_link().is_symlink() && !plugin.join("libexec").exists());
    talk.say("add lodash", [bash("npm i")]);
    assert!(npm_ran(&host));
    drop(talk);
    assert!(uninstall(&host, &host.checkout()).contains("was not installed"));

    host.install_staged();
    assert_works(&host);
}
