//! The managed block in instruction files.

use predicates::str::contains;
use serde_json::json;

use crate::support::{User, assert_has, assert_lacks, scratch};

fn team() -> User {
    let user = User::default();
    user.add("project", json!({"id": "a", "text": "Use pnpm."}));
    user
}

#[test]
fn each_scope_goes_to_its_own_files() {
    let user = team();
    user.add("user", json!({"id": "b", "text": "Be brief."}));
    user.add("local", json!({"id": "c", "text": "My port is 3001."}));
    user.write("CLAUDE.md", "# Ours\r\n\r\nText");
    user.write("AGENTS.md", "# Agents\n");
    user.run(&["sync"]);
    let claude = user.read("CLAUDE.md");
    assert!(claude.starts_with("# Ours\r\n\r\nText\r\n\r\n<!--") && !claude.replace("\r\n", "").contains('\n'));
    for text in [claude, user.read("AGENTS.md")] {
        assert_has(&text, &["- Use pnpm."]);
        assert_lacks(&text, &["brief", "3001"]);
    }
    assert_has(&fs_err::read_to_string(user.config.join("CLAUDE.md")).unwrap(), &["- Be brief."]);
}

#[test]
fn agents_md_is_never_hidden() {
    let user = team();
    user.write("AGENTS.md", "# Agents\n");
    user.run(&["sync"]);
    assert!(!user.project.join("CLAUDE.md").exists() && !user.project.join("CLAUDE.local.md").exists());
    assert_has(&user.read("AGENTS.md"), &["Use pnpm."]);
    assert_eq!(user.chat().start().context(), "");
}

#[test]
fn a_link_or_an_import_stays_and_the_rule_loads_once() {
    for is_link in [true, false] {
        let user = team();
        user.write("AGENTS.md", "\u{feff}# Agents\n");
        if is_link {
            scratch::link("AGENTS.md".as_ref(), &user.project.join("CLAUDE.md"))
        } else {
            user.write("CLAUDE.md", "@AGENTS.md")
        }
        user.run(&["sync"]);
        let synced = user.read("AGENTS.md");
        assert!(synced.starts_with("\u{feff}# Agents\n") && synced.matches("Use pnpm.").count() == 1);
        assert!(if is_link {
            user.project.join("CLAUDE.md").is_symlink()
        } else {
            user.read("CLAUDE.md") == "@AGENTS.md"
        });
        assert_eq!(user.chat().start().context(), "");
        assert_eq!((&user.json(&["sync"])["applied"], user.read("AGENTS.md")), (&json!(false), synced));
    }
}

#[test]
fn a_missing_marker_is_refused_with_its_line_and_a_fenced_one_is_text() {
    let user = team();
    let broken = "# Notes\n\n<!-- habitual:begin -->\nmine\n";
    user.write("CLAUDE.md", broken);
    user.try_run(&["sync", "--yes"]).failure().stderr(contains("CLAUDE.md: line 3"));
    assert_eq!(user.read("CLAUDE.md"), broken);

    let fenced = "```\n<!-- habitual:begin -->\n```\n";
    user.write("CLAUDE.md", fenced);
    user.run(&["sync"]);
    assert!(user.read("CLAUDE.md").starts_with(fenced) && user.read("CLAUDE.md").contains("Use pnpm."));
}

#[test]
fn each_change_refreshes_the_block_and_undo_spares_what_was_written_around_it() {
    let user = team();
    user.run(&["sync"]);
    let first = user.read("CLAUDE.md");
    user.add("project", json!({"id": "b", "text": "Use tabs."}));
    assert_has(&user.read("CLAUDE.md"), &["Use tabs."]);
    user.write("CLAUDE.md", &(user.read("CLAUDE.md") + "Mine\n"));
    user.run(&["undo", "--yes"]);
    assert_eq!(user.read("CLAUDE.md"), first + "Mine\n");
}

#[test]
fn hand_edits_are_shown_and_kept() {
    let user = team();
    user.run(&["sync"]);
    let edited = user.read("CLAUDE.md").replace("- Use pnpm.", "- Use pnpm.\n- And my own line");
    user.write("CLAUDE.md", &edited);
    assert_has(&user.run(&["rule", "add", "--scope", "project", "Use tabs."]), &["And my own line"]);
    user.try_run(&["sync", "--yes"]).failure().stderr(contains("And my own line"));
    assert_eq!(user.read("CLAUDE.md"), edited);
    assert_has(user.chat().start().context(), &["Use tabs."]);
    user.run(&["sync", "--overwrite", "--yes"]);
    assert_lacks(&user.read("CLAUDE.md"), &["And my own line"]);
}

#[test]
fn a_repositorys_links_lead_no_write_outside_it() {
    let user = team();
    scratch::link(&user.home.join(".bashrc"), &user.project.join("CLAUDE.md"));
    user.try_run(&["sync"]).failure().stderr(contains("outside the project"));
    fs_err::remove_dir_all(user.project.join(".claude")).unwrap();
    scratch::link(&user.root, &user.project.join(".claude"));
    user.try_run(&["rule", "add", "--scope", "project", "Use tabs."]).failure().stderr(contains("outside the project"));
    assert!(!user.home.join(".bashrc").exists() && !user.root.join("habitual").exists());
}
