//! A user with a home folder and a project, and the conversations that they have.

mod chat;
#[path = "../../host/harness/scratch.rs"]
pub mod scratch;
mod transcript;

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
pub use chat::{Answer, Chat};
use scratch::Scratch;
use serde_json::{Value, json};
pub use transcript::Transcript;

pub struct User(Scratch);

impl Default for User {
    fn default() -> Self {
        Self(Scratch::create())
    }
}

impl User {
    /// With this rule, or list of rules, in the local scope.
    pub fn with_rules(rules: Value) -> Self {
        let user = Self::default();
        user.add("local", rules);
        user
    }

    pub fn binary(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_habitual"))
    }

    pub fn try_run(&self, args: &[&str]) -> Assert {
        self.binary().args(args).assert()
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        scratch::succeed(self.binary().args(args))
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.json_in(&self.project, args)
    }

    #[track_caller]
    pub fn json_in(&self, folder: &Path, args: &[&str]) -> Value {
        serde_json::from_str(&scratch::succeed(self.binary().current_dir(folder).args(args).arg("--json"))).unwrap()
    }

    #[track_caller]
    pub fn add(&self, scope: &str, rules: Value) {
        self.run(&["rule", "add", "--scope", scope, &rules.to_string()]);
    }

    pub fn queue(&self) -> Vec<Value> {
        list(self.json(&["queue"]))
    }

    /// The queue and the shortlist.
    pub fn captured(&self) -> Vec<Value> {
        list(self.json(&["queue", "--all"]))
    }

    pub fn rules(&self) -> Vec<Value> {
        list(self.json(&["rule", "list"]))
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        scratch::succeed(self.command("git").args(args))
    }

    pub fn read(&self, path: &str) -> String {
        fs_err::read_to_string(self.project.join(path)).unwrap()
    }

    pub fn store(&self) -> PathBuf {
        self.config.join("habitual")
    }

    pub fn stored_files(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.store()).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
    }

    pub fn stored_file(&self, name: &str) -> PathBuf {
        self.stored_files().into_iter().find(|path| path.ends_with(name)).unwrap()
    }

    /// The contents of all our files together.
    pub fn everything_stored(&self) -> String {
        self.stored_files()
            .iter()
            .map(|path| String::from_utf8_lossy(&fs_err::read(path).unwrap()).into_owned())
            .collect()
    }
}

impl Deref for User {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl DerefMut for User {
    fn deref_mut(&mut self) -> &mut Scratch {
        &mut self.0
    }
}

/// A rule that denies every run of `program`.
pub fn banning(id: &str, text: &str, program: &str) -> Value {
    json!({"id": id, "text": text, "checks": [{"command": {"program": program}, "action": "deny"}]})
}

pub fn no_npm() -> Value {
    banning("no-npm", "No npm.", "npm")
}

pub fn list(value: Value) -> Vec<Value> {
    serde_json::from_value(value).unwrap()
}

/// One field of each item.
pub fn each<'a>(items: &'a [Value], field: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub fn fixture(name: &str) -> PathBuf {
    scratch::repository().join("tests/fixtures").join(name)
}

/// Fails unless `text` holds each of `parts`.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is in:\n{text}"));
}
