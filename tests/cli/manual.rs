//! The examples in the manual and the skill are run as they are printed.

use std::path::PathBuf;

use crate::support::{User, scratch};

fn pages() -> Vec<(PathBuf, String)> {
    let root = scratch::repository();
    let below =
        ["docs", "skills"].into_iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder)).sort_by_file_name());
    let paths =
        below.map(|entry| entry.unwrap().into_path()).chain([root.join("README.md")]).filter(|path| path.is_file());
    paths.map(|path| (path.clone(), fs_err::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn every_rule_is_sound() {
    let user = User::default();
    for (_, page) in pages() {
        let rules = blocks(&page, "json").into_iter().filter(|block| block.starts_with("{\"id\""));
        rules.for_each(|rule| _ = user.run(&["rule", "add", "--yes", rule]));
    }
    assert!(user.rules().len() >= 9);
}

#[test]
fn every_command_runs() {
    let mut count = 0;
    for (_, page) in pages() {
        let user = User::default();
        // A remote address is only an illustration.
        let is_runnable = |line: &&str| line.starts_with("habitual ") && !line.contains("https://");
        for line in blocks(&page, "sh").into_iter().flat_map(str::lines).filter(is_runnable) {
            let script = format!("habitual() {{ \"$0\" --yes \"$@\"; }}; {line}");
            scratch::succeed(user.command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_habitual")]));
            count += 1;
        }
    }
    assert!(count >= 7);
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path.parent().unwrap().join(target).exists(), "{path:?} links to {target}");
        }
    }
}
